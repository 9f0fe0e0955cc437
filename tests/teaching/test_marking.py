"""Generated exercises, marked against students who work from the sheet alone."""

from functools import cache
from random import Random

import pytest
from hypothesis import given, settings

import neurode
from neurode.operations.examples import list_examples
from neurode.teaching.answers import number_in
from neurode.teaching.exercise import Exercise, Reader, Work
from neurode.teaching.generators import RUNS
from neurode.teaching.papers import paper_of
from neurode.teaching.slips import SLIPS
from tests.documents import AND, gradient_lessons, layer, lesson, lessons
from tests.teaching.students import answers_of, habits_for

SEEDS = range(200)
WORKED = [*RUNS, "m_of_n"]
INJECTED = {
    "weighted_sum": "forgot_bias other_low_value",
    "threshold": "forgot_threshold tie_taken_high",
    "perceptron": "forgot_bias tie_taken_high reversed_error forgot_rate forgot_input old_weights"
    " error_not_reset target_for_error",
    "incremental": "forgot_half error_not_cumulative old_weights reversed_error",
    "batch": "updated_inside_batch not_accumulated forgot_rate",
    "hebb": "forgot_rate forgot_input bias_not_updated",
    "backprop": "new_weights_for_delta forgot_slope exponent_sign reversed_error forgot_bias cut_off",
    "hopfield": "old_states tie_taken_low tie_taken_high",
    "som": "took_root wrong_extreme wrong_direction",
    "lvq": "forgot_root wrong_extreme wrong_direction",
    "m_of_n": "false_as_zero",
}


def paper_for(**keys):
    return paper_of(Exercise.model_validate(keys), Reader())


@cache
def drawn(generator, seed, **keys):
    paper = paper_for(generator=generator, seed=seed, **keys)
    return paper, paper.sheet()


def marked(paper, answers):
    return paper.mark(Work(answers=answers))


def verdicts(marking):
    return {mark["verdict"] for mark in marking["marks"].values()}


@pytest.mark.parametrize("generator", [*WORKED, "quiz"])
def test_the_key_scores_and_a_wrong_value_is_caught_at_its_cell(generator):
    for seed in SEEDS:
        paper, _ = drawn(generator, seed)
        key = paper.key()
        assert verdicts(marked(paper, key)) == {"right"}
        blank = Random(seed).choice(list(key))
        marking = marked(paper, key | {blank: key[blank] + (7 if blank == "bias" else 0.03)})
        assert (marking["first_wrong"], marking["score"]) == (blank, len(key) - 1)


@pytest.mark.parametrize("generator", WORKED)
def test_students_get_full_marks_however_they_round(generator):
    for seed in SEEDS:
        paper, sheet = drawn(generator, seed)
        exact = answers_of(generator, sheet, rounding=float)
        assert (
            verdicts(marked(paper, exact))
            == verdicts(marked(paper, answers_of(generator, sheet)))
            == {"right"}
        )
        assert generator == "m_of_n" or exact == pytest.approx(paper.key(), abs=1e-9)


@pytest.mark.parametrize("habit", habits_for(2))
@pytest.mark.parametrize(("generator", "places"), [*((name, 2) for name in RUNS), ("backprop", 3)])
def test_a_habit_of_rounding_costs_nothing_and_hides_no_mistake(generator, places, habit):
    for seed in SEEDS if generator == "backprop" else SEEDS[:40]:
        paper, sheet = drawn(generator, seed, decimals=places)
        answers = answers_of(generator, sheet, **habits_for(places)[habit])
        assert verdicts(marked(paper, answers)) == {"right"}, seed
        blank = Random(seed).choice(list(answers))
        assert marked(paper, answers | {blank: answers[blank] - 6 * 10**-places})["first_wrong"] == blank


def test_a_slip_is_followed_with_the_digits_that_were_not_written():
    for seed in SEEDS[:40]:
        paper, sheet = drawn("backprop", seed)
        marks = marked(paper, answers_of("backprop", sheet, slip="forgot_slope", keeps=float))["marks"]
        assert all(".delta." in blank for blank, mark in marks.items() if mark["verdict"] == "wrong")


def test_empty_blanks_do_not_widen_what_passes():
    paper = paper_for(document=neurode.example("xor-backprop"), count=8, decimals=2)
    blank, answer = list(paper.key().items())[-1]
    assert marked(paper, {blank: answer + 0.1})["first_wrong"] == blank


@pytest.mark.parametrize("filler", [1, 0, -1])
@pytest.mark.parametrize("generator", RUNS)
def test_one_number_in_every_blank_earns_little_but_its_lucky_hits(generator, filler):
    markings = [
        marked(paper, dict.fromkeys(paper.key(), filler))
        for paper, _ in (drawn(generator, seed) for seed in SEEDS[:20])
    ]
    given = [mark["verdict"] for marking in markings for mark in marking["marks"].values()]
    assert given.count("follows") <= 0.1 * len(given)


@pytest.mark.parametrize("generator", RUNS)
def test_honest_work_follows_from_mistakes_that_have_no_name(generator):
    for seed in SEEDS[:40]:
        paper, sheet = drawn(generator, seed)
        blanks = [blank for blank in paper.key() if ".winner" not in blank and ".value." not in blank]
        blunders = dict.fromkeys(Random(seed).sample(blanks, 3), 0.7)
        marks = marked(paper, answers_of(generator, sheet, blunders=blunders))["marks"]
        assert {blank for blank, mark in marks.items() if mark["verdict"] == "wrong"} <= blunders.keys()


@pytest.mark.parametrize("generator", WORKED)
def test_sheets_differ_in_their_numbers_and_in_nothing_else(generator):
    """So they are alike in length, and their blanks give no answer away."""
    sheets = [drawn(generator, seed)[1] for seed in SEEDS]
    assert (
        len({repr([box.get("id") for row in each["rows"] for box in row["boxes"]]) for each in sheets}) == 1
    )
    assert len({repr((each["task"], each["rows"])) for each in sheets}) > (
        80 if generator == "m_of_n" else 180
    )
    assert paper_for(generator=generator, seed=5).sheet() == sheets[5]


@pytest.mark.parametrize(
    ("kind", "target", "written", "is_named"),
    [("perceptron", 1, -0.2, True), ("delta", 1, -0.26, False)],
)
def test_half_a_change_is_called_fausetts_rule_only_where_it_is(kind, target, written, is_named):
    document = lesson(layer([-0.4, 0]), {"inputs": [[1]], "targets": [[target]]}, kind, rate=0.2)
    mark = marked(paper_for(document=document, count=1), {"0.weight.0": written})["marks"]["0.weight.0"]
    assert ("target_for_error" in [slip["code"] for slip in mark.get("slips", [])]) == is_named


def test_every_slip_is_injected():
    assert {slip for slips in INJECTED.values() for slip in slips.split()} == {
        *SLIPS,
        "cut_off",
        "false_as_zero",
    }


@pytest.mark.parametrize(
    ("generator", "slip"), [(name, slip) for name in INJECTED for slip in INJECTED[name].split()]
)
def test_a_slip_is_named_and_nothing_else_loses_marks(generator, slip):
    caught = 0
    for seed in SEEDS[:60]:
        paper, sheet = drawn(generator, seed)
        marking = marked(paper, answers_of(generator, sheet, slip=slip))
        wrong = [mark for mark in marking["marks"].values() if mark["verdict"] == "wrong"]
        caught += bool(wrong)
        for mark in wrong:
            assert slip in [each["code"] for each in mark["slips"]], (seed, marking)
    assert caught >= 10


def test_no_slip_is_claimed_that_does_not_give_the_number():
    for generator in RUNS:
        paper, _ = drawn(generator, 0)
        for blank, answer in paper.key().items():
            assert marked(paper, paper.key() | {blank: answer + 17.777})["marks"][blank]["slips"] == []


def test_example_3_with_sign_of_0_taken_as_1():
    paper = paper_for(document=neurode.example("example3-perceptron"), count=2)
    rows = ["0", "1", "2", "−0,2", "-1/5", "0", "-.2"], ["0", "-1", "4", "0", "-0.2", "-0.2", "-0.4"]
    marking = marked(paper, dict(zip(paper.key(), [*rows[0], *rows[1]], strict=True)))
    assert (marking["first_wrong"], marking["score"]) == ("0.value.y", 13)
    assert marking["marks"]["0.value.y"]["slips"][0]["code"] == "tie_taken_high"
    assert marking["marks"]["1.weight.3"] == {"verdict": "follows"}


def test_a_slip_is_found_through_values_that_were_not_written():
    paper = paper_for(document=neurode.example("example3-perceptron"), count=1, phases=["update"])
    [slip] = marked(paper, {"0.weight.0": -0.2})["marks"]["0.weight.0"]["slips"]
    assert slip["code"] == "tie_taken_high"


def test_a_wrong_output_is_followed_where_the_update_has_a_condition():
    document = lesson(layer([0.1, 0.4, -0.2]), AND, "perceptron", update="target")
    paper = paper_for(document=document, count=1)
    marking = marked(paper, dict(zip(paper.key(), [0.3, -1, 2, 0.2, 0.5, -0.1], strict=True)))
    assert [mark["verdict"] for mark in marking["marks"].values()] == ["right", "wrong", *["follows"] * 4]


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("0,5", 0.5),
        (" −0.5 ", -0.5),
        ("-1/2", -0.5),
        ("1 1/2", 1.5),
        ("-1½", -1.5),
        ("+,25", 0.25),
        ("(-2)", -2),
        ("= 3.", 3),
        ("1/-4", -0.25),
        ("2e-3", 0.002),
        ("- 0,1", -0.1),
        *(
            (text, None)
            for text in ("", "abc", "1/0", "1,2,3", "1.000,5", "1 2", "2²", "nan", "inf", "1e999", "--1")
        ),
    ],
)
def test_numbers_as_students_type_them(typed, number):
    assert number_in(typed) == number


def test_an_empty_or_unreadable_answer_is_not_wrong():
    paper, _ = drawn("perceptron", 1)
    marking = marked(paper, paper.key() | {"0.error": "", "1.error": "two", "2.error": None})
    assert (marking["first_wrong"], marking["score"]) == (None, marking["total"] - 3)
    assert ["remark" in marking["marks"][f"{step}.error"] for step in range(3)] == [False, True, False]


def check_any_run(paper):
    """Its chain of formulas must give the engine's numbers, and survive any numbers of a student's."""
    key = paper.key()
    assert {blank: ranges[-1][0] for blank, ranges in paper.tolerances().items()} == pytest.approx(
        key, rel=1e-4, abs=1e-4
    )
    assert verdicts(marked(paper, key)) == {"right"}
    for wild in (0, 2, -1e300):
        assert marked(paper, dict.fromkeys(key, wild))["total"] == len(key)
    assert [box["id"] for row in paper.sheet()["rows"] for box in row["boxes"] if "id" in box] == list(key)
    assert all(len(paper.hints(blank)) == 3 for blank in list(key)[:30])


@pytest.mark.parametrize("rule", dict.fromkeys(each["rule"] for each in list_examples()))
def test_a_run_of_every_rule_becomes_an_exercise(rule):
    document = neurode.example(next(each["id"] for each in list_examples() if each["rule"] == rule))
    if rule == "neocognitron":
        with pytest.raises(neurode.Problem, match="worked by hand"):
            paper_for(document=document)
    else:
        check_any_run(paper_for(document=document, decimals=8))


@settings(max_examples=60)
@given(lessons() | gradient_lessons())
def test_a_run_on_any_graph_becomes_an_exercise(document):
    check_any_run(paper_for(document=document, decimals=8))


def test_predicting_tells_what_came_before_and_asks_one_value():
    paper = paper_for(document=neurode.example("example3-perceptron"), start=1, given=3, asked=1)
    [row] = paper.sheet()["rows"]
    assert [(box["label"], box.get("given")) for box in row["boxes"][-4:]] == [
        ("net", "0"),
        ("o", "−1"),
        ("E", "2"),
        ("w0", None),
    ]
    assert paper.key() == {"1.weight.0": 0.2}


@pytest.mark.parametrize("generator", ["build_gate", "build_majority", "build_xor"])
def test_a_design_is_marked_by_what_it_does(generator):
    for seed in SEEDS:
        paper, sheet = drawn(generator, seed)
        table = [[float(box["given"].replace("−", "-")) for box in row["boxes"]] for row in sheet["rows"]]
        assert len({row[-1] for row in table}) == 2
        assert generator != "build_xor" or all(
            (one != other) == (target == 1) for one, other, target in table
        )
        assert paper.mark(Work.model_validate({"network": paper.model()}))["score"] == 1
        untouched = paper.mark(Work.model_validate({"network": sheet["document"]["network"]}))
        assert "but the target is 1" in untouched["marks"]["network"]["remark"]


def test_any_network_that_does_xor_is_right():
    paper = next(
        paper
        for paper, sheet in (drawn("build_xor", seed) for seed in SEEDS)
        if sheet["rows"][0]["boxes"][0]["given"] == "0"
    )
    assert paper.mark(Work(network=neurode.example("xor-skip").network))["score"] == 1
