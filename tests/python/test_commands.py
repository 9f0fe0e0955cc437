"""The command line and the functions that need no server."""

import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import neurode
from neurode.cli import app
from neurode.operations.examples import first_example_by_rule
from tests.documents import AND, XOR, layer, lesson, weights_of


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    neurode.save(neurode.example("example3-perceptron"), "example3.json")


def run(line, code=0, **variables):
    result = CliRunner().invoke(app, line, env=variables, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def words(text):
    return [line.split() for line in text.splitlines()]


def test_train_prints_the_courses_numbers(client):
    printed = run("train example3.json --steps 1 --out done.json").stdout
    assert all(
        row in words(printed) for row in (["1", "2"], ["2", "0"], ["x0", "y", "0.2"], ["x3", "y", "-0.2"])
    )
    assert "Step 1" in printed
    assert ["0", "-1", "-1", "→", "1"] in words(run("forward done.json").stdout)
    assert json.loads(run("train example3.json --json").stdout) == client.train(neurode.load("example3.json"))


@pytest.mark.parametrize("name", first_example_by_rule().values())
def test_every_rule_trains_and_answers(name):
    neurode.save(neurode.example(name), "given.json")
    expected = neurode.train("given.json")
    assert run("train given.json --steps 2 --out done.json").stdout.endswith(
        f"{expected['outcome']['text']}\n"
    )
    assert json.loads(Path("done.json").read_bytes())["network"] == expected["network"]
    assert "→" in run("forward done.json").stdout


@pytest.mark.parametrize(
    "table",
    [
        "x1,x2,x3,y\n1,0,1,-1\n0,-1,-1,1\n-1,-0.5,-1,1\n",
        "Contoh 3\n\nY;X3;X2;X1\n-1;1;0;1\n1;-1;-1;0\n\n1;-1;-0,5;-1\n",
        "1\t0\t1\t-1\n0\t-1\t-1\t1\n-1\t-0.5\t-1\t1\n",
        "x1,x2,x3,target\n1,0,1,-1\n0,-1,-1,1\n-1,-0.5,-1,1\n",
    ],
)
def test_a_data_file_takes_the_place_of_the_documents_rows(table):
    neurode.save(neurode.load("example3.json").model_copy(update={"data": None}), "bare.json")
    Path("rows.csv").write_text(table, encoding="utf-8")
    reply = json.loads(run("train bare.json rows.csv --json --out done.json").stdout)
    assert weights_of(reply["network"]) == [0.2, 0, -0.2, -0.2]
    assert [row[-1] for row in neurode.predict("done.json", "rows.csv")["rows"]] == [-1, 1, 1]


def test_classes_come_back_as_words_and_stay_text():
    neurode.save(lesson(layer([0, 0, 0]), AND, "perceptron"), "and.json")
    Path("rows.csv").write_text("a,b,c\n1,1,\x1b[2Jya\n1,-1,no\n-1,1,no\n-1,-1,no\n", encoding="utf-8")
    run("train and.json rows.csv --out done.json")
    printed = run("forward done.json rows.csv").stdout
    assert [row[-1] for row in words(printed)[2:]] == ["[2Jya", "no", "no", "no"]


def test_a_rule_without_targets_takes_a_table_of_inputs():
    document = neurode.example("som")
    np.savetxt("rows.csv", document.data.inputs, delimiter=",")
    assert neurode.train(neurode.load(document, "rows.csv"))["network"] == neurode.train(document)["network"]


def test_the_progress_bar_changes_no_number():
    neurode.save(lesson(layer([0, 0, 0]), XOR, "delta", 1000), "long.json")
    assert run("train long.json --json", TTY_COMPATIBLE="1").stdout == run("train long.json --json").stdout


@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ("train absent.json", 1, "absent.json: No such file"),
        ("train rows.csv", 1, "JSON"),
        ("train example3.json rows.csv", 1, "x2"),
        ("train example3.json --out absent/done.json", 1, "absent/done.json"),
        ("train example3.json --epochs -1", 2, "epochs"),
        ("train wild.json", 3, "rate"),
        ("backup copy.db --data-dir .", 1, "no database"),
    ],
)
def test_failures_have_their_exit_codes(line, code, said):
    Path("rows.csv").write_text("x1,x2,x3,y\n1,,1,-1\n1,2,1,1\n", encoding="utf-8")
    neurode.save(lesson(layer([0, 0, 0]), XOR, "delta", 10_000, rate=50), "wild.json")
    assert said in run(line, code).output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_document_saved_by_windows_opens(encoding):
    Path("saved.json").write_text(Path("example3.json").read_text(encoding="utf-8"), encoding=encoding)
    assert neurode.train("saved.json")["errors"] == [2, 0]
