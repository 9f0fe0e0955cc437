"""A network laid out as the arrays that kernels read.

Each cell has a slot: dummy cells, then sensors, then neurons in an order in which they can be
computed. A delayed synapse reads a context slot, which lies before the sensors. A neuron's synapses
are sorted by source and cut into spans of neighbouring slots, so a fully connected layer is one
vectorised loop and any other graph is just more spans. A two-way synapse is in the spans of both its
neurons, and a neuron's input arrow has a slot among the sensors.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from neurode.engine.activations import Shape, encode
from neurode.engine.jit import helper, kernel
from neurode.engine.machine import LANES, aligned_zeros
from neurode.engine.order import rivalries_of, rounds_of
from neurode.engine.spans import SHORTEST_IN_LANES
from neurode.model.base import Flags, Floats, Integers
from neurode.model.network import Network

FIRST_WEIGHT, FIRST_SOURCE, LENGTH, FROZEN, FROM_SENSORS, SPAN_COLUMNS = range(6)
"""The columns of `GraphArrays.spans`. A span from the sensors counts its sources from the first."""

# Rough costs, in units of one synapse of a long span.
_WORK_PER_SLICE, _WORK_PER_NEURON, _WORK_PER_SPAN = 16_000_000, 50, 15


class GraphArrays(NamedTuple):
    first_sensor: int
    first_neuron: int
    softmax_start: int
    softmax_end: int
    rivals_start: int
    rivals_end: int
    """Around the neurons that compete."""
    is_lone_neuron: bool
    """One output neuron with a bias and a synapse from each sensor, none of them frozen."""
    first_span: Integers
    """By slot, with one more entry that ends the last neuron's spans."""
    spans: Integers
    shapes: Floats
    """By slot, the fields of each neuron's `Shape`."""
    outputs: Integers
    contexts: Integers
    """For each context slot, the slot whose previous value it holds."""


class Arrows(NamedTuple):
    """Each synapse, then the way back of each two-way one: its slots, and the place of its weight."""

    sources: Integers
    targets: Integers
    places: Integers


class Graph:
    """The arrays, and the way from them back to the document's cells and synapses."""

    def __init__(self, network: Network, settles: bool = False) -> None:
        """A graph that `settles` may have loops, and its rule decides the order of its neurons."""
        self.network, self.settles = network, settles
        shares, rivals = ([], []) if settles else rivalries_of(network)
        self.rounds = [list(network.neurons)] if settles else rounds_of(network, [shares, rivals])
        """Neurons that can be computed together, in the order of computing."""
        dummies = [cell.id for cell in network.cells if cell.kind == "dummy"]
        neurons = [neuron for members in self.rounds for neuron in members]
        wiring = network.wiring
        remembered = np.unique(wiring.sources[wiring.delayed]).tolist() if wiring.has_delays else []
        self.contexts = {network.ids[place]: len(dummies) + index for index, place in enumerate(remembered)}
        first_sensor = len(dummies) + len(remembered)
        self.slots = {cell: slot for slot, cell in enumerate(dummies)}
        self.slots |= {cell: slot for slot, cell in enumerate(network.inputs + neurons, first_sensor)}
        self.cell_slots = np.array([self.slots[cell] for cell in network.ids], dtype=np.int64)

        self.size = size = first_sensor + len(network.inputs) + len(neurons)
        sources, targets, frozen = (
            self.cell_slots[wiring.sources],
            self.cell_slots[wiring.targets],
            wiring.frozen,
        )
        if remembered:
            sources[wiring.delayed] = len(dummies) + np.searchsorted(
                remembered, wiring.sources[wiring.delayed]
            )
        self._mirrored = back = wiring.two_way.nonzero()[0]
        if back.size:
            sources, targets = np.r_[sources, targets[back]], np.r_[targets, sources[back]]
            frozen = np.r_[frozen, frozen[back]]
        self._arrow_at = (targets * size + sources).argsort(kind="stable")
        first_neuron = size - len(neurons)
        spans, first_span = (
            np.empty((len(sources), SPAN_COLUMNS), dtype=np.int64),
            np.empty(size + 1, dtype=np.int64),
        )
        places = np.empty_like(sources)
        self.arrows = Arrows(sources, targets, places)
        cut, self.weight_count = _cut_spans(
            self._arrow_at, sources, targets, frozen, first_sensor, first_neuron, spans, first_span, places
        )
        spans = spans[:cut].copy()
        self._weight_places, self._mirror_places = (
            places[: len(wiring.weights)],
            places[len(wiring.weights) :],
        )
        shapes = np.zeros((size, len(Shape._fields)))
        for neuron in network.neurons.values():
            shapes[self.slots[neuron.id]] = encode(neuron)
        softmax_start = self.slots[shares[0]] if shares else 0
        rivals_start = self.slots[rivals[0]] if rivals else 0
        is_plain = not (shares or rivals or remembered or network.unsummed_neurons)
        lone_spans = [[1, False, False], [len(network.sensors), False, True]]
        work = _WORK_PER_NEURON * (1 + len(neurons)) + _WORK_PER_SPAN * len(spans) + self.weight_count
        self.passes_per_slice = max(1, _WORK_PER_SLICE // (work + len(network.sensors)))
        """How many passes to make between two looks at the clock: a few milliseconds' worth."""
        self.arrays = GraphArrays(
            first_sensor=first_sensor,
            first_neuron=first_neuron,
            softmax_start=softmax_start,
            softmax_end=softmax_start + len(shares),
            rivals_start=rivals_start,
            rivals_end=rivals_start + len(rivals),
            is_lone_neuron=len(neurons) == 1 and is_plain and spans[:, LENGTH:].tolist() == lone_spans,
            first_span=first_span,
            spans=spans,
            shapes=shapes,
            outputs=np.array([self.slots[output] for output in network.outputs], dtype=np.int64),
            contexts=np.array([self.slots[cell] for cell in self.contexts], dtype=np.int64),
        )

    def to_kernel_order(self, by_synapse: Floats) -> Floats:
        in_kernel_order = aligned_zeros(self.weight_count)
        in_kernel_order[self._weight_places] = by_synapse
        if self._mirrored.size:
            in_kernel_order[self._mirror_places] = by_synapse[self._mirrored]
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
    def incoming(self) -> Mapping[str, list[tuple[int, str]]]:
        """Each neuron's synapses with their sources, biases first as the course writes them."""
        wiring, order = self.network.wiring, self._arrow_at
        synapses = np.r_[np.arange(len(wiring.weights)), self._mirrored][order]
        sources = np.r_[wiring.sources, wiring.targets[self._mirrored]][order]
        bounds = np.searchsorted(self.arrows.targets[order], np.arange(self.size + 1))
        return _Incoming(self, synapses, sources, bounds)


class _Incoming(Mapping[str, list[tuple[int, str]]]):
    """Lists only the neurons that are asked for, since a large network explains few."""

    def __init__(self, graph: Graph, synapses: Integers, sources: Integers, bounds: Integers) -> None:
        self._neurons, self._slots, self._ids = graph.network.neurons, graph.slots, graph.network.ids
        self._synapses, self._sources, self._bounds = synapses, sources, bounds
        self._listed: dict[str, list[tuple[int, str]]] = {}

    def __getitem__(self, neuron: str) -> list[tuple[int, str]]:
        if neuron not in self._listed:
            own = slice(*self._bounds[self._slots[neuron] :][:2])
            sources = [self._ids[source] for source in self._sources[own].tolist()]
            self._listed[neuron] = list(zip(self._synapses[own].tolist(), sources, strict=True))
        return self._listed[neuron]

    def __iter__(self) -> Iterator[str]:
        return iter(self._neurons)

    def __len__(self) -> int:
        return len(self._neurons)


@kernel
def _cut_spans(
    order: Integers,
    sources: Integers,
    targets: Integers,
    frozen: Flags,
    first_sensor: int,
    first_neuron: int,
    spans: Integers,
    first_span: Integers,
    places: Integers,
) -> tuple[int, int]:
    """Cut the synapses, taken in this order, into spans. Return how many there are, and their room."""
    count = slots_done = 0
    for place in range(len(order)):
        synapse, previous = order[place], order[place - 1]
        source, target = sources[synapse], targets[synapse]
        is_same_neuron = target < slots_done
        while slots_done <= target:
            first_span[slots_done] = count
            slots_done += 1
        follows_on = source == sources[previous] + 1 and frozen[synapse] == frozen[previous]
        if is_same_neuron and follows_on and source != first_sensor and source != first_neuron:
            spans[count - 1, LENGTH] += 1
            continue
        from_sensors = first_sensor <= source < first_neuron
        spans[count, FIRST_SOURCE] = source - first_sensor if from_sensors else source
        spans[count, LENGTH], spans[count, FROZEN], spans[count, FROM_SENSORS] = (
            1,
            frozen[synapse],
            from_sensors,
        )
        count += 1
    for slot in range(slots_done, len(first_span)):
        first_span[slot] = count
    return count, _place_weights(order, spans[:count], places)


@helper
def _place_weights(order: Integers, spans: Integers, places: Integers) -> int:
    """Give each span its room, and each synapse its place there. Return the room that all take.

    Long spans come first, each padded with zeros to whole groups of lanes.
    """
    room = 0
    for is_long in (True, False):
        done = 0
        for span in range(len(spans)):
            length = spans[span, LENGTH]
            if (length >= SHORTEST_IN_LANES) == is_long:
                spans[span, FIRST_WEIGHT] = room
                for step in range(length):
                    places[order[done + step]] = room + step
                room += length + (-length % LANES if is_long else 0)
            done += length
    return room + -room % LANES
