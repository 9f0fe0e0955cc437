"""A network without loops, laid out as the arrays that kernels read.

Each cell has a slot: dummy cells, then sensors, then neurons in an order in which they can be
computed. A neuron's synapses are sorted by source and cut into spans of neighbouring slots, so a
fully connected layer is one vectorised loop and any other graph is just more spans.
"""

from collections import defaultdict
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from neurode.engine.activations import Shape, encode
from neurode.engine.machine import LANES, aligned_zeros
from neurode.engine.spans import SHORTEST_IN_LANES
from neurode.messages import listing
from neurode.model.base import Flags, Floats, Integers
from neurode.model.network import Network
from neurode.problems import Problem

FIRST_WEIGHT, FIRST_SOURCE, LENGTH, FROZEN, FROM_SENSORS, SPAN_COLUMNS = range(6)
"""The columns of `GraphArrays.spans`. A span from the sensors counts its sources from the first."""

# Rough costs, in units of one synapse of a long span.
_WORK_PER_SLICE, _WORK_PER_NEURON, _WORK_PER_SPAN = 16_000_000, 50, 15


class GraphArrays(NamedTuple):
    first_sensor: int
    first_neuron: int
    softmax_start: int
    softmax_end: int
    is_lone_neuron: bool
    """One output neuron with a bias and a synapse from each sensor, none of them frozen."""
    first_span: Integers
    """By slot, with one more entry that ends the last neuron's spans."""
    spans: Integers
    shapes: Floats
    """By slot, the fields of each neuron's `Shape`."""
    outputs: Integers


class Graph:
    """The arrays, and the way from them back to the document's cells and synapses."""

    def __init__(self, network: Network) -> None:
        self.network = network
        shares = _softmax_neurons(network)
        self.rounds = _rounds(network, shares)
        """Neurons that can be computed together, in the order of computing."""
        dummies = [cell.id for cell in network.cells if cell.kind == "dummy"]
        neurons = [neuron for members in self.rounds for neuron in members]
        self.slots = {cell: slot for slot, cell in enumerate(dummies + network.sensors + neurons)}
        self.cell_slots = np.array([self.slots[cell] for cell in network.ids], dtype=np.int64)

        size, wiring = len(self.slots), network.wiring
        sources, targets = self.cell_slots[wiring.sources], self.cell_slots[wiring.targets]
        self._synapse_at = (targets * size + sources).argsort(kind="stable")
        sources, targets = sources[self._synapse_at], targets[self._synapse_at]
        frozen = wiring.frozen[self._synapse_at]
        first_sensor, first_neuron = len(dummies), size - len(neurons)
        spans, starts, self.weight_count = _spans(sources, targets, frozen, first_sensor, first_neuron)
        self._weight_places = np.empty_like(sources)
        shifts = (spans[:, FIRST_WEIGHT] - starts).repeat(spans[:, LENGTH])
        self._weight_places[self._synapse_at] = np.arange(len(sources)) + shifts
        shapes = np.zeros((size, len(Shape._fields)))
        for neuron in network.neurons.values():
            shapes[self.slots[neuron.id]] = encode(neuron.activation)
        softmax_start = self.slots[shares[0]] if shares else 0
        lone_spans = [[1, False, False], [len(network.sensors), False, True]]
        work = _WORK_PER_NEURON * (1 + len(neurons)) + _WORK_PER_SPAN * len(spans) + self.weight_count
        self.passes_per_slice = max(1, _WORK_PER_SLICE // (work + len(network.sensors)))
        """How many passes to make between two looks at the clock: a few milliseconds' worth."""
        self.arrays = GraphArrays(
            first_sensor=first_sensor,
            first_neuron=first_neuron,
            softmax_start=softmax_start,
            softmax_end=softmax_start + len(shares),
            is_lone_neuron=len(neurons) == 1 and not shares and spans[:, LENGTH:].tolist() == lone_spans,
            first_span=targets[starts].searchsorted(np.arange(size + 1)),
            spans=spans,
            shapes=shapes,
            outputs=np.array([self.slots[output] for output in network.outputs], dtype=np.int64),
        )

    def to_kernel_order(self, by_synapse: Floats) -> Floats:
        in_kernel_order = aligned_zeros(self.weight_count)
        in_kernel_order[self._weight_places] = by_synapse
        return in_kernel_order

    def to_synapse_order(self, in_kernel_order: Floats) -> Floats:
        return in_kernel_order[self._weight_places] + 0.0  # no -0.0 in replies

    def by_neuron(self, by_slot: Floats) -> dict[str, float]:
        numbers = by_slot[self.cell_slots[self.network.is_neuron]] + 0.0
        return dict(zip(self.network.neurons, numbers.tolist(), strict=True))

    @cached_property
    def outgoing(self) -> dict[str, list[tuple[int, str]]]:
        """Each cell's synapses with their targets."""
        arrows: dict[str, list[tuple[int, str]]] = {cell: [] for cell in self.slots}
        for target, incoming in self.incoming.items():
            for synapse, source in incoming:
                arrows[source].append((synapse, target))
        return arrows

    @cached_property
    def incoming(self) -> dict[str, list[tuple[int, str]]]:
        """Each neuron's synapses with their sources, biases first as the course writes them."""
        arrows: dict[str, list[tuple[int, str]]] = {neuron: [] for neuron in self.network.neurons}
        for synapse in self._synapse_at.tolist():
            source, target = self.network.ends(synapse)
            arrows[target].append((synapse, source))
        return arrows


def _spans(
    sources: Integers, targets: Integers, frozen: Flags, first_sensor: int, first_neuron: int
) -> tuple[Integers, Integers, int]:
    """The spans of sorted synapses, the synapse that starts each, and the room for all weights."""
    from_sensors = (first_sensor <= sources) & (sources < first_neuron)
    # Within a span all of these stay the same while the source counts up.
    sameness = (((targets << 24) + sources - np.arange(len(sources))) * 2 + frozen) * 2 + from_sensors
    begins = np.ones(len(sources) + 1, dtype=np.bool_)
    begins[1:-1] = sameness[1:] != sameness[:-1]
    edges = begins.nonzero()[0]
    starts = edges[:-1]
    lengths = edges[1:] - starts
    # Long spans come first, each padded with zeros to whole groups of lanes.
    is_short = lengths < SHORTEST_IN_LANES
    rooms = np.where(is_short, lengths, lengths + -lengths % LANES)
    order = is_short.argsort(kind="stable")
    spans = np.empty((len(starts), SPAN_COLUMNS), dtype=np.int64)
    spans[order, FIRST_WEIGHT] = rooms[order].cumsum() - rooms[order]
    spans[:, FIRST_SOURCE] = sources[starts] - first_sensor * from_sensors[starts]
    spans[:, LENGTH] = lengths
    spans[:, FROZEN] = frozen[starts]
    spans[:, FROM_SENSORS] = from_sensors[starts]
    return spans, starts, -(-int(rooms.sum()) // LANES) * LANES


def _softmax_neurons(network: Network) -> list[str]:
    shares = [cell.id for cell in network.neurons.values() if cell.activation.kind == "softmax"]
    outputs = set(network.outputs)
    for neuron in shares:
        if neuron not in outputs:
            raise Problem("softmax_not_output", cells=[neuron], cell=neuron)
    return shares


def _rounds(network: Network, shares: list[str]) -> list[list[str]]:
    # Softmax neurons need each other's net inputs, so they are sorted as one.
    leader = {neuron: neuron for neuron in network.neurons}
    if shares:
        leader |= dict.fromkeys(shares, shares[0])
    members: dict[str, list[str]] = defaultdict(list)
    for neuron, first in leader.items():
        members[first].append(neuron)
    wiring, ids = network.wiring, network.ids
    inner = network.is_neuron[wiring.sources].nonzero()[0]
    if not inner.size:
        return [[neuron for group in members.values() for neuron in group]] if members else []
    arrows = {
        (leader[ids[source]], leader[ids[target]]): synapse
        for synapse, source, target in zip(
            inner.tolist(), wiring.sources[inner].tolist(), wiring.targets[inner].tolist(), strict=True
        )
    }
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(members, ()))
    for source, target in arrows:
        sorter.add(target, source)
    try:
        sorter.prepare()
    except CycleError as error:
        raise _loop(network, [arrows[pair] for pair in pairwise(error.args[1])]) from None
    rounds = []
    while ready := sorted(sorter.get_ready(), key=network.places.__getitem__):
        rounds.append([neuron for first in ready for neuron in members[first]])
        sorter.done(*ready)
    return rounds


def _loop(network: Network, synapses: list[int]) -> Problem:
    ends = [network.ends(synapse) for synapse in synapses]
    cells = list(dict.fromkeys(cell for pair in ends for cell in pair))
    if len(cells) > len(ends):
        return Problem("softmax_feeds_softmax", cells=cells, synapses=synapses, names=listing(cells))
    return Problem("loop", cells=cells, synapses=synapses, path=listing([*cells, cells[0]], " → "))
