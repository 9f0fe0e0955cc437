"""Exercises that are handed out. The server keeps each student's numbers and answers."""

from collections.abc import Callable
from functools import partial
from time import time
from typing import Annotated, Literal, TypeVar

from fastapi import Path, Query, Request, Response
from pydantic import StringConstraints
from typing_extensions import TypedDict

from neurode.classroom.fairness import Allowances, overloaded
from neurode.data.download import as_csv, as_xlsx
from neurode.engine.deadline import Deadline
from neurode.exports.formats import FORMATS
from neurode.model.base import Part
from neurode.problems import Problem
from neurode.storage.keys import bare_number, new_token
from neurode.storage.records import Assignment, Attempt, Headway, Seat
from neurode.teaching import attempts
from neurode.teaching.attempts import Marks, OpenAttempt, Standing, Student
from neurode.teaching.exercise import Exercise, Paper, Reader
from neurode.teaching.papers import AnswerKey, Hint, hint_of, key_of, marked, paper_of
from neurode.web.access import needs
from neurode.web.calls import file_response, language_of, reply, work_out
from neurode.web.claims import EditToken
from neurode.web.routes.exercises import HintWish, in_own_language
from neurode.web.routing import api_router
from neurode.web.samples import body
from neurode.web.shelf import Shelf, Store, TheShelf

router = api_router("Assignments", "holder", uses_storage=True)

_Result = TypeVar("_Result")
_AssignmentId = Annotated[str, Path(description="The `id` that handing it out gave.")]
_AttemptId = Annotated[str, Path(description="The `id` that beginning gave.")]
_Reader = Annotated[Reader, Query()]
HANDED_OUT = body({"A graded perceptron table": {"exercise": {"generator": "perceptron"}, "graded": True}})


class NewAssignment(Part):
    exercise: Exercise
    graded: bool = True
    """Its marks, answers and later hints are held back until they are released."""


class NewHomework(NewAssignment):
    edit_token: Annotated[str, StringConstraints(pattern="^[!-~]{20,200}$")] | None = None
    """A secret that you have already, such as your teacher's key. Left out, a new one is made."""


class Beginning(Student):
    pin: Annotated[str, StringConstraints(strip_whitespace=True, min_length=4, max_length=20)] | None = None
    """Of the student's own choosing. With it, they get the same attempt again, and nobody else does."""


class HandedOut(TypedDict):
    id: str
    edit_token: str


class Begun(TypedDict):
    id: str


class AssignmentState(TypedDict):
    is_graded: bool
    is_released: bool
    takes_answers: bool


class HintQuery(Reader, HintWish):
    model_config = Reader.model_config | {"strict": False}


def _state(assignment: Assignment) -> Response:
    return reply({name: getattr(assignment, name) for name in AssignmentState.__annotations__})


def board_topic(room_id: str) -> str:
    return f"{room_id} board"


def _news_of(assignment: Assignment) -> list[str]:
    return [board_topic(assignment.room_id)] if assignment.room_id else []


async def begin(
    request: Request, shelf: Shelf, assignment: Assignment, student: Student | Seat, pin: str | None = None
) -> Response:
    attempt = await work_out(request, partial(attempts.new_attempt, assignment, student))
    begun = await shelf.write(
        lambda store: store.assignments.begin(assignment.id, attempt, pin), *_news_of(assignment)
    )
    return reply(Begun(id=begun), 201)


async def _on_paper(
    request: Request,
    shelf: Shelf,
    attempt_id: str,
    reader: Reader,
    look: Callable[[Assignment, Attempt, Paper], _Result],
) -> _Result:
    assignment, attempt = await shelf.read(lambda store: store.assignments.attempt(attempt_id))

    def work(deadline: Deadline) -> _Result:
        return look(
            assignment,
            attempt,
            attempts.paper_for(assignment, attempt, in_own_language(request, reader), deadline),
        )

    return await work_out(request, work)


def _require_release(assignment: Assignment) -> None:
    if not assignment.shows_answers:
        raise Problem("not_released", status=403)


@router.post(
    "/assignments",
    response_model=HandedOut,
    status_code=201,
    summary="Hand out an exercise",
    openapi_extra=needs("solving"),
)
async def post_assignment(
    request: Request, shelf: TheShelf, content: Annotated[NewHomework, HANDED_OUT]
) -> Response:
    await work_out(request, lambda deadline: paper_of(content.exercise, Reader(), deadline).sheet())
    exercise, token = attempts.as_bytes(content.exercise), content.edit_token or new_token()
    created = await shelf.write(lambda store: store.assignments.create(exercise, content.graded, token))
    return reply(HandedOut(id=created, edit_token=token), 201)


@router.get("/assignments/{id}", response_model=AssignmentState, summary="Is it open, or released?")
async def get_assignment(shelf: TheShelf, id: _AssignmentId) -> Response:
    return _state(await shelf.read(lambda store: store.assignments.find(id)))


@router.post("/assignments/{id}/release", response_model=AssignmentState, summary="Release marks and answers")
async def post_release(shelf: TheShelf, id: _AssignmentId, token: EditToken) -> Response:
    """A graded assignment takes no answers after this."""
    found = await shelf.read(lambda store: store.assignments.find(id, token))
    topics = [*_news_of(found), found.room_id or id]
    return _state(await shelf.write(lambda store: store.assignments.release(id, token), *topics))


@router.get(
    "/assignments/{id}/marks",
    response_model=Marks,
    responses={200: {"content": {FORMATS[name].media_type: {} for name in ("csv", "xlsx")}}},
    summary="Every student's marks",
)
async def get_marks(
    request: Request,
    shelf: TheShelf,
    id: _AssignmentId,
    token: EditToken,
    format: Literal["json", "csv", "xlsx"] = "json",
) -> Response:
    language = language_of(request)

    def read(store: Store) -> Response:
        marks = attempts.marks_of(store.assignments.progress(id, token), language)
        if format == "json":
            return reply(marks)
        table, begun = attempts.marks_table(marks, language), {each["seat"] for each in marks["students"]}
        seats = store.seats.of_room(room_id) if (room_id := store.assignments.find(id).room_id) else []
        table += [
            [seat.name, seat.student_number or None, *[None] * (len(table[0]) - 2)]
            for seat in seats
            if seat.id not in begun
        ]
        content = as_csv(table, language == "id") if format == "csv" else as_xlsx(table)
        return file_response(content, f"marks.{format}", FORMATS[format].media_type)

    return await shelf.read(read)


@router.delete("/assignments/{id}", status_code=204, summary="Delete it with its attempts")
async def delete_assignment(shelf: TheShelf, id: _AssignmentId, token: EditToken) -> None:
    await shelf.write(lambda store: store.assignments.delete(id, token))


@router.post("/assignments/{id}/attempts", response_model=Begun, status_code=201, summary="Begin an attempt")
async def post_attempt(
    request: Request,
    shelf: TheShelf,
    id: _AssignmentId,
    content: Annotated[Beginning, body({"A student": {"name": "Student 1", "student_number": "0123"}})],
) -> Response:
    """It has numbers of its own. Whoever has its `id` can work on it."""
    assignment = await shelf.read(lambda store: store.assignments.find(id))
    if assignment.room_id:
        raise Problem("assignment_of_a_room", status=409)
    guesses: Allowances = request.app.state.wrong_pins
    accounts = [
        f"{id} {who}" for who in (content.name.casefold(), bare_number(content.student_number)) if who
    ]
    if seconds := max(map(guesses.wait, accounts)):
        raise overloaded("too_many_wrong_pins", seconds)
    # Paid first, or many guesses at once would all pass.
    for account in accounts:
        guesses.spend(account, 1)
    begun = await begin(request, shelf, assignment, content, content.pin)
    for account in accounts:
        guesses.spend(account, -1)
    return begun


@router.get("/attempts/{id}", response_model=OpenAttempt, summary="An attempt's sheet and answers")
async def get_attempt(request: Request, shelf: TheShelf, id: _AttemptId, reader: _Reader) -> Response:
    def look(assignment: Assignment, attempt: Attempt, paper: Paper) -> Response:
        work = attempts.work_of(attempt)
        standing = attempts.standing_of(assignment, marked(paper, work))
        return reply(
            {
                **standing,
                "serial": attempts.serial_of(assignment, attempt),
                "name": attempt.name,
                "sheet": paper.sheet(),
                "work": work.model_dump(exclude_unset=True),
                "time": time(),
            }
        )

    return await _on_paper(request, shelf, id, reader, look)


@router.patch("/attempts/{id}", response_model=Standing, summary="Save answers")
async def patch_attempt(
    request: Request,
    shelf: TheShelf,
    id: _AttemptId,
    reader: _Reader,
    content: Annotated[attempts.DatedWork, body({"One answer": {"answers": {"0.error": "0,5"}}})],
) -> Response:
    """Answers that it does not name stay as they are, and so do those that were written later."""

    def look(
        assignment: Assignment, attempt: Attempt, paper: Paper
    ) -> tuple[Assignment, Attempt, bytes, Standing, Headway]:
        work = attempts.with_changes(attempts.work_of(attempt), content)
        marking = marked(paper, work)
        standing, progress = attempts.standing_of(assignment, marking), attempts.progress_of(marking, paper)
        return assignment, attempt, attempts.as_bytes(work), standing, progress

    async def save() -> Standing | None:
        assignment, attempt, work, standing, progress = await _on_paper(request, shelf, id, reader, look)
        is_saved = await shelf.write(
            lambda store: store.assignments.save(assignment.id, attempt, work, progress),
            *_news_of(assignment),
        )
        return standing if is_saved else None

    while (standing := await save()) is None:
        pass
    return reply(standing)


@router.get(
    "/attempts/{id}/hint", response_model=Hint, summary="A hint for one blank", openapi_extra=needs("solving")
)
async def get_attempt_hint(
    request: Request, shelf: TheShelf, id: _AttemptId, wish: Annotated[HintQuery, Query()]
) -> Response:
    """Until a graded assignment is released, there is only the first stage."""

    def look(assignment: Assignment, _: Attempt, paper: Paper) -> Response:
        if wish.stage > 1:
            _require_release(assignment)
        hint = hint_of(paper, wish.blank, wish.stage)
        return reply(hint if assignment.shows_answers else hint | {"stages": 1})

    return await _on_paper(request, shelf, id, Reader(**wish.model_dump(exclude={"blank", "stage"})), look)


@router.get(
    "/attempts/{id}/key",
    response_model=AnswerKey,
    summary="An attempt's right answers",
    openapi_extra=needs("solving"),
)
async def get_attempt_key(request: Request, shelf: TheShelf, id: _AttemptId) -> Response:
    def look(assignment: Assignment, _: Attempt, paper: Paper) -> Response:
        _require_release(assignment)
        return reply(key_of(paper))

    return await _on_paper(request, shelf, id, Reader(), look)
