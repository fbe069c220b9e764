"""Every order round the table is played equally, whatever the order of the flags."""

import itertools
from collections import Counter

import polars as pl
import pytest
from runs.harness import assert_same_run

import balance
from balance.runs.orders import Orders
from balance.studies.replay.run import replay

pytestmark = pytest.mark.usefixtures("home")
TWINS = ["A=expert", "B=expert", "random"]


def rows_of(run):
    return run.games().sort("cell", "game", "seat").collect()


@pytest.mark.parametrize("labels", ["abc", "abcd", "aabb", "aabc", "abcde", "aabbcc", "aaabb"])
def test_every_seating_comes_up_equally_and_meets_every_seat_under_experiment(labels):
    orders, players = Orders(tuple(labels), len(labels)), len(labels)
    games = orders.schedule(0, orders.count * players)
    met = Counter((orders.labels_in(seating), subject) for _, seating, subject in games)
    assert met.keys() == set(itertools.product(itertools.permutations(labels), range(players)))
    assert len({*met.values()}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("lineup", [TWINS, [*TWINS, "greedy"]], ids=["three", "four"])
def test_identical_strategies_win_alike_under_every_order_of_the_flags(lineup):
    def sweep(order, n):
        return balance.sweep(game="three-seeds", strategies=list(order), n=n, jobs=1)

    first, *others = (rows_of(sweep(order, 24)) for order in itertools.permutations(lineup))
    assert all(first.equals(each) for each in others)
    edge = pl.col("win") * ((pl.col("strategy") == "A").cast(int) - (pl.col("strategy") == "B"))
    by_deal = rows_of(sweep(lineup, 9000)).group_by("deal").agg(edge.sum())["win"]
    assert abs(by_deal.mean()) < 4 * by_deal.std() / len(by_deal) ** 0.5


def test_a_strategys_figures_follow_it_from_seat_to_seat():
    run = balance.sweep(game="pig", strategies=["hold", "hold", "greedy", "random"], n=900, jobs=1)
    shares = rows_of(run).group_by("strategy", "seat").agg(pl.col("win").mean())
    for label, seat, share in shares.iter_rows():
        assert run.metric(f"win.{label}.seat_{seat}").value == pytest.approx(share)


def test_a_board_that_follows_its_player_does_so_in_every_order():
    def rows(order):
        changes = {"asymmetrical_for": "B"}
        return rows_of(balance.sweep(game="growing-season", strategies=order, set=changes, n=12))

    assert rows(TWINS).equals(rows(TWINS[::-1]))


def test_a_reordered_run_replays_and_extends(home):
    for out, sizes in (("run", (30, 600)), ("whole", (600,))):
        for n in sizes:
            balance.sweep(game="pig", strategies=TWINS, n=n, jobs=1, out=out)
    assert_same_run("run", "whole")
    assert all(replay(home / "run", index, 0, False, print).checked for index in range(6))


@pytest.mark.parametrize("players", [3, 4])
def test_a_tournament_does_not_depend_on_the_order_of_its_flags(players):
    first, second = (
        balance.tournament(game="pig", strategies=order, players=players, n=3000, jobs=1).to_dict()
        for order in (TWINS, TWINS[::-1])
    )
    assert (first["matrix"], first["ratings"]) == (second["matrix"], second["ratings"])
    twins = first["matrix"]["A"]["B"]
    assert twins["value"] == pytest.approx(0.5, abs=twins["high"] - twins["low"])
