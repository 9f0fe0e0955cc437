"""A real `neurode serve` on loopback, for tests and benchmarks."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

NEURODE = sys.executable, "-m", "neurode"


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    output: IO[str]
    """What it prints after its first line."""

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@contextmanager
def local_server(*options: str, command: Sequence[str] = NEURODE, **variables: str) -> Iterator[Server]:
    arguments = [*command, "serve", "--no-browser", "--port", "0", *options]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, text=True, env=os.environ | variables
    ) as process:
        try:
            assert process.stdout is not None
            announced = re.search(r":(\d+)/", process.stdout.readline())
            if announced is None:
                raise RuntimeError(f"{' '.join(arguments)} did not start")
            yield Server(int(announced[1]), process.pid, process.stdout)
        finally:
            process.kill()
