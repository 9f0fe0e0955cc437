"""Stepping through runs, and the pictures that follow."""

import re

import pytest
from playwright.sync_api import expect

from tests.documents import EXAMPLE_3, XOR, layer, lesson, passed_forward, weights_of


def lines(bench):
    return bench.page.locator(".phase p")


def test_all_panels_move_together(bench):
    bench.press("Step", "Step")
    expect(lines(bench)).to_have_text(
        [
            "net=0.1·1+0.4·1+(−0.2)·(−1)=0.7",
            "o=sign(0.7)=1, since 0.7>0",
            "E←0+(−1−1)2/2=2",
            "w0←0.1+0.1·(−1−1)·1=−0.1",
            "w1←0.4+0.1·(−1−1)·1=0.2",
            "w2←−0.2+0.1·(−1−1)·(−1)=0",
        ]
    )
    bench.expect_weights("−0.1", "0.2", "0")
    bench.expect_rows(".training .now", "1|2|1|1|−1|−1|0.7|1|−0.2|−0.2|0.2|−0.1|0.2|0|2")
    expect(bench.page.locator(".equation-line")).to_have_text("−0.1 + 0.2x1 + 0x2 = 0")
    bench.press("Back")
    bench.expect_weights("0.1", "0.4", "−0.2")
    bench.press("Train to end")
    expect(bench.arithmetic).to_contain_text("met its stopping condition in epoch 4, with E = 0")
    bench.press("Rewind")
    bench.expect_step(0)
    bench.expect_weights("0.1", "0.4", "−0.2")


def test_playing_runs_to_the_end_and_xor_says_why_it_fails(bench):
    bench.choose("Playing speed", "20×")
    bench.press("Play")
    bench.expect_step(16)
    expect(bench.button("Play")).to_be_visible()
    bench.open_example("XOR defeats a perceptron")
    expect(bench.page.locator(".verdict")).to_contain_text("Not linearly separable")
    bench.press("Train to end")
    expect(bench.arithmetic).to_contain_text("not linearly separable: no straight line")


def test_a_diverging_run_explains_the_rate(bench):
    bench.open_document(lesson(layer([0] * 4, activation="linear"), EXAMPLE_3, "delta", 1000, rate=3))
    bench.press("Train to end")
    expect(bench.arithmetic).to_contain_text("The learning rate 3 is too large")
    for picture in ("Error surface", "Matrices", "Activation"):
        bench.tab(picture)
        expect(bench.page.locator(".pictures :is(.curve, .matrix)").first).to_be_attached()
    assert not re.search("NaN|Infinity", bench.page.locator("main").inner_html())


@pytest.mark.parametrize(
    ("stride", "shown"),
    [
        ("by phase", [(1, 2), (1, 4), (1, 6), (1, 12), (2, 2)]),
        ("by neuron", [(1, 6), (1, 12), (2, 6)]),
        ("by epoch", [(8, 12), (16, 12)]),
    ],
)
def test_each_stride_goes_forward_and_back(bench, stride, shown):
    bench.open_example("Four classes, two outputs")
    bench.choose("Size of a step", stride)
    for control, places in (("Step", shown), ("Back", [*shown[-2::-1], (0, 4)])):
        for step, count in places:
            bench.press(control)
            bench.expect_step(step)
            expect(lines(bench)).to_have_count(count)


def test_weights_move_only_in_the_update_phase(bench):
    bench.press("Step")
    bench.choose("Size of a step", "by phase")
    bench.press("Step", "Step", "Step")
    expect(lines(bench)).to_have_count(3)
    bench.expect_weights("0.1", "0.4", "−0.2")
    bench.press("Step")
    bench.expect_weights("−0.1", "0.2", "0")


def test_the_table_the_curve_and_the_timeline_go_to_a_step(bench):
    bench.page.locator(".training tbody tr").nth(5).click()
    bench.expect_step(5)
    bench.click(bench.centre(bench.page.locator(".error-curve .dot").nth(2)))
    bench.expect_step(12)
    bench.open_document(lesson(layer([0, 0, 0]), XOR, "perceptron", 250_000))
    expect(bench.status).to_contain_text("of 1,000,000")
    bench.page.get_by_role("slider").fill("765432")
    expect(bench.arithmetic).to_contain_text("Epoch 191358, example 4")


def test_an_edit_during_a_run_goes_on_is_replayed_and_can_be_undone(bench):
    bench.press("Step", "Step")
    bench.expect_step(2)
    bench.fill("Learning rate", "1")
    bench.click("weight 2")
    bench.type("1/2")
    bench.press("Step")
    # net = −0.1 − 0.2 + 0.5 > 0 is wrong, so each weight moves by 1·(−2)·x.
    bench.expect_weights("−2.1", "2.2", "−1.5")
    bench.press("Rewind")
    bench.expect_weights("0.1", "0.4", "−0.2")
    expect(bench.field("Learning rate")).to_have_value("0.1")
    bench.press("Step", "Step", "Step")
    expect(bench.arithmetic).to_contain_text("edited after step 2")
    bench.press("Step")
    bench.expect_weights("−2.1", "2.2", "−1.5")
    bench.press("Undo", "Undo", "Step")
    bench.expect_step(3)
    bench.expect_weights("−0.1", "0.2", "0")


def test_a_bad_edit_during_a_run_leaves_the_steps_before_it(bench):
    bench.press("Step", "Step")
    bench.expect_step(2)
    bench.click("cell y")
    bench.press("More", "Connect to itself")
    expect(bench.problem).to_contain_text("form a loop")
    bench.press("Back", "Back")
    bench.expect_step(1)
    expect(bench.problem).to_be_empty()


def test_new_random_weights_are_a_separate_action(bench):
    bench.press("Step", "Training settings", "New random weights")
    bench.expect_step(0)
    first = weights_of(bench.saved()["network"])
    bench.press("Step", "Rewind")
    assert weights_of(bench.saved()["network"]) == first != [0.1, 0.4, -0.2]


def test_setting_an_input_runs_a_forward_pass(bench):
    bench.open_example("One sensor, two neurons")
    expect(lines(bench).last).to_have_text("x3=f(1)=1, since 1>0")
    bench.click("input x1")
    bench.type("0")
    expect(lines(bench)).to_have_text(
        ["net2=1·1+(−2)·0=1", "net3=1.5·1+(−0.5)·0=1.5", "x2=f(1)=1, since 1>0", "x3=f(1.5)=1, since 1.5>0"]
    )


def test_the_data_table_is_editable(bench):
    bench.tab("Data")
    bench.fill("t, row 2", "1")
    bench.type("1")
    bench.press("Remove row 1", "Add a row", "Train to end")
    assert bench.saved()["data"] == {
        "inputs": [[1, -1], [-1, 1], [-1, -1], [0, 0]],
        "targets": [[1], [1], [-1], [-1]],
    }
    expect(bench.page.locator(".verdict")).to_contain_text("no line or plane splits rows 1, 2, 4")


def test_a_term_and_its_arrow_light_each_other(bench):
    def picture():
        bench.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return bench.page.locator(".diagram canvas").evaluate("canvas => canvas.toDataURL()")

    bench.page.emulate_media(reduced_motion="reduce")
    expect(lines(bench)).to_have_count(2)
    bench.page.evaluate("document.fonts.ready")
    plain = picture()
    bench.page.mouse.move(*bench.centre("weight 1"))
    expect(bench.page.locator(".term.lit")).to_have_text("0.4·1")
    lit = picture()
    bench.page.mouse.move(0, 0)
    assert picture() == plain != lit
    lines(bench).first.locator(".term").nth(1).hover()
    assert picture() == lit


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_values_travel_unless_motion_is_reduced(open_page, motion, moves):
    bench = open_page(reduced_motion=motion)
    expect(lines(bench)).to_have_count(2)
    bench.page.evaluate("""async () => {
        await document.fonts.ready;
        const pen = document.querySelector(".diagram canvas").getContext("2d"), fillText = pen.fillText;
        window.places = new Set();
        pen.fillText = (text, x, y) => (text === "1" && places.add(x), fillText.call(pen, text, x, y));
    }""")
    bench.press("Step")
    bench.expect_step(1)
    bench.page.wait_for_timeout(700)
    assert (bench.page.evaluate("places.size") > 8) == moves


def test_dragging_the_line_moves_the_weights_and_a_click_adds_a_point(bench):
    marks = bench.page.locator(".pictures .mark")
    expect(marks).to_have_count(4)
    (right, top), (_, bottom), (left, _) = (bench.centre(marks.nth(row)) for row in range(3))

    def at(x1, x2):
        return left + (x1 + 1) * (right - left) / 2, bottom + (x2 + 1) * (top - bottom) / 2

    knobs = bench.page.locator(".knob")
    bench.drag(bench.centre(knobs.first), at(-0.5, 1.5))
    bench.drag(bench.centre(knobs.last), at(1.5, -0.5))
    network = bench.saved()["network"]
    results = passed_forward(network, [[1, 1], [1, -1], [-1, 1], [-1, -1]])
    assert [result["outputs"] for result in results] == [[1], [-1], [-1], [-1]]
    bench.click(at(-0.4, -0.5))
    expect(marks).to_have_count(5)
    expect(bench.page.locator(".verdict")).to_contain_text("Not linearly separable")
    assert [rows[-1] for rows in bench.saved()["data"].values()] == [[-0.4, -0.5], [1]]


def test_the_box_of_three_inputs_turns(bench):
    bench.open_example("Example 3: perceptron rule")
    bench.press("Train to end")
    sheet = bench.page.locator(".sheet")
    before, (x, y) = sheet.get_attribute("d"), bench.centre(bench.page.locator(".turnable"))
    bench.drag((x + 150, y), (x + 90, y + 20))
    expect(sheet).not_to_have_attribute("d", before)


def test_a_click_on_the_error_surface_starts_there(bench):
    bench.open_example("Fitting a line")
    bench.tab("Error surface")
    bench.press("Train to end")
    bench.expect_step(100)
    expect(bench.page.locator(".band")).to_have_count(10)
    bench.click(bench.centre(bench.page.locator(".pictures .dot.current")))
    bench.expect_step(0)
    assert weights_of(bench.saved()["network"]) == pytest.approx([0.5, 1.04], abs=0.11)


def test_rules_and_rates_are_compared_from_one_start(bench):
    bench.open_example("Example 3: perceptron rule")
    bench.tab("Compare")
    bench.press("Step", "Step", "Step")
    weights = ["(0.2, 0, −0.2, −0.2)", "(0.1, −0.2, −0.15, −0.3)", "(0.065, −0.165, −0.1325, −0.265)"]
    expect(bench.page.locator(".rival")).to_contain_text([f"Step 3: w = {each}" for each in weights])
    bench.press("Rates")
    bench.fill("Learning rate 3", "1")
    expect(bench.page.locator(".rival").last).to_contain_text("End: w = (2, 0, −2, −2)")


def test_the_matrix_view_edits_weights(bench):
    bench.tab("Matrices")
    bench.fill("Weight w2", "-3/4")
    bench.expect_weights("0.1", "0.4", "−0.75")
    expect(bench.page.locator(".matrix output")).to_have_text(["−0.25", "−1"])


def test_a_slide_clicker_drives_the_presentation(bench):
    def type_size():
        return (
            lines(bench)
            .first.locator(".formula")
            .evaluate("line => parseFloat(getComputedStyle(line).fontSize)")
        )

    usual = type_size()
    bench.press("Present")
    expect(bench.button("Examples")).to_be_hidden()
    assert type_size() > 1.3 * usual
    bench.tab("Matrices")
    for key in ("PageDown", "ArrowRight", "ArrowDown", "PageUp"):
        bench.page.keyboard.press(key)
    bench.expect_step(2)
    bench.page.keyboard.press("Escape")
    expect(bench.button("Examples")).to_be_visible()


@pytest.mark.parametrize(
    ("notation", "head"),
    [
        ("Mitchell: net, o, y, η", "x0 x1 x2 y1 y2 net1 o1 net2 o2 Δw10 Δw11 Δw12 Δw20"),
        ("Numbered cells: s, y, α", "x0 x1 x2 t3 t4 s3 y3 s4 y4 Δw03 Δw13 Δw23 Δw04"),
        ("Hagan: p, n, a, b", "p0 p1 p2 t1 t2 n1 a1 n2 a2 Δb1 Δw1,1 Δw1,2 Δb2"),
    ],
)
def test_notation_presets(bench, notation, head):
    bench.open_example("Four classes, two outputs")
    bench.press("View")
    bench.choose("Notation", notation)
    expect(bench.page.locator(".training thead")).to_contain_text(head.replace(" ", ""))


def test_rounding_is_marked_and_never_hides_a_comparison(bench):
    bench.open_document({"network": layer([0.20004, 0], theta=0.2)})
    bench.press("View")
    bench.choose("Decimal places", "2")
    expect(lines(bench)).to_have_text(["net=0.2·1+0·0≈0.2", "o=sign(0.20004)=1, since 0.20004>0.2"])


def test_edits_after_training_are_compared_and_can_start_a_new_run(bench):
    bench.open_example("XOR defeats a perceptron")
    bench.press("Train to end")
    bench.expect_step(80)
    bench.tab("Data")
    bench.fill("t, row 1", "1")
    bench.tab("Compare")
    expect(bench.page.locator(".rival").first).to_contain_text("met its stopping condition")
    bench.press("Training settings")
    bench.fill("After this many epochs", "9")
    expect(bench.arithmetic).to_contain_text("before the edit made after step 80")
    bench.press("Start again from the first weights")
    bench.expect_weights("0.1", "0.4", "−0.2")
    expect(bench.status).to_contain_text("converges")


def test_a_rule_says_what_it_changes_and_takes_its_epoch_limit_with_it(bench):
    bench.choose("Learning rule", "Hebb rule")
    expect(bench.status).to_contain_text("of 4 ")
    bench.choose("Learning rule", "Perceptron rule (Hagan)")
    expect(bench.notice).to_contain_text("Threshold (0/1)")
    expect(bench.notice).to_contain_text("low targets")
    expect(bench.status).to_contain_text("converges")


def test_typing_pauses_the_player(bench):
    bench.press("Play")
    bench.expect_step(1)
    bench.click("weight 1")
    expect(bench.button("Play")).to_be_visible()


def test_backpropagation_shows_each_delta_and_offers_a_sigmoid(bench):
    bench.open_example("XOR by backpropagation")
    bench.choose("Size of a step", "by neuron")
    bench.press(*["Step"] * 6)
    expect(lines(bench).nth(7)).to_have_text(re.compile(r"δ=\(0−(0\.\d+)\)·\1·\(1−\1\)≈−0\.1\d+"))
    expect(lines(bench).last).to_contain_text("δh1=−0.7·(−0.1")
    bench.press("Train to end")
    expect(bench.arithmetic).to_contain_text("met its stopping condition")
    bench.open_example("XOR in two layers")
    bench.choose("Learning rule", "Backpropagation")
    expect(bench.problem).to_contain_text("whose slope is 0")
    bench.press("Use sigmoid")
    bench.expect_step(0)
