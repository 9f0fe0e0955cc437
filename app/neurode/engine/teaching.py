"""The loops of the rules that learn from examples: Δw = rate·factor·x."""

import math
from collections.abc import Callable
from typing import Any

from neurode.engine.epochs import close_stretch, example_at, open_stretch
from neurode.engine.forward import Signals, propagate, sources_of, span_at, spans_of
from neurode.engine.graph import FIRST_WEIGHT, FROZEN, LENGTH, GraphArrays
from neurode.engine.jit import helper, template
from neurode.engine.lone_neuron import Response, Teacher, teach_lone_neuron
from neurode.engine.machine import Pointer, offset, pointer
from neurode.engine.spans import add_changes
from neurode.engine.state import EPOCH_ERROR, POSITION, RUNNING, STATUS, STEP, Job, Workings

Learner = Callable[[Any, Job, Pointer, Pointer, Pointer, float], tuple[float, float]]
"""From a detail of its own, the job, an example's inputs and targets, the totals to change and the epoch's
error, to the new error and a number that is finite only if all the totals are."""
Pass = Callable[[GraphArrays, Pointer, Pointer, Signals], int]


@helper
def no_pass(graph: GraphArrays, weights: Pointer, inputs: Pointer, signals: Signals) -> int:
    """Stands in for `propagate` under a rule that computes its neurons in its own way."""
    return -1


@helper
def steps_taken(job: Job) -> tuple[int, int]:
    """For a learner: how many steps came before this one, in the run and in its epoch."""
    counters, ahead = pointer(job.state.counters), pointer(job.workings.example)[3]
    return counters[STEP] + ahead, counters[POSITION] + ahead


@helper
def note_error(job: Job, error: float) -> float:
    """For a rule whose measure belongs to no one output."""
    pointer(job.workings.errors)[len(job.workings.errors) - 1] = error
    return error


@helper
def teach_neuron(
    graph: GraphArrays, slot: int, scale: float, inputs: Pointer, workings: Workings, totals: Pointer
) -> float:
    size = 0.0
    for index in spans_of(graph, slot):
        span = span_at(graph, index)
        if not span[FROZEN]:
            start, sources = span[FIRST_WEIGHT], sources_of(span, inputs, pointer(workings.signals.values))
            changes = offset(pointer(workings.changes), start)
            size += add_changes(offset(totals, start), changes, scale, sources, span[LENGTH])
    return size


@template
def present_examples(compute: Pass, learn: Learner, detail: Any, job: Job, until: int) -> None:
    """`compute` the neurons on each example in turn, and let `learn(detail, ...)` change the weights."""
    graph, _, learning, _, state, workings, _ = job
    counters, weights = state.counters, pointer(state.weights)
    totals = pointer(state.accumulated) if learning.gathers else weights
    while counters[STEP] < until and counters[STATUS] == RUNNING:
        count = open_stretch(job, until)
        error, first = state.totals[EPOCH_ERROR], counters[POSITION]
        done = 0
        while done < count:
            row, inputs, targets = example_at(job, first + done)
            pointer(workings.example)[0], pointer(workings.example)[3] = row, done
            if compute(graph, weights, inputs, workings.signals) >= 0:
                break
            error, size = learn(detail, job, inputs, targets, totals, error)
            if not size + error < math.inf:
                break
            done += 1
        state.totals[EPOCH_ERROR] = error
        close_stretch(job, done, done < count)


@template
def _teach_each_output(
    teacher: Teacher, job: Job, inputs: Pointer, targets: Pointer, totals: Pointer, error: float
) -> tuple[float, float]:
    graph, _, learning, _, _, workings, _ = job
    signals, size = workings.signals, 0.0
    nets, values, magnitudes = pointer(signals.nets), pointer(signals.values), pointer(signals.magnitudes)
    for column in range(len(graph.outputs)):
        slot = pointer(graph.outputs)[column]
        factor, miss = teacher(targets[column], nets[slot], values[slot], magnitudes[slot], learning.variant)
        error += 0.5 * (miss * miss)
        pointer(workings.errors)[column] = error
        if factor != 0.0:
            size += teach_neuron(graph, slot, learning.rate * factor, inputs, workings, totals)
    return error, size


@template
def teach_outputs(teacher: Teacher, respond: Response, is_stepped: bool, job: Job, until: int) -> None:
    """Present examples, changing the weights into each output as `teacher` says.

    `respond` is `activate`, or a cheaper function that gives all that this teacher reads of it.
    `is_stepped` promises threshold, sign or band outputs.
    """
    if job.graph.is_lone_neuron and not job.learning.gathers:
        teach_lone_neuron(teacher, respond, is_stepped, job, until)
    present_examples(propagate, _teach_each_output, teacher, job, until)
