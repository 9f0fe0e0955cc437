"""One document, trained through each interface."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import Any

import numpy as np
import psutil
from pydantic_core import from_json

import neurode
from neurode.model.base import Floats
from neurode.model.network import Network
from scripts.chromium import CLASSROOM_HOST
from scripts.local_server import NEURODE, local_server

_MOST_WEIGHTS_AS_JSON, _SECONDS_KEPT_OPEN = 1000, 60


def as_json(content: object) -> bytes:
    return json.dumps(content, default=np.ndarray.tolist).encode()


def wait_until_idle(pid: int) -> None:
    """A new server compiles or loads its kernels for a while."""
    process = psutil.Process(pid)
    while process.cpu_percent(1) > 20 or process.children():
        sleep(0.1)


class Bench:
    """A server and a folder. Python's own HTTP client adds less to a short call than httpx does."""

    def __init__(self, port: int, pid: int, folder: Path) -> None:
        self.port, self.pid, self.folder = port, pid, folder
        self._connection = HTTPConnection("127.0.0.1", port)
        self._used_at = monotonic()

    def close(self) -> None:
        self._connection.close()

    def send(self, method: str, path: str, body: bytes | None = None, **headers: str) -> tuple[int, bytes]:
        if monotonic() - self._used_at > _SECONDS_KEPT_OPEN:
            self._connection.close()  # it opens again by itself
        self._used_at = monotonic()
        self._connection.request(
            method, f"/api/v1{path}", body, {"Content-Type": "application/json"} | headers
        )
        reply = self._connection.getresponse()
        return reply.status, reply.read()

    def call(self, method: str, path: str, body: bytes | None = None, **headers: str) -> bytes:
        status, content = self.send(method, path, body, **headers)
        assert status < 300, content
        return content

    def command(self, *arguments: str | Path) -> bytes:
        return subprocess.run([*NEURODE, *arguments], check=True, capture_output=True).stdout


@contextmanager
def new_bench(*options: str, **variables: Any) -> Iterator[Bench]:
    with (
        TemporaryDirectory() as folder,
        local_server(
            "--allowed-host",
            CLASSROOM_HOST,
            *options,
            NEURODE_DATABASE_URL=f"sqlite:///{folder}/db",
            **variables,
        ) as server,
        closing(Bench(server.port, server.pid, Path(folder))) as bench,
    ):
        wait_until_idle(server.pid)
        yield bench


class Work:
    """Each way gives the trained weights. A new seed keeps the server from reusing a run's checkpoints."""

    def __init__(self, bench: Bench, written: dict[str, Any]) -> None:
        self._bench, self._written, self._seeds = bench, written, count(1)
        self._json, self._file = as_json(written), bench.folder / "work.json"
        self._file.write_bytes(self._json)
        self._id = from_json(bench.call("POST", "/networks", self._json))["id"]
        self._is_large = len(self.in_python()) > _MOST_WEIGHTS_AS_JSON

    def in_python(self) -> Floats:
        weights: Floats = neurode.fit(self._written)["weights"]
        return weights

    def when_saved(self) -> Floats:
        path, body = f"/networks/{self._id}/fit", b'{"seed": %d}' % next(self._seeds)
        if self._is_large:
            return np.asarray(
                np.load(BytesIO(self._bench.call("POST", f"{path}?format=npz", body)))["weights"]
            )
        return np.array(from_json(self._bench.call("POST", path, body))["weights"])

    def when_sent(self) -> bytes:
        return self._bench.call("POST", "/train", self._json[:-1] + b', "seed": %d}' % next(self._seeds))

    def by_command(self) -> bytes:
        return self._bench.command("train", self._file, "--json")

    def check(self, expected: Floats) -> None:
        replies = [from_json(way())["network"] for way in (self.when_sent, self.by_command)]
        read = [Network.model_validate(network).wiring.weights for network in replies]
        for weights in (self.in_python(), self.when_saved(), *read):
            np.testing.assert_allclose(weights, expected, rtol=1e-7, atol=1e-8)
