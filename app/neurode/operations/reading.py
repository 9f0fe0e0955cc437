"""Checking JSON that did not come through a route, with the same problems as one that did."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from neurode.data.reading.formats import text_in
from neurode.document import Document
from neurode.model.validation import as_problem
from neurode.problems import Problem

_Model = TypeVar("_Model", bound=BaseModel)


def checked(model: type[_Model], written: object) -> _Model:
    try:
        return model.model_validate(written)
    except ValidationError as failure:
        error = failure.errors()[0]
        raise as_problem(error, error["loc"], written) from None


def read_document(content: bytes) -> Document:
    text = text_in(content)
    try:
        # NaN passes here so that validation can say where it stands.
        written = from_json(text, allow_inf_nan=True)
    except ValueError as error:
        raise Problem("file_not_json", place=str(error).rpartition(" at ")[2]) from None
    return checked(Document, written)
