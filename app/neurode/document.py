"""The document: network, data, rule and seed as one JSON value, and the run that it describes."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from neurode.engine.chance import random_weights
from neurode.engine.checkpoints import CheckpointCache
from neurode.engine.deadline import NEVER, Deadline
from neurode.engine.graph import Graph
from neurode.engine.run import Run
from neurode.engine.state import NO_BOUND, Examples, Schedule, Stage
from neurode.model.base import LARGEST_JSON_INTEGER, Natural, Part, Positive
from neurode.model.data import Data, as_examples
from neurode.model.network import Network
from neurode.model.training import RandomStart, Stop
from neurode.problems import Problem
from neurode.rules import AnyRule
from neurode.rules.base import Rule
from neurode.settings import LIMITS


class Change(Part):
    """An edit made during a run. What it leaves out stays as it was."""

    step: Positive
    """How many steps are taken before it."""
    network: Network | None = None
    """The whole network from here on, with the weights to go on from."""
    data: Data | None = None
    rule: AnyRule | None = None


class Document(Part):
    """A saved file, an example, and the body of `train`."""

    format: Literal[1] = 1
    title: str | None = Field(default=None, max_length=200)
    network: Network
    data: Data | None = None
    rule: AnyRule | None = None
    stop: Stop = Stop()
    seed: Natural = 0
    """Decides every random draw."""
    start: RandomStart | None = None
    """Begin from random weights instead of the written ones."""
    shuffle: bool = False
    """Present the examples in a new random order in each epoch."""
    changes: Annotated[list[Change], Field(max_length=LIMITS.max_changes, fail_fast=True)] = []

    @model_validator(mode="before")
    @classmethod
    def _refuse_later_formats(cls, written: Any) -> Any:
        # Before all else, because such a document's new keys are not the reader's mistake.
        number = written.get("format") if isinstance(written, dict) else None
        if type(number) is int and 1 < number <= LARGEST_JSON_INTEGER:
            raise Problem("unknown_format", value=number, choices=1)
        return written

    @model_validator(mode="after")
    def _check_order_of_changes(self) -> Self:
        for earlier, later in pairwise(self.changes):
            if later.step <= earlier.step:
                raise Problem("changes_out_of_order", earlier=earlier.step, later=later.step)
        return self

    def rules(self) -> list[Rule]:
        """The rule in force in each stage: from the start, then after each change."""
        if self.rule is None:
            raise Problem("no_rule")
        rules: list[Rule] = [self.rule]
        for change in self.changes:
            rules.append(change.rule or rules[-1])
        return rules

    def run(self, cache: CheckpointCache | None = None, deadline: Deadline = NEVER) -> Run:
        """Check that the document can be trained, and make its run. No step is taken yet."""
        rules = self.rules()
        rule = rules[0]
        data, graph = self.data or Data(inputs=[]), Graph(self.network)
        examples = Examples(*as_examples(self.network, data))
        weights = self.network.wiring.weights
        if self.start:
            weights = random_weights(self.network, self.start, self.seed)
        rule.check(graph, examples)
        stages = [Stage(0, graph, examples, rule.kernel(), rule.learning(), weights)]
        for change, (earlier, rule) in zip(self.changes, pairwise(rules), strict=True):
            deadline.enforce()
            try:
                if change.network or change.data:
                    data, graph = change.data or data, Graph(change.network) if change.network else graph
                    examples = Examples(*as_examples(graph.network, data))
                if change.network or change.data or not rule.suits_what_suits(earlier):
                    rule.check(graph, examples)
            except Problem as problem:
                problem.change_step = change.step
                raise
            edited = change.network.wiring.weights if change.network else None
            stages.append(Stage(change.step, graph, examples, rule.kernel(), rule.learning(), edited))
        schedule = Schedule(
            epochs=self.stop.epochs,
            error_bound=NO_BOUND if self.stop.error is None else self.stop.error,
            change_bound=NO_BOUND if self.stop.change is None else self.stop.change,
            shuffle=self.shuffle,
            seed=self.seed,
        )
        return Run(stages, schedule, cache)
