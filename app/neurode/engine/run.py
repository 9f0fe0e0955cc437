"""A run: stages and a schedule, from which the state at any step can be made again."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

import numpy as np

from neurode.engine.checkpoints import Checkpoint, CheckpointCache, Checkpoints
from neurode.engine.deadline import NEVER, Deadline
from neurode.engine.forward import Activity, read_activity
from neurode.engine.machine import aligned_zeros
from neurode.engine.state import (
    BATCH_FILL,
    CONVERGED,
    DIVERGED,
    EDITED,
    EPOCH,
    EPOCH_ERROR,
    EPOCH_LIMIT,
    POSITION,
    RUNNING,
    STATUS,
    STEP,
    Job,
    Schedule,
    Stage,
    State,
    Workings,
)
from neurode.model.base import Floats

Stopped = Literal["converged", "epoch_limit", "diverged", "time_limit"]
_STOPPED: dict[int, Stopped] = {
    RUNNING: "time_limit",
    CONVERGED: "converged",
    EPOCH_LIMIT: "epoch_limit",
    DIVERGED: "diverged",
}
_THE_END = 2**62


@dataclass(frozen=True, eq=False)
class Result:
    """Where a run ended."""

    stage: int
    weights: Floats
    steps: int
    errors: Floats
    """One for each finished epoch."""
    stopped: Stopped


@dataclass(frozen=True, eq=False)
class Record:
    """All that the kernel computed in one step. Lists by synapse are in synapse order."""

    stage: int
    step: int
    epoch: int
    example: int
    activity: Activity
    targets: dict[str, float]
    errors: list[float]
    """The epoch's error before the step, then after each output."""
    deltas: dict[str, float]
    weights_before: list[float]
    changes: list[float]
    accumulated_before: list[float]
    accumulated: list[float]
    applied: int
    """How many examples' changes reached the weights in this step: 0 inside a batch."""
    weights: list[float]


class Run:
    def __init__(self, stages: list[Stage], schedule: Schedule, cache: CheckpointCache | None = None) -> None:
        self.stages = stages
        self.schedule = schedule
        synapses = max(stage.graph.weight_count for stage in stages)
        self._slice = min(stage.graph.passes_per_slice for stage in stages)
        self._cache = cache
        self._fingerprint = self._take_fingerprint() if cache else b""
        known = cache.get(self._fingerprint) if cache else None
        self.checkpoints = known or Checkpoints(schedule.epochs, synapses)
        self._workings: tuple[Stage, Workings] | None = None

    def finish(self, deadline: Deadline = NEVER) -> Result:
        point = self._seek(_THE_END, deadline)
        counters = point.state.counters.tolist()
        return Result(
            stage=point.stage,
            weights=self.stages[point.stage].graph.to_synapse_order(point.state.weights),
            steps=counters[STEP],
            errors=self.checkpoints.errors[: counters[EPOCH]],
            stopped=_STOPPED[counters[STATUS]],
        )

    def weights_at(self, steps: list[int], deadline: Deadline = NEVER) -> Iterator[tuple[int, Floats]]:
        """The stage and the weights in force after each of these rising numbers of steps."""
        point = self._seek(steps[0], deadline)
        for step in steps:
            point = self._advance(point, step, deadline)
            deadline.enforce()
            if point.step < step:
                return
            yield point.stage, self.stages[point.stage].graph.to_synapse_order(point.state.weights)

    def records(self, start: int, count: int, deadline: Deadline = NEVER) -> Iterator[Record]:
        """Those of the `count` steps from `start` that the run reaches."""
        point = self._seek(start, deadline)
        if point.step < start and point.state.counters[STATUS] == RUNNING:
            deadline.enforce()
        while start <= point.step < start + count and point.state.counters[STATUS] == RUNNING:
            deadline.enforce()
            before, workings = point.state.copy(), self._workings_for(point.stage)
            workings.changes.fill(0.0)
            self._call_kernel(point, point.step + 1)
            if point.state.counters[STATUS] == DIVERGED:
                return
            yield self._record(point, before, workings)
            point = self._take_edits(point)

    def _seek(self, step: int, deadline: Deadline) -> Checkpoint:
        point = self._advance(self._nearest(step), step, deadline)
        if self._cache:
            self.checkpoints.remember(point)
            self._cache.put(self._fingerprint, self.checkpoints)
        return point

    def _nearest(self, step: int) -> Checkpoint:
        if saved := self.checkpoints.before(step):
            return saved
        first = self.stages[0]
        assert first.weights is not None
        state = State.starting_from(first.graph.to_kernel_order(first.weights))
        state.counters[STATUS] = RUNNING if self.schedule.epochs else EPOCH_LIMIT
        return self._take_edits(Checkpoint(0, state))

    def _advance(self, point: Checkpoint, until: int, deadline: Deadline) -> Checkpoint:
        while point.step < until and point.state.counters[STATUS] == RUNNING and deadline.remaining:
            slice_number = point.step // self._slice + 1
            self._call_kernel(point, min(until, slice_number * self._slice, self._stage_end(point)))
            if point.state.counters[STATUS] == DIVERGED:
                point = self._advance(self._nearest(point.step), point.step, NEVER)
                point.state.counters[STATUS] = DIVERGED
                break
            point = self._take_edits(point)
            if point.step == slice_number * self._slice:
                self.checkpoints.offer(slice_number, point)
        return point

    def _call_kernel(self, point: Checkpoint, until: int) -> None:
        stage = self.stages[point.stage]
        job = Job(
            stage.graph.arrays,
            stage.examples,
            stage.learning,
            self.schedule,
            point.state,
            self._workings_for(point.stage),
            self.checkpoints.errors,
        )
        stage.kernel(job, until)

    def _workings_for(self, stage: int) -> Workings:
        now = self.stages[stage]
        last = self._workings[0] if self._workings else None
        if self._workings is None or not (last and last.graph is now.graph and last.examples is now.examples):
            self._workings = now, now.new_workings(self.schedule.shuffle)
        return self._workings[1]

    def _stage_end(self, point: Checkpoint) -> int:
        is_last = point.stage + 1 == len(self.stages)
        return _THE_END if is_last else self.stages[point.stage + 1].first_step

    def _take_edits(self, point: Checkpoint) -> Checkpoint:
        """Move on to the stage that begins at this step, if there is one."""
        if point.step != self._stage_end(point):
            return point
        state = _carry_over(point.state, self.stages[point.stage], self.stages[point.stage + 1])
        counters = state.counters
        counters[STATUS] = RUNNING if counters[EPOCH] < self.schedule.epochs else EPOCH_LIMIT
        self.checkpoints.stage_starts[point.stage + 1] = int(counters[EPOCH]), int(counters[POSITION])
        return Checkpoint(point.stage + 1, state)

    def _record(self, point: Checkpoint, before: State, workings: Workings) -> Record:
        stage, after = self.stages[point.stage], point.state
        graph = stage.graph
        example, applied = workings.example.tolist()
        if before.counters[BATCH_FILL] == 0:
            before.accumulated.fill(0.0)
        return Record(
            stage=point.stage,
            step=int(before.counters[STEP]),
            epoch=int(before.counters[EPOCH]),
            example=example,
            activity=read_activity(graph, workings.signals, stage.examples.inputs[example]),
            targets=dict(zip(graph.network.outputs, stage.examples.targets[example].tolist(), strict=True)),
            errors=[float(before.totals[EPOCH_ERROR]), *workings.errors.tolist()],
            deltas=graph.by_neuron(workings.deltas),
            weights_before=graph.to_synapse_order(before.weights).tolist(),
            changes=graph.to_synapse_order(workings.changes).tolist(),
            accumulated_before=graph.to_synapse_order(before.accumulated).tolist(),
            accumulated=graph.to_synapse_order(after.accumulated).tolist(),
            applied=applied,
            weights=graph.to_synapse_order(after.weights).tolist(),
        )

    def _take_fingerprint(self) -> bytes:
        """A digest of all that decides the numbers, so moving or renaming a cell keeps it."""
        digest = sha256(repr(self.schedule).encode())
        digests: dict[int, bytes] = {}  # by identity, since stages share their graphs and data
        for stage in self.stages:
            digest.update(repr((stage.first_step, stage.kernel.__module__, stage.learning)).encode())
            graph, wiring = stage.graph.arrays, stage.graph.network.wiring
            for part in (
                stage.graph.network.ids,
                *graph,
                *stage.examples,
                wiring.sources,
                wiring.targets,
                stage.weights,
            ):
                if id(part) not in digests:
                    digests[id(part)] = _digest(part)
                digest.update(digests[id(part)])
        return digest.digest()


def _digest(part: object) -> bytes:
    if isinstance(part, np.ndarray):
        return sha256(part.data).digest() + repr(part.shape).encode()
    return sha256(repr(part).encode()).digest()


def _carry_over(state: State, old: Stage, new: Stage) -> State:
    """The state with which `new` begins: the same epoch and position, and the same open batch."""
    counters = state.counters
    weights = state.weights if new.weights is None else new.graph.to_kernel_order(new.weights)
    accumulated = aligned_zeros(len(weights))
    if not counters[BATCH_FILL] or new.learning.batch_size == 1:
        counters[BATCH_FILL] = 0
    elif new.graph is old.graph:
        accumulated = state.accumulated
    else:
        before, after = old.graph.network, new.graph.network
        sums = old.graph.to_synapse_order(state.accumulated).tolist()
        by_ends = {before.ends(synapse): total for synapse, total in enumerate(sums)}
        kept = [by_ends.get(after.ends(synapse), 0.0) for synapse in range(len(after.wiring.weights))]
        accumulated = new.graph.to_kernel_order(np.where(after.wiring.frozen, 0.0, kept))
    counters[EDITED] = counters[POSITION] > 0
    counters[POSITION] = min(counters[POSITION], len(new.examples.inputs) - 1)
    return State(weights, accumulated, counters, state.totals)
