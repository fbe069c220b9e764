"""A long run compiles a short strategy into the loop, and plays the same games."""

from dataclasses import replace

import numpy as np
import pytest
from runs.harness import assert_same_run

import balance
from balance.engine.move_filter import Order
from balance.engine.simulator import Experiment, schedule_of
from balance.runs import planning
from balance.runs.cell_spec import GameFailed, LoadedCell
from balance.runs.scenario import Scenario

pytestmark = pytest.mark.usefixtures("home")
HEAD = "from balance import strategy\n\n@strategy(game='{game}')\ndef mine(view, move):\n"


def plan_of(game, *strategies, **more):
    scenario = Scenario.checked({"game": game, "strategies": list(strategies), **more})
    return planning.make_plan(scenario)


def sittings(game, *strategies, **more):
    """For a usual run, and for a long one."""
    cell_spec = plan_of(game, *strategies, **more).cell_specs[0]
    return LoadedCell(cell_spec), LoadedCell(replace(cell_spec, long_run=True))


def write_strategy(home, game, body):
    (home / "strategies").mkdir()
    (home / "strategies/mine.py").write_text(HEAD.format(game=game) + f"    {body}\n")


def assert_same_games(usual, long, deals=300, **options):
    games = schedule_of(range(deals), usual.cell_spec.rotations, usual.players)
    # Without a log, since only the usual loop keeps one. The results hold a hash of every move.
    first, second = (each.play(games, **options) for each in (usual, long))
    assert np.array_equal(first.results, second.results)


@pytest.mark.slow
def test_another_player_count_compiles_nothing():
    _, two = sittings("pig", "greedy", players=[2])
    _, five = sittings("pig", "greedy", players=[5])
    assert two.fused.address == five.fused.address


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("game", ["farmers", "growing-season", "three-seeds"])
def test_the_games_are_the_same(game, players):
    usual, long = sittings(game, "greedy", players=players)
    for experiment in (Experiment(), Experiment(gift=20), Experiment(order=Order.BAN, cards=(20,))):
        assert_same_games(usual, long, experiment=experiment)
    assert long.fused and not usual.fused


@pytest.mark.slow
def test_each_seat_keeps_its_own_parameters():
    usual, long = sittings("pig", "hold:at=5", "hold:at=30")
    assert_same_games(usual, long)
    assert long.fused


@pytest.mark.parametrize(
    "lineup",
    [["expert"], ["random"], ["greedy", "random"], ["greedy", "greedy:mistakes=0.1"]],
    ids=" v ".join,
)
def test_other_line_ups_compile_nothing_more(lineup):
    assert sittings("farmers", *lineup)[1].fused is None


@pytest.mark.slow
def test_a_strategy_that_would_fail_only_on_a_forced_move_still_plays(home):
    # With enough to win, the only move is to hold.
    to_go = "max(100 - view.points[view.seat] - view.turn_total, 0)"
    write_strategy(home, "pig", f"return move.kind * (20 - view.turn_total) / {to_go}")
    usual, long = sittings("pig", "mine")
    assert long.fused
    assert_same_games(usual, long)
    assert long.fused is None


def test_the_same_text_in_another_parameter_is_another_strategy(home):
    (home / "strategies").mkdir()
    head = HEAD.format(game="pig").replace("move)", "move, early='no', late='no')")
    body = "    return move.is_pass == (view.turn_total >= (5 if early == 'yes' else 20))\n"
    (home / "strategies/mine.py").write_text(head + body)
    assert_same_games(*sittings("pig", "mine:early=yes", "mine:late=yes"))


@pytest.mark.slow
def test_a_failure_is_still_laid_at_the_strategy(home):
    write_strategy(home, "pig", "return move.kind / (view.turns - 5)")
    _, long = sittings("pig", "mine")
    assert long.fused
    with pytest.raises(GameFailed, match=r"Strategy mine failed: .*mine.py, line 5"):
        long.play(schedule_of(range(50), 1, 2))


@pytest.mark.parametrize(
    ("more", "long"),
    [
        ({"n": 999_999}, False),
        ({"n": 1e6}, True),
        ({"n": 5e5, "vary": {"target_points": [50, 100]}}, True),
        ({"n": 5e5, "players": [2, 3]}, True),
        ({"n": 1e9, "precision": 0.01}, False),
    ],
)
def test_a_run_is_long_from_a_million_games_of_one_strategy(more, long):
    plan = plan_of("pig", "hold", **more)
    plan.mark_long_runs()
    assert {cell_spec.long_run for cell_spec in plan.cell_specs} == {long}


@pytest.mark.slow
def test_the_stored_run_is_the_same_on_workers(monkeypatch):
    options = {"game": "pig", "strategy": "hold", "n": 400_000}
    balance.sweep(out="usual", jobs=1, **options)
    monkeypatch.setattr("balance.runs.plan.LONG_RUN", 1)
    balance.sweep(out="long", jobs=2, **options)
    assert_same_run("usual", "long")
