"""Nothing that a student or a lecturer has done is lost to another tab, exercise or student."""

from time import monotonic, sleep

import pytest
from playwright.sync_api import expect

from neurode.messages import catalogue
from tests.browser.studying import do, fill_in


@pytest.fixture
def link_to(api):
    def link_to(generator):
        made = api.post("/assignments", json={"exercise": {"generator": generator}}).json()
        return f"#assignment={made['id']}"

    return link_to


def follow(bench, link):
    bench.page.evaluate("link => { location.hash = link }", link)


def knock(bench, link, name, pin):
    follow(bench, link)
    bench.field("Name").fill(name)
    bench.fill("PIN", pin)


def begin(bench, link, name, pin="2580"):
    knock(bench, link, name, pin)
    expect(bench.page.locator(".exercise-head, .coach").first).to_be_visible()


def come_back(bench):
    bench.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def first_blank(bench):
    return bench.page.locator("[data-blank]").first


def test_two_tabs_keep_each_others_assignments(bench, open_page):
    other = open_page(beside=bench)
    for tab, title in ((bench, "Hebb's rule"), (other, "Threshold")):
        tab.press("Learn", title, "For a class…", "Make a link")
        expect(tab.field("Link for students")).to_be_visible()
    third = open_page(beside=bench)
    third.press("Learn", "Handed out")
    expect(third.page.locator(".assignment summary b")).to_have_text(["Threshold", "Hebb's rule"])


def test_homework_for_two_classes_is_told_apart_by_name(bench):
    bench.press("Learn", "Hebb's rule", "For a class…")
    bench.fill("Name in your list", "Class B, week 3")
    expect(bench.page.locator(".assignment summary b")).to_have_text(["Class B, week 3"])


def test_two_tabs_keep_each_others_progress(bench, open_page):
    other = open_page(beside=bench)
    for tab, title in ((bench, "The perceptron learning rule"), (other, "Backpropagation")):
        tab.press("Learn", title)
        expect(tab.page.locator(".coach")).to_contain_text(title)
        tab.page.wait_for_timeout(300)
        tab.press("Step")
        expect(tab.button("Next")).to_be_visible()
    bench.page.reload()
    expect(bench.page.locator(".coach")).to_contain_text("The perceptron learning rule")
    bench.press("Learn")
    expect(bench.page.get_by_text("1 of 3 steps done")).to_have_count(2)


def test_each_tab_has_its_own_task_and_practice_outlives_it(bench, open_page, link_to):
    other = open_page(beside=bench)
    bench.press("Learn", "Hebb's rule")
    fill_in(bench, ["0,25"])
    begin(other, link_to("threshold"), "Student 1")
    fill_in(other, ["7"])
    for tab, typed in ((bench, "0,25"), (other, "7")):
        tab.page.reload()
        expect(first_blank(tab)).to_have_value(typed)
    bench.page.close()
    third = open_page(beside=other)
    third.press("Learn", "Go on: Hebb's rule")
    expect(first_blank(third)).to_have_value("0,25")


def test_a_new_exercise_puts_the_last_one_aside(bench):
    bench.press("Learn", "Hebb's rule")
    fill_in(bench, ["3"])
    bench.press("New numbers")
    expect(first_blank(bench)).to_have_value("")
    expect(bench.notice).to_contain_text("Your earlier answers are kept under Learn.")
    bench.press("Learn", "Go on: Hebb's rule")
    expect(first_blank(bench)).to_have_value("3")


def test_students_share_a_computer_and_each_opens_only_their_own_sheet(bench, open_page, link_to):
    link = link_to("hebb")
    for number in "12":
        begin(bench, link, f"Student {number}", 4 * number)
        expect(bench.page.locator(".exercise-head")).to_contain_text(f"Student {number}")
        expect(first_blank(bench)).to_have_value("")
        fill_in(bench, [number])
        expect(bench.page.locator(".saving")).to_contain_text("1 of 16 answered, and saved.")
    knock(bench, link, "Student 1", "2222")
    expect(bench.page.get_by_text("with another PIN").first).to_be_visible()
    expect(first_blank(bench)).to_have_count(0)
    for number, device in (("2", bench), ("1", open_page())):
        begin(device, link, f"student {number}", 4 * number)
        expect(first_blank(device)).to_have_value(number)
        expect(device.page.locator(".notice")).to_have_count(0)


def test_a_reload_keeps_the_form(open_page, link_to):
    student = open_page(link_to("hebb"))
    student.page.reload()
    expect(student.field("PIN")).to_be_visible()


def test_a_design_that_was_handed_in_leaves_nothing_in_the_browser(bench, open_page, link_to):
    link = link_to("build_gate")
    begin(bench, link, "Student 1")
    expect(bench.page).to_have_title("Build a gate · Neurode")
    do(bench, {}, "weigh", "3", "2")
    bench.page.wait_for_function("() => localStorage['neurode.unsent'] === '{}'")
    following = open_page(beside=bench)
    expect(following.page).to_have_title(f"{catalogue('en')['example.and.title']} · Neurode")
    assert "Build a gate" not in following.page.evaluate("JSON.stringify(localStorage)")
    begin(following, link, "Student 1")
    following.expect_weights("3", "2", "0")


def test_the_lecturer_has_a_link_for_one_who_forgot_their_pin(bench, open_page):
    bench.press("Learn", "Hebb's rule", "For a class…", "Make a link")
    student = open_page()
    begin(student, "#" + bench.field("Link for students").input_value().partition("#")[2], "Student 1")
    fill_in(student, ["7"])
    expect(student.page.locator(".saving")).to_contain_text("and saved.")
    bench.press("Refresh")
    link = bench.page.get_by_role("link", name="Student 1").get_attribute("href")
    expect(first_blank(open_page("#" + link.partition("#")[2]))).to_have_value("7")


def test_a_design_comes_back_as_it_was_left(bench, link_to):
    link, guide = link_to("build_gate"), bench.page.locator(".coach")
    begin(bench, link, "Student 1")
    expect(bench.page).to_have_title("Build a gate · Neurode")
    do(bench, {}, "weigh", "3", "2")
    begin(bench, link, "Student 1")
    expect(guide).to_be_visible()
    bench.expect_weights("3", "2", "0")
    bench.open_example(catalogue("en")["example.xor-backprop.title"])
    expect(guide).to_have_count(0)
    bench.page.reload()
    bench.press("Learn", "Back to my exercise")
    expect(bench.page).to_have_title("Build a gate · Neurode")
    bench.expect_weights("3", "2", "0")
    expect(guide).to_be_visible()


def test_closing_the_tab_hands_in_the_last_answer(bench, link_to, api):
    link = link_to("hebb")
    begin(bench, link, "Student 1")
    begun = api.post(
        f"/assignments/{link.partition('=')[2]}/attempts", json={"name": "Student 1", "pin": "2580"}
    )
    first_blank(bench).wait_for()
    bench.page.evaluate("() => { window.setTimeout = () => 0 }")  # so the ordinary save never comes
    first_blank(bench).fill("9")
    bench.page.close(run_before_unload=True)
    given_up_at = monotonic() + 10
    while (
        not (work := api.get(f"/attempts/{begun.json()['id']}").json()["work"]) and monotonic() < given_up_at
    ):
        sleep(0.05)
    assert list(work["answers"].values()) == ["9"]


def test_an_answer_that_arrives_late_does_not_replace_a_later_one(open_page, link_to):
    link, computer, phone = link_to("hebb"), open_page(), open_page()
    computer.page.clock.set_system_time("2099-01-01")
    begin(computer, link, "Student 1")
    expect(first_blank(computer)).to_be_visible()
    computer.page.context.set_offline(True)
    fill_in(computer, ["9", "8"])
    expect(computer.page.locator(".saving")).to_contain_text("Your answers stay on this device")
    computer.page.close()

    begin(phone, link, "Student 1")
    fill_in(phone, ["0,5"])
    expect(phone.page.locator(".saving")).to_contain_text("1 of 16 answered, and saved.")
    computer.page.context.set_offline(False)
    computer = open_page(beside=computer)
    computer.page.wait_for_function("() => localStorage['neurode.unsent'] === '{}'")
    begin(computer, link, "Student 1")
    phone.page.reload()
    for device in (computer, phone):
        expect(first_blank(device)).to_have_value("0,5")
        expect(device.page.locator("[data-blank]").nth(1)).to_have_value("8")


def test_a_design_goes_on_from_where_another_device_left_it(open_page, link_to):
    link, devices = link_to("build_gate"), (open_page(), open_page())
    for device, weights in zip(devices, ("32", "54"), strict=True):
        begin(device, link, "Student 1")
        expect(device.page).to_have_title("Build a gate · Neurode")
        do(device, {}, "weigh", *weights)
        device.page.wait_for_function("() => localStorage['neurode.unsent'] === '{}'")
    come_back(devices[0])
    devices[0].expect_weights("5", "4", "0")
    devices[0].page.reload()
    devices[0].expect_weights("5", "4", "0")


def test_a_tab_shows_the_design_that_another_left_unsent(bench, open_page, link_to):
    link, other = link_to("build_gate"), open_page(beside=bench)
    for tab in (bench, other):
        begin(tab, link, "Student 1")
        expect(tab.page).to_have_title("Build a gate · Neurode")
    other.page.route("**/attempts/*", lambda route: route.abort())
    do(other, {}, "weigh", "1", "5")
    bench.expect_weights("1", "5", "0")


@pytest.mark.parametrize(
    "mishap", [lambda route: route.fulfill(status=500), lambda _: None], ids=["500", "hangs"]
)
def test_a_save_that_fails_is_tried_again(bench, link_to, mishap):
    begin(bench, link_to("hebb"), "Student 1")
    first_blank(bench).wait_for()
    bench.page.route("**/attempts/*", mishap, times=1)
    first_blank(bench).fill("9")
    expect(bench.page.locator(".saving")).to_contain_text("1 of 16 answered, and saved.", timeout=40_000)
    expect(bench.page.locator(".notice")).to_have_count(0)


def test_coming_back_to_the_tab_keeps_the_sheet_and_brings_what_is_newer(open_page, link_to):
    link, computer, phone = link_to("hebb"), open_page(), open_page()
    for device, typed in ((computer, "1"), (phone, "2")):
        begin(device, link, "Student 1")
        first_blank(device).wait_for()
        device.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 3600e3 }")
        first_blank(device).fill(typed)
        expect(device.page.locator(".saving")).to_contain_text("1 of 16 answered, and saved.")
    computer.page.context.set_offline(True)
    come_back(computer)
    computer.page.wait_for_timeout(600)
    expect(first_blank(computer)).to_be_focused()
    computer.page.context.set_offline(False)
    expect(first_blank(computer)).to_have_value("2")
