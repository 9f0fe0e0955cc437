"""A worked solution, marked up for one format but not yet laid out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from neurode.drawing.marks import Picture
from neurode.explain.markup import Markup
from neurode.explain.typesetting import Typesetter
from neurode.exports.diagram import diagram_of
from neurode.exports.excerpt import MOST_LINES, Excerpt, Length, Stretch, excerpt_of
from neurode.exports.source import Setup, Source
from neurode.exports.table import Table, Value, table_of
from neurode.messages import catalogue
from neurode.operations.trace import TraceStep

SOLUTION_LENGTH = Length(steps=60, size=1500, lines=500)


class WorkedPhase(NamedTuple):
    title: str
    formula: str
    lines: list[str]


class WorkedStep(NamedTuple):
    heading: str
    verdict: str
    phases: list[WorkedPhase]
    endings: list[str]


class Grid(NamedTuple):
    """A table's cells as text. `openers` are the columns that have a rule before them."""

    heads: list[str]
    rows: list[list[str]]
    openers: list[int]
    steps: list[int | None]


class Chapter(NamedTuple):
    """A stretch of the run."""

    heading: str
    remarks: list[str]
    grids: list[Grid]
    steps: list[WorkedStep]


@dataclass
class Solution:
    title: str
    notes: list[str]
    chapters: list[Chapter]


def grid_of(table: Table, setter: Typesetter) -> Grid:
    markup = setter.markup

    def written(value: Value) -> str:
        return (
            markup.text(value or "")
            if value is None or isinstance(value, str)
            else markup.formula(setter.number(value))
        )

    openers = [len(table.lead) + sum(map(len, table.groups[:place])) for place in range(len(table.groups))]
    heads = [markup.formula(markup.sign(column.sign)) for column in table.columns]
    # The row of the starting weights says nothing in a piece that has none.
    kept = [
        (step, row)
        for step, row in zip(table.steps, table.rows, strict=True)
        if step is not None or any(each is not None for each in row[1:])
    ]
    return Grid(heads, [list(map(written, row)) for _, row in kept], openers, [step for step, _ in kept])


def settings_of(setup: Setup, setter: Typesetter) -> Iterator[str]:
    """The rule's rate and whatever else was chosen, and the activations."""
    words, rule = catalogue(setter.language), setup.rule
    for name, value in rule.model_dump().items() if rule else []:
        assert rule
        is_chosen = name == "rate" or value != type(rule).model_fields[name].default
        if (
            name != "kind"
            and is_chosen
            and isinstance(value, str | int | float)
            and not isinstance(value, bool)
        ):
            said = words.get(f"parameter.{name}.{value}", value)
            number = said if isinstance(said, str) else setter.style._replace(decimals=10).write(said)
            yield f"{words[f'parameter.{name}']}: {number}"
    kinds = dict.fromkeys(neuron.activation.kind for neuron in setup.network.neurons.values())
    if kinds:
        yield setter.word("export.activation", kinds=", ".join(words[f"activation.{kind}"] for kind in kinds))


def worked_step(excerpt: Excerpt, setup: Setup, step: TraceStep, setter: Typesetter) -> WorkedStep:
    text, phases = setter.markup.text, []
    for phase in step.get("phases", []):
        lines = [setter.formula(line) for line in phase["lines"][:MOST_LINES]]
        if len(lines) < len(phase["lines"]):
            lines.append(text(setter.word("export.more_lines", count=len(phase["lines"]) - len(lines))))
        phases.append(WorkedPhase(text(setter.title_of(phase)), setter.formula(phase["formula"]), lines))
    endings = [text(setter.say(ending)) for ending in excerpt.endings.get(step["step"], [])]
    verdict = text(setter.say(step["verdict"])) if setup.rule else ""
    return WorkedStep(text(excerpt.heading(setup, step, setter)), verdict, phases, endings)


def _chapter(source: Source, excerpt: Excerpt, stretch: Stretch, markup: Markup) -> Chapter:
    setup, setter = stretch.setup, source.setter(stretch.setup, markup)
    table = table_of(stretch, setter, source.main_neuron(setup.network))
    heading = setter.word(f"rule.{setup.rule.kind}.title" if setup.rule else "forward.title")
    if stretch.is_recall:
        heading = setter.word("export.recall", rule=heading)
    remarks = ["; ".join(settings_of(setup, setter)), *([setter.say(table.note)] if table.note else [])]
    return Chapter(
        markup.text(heading),
        [markup.text(remark) for remark in remarks if remark],
        [grid_of(piece, setter) for piece in table.in_pieces(setter.style)],
        [worked_step(excerpt, setup, step, setter) for step in stretch.steps],
    )


def solution_of(source: Source, markup: Markup, excerpt: Excerpt | None = None) -> Solution:
    excerpt = excerpt or excerpt_of(source, SOLUTION_LENGTH, explains=True)
    setter = source.setter(excerpt.stretches[0].setup)
    return Solution(
        markup.text(source.title),
        [markup.text(setter.say(note)) for note in excerpt.notes],
        [_chapter(source, excerpt, stretch, markup) for stretch in excerpt.stretches],
    )


def opening_view(source: Source, excerpt: Excerpt) -> Source:
    """The network as the first step finds it, on that step's row."""
    (_, data, rule), [first, *_], _ = excerpt.stretches[0]
    has_row = "probe" not in first and len(data.inputs) and not source.view.inputs
    return source.showing(step=source.view.start if rule else 0, row=first["example"] if has_row else None)


def illustrated_solution(source: Source, markup: Markup) -> tuple[Solution, Picture]:
    excerpt = excerpt_of(source, SOLUTION_LENGTH, explains=True)
    return solution_of(source, markup, excerpt), diagram_of(opening_view(source, excerpt))
