"""Checking JSON that did not come through a route, with the same problems as one that did."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from neurode.data.reading.formats import text_in
from neurode.document import Document
from neurode.model.data import without_collecting
from neurode.model.validation import as_problem
from neurode.problems import Problem

_Model = TypeVar("_Model", bound=BaseModel)


def checked(model: type[_Model], written: object) -> _Model:
    try:
        return model.model_validate(written)
    except ValidationError as failure:
        error = failure.errors()[0]
        raise as_problem(error, error["loc"], written) from None


def parsed(json: str | bytes) -> Any:
    """NaN passes here so that validation can say where it stands."""
    with without_collecting():
        return from_json(json, allow_inf_nan=True)


def read_document(content: bytes) -> Document:
    text = text_in(content)
    try:
        written = parsed(text)
    except ValueError as error:
        raise Problem("file_not_json", place=str(error).rpartition(" at ")[2]) from None
    return checked(Document, written)
