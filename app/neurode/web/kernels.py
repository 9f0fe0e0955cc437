"""Gets the kernels ready in the background, so that the page is served at once."""

import asyncio
import gc
import os
import sys
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from subprocess import PIPE, Popen
from threading import Thread
from typing import IO, Literal

import numpy as np

from neurode.engine.competition import nearest
from neurode.engine.heat import COLD, temperatures
from neurode.engine.jit import CACHE_FOLDER
from neurode.operations.builders import WeightsRequest, draw_weights
from neurode.operations.examples import example, first_example_by_rule
from neurode.operations.forward import ForwardRequest, forward

KernelStatus = Literal["compiling", "loading", "ready"]
_STEPS_TO_REACH_RECALL = 100
_PACKAGE = Path(__file__).parents[1]
_INSTALLED = max(
    file.stat().st_mtime for part in ("engine", "rules") for file in _PACKAGE.glob(f"{part}/*.py")
)
_STAMP = f"{_INSTALLED:.0f}-{version('numba')}-{sys.implementation.cache_tag}"
"""Numba compiles anew when any of these changes."""
_FIRST_COMPILED, _ALL_COMPILED = CACHE_FOLDER / f"started-{_STAMP}", CACHE_FOLDER / f"finished-{_STAMP}"


class Kernels:
    """Calls wait for the first lecture's kernels. One that needs another early compiles it out of turn."""

    def __init__(self) -> None:
        self._first_ready: Future[None] = Future()
        self._is_first_start = not _FIRST_COMPILED.exists()
        self.is_compiling = not _ALL_COMPILED.exists()

    @property
    def status(self) -> KernelStatus:
        if self._first_ready.done():
            return "ready"
        return "compiling" if self._is_first_start else "loading"

    def start(self) -> None:
        if not self._first_ready.running() and not self._first_ready.done():
            self._first_ready.set_running_or_notify_cancel()
            Thread(target=self._prepare, name="kernels", daemon=True).start()

    async def wait(self) -> None:
        if not self._first_ready.done():
            self.start()
            await asyncio.wrap_future(self._first_ready)

    def _prepare(self) -> None:
        with _compiler() as says_done:
            # After a failure, calls compile for themselves and report their own errors.
            try:
                says_done.readline()
                _exercise_first_kernels()
            finally:
                self._first_ready.set_result(None)
            import_module("scipy.optimize")
            says_done.read()
        exercise_other_kernels()
        self.is_compiling = False
        # All that is loaded stays for good, and walking it would stop the server for a third of a second.
        gc.freeze()


@contextmanager
def _compiler() -> Iterator[IO[bytes]]:
    """Another process, since the compiler keeps half a gigabyte for good and would slow every call."""
    if _ALL_COMPILED.exists() or not os.access(CACHE_FOLDER, os.W_OK):
        yield BytesIO()
        return
    command = [sys.executable, "-P", "-m", __name__]
    with Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True) as compiler:
        assert compiler.stdout
        yield compiler.stdout


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _exercise_first_kernels() -> None:
    lesson = example("and")
    forward(ForwardRequest(network=lesson.network, inputs=[[1, 1]]))
    lesson.run().finish()


def exercise_other_kernels() -> None:
    draw_weights(WeightsRequest(network=example("and").network))
    nearest(np.zeros((1, 1)))
    temperatures(COLD, np.zeros(1))
    # Batches and Boltzmann learning have kernels that no rule's first example needs.
    for example_id in [*first_example_by_rule().values(), "circles", "boltzmann-xor"]:
        example(example_id).run().finish(until=_STEPS_TO_REACH_RECALL)


if __name__ == "__main__":
    Thread(target=_end_with_the_server, daemon=True).start()
    _exercise_first_kernels()
    _FIRST_COMPILED.touch()
    print(flush=True)
    exercise_other_kernels()
    _ALL_COMPILED.touch()
