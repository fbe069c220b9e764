"""Adding, renaming and removing cards, with no page and no games."""

import shutil
from pathlib import Path

import pytest
from studio.serving import change
from support import ROOT

from balance.errors import BadInput
from balance.games.farmers.cards import matcher_of
from balance.studio.design import SheetCell
from balance.studio.draft import Seen
from balance.studio.open_game import OpenGame

HOGS = SheetCell("cards", "Hogs", "cost")
HEADER = "name,type,cost,tags,targets,points,effect\n"


def name_of(card, sheet="cards"):
    return SheetCell(sheet, card, "name")


def opened_game(game="farmers"):
    (opened := OpenGame(game)).question()
    return opened


def assert_all_saved(opened):
    opened.save()
    assert not opened.draft.file.exists() and OpenGame(opened.name).saved.design == opened.design


def test_a_rename_of_any_card_leaves_every_target_as_it_was(sheet):
    def hits(cards, old="", new=""):
        back, matcher = {new: old}, matcher_of(cards)
        return {
            back.get(card.name, card.name): {back.get(e.name, e.name) for e in matcher.hit_by(card)}
            for card in cards
        }

    opened = opened_game()
    before = hits(opened.cards)
    for old in [card.name for card in opened.cards if card.type in ("Crop", "Animal")]:
        opened.edit(name_of(old), "Salt & Pepper")
        assert opened.question() and hits(opened.cards, old, "Salt & Pepper") == before
        opened.revert(name_of(old))
        assert opened.question() and not opened.draft.edits


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Sale,Market,0,,hog or Corn,1,steal Hogs & Corn", "Boars or Corn,1,steal Boars & Corn"),
        ('Sale,Market,0,,"Hogs Hill, Corn",1,\nHogs Hill,Crop,1,,,,', '"Hogs Hill, Corn",1,'),
        ("Sale,Market,0,,Hogs,1,\nSow,Animal,1,Hog,,,", '"Hogs, Boars",1,'),
    ],
    ids=["plural, union and effect", "part of another name", "also a tag of another"],
)
def test_a_rename_follows_through_and_is_saved_in_place(sheet, rows, expected):
    sheet.write_text(f"{HEADER}Hogs,Animal,1,,,,\nCorn,Crop,1,,,,\n{rows}\n")
    change(Path("scenarios/farmers.toml"), "target_points = 20", "start_hand = 0")
    (opened := opened_game()).edit(name_of("Hogs"), "Boars")
    opened.edit(HOGS, "3")
    assert_all_saved(opened)
    lines = sheet.read_text().splitlines()
    assert (lines[1], lines[3]) == ("Boars,Animal,3,,,,", f"Sale,Market,0,,{expected}")


def test_a_word_that_is_a_choice_or_a_tag_is_not_taken_for_the_card(home):
    opened = opened_game("three-seeds")
    assert opened.edit(name_of("Extra Seed", "events"), "Windfall") == []
    assert opened.edit(name_of("Time", "seeds"), "Hours") == []
    assert_all_saved(opened)


def test_a_column_of_plain_text_is_followed_only_if_it_is_a_target(salt_road):
    columns = '    suit: str = kit.column("")\n    target: str = kit.column("")\n'
    change(Path("salt_road.py"), "    steals:", f"{columns}    steals:")
    salt_road.write_text(
        "name,copies,points,steals,suit,target\nGold,20,1,0,Gold,\nOre,20,2,0,Gold,Gold\n"
    )
    (opened := opened_game("salt-road")).edit(name_of("Gold"), "Coin")
    assert opened.draft.edits == {
        name_of("Gold"): "Coin",
        SheetCell("cards", "Ore", "target"): "Coin",
    }


def test_a_rename_reaches_the_effects_of_a_designers_game(home):
    shutil.copytree(ROOT / "docs/examples/tinkers-cards", "tinkers-cards")
    rules = (ROOT / "docs/examples/tinkers.py").read_text()
    Path("tinkers.py").write_text(rules)
    opened = opened_game("tinkers")
    verbs = (each.verb for card in opened.cards for each in card.effect.each)
    verb, (first, second, *_) = next(v for v in verbs if v.takes_targets), opened.cards
    opened.edit(
        SheetCell("cards", first.name, "effect"),
        verb.form.replace("N", "1").replace("TARGETS", second.name),
    )
    assert first.name in opened.edit(name_of(second.name), "Widget")
    assert opened.question() and opened.cards.select(first.name, "")[0].effect.endswith("Widget")


def test_a_removed_row_goes_unless_it_holds_what_the_page_does_not_show(sheet):
    rows = "Art,name,type\r\nhog.png,Hogs,Animal\r\n,Corn,Crop\r\n,Corn,Crop\r\n,Wheat,Crop"
    sheet.write_bytes(rows.encode())
    change(Path("scenarios/farmers.toml"), "target_points = 20", "start_hand = 0")
    (opened := opened_game()).edit(HOGS, "4")
    for card in ("Hogs", "Corn"):
        opened.draft.remove(name_of(card))
    assert_all_saved(opened)
    assert sheet.read_bytes() == b"Art,name,type\r\nhog.png,# Hogs,Animal\r\n,Wheat,Crop"


def test_removing_a_card_marks_the_cells_that_name_it(sheet):
    (opened := opened_game()).draft.remove(name_of("Sheep"))
    assert not opened.question()
    assert [cell for cell, _ in opened.faults] == [SheetCell("cards", "Wool", "targets")]
    opened.revert(name_of("Sheep"))
    assert opened.question() and not opened.draft.edits


def test_a_new_card_has_its_copies_and_no_source_and_goes_by_its_latest_name(sheet):
    (opened := opened_game()).add_card("cards", "Boars", "Hogs")
    opened.edit(name_of("Boars"), "Sows")
    opened.add_card("cards", "Boars", None)
    assert not opened.question() and opened.faults[0][0] == SheetCell("cards", "Boars", "type")
    opened.draft.remove(name_of("Boars"))
    assert_all_saved(opened)
    assert sheet.read_text().splitlines()[-1] == "Sows,Animal,1,1,Pork,,,,"


@pytest.mark.parametrize(
    ("name", "words"),
    [("pigs", "already"), ("Sheep", "Save first"), ("", "a name"), ("# x", "no #")],
)
def test_a_name_that_cannot_be_had_changes_nothing(sheet, name, words):
    (opened := opened_game()).edit(name_of("Sheep"), "Ewes")
    before = opened.draft.edits
    with pytest.raises(BadInput, match=words):
        opened.edit(name_of("Hogs"), name)
    assert opened.draft.edits == before


def test_a_proposal_and_a_version_find_a_renamed_card(sheet):
    (opened := opened_game()).name_version("printed")
    opened.edit(name_of("Hogs"), "Boars")
    opened.draft.propose("Price", {HOGS._replace(card="Boars"): "3"}, opened.design)
    assert opened.question() and [*opened.draft.offers] == [HOGS]
    assert opened.design.changes_from(opened.start.design) == ["card Hogs is now called Boars"]
    opened.save()
    assert [*opened.draft.offers] == [HOGS._replace(card="Boars")]
    opened.go_back("01-printed")
    assert opened.draft.edits == {name_of("Boars"): "Hogs"}


def test_a_change_to_a_cell_while_it_is_typed_in_is_a_clash(sheet):
    opened = opened_game()
    change(sheet, "Hogs,Animal,1,1", "Hogs,Animal,1,2")
    opened.read_again()
    opened.edit(HOGS, "4", Seen("1", "1"))
    with pytest.raises(BadInput, match="changed in the file too"):
        opened.save()
    opened.edit(HOGS, "5", Seen("2", "2"))
    assert not opened.draft.clashes and [*opened.draft.offers[HOGS]] == ["4"]
