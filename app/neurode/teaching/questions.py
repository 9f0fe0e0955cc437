"""Exercises that are not runs: choosing a bias, and the course's matching quiz."""

import math
from copy import copy
from random import Random

from neurode.explain.markup import HTML
from neurode.exports.view import Wording
from neurode.messages import Language, Param, sentence
from neurode.teaching.answers import number_in, unanswered
from neurode.teaching.exercise import Box, Mark, Marking, Paper, Sheet, Work, marking_of

_PAIRS = (
    "values",
    "diagram",
    "arrow",
    "nodes",
    "inputs",
    "dummy",
    "range",
    "operations",
    "activation",
    "plain_cell",
)


class WordedPaper(Paper):
    def __init__(self, name: str, wording: Wording) -> None:
        self._name, self._wording = name, wording

    def word(self, key: str, **params: Param) -> str:
        written = {
            name: each if isinstance(each, str) else self._wording.style.write(each)
            for name, each in params.items()
        }
        return sentence(key, dict(written), self._wording.language)

    def sheet_of(self, boxes: list[Box], **facts: Param) -> Sheet:
        return {
            "title": self.word(f"generator.{self._name}.title"),
            "task": self.word(f"generator.{self._name}.task", **facts),
            "rules": [],
            "columns": [],
            "rows": [{"heading": "", "opening": [], "boxes": boxes}],
        }

    def name_of(self, blank: str, language: Language) -> str:
        translated = copy(self)
        translated._wording = self._wording.model_copy(update={"language": language})
        boxes = (box for row in translated.sheet()["rows"] for box in row["boxes"])
        return next((box["label"] for box in boxes if box.get("id") == blank), "")

    def blank(self, name: str, key: str, **facts: Param) -> Box:
        label = self.word(key, **facts)
        return {"id": name, "label": label, "html": HTML.text(label)}


class Quiz(WordedPaper):
    def __init__(self, draws: Random, wording: Wording) -> None:
        super().__init__("quiz", wording)
        self._questions, self._choices = (draws.sample(_PAIRS, len(_PAIRS)) for _ in range(2))

    def sheet(self) -> Sheet:
        choices = [self.word(f"quiz.{pair}.answer") for pair in self._choices]
        return self.sheet_of(
            [self.blank(pair, f"quiz.{pair}") | {"choices": choices} for pair in self._questions]
        )

    def key(self) -> dict[str, float]:
        return {pair: self._choices.index(pair) + 1 for pair in self._questions}

    def mark(self, work: Work) -> Marking:
        marks: dict[str, Mark] = {}
        for pair, right in self.key().items():
            chosen = number_in(work.answers.get(pair))
            verdict: Mark = {"verdict": "right" if chosen == right else "wrong"}
            marks[pair] = (
                unanswered(work.answers.get(pair), self._wording.language) if chosen is None else verdict
            )
        return marking_of(marks)

    def hints(self, blank: str) -> list[list[str]]:
        return [[HTML.text(self.word(key))] for key in (f"quiz.{blank}.hint", f"quiz.{blank}.answer")]


class MOfN(WordedPaper):
    """Any bias that makes m true inputs enough, and m − 1 too few, is right."""

    def __init__(self, draws: Random, wording: Wording) -> None:
        super().__init__("m_of_n", wording)
        self._n = draws.randint(4, 7)
        self._m, self._weight = (
            draws.randint(2, self._n - 1),
            draws.choice([0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.5]),
        )
        self._true = {"enough": self._m, "too_few": self._m - 1}
        self._sums = {
            blank: round(self._weight * (2 * true - self._n), 1) for blank, true in self._true.items()
        }

    def sheet(self) -> Sheet:
        boxes = [self.blank(blank, "m_of_n.sum", count=true) for blank, true in self._true.items()]
        return self.sheet_of(
            [*boxes, self.blank("bias", "m_of_n.bias")], m=self._m, n=self._n, weight=self._weight
        )

    def key(self) -> dict[str, float]:
        return self._sums | {"bias": round(-sum(self._sums.values()) / 2, 2) + 0.0}

    def tolerances(self) -> dict[str, list[tuple[float, float]]]:
        # The range is open at its lower end.
        return super().tolerances() | {"bias": [(self.key()["bias"] + 1e-6, self._weight)]}

    def mark(self, work: Work) -> Marking:
        read = {blank: number_in(work.answers.get(blank)) for blank in self.key()}
        own = self._sums | {blank: number for blank, number in read.items() if number is not None}
        marks = {blank: unanswered(work.answers.get(blank), self._wording.language) for blank in read}
        for blank in filter(lambda each: read[each] is not None, self._sums):
            marks[blank] = {
                "verdict": "right" if math.isclose(own[blank], self._sums[blank], abs_tol=1e-9) else "wrong"
            }
            if math.isclose(own[blank], self._weight * self._true[blank]):
                marks[blank]["slips"] = [{"code": "false_as_zero", "text": self.word("slip.false_as_zero")}]
        if (bias := read["bias"]) is not None:
            is_right, follows = (
                round(sums["too_few"] + bias, 9) <= 0 < round(sums["enough"] + bias, 9)
                for sums in (self._sums, own)
            )
            marks["bias"] = {"verdict": "right" if is_right else "follows" if follows else "wrong"}
        return marking_of(marks)

    def hints(self, blank: str) -> list[list[str]]:
        facts: dict[str, Param] = {"weight": self._weight, "answer": self.key()[blank], **self._sums}
        true = self._true.get(blank, 0)
        stages = [f"m_of_n.{'sum' if true else 'bias'}.hint{stage}" for stage in (1, 2, 3)]
        return [[HTML.text(self.word(key, true=true, false=self._n - true, **facts))] for key in stages]
