"""The formats, and the one way to write any of them."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from neurode.document import Document
from neurode.engine.checkpoints import CheckpointCache
from neurode.engine.deadline import NEVER, Deadline
from neurode.exports.source import Source
from neurode.exports.view import View
from neurode.messages import listing
from neurode.operations.reading import checked
from neurode.problems import Problem
from neurode.settings import LIMITS

FormatName = Literal[
    "svg",
    "tikz",
    "latex",
    "markdown",
    "print",
    "table",
    "csv",
    "xlsx",
    "html",
    "python",
    "onnx",
    "weights",
    "results",
]


class Format(NamedTuple):
    suffix: str
    media_type: str
    writer: str
    """Named rather than imported, so that the server does not start by loading every format's library."""


FORMATS: dict[str, Format] = {
    "svg": Format("svg", "image/svg+xml", "svg:as_svg"),
    "tikz": Format("tex", "application/x-tex", "tikz:as_tikz"),
    "latex": Format("tex", "application/x-tex", "latex:as_latex"),
    "markdown": Format("md", "text/markdown", "markdown:as_markdown"),
    "print": Format("html", "text/html", "pages:as_print_page"),
    "table": Format("html", "text/html", "pages:as_table"),
    "csv": Format("csv", "text/csv", "values:as_values_csv"),
    "xlsx": Format(
        "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "workbook:as_workbook"
    ),
    "html": Format("html", "text/html", "pages:as_replay"),
    "python": Format("py", "text/x-python", "script:as_script"),
    "onnx": Format("onnx", "application/octet-stream", "onnx_model:as_onnx"),
    "weights": Format("csv", "text/csv", "weights:as_weights_csv"),
    "results": Format("csv", "text/csv", "results:as_results_csv"),
}


def export(
    document: Document,
    name: str,
    view: View | Mapping[str, Any],
    deadline: Deadline = NEVER,
    cache: CheckpointCache | None = None,
) -> bytes:
    if name not in FORMATS:
        raise Problem("unknown_export", name=name[:64], choices=listing(list(FORMATS)))
    source = Source(document, checked(View, view), deadline, cache or CheckpointCache(LIMITS.max_cache_bytes))
    content: bytes = resolve_name(f"neurode.exports.{FORMATS[name].writer}")(source)
    return content
