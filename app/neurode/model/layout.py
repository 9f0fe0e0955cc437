"""Automatic positions: layers as columns from left to right, dummy cells on top."""

from collections import defaultdict

from neurode.model.network import Network, Position

GRID = 20
COLUMN_GAP = 440
WIDEST_GAP_FOR_LABELS = 900
GAP_PER_SYNAPSE = 50
SENSOR_GAP = 140
NEURON_GAP = 240
DUMMY_REACH = 160


def tidy(network: Network, layers: dict[str, int]) -> dict[str, Position]:
    """Place every cell. Columns keep the order of `cells`, which is that of the data columns."""
    columns: dict[int, list[str]] = defaultdict(list)
    for cell in network.cells:
        if cell.kind != "dummy":
            columns[layers[cell.id]].append(cell.id)
    fed: dict[str, list[str]] = defaultdict(list)
    for synapse in range(len(network.wiring.sources)):
        source, target = network.ends(synapse)
        fed[source].append(target)
    dummies = [cell.id for cell in network.cells if cell.kind == "dummy"]
    private = {dummy: fed[dummy][0] for dummy in dummies if len(fed[dummy]) == 1}
    neuron_gap = NEURON_GAP + (DUMMY_REACH // 2 if len(private) > 1 else 0)

    spots: dict[str, tuple[float, float]] = {}
    column_x: dict[int, float] = {}
    x, previous = 0.0, 0
    tallest = max(
        (len(members) * (neuron_gap if layer else SENSOR_GAP) for layer, members in columns.items()),
        default=0,
    )
    for layer, members in sorted(columns.items()):
        if previous:
            # Weight labels need more room as arrows multiply, and tall columns need a screen's shape.
            for_labels = min(GAP_PER_SYNAPSE * (previous + 1) * len(members), WIDEST_GAP_FOR_LABELS)
            x += max(COLUMN_GAP, for_labels, tallest / (len(columns) - 1))
        gap = neuron_gap if layer else SENSOR_GAP
        for row, cell_id in enumerate(members):
            spots[cell_id] = x, (row - (len(members) - 1) / 2) * gap
        column_x[layer], previous = x, len(members)

    top = min((y for _, y in spots.values()), default=0.0)
    for dummy in dummies:
        if dummy in private:
            x, y = spots[private[dummy]]
            spot = x - DUMMY_REACH, y - DUMMY_REACH - GRID
        else:
            spot = column_x.get(layers[dummy], 0.0), top - SENSOR_GAP
        spots[dummy] = _free(spot, spots)
    return {
        cell_id: Position(x=round(x / GRID) * GRID, y=round(y / GRID) * GRID)
        for cell_id, (x, y) in spots.items()
    }


def _free(spot: tuple[float, float], taken: dict[str, tuple[float, float]]) -> tuple[float, float]:
    """The spot itself, or the one above its column if another cell is on it."""
    x, y = spot
    column = [other_y for other_x, other_y in taken.values() if other_x == x]
    return (x, min(column) - SENSOR_GAP) if y in column else spot
