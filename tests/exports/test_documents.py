"""Diagrams and worked solutions, as other programs read them."""

import csv
import json
import pickle
import re
from html.parser import HTMLParser
from io import BytesIO, StringIO
from xml.etree import ElementTree

import openpyxl
import pytest
from markdown_it import MarkdownIt

import neurode
from neurode.operations.builders import LayersRequest, layers
from neurode.operations.examples import list_examples
from tests.documents import AND, layer, lesson, trained
from tests.exports.readers import needs, typeset

EXAMPLES = [each["id"] for each in list_examples()]
EXAMPLE_3 = "example3-perceptron"
LABELS = ["=1+1", "<script>alert(1)</script>", r"\input{x}", "$a_b^c$ & #%", "[x](y) *z* |`", "<r>]]>--><r>"]


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data.replace("\N{NO-BREAK SPACE}", " ")


def text_of(document, name, **view):
    return neurode.export(document, name, **view).decode("utf-8-sig")


def page_of(document, name, **view):
    text = text_of(document, name, **view)
    return Page(MarkdownIt("commonmark").enable("table").render(text) if name == "markdown" else text)


def captions_of(document, **view):
    texts = ElementTree.fromstring(text_of(document, "svg", **view)).iterfind(".//{*}text")
    return [re.sub(r"\s+", " ", "".join(text.itertext())) for text in texts]


def labelled(label):
    network = layer([0.1, 0.4, -0.2])
    network["cells"][1]["label"] = network["cells"][-1]["label"] = label
    return lesson(network, AND, "perceptron", epochs=1) | {"title": label}


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_goes_into_every_format(name):
    document = neurode.example(name)
    for step in (None, *([1, "end"] if document.rule else [])):
        assert captions_of(document, step=step)
    for each in ("markdown", "print", "table", "html"):
        page = page_of(document, each, count=2, language="id", notation="lectureA")
        assert "td" in page.tags
        assert not re.search(r"\b(None|nan)\b", page.text)
    for each in ("csv", "weights"):
        assert len(text_of(document, each, count=2).splitlines()) > 1
    assert openpyxl.load_workbook(BytesIO(neurode.export(document, "xlsx", count=2))).active.max_row > 5


def test_a_diagram_shows_its_step_phase_by_phase():
    document = lesson(layer([0.1, 0.4, -0.2]), AND, "perceptron")
    summed, whole = captions_of(document, step=2, phase=1), captions_of(document, step=2)
    assert {"net = 0.7", "w1 0.4"} <= set(summed)
    assert not any("→" in caption or caption.startswith("t =") for caption in summed)
    assert {"w0 0.1 → −0.1", "w1 0.4 → 0.2", "w2 −0.2 → 0", "t = −1 ✗"} <= set(whole)
    assert "net = 1,7" in captions_of(document, inputs=[3, -2], language="id")


def test_a_solution_opens_on_the_row_of_its_first_step():
    for name in ("print", "html"):
        text = text_of(neurode.example(EXAMPLE_3), name, start=1, count=1)
        assert ("✗" in text or "u2717" in text, "✓" in text or "u2713" in text) == (True, False)


def test_a_memory_ends_in_its_recalled_state():
    assert captions_of(neurode.example("hopfield"), step="end") == captions_of(
        neurode.example("hopfield"), step=10
    )


def test_a_bad_query_is_named(api):
    refusal = api.post("/export/svg?decimals=13", json=labelled("x")).json()
    assert refusal["detail"].startswith("decimals is")


@pytest.mark.parametrize(
    ("name", "view", "steps"),
    [("rbf-moons", {}, 13), ("iris", {"count": 20}, 20), ("xor-backprop", {}, 12), ("fausett-and", {}, 40)],
)
def test_a_solution_is_a_handful_of_pages_unless_more_is_asked_or_the_end_is_near(name, view, steps):
    assert (
        len(re.findall(r"Epoch \d+, example", page_of(neurode.example(name), "print", **view).text)) == steps
    )


def test_a_solution_works_out_the_step_that_ends_its_first_batch():
    document = neurode.example("iris")
    steps = text_of(document, "markdown").split("Epoch 1, example")[1:]
    assert len(steps) == document.rule.batch_size == 10
    assert [len(step) > 1000 for step in steps] == [True, True, *[False] * 7, True]


def test_a_solution_has_the_numbers_put_in():
    document = lesson(layer([0.1, 0.4, -0.2]), AND, "perceptron")
    for name in ("markdown", "print", "html"):
        text = page_of(document, name).text
        assert "net = 0.1·1 + 0.4·1 + (−0.2)·(−1) = 0.7" in text
        assert "w1 ← 0.4 + 0.1·(−1 − 1)·1 = 0.2" in text
    assert "Steps 3 to 4 of 16." in page_of(document, "print", start=2, count=2).text


@pytest.mark.parametrize(("language", "separator"), [("en", ","), ("id", ";")])
def test_the_csv_has_the_engines_digits(language, separator):
    document = neurode.example("xor-backprop").model_dump(exclude_unset=True)
    text = text_of(document, "csv", count=8, language=language)
    rows = list(csv.reader(StringIO(text), delimiter=separator))[2:10]
    for row, step in zip(rows, trained(document, count=8)["trace"], strict=True):
        numbers = [float(each.replace(",", ".")) for each in row[-10:]]
        assert numbers == pytest.approx([*step["weights"], step["error"]], rel=1e-11)


@pytest.mark.parametrize("label", LABELS)
def test_a_label_stays_text(label):
    document, tame = labelled(label), labelled("tame label")
    for name in ("svg", "markdown", "print", "table", "html"):
        page = page_of(document, name)
        assert label in page.text
        assert page.tags.count("script") == 2 * (name == "html")
        assert set(page.tags) == set(page_of(tame, name).tags)
    assert next(csv.reader(StringIO(text_of(document, "csv"))))[3] == re.sub("^=", "'=", label)
    sheet = openpyxl.load_workbook(BytesIO(neurode.export(document, "xlsx"))).active
    assert [(sheet[place].value, sheet[place].data_type) for place in ("A1", "D7")] == [(label, "s")] * 2


@needs("pdflatex", "pdftotext")
def test_a_label_stays_text_in_tex(tmp_path):
    (tmp_path / "x.tex").write_text("SMUGGLED")
    labels = [*LABELS, "café ñ 数 😀 ^^5cinput x", "a\n\nb\\end{document}~"]
    sources = {
        f"{name}{number}": neurode.export(labelled(label), name)
        for number, label in enumerate(labels)
        for name in ("latex", "tikz")
    }
    texts = typeset(sources, tmp_path)
    assert not any("SMUGGLED" in text for text in texts.values())
    for name in ("latex", "tikz"):
        for number, label in enumerate(LABELS[:3]):
            assert label[:20] in texts[f"{name}{number}"].replace(" ", "")


@needs("pdflatex", "pdftotext")
def test_the_latex_of_every_rule_compiles(tmp_path):
    by_rule = {each["rule"]: each["id"] for each in reversed(list_examples())}
    sources = {
        name: neurode.export(neurode.example(name), "latex", count=3, language=("en", "id")[number % 2])
        for number, name in enumerate([*by_rule.values(), "iris", "digits"])
    }
    texts = typeset(sources | {"whole": neurode.export(neurode.example(EXAMPLE_3), "latex")}, tmp_path)
    assert trained(neurode.example(EXAMPLE_3).model_dump())["outcome"]["text"][:20] in texts["whole"]


@needs("pdflatex", "pdftotext")
def test_tikz_compiles_alone_and_within_a_document(tmp_path):
    picture = neurode.export(lesson(layer([0.1, 0.4, -0.2]), AND, "perceptron"), "tikz", step=2, theme="dark")
    around = rb"\documentclass{article}\usepackage{tikz}\begin{document}\input{alone}\par After\end{document}"
    texts = typeset({"alone": picture, "around": around}, tmp_path)
    assert texts["alone"].count("\f") == 1
    assert all("net = 0.7" in text for text in texts.values())
    assert "After" in texts["around"]
    assert b"Overfull" not in (tmp_path / "around.log").read_bytes()


@pytest.mark.parametrize(
    ("name", "view", "code"),
    [
        ("svg", {"step": 999}, "step_not_reached"),
        ("print", {"start": 999}, "step_not_reached"),
        ("svg", {"row": 3}, "row_not_in_data"),
        ("svg", {"neuron": "x1"}, "unknown_neuron"),
        ("csv", {"count": 10**9}, "too_many_steps"),
    ],
)
def test_a_view_that_does_not_fit_is_refused(client, name, view, code):
    with pytest.raises(neurode.Refused) as refusal:
        client.export(neurode.example(EXAMPLE_3), name, **view)
    assert refusal.value.code == code


def test_every_interface_gives_the_same_file(client):
    document, view = neurode.example(EXAMPLE_3), {"step": 2, "notation": "hagan"}
    saved, local = client.save(document), neurode.export(document, "svg", **view)
    run = saved.start_run()
    run.seek(2)
    assert client.export(document, "svg", **view) == saved.export("svg", **view) == local
    assert run.export("svg", notation="hagan") == local


def test_a_notebook_shows_a_network_as_its_diagram_and_a_run_as_its_table(client):
    document = neurode.example(EXAMPLE_3)
    saved, reply = client.save(document), neurode.train(document)
    for network in (document, document.network, saved):
        assert "w0" in Page(network._repr_svg_()).text
    for run in (reply, client.train(document), saved.start_run()):
        assert Page(run._repr_html_()).tags.count("tr") == reply["steps"] + 2
    assert json.loads(json.dumps(reply))["steps"] == pickle.loads(pickle.dumps(reply))["steps"]


def test_a_replay_of_thousands_of_arrows_has_one_frame_for_a_step():
    def frames(shape):
        network = layers(LayersRequest(shape=shape, activation={"kind": "tanh"})).network
        data = {"inputs": [[0.5] * shape[0]], "targets": [[1] * shape[-1]]}
        document = {"network": network, "data": data, "rule": {"kind": "backprop"}}
        return neurode.export(document, "html", count=8).count(b'"phases"')

    assert frames([20] * 12) == 1 + 8
    assert frames([2] * 3) > 8 * 5
