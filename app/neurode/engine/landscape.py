"""The epoch error that given weights would have, measured by the rule's own kernel."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from neurode.engine.deadline import Deadline
from neurode.engine.state import DIVERGED, NO_BOUND, RUNNING, STATUS, STEP, Job, Schedule, Stage, State
from neurode.model.base import Floats

_ONE_EPOCH = Schedule(epochs=1, error_bound=NO_BOUND, change_bound=NO_BOUND, shuffle=False, seed=0)


def errors_at(stage: Stage, candidates: Iterable[Floats], deadline: Deadline) -> Iterator[float]:
    """Run one epoch at rate 0 from each set of weights, given in synapse order."""
    graph, error = stage.graph, np.zeros(1)
    state = State.starting_from(graph.to_kernel_order(graph.network.wiring.weights))
    standstill = stage.learning._replace(rate=0.0)
    job = Job(graph.arrays, stage.examples, standstill, _ONE_EPOCH, state, stage.new_workings(False), error)
    stride = graph.passes_per_slice
    for weights in candidates:
        state.weights[:] = graph.to_kernel_order(weights)
        state.counters.fill(0)
        state.totals.fill(0.0)
        while state.counters[STATUS] == RUNNING:
            deadline.enforce()
            stage.kernel(job, int(state.counters[STEP]) + stride)
        yield math.inf if state.counters[STATUS] == DIVERGED else float(error[0])
