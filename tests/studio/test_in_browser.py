"""Editing from start to end, in Chromium, against `balance studio` as a process."""

import time
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from studio.serving import change
from studio.tabs import assert_equals_its_command

pytestmark = pytest.mark.slow
SCENARIO = Path("scenarios/farmers.toml")
NOTE_WHAT_IS_SHOWN = """() => {
  window.shown = [];
  new MutationObserver(() => {
    const turns = [...document.querySelectorAll(".levels tr:last-child td.number")].at(-1);
    const typed = document.querySelector("[aria-label=max_turns]").value;
    if (document.body.dataset.figures !== "old") shown.push([+typed, +turns.dataset.value]);
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


def test_from_an_empty_folder_to_a_saved_edit(serve, visit, cli):
    tab = visit(serve())
    tab.press("Start from Farmers")
    tab("#n").select_option("10000")
    (start,), *_ = tab.levels()
    tab.edit("Hogs, cost", "4")
    assert tab.levels()[0][0] == start
    figures = assert_equals_its_command(tab, cli)
    worth = tab.row("Hogs").locator(".worth.moved span").first.inner_text()
    assert worth.endswith(f"{100 * figures['card.Hogs.drawn_lift']['value']:.1f}")
    expect(tab("#figures")).to_contain_text("The biggest move is for Hogs")
    sheet = Path("cards/farmers/cards.csv")
    assert "Hogs,Animal,1,1" in sheet.read_text()
    tab.press("Save")
    expect(tab("#unsaved")).to_have_text("All saved")
    assert "Hogs,Animal,1,4" in sheet.read_text()
    tab("#strategy").select_option("greedy")
    tab.press("3")
    assert len(tab.levels()) == 4
    assert_equals_its_command(tab, cli)
    with tab.page.expect_download() as download:
        tab.press("Download the report")
    assert "played by bots: greedy" in Path(download.value.path()).read_text()


def test_a_new_card_is_played_and_its_name_stays_text(tab, cli):
    name = "<img src=x onerror=alert(1)>'\""
    tab.press("Copy Hogs")
    tab.page.keyboard.type(f"{name}\n")
    tab.edit(f"{name}, effect", "gain 5")
    assert_equals_its_command(tab, cli)
    expect(tab("#figures")).to_contain_text(name)
    tab.name_version(name)
    assert tab("img").count() == 0


def test_no_figure_of_an_older_edit_is_shown_as_current(tab):
    tab.go("Settings")
    tab.edit("target_points", "500")
    tab.edit("max_turns", "5")
    tab.wait()
    tab.page.evaluate(NOTE_WHAT_IS_SHOWN)
    for turns in range(6, 30):
        tab.edit("max_turns", str(turns))
        time.sleep(turns % 5 / 10)
    assert tab.levels()[-1][-1] == 29
    shown = tab.page.evaluate("shown")
    assert shown and all(typed == turns for typed, turns in shown)


def test_an_invalid_cell_shows_its_error_and_keeps_the_old_figures(tab):
    before = tab(".levels").inner_text()
    tab.edit("Hogs, cost", "lots")
    expect(tab.row("Hogs").locator(".error")).to_contain_text("not a number")
    expect(tab("#status")).to_have_text("Old figures. Mend the error to play on.")
    assert tab(".levels").inner_text() == before
    tab.press("Undo: Hogs, cost")
    tab.wait()
    expect(tab.field("Hogs, cost")).to_have_value("1")


def test_a_file_that_changes_outside_is_picked_up(tab, sheet):
    tab.edit("Hogs, cost", "4")
    change(sheet, "Pigs,Animal,1,1", "Pigs,Animal,1,x")
    expect(tab("#alerts")).to_contain_text("(Pigs), column cost")
    tab.wait("old")
    change(sheet, "Pigs,Animal,1,x", "Pigs,Animal,1,3")
    change(sheet, "Hogs,Animal,1,1", "Hogs,Animal,1,2")
    expect(tab.field("Pigs, cost")).to_have_value("3")
    expect(tab("#sheets")).to_contain_text("The file now says 2.")
    tab.press("Save")
    expect(tab("#toast")).to_contain_text("Nothing was saved")
    tab.press("Take that: Hogs, cost")
    expect(tab.field("Hogs, cost")).to_have_value("2")
    tab.wait()


def test_two_tabs_a_reload_and_a_killed_worker(sheet, serve, visit, cli, monkeypatch):
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT")
    change(SCENARIO, "n = 2000", "n = 200_000")
    served = serve()
    first, second = visit(served), visit(served)
    first.edit("Hogs, cost", "4")
    expect(second.field("Hogs, cost")).to_have_value("4")
    second.wait("early")
    second.page.reload()
    expect(second.field("Hogs, cost")).to_have_value("4")
    server, workers = psutil.Process(served.process.pid), []
    while not workers and psutil.cpu_count() > 1:
        assert first("body").get_attribute("data-figures") != "final"
        workers = [each for each in server.children() if "popen_loky" in " ".join(each.cmdline())]
    for worker in workers:
        worker.kill()
    assert first.levels() == second.levels()
    assert_equals_its_command(second, cli)


def test_a_strategy_that_raises_is_named_and_mended(tab):
    Path("strategies").mkdir()
    code = "from balance import strategy\n@strategy\ndef rash(view, move):\n"
    code += "    return 1 // (move.kind * 0)\n"
    (file := Path("strategies/rash.py")).write_text(code)
    tab("#strategy").select_option("rash")
    expect(tab("#failure")).to_contain_text("rash.py, line 4")
    tab.wait("old")
    change(file, "1 // ", "")
    tab.wait()
    expect(tab("#failure")).to_be_hidden()


def test_versions_and_an_unsaved_draft_outlive_the_server(sheet, serve, visit):
    tab = visit(served := serve())
    tab.name_version("printed")
    (printed,) = tab.levels()[-1]
    for target in ("10", "30"):
        tab.go("Settings")
        tab.edit("target_points", target)
        if target == "10":
            tab.name_version("short")
    tab.wait()
    assert "1 unsaved edit. It is kept" in " ".join(served.stop().split())
    expect(tab("#gone")).to_be_visible()
    tab.wait("old")

    tab = visit(serve())
    expect(tab("#unsaved")).to_have_text("1 unsaved edit")
    tab.go("Versions")
    expect(tab("#versions")).to_contain_text("target_points was 20, now 30")
    tab("#did-02-short").click()
    before, after = tab.levels()[-1]
    assert after < before == printed
    tab("#back-02-short").click()
    expect(tab(".history h3")).to_have_text(["Unsaved draft 1", "short", "printed"])
    expect(tab(".history li").first).to_contain_text("target_points was 10, now 30")
    expect(tab("#unsaved")).to_have_text("1 unsaved edit")
    assert tab.levels()[-1] == [printed, after]
    tab.press("Save")
    expect(tab("#unsaved")).to_have_text("All saved")
    assert "target_points = 10" in SCENARIO.read_text()


def test_500_cards_by_keyboard_on_a_laptop(sheet, serve, visit):
    rows = (f"Crop {n},Crop,1,Grain,,\nSale {n},Market,0,,Grain,1" for n in range(250))
    sheet.write_text("\n".join(["name,type,cost,tags,targets,points", *rows]))
    tab = visit(serve())
    tab.wait()
    keys = tab.page.keyboard
    tab("#find").focus()
    keys.type("crop 24")
    expect(tab("#sheets tbody tr:visible")).to_have_count(11)
    for key in (*["Tab"] * 8, "ArrowDown", "3", "Enter", "Control+s"):
        keys.press(key)
    expect(tab("#toast")).to_contain_text("Saved")
    assert "Crop 240,Crop,3," in sheet.read_text()
    for _ in range(14):
        keys.press("Tab")
    assert not tab("#sheets :focus").count()
    tab("#tab-cards").press("ArrowRight")
    expect(tab.field("target_points")).to_be_visible()
    assert tab.page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [
        1280,
        720,
    ]
