"""Exercises that were handed out, and each student's attempt."""

from collections.abc import Sequence
from secrets import compare_digest
from time import time
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from neurode.problems import Problem
from neurode.settings import LIMITS
from neurode.storage.database import Database
from neurode.storage.keys import hash_of, may_be_id, new_id
from neurode.storage.namesakes import earlier_of, numbers_differ
from neurode.storage.quota import BYTES_PER_ROW, check_work_size, count_growth
from neurode.storage.records import Assignment, Attempt, Headway
from neurode.storage.tables import assignments, attempts

_ASSIGNMENT = [assignments.c[name] for name in Assignment._fields]
_ATTEMPT = [attempts.c[name] for name in Attempt._fields]
_ROOM_TO_WRITE = 2048
"""Set aside when an attempt begins, so that most saves need not touch the quota."""


def _find(
    connection: Connection, assignment_id: str, token: str | None = None, *, locks: bool = False
) -> Assignment:
    query = select(assignments.c.token_hash, *_ASSIGNMENT).where(
        assignments.c.id == (assignment_id if may_be_id(assignment_id) else "")
    )
    found = connection.execute(query.with_for_update() if locks else query).first()
    if found is None:
        raise Problem("unknown_assignment", status=404)
    if token is not None and not compare_digest(found.token_hash, hash_of(token)):
        raise Problem("wrong_token", status=403)
    return Assignment(*found[1:])


def _grow(connection: Connection, assignment_id: str, growth: int) -> None:
    its = update(assignments).where(assignments.c.id == assignment_id)
    connection.execute(its.values(size=assignments.c.size + growth, used_at=time()))
    if growth:
        count_growth(connection, growth)


def _pin_hash(attempt_id: str, pin: str) -> str:
    """No hash hides a few digits for long, but whoever reads the database has the attempt's id anyway."""
    return hash_of(attempt_id + pin)


def _begun_before(begun: Sequence[Row[Any]], attempt: Attempt, pin: str | None) -> str | None:
    """A mistyped number must not begin a second sheet."""
    if attempt.seat_id:
        return next((each.id for each in begun if each.seat_id == attempt.seat_id), None)
    if (own := earlier_of([each for each in begun if each.pin_hash], attempt)) is None:
        return None
    if numbers_differ(own, attempt):
        raise Problem("name_is_taken", status=409)
    if not compare_digest(own.pin_hash, _pin_hash(own.id, pin or "")):
        raise Problem("wrong_pin", status=403)
    return str(own.id)


def add_assignment(
    connection: Connection, exercise: bytes, is_graded: bool, token_hash: str, room_id: str | None
) -> str:
    check_work_size(exercise)
    row = Assignment(new_id(), room_id, is_graded, False, False, exercise)
    connection.execute(
        insert(assignments), row._asdict() | {"token_hash": token_hash, "used_at": 0, "size": 0}
    )
    _grow(connection, row.id, len(exercise) + BYTES_PER_ROW)
    return row.id


def delete_assignments(connection: Connection, *which: ColumnElement[bool]) -> None:
    if sizes := connection.scalars(delete(assignments).where(*which).returning(assignments.c.size)).all():
        count_growth(connection, -sum(sizes))


class Assignments:
    """Whoever has an attempt's id works on it. The assignment's token reads them all."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, exercise: bytes, is_graded: bool, token: str) -> str:
        with self._database.writing() as connection:
            return add_assignment(connection, exercise, is_graded, hash_of(token), None)

    def find(self, assignment_id: str, token: str | None = None) -> Assignment:
        with self._database.reading() as connection:
            return _find(connection, assignment_id, token)

    def of_room(self, room_id: str) -> list[Assignment]:
        """Without their exercises, since a room is read at each step."""
        query = select(*_ASSIGNMENT[:-1]).where(assignments.c.room_id == room_id)
        with self._database.reading() as connection:
            return [Assignment._make([*row, b""]) for row in connection.execute(query)]

    def release(self, assignment_id: str, token: str) -> Assignment:
        with self._database.writing() as connection:
            found = _find(connection, assignment_id, token, locks=True)
            connection.execute(
                update(assignments)
                .where(assignments.c.id == found.id)
                .values(is_released=True, used_at=time())
            )
            return found._replace(is_released=True)

    def delete(self, assignment_id: str, token: str) -> None:
        with self._database.writing() as connection:
            if _find(connection, assignment_id, token, locks=True).room_id:
                raise Problem("assignment_of_a_room", status=409)
            delete_assignments(connection, assignments.c.id == assignment_id)

    def delete_unused(self, since: float) -> None:
        """A room's assignments go with the room."""
        with self._database.writing() as connection:
            delete_assignments(connection, assignments.c.used_at < since, assignments.c.room_id.is_(None))

    def begin(self, assignment_id: str, attempt: Attempt, pin: str | None) -> str:
        """A seat that has begun gets the same attempt again, and so does a student with their PIN."""
        who = attempts.c["id", "seat_id", "name", "student_number", "pin_hash"]
        with self._database.writing() as connection:
            assignment = _find(connection, assignment_id, locks=True)
            begun = connection.execute(select(*who).where(attempts.c.assignment_id == assignment_id)).all()
            if own := _begun_before(begun, attempt, pin):
                return own
            if not assignment.takes_answers:
                raise Problem("assignment_is_over", status=409)
            if len(begun) >= LIMITS.max_seats:
                raise Problem("no_seat_left", status=409, limit=LIMITS.max_seats)
            row = {"assignment_id": assignment_id, "size": _ROOM_TO_WRITE, **attempt._asdict()}
            connection.execute(insert(attempts), row | {"pin_hash": pin and _pin_hash(attempt.id, pin)})
            _grow(connection, assignment_id, len(attempt.drawn or b"") + _ROOM_TO_WRITE + BYTES_PER_ROW)
            return attempt.id

    def attempt(self, attempt_id: str) -> tuple[Assignment, Attempt]:
        query = select(*_ASSIGNMENT, *_ATTEMPT).join_from(assignments, attempts)
        with self._database.reading() as connection:
            found = connection.execute(
                query.where(attempts.c.id == (attempt_id if may_be_id(attempt_id) else ""))
            ).first()
        if found is None:
            raise Problem("unknown_attempt", status=404)
        return Assignment(*found[: len(_ASSIGNMENT)]), Attempt(*found[len(_ASSIGNMENT) :])

    def save(self, assignment_id: str, attempt: Attempt, work: bytes, progress: Headway) -> bool:
        """False if another save came first."""
        check_work_size(work)
        its = attempts.c.id == attempt.id, attempts.c.revision == attempt.revision
        with self._database.writing() as connection:
            if not _find(connection, assignment_id, locks=True).takes_answers:
                raise Problem("assignment_is_over", status=409)
            if (size := connection.scalar(select(attempts.c.size).where(*its))) is None:
                return False
            grown = max(size, len(work))
            connection.execute(
                update(attempts)
                .where(*its)
                .values(work=work, progress=progress, size=grown, revision=attempt.revision + 1)
            )
            _grow(connection, assignment_id, grown - size)
            return True

    def progress(self, assignment_id: str, token: str | None) -> list[Row[Any]]:
        query = select(*attempts.c["id", "seat_id", "name", "student_number", "progress"])
        with self._database.reading() as connection:
            found = _find(connection, assignment_id, token)
            return list(
                connection.execute(
                    query.where(attempts.c.assignment_id == found.id).order_by(attempts.c.name, attempts.c.id)
                )
            )
