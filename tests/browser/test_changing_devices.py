"""In a room, phones die, lose the Wi-Fi and are passed on."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.hall import bar, predict
from tests.browser.studying import do, fill_in


def blank(phone, place=0):
    return phone.page.locator("[data-blank]").nth(place)


def ask_for_seat(phone, name="Student 1"):
    phone.fill("Name", name)
    expect(phone.notice).to_contain_text("show your lecturer")
    return re.search(r"device \d{4}", phone.notice.text_content())[0]


def join_by_code(hall, phone):
    phone.press("Join the class")
    phone.field("Code").fill(hall.code.lower())


def at_a_sheet(hall, generator="hebb", on_their_own=False):
    phone = hall.join("Student 1")
    if on_their_own:
        phone.press("Try it myself")
    hall.host.do("POST", "assignment", {"exercise": {"generator": generator}, "graded": True})
    hall.teacher.press("Board")
    expect(phone.page.locator("[data-blank], .truth tbody tr").first).to_be_visible()
    return phone


def lose_wifi_and_answer(phone, *answers):
    phone.page.context.set_offline(True)
    fill_in(phone, answers)
    expect(phone.page.locator(".saving")).to_contain_text("Your answers stay on this device")


def expect_answered(hall, count):
    expect(hall.teacher.page.locator(".seats li")).to_contain_text(f"{count} answered")


def test_a_student_whose_phone_dies_goes_on_from_another(hall):
    first = at_a_sheet(hall)
    blank(first).fill("77")
    expect_answered(hall, "1 of 16")
    expect(bar(hall.teacher)).to_have_text("1 here, 0 following")
    second = hall.scan()
    hall.teacher.press("Allow " + ask_for_seat(second))
    expect(first.notice).to_contain_text("no longer in the room")
    expect(first.page.locator(".exercise")).to_have_count(0)
    second.page.reload()
    join_by_code(hall, second)
    second.fill("Name", "student 1")
    expect(blank(second)).to_have_value("77")


def test_the_teacher_is_told_who_asks_and_can_decline(hall):
    owner, other, questions = hall.scan(), hall.scan(), []
    for phone in (owner, other):
        phone.field("Student number").fill("2301")
    owner.fill("Name", "Student 1")
    expect(bar(hall.teacher)).to_have_text("1 here, 1 following")
    device = ask_for_seat(other, "Student 2")
    hall.teacher.page.expose_function("note", questions.append)
    hall.teacher.page.evaluate("() => { window.confirm = (question) => void note(question) }")
    hall.teacher.press("Board")
    hall.teacher.page.get_by_label("Hide names").check()
    hall.teacher.press(f"Allow {device}", "Decline")
    expect(hall.teacher.button(f"Allow {device}")).to_have_count(0)
    for fact in ("Does Student 1 · 2301 have", "asks as Student 2 · 2301", "connected moments ago"):
        assert fact in questions[0]
    expect(bar(owner)).to_contain_text("following")


def test_answers_that_come_too_late_are_shown_and_count_if_the_room_opens_again(hall):
    phone = at_a_sheet(hall)
    lose_wifi_and_answer(phone, "71", "72")
    hall.host.do("PATCH", "", {"is_closed": True})
    phone.page.context.set_offline(False)
    expect(phone.page.locator(".too-late b")).to_have_text(["71", "72"])
    expect(blank(phone)).to_have_value("")
    phone.page.reload()
    expect(phone.page.locator(".too-late b")).to_have_text(["71", "72"])
    hall.host.do("PATCH", "", {"is_closed": False})
    expect(blank(phone, 1)).to_have_value("72")
    expect_answered(hall, "2 of 16")
    expect(phone.page.locator(".too-late")).to_have_count(0)


def test_unsent_answers_wait_on_a_device_until_it_has_the_seat_again(hall):
    first = at_a_sheet(hall)
    lose_wifi_and_answer(first, "71", "72")
    second = hall.scan()
    hall.teacher.press("Allow " + ask_for_seat(second))
    expect(hall.teacher.button("Decline")).to_have_count(0)
    second.press("Join")
    blank(second).fill("81")
    expect_answered(hall, "1 of 16")
    first.page.context.set_offline(False)
    first.page.wait_for_function("() => localStorage['neurode.unsent'] === '{}'")
    join_by_code(hall, first)
    hall.teacher.press("Allow " + ask_for_seat(first))
    expect(second.notice).to_contain_text("no longer in the room")
    first.press("Join")
    expect_answered(hall, "2 of 16")
    expect(blank(first)).to_have_value("81")
    expect(blank(first, 1)).to_have_value("72")


def test_the_next_student_at_a_device_has_nothing_of_the_last_ones(hall):
    phone = at_a_sheet(hall, "build_gate")
    do(phone, {}, "weigh", "7", "3")
    expect_answered(hall, "1 of 1")
    hall.host.do("DELETE", "assignment")
    hall.host.do("PUT", "question", {"exercise": {"generator": "hebb"}})
    predict(phone, "0,2")
    expect(phone.page.get_by_text("Received: 0,2")).to_be_visible()

    phone.page.evaluate("link => { location.hash = link }", hall.link.partition("#")[2])
    phone.fill("Name", "Student 2")
    expect(bar(phone)).to_contain_text("Student 2")
    expect(phone.page.locator(".question input")).to_have_value("")
    expect(phone.page.get_by_text("Received")).to_have_count(0)
    hall.host.do("DELETE", "question")
    expect(phone.page.locator(".question")).to_have_count(0)
    phone.press("Try it myself")
    while True:
        assert "Build a gate" not in phone.page.title() + phone.page.evaluate("sessionStorage['neurode.tab']")
        if phone.button("Undo").is_disabled():
            break
        phone.press("Undo")


def test_one_undo_too_many_does_not_leave_a_design(hall):
    phone = at_a_sheet(hall, "build_gate")
    do(phone, {}, "weigh", "7")
    phone.press("Undo")
    expect(phone.button("Undo")).to_be_disabled()
    phone.page.keyboard.press("ControlOrMeta+Z")
    phone.expect_weights("0", "0", "0")
    expect(phone.button("Hand in")).to_be_visible()


def test_one_who_joins_after_the_marks_are_out_just_follows(hall):
    hall.host.do("POST", "assignment", {"exercise": {"generator": "hebb"}, "graded": True})
    hall.host.as_owner(
        "POST", f"/assignments/{hall.host.do('GET')['assignment']['id']}/release"
    ).raise_for_status()
    phone = hall.join("Student 1")
    hall.teacher.press("Step")
    phone.expect_step(1)
    expect(phone.notice).to_have_text("")


def test_after_the_end_the_design_on_show_is_the_one_that_is_marked(hall):
    phone = at_a_sheet(hall, "build_gate")
    do(phone, {}, "weigh", "1", "2")
    phone.page.wait_for_function("() => localStorage['neurode.unsent'] === '{}'")
    phone.page.context.set_offline(True)
    do(phone, {}, "weigh", "5")
    hall.host.do("DELETE", "assignment")
    phone.page.context.set_offline(False)
    expect(phone.page.locator(".coach")).to_contain_text("is over. Your last changes arrived after the end")
    phone.expect_weights("1", "2", "0")
    phone.page.reload()
    expect(phone.page.locator(".coach")).to_contain_text("is over")
    phone.expect_weights("1", "2", "0")


@pytest.mark.parametrize("leaves_guide", [None, "before the end", "after the end"])
def test_an_edit_after_the_end_is_the_students_own_work(hall, leaves_guide):
    phone = at_a_sheet(hall, "build_gate", on_their_own=bool(leaves_guide))
    do(phone, {}, "weigh", "1", "2")
    expect_answered(hall, "1 of 1")
    phone.page.wait_for_function("() => localStorage['neurode.unsent'] === '{}'")
    if leaves_guide == "before the end":
        phone.press("To the workbench")
    hall.host.do("PATCH", "", {"is_closed": True})
    expect(bar(phone)).to_contain_text("Closed")
    if leaves_guide != "before the end":
        expect(phone.page.locator(".coach")).to_contain_text("is over")
    if leaves_guide == "after the end":
        phone.press("To the workbench")
    do(phone, {}, "weigh", "9")
    expect(phone.page.locator(".coach")).to_have_count(0)
    hall.host.do("PATCH", "", {"is_closed": False})
    phone.press("Exercise")
    expect(phone.button("Hand in")).to_be_enabled()
    phone.expect_weights("1", "2", "0")

    hall.host.do("DELETE")
    expect(phone.notice).to_contain_text("no longer in the room")
    phone.expect_weights("9", "2", "0")
    hall.open_page("", hall.port, beside=phone).expect_weights("9", "2", "0")


def test_the_link_asks_who_is_there_even_during_an_exam(hall):
    first = at_a_sheet(hall)
    blank(first).fill("77")
    expect_answered(hall, "1 of 16")
    hall.host.do("PATCH", "", {"is_exam": True})
    first.page.close()
    second = hall.scan(beside=first)
    expect(bar(second)).to_contain_text("Exam")
    second.page.wait_for_timeout(1000)  # in which the first student's sheet must not open
    expect(blank(second)).to_have_count(0)
    second.fill("Name", "Student 2")
    expect(second.page.locator(".exercise-head")).to_contain_text("Student 2")
    expect(blank(second)).to_have_value("")

    second.page.on("dialog", lambda dialog: dialog.accept())
    second.press("Leave the room")
    assert "Student 2" not in second.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    expect(hall.scan(beside=second).field("Name")).to_have_value("Student 1")  # whose phone it is
