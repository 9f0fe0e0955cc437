"""From a user's file to a trained network and its predictions."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_for_everyone import violations

SAMPLES = Path(__file__).parent.parent / "files" / "samples"
# It rains on the cool, humid days.
WEATHER = "no;suhu;lembap;angin;cuaca\n" + "".join(
    f"{day + 1};{20 + day % 5 + 8 * (day % 2)},{day % 9 + 1};{85 - 25 * (day % 2) + day % 7};"
    f"{('barat', 'timur', 'utara')[day % 3]};{('hujan', 'cerah')[day % 2]}\n"
    for day in range(40)
)
HOLES = "a;b;t\n1,5;2;ya\n2,5;;tidak\n3;4;ya\nx1;1;tidak\n5;3;ya\n6;1;tidak\n"


def choose_file(bench, content, name="cuaca.csv"):
    data = content if isinstance(content, bytes) else content.encode()
    with bench.page.expect_file_chooser() as chooser:
        bench.page.get_by_role("button", name=re.compile("a file…")).click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})


def import_file(bench, content, name="cuaca.csv"):
    bench.press("File", "Import data…")
    choose_file(bench, content, name)


def open_set(bench, title):
    bench.page.keyboard.press("i")
    bench.page.locator(".card", has=bench.page.get_by_text(title, exact=True)).click()


def build(bench, button="Build the network"):
    bench.press(button)
    expect(bench.page.locator("dialog")).to_have_count(0)


def send(bench, event, text, name=None):
    """Drop a file on the page, or paste text into it."""
    bench.page.evaluate(
        """([type, text, name]) => {
            const data = new DataTransfer();
            if (name) data.items.add(new File([text], name));
            else data.setData("text/plain", text);
            const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
            document.body.dispatchEvent(new (name ? DragEvent : ClipboardEvent)(type, options));
        }""",
        [event, text, name],
    )


def test_a_semicolon_file_with_text_classes_becomes_a_trained_network_that_predicts(bench):
    page = bench.page
    import_file(bench, WEATHER)
    bench.expect_rows(".preview tbody tr:first-child", "2|1|20.1|85|barat|hujan")
    expect(page.locator(".preview th").nth(1)).to_contain_text("no · ids")
    expect(page.locator(".finish")).to_contain_text(
        "A 5-6-1 network that predicts cuaca32 training rows, 8 test"
    )
    build(bench)
    expect(page).to_have_title("cuaca · Neurode")

    bench.tab("Predict")
    expect(page.locator(".predict")).to_contain_text("before this run’s training")
    bench.press("Train to the end")
    expect(page.locator(".predict")).to_contain_text("With the weights after")
    bench.tab("Results")
    bench.expect_rows(".confusion tbody", "4|0", "0|4")
    expect(page.locator(".confusion th[scope=row]")).to_have_text(["cerah", "hujan"])
    expect(page.locator(".pictures .scores")).to_contain_text("8 test rows100% right")
    for temperature, humidity, weather in ("21,5", "88", "hujan"), ("31", "62", "cerah"):
        bench.fill("suhu", temperature)
        bench.fill("lembap", humidity)
        bench.choose("angin", "utara")
        expect(page.locator(".answers strong")).to_have_text(weather)

    choose_file(bench, "ANGIN,lembap,suhu\nbarat,90,22\nselatan,70,25\ntimur,61,30\n", "besok.csv")
    expect(page.locator(".predict")).to_contain_text("Row 3 has “selatan” for “ANGIN”")
    bench.press("Leave such rows blank")
    expect(page.locator(".predictions .target")).to_have_text(["hujan", "", "cerah"])
    with page.expect_download() as download:
        bench.press("Download .csv")
    assert Path(download.value.path()).read_text(encoding="utf-8-sig").splitlines() == [
        "ANGIN,lembap,suhu,cuaca (predicted)",
        "barat,90,22,hujan",
        "selatan,70,25,",
        "timur,61,30,cerah",
    ]


def test_missing_values_are_marked_and_wait_for_a_choice(bench):
    send(bench, "drop", HOLES, "holes.csv")
    dialog = bench.page.locator("dialog")
    expect(dialog.locator(".gap")).to_have_text(["missing", "x1"])
    expect(dialog).to_contain_text("2 values are missing or unreadable: row 3, b; row 5, a (“x1”)")
    expect(bench.button("Build the network")).to_be_disabled()
    bench.press("Leave those rows out")
    expect(dialog).to_contain_text("Rows left out for a missing value (2): 3, 5.")
    bench.press("Fill them in")
    expect(dialog).to_contain_text("“b” is filled with 2.2")
    build(bench)
    assert bench.saved()["data"]["inputs"][1] == pytest.approx([2.5, 2.2])


def test_an_ambiguous_number_is_asked_about(bench):
    send(bench, "paste", "harga\tberat\ty\n12.080\t1,5\t1\n13.500\t2,5\t0\n")
    expect(bench.page.locator("dialog")).to_contain_text("Row 2 has “12.080” under harga")
    bench.press("12080 (decimal comma)")
    bench.expect_rows(".preview tbody tr:first-child", "2|12080|1.5|1")


def test_range_header_and_roles_can_be_chosen_and_fit_the_drawn_network(bench):
    drawn = bench.saved()
    import_file(bench, (SAMPLES / "clean.csv").read_bytes())
    expect(bench.button("Use with my drawn network")).to_be_visible()
    bench.choose("Role of suhu", "Ignore")
    expect(bench.button("Use with my drawn network")).to_be_hidden()
    bench.fill("Range", "A2:C4")
    expect(bench.page.locator(".preview .heading")).to_have_text(["A", "B", "C"])
    bench.fill("Header row", "1")
    expect(bench.page.locator(".preview .heading")).to_have_text(["suhu", "lembap", "kelas"])
    build(bench, "Use with my drawn network")
    saved = bench.saved()
    assert (saved["network"]["synapses"], saved["rule"]) == (drawn["network"]["synapses"], drawn["rule"])
    assert saved["data"] == {"inputs": [[23.4, 79], [31.25, 60], [-0.5, 83]], "targets": [[1], [-1], [1]]}
    bench.page.keyboard.press("ControlOrMeta+Z")
    assert bench.saved()["data"] == drawn["data"]


def test_a_dropped_json_file_still_opens_as_a_document(bench):
    send(bench, "drop", '{"title": "Dropped", "network": {"cells": []}}', "work.json")
    expect(bench.page).to_have_title("Dropped · Neurode")


def test_the_data_tab_edits_classes_and_test_rows_and_splits_anew(bench):
    open_set(bench, "Iris flowers")
    expect(bench.page.locator("dialog")).to_contain_text(re.compile("Fisher.*CC BY 4.0"))
    build(bench)
    expect(bench.page.locator(".scale").first).to_contain_text("→ −1…1")
    bench.press("Test 30")
    bench.choose("species, row 1", "virginica")
    bench.press("Remove row 2")
    data = bench.saved()["data"]
    assert (len(data["inputs"]), len(data["test"]["inputs"]), data["test"]["targets"][0]) == (
        120,
        29,
        [0, 0, 1],
    )
    bench.press("Split and scale…")
    bench.fill("Test rows (%)", "40")
    bench.choose("Scale inputs to", "z-scores")
    build(bench, "Apply")
    expect(bench.button("Test 60")).to_be_visible()
    expect(bench.page.locator(".scale").first).to_contain_text("μ 5.")


def test_a_time_series_gets_windows_or_sequences(bench):
    send(bench, "paste", "tahun\tpanen\n" + "".join(f"{2000 + year}\t{year % 4},5\n" for year in range(12)))
    expect(bench.page.locator(".finish")).to_contain_text("A 3-5-1 network")
    bench.page.get_by_text("Network, split and scaling").click()
    bench.choose("Network", "Recurrent (Elman)")
    expect(bench.page.locator(".finish")).to_contain_text("A 1-")
    build(bench)
    bench.tab("Predict")
    expect(bench.field("panen (t−1)")).to_have_value("3.5")  # the last year's, so the answer is the forecast
    expect(bench.page.locator(".answers strong")).to_have_text(re.compile(r"\d"))
    bench.tab("Data")
    bench.page.get_by_role("checkbox", name="A sequence starts at row 5").check()
    bench.press("Add a row")
    assert bench.saved()["data"]["sequences"] == [4, 8]


def test_a_long_file_is_built_whole_and_any_row_can_be_reached(bench):
    import_file(bench, "a,y\n" + "".join(f"{row / 4},{row % 3 / 2}\n" for row in range(2500)))
    bench.page.get_by_text("Network, split and scaling").click()
    bench.fill("Test rows (%)", "0")
    expect(bench.page.locator(".finish")).to_contain_text("2,500 training rows, no test rows")
    build(bench)
    bench.fill("First row shown", "2500")
    expect(bench.page.locator(".editable tbody input").first).to_have_value("624.75")


@pytest.mark.parametrize(
    "options",
    [{}, {"color_scheme": "dark"}, {"viewport": {"width": 390, "height": 844}}],
    ids=["light", "dark", "phone"],
)
def test_axe_finds_nothing_in_importing_and_predicting(open_page, options):
    bench, found = open_page(**options), []

    def audit(ready):
        expect(bench.page.locator(ready).first).to_be_visible()
        found.extend(violations(bench.page))

    bench.press("File", "Import data…")
    audit(".card")
    choose_file(bench, WEATHER.replace(";85;", ";;", 1))
    bench.press("Fill them in")
    bench.page.get_by_text("Network, split and scaling").click()
    audit(".finish strong")
    build(bench)
    bench.press("Test 8")
    audit(".held-out")
    bench.press("Split and scale…")
    audit("dialog")
    bench.page.keyboard.press("Escape")
    bench.tab("Predict")
    audit(".answers")
    choose_file(bench, WEATHER)
    audit(".predictions")
    assert sorted(set(found)) == []


def test_a_reports_files_hold_all_that_the_page_shows(bench, api):
    rows = "".join(
        f"{'PL'[row % 2]};{row % 7};{row * 3 % 11};{row % 5};{'abc'[row % 3]}\n" for row in range(60)
    )
    import_file(bench, "sex;age;weight;height;group\n" + rows)
    build(bench)
    document = bench.saved()
    run, data = api.post("/train", json=document).json(), document["data"]
    bench.press("Train to end", "File", "Export…")

    def saved(name):
        with bench.page.expect_download() as download:
            bench.press(name)
        return Path(download.value.path()).read_bytes()

    script = api.post("/export/python", json=document).text
    assert "INPUTS = ['sex = P', 'age', 'weight', 'height']" in script
    assert "OUTPUTS = ['group = a', 'group = b', 'group = c']" in script

    bench.press("Plots…")
    head, first, *_ = saved("Save the numbers (CSV): Error per epoch").decode("utf-8-sig").splitlines()
    assert head == "epoch,Training (÷ rows),Test (÷ rows)"
    assert [float(each) for each in first.split(",")] == [
        1,
        run["errors"][0] / len(data["inputs"]),
        run["test_errors"][0]["error"] / len(data["test"]["inputs"]),
    ]

    figure = bench.page.locator(".report-figure").first
    for tab, name in ("Matrices", "weights"), ("Results", "results"):
        figure.get_by_role("tab", name=tab).click()
        wanted = api.post(f"/export/{name}?step=end", json=document).content
        assert saved(f"Save the numbers (CSV): {tab}") == wanted
    counts = [count for row in wanted.decode().splitlines()[-3:] for count in row.split(",")[1:]]
    expect(figure.locator(".confusion tbody td")).to_have_text(counts)
    figure.get_by_role("tab", name="Decision plane").click()
    expect(figure.locator("select option:checked")).to_contain_text(["age", "weight"])
    figure.get_by_role("tab", name="Matrices").click()
    expect(figure.locator(".layer")).to_have_count(2)
    equations = figure.locator(".equation").first.bounding_box()
    picture = saved("Save as PNG: Matrices")
    width, height = (int.from_bytes(picture[start : start + 4]) / 3 for start in (16, 20))
    assert width > equations["width"]
    assert height > figure.bounding_box()["height"]
