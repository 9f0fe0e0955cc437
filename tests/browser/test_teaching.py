"""Lessons and exercises, done as a student does them."""

import re

import pytest
from playwright.sync_api import expect

from neurode.messages import catalogue
from tests.browser.studying import do, fill_in, words_of
from tests.teaching.students import answers_of

SOLUTIONS = {
    "01-neuron": ["choose 2", "answer 100", "input x2 0"],
    "02-parts": ["answer 1,5", "input x3 1", "answer 1"],
    "03-two-neurons": ["input x1 0", "press header.view redraw.oneDummy"],
    "04-bias": [
        "press header.view redraw.biasesToThresholds",
        "answer -2",
        "choose 3",
        "answer 0",
        "answer 2",
    ],
    "05-scaling": ["answer 3/4", "press player.step"],
    "06-layers": ["answer 2", "join x1 y", "join h1 h2", "choose 1"],
    "07-line": ["weigh -0.8 0.5 0.5", "press player.to_end"],
    "08-m-of-n": ["weigh -0.8", "weigh 0"],
    "09-perceptron": ["press player.step", "answer 0.2", "press player.to_end"],
    "10-descent": ["press player.to_end", "press player.step player.step player.step", "answer -0.1"],
    "11-guarantees": ["choose 2", "rate 1"],
    "12-backprop": ["press player.step", "choose 1", "press player.to_end"],
    "13-systems": ["press rule.hopfield.title", "choose 3", "answer 1986"],
    "14-terms": ["choose 1", "answer 1"],
}


@pytest.mark.parametrize("language", ["en", "id"])
def test_every_lesson_can_be_finished(open_page, api, language):
    bench, words = open_page(locale=language, reduced_motion="reduce"), words_of(language)
    lessons, guide = (
        api.get("/lessons", headers={"Accept-Language": language}).json()["lessons"],
        bench.page.locator(".coach"),
    )
    assert [each["id"] for each in lessons] == list(SOLUTIONS)
    bench.press(words["learn.title"])
    for lesson in lessons:
        bench.press(lesson["title"])
        for number, solution in enumerate(SOLUTIONS[lesson["id"]], 1):
            expect(guide).to_contain_text(f"{lesson['title']} {number} / {lesson['steps']}")
            # Long enough for a goal that the step's own set-up meets to be reported.
            bench.page.wait_for_timeout(300)
            expect(bench.button(words["lesson.skip"])).to_be_visible()
            do(bench, words, *solution.split())
            bench.press(words["lesson.next"])
        expect(guide).to_contain_text(words["lesson.finished"])
        bench.press(words["lesson.all"])
    bench.page.reload()
    bench.press(words["learn.title"])
    expect(bench.page.locator(".lessons small")).to_have_text([f"✓ {words['lesson.done']}"] * len(lessons))


def test_every_system_on_the_map_opens_its_example(bench, api):
    rules = [rule["kind"] for rule in api.get("/rules").json()]
    for rule in rules:
        bench.press("Learn", "Map of the systems")
        with bench.page.expect_response("**/examples/*") as opened:
            bench.press(catalogue("en")[f"rule.{rule}.title"])
        assert opened.value.json()["rule"]["kind"] == rule
        expect(bench.page.locator(".figure")).to_be_hidden()


def test_example_3_as_an_exercise_with_one_slip(bench):
    """The second step leaves the rate out of w0, and the rest goes on from there."""
    bench.open_example(catalogue("en")["example.example3-perceptron.title"])
    bench.press("Learn", "Work this run by hand")
    table = """0 -1 0 0 0 0 0
        0 -1 2 2 0 -0,2 -1/5
        2.3 1 2 2 0 -0.2 -0.2
        1.8 1 2 1.8 -0.2 -0.2 -0.4
        2.4 1 2 1.8 -0.2 -0.2 -0.4
        2.5 1 2 1.8 -0.2 -0.2 -0.4"""
    fill_in(bench, table.split())
    verdict = bench.page.locator(".marking")
    expect(verdict).to_contain_text("41 of 42. The first mistake is at Epoch 1, example 2: w0.")
    expect(verdict).to_contain_text("The learning rate was left out.")
    for line in ("η(t − o)", "w0 = 0 + 0.1·(1 − (−1))·1", "= 0.2"):
        bench.press("Hint")
        expect(bench.page.locator(".hint-lines")).to_contain_text(line)
    bench.page.reload()
    expect(bench.field("Epoch 1, example 2: w2")).to_have_value("-0,2")


def test_a_design_task_is_built_on_the_workbench(bench, api):
    bench.press("Learn")
    with bench.page.expect_request("**/exercises/sheet") as asked:
        bench.press("Build a gate")
    bench.press("Check")
    expect(bench.page.locator(".coach")).to_contain_text("but the target is 1")
    model = api.post("/exercises/key", json=asked.value.post_data_json).json()["network"]
    do(bench, {}, "weigh", *(str(each["weight"]) for each in model["synapses"]))
    bench.press("Check")
    expect(bench.page.locator(".coach")).to_contain_text("Every row is right.")


def test_homework_goes_out_by_link_and_comes_back_marked(bench, open_page):
    bench.page.on("dialog", lambda dialog: dialog.accept())
    bench.press("Learn", "Hebb's rule", "For a class…", "Make a link")
    link = bench.field("Link for students").input_value()
    student = open_page(f"#{link.partition('#')[2]}", viewport={"width": 390, "height": 800})
    with student.page.expect_response("**/attempts/*?*") as opened:
        student.field("Name").fill("Student 1")
        student.fill("PIN", "2580")
    sheet = opened.value.json()["sheet"]
    fill_in(student, answers_of("hebb", sheet, slip="bias_not_updated").values())
    # A bias that stays at 0 is right after each row that brings the true one back to 0.
    lucky = list(answers_of("hebb", sheet).values())[::4].count(0)
    expect(student.page.locator(".saving")).to_contain_text("16 of 16 answered, and saved.")
    expect(student.page.locator(".marking")).to_have_count(0)
    bench.press("Refresh")
    expect(bench.page.locator(".marks")).to_contain_text(f"{12 + lucky} / 16")
    bench.press("Release answers")
    expect(bench.button("Release answers")).to_be_hidden()
    student.page.reload()
    expect(student.page.locator(".marking")).to_contain_text("The bias was not updated.")
    expect(student.page.locator(".right-answer")).to_have_count(
        student.page.locator(".fillable:not(.right)").count()
    )
    blank = student.page.locator(".fillable.wrong").last
    expect(blank).to_contain_text(re.compile(r"Key: −?\d"))
    written = blank.locator("input").input_value()
    blank.locator("input").click()
    student.page.keyboard.type("7")
    expect(blank.locator("input")).to_have_value(written)
    for stage in (1, 2, 3):
        student.press("Hint")
        name = blank.locator("input").get_attribute("aria-label")
        expect(student.page.locator(".hint-lines")).to_contain_text(f"Hint {stage} of 3 · {name}")


def test_a_step_is_done_only_on_the_lessons_own_document(bench):
    guide = bench.page.locator(".coach")
    bench.press("Learn", "The perceptron learning rule")
    expect(guide).to_contain_text("Press Step once.")
    bench.open_example(catalogue("en")["example.or.title"])
    bench.press("Step")
    bench.expect_step(1)
    bench.page.reload()
    bench.expect_step(1)
    bench.page.wait_for_timeout(500)
    expect(bench.button("Skip")).to_be_visible()
    bench.press("Open the lesson's network again")
    bench.expect_step(0)
    bench.page.reload()
    bench.press("Step")
    expect(bench.button("Next")).to_be_visible()


def test_a_lesson_is_written_in_the_readers_notation(bench):
    bench.press("Learn", "The perceptron learning rule")
    expect(bench.page.locator(".coach")).to_contain_text("add η(t − o)x to each")
    bench.press("View")
    bench.choose("Notation", words_of("en")["preference.notation.hagan"])
    expect(bench.page.locator(".coach")).to_contain_text("add α(t − a)p to each")


def test_xors_last_hint_is_short_and_closes(bench):
    bench.press("Learn", "Build XOR")
    for stage in (1, 2, 3):
        bench.press("Hint")
        expect(bench.page.locator(".hint-lines")).to_contain_text(f"Hint {stage} of 3")
    expect(bench.page.locator(".hint-lines p")).to_have_text(
        [re.compile(f"^{name}: ") for name in ("h1", "h2", "o")]
    )
    assert bench.page.locator(".coach").bounding_box()["height"] < 170
    bench.press("Close the hint")
    expect(bench.page.locator(".hint-lines")).to_have_count(0)


@pytest.mark.parametrize("language", ["en", "id"])
@pytest.mark.parametrize("width", [360, 1024])
def test_what_lessons_name_is_in_sight_on_a_small_screen(open_page, width, language):
    bench, words = open_page(locale=language, viewport={"width": width, "height": 740}), words_of(language)
    assert bench.button(words["player.to_end"]).locator("span").bounding_box()["width"] > 50
    overflowing = (
        "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.innerText)"
    )
    assert bench.page.locator("html, header, header nav > button, .controls").evaluate_all(overflowing) == []
    bench.press(words["learn.title"], words["figure.map"])
    years = [each.bounding_box() for each in bench.page.locator(".history li").all()]
    assert 1 in {len({each[axis] for each in years}) for axis in "xy"}
    bench.press(words["figure.close"], words["learn.title"], words["generator.hebb.title"])
    fill_in(bench, [1])
    bench.press(words["sheet.new_numbers"])
    expect(bench.notice).to_contain_text(words["sheet.put_aside"])
    notice, foot = (each.bounding_box() for each in (bench.notice, bench.page.locator(".sheet-foot")))
    assert notice["y"] + notice["height"] < foot["y"]


def test_a_worksheet_prints_legibly(browser, api):
    handout = api.post("/exercises/handout/print", json={"exercise": {"generator": "backprop"}})
    with browser.new_page(viewport={"width": 672, "height": 1000}) as page:  # A4 within its margins
        page.emulate_media(media="print")
        page.set_content(handout.text)
        sizes = page.locator("svg text").evaluate_all(
            "all => all.map(each => each.getAttribute('font-size') * each.getScreenCTM().a)"
        )
        assert min(sizes) > 10
        expect(page.locator("h4").first).to_have_css("break-after", "avoid")
