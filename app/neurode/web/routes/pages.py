"""The workbench, the embedded player and the API page."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from fastapi.templating import Jinja2Templates

from neurode.messages import catalogue
from neurode.templating import BUILT, TEMPLATES
from neurode.web.calls import language_of
from neurode.web.routing import bare_router

router = bare_router("anyone", include_in_schema=False)
_templates = Jinja2Templates(env=TEMPLATES)


def _chunks(manifest: dict[str, Any], name: str) -> Iterator[dict[str, Any]]:
    for imported in manifest[name].get("imports", []):
        yield from _chunks(manifest, imported)
    yield manifest[name]


def _page(request: Request, template: str, entry: str) -> Response:
    chunks = list(_chunks(json.loads((BUILT / "manifest.json").read_bytes()), entry))
    language = language_of(request)
    context = {
        "language": language,
        "words": catalogue(language),
        "script": chunks[-1]["file"],
        "styles": [sheet for chunk in chunks for sheet in chunk.get("css", [])],
    }
    headers = {"Cache-Control": "no-cache", "Vary": "Accept-Language"}
    return _templates.TemplateResponse(request, template, context, headers=headers)


@router.get("/")
@router.get("/embed")
def workbench(request: Request) -> Response:
    return _page(request, "workbench.html", "static/main.tsx")


@router.get("/n/{id}")
def short_link(request: Request, id: str) -> Response:
    return RedirectResponse(f"../#{urlencode({**request.query_params, 'n': id})}")


@router.get("/docs")
def api_page(request: Request) -> Response:
    return _page(request, "api.html", "static/api-page.ts")
