"""The bookkeeping that every rule which learns from examples shares: order, batches and stopping."""

import math

from neurode.engine.chance import shuffle
from neurode.engine.jit import helper
from neurode.engine.machine import Pointer, offset, pointer
from neurode.engine.spans import add_changes
from neurode.engine.state import (
    BATCH_FILL,
    CONVERGED,
    DIVERGED,
    EDITED,
    EPOCH,
    EPOCH_ERROR,
    EPOCH_LIMIT,
    LARGEST_CHANGE,
    POSITION,
    STATUS,
    STEP,
    Job,
    Schedule,
    State,
)
from neurode.engine.ties import excess, shed_noise
from neurode.model.base import Floats

_STEPS_PER_SHEDDING = 512
"""Noise is shed at the end of the first epoch after each so many steps."""


@helper
def _clear(numbers: Floats) -> None:
    for index in range(len(numbers)):
        numbers[index] = 0.0


@helper
def _note_largest(changes: Floats, totals: Floats) -> None:
    for index in range(len(changes)):
        if abs(changes[index]) > totals[LARGEST_CHANGE]:
            totals[LARGEST_CHANGE] = abs(changes[index])


@helper
def _close_epoch(schedule: Schedule, state: State, errors: Floats) -> None:
    counters, totals = state.counters, state.totals
    error, change = totals[EPOCH_ERROR], totals[LARGEST_CHANGE]
    errors[counters[EPOCH]] = error
    counters[EPOCH] += 1
    settled = (
        excess(error, schedule.error_bound, error) <= 0.0
        or excess(change, schedule.change_bound, change) <= 0.0
    )
    # Rows seen before an edit say nothing about the network after it.
    if settled and not counters[EDITED]:
        counters[STATUS] = CONVERGED
    elif counters[EPOCH] >= schedule.epochs:
        counters[STATUS] = EPOCH_LIMIT
    counters[POSITION] = counters[EDITED] = 0
    totals[EPOCH_ERROR] = totals[LARGEST_CHANGE] = 0.0


@helper
def open_stretch(job: Job, until: int) -> int:
    """Get ready for the examples that can be presented with no bookkeeping between them."""
    _, examples, learning, schedule, state, workings, _ = job
    counters = state.counters
    if schedule.shuffle and workings.order_epoch[0] != counters[EPOCH]:
        shuffle(workings.order, schedule.seed, counters[EPOCH])
        workings.order_epoch[0] = counters[EPOCH]
    count: int = min(until - counters[STEP], len(examples.inputs) - counters[POSITION])
    if learning.batch_size > 1:
        if counters[BATCH_FILL] == 0:
            _clear(state.accumulated)
        return min(count, max(1, learning.batch_size - counters[BATCH_FILL]))
    if schedule.change_bound >= 0.0:
        _clear(workings.changes)
        return 1
    return count


@helper
def close_stretch(job: Job, count: int, overflowed: bool) -> None:
    """Count its steps, apply a batch that is complete, and close an epoch that is complete.

    A step that overflows is not counted and leaves the state spoilt: replay up to that step.
    """
    _, examples, learning, schedule, state, workings, errors = job
    counters = state.counters
    if overflowed:
        counters[STEP] += count
        counters[STATUS] = DIVERGED
        return
    counters[POSITION] += count
    ends_epoch = counters[POSITION] == len(examples.inputs)
    applied, share = 1, 1.0
    if learning.batch_size > 1:
        counters[BATCH_FILL] += count
        applied = counters[BATCH_FILL] if ends_epoch or counters[BATCH_FILL] >= learning.batch_size else 0
        if applied:
            counters[BATCH_FILL] = 0
            share = 1.0 / applied if learning.average else 1.0
            weights, accumulated = pointer(state.weights), pointer(state.accumulated)
            if (
                not add_changes(weights, pointer(workings.applied), share, accumulated, len(state.weights))
                < math.inf
            ):
                counters[STEP] += count - 1
                counters[STATUS] = DIVERGED
                return
    workings.example[1] = applied
    if applied and schedule.change_bound >= 0.0:
        _note_largest(workings.applied if learning.batch_size > 1 else workings.changes, state.totals)
    counters[STEP] += count
    if ends_epoch:
        if counters[STEP] % _STEPS_PER_SHEDDING < len(examples.inputs):
            shed_noise(state.weights)
        _close_epoch(schedule, state, errors)


@helper
def example_at(job: Job, position: int) -> tuple[int, Pointer, Pointer]:
    """The row that an epoch presents at this position, with its inputs and its targets."""
    inputs, targets = job.examples
    row = pointer(job.workings.order)[position] if job.schedule.shuffle else position
    return (
        row,
        offset(pointer(inputs), row * inputs.shape[1]),
        offset(pointer(targets), row * targets.shape[1]),
    )
