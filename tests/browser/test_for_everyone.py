"""Languages, themes and accessibility."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.hall import PHONE
from tests.documents import AND, layer, lesson

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run()")["violations"]
    return [
        (each["id"], node["html"][:120], node["failureSummary"][:260])
        for each in found
        for node in each["nodes"]
    ]


def test_an_indonesian_browser_gets_indonesian_with_decimal_commas(open_page):
    bench = open_page(locale="id-ID")
    expect(bench.page.locator("html")).to_have_attribute("lang", "id")
    bench.press("Maju", "Maju")
    expect(bench.arithmetic).to_contain_text("o=sign(0,7)=1, karena 0,7>0")
    bench.open_document(lesson(layer([0, 0, 0]), {**AND, "targets": [[0.5]] * 4}, "perceptron"))
    expect(bench.problem).to_contain_text("Baris 1 memberi target 0,5 untuk o")
    bench.press("EN")
    expect(bench.problem).to_contain_text("Row 1 has the target 0.5 for o")
    bench.page.reload()
    expect(bench.button("Step")).to_be_visible()


@pytest.mark.parametrize(
    "options",
    [{}, {"color_scheme": "dark"}, {"viewport": {"width": 390, "height": 844}}],
    ids=["light", "dark", "phone"],
)
def test_axe_finds_nothing_on_the_workbench(open_page, options):
    bench, found = open_page(**options), []
    page = bench.page

    def audit(ready):
        expect(page.locator(ready).first).to_be_attached()
        found.extend(violations(page))

    audit(".phase")
    bench.press("Step", "Step")
    bench.spot("cell y").dispatch_event("click")
    audit(".training .later")
    for table, picture, ready in (
        ("Data", "Error surface", ".band"),
        ("Truth table", "Matrices", ".truth td"),
        ("Compare", "Activation", ".rival .curve"),
    ):
        bench.tab(table)
        bench.tab(picture)
        audit(ready)
    for names, ready in (
        (["Training settings"], ".menu-panel"),
        (["View"], ".menu-panel"),
        (["Examples"], ".card"),
        (["Share"], "dialog"),
        (["Help and shortcuts"], "kbd"),
        (["File", "New network…"], ".builder"),
        (["File", "Recent work…"], "dialog"),
        (["File", "My networks…"], "dialog"),
    ):
        bench.press(*names)
        audit(ready)
        page.keyboard.press("Escape")
    bench.tab("Decision plane")
    bench.open_document(lesson(layer([0] * 4), {"inputs": [[1, 1, 1]], "targets": [[0]]}, "perceptron"))
    bench.open_file(b"?")
    audit(".notice.error")
    bench.open_example("XOR defeats a perceptron")
    bench.press("Train to end")
    page.keyboard.press("Shift+P")
    audit(".presenting .callout")
    assert sorted(set(found)) == []


def test_the_api_page_runs_its_example_offline_and_passes_axe(open_page):
    page = open_page("docs").page
    expect(page.get_by_text("Train a document to the end")).to_be_visible()
    found = violations(page)
    page.get_by_text("Train a document to the end").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator("#api")).to_contain_text('"stopped": "converged"')
    assert sorted(set(found + violations(page))) == []


def test_no_rules_page_is_wider_than_a_small_phone_in_indonesian(open_page, api):
    bench = open_page(viewport={"width": 360, "height": 740}, locale="id")
    for name in {each["rule"]: each["id"] for each in api.get("/examples").json()[::-1]}.values():
        bench.open_file(api.get(f"/examples/{name}").json() | {"title": name})
        expect(bench.page).to_have_title(f"{name} · Neurode")
        expect(bench.page.locator(".control.step")).to_be_enabled(timeout=60_000)
        assert bench.page.evaluate("document.documentElement.scrollWidth") == 360, name


def on_a_phone(open_page, api, example):
    phone = open_page(viewport={"width": 360, "height": 740})
    phone.open_document(api.get(f"/examples/{example}").json())
    phone.press("Step")
    phone.expect_step(1)
    return phone


def test_every_weight_of_a_small_network_can_be_read_on_a_phone(open_page, api):
    labels = on_a_phone(open_page, api, "xor-backprop").page.locator('[data-target^="weight"]')
    expect(labels).to_have_count(9)
    assert min(label.bounding_box()["height"] for label in labels.all()) >= 14


@pytest.mark.parametrize("tab", ["Training table", "Data"])
def test_an_lvq_table_fits_a_phone(open_page, api, tab):
    phone = on_a_phone(open_page, api, "lvq")
    phone.tab(tab)
    box = phone.page.locator(".tables table").first.bounding_box()
    assert box["x"] + box["width"] <= 360


def test_a_row_that_is_skipped_says_why(open_page, api):
    rows = on_a_phone(open_page, api, "lvq").page.locator(".training tbody tr")
    expect(rows.nth(1)).to_contain_text("start, so it is skipped")
    expect(rows.nth(2)).to_contain_text("(0, 0, 0.1, 1)")


@pytest.mark.parametrize("way", [[], ["File", "New network…"], ["File", "Export…"], ["Share"], ["Examples"]])
def test_no_button_moves_from_under_the_finger_when_a_field_loses_the_focus(open_page, way):
    phone = open_page(**PHONE)
    expect(phone.status).to_contain_text("step 0 of")
    phone.press(*way)
    phone.page.wait_for_load_state("networkidle")
    moved = (phone.page.locator("dialog") if way else phone.page.locator("body")).evaluate("""(root) => {
      const buttons = [...root.querySelectorAll("button")];
      const places = () => buttons.map(({ offsetLeft, offsetTop }) => [offsetLeft, offsetTop]).join();
      return [...root.querySelectorAll("input")].filter((field) => {
        field.focus();
        const focused = places();
        field.blur();
        return places() !== focused;
      }).map((field) => field.outerHTML);
    }""")
    assert moved == []


@pytest.mark.parametrize(
    "way",
    [["File", "New network…"], ["File", "Export…"], ["Share"], ["Learn", "Hebb's rule", "For a class…"]],
)
def test_a_dialogs_fields_fit_a_phone(open_page, way):
    phone = open_page(**PHONE | {"viewport": {"width": 340, "height": 740}})
    phone.press(*way)
    expect(phone.page.locator("dialog input").first).to_be_visible()
    assert phone.page.locator(".dialog-body").evaluate("body => body.scrollWidth - body.clientWidth") == 0


def test_an_error_is_told_inside_the_open_dialog(open_page):
    student = open_page("#assignment=gone")
    student.field("Name").fill("Student 1")
    student.fill("PIN", "2580")
    expect(student.page.locator("dialog .notice.error")).to_be_in_viewport(ratio=1)
    student.page.keyboard.press("Escape")
    expect(student.page.locator(".notice.error")).to_have_count(1)


def test_the_focus_moves_no_button_from_under_a_finger(open_page):
    phone = open_page(viewport={"width": 390, "height": 780}, has_touch=True, is_mobile=True)
    phone.press("File", "New network…")
    buttons, field = phone.page.locator("dialog button"), phone.page.locator("[name=shape]")
    field.scroll_into_view_if_needed()
    before = [button.bounding_box() for button in buttons.all()]
    field.tap()
    assert [button.bounding_box() for button in buttons.all()] == before
