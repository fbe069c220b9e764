"""Sheets as people save them give the clean cards, or a message that names the cause."""

import csv
import datetime
import io
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from support import game_named

from balance import BadInput
from balance.importers.playlogs.reading import read_log
from balance.importers.sheets.cards import Cards

FARMERS, SEASON = game_named("farmers"), game_named("growing-season")
HEADER = "name,type,copies,cost,tags,targets,points,count,source\n"
CORN = "Corn,Crop,1,1,Grain,,,,\n"


def table_of(game, sheet):
    return list(csv.reader((game.sheet_folder / f"{sheet}.csv").read_text().splitlines()))


def text(table, **dialect):
    output = io.StringIO()
    csv.writer(output, **dialect).writerows(table)
    return output.getvalue()


def each_cell(table, change):
    return [table[0], *([change(cell) for cell in row] for row in table[1:])]


def is_number(cell):
    return cell.replace(".", "").isdigit()


def with_decimals(table, mark):
    return each_cell(table, lambda c: str(float(c)).replace(".", mark) if is_number(c) else c)


def curly(table):
    return each_cell(table, lambda cell: cell.replace("'", "\u2019"))


def workbook(**tabs):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"default_date_format": "d-mmm", "in_memory": True}) as book:
        for name, table in tabs.items():
            tab = book.add_worksheet(name)
            for number, row in enumerate(table):
                typed = [float(c) if isinstance(c, str) and is_number(c) else c for c in row]
                tab.write_row(number, 0, typed)
    return output.getvalue()


FORMS = {
    "semicolons": lambda t: text(t, delimiter=";"),
    "tabs": lambda t: text(t, delimiter="\t"),
    "bars": lambda t: text(t, delimiter="|"),
    "sep line": lambda t: "sep=;\r\n" + text(t, delimiter=";"),
    "all quoted": lambda t: text(t, quoting=csv.QUOTE_ALL),
    "old Mac line ends": lambda t: text(t, lineterminator="\r"),
    "UTF-8 with a mark": lambda t: text(t).encode("utf-8-sig"),
    "UTF-16": lambda t: text(t, delimiter="\t").encode("utf-16"),
    "UTF-16 with no mark": lambda t: text(t).encode("utf-16-be"),
    "Windows-1252": lambda t: text(curly(t)).encode("cp1252"),
    "curly apostrophes": lambda t: text(curly(t)),
    "3.0 for 3": lambda t: text(with_decimals(t, ".")),
    "decimal commas": lambda t: text(with_decimals(t, ","), delimiter=";"),
    "quoted decimal commas": lambda t: text(with_decimals(t, ",")),
    "full-width digits": lambda t: text(t).replace("1", "\uff11"),
    "title": lambda t: text([["My cards; draft 3, by name"], [], *t]),
    "columns reversed": lambda t: text(row[::-1] for row in t),
    "rows reversed": lambda t: text([t[0], *t[:0:-1]]),
    "capital headings": lambda t: text([[cell.upper() for cell in t[0]], *t[1:]]),
    "capital source": lambda t: text(t).replace("rulebook", "Rulebook."),
    "stray spaces": lambda t: text([f" {cell}\u00a0 " for cell in row] for row in t),
    "empty rows": lambda t: text(each for row in t for each in (row, [], [""] * len(row))),
    "empty first column": lambda t: text(["", *row] for row in t),
    "notes": lambda t: text([[*t[0], "Notes"], *([*row, 'too "good",\nmaybe'] for row in t[1:])]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("game", "sheet"), [(FARMERS, "cards"), (SEASON, "tools")])
def test_a_saved_form_gives_the_clean_cards(write, game, sheet, form):
    path = write(f"mine/{sheet}.csv", FORMS[form](table_of(game, sheet)))
    assert game.read_cards(path.parent).as_csv() == game.read_cards().as_csv()


@pytest.mark.parametrize("form", FORMS)
def test_a_playtest_log_has_the_same_reader(write, form):
    log = [["players", "winner", "turns", "score_1", "score_2"], ["2", "1 2", "31", "20", "9.5"]]
    (game,) = read_log(write("log.csv", FORMS[form](log)), ["Pig"]).plays
    assert [(each.seat, each.has_won) for each in game.players] == [(1, True), (2, True)]
    assert (game.turns, game.scores) == (31, [20, 9.5])


@pytest.mark.parametrize(
    "name", ["cards.tsv", "CARDS.CSV", "Deck - cards.csv", "cards-Table 1.csv"]
)
def test_files_are_found_as_spreadsheets_name_them(write, name):
    write(f"mine/{name}", HEADER + CORN)
    write("mine/README.txt", 'These are "my" cards.')
    assert [card.name for card in FARMERS.read_cards(Path("mine"))] == ["Corn"]


def test_a_workbook_has_a_tab_a_sheet_and_may_have_others(write):
    tabs = {sheet.sheet.title(): table_of(SEASON, sheet.sheet) for sheet in SEASON.sheets}
    path = write("mine/deck.xlsx", workbook(Ideas=[["Cheaper cans?"]], **tabs))
    assert Cards.read(SEASON.sheets, [path.parent]).as_csv() == SEASON.read_cards().as_csv()


def test_a_saved_form_gives_the_clean_games(write, rows):
    write("mine/cards.xlsx", workbook(Sheet1=curly(table_of(FARMERS, "cards"))))
    plain = ("--game", "farmers", "--strategy", "greedy")
    assert rows(*plain, "--cards", "mine") == rows(*plain)


def refusal(path, game=FARMERS):
    with pytest.raises(BadInput) as caught:
        game.read_cards(path.parent)
    return str(caught.value)


@pytest.mark.parametrize(
    ("right", "wrong"), [("points", "pionts"), ("tags", "tgas"), ("type", "tpye")]
)
def test_a_misspelt_heading_is_one_error(write, right, wrong):
    deck = FARMERS.sheet_folder.joinpath("cards.csv").read_text().replace(right, wrong, 1)
    (line,) = refusal(write("mine/cards.csv", deck)).splitlines()
    assert f'"{wrong}"' in line and f'"{right}"' in line


def test_every_error_is_listed_at_once(write):
    bad = "Rye,Corp,1,1,,,,,\nOats,Crop,two,1.5,,,,,\nBread,Market,1,0,,Gran,3,,\n"
    lines = refusal(write("mine/cards.csv", HEADER + CORN + bad + CORN)).splitlines()
    assert [line.removeprefix("mine/cards.csv, ") for line in lines] == [
        'row 3 (Rye), column type: "Corp" is not one of the choices. Did you mean "Crop"?',
        'row 4 (Oats), column copies: "two" is not a number.',
        'row 4 (Oats), column cost: "1.5" is not a whole number.',
        "row 6 (Corn): that name is taken by mine/cards.csv, row 2 (Corn). Rename one.",
        'row 5 (Bread), column targets: "Gran" matches no card or tag. Did you mean "Grain"?',
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Rye,Crop,02-Jan,1,,,,,", 'column copies: "02-Jan" is a date'),
        ("Rye,Crop,1,1/2/2025,,,,,", 'column cost: "1/2/2025" is a date'),
        ("2025-07-04,Crop,1,1,,,,,", 'column name: "2025-07-04" is a date'),
        ("Rye,Crop,1,1.000,,,,,", "could be 1000 or 1"),
        ("Rye,Crop,1,1,#REF!,,,,", "column tags: its formula gives the error #REF!"),
        ("Rye,Crop,1,1,Grain, Seed,,,,mine", "stands in a column with no heading"),
        ('"Rye,Crop,1,1,,,,,', "a quotation mark is out of place"),
        ("Total,Crop,1,1,,,,,", "a row of totals"),
    ],
)
def test_a_doubtful_row_is_named(write, row, cause):
    message = refusal(write("mine/cards.csv", HEADER + CORN + row))
    assert "row 3" in message and cause in message


def test_excel_dates_and_formula_errors_are_named(write):
    table = list(csv.reader([HEADER, CORN]))
    table[1][2] = datetime.date(2025, 1, 2)
    assert 'column copies: "2025-01-02' in refusal(write("a/cards.xlsx", workbook(cards=table)))
    with xlsxwriter.Workbook(path := write("b/cards.xlsx", "")) as book:
        tab = book.add_worksheet("cards")
        tab.write_row("A1", table[0])
        tab.write_row("A2", ["Corn", "Crop"])
        tab.write_formula("C2", "=1/0", None, "#DIV/0!")
    assert "column copies: its formula gives the error #DIV/0!" in refusal(path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("card.csv", HEADER + CORN, 'Did you mean "cards"?'),
        ("deck.xlsx", workbook(crads=list(csv.reader([HEADER]))), 'Did you mean "cards"?'),
        ("cards.xls", "", "Save it as .xlsx, .ods or .csv"),
        ("cards.xlsx", "not a workbook", "cannot be read as an Excel workbook"),
        ("cards.csv", "", "has no header row"),
        ("cards.csv", HEADER.replace("cost", "cots"), 'Did you mean "cost"?'),
        ("cards.csv", "balance sheet format 2\n" + HEADER, "Upgrade balance"),
    ],
    ids=lambda value: str(value)[:12] if isinstance(value, str) else "",
)
def test_a_doubtful_file_is_named(write, name, content, cause):
    assert cause in refusal(write(f"mine/{name}", content))


def test_formulas_stay_text_in_every_csv_and_read_back(write, cli):
    names = ["=1+1", "@x", "+2 Barn", "-1 Hen"]
    deck = FARMERS.sheet_folder.joinpath("cards.csv").read_text()
    path = write("mine/cards.csv", deck + "".join(f"{n},Crop,3,1,@tag,,,,\n" for n in names))
    cards = FARMERS.read_cards(path.parent)
    written = cards.as_csv()
    again = FARMERS.read_cards(write("again/cards.csv", written["cards"]).parent)
    assert again.as_csv() == written and set(names) < {card.name for card in again}

    flags = ("--game", "farmers", "--cards", "mine", "--strategy", "@me=greedy", "--n", 200)
    assert cli("sweep", *flags, "--set", "card.=1+1.cost=2", "--no-report", "--out", "r").code == 0
    exported = [Path(f).read_text("utf-8-sig") for f in cli("export", "r", "--json").json["files"]]
    assert len(exported) == 2 and "'=1+1" in exported[1] and "'@x" in exported[1]
    for content in (written["cards"], *exported):
        for cell in (cell for row in csv.reader(content.splitlines()) for cell in row):
            assert not cell.startswith(("=", "@", "+", "-1 "))


def test_a_deck_of_500_cards_with_100_tags_plays(write, rows):
    crops = [f"Crop {n},Crop,1,1,tag{n % 100},,,,\n" for n in range(300)]
    markets = [f"Market {n},Market,1,0,,tag{n % 100},9,,\n" for n in range(200)]
    write("mine/cards.csv", "".join([HEADER, *crops, *markets]))
    played = rows("--game", "farmers", "--strategy", "greedy", "--cards", "mine", n=10)
    assert any(row["end"] == "finished" for row in played)


def zipped(content):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", content)
    return output.getvalue()


PAST_A_LIMIT = {
    "5 MB": lambda: "x" * 5_000_001,
    "50 MB": lambda: zipped(bytes(50_000_001)),
    "5,000,000 cells": lambda: workbook(cards=[*[[]] * 5000, [*[None] * 1000, "stray"]]),
    "100,000 rows": lambda: HEADER + "\n" * 100_000 + CORN,
    "200 columns": lambda: HEADER + "x," * 201,
    "131,072 characters": lambda: HEADER + "x" * 131_073,
    "100 characters": lambda: HEADER + "x" * 101 + ",Crop",
    "limit of 500": lambda: HEADER + "Corn,Crop,501",
    "limit of 120": lambda: HEADER + "Corn,Crop,1,1," + ";".join(f"t{n}" for n in range(121)),
    "limit of 1,000": lambda: HEADER + "".join(f"Crop {n},Crop\n" for n in range(1001)),
    "limit of 1,999": lambda: HEADER + "".join(f"Crop {n},Crop,500\n" for n in range(4)),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_limit_is_named(write, cli, limit):
    write("mine/cards.csv", PAST_A_LIMIT[limit]())
    done = cli("sweep", "--game", "farmers", "--cards", "mine", "--strategy", "greedy")
    assert done.code == 2 and limit in done.err
