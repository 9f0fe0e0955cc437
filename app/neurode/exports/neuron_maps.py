"""What each neuron gives over the first two inputs, with any others held at their means."""

import numpy as np

from neurode.drawing.look import LOOK
from neurode.model.base import Floats
from neurode.model.data import Data, as_matrix
from neurode.model.network import Network, Neuron
from neurode.model.scaling import RangeScale
from neurode.operations.maps import Axis, MapsRequest, maps

_MAPS = LOOK["maps"]
_SPARE = 0.06


def _centred(values: Floats, neuron: Neuron, targets: set[float]) -> Floats:
    """From −1 to 1, with 0 where the neuron turns from low to high."""
    kind, scale = neuron.activation.kind, neuron.scale
    is_binary = bool(targets) and not scale and targets <= {0, 1}
    if kind in ("threshold", "sigmoid", "softmax", "piecewise") or (is_binary and kind == "linear"):
        return 2 * values - 1
    if isinstance(scale, RangeScale):
        return (2 * values - scale.low - scale.high) / (scale.high - scale.low)
    return (
        values / float(np.abs(values).max(initial=1e-9))
        if not targets and kind in ("linear", "relu")
        else values
    )


def neuron_maps(network: Network, data: Data) -> dict[str, Floats]:
    wiring, size = network.wiring, _MAPS["points"]
    is_small = (
        2 <= len(network.sensors) <= _MAPS["mostSensors"] and len(wiring.weights) <= _MAPS["mostSynapses"]
    )
    if not is_small or wiring.has_delays or not len(data.inputs):
        return {}
    rows = as_matrix(data.inputs, network.inputs, "input")
    columns = dict(zip(network.inputs, rows.T, strict=True))
    classes = {
        cell.id for cell in network.cells if cell.kind == "sensor" and cell.column and cell.column.equals
    }
    measured = [sensor for sensor in network.sensors if sensor not in classes]
    x, y = (
        Axis.model_construct(sensor=sensor, span=[values.min() - spare, values.max() + spare])
        for sensor in (measured if len(measured) > 1 else network.sensors)[:2]
        for values in [columns[sensor]]
        for spare in [_SPARE * np.ptp(values) or 1]
    )
    cells = [name for name, neuron in network.neurons.items() if neuron.group is None][: _MAPS["most"]]
    request = MapsRequest.model_construct(
        network=network, x=x, y=y, held=rows.mean(axis=0).tolist(), size=size, cells=cells
    )
    targets = dict(zip(network.outputs, map(set, zip(*data.targets[:200], strict=False)), strict=False))
    return {
        cell: _centred(
            np.reshape(values, (size, size))[::-1], network.neurons[cell], targets.get(cell, set())
        )
        for cell, values in maps(request)["maps"].items()
    }
