"""How well a network does on its training rows and its test rows."""

from typing import NotRequired, final

import numpy as np
from typing_extensions import TypedDict

from neurode.document import build_stage
from neurode.engine.deadline import NEVER, Deadline
from neurode.engine.forward import beginnings, forward
from neurode.engine.graph import Graph
from neurode.engine.landscape import Gauge
from neurode.model.answers import NO_CLASS_NAME, Answer, answers_of
from neurode.model.base import Floats, Part
from neurode.model.data import Data, Rows, as_examples, as_tables, led_in, sequence_bounds
from neurode.model.network import Network
from neurode.model.scaling import unscaled
from neurode.problems import Problem
from neurode.rules import AnyRule

_MOST_POINTS = 500
_MOST_ANSWERS_WITH_POINTS = 40


class EvaluateRequest(Part):
    network: Network
    data: Data
    rule: AnyRule | None = None
    """Decides the loss, and which rows of a sequence count."""


@final
class ClassScore(TypedDict):
    """`confusion[a][p]` counts the rows of class `a` that are predicted as class `p`."""

    name: str
    classes: list[str]
    confusion: list[list[int]]
    accuracy: float


@final
class NumberScore(TypedDict):
    """In the data's units. `rows`, `actual` and `predicted` are an even sample of at most 500."""

    name: str
    rmse: float
    r_squared: float | None
    rows: list[int]
    actual: list[float]
    predicted: list[float]


class Score(TypedDict):
    """`error` is the rule's epoch error with the weights held still, or null where it overflows."""

    rows: int
    error: NotRequired[float | None]
    answers: list[ClassScore | NumberScore]


class EvaluateReply(TypedDict):
    training: Score
    test: Score | None


def evaluate(request: EvaluateRequest, deadline: Deadline = NEVER) -> EvaluateReply:
    network, data, rule = request.network, request.data, request.rule
    graph = Graph(network)
    stage = (
        build_stage(graph, data, rule)
        if rule and rule.traits["measure"] and not rule.traits.get("settles")
        else None
    )
    parts = [data, *([data.test] if data.test and len(data.test.inputs) else [])]
    answers = answers_of(network, np.vstack([as_tables(network, rows)[1] for rows in parts]))
    runs = [(data, 0), *(led_in(network, data, test) for test in parts[1:])]
    scores = [_score(graph, *run, answers, bool(rule and rule.last_rows_only()), deadline) for run in runs]
    for score, measured in zip(scores, [stage, stage and stage.test], strict=False):
        if measured:
            score["error"] = Gauge(measured).error(graph.to_kernel_order(network.wiring.weights), deadline)
    return {"training": scores[0], "test": scores[1] if len(scores) > 1 else None}


def _score(
    graph: Graph, data: Rows, lead_in: int, answers: list[Answer], last_rows_only: bool, deadline: Deadline
) -> Score:
    network = graph.network
    inputs, _ = as_examples(network, data)
    bounds = sequence_bounds(data.sequences, len(inputs))
    outputs, _ = forward(
        graph, network.wiring.weights, inputs, network.outputs, deadline, begins=beginnings(bounds)
    )
    rows = bounds[1:] - 1 if last_rows_only else np.arange(lead_in, len(inputs))
    actual, predicted = as_tables(network, data)[1][rows], unscaled(outputs, network.target_scales)[rows]
    sample = np.linspace(0, len(rows) - 1, min(len(rows), _MOST_POINTS)).round().astype(np.int64)
    sample = sample[: len(sample) * (len(answers) <= _MOST_ANSWERS_WITH_POINTS)]

    def of(answer: Answer) -> ClassScore | NumberScore:
        if answer.classes:
            return _class_score(answer, answer.classes, actual, predicted)
        wanted, given = actual[:, answer.outputs[0]], predicted[:, answer.outputs[0]]
        miss, spread = _root_mean_square(wanted - given), _root_mean_square(wanted - wanted.mean())
        return {
            "name": answer.name,
            "rmse": miss,
            "r_squared": 1 - (miss / spread) ** 2 if spread > miss * 1e-100 else None,
            "rows": (rows[sample] - lead_in).tolist(),
            "actual": wanted[sample].tolist(),
            "predicted": given[sample].tolist(),
        }

    with np.errstate(over="ignore", invalid="ignore"):
        return {"rows": len(rows), "answers": [of(answer) for answer in answers]}


def _root_mean_square(numbers: Floats) -> float:
    size = float(np.abs(numbers).max())
    if not np.isfinite(size):
        raise Problem("too_large_to_score")
    return size * float(np.sqrt(np.mean(np.square(numbers / size)))) if size else 0.0


def _class_score(answer: Answer, classes: list[str], actual: Floats, predicted: Floats) -> ClassScore:
    wanted = answer.classify(actual)
    if (is_classless := answer.names_no_class(actual)).any():
        wanted, classes = np.where(is_classless, len(classes), wanted), [*classes, NO_CLASS_NAME]
    count = len(classes)
    pairs = wanted * count + answer.classify(predicted)
    confusion = np.bincount(pairs, minlength=count * count).reshape(count, count)
    return {
        "name": answer.name,
        "classes": classes,
        "confusion": confusion.tolist(),
        "accuracy": float(confusion.trace() / len(pairs)),
    }
