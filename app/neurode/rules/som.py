"""Winner-take-all learning, and Kohonen's self-organising map, which also moves the winner's neighbours."""

import math
from collections.abc import Container
from functools import partial
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field

from neurode.engine.codebook import codebook_size, exchange, move_and_measure
from neurode.engine.competition import LEAST, best_of
from neurode.engine.epochs import close_stretch, example_at, open_stretch
from neurode.engine.forward import propagate, squared_distance
from neurode.engine.graph import Graph
from neurode.engine.jit import helper, kernel
from neurode.engine.machine import Pointer, aligned_zeros, offset, pointer
from neurode.engine.prototypes import Decay, clock_of, decayed, is_watched, pull_neuron, winner_of
from neurode.engine.record import Record
from neurode.engine.spans import length_of
from neurode.engine.state import (
    EPOCH_ERROR,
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
from neurode.engine.teaching import note_error, present_examples
from neurode.engine.ties import NOISE
from neurode.explain.expressions import (
    Expression,
    Phase,
    apply,
    constant,
    divide,
    multiply,
    of_cell,
    phase,
    square,
    worked,
)
from neurode.messages import Message, message
from neurode.model.base import Floats, Integers, Positive
from neurode.model.network import Network
from neurode.problems import Problem
from neurode.rules.base import Preset, Traits, only_if, winner_in
from neurode.rules.competing import DURATION, ELAPSED, OWN_NOTES, RATE, CompetingRule, DecayForm, Factor

_ROW_HEIGHT = math.sqrt(3) / 2
_NEGLIGIBLE = 1e-16
"""A smaller share of a change is lost in rounding anyway."""
_RADIUS, _GAPS = OWN_NOTES, OWN_NOTES + 1


class _Map(NamedTuple):
    rate_decay: Decay
    radius_decay: Decay
    radius: float
    is_gaussian: bool
    is_hexagonal: bool
    coordinates: Floats
    """The grid's different x, then its different y."""
    first_y: int
    places: Integers
    """For each rival, where its x and its y are among those."""


@helper
def _measure_gaps(grid: _Map, winner: int, radius: float, gaps: Pointer) -> None:
    """A Gaussian is a product of one for x and one for y, so few need computing."""
    for place in range(len(grid.coordinates)):
        is_y = place >= grid.first_y
        gap = abs(grid.coordinates[place] - grid.coordinates[grid.places[winner, 1 if is_y else 0]])
        if grid.is_gaussian:
            gap *= _ROW_HEIGHT if is_y and grid.is_hexagonal else 1.0
            gap = math.exp(-(gap * gap) / (2.0 * radius * radius)) if gap else 1.0
        gaps[place] = gap


@helper
def _find_neighbours(job: Job, winner: int) -> float:
    """Leave each rival's nearness to the winner in `deltas`, and return this step's rate."""
    graph, grid, notes = job.graph, job.learning.options, pointer(job.workings.notes)
    notes[ELAPSED], notes[DURATION] = clock_of(grid.rate_decay, job)
    rate = notes[RATE] = decayed(job.learning.rate, grid.rate_decay, notes[ELAPSED], notes[DURATION])
    radius = notes[_RADIUS] = decayed(grid.radius, grid.radius_decay, notes[ELAPSED], notes[DURATION])
    gaps, places, count = offset(notes, _GAPS), pointer(grid.places), graph.rivals_end - graph.rivals_start
    nearnesses = offset(pointer(job.workings.deltas), graph.rivals_start)
    if not radius:
        for rival in range(count):
            nearnesses[rival] = 1.0 * (rival == winner)
        return rate
    _measure_gaps(grid, winner, radius, gaps)
    for rival in range(count):
        across, down = gaps[places[2 * rival]], gaps[places[2 * rival + 1]]
        if grid.is_gaussian:
            nearnesses[rival] = across * down if across * down > _NEGLIGIBLE else 0.0
        else:
            steps = max(down, across + 0.5 * down if grid.is_hexagonal else across)
            nearnesses[rival] = 1.0 * (steps <= radius * (1.0 + NOISE))
    return rate


@helper
def _move_neighbours(
    watches: bool, job: Job, inputs: Pointer, targets: Pointer, totals: Pointer, error: float
) -> tuple[float, float]:
    graph, winner, size = job.graph, winner_of(job), 0.0
    error += squared_distance(graph, winner, totals, inputs, pointer(job.workings.signals.values))
    rate = _find_neighbours(job, winner - graph.rivals_start)
    for slot in range(graph.rivals_start, graph.rivals_end):
        nearness = pointer(job.workings.deltas)[slot]
        if nearness:
            size += pull_neuron(job, slot, (rate * nearness, 1.0, 0.0), inputs, totals, watches)
    return note_error(job, error), size


@helper
def _move_codebook(job: Job, count: int) -> bool:
    """The same for a stretch of rows at once. If a number overflows it changes nothing, and says so."""
    graph, workings, first, error = (
        job.graph,
        job.workings,
        job.state.counters[POSITION],
        job.state.totals[EPOCH_ERROR],
    )
    codebook, squares = pointer(workings.room), pointer(workings.scratch)
    nearnesses, (_, row, _) = offset(pointer(workings.deltas), graph.rivals_start), example_at(job, first)
    exchange(graph, pointer(job.state.weights), codebook, True)
    move_and_measure(graph, codebook, 0.0, nearnesses, row, row, squares)
    for done in range(count):
        winner, workings.example[3] = best_of(squares, squares, len(graph.spans), LEAST, -1), done
        rate, (_, following, _) = (
            _find_neighbours(job, winner),
            example_at(job, first + min(done + 1, count - 1)),
        )
        error += squares[winner]
        move_and_measure(graph, codebook, rate, nearnesses, row, following, squares)
        row = following
    if not error + length_of(squares, len(graph.spans)) < math.inf:
        return False
    exchange(graph, pointer(job.state.weights), codebook, False)
    job.state.totals[EPOCH_ERROR] = note_error(job, error)
    return True


@kernel
def _train(job: Job, until: int) -> None:
    counters, watches, weights, changes = (
        job.state.counters,
        is_watched(job, until),
        job.state.weights,
        job.workings.changes,
    )
    # A step that is watched goes the same way as the others, so that it gives the same bits.
    while len(job.workings.room) and counters[STEP] < until and counters[STATUS] == RUNNING:
        count = open_stretch(job, until)
        job.workings.example[0], inputs, _ = example_at(job, counters[POSITION])
        if watches and propagate(job.graph, pointer(weights), inputs, job.workings.signals) >= 0:
            break
        for place in range(len(weights) if watches else 0):
            changes[place] = weights[place]
        if not _move_codebook(job, count):
            break
        for place in range(len(weights) if watches else 0):
            changes[place] = weights[place] - changes[place]
        close_stretch(job, count, False)
    present_examples(propagate, _move_neighbours, watches, job, until)


def _method(graph: Graph, rate: float, spots: Floats, grid: _Map) -> Method:
    (xs, columns), (ys, rows) = (np.unique(axis, return_inverse=True) for axis in spots.T)
    places = np.column_stack([columns, len(xs) + rows]).astype(np.int64)
    grid = grid._replace(coordinates=np.r_[xs, ys], first_y=len(xs), places=places)
    return Method(
        _train,
        Learning(rate, options=grid),
        new_room=partial(aligned_zeros, codebook_size(graph)),
        speed=2 if codebook_size(graph) else 0.5,
        notes_size=_GAPS + len(xs) + len(ys),
    )


class Competitive(CompetingRule):
    """Only the winner moves: w ← w + rate·(x − w). Its `combines` says how it is found."""

    kind: Literal["competitive"]

    traits: ClassVar[Traits] = {
        "family": "competitive",
        "targets": "none",
        "measure": "distance",
        "neuron": {"combines": "squared_distance", "activation": {"kind": "compete"}},
        "pictures": ["templates"],
    }
    presets: ClassVar[list[Preset]] = [{"id": "competitive", "rule": {"kind": "competitive"}}]

    def method(self, graph: Graph, examples: Examples) -> Method:
        decay, spots = (
            self.decay(self.rate_decay, self.rate_factor),
            np.zeros((len(graph.network.having("compete")), 2)),
        )
        return _method(
            graph,
            self.rate,
            spots,
            _Map(decay, decay, 0.0, False, False, spots, 0, np.zeros(0, dtype=np.int64)),
        )

    def explain(self, stage: Stage, record: Record, shown: Container[str]) -> list[Phase]:
        return phase("decay", self.rate_line(record)) + self.pull_phases(
            stage, record, [winner_in(record) or ""], lambda _: []
        )

    def verdict(self, record: Record) -> Message:
        return message("verdict.winner_moves", cell=winner_in(record) or "")


class SelfOrganisingMap(CompetingRule):
    """The winner and its neighbours on a grid move. A neuron's `pixel` is its place on the grid."""

    kind: Literal["som"]
    grid: Literal["line", "square", "hexagonal"] = "square"
    """A `line`, or no `pixel`, follows `cells`. Odd rows of hexagons lie half a step to the right."""
    neighbourhood: Literal["box", "gaussian"] = "box"
    """All within `radius` steps move fully, or each by e^(−d²/2R²)."""
    radius: float = Field(default=0.0, ge=0, le=1e6)
    radius_decay: DecayForm = "constant"
    radius_factor: Annotated[Factor, only_if(radius_decay="geometric")] = 0.9
    decay_epochs: Positive = 100
    """K, for linear and asymptotic decay of the rate or of the radius."""

    traits: ClassVar[Traits] = {**Competitive.traits, "pictures": ["map", "templates"]}
    presets: ClassVar[list[Preset]] = [
        {"id": "som_box", "rule": {"kind": "som", "neighbourhood": "box"}},
        {"id": "som_gaussian", "rule": {"kind": "som", "neighbourhood": "gaussian"}},
    ]

    def spots(self, network: Network) -> Floats:
        """Each rival's x and y, in steps of the grid."""
        rivals = [network.neurons[rival] for rival in network.having("compete")]
        if self.grid == "line" or not any(rival.pixel for rival in rivals):
            return np.column_stack([np.arange(float(len(rivals))), np.zeros(len(rivals))])
        if lost := [rival.id for rival in rivals if not rival.pixel]:
            raise Problem("off_the_grid", cells=lost, cell=lost[0])
        rows, columns = np.array([rival.pixel for rival in rivals], dtype=np.float64).T
        return np.column_stack([columns + (rows % 2 / 2 if self.grid == "hexagonal" else 0), rows])

    def method(self, graph: Graph, examples: Examples) -> Method:
        decays = (
            self.decay(self.rate_decay, self.rate_factor),
            self.decay(self.radius_decay, self.radius_factor),
        )
        spots, forms = (
            self.spots(graph.network),
            (self.neighbourhood == "gaussian", self.grid == "hexagonal"),
        )
        return _method(
            graph, self.rate, spots, _Map(*decays, self.radius, *forms, spots, 0, np.zeros(0, dtype=np.int64))
        )

    def explain(self, stage: Stage, record: Record, shown: Container[str]) -> list[Phase]:
        rivals, grid = stage.graph.network.having("compete"), stage.learning.options
        pulled, radius = (
            [rival for rival in rivals if rival in shown and record.deltas[rival]],
            float(record.notes[_RADIUS]),
        )
        shrinking = self.decay_line(
            record, "radius", self.radius, self.radius_decay, self.radius_factor, radius
        )
        decay = phase("decay", self.rate_line(record) + shrinking)
        if self.neighbourhood == "box" or not radius:
            return decay + self.pull_phases(stage, record, pulled, lambda _: [])
        spots = dict(
            zip(
                rivals,
                grid.coordinates[grid.places] * [1, _ROW_HEIGHT if grid.is_hexagonal else 1],
                strict=True,
            )
        )

        def nearness(rival: str) -> Expression:
            gap = of_cell("grid_distance", rival, math.dist(spots[rival], spots[winner_in(record) or ""]))
            width = apply("brackets", multiply(2, square(constant("radius", radius))))
            return apply("exp", divide(apply("negate", square(gap)), width))

        shares = {rival: of_cell("nearness", rival, record.deltas[rival]) for rival in pulled}
        neighbours = phase("neighbours", [worked(rival, shares[rival], nearness(rival)) for rival in pulled])
        return decay + neighbours + self.pull_phases(stage, record, pulled, lambda rival: [shares[rival]])

    def verdict(self, record: Record) -> Message:
        winner, others = winner_in(record) or "", sum(map(bool, record.deltas.values())) - 1
        return message("verdict.neighbours_move" if others else "verdict.winner_moves", cell=winner)
