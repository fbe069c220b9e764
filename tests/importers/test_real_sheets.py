"""Sheets that were made for printing, and workbooks that hide things."""

import io
import os
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import game_named

from balance.errors import BadInput
from balance.files import decode

FARMERS = game_named("farmers")
HEADER = ["name", "type", "copies", "cost", "tags", "targets", "points"]
ROWS = [
    ["Rye", "Crop", 10, 3, "Grain"],
    ["Oats", "Crop", 9, 3, "Grain"],
    ["Bread", "Market", 8, 0, None, "Grain", 2],
]
BODY = "Rye,Crop,10,3,Grain,,\nOats,Crop,9,3,Grain,,\nBread,Market,8,0,,Grain,2\n"
PLAIN = ",".join(HEADER) + "\n" + BODY
SWEEP = ("sweep", "--game", "farmers", "--strategy", "greedy", "--n", 5, "--jobs", 1, "--no-report")


def read(path, **columns):
    return FARMERS.read_cards(Path(path), columns=columns)


@pytest.fixture
def clean(write):
    return read(write("clean.csv", PLAIN)).as_csv()


def book(change=lambda tab: None):
    made = openpyxl.Workbook()
    made.active.title = "cards"
    for row in (HEADER, *ROWS):
        made.active.append(row)
    change(made.active)
    made.save("book.xlsx")
    return "book.xlsx"


def refusal(path, **columns):
    with pytest.raises(BadInput) as caught:
        read(path, **columns)
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "copies"), [("Card Name", "Qty"), ("Title", "Quantity"), ("card", "Num")]
)
def test_the_usual_other_headings_are_taken_and_the_rest_are_named(write, clean, name, copies):
    art = PLAIN.replace("\n", ",Art,Font\n").replace("name", name).replace("copies", copies)
    cards = read(write("art.csv", art))
    assert cards.as_csv() == clean
    assert cards.readings[0].line == (
        f'Read 3 cards (27 copies) from art.csv. Took "{name}" as name and "{copies}" as copies. '
        'Used the default for count. Left out "Art" and "Font".'
    )


def test_a_first_column_called_count_is_the_copies_if_it_can_be_nothing_else(write, clean):
    text = "Count,Name,Type,Cost,Tags,Targets,Points\n10,Rye,Crop,3,Grain\n"
    text += "9,Oats,Crop,3,Grain\n8,Bread,Market,0,,Grain,2\n"
    assert read(write("maker.csv", text)).as_csv() == clean
    (frost,) = read(write("ours.csv", "count,name,type,targets\n2,Frost,Setback,Crop\n"))
    assert (frost.copies, frost.count) == (1, 2)


@pytest.mark.parametrize(
    ("right", "wrong"), [("cost", "cots"), ("copies", "Copys"), ("tags", "Tag"), ("name", "nmae")]
)
def test_a_likely_misspelling_is_refused(write, right, wrong):
    assert f'Did you mean "{right}"?' in refusal(write("a.csv", PLAIN.replace(right, wrong)))


def test_a_sweep_says_what_it_read_and_warns_of_defaults(write, cli):
    plain = cli(
        *SWEEP, "--cards", write("a.csv", PLAIN.replace("points", "points,count")), "--json"
    )
    assert "Read 3 cards (27 copies) from a.csv." in plain.err
    assert not any("Read 3" in each for each in plain.json["warnings"])
    lost = cli(*SWEEP, "--cards", write("b.csv", PLAIN.replace("copies", "notes")), "--json")
    assert "(3 copies) from b.csv. Used the default for copies" in str(lost.json["error"])
    played = cli(*SWEEP, "--cards", "b.csv", "--set", "start_hand=1", "--json")
    assert "Used the default for copies and count" in played.json["warnings"][0]


def test_a_scenario_maps_and_ignores_columns(write, cli, clean):
    text = PLAIN.replace("\n", ",Effect\n").replace("name,type,copies", "Karte,type,Anzahl")
    write("cards.csv", text)
    assert read("cards.csv", Karte="name", anzahl="copies", Effect="ignore").as_csv() == clean
    write(
        "s.toml",
        'cards = "cards.csv"\n[columns]\nKarte = "name"\nAnzahl = "copies"\nEffect = "ignore"',
    )
    assert "27 copies" in cli("sweep", "s.toml", *SWEEP[1:]).err
    assert 'no heading "Kart". Did you mean "Karte"?' in refusal("cards.csv", Kart="name")
    assert 'no column "nam". Did you mean "name"?' in refusal("cards.csv", Karte="nam")


def test_dashes_are_empty_and_a_formulas_rounding_is_whole(write, clean):
    text = PLAIN.replace("Grain,,", "Grain,-,\u2013").replace(",3,", ",3.0000000000000004,")
    assert read(write("a.csv", text)).as_csv() == clean


def test_a_formula_with_no_saved_value_is_refused_by_cell_unless_its_column_is_left_out(
    home, clean
):
    assert "row 2 (Rye), column cost: its formula has no saved value" in refusal(
        path := book(lambda t: t.cell(2, 4, "=1+2"))
    )
    assert "(cell D2)" in refusal(path)
    assert read(book(lambda t: (t.cell(1, 9, "Art"), t.cell(2, 9, '=A2&".png"')))).as_csv() == clean


def test_a_merged_cell_reaches_each_of_its_rows_but_no_other_column(home, clean):
    assert read(book(lambda tab: tab.merge_cells("D2:D3"))).as_csv() == clean
    assert "column cost: it is merged with the cell to its left" in refusal(
        book(lambda tab: tab.merge_cells("C2:D2"))
    )


def test_other_tabs_and_hidden_ones_are_left_out_and_named(home, clean):
    def add_tabs(tab):
        tab.parent.create_sheet("Summary").append(["Type", "Copies"])
        old = tab.parent.copy_worksheet(tab)
        old.title, old.sheet_state, tab.title = "Old", "hidden", "Sheet1"

    cards = read(book(add_tabs))
    assert cards.as_csv() == clean
    assert cards.readings[0].notes == (
        'book.xlsx: left out the tabs "Summary" and "Old" (hidden).',
    )


def ods(*rows, prologue=""):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text")
    )

    def cell(value):
        if str(value).startswith("<"):
            return value
        filled = f' office:value-type="string"><text:p>{value}</text:p></table:table-cell'
        return f"<table:table-cell{'/' if value is None else filled}>"

    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = (
        f"{prologue}<office:document-content "
        f"{spaces}><office:body><office:spreadsheet><table:table "
        f'table:name="cards">{table}</table:table></office:spreadsheet></office:body></office:document-content>'
    )
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return output.getvalue()


def test_an_ods_file_is_read_with_its_merges_and_its_faults(write, clean):
    merged = (
        '<table:table-cell table:number-rows-spanned="2" office:value-type="float" '
        'office:value="3"/>'
    )
    rows = [
        [*ROWS[0][:3], merged, "Grain"],
        [*ROWS[1][:3], "<table:covered-table-cell/>", "Grain"],
        ROWS[2],
    ]
    assert read(write("mine/cards.ods", ods(HEADER, *rows)).parent).as_csv() == clean
    unsaved = ["Rye", "Crop", '<table:table-cell table:formula="of:=1+2"/>']
    assert "no saved value" in refusal(write("a.ods", ods(HEADER, unsaved)))
    wide = (
        '<table:table-cell table:number-columns-repeated="9999999" office:value-type="float" '
        'office:value="3"/>'
    )
    assert "5,000,000 cells" in refusal(write("b.ods", ods([wide])))
    entity = '<!DOCTYPE x [<!ENTITY a "aaaa">]>'
    assert "never expanded" in refusal(write("c.ods", ods(HEADER, prologue=entity)))


@pytest.mark.parametrize(
    ("other", "given"), [("cards.ods", "mine"), ("cards.xlsx", "mine/cards.csv")]
)
def test_the_older_of_two_forms_is_never_taken_in_silence(write, other, given):
    export, original = write("mine/cards.csv", PLAIN), write(f"mine/{other}", "")
    assert not read(given).readings[0].notes
    os.utime(export, (0, original.stat().st_mtime - 60))
    told = refusal(given) if given == "mine" else read(given).readings[0].notes[0]
    assert f"{other} is newer than" in told


def test_a_single_byte_encoding_is_owned_up_to(write):
    cards = read(write("a.csv", PLAIN.replace("Rye", "\u0420\u043e\u0436\u044c").encode("cp1251")))
    assert "read as Windows-1252" in cards.readings[0].notes[0]


NAMES = [
    "Cr\u00e8me br\u00fbl\u00e9e",
    "\u00c4pfel",
    "Jalape\u00f1o",
    "Grandma\u2019s Pies",
    "\u00a35",
    "Caf\u00e9",
    "Rye",
]
ELSEWHERE = ["\u0420\u043e\u0436\u044c", "\u5c0f\u9ea6", "\u0141\u0105ka", "\U0001f33e"]


@given(
    st.data(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
)
def test_a_sheet_reads_the_same_in_each_encoding(data, encoding):
    names = data.draw(
        st.lists(
            st.sampled_from(NAMES + ELSEWHERE * (encoding != "cp1252")), min_size=1, max_size=4
        )
    )
    text = "name,type\r\n" + "".join(f"{name},Crop\r\n" for name in names)
    assert decode(text.encode(encoding), "").text == text
