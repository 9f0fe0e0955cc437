"""MADALINE rule I: a fixed output votes, and the hidden ADALINEs nearest to changing their vote learn."""

import math
from collections.abc import Container
from typing import ClassVar, Literal

from neurode.engine.activations import shape_at, stepped
from neurode.engine.forward import propagate
from neurode.engine.graph import FIRST_SOURCE, FIRST_WEIGHT, LENGTH, Graph
from neurode.engine.jit import helper, kernel
from neurode.engine.machine import Pointer
from neurode.engine.record import Record
from neurode.engine.run import Result
from neurode.engine.state import Examples, Job, Learning, Method, Stage
from neurode.engine.teaching import present_examples, teach_neuron
from neurode.engine.ties import excess, settle
from neurode.explain.expressions import Phase, subtract, symbol
from neurode.explain.forward import net_of, value_of
from neurode.explain.learning import Lesson, compare_phase, half_square, target_of, update_phases
from neurode.messages import Message, listing, message
from neurode.model.activations import Step
from neurode.model.training import Stop
from neurode.problems import Problem
from neurode.rules.base import Preset, Rate, Rule, refuse_learning_distances
from neurode.rules.perceptron import check_stepped_outputs


@helper
def _nearest_dissenter(job: Job, target: float) -> int:
    """The unchosen hidden neuron that votes wrongly with the net input nearest 0. The first wins a tie."""
    signals, nearest, least = job.workings.signals, -1, math.inf
    for slot in range(job.graph.first_neuron, job.graph.outputs[0]):
        distance = abs(signals.nets[slot])
        is_nearer = nearest < 0 or excess(distance, least, signals.magnitudes[slot]) < 0.0
        if signals.values[slot] != target and job.workings.deltas[slot] == 0.0 and is_nearer:
            nearest, least = slot, distance
    return nearest


@helper
def _assign_jobs(
    _: None, job: Job, inputs: Pointer, targets: Pointer, totals: Pointer, error: float
) -> tuple[float, float]:
    """Teach hidden neurons, nearest first, until their changed votes would put the output right."""
    graph, workings, target = job.graph, job.workings, targets[0]
    output, signals, votes = graph.outputs[0], workings.signals, workings.scratch
    for slot in range(len(workings.deltas)):
        workings.deltas[slot] = 0.0
    for span in range(graph.first_span[output], graph.first_span[output + 1]):
        for place in range(graph.spans[span, LENGTH]):
            votes[graph.spans[span, FIRST_SOURCE] + place] = job.state.weights[
                graph.spans[span, FIRST_WEIGHT] + place
            ]
    net, value, magnitude = signals.nets[output], signals.values[output], signals.magnitudes[output]
    workings.errors[0] = error = error + 0.5 * (target - value) ** 2
    size = 0.0
    while value != target:
        slot = _nearest_dissenter(job, target)
        if slot < 0:
            break
        workings.deltas[slot] = target - signals.nets[slot]
        size += teach_neuron(graph, slot, job.learning.rate * workings.deltas[slot], inputs, workings, totals)
        net = settle(net + 2 * target * votes[slot], magnitude)
        net, value = stepped(shape_at(graph.shapes, output), net, magnitude)
    return error, size


@kernel
def _train(job: Job, until: int) -> None:
    present_examples(propagate, _assign_jobs, None, job, until)


class Madaline(Rule):
    """Rule I (MRI), for one hidden layer of sign neurons under one fixed OR, AND or majority output."""

    kind: Literal["madaline"]
    rate: Rate = 0.1

    presets: ClassVar[list[Preset]] = [{"id": "madaline", "rule": {"kind": "madaline"}}]

    def check(self, graph: Graph, examples: Examples) -> None:
        network, wiring = graph.network, graph.network.wiring
        if len(graph.rounds) != 2 or graph.rounds[1] != network.outputs or len(network.outputs) != 1:
            raise Problem("madaline_shape", cells=list(network.neurons))
        refuse_learning_distances(graph)
        hidden, [output] = graph.rounds
        for name, cell in network.neurons.items():
            activation = cell.activation
            if (
                not isinstance(activation, Step)
                or activation.kind != "sign"
                or (name != output and activation.theta)
            ):
                raise Problem("madaline_activation", cells=[name], cell=name)
        votes = {source: synapse for synapse, source in graph.incoming[output]}
        is_fixed = wiring.frozen[list(votes.values())].all() and votes.keys().isdisjoint(network.sensors)
        if not is_fixed or not all(name in votes and wiring.weights[votes[name]] > 0 for name in hidden):
            raise Problem("madaline_output", cells=[output], synapses=list(votes.values()), cell=output)
        if wiring.is_all_frozen:
            raise Problem("nothing_to_learn", cells=hidden)
        check_stepped_outputs(graph, examples)

    def method(self, graph: Graph, examples: Examples) -> Method:
        return Method(_train, Learning(self.rate))

    def explain(self, stage: Stage, record: Record, shown: Container[str]) -> list[Phase]:
        hidden, [output] = stage.graph.rounds
        target, value = target_of(output, record), value_of(output, record.activity)
        lessons = {
            neuron: Lesson(
                subtract(target, net_of(neuron, record.activity)) if record.deltas[neuron] else None
            )
            for neuron in hidden
            if neuron in shown
        }
        general = half_square(symbol("target"), symbol("output"))
        return [
            compare_phase(record, shown, general, lambda _: half_square(target, value)),
            *update_phases(stage, record, Lesson(subtract(symbol("target"), symbol("net"))), lessons),
        ]

    def verdict(self, record: Record) -> Message:
        if chosen := [neuron for neuron, delta in record.deltas.items() if delta]:
            return message("verdict.madaline", names=listing(chosen))
        return message(
            "verdict.right" if record.errors[-1] == record.errors[0] else "verdict.wrong_but_stuck"
        )

    def why_unfinished(self, stage: Stage, result: Result, stop: Stop) -> Message:
        error = float(result.errors[-1])
        return message(
            "outcome.madaline_limit" if error else "outcome.epoch_limit", epochs=stop.epochs, error=error
        )
