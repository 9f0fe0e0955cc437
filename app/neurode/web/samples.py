"""Request bodies that the API page offers to run."""

from typing import Any

from fastapi import Body

from neurode.model.activations import Plain, Step
from neurode.operations.builders import single_layer


def _unit(weights: list[float], activation: Step | Plain) -> dict[str, Any]:
    network = single_layer([weights], activation)
    network["cells"][-1]["activation"] = activation.model_dump(exclude_unset=True)
    return network


AND_GATE = _unit([-0.8, 0.5, 0.5], Step(kind="sign"))
TRUTH_ROWS = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
XOR = {"network": AND_GATE, "data": {"inputs": TRUTH_ROWS, "targets": [[-1], [1], [1], [-1]]}}
EXAMPLE_3 = {
    "network": _unit([0, 0, 0, 0], Step(kind="sign")),
    "data": {"inputs": [[1, 0, 1], [0, -1, -1], [-1, -0.5, -1]], "targets": [[-1], [1], [1]]},
    "rule": {"kind": "perceptron", "rate": 0.1},
    "stop": {"epochs": 50},
}
EXAMPLE_3_BATCH = EXAMPLE_3 | {
    "network": _unit([0, 0, 0, 0], Plain(kind="linear")),
    "rule": {"kind": "delta", "rate": 0.1, "batch_size": "all"},
    "stop": {"epochs": 3},
}


def body(samples: dict[str, dict[str, Any]]) -> Any:
    """Marks a route's body and attaches its samples, each under its summary."""
    return Body(
        openapi_examples={summary: {"summary": summary, "value": value} for summary, value in samples.items()}
    )
