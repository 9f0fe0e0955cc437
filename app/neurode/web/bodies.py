"""Reading a request's body within its limit, and checking it."""

from codecs import BOM_UTF8
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError
from pydantic_core import from_json, to_json

from neurode.data.reading.formats import file_too_large
from neurode.document import Document
from neurode.problems import Problem
from neurode.settings import LIMITS
from neurode.web.calls import take_turn
from neurode.web.kept import Kept

_SMALL_BODY_BYTES = 256 * 1024
"""Up to here, a body is read sooner than a thread could take it over."""
_FORM_BYTES = 64 * 1024
"""Room in an upload for the fields beside its file."""


def _request_too_large() -> Problem:
    return Problem("request_too_large", status=413, limit=round(LIMITS.max_request_bytes / 2**20, 3))


async def _within(
    request: Request, chunks: AsyncGenerator[bytes, None], limit: int, too_large: Callable[[], Problem]
) -> AsyncGenerator[bytes, None]:
    """Starlette's own size limit answers in plain text, and the API promises problem+json."""
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large()
    size = 0
    async for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise too_large()
        yield chunk


class JsonRequest(Request):
    async def take_in(self) -> None:
        limit = LIMITS.max_request_bytes
        body = b"".join([chunk async for chunk in _within(self, self.stream(), limit, _request_too_large)])
        if self.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise Problem("not_json", status=415)
        self._body = body.removeprefix(BOM_UTF8)

    async def check(self, route: APIRoute) -> None:
        # FastAPI would validate on the event loop, but lets a finished model pass.
        if len(self._body) <= _SMALL_BODY_BYTES:
            self._json = self._read_again(route)
        elif route.path.endswith("/steps"):
            self._json = await take_turn(self, lambda: self._read_again(route))
        else:
            self._json = await take_turn(self, lambda: self._validated(self._parse(), route))

    def _read_again(self, route: APIRoute) -> object:
        """Whoever steps through a run sends the same document again and again."""
        assert route.body_field
        written, model = self._parse(), route.body_field.field_info.annotation
        if not (isinstance(written, dict) and isinstance(model, type) and issubclass(model, Document)):
            return self._validated(written, route)
        own = to_json({key: part for key, part in written.items() if key in Document.__pydantic_fields__})
        kept: Kept = self.app.state.kept
        if known := kept.document(key := sha256(own).digest()):
            with suppress(ValidationError):
                return known.as_request(model, {key: written[key] for key in written.keys() - known.own_keys})
        document: Document = self._validated(written, route)
        kept.keep_document(key, document, len(self._body))
        return document

    def _validated(self, written: object, route: APIRoute) -> Any:
        assert route.body_field
        self.app.state.kept.resolve(written)
        content, errors = route.body_field.validate(written, loc=("body",))
        if errors:
            raise RequestValidationError(errors, body=written)
        return content

    def _parse(self) -> object:
        try:
            # NaN passes here so that validation can say where it stands.
            return from_json(self._body, allow_inf_nan=True)
        except ValueError as error:
            code = "too_deep" if "recursion limit" in str(error) else "bad_json"
            raise Problem(
                code, status=400, place=str(error).rpartition(" at ")[2], cause=str(error)
            ) from None


class Upload(Request):
    def stream(self) -> AsyncGenerator[bytes, None]:
        return _within(self, super().stream(), LIMITS.max_file_bytes + _FORM_BYTES, file_too_large)

    async def take_in(self) -> None:
        """FastAPI would turn a problem that is raised while it reads the form into a plain 400."""
        if not self.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            raise Problem("not_multipart", status=415)
        await self.form(max_files=1, max_fields=20)
