"""How well a network does on its training rows and its test rows, for a spreadsheet."""

from collections.abc import Iterator

from neurode.data.table import Value
from neurode.explain.typesetting import Typesetter
from neurode.exports.blocks import Block, blocks_as_csv
from neurode.exports.source import Source
from neurode.model.network import Network
from neurode.operations.evaluate import EvaluateRequest, Score, evaluate
from neurode.problems import Problem, refuse_above
from neurode.settings import LIMITS


def _rows_of(score: Score, network: Network, setter: Typesetter) -> Iterator[list[Value]]:
    def named(name: str) -> str:
        """An output goes by its id, unless it has a column."""
        return setter.names.cell(name).spoken if name in network.neurons else name

    numbers = [answer for answer in score["answers"] if "rmse" in answer]
    if numbers:
        yield [None, "RMSE", "R²"]
    for number in numbers:
        yield [named(number["name"]), number["rmse"], number["r_squared"]]
    for answer in score["answers"]:
        if "confusion" in answer:
            classes, accuracy = list(map(named, answer["classes"])), setter.word("export.accuracy")
            refuse_above(LIMITS.max_reply_values, "export_too_large", len(classes) ** 2)
            yield [": ".join(filter(None, [named(answer["name"]), accuracy])), answer["accuracy"]]
            yield [setter.word("export.confusion"), *classes]
            for name, counts in zip(classes, answer["confusion"], strict=True):
                yield [name, *counts]


def as_results_csv(source: Source) -> bytes:
    setup = source.standing()
    if not len(setup.data.targets) or (
        setup.rule and (setup.rule.traits["targets"] != "outputs" or setup.rule.traits.get("settles"))
    ):
        raise Problem("nothing_to_score")
    scores = evaluate(EvaluateRequest.model_construct(**setup._asdict()), source.deadline)
    setter, blocks = source.setter(setup), list[Block]()
    for part, score in ("training", scores["training"]), ("test", scores["test"]):
        if score:
            head: list[Value] = [setter.word(f"export.{part}_rows"), score["rows"]]
            blocks.append([head, *_rows_of(score, setup.network, setter)])
    return blocks_as_csv(blocks, source.view)
