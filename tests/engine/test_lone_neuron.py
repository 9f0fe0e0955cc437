"""The quick loop for one neuron, held to the loop for any graph."""

import numpy as np
import pytest

from neurode.document import Document
from tests.documents import layer

WIDTHS = [1, 2, 6, 7, 8, 9, 15, 16, 17, 26]
ACTIVATIONS = {"perceptron": "sign", "delta": "linear", "hebb": "sign"}


def document(kind, inputs, *, rate=0.05, epochs=6, is_lone=True, **keys):
    rows, width = inputs.shape
    network = layer([0.1] * (1 + width), activation=ACTIVATIONS[kind])
    if not is_lone:
        network["cells"].append({"id": "idle", "kind": "dummy"})
        network["synapses"].append({"source": "idle", "target": "y1", "weight": 0, "frozen": True})
    written = {
        "network": network,
        "data": {"inputs": inputs, "targets": np.resize([1.0, -1.0, -1.0], (rows, 1))},
        "rule": {"kind": kind, "rate": rate},
        "stop": {"epochs": epochs, "error": None},
    }
    made = Document.model_validate(written | keys)
    assert made.run().stages[0].graph.arrays.is_lone_neuron == is_lone
    return made


def tenths(rows, width):
    return np.random.default_rng(width).integers(-10, 11, (rows, width)) / 10


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("kind", ACTIVATIONS)
@pytest.mark.parametrize("shuffle", [False, True])
def test_both_loops_learn_the_same(kind, width, shuffle):
    lone, other = (
        document(kind, tenths(9, width), is_lone=is_lone, shuffle=shuffle).run().finish()
        for is_lone in (True, False)
    )
    np.testing.assert_allclose(lone.weights, other.weights[:-1], rtol=1e-11)
    np.testing.assert_allclose(lone.errors, other.errors, rtol=1e-11)


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("kind", ACTIVATIONS)
def test_where_a_run_pauses_changes_no_bit(kind, width):
    lesson = document(kind, np.random.default_rng(width).normal(size=(9, width)))
    whole = lesson.run().finish().weights
    for stride in (1, 2, 6):
        *_, (_, weights) = lesson.run().weights_at(list(range(0, 55, stride)))
        assert weights.tolist() == whole.tolist()


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("rows", [1, 2, 5])
def test_what_lies_past_the_last_row_is_not_read(rows, width):
    inputs = tenths(rows, width)
    surrounded = np.vstack([inputs, np.full((8, width), np.nan)])[:rows]
    clean, near_nan = (document("delta", each).run().finish() for each in (inputs, surrounded))
    assert (near_nan.stopped, near_nan.weights.tolist()) == ("epoch_limit", clean.weights.tolist())


@pytest.mark.parametrize("width", [2, 9])
@pytest.mark.parametrize(
    ("kind", "size", "rate"),
    [
        ("delta", 1, 30),
        ("delta", 1e140, 1e20),
        ("hebb", 1, 1e308),
        ("perceptron", 1, 8e307),
        ("hebb", 1e300, 1e8),
    ],
)
def test_both_loops_overflow_at_the_same_step(kind, width, size, rate):
    lone, other = (
        document(kind, size * tenths(9, width), rate=rate, epochs=200, is_lone=is_lone).run().finish()
        for is_lone in (True, False)
    )
    assert (lone.stopped, lone.steps) == ("diverged", other.steps)
    assert np.isfinite(lone.weights).all()


@pytest.mark.parametrize("width", [2, 9])
def test_a_change_that_cancels_a_weight_leaves_exactly_zero(width):
    # 0.1 + 0.2 − 0.3, with a row after it so that the change is made on the way.
    inputs = np.repeat([[0.2], [0.3], [0.0]], width, axis=1)
    weights = document("hebb", inputs, rate=1, epochs=1).run().finish().weights
    assert weights[1:].tolist() == [0.0] * width
