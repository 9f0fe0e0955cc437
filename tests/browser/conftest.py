from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from scripts.chromium import CLASSROOM_HOST, chromium
from tests.browser.hall import Hall
from tests.browser.workbench import Workbench

PROJECTOR = {"viewport": {"width": 1440, "height": 900}}
expect.set_options(timeout=10_000)


@pytest.fixture(scope="session")
def browser(api):
    api.post("/build/weights", json={"network": {"cells": []}}).raise_for_status()  # waits for the kernels
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser, server):
    """Opens the page on plain HTTP under a classroom's name, and fails on any fault in it."""
    contexts, faults = [], []

    def note_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(path="", port=server.port, beside=None, **options):
        origin = f"http://{CLASSROOM_HOST}:{port}"
        context = beside.page.context if beside else browser.new_context(**PROJECTOR | options)
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note_console)
        page.on(
            "request",
            lambda sent: sent.url.removeprefix("blob:").startswith(origin) or faults.append(sent.url),
        )
        page.goto(f"{origin}/{path}")
        page.locator("main").first.wait_for()
        assert page.evaluate("isSecureContext") is False
        return Workbench(page)

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def bench(open_page):
    return open_page()


@pytest.fixture
def hall(open_page, new_database):
    with ExitStack() as servers:
        yield Hall(open_page, new_database("sqlite"), servers)
