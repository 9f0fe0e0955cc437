"""Runs of saved networks. The server keeps a version and a step number, and computes the rest again."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, suppress
from time import monotonic
from typing import Annotated, TypeVar

import anyio
from fastapi import Path, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from neurode.document import Document
from neurode.engine.deadline import Deadline
from neurode.engine.run import THE_END
from neurode.exports.formats import FormatName
from neurode.model.base import LARGEST_JSON_INTEGER
from neurode.operations.live import Live, LiveRequest, LiveRun, Progress
from neurode.operations.seeking import RunRecord, RunState, Seeker, Standing, Stepped
from neurode.operations.trace import Tracer, TraceRange, TraceStep
from neurode.problems import Problem
from neurode.storage.records import Bookmark
from neurode.web.calls import compute, reply, work_out
from neurode.web.claims import NetworkId
from neurode.web.routes.exports import AS_FILE, ViewQuery, file_reply
from neurode.web.routing import api_router
from neurode.web.shelf import Shelf, TheShelf
from neurode.web.streams import EventStream, begin_live, event_of, events_of, reports

router = api_router("Runs of a saved network", "solving", uses_storage=True)

_Result = TypeVar("_Result")
_RunId = Annotated[str, Path(description="The `id` that starting it gave.")]
_SECONDS_BETWEEN_BOOKMARKS = 1


class TracePage(TypedDict):
    """`next` is the `start` of the next page, or null after the run's last step."""

    trace: list[TraceStep]
    next: int | None


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


class StepOptions(_Options):
    count: int = Field(default=1, ge=1, le=LARGEST_JSON_INTEGER)
    explain: bool | None = None
    """Whether to work out the arithmetic. Left out, it is worked out if that is within the limit."""
    neuron: list[str] = Field(default=[], max_length=100)
    """Work out only these neurons."""

    def range_from(self, start: int) -> TraceRange:
        return TraceRange.model_construct(start=start, count=self.count, explain=self.neuron or self.explain)


class PageOptions(StepOptions):
    start: int = Field(default=0, ge=0, le=LARGEST_JSON_INTEGER)


class SeekOptions(_Options):
    step: int | None = Field(default=None, ge=0, le=LARGEST_JSON_INTEGER)
    """How many steps to have taken. Left out, the run goes to its end."""


class StreamOptions(_Options):
    steps_per_second: float | None = Field(default=None, ge=1)


def _state(run: Bookmark, standing: Standing) -> RunState:
    return {"id": run.id, "network_id": run.network_id, "version": run.version, **standing}


async def _find(shelf: Shelf, run_id: str) -> tuple[Bookmark, Document]:
    run = await shelf.read(lambda store: store.runs.find(run_id))
    return run, (await shelf.load(run.network_id, run.version))[1]


async def _seek(
    request: Request, document: Document, step: int, look: Callable[[Seeker], _Result]
) -> _Result:
    cache = request.app.state.checkpoints
    return await work_out(request, lambda deadline: look(Seeker(document, step, deadline, cache)))


async def _move(shelf: Shelf, run: Bookmark, step: int) -> Bookmark:
    return await shelf.write(lambda store: store.runs.move(run, step), run.id)


def _require(standing: Standing, step: int) -> None:
    """After a restart, replaying up to a run's place can take more than one call."""
    if standing["steps"] < step and not standing["ending"]:
        raise Problem("still_replaying", status=409, steps=standing["steps"], step=step)


@router.post("/networks/{id}/runs", response_model=RunState, status_code=201, summary="Start a run")
async def post_run(request: Request, shelf: TheShelf, id: NetworkId) -> Response:
    """At step 0 of the latest version, which it keeps to. It changes nothing in the network."""
    version, document = await shelf.load(id)
    standing = await _seek(request, document, 0, Seeker.standing)
    run = await shelf.write(lambda store: store.runs.start(id, version))
    return reply(_state(run, standing), 201)


@router.get("/runs/{run}", response_model=RunRecord, summary="Where a run stands")
async def get_run(request: Request, shelf: TheShelf, run: _RunId) -> Response:
    """With the network as trained so far, and each epoch's error."""
    found, document = await _find(shelf, run)

    def look(seeker: Seeker) -> Response:
        _require(standing := seeker.standing(), found.step)
        return reply({**_state(found, standing), **seeker.record()})

    return await _seek(request, document, found.step, look)


@router.post("/runs/{run}/step", response_model=Stepped, summary="Take steps, in detail")
async def post_step(
    request: Request, shelf: TheShelf, run: _RunId, options: Annotated[StepOptions, Query()]
) -> Response:
    found, document = await _find(shelf, run)
    tracer = Tracer(document, options.range_from(found.step))

    def look(seeker: Seeker) -> tuple[int, Response]:
        _require(standing := seeker.standing(), found.step)
        return standing["steps"], reply({**_state(found, standing), "trace": seeker.trace(tracer)})

    step, response = await _seek(request, document, found.step + options.count, look)
    await _move(shelf, found, step)
    return response


@router.post("/runs/{run}/seek", response_model=RunState, summary="Go to a step, forward or back")
async def post_seek(
    request: Request, shelf: TheShelf, run: _RunId, options: Annotated[SeekOptions, Query()]
) -> Response:
    """It stops short where a call's time is up. The same call then goes on from there."""
    found, document = await _find(shelf, run)
    step = THE_END if options.step is None else options.step
    standing = await _seek(request, document, step, Seeker.standing)
    return reply(_state(await _move(shelf, found, standing["steps"]), standing))


@router.get("/runs/{run}/trace", response_model=TracePage, summary="Read a page of steps")
async def get_trace(
    request: Request, shelf: TheShelf, run: _RunId, options: Annotated[PageOptions, Query()]
) -> Response:
    """Any of its steps, wherever the run stands. It does not move."""
    _, document = await _find(shelf, run)
    tracer, end = Tracer(document, options.range_from(options.start)), options.start + options.count

    def read_page(deadline: Deadline) -> TracePage:
        seeker = Seeker(document, end, deadline, request.app.state.checkpoints)
        _require(standing := seeker.standing(), end)
        return {"trace": seeker.trace(tracer), "next": None if standing["ending"] else end}

    return await compute(request, read_page)


@router.get("/runs/{run}/export/{format}", summary="Write a run in another format", **AS_FILE)
async def get_run_export(
    request: Request, shelf: TheShelf, run: _RunId, format: FormatName, view: ViewQuery
) -> Response:
    """A diagram or a program is of the step where the run stands, unless `step` names another."""
    found, document = await _find(shelf, run)
    step = found.step if view.step is None else view.step
    return await file_reply(request, document, format, view.model_copy(update={"step": step}))


async def _streamed(request: Request, shelf: Shelf, run: Bookmark, live: LiveRun) -> AsyncIterator[bytes]:
    step, marked = run.step, monotonic()
    with shelf.announcements.listening(run.id) as news:
        try:
            async with aclosing(reports(request, live)) as told:
                async for progress, event in told:
                    step = progress["steps"] if progress else step
                    is_due = news.is_set() or monotonic() - marked > _SECONDS_BETWEEN_BOOKMARKS
                    if is_due or (progress and "ending" in progress):
                        run, marked = await _move(shelf, run, step), monotonic()
                        news.clear()
                    if shelf.announcements.is_closed:
                        return
                    yield event
        except Problem as problem:
            step = run.step
            yield event_of("cancelled", {"code": problem.code, "detail": problem.detail()})
        finally:
            if step != run.step:
                # A reader who hangs up cancels this task, and the run is to stay where it was paused.
                with anyio.CancelScope(shield=True), suppress(Problem):
                    await _move(shelf, run, step)


@router.post(
    "/runs/{run}/stream",
    response_class=EventStream,
    responses=events_of(Progress),
    summary="Stream to the end",
)
async def post_stream(
    request: Request, shelf: TheShelf, run: _RunId, options: Annotated[StreamOptions, Query()]
) -> Response:
    """The events of `train/live`. Hanging up pauses. It ends with `cancelled` if another call interferes."""
    found, document = await _find(shelf, run)
    pace = Live(from_step=found.step, steps_per_second=options.steps_per_second)
    live = await begin_live(request, LiveRequest.model_construct(**dict(document), live=pace))
    return EventStream(_streamed(request, shelf, found, live))


@router.delete("/runs/{run}", status_code=204, summary="Cancel a run")
async def delete_run(shelf: TheShelf, run: _RunId) -> None:
    """Its stream ends, and the run is forgotten."""
    await shelf.write(lambda store: store.runs.delete(run), run)
