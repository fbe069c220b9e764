"""The baseline as it is defined, the expert's strength, and the figures that games must show."""

import numpy as np
import pytest
from support import Games, assert_clearly_above, assert_mean, game_named, standard_error

GAME = "growing-season"
CAN, SICKLE, CAN_2, CAN_5 = "Starter Can", "Starter Sickle", "Can x2 (1 fish)", "Can x5 (3 fish)"
ADVANCED = {"advanced_tools": True, "advanced_upgrades": True}
SHORTCUTS = ("start_coins", "max_turns")
MODES = [
    *((players, {}) for players in (1, 2, 3, 4)),
    *(
        (players, {key: value for key, value in changes.items() if key not in SHORTCUTS})
        for players, changes in game_named(GAME).modes
    ),
]


def test_greedy_waters_the_nearest_to_ripe_harvests_and_mines(season):
    game = season()
    game.grow(1, "Garlic")
    game.grow(2, "Mango", 5)
    game.begin(CAN, SICKLE, SICKLE, SICKLE)
    for move in (f"water plot 2 with {CAN}", f"harvest plot 2 with {SICKLE}", "pass", "mine"):
        assert game.best_moves("greedy") == {move}
        game.play(move)


def test_greedy_plants_then_invests_then_replaces_starters_with_the_dearest_tools(season):
    game = season()
    game.own("Warehouse", "Assorted Seeds")
    game.grow(1, "Garlic")
    game.grow(2, "Garlic")
    game.farm.filled = 3
    game.fill(game.table.stores[0].display, "Garlic", "Coffee", "Mango")
    game.fill(game.table.blacksmith, CAN_2, CAN_5)
    game.shop(19, CAN, CAN_2)
    buying = ("buy Coffee from store 1", "plant Coffee on plot 3", "invest")
    for move in (*buying, f"buy {CAN_5}, replacing {CAN}", "pass"):
        assert game.best_moves("greedy") == {move}
        game.play(move)


def test_greedy_loads_the_pickler_before_the_seed_maker(season):
    game = season()
    game.own("Seed Maker", "Pickler", "Harvester")
    game.grow(1, "Garlic", 2)
    game.grow(2, "Garlic", 2)
    game.begin()
    for move in ("pass", "pickle Garlic", "save the seed of Garlic"):
        assert game.best_moves("greedy") == {move}
        game.play(move)


@pytest.mark.parametrize(
    ("too_big", "casting"),
    [
        (0, {"cautious_fisher", "expert", "bold_fisher"}),
        (1, {"expert", "bold_fisher"}),
        (3, {"bold_fisher"}),
    ],
)
def test_who_casts_again(season, too_big, casting):
    game = season(side_deck="fishing")
    left = ["5 Fish for 8"] * too_big + ["1 Fish for 1"] * (4 - too_big)
    game.fill(game.table.side_deck, *left, "1 Fish for 2")
    game.begin(CAN_5)
    game.play("pass", "fish")
    fishers = ("greedy", "cautious_fisher", "expert", "bold_fisher")
    assert {name for name in fishers if game.best_moves(name) == {"cast again"}} == casting


@pytest.mark.parametrize(
    ("stronger", "weaker", "floor"), [("expert", "greedy", 0.6), ("greedy", "random", 0.9)]
)
def test_ladder(stronger, weaker, floor):
    assert_clearly_above(Games(GAME, [stronger, weaker], 500).share_of(0), floor)


@pytest.mark.parametrize(("players", "changes"), [mode for mode in MODES if mode[0] > 1])
def test_the_expert_beats_greedy_in_every_mode(players, changes):
    games = Games(GAME, ["expert", *["greedy"] * (players - 1)], 100, changes)
    assert_clearly_above(games.share_of(0), 1.2 / players)


@pytest.mark.parametrize("deals", [200, pytest.param(10_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("players", "changes"), MODES)
def test_experts_finish_their_games(players, changes, deals):
    assert Games(GAME, ["expert"] * players, deals, changes).unfinished.mean() < 0.001


def test_the_solo_game_gets_harder():
    wins = [
        Games(GAME, ["expert"], 2000, {"difficulty": difficulty}).win[:, 0]
        for difficulty in ("easy", "normal", "hard", "expert")
    ]
    for drop in -np.diff(wins, axis=0):
        assert drop.mean() >= -3 * standard_error(drop)
    assert_clearly_above(wins[0] - wins[-1], 0.1)


def test_the_plus_deck_narrows_mine_luck_which_averages_nothing():
    minus, plus = (
        Games(GAME, ["expert"] * 2, 3000, {"mine": mine}).metrics["mine_luck"]
        for mine in ("minus", "plus")
    )
    assert_mean(minus.mean(axis=1), 0)
    assert_mean(plus.mean(axis=1), 0)
    assert_clearly_above((0.85**2 * minus**2 - plus**2).mean(axis=1), 0)


@pytest.mark.slow
@pytest.mark.parametrize("bust", ["previous", "all"])
def test_fishing_luck_averages_nothing(bust):
    changes = {"side_deck": "fishing", "fishing_bust": bust, **ADVANCED}
    games = Games(GAME, ["bold_fisher"] * 2, 2000, changes)
    assert_mean(games.metrics["fishing_luck"].mean(axis=1), 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "metric"),
    [
        ("miner", "mine_trips"),
        ("quick_crops", "crops_bought"),
        ("tool_buyer", "tools_bought"),
        ("rancher", "animal_income"),
    ],
)
def test_each_style_does_more_of_what_it_is_named_for(style, metric):
    counts = Games(GAME, [style, "expert"], 500, ADVANCED).metrics[metric]
    lead = counts[:, 0] - counts[:, 1]
    assert_clearly_above(lead[0::2] - lead[1::2], 0)
