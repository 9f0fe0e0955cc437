"""What a student does in a room."""

import re
from functools import lru_cache
from typing import Annotated, NotRequired

from fastapi import Query, Request, Response
from pydantic import Field
from pydantic_core import from_json
from typing_extensions import TypedDict

from neurode.classroom.fairness import overloaded
from neurode.classroom.views import Bar, RoomView, histogram_of, view_of
from neurode.document import Document
from neurode.explain.markup import printable
from neurode.model.base import Natural, Part
from neurode.operations.reading import checked
from neurode.problems import Problem
from neurode.storage.keys import device_number, hash_of, may_be_id, new_token
from neurode.storage.records import Seat
from neurode.teaching.answers import number_in
from neurode.teaching.attempts import Student, as_bytes
from neurode.teaching.exercise import Exercise, Reader, Sheet
from neurode.teaching.papers import paper_of
from neurode.web.access import Gate, address_of, needs
from neurode.web.calls import compute, reply
from neurode.web.hubs import room_with_assignments
from neurode.web.routes.assignments import Begun, begin, board_topic
from neurode.web.routes.exercises import in_own_language
from neurode.web.routes.rooms import RoomId, move_seat
from neurode.web.routing import api_router
from neurode.web.samples import body
from neurode.web.shelf import Shelf, Store, TheShelf
from neurode.web.streams import EventStream, events_of

router = api_router("Rooms: a student", "student", uses_storage=True)


class Joining(Student):
    room: Annotated[str, Field(max_length=40)]
    """Its short code, or the id in its link."""
    token: Annotated[str, Field(pattern="^[A-Za-z0-9]{32,64}$")] | None = None
    """A random pass of your own making lets you send this again without taking a second seat."""


class Joined(TypedDict):
    """Send `token` as the header Neurode-Pass from now on."""

    room: str
    code: str
    name: str
    student_number: str
    token: str


class Report(Part):
    is_following: bool
    document: Document | None = None
    """What the student works on, for the teacher to see."""


class Answer(Part):
    question: Natural
    answer: Annotated[str, Field(max_length=40)]


class OpenQuestion(TypedDict):
    """`own` is the caller's answer. `lines`, in HTML, and `histogram` come once it is revealed."""

    number: int
    sheet: Sheet
    own: str | None
    lines: NotRequired[list[str]]
    histogram: NotRequired[list[Bar]]


def _seat_of(request: Request) -> Seat:
    seat: Seat = request.state.seat
    return seat


async def _seat_for(shelf: Shelf, room_id: str, student: Student, token_hash: str) -> Seat:
    seat, may_move = await shelf.write(
        lambda store: store.seats.join(room_id, student, token_hash), board_topic(room_id)
    )
    if may_move:
        await move_seat(shelf, room_id, seat.id, device_number(token_hash))
    elif seat.token_hash != token_hash:
        raise Problem("seat_is_taken", status=409, device=device_number(token_hash))
    return seat


@router.post(
    "/join", response_model=Joined, status_code=201, summary="Take a seat", openapi_extra=needs("anyone")
)
async def post_join(
    request: Request,
    shelf: TheShelf,
    content: Annotated[Joining, body({"By code": {"room": "ABC234", "name": "Student 1"}})],
) -> Response:
    """Wrong codes are throttled by address. A link is too long to guess, so it always works."""
    gate: Gate | None = request.app.state.gate
    if gate is None:
        raise Problem("no_classroom", status=404)
    room_id, token = content.room, content.token or new_token()
    if not may_be_id(room_id):
        if seconds := gate.wrong_codes.wait(address_of(request)):
            raise overloaded("too_many_wrong_codes", seconds)
        # Paid first, or many guesses at once would all pass.
        gate.wrong_codes.spend(address_of(request), 1)
        code = re.sub("[^A-Z0-9]", "", room_id.upper())
        room_id = (await shelf.read(lambda store: store.rooms.with_code(code))).id
        gate.wrong_codes.spend(address_of(request), -1)
    seat = await _seat_for(shelf, room_id, content, hash_of(token))
    code = (await shelf.read(lambda store: store.rooms.find(room_id))).code
    response = reply(
        Joined(room=room_id, code=code, name=seat.name, student_number=seat.student_number, token=token), 201
    )
    response.headers["Cache-Control"] = "no-store"
    return response


@router.get(
    "/rooms/{room}", response_model=RoomView, summary="What the room shows", openapi_extra=needs("member")
)
async def get_room(shelf: TheShelf, room: RoomId) -> Response:
    return reply(view_of(*await shelf.read(lambda store: room_with_assignments(store, room))))


@router.get(
    "/rooms/{room}/events",
    response_class=EventStream,
    responses=events_of(RoomView),
    summary="Follow the room",
)
async def get_room_events(request: Request, room: RoomId) -> Response:
    """A `room` event now and after each change, and `removed` if the seat has moved or is gone."""
    return EventStream(request.app.state.hubs.follow(_seat_of(request)))


@router.get(
    "/rooms/{room}/document",
    response_model=Document,
    summary="The teacher's document",
    openapi_extra=needs("member"),
)
async def get_room_document(shelf: TheShelf, room: RoomId) -> Response:
    def read(store: Store) -> Response:
        if not view_of(store.rooms.find(room), [])["document"]:
            raise Problem("nothing_shown", status=404)
        return Response(
            store.rooms.shown(room), media_type="application/json", headers={"Cache-Control": "no-store"}
        )

    return await shelf.read(read)


@router.put("/rooms/{room}/seat", status_code=204, summary="Break away, or come back")
async def put_seat(
    request: Request,
    shelf: TheShelf,
    room: RoomId,
    content: Annotated[Report, body({"Away": {"is_following": False}})],
) -> None:
    document = as_bytes(content.document) if content.document else None
    await shelf.write(
        lambda store: store.seats.report(_seat_of(request), content.is_following, document), board_topic(room)
    )


@lru_cache(maxsize=32)
def _worded(exercise: bytes, reader: Reader) -> tuple[Sheet, list[str]]:
    """A whole class asks for the same at once."""
    paper = paper_of(checked(Exercise, from_json(exercise)), reader)
    return paper.sheet(), paper.hints(*paper.key())[-1]


@router.get(
    "/rooms/{room}/question",
    response_model=OpenQuestion,
    summary="The question",
    openapi_extra=needs("member"),
)
async def get_question(
    request: Request, shelf: TheShelf, room: RoomId, reader: Annotated[Reader, Query()]
) -> Response:
    question, exercise, answers, seat = await shelf.read(
        lambda store: (*store.rooms.question(room), store.seats.with_pass(request.state.pass_hash))
    )

    def word(_: object) -> OpenQuestion:
        sheet, lines = _worded(exercise, in_own_language(request, reader))
        own = seat.answer if seat and seat.question == question["number"] else None
        asked: OpenQuestion = {"number": question["number"], "sheet": sheet, "own": own}
        return (
            asked | {"lines": lines, "histogram": histogram_of(question, answers)}
            if question["is_revealed"]
            else asked
        )

    return await compute(request, word)


@router.put("/rooms/{room}/answer", status_code=204, summary="Answer the question")
async def put_answer(
    request: Request,
    shelf: TheShelf,
    room: RoomId,
    content: Annotated[Answer, body({"A guess": {"question": 1, "answer": "0,2"}})],
) -> None:
    """It can be changed until the answer is revealed."""
    if number_in(text := printable(content.answer)) is None:
        raise Problem("answer_unreadable")
    await shelf.write(
        lambda store: store.seats.answer(_seat_of(request), content.question, text), board_topic(room)
    )


@router.post(
    "/rooms/{room}/attempt", response_model=Begun, status_code=201, summary="Begin the room's exercise"
)
async def post_room_attempt(
    request: Request, shelf: TheShelf, room: RoomId, assignment: str = ""
) -> Response:
    """A seat has one attempt at each, so this always gives the same. `assignment` names an earlier one."""
    found = await shelf.read(
        lambda store: store.assignments.find(assignment or store.rooms.find(room).state["assignment"] or "")
    )
    if found.room_id != room:
        raise Problem("unknown_assignment", status=404)
    return await begin(request, shelf, found, _seat_of(request))
