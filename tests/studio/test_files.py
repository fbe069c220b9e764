"""The draft, saving and versions, with no page and no games."""

import codecs
import csv
import shutil
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from studio.serving import change

import balance
from balance.errors import BadInput
from balance.studio.design import Cell
from balance.studio.desk import Desk

HOGS, TARGET = Cell("cards", "Hogs", "cost"), Cell("", "", "target_points")
SCENARIO = Path("scenarios/farmers.toml")
THEIRS = """sep=;\r
My game;;;;;;;\r
Art;Name;Type;Qty;cost;tags;targets;points\r
h\u00f6g.png;Hogs;Animal;9;1;Pork;;\r
"a;b.png";Corn;Crop;9;;Grain;;\r
;Bacon;Market;9;0;;Pork;2\r
"""


def edited(*edits, game="farmers"):
    desk = Desk(game)
    for cell, text in edits:
        desk.draft.set(desk.saved.design, cell, text)
    desk.question()
    return desk


def test_saving_changes_only_the_cells_that_were_edited(sheet):
    sheet.write_bytes(THEIRS.encode("utf-8-sig"))
    scenario = SCENARIO.read_text()
    desk = edited((HOGS, "4"), (TARGET, "25"))
    assert sheet.read_bytes() == THEIRS.encode("utf-8-sig")
    assert desk.save() == [f"Saved {sheet}.", f"Saved {SCENARIO}."]
    assert sheet.read_bytes() == THEIRS.replace("9;1;Pork", "9;4;Pork").encode("utf-8-sig")
    assert SCENARIO.read_text() == scenario.replace("= 20  #", "= 25  #")
    assert not desk.draft.edits


def test_a_new_card_and_a_new_column_are_added_at_the_end(sheet):
    sheet.write_bytes(THEIRS.encode())
    desk = edited((Cell("cards", "Corn", "effect"), "gain 1"))
    desk.draft.copy_card(desk.saved.design, "cards", "Hogs", "=Boars")
    assert desk.draft.size == 2
    desk.save()
    lines = sheet.read_bytes().removeprefix(codecs.BOM_UTF8).decode().splitlines()
    assert lines[2].endswith("points;effect") and lines[4].endswith(";gain 1")
    assert lines[-1] == ";'=Boars;Animal;9;1;Pork;;"
    assert not desk.draft.edits


def test_a_change_made_outside_is_kept_and_never_overwritten(sheet):
    desk = edited((HOGS, "4"))
    change(sheet, "Pigs,Animal,1,1", "Pigs,Animal,1,3")
    change(sheet, "Hogs,Animal,1,1", "Hogs,Animal,1,2")
    theirs = sheet.read_text()
    with pytest.raises(BadInput, match="changed in the file too: Hogs, cost"):
        desk.save()
    assert sheet.read_text() == theirs
    desk.draft.set(desk.saved.design, HOGS, "4")
    desk.save()
    assert sheet.read_text() == theirs.replace("Hogs,Animal,1,2", "Hogs,Animal,1,4")


@pytest.mark.parametrize("file", ["cards/farmers/cards.csv", SCENARIO])
def test_a_change_in_the_middle_of_saving_stops_it(sheet, file):
    saved = Desk("farmers").saved
    change(
        Path(file),
        *(("n = 2000", "n = 9") if file == SCENARIO else ("Hogs,Animal,1", "Hogs,Animal,2")),
    )
    before = sheet.read_text(), SCENARIO.read_text()
    with pytest.raises(BadInput, match="just changed"):
        saved.write({HOGS: "4", TARGET: "25"})
    assert (sheet.read_text(), SCENARIO.read_text()) == before


def test_an_edit_to_a_card_that_was_deleted_outside_is_named(sheet):
    desk = edited((HOGS, "4"))
    change(sheet, "Hogs,", "Boars,")
    assert "Hogs, cost = 4" in desk.read_again()[0]
    assert desk.question()


def test_a_workbook_gets_a_copy(sheet):
    book = openpyxl.Workbook()
    for row in csv.reader(sheet.read_text().splitlines()):
        book.active.append(row)
    sheet.unlink()
    book.save(workbook := sheet.with_suffix(".xlsx"))
    before, desk = workbook.read_bytes(), edited((HOGS, "4"))
    assert "A copy with your edits is in" in desk.save()[0]
    assert workbook.read_bytes() == before and desk.draft.edits
    assert "Hogs,Animal,1,4" in Path("cards/farmers-edited-1/cards.csv").read_text()


def test_a_shipped_sheet_is_saved_into_the_workspace(home):
    desk = edited((HOGS, "4"), (TARGET, "25"))
    desk.save()
    assert not desk.draft.edits
    assert Desk("farmers").saved.design == desk.design


def test_settings_alone_are_saved_without_sheets(home):
    edited((TARGET, "25")).save()
    assert Desk("farmers").saved.design.cells[TARGET] == "25"


def test_an_edit_that_the_scenario_would_undo_is_not_saved(sheet):
    SCENARIO.write_text(SCENARIO.read_text() + '"card.Hogs.cost" = 3\n')
    with pytest.raises(BadInput, match="would undo"):
        edited((HOGS, "4")).save()


@pytest.mark.parametrize(
    ("cell", "text", "words"),
    [
        (HOGS, "lots", "not a number"),
        (Cell("cards", "Milk", "effect"), "drwa 2", 'Did you mean "draw 2"?'),
        (TARGET, "0", "below"),
    ],
)
def test_a_fault_is_placed_in_its_cell_and_stops_a_save(sheet, cell, text, words):
    desk = edited((cell, text))
    assert [(place, words in cause) for place, cause in desk.faults] == [(cell, True)]
    with pytest.raises(BadInput, match="Mend"):
        desk.save()


def test_nothing_outside_the_workspace_is_read_or_written(sheet, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    desk = edited()
    Path("versions").symlink_to(outside)
    with pytest.raises(BadInput, match="outside this workspace"):
        desk.name_version("first")
    assert not any(outside.iterdir())
    sheet.symlink_to(shutil.move(sheet, outside))
    with pytest.raises(BadInput, match="outside this workspace"):
        Desk("farmers")


def test_a_version_is_a_scenario_that_outlives_the_studio(sheet):
    desk = edited((HOGS, "4"), (TARGET, "25"))
    desk.name_version("../Dear <b>hogs")
    with pytest.raises(BadInput, match="already"):
        desk.name_version("../dear <b>hogs")
    (version,) = Desk("farmers").versions.all
    assert (version.key, version.name) == ("01-dear-b-hogs", "../Dear <b>hogs")
    assert version.design.changes_from(desk.start.design) == [
        "setting target_points was 20, now 25",
        "card Hogs: cost was 1, now 4",
    ]
    small = {"n": 50, "jobs": 1}
    stored = balance.sweep("versions/farmers/01-dear-b-hogs/scenario.toml", **small)
    asked = balance.sweep(game="farmers", set={"card.Hogs.cost": 4, "target_points": 25}, **small)
    assert stored.games().collect().equals(asked.games().collect())


def test_going_back_restores_a_deleted_card_and_loses_no_new_one(sheet):
    (desk := edited()).name_version("first")
    change(sheet, "Hogs,", "Boars,")
    desk.read_again()
    desk.draft.become(desk.saved.design, desk.versions.all[0].design)
    desk.save()
    copies = {card.name: card.copies for card in desk.cards}
    assert (copies["Hogs"], copies["Boars"]) == (1, 0) and not desk.draft.edits


def test_a_broken_version_is_named_and_the_rest_open(sheet):
    for name in ("first", "second"):
        edited().name_version(name)
    Path("versions/farmers/01-first/scenario.toml").write_text("<<<<<<< HEAD")
    versions = Desk("farmers").versions
    assert [each.name for each in versions.all] == ["second"] and "01-first" in versions.notes[0]


@pytest.mark.parametrize("game", ["farmers", "growing-season", "three-seeds", "pig"])
def test_what_is_saved_is_what_was_played(home, game):
    cells = Desk(game).saved.design.cells
    numbers = [cell for cell, text in cells.items() if text.isdigit()]

    @settings(max_examples=4, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.tuples(st.sampled_from(numbers), st.sampled_from("123")), min_size=1))
    def check(edits):
        if not (desk := edited(*edits, game=game)).faults:
            played = desk.design
            desk.save()
            assert Desk(game).saved.design == played

    check()
    assert Desk(game).saved.design.cells != cells
