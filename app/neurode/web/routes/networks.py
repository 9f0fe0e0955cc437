"""Saved networks as wholes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import Header, Path, Request, Response

from neurode.document import Document
from neurode.problems import Problem
from neurode.settings import LIMITS
from neurode.storage.records import Content, Version
from neurode.web.access import needs
from neurode.web.calls import reply, take_turn
from neurode.web.claims import NetworkId, Owner, Saved, Writer, saved_reply, tagged, versions_in
from neurode.web.routing import api_router
from neurode.web.samples import EXAMPLE_3, body
from neurode.web.shelf import Shelf, TheShelf, as_content
from neurode.web.streams import SECONDS_BETWEEN_PINGS, EventStream, event_of, events_of, ping

router = api_router("Saved networks", "holder", uses_storage=True)

_DOCUMENT = body({"Example 3": EXAMPLE_3})
_VersionNumber = Annotated[int, Path(ge=1, lt=2**31, openapi_examples={"The first": {"value": 1}})]


class Created(Saved):
    """The token is given only here. The server keeps its hash."""

    edit_token: str


async def _create(request: Request, shelf: Shelf, content: Content) -> Response:
    claim = await shelf.write(lambda store: store.networks.create(content))
    response = tagged(reply(Created(id=claim.network_id, version=1, edit_token=claim.token), 201), 1)
    response.headers["Location"] = request.url_for("get_network", id=claim.network_id).path
    response.headers["Cache-Control"] = "no-store"
    return response


def _document_reply(version: int, content: Content) -> Response:
    return tagged(Response(content.whole(), media_type="application/json"), version)


@router.post(
    "/networks",
    response_model=Created,
    status_code=201,
    summary="Save a document",
    openapi_extra=needs("solving"),
)
async def post_network(
    request: Request, shelf: TheShelf, content: Annotated[Document, _DOCUMENT]
) -> Response:
    """Whoever has the `id` can read it. To change it, give the `edit_token` under **Authorize**."""
    return await _create(request, shelf, await take_turn(request, lambda: as_content(content)))


@router.get(
    "/networks/{id}",
    response_model=Document,
    responses={304: {"description": "It is still at the version in If-None-Match."}},
    summary="Read a saved document",
)
async def get_network(
    shelf: TheShelf, id: NetworkId, if_none_match: Annotated[str, Header()] = ""
) -> Response:
    """Its ETag is its version in quotes."""
    if if_none_match:
        version, known = await shelf.read(lambda s: s.networks.latest_version(id)), versions_in(if_none_match)
        if known is None or version in known:
            return tagged(Response(status_code=304), version)
    return await shelf.read(lambda store: _document_reply(*store.networks.read(id)))


@router.put("/networks/{id}", response_model=Saved, summary="Replace a saved document")
async def put_network(
    request: Request, shelf: TheShelf, claim: Writer, content: Annotated[Document, _DOCUMENT]
) -> Response:
    encoded = await take_turn(request, lambda: as_content(content))
    return saved_reply(claim, await shelf.change(claim, lambda _: encoded))


@router.delete("/networks/{id}", status_code=204, summary="Delete a network with its versions and runs")
async def delete_network(shelf: TheShelf, claim: Writer) -> None:
    await shelf.write(lambda store: store.networks.delete(claim), claim.network_id)


@router.post(
    "/networks/{id}/fork",
    response_model=Created,
    status_code=201,
    summary="Save a copy",
    openapi_extra=needs("solving"),
)
async def post_fork(request: Request, shelf: TheShelf, id: NetworkId) -> Response:
    """It has an id and a token of its own, and none of the earlier versions."""
    return await _create(request, shelf, await shelf.read(lambda store: store.networks.read(id).content))


@router.get("/networks/{id}/versions", response_model=list[Version], summary="List its versions")
async def get_versions(shelf: TheShelf, claim: Owner) -> Response:
    """The latest first. They take the token, since they may hold what has been taken out."""
    return reply(await shelf.read(lambda store: store.networks.history(claim)))


@router.get("/networks/{id}/versions/{version}", response_model=Document, summary="Read an earlier version")
async def get_version(shelf: TheShelf, claim: Owner, version: _VersionNumber) -> Response:
    return await shelf.read(lambda store: _document_reply(*store.networks.read_earlier(claim, version)))


@router.post("/networks/{id}/versions/{version}/restore", response_model=Saved, summary="Restore a version")
async def post_restore(shelf: TheShelf, claim: Writer, version: _VersionNumber) -> Response:
    """It becomes a new version, so what it replaces can be restored too."""
    return saved_reply(claim, await shelf.change(claim, lambda read: read(version, False).content))


async def _versions_as_saved(shelf: Shelf, network_id: str) -> AsyncIterator[bytes]:
    told = 0
    with shelf.announcements.listening(network_id) as news:
        while not shelf.announcements.is_closed:
            news.clear()
            try:
                version = await shelf.read(lambda store: store.networks.latest_version(network_id))
            except Problem as problem:
                if problem.code == "unknown_network":
                    yield event_of("deleted", Saved(id=network_id, version=told))
                return
            yield ping() if version == told else event_of("saved", Saved(id=network_id, version=version))
            told = version
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), SECONDS_BETWEEN_PINGS)


@router.get(
    "/networks/{id}/events",
    response_class=EventStream,
    responses=events_of(Saved),
    summary="Watch for changes",
)
async def get_events(shelf: TheShelf, id: NetworkId) -> Response:
    """A `saved` event now and after each change, and `deleted` at the end. Quick changes may share one."""
    if shelf.announcements.count >= LIMITS.max_watchers:
        raise Problem("too_many_watchers", status=429, limit=LIMITS.max_watchers)
    await shelf.read(lambda store: store.networks.latest_version(id))
    return EventStream(_versions_as_saved(shelf, id))
