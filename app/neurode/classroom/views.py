"""A room as its students see it, and as its teacher does."""

from collections import Counter
from collections.abc import Iterable
from time import time
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from neurode.explain.numbers import to_places
from neurode.messages import Language
from neurode.model.base import Natural, Part, Positive
from neurode.settings import LIMITS
from neurode.storage.keys import device_number
from neurode.storage.records import Assignment, Handout, Room, Seat
from neurode.teaching.answers import number_in
from neurode.teaching.attempts import CommonSlip, StudentHeadway, headway_in, marks_of

SECONDS_BETWEEN_SIGHTINGS = 10
_MOST_BARS = 8
_MOST_LIVE_WEIGHTS = 500


class Portion(Part):
    by: Literal["phase", "neuron"]
    count: Positive


class Place(Part):
    """Where in its run a document is shown."""

    step: Natural = 0
    part: Portion | None = None
    edited: bool = False
    """After the edit that was made at this step."""
    inputs: Annotated[list[float], Field(max_length=LIMITS.max_cells)] = []
    """A forward pass on these is shown instead of the step."""
    weights: Annotated[list[float], Field(max_length=_MOST_LIVE_WEIGHTS)] = []
    """While it trains live."""


class Asked(TypedDict):
    number: int
    is_revealed: bool


class Assigned(Handout):
    is_graded: bool
    is_released: bool


class RoomView(TypedDict):
    """`document` changes when the shown one does, and `calls` when everyone is called back.

    Nothing is shown during an exam, or while a question is open.
    """

    id: str
    revision: int
    title: str
    is_closed: bool
    is_exam: bool
    calls: int
    document: str | None
    place: Place | None
    question: Asked | None
    assignment: Assigned | None
    assignments: list[Assigned]


class Bar(TypedDict):
    """Without a `value`, it holds all the rarer answers."""

    value: float | None
    count: int
    is_right: NotRequired[bool]


class Asker(TypedDict):
    """Another device that asks for a seat: the number on its screen, and what was typed there."""

    device: str
    name: str
    student_number: str


class SeatOnBoard(TypedDict):
    id: str
    name: str
    student_number: str
    is_online: bool
    is_following: bool
    asked_by: NotRequired[Asker]
    progress: NotRequired[StudentHeadway]


class Board(TypedDict):
    """`is_held_by_an_exam` says that another room's exam keeps this one's students from computing."""

    room: RoomView
    code: str
    is_locked: bool
    is_held_by_an_exam: bool
    seats: list[SeatOnBoard]
    histogram: list[Bar]
    slips: list[CommonSlip]


def view_of(room: Room, assignments: list[Assignment]) -> RoomView:
    state, question = room.state, room.state["question"]
    is_hidden = state["is_exam"] or bool(question and not question["is_revealed"])
    place: Any = None if is_hidden else state["place"]
    flags = {each.id: each for each in assignments}
    listed: dict[str | None, Assigned] = {
        found.id: {**given, "is_graded": found.is_graded, "is_released": found.is_released}
        for given in state["assignments"]
        if (found := flags.get(given["id"]))
    }
    return {
        "id": room.id,
        "revision": room.revision,
        "title": state["title"],
        "is_closed": state["is_closed"],
        "is_exam": state["is_exam"],
        "calls": state["calls"],
        "document": None if is_hidden else state["document"],
        "place": place,
        "question": {"number": question["number"], "is_revealed": question["is_revealed"]}
        if question
        else None,
        "assignment": listed.get(state["assignment"]),
        "assignments": [*listed.values()],
    }


def histogram_of(question: dict[str, Any], answers: Iterable[Any]) -> list[Bar]:
    """0,5 and 1/2 make one bar. Once it is revealed, so does all that rounds to the answer."""
    decimals, counts = question["decimals"], Counter[float]()
    right = to_places(question["answer"], decimals) if question["is_revealed"] else None
    for text, count in answers:
        number = number_in(text) or 0.0
        is_right = right is not None and abs(number - question["answer"]) <= 0.51 * 10.0**-decimals
        counts[right if is_right and right is not None else to_places(number, decimals)] += count
    values = set(sorted(counts, key=lambda value: (-counts[value], value))[:_MOST_BARS]) | (
        {right} if right is not None else set()
    )
    bars: list[Bar] = [{"value": value, "count": counts[value]} for value in sorted(values)]
    for bar in bars if right is not None else ():
        bar["is_right"] = bar["value"] == right
    others = counts.total() - sum(bar["count"] for bar in bars)
    return [*bars, {"value": None, "count": others}] if others else bars


def board_of(
    room: Room,
    assignments: list[Assignment],
    seats: list[Seat],
    attempts: list[Any],
    is_any_exam: bool,
    language: Language,
) -> Board:
    state, progress, now = room.state, {each.seat_id: each.progress for each in attempts}, time()
    question = state["question"]
    answers = [(seat.answer, 1) for seat in seats if question and seat.question == question["number"]]
    listed: list[SeatOnBoard] = []
    for seat in seats:
        is_online = now - seat.seen_at < 2.5 * SECONDS_BETWEEN_SIGHTINGS
        listed.append(
            {
                "id": seat.id,
                "name": seat.name,
                "student_number": seat.student_number,
                "is_online": is_online,
                "is_following": seat.left_at_call != state["calls"],
            }
        )
        if seat.asking_hash:
            listed[-1]["asked_by"] = Asker(
                device=device_number(seat.asking_hash),
                name=seat.asking_name,
                student_number=seat.asking_number,
            )
        if seat.id in progress:
            listed[-1]["progress"] = headway_in(language, progress[seat.id])
    return {
        "room": view_of(room, assignments),
        "code": room.code,
        "is_locked": state["is_locked"],
        "is_held_by_an_exam": is_any_exam and not state["is_exam"],
        "seats": listed,
        "histogram": histogram_of(question, answers) if question else [],
        "slips": marks_of(attempts, language)["slips"],
    }
