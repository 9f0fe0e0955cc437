"""Learning vector quantisation. A prototype's class is the output that it feeds."""

import math
from collections.abc import Container
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field

from neurode.engine.activations import DISTANCE, shape_at
from neurode.engine.competition import LEAST, best_of
from neurode.engine.forward import forward, propagate
from neurode.engine.graph import Graph
from neurode.engine.jit import helper, kernel
from neurode.engine.machine import Pointer, offset, pointer
from neurode.engine.prototypes import Decay, clock_of, decayed, is_watched, pull_neuron, winner_of
from neurode.engine.record import Record
from neurode.engine.run import Result
from neurode.engine.state import Examples, Job, Learning, Method, Stage
from neurode.engine.teaching import note_error, present_examples
from neurode.engine.ties import excess
from neurode.explain.expressions import Expression, Phase, apply, constant, divide, phase, worked
from neurode.explain.forward import net_of
from neurode.explain.table import Entry, cell_entry, entry
from neurode.messages import Message, message
from neurode.model.base import Flags, Floats, Integers
from neurode.model.training import Stop
from neurode.problems import Problem
from neurode.rules.base import Preset, Rate, Traits, only_if, winner_in
from neurode.rules.competing import DURATION, ELAPSED, OWN_NOTES, RATE, CompetingRule

_FIRST, _SECOND, _SYMMETRIC, _THIRD = range(4)
_VERSIONS = {"1": _FIRST, "2": _SECOND, "2.1": _SYMMETRIC, "3": _THIRD}
_RUNNER_UP, _RATIO, _IS_SKIPPED, _NOTES = range(OWN_NOTES, OWN_NOTES + 4)


class _Codebook(NamedTuple):
    decay: Decay
    classes: Integers
    """Each prototype's place in `outputs`."""
    skipped: Flags
    bound: float
    """A row is in the window if the nearer distance over the further exceeds this."""
    share: float
    """LVQ3's ε."""
    shares_need_window: bool


@helper
def _pulls(job: Job, winner: int, runner_up: int, targets: Pointer) -> tuple[float, float]:
    """The share of the rate by which each of the two is drawn to the row."""
    book, version, first = job.learning.options, job.learning.variant, job.graph.rivals_start
    is_right = targets[book.classes[winner - first]] == 1.0
    if version == _FIRST:
        return 1.0 if is_right else -1.0, 0.0
    nets, is_second_right = job.workings.signals.nets, targets[book.classes[runner_up - first]] == 1.0
    ratio = nets[winner] / nets[runner_up] if nets[runner_up] else 1.0
    ratio = ratio if shape_at(job.graph.shapes, winner).combination == DISTANCE else math.sqrt(ratio)
    job.workings.notes[_RATIO], is_within = ratio, excess(ratio, book.bound, ratio) > 0.0
    if is_right and is_second_right and version == _THIRD and (is_within or not book.shares_need_window):
        return book.share, book.share
    if is_right == is_second_right or not is_within or (is_right and version == _SECOND):
        return 0.0, 0.0
    return (1.0, -1.0) if is_right else (-1.0, 1.0)


@helper
def _move_prototypes(
    watches: bool, job: Job, inputs: Pointer, targets: Pointer, totals: Pointer, error: float
) -> tuple[float, float]:
    book, workings, first, winner = job.learning.options, job.workings, job.graph.rivals_start, winner_of(job)
    notes, count, runner_up, size = workings.notes, job.graph.rivals_end - first, winner, 0.0
    notes[ELAPSED], notes[DURATION] = clock_of(book.decay, job)
    notes[RATE] = decayed(job.learning.rate, book.decay, notes[ELAPSED], notes[DURATION])
    for slot in range(len(workings.deltas) if watches else 0):
        workings.deltas[slot] = 0.0
    if job.learning.rate and book.skipped[workings.example[0]]:
        notes[_IS_SKIPPED] = 1.0
        return note_error(job, error), size
    if job.learning.variant != _FIRST:
        nets = offset(pointer(workings.signals.nets), first)
        runner_up = first + best_of(nets, nets, count, LEAST, winner - first)
    notes[_RUNNER_UP], (near, far) = runner_up - first, _pulls(job, winner, runner_up, targets)
    for slot, pull in (winner, near), (runner_up, far):
        if pull:
            workings.deltas[slot] = pull
            size += pull_neuron(job, slot, (notes[RATE] * pull, 1.0, 0.0), inputs, totals, watches)
    return note_error(job, error + (targets[book.classes[winner - first]] != 1.0)), size


@kernel
def _train(job: Job, until: int) -> None:
    present_examples(propagate, _move_prototypes, is_watched(job, until), job, until)


def _classes_of(graph: Graph) -> Integers:
    network, wiring = graph.network, graph.network.wiring
    columns = np.full(len(network.cells), -1)
    columns[[network.places[output] for output in network.outputs]] = range(len(network.outputs))
    votes = np.flatnonzero((columns[wiring.targets] >= 0) & (wiring.weights > 0))
    classes, counts = (
        np.zeros(len(columns), dtype=np.int64),
        np.bincount(wiring.sources[votes], minlength=len(columns)),
    )
    classes[wiring.sources[votes]] = columns[wiring.targets[votes]]
    rivals = network.having("compete")
    for rival in rivals:
        if counts[network.places[rival]] != 1:
            raise Problem("prototype_without_class", cells=[rival], cell=rival)
    return classes[[network.places[rival] for rival in rivals]]


def _seed_rows(classes: Integers, targets: Floats) -> Integers:
    """For each prototype, the next row of its class, or -1."""
    queues = [iter(np.flatnonzero(column == 1)) for column in targets.T]
    return np.array([next(queues[column], -1) for column in classes], dtype=np.int64)


class Lvq(CompetingRule):
    """The nearest prototype is drawn to a row of its own class, and pushed from one of another."""

    kind: Literal["lvq"]
    rate: Rate = 0.1
    version: Literal["1", "2", "2.1", "3"] = "1"
    """From 2 on, the runner-up moves too, and only for rows in a window between the two."""
    window: Annotated[float, Field(gt=0, lt=1), only_if(version="2 2.1 3")] = 0.3
    window_form: Annotated[Literal["kohonen", "fausett"], only_if(version="2 2.1 3")] = "kohonen"
    """The distances' ratio must exceed (1 − w)/(1 + w). Fausett has 1/(1 + w) in LVQ2 and LVQ2.1."""
    both_right: Annotated[float, Field(gt=0, le=1), only_if(version="3")] = 0.2
    """ε: the share of the rate by which two prototypes of the right class move."""
    prototypes: Literal["given", "first_rows"] = "given"
    """As drawn, or copied from the first rows of their classes."""
    seed_rows: Annotated[Literal["skipped", "trained"], only_if(prototypes="first_rows")] = "skipped"

    traits: ClassVar[Traits] = {
        "family": "competitive",
        "targets": "outputs",
        "measure": "mistakes",
        "centres_from_data_if": {"prototypes": "first_rows"},
        "pictures": ["templates"],
    }
    presets: ClassVar[list[Preset]] = [
        {"id": f"lvq{version}", "rule": {"kind": "lvq", "version": version}} for version in _VERSIONS
    ]

    def check(self, graph: Graph, examples: Examples) -> None:
        super().check(graph, examples)
        network, rivals = graph.network, graph.network.having("compete")
        if len(rivals) < 2 or rivals[0] not in network.distance_neurons:
            raise Problem("lvq_shape", cells=rivals)
        classes, is_member = _classes_of(graph), examples.targets == 1
        if (strays := np.flatnonzero(is_member.sum(axis=1) != 1)).size:
            raise Problem("row_without_class", rows=[int(strays[0])], row=int(strays[0]) + 1)
        for column, output in enumerate(network.outputs):
            count, rows = int((classes == column).sum()), int(is_member[:, column].sum())
            if rows and not count:
                raise Problem("class_without_prototype", cells=[output], cell=output)
            if count and not rows:
                raise Problem("empty_class", cells=[output], cell=output)
            if rows < count and self.prototypes == "first_rows":
                raise Problem("too_few_seed_rows", cells=[output], cell=output, count=count, found=rows)

    def first_weights(self, graph: Graph, examples: Examples, weights: Floats, seed: int) -> Floats:
        if self.prototypes == "given":
            return weights
        network, wiring = graph.network, graph.network.wiring
        rows, columns = np.zeros((2, len(network.cells)), dtype=np.int64)
        rows[[network.places[rival] for rival in network.having("compete")]] = _seed_rows(
            _classes_of(graph), examples.targets
        )
        columns[[network.places[sensor] for sensor in network.sensors]] = range(len(network.sensors))
        return np.where(
            wiring.frozen, weights, examples.inputs[rows[wiring.targets], columns[wiring.sources]]
        )

    def bound(self) -> float:
        return (1 if self.window_form == "fausett" and self.version != "3" else 1 - self.window) / (
            1 + self.window
        )

    def method(self, graph: Graph, examples: Examples) -> Method:
        classes, skipped = _classes_of(graph), np.zeros(len(examples.inputs), dtype=np.bool_)
        if self.prototypes == "first_rows" and self.seed_rows == "skipped":
            seeds = _seed_rows(classes, examples.targets)
            skipped[seeds[seeds >= 0]] = True
        decay = self.decay(self.rate_decay, self.rate_factor)
        book = _Codebook(
            decay, classes, skipped, self.bound(), self.both_right, self.window_form == "fausett"
        )
        return Method(
            _train, Learning(self.rate, variant=_VERSIONS[self.version], options=book), notes_size=_NOTES
        )

    def explain(self, stage: Stage, record: Record, shown: Container[str]) -> list[Phase]:
        if record.notes[_IS_SKIPPED]:
            return []
        winner, window = winner_in(record) or "", []
        runner_up = stage.graph.network.having("compete")[int(record.notes[_RUNNER_UP])]
        if self.version != "1" and record.activity.nets[runner_up]:
            ratio, bound = constant("ratio", float(record.notes[_RATIO])), constant("bound", self.bound())
            quotient: Expression = divide(net_of(winner, record.activity), net_of(runner_up, record.activity))
            is_rooted = stage.graph.network.neurons[winner].combines == "distance"
            line = worked(winner, ratio, quotient if is_rooted else apply("root", quotient))
            is_within = ratio["value"] > bound["value"] * (1 + 1e-12)
            window = phase(
                "window",
                [{**line, "condition": apply(">" if is_within else "<=", ratio, bound), "concludes": True}],
            )
        pulled = [neuron for neuron in dict.fromkeys([winner, runner_up]) if record.deltas[neuron]]
        is_shared = len(pulled) == 2 and record.deltas[winner] == record.deltas[runner_up]
        shares: list[Expression] = [constant("epsilon", self.both_right)] if is_shared else []
        decay = phase("decay", self.rate_line(record) if pulled else [])
        return window + decay + self.pull_phases(stage, record, pulled, lambda _: shares)

    def row(self, stage: Stage, record: Record) -> list[Entry]:
        if record.is_recall:
            return super().row(stage, record)
        first, *others = super().row(stage, record)
        wanted = next((output for output, target in record.targets.items() if target == 1), None)
        if record.notes[_IS_SKIPPED]:
            others = [entry(each["name"], []) for each in others]
        return [first, cell_entry("target", wanted), *others]

    def verdict(self, record: Record) -> Message:
        winner, moved = winner_in(record) or "", sum(map(bool, record.deltas.values()))
        if record.notes[_IS_SKIPPED]:
            return message("verdict.seed_row")
        if not moved:
            return message("verdict.lvq_idle", cell=winner)
        if moved == 2 and min(record.deltas.values()) >= 0:
            return message("verdict.lvq_both", cell=winner)
        return message(
            "verdict.lvq_drawn" if record.deltas[winner] > 0 else "verdict.lvq_pushed", cell=winner
        )

    def recall_verdict(self, stage: Stage, record: Record) -> Message:
        winner, network = winner_in(record) or "", stage.graph.network
        output = network.outputs[_classes_of(stage.graph)[network.having("compete").index(winner)]]
        return message("verdict.classified", source=winner, cell=output)

    def why_unfinished(self, stage: Stage, result: Result, stop: Stop) -> Message:
        inputs, targets, _ = stage.examples
        outputs, _ = forward(stage.graph, result.weights, inputs, stage.graph.network.outputs)
        right = int((outputs.argmax(axis=1) == targets.argmax(axis=1)).sum())
        return message("outcome.classified", epochs=len(result.errors), right=right, count=len(inputs))
