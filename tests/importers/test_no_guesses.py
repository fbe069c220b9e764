"""A sheet is played as its designer means it, or refused with the line that would settle it."""

import tomllib
from pathlib import Path

import pytest
import xlsxwriter
from games.own.toy_games import toy

import balance
from balance import kit
from balance.errors import BadInput
from balance.importers.sheets.cards import Cards
from balance.notation import split_assignment


class Ware(kit.Card):
    victoryPoints: kit.Whole = kit.column(ge=0, le=100)
    cost: kit.Whole = kit.column(0, ge=0, le=100)
    isRare: kit.Flag = kit.column(False)
    tags: kit.Words = kit.column(())


PROPER = {"Bell": (2, 6, 2), "Lamp": (4, 5, 1), "Rope": (2, 7, 3)}
HEADER, BODY = "name,copies,victoryPoints,cost", ["Lamp,4,5,1", "Rope,2,7,3", "Bell,2,6,2"]


@pytest.fixture
def read(write):
    def call(*lines, name="cards.csv", **columns):
        path = write(name, "\n".join(lines)) if lines else Path(name)
        call.cards = Cards.read([Ware], [path], columns)
        return {card.name: (card.copies, card.victoryPoints, card.cost) for card in call.cards}

    return call


def refusal(read, *lines, **options):
    with pytest.raises(BadInput) as caught:
        read(*lines, **options)
    return str(caught.value)


@pytest.mark.parametrize("heading", ["victoryPoints", "Victory Points", "VICTORYPOINTS"])
def test_a_column_with_a_capital_letter_is_found(read, heading):
    assert read(HEADER.replace("victoryPoints", heading), *BODY) == PROPER
    assert read(HEADER.replace("victoryPoints", "VP"), *BODY, VP=heading) == PROPER
    edited = read.cards.edited({f"card.victoryPoints:7.{heading}": 9})
    assert [card.victoryPoints for card in edited] == [6, 5, 9]


@pytest.mark.parametrize(
    ("column", "heading"),
    [("cost", "Price"), ("copies", "Duplication"), ("copies", "Number"), ("cost", 'Prix "\u20ac"')],
)
def test_the_line_that_is_offered_settles_it(read, column, heading):
    lines = HEADER.replace(column, heading), "Lamp,4,5,1", "Rope,2,7,3", "Bell,3,6,2"
    offered = [tomllib.loads(line) for line in refusal(read, *lines).splitlines()[1:]]
    assert offered == [{heading: column}, {heading: "ignore"}]
    assert read(*lines, **offered[0]) == PROPER | {"Bell": (3, 6, 2)}
    assert read(*lines, **offered[1])["Rope"] == ((2, 7, 0) if column == "cost" else (1, 7, 3))


@pytest.mark.parametrize(
    ("texts", "column"),
    [("$1 $3 -", "cost"), ("1g 3g 2g", "cost"), ("1 X 2", "cost"), ("yes no yes", "isRare")],
)
def test_a_column_that_could_be_a_missing_one_is_asked_about(read, texts, column):
    rows = (f"{name},1,5,{text}" for name, text in zip(PROPER, texts.split(), strict=True))
    assert f'Other = "{column}"' in refusal(read, "name,copies,victoryPoints,Other", *rows)


def test_art_and_text_are_left_out_without_a_question(read):
    found = read("name,victoryPoints,Art,Text,#Size", "Lamp,5,1.png,Gain 2,9", "Rope,7,2.png,Ok,9")
    assert found == {"Lamp": (1, 5, 0), "Rope": (1, 7, 0)}


@pytest.mark.parametrize("numbers", ["101 102 103", "3 1 2", "1 2 3 1 2", "7"])
def test_numbers_that_may_be_serial_are_not_copies(read, numbers):
    rows = (f"{number},Card {at},5" for at, number in enumerate(numbers.split()))
    assert "serial number" in refusal(read, "Number,Name,victoryPoints", *rows)


def test_numbers_that_repeat_are_copies(read):
    assert read(HEADER.replace("copies", "Number"), *BODY) == PROPER


def test_rows_that_differ_only_in_what_is_left_out_are_copies(read):
    rows = [
        "Lamp,5,1,a",
        "Rope,7,3,",
        "Lamp,5.0,1,b",
        "Rope,7,3,",
        *["Lamp,5,1,b", "Bell,6,2,"] * 2,
    ]
    assert read("name,victoryPoints,cost,Art", *rows) == PROPER
    assert "Counted equal rows as copies of Lamp, Rope and Bell." in read.cards.readings[0].line
    assert read(f"{HEADER},Art", "Lamp,3,5,1,a", "Lamp,1,5,1,b", *BODY[1:]) == PROPER
    many = [f"Card {number % 30},5" for number in range(1500)]
    assert {*read("name,victoryPoints", *many).values()} == {(50, 5, 0)}


@pytest.mark.parametrize("again", ["Lamp,4,5,2", "Lamp,4,5,1", "Lamp,2,5,1"])
def test_a_row_that_differs_or_was_pasted_with_its_count_is_no_copy(read, again):
    assert "row 5 (Lamp): that name is taken" in refusal(read, HEADER, *BODY, again)


def test_too_many_copies_in_all_are_refused(read):
    assert "limit of 500" in refusal(read, "name,victoryPoints", *["Lamp,5"] * 501)


def test_a_row_that_is_too_wide_is_named(read):
    assert "row 3: it is filled out" in refusal(read, HEADER, BODY[0], ",".join([BODY[1]] * 75))


@pytest.mark.parametrize("separator", ["\t", ",", ";", ", "])
@pytest.mark.parametrize(
    "rows", [('Lamp,4,5,1,"Bright', 'Rope,2,7,3,about 6"'), ('"Lamp,4,5,1,', 'Rope 6",2,7,3,')]
)
def test_a_stray_quotation_mark_swallows_no_row(read, separator, rows):
    lines = (line.replace(",", separator) for line in (f"{HEADER},notes", *rows, BODY[2]))
    assert "row 2: a quotation mark opens a cell" in refusal(read, *lines)


def test_prose_on_several_lines_is_one_cell(read):
    prose = '"Draw, look, and keep one,\nor else pay 1,000, and pass"'
    assert read(f"{HEADER},notes", f"{BODY[0]},{prose}", *BODY[1:]) == PROPER


def test_the_0_that_a_script_saves_for_a_formula_is_not_its_value(read):
    for value in (0, 3):
        with xlsxwriter.Workbook(name := f"{value}.xlsx") as book:
            tab = book.add_worksheet("cards")
            for number, line in enumerate([HEADER, *BODY]):
                tab.write_row(number, 0, line.split(","))
            tab.write_formula("D3", "=1+2", None, value)
    assert "column cost: its formula has no saved value" in refusal(read, name="0.xlsx")
    assert read(name=name) == PROPER


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("card.E=mc2.cost=2", "card.E=mc2.cost", "2"),
        ("card.crops.E=mc2.cost=2", "card.crops.E=mc2.cost", "2"),
        ("card.Lv.2=Max.cost=1,2", "card.Lv.2=Max.cost", "1,2"),
        ('card.Rye.tags="a.b=c"', "card.Rye.tags", '"a.b=c"'),
    ],
)
def test_a_cards_name_may_hold_an_equals_sign(text, key, value):
    assert split_assignment(text, "--set") == (key, value)


RUSSIAN = "name,type,copies\n\u0420\u043e\u0436\u044c,Crop,40\n".encode("cp1251")


@pytest.mark.parametrize(
    "arguments",
    [
        ("sweep", "--set", "card.\u0420\u043e\u0436\u044c.cost=2"),
        ("play", "--set", "card.\u0420\u043e\u0436\u044c.cost=2"),
        ("cards", "--only", "\u0420\u043e\u0436\u044c"),
    ],
)
def test_a_refusal_says_how_the_sheet_was_decoded(cli, write, arguments):
    done = cli(*arguments, "--game", "farmers", "--cards", write("cards.csv", RUSSIAN))
    assert done.code == 2 and "read as Windows-1252" in done.err


@pytest.mark.slow
@pytest.mark.usefixtures("uncompiled")
def test_play_verify_and_start_take_columns(cli, write, monkeypatch):
    sheets = "sheets=(kit.Card,), sheet_folder=Path(__file__).with_name('own'),"
    write("toy.py", toy(declared=sheets))
    write("own/cards.csv", "name,copies\nLamp,4\n")
    write("mine/cards.csv", "Karte,Anzahl\nLampe,7\n")
    columns = {"Karte": "name", "Anzahl": "copies"}
    write("s.toml", 'game = "toy"\ncards = "mine"\n[columns]\nKarte = "name"\nAnzahl = "copies"')
    assert cli("verify", "--game=toy", "--cards=mine").code == 2
    monkeypatch.setattr("balance.studies.verify.elsewhere._HASH_SEEDS", range(1, 3))
    assert cli("verify", "s.toml", "--n=1").code == 0
    assert "scores" in cli("play", "s.toml").out
    assert balance.start("toy", cards="mine", columns=columns).rules.copies[1] == 7


def test_a_review_reads_a_sheet_that_is_too_long_only_once(cli, write, monkeypatch):
    write("cards.csv", "name,type\n" + "".join(f"Card {n},Crop\n" for n in range(1001)))
    read, readings = Cards.read, []
    monkeypatch.setattr(Cards, "read", lambda *given: readings.append(given) or read(*given))
    assert "limit of 1,000" in cli("review", "--game=farmers", "--cards=cards.csv").err
    assert len(readings) == 1


@pytest.mark.parametrize("remark", ["# Old,4,8,1", "# Lamps, ropes, and so on"])
def test_a_row_that_is_struck_out_is_no_card(read, remark):
    assert read(HEADER, remark, *BODY) == PROPER
    assert read.cards.readings[0].line.endswith("Left out row 2.")


@pytest.mark.parametrize(
    ("above", "below"),
    [([], ["Total,8,18,6", "Average,3,6,2"]), ([], ["Total cards,8,18,6"]), (["Total,8,18,"], [])],
)
def test_a_row_that_adds_the_others_up_is_no_card(read, above, below):
    assert "a row of totals" in refusal(read, HEADER, *above, *BODY, *below)
    assert "Total War" in read(HEADER, *BODY, "Total War,1,9,4")


@pytest.mark.parametrize("heading", ["#", "# of copies", "# Cards"])
def test_a_number_sign_may_mean_the_copies(read, heading):
    lines = HEADER.replace("copies", heading), *BODY
    assert f'"{heading}" = "copies"' in refusal(read, *lines)
    assert read(*lines, **{heading: "copies"}) == PROPER
    assert read(*lines, **{heading: "ignore"})["Lamp"] == (1, 5, 1)
    assert read("#,name,victoryPoints", "1,Lamp,5", "2,Rope,7")["Rope"] == (1, 7, 0)


def test_two_sheets_need_two_names(cli, write):
    top = "class Ware(kit.Card): pass\nclass Omen(kit.Card): pass"
    write("toy.py", toy(top=top, declared="sheets=(Ware, Omen),"))
    done = cli("sweep", "--game=toy")
    assert done.code == 2 and 'sheet = "' in done.err
