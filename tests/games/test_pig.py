"""Pig's rules, and its exact answers."""

import numpy as np
import pytest
from support import Games, Position, assert_clearly_above, assert_mean

from balance.errors import BadInput
from balance.kit import End

DEALS = [200_000, pytest.param(5_000_000, marks=pytest.mark.slow)]


def turn_with(total, changes=None, deal=0):
    position = Position("pig", 2, changes, deal)
    position.start_turn()
    position.table.turn_total = total
    return position


def test_a_player_may_hold_with_nothing():
    position = turn_with(0)
    assert set(position.moves()) == {"hold", "roll"}
    position.play("hold")
    assert (position.table.seat, position.table.points[0]) == (1, 0)


def test_holding_banks_the_turn_total():
    position = turn_with(7, {"start_points": [5, 0]})
    position.play("hold")
    assert (position.table.points[0], position.table.turn_total) == (12, 0)
    assert position.table.end == End.LIVE


def test_a_roll_adds_its_face_but_a_one_loses_the_turn():
    outcomes = set()
    for deal in range(50):
        position = turn_with(10, {"start_points": 5}, deal)
        position.play("roll")
        outcomes.add((position.table.seat, position.table.turn_total, position.table.points[0]))
    assert outcomes == {(1, 0, 5)} | {(0, total, 5) for total in range(12, 17)}


def test_reaching_the_target_forces_a_hold_that_wins():
    changes = {"target_points": 30, "start_points": 20}
    assert "roll" in turn_with(9, changes).moves()
    position = turn_with(10, changes)
    assert set(position.moves()) == {"hold"}
    position.play("hold")
    assert position.table.end == End.FINISHED


def test_nobody_may_start_at_the_target():
    with pytest.raises(BadInput, match="below the target"):
        Position("pig", 2, {"start_points": [0, 100]})


@pytest.mark.parametrize(("total", "best"), [(19, "roll"), (20, "hold")])
@pytest.mark.parametrize("spec", ["hold:at=20", "greedy"])
def test_holding_at_20(spec, total, best):
    assert turn_with(total).best_moves(spec) == {best}


@pytest.mark.parametrize("deals", DEALS)
def test_both_holding_at_20(deals):
    assert_mean(Games("pig", ["hold:at=20"] * 2, deals).win[:, 0], 0.534698)


@pytest.mark.parametrize("deals", DEALS)
def test_holding_at_25_first_against_20(deals):
    assert_mean(Games("pig", ["hold:at=25", "hold:at=20"], deals).win[::2, 0], 0.543482)


def random_play_exactly(target=100):
    """Seat 1's chance and the mean decisions, from how many turns one player needs alone."""
    gains, decisions = np.zeros((target, target + 1)), np.zeros(target)
    for banked in range(target):
        reached = np.zeros(target + 6)
        reached[banked] = 1
        for total in range(banked, target):
            gains[banked, total] += reached[total] / 2
            gains[banked, banked] += reached[total] / 12
            reached[total + 2 : total + 7] += reached[total] / 12
        gains[banked, target], decisions[banked] = reached[target:].sum(), reached.sum()
    playing, first_wins, length = np.eye(target)[0], 0.0, 0.0
    while playing.sum() > 1e-12:
        after = playing @ gains
        first_wins += after[target] * playing.sum()
        length += (playing @ decisions) * (playing.sum() + after[:target].sum())
        playing = after[:target]
    return first_wins, length


@pytest.mark.parametrize("deals", DEALS)
def test_random_play(deals):
    first_wins, length = random_play_exactly()
    assert abs(first_wins - 0.512) < 0.001
    assert abs(length - 121) < 1
    games = Games("pig", ["random"] * 2, deals)
    assert_mean(games.win[:, 0], first_wins)
    assert_mean(games.metrics["decisions"].sum(axis=1), length)


def test_expert_beats_greedy():
    assert_clearly_above(Games("pig", ["expert", "greedy"], 20_000).share_of(0), 0.52)
