"""One game a step at a time."""

import copy
import math
import random
from dataclasses import replace

import pytest
from engine import toys
from support import game_named

import balance
from balance import BadInput, kit
from balance.engine.simulator import Simulator
from balance.kit.core.records import content

TABLES = [
    ("pig", ["expert", "random"], {}),
    ("farmers", ["expert", "greedy", "random"], {"target_points": 25}),
    ("three-seeds", ["expert", "expert:mistakes=0.2"], {}),
    ("growing-season", ["expert", "greedy"], {}),
    ("growing-season", ["expert"], {}),
    ("three-seeds", ["search:budget=20", "expert"], {}),
]


def random_game(position, seed=0):
    """Yields the position before each move."""
    rng = random.Random(seed)
    while not position.is_over:
        yield position
        position.apply(rng.choice(position.legal_moves()))


@pytest.mark.slow
@pytest.mark.parametrize(("game", "lineup", "changes"), TABLES)
def test_a_game_stepped_with_the_bots_choices_is_the_sweeps(home, game, lineup, changes):
    shared = {"players": len(lineup), "seed": 7, "set": changes}
    run = balance.sweep(game=game, strategies=lineup, rotate=False, n=2, jobs=1, **shared)
    for (deal,), rows in run.games().collect().sort("game", "seat").group_by("deal"):
        position = balance.start(game, deal=deal, **shared)
        while not position.is_over:
            position.apply(position.choice(lineup[position.seat]))
        result = position.result
        assert (result.scores, result.wins) == (tuple(rows["score"]), tuple(rows["win"]))
        assert (result.turns, result.end) == (rows["turns"][0], rows["end"][0])
        assert position.legal_moves() == []


def test_an_illegal_move_is_refused_and_changes_nothing():
    position = balance.start("pig", seed=1)
    before = content(position.table)
    for move in ("rol", "", 1, None):
        with pytest.raises(BadInput, match="not a legal move for seat 1"):
            position.apply(move)
    assert content(position.table) == before and position.result is None
    position.apply(" ROLL ")
    assert content(position.table) != before


def test_a_finished_game_takes_no_move():
    position = balance.start("pig", set={"target_points": 5})
    position.table.turn_total = 5
    assert position.legal_moves() == ["hold"] and math.isnan(position.ratings()["hold"])
    position.apply("hold")
    assert position.result.winners == (0,) and position.result.scores == (5, 0)
    for act in (lambda: position.apply("hold"), position.choice):
        with pytest.raises(BadInput, match="is over"):
            act()


@pytest.mark.parametrize("twin_of", [balance.Position.copy, copy.copy, copy.deepcopy])
def test_a_copy_goes_its_own_way_with_the_same_luck(twin_of):
    position = balance.start("farmers", seed=3)
    twin, story, view = twin_of(position), position.story(), position.view()
    position.apply("buy an extra card")
    assert twin.story() == story != position.story() and view.my_points == 10
    twin.apply("buy an extra card")
    assert content(twin.table) == content(position.table) and twin.story() == position.story()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"game": "farmer"}, 'Did you mean "farmers"'),
        ({"players": 9}, "not 9"),
        ({"players": [2, 3]}, "one number"),
        ({"players": 3, "lineup": ["a", "b"]}, "one label for each"),
        ({"seed": -1}, "seed"),
        ({"deal": 1.5}, "deal"),
        ({"set": {"target_point": 3}}, "target_points"),
        ({"cards": "nowhere"}, "no sheet folder"),
    ],
)
def test_bad_input_is_named(home, options, words):
    with pytest.raises(BadInput, match=words):
        balance.start(**{"game": "farmers"} | options)


def test_a_seat_or_a_card_that_is_not_there_is_refused():
    position = balance.start("farmers")
    for ask in (position.view, position.show, position.story):
        with pytest.raises(BadInput, match="from 0 to 1"):
            ask(2)
    with pytest.raises(BadInput, match="Hogs"):
        position.card("Hog")


def test_a_changed_card_is_in_play():
    position = balance.start("farmers", set={"card.Hogs.cost": 7})
    hand = position.table.hands[0]
    hand.clear()
    hand.add(position.card("hogs"))
    position.apply("pass")
    position.apply("plant Hogs")
    assert position.view(0).my_points == 3


def test_a_rule_that_fails_leaves_the_position_as_it_was():
    def broken(rules, table, me):
        me.choose("hold", "roll")
        table.turn_total = 99
        raise KeyError("mistyped")

    position = balance.start(replace(game_named("pig"), turn=broken))
    with pytest.raises(KeyError):
        position.apply("roll")
    assert position.table.turn_total == 0 and position.table.moves_this_turn == 0


def test_moves_that_are_worded_alike_can_each_be_made():
    def offer(rules, table, moves):
        moves.add(0)
        moves.add(1)

    def turn(rules, table, me):
        table.tell("{seat} rolls {number}.", me.seat, table.ask(offer).kind)

    game = replace(game_named("pig"), turn=turn, move_words={0: "go", 1: "go"})
    position = balance.start(game)
    assert position.legal_moves() == ["go", "go (2)"]
    position.apply("go (2)")
    assert "rolls 1" in position.story()[-2]


def test_a_step_may_note_any_number_of_events():
    def chatty(rules, table, me):
        while me.choose("hold", "roll"):
            for amount in range(5000):
                table.tell("{number}", amount)

    position = balance.start(replace(game_named("pig"), turn=chatty))
    position.apply("roll")
    assert len(position.story()) == 5001 and position.table.moves_this_turn == 1


def test_each_event_is_told_to_those_who_may_see_it():
    def setup(rules, table):
        for event in range(4):
            kit.note(table, event, 0)

    story = {
        0: "open",
        1: kit.private("mine", others="theirs"),
        2: kit.private("unannounced"),
        3: kit.secret("buried", everyone="something"),
    }
    position = balance.start(replace(game_named("pig"), setup=setup, story=story))
    told = [[line.strip() for line in position.story(seat)[:-1]] for seat in (None, 0, 1)]
    assert told == [
        ["Open", "Mine", "Unannounced", "Buried"],
        ["Open", "Mine", "Unannounced", "Something"],
        ["Open", "Theirs", "Something"],
    ]


def test_a_game_that_does_not_say_who_sees_tells_each_seat_only_its_own_events():
    def setup(rules, table):
        toys.setup(rules, table)
        kit.note(table, 0, 1, table.hands[1][0])

    position = balance.start(replace(toys.GAME, setup=setup, story={0: "{seat} has {card}."}))
    assert len(position.story(1)) == len(position.story(0)) + 1


@pytest.mark.parametrize(
    ("name", "players"), [("farmers", 3), ("three-seeds", 3), ("growing-season", 2)]
)
def test_what_a_seat_is_shown_survives_a_redeal_of_all_that_it_cannot_see(name, players):
    simulator, moved = Simulator(game_named(name)), 0
    for step, position in enumerate(random_game(balance.start(name, players))):
        if step % 7 == 0 and step < 400:
            twin = position.copy()
            simulator.redeal(twin.rules, twin.table, twin.seat)
            moved += content(twin.table) != content(position.table)
            assert (twin.show(), twin.legal_moves()) == (position.show(), position.legal_moves())
        elif step > 400:
            break
    assert moved > 5


def test_a_strategy_that_fails_is_named_with_the_cause():
    def clumsy(view, move):
        return view.points[99]

    with pytest.raises(balance.RunFailed, match=r"Strategy clumsy failed: .*clumsy.*IndexError"):
        balance.start("pig").choice(clumsy)
