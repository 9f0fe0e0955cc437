"""Cells, synapses and outputs. A `Network` that exists has passed its checks."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Annotated, Any, Literal, Self

import numpy as np
from propcache.api import cached_property
from pydantic import Field, model_validator

from neurode import notebook
from neurode.model.activations import Activation
from neurode.model.base import WHOLE, Flags, Floats, Integers, Natural, Part
from neurode.model.scaling import Scale
from neurode.problems import Problem, refuse_above
from neurode.settings import LIMITS

CellId = Annotated[str, Field(min_length=1, max_length=64)]
Label = Annotated[str, Field(max_length=80)]
Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]
CellIds = Annotated[list[CellId], Field(max_length=LIMITS.max_cells, fail_fast=True)]


class Position(Part):
    """The centre of a cell on the canvas; y grows downward."""

    x: Coordinate
    y: Coordinate


class _Cell(Part):
    id: CellId
    label: Label | None = None
    """Plain text shown in place of the id."""
    position: Position | None = None
    pixel: Annotated[list[Natural], Field(min_length=2, max_length=2)] | None = None
    """Its row and column, where its layer is a picture."""
    group: Label | None = None
    """Cells of one group are drawn small, as one block. It affects no arithmetic."""


class Column(Part):
    """The column of a table that a sensor reads, or that an output predicts."""

    name: Label
    equals: Label | None = None
    """Makes the cell stand for one class: 1 where the column holds this text, else `low`."""
    otherwise: Label | None = None
    """The other class, where one cell stands for both."""
    low: float = Field(default=0.0, lt=1)
    lag: Natural = 0
    """How many rows earlier the value is read, in a sliding window."""

    @property
    def is_flag(self) -> bool:
        """Whether the table's column holds the cell's own two values."""
        return self.equals == "1" and self.otherwise in ("0", "-1")


class Sensor(_Cell):
    """Takes its value from outside."""

    kind: Literal["sensor"]
    column: Column | None = None
    scale: Scale | None = None
    """Applied to each input before the network sees it."""


class Dummy(_Cell):
    """Always 1."""

    kind: Literal["dummy"]


class Neuron(_Cell):
    """Combines its inputs into a net input, then applies an activation."""

    kind: Literal["neuron"]
    combines: Literal["sum", "distance", "squared_distance", "root_of_squares"] = "sum"
    """The net input is Σw·x, the Euclidean distance from the inputs to the weights, its square, or √Σw·x²."""
    activation: Activation
    input: bool = False
    """It has an input arrow: a column of the data sets its state, as in a Hopfield net."""
    layer: Annotated[int, Field(ge=1, le=LIMITS.max_cells), WHOLE] | None = None
    """Overrides the layer read from the arrows. It affects no arithmetic."""
    column: Column | None = None
    scale: Scale | None = None
    """On an output: applied to its targets, and undone on its predictions."""


Cell = Annotated[Sensor | Dummy | Neuron, Field(discriminator="kind")]


class Synapse(Part):
    """A weighted arrow. One that leaves a dummy cell is a bias."""

    source: CellId
    target: CellId
    weight: float = 0.0
    frozen: bool = False
    """A frozen synapse never learns."""
    delayed: bool = False
    """It carries its source's value from the row before, which is 0 at the start of a sequence."""
    two_way: bool = False
    """It also leads back from its target, with the same weight."""
    shared: Label | None = None
    """Synapses with the same name here have one weight between them."""


class Block(Part):
    """A synapse from every source to every target, written as a matrix."""

    sources: CellIds
    targets: CellIds
    weights: Annotated[list[Annotated[list[float], Field(fail_fast=True)]], Field(fail_fast=True)]
    """One row per target, one column per source."""
    frozen: bool = False
    delayed: bool = False
    two_way: bool = False
    shared: Annotated[list[Label], Field(max_length=LIMITS.max_cells, fail_fast=True)] | None = None
    """A name for each column."""


@dataclass(frozen=True, eq=False)
class Wiring:
    """All synapses in synapse order: the list, then each block by rows. Ends index `cells`."""

    sources: Integers
    targets: Integers
    weights: Floats
    frozen: Flags
    delayed: Flags
    two_way: Flags
    has_delays: bool
    has_two_way: bool
    is_all_frozen: bool


class Network(Part):
    """The graph that is drawn on the canvas."""

    cells: Annotated[list[Cell], Field(max_length=LIMITS.max_cells, fail_fast=True)]
    synapses: Annotated[
        list[Synapse], Field(max_length=LIMITS.max_synapses, fail_fast=True, default_factory=list)
    ]
    blocks: Annotated[list[Block], Field(max_length=LIMITS.max_cells, fail_fast=True, default_factory=list)]
    outputs: CellIds = Field(default_factory=list)
    """The neurons that have an output arrow, in the order of the target columns."""

    @cached_property
    def ids(self) -> list[str]:
        return [cell.id for cell in self.cells]

    @cached_property
    def places(self) -> dict[str, int]:
        """Where each id stands in `cells`."""
        return {cell_id: place for place, cell_id in enumerate(self.ids)}

    @cached_property
    def neurons(self) -> dict[str, Neuron]:
        return {cell.id: cell for cell in self.cells if cell.kind == "neuron"}

    @cached_property
    def sensors(self) -> list[str]:
        return [cell.id for cell in self.cells if cell.kind == "sensor"]

    @cached_property
    def input_cells(self) -> list[Sensor | Neuron]:
        """Those that have a column of the inputs."""
        return [
            cell for cell in self.cells if cell.kind == "sensor" or (cell.kind == "neuron" and cell.input)
        ]

    @cached_property
    def inputs(self) -> list[str]:
        return [cell.id for cell in self.input_cells]

    @cached_property
    def input_scales(self) -> list[Scale | None]:
        return [cell.scale for cell in self.input_cells]

    @cached_property
    def target_scales(self) -> list[Scale | None]:
        return [self.neurons[output].scale for output in self.outputs]

    @cached_property
    def is_neuron(self) -> Flags:
        return np.array([cell.kind == "neuron" for cell in self.cells], dtype=np.bool_)

    @cached_property
    def is_dummy(self) -> Flags:
        return np.array([cell.kind == "dummy" for cell in self.cells], dtype=np.bool_)

    @cached_property
    def distance_neurons(self) -> list[str]:
        return [name for name, neuron in self.neurons.items() if neuron.combines.endswith("distance")]

    @cached_property
    def unsummed_neurons(self) -> list[str]:
        """Those for which Δw = rate·factor·x makes no sense."""
        return [
            name
            for name, neuron in self.neurons.items()
            if neuron.combines != "sum" or neuron.activation.kind == "shunting"
        ]

    def having(self, activation: str) -> list[str]:
        return [name for name, neuron in self.neurons.items() if neuron.activation.kind == activation]

    @cached_property
    def wiring(self) -> Wiring:
        places, listed, count = self.places, self.synapses, self._count_synapses()
        sources, targets = np.empty(count, dtype=np.int64), np.empty(count, dtype=np.int64)
        weights, marks, end = np.empty(count), np.zeros((3, count), dtype=np.bool_), len(listed)
        if listed:
            sources[:end] = [places[synapse.source] for synapse in listed]
            targets[:end] = [places[synapse.target] for synapse in listed]
            weights[:end] = [synapse.weight for synapse in listed]
            marks.T[:end] = [(synapse.frozen, synapse.delayed, synapse.two_way) for synapse in listed]
        for block in self.blocks:
            shape = len(block.targets), len(block.sources)
            own = slice(end, end := end + shape[0] * shape[1])
            if all(shape):
                sources[own].reshape(shape)[:] = [places[source] for source in block.sources]
                targets[own].reshape(shape).T[:] = [places[target] for target in block.targets]
                weights[own].reshape(shape)[:] = block.weights
            if any(flags := (block.frozen, block.delayed, block.two_way)):
                marks.T[own] = flags
        frozen, delayed, two_way = marks[0], marks[1], marks[2]
        summary = _some(delayed), _some(two_way), int(np.count_nonzero(frozen)) == count
        return Wiring(sources, targets, weights, frozen, delayed, two_way, *summary)

    def _count_synapses(self) -> int:
        return len(self.synapses) + sum([len(block.sources) * len(block.targets) for block in self.blocks])

    @cached_property
    def leaders(self) -> Integers | None:
        """For each synapse, the first one that shares its weight. None if none is shared."""
        if not any(map(attrgetter("shared"), chain(self.synapses, self.blocks))):
            return None
        names = [synapse.shared for synapse in self.synapses]
        for block in self.blocks:
            columns: list[str | None] = [*block.shared] if block.shared else [None] * len(block.sources)
            names += columns * len(block.targets)
        firsts: dict[str, int] = {}
        leaders = [firsts.setdefault(name, place) if name else place for place, name in enumerate(names)]
        return np.array(leaders, dtype=np.int64)

    def ends(self, synapse: int) -> tuple[str, str]:
        return self.ids[self.wiring.sources[synapse]], self.ids[self.wiring.targets[synapse]]

    def synapses_into(self, cell_id: str) -> Integers:
        return np.flatnonzero(self.wiring.targets == self.places[cell_id])

    def find_synapse(self, source: str, target: str) -> int | None:
        wiring, places = self.wiring, self.places
        found = (wiring.sources == places.get(source, -1)) & (wiring.targets == places.get(target, -1))
        return int(found.argmax()) if found.any() else None

    def dump_with(self, weights: Floats) -> dict[str, Any]:
        """This network as it was written, with other weights (given in synapse order)."""
        written = self.model_dump(exclude_unset=True)
        start = len(self.synapses)
        for synapse, weight in zip(written.get("synapses", []), weights[:start].tolist(), strict=True):
            synapse["weight"] = weight
        for block in written.get("blocks", []):
            shape = len(block["targets"]), len(block["sources"])
            end = start + shape[0] * shape[1]
            block["weights"] = weights[start:end].reshape(shape).tolist()
            start = end
        return written

    def _repr_svg_(self) -> str | None:
        return notebook.diagram({"network": self})

    def with_weights(self, weights: Floats) -> "Network":
        return self if weights is self.wiring.weights else Network.model_validate(self.dump_with(weights))

    @model_validator(mode="before")
    @classmethod
    def _check_size(cls, written: Any) -> Any:
        # `max_length` would first check all the items that fit.
        for key, limit in (("cells", LIMITS.max_cells), ("synapses", LIMITS.max_synapses)):
            if isinstance(written, dict) and isinstance(items := written.get(key), list):
                refuse_above(limit, f"too_many_{key}", len(items))
        return written

    @model_validator(mode="after")
    def _check(self) -> Self:
        # Pydantic also calls this for a finished network that is put into another document.
        if "wiring" in vars(self):
            return self
        if (repeated := _first_repeat(self.ids)) is not None:
            raise Problem("repeated_id", cells=[repeated], cell=repeated)
        refuse_above(LIMITS.max_synapses, "too_many_synapses", self._count_synapses())
        self._check_names()
        self._check_arrows()
        self._check_ties()
        self._check_outputs()
        return self

    def _check_names(self) -> None:
        known = self.places
        for index, synapse in enumerate(self.synapses):
            if synapse.source not in known or synapse.target not in known:
                unknown = synapse.target if synapse.source in known else synapse.source
                where = f"synapses[{index}] ({synapse.source} → {synapse.target})"
                raise Problem("unknown_cell", synapses=[index], cell=unknown, where=where)
        for index, block in enumerate(self.blocks):
            self._require_known(block.sources + block.targets, f"blocks[{index}]")
            rows, columns = len(block.targets), len(block.sources)
            lengths = {*map(len, block.weights), columns if block.shared is None else len(block.shared)}
            if len(block.weights) != rows or lengths - {columns}:
                raise Problem("block_shape", where=f"blocks[{index}]", height=rows, width=columns)
        self._require_known(self.outputs, "outputs")

    def _require_known(self, cell_ids: list[str], where: str) -> None:
        known = self.places
        for cell_id in cell_ids:
            if cell_id not in known:
                raise Problem("unknown_cell", cell=cell_id, where=where)

    def _check_arrows(self) -> None:
        wiring = self.wiring
        into_neuron = self.is_neuron[wiring.targets]
        if np.count_nonzero(into_neuron) < len(into_neuron):
            raise self.blame("arrow_into_input", int(into_neuron.argmin()))
        pairs = wiring.targets * len(self.cells) + wiring.sources
        order = pairs.argsort(kind="stable")
        pairs = pairs[order]
        if _some(repeats := pairs[1:] == pairs[:-1]):
            raise self.blame("repeated_synapse", int(order[1:][repeats].min()))
        if self.distance_neurons:
            measuring = np.isin(wiring.targets, [self.places[name] for name in self.distance_neurons])
            if (biases := measuring & self.is_dummy[wiring.sources]).any():
                raise self.blame("bias_into_distance", int(biases.argmax()))

    def _check_ties(self) -> None:
        wiring, size = self.wiring, len(self.cells)
        if wiring.has_two_way:
            returning = np.isin(
                wiring.sources * size + wiring.targets, wiring.targets * size + wiring.sources
            )
            faults = wiring.two_way & (~self.is_neuron[wiring.sources] | wiring.delayed | returning)
            if faults.any():
                raise self.blame("bad_two_way", int(faults.argmax()))
        if (leaders := self.leaders) is not None:
            faults = (wiring.weights != wiring.weights[leaders]) | (wiring.frozen != wiring.frozen[leaders])
            if faults.any():
                raise self.blame("shared_differ", int(faults.argmax()))

    def blame(self, code: str, synapse: int) -> Problem:
        source, target = self.ends(synapse)
        return Problem(code, cells=[target], synapses=[synapse], source=source, target=target)

    def _check_outputs(self) -> None:
        for output in self.outputs:
            if output not in self.neurons:
                raise Problem("output_not_neuron", cells=[output], cell=output)
        if (repeated := _first_repeat(self.outputs)) is not None:
            raise Problem("repeated_output", cells=[repeated], cell=repeated)


def _some(flags: Flags) -> bool:
    """`flags.any()`, in a fifth of the time on a classroom's network."""
    return bool(np.count_nonzero(flags))


def _first_repeat(names: list[str]) -> str | None:
    if len(set(names)) == len(names):
        return None
    return next(name for name, count in Counter(names).items() if count > 1)
