"""Several tables in one CSV file."""

from collections.abc import Iterable, Sequence

from neurode.data.download import as_csv
from neurode.data.table import Value
from neurode.explain.numbers import without_noise
from neurode.exports.view import View

Block = Iterable[Sequence[Value]]


def blocks_as_csv(blocks: Iterable[Block], view: View) -> bytes:
    """With an empty row between them, and twelve digits to a number."""
    rows: list[list[Value]] = []
    for block in blocks:
        rows.append([])
        rows += [[without_noise(each) if isinstance(each, float) else each for each in row] for row in block]
    return as_csv(rows[1:], view.style.mark == ",")
