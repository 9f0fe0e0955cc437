"""Whether the server is up."""

from importlib.metadata import version
from typing import Literal

from fastapi import Request
from typing_extensions import TypedDict

from neurode.classroom.door import LOOPBACK, addresses
from neurode.web.kernels import KernelStatus
from neurode.web.routing import API, bare_router
from neurode.web.streams import open_streams

router = bare_router("anyone", tags=["Server"])
VERSION = version("neurode")


class Health(TypedDict):
    """`address` is for others to use, where the caller's own would lead them to their own computers."""

    status: Literal["ok"]
    version: str
    kernels: KernelStatus
    live_runs: int
    is_classroom: bool
    is_compiling: bool
    address: str | None


@router.get(f"{API}/healthz", include_in_schema=False)
@router.get("/healthz", summary="Is the server up?")
async def get_health(request: Request) -> Health:
    """Until `kernels` is `ready`, calls that compute wait, and the wait is not counted."""
    settings = request.app.state.settings
    is_private = request.url.hostname in LOOPBACK and bool(
        settings.public_url or settings.listens_on not in LOOPBACK
    )
    return {
        "status": "ok",
        "version": VERSION,
        "kernels": request.app.state.kernels.status,
        "live_runs": open_streams(),
        "is_classroom": request.app.state.gate is not None,
        "is_compiling": request.app.state.kernels.is_compiling,
        "address": addresses(settings, request.scope["server"][1])[0] if is_private else None,
    }
