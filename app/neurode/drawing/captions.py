"""The names and numbers beside the cells, and the labels on the arrows."""

import math
from collections import defaultdict
from collections.abc import Iterator

from propcache.api import cached_property

from neurode.drawing.blocks import Part
from neurode.drawing.frame import Frame
from neurode.drawing.geometry import Box, Path
from neurode.drawing.labels import Labeller
from neurode.drawing.lettering import Run, measure, sign_runs
from neurode.drawing.look import ARROW, BLOCK, LABEL, RADII, TEXT, TILE, ink_of
from neurode.drawing.marks import Caption
from neurode.drawing.plan import Plan, Spot
from neurode.explain.typesetting import Typesetter
from neurode.model.activations import OUTPUT_LEVELS

_MOST_NAMED_LABELS = 16
_GAP = 12


class Captioner:
    """Where it `is_brief`, only the neuron in `focus` shows its weights and its net input."""

    def __init__(
        self,
        plan: Plan,
        paths: dict[int, Path],
        setter: Typesetter,
        size: float,
        focus: str | None,
        is_brief: bool,
    ) -> None:
        self._plan, self._paths, self._names, self._write = plan, paths, setter.names, setter.style.write
        self._size, self._line, self._focus, self._is_brief = size, 1.3 * size, focus, is_brief
        wanted = plan.drawn if focus is None else [each for each in plan.leading_into(focus) if each in paths]
        self._labelled = (
            wanted if len(wanted) <= LABEL["mostBrief" if is_brief and not focus else "most"] else []
        )
        self._labeller = Labeller([paths[each] for each in self._labelled]) if self._labelled else None

    @cached_property
    def _packed(self) -> set[str]:
        """The cells that have no room for captions between them and a neighbour."""
        columns = defaultdict(list)
        for spot in (
            sorted(self._plan.spots.values(), key=lambda spot: spot.centre.imag) if self._is_brief else []
        ):
            columns[spot.centre.real].append(spot)
        pairs = (pair for column in columns.values() for pair in zip(column, column[1:], strict=False))  # noqa: RUF007
        return {
            spot.id
            for pair in pairs
            if abs(pair[0].centre - pair[1].centre) <= TEXT["packed"]
            for spot in pair
        }

    def _value(self, value: float) -> Run:
        return Run(self._write(value), ink_of(value), "bold")

    def _at(self, runs: list[Run], point: complex, side: float, size: float = 0) -> Caption:
        """`side` is -1 for text that ends at the point, 0 for centred and 1 for text that starts there."""
        size = size or self._size
        width = measure(runs, size)
        return Caption(runs, Box(point + side * width / 2, width, 1.3 * size), size)

    def _equation(self, name: str, cell: str, value: float | None, ink: str = "ink") -> list[Run]:
        if value is None:
            return []
        runs = [
            *sign_runs(self._names.quantity({"name": name, "cell": cell})),
            Run(f" = {self._write(value)}"),
        ]
        return [run._replace(ink=ink) for run in runs]

    def _threshold(self, neuron: str) -> list[Run]:
        return self._equation(
            "theta", neuron, getattr(self._plan.network.neurons[neuron].activation, "theta", 0) or None
        )

    def of_cell(self, spot: Spot, frame: Frame, is_split: bool) -> Iterator[Caption]:
        name = sign_runs(self._names.cell(spot.id))
        fits_inside = measure(name, self._size) <= 1.7 * spot.radius
        if spot.kind != "neuron":
            yield from self._of_input(spot, frame, name, fits_inside)
        elif spot.id in self._plan.units:
            yield from self._of_unit(spot, frame, name)
        else:
            if not is_split and fits_inside:
                yield self._at(name, spot.centre, 0)
            yield from self._of_neuron(spot, frame, name)

    def _of_input(self, spot: Spot, frame: Frame, name: list[Run], fits_inside: bool) -> Iterator[Caption]:
        reach, value = spot.radius + _GAP, 1 if spot.kind == "dummy" else frame.values.get(spot.id)
        if fits_inside or spot.id not in self._packed:
            yield self._at(name, spot.centre + (0 if fits_inside else (reach + self._line / 4) * 1j), 0)
        else:
            yield self._at(name, spot.centre - complex(reach, self._line), -1)
        if value is not None:
            cell = self._plan.network.cells[self._plan.network.places[spot.id]]
            is_scaled = cell.kind == "sensor" and cell.scale and spot.id in frame.inputs
            raw = [Run(f"{self._write(frame.inputs[spot.id])} → ", "muted")] if is_scaled else []
            yield self._at([*raw, self._value(value)], spot.centre - reach, -1)

    def _of_unit(self, spot: Spot, frame: Frame, name: list[Run]) -> Iterator[Caption]:
        outward, value, line = self._plan.units[spot.id], frame.values.get(spot.id), self._line
        yield self._at(name, spot.centre - (0 if value is None else 0.42j * line), 0)
        if value is not None:
            yield self._at([self._value(float(f"{value:.3g}"))], spot.centre + 0.45j * line, 0)
        away = spot.radius + _GAP + ARROW["unit"] * self._plan.network.neurons[spot.id].input
        first = spot.centre + complex(away * outward.real, (away + line / 2) * outward.imag)
        side = 0 if abs(outward.real) < 0.3 else math.copysign(1, outward.real)
        lines = self._threshold(spot.id), self._equation("net", spot.id, frame.nets.get(spot.id))
        for row, runs in enumerate(filter(None, lines)):
            yield self._at(runs, first + 1j * line * (-row if outward.imag < 0 else row), side)

    def _of_neuron(self, spot: Spot, frame: Frame, name: list[Run]) -> Iterator[Caption]:
        network, cell, reach, line = self._plan.network, spot.id, spot.radius + _GAP, self._line
        is_output, is_packed, is_focus = cell in network.outputs, cell in self._packed, cell == self._focus
        below = (
            self._threshold(cell),
            self._equation("net", cell, frame.nets.get(cell) if is_focus or not self._is_brief else None),
            self._equation("delta", cell, frame.deltas.get(cell), "accent"),
        )
        for row, runs in enumerate(filter(None, below)):
            if not is_packed:
                yield self._at(runs, spot.centre + 1j * (reach + line * (row + 0.3)), 0)
            elif is_focus and not is_output:
                yield self._at(runs, spot.centre + complex(reach, line * (row + 1)), 1)
        value, tip = frame.values.get(cell), spot.centre + reach + ARROW["output"]
        result = name if value is None else [*name, Run(" = "), self._value(value)]
        if is_output:
            yield self._at(result, tip, 1)
        elif not is_packed:
            # A self-connection leaves from the top right.
            loop = network.find_synapse(cell, cell)
            has_loop = loop is not None and len(self._paths[loop]) > 2
            yield self._at(result, spot.centre - 1j * (reach + 0.3 * line), -has_loop)
        elif is_focus:
            yield self._at(result, spot.centre + reach, 1)
        if cell in frame.targets:
            is_judged = network.neurons[cell].activation.kind in OUTPUT_LEVELS and value is not None
            ink, mark = (
                (("right", " ✓") if value == frame.targets[cell] else ("wrong", " ✗"))
                if is_judged
                else ("muted", "")
            )
            yield self._at(
                [*self._equation("target", cell, frame.targets[cell], ink), Run(mark, ink)],
                tip + 1j * line,
                1,
            )

    def of_context(self, spot: Spot, frame: Frame) -> Caption:
        value = [Run(" = "), self._value(frame.earlier[spot.id])] if spot.id in frame.earlier else []
        runs = [*sign_runs(self._names.cell(spot.id)), Run("(t − 1)"), *value]
        return self._at(runs, spot.centre - RADII["sensor"] - _GAP, -1)

    def of_tiles(self, group: Part, frame: Frame) -> Iterator[tuple[str, Caption]]:
        """A short column of tiles has room for each one's name and value."""
        is_short = group.shape[1] == 1 and len(group.spots) <= BLOCK["mostNamedTiles"]
        for name, kind, centre in group.spots if is_short else []:
            value = [Run(": "), self._value(frame.values[name])] if name in frame.values else []
            side, runs = 1 if kind == "neuron" else -1, sign_runs(self._names.cell(name)) + value
            yield name, self._at(runs, centre + side * TILE, side, BLOCK["tileText"])

    def _label(self, synapse: int, brevity: int, frame: Frame) -> list[Run]:
        """0 shows the name and the change, 1 leaves out the change, and 2 is the bare number."""
        weight, before = float(frame.weights[synapse]), float(frame.before[synapse])
        return [
            *([*sign_runs(self._names.weight(synapse)), Run("  ")] if brevity < 2 else []),
            *([Run(f"{self._write(before)} → ", "muted")] if brevity < 1 and weight != before else []),
            self._value(weight),
            *([Run(" ∗", "muted")] if self._plan.network.wiring.frozen[synapse] else []),
        ]

    def labels(self, frame: Frame, obstacles: list[Box]) -> dict[int, Caption]:
        """By synapse, and as full as lets them all fit."""
        size, labels = 0.9 * self._size, dict[int, Caption]()
        for brevity in range(2 if len(self._labelled) > _MOST_NAMED_LABELS else 0, 3):
            if self._labeller and len(labels) < len(self._labelled):
                texts = [self._label(synapse, brevity, frame) for synapse in self._labelled]
                widths = [measure(runs, size) + 1.2 * size for runs in texts]
                placed = zip(
                    self._labelled, texts, self._labeller.place(widths, 1.7 * size, obstacles), strict=True
                )
                labels = {synapse: Caption(runs, box, size) for synapse, runs, box in placed if box}
        return labels
