"""Finds Chromium, or gets one, for the browser tests and benchmarks."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from scripts import debian

CLASSROOM_HOST = "classroom.test"
"""Browsers trust `localhost` as they trust HTTPS, which a classroom's address never gets."""

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def _on_path() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


def ensure_chromium() -> None:
    """Debian's package where it can be installed, else Playwright's own download."""
    with sync_playwright() as playwright:
        if _on_path() or Path(playwright.chromium.executable_path).exists():
            return
    debian.install("chromium", "fonts-liberation")
    if not _on_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


@contextmanager
def chromium() -> Iterator[Browser]:
    """A browser in which the classroom's name leads to loopback, and no other name leads anywhere."""
    resolver = f"--host-resolver-rules=MAP {CLASSROOM_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=_on_path(), args=[resolver, "--no-proxy-server"])
        try:
            yield browser
        finally:
            browser.close()


if __name__ == "__main__":
    ensure_chromium()
