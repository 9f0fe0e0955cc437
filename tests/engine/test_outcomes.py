"""What a run says about how it ended, and the facts behind that."""

from itertools import product

import numpy as np
import pytest

from neurode.document import Document
from neurode.operations.inspect import judge_separability
from neurode.operations.surface import SurfaceRequest, surface
from tests.documents import AND, EXAMPLE_3, XOR, layer, lesson, trained, weights_of

BINARY_AND = {"inputs": [[1, 1], [1, 0], [0, 1], [0, 0]], "targets": [[1], [0], [0], [0]]}
BINARY_INPUTS = {"inputs": BINARY_AND["inputs"], "targets": AND["targets"]}
ZEROS, LINEAR = layer([0, 0, 0]), layer([0, 0, 0], activation="linear")
THRESHOLD = layer([0, 0, 0], activation="threshold")
NO_BIAS = {**ZEROS, "synapses": ZEROS["synapses"][1:]}


@pytest.mark.parametrize(
    ("document", "code"),
    [
        (lesson(ZEROS, AND, "perceptron"), "converged"),
        (lesson(ZEROS, XOR, "perceptron"), "not_separable"),
        (lesson({**ZEROS, "synapses": ZEROS["synapses"][:2]}, AND, "perceptron"), "inputs_missing"),
        (
            lesson(ZEROS, {"inputs": [[1, 0], [1, 0]], "targets": [[1], [-1]]}, "perceptron"),
            "rows_contradict",
        ),
        (lesson(layer([0, 0]), {"inputs": [[1e200]], "targets": [[1]]}, "hebb", 1), "hebb_done"),
        (lesson(LINEAR, AND, "delta", 1, rate=5), "rate_unsafe"),
        (lesson(LINEAR, AND, "delta") | {"stop": {"epochs": 9999, "error": 0.6}}, "error_stalls"),
        (
            lesson(LINEAR, {key: rows * 10_000 for key, rows in AND.items()}, "delta", 9, batch_size="all"),
            "error_runs_away",
        ),
        (lesson(layer([5, -5, 5]), AND, "perceptron", 2), "more_epochs"),
        (lesson(NO_BIAS, BINARY_INPUTS, "perceptron"), "line_is_pinned"),
        (lesson(THRESHOLD, BINARY_AND, "perceptron", update="target"), "zero_target"),
        (lesson(ZEROS, AND, "perceptron", 0), "no_epochs_left"),
        (lesson(ZEROS, AND, "hebb", 1), "hebb_right"),
        (lesson(THRESHOLD, BINARY_AND, "hebb", 1), "hebb_zeros"),
        (lesson(ZEROS, BINARY_INPUTS, "hebb", 1), "hebb_wrong"),
        (lesson(LINEAR, AND, "hebb", 1), "hebb_done"),
        (lesson(LINEAR, AND, "delta"), "no_exact_fit"),
        (lesson(layer([0] * 4, activation="linear"), EXAMPLE_3, "delta", 3), "still_descending"),
        (lesson(LINEAR, AND, "delta", 10, rate=0.6, batch_size="all"), "error_grows"),
    ],
)
def test_a_run_says_why_it_ended(document, code):
    assert trained(document)["outcome"]["code"] == f"outcome.{code}"


def noisy_plane():
    chance = np.random.default_rng(3)
    inputs = chance.normal(size=(30, 2)) + 0.5
    return inputs, inputs @ [[1.5], [-2]] + chance.normal(size=(30, 1))


def test_batch_descent_reaches_least_squares():
    inputs, targets = noisy_plane()
    best, [squares], *_ = np.linalg.lstsq(np.c_[np.ones(30), inputs], targets)
    reply = trained(
        lesson(LINEAR, {"inputs": inputs, "targets": targets}, "delta", 2000, rate=0.01, batch_size="all")
    )
    assert weights_of(reply["network"]) == pytest.approx(best.ravel())
    assert reply["errors"][-1] == pytest.approx(squares / 2) == reply["outcome"]["params"]["least"]


@pytest.mark.parametrize("reduction", ["sum", "mean"])
@pytest.mark.parametrize("batch_size", [1, 7, "all"])
def test_the_stable_rate_is_stable_and_for_a_full_batch_the_largest(batch_size, reduction):
    data = dict(zip(("inputs", "targets"), noisy_plane(), strict=True))

    def run(rate):
        return trained(
            lesson(LINEAR, data, "delta", 50_000, rate=rate, batch_size=batch_size, reduction=reduction)
        )

    stable = run(1e-3)["stable_rate"]
    assert run(0.99 * stable)["errors"][-1] < 1000
    if batch_size == "all":
        assert run(1.01 * stable)["stopped"] == "diverged"


def verdict(inputs, targets):
    written = {"network": layer([0] * (1 + len(inputs[0]))), "data": {"inputs": inputs, "targets": targets}}
    return judge_separability(Document.model_validate(written))["outputs"][0]


@pytest.mark.parametrize(("sensors", "threshold_functions"), [(2, 14), (3, 104)])
@pytest.mark.parametrize("levels", [(0, 1), (1e9, 1e9 + 1), (-1e-9, 1e-9)])
def test_separability_finds_the_known_number_of_threshold_functions(sensors, threshold_functions, levels):
    inputs = [list(row) for row in product(levels, repeat=sensors)]
    found = [verdict(inputs, [[t] for t in column]) for column in product((0, 1), repeat=len(inputs))]
    assert sum(each["separable"] for each in found) == threshold_functions


def test_an_inseparable_verdict_names_rows_that_prove_it():
    found = verdict([[0, 0], [9, 9], [3, 1], [0, 0]], [[1], [1], [1], [0]])
    assert (found["separable"], found["rows"]) == (False, [0, 3])
    assert verdict([[0], [1], [2]], [[0], [1], [2]])["separable"] is None


def test_the_error_surface_is_the_epoch_error_with_the_runs_path():
    document = lesson(layer([0] * 4, activation="linear"), EXAMPLE_3, "delta", 4)
    trace = trained(document, count=12)["trace"]
    reply = surface(
        SurfaceRequest.model_validate(document | {"surface": {"synapses": [3, 1], "step": 2, "size": 4}})
    )
    inputs, targets = np.c_[np.ones(3), EXAMPLE_3["inputs"]], np.ravel(EXAMPLE_3["targets"])
    w0, _, w2, _ = trace[1]["weights"]
    expected = [
        [((targets - inputs @ [w0, y, w2, x]) ** 2).sum() / 2 for x in reply["x"]] for y in reply["y"]
    ]
    assert np.array(reply["errors"]) == pytest.approx(np.array(expected))
    path = [(0, 0)] + [(step["weights"][3], step["weights"][1]) for step in trace]
    assert [(point["x"], point["y"]) for point in reply["path"]] == path
