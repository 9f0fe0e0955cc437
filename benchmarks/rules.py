"""The perceptron and delta rules beside scikit-learn, on the same work.

Both sides get the same arrays, start from zero weights, take the same steps in the same order, and
must end with the same weights. Each time includes checking the input and setting up.
"""

import json
import warnings
from collections.abc import Iterator
from itertools import count
from typing import Any

import httpx
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Perceptron, SGDRegressor

from benchmarks.timing import race
from neurode.document import Document
from neurode.model.base import Floats
from scripts.local_server import local_server

SHAPES = [
    (4, 2, 100),
    (4, 2, 10_000),
    (150, 4, 200),
    (1_000, 20, 100),
    (20_000, 50, 20),
    (5_000, 200, 50),
    (2_000, 784, 50),
]
"""Rows, sensors and epochs."""
GOALS = {"perceptron": 3, "delta": 2}


def _data(kind: str, rows: int, sensors: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(rows + sensors)
    inputs = random.normal(size=(rows, sensors)).round(3)
    nets = inputs @ random.normal(size=sensors) / sensors**0.5 + 0.3 * random.normal(size=rows)
    return inputs, np.where(nets > np.median(nets), 1.0, -1.0) if kind == "perceptron" else nets.round(3)


def _document(kind: str, inputs: Floats, targets: Floats, rate: float, epochs: int) -> dict[str, Any]:
    sensors = [f"x{index + 1}" for index in range(inputs.shape[1])]
    # A band of width 0 with the target form is scikit-learn's perceptron: a net of 0 is a mistake.
    activation, form = ("band", {"update": "target"}) if kind == "perceptron" else ("linear", {})
    return {
        "network": {
            "cells": [
                {"id": "x0", "kind": "dummy"},
                *({"id": sensor, "kind": "sensor"} for sensor in sensors),
                {"id": "y", "kind": "neuron", "activation": {"kind": activation}},
            ],
            "blocks": [
                {"sources": ["x0", *sensors], "targets": ["y"], "weights": [[0] * (1 + len(sensors))]}
            ],
            "outputs": ["y"],
        },
        "data": {"inputs": inputs, "targets": targets[:, None]},
        "rule": {"kind": kind, "rate": rate, **form},
        "stop": {"epochs": epochs, "error": None},
    }


def _measure(client: httpx.Client, kind: str, rows: int, sensors: int, epochs: int) -> list[float]:
    inputs, targets = _data(kind, rows, sensors)
    rate = 0.1 if kind == "perceptron" else 0.05 / sensors
    written = _document(kind, inputs, targets, rate, epochs)
    opening = json.dumps(written, default=np.ndarray.tolist).removesuffix("}").encode()
    seeds = count()
    common = {"penalty": None, "eta0": rate, "max_iter": epochs, "tol": None, "shuffle": False}

    def peer() -> Floats:
        model = (
            Perceptron(**common) if kind == "perceptron" else SGDRegressor(learning_rate="constant", **common)
        )
        model.fit(inputs, targets)
        return np.concatenate([model.intercept_, model.coef_.ravel()], dtype=np.float64)

    def in_process() -> Floats:
        return Document.model_validate(written).run().finish().weights

    def over_rest() -> Floats:
        # A new seed changes no step here, but keeps the server from reusing the run's checkpoints.
        body = opening + b', "seed": %d}' % next(seeds)
        reply = client.post("/api/v1/train", content=body, headers={"Content-Type": "application/json"})
        return np.array(reply.raise_for_status().json()["network"]["blocks"][0]["weights"][0])

    for ours in (in_process, over_rest):
        np.testing.assert_allclose(ours(), peer(), rtol=1e-7, atol=1e-9)
    return race(peer, in_process, over_rest)


def _table(client: httpx.Client) -> Iterator[str]:
    yield "| rule | rows × sensors × epochs | scikit-learn | in Python | ratio | over REST | ratio |"
    yield "|---|---|--:|--:|--:|--:|--:|"
    for kind, goal in GOALS.items():
        for shape in SHAPES:
            peer, *ours = _measure(client, kind, *shape)
            cells = [f"{seconds * 1e3:.2f} ms | {peer / seconds:.1f}×" for seconds in ours]
            size = " × ".join(f"{number:,}" for number in shape)
            yield f"| {kind} (goal {goal}×) | {size} | {peer * 1e3:.2f} ms | {' | '.join(cells)} |"


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    with local_server() as server, httpx.Client(base_url=server.url, timeout=60) as client:
        for line in _table(client):
            print(line, flush=True)


if __name__ == "__main__":
    main()
