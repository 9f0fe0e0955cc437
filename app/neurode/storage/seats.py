"""Students' seats in a room."""

from collections.abc import Collection
from time import time

from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select, update

from neurode.problems import Problem
from neurode.settings import LIMITS
from neurode.storage.database import Database
from neurode.storage.keys import bare_number, device_number, may_be_id, new_id
from neurode.storage.namesakes import Named, could_be, free_name, has_number, is_named_after, same_number
from neurode.storage.quota import BYTES_PER_ROW, check_work_size
from neurode.storage.records import Room, RoomState, Seat
from neurode.storage.rooms import change_room, find_room, grow_room, is_room, open_room, put_file
from neurode.storage.tables import attempts, seats

_SEAT = [seats.c[name] for name in Seat._fields]


def _is_seat(room_id: str, seat_id: str) -> ColumnElement[bool]:
    return (seats.c.room_id == room_id) & (seats.c.id == (seat_id if may_be_id(seat_id) else ""))


def _with_pass(connection: Connection, token_hash: str) -> Seat | None:
    found = connection.execute(select(*_SEAT).where(seats.c.token_hash == token_hash)).first()
    return Seat(*found) if found else None


def _of_room(connection: Connection, room_id: str) -> list[Seat]:
    query = select(*_SEAT).where(seats.c.room_id == room_id).order_by(seats.c.joined_at)
    return [Seat(*row) for row in connection.execute(query)]


def _drop_asking(connection: Connection, room_id: str, token_hash: str) -> None:
    asked = update(seats).where(seats.c.room_id == room_id, seats.c.asking_hash == token_hash)
    connection.execute(asked.values(asking_hash=None, asking_name="", asking_number=""))


def _take_request(connection: Connection, room_id: str, seat_id: str, device: str) -> Seat:
    """The seat as it was while that device asked for it."""
    found = connection.execute(select(*_SEAT).where(_is_seat(room_id, seat_id))).first()
    if not (found and (asking := found.asking_hash) and device_number(asking) == device):
        raise Problem("seat_not_asked_for", status=409)
    _drop_asking(connection, room_id, asking)
    return Seat(*found)


def _add(connection: Connection, room: Room, student: Named, token_hash: str, names: list[str]) -> Seat:
    if room.state["is_closed"] or room.state["is_locked"]:
        raise Problem("room_is_closed" if room.state["is_closed"] else "room_is_locked", status=409)
    if len(names) >= LIMITS.max_seats:
        raise Problem("no_seat_left", status=409, limit=LIMITS.max_seats)
    seat = Seat(new_id(), room.id, free_name(student.name, names), student.student_number, token_hash, time())
    connection.execute(insert(seats), seat._asdict() | {"joined_at": time()})
    grow_room(connection, room.id, BYTES_PER_ROW)
    return seat


class Seats:
    """The caller has checked who may do what."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def join(self, room_id: str, student: Named, token_hash: str) -> tuple[Seat, bool]:
        """The student's seat, and whether it may `move` without the teacher's consent.

        If another pass has the seat, this one asks for it. The same pass always gets the same seat.
        """
        with self._database.writing() as connection:
            room = find_room(connection, is_room(room_id), locks=True)
            if known := _with_pass(connection, token_hash):
                if known.room_id != room.id:
                    raise Problem("pass_in_use", status=409)
                return known, False
            taken, is_shut = _of_room(connection, room.id), room.state["is_locked"] or room.state["is_closed"]
            _drop_asking(connection, room.id, token_hash)
            if earlier := could_be(taken, student):
                first, ids = earlier[0], [each.id for each in earlier]
                is_guarded = is_shut or connection.scalar(select(exists().where(attempts.c.seat_id.in_(ids))))
                if is_guarded or same_number(first, student):
                    said = {"asking_name": student.name, "asking_number": student.student_number}
                    asked = update(seats).where(seats.c.id.in_(ids))
                    connection.execute(asked.values(asking_hash=token_hash, **said))
                    return first, not is_guarded and is_named_after(first, student)
            for each in taken:
                # This student asked under another name, and must not pass their number on to that seat.
                if each.asking_hash and has_number(student, each.asking_number):
                    _drop_asking(connection, room.id, each.asking_hash)
            return _add(connection, room, student, token_hash, [each.name for each in taken]), False

    def move(self, room_id: str, seat_id: str, device: str) -> Room:
        """To the device that asks for it. The one that had it loses the room, and the keys to its sheets."""

        def edit(connection: Connection, state: RoomState) -> None:
            seat = _take_request(connection, room_id, seat_id, device)
            if _with_pass(connection, seat.asking_hash or ""):
                raise Problem("seat_not_asked_for", status=409)
            number = seat.student_number if bare_number(seat.student_number) else seat.asking_number
            its = update(seats).where(seats.c.id == seat_id)
            connection.execute(
                its.values(token_hash=seat.asking_hash, student_number=number, left_at_call=None)
            )
            for attempt in connection.scalars(
                select(attempts.c.id).where(attempts.c.seat_id == seat_id)
            ).all():
                sheet = update(attempts).where(attempts.c.id == attempt)
                connection.execute(sheet.values(id=new_id(), student_number=number))
            state["removals"] += 1

        return change_room(self._database, room_id, edit, if_closed=True)

    def decline(self, room_id: str, seat_id: str, device: str) -> Room:
        def edit(connection: Connection, _: RoomState) -> None:
            _take_request(connection, room_id, seat_id, device)

        return change_room(self._database, room_id, edit, if_closed=True)

    def remove(self, room_id: str, seat_id: str) -> Room:
        def edit(connection: Connection, state: RoomState) -> None:
            if not connection.execute(delete(seats).where(_is_seat(room_id, seat_id))).rowcount:
                raise Problem("unknown_seat", status=404)
            put_file(connection, room_id, seat_id, None)
            state["removals"] += 1

        return change_room(self._database, room_id, edit, if_closed=True)

    def with_pass(self, token_hash: str) -> Seat | None:
        with self._database.reading() as connection:
            return _with_pass(connection, token_hash)

    def classmates_of(self, token_hash: str) -> dict[str, Seat]:
        """Every seat of that pass's room, by the hash of its pass."""
        with self._database.reading() as connection:
            own = _with_pass(connection, token_hash)
            return {seat.token_hash: seat for seat in _of_room(connection, own.room_id)} if own else {}

    def of_room(self, room_id: str) -> list[Seat]:
        with self._database.reading() as connection:
            return _of_room(connection, room_id)

    def see(self, seat_ids: Collection[str]) -> None:
        # A seat that is being written is left for the next time, so that two servers cannot deadlock.
        free = (
            select(seats.c.id)
            .where(seats.c.id.in_(seat_ids))
            .with_for_update(skip_locked=True, key_share=True)
        )
        with self._database.writing() as connection:
            connection.execute(update(seats).where(seats.c.id.in_(free)).values(seen_at=time()))

    def report(self, seat: Seat, is_following: bool, document: bytes | None) -> None:
        with self._database.writing() as connection:
            calls = open_room(connection, seat.room_id).state["calls"]
            its = update(seats).where(seats.c.id == seat.id)
            if (
                connection.execute(its.values(left_at_call=None if is_following else calls)).rowcount
                and document
            ):
                check_work_size(document)
                put_file(connection, seat.room_id, seat.id, document)

    def answer(self, seat: Seat, question: int, text: str) -> None:
        """A seat has one answer, so one that is sent twice counts once."""
        with self._database.writing() as connection:
            asked = open_room(connection, seat.room_id).state["question"]
            if not asked or asked["number"] != question or asked["is_revealed"]:
                raise Problem("question_is_over", status=409)
            connection.execute(
                update(seats).where(seats.c.id == seat.id).values(question=question, answer=text)
            )
