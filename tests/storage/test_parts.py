import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurode.client import Refused
from tests.documents import EXAMPLE_3, weights_of
from tests.storage.helpers import PERCEPTRON, refused

LINEAR = {"kind": "linear"}


def test_example_3_is_built_cell_by_cell(client):
    saved = client.save({"network": {"cells": []}})
    saved.add_cell("y", "neuron", activation={"kind": "sign"}, output=True)
    example = client.example("example3-perceptron")
    bias, *weights = weights_of(example["network"])
    saved.set_bias("y", bias)
    for place, weight in enumerate(weights, 1):
        saved.add_cell(f"x{place}", "sensor")
        saved.add_synapse(f"x{place}", "y", weight)
    saved.set_data(np.array(EXAMPLE_3["inputs"]), EXAMPLE_3["targets"])
    saved.set_rule(**example["rule"])
    assert saved.start_run().seek()["weights"] == [0.2, 0, -0.2, -0.2]


def test_columns_stay_with_their_cells(client):
    rows = {"inputs": [[1, 2]], "targets": [[3]]}
    saved = client.save(PERCEPTRON | {"data": rows | {"test": rows, "probes": {"inputs": [[4, 5]]}}})
    saved.remove_cell("x1")
    saved.add_cell("x9", "sensor")
    saved.add_cell("z", "neuron", activation=LINEAR, output=True)
    saved.set_outputs(["z", "y1"])
    rows = {"inputs": [[2, 0]], "targets": [[0, 3]]}
    assert saved.read()["data"] == rows | {"test": rows, "probes": {"inputs": [[5, 0]]}}


def test_a_memorys_unit_takes_its_column_along(client):
    document = client.example("hopfield")
    saved = client.save(document)
    saved.remove_cell(document["network"]["cells"][1]["id"])
    assert saved.read()["data"]["inputs"] == np.delete(document["data"]["inputs"], 1, axis=1).tolist()
    assert saved.start_run().seek()["ending"]


@pytest.mark.parametrize("name", ["a/b", "..", "é?#%", "a b"])
def test_any_id_can_be_addressed(client, name):
    saved = client.save(PERCEPTRON)
    saved.add_cell(name, "neuron", activation=LINEAR, output=True)
    saved.set_bias(name, 1.5)
    saved.add_synapse("x1", name, 1)
    saved.change_synapse("x1", name, weight=2)
    assert saved.forward([[3, 0]])["results"][0]["outputs"][1] == 7.5
    saved.remove_cell(name)
    assert saved.read() == PERCEPTRON


@pytest.mark.parametrize(
    "change",
    [
        lambda saved: saved.add_cell("x1", "sensor"),
        lambda saved: saved.add_cell("x5", "sensor", output=True),
        lambda saved: saved.add_synapse("x1", "y1"),
        lambda saved: saved.add_synapse("y1", "x1"),
        lambda saved: saved.add_synapse("nowhere", "y1"),
        lambda saved: saved.change_cell("y1", id="z"),
        lambda saved: saved.change_cell("y1", lable=None),
        lambda saved: saved.change_synapse("x1", "y1", weight="heavy"),
        lambda saved: saved.change_synapse("x1", "y1", weight=float("nan")),
        lambda saved: saved.set_bias("x1", 1),
        lambda saved: saved.set_rule("perceptron", rte=1),
        lambda saved: saved.update(network=None),
    ],
)
def test_a_refused_change_leaves_no_trace(client, change):
    saved = client.save(PERCEPTRON)
    with pytest.raises(Refused) as caught:
        change(saved)
    assert (caught.value.status, saved.read(), saved.version) == (422, PERCEPTRON, 1)


def test_missing_parts_are_named(client):
    saved = client.save(PERCEPTRON)
    saved.remove_bias("y1")
    with refused(404, "no_such_bias"):
        saved.remove_bias("y1")
    with refused(404, "no_such_cell"):
        saved.remove_cell("x7")
    with refused(404, "no_such_synapse"):
        saved.remove_synapse("y1", "x1")


@settings(max_examples=20)
@given(st.permutations([(row, column) for row in range(3) for column in range(3)]), st.data())
def test_edits_inside_a_block_agree_with_a_matrix(client, places, data):
    sensors, neurons, matrix = ["a", "b", "c"], ["p", "q", "r"], np.arange(1.0, 10).reshape(3, 3)
    cells = [{"id": id, "kind": "sensor"} for id in sensors]
    cells += [{"id": id, "kind": "neuron", "activation": LINEAR} for id in neurons]
    block = {"sources": sensors, "targets": neurons, "weights": matrix}
    saved = client.save({"network": {"cells": cells, "blocks": [block], "outputs": neurons}})
    for row, column in places[:4]:
        keys = data.draw(st.sampled_from([{}, {"weight": -1}, {"weight": -2, "frozen": True}]))
        (saved.change_synapse if keys else saved.remove_synapse)(sensors[column], neurons[row], **keys)
        matrix[row, column] = keys.get("weight", 0)
    assert [result["outputs"] for result in saved.forward(np.eye(3))["results"]] == matrix.T.tolist()


def test_the_samples_on_the_api_page_run_in_their_order(api, server):
    paths, names = api.get(f"{server.url}/openapi.json").json()["paths"], {"cell": "y", "version": 1}
    headers, sent = {}, 0
    for path, methods in paths.items():
        for method, operation in methods.items() if "/networks" in path else ():
            content = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            for sample in content.get("examples", {}).values():
                url = server.url + path.format(**names) + "?source=x1&target=y"
                reply = api.request(method, url, json=sample["value"], headers=headers).raise_for_status()
                sent += 1
                if reply.status_code == 201:
                    names["id"] = reply.json()["id"]
                    headers["Authorization"] = f"Bearer {reply.json()['edit_token']}"
    assert sent == 17


def test_a_wrong_kind_of_rule_is_named_as_the_kind(client):
    with pytest.raises(Refused, match='kind cannot be "backpropagation"'):
        client.save(PERCEPTRON).set_rule("backpropagation")
