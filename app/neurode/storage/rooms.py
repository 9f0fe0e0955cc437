"""Rooms, and the documents that pass through them."""

from collections.abc import Callable
from hashlib import sha256
from time import time
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from neurode.problems import Problem
from neurode.settings import LIMITS
from neurode.storage.assignments import add_assignment, delete_assignments
from neurode.storage.database import Database
from neurode.storage.keys import may_be_id, new_code, new_id
from neurode.storage.quota import BYTES_PER_ROW, check_work_size, count_growth
from neurode.storage.records import Room, RoomState
from neurode.storage.tables import assignments, room_files, rooms, seats

_SHOWN, _QUESTION = "shown", "question"
_ROOM = [rooms.c[name] for name in Room._fields]


def is_room(room_id: str) -> ColumnElement[bool]:
    return rooms.c.id == (room_id if may_be_id(room_id) else "")


def find_room(connection: Connection, which: ColumnElement[bool], *, locks: bool = False) -> Room:
    query = select(*_ROOM).where(which)
    if (found := connection.execute(query.with_for_update() if locks else query).first()) is None:
        raise Problem("unknown_room", status=404)
    return Room(*found)


def open_room(connection: Connection, room_id: str) -> Room:
    room = find_room(connection, is_room(room_id), locks=True)
    if room.state["is_closed"]:
        raise Problem("room_is_closed", status=409)
    return room


def grow_room(connection: Connection, room_id: str, growth: int) -> None:
    if growth:
        connection.execute(update(rooms).where(rooms.c.id == room_id).values(size=rooms.c.size + growth))
        count_growth(connection, growth)


def put_file(connection: Connection, room_id: str, name: str, content: bytes | None) -> None:
    its = room_files.c.room_id == room_id, room_files.c.name == name
    old_size = connection.scalar(delete(room_files).where(*its).returning(room_files.c.size)) or 0
    grow_room(connection, room_id, len(content or b"") - old_size)
    if content:
        connection.execute(
            insert(room_files), {"room_id": room_id, "name": name, "size": len(content), "content": content}
        )


def _delete(connection: Connection, which: ColumnElement[bool]) -> None:
    for room_id, size in connection.execute(
        select(rooms.c.id, rooms.c.size).where(which).with_for_update()
    ).all():
        delete_assignments(connection, assignments.c.room_id == room_id)
        connection.execute(delete(rooms).where(rooms.c.id == room_id))
        count_growth(connection, -size)


def _open_only_the_current(connection: Connection, room_id: str, state: RoomState) -> None:
    current = "" if state["is_closed"] else state["assignment"] or ""
    its = update(assignments).where(assignments.c.room_id == room_id)
    connection.execute(its.values(is_closed=assignments.c.id != current))


def change_room(
    database: Database,
    room_id: str,
    edit: Callable[[Connection, RoomState], None],
    *,
    if_closed: bool = False,
) -> Room:
    with database.writing() as connection:
        room = (
            find_room(connection, is_room(room_id), locks=True)
            if if_closed
            else open_room(connection, room_id)
        )
        edit(connection, room.state)
        changed = {"state": room.state, "revision": room.revision + 1, "used_at": time()}
        connection.execute(update(rooms).where(rooms.c.id == room.id).values(changed))
        return room._replace(revision=room.revision + 1)


class Rooms:
    """The caller has checked who may do what."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, teacher_hash: str, state: RoomState) -> Room:
        with self._database.writing() as connection:
            while connection.scalar(select(rooms.c.id).where(rooms.c.code == (code := new_code()))):
                pass
            room = Room(new_id(), code, teacher_hash, 0, state)
            connection.execute(insert(rooms), room._asdict() | {"used_at": time(), "size": 0})
            grow_room(connection, room.id, BYTES_PER_ROW)
            return room

    def find(self, room_id: str) -> Room:
        with self._database.reading() as connection:
            return find_room(connection, is_room(room_id))

    def with_code(self, code: str) -> Room:
        with self._database.reading() as connection:
            return find_room(connection, rooms.c.code == code)

    def of_teacher(self, teacher_hash: str) -> list[Room]:
        query = select(*_ROOM).where(rooms.c.token_hash == teacher_hash).order_by(rooms.c.used_at.desc())
        with self._database.reading() as connection:
            return [Room(*row) for row in connection.execute(query)]

    def is_any_in_exam(self) -> bool:
        is_open_exam = rooms.c.state["is_exam"].as_boolean(), ~rooms.c.state["is_closed"].as_boolean()
        with self._database.reading() as connection:
            return connection.scalar(select(rooms.c.id).where(*is_open_exam).limit(1)) is not None

    def set(self, room_id: str, keys: dict[str, Any]) -> Room:
        def edit(connection: Connection, state: RoomState) -> None:
            state.update(keys)  # type: ignore[typeddict-item]
            is_graded = select(assignments.c.is_graded).where(assignments.c.id == state["assignment"])
            if keys.get("is_exam") and not connection.scalar(is_graded):
                state["assignment"] = None
            _open_only_the_current(connection, room_id, state)

        return change_room(self._database, room_id, edit, if_closed=True)

    def show(self, room_id: str, document: bytes | None, place: dict[str, Any]) -> Room:
        def edit(connection: Connection, state: RoomState) -> None:
            if document:
                check_work_size(document, LIMITS.max_shown_bytes)
                put_file(connection, room_id, _SHOWN, document)
                state["document"] = sha256(document).hexdigest()[:16]
            state["place"] = place

        return change_room(self._database, room_id, edit)

    def call_back(self, room_id: str) -> Room:
        return change_room(
            self._database, room_id, lambda _, state: state.update({"calls": state["calls"] + 1})
        )

    def ask(self, room_id: str, exercise: bytes | None, answer: float = 0, decimals: int = 0) -> Room:
        """None ends the question."""

        def edit(connection: Connection, state: RoomState) -> None:
            check_work_size(exercise or b"")
            put_file(connection, room_id, _QUESTION, exercise)
            state["questions"] += 1
            asked = {
                "number": state["questions"],
                "is_revealed": False,
                "answer": answer,
                "decimals": decimals,
            }
            state["question"] = asked if exercise else None

        return change_room(self._database, room_id, edit)

    def reveal(self, room_id: str) -> Room:
        def edit(_: Connection, state: RoomState) -> None:
            if not state["question"]:
                raise Problem("no_question", status=409)
            state["question"]["is_revealed"] = True

        return change_room(self._database, room_id, edit)

    def assign(self, room_id: str, teacher_hash: str, exercise: bytes, is_graded: bool, title: str) -> Room:
        def edit(connection: Connection, state: RoomState) -> None:
            added = add_assignment(connection, exercise, is_graded, teacher_hash, room_id)
            state["assignments"].append({"id": added, "title": title})
            state["assignment"], state["question"] = added, None
            put_file(connection, room_id, _QUESTION, None)
            _open_only_the_current(connection, room_id, state)

        return change_room(self._database, room_id, edit)

    def end_assignment(self, room_id: str) -> Room:
        def edit(connection: Connection, state: RoomState) -> None:
            state["assignment"] = None
            _open_only_the_current(connection, room_id, state)

        return change_room(self._database, room_id, edit)

    def delete(self, room_id: str) -> None:
        with self._database.writing() as connection:
            _delete(connection, is_room(room_id))

    def delete_unused(self, since: float) -> None:
        with self._database.writing() as connection:
            _delete(connection, rooms.c.used_at < since)

    def file(self, room_id: str, name: str) -> bytes:
        its = room_files.c.room_id == room_id, room_files.c.name == name
        with self._database.reading() as connection:
            if not (content := connection.scalar(select(room_files.c.content).where(*its))):
                raise Problem("nothing_shown", status=404)
            return bytes(content)

    def shown(self, room_id: str) -> bytes:
        return self.file(room_id, _SHOWN)

    def question(self, room_id: str) -> tuple[dict[str, Any], bytes, list[Any]]:
        """With its exercise, and each answer's text and count once it is revealed."""
        its = room_files.c.room_id == rooms.c.id, room_files.c.name == _QUESTION
        with self._database.reading() as connection:
            # One statement, or one question could come with the next one's exercise.
            found = connection.execute(
                select(rooms.c.state, room_files.c.content).where(is_room(room_id), *its)
            ).first()
            if found is None:
                raise Problem("no_question", status=404)
            asked = found.state["question"]
            given = select(seats.c.answer, func.count()).where(
                seats.c.room_id == room_id, seats.c.question == asked["number"]
            )
            answers = list(connection.execute(given.group_by(seats.c.answer))) if asked["is_revealed"] else []
        return asked, bytes(found.content), answers
