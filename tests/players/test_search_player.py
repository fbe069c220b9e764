import pytest
from support import Games, Position, assert_clearly_above, player_for, simulator_of, standard_error

from balance.engine.stepping import Question
from balance.kit.core.records import content
from balance.kit.state import End


def choice(position, player):
    question = Question(position.game, position.moment())
    return list(position.moves())[question.put_to(player.record, position.rules)]


def test_it_finds_the_forced_win_in_farmers():
    """Milk wins at once, but only after Cows are planted. Otherwise the opponent is likely to."""
    for deal in range(5):
        position = Position(
            "farmers", changes={"start_points": [18, 19], "start_hand": 0}, deal=deal
        )
        for name in ("Cows", "Cotton", "Milk"):
            position.give(0, name)
        position.table.deck.add(position.card("Wax"))
        position.start_turn()
        made = []
        player = player_for(position.game, "search:budget=3000,rollout=random")
        while position.table.in_turn and position.table.end == End.LIVE:
            made.append(choice(position, player))
            position.play(made[-1])
        assert position.table.end == End.FINISHED, made
        assert list(position.table.points)[:2] == [20, 19]


def test_it_rolls_in_pig_when_holding_hands_over_the_game():
    position = Position("pig", changes={"start_points": [70, 99]})
    position.start_turn()
    position.table.turn_total = 27
    assert position.best_moves("hold") == {"hold"}
    assert choice(position, player_for(position.game, "search:rollout=hold")) == "roll"


@pytest.mark.parametrize("name", ["farmers", "growing-season", "three-seeds", "pig"])
def test_what_it_cannot_see_never_changes_its_move(name):
    position = Position(name)
    table, simulator = position.table, simulator_of(position.game)
    # With no caution, any leak would tip its many close decisions.
    player = player_for(position.game, "search:budget=60,rollout=greedy,caution=0")
    for step in range(30):
        while not table.in_turn:
            position.start_turn()
        chosen = next(iter(position.moves()))
        if len(position.moves()) > 1:
            before = content(table)
            chosen = choice(position, player)
            assert content(table) == before
            table.chance_key = step
            simulator.redeal(position.rules, table, table.seat)
            assert choice(position, player) == chosen
        position.play(chosen)
        if table.end != End.LIVE:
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
