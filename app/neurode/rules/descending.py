"""What backpropagation and its form through time share: a loss, and a way to descend it."""

from collections.abc import Container
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from neurode.engine.gradient import CROSS_ENTROPY, HALF_SQUARED, SQUARED
from neurode.engine.graph import Graph
from neurode.engine.record import Record
from neurode.engine.run import Result
from neurode.engine.state import ADAM, MOMENTUM, NOTHING, PLAIN, Descent, Examples, Learning, Stage
from neurode.explain.expressions import Expression, Phase, symbol
from neurode.explain.forward import value_of
from neurode.explain.gradient import loss_of
from neurode.explain.learning import compare_phase, target_of
from neurode.messages import Message, message
from neurode.model.activations import OUTPUT_LEVELS
from neurode.model.training import Stop
from neurode.problems import Problem
from neurode.rules.base import Details, Rate, Rule, only_if, unteachable

_LOSSES = {"half_squared": HALF_SQUARED, "squared": SQUARED, "cross_entropy": CROSS_ENTROPY}
_STALLED = 0.999
"""An error that keeps this share of itself over the last tenth of a run has stopped falling."""
_LEARNT = 0.1
"""An error that stops below this share of the first epoch's is more likely noise than a trap."""
Share = Annotated[float, Field(ge=0, lt=1)]


class DescendingRule(Rule):
    rate: Rate = 0.1
    loss: Literal["half_squared", "squared", "cross_entropy"] = "half_squared"
    """(t − o)²/2, (t − o)², or cross-entropy for sigmoid and softmax outputs."""
    optimizer: Literal["descent", "adam"] = "descent"
    momentum: Annotated[Share, only_if(optimizer="descent")] = 0.0
    """The share of each weight's last move that is added to its next."""
    momentum_form: Annotated[Literal["plain", "damped"], only_if(optimizer="descent")] = "plain"
    """`plain` is v ← μv + Δw, as in Fausett and Mitchell. `damped` is Hagan's v ← μv + (1 − μ)Δw."""
    beta1: Annotated[Share, only_if(optimizer="adam")] = 0.9
    beta2: Annotated[Share, only_if(optimizer="adam")] = 0.999
    epsilon: Annotated[float, Field(gt=0), only_if(optimizer="adam")] = 1e-8
    decay: float = Field(default=0.0, ge=0)
    """λ: each update also descends λw²/2."""
    decayed: Literal["weights", "weights_and_biases"] = "weights"

    @model_validator(mode="after")
    def _refuse_momentum_under_adam(self) -> Self:
        if self.optimizer == "adam" and self.momentum:
            raise Problem("momentum_under_adam")
        return self

    def check(self, graph: Graph, examples: Examples) -> None:
        network = graph.network
        if network.wiring.is_all_frozen:
            raise Problem("nothing_to_learn", cells=network.outputs)
        _check_slopes(graph)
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

    def descending(self, graph: Graph, learning: Learning) -> Learning:
        taken = 1 - self.momentum if self.momentum_form == "damped" else 1.0
        descent = Descent(MOMENTUM if self.momentum else PLAIN, self.momentum, 0.0, taken, 0.0, self.decay)
        if self.optimizer == "adam":
            descent = Descent(ADAM, self.beta1, self.beta2, 1.0, self.epsilon, self.decay)
        network, decays = graph.network, NOTHING
        if self.decay:
            spared = network.is_dummy[network.wiring.sources] & (self.decayed == "weights")
            decays = graph.to_kernel_order(np.where(network.wiring.frozen | spared, 0.0, 1.0))
        gathers = learning.gathers or descent.method != PLAIN or bool(self.decay)
        return learning._replace(gathers=gathers, variant=_LOSSES[self.loss], descent=descent, decays=decays)

    def details(self, stage: Stage, record: Record) -> Details:
        return {"deltas": record.deltas}

    def compare_phase(self, stage: Stage, record: Record, shown: Container[str]) -> Phase:
        network = stage.graph.network

        def is_softmax(output: str) -> bool:
            return network.neurons[output].activation.kind == "softmax"

        def loss(output: str) -> Expression:
            target, value = target_of(output, record), value_of(output, record.activity)
            return loss_of(self.loss, is_softmax(output), target, value)

        general = loss_of(self.loss, is_softmax(network.outputs[0]), symbol("target"), symbol("output"))
        return compare_phase(record, shown, general, loss)

    def why_unfinished(self, stage: Stage, result: Result, stop: Stop) -> Message:
        errors, network = result.errors, stage.graph.network
        facts = {"epochs": stop.epochs, "error": float(errors[-1])}
        starts_even = stage.weights is not None and np.ptp(stage.weights[~network.wiring.frozen]) == 0
        if starts_even and len(network.neurons) > len(network.outputs) + 1:
            return message("outcome.even_start", **facts)
        if len(errors) < 2 or errors[-1] == 0:
            return message("outcome.epoch_limit", **facts)
        if errors[-1] < _STALLED * errors[-2 - len(errors) // 10]:
            return message("outcome.still_descending", **facts)
        has_learnt = errors[-1] < _LEARNT * errors[0]
        return message("outcome.levelled_off" if has_learnt else "outcome.descent_stalls", **facts)


def neurons_from_the_outputs_back(graph: Graph, shown: Container[str]) -> list[str]:
    return [neuron for members in reversed(graph.rounds) for neuron in members if neuron in shown]


def _check_slopes(graph: Graph) -> None:
    """No δ may have to pass through a stepped neuron, or one that measures a distance."""
    network, wiring = graph.network, graph.network.wiring
    flat_kinds = (*OUTPUT_LEVELS, "compete", "saturating")
    stepped = [name for name, cell in network.neurons.items() if cell.activation.kind in flat_kinds]
    if not stepped and not network.unsummed_neurons:
        return
    learns, count = np.isin(np.arange(len(network.cells)), wiring.targets[~wiring.frozen]), -1
    while count < (count := int(learns.sum())):
        learns[wiring.targets[learns[wiring.sources]]] = True
    if measuring := [name for name in network.unsummed_neurons if learns[network.places[name]]]:
        raise unteachable(network, measuring)
    if cells := [name for name in network.having("saturating") if learns[network.places[name]]]:
        raise unteachable(network, cells)
    if flat := [name for name in stepped if learns[network.places[name]]]:
        raise Problem(
            "no_slope", cells=flat, cell=flat[0], activation=network.neurons[flat[0]].activation.kind
        )
