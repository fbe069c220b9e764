"""A word is its text and its number at once, whether or not the rules compile."""

import numpy as np
import pytest
from kit.declared.inline import game_of

import balance
from balance import BadInput
from balance.engine.loop import Column
from balance.engine.simulator import Simulator, schedule_of
from balance.players.finding import Catalogue
from balance.players.loading import load_strategy

TOP = """
Space = kit.one_of(["Woods", "Creek", "Hall"])
GROWS = {"Woods": 3, "Hall": 5}
WET = ("Creek", "Hall")
BUSY = {"Woods", "Hall"}
Omen = kit.one_of(["Moon", "Hall", "Sun"])
MOON, HALL, SUN = Omen
FACES = {"Woods": "Sun", "Hall": "Moon"}
SIGNS = {"Woods": SUN, "Hall": MOON}

def stocked(table):
    table.stock["Sun"] = 7
    table.stock[MOON] += 4
    return table.stock

def facts(table, chosen):
    as_text = (chosen == "Sun") + 4 * (chosen in ("Hall", "Creek"))
    as_words = 2 * (chosen == SUN) + 8 * (chosen == HALL and chosen != "Hall")
    return int(10 * float(chosen)) + as_text + as_words + max(chosen, 1) - min(chosen, chosen)

def trumped(table, omen):
    table.trump = omen
    return table.trump
"""
HALL = 'space = me.choose("go to {Space}", [s for s in Space if s == "Hall"])\n'
READINGS = {
    "sum(GROWS.get(each, 0) * each for each in Space)": 18,
    'GROWS[space] + (space in GROWS) + GROWS["Woods"]': 9,
    'space in ["Woods", "Hall"]': 1,
    'me.choose({"rest": False, "visit {Space}": (space,)}).number == "Hall"': 1,
}
OF_TWO_LISTS = {
    "(space == HALL) + 2 * (space == SUN) + 4 * (MOON != Suit[0]) + 8 * (table.trump == SUN)": 5,
    'stocked(table)["Moon"] + 10 * table.stock[SUN]': 74,
    "table.stock[FACES[space]] + 10 * table.stock[SIGNS[space]]": 44,
    "GROWS.get(HALL, 0) + GROWS.get(MOON, 0) + 10 * (HALL in GROWS)": 15,
    "trumped(table, SUN) + 10 * trumped(table, MOON)": 21,
}
ASKED = {
    'me.choose("name {Suit}", [MOON]) + 10 * me.choose("name {Suit}", ["Sun"])': 12,
    'me.choose("play {card}", [c for c in me.hand if c > 99] or me.hand) in me.hand': 1,
    'me.choose("play {card}", [7 for c in me.hand] or me.hand)': 7,
}
CHOSEN = {
    "facts(table, me.choose({'see {Omen}': (SUN,)}).number)": 33,
    "facts(table, me.choose({'visit {Space}': (space,)}).number)": 34,
    "facts(table, me.choose({'bid {number}': (2,)}).number)": 28,
}
LOOKED_UP = {
    "stocked(table)[me.choose({'see {Omen}': (SUN,)}).number]": 7,
    "GROWS[me.choose({'see {Omen}': (HALL,)}).number]": 5,
    "me.choose({'see {Omen}': (HALL,)}).number == me.choose({'visit {Space}': (space,)}).number": 1,
    "(4, 5, 6, 7)[me.choose({'see {Omen}': (SUN,)}).number]": 7,
}
UNCOMPILED = {
    "(space in (MOON, SUN)) + 2 * (space in (HALL,))": 2,
    "space in WET": 1,
    "GROWS.get(WET[table.round], 0)": 5,
    "space == WET[table.round]": 1,
}


def played(readings, compiled):
    """Each reading has two digits of the score."""
    lines = (f"me.points = me.points * 100 + ({each})" for each in readings)
    game = game_of(HALL + "\n".join(lines), TOP, parts="rounds=1")
    simulator, setup = Simulator(game, compiled=compiled), game.make_setup(["random"] * 2, {})
    player = load_strategy("random", Catalogue("pig")).player(simulator, compiled=False)
    games = schedule_of(np.arange(1), 1, 2)
    results = simulator.play([game.make_rules(setup)], [player] * 2, 0, games).results
    expected = int("".join(f"{each:02}" for each in readings.values()))
    assert results[Column.SCORE, 0, 0] == expected
    return simulator.loop.refusal


@pytest.mark.parametrize(
    "readings",
    [READINGS, OF_TWO_LISTS, ASKED, CHOSEN, LOOKED_UP, *({k: v} for k, v in UNCOMPILED.items())],
)
def test_words_are_found_among_text(readings):
    played(readings, compiled=False)


@pytest.mark.slow
@pytest.mark.parametrize("readings", [READINGS, OF_TWO_LISTS, ASKED, CHOSEN, LOOKED_UP])
def test_they_are_found_when_compiled(readings):
    assert played(readings, compiled=True) == ""


@pytest.mark.slow
@pytest.mark.parametrize("reading", UNCOMPILED)
def test_text_that_is_not_written_out_leaves_the_rules_in_plain_python(reading):
    assert "mine.py, line" in played({reading: UNCOMPILED[reading]}, compiled=True)


@pytest.mark.parametrize("among", ["BUSY", '{"Woods", "Hall"}', '{"Hall": 1}'])
def test_where_a_word_could_never_be_found_the_game_is_refused(among):
    with pytest.raises(BadInput, match=r"mine.py, line \d+: a word cannot be looked up .* tuple"):
        game_of(f"{HALL}me.points = space in {among}", TOP)


@pytest.mark.parametrize("line", ["table.trump = HALL", "table.stock[HALL] = 1"])
def test_a_word_is_not_taken_for_the_one_in_its_place_in_another_list(line):
    position = balance.start(game_of(f'me.choose("rest", "work")\n{line}', TOP), 2)
    with pytest.raises(Exception, match='"Hall" is not one of the choices'):
        position.apply("rest")


def test_a_row_with_a_place_for_each_word_is_shown_by_word():
    position = balance.start(game_of('table.stock[Suit[1]] = 4; me.choose("rest", "work")'), 2)
    assert "Stock: Sun 0; Moon 4" in position.show()
