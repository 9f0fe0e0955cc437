"""Automatic positions: layers as columns from left to right, dummy cells on top, groups as blocks."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from neurode.model.network import Cell, Network, Position

GRID = 20
TILE = 40
COLUMN_GAP = 440
WIDEST_GAP_FOR_LABELS = 900
GAP_PER_SYNAPSE = 50
SENSOR_GAP = 140
NEURON_GAP = 240
DUMMY_REACH = 160
RING_GAP = 400
UNIT_GAP = 160
COMPACT_GAPS = (120, 120)
PAIRED_HEIGHT = 800
MOST_UNGROUPED = 20
MOST_UNGROUPED_BESIDE_BLOCKS = 6
TALLEST_STRIP = 32

Spot = tuple[float, float]


class _Item(NamedTuple):
    """A cell or a group, with each cell's place from the item's centre."""

    offsets: dict[str, Spot]
    width: float
    height: float


def groups_of(network: Network, layers: dict[str, int]) -> dict[str, str]:
    """The written groups, and one for each layer of unplaced cells that is too big to draw."""
    groups = {cell.id: cell.group for cell in network.cells if cell.group is not None}
    unplaced: dict[int, list[str]] = defaultdict(list)
    for cell in network.cells:
        if cell.kind != "dummy" and cell.id not in groups and not cell.position:
            unplaced[layers[cell.id]].append(cell.id)
    has_blocks = any(len(members) > MOST_UNGROUPED for members in unplaced.values())
    most = MOST_UNGROUPED_BESIDE_BLOCKS if has_blocks else MOST_UNGROUPED
    big = {layer: members for layer, members in unplaced.items() if len(members) > most}
    return groups | {cell: str(layer) for layer, members in big.items() for cell in members}


def _block(cells: list[Cell]) -> _Item:
    pixels = [(cell.pixel[0], cell.pixel[1]) for cell in cells if cell.pixel]
    if len(set(pixels)) < len(cells) or max(map(max, pixels)) > len(cells):
        tallest = max(TALLEST_STRIP, math.ceil(math.sqrt(len(cells))))
        rows = math.ceil(len(cells) / math.ceil(len(cells) / tallest))
        pixels = [divmod(place, rows)[::-1] for place in range(len(cells))]
    places = (np.array(pixels) - np.min(pixels, axis=0)) * TILE
    height, width = places.max(axis=0).tolist()
    offsets = {
        cell.id: (x - width / 2, y - height / 2) for cell, (y, x) in zip(cells, places.tolist(), strict=True)
    }
    return _Item(offsets, width, height + TILE + NEURON_GAP / 2)


def _columns(network: Network, layers: dict[str, int], gaps: tuple[float, float]) -> dict[int, list[_Item]]:
    groups = groups_of(network, layers)
    members: dict[tuple[bool, str], list[Cell]] = defaultdict(list)
    for cell in network.cells:
        if cell.kind != "dummy":
            members[cell.id in groups, groups.get(cell.id, cell.id)].append(cell)
    columns: dict[int, list[_Item]] = defaultdict(list)
    inputs = set(network.inputs)
    for (is_group, name), cells in members.items():
        layer = min(layers[cell.id] for cell in cells)
        alone = _Item({name: (0.0, 0.0)}, 0.0, UNIT_GAP if name in inputs and layer else gaps[bool(layer)])
        columns[layer].append(_block(cells) if is_group else alone)
    return dict(sorted(columns.items()))


def _has_opposite_arrows(network: Network, layers: dict[str, int]) -> bool:
    wiring, by_place = network.wiring, np.array([layers[cell] for cell in network.ids], dtype=np.int64)
    goes_back = (by_place[wiring.targets] < by_place[wiring.sources]) & ~wiring.delayed & ~wiring.two_way
    return bool(goes_back.any())


def _spread_out(column: list[_Item]) -> list[_Item]:
    """Each pair of opposite arrows bows apart, and has two labels."""
    return [item._replace(height=max(item.height, PAIRED_HEIGHT / len(column))) for item in column]


def _ring(network: Network, layers: dict[str, int]) -> dict[str, Position] | None:
    """Units that are joined both ways, and not in two layers, stand in a circle round any dummy cell."""
    wiring, units = network.wiring, list(network.neurons)
    by_place = np.array([layers[cell] for cell in network.ids], dtype=np.int64)
    sideways = wiring.two_way & (by_place[wiring.sources] == by_place[wiring.targets])
    dummies = [cell.id for cell in network.cells if cell.kind == "dummy"]
    if network.sensors or not sideways.any() or len(dummies) > 1 or groups_of(network, layers):
        return None
    radius, first = max(RING_GAP * len(units) / math.tau, RING_GAP / 2), -math.pi * (0.5 + 1 / len(units))
    angles = {unit: first + math.tau * place / len(units) for place, unit in enumerate(units)}
    spots = {
        unit: (1.25 * radius * math.cos(angle), radius * math.sin(angle)) for unit, angle in angles.items()
    }
    spots |= dict.fromkeys(dummies, (0.0, -radius - 1.5 * SENSOR_GAP))
    return {cell: Position(x=_snapped(x), y=_snapped(y)) for cell, (x, y) in spots.items()}


def tidy(network: Network, layers: dict[str, int], is_compact: bool = False) -> dict[str, Position]:
    """Place every cell. Columns keep the order of `cells`, which is that of the data columns.

    A compact layout leaves no room for weight labels, which nobody reads on a data set.
    """
    wiring = network.wiring
    dummies = [cell.id for cell in network.cells if cell.kind == "dummy"]
    fed = {dummy: wiring.targets[wiring.sources == network.places[dummy]] for dummy in dummies}
    private = {dummy: network.ids[targets[0]] for dummy, targets in fed.items() if len(targets) == 1}
    if ring := _ring(network, layers):
        return ring
    gaps = (SENSOR_GAP, NEURON_GAP + (DUMMY_REACH // 2 if len(private) > 1 else 0))
    is_compact = is_compact and len(private) <= 1 and not (wiring.has_delays or groups_of(network, layers))
    columns = _columns(network, layers, COMPACT_GAPS if is_compact else gaps)
    if _has_opposite_arrows(network, layers) and not groups_of(network, layers):
        columns = {layer: _spread_out(items) for layer, items in columns.items()}

    spots: dict[str, Spot] = {}
    column_x: dict[int, float] = {}
    right, previous = 0.0, 0
    tallest = max((sum(item.height for item in items) for items in columns.values()), default=0)
    for layer, items in columns.items():
        count, width = sum(len(item.offsets) for item in items), max(item.width for item in items)
        if previous:
            # Weight labels need more room as arrows multiply, and tall columns need a screen's shape.
            for_labels = min(GAP_PER_SYNAPSE * (previous + 1) * count, WIDEST_GAP_FOR_LABELS)
            least = COLUMN_GAP if is_compact else max(COLUMN_GAP, for_labels)
            right += max(least, tallest / (len(columns) - (not is_compact)))
        x, top = right + width / 2, -sum(item.height for item in items) / 2
        for offsets, _, height in items:
            spots |= {cell: (x + across, top + height / 2 + down) for cell, (across, down) in offsets.items()}
            top += height
        column_x[layer], previous, right = right + width, count, right + width

    top = min((y for _, y in spots.values()), default=0.0)
    for dummy in dummies:
        if dummy in private:
            x, y = spots[private[dummy]]
            spot = x - DUMMY_REACH, y - DUMMY_REACH - GRID
        else:
            spot = column_x.get(layers[dummy], 0.0), top - SENSOR_GAP
        spots[dummy] = _free(spot, spots)
    return {cell: Position(x=_snapped(x), y=_snapped(y)) for cell, (x, y) in spots.items()}


def _snapped(coordinate: float) -> int:
    # Halves go one way, so that a block's tiles stay evenly spaced.
    return math.floor(coordinate / GRID + 0.5) * GRID


def _free(spot: Spot, taken: dict[str, Spot]) -> Spot:
    """The spot itself, or the one above its column if another cell is on it."""
    x, y = spot
    column = [other_y for other_x, other_y in taken.values() if other_x == x]
    return (x, min(column) - SENSOR_GAP) if y in column else spot
