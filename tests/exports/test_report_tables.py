"""The weights and the results, as a spreadsheet reads them."""

import csv
from io import StringIO
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given

import neurode
from tests.documents import acyclic_networks, graph, layer


def rows_of(document, name, delimiter=",", **view):
    return list(
        csv.reader(StringIO(neurode.export(document, name, **view).decode("utf-8-sig")), delimiter=delimiter)
    )


def blocks_of(rows):
    breaks = [-1, *(place for place, row in enumerate(rows) if not row), len(rows)]
    return [rows[start + 1 : end] for start, end in pairwise(breaks)]


@given(acyclic_networks())
def test_each_weight_stands_once_in_its_neurons_row_and_its_sources_column(network):
    names = {cell["id"]: f"cell {cell['id']}" for cell in network["cells"]}
    cells = [cell | {"label": names[cell["id"]]} for cell in network["cells"]]
    names |= {cell["id"]: "bias" for cell in cells if cell["kind"] == "dummy"}
    found = [
        (source, target, float(weight))
        for (_, *sources), *rows in blocks_of(rows_of({"network": network | {"cells": cells}}, "weights"))
        for target, *weights in rows
        for source, weight in zip(sources, weights, strict=True)
        if weight
    ]
    found = [each for each in found if each[0] in names.values()]  # not the activations' constants
    wanted = [(names[each["source"]], names[each["target"]], each["weight"]) for each in network["synapses"]]
    assert sorted(found) == sorted(wanted)


def test_the_matrices_give_the_trained_networks_outputs():
    document, values = neurode.example("xor-backprop"), np.array([[1, 1], [1, 0], [0, 1], [0, 0]])
    passes = neurode.forward(neurode.trained(document, neurode.train(document)), values)["results"]
    for _, *rows in blocks_of(rows_of(document, "weights", step="end")):
        matrix = np.array([row[1:] for row in rows], dtype=float)
        values = 1 / (1 + np.exp(-values @ matrix[:, :-1].T - matrix[:, -1]))
    np.testing.assert_allclose(values, [each["outputs"] for each in passes], rtol=1e-9)


def test_thresholds_and_scaling_come_with_the_weights():
    network = layer([0, 2], activation="threshold", theta=1.5)
    network["cells"][1]["scale"] = {"kind": "range", "least": 10, "most": 30, "low": -1, "high": 1}
    assert blocks_of(rows_of({"network": network}, "weights")) == [
        [["Layer 1", "x1", "bias", "θ"], ["o", "2", "0", "1.5"]],
        [["The network sees a·x + b", "a", "b"], ["x1", "0.1", "-2"]],
    ]


def test_hopfields_matrix_is_symmetric_and_a_delay_is_named():
    [[_, *rows]] = blocks_of(rows_of(neurode.example("hopfield"), "weights", step="end"))
    matrix = np.array([[float(each or 0) for each in row[1:]] for row in rows])
    assert matrix.any()
    assert (matrix == matrix.T).all()
    network = graph("x1>y y>y", "y", sensors=["x1"])
    network["synapses"][1] |= {"delayed": True, "weight": -0.5}
    assert rows_of({"network": network}, "weights", ";", language="id") == [
        ["Lapisan 1", "x1", "o(t−1)"],
        ["o", "1", "-0,5"],
    ]


def test_results_are_those_counted_by_hand():
    # The neuron is an OR gate, and the targets are AND's.
    data = {"inputs": [[0, 0], [0, 1], [1, 0], [1, 1]], "targets": [[-1], [-1], [-1], [1]]}
    test = {"inputs": [[1, 1]], "targets": [[1]]}
    head = ["actual ↓ predicted →", "−1", "1"]
    assert blocks_of(rows_of({"network": layer([-0.5, 1, 1]), "data": data | {"test": test}}, "results")) == [
        [["Training rows", "4"], ["accuracy", "0.5"], head, ["−1", "1", "2"], ["1", "0", "1"]],
        [["Test rows", "1"], ["accuracy", "1"], head, ["−1", "0", "0"], ["1", "0", "1"]],
    ]
    line = {
        "network": layer([0, 2], activation="linear"),
        "data": {"inputs": [[1], [3]], "targets": [[3], [7]]},
    }
    assert rows_of(line, "results")[1:] == [["", "RMSE", "R²"], ["o", "1", "0.75"]]


def test_a_label_stays_text():
    network = layer([0, 2], activation="linear")
    network["cells"][1]["label"] = network["cells"][2]["label"] = "=1+1"
    document = {"network": network, "data": {"inputs": [[1]], "targets": [[3]]}}
    assert rows_of(document, "weights") == [["Layer 1", "'=1+1", "bias"], ["'=1+1", "2", "0"]]
    assert rows_of(document, "results")[-1][0] == "'=1+1"


@pytest.mark.parametrize("name", ["som", "hopfield", "reinforcement"])
def test_a_network_without_right_answers_has_no_results(name):
    with pytest.raises(neurode.Problem) as refusal:
        neurode.export(neurode.example(name), "results")
    assert refusal.value.code == "nothing_to_score"
