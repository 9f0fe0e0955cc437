"""Exercises, assignments, handouts and lessons over REST."""

import base64
import csv
import re
from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from xml.etree import ElementTree

import httpx
import pytest

from scripts.local_server import local_server
from tests.documents import AND, layer, lesson
from tests.teaching.students import answers_of

PERCEPTRON = {"generator": "perceptron"}


def hand_out(api, exercise=PERCEPTRON, **keys):
    made = api.post("/assignments", json={"exercise": exercise, **keys}).json()
    return f"/assignments/{made['id']}", {"Authorization": f"Bearer {made['edit_token']}"}


def begin(api, assignment, name="Student 1"):
    return f"/attempts/{api.post(f'{assignment}/attempts', json={'name': name}).json()['id']}"


def test_hints_end_in_the_worked_step(api):
    body = {
        "exercise": {"document": lesson(layer([0.1, 0.4, -0.2]), AND, "perceptron")},
        "blank": "1.weight.1",
    }
    hints = [api.post("/exercises/hint", json=body | {"stage": stage}).json() for stage in (1, 2, 9)]
    assert [re.sub("<.*?>", "", hint["lines"][-1]) for hint in hints] == [
        "wi ← wi + η(t − o)xi",
        "w1 = 0.4 + 0.1·(−1 − 1)·1",
        "w1 ← 0.4 + 0.1·(−1 − 1)·1 = 0.2",
    ]


def test_a_graded_attempt_holds_no_answers_until_they_are_released(api):
    assignment, owner = hand_out(api)
    attempt, other = begin(api, assignment), begin(api, assignment, "=1+1")
    opened = api.get(attempt).json()
    assert opened["sheet"]["rows"] != api.get(other).json()["sheet"]["rows"]
    answers = answers_of("perceptron", opened["sheet"], slip="forgot_rate")
    saved = api.patch(attempt, json={"answers": answers}).json()
    assert saved == {"answered": 36, "total": 36, "is_graded": True, "takes_answers": True}
    assert api.get(attempt).json().keys() == {*saved, "serial", "name", "sheet", "work", "time"}
    assert api.get(f"{attempt}/hint", params={"blank": "0.error"}).json()["stages"] == 1
    for path in ("key", "hint?blank=0.error&stage=2"):
        assert api.get(f"{attempt}/{path}").json()["code"] == "not_released"
    stranger = {"Authorization": "Bearer guess"}
    assert api.get(f"{assignment}/marks", headers=stranger).status_code == 403
    assert api.post(f"{assignment}/release", headers=stranger).status_code == 403

    assert api.get(f"{assignment}/marks", headers=owner).json()["slips"][0]["code"] == "forgot_rate"
    api.post(f"{assignment}/release", headers=owner).raise_for_status()
    marking, key = api.get(attempt).json()["marking"], api.get(f"{attempt}/key").json()["answers"]
    assert key == pytest.approx(answers_of("perceptron", opened["sheet"]))
    assert api.patch(attempt, json={"answers": key}).json()["code"] == "assignment_is_over"
    table = list(
        csv.reader(
            StringIO(api.get(f"{assignment}/marks?format=csv", headers=owner).content.decode("utf-8-sig"))
        )
    )
    assert [row[:4] for row in table[1:]] == [
        ["'=1+1", "", "0", "36"],
        ["Student 1", "", str(marking["score"]), "36"],
    ]
    api.delete(assignment, headers=owner).raise_for_status()
    assert api.get(attempt).status_code == 404


def test_saves_at_once_lose_no_answer(api):
    attempt = begin(api, hand_out(api, graded=False)[0])
    key = api.get(f"{attempt}/key").json()["answers"]
    with ThreadPoolExecutor(6) as pool:
        list(
            pool.map(
                lambda blank: api.patch(attempt, json={"answers": {blank: key[blank]}}).raise_for_status(),
                key,
            )
        )
    assert api.get(attempt).json()["marking"]["score"] == len(key)
    assert api.patch(attempt, json={"answers": {"9.error": 1}}).json()["code"] == "unknown_blank"


def test_worksheets_differ_and_have_their_keys(api):
    page = api.post(
        "/exercises/handout/print", json={"exercise": PERCEPTRON | {"seed": 4}, "sheets": 30}
    ).text
    sheets, keys = (
        re.findall(f'<article class="{kind}">(.*?)</article>', page, re.S) for kind in ("sheet", "key")
    )
    assert len({re.sub(r"Sheet \d+", "", each) for each in sheets}) == len(keys) == 30
    assert not any("<b>" in each for each in sheets)
    right = api.post("/exercises/key", json={"exercise": PERCEPTRON | {"seed": 4}}).json()["answers"]
    assert [float(each.replace("−", "-")) for each in re.findall("<b>(.*?)</b>", keys[0])] == pytest.approx(
        [*right.values()]
    )


def questions_of(api, exercise, **keys):
    quiz = ElementTree.fromstring(
        api.post("/exercises/handout/moodle", json={"exercise": exercise, **keys}).content
    )
    assert quiz[0].findtext("category/text").startswith("$course$/")
    return quiz[1:]


@pytest.mark.parametrize("generator", ["backprop", "lvq", "batch", "m_of_n"])
def test_moodle_would_accept_exact_and_rounded_work(api, generator):
    exercise = {"generator": generator, "seed": 3}
    first, _ = questions_of(api, exercise, sheets=2)
    sheet = api.post("/exercises/sheet", json={"exercise": exercise}).json()
    number = r"-?[0-9]+\.?[0-9]*(?:e[-+]?[0-9]+)?"
    blanks = re.findall(r"\{1:NUMERICAL:(.*?)\}", first.findtext("questiontext/text"))
    ranges = [
        [re.fullmatch(f"=({number}):({number})", each).groups() for each in blank.split("~")]
        for blank in blanks
    ]
    for habits in ({}, {"rounding": float}):
        for accepted, answer in zip(ranges, answers_of(generator, sheet, **habits).values(), strict=True):
            assert any(abs(answer - float(middle)) <= float(width) for middle, width in accepted)
            assert not any(abs(answer + 3.3 - float(middle)) <= float(width) for middle, width in accepted)
    if "diagram" in sheet:
        assert base64.b64decode(first.findtext("questiontext/file")).startswith(b"<svg")


def test_the_quiz_is_a_matching_question(api):
    [question] = questions_of(api, {"generator": "quiz"}, sheets=5)
    pairs = {each.findtext("text"): each.findtext("answer/text") for each in question.iterfind("subquestion")}
    assert (question.get("type"), len(pairs), pairs["An arrow between two cells"]) == (
        "matching",
        10,
        "synapse",
    )


def test_labels_stay_text_on_sheets(api):
    label = "<script>{1:SA:=x}"
    document = lesson(layer([0.1, 0.4, -0.2]), AND, "perceptron") | {"title": label}
    document["network"]["cells"][1]["label"] = document["network"]["cells"][-1]["label"] = label
    exercise = {"document": document, "count": 1}
    [question] = questions_of(api, exercise)
    assert "<script" not in api.post("/exercises/handout/print", json={"exercise": exercise}).text
    assert re.findall(r"<script|\{1:[A-Z]+", question.findtext("questiontext/text")) == ["{1:NUMERICAL"] * 6
    sheet = api.post("/exercises/sheet", json={"exercise": exercise}).json()
    assert not any(
        "<script" in html for html in (*sheet["rules"], *(box["html"] for box in sheet["rows"][0]["boxes"]))
    )


@pytest.mark.parametrize(
    ("path", "body", "code"),
    [
        ("sheet", {"exercise": {}}, "exercise_needs_source"),
        ("sheet", {"exercise": PERCEPTRON | {"phases": ["propagate"]}}, "nothing_to_ask"),
        ("hint", {"exercise": PERCEPTRON, "blank": "x"}, "unknown_blank"),
        ("handout/print", {"exercise": PERCEPTRON, "sheets": 10**6}, "too_many_worksheets"),
        ("handout/moodle", {"exercise": {"generator": "build_xor"}}, "design_not_in_moodle"),
    ],
)
def test_what_cannot_be_asked_is_refused(api, path, body, code):
    assert api.post(f"/exercises/{path}", json=body).json()["code"] == code


def test_the_lessons_cover_the_course_in_both_languages(api):
    listed = api.get("/lessons").json()
    points = {
        *(f"A{number}" for number in range(1, 9)),
        *(f"B{number}" for number in range(1, 10)),
        "backpropagation",
    }
    assert ({point for each in listed["lessons"] for point in each["covers"]}, listed["faults"]) == (
        points,
        [],
    )
    for summary in listed["lessons"]:
        whole = api.get(f"/lessons/{summary['id']}").json()
        texts = [step[key] for step in whole["steps"] for key in ("say", "do", "then") if key in step]
        assert all(words.keys() == {"en", "id"} for words in (whole["title"], *texts))


def test_a_lecturer_adds_a_lesson_as_a_file(tmp_path):
    own = 'title = "Gerbang é"\n[[steps]]\nsay = "Halo"\ndo = "Isi"\nopen = "and"\ngoal.answer = 0.5\n'
    with (
        local_server("--data-dir", str(tmp_path)) as server,
        httpx.Client(base_url=f"{server.url}/api/v1", timeout=120, trust_env=False) as api,
    ):
        (folder := tmp_path / "lessons").mkdir()
        (folder / "mine.TOML").write_bytes(own.replace("\n", "\r\n").encode("utf-8-sig"))
        (folder / "typo.toml").write_text(own.replace("say", "sya"), encoding="utf-8")
        (folder / "broken.toml").write_text("title = Halo")
        listed = api.get("/lessons").json()
    assert listed["lessons"][-1] == {"id": "mine", "title": "Gerbang é", "covers": [], "steps": 1}
    assert [("line 1" in fault, "sya" in fault) for fault in listed["faults"]] == [
        (True, False),
        (False, True),
    ]


def test_the_api_pages_sample_shows_its_slip(api):
    operation = api.get(api.base_url.join("/openapi.json")).json()["paths"]["/api/v1/exercises/mark"]["post"]
    [sample] = operation["requestBody"]["content"]["application/json"]["examples"].values()
    marks = api.post("/exercises/mark", json=sample["value"]).json()["marks"]
    assert marks["0.value.y"]["slips"][0]["code"] == "tie_taken_high"
