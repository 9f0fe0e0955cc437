"""The routes' way to storage: documents in and out, off the event loop."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from threading import Lock, Thread
from time import time
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Request
from pydantic_core import from_json

from neurode.document import Document
from neurode.model.data import Data
from neurode.operations.editing import Draft
from neurode.operations.reading import checked
from neurode.problems import Problem
from neurode.settings import Settings
from neurode.storage.announcements import Announcements
from neurode.storage.records import Claim, Content, Contents, Reader
from neurode.web.kept import Kept

if TYPE_CHECKING:
    from neurode.storage.assignments import Assignments
    from neurode.storage.database import Database
    from neurode.storage.networks import Networks
    from neurode.storage.rooms import Rooms
    from neurode.storage.runs import Runs
    from neurode.storage.seats import Seats

_Result = TypeVar("_Result")
_READERS = 4
_DAY = 24 * 3600


class Store(NamedTuple):
    database: "Database"
    networks: "Networks"
    runs: "Runs"
    assignments: "Assignments"
    rooms: "Rooms"
    seats: "Seats"


def as_content(document: Document) -> Content:
    contents: Contents = {
        "title": document.title,
        "cells": len(document.network.cells),
        "synapses": len(document.network.wiring.weights),
        "rule": document.rule.kind if document.rule else None,
    }
    body = document.model_dump_json(exclude_unset=True, exclude={"data"}).encode()
    if document.data is None:
        return Content(body, contents)
    data = document.data.model_dump_json(exclude_unset=True).encode()
    return Content(body, contents, sha256(data).hexdigest(), data)


def _edited(edit: Callable[[Draft], None], read: Reader) -> Content:
    before = read(None, False).content
    draft = Draft(from_json(before.body), lambda: from_json(read(None, True).content.data or b"null"))
    edit(draft)
    after = as_content(draft.finish())
    return after if draft.touches_data else after._replace(data_digest=before.data_digest)


class Shelf:
    """Storage has threads of its own, so it neither waits for computing nor holds it up."""

    def __init__(self, settings: Settings, kept: Kept) -> None:
        self._settings, self._kept = settings, kept
        self._store: Store | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._opening = Lock()
        self._generation: int | None = None
        self._numbers: dict[tuple[str, int | None], int] = {}
        """The versions that were read in that generation of the database."""
        self._readers = CapacityLimiter(_READERS)
        # Writers would only queue in the database, and less fairly.
        self._writer = CapacityLimiter(1)
        self.announcements = Announcements()

    def open(self) -> Store:
        """SQLAlchemy and Alembic take half a second to import, which the page does not wait for."""
        with self._opening:
            if self._store is None:
                from neurode.storage import assignments, database, networks, rooms, runs, seats  # noqa: PLC0415

                opened = database.Database(self._settings)
                opened.migrate()
                parts = (
                    networks.Networks(opened),
                    runs.Runs(opened),
                    assignments.Assignments(opened),
                    rooms.Rooms(opened),
                    seats.Seats(opened),
                )
                self._store = Store(opened, *parts)
                Thread(target=opened.listen, args=[self._hear], name="listener", daemon=True).start()
            return self._store

    def _hear(self, topic: str | None) -> None:
        announce = partial(self.announcements.announce, topic) if topic else self.announcements.announce_all
        with suppress(RuntimeError):  # the loop has ended
            if self._loop:
                self._loop.call_soon_threadsafe(announce)

    async def keep_tidy(self) -> None:
        """Opens storage, and deletes what has outlived its days. Without storage the server still goes on."""
        self._loop, settings = asyncio.get_running_loop(), self._settings

        def tidy(store: Store) -> None:
            store.rooms.delete_unused(time() - settings.keep_room_days * _DAY)
            store.assignments.delete_unused(time() - settings.keep_days * _DAY)

        while True:
            try:
                await self.write(tidy)
            except Problem as problem:
                logging.getLogger("neurode").error("%s", problem)
            await asyncio.sleep(_DAY / 24)

    def close(self) -> None:
        if self._store:
            self._store.database.close()

    async def read(self, work: Callable[[Store], _Result]) -> _Result:
        return await to_thread.run_sync(lambda: work(self.open()), limiter=self._readers)

    async def write(self, work: Callable[[Store], _Result], *topics: str) -> _Result:
        def announced() -> _Result:
            store = self.open()
            with store.database.announcing(topics):
                return work(store)

        result = await to_thread.run_sync(announced, limiter=self._writer)
        for topic in topics:
            self.announcements.announce(topic)
        return result

    async def change(self, claim: Claim, make: Callable[[Reader], Content]) -> int:
        return await self.write(lambda store: store.networks.change(claim, make), claim.network_id)

    async def edit(self, claim: Claim, edit: Callable[[Draft], None]) -> int:
        return await self.change(claim, partial(_edited, edit))

    async def load(
        self, network_id: str, version: int | None = None, *, with_data: bool = True
    ) -> tuple[int, Document]:
        """What was read lately is taken from memory, and without a thread if nothing was written since."""
        generation = self._store.database.generation() if self._store else None
        if generation != self._generation:
            self._generation, self._numbers = generation, {}
        numbers = self._numbers
        if (number := numbers.get((network_id, version))) and (
            known := self._kept.document((network_id, number, with_data))
        ):
            return number, known

        def load(store: Store) -> tuple[int, Document]:
            number = store.networks.number_of(network_id, version)
            if known := self._kept.document((network_id, number, with_data)):
                return number, known
            number, content = store.networks.read(network_id, version, with_data=False)
            written: dict[str, Any] = from_json(content.body)
            if with_data and (digest := content.data_digest):
                if (data := self._kept.data(digest)) is None:
                    stored = store.networks.read(network_id, number).content.data
                    data = self._kept.keep_data(digest, checked(Data, from_json(stored or b"")))
                written["data"] = data
            document = checked(Document, written)
            self._kept.keep_document((network_id, number, with_data), document, len(content.body))
            return number, document

        number, document = await self.read(load)
        if generation is not None:
            numbers[network_id, version] = number
        return number, document


async def _shelf_of(request: Request) -> Shelf:
    shelf: Shelf = request.app.state.shelf
    return shelf


TheShelf = Annotated[Shelf, Depends(_shelf_of)]
