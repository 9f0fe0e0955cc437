"""Importing, exporting, saving, seeking and marking, through each interface that offers them."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import numpy as np
from playwright.sync_api import Browser, Page
from pydantic_core import from_json

import neurode
from benchmarks.page import TIME_STEPS, TIME_UNTIL_PAINTED, blank_page, opened
from benchmarks.timing import duration, heading, once, race, row
from benchmarks.ways import Bench, as_json
from neurode.exports.formats import FORMATS, FormatName
from neurode.local import table_in
from neurode.operations.builders import LayersRequest, layers
from scripts.chromium import chromium

Way = Callable[[], object] | None
Written = dict[str, Any]
_WORDS = from_json(Path(__file__).parents[1].joinpath("static/locales/en/saved.json").read_bytes())

# From a click to the first frame that has been painted with its outcome.
_TIME_CLICK = f"""(button, outcome) => {{
    if (document.querySelector(outcome)) throw new Error(`${{outcome}} is there already`);
    return ({TIME_UNTIL_PAINTED})(() => button.click(), () => document.querySelector(outcome));
}}"""
# A practice as the page keeps it, so that a reload opens it with its answers.
_TAKE_UP = """([exercise, answers]) => {
    sessionStorage["neurode.task"] = JSON.stringify({ id: "timed", exercise });
    sessionStorage["neurode.task.shown"] = true;
    localStorage["neurode.practised"] = JSON.stringify({ timed: answers });
}"""


def layered(shape: list[int], rows: int, epochs: int) -> Written:
    draws = np.random.default_rng(rows)
    request = LayersRequest.model_validate({"shape": shape, "activation": {"kind": "tanh"}, "start": {}})
    inputs, targets = (draws.uniform(-1, 1, (rows, size)).round(3).tolist() for size in (shape[0], shape[-1]))
    return layers(request).model_dump(exclude_unset=True) | {
        "data": {"inputs": inputs, "targets": targets},
        "rule": {"kind": "backprop", "rate": 0.01},
        "stop": {"epochs": epochs},
    }


def _timed(
    name: str, in_python: Way, over_rest: Way, by_command: Way, on_page: Callable[[], float] | None
) -> str:
    cells = [duration(*race(way)) if way else "–" for way in (in_python, over_rest)]
    cells.append(duration(once(by_command)) if by_command else "–")
    return row(name, *cells, duration(median(on_page() for _ in range(3))) if on_page else "–")


def _download(page: Page, name: str) -> float:
    page.get_by_role("button", name="File", exact=True).click()
    page.get_by_role("button", name="Export…", exact=True).click()

    def download() -> None:
        with page.expect_download():
            page.get_by_role("button", name=_WORDS[f"export.{name}"], exact=True).click()

    seconds = once(download)
    page.keyboard.press("Escape")
    return seconds


def _drop(page: Page, content: bytes) -> float:
    page.keyboard.press("i")

    def drop() -> None:
        upload: Any = {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("dialog [type=file]").set_input_files(upload)
        page.locator("dialog table").first.wait_for()

    seconds = once(drop)
    page.keyboard.press("Escape")
    return seconds


def _save(page: Page) -> float:
    """Each is a new copy, as over REST."""
    page.get_by_role("button", name="File", exact=True).click()
    item = page.get_by_role("button", name="on the server").last
    seconds = float(item.evaluate(_TIME_CLICK, ".notice:not(.error, .busy)")) / 1000
    page.locator(".notice button").click()
    return seconds


def _tasks(bench: Bench, client: httpx.Client, page: Page, size: str, written: Written) -> Iterator[str]:
    file, table, seeds = bench.folder / "task.json", bench.folder / "task.csv", count(1)
    file.write_bytes(sent := as_json(written))
    np.savetxt(table, np.c_[written["data"]["inputs"], written["data"]["targets"]], "%g", ",")
    steps: int = len(written["data"]["inputs"]) * written["stop"]["epochs"]

    def parse() -> None:
        client.post("/data/parse", files={"file": table.read_bytes()}).raise_for_status()

    yield _timed(
        f"{size}: import CSV",
        partial(table_in, table),
        parse,
        partial(bench.command, "train", file, table, "--epochs", "0"),
        partial(_drop, page, table.read_bytes()),
    )
    name: FormatName
    for name in FORMATS:  # type: ignore[assignment]
        yield _timed(
            f"{size}: export {name}",
            partial(neurode.export, written, name),
            partial(bench.call, "POST", f"/export/{name}", sent),
            partial(bench.command, "export", name, file),
            partial(_download, page, name) if name != "table" else None,
        )
    saving = partial(bench.call, "POST", "/networks", sent)
    yield _timed(
        f"{size}: save",
        partial(neurode.save, written, bench.folder / "saved.json"),
        saving,
        None,
        partial(_save, page),
    )

    run = from_json(bench.call("POST", f"/networks/{from_json(saving())['id']}/runs"))["id"]
    bench.call("POST", f"/runs/{run}/seek")
    page.locator(".control.end").click()
    page.get_by_text(f"step {steps:,} of {steps:,}").wait_for()

    def somewhere() -> int:
        return 1 + next(seeds) * 7919 * steps // 10007 % (steps - 1)

    yield _timed(
        f"{size}: seek within {steps:,} steps",
        None,
        lambda: bench.call("POST", f"/runs/{run}/seek?step={somewhere()}"),
        None,
        lambda: page.evaluate(TIME_STEPS, ["jump", [somewhere()]])[0] / 1000,
    )


def _check(page: Page) -> float:
    page.reload()
    button = page.get_by_role("button", name="Check", exact=True)
    button.hover()
    return float(button.evaluate(_TIME_CLICK, ".marking")) / 1000


def _marking(bench: Bench, browser: Browser, name: str, exercise: Written) -> str:
    """Every answer is wrong, so that every slip is tried."""
    sheet = from_json(bench.call("POST", "/exercises/sheet", as_json({"exercise": exercise})))
    answers = {box["id"]: "7" for each in sheet["rows"] for box in each["boxes"] if box.get("id")}
    mark = partial(bench.call, "POST", "/exercises/mark", as_json({"exercise": exercise, "answers": answers}))
    with blank_page(browser, bench.port) as page:
        page.evaluate(_TAKE_UP, [exercise, answers])
        return _timed(f"mark {name}, {len(answers)} blanks", None, mark, None, partial(_check, page))


def table(bench: Bench) -> Iterator[str]:
    yield heading("task", "Python", "REST", "command", "page")
    sizes = {
        "2-3-1, 12 rows": layered([2, 3, 1], 12, 500),
        "47-23-5, 9,000 rows": layered([47, 23, 5], 9000, 30),
    }
    with (
        httpx.Client(base_url=f"http://127.0.0.1:{bench.port}/api/v1", timeout=120) as client,
        chromium() as browser,
    ):
        for size, written in sizes.items():
            with opened(browser, bench.port, written) as page:
                yield from _tasks(bench, client, page, size, written)
        yield _marking(bench, browser, "a perceptron table", {"generator": "perceptron"})
        yield _marking(bench, browser, "backprop 4-5-3", {"document": layered([4, 5, 3], 12, 5), "count": 7})
