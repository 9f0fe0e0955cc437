"""Backpropagation: Δw = rate·δ·x with δ = −∂E/∂net, on any graph without loops."""

from collections.abc import Container
from typing import ClassVar, Literal

import numpy as np

from neurode.engine.gradient import CROSS_ENTROPY, HALF_SQUARED, SQUARED, backpropagate
from neurode.engine.graph import Graph
from neurode.engine.jit import kernel
from neurode.engine.run import Record, Result
from neurode.engine.state import Examples, Job, Kernel, Learning, Stage
from neurode.engine.teaching import present_examples
from neurode.explain.expressions import Expression, Phase, symbol
from neurode.explain.forward import value_of
from neurode.explain.gradient import ChainRule, delta_of, loss_of
from neurode.explain.learning import Lesson, compare_phase, target_of, update_phases
from neurode.messages import Message, message
from neurode.model.activations import OUTPUT_LEVELS
from neurode.model.training import Stop
from neurode.problems import Problem
from neurode.rules.base import BatchedRule, Preset

_LOSSES = {"half_squared": HALF_SQUARED, "squared": SQUARED, "cross_entropy": CROSS_ENTROPY}
_STALLED = 0.999
"""An error that keeps this share of itself over the last tenth of a run has stopped falling."""


@kernel
def _train(job: Job, until: int) -> None:
    present_examples(backpropagate, job.learning.variant, job, until)


class Backprop(BatchedRule):
    """Descend the loss through every layer, by the chain rule."""

    kind: Literal["backprop"]
    loss: Literal["half_squared", "squared", "cross_entropy"] = "half_squared"
    """(t − o)²/2, (t − o)², or cross-entropy for sigmoid and softmax outputs."""

    has_deltas: ClassVar[bool] = True
    presets: ClassVar[list[Preset]] = [{"id": "backprop", "rule": {"kind": "backprop"}}]

    def check(self, graph: Graph, examples: Examples) -> None:
        network = graph.network
        if network.wiring.frozen.all():
            raise Problem("nothing_to_learn", cells=network.outputs)
        if flat := _stepped_in_the_way(graph):
            kind = network.neurons[flat[0]].activation.kind
            raise Problem("no_slope", cells=flat, cell=flat[0], activation=kind)
        for column, output in enumerate(network.outputs if self.loss == "cross_entropy" else []):
            kind, targets = network.neurons[output].activation.kind, examples.targets[:, column]
            if kind not in ("sigmoid", "softmax"):
                raise Problem("not_a_probability", cells=[output], cell=output, activation=kind)
            if (outside := np.flatnonzero((targets < 0) | (targets > 1))).size:
                row = int(outside[0])
                raise Problem(
                    "target_not_a_probability",
                    cells=[output],
                    rows=[row],
                    cell=output,
                    row=row + 1,
                    target=float(targets[row]),
                )

    def kernel(self) -> Kernel:
        return _train

    def learning(self) -> Learning:
        return super().learning()._replace(variant=_LOSSES[self.loss])

    def explain(self, stage: Stage, record: Record, shown: Container[str]) -> list[Phase]:
        network = stage.graph.network

        def is_softmax(output: str) -> bool:
            return network.neurons[output].activation.kind == "softmax"

        def loss(output: str) -> Expression:
            target, value = target_of(output, record), value_of(output, record.activity)
            return loss_of(self.loss, is_softmax(output), target, value)

        general = loss_of(self.loss, is_softmax(network.outputs[0]), symbol("target"), symbol("output"))
        backward = [
            neuron for members in reversed(stage.graph.rounds) for neuron in members if neuron in shown
        ]
        lessons = {neuron: Lesson(delta_of(neuron, record)) for neuron in backward}
        return [
            compare_phase(record, shown, general, loss),
            *ChainRule(stage.graph, record, self.loss).phases(shown),
            *update_phases(stage, record, Lesson(symbol("delta")), lessons),
        ]

    def why_unfinished(self, stage: Stage, result: Result, stop: Stop) -> Message:
        errors, network = result.errors, stage.graph.network
        facts = {"epochs": stop.epochs, "error": float(errors[-1])}
        starts_even = stage.weights is not None and np.ptp(stage.weights[~network.wiring.frozen]) == 0
        if starts_even and len(network.neurons) > len(network.outputs) + 1:
            return message("outcome.even_start", **facts)
        if len(errors) < 2 or errors[-1] == 0:
            return message("outcome.epoch_limit", **facts)
        is_falling = errors[-1] < _STALLED * errors[-2 - len(errors) // 10]
        return message("outcome.still_descending" if is_falling else "outcome.descent_stalls", **facts)


def _stepped_in_the_way(graph: Graph) -> list[str]:
    """The stepped neurons through which a δ would have to pass to reach a weight that learns."""
    network = graph.network
    learning: set[str] = set()
    for neuron in (neuron for members in graph.rounds for neuron in members):
        if any(
            source in learning or not network.wiring.frozen[synapse]
            for synapse, source in graph.incoming[neuron]
        ):
            learning.add(neuron)
    return [
        name
        for name, cell in network.neurons.items()
        if name in learning and cell.activation.kind in OUTPUT_LEVELS
    ]
