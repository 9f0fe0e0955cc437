"""Where a network's cells stand, and which of them are tiles, units or context cells."""

from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from neurode.drawing.geometry import Box, enclosing
from neurode.drawing.look import ARROW, LOOK, RADII
from neurode.model.layout import groups_of, tidy
from neurode.model.network import Network
from neurode.model.topology import describe
from neurode.problems import refuse_above

_MOST_ARROWS = 30_000
_CONTEXT = LOOK["context"]


class Spot(NamedTuple):
    id: str
    kind: str
    centre: complex

    @property
    def radius(self) -> float:
        return RADII[self.kind]

    @property
    def box(self) -> Box:
        return Box(self.centre, 2 * self.radius, 2 * self.radius)


class Plan:
    def __init__(self, network: Network) -> None:
        self.network = network
        is_placed = all(cell.position for cell in network.cells)
        layers = dict.fromkeys(network.ids, 0) if is_placed else describe(network).layers
        layout = {} if is_placed else tidy(network, layers)
        self.groups = groups_of(network, layers)
        positions = {cell.id: cell.position or layout[cell.id] for cell in network.cells}
        self.spots = {
            cell.id: Spot(cell.id, cell.kind, complex(positions[cell.id].x, positions[cell.id].y))
            for cell in network.cells
        }
        self.whole = [spot for spot in self.spots.values() if spot.id not in self.groups]
        is_tile = np.array([cell in self.groups for cell in network.ids], dtype=np.bool_)
        self.is_drawn = ~(is_tile[network.wiring.sources] | is_tile[network.wiring.targets])
        self.drawn: list[int] = self.is_drawn.nonzero()[0].tolist()
        """The synapses that are arrows of their own, rather than part of a block's heat map."""
        refuse_above(_MOST_ARROWS, "too_many_arrows", len(self.drawn))
        self.is_dense = len(self.drawn) > ARROW["mostDetailed"]

    def leading_into(self, neuron: str) -> list[int]:
        wiring, place = self.network.wiring, self.network.places[neuron]
        leads = (wiring.targets == place) | (wiring.two_way & (wiring.sources == place))
        return list(leads.nonzero()[0].tolist())

    @cached_property
    def units(self) -> dict[str, complex]:
        """The units of a network that settles, each with the direction in which it has room for an arrow."""
        network, wiring, outputs = self.network, self.network.wiring, set(self.network.outputs)
        ends = np.union1d(wiring.sources[wiring.two_way], wiring.targets[wiring.two_way])
        joined = {network.ids[place] for place in ends} - outputs
        units = [
            neuron
            for name, neuron in network.neurons.items()
            if name not in self.groups and (neuron.input or name in joined)
        ]
        middle = enclosing(self.spots[unit.id].centre for unit in units).centre
        ways = {
            unit.id: self.spots[unit.id].centre - middle
            for unit in units
            if not unit.input or unit.id in outputs
        }
        return {unit.id: way / abs(way) if (way := ways.get(unit.id)) else -1 + 0j for unit in units}

    @cached_property
    def contexts(self) -> dict[str, Spot]:
        """Many delayed synapses leave from cells that hold their sources' earlier values, as in textbooks."""
        delayed = self.network.wiring.delayed
        ends = [self.network.ends(synapse) for synapse in (delayed & self.is_drawn).nonzero()[0].tolist()]
        if delayed.sum() <= _CONTEXT["mostLoops"] or not ends:
            return {}
        width, gap, spots = _CONTEXT["columnWidth"], _CONTEXT["gap"], self.spots.values()
        leftmost = min(self.spots[target].centre.real for _, target in ends)
        before = (s.centre.real for s in spots if s.kind != "dummy" and s.centre.real < leftmost - width)
        x = max(before, default=leftmost - 3 * gap)
        below = [spot.centre.imag + gap for spot in spots if abs(spot.centre.real - x) < width]
        top = max([self.spots[ends[0][1]].centre.imag, *below])
        return {
            source: Spot(source, "sensor", complex(x, top + 0.75 * gap * place))
            for place, source in enumerate(dict.fromkeys(source for source, _ in ends))
        }
