"""The compare, accumulate and update phases, read from what the kernel left."""

from collections.abc import Callable, Container
from typing import NamedTuple

from neurode.engine.run import Record
from neurode.engine.state import Stage
from neurode.explain.expressions import (
    Expression,
    Line,
    Operation,
    Phase,
    Quantity,
    add,
    assignment,
    constant,
    divide,
    multiply,
    of_cell,
    of_synapse,
    square,
    subtract,
    symbol,
    worked_assignment,
)
from neurode.explain.forward import value_of


class Lesson(NamedTuple):
    """What a step teaches one neuron: Δw = rate·factor·x, or nothing if there is no factor."""

    factor: Expression | None
    condition: Operation | None = None
    """Why there is none or, in a general formula, when there is one."""


def target_of(output: str, record: Record) -> Quantity:
    return of_cell("target", output, record.targets[output])


def half_square(target: Quantity, response: Quantity) -> Expression:
    return divide(square(subtract(target, response)), 2)


def compare_phase(
    record: Record, shown: Container[str], general: Expression, loss_of: Callable[[str], Expression]
) -> Phase:
    errors = [constant("error", error) for error in record.errors]
    lines = [
        worked_assignment(output, errors[column + 1], add(errors[column], loss_of(output)))
        for column, output in enumerate(record.targets)
        if output in shown
    ]
    return {
        "kind": "compare",
        "formula": assignment(symbol("error"), add(symbol("error"), general)),
        "lines": lines,
    }


def update_phases(stage: Stage, record: Record, general: Lesson, lessons: dict[str, Lesson]) -> list[Phase]:
    if stage.learning.batch_size == 1:
        return [_add_changes(stage, record, general, lessons, to_weights=True)]
    phases = [_add_changes(stage, record, general, lessons, to_weights=False)]
    return [*phases, _apply_batch(stage, record, list(lessons))] if record.applied else phases


def _add_changes(
    stage: Stage, record: Record, general: Lesson, lessons: dict[str, Lesson], *, to_weights: bool
) -> Phase:
    """Add rate·factor·x to each weight, or to each sum of the open batch."""
    total = symbol("weight" if to_weights else "change")
    before = record.weights_before if to_weights else record.accumulated_before
    after = record.weights if to_weights else record.accumulated
    rate = constant("rate", stage.learning.rate)
    lines: list[Line] = []
    for neuron, (factor, condition) in lessons.items():
        for synapse, source in stage.graph.incoming[neuron]:
            old = of_synapse(total["name"], synapse, before[synapse])
            line = worked_assignment(neuron, of_synapse(total["name"], synapse, after[synapse]), old)
            if stage.graph.network.wiring.frozen[synapse]:
                line["frozen"] = True
            elif factor is not None:
                line["expression"] = add(old, multiply(rate, factor, value_of(source, record.activity)))
            elif condition:
                line["condition"] = condition
            lines.append(line)
    assert general.factor is not None
    formula = assignment(total, add(total, multiply(symbol("rate"), general.factor, symbol("input"))))
    if general.condition:
        formula["condition"] = general.condition
    return {"kind": "update" if to_weights else "accumulate", "formula": formula, "lines": lines}


def _apply_batch(stage: Stage, record: Record, neurons: list[str]) -> Phase:
    def moved(weight: Quantity, change: Quantity, size: Quantity) -> Expression:
        return add(weight, divide(change, size) if stage.learning.average else change)

    lines = [
        worked_assignment(
            neuron,
            of_synapse("weight", synapse, record.weights[synapse]),
            moved(
                of_synapse("weight", synapse, record.weights_before[synapse]),
                of_synapse("change", synapse, record.accumulated[synapse]),
                constant("batch_size", record.applied),
            ),
        )
        for neuron in neurons
        for synapse, _ in stage.graph.incoming[neuron]
    ]
    general = assignment(symbol("weight"), moved(symbol("weight"), symbol("change"), symbol("batch_size")))
    return {"kind": "update", "formula": general, "lines": lines}
