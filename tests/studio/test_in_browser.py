"""Each job from start to end, in Chromium, against `balance studio` as a process."""

import html
import json
import re
import shlex
import shutil
import time
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from studio.serving import change
from support import TESTS

pytestmark = pytest.mark.slow
expect.set_options(timeout=180_000)
SCENARIO = Path("scenarios/farmers.toml")
NOTE_WHAT_IS_SHOWN = """() => {
  window.shown = [];
  new MutationObserver(() => {
    const turns = [...document.querySelectorAll(".levels tr:last-child td.number")].at(-1);
    const typed = document.querySelector("[aria-label=max_turns]").value;
    if (document.body.dataset.figures !== "old") shown.push([+typed, +turns.dataset.value]);
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


class Tab:
    def __init__(self, page):
        self.page = page

    def __call__(self, selector):
        return self.page.locator(selector)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def go(self, name):
        self.page.get_by_role("tab", name=name).click()

    def edit(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def wait(self, state="final"):
        expect(self("body")).to_have_attribute("data-figures", state)

    def levels(self):
        """Each seat's wins and the turns, each from before and now."""
        self.wait()
        rows = self(".levels tbody tr").all()
        return [
            [float(c.get_attribute("data-value")) for c in r.locator(".number").all()] for r in rows
        ]

    def name_version(self, name):
        self.go("Versions")
        self("#version-name").fill(name)
        self.press("Name this version")
        expect(self(".history h3").first).to_have_text(name)


@pytest.fixture
def visit(browser):
    pages, troubles = [], []

    def open_tab(served):
        pages.append(page := browser.new_page(viewport={"width": 1280, "height": 720}))
        own = served.address.partition("?")[0]
        page.set_default_timeout(180_000)
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("dialog", lambda dialog: troubles.append(dialog.dismiss() or "a script ran"))
        page.on("request", lambda each: own in each.url or troubles.append(each.url))
        page.goto(served.address)
        return Tab(page)

    yield open_tab
    for page in pages:
        page.close()
    assert troubles == []


@pytest.fixture
def tab(sheet, serve, visit):
    (opened := visit(serve())).wait()
    return opened


def assert_equals_its_command(tab, cli):
    levels, words = tab.levels(), shlex.split(tab("#command pre").inner_text())
    figures = cli(*words[1:], "--json", "--no-report").json["cells"][0]["metrics"]
    assert [levels[0][-1], levels[-1][-1]] == [figures[k]["value"] for k in ("seat_1_win", "turns")]
    return figures


def test_from_an_empty_folder_to_a_saved_edit(serve, visit, cli):
    tab = visit(serve())
    tab.press("Start from Farmers")
    tab("#n").select_option("10000")
    (start,), *_ = tab.levels()
    tab.edit("Hogs, cost", "4")
    assert tab.levels()[0][0] == start
    figures = assert_equals_its_command(tab, cli)
    worth = tab("tr:has-text('Hogs') .worth.moved span").first.inner_text()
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
    expect(tab("tr:has-text('Hogs') .error")).to_contain_text("not a number")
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


def test_a_review_is_cancelled_and_run_again_and_a_findings_game_is_read(tab):
    tab.go("Fixes")
    tab.press("Review")
    expect(tab("#job progress")).to_be_visible()
    tab.press("Cancel")
    expect(tab("#job")).to_contain_text("Cancelled.")
    tab("#game").select_option("pig")
    expect(tab("#sheets")).to_contain_text("no cards")
    tab("#review-minutes").fill("0.1")
    tab.press("Review")
    with tab.page.expect_download() as download:
        tab("#job-report").click()
    assert "Pig: review" in Path(download.value.path()).read_text()
    tab.press("Step through such a game")
    turn = tab("#story li[aria-current] b")
    expect(turn).to_contain_text("Turn 1,")
    tab.press("Next turn")
    expect(turn).to_contain_text("Turn 2,")
    tab.field("Turn").press("End")
    expect(tab("#story li[aria-current]")).to_contain_text("and wins")
    tab.press("Close")


def test_proposed_edits_to_a_designers_game_are_taken_one_by_one(home, serve, visit):
    games = TESTS / "studies/cards" / "games"
    shutil.copytree(games, home, dirs_exist_ok=True)
    tab = visit(serve())
    tab.go("Fixes")
    tab("#rebalance-only").select_option("Stall")
    tab.press("Rebalance")
    tab.press("See the proposed edits")
    offers = tab(".offer")
    count, label = offers.count(), offers.first.locator("button").first.get_attribute("aria-label")
    value, cell = re.fullmatch(r"Take (\S+) for (.*)", label).groups()
    tab.press(label)
    expect(tab.field(cell)).to_have_value(value)
    offers.first.get_by_text("Leave").click()
    expect(offers).to_have_count(count - 2)
    expect(tab("#unsaved")).to_have_text("1 unsaved edit")
    assert len(tab.levels()[0]) == 2
    tab.press("Save")
    expect(tab("#unsaved")).to_have_text("All saved")
    tab.go("Fixes")
    tab("#learn-minutes").fill("0.05")
    tab.press("Learn")
    tab("#strategy").select_option("trained_1")
    tab.wait()
    expect(tab("#command")).to_contain_text("--strategy trained_1")


def test_a_game_is_played_to_its_end_and_no_hidden_card_is_sent(sheet, serve, visit):
    change(SCENARIO, "target_points = 20", "max_turns = 6")
    tab = visit(serve())
    tab.wait()
    tab.go("Play")
    tab.press("Deal a new game")
    table = tab("pre.table").inner_text()
    tab.press("Hint")
    tab(".moves button.main").click()
    expect(tab("#advice")).to_be_hidden()
    tab.press("Undo")
    expect(tab("#undo")).to_be_disabled()
    assert tab("pre.table").inner_text() == table
    # Only from here, since the move that was taken back may have shown other cards.
    tab.page.evaluate("""() => {
      window.heard = [];
      events.addEventListener("message", ({ data }) => heard.push(data));
    }""")
    while tab(".moves button").count():
        step = tab("#hint").get_attribute("data-with")
        tab(".moves button").last.click()
        expect(tab("#hint")).not_to_have_attribute("data-with", step)
    expect(tab(".ending").first).to_contain_text("Seat 1 (you) scores")
    sent = (panel for each in tab.page.evaluate("heard") for panel in json.loads(each).values())
    heard, told = html.unescape("".join(sent)), tab("#seat").inner_text()
    assert "Seat 2 draws a card" in told and not re.search(r"Seat 2 (draws [A-Z]|is dealt)", heard)
    names = [line.partition(",")[0] for line in sheet.read_text().splitlines()[1:]]
    assert {name for name in names if name in heard} == {name for name in names if name in told}


def test_500_cards_by_keyboard_on_a_laptop(sheet, serve, visit):
    rows = (f"Crop {n},Crop,1,Grain,,\nSale {n},Market,0,,Grain,1" for n in range(250))
    sheet.write_text("\n".join(["name,type,cost,tags,targets,points", *rows]))
    tab = visit(serve())
    tab.wait()
    keys = tab.page.keyboard
    tab("#find").focus()
    keys.type("crop 24")
    expect(tab("#sheets tbody tr:visible")).to_have_count(11)
    for key in ("Tab", "Tab", "Tab", "ArrowDown", "3", "Enter", "Control+s"):
        keys.press(key)
    expect(tab("#toast")).to_contain_text("Saved")
    assert "Crop 240,Crop,3," in sheet.read_text()
    for _ in range(12):
        keys.press("Tab")
    assert not tab("#sheets :focus").count()
    tab("#tab-cards").press("ArrowRight")
    expect(tab.field("target_points")).to_be_visible()
    assert tab.page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [
        1280,
        720,
    ]
