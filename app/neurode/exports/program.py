"""A feed-forward network as lines of NumPy. The script prints them, and the ONNX model is made of them."""

from collections import defaultdict
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

import numpy as np

from neurode.data.labels import label_of
from neurode.engine.activations import encode
from neurode.engine.graph import Graph
from neurode.engine.ties import NOISE
from neurode.model.activations import OUTPUT_LEVELS
from neurode.model.base import Floats
from neurode.model.network import Network, Neuron
from neurode.model.scaling import Scale, terms_of
from neurode.problems import Problem, refuse_above
from neurode.settings import LIMITS

_SMOOTH = {
    "linear": "net",
    "relu": "np.maximum(net, 0.0)",
    "tanh": "np.tanh(net)",
    "sigmoid": "1 / (1 + np.exp(-net))",
    "bipolar_sigmoid": "np.tanh(net / 2)",
    "saturating": "np.maximum(net, 0.0) / (1 + np.maximum(net, 0.0))",
}


@dataclass
class Program:
    """Its paragraphs lead from `x`, a row per example, to `y`. None of the user's text is in them."""

    constants: dict[str, Floats] = field(default_factory=dict)
    paragraphs: list[list[str]] = field(default_factory=list)


def _refuse_what_cannot_be_written(network: Network) -> None:
    wiring = network.wiring
    if not network.outputs:
        raise Problem("no_outputs", cells=list(network.neurons))
    if (recurrent := wiring.delayed | wiring.two_way).any():
        raise network.blame("export_has_memory", int(recurrent.argmax()))
    for name, neuron in network.neurons.items():
        keeps = getattr(neuron.activation, "tie", None) == "keep"
        for feature, is_used in (
            ("input", neuron.input),
            ("tie: keep", keeps),
            (neuron.activation.kind, neuron.activation.kind in ("compete", "shunting")),
            (neuron.combines, neuron.combines == "root_of_squares"),
        ):
            if is_used:
                raise Problem("export_cannot_express", cells=[name], cell=name, feature=feature)
    if not network.sensors:
        raise Problem("export_needs_sensors")
    Graph(network)


def _layers(network: Network) -> list[list[str]]:
    """Neurons that are alike and equally deep, in an order in which they can be computed."""
    feeders: dict[str, list[str]] = {name: [] for name in network.neurons}
    for source, target in map(
        network.ends, np.flatnonzero(network.is_neuron[network.wiring.sources]).tolist()
    ):
        feeders[target].append(source)
    depths: dict[str, int] = {}
    for name in TopologicalSorter(feeders).static_order():
        depths[name] = 1 + max((depths[feeder] for feeder in feeders[name]), default=0)
    alike = defaultdict(list)
    for name, neuron in network.neurons.items():
        depth = len(depths) + 1 if neuron.activation.kind == "softmax" else depths[name]
        alike[depth, neuron.combines, repr(neuron.activation)].append(name)
    return [alike[key] for key in sorted(alike)]


def _activation(neuron: Neuron, result: str, size: str) -> list[str]:
    kind, shape = neuron.activation.kind, encode(neuron)
    lower, upper = shape.lower_edge + 0.0, shape.upper_edge + 0.0
    if kind in OUTPUT_LEVELS:
        size = f"np.maximum({size}, {abs(upper)})" if upper else size
        below = f"np.where(net < {lower} - noise, {shape.low}, {shape.middle})"
        otherwise = shape.low if shape.low == shape.middle else below
        return [
            f"noise = {NOISE} * ({size})  # this near to the threshold is a tie, as on paper",
            f"{result} = np.where(net > {upper} + noise, 1.0, {otherwise})",
        ]
    if kind == "softmax":
        return [
            "powers = np.exp(net - np.max(net, axis=1, keepdims=True))",
            f"{result} = powers / np.sum(powers, axis=1, keepdims=True)",
        ]
    if kind == "piecewise":
        return [f"{result} = np.minimum(np.maximum(net, {lower}), {upper})"]
    return [f"{result} = " + (f"np.exp(-{shape.middle} * net**2)" if kind == "gaussian" else _SMOOTH[kind])]


class _Writer:
    def __init__(self, network: Network) -> None:
        self._network, self.program = network, Program()
        self._cells = {"x": network.sensors}
        self._homes = dict.fromkeys(network.sensors, "x")
        self._numbers = 0

    def _side_by_side(self, wanted: set[str]) -> tuple[str, list[str]]:
        """The layers that hold these cells, as one matrix, and the cell of each of its columns."""
        homes = {self._homes[cell] for cell in wanted} or {"x"}
        names = [name for name in self._cells if name in homes]
        matrix = f"np.hstack([{', '.join(names)}])" if len(names) > 1 else names[0]
        return matrix, [cell for name in names for cell in self._cells[name]]

    def add_layer(self, neurons: list[str]) -> None:
        network, constants, number = self._network, self.program.constants, len(self._cells)
        wiring, first = network.wiring, network.neurons[neurons[0]]
        column_of = {network.places[cell]: column for column, cell in enumerate(neurons)}
        synapses = np.flatnonzero(np.isin(wiring.targets, list(column_of)))
        sources, columns = (
            wiring.sources[synapses],
            np.array([column_of[t] for t in wiring.targets[synapses]], int),
        )
        is_bias, values = network.is_dummy[sources], wiring.weights[synapses]
        feeders = [network.ids[source] for source in sources[~is_bias]]
        matrix, cells = self._side_by_side(set(feeders))
        self._numbers += len(cells) * len(neurons)
        refuse_above(LIMITS.max_reply_values, "export_too_large", self._numbers)

        row_of = {cell: row for row, cell in enumerate(cells)}
        places = np.array([row_of[cell] for cell in feeders], int), columns[~is_bias]
        weights, present = np.zeros((2, len(cells), len(neurons)))
        weights[places], present[places] = values[~is_bias], 1
        lines = [f"# layer {number}: {len(neurons)} × {first.activation.kind}"]
        if matrix not in self._cells:
            lines.append(f"joined = {matrix}")
            matrix = "joined"
        constants[f"W{number}"] = weights
        if first.combines == "sum":
            constants[f"B{number}"] = np.bincount(columns[is_bias], values[is_bias], len(neurons)).astype(
                np.float64
            )
            lines.append(f"net = {matrix} @ W{number} + B{number}")
            size = f"np.abs({matrix}) @ np.abs(W{number}) + np.abs(B{number})"
        else:
            squares, size = f"(np.expand_dims({matrix}, 2) - W{number}) ** 2", "net"
            if not present.all():
                constants[f"ARROWS{number}"], squares = present, f"ARROWS{number} * {squares}"
            total = f"np.sum({squares}, axis=1)"
            lines.append(f"net = np.sqrt({total})" if first.combines == "distance" else f"net = {total}")
        self.program.paragraphs.append(lines + _activation(first, f"h{number}", size))
        self._cells[f"h{number}"] = neurons
        self._homes |= dict.fromkeys(neurons, f"h{number}")

    def add_outputs(self) -> None:
        outputs = self._network.outputs
        matrix, cells = self._side_by_side(set(outputs))
        if cells != outputs:
            matrix = f"np.take({matrix}, {[cells.index(output) for output in outputs]}, axis=1)"
        self.program.paragraphs.append([f"y = {matrix}"])

    def add_scaling(self, name: str, scales: list[Scale | None], *, undoes: bool) -> None:
        if any(scales):
            terms = [f"{name.upper()}_{term}" for term in ("START", "WIDTH", "SCALED_START", "SCALED_WIDTH")]
            self.program.constants |= dict(zip(terms, terms_of(scales), strict=True))
            start, width, new_start, new_width = terms[2:] + terms[:2] if undoes else terms
            comment = "# back to the data's units" if undoes else "# scale the inputs as in training"
            line = f"{name} = {new_width} * (({name} - {start}) / {width}) + {new_start}"
            self.program.paragraphs.append([comment, line])


def program_of(network: Network) -> Program:
    _refuse_what_cannot_be_written(network)
    writer = _Writer(network)
    writer.add_scaling("x", network.input_scales, undoes=False)
    for layer in _layers(network):
        writer.add_layer(layer)
    writer.add_outputs()
    writer.add_scaling("y", network.target_scales, undoes=True)
    return writer.program


def column_names(network: Network, ids: list[str]) -> list[str]:
    """A table's column, as in `Sex = F` for the cell that is 1 for that class. Else the cell's id."""
    columns = {cell.id: cell.column for cell in network.cells if cell.kind != "dummy"}
    return [label_of(column, is_target=False) if (column := columns[name]) else name for name in ids]
