"""What all parts of a document share."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

LARGEST_JSON_INTEGER = 2**53 - 1


class Part(BaseModel):
    """An immutable JSON object in which a typo, a NaN or a number in quotes is an error."""

    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        # Python 3.11's own is slower, and makes all objects of a class wait for one lock.
        ignored_types=(cached_property,),
    )

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_key(cls, written: Any) -> Any:
        # `extra="forbid"` alone would list a million stray keys, and none of the right ones.
        if isinstance(written, dict) and not written.keys() <= cls.__pydantic_fields__.keys():
            key = next(key for key in written if key not in cls.__pydantic_fields__)
            context = {"key": str(key)[:64], "known": ", ".join(cls.__pydantic_fields__)}
            raise PydanticCustomError("unknown_key", "Unknown key {key}; use one of {known}", context)
        return written


def _drop_zero_fraction(value: object) -> object:
    # JSON has one kind of number, so 1e6 epochs is a whole number.
    return int(value) if isinstance(value, float) and value.is_integer() else value


WHOLE = BeforeValidator(_drop_zero_fraction)
Natural = Annotated[int, Field(ge=0, le=LARGEST_JSON_INTEGER), WHOLE]
Positive = Annotated[int, Field(ge=1, le=LARGEST_JSON_INTEGER), WHOLE]
