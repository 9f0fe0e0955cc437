"""The built-in examples. Their titles and descriptions are in the message catalogues."""

from functools import cache
from typing import Any

from typing_extensions import TypedDict

from neurode.document import Document
from neurode.messages import Language, sentence
from neurode.model.activations import Activation, Band, Plain, Step
from neurode.operations.builders import GateRequest, laid_out, m_of_n, single_layer
from neurode.problems import Problem

Written = dict[str, Any]

_SIGN, _THRESHOLD, _LINEAR = Step(kind="sign"), Step(kind="threshold"), Plain(kind="linear")
_PERCEPTRON = {"kind": "perceptron", "rate": 0.1}
_BIPOLAR = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
_BINARY = [[1, 1], [1, 0], [0, 1], [0, 0]]


def _column(inputs: list[Any], targets: list[float]) -> Written:
    return {"inputs": inputs, "targets": [[target] for target in targets]}


_AND = _column(_BIPOLAR, [1, -1, -1, -1])
_OR = _column(_BIPOLAR, [1, 1, 1, -1])
_BINARY_XOR = _column(_BINARY, [0, 1, 1, 0])
_EXAMPLE_3 = _column([[1, 0, 1], [0, -1, -1], [-1, -0.5, -1]], [-1, 1, 1])


def _lesson(
    weights: list[float], activation: Activation, data: Written, rule: Written, epochs: int
) -> Written:
    return {
        "network": single_layer([weights], activation),
        "data": data,
        "rule": rule,
        "stop": {"epochs": epochs},
    }


def _gate(m: int, n: int) -> Written:
    return m_of_n(GateRequest(m=m, n=n)).model_dump(exclude_unset=True)


def _drawing(cells: dict[str, Any], synapses: list[tuple[str, str, float]], outputs: list[str]) -> Written:
    """Cells map an id to its kind or activation, and its x and y."""
    return {
        "cells": [
            {"id": cell, "position": {"x": x, "y": y}}
            | ({"kind": kind} if isinstance(kind, str) else {"kind": "neuron", "activation": kind})
            for cell, (kind, x, y) in cells.items()
        ],
        "synapses": [
            {"source": source, "target": target, "weight": weight} for source, target, weight in synapses
        ],
        "outputs": outputs,
    }


def _two_neurons() -> Written:
    cells = {
        "x0a": ("dummy", 240, -220),
        "x0b": ("dummy", 240, 220),
        "x1": ("sensor", 0, 0),
        "x2": (_THRESHOLD, 460, -100),
        "x3": (_THRESHOLD, 460, 100),
    }
    synapses = [("x0a", "x2", 1), ("x1", "x2", -2), ("x0b", "x3", 1.5), ("x1", "x3", -0.5)]
    data = {"inputs": [[1], [0]], "targets": [[0, 1], [1, 1]]}
    return {"network": _drawing(cells, synapses, ["x2", "x3"]), "data": data}


def _xor_in_two_layers() -> Written:
    and_not, either = (Step(kind="threshold", theta=theta, tie="high") for theta in (2, 1))
    cells = {
        "x1": ("sensor", 0, -140),
        "x2": ("sensor", 0, 140),
        "h1": (and_not, 360, -140),
        "h2": (and_not, 360, 140),
        "y": (either, 660, 0),
    }
    synapses: list[tuple[str, str, float]] = [
        *(("x1", "h1", 2), ("x2", "h1", -1), ("x1", "h2", -1), ("x2", "h2", 2)),
        *(("h1", "y", 1), ("h2", "y", 1)),
    ]
    return {"network": _drawing(cells, synapses, ["y"]), "data": _BINARY_XOR}


def _xor_with_skips() -> Written:
    cells = {
        "x1": ("sensor", 0, -180),
        "x2": ("sensor", 0, 180),
        "h": (Step(kind="threshold", theta=1.5), 280, 0),
        "y": (Step(kind="threshold", theta=0.5), 620, 0),
    }
    synapses: list[tuple[str, str, float]] = [
        *(("x1", "h", 1), ("x2", "h", 1)),
        *(("x1", "y", 1), ("x2", "y", 1), ("h", "y", -2)),
    ]
    return {"network": _drawing(cells, synapses, ["y"]), "data": _BINARY_XOR}


def _four_classes() -> Written:
    corners: dict[tuple[int, int], list[list[float]]] = {
        (0, 0): [[-1, -0.5], [-0.5, -1]],
        (0, 1): [[-1, 1], [-0.5, 0.5]],
    }
    corners |= {(1, 0): [[1, -1], [0.5, -0.5]], (1, 1): [[1, 0.5], [0.5, 1]]}
    return {
        "network": single_layer([[0.5, 0, 1], [-0.5, 1, 0]], Step(kind="threshold", tie="high")),
        "data": {
            "inputs": [point for points in corners.values() for point in points],
            "targets": [list(code) for code, points in corners.items() for _ in points],
        },
        "rule": {"kind": "perceptron", "rate": 1},
        "stop": {"epochs": 50},
    }


def _two_hidden(
    hidden: list[list[float]], output: list[float], activation: Activation, **options: bool
) -> Written:
    """A 2-2-1 network. Each row of weights is led by its bias, and `options` go on the output's synapses."""
    cells = {"x0": ("dummy", 160, -340), "x1": ("sensor", 0, -120), "x2": ("sensor", 0, 120)}
    neurons = {"h1": (activation, 520, -140), "h2": (activation, 520, 140), "y": (activation, 920, 0)}
    rows = [("h1", cells, hidden[0]), ("h2", cells, hidden[1]), ("y", ("x0", "h1", "h2"), output)]
    synapses = [
        (source, target, weight)
        for target, sources, row in rows
        for source, weight in zip(sources, row, strict=True)
    ]
    network = _drawing({**cells, **neurons}, synapses, ["y"])
    network["synapses"][-3:] = [synapse | options for synapse in network["synapses"][-3:]]
    return network


def _fit_a_line() -> Written:
    data = _column([[-1], [-0.5], [0], [0.5], [1]], [-0.6, 0.1, 0.4, 1.1, 1.5])
    return _lesson([-1, -1], _LINEAR, data, {"kind": "delta", "rate": 0.1, "batch_size": "all"}, 20)


@cache
def _library() -> dict[str, Document]:
    descent = {"kind": "delta", "rate": 0.1}
    fausett = {"kind": "perceptron", "rate": 1, "update": "target"}
    band, binary_and = Band(kind="band", theta=0.2), _column(_BINARY, [1, -1, -1, -1])
    written = {
        "and": _lesson([0.1, 0.4, -0.2], _SIGN, _AND, _PERCEPTRON, 50),
        "or": _lesson([-0.3, 0.2, -0.4], _SIGN, _OR, _PERCEPTRON, 50),
        "xor": _lesson([0.1, 0.4, -0.2], _SIGN, _column(_BIPOLAR, [-1, 1, 1, -1]), _PERCEPTRON, 20),
        "example3-perceptron": _lesson([0] * 4, _SIGN, _EXAMPLE_3, _PERCEPTRON, 50),
        "fausett-and": _lesson([0] * 3, band, binary_and, fausett, 50),
        "four-classes": _four_classes(),
        "example3-batch": _lesson([0] * 4, _LINEAR, _EXAMPLE_3, {**descent, "batch_size": "all"}, 20),
        "example3-incremental": _lesson([0] * 4, _LINEAR, _EXAMPLE_3, {**descent, "batch_size": 1}, 20),
        "adaline-and": _lesson([0] * 3, _SIGN, _AND, descent, 10),
        "fit-a-line": _fit_a_line(),
        "hebb-or": _lesson([0] * 3, _SIGN, _OR, {"kind": "hebb"}, 1),
        "hebb-binary-and": _lesson([0] * 3, _THRESHOLD, _column(_BINARY, [1, 0, 0, 0]), {"kind": "hebb"}, 1),
        "xor-backprop": {
            "network": _two_hidden(
                [[-0.3, 0.5, 0.4], [0.2, 0.6, 0.9]], [0.1, -0.7, 0.5], Plain(kind="sigmoid")
            ),
            "data": _BINARY_XOR,
            "rule": {"kind": "backprop", "rate": 1},
            "stop": {"epochs": 5000, "error": 0.01},
        },
        "xor-madaline": {
            "network": _two_hidden(
                [[0.3, 0.05, 0.2], [0.15, 0.1, 0.2]], [0.5] * 3, Step(kind="sign", tie="high"), frozen=True
            ),
            "data": _column(_BIPOLAR, [-1, 1, 1, -1]),
            "rule": {"kind": "madaline", "rate": 0.5},
            "stop": {"epochs": 50},
        },
        "weighted-sum": {
            "network": single_layer([[-1, 0.5, 2.5, -1.5]], _THRESHOLD),
            "data": _column([[0, 1, 0]], [1]),
        },
        "two-neurons": _two_neurons(),
        "and-gate": _gate(2, 2),
        "or-gate": _gate(1, 2),
        "m-of-n": _gate(2, 3),
        "xor-two-layers": _xor_in_two_layers(),
        "xor-skip": _xor_with_skips(),
    }
    return {example_id: laid_out(document) for example_id, document in written.items()}


class ExampleSummary(TypedDict):
    id: str
    rule: str | None
    title: str
    about: str


def list_examples(language: Language = "en") -> list[ExampleSummary]:
    return [
        {
            "id": example_id,
            "rule": document.rule.kind if document.rule else None,
            "title": sentence(f"example.{example_id}.title", {}, language),
            "about": sentence(f"example.{example_id}.about", {}, language),
        }
        for example_id, document in _library().items()
    ]


def example(example_id: str, language: Language = "en") -> Document:
    if example_id not in _library():
        raise Problem("unknown_example", status=404, id=example_id[:64])
    return _library()[example_id].model_copy(
        update={"title": sentence(f"example.{example_id}.title", {}, language)}
    )
