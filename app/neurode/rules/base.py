"""What every learning rule provides."""

from abc import ABC, abstractmethod
from collections.abc import Container
from typing import Annotated, Any, ClassVar, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from neurode.engine.checkpoints import Recollection
from neurode.engine.graph import Graph
from neurode.engine.recall import by_forward_pass
from neurode.engine.record import Record
from neurode.engine.run import Result
from neurode.engine.state import Examples, Learning, Method, Stage
from neurode.explain.expressions import Phase
from neurode.explain.forward import explain_forward
from neurode.explain.table import Entry, cell_entry, nets_entry, rivals_entry, values_entry
from neurode.messages import Message, message
from neurode.model.activations import Activation
from neurode.model.base import LARGEST_JSON_INTEGER, Floats, Part, Positive
from neurode.model.network import Network
from neurode.model.training import Stop
from neurode.problems import Problem

Rate = Annotated[float, Field(gt=0, description="The learning rate.")]


class Preset(TypedDict):
    """A rule as one textbook states it."""

    id: str
    rule: dict[str, Any]
    activation: NotRequired[Activation]
    """What that textbook's output neurons have."""
    epochs: NotRequired[int]
    """The epoch limit, where the rule has its own."""


class TimeStep(TypedDict):
    """One row of a sequence. `time` counts from 1, and `deltas` are empty until the window closes."""

    time: int
    example: int
    values: dict[str, float]
    targets: dict[str, float]
    deltas: dict[str, float]


class Traits(TypedDict):
    """What the page and the other calls need to know of a rule."""

    family: Literal["supervised", "memory", "stochastic", "competitive", "unsupervised", "reinforcement"]
    targets: Literal["outputs", "none", "rewards"]
    """What the columns of `data.targets` are. `rewards` are the chances of a reward for y = 0 and y = 1."""
    targets_only_if: NotRequired[dict[str, str]]
    measure: Literal["error", "distance", "mistakes", "surprise", "power", "movement", "penalties"] | None
    """What an epoch's entry in `errors` adds up."""
    settles: NotRequired[bool]
    """It takes loops, so its network answers only through the rule's own recall."""
    rows_optional: NotRequired[bool]
    """With probes and no rows, the run only recalls."""
    only_recalls: NotRequired[bool]
    stores: NotRequired[bool]
    """Its learning is over after a fixed number of epochs."""
    neuron: NotRequired[dict[str, Any]]
    """The keys that suit a newly drawn neuron, where all are alike."""
    centres_from_data_if: NotRequired[dict[str, str]]
    """Under any of these choices the data gives the first centres. `given` keeps the drawn ones."""
    pictures: NotRequired[list[Literal["energy", "frequencies", "weights", "templates", "map"]]]


SUPERVISED: Traits = {"family": "supervised", "targets": "outputs", "measure": "error"}


class Recalled(TypedDict, total=False):
    """What only some rules' recalls have."""

    sweep_steps: int
    energy: float
    stride: int
    energies: list[float]
    """After the first step, and then after each `stride` more."""
    temperatures: list[float]
    least_energy: float
    frequencies: list[float]
    """The share of the steps spent in each state of the outputs. The first output is the highest bit."""
    exact: list[float]
    """What those shares tend to."""


class Details(TypedDict, total=False):
    """What only some rules' steps have."""

    targets: dict[str, float]
    deltas: dict[str, float]
    unrolled: list[TimeStep]


def only_if(**choices: str) -> Any:
    """Marks a parameter that counts only under these choices, so that forms can leave it out.

    Spaces part the words of which any will do.
    """
    return Field(json_schema_extra={"x-only-if": {name: [*words.split()] for name, words in choices.items()}})


def refuse_learning_distances(graph: Graph) -> None:
    """For the rules whose Δw = rate·factor·x makes sense only in a weighted sum."""
    network = graph.network
    for neuron in network.unsummed_neurons:
        if not network.wiring.frozen[network.synapses_into(neuron)].all():
            raise unteachable(network, [neuron])


def unteachable(network: Network, neurons: list[str]) -> Problem:
    if neurons[0] in network.distance_neurons:
        return Problem("distance_has_no_delta", cells=network.distance_neurons, cell=neurons[0])
    return Problem("needs_neocognitron", cells=neurons, cell=neurons[0])


def winner_in(record: Record) -> str | None:
    return next(
        (cell for cell in record.graph.network.having("compete") if record.activity.values[cell]), None
    )


class Rule(Part, ABC):
    """A rule's fields are its parameters; the rule list and the page's form come from them."""

    kind: str
    presets: ClassVar[list[Preset]]
    traits: ClassVar[Traits] = SUPERVISED
    takes_delays: ClassVar[bool] = False
    takes_shared: ClassVar[bool] = False

    def graph_of(self, network: Network) -> Graph:
        return Graph(network, self.traits.get("settles", False))

    def target_columns(self, network: Network) -> list[str]:
        """An output that is also an input has its column among the inputs."""
        if self.traits["targets"] == "rewards":
            return ["y = 0", "y = 1"]
        applies = all(
            getattr(self, key) == word for key, word in self.traits.get("targets_only_if", {}).items()
        )
        has_own = self.traits["targets"] == "outputs" and set(network.outputs).isdisjoint(network.inputs)
        return network.outputs if applies and has_own else []

    @property
    def stops_on_error(self) -> bool:
        """Whether `stop.error` applies. Elsewhere an epoch's measure of 0 is no goal."""
        return self.traits["measure"] in ("error", "movement")

    @abstractmethod
    def check(self, graph: Graph, examples: Examples) -> None:
        """Raise a `Problem` unless the rule can train this graph on these examples."""

    def suits_what_suits(self, other: "Rule") -> bool:
        """A new rate needs no new check."""
        return self.model_dump(exclude={"rate"}) == other.model_dump(exclude={"rate"})

    def first_weights(self, graph: Graph, examples: Examples, weights: Floats, seed: int) -> Floats:
        """The weights that a run begins with, given those that the document has."""
        return weights

    @abstractmethod
    def method(self, graph: Graph, examples: Examples) -> Method: ...

    def recall(self, graph: Graph, probes: Examples) -> Method:
        """How the network answers probes. It raises a `Problem` if they do not suit it."""
        return by_forward_pass(graph)

    def phases(self, stage: Stage, record: Record, shown: set[str]) -> list[Phase]:
        """All the arithmetic of a step, for the neurons in `shown`. In recall, `stage` is the probes'."""
        passed = explain_forward(stage.graph, record.weights_before, record.activity, shown)
        return passed if record.is_recall else passed + self.explain(stage, record, shown)

    def explain(self, stage: Stage, record: Record, shown: Container[str]) -> list[Phase]:
        """The phases of learning that follow the forward pass."""
        return []

    def row(self, stage: Stage, record: Record) -> list[Entry]:
        """The step in the rule's own table. Without one, the table lists a neuron's weights."""
        network = stage.graph.network
        if not record.is_recall:
            return []
        rivals = network.having("compete")
        return [
            values_entry("input", record, network.inputs),
            rivals_entry(record, rivals) if rivals else nets_entry(record, network.outputs),
            *([cell_entry("winner", winner_in(record))] if rivals else []),
            values_entry("output", record, network.outputs),
        ]

    def recall_verdict(self, stage: Stage, record: Record) -> Message:
        winner = winner_in(record)
        return message("verdict.nearest", cell=winner) if winner else message("verdict.answered")

    def why_recall_ended(self, stage: Stage, recollection: Recollection, weights: Floats) -> Message:
        """`stage` is the stage of learning, whose `recall` is that of the probes."""
        network, values = stage.graph.network, recollection.activity[stage.graph.arrays.outputs]
        if self.traits["family"] != "competitive":
            return message("outcome.answered")
        return (
            message("outcome.answer", cell=network.outputs[values.argmax()])
            if values.any()
            else message("outcome.silent")
        )

    def recalled(self, stage: Stage, recollection: Recollection, weights: Floats) -> Recalled:
        return {}

    def details(self, stage: Stage, record: Record) -> Details:
        return {}

    def last_rows_only(self) -> bool:
        """Whether only the last row of each sequence has a target that counts."""
        return False

    @abstractmethod
    def verdict(self, record: Record) -> Message:
        """One step in a few words."""

    def why_unfinished(self, stage: Stage, result: Result, stop: Stop) -> Message:
        """Why the run was still going at its last epoch."""
        return message("outcome.epochs_done", epochs=len(result.errors))

    def why_converged(self, stage: Stage, result: Result, stop: Stop) -> Message:
        if not self.stops_on_error:
            return message("outcome.weights_rest", epoch=len(result.errors))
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

    def batches(self) -> Learning:
        size = LARGEST_JSON_INTEGER if self.batch_size == "all" else self.batch_size
        return Learning(self.rate, size, gathers=size > 1, average=self.reduction == "mean")

    def verdict(self, record: Record) -> Message:
        if not record.applied:
            return message("verdict.gathered")
        if self.batch_size != 1:
            return message("verdict.batch_applied")
        return message("verdict.descends" if any(record.changes) else "verdict.no_change")
