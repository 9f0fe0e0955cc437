"""Design tasks. Any network that behaves as the table says is right."""

from itertools import product
from random import Random
from typing import Any

from neurode.engine.deadline import Deadline
from neurode.explain.expressions import of_cell, symbol
from neurode.explain.markup import HTML
from neurode.explain.notation import Names
from neurode.explain.typesetting import Typesetter
from neurode.exports.view import Wording
from neurode.model.network import Network
from neurode.operations.builders import laid_out, single_layer
from neurode.operations.examples.parts import SIGN, THRESHOLD, column, drawing
from neurode.operations.forward import ForwardRequest, forward
from neurode.problems import Problem
from neurode.teaching.exercise import Box, Mark, Marking, Row, Sheet, Work, marking_of
from neurode.teaching.procedures import letters_of
from neurode.teaching.questions import WordedPaper
from neurode.teaching.run_rules import stepped_rule
from neurode.teaching.run_sheet import box_of

_TOLERANCE = 0.1
"""A trained sigmoid only comes near its targets."""


def outputs_of(network: Network, inputs: Any, deadline: Deadline) -> list[list[float]]:
    request = ForwardRequest.model_construct(network=network, inputs=inputs, outputs_only=True)
    return [result["outputs"] for result in forward(request, deadline)["results"]]


def is_on_target(outputs: list[float], targets: list[float]) -> bool:
    return len(outputs) == len(targets) and all(
        abs(one - other) <= _TOLERANCE for one, other in zip(outputs, targets, strict=True)
    )


class Design(WordedPaper):
    def __init__(self, name: str, draws: Random, wording: Wording, deadline: Deadline) -> None:
        super().__init__(name, wording)
        self._deadline, self._low = deadline, draws.choice([0, -1])
        self._activation = SIGN if self._low else THRESHOLD
        width = 3 if name == "build_majority" else 2
        self._inputs = [list(row) for row in product([self._low, 1], repeat=width)]
        self._model = self._xor() if name == "build_xor" else self._gate(draws, width)
        self._network = Network.model_validate(self._model)
        self._targets = outputs_of(self._network, self._inputs, deadline)
        self._setter = Typesetter(
            Names(self._network, wording.notation), wording.style, wording.language, HTML
        )

    def _counting(self, signs: list[int], least: int) -> list[float]:
        """The weights of a neuron that fires when so many of its inputs are as the signs ask."""
        lowest = sum(min(sign, sign * self._low) for sign in signs)
        return [-lowest - (least - 0.5) * (1 - self._low), *signs]

    def _gate(self, draws: Random, width: int) -> dict[str, Any]:
        weights = self._counting(draws.choices([1, -1], k=width), 2 if width == 3 else draws.choice([1, 2]))
        return single_layer([weights], self._activation)

    def _xor(self) -> dict[str, Any]:
        cells: dict[str, Any] = {
            "x0": ("dummy", 200, -300),
            "x1": ("sensor", 0, -120),
            "x2": ("sensor", 0, 140),
        }
        cells |= {
            name: (self._activation, x, y)
            for name, x, y in (("h1", 460, -120), ("h2", 460, 140), ("y", 860, 0))
        }
        wiring = {
            "h1": ("x1", "x2", [1, -1], 2),
            "h2": ("x1", "x2", [-1, 1], 2),
            "y": ("h1", "h2", [1, 1], 1),
        }
        synapses = [
            (source, target, weight)
            for target, (one, other, signs, least) in wiring.items()
            for source, weight in zip(("x0", one, other), self._counting(signs, least), strict=True)
        ]
        return drawing(cells, synapses, ["y"])

    def model(self) -> dict[str, Any]:
        return self._model

    def sheet(self) -> Sheet:
        width, sheet = len(self._inputs[0]), self.sheet_of([])
        setter = self._setter
        quantities = [*(of_cell("value", sensor, 0) for sensor in self._network.sensors), symbol("target")]
        heads = [box_of(quantity, setter) for quantity in quantities]
        rows: list[Row] = []
        for number, (inputs, targets) in enumerate(zip(self._inputs, self._targets, strict=True), 1):
            boxes: list[Box] = [
                heads[place] | {"column": place, "given": self._wording.style.write(value)}
                for place, value in enumerate(inputs + targets)
            ]
            rows.append(
                {"heading": self.word("export.forward_pass", example=number), "opening": [], "boxes": boxes}
            )
        data = column(self._inputs, [target for (target,) in self._targets])
        blank = single_layer([[0.0] * (width + 1)], self._activation)
        document = laid_out({"title": sheet["title"], "network": blank, "data": data})
        step = self._activation
        return sheet | {
            "rules": [
                setter.word("design.sum", bias=self._cell("x0"), **letters_of(setter)),
                stepped_rule(step.kind, step.tie, step.theta, setter),
            ],
            "columns": [head["html"] for head in heads],
            "rows": rows,
            "document": document.model_dump(exclude_unset=True),
        }

    def _cell(self, cell: str) -> str:
        return HTML.sign(self._setter.names.cell(cell))

    def key(self) -> dict[str, float]:
        return {}

    def mark(self, work: Work) -> Marking:
        """One mark, since a network that ignores its inputs gets half the rows."""
        mark: Mark = {"verdict": "unanswered"}
        if work.network:
            fault = self._fault_of(work.network)
            mark = {"verdict": "wrong", "remark": fault} if fault else {"verdict": "right"}
        return marking_of({"network": mark})

    def _fault_of(self, network: Network) -> str | None:
        width = len(self._inputs[0])
        if len(network.inputs) != width or len(network.outputs) != 1 or network.wiring.has_delays:
            return self.word("design.shape", count=width)
        try:
            outputs = outputs_of(network, self._inputs, self._deadline)
        except Problem as problem:
            return problem.detail(self._wording.language)
        for inputs, given, wanted in zip(self._inputs, outputs, self._targets, strict=True):
            if not is_on_target(given, wanted):
                row = self._wording.style.separator.join(map(self._wording.style.write, inputs))
                return self.word("design.row", inputs=row, output=given[0], target=wanted[0])
        return None

    def hints(self, blank: str) -> list[list[str]]:
        kind, cells = (
            "xor" if self._name == "build_xor" else "gate",
            {"x1": self._cell("x1"), "x2": self._cell("x2")},
        )
        stages = [[self.word(f"design.{kind}.hint{stage}", **cells)] for stage in (1, 2)]
        weights: dict[str, list[str]] = {}
        for each in self._model["synapses"]:
            arriving = self.word("design.weight", weight=each["weight"], source=self._cell(each["source"]))
            weights.setdefault(self._cell(each["target"]), []).append(arriving)
        return [
            *stages,
            [f"{neuron}: {self._wording.style.separator.join(its)}" for neuron, its in weights.items()],
        ]
