"""A student's attempt at an assignment: its numbers, its progress, and what the student may see of it."""

import secrets
from collections import Counter
from collections.abc import Iterable
from time import time
from typing import Annotated, Any, NotRequired, get_args

from pydantic import AfterValidator, Field
from pydantic_core import from_json
from typing_extensions import TypedDict

from neurode.data.table import Value
from neurode.engine.deadline import Deadline
from neurode.explain.markup import printable
from neurode.messages import Language, sentence
from neurode.model.base import LARGEST_JSON_INTEGER, Part
from neurode.operations.reading import checked
from neurode.problems import Problem
from neurode.settings import LIMITS
from neurode.storage.keys import hash_of, new_id
from neurode.storage.records import Assignment, Attempt, Headway, Seat, Tally
from neurode.teaching.exercise import BlankId, Exercise, Marking, Paper, Reader, Sheet, Slip, Work
from neurode.teaching.papers import drawn, paper_of


def _tidy_name(name: str) -> str:
    if not (tidy := " ".join(printable(name).split())):
        raise Problem("name_needed")
    return tidy


def _tidy_number(number: str) -> str:
    return "".join(printable(number).split())


class Student(Part):
    name: Annotated[str, Field(max_length=60), AfterValidator(_tidy_name)]
    student_number: Annotated[str, Field(max_length=30), AfterValidator(_tidy_number)] = ""


class DatedWork(Work):
    made_at: Annotated[dict[BlankId, float], Field(max_length=LIMITS.max_blanks)] = {}
    """By a blank's id, or `network`: when it was written, by the server's `time`. Left out, it is now."""


class Standing(TypedDict):
    """A graded attempt has no `marking` until the answers are released."""

    answered: int
    total: int
    is_graded: bool
    takes_answers: bool
    marking: NotRequired[Marking]


class OpenAttempt(Standing):
    """`time` is the server's clock, in seconds since 1970.

    `serial` tells attempts apart and opens none. It stays when a seat moves, while the id changes.
    """

    serial: str
    name: str
    sheet: Sheet
    work: DatedWork
    time: float


class StudentHeadway(Tally):
    """How far an attempt is. `slips` lists each code once. `first_wrong` is a blank's heading and name."""

    first_wrong: str | None


class StudentMarks(StudentHeadway):
    name: str
    student_number: str
    attempt: str
    seat: str | None


class CommonSlip(Slip):
    students: int


class Marks(TypedDict):
    students: list[StudentMarks]
    slips: list[CommonSlip]


def as_bytes(part: Part) -> bytes:
    return part.model_dump_json(exclude_unset=True).encode()


def _exercise_of(assignment: Assignment, seed: int, numbers: bytes | None = None) -> Exercise:
    return checked(Exercise, from_json(numbers or assignment.exercise) | {"seed": seed})


def paper_for(assignment: Assignment, attempt: Attempt, reader: Reader, deadline: Deadline) -> Paper:
    return paper_of(_exercise_of(assignment, attempt.seed, attempt.drawn), reader, deadline)


def serial_of(assignment: Assignment, attempt: Attempt) -> str:
    return hash_of(assignment.id + (attempt.seat_id or attempt.id))[:16]


def work_of(attempt: Attempt) -> DatedWork:
    """A time that lies ahead only shows that the server's clock has been put back, so it is left out."""
    written, now = from_json(attempt.work), time()
    if "made_at" in written:
        written["made_at"] = {name: at for name, at in written["made_at"].items() if at <= now}
    return checked(DatedWork, written)


def _answered(marking: Marking) -> int:
    return sum(mark["verdict"] != "unanswered" for mark in marking["marks"].values())


def progress_of(marking: Marking, paper: Paper) -> Headway:
    marks, first = marking["marks"].values(), marking["first_wrong"]
    return {
        "answered": _answered(marking),
        "score": marking["score"],
        "total": marking["total"],
        "first_wrong": {each: paper.name_of(first, each) for each in get_args(Language)} if first else {},
        "slips": list(dict.fromkeys(slip["code"] for mark in marks for slip in mark.get("slips", [])[:1])),
    }


def new_attempt(assignment: Assignment, student: Student | Seat, deadline: Deadline) -> Attempt:
    """Nobody learns the seed, so the generator's key cannot be asked for."""
    seed = secrets.randbelow(LARGEST_JSON_INTEGER)
    exercise = drawn(_exercise_of(assignment, seed))
    paper = paper_of(exercise, Reader(), deadline)
    numbers = as_bytes(exercise) if exercise.generator and exercise.document else None
    seat_id, progress = (
        student.id if isinstance(student, Seat) else None,
        progress_of(paper.mark(Work()), paper),
    )
    return Attempt(new_id(), seat_id, student.name, student.student_number, seed, 0, progress, b"{}", numbers)


def with_changes(before: DatedWork, changes: DatedWork) -> DatedWork:
    """What was written last counts, in whatever order the saves of a student's devices arrive."""
    now = time()
    named = [*changes.answers, "network"] if changes.network else changes.answers
    made_at = {name: min(changes.made_at.get(name, now), now) for name in named}
    newer = {name: at for name, at in made_at.items() if at >= before.made_at.get(name, at)}
    keys: dict[str, Any] = {
        "answers": before.answers
        | {blank: text for blank, text in changes.answers.items() if blank in newer},
        "network": changes.network if changes.network and "network" in newer else before.network,
        "made_at": before.made_at | newer,
    }
    return DatedWork.model_construct(**keys)


def standing_of(assignment: Assignment, marking: Marking) -> Standing:
    standing: Standing = {
        "answered": _answered(marking),
        "total": marking["total"],
        "is_graded": assignment.is_graded,
        "takes_answers": assignment.takes_answers,
    }
    if assignment.shows_answers:
        standing["marking"] = marking
    return standing


def headway_in(language: Language, kept: Headway) -> StudentHeadway:
    return {
        "answered": kept["answered"],
        "score": kept["score"],
        "total": kept["total"],
        "first_wrong": kept["first_wrong"].get(language),
        "slips": kept["slips"],
    }


def marks_of(rows: Iterable[Any], language: Language) -> Marks:
    students: list[StudentMarks] = [
        {
            "name": row.name,
            "student_number": row.student_number,
            "attempt": row.id,
            "seat": row.seat_id,
            **headway_in(language, row.progress),
        }
        for row in rows
    ]
    counts = Counter(slip for student in students for slip in student["slips"])
    slips: list[CommonSlip] = [
        {"code": code, "text": sentence(f"slip.{code}", {}, language), "students": count}
        for code, count in counts.most_common()
    ]
    return {"students": students, "slips": slips}


def marks_table(marks: Marks, language: Language) -> list[list[Value]]:
    heads = ("name", "student_number", "score", "total", "percent", "answered", "first_wrong", "slips")
    rows: list[list[Value]] = [[sentence(f"marks.{head}", {}, language) for head in heads]]
    for each in marks["students"]:
        slips = " ".join(sentence(f"slip.{code}", {}, language) for code in each["slips"])
        percent = round(100 * each["score"] / each["total"], 1)
        rows.append(
            [
                each["name"],
                each["student_number"] or None,
                each["score"],
                each["total"],
                percent,
                each["answered"],
                each["first_wrong"],
                slips or None,
            ]
        )
    return rows
