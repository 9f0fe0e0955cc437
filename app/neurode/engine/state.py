"""What a learning kernel is given, what it carries from step to step, and what it leaves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from neurode.engine.forward import Signals, new_signals
from neurode.engine.graph import Graph, GraphArrays
from neurode.engine.jit import helper
from neurode.engine.machine import LANES, aligned_zeros
from neurode.model.base import Floats, Integers

RUNNING, CONVERGED, EPOCH_LIMIT, DIVERGED = range(4)

STEP, EPOCH, POSITION, BATCH_FILL, EDITED, STATUS, UPDATES = range(7)
"""The entries of `State.counters`. EDITED marks an epoch that an edit has cut in two, and
UPDATES counts the batches that the moments have taken in."""
LEARNT, PROBE, TICK, ENDING, COUNTERS = range(7, 12)
"""Those of recall. LEARNT is the status with which learning ended, and TICK counts the probe's steps."""

ANSWERED, STABLE, CYCLE, OUT_OF_SWEEPS, INTERRUPTED = range(1, 6)
"""How the recall from one probe can end."""

EPOCH_ERROR, LARGEST_CHANGE = range(2)
"""The entries of `State.totals`."""

NO_BOUND = -1.0
NO_LIMIT = 2**62
PLAIN, MOMENTUM, ADAM = range(3)
"""Each is also the number of moments that the method keeps for a weight."""
NOTHING = np.zeros(0)


class Schedule(NamedTuple):
    """The document's settings for the run as a whole."""

    epochs: int
    error_bound: float
    change_bound: float
    shuffle: bool
    seed: int


class Descent(NamedTuple):
    """How a batch's sum reaches the weights."""

    method: int = PLAIN
    first_kept: float = 0.0
    """The momentum, or Adam's β1."""
    second_kept: float = 0.0
    taken: float = 1.0
    """The share of a new change that momentum takes in."""
    epsilon: float = 0.0
    decay: float = 0.0


class Learning(NamedTuple):
    """A rule's parameters, as its kernel takes them."""

    rate: float
    batch_size: int = 1
    gathers: bool = False
    """Whether changes are summed apart, and reach the weights at the end of a batch."""
    average: bool = False
    variant: int = 0
    descent: Descent = Descent()
    decays: Floats = NOTHING
    """In kernel order, 1 for each weight that decays."""
    options: Any = 0
    """A named tuple of the rule's own."""


@helper
def gathering_scale(learning: Learning) -> float:
    """What δ·x is multiplied by. Adam gathers the gradient itself."""
    return -1.0 if learning.descent.method == ADAM else learning.rate


class Examples(NamedTuple):
    inputs: Floats
    targets: Floats
    bounds: Integers
    """The row at which each sequence begins, and the number of rows."""


NO_EXAMPLES = Examples(np.zeros((0, 0)), np.zeros((0, 0)), np.zeros(1, dtype=np.int64))


class State(NamedTuple):
    """All that the rest of a run depends on. A checkpoint is a copy of it."""

    weights: Floats
    accumulated: Floats
    """The changes summed so far in this batch."""
    moments: Floats
    """Like the weights, once for momentum and twice for Adam."""
    memory: Floats
    """For the rule's own use."""
    activity: Floats
    """The same for the recall from one probe. It begins with each slot's value."""
    counters: Integers
    totals: Floats

    def copy(self) -> "State":
        # Recall changes nothing that was learnt.
        weights, accumulated, moments = self[:3] if self.counters[LEARNT] else map(_aligned_copy, self[:3])
        own = self.memory.copy(), self.activity.copy(), self.counters.copy(), self.totals.copy()
        return State(weights, accumulated, moments, *own)


def _aligned_copy(numbers: Floats) -> Floats:
    if not len(numbers):
        return numbers
    copy = aligned_zeros(len(numbers))
    copy[:] = numbers
    return copy


class Workings(NamedTuple):
    """What the latest step left behind, for its explanation to read."""

    signals: Signals
    errors: Floats
    """The epoch's error after each output has been compared."""
    deltas: Floats
    """By slot, the factor in each neuron's Δw = rate·δ·x, under the rules that reach hidden neurons."""
    scratch: Floats
    """By slot, for the kernel's own use, with a group of lanes to spare."""
    changes: Floats
    """Each weight's Δw. A kernel may skip those that are 0, so clear them before a recorded step."""
    room: Floats
    """More for the kernel's own use, of the size that it asked for."""
    notes: Floats
    """What else the explanation needs, laid out as the rule sees fit."""
    example: Integers
    """The row presented, the size of the batch that it completed, if any, its place in a window,
    and how many steps the counters are behind."""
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


class Method(NamedTuple):
    """How a rule trains one graph on one set of examples."""

    kernel: Kernel
    learning: Learning
    memory_size: int = 0
    new_room: Callable[[], Floats] = NOTHING.copy
    speed: float = 1
    """About how many steps it takes in the time of one ordinary pass."""
    notes_size: int = 0
    most_epochs: int = NO_LIMIT
    """For a rule that is done after so many, whatever the document allows."""


@dataclass(frozen=True, eq=False)
class Stage:
    """A stretch of a run in which the network, the data and the rule stay the same."""

    first_step: int
    graph: Graph
    examples: Examples
    rule: object
    """Its `repr` tells apart the rules that give different numbers."""
    method: Method
    weights: Floats | None
    """The weights to begin with, in synapse order. `None` goes on from the current ones."""
    tables: tuple[Floats, Floats]
    """The inputs and the targets in the data's own units."""
    test: "Stage | None" = None
    """The same on the held-out rows."""
    recall: "Stage | None" = None
    """The same on the probes. Its kernel stops at the end of each, and its memory is `State.activity`."""
    lead_in: int = 0
    """So many first rows only fill a recurrent network's memory, and their error does not count."""

    @property
    def learning(self) -> Learning:
        return self.method.learning

    @property
    def steps_per_slice(self) -> int:
        return max(1, int(self.graph.passes_per_slice * self.method.speed))

    @property
    def state_size(self) -> int:
        memories = self.method.memory_size + (self.recall.method.memory_size if self.recall else 0)
        return (2 + self.learning.descent.method) * self.graph.weight_count + memories

    def works_like(self, other: "Stage") -> bool:
        """Whether the two can share their workings."""
        is_same_work = self.graph is other.graph and self.examples is other.examples
        return is_same_work and (self.method.kernel, self.method.notes_size) == (
            other.method.kernel,
            other.method.notes_size,
        )

    def new_state(self, weights: Floats) -> State:
        """`weights` are in kernel order."""
        moments = self.learning.descent.method * len(weights)
        return State(
            weights,
            aligned_zeros(len(weights)),
            aligned_zeros(moments) if moments else NOTHING,
            np.zeros(self.method.memory_size),
            np.zeros(self.recall.method.memory_size) if self.recall else NOTHING,
            np.zeros(COUNTERS, dtype=np.int64),
            np.zeros(2),
        )

    def new_workings(self, shuffle: bool) -> Workings:
        return Workings(
            signals=new_signals(self.graph),
            errors=np.zeros(len(self.graph.arrays.outputs)),
            deltas=np.zeros(self.graph.size),
            scratch=np.zeros(self.graph.size + LANES),
            changes=aligned_zeros(self.graph.weight_count),
            room=self.method.new_room(),
            notes=np.zeros(self.method.notes_size),
            example=np.zeros(4, dtype=np.int64),
            input_size=np.zeros(1),
            order=np.empty(len(self.examples.inputs) if shuffle else 0, dtype=np.int64),
            order_epoch=np.array([-1], dtype=np.int64),
        )
