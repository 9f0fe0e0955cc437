"""A run as an exercise."""

import numpy as np
from propcache.api import cached_property

from neurode.drawing.frame import Frame
from neurode.explain.expressions import symbol
from neurode.explain.markup import HTML
from neurode.explain.numbers import to_places, without_noise
from neurode.explain.typesetting import Typesetter
from neurode.exports.diagram import scene_of
from neurode.exports.excerpt import LARGEST_EXPLAINED, Length, excerpt_of, size_of
from neurode.exports.source import Source
from neurode.exports.svg import svg_of
from neurode.messages import Language
from neurode.problems import Problem, refuse_above
from neurode.settings import LIMITS
from neurode.teaching.answers import number_in, unanswered
from neurode.teaching.exercise import Box, Exercise, Mark, Marking, Paper, Sheet, Work, marking_of
from neurode.teaching.marking import Marker
from neurode.teaching.run_rules import rules_of
from neurode.teaching.run_sheet import Layout, box_of, columns_of, needed_for, numbered_apart
from neurode.teaching.steps import Turn, turns_of
from neurode.teaching.workings import Working

_LENGTH = Length(steps=12, size=120)
_USUAL_BLANKS = 150
"""Unless a count is given, a sheet ends with the last whole step that fits."""


def _askable(turn: Turn, exercise: Exercise) -> list[Working]:
    """Of several outputs' additions to E, only the total."""
    errors = [each.id for each in turn.step.workings if each.phase["kind"] == "compare"]
    return [
        working
        for working in turn.step.workings
        if working.is_calculated
        and working.id not in errors[:-1]
        and (not exercise.phases or working.phase["kind"] in exercise.phases)
    ]


class RunPaper(Paper):
    def __init__(self, exercise: Exercise, source: Source) -> None:
        size = max(size_of(setup.network) for setup in source.setups)
        refuse_above(LARGEST_EXPLAINED, "too_large_for_exercise", size)
        self._exercise, self._source = exercise, source
        recalls = any(setup.data.probes for setup in source.setups)
        self._excerpt = excerpt_of(source, _LENGTH, explains=True, finds_end=recalls)
        self._turns: list[Turn] = []
        found: list[tuple[Turn, Working]] = []
        for turn in turns_of(source, self._excerpt):
            asked = [(turn, working) for working in _askable(turn, exercise)]
            is_full = len(found) + len(asked) > min(_USUAL_BLANKS, LIMITS.max_blanks)
            if found and is_full and not exercise.count and not exercise.asked:
                break
            self._turns.append(turn)
            found += asked
        end = exercise.given + (exercise.asked or len(found))
        self._given = {
            working.id: to_places(working.value, exercise.decimals) for _, working in found[: exercise.given]
        }
        self._blanks = {working.id: (turn, working) for turn, working in found[exercise.given : end]}
        self._left = len(found[end:])
        refuse_above(LIMITS.max_blanks, "too_many_blanks", len(self._blanks))
        if not self._blanks:
            raise Problem("nothing_to_ask")
        self._shown = self._blanks.keys() | self._given.keys()
        self._needed = needed_for(self._turns, self._shown)

    def _box(self, working: Working, setter: Typesetter) -> Box:
        # ART's b and t would tell which weights move, and its match's owner which cluster is tried.
        result = working.line["result"] | ({"name": "weight"} if working.key.name == "weight" else {})
        result = symbol("match") if working.key.name == "match" else result
        box = box_of(result, setter) | {"phase": setter.title_of(working.phase)}
        if working.id in self._given:
            return box | {"given": setter.style.write(self._given[working.id])}
        return box | {"id": working.id}

    @cached_property
    def _setters(self) -> list[Typesetter]:
        return [self._source.setter(setup, HTML) for setup in self._source.setups]

    def _rules(self, phase: str | None = None) -> list[str]:
        return rules_of(self._turns, self._setters, self._shown, self._needed, phase)

    def sheet(self) -> Sheet:
        source, shown, first = self._source, self._shown, self._turns[0]
        layout, rows = Layout(self._turns, shown, self._needed), []
        last = max(turn.trace["step"] for turn, _ in self._blanks.values())
        for place, turn in enumerate(each for each in self._turns if each.trace["step"] <= last):
            setter = self._setters[turn.trace["stage"]]
            boxes = [self._box(working, setter) for working in turn.step.workings if working.id in shown]
            boxes = numbered_apart(boxes)
            rows.append(
                layout.row(place, turn, self._excerpt.heading(turn.setup, turn.trace, setter), boxes, setter)
            )
        setter, generator = self._setters[first.trace["stage"]], self._exercise.generator
        task = f"generator.{generator}.task" if generator else "exercise.fill_in"
        if len(self._blanks) == 1:
            task = "exercise.predict"
        weights = np.array(first.trace["weights_before"])
        picture = scene_of(source, first.setup).picture(Frame(weights, weights))
        title = setter.word(f"generator.{generator}.title") if generator else source.title
        return {
            "title": title,
            "task": f"{setter.word(task)} {setter.word('exercise.round', decimals=self._exercise.decimals)}",
            "rules": [*self._rules(), *layout.settings(setter)],
            "columns": columns_of(rows),
            "rows": rows,
            "diagram": svg_of(picture, source.view.theme, title),
            "left": self._left,
        }

    def mark(self, work: Work) -> Marking:
        language, word = self._source.view.language, self._setters[0].word
        read = {blank: number_in(work.answers.get(blank)) for blank in self._blanks}
        answers = {blank: float(number) for blank, number in read.items() if number is not None}
        marker = Marker(self._given | answers, self._exercise.decimals)
        for turn in self._turns:
            self._source.deadline.enforce()
            marker.follow(turn.step)
        marks: dict[str, Mark] = {
            blank: {"verdict": marker.verdicts[blank]}
            if blank in answers
            else unanswered(work.answers.get(blank), language)
            for blank in self._blanks
        }
        for blank, slips in marker.slips().items():
            marks.get(blank, {"verdict": "wrong"})["slips"] = [
                {"code": slip, "text": word(f"slip.{slip}")} for slip in slips
            ]
        for blank in marker.filled_in_blindly(self._blanks):
            marks[blank] = {"verdict": "wrong", "remark": word("exercise.filled_in_blindly")}
        return marking_of(marks)

    def key(self) -> dict[str, float]:
        return {blank: without_noise(working.value) for blank, (_, working) in self._blanks.items()}

    def name_of(self, blank: str, language: Language) -> str:
        turn, working = self._blanks[blank]
        setter = self._source.showing(language=language).setter(turn.setup, HTML)
        return (
            f"{self._excerpt.heading(turn.setup, turn.trace, setter)}: {self._box(working, setter)['label']}"
        )

    def tolerances(self) -> dict[str, list[tuple[float, float]]]:
        decimals, steps = self._exercise.decimals, [turn.step for turn in self._turns]
        rounded = Marker({}, decimals).rounded_answers(steps, self._shown)
        return {
            blank: [
                (each, 0.51 * 10.0**-decimals)
                for each in dict.fromkeys((answer, rounded[blank]))
                if np.isfinite(each)
            ]
            for blank, answer in self.key().items()
        }

    def hints(self, blank: str) -> list[list[str]]:
        turn, working = self._blanks[blank]
        setter, workings = self._setters[turn.trace["stage"]], turn.step.workings
        numbers = setter.expression(working.line["expression"])
        return [
            self._rules(working.phase["kind"]),
            [f"{box_of(working.line['result'], setter)['html']} = {numbers}"],
            [setter.formula(each.line) for each in workings[: workings.index(working) + 1]],
        ]
