"""What the rules that teach output neurons directly share: Δw = rate·factor·x."""

from abc import abstractmethod
from collections.abc import Container
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from neurode.engine.graph import Graph
from neurode.engine.run import Record
from neurode.engine.state import Examples, Stage
from neurode.explain.expressions import (
    Expression,
    Formula,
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
from neurode.explain.forward import net_of, value_of
from neurode.problems import Problem
from neurode.rules.base import Rule

Rate = Annotated[float, Field(gt=0, description="The learning rate.")]


class SingleLayerRule(Rule):
    compares_net: ClassVar[bool] = False
    """Whether the target is compared with the net input, rather than with the output."""

    @abstractmethod
    def factor(self, target: Quantity, response: Quantity) -> Expression:
        """What the rate and the input are multiplied by."""

    def condition(self) -> Operation | None:
        """When the weights change, if not always."""
        return None

    def exemption(self, target: Quantity, response: Quantity) -> Operation | None:
        """Why this example changes none of the neuron's weights, if it fails the condition."""
        return None

    def check(self, graph: Graph, examples: Examples) -> None:
        network, wiring = graph.network, graph.network.wiring
        is_output = np.zeros(len(network.cells), dtype=np.bool_)
        is_output[[network.places[output] for output in network.outputs]] = True
        untaught = ~(wiring.frozen | is_output[wiring.targets])
        if untaught.any():
            synapses = untaught.nonzero()[0].tolist()
            hidden = list(dict.fromkeys(network.ends(synapse)[1] for synapse in synapses))
            raise Problem("hidden_neuron", cells=hidden, synapses=synapses, cell=hidden[0], rule=self.kind)
        if wiring.frozen.all():
            raise Problem("nothing_to_learn", cells=network.outputs)

    def explain(self, stage: Stage, record: Record, shown: Container[str]) -> list[Phase]:
        outputs = [output for output in stage.graph.network.outputs if output in shown]
        phases = [self._compare(record, shown)]
        if stage.learning.batch_size == 1:
            return [*phases, self._add_changes(stage, record, outputs, to_weights=True)]
        phases.append(self._add_changes(stage, record, outputs, to_weights=False))
        return [*phases, _apply_batch(stage, record, outputs)] if record.applied else phases

    def _general_pair(self) -> tuple[Quantity, Quantity]:
        return symbol("target"), symbol("net" if self.compares_net else "output")

    def _pair(self, record: Record, output: str) -> tuple[Quantity, Quantity]:
        response = (net_of if self.compares_net else value_of)(output, record.activity)
        return of_cell("target", output, record.targets[output]), response

    def _compare(self, record: Record, shown: Container[str]) -> Phase:
        def grown(error: Quantity, pair: tuple[Quantity, Quantity]) -> Expression:
            return add(error, divide(square(subtract(*pair)), 2))

        errors = [constant("error", error) for error in record.errors]
        lines = [
            worked_assignment(output, errors[column + 1], grown(errors[column], self._pair(record, output)))
            for column, output in enumerate(record.targets)
            if output in shown
        ]
        general = assignment(symbol("error"), grown(symbol("error"), self._general_pair()))
        return {"kind": "compare", "formula": general, "lines": lines}

    def _add_changes(self, stage: Stage, record: Record, outputs: list[str], *, to_weights: bool) -> Phase:
        """Add rate·factor·x to each weight, or to each sum of the open batch."""
        total = symbol("weight" if to_weights else "change")
        before = record.weights_before if to_weights else record.accumulated_before
        after = record.weights if to_weights else record.accumulated
        rate = constant("rate", stage.learning.rate)
        lines: list[Line] = []
        for output in outputs:
            pair = self._pair(record, output)
            factor, exemption = self.factor(*pair), self.exemption(*pair)
            for synapse, source in stage.graph.incoming[output]:
                old = of_synapse(total["name"], synapse, before[synapse])
                line = worked_assignment(output, of_synapse(total["name"], synapse, after[synapse]), old)
                if stage.graph.network.wiring.frozen[synapse]:
                    line["frozen"] = True
                elif exemption:
                    line["condition"] = exemption
                else:
                    line["expression"] = add(old, multiply(rate, factor, value_of(source, record.activity)))
                lines.append(line)
        change = multiply(symbol("rate"), self.factor(*self._general_pair()), symbol("input"))
        general: Formula = assignment(total, add(total, change))
        if condition := self.condition():
            general["condition"] = condition
        return {"kind": "update" if to_weights else "accumulate", "formula": general, "lines": lines}


def _apply_batch(stage: Stage, record: Record, outputs: list[str]) -> Phase:
    def moved(weight: Quantity, change: Quantity, size: Quantity) -> Expression:
        return add(weight, divide(change, size) if stage.learning.average else change)

    lines = [
        worked_assignment(
            output,
            of_synapse("weight", synapse, record.weights[synapse]),
            moved(
                of_synapse("weight", synapse, record.weights_before[synapse]),
                of_synapse("change", synapse, record.accumulated[synapse]),
                constant("batch_size", record.applied),
            ),
        )
        for output in outputs
        for synapse, _ in stage.graph.incoming[output]
    ]
    general = assignment(symbol("weight"), moved(symbol("weight"), symbol("change"), symbol("batch_size")))
    return {"kind": "update", "formula": general, "lines": lines}
