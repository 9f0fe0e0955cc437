"""The application, put together."""

from asyncio import Semaphore, create_task
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from pydantic import TypeAdapter

from neurode.classroom.fairness import Allowances
from neurode.engine.checkpoints import CheckpointCache
from neurode.settings import LIMITS, Settings
from neurode.templating import BUILT
from neurode.web.access import PASS_HEADER, Gate
from neurode.web.echoes import Echoes
from neurode.web.errors import ProblemReply, answer_errors_as_problems
from neurode.web.guard import Guard
from neurode.web.hubs import Hubs
from neurode.web.kept import Kept
from neurode.web.kernels import Kernels
from neurode.web.routes import (
    assignments,
    builders,
    data,
    exercises,
    exports,
    files,
    health,
    inspection,
    lessons,
    library,
    live,
    network_parts,
    networks,
    pages,
    rooms,
    runs,
    saved_computing,
    saved_runs,
    seats,
)
from neurode.web.shelf import Shelf

_COMPUTING = runs, live, inspection, builders, files, data, library, exports, exercises, lessons
_STORING = networks, saved_computing, network_parts, saved_runs, assignments, rooms, seats
_READERS = 2
_WRONG_PINS = 10
_DESCRIPTION = """Run and train neural networks, with every calculation worked out.
Open a call and press **Execute** to send its example to this server."""


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.kernels.start()
    chores = [create_task(app.state.shelf.keep_tidy())]
    if app.state.gate:
        chores.append(create_task(app.state.gate.strain.watch()))
    yield
    for chore in chores:
        chore.cancel()
    app.state.shelf.close()


class _Neurode(FastAPI):
    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        schema["components"]["schemas"]["ProblemReply"] = TypeAdapter(ProblemReply).json_schema()
        described = "A teacher's key, or the `token` that joining gave."
        schema["components"]["securitySchemes"]["pass"] = {
            "type": "apiKey",
            "in": "header",
            "name": PASS_HEADER,
            "description": described,
        }
        return schema


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    app = _Neurode(
        title="Neurode",
        version=health.VERSION,
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        telemetry={"tracing": False, "metrics": False, "logs": False},
        separate_input_output_schemas=False,
    )
    app.state.settings = settings
    app.state.kernels = Kernels()
    app.state.checkpoints = CheckpointCache(LIMITS.max_cache_bytes // 2)
    app.state.kept = Kept(LIMITS.max_cache_bytes)
    app.state.reading_turns = Semaphore(_READERS)
    app.state.shelf = Shelf(settings, app.state.kept)
    app.state.gate = Gate(settings, app.state.shelf) if settings.classroom else None
    app.state.echoes = Echoes() if settings.classroom else None
    app.state.wrong_pins = Allowances(_WRONG_PINS, per_second=1 / 60)
    app.state.hubs = Hubs(app.state.shelf)
    # `include_router` would try each router in turn on every call, which takes a third of a small one.
    for resource in (*_COMPUTING, *_STORING, health, pages):
        app.routes.extend(resource.router.routes)
    app.mount("/assets", GZipMiddleware(StaticFiles(directory=BUILT / "assets"), compresslevel=5))
    answer_errors_as_problems(app)
    if settings.allowed_origin:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=[origin.rstrip("/") for origin in settings.allowed_origin],
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["ETag", "Location", "Content-Disposition", "Retry-After"],
        )
    app.add_middleware(Guard, settings=settings)
    return app
