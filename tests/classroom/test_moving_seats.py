"""A student changes device, and keeps one seat and one sheet."""

import pytest

from neurode.storage.keys import new_token
from tests.classroom.people import Person, refusal
from tests.teaching.students import answers_of


@pytest.fixture
def device(teacher):
    return lambda: Person(teacher.api, new_token(), teacher.room)


def join(student, name="Student", number="A11.07"):
    said = {"room": student.room, "name": name, "student_number": number, "token": student.token}
    return Person(student.api).attempt("POST", "/join", said)


def seats_of(teacher):
    return [(seat["name"], "asked_by" in seat) for seat in teacher.do("GET", "board")["seats"]]


def move(mover, teacher, refused, place=0):
    seat, params = teacher.do("GET", "board")["seats"][place], refused.json()["params"]
    return mover.attempt("POST", f"seats/{seat['id']}/move", params=params)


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
    asked = join(second, number=number)
    assert refusal(asked) == (409, "seat_is_taken")
    assert refusal(second.attempt("POST", "attempt")) == (401, "pass_needed")
    assert (seats_of(teacher), first.do("POST", "attempt")) == ([("Student", True)], sheet)
    assert refusal(move(first, teacher, asked)) == (403, "not_for_you")

    written = dict.fromkeys(
        list(answers_of("hebb", first.do("GET", f"/attempts/{sheet['id']}")["sheet"]))[:1], "7"
    )
    first.do("PATCH", f"/attempts/{sheet['id']}", {"answers": written})
    move(teacher, teacher, asked).raise_for_status()
    assert join(second, number=number).json()["student_number"] == "A11.07"
    assert seats_of(teacher) == [("Student", False)]
    assert second.do("GET", f"/attempts/{second.do('POST', 'attempt')['id']}")["work"]["answers"] == written
    assert refusal(first.attempt("GET", f"/attempts/{sheet['id']}")) == (404, "unknown_attempt")
    assert refusal(move(teacher, teacher, asked)) == (409, "seat_not_asked_for")
    assert refusal(first.attempt("POST", "attempt")) == (401, "pass_needed")


def test_the_teacher_sees_who_asks_and_can_decline(teacher, device):
    first, other = device(), device()
    join(first).raise_for_status()
    asked = join(other, "Classmate", "a1107")
    (seat,) = teacher.do("GET", "board")["seats"]
    assert seat["asked_by"] == asked.json()["params"] | {"name": "Classmate", "student_number": "a1107"}
    declining = "DELETE", f"seats/{seat['id']}/move"
    assert refusal(first.attempt(*declining, params=asked.json()["params"])) == (403, "not_for_you")
    assert refusal(teacher.attempt(*declining, params={"device": "none"})) == (409, "seat_not_asked_for")
    teacher.attempt(*declining, params=asked.json()["params"]).raise_for_status()
    assert seats_of(teacher) == [("Student", False)]
    assert refusal(move(teacher, teacher, asked)) == (409, "seat_not_asked_for")
    assert first.do("GET")["id"] == teacher.room


def test_a_moved_seat_follows_again_and_gains_the_number_that_it_lacked(teacher, device):
    first, second, classmate = device(), device(), device()
    join(first, number="").raise_for_status()
    join(classmate, "Classmate", "2").raise_for_status()
    teacher.do("POST", "assignment", {"exercise": {"generator": "hebb"}})
    first.do("PUT", "seat", {"is_following": False})

    def serial(student):
        return student.do("GET", f"/attempts/{student.do('POST', 'attempt')['id']}")["serial"]

    before = serial(first)
    move(teacher, teacher, join(second)).raise_for_status()
    assert before == serial(second) != serial(classmate)
    board = teacher.do("GET", "board")
    assert (board["seats"][0]["student_number"], board["seats"][0]["is_following"]) == ("A11.07", True)
    marks = teacher.api.get(
        f"/assignments/{board['room']['assignment']['id']}/marks",
        headers={"Authorization": f"Bearer {teacher.token}"},
    )
    assert [each["student_number"] for each in marks.json()["students"]] == ["2", "A11.07"]


def test_a_request_ends_when_its_number_gets_a_seat_of_its_own(teacher, device):
    join(first := device(), number="").raise_for_status()
    teacher.do("POST", "assignment", {"exercise": {"generator": "hebb"}})
    first.do("POST", "attempt")
    assert refusal(join(device())) == (409, "seat_is_taken")
    join(device(), "Student S").raise_for_status()
    assert seats_of(teacher) == [("Student", False), ("Student S", False)]


def test_a_classmates_number_takes_nothing_from_them(teacher, device):
    first, other = device(), device()
    join(first).raise_for_status()
    assert refusal(join(other, "Classmate")) == (409, "seat_is_taken")
    join(other, "Classmate", "A11.08").raise_for_status()
    join(device(), "Student", "A11.09").raise_for_status()
    assert seats_of(teacher) == [("Student", False), ("Classmate", False), ("Student (2)", False)]
    assert first.do("GET")["id"] == teacher.room


@pytest.mark.parametrize("number", ["A11.07", ""])
@pytest.mark.parametrize("switch", ["is_locked", "is_closed"])
def test_in_a_shut_room_every_move_needs_consent(teacher, device, switch, number):
    join(device(), number=number).raise_for_status()
    teacher.do("PATCH", "", {switch: True})
    asked = join(second := device(), number=number)
    assert refusal(asked) == (409, "seat_is_taken")
    move(teacher, teacher, asked).raise_for_status()
    assert join(second, number=number).json()["name"] == "Student"


def test_consent_for_one_device_admits_no_other(teacher, device):
    join(device()).raise_for_status()
    teacher.do("PATCH", "", {"is_locked": True})
    asked = join(device())
    others = (join(device(), "Classmate") for _ in range(3))
    assert any(other.json()["params"] != asked.json()["params"] for other in others)
    assert refusal(move(teacher, teacher, asked)) == (409, "seat_not_asked_for")


def test_without_numbers_the_teacher_chooses_among_namesakes(teacher, device):
    first, second, third = device(), device(), device()
    for student in (first, second):
        join(student, number="").raise_for_status()
    teacher.do("POST", "assignment", {"exercise": {"generator": "hebb"}})
    second.do("POST", "attempt")
    asked = join(third, number="")
    assert seats_of(teacher) == [("Student", True), ("Student (2)", True)]
    move(teacher, teacher, asked, place=1).raise_for_status()
    assert join(third, number="").json()["name"] == "Student (2)"
    assert seats_of(teacher) == [("Student", False), ("Student (2)", False)]
