"""Exports from the page, and that they agree with it."""

import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import neurode
from scripts.local_server import local_server
from tests.documents import AND, layer, lesson

GATE = lesson(layer([0.1, 0.4, -0.2]), AND, "perceptron") | {"title": "Gate"}
_NOTE_CAPTIONS = """
const { fillText, reset } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  reset() { this.canvas.written = []; reset.call(this); },
  fillText(text, ...place) { this.canvas.written?.push(text); fillText.call(this, text, ...place); },
});
"""


def exported(bench, name):
    bench.press("File", "Export…")
    with bench.page.expect_download() as download:
        bench.press(name)
    bench.page.keyboard.press("Escape")
    return Path(download.value.path()).read_bytes()


def squeezed(text):
    return re.sub(r"\s+", "", text)


@pytest.mark.parametrize(
    ("name", "step", "notation"),
    [
        ("example3-batch", 3, "lectureA"),
        ("two-neurons", 0, "lectureB"),
        ("four-classes", 2, "hagan"),
        ("xor-backprop", 2, "plain"),
        ("hopfield", 3, "plain"),
        ("som", 1, "plain"),
        ("elman-by-hand", 2, "plain"),
    ],
)
def test_the_page_and_its_exports_say_the_same(bench, client, name, step, notation):
    page = bench.page
    # On a smaller canvas, crowded labels leave out the old weight.
    page.set_viewport_size({"width": 2560, "height": 1440})
    page.add_init_script(_NOTE_CAPTIONS)
    page.emulate_media(reduced_motion="reduce")
    page.evaluate("(name) => localStorage.setItem('neurode.notation', JSON.stringify(name))", notation)
    page.goto(f"{page.url}n/{client.save(client.example(name)).id}?step={step}")
    if step:
        bench.expect_step(step)
    expect(bench.arithmetic.locator(".phase p").first).to_be_visible()
    drawn = [
        squeezed(each.text) for each in ElementTree.fromstring(exported(bench, "SVG")).iterfind(".//{*}tspan")
    ]
    painted = map(squeezed, page.locator(".diagram canvas").evaluate("(canvas) => canvas.written"))
    assert set(filter(None, drawn)) == set(filter(None, painted))
    lines = list(map(squeezed, bench.arithmetic.locator(".phase p").all_text_contents()))
    page.goto("about:blank")
    page.set_content(
        client.export(client.example(name), "print", notation=notation, count=max(1, step)).decode()
    )
    assert list(map(squeezed, page.locator(".step").last.locator(".phase p").all_text_contents())) == lines


def test_each_button_gives_its_file(open_page, client):
    bench = open_page(f"n/{client.save(GATE).id}?step=2")
    bench.expect_step(2)
    picture = exported(bench, "PNG")
    width, height = struct.unpack(">II", picture[16:24])
    assert picture.startswith(b"\x89PNG")
    assert width > height > 800
    for button, name in [("LaTeX", "latex"), ("Markdown", "markdown"), ("CSV", "csv"), ("Replay", "html")]:
        assert exported(bench, button) == client.export(GATE | {"network": bench.saved()["network"]}, name)
    assert b"tikzpicture" in exported(bench, "TikZ")
    assert exported(bench, "Excel workbook").startswith(b"PK")
    bench.press("File", "Export…")
    expect(bench.page.get_by_role("img", name="The diagram, as it is now")).to_be_visible()
    bench.fill("From step", "99")
    bench.press("Page to print")
    expect(bench.notice).to_contain_text("The run ends at step 16, so it has no step 99.")


def test_a_replay_steps_with_the_server_stopped(browser, tmp_path):
    with local_server() as server, neurode.Client(server.url, trust_env=False) as client:
        (tmp_path / "replay.html").write_bytes(client.export(GATE | {"title": "</script><b>"}, "html"))
    with browser.new_context(offline=True) as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", asked.append)
        page.goto((tmp_path / "replay.html").as_uri())
        picture, shown = page.locator("svg"), page.locator(".step:visible")
        expect(page.locator("h1")).to_have_text("</script><b>")
        page.get_by_role("button", name="Step").click()
        page.keyboard.press("ArrowRight")
        expect(shown).to_contain_text("w1 ← 0.4 + 0.1·(−1 − 1)·1 = 0.2")
        expect(picture).to_contain_text("0.4 → 0.2")
        page.get_by_role("checkbox").check()
        page.keyboard.press("ArrowLeft")
        expect(picture).not_to_contain_text("→")
        page.get_by_role("slider").fill(page.get_by_role("slider").get_attribute("max"))
        expect(shown).to_contain_text("Epoch 4, example 4")
        expect(shown.locator(".ending")).to_be_visible()
        assert asked == [page.url]


def test_plots_and_their_numbers_are_saved_for_a_report(bench):
    bench.open_example("Example 3: perceptron rule")
    bench.press("Train to end", "File", "Export…")
    bench.page.get_by_label("Structure only").check()

    def saved(name):
        with bench.page.expect_download() as download:
            bench.press(name)
        return Path(download.value.path()).read_bytes()

    assert b"net" not in saved("SVG")
    pictures = [saved("PNG")]
    bench.press("Plots…")
    pictures += [saved(f"Save as PNG: {name}") for name in ("Decision plane", "Error per epoch")]
    assert saved("Save the numbers (CSV): Error per epoch").decode("utf-8-sig").split() == [
        "epoch,Training",
        "1,2",
        "2,0",
    ]
    for picture in pictures:
        # An empty one of this size packs into far less.
        assert (picture[1:4], int.from_bytes(picture[16:20]) > 1000, len(picture) > 40_000) == (
            b"PNG",
            True,
            True,
        )
