import pytest
from support import Games, assert_clearly_above, game_named, simulator_of, standard_error

import balance
from balance.kit.core.records import content
from balance.studies.common.progress import Progress


def test_it_finds_the_forced_win_in_farmers():
    """Milk wins at once, but only after Cows are planted. Otherwise the opponent is likely to."""
    for deal in range(5):
        position = balance.start("farmers", 2, set={"start_points": [18, 19]}, deal=deal)
        hand = position.table.hands[0]
        hand.clear()
        for name in ("Cows", "Cotton", "Milk", "Wax"):
            hand.add(position.card(name))
        while position.seat == 0 and not position.is_over:
            position.apply(position.choice("search:budget=3000,rollout=random"))
        assert position.result.scores == (20, 19), position.story()


def test_it_rolls_in_pig_when_holding_hands_over_the_game():
    position = balance.start("pig", 2, set={"start_points": [70, 99]})
    position.table.turn_total = 27
    assert position.choice("hold") == "hold"
    assert position.choice("search:rollout=hold") == "roll"


@pytest.mark.parametrize("name", ["farmers", "growing-season", "three-seeds", "pig"])
def test_what_it_cannot_see_never_changes_its_move(name):
    position = balance.start(name, 2)
    table, simulator = position.table, simulator_of(game_named(name))
    # With no caution, any leak would tip its many close decisions.
    player = "search:budget=60,rollout=greedy,caution=0"
    for step in range(30):
        before = content(table)
        chosen = position.choice(player)
        assert content(table) == before
        table.chance_key = step
        simulator.redeal(position.rules, table, table.seat)
        assert position.choice(player) == chosen
        position.apply(chosen)
        if position.is_over:
            break


@pytest.mark.slow
def test_it_gets_stronger_with_its_budget():
    shares = [
        Games("pig", [f"search:budget={budget},rollout=hold:at=10", "hold:at=10"], 400).share_of(0)
        for budget in (2, 40, 400)
    ]
    assert_clearly_above(shares[1] - shares[0], 0)
    assert_clearly_above(shares[2] - shares[1], 0)


@pytest.mark.parametrize(
    ("name", "players"), [("farmers", 5), ("growing-season", 1), ("three-seeds", 4)]
)
def test_it_plays_at_any_player_count_and_repeats_itself(name, players):
    first, second = (Games(name, ["search:budget=3"] * players, 2) for _ in range(2))
    assert (first.played.results == second.played.results).all()
    assert not first.unfinished.any()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "budget", "deals"),
    [("farmers", 1500, 100), ("growing-season", 400, 60), ("three-seeds", 100, 30)],
)
def test_it_beats_the_expert(name, budget, deals):
    shares = Games(name, [f"search:budget={budget}", "expert"], deals).share_of(0)
    assert shares.mean() - 1.96 * standard_error(shares) > 0.5


NEEDLE = """
from balance import kit


class Player(kit.Player):
    points = kit.field(int)


class Table(kit.Table):
    needle = kit.field(int)
    players = kit.seats(Player)


def turn(rules, table, me):
    table.needle = table.roll(60)
    if me.choose("try {number}", range(1, 61)) == table.needle:
        me.points = 1
        table.finish()
    if table.turns == 2:
        table.players[table.roll(2) - 1].points = 1
        table.finish()


GAME = kit.Game(name="needle", table=Table, turn=turn)
"""


@pytest.mark.slow
def test_its_usual_budget_finds_one_win_among_many_moves(write):
    """The other moves lead to a die, so this game cannot be solved."""
    write("needle.py", NEEDLE)
    assert Games("needle", ["search"] * 2, 100).win[:, 0].all()
    assert not Games("needle", ["search:budget=100"] * 2, 100).win[:, 0].all()


def test_the_bar_moves_within_a_block(home, monkeypatch):
    monkeypatch.setattr("balance.runs.workers._SLOW_SECONDS", 0)

    class Steps(Progress):
        def advance(self, games):
            steps.append(games)

    steps = []
    balance.sweep(game="pig", strategy="search", n=60, jobs=1, progress=Steps())
    assert sum(steps) == 60 and len([each for each in steps if each]) > 1
