"""Worked examples from lectures and textbooks, through the REST API."""

import json
from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parent.parent / "cases").glob("*.json"))


def assert_holds(expected, actual, where):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(value, actual[key], f"{where}.{key}")
    elif isinstance(expected, list):
        for index, pair in enumerate(zip(expected, actual, strict=True)):
            assert_holds(*pair, f"{where}[{index}]")
    elif isinstance(expected, str):
        assert actual == expected, where
    else:
        assert actual == pytest.approx(expected, rel=1e-9, abs=1e-9), where


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(api, path):
    case = json.loads(path.read_bytes())
    reply = api.post(case["path"].removeprefix("/api/v1"), json=case["request"])
    assert_holds(case["expect"], reply.raise_for_status().json(), "reply")
