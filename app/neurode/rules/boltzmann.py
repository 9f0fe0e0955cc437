"""The Boltzmann machine: Δw = rate·(⟨ss⟩ clamped − ⟨ss⟩ free)."""

from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from neurode.engine import heat
from neurode.engine.graph import Graph
from neurode.engine.record import Record
from neurode.engine.run import Result
from neurode.engine.state import Examples, Method, Stage
from neurode.engine.statistics import FIRST_STATISTIC, LIKELIHOOD, Phases, learn_statistics
from neurode.explain.expressions import (
    Expression,
    Phase,
    apply,
    constant,
    multiply,
    of_synapse,
    phase,
    subtract,
    worked_assignment,
)
from neurode.explain.learning import change_phases
from neurode.explain.table import Entry, entry
from neurode.messages import Message, message
from neurode.model.base import WHOLE, Floats, Positive
from neurode.model.training import Stop
from neurode.problems import Problem, refuse_above
from neurode.rules.base import BatchedRule, Preset, Rate, Traits, only_if
from neurode.rules.settling import input_columns
from neurode.rules.stochastic import STOCHASTIC, StochasticRule

_MOST_EXACT_UNITS = 16
_MOST_WORK_IN_A_STEP = 500_000_000


class Boltzmann(BatchedRule, StochasticRule):
    """Units with an input or an output arrow are visible, and the others hidden."""

    kind: Literal["boltzmann"]
    rate: Rate = 0.5
    batch_size: Positive | Literal["all"] = "all"
    reduction: Literal["sum", "mean"] = "mean"
    statistics: Literal["exact", "sampled"] = "exact"
    """Summed over every state, or counted over sweeps of Gibbs sampling, at the first temperature."""
    samples: Annotated[int, Field(ge=1, le=100_000), WHOLE, only_if(statistics="sampled")] = 100
    burn_in: Annotated[int, Field(ge=0, le=100_000), WHOLE, only_if(statistics="sampled")] = 10
    """Sweeps before the counting begins."""

    traits: ClassVar[Traits] = {**STOCHASTIC, "targets": "outputs", "measure": "surprise"}
    presets: ClassVar[list[Preset]] = [{"id": "boltzmann", "rule": {"kind": "boltzmann"}}]

    def acceptance_code(self) -> int:
        return heat.LOGISTIC

    def _sweeps_in_a_step(self, graph: Graph) -> int:
        return (
            2 * (self.samples + self.burn_in)
            if self.statistics == "sampled"
            else 2 << len(graph.network.neurons)
        )

    def check(self, graph: Graph, examples: Examples) -> None:
        super().check(graph, examples)
        if graph.network.wiring.is_all_frozen:
            raise Problem("nothing_to_learn", cells=graph.network.outputs)
        if not self.temperature:
            raise Problem("learning_needs_heat")
        if self.statistics == "exact":
            refuse_above(_MOST_EXACT_UNITS, "too_many_exact_units", len(graph.network.neurons))
        else:
            refuse_above(
                _MOST_WORK_IN_A_STEP // (2 * graph.weight_count),
                "too_many_samples",
                self.samples + self.burn_in,
            )

    def method(self, graph: Graph, examples: Examples) -> Method:
        network, columns = graph.network, np.full(graph.size, -1, dtype=np.int64)
        visible = input_columns(network)
        visible |= {unit: at for at, unit in enumerate(self.target_columns(network), len(network.inputs))}
        columns[[graph.slots[unit] for unit in visible]] = list(visible.values())
        units = np.array([graph.slots[unit] for unit in sorted(network.neurons, key=visible.__contains__)])
        samples = self.samples if self.statistics == "sampled" else 0
        phases = Phases(units, len(units) - len(visible), columns, self._heat(), samples, self.burn_in)
        return Method(
            learn_statistics,
            self.batches()._replace(options=phases),
            speed=0.3 / self._sweeps_in_a_step(graph),
            notes_size=FIRST_STATISTIC + 2 * graph.weight_count,
        )

    @staticmethod
    def _statistics(record: Record) -> list[Floats]:
        return [record.graph.to_synapse_order(each) for each in record.notes[FIRST_STATISTIC:].reshape(2, -1)]

    def learning_phases(self, stage: Stage, record: Record, shown: set[str]) -> list[Phase]:
        units, (clamped, free) = (
            [unit for unit in stage.graph.network.neurons if unit in shown],
            self._statistics(record),
        )

        def change(unit: str, synapse: int, source: str) -> Expression | None:
            together = of_synapse("clamped", synapse, float(clamped[synapse]))
            gap = subtract(together, of_synapse("free", synapse, float(free[synapse])))
            return None if unit == source else multiply(constant("rate", stage.learning.rate), gap)

        before, after = (constant("surprise", record.errors[place]) for place in (0, -1))
        added = subtract(before, apply("ln", constant("chance", float(record.notes[LIKELIHOOD]))))
        lines = [worked_assignment(unit, after, added) for unit in units[:1] if record.notes[LIKELIHOOD]]
        return phase("likelihood", lines) + change_phases(stage, record, units, change)

    def learning_row(self, stage: Stage, record: Record) -> list[Entry]:
        (clamped, free), (inputs, targets, _) = self._statistics(record), stage.examples
        return [
            entry("state", [*inputs[record.example], *targets[record.example]]),
            entry("chance", record.notes[LIKELIHOOD]),
            entry("clamped", clamped),
            entry("free", free),
            entry("weight", stage.graph.to_synapse_order(record.after.weights)),
        ]

    def verdict(self, record: Record) -> Message:
        return message("verdict.batch_applied" if record.applied else "verdict.gathered")

    def why_unfinished(self, stage: Stage, result: Result, stop: Stop) -> Message:
        chance = float(np.exp(-result.errors[-1] / len(stage.examples.inputs)))
        return message("outcome.likelihood", epochs=len(result.errors), chance=chance)
