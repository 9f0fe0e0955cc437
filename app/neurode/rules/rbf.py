"""Radial basis function networks: place the centres, then fit the output layer.

Epochs of k-means come first, if asked for. Least squares then takes one epoch to gather Φ, and one
more to measure the fit. The delta rule goes on like any other.
"""

from collections.abc import Container
from functools import partial
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np

from neurode.engine.chance import SAMPLE_STREAM, uniforms
from neurode.engine.competition import nearest
from neurode.engine.forward import forward
from neurode.engine.graph import Graph
from neurode.engine.record import Record
from neurode.engine.run import Result
from neurode.engine.state import (
    CONVERGED,
    EDITED,
    POSITION,
    RUNNING,
    STATUS,
    STEP,
    Examples,
    Job,
    Learning,
    Method,
    Stage,
)
from neurode.engine.ties import NOISE
from neurode.explain.expressions import (
    Expression,
    Line,
    Phase,
    Quantity,
    add,
    apply,
    assignment,
    constant,
    divide,
    multiply,
    of_synapse,
    symbol,
    worked_assignment,
)
from neurode.explain.forward import winner_phase
from neurode.messages import Message, message
from neurode.model.base import Floats, Integers, Positive
from neurode.model.training import Stop
from neurode.problems import Problem, refuse_above
from neurode.rules.base import SUPERVISED, Preset, Rate, Rule, Traits, only_if
from neurode.rules.delta import Delta, train_delta
from neurode.settings import LIMITS

_CLUSTERING, _FITTING, _MEASURING = range(3)
_TASK, _CLUSTERING_EPOCHS = range(2)
"""The entries of the rule's memory."""
_MOST_TERMS = 60


class _Layers(NamedTuple):
    graph: Graph
    centres: list[str]
    coordinates: Integers
    """The synapses of each centre that may move, one row each, and -1 where it lacks a sensor."""
    is_movable: list[bool]


def _layers_of(graph: Graph) -> _Layers:
    network, wiring = graph.network, graph.network.wiring
    synapse_at = np.full((len(network.distance_neurons), len(network.sensors)), -1)
    columns = {sensor: column for column, sensor in enumerate(network.sensors)}
    for row, centre in enumerate(network.distance_neurons):
        for synapse, source in graph.incoming[centre]:
            if source not in columns:
                raise Problem("centre_not_on_sensors", cells=[centre], synapses=[synapse], cell=centre)
            synapse_at[row, columns[source]] = -1 if wiring.frozen[synapse] else synapse
    return _Layers(
        graph, network.distance_neurons, synapse_at, [bool((row >= 0).any()) for row in synapse_at]
    )


def _moved(layers: _Layers, weights: Floats, centre: int, point: Floats) -> None:
    synapses = layers.coordinates[centre]
    weights[synapses[synapses >= 0]] = point[synapses >= 0]


def _members(layers: _Layers, weights: Floats, inputs: Floats) -> Integers:
    return nearest(forward(layers.graph, weights, inputs, layers.centres)[1])


def _clustered(layers: _Layers, weights: Floats, inputs: Floats) -> Floats:
    """Each centre at the mean of the rows nearest to it. One without rows stays."""
    members, moved = _members(layers, weights, inputs), weights.copy()
    for centre in np.unique(members):
        _moved(layers, moved, centre, _without_noise(inputs[members == centre]))
    return moved


def _without_noise(terms: Floats, *, sums: bool = False) -> Floats:
    """The columns' means or sums, with those that cancel as exactly 0."""
    totals = terms.sum(axis=0)
    return np.where(np.abs(totals) < NOISE * np.abs(terms).sum(axis=0), 0.0, totals) / (
        1 if sums else len(terms)
    )


class _Fit(NamedTuple):
    synapses: Integers
    pseudoinverse: Floats
    wanted: Floats
    """The targets, less what frozen synapses give."""


def _fits(graph: Graph, weights: Floats, examples: Examples) -> dict[str, _Fit]:
    network, wiring = graph.network, graph.network.wiring
    values, _ = forward(graph, weights, examples.inputs, network.ids)
    inverses: dict[bytes, Floats] = {}
    fits = {}
    for column, output in enumerate(network.outputs):
        synapses = network.synapses_into(output)
        fixed, free = synapses[wiring.frozen[synapses]], synapses[~wiring.frozen[synapses]]
        sources = wiring.sources[free]
        if sources.tobytes() not in inverses:
            inverses[sources.tobytes()] = np.linalg.pinv(values[:, sources], rtol=NOISE).astype(np.float64)
        wanted = examples.targets[:, column] - values[:, wiring.sources[fixed]] @ weights[fixed]
        fits[output] = _Fit(free, inverses[sources.tobytes()], wanted)
    return fits


def _solved(graph: Graph, weights: Floats, examples: Examples) -> Floats:
    solved = weights.copy()
    for synapses, pseudoinverse, wanted in _fits(graph, weights, examples).values():
        solved[synapses] = _without_noise(pseudoinverse.T * wanted[:, None], sums=True)
    return solved


class RadialBasis(Rule):
    """Gaussian neurons that measure the distance to their centres, under a linear output layer."""

    kind: Literal["rbf"]
    centres: Literal["given", "sampled", "k_means"] = "given"
    """As drawn, at rows of the data that the seed picks, or moved by k-means."""
    k_means_start: Annotated[Literal["sampled", "given"], only_if(centres="k_means")] = "sampled"
    k_means_epochs: Annotated[Positive, only_if(centres="k_means")] = 20
    """k-means ends when no centre moves, or after this many epochs."""
    output: Literal["least_squares", "delta"] = "least_squares"
    rate: Annotated[Rate, only_if(output="delta")] = 0.1

    traits: ClassVar[Traits] = {
        **SUPERVISED,
        "centres_from_data_if": {"centres": "sampled", "k_means_start": "sampled"},
    }
    presets: ClassVar[list[Preset]] = [{"id": "rbf", "rule": {"kind": "rbf"}}]

    @property
    def _delta(self) -> Delta:
        return Delta(kind="delta", rate=self.rate)

    def check(self, graph: Graph, examples: Examples) -> None:
        network = graph.network
        if not network.distance_neurons or set(network.distance_neurons) & set(network.outputs):
            hidden = [neuron for neuron in network.neurons if neuron not in network.outputs]
            raise Problem("rbf_shape", cells=hidden)
        _layers_of(graph)
        self._delta.check_who_learns(graph, [*network.outputs, *network.distance_neurons], self.kind)
        for output in network.outputs:
            if graph.outgoing[output]:
                raise Problem("rbf_shape", cells=[output])
        refuse_above(LIMITS.max_window_values // len(network.cells), "too_many_rows", len(examples.inputs))

    def first_weights(self, graph: Graph, examples: Examples, weights: Floats, seed: int) -> Floats:
        if self.centres == "given" or (self.centres == "k_means" and self.k_means_start == "given"):
            return weights
        layers, inputs = _layers_of(graph), examples.inputs
        distinct = np.sort(np.unique(inputs + 0.0, axis=0, return_index=True)[1])
        movable = np.flatnonzero(layers.is_movable).tolist()
        if len(distinct) < len(movable):
            raise Problem(
                "too_few_rows_for_centres", cells=layers.centres, count=len(movable), distinct=len(distinct)
            )
        weights, rows = weights.copy(), distinct[uniforms(seed, SAMPLE_STREAM, len(distinct)).argsort()]
        for centre, row in zip(movable, rows, strict=False):
            _moved(layers, weights, centre, inputs[row])
        return weights

    def method(self, graph: Graph, examples: Examples) -> Method:
        return Method(partial(self._train, _layers_of(graph)), Learning(self.rate), memory_size=2)

    def _task(self, memory: Floats) -> int:
        task = int(memory[_TASK])
        return _FITTING if self.centres != "k_means" and task == _CLUSTERING else task

    def _train(self, layers: _Layers, job: Job, until: int) -> None:
        counters, memory, graph = job.state.counters, job.state.memory, layers.graph
        while counters[STEP] < until and counters[STATUS] == RUNNING:
            task = self._task(memory)
            if not job.learning.rate or (task == _FITTING and self.output == "delta"):
                return train_delta(job, until)
            end = int(counters[STEP] + len(job.examples.inputs) - counters[POSITION])
            counters[EDITED] |= task != _MEASURING
            train_delta(job._replace(learning=job.learning._replace(rate=0.0)), min(until, end))
            if counters[STEP] < end:
                return None
            if task == _MEASURING:
                counters[STATUS] = CONVERGED
                return None
            before = graph.to_synapse_order(job.state.weights)
            if task == _CLUSTERING:
                after = _clustered(layers, before, job.examples.inputs)
                memory[_CLUSTERING_EPOCHS] += 1
                memory[_TASK] += (
                    np.array_equal(before, after) or memory[_CLUSTERING_EPOCHS] >= self.k_means_epochs
                )
            else:
                after, memory[_TASK] = _solved(graph, before, job.examples), _MEASURING
            job.state.weights[:] = graph.to_kernel_order(after)
            job.workings.changes[:] = graph.to_kernel_order(after - before)
            job.workings.example[2] = 1
        return None

    def explain(self, stage: Stage, record: Record, shown: Container[str]) -> list[Phase]:
        compare, update = self._delta.explain(stage, record, shown)
        task, weights = self._task(record.before.memory), np.array(record.weights_before)
        if task == _CLUSTERING:
            layers = _layers_of(stage.graph)
            moves = [_means_phase(layers, record, stage.examples.inputs, shown)] if record.window else []
            return [compare, _nearest_phase(layers, record), *moves]
        if task == _FITTING and self.output == "delta":
            return [compare, update]
        return (
            [compare, _solution_phase(_fits(stage.graph, weights, stage.examples), record, shown)]
            if record.window
            else [compare]
        )

    def verdict(self, record: Record) -> Message:
        task = self._task(record.before.memory)
        if task == _CLUSTERING:
            if not record.window:
                return message("verdict.clustering")
            return message("verdict.centres_move" if any(record.changes) else "verdict.centres_rest")
        if task == _MEASURING:
            return message("verdict.measuring")
        if self.output == "delta":
            return self._delta.verdict(record)
        return message("verdict.solved" if record.window else "verdict.gathering_phi")

    def why_converged(self, stage: Stage, result: Result, stop: Stop) -> Message:
        if self.output == "delta":
            return super().why_converged(stage, result, stop)
        return message("outcome.least_squares", error=float(result.errors[-1]))

    def why_unfinished(self, stage: Stage, result: Result, stop: Stop) -> Message:
        task = self._task(result.memory)
        if task == _MEASURING:
            return message("outcome.solved_unmeasured")
        if task == _CLUSTERING or self.output == "least_squares":
            return message("outcome.still_clustering", epochs=stop.epochs)
        return message("outcome.epoch_limit", epochs=stop.epochs, error=float(result.errors[-1]))


def _nearest_phase(layers: _Layers, record: Record) -> Phase:
    distances = np.array([[record.activity.nets[centre] for centre in layers.centres]])
    return winner_phase(layers.centres, layers.centres[nearest(distances)[0]], record.activity)[0]


def _assigned(cell: str, synapse: int, record: Record, expression: Expression | None) -> Line:
    """A sum over too many rows to read is left out."""
    result: Quantity = of_synapse("weight", synapse, record.weights[synapse])
    return worked_assignment(
        cell, result, constant("solution", result["value"]) if expression is None else expression
    )


def _means_phase(layers: _Layers, record: Record, inputs: Floats, shown: Container[str]) -> Phase:
    members, lines = _members(layers, np.array(record.weights_before), inputs), []
    for place, centre in enumerate(layers.centres):
        rows = inputs[members == place]
        for column, synapse in enumerate(
            layers.coordinates[place].tolist() if centre in shown and len(rows) else []
        ):
            mean = divide(add(*rows[:, column].tolist()), len(rows)) if len(rows) <= _MOST_TERMS else None
            lines += [_assigned(centre, synapse, record, mean)] if synapse >= 0 else []
    general = assignment(symbol("weight"), divide(apply("sum_over", symbol("input")), symbol("batch_size")))
    return {"kind": "move_centres", "formula": general, "lines": lines}


def _solution_phase(fits: dict[str, _Fit], record: Record, shown: Container[str]) -> Phase:
    lines = []
    for output, (synapses, pseudoinverse, wanted) in fits.items():
        for synapse, factors in zip(
            synapses.tolist() if output in shown else [], pseudoinverse, strict=False
        ):
            terms = [
                multiply(*pair)
                for pair in zip(factors[: _MOST_TERMS + 1].tolist(), wanted.tolist(), strict=False)
            ]
            lines.append(
                _assigned(output, synapse, record, add(*terms) if len(wanted) <= _MOST_TERMS else None)
            )
    general = assignment(symbol("weight"), multiply(symbol("pseudoinverse"), symbol("target")))
    return {"kind": "solve", "formula": general, "lines": lines}
