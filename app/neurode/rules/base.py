"""What every learning rule provides."""

from abc import ABC, abstractmethod
from collections.abc import Container
from typing import Annotated, Any, ClassVar, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from neurode.engine.graph import Graph
from neurode.engine.run import Record, Result
from neurode.engine.state import Examples, Kernel, Learning, Stage
from neurode.explain.expressions import Phase
from neurode.messages import Message, message
from neurode.model.activations import Activation
from neurode.model.base import LARGEST_JSON_INTEGER, Part, Positive
from neurode.model.training import Stop

Rate = Annotated[float, Field(gt=0, description="The learning rate.")]


class Preset(TypedDict):
    """A rule as one textbook states it."""

    id: str
    rule: dict[str, Any]
    activation: NotRequired[Activation]
    """What that textbook's output neurons have."""
    epochs: NotRequired[int]
    """The epoch limit, where the rule has its own."""


class Rule(Part, ABC):
    """A rule's fields are its parameters; the rule list and the page's form come from them."""

    kind: str
    presets: ClassVar[list[Preset]]
    has_deltas: ClassVar[bool] = False
    """Whether a step's reply lists each neuron's δ."""

    @abstractmethod
    def check(self, graph: Graph, examples: Examples) -> None:
        """Raise a `Problem` unless the rule can train this graph on these examples."""

    def suits_what_suits(self, other: "Rule") -> bool:
        """A new rate needs no new check."""
        return self.model_dump(exclude={"rate"}) == other.model_dump(exclude={"rate"})

    @abstractmethod
    def kernel(self) -> Kernel: ...

    @abstractmethod
    def learning(self) -> Learning: ...

    @abstractmethod
    def explain(self, stage: Stage, record: Record, shown: Container[str]) -> list[Phase]:
        """The phases that follow the forward pass, for the neurons in `shown`."""

    @abstractmethod
    def verdict(self, record: Record) -> Message:
        """One step in a few words."""

    @abstractmethod
    def why_unfinished(self, stage: Stage, result: Result, stop: Stop) -> Message:
        """Why the run was still going at its last epoch."""

    def why_converged(self, stage: Stage, result: Result, stop: Stop) -> Message:
        error = float(result.errors[-1])
        return message("outcome.converged", epoch=len(result.errors), error=error)

    def stable_rate(self, stage: Stage, result: Result) -> float | None:
        """A rate below which the run cannot blow up, if the rule has one and it is known."""
        return None


class BatchedRule(Rule):
    """A rule whose changes may be gathered over several examples."""

    rate: Rate = 0.1
    batch_size: Positive | Literal["all"] = 1
    """How many examples' changes are gathered before the weights move."""
    reduction: Literal["sum", "mean"] = "sum"
    """Whether a batch's changes are summed or averaged."""

    def learning(self) -> Learning:
        size = LARGEST_JSON_INTEGER if self.batch_size == "all" else self.batch_size
        return Learning(self.rate, size, average=self.reduction == "mean")

    def verdict(self, record: Record) -> Message:
        if not record.applied:
            return message("verdict.gathered")
        if self.batch_size != 1:
            return message("verdict.batch_applied")
        return message("verdict.descends" if any(record.changes) else "verdict.no_change")
