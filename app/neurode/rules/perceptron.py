"""The perceptron rule, in the forms of Mitchell, Hagan and Fausett."""

from functools import reduce
from operator import and_
from typing import ClassVar, Literal

import numpy as np

from neurode.analysis.separability import reachable, separability
from neurode.analysis.units import Unit, output_units
from neurode.engine.activations import stepped
from neurode.engine.deadline import Deadline
from neurode.engine.graph import Graph
from neurode.engine.jit import helper, kernel
from neurode.engine.record import Record
from neurode.engine.run import Result
from neurode.engine.state import Examples, Job, Learning, Method, Stage
from neurode.engine.teaching import teach_outputs
from neurode.explain.expressions import Expression, Operation, Quantity, apply, subtract, symbol
from neurode.messages import Message, listing, message, row_numbers
from neurode.model.activations import OUTPUT_LEVELS, Band, Step
from neurode.model.base import Flags, Floats
from neurode.model.training import Stop
from neurode.problems import Problem
from neurode.rules.base import Preset, Rate
from neurode.rules.single_layer import SingleLayerRule

_BY_ERROR, _BY_TARGET = range(2)
_SECONDS_TO_DIAGNOSE = 0.5


@helper
def _teacher(target: float, net: float, value: float, magnitude: float, variant: int) -> tuple[float, float]:
    miss = target - value
    return (target if variant == _BY_TARGET and miss != 0.0 else miss), miss


@kernel
def _train(job: Job, until: int) -> None:
    teach_outputs(_teacher, stepped, True, job, until)


def check_stepped_outputs(graph: Graph, examples: Examples) -> None:
    for column, output in enumerate(graph.network.outputs):
        kind = graph.network.neurons[output].activation.kind
        if kind not in OUTPUT_LEVELS:
            raise Problem("needs_step_activation", cells=[output], cell=output, activation=kind)
        targets = examples.targets[:, column]
        impossible = reduce(and_, [targets != level for level in OUTPUT_LEVELS[kind]])
        if np.count_nonzero(impossible):
            row = int(impossible.argmax())
            raise Problem(
                "impossible_target",
                cells=[output],
                rows=impossible.nonzero()[0][:100].tolist(),
                row=row + 1,
                target=float(targets[row]),
                cell=output,
                activation=kind,
                levels=listing([f"{level:g}" for level in OUTPUT_LEVELS[kind]]),
            )


class Perceptron(SingleLayerRule):
    """Move the weights of each output that is wrong."""

    kind: Literal["perceptron"]
    rate: Rate = 0.1
    update: Literal["error", "target"] = "error"
    """`error` is Δw = rate·(t − o)·x. `target` is Δw = rate·t·x when o ≠ t."""

    presets: ClassVar[list[Preset]] = [
        {
            "id": "mitchell",
            "rule": {"kind": "perceptron", "update": "error"},
            "activation": Step(kind="sign"),
        },
        {
            "id": "binary",
            "rule": {"kind": "perceptron", "update": "error"},
            "activation": Step(kind="threshold"),
        },
        {
            "id": "hagan",
            "rule": {"kind": "perceptron", "update": "error"},
            "activation": Step(kind="threshold", tie="high"),
        },
        {
            "id": "fausett",
            "rule": {"kind": "perceptron", "update": "target"},
            "activation": Band(kind="band", theta=0.2),
        },
    ]

    def check(self, graph: Graph, examples: Examples) -> None:
        super().check(graph, examples)
        check_stepped_outputs(graph, examples)

    def method(self, graph: Graph, examples: Examples) -> Method:
        return Method(
            _train, Learning(self.rate, variant=_BY_TARGET if self.update == "target" else _BY_ERROR)
        )

    def factor(self, target: Quantity, response: Quantity) -> Expression:
        return target if self.update == "target" else subtract(target, response)

    def condition(self) -> Operation | None:
        return apply("!=", symbol("output"), symbol("target")) if self.update == "target" else None

    def exemption(self, target: Quantity, response: Quantity) -> Operation | None:
        is_exempt = self.update == "target" and target["value"] == response["value"]
        return apply("=", response, target) if is_exempt else None

    def verdict(self, record: Record) -> Message:
        if all(record.activity.values[output] == target for output, target in record.targets.items()):
            return message("verdict.right")
        return message("verdict.wrong" if any(record.changes) else "verdict.wrong_but_stuck")

    def why_unfinished(self, stage: Stage, result: Result, stop: Stop) -> Message:
        if result.errors[-1] == 0:
            return message("outcome.epoch_limit", epochs=stop.epochs, error=0)
        deadline = Deadline(_SECONDS_TO_DIAGNOSE)
        findings = [self._study(unit, stage, deadline) for unit in output_units(stage, result.weights) or []]
        for finding in findings:
            if isinstance(finding, dict):
                return finding
        if findings and all(findings):
            return message("outcome.more_epochs", epochs=stop.epochs)
        return message("outcome.perceptron_limit", epochs=stop.epochs)

    def _study(self, unit: Unit, stage: Stage, deadline: Deadline) -> Message | bool:
        """What keeps this output from learning; else whether it is sure to learn in the end."""
        cell, activation, targets = unit.neuron.id, unit.neuron.activation, unit.targets
        is_high = targets == 1
        if isinstance(activation, Band) and (targets == 0).any():
            return message("outcome.zero_target", cell=cell) if self.update == "target" else False
        found = separability(unit.inputs, is_high, deadline)
        if found.separable is False:
            return _why_inseparable(cell, stage.examples.inputs, is_high, found.rows, deadline)
        if self.update == "target" and (targets == 0).any():
            return message("outcome.zero_target", cell=cell)
        if isinstance(activation, Step):
            edges, strict = np.full(len(targets), activation.theta), is_high == (activation.tie == "low")
        else:
            assert isinstance(activation, Band)
            edges, strict = activation.theta * targets, np.full(len(targets), True)
        can_learn = reachable(unit.learning_inputs, unit.frozen_net - edges, is_high, strict, deadline)
        if can_learn is False and found.separable:
            return message("outcome.line_is_pinned", cell=cell)
        # Convergence is only proved where a solution leaves no example exactly on the line.
        everywhere = np.full(len(targets), True)
        return bool(reachable(unit.learning_inputs, unit.frozen_net - edges, is_high, everywhere, deadline))


def _why_inseparable(
    cell: str, inputs: Floats, is_high: Flags, rows: list[int], deadline: Deadline
) -> Message:
    """What reaches the neuron cannot be separated. That is the fault of the data or of the drawing."""
    in_the_data = separability(inputs, is_high, deadline)
    if in_the_data.separable:
        return message("outcome.inputs_missing", cell=cell)
    first_with: dict[bytes, int] = {}
    for row, values in enumerate(inputs + 0.0):
        twin = first_with.setdefault(values.tobytes(), row)
        if is_high[twin] != is_high[row]:
            return message("outcome.rows_contradict", cell=cell, first=twin + 1, second=row + 1)
    return message("outcome.not_separable", cell=cell, rows=row_numbers(in_the_data.rows or rows))
