import time

import pytest

import neurode
from neurode.client import SavedRun
from neurode.operations.examples import first_example_by_rule
from tests.storage.helpers import ENDLESS, PERCEPTRON, own_server, refused

ONE_PER_RULE = first_example_by_rule()


@pytest.mark.parametrize("name", ONE_PER_RULE.values())
def test_a_saved_run_is_the_run_of_train(client, name):
    document = client.example(name)
    whole = client.train(document, trace={"count": 3, "explain": False})
    run = client.save(document).start_run()
    assert run.step(explain=False)["trace"] + run.step(2, explain=False)["trace"] == whole["trace"]
    end = run.seek()
    assert (end["steps"], end["ending"]["outcome"]) == (whole["steps"], whole["outcome"])
    record = run.read()
    assert (record["network"], record["errors"]) == (whole["network"], whole["errors"])
    assert run.step()["trace"] == []
    assert run.seek(1)["weights"] == whole["trace"][0]["weights"]


@pytest.mark.parametrize("page", [1, 5, 16, 100])
def test_pages_hold_each_step_once(client, page):
    run = client.save(PERCEPTRON).start_run()
    assert list(run.trace(page=page)) == client.train(PERCEPTRON, trace={"count": 100})["trace"]
    assert run.read()["steps"] == 0


def test_a_run_keeps_to_its_version(client):
    saved = client.save(PERCEPTRON)
    run = saved.start_run()
    saved.set_bias("y1", 9)
    assert run.read()["weights"] == [0.1, 0.4, -0.2]
    saved.delete()
    with refused(404, "unknown_run"):
        run.step()


def test_a_stream_ends_at_the_end_and_leaves_the_run_there(client):
    run = client.save(PERCEPTRON).start_run()
    run.step(3)
    *_, last = run.stream()
    assert (last["ending"]["stopped"], last["steps"], run.read()["steps"]) == ("converged", 16, 16)


def test_hanging_up_pauses_and_cancelling_ends_a_stream(client):
    run = client.save(ENDLESS).start_run()
    reports = run.stream(steps_per_second=200)
    seen = next(report["steps"] for report in reports if report["steps"] > 10)
    reports.close()
    for _ in range(500):
        if run.read()["steps"] >= seen:
            break
        time.sleep(0.02)
    reports = run.stream(steps_per_second=200)
    assert next(reports)["steps"] >= seen
    run.cancel()
    with refused(409, "unknown_run"):
        list(reports)


def test_a_run_outlives_its_server(tmp_path):
    with own_server(tmp_path) as (_, client):
        run = client.save(ENDLESS).start_run()
        before = run.seek(100_001)
    with own_server(tmp_path) as (_, client):
        [step] = SavedRun(client, run.id).step()["trace"]
    assert (step["step"], step["weights_before"]) == (100_001, before["weights"])


@pytest.mark.parametrize("keys", [{}, {"stop": {"epochs": 1}}, {"shuffle": True, "seed": 3}])
def test_a_saved_network_trains_as_its_document_does_and_stays_as_it_was(client, api, keys):
    saved, expected = client.save(PERCEPTRON), client.train(PERCEPTRON, **keys)
    weights = [synapse["weight"] for synapse in expected["network"]["synapses"]]
    brief = {name: expected[name] for name in ("steps", "stopped", "errors")} | {"weights": weights}
    assert saved.train(**keys) == expected
    assert api.post(f"/networks/{saved.id}/fit", json=keys or None).json() == brief
    for fitted in (saved.fit(**keys), neurode.fit(PERCEPTRON, **keys)):
        assert fitted | {name: fitted[name].tolist() for name in ("errors", "weights")} == brief
    assert saved.read() == PERCEPTRON


def test_training_sees_each_new_version_and_a_deletion(client):
    saved = client.save(PERCEPTRON)
    assert saved.fit()["steps"] > 4
    saved.update(stop={"epochs": 1})
    assert saved.fit()["steps"] == 4
    saved.delete()
    with refused(404, "unknown_network"):
        saved.fit()


def test_training_sees_at_once_what_another_server_wrote(tmp_path):
    with own_server(tmp_path) as (_, writer), own_server(tmp_path) as (_, reader):
        saved = writer.save(ENDLESS | {"stop": {"epochs": 1}})
        seen = reader.open(saved.id)
        for epochs in (2, 3):
            assert [seen.fit()["steps"] for _ in range(2)] == [4 * (epochs - 1)] * 2
            saved.update(stop={"epochs": epochs})
        saved.delete()
        with refused(404, "unknown_network"):
            seen.fit()


def test_a_sweep_over_seeds_and_rates_takes_nothing_from_the_call_before(client):
    written = PERCEPTRON | {"rule": {"kind": "delta"}, "start": {}, "shuffle": True}
    saved = client.save(written)
    faster = {"kind": "delta", "rate": 0.2}
    sweep = [
        {"seed": 1},
        {"seed": 2},
        {"seed": 2, "rule": faster},
        {"seed": 2, "shuffle": False},
        {"seed": 1},
    ]
    found = [saved.fit(**keys)["weights"].tolist() for keys in sweep]
    assert found == [neurode.fit(written, **keys)["weights"].tolist() for keys in sweep]
    assert len(set(map(tuple, found))) == 4
