"""The order of play, and players who are out."""

import pytest
from kit.declared.inline import game_of, start

from balance import BadInput


@pytest.mark.parametrize(
    ("turn", "order", "rounds"),
    [
        ("pass", "012012012", 3),
        ("if table.turns == 1: me.take_extra_turn()", "0012012012", 3),
        ("if table.turns == 1: me.previous.take_extra_turn()", "0212012012", 3),
        ("if table.turns == 1: me.next.skip_turn()", "02012012", 3),
        ("if table.turns == 2: me.go_first()", "012120120", 3),
        ("if table.turns == 4: table.reverse()", "012021021", 3),
        ("if table.turns == 2: table.reverse()", "010210210", 3),
        ("if table.turns == 3: table.reverse()", "012102102", 3),
        ("if table.turns == 1: me.previous.go_next()", "020120120", 3),
        ("me.next.take_extra_turn(); table.end_round()", "000", 3),
        ("if table.turns == 2: me.knock_out()", "0120202", 3),
        ("if table.turns == 2: me.leave_game()", "0120202", 3),
        ("me.leave_game()", "012", 1),
        ("if table.turns == 4: table.finish_after_round()", "012012", 2),
        ("if table.turns % 4 == 0: table.end_round()", "012001200120", 3),
        (
            "me.points += 1\nif me.points > me.seat * table.round: me.leave_round()",
            "01212201220122",
            3,
        ),
        (
            "if table.turns == 1: me.previous.go_next()\nif table.turns > 3: table.end_round()",
            "020100",
            3,
        ),
    ],
)
def test_the_order_of_play(turn, order, rounds):
    position, movers = start(f'me.choose("go")\n{turn}'), ""
    while not position.is_over:
        movers += str(position.seat)
        position.apply("go")
    assert (movers, position.table.round) == (order, rounds)


@pytest.mark.parametrize(("way", "winners"), [("knock_out", (0, 1, 0)), ("leave_game", (1, 0, 0))])
def test_a_player_who_is_knocked_out_loses_whatever_their_score(way, winners):
    position = start(f"me.points = 5 - me.seat\nif me.seat == 0: me.{way}()")
    while not position.is_over:
        position.apply(position.legal_moves()[0])
    assert position.result.wins == winners


def test_the_start_passes_to_a_neighbour_though_all_have_left_the_round():
    rotate = "def rotate(rules, table):\n    table.first.neighbour.go_first()"
    turn, parts = 'me.choose("go"); me.leave_round()', "rounds=3, after_round=rotate"
    position, movers = start(turn, rotate, parts=parts), ""
    while not position.is_over:
        movers += str(position.seat)
        position.apply("go")
    assert movers == "012120201"
    with pytest.raises(BadInput, match="Write neighbour"):
        game_of(turn, rotate.replace("neighbour", "next"), parts=parts)


@pytest.mark.parametrize(
    ("turn", "lasts"),
    [
        ("pass", "222"),
        ("if me.seat == 0: me.previous.skip_turn()", "111"),
        ("if table.turns == 1: me.previous.leave_game()", "111"),
        ("if table.turns == 1: me.previous.go_next()", "000"),
        ("if table.turns == 2: table.reverse()", "000"),
        ("if table.turns == 1: me.next.go_first()", "200"),
    ],
)
def test_each_round_has_one_last_player(turn, lasts):
    position = start(f'{turn}\nme.choose({{"last": me.is_last, "go": not me.is_last}})')
    found = ""
    while not position.is_over:
        (move,) = position.legal_moves()
        found += str(position.seat) * (move == "last")
        position.apply(move)
    assert found == lasts


def test_a_team_game_knocks_nobody_out():
    with pytest.raises(BadInput, match="Use leave_game"):
        game_of("me.knock_out()", parts="teams=((0, 2), (1, 3))")


def test_changes_to_the_order_of_play_are_told():
    turn = 'me.take_extra_turn(); me.next.skip_turn(); me.previous.knock_out(); me.choose("go")'
    assert [line.strip() for line in start(turn).story(1)[-3:]] == [
        "Seat 1 gets an extra turn.",
        "Seat 2 will miss a turn.",
        "Seat 3 is knocked out.",
    ]


def test_rounds_in_which_nobody_moves_are_capped():
    more = "def nobody(rules, table):\n    table.end_round()"
    assert start("pass", more, parts="before_round=nobody").result.end == "capped"
