"""The steps of a run that an export lists. Without a rule, each row of the data is a step."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

from neurode.engine.deadline import Deadline
from neurode.explain.typesetting import Typesetter
from neurode.exports.source import Setup, Source
from neurode.messages import Message, message
from neurode.model.data import as_matrix
from neurode.model.network import Network
from neurode.operations.forward import ForwardRequest, forward
from neurode.operations.trace import Tracer, TraceRange, TraceStep
from neurode.operations.train import ending_of
from neurode.problems import Problem, refuse_above
from neurode.settings import LIMITS

LARGEST_EXPLAINED = 200
"""Cells and synapses. In a larger network, one neuron is worked out."""
MOST_LINES = 60
"""Of one phase."""
_HEADING_LINES = 2
_STRETCH_TO_THE_END = 2
_SECONDS_TO_FIND_THE_END = 2
_FEWEST_STEPS = 8
_STRETCH = 3
"""How many times its usual size an export may be asked to hold."""


class Length(NamedTuple):
    """How many steps suit a format: so many, and no more than hold so many cells and synapses in all."""

    steps: int
    size: int
    lines: int | None = None
    """Unless a count is given, the steps end before so many lines of arithmetic do."""


class Stretch(NamedTuple):
    """Steps of one stage, all of learning or all of recall."""

    setup: Setup
    steps: list[TraceStep]
    is_opening: bool
    """It begins where its stage does."""

    @property
    def is_recall(self) -> bool:
        return "probe" in self.steps[0]


@dataclass
class Excerpt:
    stretches: list[Stretch]
    notes: list[Message]
    """What is left out."""
    endings: dict[int, list[Message]]
    """How learning or a recall ended, by the step that ended it. Those not listed are under the last step."""
    recall_starts: dict[int, int]
    """The first step of each probe's recall, where that takes several."""

    def heading(self, setup: Setup, step: TraceStep, setter: Typesetter) -> str:
        example = step["example"] + 1
        if not setup.rule:
            return setter.word("export.forward_pass", example=example)
        if "probe" in step:
            first = self.recall_starts.get(step["probe"])
            key = "arithmetic.recall" if first is None else "arithmetic.recall_step"
            return setter.word(key, probe=example, step=step["step"] - (first or 0))
        is_storing = setup.rule.traits.get("stores") and setup.rule.traits.get("settles")
        key = "arithmetic.storing" if is_storing else "arithmetic.step"
        return setter.word(key, epoch=step["epoch"] + 1, example=example)


def size_of(network: Network) -> int:
    return len(network.cells) + len(network.wiring.weights)


def _within(lines: int | None, steps: list[TraceStep], total: int | None) -> list[TraceStep]:
    """At least one, and whole epochs where one fits. A run that can be shown to its end may be longer."""
    if lines is None:
        return steps
    heights = (
        sum(_HEADING_LINES + min(MOST_LINES, len(phase["lines"])) for phase in step.get("phases", []))
        for step in steps
    )
    ends = list(accumulate(heights))
    count = max(1, bisect_right(ends, lines))
    if count >= len(steps) or (steps[-1]["step"] + 1 == total and ends[-1] <= _STRETCH_TO_THE_END * lines):
        return steps
    batch_end = next(
        (place for place, step in enumerate(steps) if step["weights"] != step["weights_before"]), 0
    )
    if "accumulated" in steps[0] and batch_end >= count:
        # Without the step that ends the first batch, no weight would be seen to change.
        worked = max(1, count - 2)
        return [
            *steps[:worked],
            *(step | {"phases": []} for step in steps[worked:batch_end]),
            steps[batch_end],
        ]
    in_whole_epochs = [step for step in steps[:count] if step["epoch"] != steps[count]["epoch"]]
    return steps[:count] if "probe" in steps[count] else in_whole_epochs or steps[:count]


def _forward_passes(source: Source, count: int, explain: bool | list[str]) -> tuple[list[TraceStep], int]:
    (network, data, _), start = source.showing(step=0).standing(), source.view.start
    rows = as_matrix([source.view.inputs] if source.view.inputs else data.inputs, network.inputs, "input")
    rows = rows if len(rows) else as_matrix([[0.0] * len(network.inputs)], network.inputs, "input")
    # A delayed synapse needs the rows before.
    first = 0 if network.wiring.has_delays else start
    end = len(rows) if data.sequences and network.wiring.has_delays else start + count
    sequences = data.sequences if end >= len(rows) and not first and not source.view.inputs else None
    request = ForwardRequest.model_construct(
        network=network, inputs=rows[first:end].tolist(), sequences=sequences, explain=explain
    )
    results, weights = forward(request, source.deadline)["results"], network.wiring.weights.tolist()
    steps: list[TraceStep] = [
        {
            "step": row,
            "stage": 0,
            "epoch": 0,
            "example": row,
            "nets": result["nets"],
            "values": result["values"],
            "targets": {},
            "error": 0,
            "weights_before": weights,
            "changes": [],
            "weights": weights,
            "verdict": message("verdict.answered"),
            "phases": result.get("phases", []),
        }
        for row, result in enumerate(results[start - first :][:count], start)
    ]
    return steps, len(rows)


def excerpt_of(source: Source, length: Length, *, explains: bool, finds_end: bool = True) -> Excerpt:
    document, view = source.document, source.view
    largest = max((setup.network for setup in source.setups), key=size_of)
    size, excerpt = max(1, size_of(largest)), Excerpt([], [], {}, {})
    usual = max(
        1, min(length.steps, max(length.size // size, min(_FEWEST_STEPS, LIMITS.max_trace_size // size)))
    )
    most = min(LIMITS.max_export_steps, max(usual, _STRETCH * length.size // size))
    refuse_above(most, "too_many_steps", view.count or 0)
    explain: bool | list[str] = explains
    if explains and size > LARGEST_EXPLAINED:
        explain = list(
            dict.fromkeys(filter(None, (source.main_neuron(each.network) for each in source.setups)))
        )
        excerpt.notes.append(message("export.one_neuron", cell=source.main_neuron(largest) or ""))
    total: int | None
    lines = None if view.count else length.lines
    if document.rule:
        wanted = TraceRange(start=view.start, count=view.count or usual, explain=explain, text=False)
        steps, total = _run_steps(source, wanted, excerpt, _SECONDS_TO_FIND_THE_END * finds_end, lines)
    else:
        steps, total = _forward_passes(source, view.count or usual, explain)
        steps = _within(lines, steps, total)
    if not steps:
        raise Problem("step_not_reached", step=view.start + 1, steps=total or 0)
    if len(steps) != total:
        span = {"first": view.start + 1, "last": view.start + len(steps)}
        excerpt.notes.insert(
            0, message("export.steps_of", total=total, **span) if total else message("export.steps", **span)
        )
    firsts = [0, *(change.step for change in document.changes)]
    for (stage, _), alike in groupby(steps, lambda step: (step["stage"], "probe" in step)):
        listed = list(alike)
        excerpt.stretches.append(Stretch(source.setups[stage], listed, listed[0]["step"] == firsts[stage]))
    return excerpt


def _run_steps(
    source: Source, wanted: TraceRange, excerpt: Excerpt, seconds: float, lines: int | None
) -> tuple[list[TraceStep], int | None]:
    """With the run's length, if it is soon known. It fills in the excerpt's endings."""
    document, run = source.document, source.run
    result = run.finish(Deadline(min(source.deadline.remaining, seconds)))
    total = None if result.stopped == "time_limit" else result.steps
    if total is not None:
        wanted = wanted.model_copy(update={"count": max(0, min(wanted.count, total - wanted.start))})
    steps = _within(lines, Tracer(document, wanted).read(run, source.deadline), total)
    if total is None and not steps:
        # The run ends before the wanted step, so its end has just been reached.
        result = run.finish(source.deadline)
        total = result.steps
    last, rules = wanted.start + len(steps) - 1, document.rules()
    if total is not None and (result.learning_steps or result.stopped == "diverged"):
        ended = (total if result.stopped == "diverged" else result.learning_steps) - 1
        outcome, is_listed = ending_of(document, run, result)["outcome"], wanted.start <= ended <= last
        if not steps and result.stopped == "diverged":
            raise Problem("run_diverged", step=total + 1)
        excerpt.endings[ended if is_listed else last] = (
            [outcome] if is_listed else [message("export.ended_at", step=ended + 1), outcome]
        )
    for recall in result.recollections:
        ended = recall.first_step + recall.steps - 1
        if recall.steps > 1 and recall.first_step <= last:
            excerpt.recall_starts[recall.probe] = recall.first_step
        if recall.ending and recall.stage == result.stage and wanted.start <= ended <= last:
            outcome = rules[recall.stage].why_recall_ended(run.stages[recall.stage], recall, result.weights)
            excerpt.endings.setdefault(ended, []).insert(0, outcome)
    return steps, total
