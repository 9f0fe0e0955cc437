"""How quickly the page starts and responds, in headless Chromium."""

import gzip
import json
import random
from collections.abc import Iterator
from itertools import pairwise
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import httpx
from playwright.sync_api import Browser, Page

from benchmarks.timing import heading
from benchmarks.ways import Bench
from neurode.operations.datasets import dataset_document
from scripts.chromium import CLASSROOM_HOST, chromium
from scripts.local_server import local_server

# From an action to the first frame that has been painted with its step.
TIME_UNTIL_PAINTED = """async (act, isThere) => {
    const began = performance.now();
    act();
    do {
        await new Promise(requestAnimationFrame);
        if (performance.now() - began > 30000) throw new Error(`never saw ${isThere}`);
    } while (!isThere());
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - began;
}"""
TIME_STEPS = """async ([how, steps]) => {
    const timed = TIME_UNTIL_PAINTED;
    const status = () => document.querySelector(".status")?.textContent ?? "";
    const slider = document.querySelector("[type=range]"), times = [];
    function goTo(step) {
        if (how !== "jump") document.querySelector(`.control.${how}`).click();
        else { slider.value = step; slider.dispatchEvent(new Event("input")); }
    }
    for (const step of steps) {
        const isThere = () => status().startsWith(`step ${step.toLocaleString("en")} `);
        times.push(await timed(() => goTo(step), isThere));
        await new Promise((rested) => setTimeout(rested, 100 + 17 * Math.random()));
    }
    return times;
}""".replace("TIME_UNTIL_PAINTED", TIME_UNTIL_PAINTED)

# The moments at which the diagram is drawn anew while the run plays.
_TIME_FRAMES = """async ([control, seconds]) => {
    const pen = document.querySelector(".diagram canvas").getContext("2d"), reset = pen.reset, moments = [];
    document.querySelector(`.control.${control}`).click();
    await new Promise((warm) => setTimeout(warm, 1000));
    pen.reset = () => { moments.push(performance.now()); reset.call(pen); };
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    return moments;
}"""
_PLAYED_SECONDS = 6

# Epochs and the moments of drawing, while the run goes as fast as it can.
_TIME_LIVE = """async (seconds) => {
    const pen = document.querySelector(".diagram canvas").getContext("2d"), reset = pen.reset, moments = [];
    const epoch = () => Number(document.querySelector(".live-status dd").textContent.replaceAll(",", ""));
    document.querySelector(".control.end").click();
    await new Promise((warm) => setTimeout(warm, 1000));
    pen.reset = () => { moments.push(performance.now()); reset.call(pen); };
    const [first, began] = [epoch(), performance.now()];
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    return [(1000 * (epoch() - first)) / (performance.now() - began), moments];
}"""


def _start_up() -> Iterator[str]:
    with TemporaryDirectory() as data:
        for start in ("first", "later"):
            began = perf_counter()
            with (
                local_server("--data-dir", data) as server,
                httpx.Client(base_url=server.url, timeout=120) as client,
            ):
                client.get("/").raise_for_status()
                served = perf_counter() - began
                client.post(
                    "/api/v1/train", json=client.get("/api/v1/examples/and").json()
                ).raise_for_status()
                trained = perf_counter() - began
            yield f"| {start} start: page served | 2 s | {served:.2f} s (trains after {trained:.1f} s) |"


def blank_page(browser: Browser, port: int) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900}, locale="en")
    page.goto(f"http://{CLASSROOM_HOST}:{port}/")
    page.locator(".training .later").first.wait_for()
    return page


def open_in(page: Page, document: dict[str, Any]) -> None:
    """Until its run has been trained, and its table is on show."""
    content = json.dumps(document | {"title": "Measured"}).encode()
    page.locator("header [type=file]").set_input_files(
        {"name": "a.json", "mimeType": "application/json", "buffer": content}
    )
    page.locator('[data-text="Measured"]').wait_for()
    page.get_by_role("tab", name="Training table").click()
    page.locator(".training .later").first.wait_for(timeout=60_000)


def opened(browser: Browser, port: int, document: dict[str, Any]) -> Page:
    open_in(page := blank_page(browser, port), document)
    page.wait_for_timeout(500)
    return page


def spread(times: list[float]) -> str:
    return f"median {median(times):.0f} ms, slowest of {len(times)} {max(times):.0f} ms"


def _frame_rate(moments: list[float]) -> str:
    slow = quantiles([later - earlier for earlier, later in pairwise(moments)], n=20)[-1]
    return f"{len(moments) / _PLAYED_SECONDS:.0f} frames/s, 95% within {slow:.0f} ms"


def _wide_lesson(client: httpx.Client) -> dict[str, Any]:
    """99 sensors and a dummy cell into 50 linear neurons: all 5,000 weights change at every step."""
    chance = random.Random(1)
    shape = {"shape": [99, 50], "activation": {"kind": "linear"}, "start": {}}
    inputs, targets = (
        [[round(chance.gauss(), 2) for _ in range(size)] for _ in range(20)] for size in (99, 50)
    )
    document: dict[str, Any] = client.post("/api/v1/build/layers", json=shape).json()
    return document | {
        "data": {"inputs": inputs, "targets": targets},
        "rule": {"kind": "delta", "rate": 0.005},
    }


def _in_browser(browser: Browser, port: int, client: httpx.Client) -> Iterator[str]:
    with browser.new_page() as page:
        scripts: list[str] = []
        page.on("request", lambda sent: scripts.append(sent.url) if sent.resource_type == "script" else None)
        page.goto(f"http://{CLASSROOM_HOST}:{port}/", wait_until="networkidle")
    size = sum(len(gzip.compress(client.get(httpx.URL(url).path).content, 6)) for url in scripts)
    yield f"| script on first load, gzipped | 250 kB | {size / 1000:.0f} kB |"

    long_run = client.get("/api/v1/examples/xor").json() | {"stop": {"epochs": 250_000}}
    with opened(browser, port, long_run) as page:
        steps = page.evaluate(TIME_STEPS, ["step", list(range(1, 101))])
        yield f"| Step, on screen | 50 ms | {spread(steps)} |"
        jumps = page.evaluate(TIME_STEPS, ["jump", random.Random(1).sample(range(10**6), 50)])
        yield f"| jump within a million steps, on screen | 100 ms | {spread(jumps)} |"

    for pace in (2, 20):
        with opened(browser, port, _wide_lesson(client)) as page:
            page.get_by_label("Playing speed").select_option(label=f"{pace}×")
            moments = page.evaluate(_TIME_FRAMES, ["play", _PLAYED_SECONDS])
        yield f"| 5,000 changing synapses, played at {pace}× | 60 frames/s | {_frame_rate(moments)} |"

    with opened(browser, port, client.get("/api/v1/examples/hopfield-letters").json()) as page:
        page.evaluate(TIME_STEPS, ["jump", [6]])
        steps = page.evaluate(TIME_STEPS, ["step", list(range(7, 57))])
        yield f"| a 400-unit Hopfield net: Step, on screen | 50 ms | {spread(steps)} |"
        moments = page.evaluate(_TIME_FRAMES, ["train", _PLAYED_SECONDS])
    yield f"| its recall, live | 30 frames/s, as streamed | {_frame_rate(moments)} |"

    circles = dataset_document("circles", hidden=[4, 2], test_share=0.0).model_dump(exclude_unset=True)
    with opened(browser, port, circles | {"stop": {"epochs": 1_000_000, "error": None}}) as page:
        speed, moments = page.evaluate(_TIME_LIVE, _PLAYED_SECONDS)
    yield f"| 2-4-2-1 on 250 points, live | 6,000 epochs/s | {speed:,.0f} a second, {_frame_rate(moments)} |"


def table(bench: Bench) -> Iterator[str]:
    yield heading("what", "goal", "measured")
    yield from _start_up()
    with (
        httpx.Client(base_url=f"http://127.0.0.1:{bench.port}", timeout=120) as client,
        chromium() as browser,
    ):
        yield from _in_browser(browser, bench.port, client)
