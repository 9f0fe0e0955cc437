import copy
import json
import math
import random
import re

import pytest

from neurode.operations.examples import example
from tests.documents import AND, graph, layer, lesson

JSON = {"Content-Type": "application/json"}
GOOD = lesson(layer([0, 0, 0]), AND, "perceptron")
GONE = object()


def edited(path, value, document=GOOD):
    """The document with the value at a path (dotted, or its keys) replaced, appended (+) or removed."""
    document = copy.deepcopy(document)
    is_dotted = isinstance(path, str)
    *parents, last = (
        (int(part) if part.isdigit() else part for part in path.split(".")) if is_dotted else path
    )
    holder = document
    for part in parents:
        holder = holder[part]
    if last == "+":
        holder.append(value)
    elif value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return document


def on_graph(arrows, outputs="y", activation="sign"):
    return lesson(graph(arrows, outputs, activation=activation), AND, "perceptron")


def refusal(reply):
    assert 400 <= reply.status_code < 500
    assert reply.headers["content-type"] == "application/problem+json"
    assert reply.json()["status"] == reply.status_code
    return reply.json()


SENSORS = [{"id": f"s{index}", "kind": "sensor"} for index in range(5001)]
WIDE_BLOCK = {"sources": ["x1"] * 500, "targets": ["y1"] * 500, "weights": []}
FAULTS = {
    "unknown_cell": (edited("network.synapses.1.source", "x9"), "“x9”", {"synapses": [1]}),
    "repeated_id": (edited("network.cells.2.id", "x1"), "“x1”", {"cells": ["x1"]}),
    "arrow_into_input": (
        edited("network.synapses.+", {"source": "y1", "target": "x2"}),
        "y1 → x2",
        {"synapses": [3]},
    ),
    "repeated_synapse": (
        edited("network.synapses.+", {"source": "x1", "target": "y1"}),
        "x1 → y1",
        {"synapses": [3]},
    ),
    "output_not_neuron": (edited("network.outputs.0", "x1"), "“x1”", {"cells": ["x1"]}),
    "repeated_output": (edited("network.outputs.+", "y1"), "“y1”", {"cells": ["y1"]}),
    "no_outputs": (edited("network.outputs", []), "output arrow", {"cells": ["y1"]}),
    "loop": (on_graph("x1>h h>y y>h"), "h → y → h", {"synapses": [1, 2]}),
    "hidden_neuron": (on_graph("x1>h x2>h h>y"), "h is hidden", {"cells": ["h"], "synapses": [0, 1]}),
    "softmax_not_output": (on_graph("x1>h h>y", activation="softmax"), "h has", {"cells": ["h"]}),
    "softmax_feeds_softmax": (on_graph("x1>h h>y", "h y", "softmax"), "h, y", {"synapses": [1]}),
    "nothing_to_learn": (edited("network.synapses", []), "Connect", {"cells": ["y1"]}),
    "needs_step_activation": (on_graph("x1>y", activation="sigmoid"), "sigmoid", {"cells": ["y"]}),
    "impossible_target": (
        edited("data.targets.2.0", 0),
        "Row 3 has the target 0",
        {"cells": ["y1"], "rows": [2]},
    ),
    "input_row_length": (edited("data.inputs.1", [1]), "Row 2", {"rows": [1]}),
    "target_row_length": (edited("data.targets.3", [1, 1]), "Row 4", {"rows": [3]}),
    "row_counts_differ": (edited("data.targets.3", GONE), "(3)", {}),
    "no_data": (edited("data", GONE), "Add rows", {}),
    "no_rule": (edited("rule", GONE), "Choose a rule", {}),
    "not_finite": (
        edited("network.synapses.2.weight", math.nan),
        "synapses[2].weight (x2 → y1) is NaN",
        {"synapses": [2]},
    ),
    "expected_number": (edited("data.inputs.2.1", "0,5"), 'data.inputs[2][1] is "0,5"', {"rows": [2]}),
    "unknown_key": (
        edited("network.cells.3.activation.thetha", 1),
        "“thetha”. Remove it, or use one of: kind, theta",
        {"cells": ["y1"]},
    ),
    "missing_key": (
        edited("network.cells.3.activation", GONE),
        "network.cells[3] (y1) lacks the key “activation”",
        {},
    ),
    "unknown_choice": (edited("rule.kind", "magic"), "'perceptron'", {}),
    "unknown_format": (edited("format", 2), "newer", {}),
    "not_above": (edited("rule.rate", 0), "rule.rate", {}),
    "too_large": (edited("stop.epochs", 10**6 + 1), "1000000", {}),
    "bad_batch_size": (edited("rule", {"kind": "delta", "batch_size": 0}), '"all"', {}),
    "empty_range": (edited("start", {"low": 1, "high": 0}), "Swap", {}),
    "block_shape": (
        edited("network.blocks", [{"sources": ["x1"], "targets": ["y1"], "weights": []}]),
        "1 × 1",
        {},
    ),
    "changes_out_of_order": (edited("changes", [{"step": 2}, {"step": 2}]), "step 2", {}),
    "unknown_neuron": (edited("trace", {"explain": ["x1"]}), "“x1”", {}),
    "too_many_cells": (edited("network.cells", SENSORS), "5001 cells, and the limit is 5000", {}),
    "too_many_synapses": (edited("network.blocks", [WIDE_BLOCK]), "limit is 200000", {}),
    "too_much_data": (edited("data.inputs", [[0] * 1000] * 5001), "limit is 5000000", {}),
    "too_much_to_explain": (edited("trace", {"count": 40_000, "explain": True}), "is 37500", {}),
    "bad_explain": (edited("trace", {"explain": "y1"}), "list of", {}),
    "trace_too_long": (edited("trace", {"count": 10**6}), "limit for this network is 285714", {}),
}


@pytest.mark.parametrize("code", FAULTS)
def test_a_fault_is_named_with_its_culprit(api, code):
    document, words, culprits = FAULTS[code]
    problem = refusal(api.post("/train", content=json.dumps(document), headers=JSON))
    assert problem["code"] == code
    assert words in problem["detail"]
    assert {key: sorted(problem[key]) for key in culprits} == culprits


@pytest.mark.parametrize(
    ("body", "headers", "status", "code"),
    [
        (b"", JSON, 400, "bad_json"),
        (b'{"network": ', JSON, 400, "bad_json"),
        (b'{"title": "\xff"}', JSON, 400, "bad_json"),
        (b'{"title": "\\ud800"}', JSON, 400, "bad_json"),
        (b"[" * 100_000, JSON, 400, "too_deep"),
        (b"[]", JSON, 422, "expected_object"),
        (b"null", JSON, 422, "expected_object"),
        (b"{}", JSON, 422, "missing_key"),
        (b"{}", {"Content-Type": "text/plain"}, 415, "not_json"),
        (b"{}", {"Content-Type": "text/json"}, 415, "not_json"),
        (b" " * (2**25 + 1), JSON, 413, "request_too_large"),
        ([b" " * 2**20] * 33, JSON, 413, "request_too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_body_that_is_no_document(api, body, headers, status, code):
    problem = refusal(
        api.post("/train", content=iter(body) if isinstance(body, list) else body, headers=headers)
    )
    assert (problem["status"], problem["code"]) == (status, code)


def test_other_refusals(api):
    huge = {"network": layer([0, 1e308], activation="linear"), "inputs": [[1], [10]]}
    assert refusal(api.post("/forward", json=huge))["rows"] == [1]
    assert refusal(api.get("/examples/nope"))["code"] == "unknown_example"
    assert refusal(api.get("/nope"))["code"] == "not_found"
    assert refusal(api.get("/train"))["code"] == "wrong_method"
    assert refusal(api.post("/build/m-of-n", json={"m": 3, "n": 2}))["code"] == "m_above_n"
    assert refusal(api.post("/build/layers", json={"shape": [10**9, 1]}))["code"] == "too_many_cells"


def test_a_refusal_in_indonesian(api):
    reply = api.post("/train", json=edited("data.targets.0.0", 0.5), headers={"Accept-Language": "id"})
    assert refusal(reply)["detail"].startswith("Baris 1 memberi target 0,5 untuk y1")


def paths_in(value, prefix=()):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*prefix, key)
        if isinstance(inner, dict | list):
            yield from paths_in(inner, (*prefix, key))


ODD_VALUES = [
    *(
        GONE,
        None,
        True,
        "",
        "x1",
        "y1",
        "all",
        "delta",
        "hebb",
        "softmax",
        "linear",
        "band",
        "dummy",
        "sensor",
    ),
    *(0, -1, 1, 2, 0.5, 1e-320, 1e154, 1e308, -1e308, 10**400, 2**53 - 1, math.inf, math.nan),
    *([], [[]], [0], [[1]], ["y1"], {}, {"kind": []}, {"kind": "sigmoid"}),
]


def test_no_damaged_request_gets_a_500(api, server):
    chance = random.Random(1)
    rich = GOOD | {"shuffle": True, "seed": 1, "start": {"low": 0, "high": 1, "decimals": 1}}
    rich |= {"stop": {"epochs": 3, "error": 0, "change": 0}, "changes": [{"step": 2, "data": AND}]}
    descent = lesson(layer([0, 0, 0], activation="linear"), AND, "delta", 3, rate=0.1, batch_size=2)
    deeper = [example(name).model_dump(exclude_unset=True) for name in ("rbf-curve", "elman-by-hand")]
    deeper.append(descent | {"rule": {"kind": "backprop", "optimizer": "adam", "decay": 0.1, "beta1": 0.5}})
    samples = [("/train", rich | {"trace": {"count": 3}}), ("/train", descent)] * 3
    samples += [("/train", document | {"trace": {"count": 30}}) for document in deeper]
    for path, methods in api.get(f"{server.url}/openapi.json").json()["paths"].items():
        if "post" in methods and not re.match("/api/v1/(networks|runs|export|assignments|rooms|join)", path):
            examples = (
                methods["post"]["requestBody"]["content"].get("application/json", {}).get("examples", {})
            )
            called = path.removeprefix("/api/v1").format(id="02-parts", number=1, format="print")
            samples += [(called, sample["value"]) for sample in examples.values()]
    for _ in range(3000):
        path, document = chance.choice(samples)
        for _ in range(chance.randint(1, 2)):
            if places := list(paths_in(document)):
                document = edited(chance.choice(places), chance.choice(ODD_VALUES), document)
        reply = api.post(path, content=json.dumps(document), headers=JSON)
        assert reply.status_code in (200, 422), (path, document)
        if reply.headers["content-type"].startswith("text/html"):
            continue
        events = re.findall("^data: (.*)", reply.text, re.M)
        for text in events if reply.headers["content-type"].startswith("text/event-stream") else [reply.text]:
            json.loads(text, parse_constant=pytest.fail)


def test_no_damaged_save_edit_or_export_gets_a_500(api, client, server):
    chance, samples = random.Random(1), []
    for path, methods in api.get(f"{server.url}/openapi.json").json()["paths"].items():
        for method, operation in methods.items() if re.match("/api/v1/(networks|export)", path) else ():
            examples = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            samples += [
                (method, path, sample["value"])
                for sample in examples.get("examples", {}).values()
                if sample["value"]
            ]
    for attempt in range(1000):
        if attempt % 10 == 0:
            saved = client.save(example("example3-perceptron"))
        method, path, body = chance.choice(samples)
        body = edited(chance.choice(list(paths_in(body))), chance.choice(ODD_VALUES), body)
        url = server.url + path.format(
            id=saved.id, cell="y", format=chance.choice(["python", "onnx", "weights", "results"])
        )
        headers = JSON | {"Authorization": f"Bearer {saved.edit_token}"}
        reply = api.request(method, f"{url}?source=x1&target=y", content=json.dumps(body), headers=headers)
        assert reply.status_code in (200, 201, 404, 422), (method, path, body)
