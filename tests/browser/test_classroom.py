"""A lesson in a room."""

import io
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.hall import bar, predict
from tests.classroom.people import KEY

HOSTILE_NAME = "<img src=x onerror=alert(1)>"
AFTER_RESTART_MS = 90_000


def test_a_lesson_goes_on_through_a_server_kill(hall):
    teacher = hall.teacher
    assert KEY not in teacher.page.url
    phones = first, second, third = (
        hall.join("Student 1"),
        hall.join("Student 2", True),
        hall.join(HOSTILE_NAME),
    )
    expect(bar(teacher)).to_have_text("3 here, 3 following")

    teacher.open_example("Example 3: perceptron rule")
    teacher.press("Step")
    for phone in phones:
        phone.expect_step(1)

    second.press("Step")
    third.press("Try it myself")
    expect(bar(teacher)).to_have_text("3 here, 1 following")
    teacher.press("Back")
    first.expect_step(0)
    second.expect_step(2)
    second.expect_weights("0.2", "0", "−0.2", "−0.2")
    second.press("Follow again")
    second.expect_step(0)
    teacher.press("Step", "Call back")
    third.expect_step(1)

    teacher.press("Ask…")
    teacher.page.locator("dialog section .actions button").nth(3).click()
    predict(first, "0,2")
    expect(first.page.get_by_text("Received: 0,2")).to_be_visible()
    expect(teacher.page.locator(".histogram li")).to_have_text(["0.21"])

    hall.server.kill_server()
    expect(bar(second)).to_contain_text("Connecting")
    predict(second, "1/5")
    expect(second.page.get_by_text("Sending")).to_be_visible()
    hall.restart()
    expect(second.page.get_by_text("Received: 1/5")).to_be_visible(timeout=AFTER_RESTART_MS)
    for bench in (first, teacher):
        bench.page.reload()
    expect(first.page.get_by_text("Received: 0,2")).to_be_visible()
    predict(third, "-0.2")
    expect(teacher.page.locator(".histogram li")).to_have_text(["−0.21", "0.22"])

    teacher.press("Reveal")
    expect(third.page.locator(".histogram .is-right")).to_have_text("0.2 ✓2")
    teacher.press("Go on")
    for bench in (teacher, *phones):
        bench.expect_step(2)
        bench.expect_weights("0.2", "0", "−0.2", "−0.2")

    third.page.context.set_offline(True)
    teacher.press("Step")
    first.expect_step(3)
    third.page.context.set_offline(False)
    third.expect_step(3)
    expect(bar(teacher)).to_have_text("3 here, 3 following")


def test_an_exam_is_sat_marked_and_deleted(hall):
    teacher, phone, other = hall.teacher, hall.join(HOSTILE_NAME), hall.join("Student 2")
    seats = teacher.page.locator(".seats li")
    teacher.open_example("Example 3: perceptron rule")
    phone.expect_weights("0", "0", "0", "0")
    phone.click("weight 0")
    phone.type("7")
    expect(bar(teacher)).to_have_text("2 here, 1 following")
    teacher.press("Board")
    expect(seats.locator("b")).to_have_text([HOSTILE_NAME, "Student 2"])
    teacher.page.get_by_label("Hide names").check()
    teacher.press("Show the network of Student 1")
    other.expect_weights("7", "0", "0", "0")
    expect(teacher.page).to_have_title("Student 1 · Neurode")

    teacher.press("Board")
    teacher.page.get_by_label("Exam mode").click()
    expect(phone.page.get_by_text("The workbench is closed for now")).to_be_visible()
    teacher.page.keyboard.press("Escape")
    teacher.press("Assign…", "Hand out")
    phone.page.locator(".exercise input").first.fill("77")
    expect(seats.first).to_contain_text("1 of")
    expect(seats.first).not_to_contain_text("right")
    expect(phone.button("Hint")).to_have_count(0)
    teacher.page.get_by_label("Show marks").check()
    expect(seats.first).to_contain_text("0 right · 1 of")
    phone.page.reload()
    expect(phone.page.locator(".exercise input").first).to_have_value("77")
    expect(phone.notice).to_have_text("")

    with teacher.page.expect_download() as download:
        teacher.page.get_by_role("button", name="xlsx").click()
    sheet = openpyxl.load_workbook(io.BytesIO(Path(download.value.path()).read_bytes())).active
    assert {cell.value for cell in sheet["A"][1:]} == {HOSTILE_NAME, "Student 2"}

    teacher.press("Remove Student 2")
    expect(other.notice).to_contain_text("no longer in the room")
    teacher.press("Delete the room")
    expect(phone.notice).to_contain_text("no longer in the room")
    expect(phone.button("Join the class")).to_be_visible()


def test_work_is_as_it_was_after_an_exam_and_a_reload(hall):
    phone = hall.join("Student 1")
    phone.click("weight 0")
    phone.type("7")
    hall.teacher.press("Board")
    hall.teacher.page.get_by_label("Exam mode").click()
    expect(bar(phone)).to_contain_text("Exam")
    phone.page.reload()
    expect(phone.page.get_by_text("The workbench is closed for now")).to_be_visible()
    hall.teacher.page.get_by_label("Exam mode").click()
    phone.expect_weights("7", "0.4", "−0.2")
    expect(phone.status).to_contain_text("step 0 of", timeout=AFTER_RESTART_MS)


@pytest.mark.parametrize("label", ["Exam mode", "Lock the room"])
def test_a_switch_stays_as_it_was_set_while_the_server_has_not_heard_of_it(hall, label):
    teacher, held = hall.teacher, []
    host = hall.host
    teacher.press("Board")
    switch = teacher.page.get_by_label(label)
    teacher.page.route("**/rooms/*", lambda route, _: held.append(route), times=1)
    switch.click()
    hall.join("Student 1")
    expect(teacher.page.locator(".seats li")).to_have_count(1)
    assert switch.is_checked()

    switch.click()
    with teacher.page.expect_response(lambda reply: "false" in (reply.request.post_data or "")):
        held[0].continue_()
    board = host.do("GET", "board")
    assert not any([board["is_locked"], board["room"]["is_exam"], switch.is_checked()])

    host.do("PATCH", "", {"is_locked": True, "is_exam": True})
    expect(switch).to_be_checked()


def test_the_widest_code_fits_the_invitation_on_any_screen(hall):
    page = hall.teacher.page
    page.locator(".room-bar .room-code").click()
    code = page.locator("dialog .room-code")
    code.evaluate("code => { code.textContent = 'WWWWWW' }")
    for width, height in ((390, 780), (1024, 768), (1280, 720), (1440, 900), (1920, 1080), (1920, 1200)):
        page.set_viewport_size({"width": width, "height": height})
        for part in (code, page.locator(".dialog-body")):
            assert part.evaluate("part => part.scrollWidth - part.clientWidth") == 0


def test_a_switch_goes_back_when_the_server_fails(hall):
    teacher = hall.teacher
    teacher.press("Board")
    teacher.page.route("**/rooms/*", lambda route: route.fulfill(status=500), times=1)
    teacher.page.get_by_label("Exam mode").click()
    expect(teacher.notice).not_to_be_empty()
    expect(teacher.page.get_by_label("Exam mode")).not_to_be_checked()


def test_a_design_in_an_exam_is_handed_in_as_it_is_built_and_released_after_its_end(hall):
    teacher, phone = hall.teacher, hall.join("Student 1")
    host = hall.host
    host.do("PATCH", "", {"is_exam": True})
    host.do("POST", "assignment", {"exercise": {"generator": "build_gate"}})
    expect(phone.page.locator(".truth tbody tr")).to_have_count(4)
    phone.click("weight 0")
    phone.type("7")
    teacher.press("Board")
    expect(teacher.page.locator(".seats li")).to_contain_text("1 of 1 answered")
    seat = host.do("GET", "board")["seats"][0]["id"]
    phone.page.wait_for_timeout(2500)  # reports wait for a pause in the editing
    assert host.do("GET", f"seats/{seat}/document")["network"]["synapses"][0]["weight"] == 7

    teacher.press("End the exercise")
    host.do("PATCH", "", {"is_exam": False})
    teacher.page.get_by_role("button", name="Release").click()
    expect(phone.page.locator(".coach .missed")).to_contain_text("but the target is")
    teacher.page.keyboard.press("Escape")
    expect(teacher.page.locator("dialog")).to_have_count(0)


def test_seats_and_rooms_are_taken_up_where_they_were_left(hall):
    teacher, phone = hall.teacher, hall.join("Student 1")
    teacher.open_example("XOR defeats a perceptron")
    teacher.press("Step")
    phone.expect_step(1)
    other = hall.server.open_room()
    for room in (other.room, hall.link.partition("=")[2]):
        phone.page.evaluate("(room) => { location.hash = `room=${room}` }", room)
        phone.fill("Name", "student 1")
        expect(phone.page.locator("dialog")).to_have_count(0)
    expect(bar(phone)).to_have_text("Student 1 · following")

    teacher.page.close()
    later = hall.open_page(f"#teacher={KEY}", hall.port)
    later.page.get_by_role("button", name=hall.code).click()
    later.expect_step(1)
    expect(later.page).to_have_title("XOR defeats a perceptron · Neurode")
    later.page.keyboard.press("Escape")
    other.do("PATCH", "", {"is_exam": True})
    expect(later.page.get_by_text("Another room's exam")).to_be_visible()
