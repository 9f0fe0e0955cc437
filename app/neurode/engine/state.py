"""What a learning kernel is given, what it carries from step to step, and what it leaves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from neurode.engine.forward import Signals, new_signals
from neurode.engine.graph import Graph, GraphArrays
from neurode.engine.machine import aligned_zeros
from neurode.model.base import Floats, Integers

RUNNING, CONVERGED, EPOCH_LIMIT, DIVERGED = range(4)

STEP, EPOCH, POSITION, BATCH_FILL, EDITED, STATUS = range(6)
"""The entries of `State.counters`. EDITED marks an epoch that an edit has cut in two."""

EPOCH_ERROR, LARGEST_CHANGE = range(2)
"""The entries of `State.totals`."""

NO_BOUND = -1.0


class Schedule(NamedTuple):
    """The document's settings for the run as a whole."""

    epochs: int
    error_bound: float
    change_bound: float
    shuffle: bool
    seed: int


class Learning(NamedTuple):
    """A rule's parameters, as its kernel takes them."""

    rate: float
    batch_size: int = 1
    average: bool = False
    variant: int = 0


class Examples(NamedTuple):
    inputs: Floats
    targets: Floats


class State(NamedTuple):
    """All that the rest of a run depends on. A checkpoint is a copy of it."""

    weights: Floats
    accumulated: Floats
    """The changes summed so far in this batch."""
    counters: Integers
    totals: Floats

    @classmethod
    def starting_from(cls, weights: Floats) -> Self:
        return cls(weights, aligned_zeros(len(weights)), np.zeros(6, dtype=np.int64), np.zeros(2))

    def copy(self) -> "State":
        weights, accumulated = aligned_zeros(len(self.weights)), aligned_zeros(len(self.weights))
        weights[:], accumulated[:] = self.weights, self.accumulated
        return State(weights, accumulated, self.counters.copy(), self.totals.copy())


class Workings(NamedTuple):
    """What the latest step left behind, for its explanation to read."""

    signals: Signals
    errors: Floats
    """The epoch's error after each output has been compared."""
    deltas: Floats
    """By slot, the factor in each neuron's Δw = rate·δ·x, under the rules that reach hidden neurons."""
    scratch: Floats
    """By slot, for the kernel's own use."""
    changes: Floats
    """Each weight's Δw. A kernel may skip those that are 0, so clear them before a recorded step."""
    applied: Floats
    """What the latest batch added to each weight."""
    example: Integers
    """The row that was presented, and the size of the batch that it completed, if any."""
    input_size: Floats
    """More than the size of any input, once a kernel has needed it."""
    order: Integers
    order_epoch: Integers
    """The epoch whose shuffled order is in `order`."""


class Job(NamedTuple):
    graph: GraphArrays
    examples: Examples
    learning: Learning
    schedule: Schedule
    state: State
    workings: Workings
    errors: Floats
    """Takes each finished epoch's error."""


Kernel = Callable[[Job, int], None]
"""Advances the job's state to a step number, unless the run ends first."""


@dataclass(frozen=True, eq=False)
class Stage:
    """A stretch of a run in which the network, the data and the rule stay the same."""

    first_step: int
    graph: Graph
    examples: Examples
    kernel: Kernel
    learning: Learning
    weights: Floats | None
    """The weights to begin with, in synapse order. `None` goes on from the current ones."""

    def new_workings(self, shuffle: bool) -> Workings:
        return Workings(
            signals=new_signals(self.graph),
            errors=np.zeros(len(self.graph.arrays.outputs)),
            deltas=np.zeros(len(self.graph.slots)),
            scratch=np.zeros(len(self.graph.slots)),
            changes=aligned_zeros(self.graph.weight_count),
            applied=aligned_zeros(self.graph.weight_count),
            example=np.zeros(2, dtype=np.int64),
            input_size=np.zeros(1),
            order=np.empty(len(self.examples.inputs) if shuffle else 0, dtype=np.int64),
            order_epoch=np.full(1, -1, dtype=np.int64),
        )
