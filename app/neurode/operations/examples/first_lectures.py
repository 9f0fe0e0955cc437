"""Gates, and the rules that teach one layer."""

from neurode.model.activations import Activation, Band, Step
from neurode.operations.builders import GateRequest, m_of_n, single_layer
from neurode.operations.examples.parts import (
    BINARY,
    BINARY_XOR,
    BIPOLAR,
    LINEAR,
    SIGN,
    THRESHOLD,
    Example,
    Written,
    column,
    drawing,
    ready,
)

_PERCEPTRON = {"kind": "perceptron", "rate": 0.1}
_AND = column(BIPOLAR, [1, -1, -1, -1])
_OR = column(BIPOLAR, [1, 1, 1, -1])
_EXAMPLE_3 = column([[1, 0, 1], [0, -1, -1], [-1, -0.5, -1]], [-1, 1, 1])


def _lesson(
    weights: list[float], activation: Activation, data: Written, rule: Written, epochs: int
) -> Written:
    return {
        "network": single_layer([weights], activation),
        "data": data,
        "rule": rule,
        "stop": {"epochs": epochs},
    }


def _gate(m: int, n: int) -> Example:
    return Example(None, lambda _: m_of_n(GateRequest(m=m, n=n)).model_dump(exclude_unset=True))


def _two_neurons() -> Written:
    cells = {
        "x0a": ("dummy", 240, -220),
        "x0b": ("dummy", 240, 220),
        "x1": ("sensor", 0, 0),
        "x2": (THRESHOLD, 460, -100),
        "x3": (THRESHOLD, 460, 100),
    }
    synapses = [("x0a", "x2", 1), ("x1", "x2", -2), ("x0b", "x3", 1.5), ("x1", "x3", -0.5)]
    data = {"inputs": [[1], [0]], "targets": [[0, 1], [1, 1]]}
    return {"network": drawing(cells, synapses, ["x2", "x3"]), "data": data}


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
    return {"network": drawing(cells, synapses, ["y"]), "data": BINARY_XOR}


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
    return {"network": drawing(cells, synapses, ["y"]), "data": BINARY_XOR}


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


def _fit_a_line() -> Written:
    data = column([[-1], [-0.5], [0], [0.5], [1]], [-0.6, 0.1, 0.4, 1.1, 1.5])
    return _lesson([-1, -1], LINEAR, data, {"kind": "delta", "rate": 0.1, "batch_size": "all"}, 20)


def _documents() -> dict[str, Written]:
    descent = {"kind": "delta", "rate": 0.1}
    fausett = {"kind": "perceptron", "rate": 1, "update": "target"}
    band, binary_and = Band(kind="band", theta=0.2), column(BINARY, [1, -1, -1, -1])
    return {
        "and": _lesson([0.1, 0.4, -0.2], SIGN, _AND, _PERCEPTRON, 50),
        "or": _lesson([-0.3, 0.2, -0.4], SIGN, _OR, _PERCEPTRON, 50),
        "xor": _lesson([0.1, 0.4, -0.2], SIGN, column(BIPOLAR, [-1, 1, 1, -1]), _PERCEPTRON, 20),
        "example3-perceptron": _lesson([0] * 4, SIGN, _EXAMPLE_3, _PERCEPTRON, 50),
        "fausett-and": _lesson([0] * 3, band, binary_and, fausett, 50),
        "four-classes": _four_classes(),
        "example3-batch": _lesson([0] * 4, LINEAR, _EXAMPLE_3, {**descent, "batch_size": "all"}, 20),
        "example3-incremental": _lesson([0] * 4, LINEAR, _EXAMPLE_3, {**descent, "batch_size": 1}, 20),
        "adaline-and": _lesson([0] * 3, SIGN, _AND, descent, 10),
        "fit-a-line": _fit_a_line(),
        "hebb-or": _lesson([0] * 3, SIGN, _OR, {"kind": "hebb"}, 1),
        "hebb-binary-and": _lesson([0] * 3, THRESHOLD, column(BINARY, [1, 0, 0, 0]), {"kind": "hebb"}, 1),
        "weighted-sum": {
            "network": single_layer([[-1, 0.5, 2.5, -1.5]], THRESHOLD),
            "data": column([[0, 1, 0]], [1]),
        },
        "two-neurons": _two_neurons(),
    }


EXAMPLES = {
    **{example_id: ready(document) for example_id, document in _documents().items()},
    "and-gate": _gate(2, 2),
    "or-gate": _gate(1, 2),
    "m-of-n": _gate(2, 3),
    "xor-two-layers": ready(_xor_in_two_layers()),
    "xor-skip": ready(_xor_with_skips()),
}
