"""A network's answers for the rows of a table."""

from contextlib import suppress
from typing import Literal

import numpy as np
from typing_extensions import TypedDict

from neurode.data.dates import oldest_first
from neurode.data.encoding import blame_gap, encode, gaps_in, rows_named
from neurode.data.labels import columns_of
from neurode.data.sequences import rows_after_windows, sequence_numbers
from neurode.data.table import Series, Value, ValueTable, folded, name_of
from neurode.engine.deadline import NEVER, Deadline
from neurode.messages import Language, Message, listing, message, sentence
from neurode.model.answers import Answer, answers_of
from neurode.model.base import Floats, Natural, Part
from neurode.model.data import Table, as_matrix
from neurode.model.network import Column, Network
from neurode.model.scaling import scaled, unscaled
from neurode.operations.answering import output_values
from neurode.problems import Problem, refuse_above
from neurode.rules import AnyRule
from neurode.settings import LIMITS


class PredictRequest(Part):
    network: Network
    table: ValueTable
    rule: AnyRule | None = None
    """A network that settles, such as a Hopfield net, answers by its rule's recall."""
    seed: Natural = 0
    missing: Literal["refuse", "leave_blank"] = "refuse"
    """What happens to a row with a missing value or an unknown class."""
    sequence_column: str | None = None
    """Where its value changes, windows and a recurrent network's memory start again."""
    after: Table = []
    """Input rows, in sensor order, that fill a recurrent network's memory before the first row."""
    format: Literal["json", "csv", "xlsx"] = "json"
    decimal: Literal["point", "comma"] = "point"
    """For CSV. Decimal commas come with semicolons between the values."""
    max_rows: Natural | None = None
    """Reply with only the first rows."""


class PredictedColumn(TypedDict):
    name: str
    predicted: bool


class PredictReply(TypedDict):
    columns: list[PredictedColumn]
    rows: list[list[Value]]
    row_count: int
    notes: list[Message]


def match_columns(
    table: ValueTable, network: Network, cells: list[Column]
) -> tuple[dict[str, Series], list[Message]]:
    """The table's column for each column that the sensors read."""
    wanted, given = list(dict.fromkeys(cell.name for cell in cells)), list(table.series.values())
    has_header = table.reading.get("header_row") != 0
    named = {folded(series.name): series for series in given} if has_header else {}
    absent = [name for name in wanted if folded(name) not in named]
    if not absent:
        return {name: named[folded(name)] for name in wanted}, []
    knows_names = any(cell.kind == "sensor" and cell.column for cell in network.cells)
    if has_header and (knows_names or len(absent) < len(wanted)):
        raise Problem("column_absent", column=absent[0], columns=listing(list(table.series)))
    # The targets may follow, as they did in the training data.
    if len(given) not in (len(wanted), len(wanted) + len(answers_of(network))):
        raise Problem("column_count", count=len(given), expected=len(wanted), columns=listing(wanted))
    return dict(zip(wanted, given, strict=False)), [message("note.by_position", columns=listing(wanted))]


def _said(answer: Answer, outputs: Floats) -> list[Value]:
    if answer.classes is None:
        return list((outputs[:, answer.outputs[0]] + 0.0).tolist())
    classes = [*map(_as_written, answer.classes), None]
    # Where every output is 0, as when no cluster of an ART net matches, there is no answer.
    is_silent = ~outputs[:, answer.outputs].any(axis=1) & (answer.middles is None)
    return [classes[place] for place in np.where(is_silent, -1, answer.classify(outputs)).tolist()]


def _as_written(name: str) -> Value:
    """The class 7 is the number 7 again, so that a spreadsheet can compare it with the true one."""
    with suppress(ValueError):
        if np.isfinite(number := float(name)) and name_of(number) == name:
            return number
    return name


def _as_given(table: ValueTable) -> list[list[Value]]:
    """The rows with the text that the reader could not take as a number, as far as it listed that."""
    texts = {(each["row"], each["column"]): each["text"] for each in table.faults if each["text"]}
    numbers = {number for number, _ in texts}
    return [
        [texts.get((number, column), value) for column, value in enumerate(values)]
        if number in numbers
        else values
        for number, values in zip(map(table.number_of, range(len(table.rows))), table.rows, strict=True)
    ]


def predict(request: PredictRequest, language: Language = "en", deadline: Deadline = NEVER) -> PredictReply:
    network, table = request.network, request.table
    if not network.outputs:
        raise Problem("no_outputs", cells=list(network.neurons))
    cells, answers = columns_of(network, network.inputs), answers_of(network)
    lags, reordered = [cell.lag for cell in cells] or [0], list[Message]()
    if max(lags) or network.wiring.has_delays:
        table, reordered = oldest_first(table, [request.sequence_column] if request.sequence_column else [])
    columns, notes = match_columns(table, network, cells)
    notes += reordered
    # Windows that end before their row also reach the row after the last.
    first, count = max(lags), len(table.rows) + (min(lags) > 0)
    width = len(table.columns) + len(network.outputs)
    refuse_above(LIMITS.max_reply_values // width, "too_many_rows", count)
    markers = [table.column(request.sequence_column)] if request.sequence_column else []
    sequences = sequence_numbers(markers, count)
    rows = rows_after_windows(sequences, first)
    inputs = encode(columns, cells, rows)
    if gaps := gaps_in(inputs, cells, rows):
        if request.missing == "refuse":
            raise blame_gap(table, columns, cells, gaps)
        at_fault = np.unique(np.concatenate(list(gaps.values())))
        notes.append(message("note.left_blank", count=len(at_fault), rows=rows_named(table, at_fault)))
    if count > len(table.rows):
        notes.append(message("note.forecast", window=first))
    is_whole = ~np.isnan(inputs).any(axis=1)
    earlier = as_matrix(request.after, network.inputs, "input")
    seen = scaled(np.vstack([earlier, inputs[is_whole]]), network.input_scales)
    begins = np.diff(np.pad(sequences[rows[is_whole]], (len(earlier), 0)), prepend=-1) != 0
    values = output_values(network, request.rule, seen, begins, request.seed, deadline)
    outputs = unscaled(values[len(earlier) :], network.target_scales)
    said = dict(
        zip(
            rows[is_whole].tolist(),
            zip(*(_said(each, outputs) for each in answers), strict=True),
            strict=True,
        )
    )
    given: list[list[Value]] = [*_as_given(table), [None] * len(table.columns)]
    blank = (None,) * len(answers)
    headings: list[PredictedColumn] = [{"name": each.name, "predicted": False} for each in table.columns]
    for answer in answers:
        headings.append(
            {"name": sentence("column.predicted", {"name": answer.name}, language), "predicted": True}
        )
    return {
        "columns": headings,
        "rows": [[*given[row], *said.get(row, blank)] for row in range(count)[: request.max_rows]],
        "row_count": count,
        "notes": notes,
    }
