"""Backpropagation on many examples at once, one in each lane.

No lane depends on another, and a batch's sums grow in the order of its examples. So a step taken alone
gives the same bits as the same step taken with its batch.
"""

from typing import NamedTuple

import numpy as np

from neurode.engine.activations import LINEAR, SUM, pulled, shape_at, smooth, softmax
from neurode.engine.epochs import close_stretch, example_at, open_stretch
from neurode.engine.gradient import compare, share_pulls
from neurode.engine.graph import (
    FIRST_SOURCE,
    FIRST_WEIGHT,
    FROM_SENSORS,
    FROZEN,
    LENGTH,
    SPAN_COLUMNS,
    Graph,
    GraphArrays,
)
from neurode.engine.jit import helper
from neurode.engine.machine import (
    LANES,
    Pointer,
    aligned_zeros,
    any_between,
    load,
    offset,
    pointer,
    seldom,
    store,
)
from neurode.engine.products import TILE_COLUMNS, Matrix, multiply
from neurode.engine.state import (
    BATCH_FILL,
    EPOCH_ERROR,
    POSITION,
    RUNNING,
    STATUS,
    STEP,
    Job,
    gathering_scale,
)
from neurode.engine.ties import settle
from neurode.model.base import Floats, Integers

WIDTH = 32
"""How many examples are taken at once."""
_SMALLEST_BATCH = 4
_MOST_ROWS_ON_PAPER = 20
"""Smaller data is taken one example at a time, where a batch's cancelling sums come out as exactly 0."""
_SUSPECT = 1e-7
"""A net input below this is summed again with its magnitude, in case it is 0 on paper."""
_TOO_LARGE = 1e150
"""Below this, no product of a value and a δ overflows."""


class Sheets(NamedTuple):
    """Runs of neurons that have the same sources, so that their weights form matrices."""

    bounds: Integers
    """The slot at which each begins, and the one after the last."""
    row_stride: int


def suits_batches(graph: Graph, rows: int, batch_size: int) -> bool:
    arrays, network = graph.arrays, graph.network
    shapes = arrays.shapes[arrays.first_neuron :]
    sources = graph.cell_slots[network.wiring.sources] if arrays.softmax_end else np.empty(0)
    return (
        rows > _MOST_ROWS_ON_PAPER
        and batch_size >= _SMALLEST_BATCH
        and bool(((shapes[:, 0] >= LINEAR) & (shapes[:, -1] == SUM)).all())
        and not ((sources >= arrays.softmax_start) & (sources < arrays.softmax_end)).any()
    )


def sheets_of(graph: Graph) -> Sheets:
    arrays = graph.arrays
    spans, firsts = arrays.spans[:, FIRST_SOURCE:].tolist(), arrays.first_span.tolist()
    layouts = [spans[firsts[slot] : firsts[slot + 1]] for slot in range(graph.size)]
    later = range(arrays.first_neuron + 1, graph.size)
    bounds = [
        arrays.first_neuron,
        *(slot for slot in later if layouts[slot] != layouts[slot - 1]),
        graph.size,
    ]
    return Sheets(np.array(bounds, dtype=np.int64), graph.size + TILE_COLUMNS + -graph.size % LANES)


def new_room(graph: Graph, sheets: Sheets) -> Floats:
    room = aligned_zeros((4 * graph.size + 1 + sheets.row_stride) * WIDTH + LANES)
    room[: graph.arrays.first_sensor * WIDTH] = 1.0
    return room


class _Room(NamedTuple):
    """The first four are by slot, then by example."""

    values: Pointer
    nets: Pointer
    pulls: Pointer
    deltas: Pointer
    sizes: Pointer
    rows: Pointer
    """The sources' values again: by example, then by slot, with the sensors on a cache line."""


@helper
def _room_of(job: Job) -> _Room:
    start, part = pointer(job.workings.room), len(job.workings.deltas) * WIDTH
    rows = offset(start, 4 * part + WIDTH + -job.graph.first_sensor % LANES)
    return _Room(
        start,
        offset(start, part),
        offset(start, 2 * part),
        offset(start, 3 * part),
        offset(start, 4 * part),
        rows,
    )


@helper
def _span_of(graph: GraphArrays, index: int, first: int, count: int) -> tuple[Pointer, int, int]:
    """A span of a sheet's first neuron, its first source's slot, and the way to the next neuron's weights."""
    span = offset(pointer(graph.spans), index * SPAN_COLUMNS)
    per_neuron = pointer(graph.first_span)[first + 1] - pointer(graph.first_span)[first]
    stride = span[per_neuron * SPAN_COLUMNS + FIRST_WEIGHT] - span[FIRST_WEIGHT] if count > 1 else 0
    return span, span[FIRST_SOURCE] + (graph.first_sensor if span[FROM_SENSORS] else 0), stride


@helper
def _settle_nets(graph: GraphArrays, weights: Pointer, room: _Room, slot: int, lane: int) -> None:
    for place in range(lane, lane + LANES):
        magnitude = 0.0
        for index in range(graph.first_span[slot], graph.first_span[slot + 1]):
            span, source, _ = _span_of(graph, index, slot, 1)
            for step in range(span[LENGTH]):
                magnitude += abs(
                    weights[span[FIRST_WEIGHT] + step] * room.values[(source + step) * WIDTH + place]
                )
        room.nets[slot * WIDTH + place] = settle(room.nets[slot * WIDTH + place], magnitude)


@helper
def _pass_forward(job: Job, room: _Room, count: int) -> None:
    graph, weights, bounds = job.graph, pointer(job.state.weights), job.learning.options.bounds
    for sheet in range(len(bounds) - 1):
        first, end = pointer(bounds)[sheet], pointer(bounds)[sheet + 1]
        opening, nets = pointer(graph.first_span)[first], Matrix(offset(room.nets, first * WIDTH), WIDTH, 1)
        for index in range(opening, pointer(graph.first_span)[first + 1]):
            span, source, stride = _span_of(graph, index, first, end - first)
            matrix = Matrix(offset(weights, span[FIRST_WEIGHT]), stride, 1)
            sources = Matrix(offset(room.values, source * WIDTH), WIDTH, 1)
            multiply(
                nets, matrix, sources, end - first, span[LENGTH], count + -count % LANES, index > opening
            )
        for lane in range(0, count, LANES):
            for slot in range(first, end):
                if seldom(any_between(abs(load(offset(room.nets, slot * WIDTH + lane))), 0.0, _SUSPECT)):
                    _settle_nets(graph, weights, room, slot, lane)
            sizes = load(offset(room.sizes, lane))
            for slot in range(first, end):
                place, shape = slot * WIDTH + lane, shape_at(graph.shapes, slot)
                net = load(offset(room.nets, place))
                store(offset(room.values, place), smooth(shape, net))
                sizes = sizes + abs(net)
                store(offset(room.pulls, place), net * 0.0)
                store(offset(room.deltas, place), net * 0.0)
            store(offset(room.sizes, lane), sizes)


@helper
def _compare_lane(job: Job, room: _Room, lane: int, targets: Pointer, error: float) -> float:
    graph, workings = job.graph, job.workings
    signals, outputs = workings.signals, pointer(graph.outputs)
    values, pulls, deltas = pointer(signals.values), pointer(workings.scratch), pointer(workings.deltas)
    for column in range(len(graph.outputs)):
        slot = outputs[column]
        values[slot] = room.values[slot * WIDTH + lane]
        pointer(signals.nets)[slot] = room.nets[slot * WIDTH + lane]
        pulls[slot] = deltas[slot] = 0.0
    if graph.softmax_end:
        signals.softmax[0], signals.softmax[1] = softmax(
            signals.values[graph.softmax_start : graph.softmax_end]
        )
    error = compare(job, targets, error)
    share_pulls(graph, workings)
    for column in range(len(graph.outputs)):
        slot = outputs[column]
        place = slot * WIDTH + lane
        room.values[place], room.pulls[place], room.deltas[place] = values[slot], pulls[slot], deltas[slot]
    return error


@helper
def _pass_back(job: Job, room: _Room, count: int) -> None:
    """Leave each δ in `deltas`, and in `pulls` the same times the scale by which it is gathered."""
    graph, weights, bounds = job.graph, pointer(job.state.weights), job.learning.options.bounds
    scale = gathering_scale(job.learning)
    for sheet in range(len(bounds) - 2, -1, -1):
        first, end = pointer(bounds)[sheet], pointer(bounds)[sheet + 1]
        for slot in range(first, end):
            shape = shape_at(graph.shapes, slot)
            for lane in range(0, count, LANES):
                place = slot * WIDTH + lane
                net, value = load(offset(room.nets, place)), load(offset(room.values, place))
                delta = load(offset(room.deltas, place)) + pulled(
                    shape, load(offset(room.pulls, place)), net, value
                )
                store(offset(room.deltas, place), delta)
                store(offset(room.pulls, place), delta * scale)
                store(offset(room.sizes, lane), load(offset(room.sizes, lane)) + abs(delta * scale))
        deltas = Matrix(offset(room.deltas, first * WIDTH), WIDTH, 1)
        for index in range(pointer(graph.first_span)[first], pointer(graph.first_span)[first + 1]):
            span, source, stride = _span_of(graph, index, first, end - first)
            if source >= graph.first_neuron:
                pulls = Matrix(offset(room.pulls, source * WIDTH), WIDTH, 1)
                transposed = Matrix(offset(weights, span[FIRST_WEIGHT]), 1, stride)
                multiply(pulls, transposed, deltas, span[LENGTH], end - first, count + -count % LANES, True)


@helper
def _gather(job: Job, room: _Room, count: int, totals: Pointer, adds: bool) -> None:
    graph, (bounds, row_stride) = job.graph, job.learning.options
    for sheet in range(len(bounds) - 1):
        first, end = pointer(bounds)[sheet], pointer(bounds)[sheet + 1]
        factors = Matrix(offset(room.pulls, first * WIDTH), WIDTH, 1)
        for index in range(pointer(graph.first_span)[first], pointer(graph.first_span)[first + 1]):
            span, source, stride = _span_of(graph, index, first, end - first)
            if not span[FROZEN]:
                sums = Matrix(offset(totals, span[FIRST_WEIGHT]), stride, 1)
                ones, rows = Matrix(room.values, 0, 1), Matrix(offset(room.rows, source), row_stride, 1)
                sources = ones if source < graph.first_sensor else rows
                multiply(sums, factors, sources, end - first, count, span[LENGTH], adds)


@helper
def _take_inputs(job: Job, room: _Room, first: int, count: int) -> None:
    graph, row_stride = job.graph, job.learning.options.row_stride
    for lane in range(WIDTH):
        room.sizes[lane] = 0.0
    for lane in range(count):
        _, inputs, _ = example_at(job, first + lane)
        copy = offset(room.rows, lane * row_stride + graph.first_sensor)
        for sensor in range(graph.first_neuron - graph.first_sensor):
            copy[sensor] = inputs[sensor]
    for slot in range(graph.first_sensor, graph.first_neuron):
        for lane in range(count):
            room.values[slot * WIDTH + lane] = room.rows[lane * row_stride + slot]


@helper
def _copy_to_rows(job: Job, room: _Room, count: int) -> None:
    """The last sheet is nobody's source."""
    bounds, row_stride = job.learning.options
    for slot in range(job.graph.first_neuron, pointer(bounds)[len(bounds) - 2]):
        for lane in range(count):
            room.rows[lane * row_stride + slot] = room.values[slot * WIDTH + lane]


@helper
def _leave_workings(job: Job, room: _Room) -> None:
    """What the only example in the lanes left behind, for its explanation to read."""
    workings = job.workings
    for slot in range(job.graph.first_neuron, len(workings.deltas)):
        place = slot * WIDTH
        workings.signals.values[slot], workings.signals.nets[slot] = room.values[place], room.nets[place]
        workings.deltas[slot] = room.deltas[place]


@helper
def train_in_batches(job: Job, until: int) -> None:
    state, room = job.state, _room_of(job)
    counters = state.counters
    while counters[STEP] < until and counters[STATUS] == RUNNING:
        count = min(WIDTH, open_stretch(job, until))
        first, error, done = counters[POSITION], state.totals[EPOCH_ERROR], 0
        _take_inputs(job, room, first, count)
        _pass_forward(job, room, count)
        _copy_to_rows(job, room, count)
        while done < count:
            job.workings.example[0], _, targets = example_at(job, first + done)
            error = _compare_lane(job, room, done, targets, error)
            if not error < np.inf:
                break
            done += 1
        state.totals[EPOCH_ERROR] = error
        if job.learning.rate:
            _pass_back(job, room, count)
            _gather(job, room, count, pointer(state.accumulated), counters[BATCH_FILL] > 0)
            if count == 1:
                _leave_workings(job, room)
                _gather(job, room, 1, pointer(job.workings.changes), False)
        for lane in range(done - 1, -1, -1):
            done = done if room.sizes[lane] < _TOO_LARGE else lane
        close_stretch(job, done, done < count)
