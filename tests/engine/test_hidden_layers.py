"""Backpropagation against finite differences, and MADALINE's choice of who learns."""

import copy
import math

import pytest
from hypothesis import given, settings

from neurode.problems import Problem
from tests.documents import XOR, gradient_lessons, graph, lesson, passed_forward, trained


def loss_at(document, network):
    """The first example's loss, from the forward pass alone."""
    [result] = passed_forward(network, document["data"]["inputs"][:1])
    kinds = {cell["id"]: cell.get("activation", {}).get("kind") for cell in network["cells"]}
    loss, total = document["rule"]["loss"], 0
    for output, o, t in zip(
        network["outputs"], result["outputs"], document["data"]["targets"][0], strict=True
    ):
        if loss != "cross_entropy":
            total += (t - o) ** 2 / (2 if loss == "half_squared" else 1)
        else:
            total -= t * math.log(o) + (0 if kinds[output] == "softmax" else (1 - t) * math.log(1 - o))
    return total


def assert_follows_the_gradient(document):
    [step] = trained(document, count=1)["trace"]
    assert step["error"] == pytest.approx(loss_at(document, document["network"]), abs=1e-12)
    for index, arrow in enumerate(document["network"]["synapses"]):
        nudged, losses = copy.deepcopy(document["network"]), []
        for nudge in (1e-6, -1e-6):
            nudged["synapses"][index]["weight"] = arrow["weight"] + nudge
            losses.append(loss_at(document, nudged))
        downhill = 0 if arrow.get("frozen") else (losses[1] - losses[0]) / 2e-6
        assert step["changes"][index] / document["rule"]["rate"] == pytest.approx(downhill, abs=1e-6)


@settings(max_examples=80)
@given(gradient_lessons())
def test_gradients_on_random_graphs_match_finite_differences(document):
    assert_follows_the_gradient(document)


@pytest.mark.parametrize("loss", ["half_squared", "cross_entropy"])
def test_a_softmax_output_may_feed_another_neuron(loss):
    network = graph("x1>a x2>b x0>b a>y x1>y", "a b y", activation="softmax")
    network["cells"][-1]["activation"] = {"kind": "sigmoid"}
    data = {"inputs": [[0.3, -0.8]], "targets": [[1, 0, 0.2]]}
    assert_follows_the_gradient(lesson(network, data, "backprop", rate=1, loss=loss))


def test_cross_entropy_stays_finite_where_an_output_saturates():
    data = {"inputs": [[900, 0]], "targets": [[0]]}
    document = lesson(graph("x1>y", "y", activation="sigmoid"), data, "backprop", 1, loss="cross_entropy")
    assert trained(document)["errors"] == [900]


def test_equal_starting_weights_are_named_as_the_cause():
    network = graph("x1>a x2>a x1>b x2>b a>y b>y", "y", activation="tanh")
    assert trained(lesson(network, XOR, "backprop"))["outcome"]["code"] == "outcome.even_start"


def voters(bias, *nets):
    """Hidden neurons with these net inputs for x1 = 1, under a vote with this bias."""
    hidden = [f"h{place}" for place in range(len(nets))]
    arrows = [f"x1>{name}" for name in hidden] + [f"{name}>y" for name in [*hidden, "x0"]]
    network = graph(" ".join(arrows), "y", sensors=["x1"], activation="sign")
    for arrow, weight in zip(network["synapses"], [*nets, *[1] * len(nets), bias], strict=True):
        arrow |= {"weight": weight, "frozen": arrow["target"] == "y"}
    return network


@pytest.mark.parametrize(
    ("bias", "nets", "target", "learners"),
    [
        (2, (-0.5, -0.2, -0.9), 1, [1]),
        (2, (-0.3, -0.1 - 0.2, -0.9), 1, [0]),
        (2, (-0.1 - 0.2, -0.3, -0.9), 1, [0]),
        (2, (0.5, -0.2, 0.9), -1, [0, 2]),
        (-2, (0.5, 0.2, 0.9), -1, [1]),
        (0, (0.5, 0.2, 0.9), -1, [0, 1]),
        (0, (0.5, -0.2, 0.9), 1, []),
    ],
)
def test_madaline_teaches_the_fewest_and_nearest_voters(bias, nets, target, learners):
    document = lesson(voters(bias, *nets), {"inputs": [[1]], "targets": [[target]]}, "madaline", rate=0.5)
    [step] = trained(document, count=1)["trace"]
    expected = [0.5 * (target - net) * (place in learners) for place, net in enumerate(nets)]
    assert step["changes"][:3] == pytest.approx(expected)


def thawed(network):
    network["synapses"][-1]["frozen"] = False
    return network


@pytest.mark.parametrize(
    ("network", "rule", "code"),
    [
        (graph("x1>h h>y", "y", ["x1"], "sign"), {"kind": "backprop"}, "no_slope"),
        (graph("x1>y", "y", ["x1"]), {"kind": "backprop", "loss": "cross_entropy"}, "not_a_probability"),
        (
            graph("x1>y", "y", ["x1"], "sigmoid"),
            {"kind": "backprop", "loss": "cross_entropy"},
            "target_not_a_probability",
        ),
        (graph("x1>y", "y", ["x1"], "sign"), {"kind": "madaline"}, "madaline_shape"),
        (graph("x1>h h>y", "y", ["x1"]), {"kind": "madaline"}, "madaline_activation"),
        (thawed(voters(1, 1, 1)), {"kind": "madaline"}, "madaline_output"),
    ],
)
def test_an_unsuitable_network_is_refused(network, rule, code):
    with pytest.raises(Problem) as refusal:
        trained({"network": network, "data": {"inputs": [[1]], "targets": [[-1]]}, "rule": rule})
    assert refusal.value.code == code
