"""How well the shipped players play, and how well a new one learns."""

import shutil
from pathlib import Path

import polars as pl
import pytest
from support import EXAMPLES, Games, assert_clearly_above, assert_mean

import balance
from benchmarks.exact import write_optimal_pig

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("home")]
LEAST = {"farmers": 0.58, "growing-season": 0.62, "three-seeds": 0.90}


@pytest.mark.parametrize("game", LEAST)
def test_the_shipped_player_beats_the_expert(game):
    games = Games(game, ["learned", "expert"], 10_000, seed=7)
    assert games.share_of(0).mean() >= LEAST[game] and games.unfinished.mean() < 0.01
    assert Games(game, ["learned"] * 2, 2000, seed=7).unfinished.mean() < 0.01
    games = Games(game, ["learned", *["expert"] * 3], 1000, seed=7)
    assert_clearly_above(games.share_of(0), 0.25)
    assert games.unfinished.mean() < 0.01


def test_from_nothing_it_nearly_matches_optimal_pig():
    first_wins = write_optimal_pig()
    assert first_wins == pytest.approx(0.5306, abs=1e-4)  # Neller and Presser, 2004.
    balance.learn(game="pig", strategy="random", budget=300_000, n=1000, jobs=1)
    assert_mean(Games("pig", ["optimal"] * 2, 100_000).win[:, 0], first_wins)
    share = Games("pig", ["learned", "optimal"], 200_000).share_of(0)
    assert share.mean() >= 0.49


def share_against(game, rival, **options):
    lineup = ["learned", rival]
    return balance.sweep(game=game, strategies=lineup, n=4000, jobs=1, **options).metric(
        "win.learned"
    )


def test_from_nothing_it_beats_the_tutorials_trader(home):
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    balance.learn(game="bazaar", budget=60_000, n=1000, jobs=1)
    assert share_against("bazaar", "trader").low > 0.52


def test_it_plays_cards_that_are_on_no_sheet_and_skips_what_will_not_compile(own_games):
    run = balance.learn(game="tricks", budget=60_000, n=1000, jobs=1)
    assert "does not see view.suits_held" in " ".join(run.warnings)
    assert "does not see view.suits_held" in run.to_dict()["trust"][0]
    assert share_against("tricks", "random").low > 0.62


def test_it_learns_a_deck_builder_and_catches_up_with_a_planted_card(own_games):
    first = balance.learn(game="guilds", budget=40_000, n=1000, jobs=1).to_dict()
    assert "spare_coins" in first["sees"] and share_against("guilds", "miser").low > 0.6

    shutil.copytree("guilds-cards", "edited")
    with Path("edited/cards.csv").open("a") as sheet:
        sheet.write("Guinea,10,3,3,0,0,0\n")
    # It has never met a Guinea, but its columns say that it is a cheap Crown.
    run = balance.sweep(game="guilds", strategy="learned", cards="edited", n=200, jobs=1)
    buyers = pl.read_parquet(run.path / "counts").group_by("card").agg(pl.col("played_by").sum())
    guinea, trinket = (dict(buyers.rows()).get(card, 0) for card in (4, 10))
    assert guinea > 60 and trinket < 20

    planted = {"card.Trinket.points": 2, "card.Trinket.coins": 2}
    run = balance.learn(game="guilds", strategy="learned", set=planted, budget=6000, jobs=1)
    trinket = next(each for each in run.to_dict()["habits"] if each.get("card") == "Trinket")
    assert trinket["clear"] and trinket["after"]["low"] > trinket["before"]["high"] + 1


def test_alone_it_learns_to_score(own_games):
    run = balance.learn(game="guilds", players=1, budget=10_000, jobs=1)
    assert run.metric("score", 0).low > 2 * run.metric("score", 1).high
    assert run.to_dict()["improved"]
