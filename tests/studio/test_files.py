"""The draft, saving and versions, with no page and no games."""

import codecs
import csv
import errno
import os
import shutil
import threading
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from studio.serving import change

import balance
from balance.errors import BadInput, RunFailed
from balance.studio import panels
from balance.studio.design import SheetCell
from balance.studio.open_game import OpenGame

HOGS, TARGET = SheetCell("cards", "Hogs", "cost"), SheetCell("", "", "target_points")
BOARS, CORN = HOGS._replace(card="Boars"), HOGS._replace(card="Corn")
SCENARIO = Path("scenarios/farmers.toml")
THEIRS = """sep=;\r
My game;;;;;;;\r
Art;Name;Type;Qty;cost;tags;targets;points\r
h\u00f6g.png;Hogs;Animal;9;1;Pork;;\r
"a;b.png";Corn;Crop;9;;Grain;;\r
;Bacon;Market;9;0;;Pork;2\r
"""


def edited(*edits, game="farmers"):
    opened = OpenGame(game)
    for cell, text in edits:
        opened.draft.set(cell, text)
    opened.question()
    return opened


def test_saving_changes_only_the_cells_that_were_edited(sheet):
    sheet.write_bytes(THEIRS.encode("utf-8-sig"))
    scenario = SCENARIO.read_text()
    opened = edited((HOGS, "4"), (TARGET, "25"))
    assert sheet.read_bytes() == THEIRS.encode("utf-8-sig")
    assert opened.save() == [f"Saved {sheet}.", f"Saved {SCENARIO}."]
    assert sheet.read_bytes() == THEIRS.replace("9;1;Pork", "9;4;Pork").encode("utf-8-sig")
    assert SCENARIO.read_text() == scenario.replace("= 20  #", "= 25  #")
    assert not opened.draft.edits


def test_a_new_card_and_a_new_column_are_added_at_the_end(sheet):
    sheet.write_bytes(THEIRS.encode())
    opened = edited((SheetCell("cards", "Corn", "effect"), "gain 1"))
    opened.add_card("cards", "=Boars", "Hogs")
    assert opened.draft.size == 2
    opened.save()
    lines = sheet.read_bytes().removeprefix(codecs.BOM_UTF8).decode().splitlines()
    assert lines[2].endswith("points;effect") and lines[4].endswith(";gain 1")
    assert lines[-1] == ";'=Boars;Animal;9;1;Pork;;"
    assert not opened.draft.edits


def test_a_change_made_outside_is_kept_and_never_overwritten(sheet):
    opened = edited((HOGS, "4"))
    change(sheet, "Pigs,Animal,1,1", "Pigs,Animal,1,3")
    change(sheet, "Hogs,Animal,1,1", "Hogs,Animal,1,2")
    theirs = sheet.read_text()
    with pytest.raises(BadInput, match="changed in the file too: Hogs, cost"):
        opened.save()
    assert sheet.read_text() == theirs
    opened.draft.set(HOGS, "4")
    opened.save()
    assert sheet.read_text() == theirs.replace("Hogs,Animal,1,2", "Hogs,Animal,1,4")


@pytest.mark.parametrize("file", ["cards/farmers/cards.csv", SCENARIO])
def test_a_change_in_the_middle_of_saving_stops_it(sheet, file):
    saved = OpenGame("farmers").saved
    change(
        Path(file),
        *(("n = 2000", "n = 9") if file == SCENARIO else ("Hogs,Animal,1", "Hogs,Animal,2")),
    )
    before = sheet.read_text(), SCENARIO.read_text()
    with pytest.raises(BadInput, match="just changed"):
        saved.write({HOGS: "4", TARGET: "25"})
    assert (sheet.read_text(), SCENARIO.read_text()) == before


def test_an_edit_follows_a_card_that_is_renamed_outside(sheet):
    opened = edited((HOGS, "4"))
    change(sheet, "Hogs,", "Boars,")
    opened.read_again()
    assert opened.draft.edits == OpenGame("farmers").draft.edits == {BOARS: "4"}


def test_an_edit_whose_card_has_gone_waits_to_be_moved(sheet):
    edited((HOGS, "4"), (TARGET, "25"))
    change(sheet, "Hogs,Animal,1", "Boars,Animal,2")
    (opened := edited()).save()
    assert opened.draft.strays == OpenGame("farmers").draft.strays == {HOGS: "4"}
    assert "Hogs, cost: 4" in panels.alerts(opened)
    opened.draft.move(HOGS, "Boars")
    opened.save()
    assert "Boars,Animal,2,4" in sheet.read_text() and not opened.draft.file.exists()


def test_a_workbook_gets_a_copy(sheet):
    book = openpyxl.Workbook()
    for row in csv.reader(sheet.read_text().splitlines()):
        book.active.append(row)
    sheet.unlink()
    book.save(workbook := sheet.with_suffix(".xlsx"))
    before, opened = workbook.read_bytes(), edited((HOGS, "4"))
    assert "A copy with your edits is in" in opened.save()[0]
    assert workbook.read_bytes() == before and opened.draft.edits
    assert "Hogs,Animal,1,4" in Path("cards/farmers-edited-1/cards.csv").read_text()


def test_a_shipped_sheet_is_saved_into_the_workspace(home):
    opened = edited((HOGS, "4"), (TARGET, "25"))
    opened.save()
    assert not opened.draft.edits
    assert OpenGame("farmers").saved.design == opened.design


def test_settings_alone_are_saved_without_sheets(home):
    edited((TARGET, "25")).save()
    assert OpenGame("farmers").saved.design.cells[TARGET] == "25"


def test_an_edit_that_the_scenario_would_undo_is_not_saved(sheet):
    SCENARIO.write_text(SCENARIO.read_text() + '"card.Hogs.cost" = 3\n')
    with pytest.raises(BadInput, match="would undo"):
        edited((HOGS, "4")).save()


@pytest.mark.parametrize(
    ("cell", "text", "words"),
    [
        (HOGS, "lots", "not a number"),
        (SheetCell("cards", "Milk", "effect"), "drwa 2", 'Did you mean "draw 2"?'),
        (TARGET, "0", "below"),
    ],
)
def test_a_fault_is_placed_in_its_cell_and_stops_a_save(sheet, cell, text, words):
    opened = edited((cell, text))
    assert [(place, words in cause) for place, cause in opened.faults] == [(cell, True)]
    with pytest.raises(BadInput, match="Mend"):
        opened.save()


def test_nothing_outside_the_workspace_is_read_or_written(sheet, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    opened = edited()
    Path("versions").symlink_to(outside)
    with pytest.raises(BadInput, match="outside this workspace"):
        opened.name_version("first")
    assert not any(outside.iterdir())
    sheet.symlink_to(shutil.move(sheet, outside))
    with pytest.raises(BadInput, match="outside this workspace"):
        OpenGame("farmers")


def test_a_version_is_a_scenario_that_outlives_the_studio(sheet):
    opened = edited((HOGS, "4"), (TARGET, "25"))
    opened.name_version("../Dear <b>hogs")
    with pytest.raises(BadInput, match="already"):
        opened.name_version("../dear <b>hogs")
    (version,) = OpenGame("farmers").versions.all
    assert (version.key, version.name) == ("01-dear-b-hogs", "../Dear <b>hogs")
    assert version.design.changes_from(opened.start.design) == [
        "setting target_points was 20, now 25",
        "card Hogs: cost was 1, now 4",
    ]
    small = {"n": 50, "jobs": 1}
    stored = balance.sweep("versions/farmers/01-dear-b-hogs/scenario.toml", **small)
    asked = balance.sweep(game="farmers", set={"card.Hogs.cost": 4, "target_points": 25}, **small)
    assert stored.games().collect().equals(asked.games().collect())


def test_going_back_restores_a_deleted_card_and_loses_no_new_one(sheet):
    (opened := edited()).name_version("first")
    change(sheet, "Hogs,Animal,1,1", "Boars,Animal,1,2")
    opened.read_again()
    opened.draft.become(opened.versions.all[0].design)
    opened.save()
    copies = {card.name: card.copies for card in opened.cards}
    assert (copies["Hogs"], copies["Boars"]) == (1, 0) and not opened.draft.edits


def test_a_broken_version_is_named_and_the_rest_open(sheet):
    for name in ("first", "second"):
        edited().name_version(name)
    Path("versions/farmers/01-first/scenario.toml").write_text("<<<<<<< HEAD")
    versions = OpenGame("farmers").versions
    assert [each.name for each in versions.all] == ["second"] and "01-first" in versions.notes[0]


@pytest.mark.parametrize("game", ["farmers", "growing-season", "three-seeds", "pig"])
def test_what_is_saved_is_what_was_played(home, game):
    cells = OpenGame(game).saved.design.cells
    numbers = [cell for cell, text in cells.items() if text.isdigit()]

    @settings(max_examples=4, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.tuples(st.sampled_from(numbers), st.sampled_from("123")), min_size=1))
    def check(edits):
        if not (opened := edited(*edits, game=game)).faults:
            played = opened.design
            opened.save()
            assert OpenGame(game).saved.design == played
        opened.draft.clear()

    check()
    assert OpenGame(game).saved.design.cells != cells


AWKWARD = (
    "name;type;copies;cost;tags;targets;points;notes\r\n"
    '{0};Crop;10; 1 ;Grain;;;a 6" nail\n'
    '  "Leek" ;Crop;6;"2";Greens;;;"say ""hi"";\r\nthen go"\r\n'
    "\r\n"
    "{1};Market;8;0;;Grain;2\r"
    "Soup;Market;4;0;;Greens;3;  {1}"
)
RUSSIAN, POLISH = (
    ("\u041f\u0440\u043e\u0441\u043e", "\u041a\u0430\u0448\u0430"),
    ("\u017byto", "M\u0105ka"),
)


@pytest.mark.parametrize(
    ("encoding", "mark", "names"),
    [
        ("cp1251", b"", RUSSIAN),
        ("cp1250", b"", POLISH),
        ("utf-8", b"", RUSSIAN),
        ("utf-8", codecs.BOM_UTF8, ("Rye", "Bread")),
        ("utf-16-le", codecs.BOM_UTF16_LE, POLISH),
        ("utf-16-be", codecs.BOM_UTF16_BE, RUSSIAN),
    ],
)
def test_every_other_byte_and_the_mode_stay(sheet, encoding, mark, names):
    text = AWKWARD.format(*names)
    sheet.write_bytes(mark + text.encode(encoding))
    sheet.chmod(0o640)
    first = next(cell for cell in OpenGame("farmers").saved.design.cells if cell.column == "cost")
    edited((first, "5"), (HOGS._replace(card="Leek"), "3")).save()
    wanted = text.replace("; 1 ;", "; 5 ;").replace(';"2";', ';"3";')
    assert sheet.read_bytes() == mark + wanted.encode(encoding)
    assert os.name == "nt" or sheet.stat().st_mode & 0o777 == 0o640


def test_a_scenario_keeps_its_mark_and_its_line_ends(sheet):
    before = codecs.BOM_UTF8 + SCENARIO.read_bytes().replace(b"\n", b"\r\n")
    SCENARIO.write_bytes(before)
    edited((TARGET._replace(column="start_hand"), "4")).save()
    assert SCENARIO.read_bytes() == before + b"start_hand = 4\r\n"


def test_text_that_the_sheets_encoding_lacks_is_refused(sheet):
    sheet.write_bytes(before := AWKWARD.format(*RUSSIAN).encode("cp1251"))
    with pytest.raises(BadInput, match="Save it as UTF-8"):
        edited((SheetCell("cards", "Leek", "tags"), "Greens, \u5c0f")).save()
    assert sheet.read_bytes() == before


@pytest.mark.parametrize(
    ("edit", "rows"),
    [
        (("cost", "3"), ["3,Grain,,,a", "3,Grain,,,b", "3,Grain,,,b"]),
        (("copies", "7"), ["1,Grain,,,a,5", "1,Grain,,,b", "1,Grain,,,b"]),
        (("copies", "1"), ["1,Grain,,,a,0", "1,Grain,,,b,0", "1,Grain,,,b"]),
    ],
)
def test_a_card_with_a_row_for_each_copy_is_edited_as_one(sheet, edit, rows):
    lines = [f"Rye,Crop,1,Grain,,,{art}" for art in "abb"] + ["Bread,Market,0,,Grain,2,c"] * 9
    sheet.write_text("\n".join(["name,type,cost,tags,targets,points,art", *lines]))
    edited((SheetCell("cards", "Rye", edit[0]), edit[1])).save()
    assert sheet.read_text().splitlines()[1:] == [f"Rye,Crop,{each}" for each in rows] + lines[3:]


def test_an_edit_to_a_column_that_is_ignored_is_not_called_saved(sheet):
    sheet.write_text(before := sheet.read_text().replace("source", "Effect", 1))
    SCENARIO.write_text(SCENARIO.read_text() + '[columns]\nEffect = "ignore"\n')
    opened = edited((SheetCell("cards", "Corn", "effect"), "gain 1"))
    with pytest.raises(BadInput, match=r"effect.*\[columns\] ignores"):
        opened.save()
    assert sheet.read_text() == before and opened.draft.edits


def test_no_sheet_is_written_that_would_be_refused(sheet):
    opened = edited()
    with pytest.raises(BadInput, match="taken for totals"):
        opened.add_card("cards", "Total", "Hogs")
    change(sheet, "Hogs,", "Total,")
    opened.name_version("with that card")
    change(sheet, "Total,Animal,1", "Boars,Animal,2")
    opened.go_back(opened.before)
    before = sheet.read_bytes()
    with pytest.raises(BadInput, match="row of totals"):
        opened.save()
    assert sheet.read_bytes() == before


def full(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("step", ["write_bytes", "replace"])
def test_both_files_are_saved_or_neither(sheet, monkeypatch, step):
    opened, before = edited((HOGS, "4"), (TARGET, "25")), (sheet.read_text(), SCENARIO.read_text())
    usual = getattr(Path, step)
    with monkeypatch.context() as patch, pytest.raises(RunFailed, match="Nothing was saved"):
        patch.setattr(
            Path, step, lambda p, x: (full if p.parent.name == "scenarios" else usual)(p, x)
        )
        opened.save()
    assert (sheet.read_text(), SCENARIO.read_text()) == before
    assert OpenGame("farmers").draft.edits == {HOGS: "4", TARGET: "25"}
    assert not [*Path().rglob("*.unfinished")]


def test_an_edit_that_cannot_reach_the_disk_is_not_accepted(sheet, monkeypatch):
    opened = edited((HOGS, "4"))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RunFailed, match="No space"):
        opened.draft.set(CORN, "2")
    assert opened.draft.edits == OpenGame("farmers").draft.edits == {HOGS: "4"}


def test_two_studios_that_save_at_once_lose_nothing(sheet):
    def edit_and_save(opened, cell):
        for cost in "23456":
            opened.draft.set(cell, cost)
            opened.save()

    threads = [threading.Thread(target=edit_and_save, args=(edited(), c)) for c in (HOGS, CORN)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    cells = (opened := edited()).saved.design.cells
    assert (cells[HOGS], cells[CORN], opened.draft.edits) == ("6", "6", {})


def test_going_back_keeps_a_draft_with_a_mistake_in_it(sheet):
    edited().name_version("first")
    draft = {CORN: "x", HOGS: "4", TARGET: "25"}
    opened = edited(*draft.items())
    assert opened.go_back("01-first") == "Unsaved draft 1" and not opened.draft.edits
    kept = (opened := OpenGame("farmers")).versions.all[-1]
    assert kept.mistakes == {CORN: "x"} and kept.design.cells[HOGS] == "4"
    opened.go_back(kept.key)
    assert opened.draft.edits == draft


def test_proposals_stay_until_they_are_left_or_saved(sheet):
    draft = (opened := edited((CORN, "7"))).draft
    draft.propose("Rebalance", {HOGS: "5", TARGET: "9"}, opened.design)
    draft.propose("Rebalance", {HOGS: "4", CORN: "2"}, opened.design)
    draft.propose("Price", {HOGS: "3"}, opened.design)
    every = {HOGS: {"4": "Rebalance", "3": "Price"}, CORN: {"2": "Rebalance"}}
    draft.settle(True, HOGS, "4")
    draft.revert(HOGS)
    assert draft.offers == OpenGame("farmers").draft.offers == every
    # The study saw Corn's 7, so that is no later edit of the designer's. The 6 is.
    draft.set(HOGS, "6")
    assert draft.take_all("Rebalance") == [HOGS] and draft.edits == {HOGS: "6", CORN: "2"}
    draft.clear()
    assert draft.offers == every and draft.latest_offers == ("Price", 1)
    draft.settle(False, HOGS, "3")
    assert draft.latest_offers == ("Rebalance", 2) and not draft.take_all("Rebalance")
    opened.save()
    assert not draft.file.exists()


@pytest.mark.parametrize(
    ("text", "words"), [("<<<<<<< HEAD", "damaged"), ('{"format": 3}', "newer")]
)
def test_a_draft_that_cannot_be_read_is_never_replaced(sheet, text, words):
    (opened := edited((HOGS, "4"))).draft.file.write_text(text)
    for step in (
        lambda: OpenGame("farmers"),
        lambda: opened.draft.set(CORN, "2"),
    ):
        with pytest.raises(BadInput, match=words):
            step()
    assert opened.draft.file.read_text() == text


def test_an_edit_outlasts_a_sheet_that_is_away_for_a_moment(sheet):
    SCENARIO.write_text('game = "farmers"')
    change(sheet, "Hogs,Animal,1,1", "Hogs,Animal,1,7")
    opened = edited((HOGS, "1"))
    for old, new in (("cards", "away"), ("away", "cards")):
        Path(old).rename(new)
        opened.read_again()
    assert opened.draft.edits == OpenGame("farmers").draft.edits == {HOGS: "1"}
    for old, new in ((7, 1), (1, 3)):
        change(sheet, f"Hogs,Animal,1,{old}", f"Hogs,Animal,1,{new}")
        opened.read_again()
        assert not opened.draft.edits


def test_the_copy_of_a_workbook_has_every_tab(home):
    book, game = openpyxl.Workbook(), OpenGame("three-seeds").game
    for name, text in game.read_cards().edited({"card.Wild Seed.copies": 7}).as_csv().items():
        tab = book.create_sheet(name)
        for row in csv.reader(text.splitlines()):
            tab.append(row)
    Path("cards/three-seeds").mkdir(parents=True)
    book.save("cards/three-seeds/all.xlsx")
    crop = next(c for c in OpenGame(game.name).saved.design.cells if c[::2] == ("crops", "copies"))
    (opened := edited((crop, "3"), game=game.name)).save()
    assert game.read_cards(Path("cards/three-seeds-edited-1")).as_csv() == opened.cards.as_csv()
