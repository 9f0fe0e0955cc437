"""The inner loops: summing a span of synapses, and changing its weights.

Sources end where the span ends. The arrays of weights are padded to whole groups of lanes.
"""

import math

from neurode.engine.jit import exact_helper, helper
from neurode.engine.machine import (
    LANES,
    Pointer,
    load,
    load_first,
    offset,
    spread,
    store,
    store_first,
    total,
)
from neurode.engine.ties import settle, settle_pair

SHORTEST_IN_LANES = 7
_SUSPECT_SQUARES = 1e-9


@helper
def add_terms(
    net: float, magnitude: float, weights: Pointer, sources: Pointer, length: int
) -> tuple[float, float]:
    """Add each weight·source to `net`, and its size to `magnitude`."""
    if length < SHORTEST_IN_LANES:
        for index in range(SHORTEST_IN_LANES - 1):
            if index < length:
                term = weights[index] * sources[index]
                net, magnitude = net + term, magnitude + abs(term)
        return net, magnitude
    sums = load(weights) * load_first(sources, length)
    sizes, start = abs(sums), LANES
    while start + 2 * LANES <= length:
        terms = load(offset(weights, start)) * load(offset(sources, start))
        more = load(offset(weights, start + LANES)) * load(offset(sources, start + LANES))
        sums, sizes, start = sums + (terms + more), sizes + (abs(terms) + abs(more)), start + 2 * LANES
    while start < length:
        terms = load(offset(weights, start)) * load_first(offset(sources, start), length - start)
        sums, sizes, start = sums + terms, sizes + abs(terms), start + LANES
    return net + total(sums), magnitude + total(sizes)


@helper
def add_squares(squares: float, weights: Pointer, sources: Pointer, length: int) -> float:
    """Add each (source − weight)² to `squares`."""
    sums = spread(0.0)
    for start in range(0, length, LANES):
        here = load_first(offset(sources, start), length - start)
        gaps = here - load_first(offset(weights, start), length - start)
        sums = sums + gaps * gaps
    added = float(total(sums))
    # Only a distance that is all but 0 can consist of rounding noise.
    if added < _SUSPECT_SQUARES:
        added = 0.0
        for index in range(length):
            added += settle(sources[index] - weights[index], abs(sources[index])) ** 2
    return squares + added


@exact_helper
def moved_by(old: float, change: float) -> tuple[float, float]:
    """The new total, exactly 0 if the change cancels the old one, and the size of the two terms."""
    return settle_pair(old + change, change), abs(old) + abs(change)


@helper
def add_changes(totals: Pointer, changes: Pointer, scale: float, sources: Pointer, length: int) -> float:
    """Add each scale·source to its total, and leave it in `changes`.

    The result is finite only if all the totals are.
    """
    if length < SHORTEST_IN_LANES:
        size = 0.0
        for index in range(SHORTEST_IN_LANES - 1):
            if index < length:
                change = sources[index] * scale
                changes[index] = change
                totals[index], magnitude = moved_by(totals[index], change)
                size += magnitude
        return size
    sizes, start = spread(0.0), 0
    while start < length:
        here = offset(sources, start)
        steps = (load(here) if length - start >= LANES else load_first(here, length - start)) * scale
        store(offset(changes, start), steps)
        moved, magnitudes = moved_by(load(offset(totals, start)), steps)
        store(offset(totals, start), moved)
        sizes, start = sizes + magnitudes, start + LANES
    return float(total(sizes))


@helper
def add_pulls(
    totals: Pointer,
    changes: Pointer,
    pull: tuple[float, float, float],
    weights: Pointer,
    sources: Pointer,
    length: int,
    is_watched: bool,
) -> float:
    """Add scale·(source − share·weight) − decay·weight to each total, with these three in `pull`.

    Only a watched step fills `changes`. The result is finite only if all the totals are.
    """
    scale, share, decay = pull
    sizes = spread(0.0)
    for start in range(0, length, LANES):
        count = length - start
        own = load_first(offset(weights, start), count)
        steps = (load_first(offset(sources, start), count) - own * share) * scale - own * decay
        moved, magnitudes = moved_by(load_first(offset(totals, start), count), steps)
        store_first(offset(totals, start), moved, count)
        sizes = sizes + magnitudes
        if is_watched:
            store_first(offset(changes, start), steps, count)
    return float(total(sizes))


@helper
def length_of(numbers: Pointer, count: int) -> float:
    """The Euclidean length, which is at least the size of each number."""
    squares, start = spread(0.0), 0
    while start < count:
        values = load_first(offset(numbers, start), count - start)
        squares, start = squares + values * values, start + LANES
    return math.sqrt(total(squares))
