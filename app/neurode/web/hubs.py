"""Tells a room's followers what it shows. Each event is the whole state, so a slow one skips ahead."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from time import monotonic

from neurode.classroom.views import SECONDS_BETWEEN_SIGHTINGS, view_of
from neurode.problems import Problem
from neurode.storage.records import Assignment, Room, Seat
from neurode.web.shelf import Shelf, Store
from neurode.web.streams import event_of, ping

SECONDS_BETWEEN_LOOKS = 5
"""Also a heartbeat, by which a page knows a dead link from a quiet one."""
_STREAMS_FOR_A_SEAT = 4
_Holder = tuple[str, str]
"""A seat with its pass, since it gets another when it moves."""


def _holder_of(seat: Seat) -> _Holder:
    return seat.id, seat.token_hash


def room_with_assignments(store: Store, room_id: str) -> tuple[Room, list[Assignment]]:
    room = store.rooms.find(room_id)
    return room, store.assignments.of_room(room.id) if room.state["assignments"] else []


async def news_or_beat(news: asyncio.Event) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(news.wait(), SECONDS_BETWEEN_LOOKS)
    news.clear()


class _Hub:
    """Reads the room once for all its followers on this server."""

    def __init__(self, shelf: Shelf, room_id: str) -> None:
        self._shelf, self._room_id = shelf, room_id
        self.streams: defaultdict[_Holder, list[asyncio.Event]] = defaultdict(list)
        self.event = b""
        self.removed: set[_Holder] = set()
        self.is_over = False
        self._removals, self._next_sighting = -1, 0.0
        self.task = asyncio.create_task(self._watch())

    async def _look(self) -> None:
        room, assignments = await self._shelf.read(lambda store: room_with_assignments(store, self._room_id))
        if room.state["removals"] != self._removals:
            following = set(self.streams)
            seats = await self._shelf.read(lambda store: store.seats.of_room(self._room_id))
            self.removed = (self.removed | following) - set(map(_holder_of, seats))
            self._removals = room.state["removals"]
        self.event = event_of("room", view_of(room, assignments))

    def _wake(self) -> None:
        for streams in self.streams.values():
            for stream in streams:
                stream.set()

    async def _sight(self) -> None:
        if monotonic() > self._next_sighting:
            self._next_sighting = monotonic() + SECONDS_BETWEEN_SIGHTINGS - 1
            present = [seat_id for seat_id, _ in self.streams]
            await self._shelf.write(lambda store: store.seats.see(present))

    async def _watch(self) -> None:
        try:
            with self._shelf.announcements.listening(self._room_id, counts=False) as news:
                while not self._shelf.announcements.is_closed:
                    try:
                        await self._look()
                        self._wake()
                        await self._sight()
                    except Problem as problem:
                        # While the database is away, the followers keep what they have.
                        if problem.code == "unknown_room":
                            self.removed |= set(self.streams)
                            return
                    await news_or_beat(news)
        finally:
            self.is_over = True
            self._wake()


class Hubs:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._hubs: dict[str, _Hub] = {}

    async def follow(self, seat: Seat) -> AsyncIterator[bytes]:
        room_id, holder = seat.room_id, _holder_of(seat)
        hub = self._hubs.get(room_id)
        if hub is None or hub.is_over:
            hub = self._hubs[room_id] = _Hub(self._shelf, room_id)
        streams, told = hub.streams[holder], b""
        streams.append(woken := asyncio.Event())
        # The oldest gives way, since it is likely a sleeping phone's dead connection.
        if len(streams) > _STREAMS_FOR_A_SEAT:
            streams.pop(0).set()
        try:
            while woken in streams:
                woken.clear()
                if holder in hub.removed:
                    yield event_of("removed", {})
                if holder in hub.removed or hub.is_over:
                    return
                told, event = hub.event, ping() if hub.event == told else hub.event
                yield event
                await woken.wait()
        finally:
            if woken in streams:
                streams.remove(woken)
            if not streams and hub.streams.get(holder) is streams:
                del hub.streams[holder]
            if not hub.streams:
                hub.is_over = True
                hub.task.cancel()
                if self._hubs.get(room_id) is hub:
                    del self._hubs[room_id]
