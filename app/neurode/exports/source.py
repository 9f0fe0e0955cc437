"""A document as one export looks at it."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from propcache.api import cached_property

from neurode.document import Document
from neurode.engine.checkpoints import CheckpointCache
from neurode.engine.deadline import Deadline
from neurode.engine.run import THE_END, Run
from neurode.engine.starts import random_weights
from neurode.explain.markup import PLAIN, Markup, printable
from neurode.explain.notation import Names
from neurode.explain.typesetting import Typesetter
from neurode.exports.view import View
from neurode.messages import sentence
from neurode.model.base import Floats
from neurode.model.data import Data
from neurode.model.network import Network
from neurode.problems import Problem
from neurode.rules.base import Rule


class Setup(NamedTuple):
    """What is in force in one stage of a run."""

    network: Network
    data: Data
    rule: Rule | None


@dataclass
class Source:
    document: Document
    view: View
    deadline: Deadline
    cache: CheckpointCache

    def __post_init__(self) -> None:
        neuron = self.view.neuron
        if neuron is not None and not any(neuron in setup.network.neurons for setup in self.setups):
            raise Problem("unknown_neuron", cell=neuron)

    @cached_property
    def run(self) -> Run:
        return self.document.run(self.cache, self.deadline)

    @cached_property
    def setups(self) -> list[Setup]:
        setups = [Setup(self.document.network, self.document.data or Data(), self.document.rule)]
        for change in self.document.changes:
            network, data, rule = setups[-1]
            setups.append(Setup(change.network or network, change.data or data, change.rule or rule))
        return setups

    @property
    def title(self) -> str:
        return printable(self.document.title or "").strip() or sentence(
            "work.untitled", {}, self.view.language
        )

    def showing(self, **keys: Any) -> "Source":
        return replace(self, view=self.view.model_copy(update=keys))

    def setter(self, setup: Setup, markup: Markup = PLAIN) -> Typesetter:
        names = Names(setup.network, self.view.notation, setup.rule.kind if setup.rule else None)
        return Typesetter(names, self.view.style, self.view.language, markup)

    def main_neuron(self, network: Network) -> str | None:
        """The one to show where there is room for only one."""
        wanted = self.view.neuron, *network.outputs, *network.neurons
        return next((neuron for neuron in wanted if neuron in network.neurons), None)

    def weights_at(self, step: int | str | None) -> tuple[Setup, Floats]:
        document, network = self.document, self.document.network
        if step == 0 and document.start and not document.rule:
            return self.setups[0], random_weights(network, document.start, document.seed)
        if step is None or (step == 0 and not document.rule):
            return self.setups[0], network.wiring.weights
        result = self.run.finish(self.deadline, step if isinstance(step, int) else THE_END)
        if result.stopped == "time_limit" and result.steps != step:
            self.deadline.enforce()
        if isinstance(step, int) and result.steps < step:
            raise Problem("step_not_reached", step=step, steps=result.steps)
        return self.setups[result.stage], result.weights

    def standing(self) -> Setup:
        """With the weights of the view's step written in."""
        setup, weights = self.weights_at(self.view.step)
        return setup._replace(network=setup.network.with_weights(weights))
