"""What the rules share under which neurons compete for each row, and their weights move toward it."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from neurode.engine import prototypes
from neurode.engine.graph import Graph
from neurode.engine.prototypes import Decay
from neurode.engine.record import Record
from neurode.engine.state import Examples, Stage
from neurode.explain.expressions import (
    Expression,
    Line,
    Name,
    Phase,
    add,
    apply,
    constant,
    divide,
    multiply,
    of_cell,
    of_synapse,
    subtract,
    worked,
)
from neurode.explain.forward import explain_forward
from neurode.explain.learning import change_phases
from neurode.explain.table import Entry, cell_entry, entry, rivals_entry, values_entry, weights_entry
from neurode.model.base import Positive
from neurode.problems import Problem
from neurode.rules.base import Rate, Rule, only_if, winner_in
from neurode.rules.single_layer import SingleLayerRule

DecayForm = Literal["constant", "geometric", "linear", "asymptotic"]
Factor = Annotated[float, Field(gt=0, le=1)]
_FORMS = {
    "constant": prototypes.CONSTANT,
    "geometric": prototypes.GEOMETRIC,
    "linear": prototypes.LINEAR,
    "asymptotic": prototypes.ASYMPTOTIC,
}
RATE, ELAPSED, DURATION, OWN_NOTES = range(4)
"""The first entries of `Workings.notes`."""


class CompetingRule(Rule):
    rate: Rate = 0.5
    rate_decay: DecayForm = "geometric"
    """After k of K: η₀, η₀·cᵏ, η₀·(1 − k/K) or η₀/(1 + 2k/K)."""
    rate_factor: Annotated[Factor, only_if(rate_decay="geometric")] = 0.9
    decay_per: Literal["epoch", "step"] = "epoch"
    """What k counts."""
    decay_epochs: Annotated[Positive, only_if(rate_decay="linear asymptotic")] = 100
    """K, for linear and asymptotic decay."""

    def decay(self, form: DecayForm, factor: float) -> Decay:
        return Decay(_FORMS[form], factor, float(self.decay_epochs), self.decay_per == "step")

    def check(self, graph: Graph, examples: Examples) -> None:
        network, wiring = graph.network, graph.network.wiring
        rivals = network.having("compete")
        if not rivals or network.neurons[rivals[0]].combines == "root_of_squares":
            raise Problem("needs_rivals", cells=list(network.neurons))
        SingleLayerRule.check_who_learns(graph, rivals, self.kind)
        strays = ~wiring.frozen & (network.is_neuron | network.is_dummy)[wiring.sources]
        if strays.any():
            raise network.blame("prototype_not_on_sensors", int(strays.argmax()))

    def phases(self, stage: Stage, record: Record, shown: set[str]) -> list[Phase]:
        shown = shown | {winner_in(record) or ""}
        passed = explain_forward(stage.graph, record.weights_before, record.activity, shown)
        return passed if record.is_recall else passed + self.explain(stage, record, shown)

    def decay_line(
        self, record: Record, name: Name, first: float, form: DecayForm, factor: float, now: float
    ) -> list[Line]:
        start = constant(f"first_{name}", first)
        elapsed, duration = (
            constant("elapsed", float(record.notes[ELAPSED])),
            constant("duration", float(record.notes[DURATION])),
        )
        left: Expression = subtract(1, divide(elapsed, duration))
        expression = {
            "geometric": multiply(start, apply("power", constant("factor", factor), elapsed)),
            "linear": multiply(
                start, left if elapsed["value"] <= duration["value"] else apply("max", 0, left)
            ),
            "asymptotic": divide(start, add(1, divide(multiply(2, elapsed), duration))),
        }.get(form)
        return [worked(winner_in(record) or "", constant(name, now), expression)] if expression else []

    def rate_line(self, record: Record) -> list[Line]:
        return self.decay_line(
            record, "rate", self.rate, self.rate_decay, self.rate_factor, float(record.notes[RATE])
        )

    def pull_phases(
        self, stage: Stage, record: Record, pulled: list[str], factors_of: Callable[[str], list[Expression]]
    ) -> list[Phase]:
        """A neuron whose `deltas` entry is negative is pushed away."""

        def change(neuron: str, synapse: int, source: str) -> Expression:
            weight = of_synapse("weight", synapse, record.weights_before[synapse])
            gap = subtract(of_cell("input", source, record.activity.values[source]), weight)
            pull = multiply(constant("rate", float(record.notes[RATE])), *factors_of(neuron), gap)
            return pull if record.deltas[neuron] > 0 else apply("negate", pull)

        return change_phases(stage, record, pulled, change)

    def row(self, stage: Stage, record: Record) -> list[Entry]:
        if record.is_recall:
            return super().row(stage, record)
        network, winner = stage.graph.network, winner_in(record)
        return [
            values_entry("input", record, network.inputs),
            rivals_entry(record, network.having("compete")),
            cell_entry("winner", winner),
            entry("rate", record.notes[RATE]),
            weights_entry(record, winner),
        ]
