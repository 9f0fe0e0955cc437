"""What the rules that teach output neurons directly share: Δw = rate·factor·x."""

from abc import abstractmethod
from collections.abc import Container
from typing import ClassVar

import numpy as np

from neurode.engine.graph import Graph
from neurode.engine.record import Record
from neurode.engine.state import Examples, Stage
from neurode.explain.expressions import (
    Expression,
    Operation,
    Phase,
    Quantity,
    symbol,
)
from neurode.explain.forward import net_of, value_of
from neurode.explain.learning import Lesson, compare_phase, half_square, target_of, update_phases
from neurode.problems import Problem
from neurode.rules.base import Rule, refuse_learning_distances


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
        refuse_learning_distances(graph)
        self.check_who_learns(graph, graph.network.outputs, self.kind)

    @staticmethod
    def check_who_learns(graph: Graph, learners: list[str], kind: str) -> None:
        network, wiring = graph.network, graph.network.wiring
        others = [network.places[neuron] for neuron in network.neurons.keys() - learners]
        if others and (synapses := np.flatnonzero(np.isin(wiring.targets, others) & ~wiring.frozen).tolist()):
            hidden = list(dict.fromkeys(network.ends(synapse)[1] for synapse in synapses))
            raise Problem("hidden_neuron", cells=hidden, synapses=synapses, cell=hidden[0], rule=kind)
        if wiring.is_all_frozen:
            raise Problem("nothing_to_learn", cells=network.outputs)

    def explain(self, stage: Stage, record: Record, shown: Container[str]) -> list[Phase]:
        def pair(output: str) -> tuple[Quantity, Quantity]:
            response = net_of if self.compares_net else value_of
            return target_of(output, record), response(output, record.activity)

        def lesson(output: str) -> Lesson:
            exemption = self.exemption(*pair(output))
            return Lesson(None, exemption) if exemption else Lesson(self.factor(*pair(output)))

        general = symbol("target"), symbol("net" if self.compares_net else "output")
        lessons = {output: lesson(output) for output in record.targets if output in shown}
        return [
            compare_phase(record, shown, half_square(*general), lambda output: half_square(*pair(output))),
            *update_phases(stage, record, Lesson(self.factor(*general), self.condition()), lessons),
        ]
