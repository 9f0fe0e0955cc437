"""One step in detail."""

from dataclasses import dataclass

from propcache.api import cached_property

from neurode.engine.forward import Activity, read_activity
from neurode.engine.graph import Graph
from neurode.engine.state import (
    BATCH_FILL,
    EPOCH,
    EPOCH_ERROR,
    LEARNT,
    PROBE,
    STEP,
    UPDATES,
    Stage,
    State,
    Workings,
)
from neurode.model.base import Floats


@dataclass(frozen=True, eq=False)
class Record:
    """All that the kernel computed in one step. Lists by synapse are in synapse order."""

    stage: int
    graph: Graph
    before: State
    after: State
    example: int
    """The row of the data or, in recall, of the probes."""
    activity: Activity
    targets: dict[str, float]
    errors: list[float]
    """The epoch's error before the step, then after each output."""
    deltas: dict[str, float]
    applied: int
    """How many examples' changes reached the weights in this step: 0 inside a batch."""
    window: int
    """How many rows the open window of a sequence holds."""
    notes: Floats
    changes_in_kernel_order: Floats

    @property
    def step(self) -> int:
        return int(self.before.counters[STEP])

    @property
    def epoch(self) -> int:
        return int(self.before.counters[EPOCH])

    @property
    def updates(self) -> int:
        return int(self.after.counters[UPDATES])

    @property
    def is_recall(self) -> bool:
        return bool(self.before.counters[LEARNT])

    def listed(self, in_kernel_order: Floats) -> list[float]:
        by_synapse: list[float] = self.graph.to_synapse_order(in_kernel_order).tolist()
        return by_synapse

    @cached_property
    def weights_before(self) -> list[float]:
        return self.listed(self.before.weights)

    @cached_property
    def weights(self) -> list[float]:
        return self.weights_before if self.is_recall else self.listed(self.after.weights)

    @cached_property
    def changes(self) -> list[float]:
        return self.listed(self.changes_in_kernel_order)

    @cached_property
    def accumulated_before(self) -> list[float]:
        return self.listed(self.before.accumulated * bool(self.before.counters[BATCH_FILL]))

    @cached_property
    def accumulated(self) -> list[float]:
        return self.listed(self.after.accumulated)

    @cached_property
    def moments_before(self) -> list[list[float]]:
        return self._moments(self.before)

    @cached_property
    def moments(self) -> list[list[float]]:
        return self._moments(self.after)

    def _moments(self, state: State) -> list[list[float]]:
        return [self.listed(moment) for moment in state.moments.reshape(-1, len(state.weights) or 1)]


def take_record(number: int, stage: Stage, before: State, after: State, workings: Workings) -> Record:
    """`stage` is the one whose kernel took the step."""
    graph, is_recall = stage.graph, before.counters[LEARNT]
    example, applied, window, _ = workings.example.tolist()
    example = int(before.counters[PROBE]) if is_recall else example
    targets = stage.examples.targets[example].tolist()
    has_targets = not is_recall and len(targets) == len(graph.network.outputs)
    return Record(
        stage=number,
        graph=graph,
        before=before,
        after=after.copy(),
        example=example,
        activity=read_activity(graph, workings.signals, stage.examples.inputs[example]),
        targets=dict(zip(graph.network.outputs, targets, strict=True)) if has_targets else {},
        errors=[float(before.totals[EPOCH_ERROR]), *workings.errors.tolist()],
        deltas=graph.by_neuron(workings.deltas),
        applied=applied,
        window=window,
        notes=workings.notes.copy(),
        changes_in_kernel_order=workings.changes if is_recall else workings.changes.copy(),
    )
