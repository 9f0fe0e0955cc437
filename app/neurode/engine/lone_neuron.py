"""The loop for one neuron that sees every sensor: the commonest case, which needs no tables."""

import math
from collections.abc import Callable

from neurode.engine.activations import Shape, activate, level, shape_at
from neurode.engine.epochs import close_stretch, example_at, open_stretch
from neurode.engine.graph import FIRST_WEIGHT
from neurode.engine.jit import exact_helper, helper, template
from neurode.engine.machine import (
    LANES,
    Lanes,
    Pointer,
    first_ones,
    load,
    offset,
    pointer,
    prefetch,
    seldom,
    spread,
    store,
    total,
)
from neurode.engine.spans import SHORTEST_IN_LANES, add_changes, add_terms, length_of, moved_by
from neurode.engine.state import EPOCH_ERROR, POSITION, RUNNING, STATUS, STEP, Job
from neurode.engine.ties import NOISE, settle

Teacher = Callable[[float, float, float, float, int], tuple[float, float]]
"""From an output's target, net input, value and magnitude, and the rule's variant, to two numbers:
the factor in Δw = rate·factor·x, and the miss whose half square is the loss."""
Response = Callable[[Shape, float, float], tuple[float, float]]

_FAR_FROM_OVERFLOW = 1e300
_NUMBERS_AHEAD = 1024
"""How early a row is asked for. Data that outgrows the caches would make each step wait for memory."""


@helper
def _may_tie(shape: Shape, net: float, target: float, most_magnitude: float) -> bool:
    """Whether a sum of terms up to this size could tie with 0, an edge or the target at this net input."""
    nearest = min(abs(net), abs(net - target), abs(net - shape.upper_edge), abs(net - shape.lower_edge))
    return not nearest > 4 * NOISE * (most_magnitude + abs(net))


@exact_helper
def _moved_lanes(weights: Pointer, moves: bool, changes: Lanes) -> Lanes:
    own = load(weights)
    if moves:
        own = moved_by(own, changes)[0]
        store(weights, own)
    return own


@exact_helper
def _move_and_sum(
    net: float,
    weights: Pointer,
    moves: bool,
    scale: float,
    rows: tuple[Pointer, Pointer, Pointer],
    count: int,
) -> float:
    """Add each weight·input to `net`. If it `moves`, each weight first takes scale·earlier.

    It reads on past a row, to a whole group of lanes, which is quicker than a masked load.
    """
    earlier, inputs, coming = rows
    if count < SHORTEST_IN_LANES:
        for index in range(SHORTEST_IN_LANES - 1):
            if index < count:
                if moves:
                    weights[index] = moved_by(weights[index], earlier[index] * scale)[0]
                net += weights[index] * inputs[index]
        return net
    last, sums, start = (count - 1) & -LANES, spread(0.0), 0
    while start < last:
        prefetch(offset(coming, start))
        own = _moved_lanes(offset(weights, start), moves, load(offset(earlier, start)) * scale)
        sums, start = sums + own * load(offset(inputs, start)), start + LANES
    prefetch(offset(coming, last))
    changes = load(offset(earlier, last)) * first_ones(count - last) * scale
    own = _moved_lanes(offset(weights, last), moves, changes)
    return net + float(total(sums + own * load(offset(inputs, last))))


@template
def teach_lone_neuron(teacher: Teacher, respond: Response, is_stepped: bool, job: Job, until: int) -> None:
    """A step's change is `owed` until the next example is summed, so that one pass does both.

    It is made at once where a stretch ends or the weights might overflow.
    """
    graph, examples, learning, _, state, workings, _ = job
    counters, slot, sensors = state.counters, graph.first_neuron, examples.inputs.shape[1]
    shape = shape_at(graph.shapes, slot)
    bias_place, start = graph.spans[0, FIRST_WEIGHT], graph.spans[1, FIRST_WEIGHT]
    weights, changes = offset(pointer(state.weights), start), offset(pointer(workings.changes), start)
    if workings.input_size[0] == 0.0:
        workings.input_size[0] = 1.0 + length_of(pointer(examples.inputs), examples.inputs.size)
    # Their product bounds the size of a net input's terms, which then seldom needs to be summed.
    input_size, weight_size = workings.input_size[0], 0.0
    for place in range(len(state.weights)):
        weight_size += abs(pointer(state.weights)[place])
    last_row = pointer(workings.scratch)  # a copy that can be read past its end
    for sensor in range(sensors):
        last_row[sensor] = examples.inputs[-1, sensor]
    final, lead = len(examples.inputs) - 1, 1 + _NUMBERS_AHEAD // sensors
    net = magnitude = 0.0
    while counters[STEP] < until and counters[STATUS] == RUNNING:
        count, first = open_stretch(job, until), counters[POSITION]
        bias, error = state.weights[bias_place], state.totals[EPOCH_ERROR]
        position, row, scale, owed, earlier = first, 0, 0.0, 0.0, last_row
        while position < first + count:
            row, inputs, targets = example_at(job, position)
            inputs = last_row if row == final else inputs
            rows = earlier, inputs, example_at(job, min(position + lead, final))[1]
            if is_stepped and owed == 0.0:
                net = _move_and_sum(bias, weights, False, owed, rows, sensors)
            else:
                net, owed = _move_and_sum(bias, weights, True, owed, rows, sensors), 0.0
            size = magnitude = 0.0
            if seldom(_may_tie(shape, net, 0.0 if is_stepped else targets[0], weight_size * input_size)):
                size = magnitude = add_terms(0.0, abs(bias), weights, inputs, sensors)[1]
                response, value = respond(shape, settle(net, magnitude), magnitude)
            elif is_stepped:
                response, value = net, level(shape, net - shape.upper_edge, net - shape.lower_edge)
            else:
                response, value = respond(shape, net, 0.0)
            factor, miss = teacher(targets[0], response, value, magnitude, learning.variant)
            scale = learning.rate * factor
            if not is_stepped or miss != 0.0:
                error += 0.5 * (miss * miss)
                bias, bias_size = moved_by(bias, scale)
                owed, earlier, weight_size = scale, inputs, weight_size + abs(scale) * input_size
                if seldom((position + 1 == first + count) | (not weight_size < _FAR_FROM_OVERFLOW)):
                    owed, weight_size = 0.0, bias_size + add_changes(weights, changes, scale, inputs, sensors)
                size += error + weight_size
            if seldom(not size < math.inf):
                break
            position += 1
        state.weights[bias_place], workings.changes[bias_place] = bias, scale
        state.totals[EPOCH_ERROR], workings.errors[0], workings.example[0] = error, error, row
        close_stretch(job, position - first, position < first + count)
    signals = workings.signals
    signals.nets[slot], signals.values[slot] = activate(shape, settle(net, magnitude), magnitude)
