"""Tables of inputs and targets."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, chain
from operator import length_hint
from typing import Annotated, Any, Literal

import numpy as np
from propcache.api import cached_property
from pydantic import (
    Field,
    PlainSerializer,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from neurode.messages import listing
from neurode.model.base import Floats, Integers, Part, Positive
from neurode.model.network import Network
from neurode.model.scaling import scaled
from neurode.problems import Problem, refuse_above
from neurode.settings import LIMITS


def _count_values(table: object) -> int:
    if isinstance(table, np.ndarray):
        return table.size
    if not isinstance(table, list):
        return 0
    return max(len(table), sum(map(length_hint, table)))


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Each row becomes a list, and the garbage collector would walk them all again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _admit(table: object, validate: ValidatorFunctionWrapHandler) -> object:
    """Keep a sound NumPy matrix as it is, so that callers in Python pay for no copy."""
    refuse_above(LIMITS.max_data_values, "too_much_data", _count_values(table))
    if not isinstance(table, np.ndarray):
        with _without_collecting():
            return validate(table)
    if table.ndim == 2 and table.dtype.kind in "fiu" and np.count_nonzero(np.isfinite(table)) == table.size:
        return np.ascontiguousarray(table, dtype=np.float64)
    return validate(table.tolist())


def _as_lists(table: list[list[float]] | Floats) -> list[list[float]]:
    rows: list[list[float]] = table.tolist() if isinstance(table, np.ndarray) else table
    return rows


Table = Annotated[
    list[Annotated[list[float], Field(fail_fast=True)]],
    Field(fail_fast=True),
    WrapValidator(_admit),
    PlainSerializer(_as_lists),
]


Sequences = Annotated[
    Annotated[list[Positive], Field(fail_fast=True)] | None,
    Field(
        description="For a recurrent network, how many rows each sequence has. Without it they are all one."
    ),
]


class Rows(Part):
    """Examples, one per row, in the data's own units."""

    inputs: Table
    """Columns follow the sensors, and the neurons that have an input arrow, in `cells`."""
    targets: Table = []
    """Columns follow `outputs`."""
    sequences: Sequences = None

    @cached_property
    def matrices(self) -> dict[str, Floats]:
        """The tables that have been converted, so that a run's stages share them."""
        return {}


class Data(Rows):
    """The training rows, those that are held out, and those to recall from."""

    inputs: Table = []
    """A rule that can recall without learning needs only `probes`."""
    test: Rows | None = None
    """Rows that are measured but never trained on."""
    probes: Rows | None = None
    """After learning, the run goes on to recall or predict from each of these."""
    test_follows: bool = False
    """The test rows go on from the last training row, so a recurrent network keeps its memory."""

    @model_validator(mode="before")
    @classmethod
    def _check_size(cls, written: Any) -> Any:
        if isinstance(written, dict):
            parts = [written, written.get("test"), written.get("probes")]
            tables = [table for part in parts if isinstance(part, dict) for table in part.values()]
            refuse_above(LIMITS.max_data_values, "too_much_data", sum(map(_count_values, tables)))
        return written


def as_matrix(
    table: list[list[float]] | Floats, columns: list[str], role: Literal["input", "target"]
) -> Floats:
    """The table as a matrix with one column for each of the named cells."""
    width = len(columns)
    if isinstance(table, np.ndarray) and table.shape[1] == width:
        return table
    if set(map(len, table)) - {width}:
        row = next(index for index, values in enumerate(table) if len(values) != width)
        raise Problem(
            f"{role}_row_length",
            rows=[row],
            row=row + 1,
            count=len(table[row]),
            expected=width,
            names=listing(columns) or "–",
        )
    values = np.fromiter(chain.from_iterable(table), np.float64, len(table) * width)
    return values.reshape(len(table), width)


def as_tables(network: Network, data: Rows, target_columns: list[str] | None = None) -> tuple[Floats, Floats]:
    """The inputs and the targets as matrices that fit the network, in the data's own units.

    The targets' columns are the outputs, unless others are named. If there are none, any targets are ignored.
    """
    if not network.outputs:
        raise Problem("no_outputs", cells=list(network.neurons))
    if not len(data.inputs):
        raise Problem("no_data")
    columns, known = network.outputs if target_columns is None else target_columns, data.matrices
    if columns and len(data.targets) != len(data.inputs):
        raise Problem("row_counts_differ", inputs=len(data.inputs), targets=len(data.targets))
    known["inputs"] = as_matrix(known.get("inputs", data.inputs), network.inputs, "input")
    if not columns:
        return known["inputs"], np.empty((len(data.inputs), 0))
    known["targets"] = as_matrix(known.get("targets", data.targets), columns, "target")
    return known["inputs"], known["targets"]


def sequence_bounds(sequences: list[int] | None, rows: int) -> Integers:
    """The row at which each sequence begins, and the number of rows."""
    if sequences is not None and sum(sequences) != rows:
        raise Problem("sequence_lengths", count=sum(sequences), expected=rows)
    return np.array([0, *accumulate([rows] if sequences is None else sequences)], dtype=np.int64)


def led_in(network: Network, data: Data, test: Rows) -> tuple[Rows, int]:
    """The test rows after the training rows that fill the network's memory, and how many those are."""
    if not (data.test_follows and network.wiring.has_delays):
        return test, 0
    lead = int(np.diff(sequence_bounds(data.sequences, len(data.inputs)))[-1])
    inputs, targets = (
        np.vstack([before[-lead:], after])
        for before, after in zip(as_tables(network, data), as_tables(network, test), strict=True)
    )
    first, *others = np.diff(sequence_bounds(test.sequences, len(test.inputs))).tolist()
    joined = {"inputs": inputs, "targets": targets, "sequences": [lead + first, *others]}
    return Rows.model_validate(joined), lead


def as_examples(
    network: Network, data: Rows, target_columns: list[str] | None = None
) -> tuple[Floats, Floats]:
    """The same as the network sees them."""
    inputs, targets = as_tables(network, data, target_columns)
    are_outputs = target_columns is None or target_columns == network.outputs
    return scaled(inputs, network.input_scales), scaled(targets, network.target_scales if are_outputs else [])
