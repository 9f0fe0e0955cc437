"""A table of numbers and text as a request holds it, and its columns."""

from collections import Counter
from dataclasses import dataclass
from operator import length_hint
from typing import Annotated, Any, Literal, Self
from unicodedata import normalize

import numpy as np
from propcache.api import cached_property
from pydantic import Field, model_validator

from neurode.data.reading.table import Fault
from neurode.messages import listing
from neurode.model.base import Floats, Integers, Natural, Part
from neurode.problems import Problem, refuse_above
from neurode.settings import LIMITS

Value = float | str | None
LONGEST_NAME = 80
"""What a cell's `column` can hold."""
NO_CLASS = -1


def name_of(value: float | str) -> str:
    """A value as the name of a class or a column."""
    if isinstance(value, str):
        return " ".join(value.split())[:LONGEST_NAME]
    return repr(value + 0.0).removesuffix(".0")


def folded(name: str) -> str:
    """Equal for names that differ only by letter case or spacing."""
    return "".join(normalize("NFKC", name).casefold().split())


@dataclass(frozen=True)
class Classes:
    names: list[str]
    codes: Integers
    """Each row's place in `names`, or `NO_CLASS`."""
    spellings: dict[str, list[str]]
    """The other ways in which a class was written."""


@dataclass(frozen=True, eq=False)
class Series:
    """One column, which can be read as numbers or as classes."""

    name: str
    values: tuple[Value, ...]
    kind: Literal["number", "text"] | None = None

    @cached_property
    def has_text(self) -> bool:
        return str in set(map(type, self.values))

    @property
    def is_text(self) -> bool:
        return self.has_text and self.kind != "number"

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a row has no number."""
        values = self.values
        if self.has_text:
            values = tuple(None if isinstance(value, str) else value for value in values)
        return np.array(values, dtype=np.float64)

    @cached_property
    def classes(self) -> Classes:
        """Numbers in their order, then text by alphabet. A class takes its most frequent spelling."""
        alike: dict[str, list[float | str]] = {}
        for value, _ in Counter(self.values).most_common():
            if value is not None and (key := folded(name_of(value))):
                alike.setdefault(key, []).append(value)
        groups = sorted(alike.values(), key=lambda group: _order(group[0]))
        places: dict[Value, int] = {value: place for place, group in enumerate(groups) for value in group}
        return Classes(
            [name_of(group[0]) for group in groups],
            np.array([places.get(value, NO_CLASS) for value in self.values], dtype=np.int64),
            {name_of(first): [str(other) for other in others] for first, *others in groups if others},
        )


def _order(value: float | str) -> tuple[bool, float | str]:
    return (True, folded(value)) if isinstance(value, str) else (False, value)


class Heading(Part):
    name: str
    kind: Literal["number", "text"] | None = None
    """Without it, a column that holds any text is text."""
    letter: str | None = None
    missing: Natural | None = None


class ValueTable(Part):
    """The reply of `data/parse` fits as it is. Only `columns` and `rows` are needed."""

    columns: Annotated[list[Heading], Field(max_length=LIMITS.max_cells, fail_fast=True)]
    rows: Annotated[list[Annotated[list[Value], Field(fail_fast=True)]], Field(fail_fast=True)]
    row_numbers: Annotated[list[Natural], Field(fail_fast=True)] | None = None
    """How messages name the rows. Without it they count from 1."""
    row_count: Natural | None = None
    reading: dict[str, Any] = {}
    faults: Annotated[list[Fault], Field(fail_fast=True)] = []
    fault_count: Natural = 0
    left_out: list[Any] = []
    notes: list[Any] = []

    @model_validator(mode="before")
    @classmethod
    def _check_size(cls, written: Any) -> Any:
        if isinstance(written, dict) and isinstance(rows := written.get("rows"), list):
            refuse_above(LIMITS.max_data_values, "too_much_data", max(len(rows), sum(map(length_hint, rows))))
        return written

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        count, width = len(self.rows), len(self.columns)
        if not count or not width:
            raise Problem("table_is_empty")
        if (self.row_count or 0) > count:
            raise Problem("table_is_cut", count=count, total=self.row_count or 0)
        if self.row_numbers is not None and len(self.row_numbers) != count:
            raise Problem("table_row_numbers", count=len(self.row_numbers), expected=count)
        if set(map(len, self.rows)) != {width}:
            row = next(index for index, values in enumerate(self.rows) if len(values) != width)
            found = len(self.rows[row])
            raise Problem(
                "table_row_length", rows=[row], row=self.number_of(row), count=found, expected=width
            )
        return self

    def number_of(self, row: int) -> int:
        return self.row_numbers[row] if self.row_numbers else int(row) + 1

    @cached_property
    def series(self) -> dict[str, Series]:
        """In the table's order, under names that differ by more than case or spacing."""
        taken: set[str] = set()
        columns = {}
        for place, (heading, values) in enumerate(
            zip(self.columns, zip(*self.rows, strict=True), strict=True)
        ):
            name = wanted = name_of(heading.name) or str(place + 1)
            suffix = place
            while folded(name) in taken:
                suffix += 1
                name = f"{wanted[: LONGEST_NAME - 10]} ({suffix})"
            taken.add(folded(name))
            columns[name] = Series(name, values, heading.kind)
        return columns

    def column(self, name: str) -> Series:
        if name not in self.series:
            raise Problem("no_such_column", column=name[:LONGEST_NAME], columns=listing(list(self.series)))
        return self.series[name]


def table_of(names: list[str], rows: list[list[Value]]) -> ValueTable:
    return ValueTable(columns=[Heading(name=name) for name in names], rows=rows)
