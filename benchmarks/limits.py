"""How soon input past each limit is refused, by a server whose memory is capped."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from io import BytesIO
from itertools import chain
from time import perf_counter
from typing import Any

import httpx
import psutil
import xlsxwriter

from benchmarks.classroom import KEY
from benchmarks.tasks import layered
from benchmarks.timing import duration, heading, row
from benchmarks.ways import Bench, as_json, new_bench
from neurode.settings import LIMITS
from neurode.web.access import PASS_HEADER

_HEADROOM_BYTES = 1024**3
Written = dict[str, Any]
Refusable = Iterator[tuple[str, httpx.Request]]
"""Each limit's name, and a call that is past it."""


def _bomb() -> bytes:
    with xlsxwriter.Workbook(content := BytesIO()) as workbook:
        workbook.add_worksheet().write(0, 0, 1)
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * (LIMITS.max_unpacked_bytes + 1))
    return content.getvalue()


def _too_much() -> Iterator[tuple[str, str, Written | bytes]]:
    """Each limit's name, a call's path, and its body or its file."""
    small, wide = layered([2, 3, 1], 12, 1_000_000), layered([300, 300, 1], 12, 1)
    network, over = small["network"], LIMITS.max_data_values + 1
    sensors = [{"id": f"x{number}", "kind": "sensor"} for number in range(100 * LIMITS.max_cells)]
    yield "cells", "/train", small | {"network": {"cells": sensors}}
    yield (
        "synapses",
        "/train",
        small | {"network": network | {"synapses": [{"source": "x1", "target": "y"}] * 900_000}},
    )
    yield "synapses, to build", "/build/layers", {"shape": [2000, 2000]}
    yield "data values", "/train", small | {"data": {"inputs": [[0] * 10] * (over // 10 + 1)}}
    yield "data values, as empty rows", "/train", small | {"data": {"inputs": [[]] * over}}
    yield "data values, in a file", "/data/parse", b"1,2,3,4,5,6,7,8,9,0\n" * (over // 9)
    yield "request bytes", "/train", {"title": " " * LIMITS.max_request_bytes}
    yield "file bytes", "/data/parse", b"1" * (2 * LIMITS.max_file_bytes)
    yield "unpacked bytes", "/data/parse", _bomb()
    yield "epochs", "/train", small | {"stop": {"epochs": 10**12}}
    yield "changes", "/train", small | {"changes": [{"step": step + 1} for step in range(500_000)]}
    yield "window values", "/train", layered([2, 300, 1], 300_000, 1) | {"rule": {"kind": "bptt"}}
    yield "trace size", "/train", small | {"trace": {"count": 10**7}}
    yield "explained size", "/train", wide | {"trace": {"count": 12, "explain": True}}
    yield "reply values", "/forward", {"network": network, "inputs": [[0, 0]] * 10**6}
    yield "export steps", "/export/markdown?count=1000000", small
    yield "blanks", "/exercises/sheet", {"exercise": {"document": small, "count": 5000}}
    yield "worksheets", "/exercises/handout/print", {"exercise": {"generator": "hebb"}, "sheets": 10**6}
    yield "work bytes", "/assignments", {"exercise": {"document": layered([2, 1], 100_000, 1), "count": 1}}


def _with_json(client: httpx.Client, method: str, path: str, content: Written | str) -> httpx.Request:
    body = content.encode() if isinstance(content, str) else as_json(content)
    return client.build_request(method, path, content=body, headers={"Content-Type": "application/json"})


def _on_a_call(client: httpx.Client) -> Refusable:
    for name, path, sent in _too_much():
        if isinstance(sent, bytes):
            yield name, client.build_request("POST", path, files={"file": sent})
        else:
            yield name, _with_json(client, "POST", path, sent)


def _created(client: httpx.Client, path: str, content: Written) -> str:
    return str(client.post(path, json=content).raise_for_status().json()["id"])


def _of_size(stored_bytes: int) -> str:
    """A document whose numbers take four times the room once they are written out."""
    width = 20
    rows = ",".join([f"[{','.join(['1e15'] * width)}]"] * (stored_bytes // (19 * width) + 1))
    network = as_json(layered([width, 1], 1, 1)["network"]).decode()
    return f'{{"network": {network}, "data": {{"inputs": [{rows}]}}}}'


def _one_more_stream(client: httpx.Client, name: str, request: httpx.Request, most: int) -> Refusable:
    with ExitStack() as streams:
        for _ in range(most):
            streams.callback(client.send(request, stream=True).raise_for_status().close)
        yield name, request


def _when_full(client: httpx.Client) -> Refusable:
    """What many calls use up between them."""
    small = layered([2, 3, 1], 12, 1000)
    slowly = _with_json(client, "POST", "/train/live", small | {"live": {"steps_per_second": 1}})
    yield from _one_more_stream(client, "streams", slowly, LIMITS.max_streams)
    watching = client.build_request("GET", f"/networks/{_created(client, '/networks', small)}/events")
    yield from _one_more_stream(client, "watchers", watching, LIMITS.max_watchers)

    path = f"/assignments/{_created(client, '/assignments', {'exercise': {'generator': 'hebb'}})}/attempts"
    for number in range(LIMITS.max_seats):
        _created(client, path, {"name": f"Student {number}"})
    yield "seats, at an assignment", _with_json(client, "POST", path, {"name": "One more"})

    yield "saved bytes", _with_json(client, "POST", "/networks", _of_size(LIMITS.max_saved_bytes))
    saving = _with_json(client, "POST", "/networks", _of_size(LIMITS.max_saved_bytes // 2))
    forking = f"/networks/{client.send(saving).raise_for_status().json()['id']}/fork"
    for _ in range(2 * LIMITS.max_storage_bytes // LIMITS.max_saved_bytes):
        client.post(forking)
    yield "storage bytes", saving


def _in_a_room(client: httpx.Client) -> Refusable:
    client.headers[PASS_HEADER] = KEY
    room = _created(client, "/rooms", {})
    shown = f'{{"document": {_of_size(LIMITS.max_shown_bytes)}}}'
    yield "shown bytes", _with_json(client, "PUT", f"/rooms/{room}/show", shown)
    for number in range(LIMITS.max_seats):
        client.post("/join", json={"room": room, "name": f"Student {number}"}).raise_for_status()
    yield "seats, in a room", _with_json(client, "POST", "/join", {"room": room, "name": "One more"})


def _refusals(bench: Bench, *kinds: Callable[[httpx.Client], Refusable]) -> Iterator[str]:
    server = psutil.Process(bench.pid)
    server.rlimit(psutil.RLIMIT_DATA, (cap := server.memory_info().data + _HEADROOM_BYTES, cap))
    address, unlimited = f"http://127.0.0.1:{bench.port}/api/v1", httpx.Limits()
    with httpx.Client(base_url=address, timeout=120, limits=unlimited) as client:
        for name, request in chain.from_iterable(kind(client) for kind in kinds):
            began = perf_counter()
            reply = client.send(request)
            seconds = perf_counter() - began
            is_refused = reply.is_error and reply.status_code != 500
            code = f"`{reply.json()['code']}`" if is_refused else f"none: {reply.status_code} ✗"
            yield row(name, code, duration(seconds) + (" ✗" if seconds > 1 else ""))


def table(bench: Bench) -> Iterator[str]:
    yield heading("limit", "refusal", "after")
    yield from _refusals(bench, _on_a_call, _when_full)
    with new_bench("--classroom", "--host", "127.0.0.1", NEURODE_TEACHER_KEY=KEY) as classroom:
        yield from _refusals(classroom, _in_a_room)
