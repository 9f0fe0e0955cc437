"""Every rule at classroom size and at 100 times that, and a large recall."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
from pydantic_core import from_json

import neurode
from benchmarks.page import TIME_STEPS, blank_page, open_in
from benchmarks.timing import duration, heading, once, race, row
from benchmarks.ways import Bench, Work, as_json
from neurode.document import Document, recall_stage
from neurode.engine.recall import recall_all
from neurode.model.base import Floats
from neurode.model.data import Rows
from neurode.model.network import Network
from neurode.operations.examples import example
from neurode.operations.examples.parts import Written, lesson, of_system, weighted
from neurode.rules import RULES
from scripts.chromium import chromium

SUPERVISED = {
    "perceptron": "xor",
    "delta": "adaline-and",
    "hebb": "hebb-or",
    "backprop": "xor-backprop",
    "madaline": "xor-madaline",
    "rbf": "rbf-curve",
    "bptt": "elman-parity",
}
_draws = np.random.default_rng(0)


def _signs(*shape: int, low: int = -1) -> Floats:
    return _draws.choice([float(low), 1.0], shape)


def _supervised(kind: str, side: int) -> Written:
    """The textbook example, with its rows repeated."""
    written = example(SUPERVISED[kind]).model_dump(exclude_unset=True)
    data = {name: table * side**2 for name, table in written["data"].items()}
    return written | {"data": data, "stop": {"epochs": 20, "error": None}}


def _randomised(system: Written) -> Written:
    return weighted(system, _draws.normal(size=len(Network.model_validate(system["network"]).wiring.weights)))


def _system(kind: str, side: int) -> Written:
    """Each layer is `side` times as large, which makes its square as many synapses."""
    inputs, outputs = 10 * side, 4 * side
    rows, points, classes = (
        _signs(4, inputs),
        _draws.random((40, inputs)),
        np.eye(outputs)[np.arange(40) % outputs],
    )
    if kind in ("associative", "bam", "hopfield", "bsb", "maxnet"):
        has_targets = kind in ("associative", "bam")
        return lesson(of_system(kind, inputs, outputs), rows, rows, _signs(4, outputs) if has_targets else ())
    if kind in ("annealing", "cauchy"):
        return lesson(_randomised(of_system(kind, inputs)), probes=rows[:1])
    if kind == "boltzmann":
        return lesson(of_system(kind, inputs // 2, hidden=side), rows[:, ::2], epochs=5, statistics="sampled")
    if kind == "neocognitron":
        height = 7 if side == 1 else 19
        system = of_system(kind, height**2, 4, image_width=height, hidden=2 if side == 1 else 6)
        return lesson(system, _signs(4, height**2, low=0), (), np.eye(4))
    if kind == "reinforcement":
        return lesson(
            of_system(kind, inputs * side), _draws.random((40, inputs * side)), (), points[:, :2], epochs=20
        )
    rate = {"rate": 0.001 / side} if kind in ("oja", "unsupervised_hebb") else {}
    rule: Written = {"seed_rows": "trained"} if kind == "lvq" else rate
    patterns = points.round() if kind == "art1" else points
    return lesson(
        of_system(kind, inputs, outputs), patterns, (), classes if kind == "lvq" else (), epochs=20, **rule
    )


def sized(kind: str, side: int) -> Written:
    return (_supervised if kind in SUPERVISED else _system)(kind, side)


def table(bench: Bench) -> Iterator[str]:
    yield heading("rule", *["synapses × steps", "Python", "REST, sent", "command"] * 2)
    for kind in RULES:
        cells = []
        for written in sized(kind, 1), sized(kind, 10):
            work, fitted = Work(bench, written), neurode.fit(written)
            times = *race(work.in_python, work.when_sent), once(work.by_command)
            cells += [f"{len(fitted['weights']):,} × {fitted['steps']:,}", *map(duration, times)]
        yield row(kind, *cells)


def on_the_page(bench: Bench) -> Iterator[str]:
    yield heading("rule", *["open", "Step", "to the end"] * 2)
    with chromium() as browser:
        for kind in RULES:
            cells: list[str] = []
            for written in sized(kind, 1), sized(kind, 10):
                last = neurode.fit(written)["steps"]
                with blank_page(browser, bench.port) as page:
                    opening = once(partial(open_in, page, from_json(as_json(written))))
                    page.wait_for_timeout(500)
                    steps = page.evaluate(TIME_STEPS, ["step", [1, 2, 3, 4, 5]])
                    [end] = page.evaluate(TIME_STEPS, ["end", [last]])
                cells += map(duration, (opening, median(steps) / 1000, end / 1000))
            yield row(kind, *cells)


def recall(bench: Bench) -> Iterator[str]:
    written: Written = example("hopfield-letters").model_dump(exclude_unset=True) | {
        "rule": {"kind": "hopfield"}
    }
    network = neurode.train(written)["network"]
    probe = written["data"]["probes"]["inputs"][:1]
    work = Work(bench, written | {"network": network, "data": {"probes": {"inputs": probe}}})
    document = Document.model_validate({"network": network, "rule": written["rule"]})
    [rule], weights = document.rules(), document.network.wiring.weights
    graph = rule.graph_of(document.network)

    def loaded() -> object:
        return recall_all(recall_stage(graph, Rows(inputs=probe), rule), weights)

    yield heading("work", "loaded", "Python", "REST, sent")
    times = race(loaded, work.in_python, work.when_sent)
    yield row("a Hopfield net of 400 units recalls a letter", *map(duration, times))
