"""A student comes back to their homework, and nobody else gets in."""

import io
from itertools import permutations
from time import time
from types import SimpleNamespace

import openpyxl
import pytest

from neurode.teaching.attempts import DatedWork, as_bytes, with_changes, work_of
from tests.teaching.students import answers_of


@pytest.fixture
def homework(api):
    made = api.post("/assignments", json={"exercise": {"generator": "hebb"}}).json()
    return f"/assignments/{made['id']}", {"Authorization": f"Bearer {made['edit_token']}"}


@pytest.fixture
def begin(api, homework):
    def begin(name, number="", pin="2580"):
        said = {"name": name, "student_number": number, "pin": pin}
        reply = api.post(f"{homework[0]}/attempts", json=said).json()
        return reply.get("id") or reply["code"]

    return begin


@pytest.mark.parametrize(
    ("name", "number"), [("Student One", "A11.07"), ("S. One", " a11 07"), ("student  one", "")]
)
def test_the_number_or_else_the_name_finds_the_attempt(begin, name, number):
    first = begin("Student One", "A11.07")
    assert [begin(name, number, pin) for pin in ("2580", "2581", None)] == [first, "wrong_pin", "wrong_pin"]


def test_a_mistyped_number_begins_no_second_sheet_and_a_namesake_can_begin(begin):
    first = begin("Student", "12")
    assert [begin("Student", "21", pin) for pin in ("2580", "0000")] == ["name_is_taken"] * 2
    namesake = begin("Student B", "21")
    assert [begin("Student", "12", "2580 "), begin("Student", "21")] == [first, namesake]
    assert first != namesake


def test_a_dash_is_nobodys_number(begin):
    assert begin("Student 1", "-") != begin("Student 2", "-")


def test_after_the_release_one_can_return_but_not_begin(api, homework, begin):
    first = begin("Student 1")
    api.post(f"{homework[0]}/release", headers=homework[1]).raise_for_status()
    assert [begin("Student 1"), begin("Student 2")] == [first, "assignment_is_over"]


def test_guessing_is_slowed_for_that_student_alone(begin):
    first, other = begin("Student 1", "01"), begin("Student 2", "02")
    assert {begin("Student 1", "01") for _ in range(15)} == {first}
    guesses = [begin(f"Guesser {number}", "01", f"{number:04}") for number in range(13)]
    assert (guesses[:10], guesses[-1]) == (["wrong_pin"] * 10, "too_many_wrong_pins")
    assert begin("Student 2", "02") == other


def test_the_marks_keep_a_student_number_as_text(api, homework, begin):
    begin("Student 1", "0072301234567890123")
    workbook = api.get(f"{homework[0]}/marks?format=xlsx", headers=homework[1]).content
    rows = openpyxl.load_workbook(io.BytesIO(workbook)).active.values
    assert [row[:3] for row in rows] == [
        ("Name", "Student number", "Score"),
        ("Student 1", "0072301234567890123", 0),
    ]


def test_what_was_written_last_counts_in_whatever_order_it_arrives(api, begin):
    for number, order in enumerate(permutations([-30, -20, -10])):
        attempt = f"/attempts/{begin(f'Student {number}')}"
        opened = api.get(attempt).json()
        blank, other = list(answers_of("hebb", opened["sheet"]))[:2]
        for ago in order:
            times = {blank: opened["time"] + ago, other: opened["time"] - 40 - ago}
            api.patch(
                attempt, json={"answers": {blank: ago, other: ago}, "made_at": times}
            ).raise_for_status()
        assert api.get(attempt).json()["work"]["answers"] == {blank: -10, other: -30}


@pytest.mark.parametrize(
    ("stored_ago", "made_ago", "wins"),
    [
        (10, 20, False),
        (10, 10, True),
        (0, None, True),
        (-3600, 1, True),
        (-3600, None, True),
        (10, -1e9, True),
    ],
)
def test_no_wrong_clock_locks_a_blank_or_a_design(stored_ago, made_ago, wins):
    def work(text, ago):
        times = {} if ago is None else {"a": now - ago, "network": now - ago}
        network = {"cells": [{"id": text, "kind": "sensor"}]}
        return DatedWork.model_validate({"answers": {"a": text}, "network": network, "made_at": times})

    now = time()
    stored = work_of(SimpleNamespace(work=as_bytes(work("old", stored_ago))))
    after = with_changes(stored, work("new", made_ago))
    assert {after.answers["a"], *after.network.ids} == {"new" if wins else "old"}
    assert max(after.made_at.values()) <= time()
