"""Follow, ask and assign, over REST."""

import csv
import io
import json

import openpyxl
import pytest

from neurode.web.samples import EXAMPLE_3, XOR
from tests.classroom.people import refusal

# The course's Example 3: after its second step, w0 is 0.2.
W0_AFTER_STEP_2 = {"exercise": {"document": EXAMPLE_3, "start": 1, "given": 3}}
HOSTILE_NAMES = ["=1+1", "<img src=x onerror=alert(1)>", "@SUM(A1)", "+62 812"]


def seats_of(teacher):
    return {seat["name"]: seat for seat in teacher.do("GET", "board")["seats"]}


def test_a_follower_gets_the_teachers_document_and_each_step(teacher, student):
    with student.listening() as until:
        assert until()["document"] is None
        teacher.do("PUT", "show", {"document": EXAMPLE_3, "step": 1})
        first = until(lambda room: room["document"])
        teacher.do("PUT", "show", {"step": 2, "part": {"by": "phase", "count": 1}})
        second = until(lambda room: room["place"]["step"] == 2)
    assert (first["document"], second["place"]["part"]) == (second["document"], {"by": "phase", "count": 1})
    assert student.do("GET", "document") == EXAMPLE_3
    with teacher.admit("Latecomer").listening() as until:
        assert until() == second


def test_a_student_breaks_away_and_is_called_back(teacher, student):
    student.do("PUT", "seat", {"is_following": False, "document": XOR})
    seat = seats_of(teacher)["Student 1"]
    assert (seat["is_following"], teacher.do("GET", f"seats/{seat['id']}/document")) == (False, XOR)
    teacher.do("POST", "call")
    assert (seats_of(teacher)["Student 1"]["is_following"], student.do("GET")["calls"]) == (True, 1)


@pytest.mark.parametrize("typed", [str.lower, lambda code: f" {code[:3]}-{code[3:]} "])
def test_a_code_is_read_as_it_is_typed(stranger, teacher, typed):
    code = typed(teacher.do("GET", "board")["code"])
    assert stranger.do("POST", "/join", {"room": code, "name": "A"})["room"] == teacher.room


def test_a_join_that_is_sent_again_takes_one_seat_and_a_namesake_takes_another(stranger, teacher):
    joining = {"room": teacher.room, "name": "Student", "token": teacher.room * 2}
    assert stranger.do("POST", "/join", joining) == stranger.do("POST", "/join", joining)
    teacher.admit(" student ")
    assert list(seats_of(teacher)) == ["Student", "student (2)"]


def test_a_question_hides_its_answer_until_it_is_revealed(teacher, student):
    teacher.do("PUT", "show", {"document": EXAMPLE_3, "step": 1})
    teacher.do("PUT", "question", W0_AFTER_STEP_2)
    room, asked = student.do("GET"), student.do("GET", "question")
    assert (room["document"], room["place"], set(asked)) == (None, None, {"number", "sheet", "own"})
    assert room["question"] == {"number": 1, "is_revealed": False}
    assert refusal(student.attempt("GET", "document")) == (404, "nothing_shown")

    for text in ("7", "7", "0,2"):
        student.do("PUT", "answer", {"question": 1, "answer": text})
    for name, text in (("B", "1/5"), ("C", "−0.2")):
        teacher.admit(name).do("PUT", "answer", {"question": 1, "answer": text})
    assert refusal(student.attempt("PUT", "answer", {"question": 1, "answer": "?"}))[1] == "answer_unreadable"
    assert teacher.do("GET", "board")["histogram"] == [
        {"value": -0.2, "count": 1},
        {"value": 0.2, "count": 2},
    ]

    teacher.do("POST", "question/reveal")
    revealed = student.do("GET", "question")
    assert (revealed["own"], [bar["is_right"] for bar in revealed["histogram"]]) == ("0,2", [False, True])
    assert refusal(student.attempt("PUT", "answer", {"question": 1, "answer": "1"}))[1] == "question_is_over"

    teacher.do("PUT", "question", W0_AFTER_STEP_2)
    assert (teacher.do("GET", "board")["histogram"], student.do("GET", "question")["own"]) == ([], None)


def test_the_board_is_live(teacher, student):
    teacher.do("PUT", "question", W0_AFTER_STEP_2)
    with teacher.listening("board/events") as until:
        until()
        student.do("PUT", "answer", {"question": 1, "answer": "3"})
        assert until(beats=0)["histogram"] == [{"value": 3, "count": 1}]


@pytest.mark.parametrize(
    ("generator", "english", "indonesian"), [("hebb", "example 1", "contoh 1"), ("m_of_n", "true", "benar")]
)
def test_the_first_mistake_is_named_in_the_teachers_language(
    teacher, student, generator, english, indonesian
):
    teacher.do("POST", "assignment", {"exercise": {"generator": generator}})
    own, assignment = student.do("POST", "attempt")["id"], student.do("GET")["assignment"]["id"]
    rows = student.do("GET", f"/attempts/{own}")["sheet"]["rows"]
    blank = next(box["id"] for row in rows for box in row["boxes"] if box.get("id"))
    student.do("PATCH", f"/attempts/{own}?language=id", {"answers": {blank: "77"}})
    for language, words in ("en", english), ("id", indonesian):
        headers = {"Accept-Language": language, "Authorization": f"Bearer {teacher.token}"}
        assert words in teacher.do("GET", "board", headers=headers)["seats"][0]["progress"]["first_wrong"]
        [marks] = teacher.do("GET", f"/assignments/{assignment}/marks", headers=headers)["students"]
        assert words in marks["first_wrong"]


def test_an_assignment_gives_each_student_other_numbers_and_holds_its_answers_back(teacher, student):
    teacher.do("POST", "assignment", {"exercise": {"generator": "perceptron"}})
    own, others = (each.do("POST", "attempt")["id"] for each in (student, teacher.admit("B")))
    assert student.do("POST", "attempt")["id"] == own
    sheets = [student.do("GET", f"/attempts/{each}")["sheet"] for each in (own, others)]
    assert sheets[0] != sheets[1]
    blank = next(box["id"] for row in sheets[0]["rows"] for box in row["boxes"] if box.get("id"))
    assert not student.do("PATCH", f"/attempts/{own}", {"answers": {blank: "77"}}).get("marking")
    assert refusal(student.attempt("GET", f"/attempts/{own}/key")) == (403, "not_released")
    progress = seats_of(teacher)["Student 1"]["progress"]
    assert (progress["answered"], progress["score"], bool(progress["first_wrong"])) == (1, 0, True)

    assignment = student.do("GET")["assignment"]["id"]
    assert student.as_owner("POST", f"/assignments/{assignment}/release").status_code == 403
    assert student.as_owner("GET", f"/assignments/{assignment}/marks").status_code == 403
    assert student.attempt("POST", f"/assignments/{assignment}/attempts", {"name": "X"}).status_code == 409
    with student.listening() as until:
        until()
        teacher.as_owner("POST", f"/assignments/{assignment}/release").raise_for_status()
        until(lambda room: room["assignment"]["is_released"], beats=0)
    assert blank in json.dumps(student.do("GET", f"/attempts/{own}/key"))


def test_names_stay_text_in_the_marks(teacher):
    teacher.do("POST", "assignment", {"exercise": {"generator": "hebb"}})
    for name in HOSTILE_NAMES:
        teacher.admit(name).do("POST", "attempt")
    path = f"/assignments/{teacher.do('GET')['assignment']['id']}/marks"
    workbook, text = (teacher.as_owner("GET", path, params={"format": each}) for each in ("xlsx", "csv"))
    cells = openpyxl.load_workbook(io.BytesIO(workbook.content)).active["A"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in HOSTILE_NAMES}
    names = [row[0] for row in csv.reader(io.StringIO(text.content.decode("utf-8-sig")))][1:]
    assert {name.removeprefix("'") for name in names} == set(HOSTILE_NAMES)
    assert not any(name.startswith(("=", "@", "+")) for name in names)


def test_a_room_is_locked_closed_and_deleted(stranger, teacher, student):
    joining = {"room": teacher.room, "name": "Latecomer"}
    teacher.do("POST", "assignment", {"exercise": {"generator": "hebb"}})
    attempt = f"/attempts/{student.do('POST', 'attempt')['id']}"
    teacher.do("PATCH", "", {"is_locked": True})
    assert refusal(stranger.attempt("POST", "/join", joining)) == (409, "room_is_locked")
    student.do("PATCH", attempt, {"answers": {}})

    teacher.do("PATCH", "", {"is_closed": True})
    assert refusal(student.attempt("PATCH", attempt, {"answers": {}})) == (409, "assignment_is_over")
    assert refusal(teacher.attempt("PUT", "show", {})) == (409, "room_is_closed")
    assert list(seats_of(teacher)) == ["Student 1"]

    with student.listening() as until:
        until()
        teacher.do("DELETE")
        until(name="removed", beats=0)
    assert [student.attempt("GET", path).status_code for path in ("", attempt)] == [401, 404]


def test_a_removed_student_is_told_and_shut_out(teacher, student):
    with student.listening() as until, teacher.admit("B").listening() as others:
        until()
        teacher.do("DELETE", f"seats/{seats_of(teacher)['Student 1']['id']}")
        until(name="removed", beats=0)
        teacher.do("POST", "call")
        others(lambda room: room["calls"] == 1, name="room")
    assert (refusal(student.attempt("GET")), list(seats_of(teacher))) == ((401, "pass_needed"), ["B"])


def test_an_earlier_exercise_can_be_reopened_and_its_marks_list_who_never_began(teacher, student):
    teacher.do("PUT", "question", W0_AFTER_STEP_2)
    teacher.do("POST", "assignment", {"exercise": {"generator": "hebb"}})
    begun, absent = student.do("POST", "attempt"), teacher.admit("Absent")
    teacher.do("POST", "assignment", {"exercise": {"generator": "som"}, "graded": False})
    room = student.do("GET")
    first = {"assignment": room["assignments"][0]["id"]}
    assert (room["question"], student.do("POST", "attempt", params=first)) == (None, begun)
    assert refusal(absent.attempt("POST", "attempt", params=first)) == (409, "assignment_is_over")
    marks = teacher.as_owner("GET", f"/assignments/{first['assignment']}/marks", params={"format": "csv"})
    assert [line.split(",")[:3] for line in marks.text.splitlines()[1:]] == [
        ["Student 1", "", "0"],
        ["Absent", "", ""],
    ]
    outsider = teacher.open_room().admit("Of another room")
    assert refusal(outsider.attempt("POST", "attempt", params=first)) == (404, "unknown_assignment")
    teacher.do("PATCH", "", {"is_exam": True})
    assert student.do("GET")["assignment"] is None


def test_a_control_character_in_a_title_harms_no_room(teacher, student):
    teacher.do("PATCH", "", {"title": "A\0B"})
    teacher.do("POST", "assignment", {"exercise": {"document": EXAMPLE_3 | {"title": "C\0D"}}})
    assert "\\u0000" not in json.dumps(teacher.do("GET", "board"))
    assert student.do("POST", "/train", EXAMPLE_3)["steps"] == 6
