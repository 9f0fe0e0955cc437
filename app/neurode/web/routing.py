"""The way of a call to its route: admission, its body, and a reply that a classmate has had already."""

from collections.abc import Callable, Coroutine
from inspect import signature
from typing import Any

from fastapi import APIRouter, Request, Response, params
from fastapi.routing import APIRoute

from neurode.web.access import Access, admission, needs
from neurode.web.bodies import JsonRequest, Upload
from neurode.web.errors import MEDIA_TYPE

API = "/api/v1"
_PROBLEM = {"content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/ProblemReply"}}}}
_REFUSAL = {"description": "What is wrong, and how to mend it.", **_PROBLEM}
_FAILURE = {"description": "Storage is full or out of order. Nothing was changed.", **_PROBLEM}
_SHARED = ("/train", "/steps", "/forward", "/evaluate", "/maps", "/surface", "/inspect", "/separability")
_PICTURES = ("/maps", "/surface")


def _has_no_body(request: Request) -> bool:
    return request.headers.get("content-length", "0") == "0" and "transfer-encoding" not in request.headers


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        assert self.openapi_extra
        handle, access = super().get_route_handler(), self.openapi_extra["x-access"]
        is_upload = bool(self.body_field and isinstance(self.body_field.field_info, params.Form))
        may_be_empty = bool(self.body_field and not self.body_field.field_info.is_required())
        takes_only_body = list(signature(self.endpoint).parameters) == ["request", "content"]
        path = self.path.removeprefix(API)

        async def answer(request: JsonRequest) -> Response:
            if (gate := request.app.state.gate) and access == "solving":
                gate.strain.spare(request.state.caller, is_picture=path in _PICTURES)
            await request.check(self)
            # FastAPI's own handler would have nothing left to do, and adds a tenth to a step.
            return await (
                self.endpoint(request, await request.json()) if takes_only_body else handle(request)
            )

        async def admit_and_answer(request: Request) -> Response:
            with await admission(request, access):
                if not self.body_field or (may_be_empty and _has_no_body(request)):
                    return await handle(request)
                taken = (Upload if is_upload else JsonRequest)(request.scope, request.receive)
                await taken.take_in()
                if not isinstance(taken, JsonRequest):
                    return await handle(taken)
                if path in _SHARED and (echoes := request.app.state.echoes):
                    shared: Response = await echoes.answer(taken, lambda: answer(taken))
                    return shared
                return await answer(taken)

        return admit_and_answer


class _Router(APIRouter):
    access: Access

    def add_api_route(self, *args: Any, openapi_extra: dict[str, Any] | None = None, **keys: Any) -> None:
        super().add_api_route(*args, openapi_extra=openapi_extra or needs(self.access), **keys)


def bare_router(access: Access, **options: Any) -> APIRouter:
    """`access` holds for each route that does not say what it `needs`."""
    router = _Router(route_class=_Route, generate_unique_id_function=lambda route: route.name, **options)
    router.access = access
    return router


def api_router(tag: str, access: Access, *, uses_storage: bool = False) -> APIRouter:
    responses = {"4XX": _REFUSAL, "5XX": _FAILURE} if uses_storage else {"4XX": _REFUSAL}
    return bare_router(access, prefix=API, tags=[tag], responses=responses)
