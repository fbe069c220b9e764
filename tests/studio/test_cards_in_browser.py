"""The table of cards, in Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from studio.serving import change
from studio.tabs import assert_equals_its_command

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("game", "renamed", "copied", "removed", "column"),
    [("sheet", "Sheep", "Hogs", "Ducks", "cost"), ("salt_road", "Shell", "Gull", "Crab", "points")],
)
def test_cards_are_added_renamed_and_removed(
    request, serve, visit, cli, game, renamed, copied, removed, column
):
    sheet = request.getfixturevalue(game)
    (tab := visit(serve())).wait()
    expect(tab("#sheets .acts").first.get_by_text("copy")).to_be_in_viewport(ratio=1)
    tab.edit(f"{renamed}, name", "Ewes")
    tab("#find").fill(copied)
    tab.press(f"Copy {copied}")
    tab.page.keyboard.type("ewes\n")
    expect(tab("dialog[open]")).to_contain_text("already a card")
    tab("dialog[open] [name=name]").fill("Boars")
    tab.press("Add it")
    expect(tab.row("Boars")).to_be_in_viewport()
    expect(tab.field("Boars, copies")).to_be_focused()
    expect(tab.field("Boars, copies")).not_to_have_value("")
    tab.press(f"Remove {removed}")
    tab.press(f"Undo: {removed}, name")
    tab.press(f"Remove {removed}")
    expect(tab.row(removed)).to_contain_text("removed")
    assert_equals_its_command(tab, cli)

    tab.field(f"{copied}, {column}").fill("4")
    row = next(line for line in sheet.read_text().splitlines() if line.startswith(f"{copied},"))
    cells, at = row.split(","), sheet.read_text().splitlines()[0].split(",").index(column)
    change(sheet, row, ",".join([*cells[:at], "7", *cells[at + 1 :]]))
    expect(tab.row(copied)).to_contain_text("just been changed to 7")
    tab.page.keyboard.press("Enter")
    expect(tab.row(copied)).to_contain_text("The file now says 7.")
    tab.press("Keep mine")
    tab.press("Save")
    expect(tab("#unsaved")).to_have_text("All saved")
    text = sheet.read_text()
    assert renamed not in text and removed not in text and "\nBoars," in text
    assert ",".join([*cells[:at], "4"]) in text and text.count("Ewes") == 1 + (game == "sheet")


def test_headings_stay_over_their_columns(tab):
    tab("#sheets").evaluate("each => each.scrollTo(150, 900)")
    headings, cells = tab("#sheets thead tr > *").all(), tab.row("Milk").locator("> *").all()
    assert [each.bounding_box()["x"] for each in headings] == [c.bounding_box()["x"] for c in cells]
    box = headings[0].bounding_box()
    on_top = f"document.elementFromPoint({box['x'] + 9}, {box['y'] + 9}).textContent"
    assert (
        tab("#sheets").evaluate("each => each.scrollLeft") and tab.page.evaluate(on_top) == "name"
    )


def test_a_bought_card_has_a_live_worth_that_follows_its_price(home, serve, visit):
    Path("scenarios").mkdir()
    Path("scenarios/growing-season.toml").write_text('game = "growing-season"\nn = 20_000\n')
    tab = visit(serve())
    worth = tab.row("Lettuce").locator(".worth.final span").first
    before = float(worth.inner_text())
    tab.edit("Lettuce, price", "4")
    expect(worth).to_contain_text(f"{before:+.1f} \u2192")
    assert float(worth.inner_text().partition("\u2192")[2]) < before - 5
    expect(tab("#legend")).to_contain_text("When chosen")
