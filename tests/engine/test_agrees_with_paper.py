import json
import math
import operator
import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurode.document import Document
from tests import paper
from tests.documents import (
    acyclic_networks,
    layer,
    lesson,
    lessons,
    passed_forward,
    sensor_count,
    tables,
    trained,
)

FORMS = {
    "mitchell": ({"activation": "sign"}, -1, "error"),
    "hagan": ({"activation": "threshold", "tie": "high"}, 0, "error"),
    "fausett": ({"activation": "band"}, -1, "target"),
}


def near(numbers):
    if isinstance(numbers, dict):
        return pytest.approx({key: float(value) for key, value in numbers.items()}, rel=1e-9, abs=1e-11)
    return pytest.approx([float(number) for number in numbers], rel=1e-9, abs=1e-11)


def classroom_exercise(chance, form):
    activation, low, update = FORMS[form]
    sensors, outputs = chance.choice([2, 2, 3, 4, 8]), chance.choice([1, 1, 2])
    levels = chance.choice([(0, 1), (-1, 1), (-1, -0.5, 0, 0.5, 1), (0.1, 0.2, 0.3, 0.7)])
    inputs = [[chance.choice(levels) for _ in range(sensors)] for _ in range(chance.randint(2, 6))]
    data = {"inputs": inputs, "targets": [[chance.choice((low, 1)) for _ in range(outputs)] for _ in inputs]}
    weights = [[chance.randint(-9, 9) / 10 for _ in range(sensors + 1)] for _ in range(outputs)]
    network = layer(*weights, theta=chance.choice([0, 0, 0.1, 0.2, 0.3]), **activation)
    return lesson(
        network, data, "perceptron", 10, rate=chance.choice([0.05, 0.1, 0.2, 0.3, 0.7, 1]), update=update
    )


@pytest.mark.parametrize("form", FORMS)
def test_classroom_exercises_give_the_table_of_exact_fractions(form):
    chance, ties = random.Random(form), 0
    for _ in range(500):
        document = classroom_exercise(chance, form)
        steps, errors = paper.run_training(document)
        reply = trained(document, count=100)
        assert reply["errors"] == errors
        for step, (nets, values, weights) in zip(reply["trace"], steps, strict=True):
            assert step["values"] == {cell: float(value) for cell, value in values.items()}
            assert step["nets"] == near(nets)
            assert step["weights"] == near(weights)
            assert [weight == 0 for weight in step["weights"]] == [weight == 0 for weight in weights]
            ties += 0 in nets.values()

        saved = json.loads(json.dumps(reply["network"]))
        corners = list(product((-1, 0, 1), repeat=sensor_count(saved)))
        rows = document["data"]["inputs"] + [list(row) for row in chance.sample(corners, 9)]
        for row, result in zip(rows, passed_forward(saved, rows), strict=True):
            _, values = paper.run_forward(saved, steps[-1][2], row)
            assert result["outputs"] == [values[output] for output in saved["outputs"]]
    assert ties > 100, "the exercises must land on ties to prove anything"


@settings(max_examples=150)
@given(lessons(may_shuffle=False))
def test_every_rule_on_every_graph_follows_the_textbook(document):
    steps, errors = paper.run_training(document)
    reply = trained(document, count=len(steps))
    assert reply["errors"] == near(errors)
    for step, (nets, values, weights) in zip(reply["trace"], steps, strict=True):
        assert (step["nets"], step["values"], step["weights"]) == (near(nets), near(values), near(weights))


@given(acyclic_networks(), st.data())
def test_forward_pass_on_any_acyclic_graph(network, data):
    rows = data.draw(tables(3, sensor_count(network)))
    weights = [paper.exact(synapse["weight"]) for synapse in network["synapses"]]
    for row, result in zip(rows, passed_forward(network, rows), strict=True):
        nets, values = paper.run_forward(network, weights, row)
        assert (result["nets"], result["values"]) == (near(nets), near(values))
        assert result["outputs"] == near(values[output] for output in network["outputs"])


@pytest.mark.parametrize("scale", [1e-200, 1e-15, 1, 1e15, 1e200])
def test_a_tie_is_judged_by_the_size_of_its_terms(scale):
    network = layer([-0.3 * scale, 0.1 * scale, 0.2 * scale])
    tie, above = passed_forward(network, [[1, 1], [1, 1.000000001]])
    assert (tie["nets"]["y1"], tie["outputs"], above["outputs"]) == (0, [-1], [1])


def test_the_stop_test_treats_noise_as_a_tie():
    # E = 0.1²/2 is 0.005 on paper and 0.005000000000000001 in doubles.
    document = lesson(layer([0, 0], activation="linear"), {"inputs": [[0]], "targets": [[0.1]]}, "delta")
    assert trained(document | {"stop": {"error": 0.005}})["epochs"] == 1


@pytest.mark.parametrize("shift", [0, 1000, -1000])
def test_softmax_shares_one_among_its_outputs(shift):
    network = layer([shift, 1], [shift, 2], [shift, 3], activation="softmax")
    network["cells"].insert(0, {"id": "z", "kind": "neuron", "activation": {"kind": "linear"}})
    network["synapses"].append({"source": "y1", "target": "z", "weight": 2})
    shares = [math.exp(net) / sum(map(math.exp, (1, 2, 3))) for net in (1, 2, 3)]
    [result] = passed_forward(network, [[1]])
    assert result["outputs"] == near(shares)
    assert result["values"]["z"] == pytest.approx(2 * shares[0])


def test_a_block_is_the_same_as_its_list_of_synapses():
    rows = [[0.1, -0.2, 0.3], [0.4, 0.5, -0.6]]
    listed = layer(*rows, activation="linear")
    block = {"sources": ["x0", "x1", "x2"], "targets": ["y1", "y2"], "weights": rows}
    compact = {"cells": listed["cells"], "blocks": [block], "outputs": listed["outputs"]}
    data = {"inputs": [[1, 2], [3, -1]], "targets": [[1, 0], [0, 1]]}
    plain, blocked = (trained(lesson(network, data, "delta", 3), count=6) for network in (listed, compact))
    assert blocked["trace"] == plain["trace"]
    final = plain["trace"][-1]["weights"]
    assert blocked["network"] == {**compact, "blocks": [{**block, "weights": [final[:3], final[3:]]}]}


def test_ties_are_still_seen_after_thousands_of_epochs():
    chance = random.Random(5)
    for _ in range(400):
        # In tenths and hundredths, so that whole numbers are exact.
        rows = [[10, chance.randint(-9, 9), chance.randint(-9, 9)] for _ in range(6)]
        targets = [chance.choice((-1, 1)) for _ in rows]
        weights, rate = [10 * chance.randint(-9, 9) for _ in range(3)], chance.choice([1, 2, 3])
        data = {"inputs": [[x / 10 for x in row[1:]] for row in rows], "targets": [[t] for t in targets]}
        document = lesson(layer([w / 100 for w in weights]), data, "perceptron", 30_000, rate=rate / 10)
        found = Document.model_validate(document).run().finish()
        # The weights come round again, so each epoch is worked once and looked up after that.
        epochs, state, errors = {}, tuple(weights), []
        while len(errors) < 30_000 and errors[-1:] != [0]:
            if state not in epochs:
                now, error = state, 0
                for row, target in zip(rows, targets, strict=True):
                    miss = target - (1 if sum(map(operator.mul, now, row)) > 0 else -1)
                    now = tuple(w + rate * miss * x for w, x in zip(now, row, strict=True))
                    error += miss * miss // 2
                epochs[state] = now, error
            state, error = epochs[state]
            errors.append(error)
        assert np.array_equal(found.errors, errors)
