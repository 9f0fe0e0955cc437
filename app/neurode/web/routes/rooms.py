"""What a teacher does with a room."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated

import segno
from fastapi import Path, Request, Response
from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from neurode.classroom.door import LOOPBACK, addresses
from neurode.classroom.views import Board, Place, board_of
from neurode.document import Document
from neurode.engine.deadline import Deadline
from neurode.explain.markup import printable
from neurode.messages import Language
from neurode.model.base import Part
from neurode.problems import Problem
from neurode.storage.keys import may_be_id
from neurode.storage.records import Room, RoomState
from neurode.teaching.attempts import as_bytes
from neurode.teaching.exercise import Exercise, Reader
from neurode.teaching.papers import drawn, paper_of
from neurode.web.access import SEATS_TOPIC, needs
from neurode.web.calls import language_of, reply, take_turn, work_out
from neurode.web.hubs import news_or_beat, room_with_assignments
from neurode.web.routes.assignments import HANDED_OUT, NewAssignment, board_topic
from neurode.web.routing import api_router
from neurode.web.samples import EXAMPLE_3, body
from neurode.web.shelf import Shelf, Store, TheShelf
from neurode.web.streams import EventStream, event_of, events_of, ping

router = api_router("Rooms: the teacher", "host", uses_storage=True)

RoomId = Annotated[str, Path(description="The `id` that opening or joining gave.")]
_Title = Annotated[str, Field(max_length=100), AfterValidator(printable)]
"""PostgreSQL cannot look inside JSON that holds a NUL."""
_SECONDS_BETWEEN_BOARDS = 0.3


class NewRoom(Part):
    title: _Title = ""


class RoomChange(Part):
    """What it leaves out stays as it is."""

    title: _Title = ""
    is_locked: bool = False
    """Nobody new can join."""
    is_closed: bool = False
    """Nothing more is taken. Its marks can still be read."""
    is_exam: bool = False
    """This server solves nothing for anyone but a teacher."""


class Showing(Place):
    document: Document | None = None
    """Left out, it is the one shown before."""


class Question(Part):
    exercise: Exercise
    """Its first blank is asked."""


class RoomSummary(TypedDict):
    id: str
    code: str
    title: str
    revision: int
    is_closed: bool
    is_exam: bool


class Invitation(TypedDict):
    """`link` joins without the code, and `qr` is that link as SVG. `addresses` has the likeliest first."""

    addresses: list[str]
    link: str
    qr: str


def _summary(room: Room) -> RoomSummary:
    return {
        "id": room.id,
        "code": room.code,
        "revision": room.revision,
        "title": room.state["title"],
        "is_closed": room.state["is_closed"],
        "is_exam": room.state["is_exam"],
    }


async def _changed(shelf: Shelf, room_id: str, change: Callable[[Store], Room], *topics: str) -> Response:
    return reply(_summary(await shelf.write(change, room_id, board_topic(room_id), *topics)))


@router.post(
    "/rooms",
    response_model=RoomSummary,
    status_code=201,
    summary="Open a room",
    openapi_extra=needs("teacher"),
)
async def post_room(
    request: Request,
    shelf: TheShelf,
    content: Annotated[NewRoom, body({"A lecture": {"title": "Perceptron"}})],
) -> Response:
    state: RoomState = {
        "title": content.title,
        "is_locked": False,
        "is_closed": False,
        "is_exam": False,
        "calls": 0,
        "removals": 0,
        "questions": 0,
        "document": None,
        "place": None,
        "question": None,
        "assignment": None,
        "assignments": [],
    }
    return reply(
        _summary(await shelf.write(lambda store: store.rooms.create(request.state.pass_hash, state))), 201
    )


@router.get(
    "/rooms", response_model=list[RoomSummary], summary="List your rooms", openapi_extra=needs("teacher")
)
async def get_rooms(request: Request, shelf: TheShelf) -> Response:
    return reply(
        list(map(_summary, await shelf.read(lambda store: store.rooms.of_teacher(request.state.pass_hash))))
    )


@router.patch("/rooms/{room}", response_model=RoomSummary, summary="Lock it, close it, or hold an exam")
async def patch_room(
    shelf: TheShelf, room: RoomId, content: Annotated[RoomChange, body({"Lock": {"is_locked": True}})]
) -> Response:
    return await _changed(
        shelf, room, lambda store: store.rooms.set(room, content.model_dump(exclude_unset=True)), SEATS_TOPIC
    )


@router.delete("/rooms/{room}", status_code=204, summary="Delete it with all its data")
async def delete_room(shelf: TheShelf, room: RoomId) -> None:
    await shelf.write(lambda store: store.rooms.delete(room), room, board_topic(room), SEATS_TOPIC)


@router.get("/rooms/{room}/invitation", response_model=Invitation, summary="Its link and QR code")
def get_invitation(request: Request, room: RoomId, address: Annotated[int, Field(ge=0)] = 0) -> Response:
    settings = request.app.state.settings
    found = addresses(settings, request.scope["server"][1])
    # The address by which the teacher came is known to work, unless it is this computer's name for itself.
    if not settings.public_url and request.url.hostname not in LOOPBACK:
        found = list(dict.fromkeys([str(request.base_url), *found]))
    link = f"{found[address % len(found)]}#room={room}"
    qr = segno.make(link, error="m").svg_data_uri(light="white", omitsize=True, border=2)
    return reply(Invitation(addresses=found, link=link, qr=qr))


@router.put("/rooms/{room}/show", response_model=RoomSummary, summary="Show a document, or a step of it")
async def put_show(
    request: Request,
    shelf: TheShelf,
    room: RoomId,
    content: Annotated[Showing, body({"Step 2": {"document": EXAMPLE_3, "step": 2}})],
) -> Response:
    document = await take_turn(request, partial(as_bytes, content.document)) if content.document else None
    place = content.model_dump(exclude={"document"}, exclude_defaults=True)
    return reply(_summary(await shelf.write(lambda store: store.rooms.show(room, document, place), room)))


@router.post("/rooms/{room}/call", response_model=RoomSummary, summary="Call everyone back")
async def post_call(shelf: TheShelf, room: RoomId) -> Response:
    return await _changed(shelf, room, lambda store: store.rooms.call_back(room))


@router.put("/rooms/{room}/question", response_model=RoomSummary, summary="Ask the class for one value")
async def put_question(
    request: Request,
    shelf: TheShelf,
    room: RoomId,
    content: Annotated[
        Question, body({"w0 after step 2": {"exercise": {"document": EXAMPLE_3, "start": 1, "given": 3}}})
    ],
) -> Response:
    def prepare(deadline: Deadline) -> tuple[bytes, float, int]:
        exercise = drawn(content.exercise.model_copy(update={"asked": 1}))
        if not exercise.document:
            raise Problem("nothing_to_ask")
        [answer] = paper_of(exercise, Reader(), deadline).key().values()
        return as_bytes(exercise), answer, exercise.decimals

    asked = await work_out(request, prepare)
    return await _changed(shelf, room, lambda store: store.rooms.ask(room, *asked))


@router.post("/rooms/{room}/question/reveal", response_model=RoomSummary, summary="Reveal the answer")
async def post_reveal(shelf: TheShelf, room: RoomId) -> Response:
    return await _changed(shelf, room, lambda store: store.rooms.reveal(room))


@router.delete("/rooms/{room}/question", response_model=RoomSummary, summary="End the question")
async def delete_question(shelf: TheShelf, room: RoomId) -> Response:
    return await _changed(shelf, room, lambda store: store.rooms.ask(room, None))


@router.post("/rooms/{room}/assignment", response_model=RoomSummary, summary="Hand out an exercise")
async def post_room_assignment(
    request: Request, shelf: TheShelf, room: RoomId, content: Annotated[NewAssignment, HANDED_OUT]
) -> Response:
    """The board has its id. Your pass is its edit token, for its marks and their release."""
    reader = Reader(language=language_of(request))
    sheet = await work_out(request, lambda deadline: paper_of(content.exercise, reader, deadline).sheet())
    given = request.state.pass_hash, as_bytes(content.exercise), content.graded, printable(sheet["title"])
    return await _changed(shelf, room, lambda store: store.rooms.assign(room, *given))


@router.delete("/rooms/{room}/assignment", response_model=RoomSummary, summary="End the exercise")
async def delete_room_assignment(shelf: TheShelf, room: RoomId) -> Response:
    """It takes no more answers, and its marks are kept."""
    return await _changed(shelf, room, lambda store: store.rooms.end_assignment(room))


@router.delete(
    "/rooms/{room}/seats/{seat}", response_model=RoomSummary, summary="Remove a student, with their work"
)
async def delete_seat(shelf: TheShelf, room: RoomId, seat: str) -> Response:
    return await _changed(shelf, room, lambda store: store.seats.remove(room, seat), SEATS_TOPIC)


@router.post(
    "/rooms/{room}/seats/{seat}/move", response_model=RoomSummary, summary="Let a seat change device"
)
async def move_seat(shelf: TheShelf, room: RoomId, seat: str, device: str) -> Response:
    """`device` is the seat's `asked_by.device` on the board."""
    return await _changed(shelf, room, lambda store: store.seats.move(room, seat, device), SEATS_TOPIC)


@router.delete(
    "/rooms/{room}/seats/{seat}/move", response_model=RoomSummary, summary="Decline a device's request"
)
async def decline_move(shelf: TheShelf, room: RoomId, seat: str, device: str) -> Response:
    return await _changed(shelf, room, lambda store: store.seats.decline(room, seat, device))


@router.get("/rooms/{room}/seats/{seat}/document", response_model=Document, summary="A student's own network")
async def get_seat_document(shelf: TheShelf, room: RoomId, seat: str) -> Response:
    content = await shelf.read(lambda store: store.rooms.file(room, seat if may_be_id(seat) else ""))
    return Response(content, media_type="application/json")


def _board(room_id: str, language: Language, store: Store) -> Board:
    room, assignments = room_with_assignments(store, room_id)
    attempts = store.assignments.progress(given, None) if (given := room.state["assignment"]) else []
    seats, is_any_exam = store.seats.of_room(room_id), store.rooms.is_any_in_exam()
    return board_of(room, assignments, seats, attempts, is_any_exam, language)


@router.get("/rooms/{room}/board", response_model=Board, summary="Who is where")
async def get_board(request: Request, shelf: TheShelf, room: RoomId) -> Response:
    return reply(await shelf.read(partial(_board, room, language_of(request))))


async def _boards(shelf: Shelf, room_id: str, language: Language) -> AsyncIterator[bytes]:
    told = b""
    with shelf.announcements.listening(board_topic(room_id), counts=False) as news, suppress(Problem):
        while not shelf.announcements.is_closed:
            event = await shelf.read(lambda store: event_of("board", _board(room_id, language, store)))
            yield ping() if event == told else event
            told = event
            await asyncio.sleep(_SECONDS_BETWEEN_BOARDS)
            await news_or_beat(news)


@router.get(
    "/rooms/{room}/board/events",
    response_class=EventStream,
    responses=events_of(Board),
    summary="The board, live",
)
async def get_board_events(request: Request, shelf: TheShelf, room: RoomId) -> Response:
    return EventStream(_boards(shelf, room, language_of(request)))
