"""A designer's own game, its bot and the studies, in Chromium."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from studio.serving import change
from support import TESTS

pytestmark = pytest.mark.slow
FOR_THE_TERMINAL = re.compile(r"(?<!\w)--[a-z]|runs/studio|balance [a-z]+ [-r]")
CANCEL_AT_A_NEW_STAGE = """(known) => {
  window.cancelledAt = null;
  window.shares = [];
  window.watcher?.disconnect();
  window.watcher = new MutationObserver(() => {
    const stage = document.querySelector(".job .stage")?.textContent.split(",")[0];
    if (!stage || cancelledAt) return;
    shares.push(document.querySelector(".job progress").value);
    if (known.includes(stage) || stage.startsWith("Compiling")) return;
    cancelledAt = stage;
    document.querySelector(".job button").click();
  });
  watcher.observe(byId("running"), { subtree: true, childList: true });
}"""
STAGES = {
    "Learn": {
        "Getting ready",
        "Learning",
        "Training a rival to beat it",
        "Measuring on fresh deals",
    },
    "Review": {"Getting ready", "Reviewing"},
    "Price": {"Getting ready", "Trying each card"},
    "Rebalance": {"Getting ready", "Looking", "Measuring on fresh deals"},
}


def assert_no_command(tab):
    assert not FOR_THE_TERMINAL.search(tab("#fixes-panel").inner_text())


def test_from_an_empty_folder_to_a_strong_bots_review(serve, visit):
    tab = visit(served := serve(minutes=0.1))
    tab.field("The name of your game").fill("Salt Road")
    tab.press("Start it")
    expect(tab("#whose")).to_contain_text("random, which says little")
    expect(tab(".job")).to_contain_text("Teach a strong bot (salt-road)")
    tab("#n").select_option("10000")
    expect(tab("#whose")).to_have_text("Played by learned.")
    tab.edit("Pebble, points", "9")
    expect(tab("#whose")).to_contain_text("has practised with this change")
    expect(tab("#command")).to_be_hidden()

    rules, line = Path("salt_road.py"), "me.points += stolen"
    for mistake, panel in ((f"{line} +", "#alerts"), (f"{line} // (stolen - 2)", "#failure")):
        change(rules, line, mistake)
        expect(tab(f"{panel} .at-fault")).to_contain_text(mistake)
        change(rules, mistake, line)
    # With an extra point for the first seat, the bot is taught again.
    change(
        rules,
        "def turn(rules, table, me):",
        "def turn(rules, table, me):\n    me.points += me.seat == 0",
    )
    expect(tab(".finished li")).to_have_count(2)

    tab.go("Fixes")
    tab("#review-minutes option").first.evaluate("each => { each.value = 0.4; }")
    tab.press("Review")
    tab.finish("Review")
    expect(tab("#result")).to_contain_text("Going first is an advantage")
    expect(tab("#result")).to_contain_text("played by bots: learned")
    assert_no_command(tab)
    with tab.page.expect_download() as download:
        tab("#job-report").click()
    assert "Salt Road: review" in Path(download.value.path()).read_text()
    tab.press("Step through that game")
    for _ in ("Round 1", "Turn 1"):
        tab.press("Next turn")
    expect(tab("#story li[aria-current] b")).to_contain_text("Turn 1,")
    tab.press("Close")
    tab.press("Search the settings for a cure")
    tab(".job").get_by_text("Cancel").click()
    assert "Cancelled. " in tab.finish("Search")
    tab(".finished").get_by_text("Review").click()
    tab.press("Search the settings for a cure")
    expect(tab("#result h2").first).to_contain_text("a cure for seats")
    assert_no_command(tab)

    tab("#strategy").select_option("random")
    expect(tab("#judge")).to_contain_text("those of random")
    served.stop()
    tab = visit(serve())
    expect(tab("#strategy")).to_have_value("random")
    tab.go("Fixes")
    expect(tab(".finished li")).to_have_count(5)
    tab(".finished").get_by_text("Review").click()
    expect(tab("#verdict")).to_contain_text("problem")


@pytest.mark.parametrize("study", STAGES)
@pytest.mark.parametrize(("game", "only"), [("sheet", "Hogs"), ("salt_road", "Pearl")])
def test_a_cancel_in_each_stage_says_what_was_kept(request, serve, visit, game, only, study):
    request.getfixturevalue(game)
    (tab := visit(serve(minutes=0.2 if study == "Review" else 0.04))).wait()
    tab.go("Fixes")
    tab("#strategy").select_option("greedy" if game == "sheet" else "random")
    for field in ("#cards-only", "#rebalance-only"):
        tab(field).select_option(only)
    stages = []
    while True:
        tab.page.evaluate(CANCEL_AT_A_NEW_STAGE, stages)
        tab("#fixes").get_by_role("button", name=study, exact=True).click()
        expect(tab(".finished li")).to_have_count(len(stages) + 1)
        said, (stage, shares) = tab.finish(study), tab.page.evaluate("[cancelledAt, shares]")
        assert shares == sorted(shares)
        assert_no_command(tab)
        if not stage:
            break
        stages.append(stage)
        # A short last stage may be over before the word reaches it.
        if tab("#told").count() or len(stages) == 1:
            assert re.search(r"Cancelled\. .*(is kept|are kept|is saved|no file is written)", said)
    assert STAGES[study] <= {*stages} and not tab("#told").count() and shares[-1] > 0
    expect(tab("#result h2").first).to_be_visible()
    if study == "Learn":
        expect(tab("#whose")).to_have_text("Played by learned.")


def test_one_card_is_priced_while_another_game_is_open(sheet, serve, visit):
    (tab := visit(serve(minutes=0.1))).wait()
    tab.press("Price Hogs")
    tab.press("Price Pigs")
    expect(tab(".job").last).to_contain_text("Waiting its turn")
    tab("#game").select_option("pig")
    expect(tab("#sheets")).to_contain_text("no cards")
    expect(tab(".job").first).to_contain_text(
        re.compile(r"Price Hogs \(farmers\).*seconds left", re.S)
    )
    tab(".job").last.get_by_text("Cancel").click()
    expect(tab("#toast")).to_contain_text("Price Hogs (farmers): It has finished")
    tab("#game").select_option("farmers")
    expect(tab(".priced")).to_have_text([re.compile(r"^Price found \+\d+\.\d+")])
    tab.edit("Hogs, cost", "4")
    expect(tab.row("Hogs")).to_contain_text("Price had found")


def test_proposed_edits_to_a_designers_game_are_taken_one_by_one(home, serve, visit):
    shutil.copytree(TESTS / "studies/cards/games", home, dirs_exist_ok=True)
    tab = visit(serve(minutes=0.1))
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
    tab("#take-all").click()
    expect(offers).to_have_count(0)
    tab.press("Save")
    expect(tab("#unsaved")).to_have_text("All saved")
