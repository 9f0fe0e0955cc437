"""Memories, maps and the other systems, in the page."""

import re

import pytest
from playwright.sync_api import expect

from neurode.messages import sentence
from neurode.rules import RULES

# The example, how many steps to take, and a line of the last one, worked by hand.
STEPS = {
    "associative": ("hetero", 5, "net(y1) = 4·1 + 2·(−1) + (−2)·(−1) + (−4)·(−1) = 8"),
    "bam": ("bam", 4, "net(y4) = −2·1 + 0·0 + (−2)·1 + 2·0 + 0·1 + 2·0 = −4"),
    "hopfield": ("hopfield", 4, "net(s4) = 0 + (−1)·1 + (−1)·0 + (−1)·1 = −2"),
    "bsb": ("bsb", 2, "= 0.1036"),
    "boltzmann": ("boltzmann", 2, "= 0.5"),
    "cauchy": ("cauchy", 2, "≈ 0.2148"),
    "annealing": ("annealing", 6, "T = 4·0.91 = 3.6"),
    "competitive": ("competitive", 1, "0.4 + 0.5·(0.1 − 0.4) = 0.25"),
    "maxnet": ("maxnet", 2, "max(0, 0.56) = 0.56"),
    "som": ("som", 1, "0.8 + 0.6·(1 − 0.8) = 0.92"),
    "lvq": ("lvq", 3, "0 + 0.1·(1 − 0) = 0.1"),
    "art1": ("art1", 4, "1 / 2 = 0.5, and 0.5 < 0.7"),
    "art2": ("art2", 2, "≈ 0.9918"),
    "neocognitron": ("neocognitron", 1, "0 + 32·0.1724·1 = 5.5168"),
    "unsupervised_hebb": ("hebb-decay", 3, "0.27 + 0.3·1·1 − 0.1·0.27 = 0.543"),
    "oja": ("oja", 1, "0.1 + 0.01·0.4·(2 − 0.4·0.1) ≈ 0.1078"),
    "reinforcement": ("reinforcement", 1, "= 0.5"),
}


def open_example(bench, name):
    bench.open_example(sentence(f"example.{name}.title", {}))


def printed(line):
    """As the page's formulas read, without spaces and without the names that the notation decides."""
    return re.sub(r"^net\(\w+\)| ", "", line).replace(",and", ", and ")


def test_every_system_is_listed():
    assert list(STEPS) == [kind for kind, rule in RULES.items() if rule.traits["family"] != "supervised"]


@pytest.mark.parametrize("kind", STEPS)
def test_a_system_steps_forward_and_back(bench, kind):
    name, steps, line = STEPS[kind]
    open_example(bench, name)
    bench.press(*["Step"] * steps)
    bench.expect_step(steps)
    expect(bench.arithmetic).to_contain_text(printed(line))
    shown = bench.arithmetic.text_content()
    bench.press("Back")
    bench.expect_step(steps - 1)
    expect(bench.arithmetic).not_to_have_text(shown)
    bench.press("Step")
    expect(bench.arithmetic).to_have_text(shown)
    expect(bench.problem).to_be_empty()
    bench.press("Equations and conventions")
    expect(bench.page.locator(".manual .formula").first).to_be_visible()


def pixel(canvas, row, column, rows, columns):
    box = canvas.bounding_box()
    return box["x"] + box["width"] * (column + 0.5) / columns, box["y"] + box["height"] * (row + 0.5) / rows


def test_a_painted_pattern_is_stored_and_recalled_from_a_painted_probe(bench):
    page = bench.page
    bench.press("File", "New network…", "Build the system", "Add a pattern", "Add a probe")
    pattern, probe = (page.get_by_role("img", name=name, exact=True) for name in ("pattern 1", "probe 1"))
    bench.drag(pixel(pattern, 3, 0, 7, 5), pixel(pattern, 3, 4, 7, 5))
    bench.drag(pixel(probe, 3, 0, 7, 5), pixel(probe, 3, 1, 7, 5))
    bar = [-1] * 15 + [1] * 5 + [-1] * 15
    assert bench.saved()["data"] == {
        "inputs": [bar],
        "targets": [],
        "probes": {"inputs": [[-1] * 15 + [1, 1] + [-1] * 18], "targets": []},
    }
    bench.press("Run to end")
    expect(bench.arithmetic).to_contain_text("it has settled on the pattern of row 1")
    # Painting after the pattern was stored stores it anew.
    bench.click(pixel(pattern, 0, 0, 7, 5))
    bench.expect_step(1)
    assert bench.saved()["changes"] == []
    bench.press("Probe with a noisy copy of pattern 1")
    expect(bench.arithmetic).to_contain_text("Probe 2, step 0")


def test_the_noise_brush_flips_some_pixels_and_the_eraser_makes_them_unknown(bench):
    open_example(bench, "bam-letters")
    probe, before = (
        bench.page.get_by_role("img", name="probe 1", exact=True),
        bench.saved()["data"]["probes"]["inputs"][0],
    )
    bench.press("Noise")
    for column in 1, 3:
        bench.drag(pixel(probe, 0, column, 7, 5), pixel(probe, 6, column, 7, 5))
    bench.press("Erase")
    bench.click(pixel(probe, 0, 0, 7, 5))
    after = bench.saved()["data"]["probes"]["inputs"][0]
    assert after[0] == 0
    assert 0 < sum(new == -old for new, old in zip(after, before, strict=True)) < 30


def test_a_sweep_is_one_stride_and_a_typed_order_is_followed(bench):
    open_example(bench, "hopfield")
    bench.press("Training settings")
    bench.fill("Order", "2 1")
    bench.page.keyboard.press("Escape")
    bench.press("Step", "Step", "Step")
    expect(bench.arithmetic).to_contain_text("changed: s2")
    bench.choose("Size of a step", "by sweep")
    bench.press("Step")
    bench.expect_step(6)
    bench.press("Back")
    bench.expect_step(2)


def test_a_hopfield_net_can_be_grown_and_its_asymmetry_mended(bench):
    open_example(bench, "hopfield")
    bench.click("cell s2")
    bench.press("More", "Add a neuron to this layer")
    saved = bench.saved()
    assert (len(saved["network"]["synapses"]), saved["data"]["probes"]["inputs"]) == (10, [[0, 0, 1, 0, 0]])
    bench.page.keyboard.press("Escape")
    bench.spot("weight 0").press("Enter")
    bench.type("2")
    bench.page.get_by_role("checkbox", name="Two-way").uncheck()
    expect(bench.problem).to_contain_text("not symmetric")
    bench.press("Make it two-way")
    expect(bench.problem).to_be_empty()


def test_four_hundred_units_are_followed_live_to_the_last_letter(bench):
    open_example(bench, "hopfield-letters")
    bench.choose("Playing speed", "5×")
    bench.press("Run")
    expect(bench.arithmetic).to_contain_text("Recalling from probe")
    expect(bench.arithmetic).to_contain_text("it has settled on the pattern of row 3", timeout=30_000)


def test_a_table_becomes_a_map_whose_winner_is_predicted(bench):
    bench.page.keyboard.press("i")
    bench.page.get_by_text("Iris").first.click()
    bench.page.get_by_text("Network, split and scaling").click()
    bench.choose("Network", "Kohonen map (no targets)")
    expect(bench.page.locator(".finish")).to_contain_text("4-64")
    bench.page.locator(".finish .primary").click()
    expect(bench.page.get_by_role("tab", name="U-matrix")).to_have_attribute("aria-selected", "true")
    bench.tab("Predict")
    expect(bench.page.locator(".answers strong")).to_have_text(re.compile(r"^o\d+$"))


def test_the_chances_of_a_reward_are_typed_in_the_data(bench):
    open_example(bench, "reinforcement")
    bench.tab("Data")
    bench.press("Add a row")
    bench.fill("P(r | y = 1), row 3", "0,7")
    assert bench.saved()["data"]["targets"] == [[0.6, 0.9], [0.4, 0.2], [0.5, 0.7]]


def build_system(bench, title, **sizes):
    bench.press("File", "New network…")
    bench.choose("System", title)
    for name, size in sizes.items():
        bench.page.locator(f"input[name={name}]").fill(size)
    bench.press("Build the system")
    expect(bench.page).to_have_title(f"{title} · Neurode")


def import_rows(bench, text):
    bench.press("Import data…")
    upload = {"name": "rows.csv", "mimeType": "text/csv", "buffer": text.encode()}
    bench.page.locator("dialog input[type=file]").set_input_files(upload)


def test_a_table_goes_into_the_open_memory_as_patterns_or_as_probes(bench):
    build_system(bench, "Bidirectional associative memory")
    import_rows(bench, "a,b,c,d,e,f\n1,1,-1,-1,1,-1\n1,-1,1,-1,-1,1\n")
    bench.press("Use as the rows to learn", "Probes 0")
    import_rows(bench, "a,b,c,d\n1,1,-1,0\n1,0,1,-1\n")
    bench.press("Add as probes")
    expect(bench.button("Probes 2")).to_be_visible()
    saved = bench.saved()
    assert (saved["rule"]["kind"], saved["data"]["targets"]) == ("bam", [[1, -1], [-1, 1]])
    bench.press("Run to end")
    expect(bench.arithmetic).to_contain_text("the pattern of row 2")


@pytest.mark.parametrize("kind", ["bam", "boltzmann", "maxnet", "art1"])
def test_a_new_row_suits_a_built_system(bench, kind):
    build_system(bench, sentence(f"rule.{kind}.title", {}))
    bench.press("Add a row", "Step")
    bench.expect_step(1)


def test_a_cluster_that_is_added_to_a_full_art_net_takes_the_row_left_over(bench):
    open_example(bench, "art1")
    bench.click("cell y1")
    bench.press("More", "Add a neuron to this layer")
    bench.page.keyboard.press("Escape")
    bench.press(*["Step"] * 5)
    expect(bench.arithmetic).to_contain_text("o4")
    expect(bench.arithmetic).to_contain_text(re.compile("o4 (resonates|begins)"))


@pytest.mark.parametrize("is_rule_first", [True, False])
def test_a_hopfield_net_is_drawn_by_hand(bench, is_rule_first):
    bench.start_empty()
    if is_rule_first:
        bench.choose("Learning rule", "Hopfield (asynchronous)")
    bench.press("Neuron")
    spots = [bench.on_canvas(*spot) for spot in ((0.3, 0.6), (0.7, 0.6), (0.5, 0.25))]
    for spot in spots:
        bench.click(spot)
    bench.press("Synapse")
    for one, other in (0, 1), (1, 2), (0, 2):
        bench.drag(spots[one], spots[other])
        bench.page.keyboard.press("Enter")
    if not is_rule_first:
        bench.choose("Learning rule", "Hopfield (asynchronous)")
    bench.tab("Data")
    bench.press("Add a row", "Step")
    expect(bench.arithmetic).to_contain_text("each is recalled exactly")
    assert [synapse["two_way"] for synapse in bench.saved()["network"]["synapses"]] == [True] * 3


@pytest.mark.parametrize(
    ("example", "choice"), [("lvq", {"prototypes": "first_rows"}), ("rbf-xor", {"centres": "sampled"})]
)
def test_a_typed_centre_is_where_training_starts(bench, api, example, choice):
    written = api.get(f"/examples/{example}").json()
    written["rule"] |= choice
    from_data = api.post("/train", json=written).json()["first_weights"]
    bench.open_document(written)
    expect(bench.status).to_contain_text("step 0 of")
    synapses = bench.saved()["network"]["synapses"]
    place = next(index for index, each in enumerate(synapses) if each["source"] == "x1")
    bench.spot(f"weight {place}").press("Enter")
    bench.type("0.25")
    expect(bench.notice).to_contain_text("Training now starts from these weights")
    saved = bench.saved()
    assert "first_weights" not in api.post("/train", json=saved).json()
    from_data[place] = 0.25
    assert [each["weight"] for each in saved["network"]["synapses"]] == from_data


def test_a_start_on_the_error_surface_leaves_the_centres_to_the_data(bench, api):
    written = api.get("/examples/rbf-curve").json()
    written["rule"] |= {"centres": "sampled", "output": "delta"}
    bench.open_document(written)
    bench.press("Step")
    bench.expect_step(1)
    bench.tab("Error surface")
    bench.page.locator(".pictures .catcher").click()
    bench.expect_step(0)
    assert bench.saved()["rule"]["centres"] == "sampled"
