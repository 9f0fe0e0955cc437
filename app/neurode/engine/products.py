"""The matrix product behind the batch kernel.

Each entry is one chain of fused multiply-adds in rising order, so its bits depend neither on the other
entries nor on where the chain is cut. BLAS promises no such thing, and a single step needs it.
"""

from typing import NamedTuple

from neurode.engine.jit import exact_helper, helper, routine
from neurode.engine.machine import (
    HAS_WIDE_REGISTERS,
    LANES,
    Lanes,
    Pointer,
    fused,
    load,
    load_first,
    offset,
    spread,
    store_first,
)

_TILE_ROWS, TILE_COLUMNS = 4, 2 * LANES if HAS_WIDE_REGISTERS else LANES
"""A tile's sums have to fit the registers. In a narrow tile, the compiler drops each pair's second half."""
_DEPTH_IN_CACHE = 128
_MOST_UNTILED = 48
"""Up to so many multiply-adds on lanes, setting up tiles costs more than they save."""


class Matrix(NamedTuple):
    start: Pointer
    row_stride: int
    column_stride: int = 1


@helper
def _load_pair(start: Pointer, count: int) -> tuple[Lanes, Lanes]:
    return load_first(start, count), load_first(offset(start, LANES), count - LANES)


@helper
def _store_pair(start: Pointer, pair: tuple[Lanes, Lanes], count: int) -> None:
    store_first(start, pair[0], count)
    if HAS_WIDE_REGISTERS:
        store_first(offset(start, LANES), pair[1], count - LANES)


@helper
def _add_multiple(sums: tuple[Lanes, Lanes], factor: float, pair: tuple[Lanes, Lanes]) -> tuple[Lanes, Lanes]:
    return fused(pair[0], factor, sums[0]), fused(pair[1], factor, sums[1])


@routine
def _multiply_in_tiles(
    out: Matrix, left: Matrix, right: Matrix, rows: int, depth: int, columns: int, adds: bool
) -> None:
    for first in range(0, depth, _DEPTH_IN_CACHE):
        for row in range(0, rows, _TILE_ROWS):
            # Past the last row, the last one is simply computed again.
            tile = row, min(row + 1, rows - 1), min(row + 2, rows - 1), min(row + 3, rows - 1)
            for column in range(0, columns, TILE_COLUMNS):
                count, corner = columns - column, offset(out.start, column)
                kept = count if adds or first else 0
                a = _load_pair(offset(corner, tile[0] * out.row_stride), kept)
                b = _load_pair(offset(corner, tile[1] * out.row_stride), kept)
                c = _load_pair(offset(corner, tile[2] * out.row_stride), kept)
                d = _load_pair(offset(corner, tile[3] * out.row_stride), kept)
                for link in range(first, min(depth, first + _DEPTH_IN_CACHE)):
                    terms = offset(right.start, link * right.row_stride + column)
                    pair = load(terms), load(offset(terms, LANES))
                    factors = offset(left.start, link * left.column_stride)
                    a = _add_multiple(a, factors[tile[0] * left.row_stride], pair)
                    b = _add_multiple(b, factors[tile[1] * left.row_stride], pair)
                    c = _add_multiple(c, factors[tile[2] * left.row_stride], pair)
                    d = _add_multiple(d, factors[tile[3] * left.row_stride], pair)
                _store_pair(offset(corner, tile[0] * out.row_stride), a, count)
                _store_pair(offset(corner, tile[1] * out.row_stride), b, count)
                _store_pair(offset(corner, tile[2] * out.row_stride), c, count)
                _store_pair(offset(corner, tile[3] * out.row_stride), d, count)


@exact_helper
def multiply(
    out: Matrix, left: Matrix, right: Matrix, rows: int, depth: int, columns: int, adds: bool
) -> None:
    """Set `out` to left·right, or add that to it. The rows of `right` are read in whole tiles."""
    if rows * depth * -(-columns // LANES) > _MOST_UNTILED:
        _multiply_in_tiles(out, left, right, rows, depth, columns, adds)
        return
    for column in range(0, columns, LANES):
        count = columns - column
        for row in range(rows):
            start = offset(out.start, row * out.row_stride + column)
            factors = offset(left.start, row * left.row_stride)
            sums = load_first(start, count) if adds else spread(0.0)
            for link in range(depth):
                terms = load(offset(right.start, link * right.row_stride + column))
                sums = fused(terms, factors[link * left.column_stride], sums)
            store_first(start, sums, count)
