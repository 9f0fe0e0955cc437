"""What a graph is: its layers, its architecture, and the kind of each connection."""

from collections import defaultdict
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Literal

import numpy as np

from neurode.model.base import Flags, Floats, Integers
from neurode.model.network import Network

Architecture = Literal["empty", "single_layer", "multi_layer", "recurrent"]
Connection = Literal["interlayer", "intralayer", "self", "supralayer"]


@dataclass(frozen=True)
class Topology:
    architecture: Architecture
    layers: dict[str, int]
    """Sensors are layer 0. A dummy cell stands just before the first neuron that it feeds."""
    connections: list[Connection]
    """In synapse order."""


def describe(network: Network) -> Topology:
    from scipy.sparse import csgraph, csr_array  # noqa: PLC0415 (too slow to import before the server is up)

    if not network.neurons:
        return Topology("empty", dict.fromkeys(network.ids, 0), [])
    sources, targets = network.wiring.sources, network.wiring.targets
    size = len(network.cells)
    back = network.wiring.two_way
    ends = np.r_[sources, targets[back]], np.r_[targets, sources[back]]
    arrows = csr_array((np.ones(len(ends[0])), ends), shape=(size, size))
    _, loops = csgraph.connected_components(arrows, connection="strong")
    in_loop = loops[sources] == loops[targets]
    depth, height = (
        csgraph.dijkstra(graph, indices=[network.places[cell] for cell in starts], min_only=True)
        if starts
        else np.full(size, np.inf)
        for graph, starts in ((arrows, network.inputs), (arrows.T, network.outputs))
    )
    is_reversed = back & (depth[targets] < depth[sources])
    arrow_ends = np.where(is_reversed, targets, sources), np.where(is_reversed, sources, targets)
    advancing = _advancing(network, *arrow_ends, in_loop, depth, height)
    layers = _layers(network, arrow_ends[0][advancing], arrow_ends[1][advancing])

    is_bias = network.is_dummy[sources]
    layers[sources[is_bias]] = layers.max()
    np.minimum.at(layers, sources[is_bias], layers[targets[is_bias]] - 1)
    span = np.where(is_bias, 1, np.abs(layers[targets] - layers[sources]))
    connections = np.select(
        [sources == targets, span == 0, span == 1],
        ["self", "intralayer", "interlayer"],
        "supralayer",
    )
    architecture: Architecture = "single_layer"
    if in_loop.any() or network.wiring.has_delays:
        architecture = "recurrent"
    elif len(set(layers[network.is_neuron].tolist())) > 1:
        architecture = "multi_layer"
    by_id = dict(zip(network.ids, layers.tolist(), strict=True))
    return Topology(architecture, by_id, connections.tolist())


def _advancing(
    network: Network, sources: Integers, targets: Integers, in_loop: Flags, depth: Floats, height: Floats
) -> Flags:
    """Mark the synapses that lead on to a later layer, rather than sideways or back.

    Two neurons are side by side when they are equally far from the sensors and equally far
    from the outputs. Within a loop, only an arrow that leads away from the sensors advances.
    """
    level = (depth[sources] == depth[targets]) & (height[sources] == height[targets])
    sideways = level & np.isfinite(depth[sources]) & np.isfinite(height[sources])
    between_neurons = network.is_neuron[sources] & ~network.wiring.delayed
    advancing: Flags = between_neurons & np.where(in_loop, depth[sources] < depth[targets], ~sideways)
    return advancing


def _layers(network: Network, sources: Integers, targets: Integers) -> Integers:
    """Put each neuron one layer after the last neuron that advances to it."""
    feeders: dict[int, list[int]] = defaultdict(list)
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        feeders[target].append(source)
    stated = {network.places[cell.id]: cell.layer for cell in network.neurons.values()}
    layers = [0] * len(network.cells)
    for place in TopologicalSorter({place: feeders[place] for place in stated}).static_order():
        layers[place] = stated[place] or 1 + max((layers[f] for f in feeders[place]), default=0)
    return np.array(layers, dtype=np.int64)
