"""The usual shape of each system that is not a stack of layers, made from a few numbers."""

import math
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field

from neurode.document import Document
from neurode.model.base import WHOLE, Natural, Part
from neurode.model.network import Network
from neurode.model.training import RandomStart
from neurode.operations.builders import Join, WeightsRequest, draw_weights, laid_out, pictured, wired
from neurode.operations.planes import neocognitron
from neurode.problems import Problem, refuse_above
from neurode.settings import LIMITS

Written = dict[str, Any]
Count = Annotated[int, Field(ge=1, le=LIMITS.max_cells), WHOLE]
System = Literal[
    "associative", "bam", "hopfield", "bsb", "boltzmann", "cauchy", "annealing", "competitive", "maxnet",
    "som", "lvq", "art1", "art2", "unsupervised_hebb", "oja", "neocognitron", "reinforcement",
]  # fmt: skip
_MOST_DRAWN = 9
"""A larger layer, or a picture, becomes a block of tiles."""
_MOST_IN_PAIRS = 45
_MOST_ON_PAPER = 12
_MOST_SUMMED_UNITS = 10
_TWO_WAY, _FROZEN = {"two_way": True}, {"frozen": True}


class SystemRequest(Part):
    kind: System
    inputs: Count = 4
    """Sensors, or units with an input arrow."""
    outputs: Count | None = None
    """Outputs, clusters or classes. Without it, a memory is auto-associative and `maxnet` has no sensors."""
    hidden: Annotated[int, Field(ge=0, le=LIMITS.max_cells), WHOLE] | None = None
    """A Boltzmann machine's hidden units, LVQ's prototypes for each class, or a Neocognitron's planes."""
    image_width: Count | None = None
    """Makes the inputs a picture with rows of this length."""
    output_width: Count | None = None
    """The same for the outputs. It is the width of a map."""
    coding: Literal["bipolar", "binary"] = "bipolar"
    """The states of a memory's units."""
    seed: Natural = 0


def _layer(letter: str, count: int, width: int | None = None, **keys: Any) -> list[Written]:
    """Sensors, unless they have an activation."""
    kind = {"kind": "neuron" if "activation" in keys else "sensor"}
    group = {"group": letter} if count > _MOST_DRAWN or (width and 1 < width < count) else {}
    return pictured(
        [{"id": f"{letter}{place + 1}", **kind, **keys, **group} for place in range(count)], width
    )


def _ids(cells: list[Written]) -> list[str]:
    return [cell["id"] for cell in cells]


def _step(wish: SystemRequest, tie: str = "keep") -> Written:
    return {"kind": "sign" if wish.coding == "bipolar" else "threshold", "tie": tie}


def _among(units: list[str], weight: float = 0.0, **keys: Any) -> list[Join]:
    """A two-way synapse for each pair."""
    refuse_above(LIMITS.max_synapses, "too_many_synapses", math.comb(len(units), 2))
    return [
        Join([unit], units[place + 1 :], _TWO_WAY | keys, weight) for place, unit in enumerate(units[:-1])
    ]


def _network(layers: list[list[Written]], joins: list[Join], outputs: list[Written]) -> Written:
    dummy = [{"id": "x0", "kind": "dummy"}] * any("x0" in join.sources for join in joins)
    return {
        "cells": dummy + [cell for layer in layers for cell in layer],
        **wired(joins),
        "outputs": _ids(outputs),
    }


def _drawn(network: Written, seed: int, low: float, high: float) -> Written:
    is_on_paper = 0 < len(network.get("synapses", [])) <= _MOST_ON_PAPER
    start = RandomStart(low=low, high=high, decimals=1 if is_on_paper else 3)
    return draw_weights(WeightsRequest(network=Network.model_validate(network), start=start, seed=seed))[
        "network"
    ]


def _sensors(wish: SystemRequest) -> list[Written]:
    return _layer("x", wish.inputs, wish.image_width)


def _associative(wish: SystemRequest) -> Written:
    width = wish.output_width if wish.outputs else wish.image_width
    sensors, outputs = (
        _sensors(wish),
        _layer(
            "y",
            wish.outputs or wish.inputs,
            width,
            activation=_step(wish, "high" if wish.coding == "bipolar" else "low"),
        ),
    )
    network = _network([sensors, outputs], [Join(_ids(sensors), _ids(outputs))], outputs)
    return {"network": network, "rule": {"pairs": "hetero" if wish.outputs else "auto"}}


def _bam(wish: SystemRequest) -> Written:
    inputs = _layer("x", wish.inputs, wish.image_width, activation=_step(wish), input=True)
    outputs = _layer("y", wish.outputs or 2, wish.output_width, activation=_step(wish))
    return {"network": _network([inputs, outputs], [Join(_ids(inputs), _ids(outputs), _TWO_WAY)], outputs)}


def _joined_units(wish: SystemRequest) -> Written:
    """Many units get a square matrix, which a memory's rule keeps symmetric."""
    is_box, is_memory = wish.kind == "bsb", wish.kind in ("bsb", "hopfield")
    activation = {"kind": "piecewise", "low": -1, "high": 1} if is_box else _step(wish)
    units = _layer("s", wish.inputs, wish.image_width, activation=activation, input=True)
    hidden = _layer("h", (wish.hidden or 0) * (wish.kind == "boltzmann"), activation=activation)
    ids = _ids(units + hidden)
    is_matrix = is_memory and len(ids) > _MOST_IN_PAIRS
    joins = [Join(ids, ids)] if is_matrix else _among(ids) + [Join([unit], [unit]) for unit in ids if is_box]
    network = _network([units, hidden], joins + ([] if is_memory else [Join(["x0"], ids)]), units)
    if wish.kind == "boltzmann":
        statistics = "exact" if len(ids) <= _MOST_SUMMED_UNITS else "sampled"
        return {"network": _drawn(network, wish.seed, -0.5, 0.5), "rule": {"statistics": statistics}}
    rule = {"rate": float(f"{1 / wish.inputs:.1g}")} if is_box else {}
    return {
        "network": network,
        "rule": rule,
        **({} if is_memory else {"data": {"probes": {"inputs": [[0] * wish.inputs]}}}),
    }


def _maxnet(wish: SystemRequest) -> Written:
    sensors = _sensors(wish) if wish.outputs else []
    keys = {} if sensors else {"input": True}
    units = _layer("y", wish.outputs or wish.inputs, activation={"kind": "relu"}, **keys)
    # ε must be below 1/m, or the winner too could be driven to 0.
    decimals = 1 + int(math.log10(len(units)))
    ids, inhibition = _ids(units), (math.ceil(10**decimals / len(units)) - 1) / 10**decimals
    joins = [Join(["x0", *_ids(sensors)], ids)] if sensors else []
    joins += [Join([unit], [unit], _FROZEN, 1.0) for unit in ids] + _among(ids, -inhibition, **_FROZEN)
    return {"network": _network([sensors, units], joins, units)}


def class_keys(column: str, name: str) -> dict[str, Any]:
    """What makes an output stand for one class of a column."""
    return {"label": name, "column": {"name": column, "equals": name}}


def _rivals(count: int, width: int | None, combines: str, letter: str = "y") -> list[Written]:
    return _layer(letter, count, width, activation={"kind": "compete"}, combines=combines)


def _map(wish: SystemRequest) -> Written:
    sensors, rivals = _sensors(wish), _rivals(wish.outputs or 2, wish.output_width, "squared_distance")
    network = _drawn(
        _network([sensors, rivals], [Join(_ids(sensors), _ids(rivals))], rivals), wish.seed, 0, 1
    )
    side = max(wish.output_width or 0, len(rivals) // (wish.output_width or 1))
    spreading = {
        "neighbourhood": "gaussian",
        "radius": side / 2,
        "radius_decay": "geometric",
        "radius_factor": 0.92,
    }
    rule = spreading if wish.kind == "som" and len(rivals) > 4 else {}
    return {"network": network, "rule": rule, "stop": {"epochs": 30}}


def _lvq(wish: SystemRequest) -> Written:
    sensors, each = _sensors(wish), wish.hidden or 1
    classes = _layer("y", wish.outputs or 2, activation={"kind": "linear"})
    for number, output in enumerate(classes, 1):
        # So that a row has one class to choose, as in the textbook's table.
        output.update(class_keys("T", f"C{number}"))
    refuse_above(LIMITS.max_cells, "too_many_cells", len(classes) * each)
    ids = _ids(prototypes := _rivals(len(classes) * each, None, "distance", "h"))
    votes = [
        Join(ids[place * each :][:each], [output], _FROZEN, 1.0) for place, output in enumerate(_ids(classes))
    ]
    network = _network([sensors, prototypes, classes], [Join(_ids(sensors), ids), *votes], classes)
    return {"network": network, "rule": {"prototypes": "first_rows"}, "stop": {"epochs": 20}}


def _art(wish: SystemRequest) -> Written:
    is_binary, count = wish.kind == "art1", wish.inputs
    activation = {"kind": "threshold" if is_binary else "linear"}
    features = _layer("x", count, wish.image_width, activation=activation, input=True)
    clusters = _layer("y", wish.outputs or 3, activation={"kind": "compete"})
    # Small enough for a learnt cluster to beat a blank one on its own pattern.
    up = 1 / (1 + count) if is_binary else float(f"{7 / math.sqrt(count):.2g}")
    joins = [
        Join(_ids(features), _ids(clusters), {}, up),
        Join(_ids(clusters), _ids(features), {}, float(is_binary)),
    ]
    # A normalised pattern's parts are about 1/√n, and must not all count as noise.
    rule = {} if is_binary else {"noise": min(0.1, float(f"{0.4 / math.sqrt(count):.1g}"))}
    return {"network": _network([features, clusters], joins, clusters), "rule": rule, "stop": {"epochs": 10}}


def _one_layer(wish: SystemRequest) -> Written:
    is_rewarded = wish.kind == "reinforcement"
    count, activation = (1, "sigmoid") if is_rewarded else (wish.outputs or 1, "linear")
    sensors, outputs = _sensors(wish), _layer("y", count, activation={"kind": activation})
    network = _network(
        [sensors, outputs], [Join(["x0"] * is_rewarded + _ids(sensors), _ids(outputs))], outputs
    )
    if is_rewarded:
        return {"network": network, "stop": {"epochs": 500}}
    return {
        "network": _drawn(network, wish.seed, 0.1, 0.5),
        "stop": {"epochs": 50 if wish.kind == "oja" else 3},
    }


def _neocognitron(wish: SystemRequest) -> Written:
    width = wish.image_width or math.isqrt(wish.inputs)
    return {"network": neocognitron(wish.inputs // width, width, wish.hidden or 6, wish.outputs or 2)}


_SHAPES: dict[str, Callable[[SystemRequest], Written]] = {
    "associative": _associative,
    "bam": _bam,
    **dict.fromkeys(["hopfield", "bsb", "boltzmann", "cauchy", "annealing"], _joined_units),
    **dict.fromkeys(["competitive", "som"], _map),
    "maxnet": _maxnet,
    "lvq": _lvq,
    **dict.fromkeys(["art1", "art2"], _art),
    **dict.fromkeys(["unsupervised_hebb", "oja", "reinforcement"], _one_layer),
    "neocognitron": _neocognitron,
}


def written_system(wish: SystemRequest) -> Written:
    """A document without positions."""
    for count, width in (wish.inputs, wish.image_width), (wish.outputs, wish.output_width):
        if count and width and count % width:
            raise Problem("not_a_rectangle", count=count, width=width)
    written = _SHAPES[wish.kind](wish)
    return {**written, "rule": {"kind": wish.kind, **written.get("rule", {})}, "seed": wish.seed}


def system(wish: SystemRequest) -> Document:
    return laid_out(written_system(wish))
