"""The document: network, data, rule and seed as one JSON value, and the run that it describes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, TypeVar, cast

import numpy as np
from propcache.api import cached_property
from pydantic import Field, model_validator

from neurode import notebook
from neurode.engine.checkpoints import CheckpointCache
from neurode.engine.deadline import NEVER, Deadline
from neurode.engine.graph import Graph
from neurode.engine.plan import Plan
from neurode.engine.recall import only_recalling
from neurode.engine.run import Run
from neurode.engine.starts import random_weights
from neurode.engine.state import NO_BOUND, Examples, Schedule, Stage
from neurode.model.base import LARGEST_JSON_INTEGER, Floats, Natural, Part, Positive
from neurode.model.data import Data, Rows, as_examples, as_tables, led_in, sequence_bounds
from neurode.model.network import Network
from neurode.model.training import RandomStart, Stop
from neurode.problems import Problem, refuse_above, within
from neurode.rules import AnyRule
from neurode.rules.base import Rule
from neurode.settings import LIMITS

_Made = TypeVar("_Made")


def _examples_of(network: Network, rows: Rows, target_columns: list[str]) -> Examples:
    inputs, targets = as_examples(network, rows, target_columns)
    return Examples(inputs, targets, sequence_bounds(rows.sequences, len(inputs)))


def recall_stage(graph: Graph, probes: Rows, rule: Rule) -> Stage:
    """Probes need no targets. A BAM's may have them, as the start of its second layer."""
    network = graph.network
    columns = rule.target_columns(network) if len(probes.targets) and graph.settles else []
    return stage_of_probes(
        graph, _examples_of(network, probes, columns), rule, as_tables(network, probes, columns)
    )


def stage_of_probes(graph: Graph, examples: Examples, rule: Rule, tables: tuple[Floats, Floats]) -> Stage:
    method = rule.recall(graph, examples)
    refuse_above(LIMITS.max_window_values // method.memory_size, "too_many_probes", len(examples.inputs))
    return Stage(0, graph, examples, rule, method, None, tables)


def _refuse_foreign_synapses(network: Network, rule: Rule) -> None:
    if network.wiring.has_delays and not rule.takes_delays:
        raise network.blame("needs_bptt", int(network.wiring.delayed.argmax()))
    if network.leaders is not None and not rule.takes_shared:
        learning = (np.bincount(network.leaders)[network.leaders] > 1) & ~network.wiring.frozen
        if learning.any():
            raise network.blame("shared_needs_neocognitron", int(learning.argmax()))


def _learning_stage(graph: Graph, rows: Rows, rule: Rule, *, is_test: bool = False) -> Stage:
    network, columns = graph.network, rule.target_columns(graph.network)
    examples = _examples_of(network, rows, columns)
    if not is_test:
        rule.check(graph, examples)
    method, tables = rule.method(graph, examples), as_tables(network, rows, columns)
    return Stage(0, graph, examples, rule, method, network.wiring.weights, tables)


def build_stage(graph: Graph, data: Data, rule: Rule) -> Stage:
    """Check that the three fit together."""
    network, probes = graph.network, data.probes if data.probes and len(data.probes.inputs) else None
    _refuse_foreign_synapses(network, rule)
    if probes and not len(data.inputs) and rule.traits.get("rows_optional"):
        with within("probes"):
            recall = recall_stage(graph, probes, rule)
        return only_recalling(recall, network.wiring.weights)
    if rule.traits.get("only_recalls") and not len(data.inputs):
        raise Problem("no_probes")
    stage = _learning_stage(graph, data, rule)
    if data.test and len(data.test.inputs) and rule.traits["measure"]:
        with within("test"):
            rows, lead_in = led_in(network, data, data.test)
            test = replace(_learning_stage(graph, rows, rule, is_test=True), lead_in=lead_in)
        stage = replace(stage, test=test)
    if probes:
        with within("probes"):
            stage = replace(stage, recall=recall_stage(graph, probes, rule))
    return stage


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
    changes: Annotated[
        list[Change], Field(max_length=LIMITS.max_changes, fail_fast=True, default_factory=list)
    ]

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

    def _repr_svg_(self) -> str | None:
        return notebook.diagram(self)

    @property
    def is_small(self) -> bool:
        """Whether all that is done with it between two looks at a deadline takes a few milliseconds."""
        rows = (
            sum(len(part.inputs) for part in (self.data, self.data.test, self.data.probes) if part)
            if self.data
            else 0
        )
        size = len(self.network.cells) + len(self.network.wiring.weights)
        return not self.changes and size <= 150 and rows * len(self.network.inputs) <= 1000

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
        if cache is None:
            return Run(self._plan(self._first_stage(), deadline))
        first = self._made_once("stage", [self.network, self.data, self.rule], (), self._first_stage)
        parts = [first, self.stop, self.start, *self.changes]
        return Run(
            self._made_once("plan", parts, (self.seed, self.shuffle), lambda: self._plan(first, deadline)),
            cache,
        )

    def _made_once(
        self, name: str, parts: Sequence[object], values: object, make: Callable[[], _Made]
    ) -> _Made:
        """The last thing of this name, if it was made from these very parts and equal values."""
        key = [*map(id, parts), values]
        if (known := self._made.get(name)) is None or known[0] != key:
            # The parts are held, so that nothing else can come to have their ids.
            known = self._made[name] = key, parts, make()
        return cast(_Made, known[2])

    @cached_property
    def _made(self) -> dict[str, tuple[object, object, object]]:
        return {}

    def as_request(self, request: "type[_Request]", keys: dict[str, Any]) -> "_Request":
        """With these keys beside or over its own. What has been checked or planned is not done again."""
        made = request.model_validate({name: getattr(self, name) for name in self.own_keys} | keys)
        vars(made)["_made"] = self._made
        return made

    @property
    def own_keys(self) -> set[str]:
        return self.model_fields_set & Document.__pydantic_fields__.keys()

    def _first_stage(self) -> Stage:
        rule = self.rules()[0]
        return build_stage(rule.graph_of(self.network), self.data or Data(), rule)

    def _plan(self, first: Stage, deadline: Deadline) -> Plan:
        rules, data = self.rules(), self.data or Data()
        weights = random_weights(self.network, self.start, self.seed) if self.start else first.weights
        assert weights is not None
        if len(first.examples.inputs):
            weights = rules[0].first_weights(first.graph, first.examples, weights, self.seed)
        stages = [first if weights is first.weights else replace(first, weights=weights)]
        for change, (earlier, rule) in zip(self.changes, pairwise(rules), strict=True):
            deadline.enforce()
            stage, data = stages[-1], change.data or data
            try:
                if change.network or rule.kind != earlier.kind:
                    stage = build_stage(rule.graph_of(change.network or stage.graph.network), data, rule)
                elif change.data or stage.recall or not rule.suits_what_suits(earlier):
                    stage = build_stage(stage.graph, data, rule)
                else:
                    stage = replace(stage, rule=rule, method=rule.method(stage.graph, stage.examples))
            except Problem as problem:
                problem.change_step = change.step
                raise
            edited = change.network.wiring.weights if change.network else None
            stages.append(replace(stage, first_step=change.step, weights=edited))
        schedule = Schedule(
            epochs=self.stop.epochs,
            error_bound=self.stop.error
            if self.stop.error is not None and rules[-1].stops_on_error
            else NO_BOUND,
            change_bound=NO_BOUND if self.stop.change is None else self.stop.change,
            shuffle=self.shuffle,
            seed=self.seed,
        )
        return Plan(stages, schedule)


_Request = TypeVar("_Request", bound=Document)
