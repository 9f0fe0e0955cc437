"""A network and the numbers of one moment, as a picture."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from neurode.drawing.blocks import Part, blocks_of
from neurode.drawing.captions import Captioner
from neurode.drawing.cells import insides_of, outline_of, tiles_of
from neurode.drawing.frame import Frame
from neurode.drawing.geometry import Box, along, enclosing
from neurode.drawing.lettering import Run, measure
from neurode.drawing.look import ARROW, CELL, TEXT, ink_of
from neurode.drawing.marks import (
    Caption,
    Disc,
    Figure,
    Line,
    Mark,
    Picture,
    Rectangle,
    arrow,
    heat_map,
    picture_of,
    shades_of,
)
from neurode.drawing.plan import Plan, Spot
from neurode.drawing.routes import outer_arrows, route_synapses
from neurode.explain.typesetting import Typesetter
from neurode.model.network import Network

_SCREEN = 1000, 620
"""Text and lines are as heavy as on a canvas of this size that shows the whole network."""
_ROOM_FOR_CAPTIONS = 150
_TITLE_PIXELS = 13


class Scene:
    """What does not change from one frame to the next is laid out once."""

    def __init__(
        self, network: Network, setter: Typesetter, focus: str | None, *, is_split: bool, is_brief: bool
    ) -> None:
        self._network, self._setter, self._is_split = network, setter, is_split
        self._plan = plan = Plan(network)
        self.part_count = max(1, len(plan.whole) + len(plan.drawn))
        self._paths = route_synapses(plan)
        self._groups, bundles = blocks_of(plan)
        self._incoming = set(plan.leading_into(focus)) if focus and len(network.neurons) > 1 else set()
        self._feeding = {cell for synapse in self._incoming for cell in network.ends(synapse)}
        focus = focus if self._incoming else None
        self._bundles = [bundle.in_focus(focus) for bundle in bundles]
        self._obstacles = [spot.box for spot in (*plan.whole, *plan.contexts.values())]
        self._obstacles += [bundle.box for bundle in bundles]
        boxes = [*self._obstacles, *(group.box for group in self._groups)]
        whole = enclosing(corner for box in boxes for corner in (box.start, box.end)).grown(
            _ROOM_FOR_CAPTIONS
        )
        self._pixel = max(whole.width / _SCREEN[0], whole.height / _SCREEN[1])
        size = min(TEXT["largest"], max(TEXT["smallest"], 2 * round(7.5 * self._pixel)))
        self._captioner = Captioner(plan, self._paths, setter, size, focus, is_brief or bool(plan.groups))
        self._edge = max(CELL["edge"], self._pixel)

    def picture(self, frame: Frame) -> Picture:
        plan, captioner = self._plan, self._captioner
        captions = [
            (spot.id, each) for spot in plan.whole for each in captioner.of_cell(spot, frame, self._is_split)
        ]
        captions += [(spot.id, captioner.of_context(spot, frame)) for spot in plan.contexts.values()]
        captions += [pair for group in self._groups for pair in captioner.of_tiles(group, frame)]
        labels = captioner.labels(frame, [*self._obstacles, *(caption.box for _, caption in captions)])
        marks = list(self._blocks(frame))
        marks += [
            Figure(outline_of(spot, CELL["glow"]), "accent-soft")
            for spot in plan.whole
            if spot.id in frame.active
        ]
        marks += self._hairlines(frame) if plan.is_dense else []
        detailed = sorted(self._incoming.intersection(plan.drawn)) if plan.is_dense else plan.drawn
        marks += self._arrows(frame, detailed[: ARROW["mostDetailed"]], labels)
        for cell, path in outer_arrows(plan).items():
            is_two_way = self._network.neurons[cell].input and cell in self._network.outputs
            marks += self._dimmed(
                cell, arrow(path, Figure([], None, "ink", ARROW["outputWidth"]), is_two_way)
            )
        for spot in plan.whole:
            marks += self._dimmed(spot.id, self._cell(spot, frame))
        marks += [Figure(outline_of(spot), "fill", "zero", self._edge) for spot in plan.contexts.values()]
        for cell, caption in captions:
            marks += self._dimmed(cell, [caption])
        for synapse, label in labels.items():
            pill = Rectangle(label.box.grown(-1), label.box.height / 2 - 1)
            ink = "line" if frame.weights[synapse] == frame.before[synapse] else "accent"
            marks += [Figure([pill], "panel", ink, label.size / 14), label]
        return picture_of(marks)

    def _dimmed(self, cell: str, marks: Iterable[Mark]) -> Iterable[Mark]:
        """With a neuron in focus, only it and the cells that feed it are at full strength."""
        if not self._feeding or cell in self._feeding:
            return marks
        return [mark._replace(opacity=mark.opacity * CELL["dimmed"]) for mark in marks]

    def _blocks(self, frame: Frame) -> Iterator[Mark]:
        width = max(3, 1.3 * self._pixel)
        for bundle in self._bundles:
            like = Figure([], None, "zero", width, (width, 2 * width) if bundle.is_delayed else (), 0.6)
            yield from arrow(bundle.path, like, bundle.is_two_way)
        for bundle in self._bundles:
            yield Figure([Rectangle(bundle.box)], "panel")
            yield from heat_map(bundle.box, bundle.grid(frame.weights))
            yield Figure([Rectangle(bundle.box)], None, "zero", self._pixel)
        for group in self._groups:
            yield Figure([Rectangle(group.box, 8)], "panel", "ink", self._edge)
            yield from tiles_of(group, frame.values, self._network)
            yield self._title(group)

    def _title(self, group: Part) -> Caption:
        first, size = group.spots[0], max(24, _TITLE_PIXELS * self._pixel)
        title = self._plan.groups[first.id]
        if re.fullmatch(r"[0-9]*|[a-z]", title):
            counted = "block.neurons" if first.kind == "neuron" else "block.sensors"
            title = self._setter.word(counted, count=len(group.spots))
        runs, centre = [Run(title, "muted")], group.box.centre + 1j * (group.box.height / 2 + 0.8 * size)
        return Caption(runs, Box(centre, measure(runs, size), 1.3 * size), size)

    def _hairlines(self, frame: Frame) -> Iterator[Mark]:
        drawn, weights = self._plan.drawn, frame.weights[self._plan.drawn]
        strengths = np.where(weights < 0, -1, 1) * (0.08 + np.abs(weights) / (np.abs(weights).max() or 1))
        # The more lines share the room, the fainter each is.
        faintness = min(1, max(0.04, 2000 / self._pixel / len(drawn) ** 0.9)) * (
            CELL["dimmed"] if self._feeding else 1
        )
        for ink, share, places in sorted(shades_of(strengths), key=lambda shade: shade[1]):
            dashes, amount = (8 * self._pixel,) * 2 if ink == "negative" else (), share * faintness
            opacity = amount / (amount + 0.4)
            yield Figure(
                [Line(self._paths[drawn[at]]) for at in places], None, ink, self._pixel, dashes, opacity
            )

    def _arrows(self, frame: Frame, synapses: list[int], labels: dict[int, Caption]) -> Iterator[Mark]:
        wiring, most = self._network.wiring, np.abs(frame.weights[synapses]).max(initial=0.5)
        for synapse in synapses:
            weight, path = float(frame.weights[synapse]), self._paths[synapse]
            width = max(ARROW["thinnest"] + ARROW["widening"] * (abs(weight) / most), self._pixel)
            # Where no label gives the sign, dashes do, so that colour never does it alone.
            dashes = (4 * width, 2 * width) if weight < 0 and synapse not in labels else ()
            opacity = CELL["dimmed"] if self._incoming and synapse not in self._incoming else 1
            yield from arrow(
                path, Figure([], None, ink_of(weight), width, dashes, opacity), wiring.two_way[synapse]
            )
            if wiring.delayed[synapse] and not self._plan.contexts:
                square = Box(along(path, ARROW["delayAt"]), ARROW["delay"], ARROW["delay"])
                yield Figure([Rectangle(square, 2)], "ink", opacity=opacity)

    def _cell(self, spot: Spot, frame: Frame) -> Iterator[Mark]:
        outline, neuron, is_unit = (
            outline_of(spot),
            self._network.neurons.get(spot.id),
            spot.id in self._plan.units,
        )
        yield Figure(outline, "fill" if spot.kind == "dummy" else "panel")
        state = (
            frame.values.get(spot.id) if neuron and (is_unit or neuron.activation.kind == "compete") else 0
        )
        if state:
            yield Figure(outline, ink_of(state), opacity=0.2 * min(1, abs(state)))
        if spot.id in frame.maps:
            yield from heat_map(spot.box, 0.85 * frame.maps[spot.id], Disc(spot.centre, spot.radius))
        elif neuron and self._is_split and not is_unit:
            yield from insides_of(spot, neuron)
        yield Figure(outline, None, "ink", self._edge, tuple(CELL["dashes"]) if spot.kind == "dummy" else ())
