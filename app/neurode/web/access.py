"""Who may call what. Each route states its rule, and the rule is checked before the body is read."""

from asyncio import Event, Lock
from contextlib import AbstractContextManager, nullcontext
from time import monotonic
from typing import Any, Literal

from fastapi import Request

from neurode.classroom.door import teacher_keys
from neurode.classroom.fairness import Allowances, Caller, Fairness
from neurode.classroom.strain import Strain
from neurode.problems import Problem
from neurode.settings import Settings
from neurode.storage.keys import hash_of
from neurode.storage.records import Seat
from neurode.web.shelf import Shelf

Access = Literal["anyone", "drawing", "solving", "holder", "teacher", "host", "student", "member"]
"""`drawing` is open to anyone within their share, and so is `solving`, except during an exam.

`holder` takes an id or a token that storage checks. `host` is the room's own teacher, `student` one with
a seat in it, and `member` either.
"""
_WITH_A_PASS = ("teacher", "host", "student", "member")
PASS_HEADER = "Neurode-Pass"
SEATS_TOPIC = "seats"
"""Announced when a pass stops being valid, or an exam begins or ends."""
_SECONDS_TO_TRUST = 30
"""In case an announcement from another server is lost."""
_WRONG_CODES, _WRONG_CODES_PER_SECOND = 120, 1


def needs(access: Access) -> dict[str, Any]:
    """A route's `openapi_extra`."""
    return {"x-access": access} | ({"security": [{"pass": []}]} if access in _WITH_A_PASS else {})


class Gate:
    """A server has one only in classroom mode."""

    def __init__(self, settings: Settings, shelf: Shelf) -> None:
        self._shelf, self._teachers = shelf, set(map(hash_of, teacher_keys(settings)))
        self.fairness, self.strain = Fairness(), Strain()
        self.wrong_codes = Allowances(_WRONG_CODES, _WRONG_CODES_PER_SECOND)
        self._news: Event = shelf.announcements.listen_for_good(SEATS_TOPIC)
        self._known: dict[str, Any] = {}
        self._trusted_until, self._looking_up = 0.0, Lock()

    def _memory(self) -> dict[str, Any]:
        """A read that was overtaken by news writes to the memory that is gone."""
        if self._news.is_set() or monotonic() > self._trusted_until:
            self._news.clear()
            self._known, self._trusted_until = {}, monotonic() + _SECONDS_TO_TRUST
        return self._known

    async def _seat(self, digest: str) -> Seat | None:
        if digest not in (known := self._memory()):
            # The whole class is about to ask the same.
            async with self._looking_up:
                if digest not in (known := self._memory()):
                    known |= await self._shelf.read(lambda store: store.seats.classmates_of(digest))
        return known.get(digest)

    async def _is_exam(self) -> bool:
        known = self._memory()
        if "exam" not in known:
            known["exam"] = await self._shelf.read(lambda store: store.rooms.is_any_in_exam())
        return bool(known["exam"])

    async def _host_of(self, room_id: str) -> str:
        known, key = self._memory(), f"host {room_id}"
        if key not in known:
            known[key] = (await self._shelf.read(lambda store: store.rooms.find(room_id))).token_hash
        return str(known[key])

    async def admit(self, request: Request, access: Access) -> Caller:
        given = request.headers.get(PASS_HEADER, "")
        request.state.pass_hash = digest = hash_of(given)
        is_teacher = digest in self._teachers
        request.state.seat = seat = await self._seat(digest) if given and not is_teacher else None
        room_id = request.path_params.get("room", "")
        if access == "solving" and not is_teacher and await self._is_exam():
            raise Problem("exam_is_on", status=403)
        if access in _WITH_A_PASS:
            if not is_teacher and not seat:
                raise Problem("pass_needed", status=401)
            is_student = bool(seat and seat.room_id == room_id)
            is_host = is_teacher and bool(room_id) and await self._host_of(room_id) == digest
            if not {
                "teacher": is_teacher,
                "host": is_host,
                "student": is_student,
                "member": is_host or is_student,
            }[access]:
                raise Problem("not_for_you", status=403)
        if seat:
            return Caller(seat.id, seat.room_id)
        return Caller(digest, "teachers", True) if is_teacher else Caller(address_of(request), "lobby")


def address_of(request: Request) -> str:
    return request.client.host if request.client else "unknown"


async def admission(request: Request, access: Access) -> AbstractContextManager[None]:
    """A context for the request, once it has been let in."""
    gate: Gate | None = request.app.state.gate
    if gate is None:
        if access in _WITH_A_PASS:
            raise Problem("no_classroom", status=404)
        return nullcontext()
    if access == "anyone" and request.method == "GET" and PASS_HEADER not in request.headers:
        return nullcontext()
    request.state.caller = caller = await gate.admit(request, access)
    # A class that has not joined yet may share one address.
    return nullcontext() if access == "anyone" else gate.fairness.admitted(caller)
