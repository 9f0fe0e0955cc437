"""From a table to a document that is ready to train."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from typing_extensions import TypedDict

from neurode.data.choices import Choices, Coding, ReadAs, Role
from neurode.data.dates import oldest_first
from neurode.data.examples import Cells, cells_of, examples_of, usual_window
from neurode.data.labels import label_of, with_keys
from neurode.data.roles import Reason, Use, uses_of
from neurode.data.scales import fit_scales, usual_scaling
from neurode.data.table import ValueTable
from neurode.document import Document
from neurode.messages import Message, listing, message
from neurode.model.base import Part
from neurode.model.network import Network
from neurode.model.scaling import scaled
from neurode.operations import design
from neurode.problems import Problem, refuse_above
from neurode.rules import AnyRule
from neurode.settings import LIMITS

_PROTOTYPE_EPOCHS = 40


class PrepareRequest(Part):
    table: ValueTable
    choices: Choices = Choices()
    drawn: Network | None = None
    """The network that `choices.network: "drawn"` stands for."""
    rule: AnyRule | None = None
    """That network's rule, which says whether it takes targets."""
    as_probes: bool = False
    """The rows are for that network to answer, so they need no targets."""


class ColumnPlan(TypedDict):
    name: str
    role: Role
    read_as: ReadAs
    reason: Reason | None


class Outline(TypedDict):
    shape: list[int]
    training_rows: int
    test_rows: int


class PlanReply(TypedDict):
    """`choices` has the defaults filled in, as far as an `obstacle` allows."""

    columns: list[ColumnPlan]
    choices: Choices
    fits_drawn: bool
    outline: Outline | None
    obstacle: Message | None
    notes: list[Message]


class PrepareReply(TypedDict):
    document: Document
    notes: list[Message]


class _Preparation:
    """Settles the open choices one after another, since each default depends on those before it."""

    def __init__(self, request: PrepareRequest) -> None:
        self.table, self.choices, self.drawn = request.table, request.choices, request.drawn
        drawn = self.drawn if self.choices.network == "drawn" else None
        rule = request.rule if drawn else None
        shape = (len(drawn.inputs), len(drawn.outputs)) if drawn else None
        self.has_targets = self.choices.network != "som" and not (drawn and _takes_no_targets(request))
        self.uses = uses_of(self.table, self.choices, self.has_targets, shape)
        if not self.has_targets:
            self._settle(window=0, test_share=0.0)
        if rule and (rule.traits.get("settles") or rule.traits.get("stores")):
            self._settle(test_share=0.0, input_scaling="none", target_scaling="none")
        if self.choices.network == "lvq":
            self.choices = self.choices.model_copy(update={"target_coding": "one_hot"})
        self.as_probes = bool(drawn and request.as_probes)
        self.notes: list[Message] = []
        self._settle(window=usual_window(self.table, self.uses, self.choices))
        self._settle(input_coding="bipolar" if self.choices.network == "perceptron" else "binary")

    def _settle(self, **defaults: object) -> None:
        open_ones = {key: value for key, value in defaults.items() if getattr(self.choices, key) is None}
        self.choices = self.choices.model_copy(update=open_ones)

    def _cells(self, coding: Coding) -> Cells:
        choices = self.choices
        if self.has_targets and not any(use.role == "target" for use in self.uses):
            raise Problem("no_target_column")
        return cells_of(self.uses, choices.window or 0, choices.input_coding or "binary", coding)

    def coding_of_drawn(self) -> Coding:
        if self.drawn is None:
            raise Problem("no_drawn_network")
        has_spare_outputs = len(self.drawn.outputs) > len(self._cells("binary").targets)
        coding = self.choices.target_coding or design.coding_for(self.drawn, has_spare_outputs)
        cells, sensors, outputs = (
            self._cells(coding),
            len(self.drawn.inputs),
            len(self.drawn.outputs) * self.has_targets,
        )
        inputs, targets = len(cells.inputs), len(cells.targets)
        if (inputs, targets) != (sensors, outputs):
            raise Problem(
                "does_not_fit_drawn", sensors=sensors, outputs=outputs, inputs=inputs, targets=targets
            )
        return coding

    def _usual_coding(self) -> Coding:
        if self.choices.network == "drawn":
            return self.coding_of_drawn()
        written = [use.series.classes.names for use in self.uses if _is_class_target(use)]
        is_bipolar = ["-1", "1"] in written or (
            self.choices.network == "perceptron" and ["0", "1"] not in written
        )
        return "bipolar" if is_bipolar else "binary"

    def outline(self) -> Outline:
        """Everything but the network."""
        self._settle(target_coding=self._usual_coding())
        self.cells = cells = self._cells(self.choices.target_coding or "binary")
        drawn = self.drawn if self.choices.network == "drawn" else None
        is_recurrent = drawn.wiring.has_delays if drawn else self.choices.network == "elman"
        markers, reordered = [use.series.name for use in self.uses if use.role == "sequence"], list[Message]()
        table, uses = self.table, self.uses
        if is_recurrent or self.choices.window:
            table, reordered = oldest_first(table, markers)
            uses = [replace(use, series=table.series[use.series.name]) for use in uses]
        examples = examples_of(table, uses, cells, self.choices, is_recurrent)
        self.pool, self.data = examples.pool, examples.pool.split(examples.is_test)
        inputs, targets = self.pool.inputs[~examples.is_test], self.pool.targets[~examples.is_test]
        self._settle(
            test_share=examples.test_share,
            input_scaling=usual_scaling(inputs, cells.inputs),
            target_scaling=(drawn and self.has_targets and design.scaling_for(drawn, cells.targets))
            or usual_scaling(targets, cells.targets),
        )
        input_scales, input_notes = fit_scales(inputs, cells.inputs, self.choices.input_scaling or "none")
        target_scales, target_notes = fit_scales(
            targets, cells.targets, self.choices.target_scaling or "none"
        )
        self.scales, self.seen = input_scales + target_scales, scaled(inputs, input_scales)
        self.notes = [*reordered, *examples.notes, *input_notes, *target_notes]
        shape = [len(cells.inputs), *self._hidden(), *filter(None, [len(cells.targets)])]
        refuse_above(LIMITS.max_cells, "too_many_cells", 1 + sum(shape))
        epochs = design.usual_epochs(shape, self.pool, len(inputs))
        self._settle(
            epochs=min(epochs, _PROTOTYPE_EPOCHS) if self.choices.network in ("lvq", "som") else epochs
        )
        return {"shape": shape, "training_rows": len(inputs), "test_rows": int(examples.is_test.sum())}

    def _hidden(self) -> list[int]:
        kind = self.choices.network
        if kind in ("perceptron", "drawn"):
            if kind == "perceptron" and len({cell.equals is None for cell in self.cells.targets}) > 1:
                raise Problem("mixed_targets")
            return []
        self._settle(hidden=design.usual_hidden(self.choices, self.cells, self.pool, self.seen))
        hidden = self.choices.hidden or []
        if kind != "multi_layer" and len(hidden) != 1:
            raise Problem("one_hidden_layer", count=len(hidden))
        if kind == "lvq" and (
            any(cell.equals is None for cell in self.cells.targets)
            or len({cell.name for cell in self.cells.targets}) > 1
        ):
            raise Problem("lvq_needs_classes")
        return (
            {"lvq": [hidden[0] * len(self.cells.targets)], "som": [hidden[0] ** 2]}[kind]
            if kind in ("lvq", "som")
            else hidden
        )

    def document(self) -> Document:
        shape, choices = self.outline()["shape"], self.choices
        if self.drawn and choices.network == "drawn":
            written = {"network": self.drawn.model_dump(exclude_unset=True)}
        else:
            written = design.designed(choices, self.cells, self.pool, shape, self.seen)
        keys: list[dict[str, Any]] = [
            {"column": cell, "scale": scale, "label": label_of(cell, is_target=place >= shape[0])}
            for place, (cell, scale) in enumerate(
                zip(self.cells.inputs + self.cells.targets, self.scales, strict=True)
            )
        ]
        if self.as_probes:
            return Document.model_validate(
                {"format": 1, **written, "data": {"probes": {"inputs": self.data.inputs}}}
            )
        return Document.model_validate(
            {"format": 1, **written, "network": with_keys(written["network"], keys), "data": self.data}
        )


def _takes_no_targets(request: PrepareRequest) -> bool:
    return request.as_probes or bool(
        request.rule and request.drawn and not request.rule.target_columns(request.drawn)
    )


def _is_class_target(use: Use) -> bool:
    return use.role == "target" and use.read_as == "classes"


def plan(request: PrepareRequest) -> PlanReply:
    """What `prepare` would do. What it would refuse is an `obstacle` here, so that the rest can be shown."""
    preparation, outline, obstacle, fits_drawn = _Preparation(request), None, None, False
    with suppress(Problem):
        as_drawn = request.model_copy(
            update={"choices": request.choices.model_copy(update={"network": "drawn"})}
        )
        is_read_alike = not request.drawn or (
            preparation.has_targets and not _takes_no_targets(request) and len(request.drawn.outputs) < 2
        )
        fits_drawn = bool((preparation if is_read_alike else _Preparation(as_drawn)).coding_of_drawn())
    try:
        outline = preparation.outline()
    except Problem as problem:
        obstacle = message(f"problem.{problem.code}", **problem.params)
    return {
        "columns": [
            {"name": use.series.name, "role": use.role, "read_as": use.read_as, "reason": use.reason}
            for use in preparation.uses
        ],
        "choices": preparation.choices,
        "fits_drawn": fits_drawn,
        "outline": outline,
        "obstacle": obstacle,
        "notes": preparation.notes,
    }


def prepare(request: PrepareRequest) -> PrepareReply:
    preparation = _Preparation(request)
    document, notes = preparation.document(), preparation.notes
    if ignored := [use.series.name for use in preparation.uses if use.reason]:
        notes = [message("note.columns_ignored", columns=listing(ignored)), *notes]
    return {"document": document, "notes": notes}
