"""A student changes device, and keeps one seat and one sheet."""

import pytest

from neurode.storage.keys import new_token
from tests.classroom.people import Person, refusal


@pytest.fixture
def device(teacher):
    return lambda: Person(teacher.api, new_token(), teacher.room)


def join(student, name="Student", number="A11.07"):
    said = {"room": student.room, "name": name, "student_number": number, "token": student.token}
    return Person(student.api).attempt("POST", "/join", said)


def seats_of(teacher):
    return [(seat["name"], seat["is_asked_for"]) for seat in teacher.do("GET", "board")["seats"]]


def move_first_seat(mover, teacher):
    return mover.attempt("POST", f"seats/{teacher.do('GET', 'board')['seats'][0]['id']}/move")


def test_a_seat_without_a_sheet_follows_the_name_and_number(teacher, device):
    first, second = device(), device()
    join(first).raise_for_status()
    with first.listening() as until:
        until()
        join(second, "student", "a1107").raise_for_status()
        until(name="removed")
    assert seats_of(teacher) == [("Student", False)]
    assert refusal(first.attempt("GET")) == (401, "pass_needed")
    with second.listening() as until:
        assert until(name="room")["id"] == teacher.room


@pytest.mark.parametrize("number", ["A11.07", ""])
def test_a_sheet_moves_only_with_the_teachers_consent(teacher, device, number):
    first, second = device(), device()
    join(first).raise_for_status()
    teacher.do("POST", "assignment", {"exercise": {"generator": "hebb"}})
    sheet = first.do("POST", "attempt")
    teacher.do("PATCH", "", {"is_locked": True})
    assert refusal(move_first_seat(teacher, teacher)) == (409, "seat_not_asked_for")

    assert refusal(join(second, number=number)) == (409, "seat_is_taken")
    assert refusal(second.attempt("POST", "attempt")) == (401, "pass_needed")
    assert (seats_of(teacher), first.do("POST", "attempt")) == ([("Student", True)], sheet)
    assert refusal(move_first_seat(first, teacher)) == (403, "not_for_you")

    move_first_seat(teacher, teacher).raise_for_status()
    assert join(second, number=number).json()["student_number"] == "A11.07"
    assert (seats_of(teacher), second.do("POST", "attempt")) == ([("Student", False)], sheet)
    assert refusal(first.attempt("POST", "attempt")) == (401, "pass_needed")


def test_a_classmates_number_takes_nothing_from_them(teacher, device):
    first, other = device(), device()
    join(first).raise_for_status()
    assert refusal(join(other, "Classmate")) == (409, "seat_is_taken")
    join(other, "Classmate", "A11.08").raise_for_status()
    join(device(), "Student", "A11.09").raise_for_status()
    assert seats_of(teacher) == [("Student", False), ("Classmate", False), ("Student (2)", False)]
    assert first.do("GET")["id"] == teacher.room


def test_in_a_locked_room_every_move_needs_consent(teacher, device):
    join(device()).raise_for_status()
    teacher.do("PATCH", "", {"is_locked": True})
    assert refusal(join(device())) == (409, "seat_is_taken")
