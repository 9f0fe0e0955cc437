"""Reloads, tabs, files, links, and a server that comes and goes."""

import base64
import json
import zlib

import pytest
from playwright.sync_api import Error, expect

from scripts.local_server import local_server
from tests.documents import AND, layer, lesson, trained, weights_of


def set_bias(bench, text):
    bench.click("weight 0")
    bench.type(text)


def test_work_and_its_step_survive_a_reload_and_a_crash(bench, open_page):
    set_bias(bench, "0.7")
    bench.press("Step", "Step")
    bench.expect_step(2)
    bench.page.reload()
    bench.expect_step(2)
    bench.expect_weights("0.5", "0.2", "0")
    bench.press("Rewind")
    set_bias(bench, "0.9")
    with bench.page.expect_event("crash"), pytest.raises(Error):
        bench.page.goto("chrome://crash")
    after = open_page(beside=bench)
    after.expect_weights("0.9", "0.4", "−0.2")
    after.press("File", "Recent work…")
    expect(after.page.locator(".card")).to_have_count(1)


def test_two_tabs_do_not_overwrite_each_other(bench, open_page):
    set_bias(bench, "1")
    other = open_page(beside=bench)
    other.expect_weights("1", "0.4", "−0.2")
    set_bias(other, "2")
    for tab, bias in ((bench, "1"), (other, "2")):
        tab.page.reload()
        tab.expect_weights(bias, "0.4", "−0.2")
    set_bias(bench, "3")
    third = open_page(beside=bench)
    third.press("File", "Recent work…")
    expect(third.page.locator(".card")).to_have_count(2)
    third.page.locator(".card").last.click()
    third.expect_weights("2", "0.4", "−0.2")


def test_a_full_browser_says_that_work_is_not_saved(bench):
    bench.page.evaluate("""() => {
        for (let size = 2 ** 22, key = 0; size >= 1; ) {
            try { localStorage.setItem(key++, "x".repeat(size)); } catch { size /= 2; }
        }
    }""")
    set_bias(bench, "1")
    expect(bench.page.locator(".save-state")).to_contain_text("Not saved")


def test_the_page_waits_for_a_server_that_is_briefly_gone(open_page):
    options = ("--allowed-host", "classroom.test")
    with local_server(*options) as first:
        bench = open_page(port=first.port)
        bench.expect_step(0)
    set_bias(bench, "0.7")
    expect(bench.notice).to_contain_text("The server is not answering")
    expect(bench.page.locator(".phase")).to_have_count(0)  # the old sum no longer holds
    bench.press("Step", "Step")
    with local_server(*options, "--port", str(first.port)):
        bench.expect_weights("0.5", "0.2", "0")
        expect(bench.notice).to_be_empty()


def test_the_page_says_so_while_kernels_compile(open_page, tmp_path):
    with local_server("--allowed-host", "classroom.test", "--data-dir", str(tmp_path)) as server:
        bench = open_page(port=server.port)
        expect(bench.notice).to_contain_text("first start only")
        bench.expect_weights("0.1", "0.4", "−0.2")
        expect(bench.status).to_contain_text("step 0 of 16", timeout=120_000)
        expect(bench.notice).to_be_empty()


def link_of(bench):
    bench.press("Share")
    expect(bench.field("Link")).not_to_be_empty()
    link = bench.field("Link").input_value()
    bench.press("Copy", "Copied", "Close")
    return link[link.index("#") :]


def test_a_link_carries_the_document_its_edits_and_the_phase(bench, open_page):
    bench.press("Step")
    bench.expect_step(1)
    bench.fill("Learning rate", "0.5")
    bench.choose("Size of a step", "by phase")
    bench.press("Step", "Step")
    expect(bench.page.locator(".phase p")).to_have_count(2)
    reader = open_page(link_of(bench))
    reader.expect_step(2)
    expect(reader.page.locator(".phase p")).to_have_count(2)
    assert reader.saved() == bench.saved()
    reader.press("Step")
    reader.expect_weights("−0.9", "−0.6", "0.8")


def test_a_damaged_link_leaves_the_work_alone(bench):
    link = link_of(bench)
    set_bias(bench, "0.7")
    for load in (bench.page.goto, lambda address: (bench.page.goto("about:blank"), bench.page.goto(address))):
        load(bench.page.url + link[:-9])
        expect(bench.notice).to_contain_text("The link is damaged")
        bench.expect_weights("0.7", "0.4", "−0.2")


GOOD = json.dumps(lesson(layer([1, 2, 3]), AND, "hebb"))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not valid JSON"),
        (GOOD[:-20].encode(), "not valid JSON"),
        (b"\x89PNG\r\n", "not valid JSON"),
        (b"[1, 2]", "Write a JSON object"),
        (GOOD.replace('"source": "x1"', '"source": "x7"').encode(), "names the cell “x7”"),
        (b'{"format": 2, "network": {"cells": []}, "later": 1}', "newer Neurode"),
    ],
)
def test_a_damaged_file_leaves_the_work_alone(bench, content, words):
    before = bench.saved()
    bench.open_file(content)
    expect(bench.notice).to_contain_text("“work.json” was not opened")
    expect(bench.notice).to_contain_text(words)
    assert bench.saved() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_opens_as_editors_save_it(bench, encoding):
    bench.open_file(json.dumps(json.loads(GOOD), indent="\t").replace("\n", "\r\n").encode(encoding))
    bench.expect_weights("1", "2", "3")


def test_a_saved_file_is_the_run_that_the_api_makes(bench):
    network = layer([0, 0, 0])
    block = {"sources": ["x0", "x1", "x2"], "targets": ["y1"], "weights": [[0, 0, 0]]}
    written = lesson({**network, "synapses": [], "blocks": [block]}, AND, "delta", 3)
    written |= {"start": {}, "seed": 4, "shuffle": True}
    bench.open_document(written)
    bench.press("Train to end")
    bench.expect_step(12)
    [final] = trained(written)["network"]["blocks"][0]["weights"]
    assert weights_of(trained(bench.saved())["network"]) == final
    assert weights_of(bench.saved("Save with the current weights")["network"]) == final
    bench.press("Undo")
    bench.expect_weights("0.1", "0.4", "−0.2")


@pytest.mark.parametrize(
    "text", ["<img src=x onerror=alert(1)>", "{cell} '{' <b>", "__proto__", "constructor"]
)
def test_labels_and_ids_stay_text(bench, text):
    document = json.loads(
        json.dumps(lesson(layer([0, 0, 0]), AND, "perceptron")).replace('"y1"', json.dumps(text))
    )
    document["network"]["cells"][1]["label"] = text
    bench.open_file(document | {"title": text})
    expect(bench.page).to_have_title(f"{text} · Neurode")
    bench.press("Step")
    expect(bench.page.locator(".phase p").nth(1)).to_contain_text(f"{text}=sign(0)")
    expect(bench.page.locator(".training th").nth(3)).to_have_text(text)
    expect(bench.page.locator("main :is(img, b)")).to_have_count(0)


def test_a_link_made_as_the_docs_describe_opens(open_page):
    packed = base64.urlsafe_b64encode(zlib.compress(GOOD.encode())).decode()
    bench = open_page(f"#step=2&doc={packed}")
    bench.expect_step(2)
    bench.expect_weights("1", "2", "5")
