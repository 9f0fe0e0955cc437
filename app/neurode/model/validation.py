"""Pydantic's findings, retold as problems that name the culprit and the mend."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import to_json

from neurode.problems import Problem

_EXPECTED = {
    "float_type": "expected_number",
    "int_type": "expected_whole_number",
    "string_type": "expected_text",
    "bool_type": "expected_true_or_false",
    "list_type": "expected_list",
    "model_type": "expected_object",
    "model_attributes_type": "expected_object",
    "finite_number": "not_finite",
    "string_too_short": "empty_text",
}
_BOUNDS = {
    "greater_than": ("not_above", "gt"),
    "greater_than_equal": ("too_small", "ge"),
    "less_than": ("not_below", "lt"),
    "less_than_equal": ("too_large", "le"),
    "too_long": ("too_many_items", "max_length"),
    "too_short": ("too_few_items", "min_length"),
    "string_too_long": ("text_too_long", "max_length"),
}
_EITHER_OR: dict[str | int, str] = {
    "batch_size": "bad_batch_size",
    "truncate": "bad_batch_size",
    "explain": "bad_explain",
}


def as_problem(error: Mapping[str, Any], location: Sequence[str | int], written: object) -> Problem:
    """`location` is where pydantic found `error` in the JSON value `written`."""
    path, culprits, label = _follow(location, written)
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
    params: dict[str, Any] = {"where": (where or "JSON") + label, "value": _quote(error.get("input"))}
    kind, context = error["type"], error.get("ctx", {})
    if kind in _BOUNDS:
        code, bound = _BOUNDS[kind]
        params["limit"] = context[bound]
    elif kind == "unknown_key":
        code, params = kind, params | context
    elif kind in ("missing", "union_tag_not_found"):
        code = "missing_key" if location or kind != "missing" else "expected_object"
        params["key"] = location[-1] if location and kind == "missing" else "kind"
    elif kind == "union_tag_invalid":
        code = "unknown_choice"
        params |= {"value": _quote(context["tag"]), "choices": context["expected_tags"]}
        if not where:
            params["where"] = "kind"
    elif kind == "literal_error":
        code = "unknown_choice"
        params["choices"] = context["expected"].replace(" or ", ", ")
    else:
        code = _EXPECTED.get(kind, "invalid_value")
    if path and path[-1] in _EITHER_OR:
        code = _EITHER_OR[path[-1]]
    elif kind == "float_type" and type(error["input"]) is int:
        code = "not_finite"
    return Problem(code, **culprits, **params)


def _follow(location: Sequence[str | int], written: object) -> tuple[list[str | int], dict[str, Any], str]:
    """Walk to the fault, skipping the names that pydantic gives to the members of a union."""
    path: list[str | int] = []
    culprits: dict[str, Any] = {}
    label = ""
    for part in location:
        if isinstance(written, dict) and part in written:
            written = written[part]
        elif isinstance(written, list) and isinstance(part, int) and part < len(written):
            written = written[part]
            if path[-1:] in (["inputs"], ["targets"]) and "blocks" not in path:
                culprits["rows"] = [part]
            elif path[-1:] == ["synapses"] and isinstance(written, dict):
                culprits["synapses"] = [part]
                label = f" ({written.get('source', '?')!s:.64} → {written.get('target', '?')!s:.64})"
            elif path[-1:] == ["cells"] and isinstance(written, dict) and isinstance(written.get("id"), str):
                culprits["cells"] = [written["id"][:64]]
                label = f" ({written['id']:.64})"
        else:
            continue
        path.append(part)
    return path, culprits, label


def _quote(value: object) -> str:
    if isinstance(value, list | dict):
        return "[…]" if isinstance(value, list) else "{…}"
    text = to_json(value[:41] if isinstance(value, str) else value, fallback=lambda _: "?").decode()
    return text if len(text) <= 40 else f"{text[:40]}…"
