"""An exercise, the sheet that a student gets, and the marks that come back."""

from abc import ABC, abstractmethod
from typing import Annotated, Any, Literal, NotRequired, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from neurode.document import Document
from neurode.drawing.look import Theme
from neurode.explain.expressions import PhaseKind
from neurode.explain.notation import Notation
from neurode.messages import Language
from neurode.model.base import WHOLE, Natural, Part, Positive
from neurode.model.network import Network
from neurode.problems import Problem
from neurode.settings import LIMITS

GeneratorName = Literal[
    "weighted_sum",
    "threshold",
    "m_of_n",
    "perceptron",
    "batch",
    "incremental",
    "hebb",
    "backprop",
    "hopfield",
    "som",
    "lvq",
    "quiz",
    "build_gate",
    "build_majority",
    "build_xor",
]
BlankId = Annotated[str, Field(max_length=200)]
Verdict = Literal["right", "follows", "wrong", "unanswered"]
EARNING = ("right", "follows")


class Exercise(Part):
    """A generator with a seed, or a document whose run is to be worked out."""

    generator: GeneratorName | None = None
    seed: Natural = 0
    document: Document | None = None
    vary: bool = False
    """The seed draws the document's starting weights in tenths or, where the rule fixes those, its rows."""
    start: Natural = 0
    """The first step, from 0."""
    count: Annotated[int, Field(ge=1, le=LIMITS.max_blanks), WHOLE] | None = None
    phases: Annotated[list[PhaseKind], Field(max_length=50)] = []
    """The phases that are asked. Empty, all are."""
    decimals: Annotated[int, Field(ge=0, le=8), WHOLE] = 4
    given: Natural = 0
    """So many first values are filled in."""
    asked: Positive | None = None
    """So many values are asked after those. 1 is "predict the next value"."""

    @model_validator(mode="after")
    def _need_a_source(self) -> Self:
        if not self.generator and not self.document:
            raise Problem("exercise_needs_source")
        return self


class Reader(Part):
    """How a sheet is written."""

    language: Language | None = None
    """Left out, it follows Accept-Language."""
    notation: Notation = "plain"
    mark: Literal["auto", "point", "comma"] = "auto"
    theme: Theme = "light"


class Work(Part):
    """What a student hands in."""

    answers: Annotated[
        dict[BlankId, Annotated[str, Field(max_length=40)] | float | None],
        Field(max_length=LIMITS.max_blanks),
    ] = {}
    """By the blank's id: a number, or the text as it was typed."""
    network: Network | None = None
    """For a design task."""


class Box(TypedDict):
    """A `given` number, or a blank with an `id`. A choice is answered by its place in `choices`, from 1."""

    label: str
    html: str
    given: NotRequired[str]
    id: NotRequired[str]
    phase: NotRequired[str]
    choices: NotRequired[list[str]]
    column: NotRequired[int]


class Row(TypedDict):
    """`opening` is what the step starts from, where that is not the row before."""

    heading: str
    opening: list[Box]
    boxes: list[Box]


class Sheet(TypedDict):
    """`rules` and `columns` are HTML, and `diagram` is SVG. Without `columns`, the rows make no table.

    `left` counts the values after those asked. A design task begins from its `document`.
    """

    title: str
    task: str
    rules: list[str]
    columns: list[str]
    rows: list[Row]
    diagram: NotRequired[str]
    left: NotRequired[int]
    document: NotRequired[dict[str, Any]]


class Slip(TypedDict):
    code: str
    text: str


class Mark(TypedDict):
    """`follows` is right, given an earlier mistake. Each of the `slips` gives the student's number."""

    verdict: Verdict
    slips: NotRequired[list[Slip]]
    remark: NotRequired[str]


class Marking(TypedDict):
    score: int
    total: int
    first_wrong: str | None
    marks: dict[str, Mark]


def marking_of(marks: dict[str, Mark]) -> Marking:
    return {
        "score": sum(mark["verdict"] in EARNING for mark in marks.values()),
        "total": len(marks),
        "first_wrong": next((blank for blank, mark in marks.items() if mark["verdict"] == "wrong"), None),
        "marks": marks,
    }


class Paper(ABC):
    """One student's exercise, in one reader's words."""

    @abstractmethod
    def sheet(self) -> Sheet: ...

    @abstractmethod
    def mark(self, work: Work) -> Marking: ...

    @abstractmethod
    def key(self) -> dict[str, float]:
        """A right answer to each blank."""

    @abstractmethod
    def hints(self, blank: str) -> list[list[str]]:
        """Stages, each as lines of HTML. The first gives nothing away, and the last is the worked step."""

    def tolerances(self) -> dict[str, list[tuple[float, float]]]:
        """For a marker that judges each blank alone: the middle and half-width of each accepted range."""
        return {blank: [(answer, 1e-9)] for blank, answer in self.key().items()}

    @abstractmethod
    def name_of(self, blank: str, language: Language) -> str:
        """For a list of marks, whose reader is not the student."""

    def model(self) -> dict[str, Any] | None:
        """A design task's model network."""
        return None
