"""The next user of a computer finds neither a seat nor the teacher's key."""

import pytest
from playwright.sync_api import expect

from tests.browser.hall import PHONE, bar
from tests.classroom.people import KEY

COMPUTER = {"viewport": {"width": 1366, "height": 768}}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True}


def own_device(bench):
    return bench.page.get_by_label("This is my own device")


def first_blank(bench):
    return bench.page.locator("[data-blank]").first


def answer_as(hall, bench, name):
    bench.fill("Name", name)
    expect(bar(bench)).to_contain_text(name)
    hall.host.do("POST", "assignment", {"exercise": {"generator": "hebb"}, "graded": True})
    first_blank(bench).fill("77")
    expect(bench.page.locator(".saving")).to_contain_text("1 of 16")


def new_tab(hall, beside):
    return hall.open_page("", hall.port, beside=beside)


@pytest.mark.parametrize("device", [COMPUTER, TABLET])
def test_a_seat_outlives_a_reload_and_goes_with_its_tab(hall, device):
    first = hall.scan(**device)
    answer_as(hall, first, "Student 1")
    first.page.reload()
    expect(first_blank(first)).to_have_value("77")
    token = first.page.evaluate("JSON.parse(sessionStorage['neurode.seat']).token")
    first.page.close()

    later = new_tab(hall, first)
    expect(later.button("Join the class")).to_be_visible()
    kept = later.page.evaluate("JSON.stringify(localStorage)")
    assert token not in kept
    assert "Student 1" not in kept
    later = hall.scan(beside=first)
    expect(later.field("Name")).to_have_value("")
    later.fill("Name", "Student 1")
    expect(later.notice).to_contain_text("show your lecturer")
    assert later.page.evaluate("localStorage['neurode.joining']") == "{}"
    hall.teacher.press("Board")
    hall.teacher.page.get_by_role("button", name="Allow device").click()
    expect(hall.teacher.button("Decline")).to_have_count(0)
    later.press("Join")
    expect(first_blank(later)).to_have_value("77")


@pytest.mark.parametrize("device", [PHONE, COMPUTER])
def test_a_students_own_device_keeps_the_seat_until_they_say_otherwise(hall, device):
    first = hall.scan(**device)
    expect(own_device(first)).to_be_checked(checked=device is PHONE)
    own_device(first).check()
    answer_as(hall, first, "Student 1")
    first.page.close()
    later = new_tab(hall, first)
    later.press("Exercise")
    expect(first_blank(later)).to_have_value("77")

    again = hall.scan(beside=first)
    expect(own_device(again)).to_be_checked()
    own_device(again).uncheck()
    again.press("Join", "Exercise")
    expect(first_blank(again)).to_have_value("77")
    expect(later.button("Join the class")).to_be_visible()
    expect(first_blank(later)).to_have_count(0)


@pytest.mark.parametrize(("name", "number"), [("Student 2", ""), ("Student 12", ""), ("Student 1", "2310")])
def test_a_borrowed_phone_stays_its_owners(hall, name, number):
    owner = hall.scan()
    owner.field("Student number").fill("2301")
    answer_as(hall, owner, "Student 1")
    borrower = hall.scan(beside=owner)
    borrower.field("Student number").fill(number)
    borrower.fill("Name", name)
    expect(borrower.page.locator(".exercise-head")).to_contain_text(name)
    expect(first_blank(borrower)).to_have_value("")
    borrower.page.close()
    expect(first_blank(owner)).to_have_value("77")
    expect(bar(new_tab(hall, owner))).to_contain_text("Student 1")


def test_a_phone_that_is_lent_in_its_owners_tab_goes_on_keeping_their_seat(hall):
    phone = hall.scan()
    answer_as(hall, phone, "Student 1")
    for name in ("Student 2", "Student 1"):
        phone.page.evaluate("link => { location.hash = link }", hall.link.partition("#")[2])
        phone.fill("Name", name)
        expect(phone.page.locator(".exercise-head")).to_contain_text(name)
    phone.page.close()
    expect(bar(new_tab(hall, phone))).to_contain_text("Student 1")


def test_a_teachers_homework_opens_only_with_their_key(hall):
    teacher = hall.teacher
    teacher.press("Learn", "Hebb's rule", "For a class…", "Make a link")
    link = teacher.field("Link for students").input_value()
    hall.server.do("POST", f"/assignments/{link.partition('=')[2]}/attempts", {"name": "Student 1"})
    teacher.page.close()
    later = new_tab(hall, teacher)
    assert KEY not in later.page.evaluate("JSON.stringify(localStorage)")
    later.press("Learn", "Handed out")
    expect(later.page.locator("dialog")).to_contain_text("Nothing yet")
    back = hall.open_page(f"#teacher={KEY}", hall.port, beside=teacher)
    back.press("Close", "Learn", "Handed out")
    expect(back.page.locator(".marks th")).to_contain_text("Student 1")


def test_the_teachers_key_goes_with_its_tab_unless_they_keep_it(hall):
    teacher = hall.teacher
    other_tab = new_tab(hall, teacher)
    expect(other_tab.button("Join the class")).to_be_visible()
    assert KEY not in other_tab.page.evaluate("JSON.stringify(localStorage)")
    teacher.page.evaluate("key => { location.hash = `teacher=${key}` }", KEY)
    own_device(teacher).check()
    expect(other_tab.button("Rooms")).to_be_visible()
    teacher.press("Forget the key now")
    for tab in (teacher, other_tab):
        expect(tab.button("Join the class")).to_be_visible()


def test_one_teachers_tick_does_not_keep_the_next_ones_key(hall):
    page = hall.teacher.page
    page.evaluate("localStorage['neurode.teacher'] = JSON.stringify('e'.repeat(40))")
    later = hall.open_page(f"#teacher={KEY}", hall.port, beside=hall.teacher)
    expect(own_device(later)).not_to_be_checked()
    assert KEY not in later.page.evaluate("JSON.stringify(localStorage)")


def test_the_laptop_that_serves_the_class_keeps_the_key(hall):
    page = hall.teacher.page.context.new_page()
    page.goto(f"http://127.0.0.1:{hall.port}/#teacher={KEY}")
    expect(page.get_by_label("This is my own device")).to_be_checked()
