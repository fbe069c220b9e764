"""What greedy and expert choose, and the figures that two separate implementations gave."""

import numpy as np
import pytest
from games.farmers.scenes import CROPS, Scene, plant
from support import Games, assert_clearly_above, assert_mean, game_named

from balance.importers.sheets.cards import Cards

JUNK = ["Wool", "Wax", "Jelly", "Bread", "Stew"]


@pytest.mark.parametrize(
    ("hand", "farms", "best"),
    [
        (["Barn", "Cows"], [CROPS[:4], []], {"pass"}),
        (["Barn"], [CROPS, []], {"pass"}),
        (["Barn", "Coop", "Cows"], [CROPS, []], {"build Barn"}),
        (["Barn", "Cows"], [[*CROPS, "Dogs"], []], {"pass"}),
        (["Corn", "Pigs"], [[], []], {plant("Corn"), plant("Pigs")}),
        (["Bird Flu"], [[], ["Ducks"]], {"play Bird Flu on Ducks of seat 2"}),
        (["Milk", "Wax"], [["Cows", "Goats", "Bees"], ["Heifers"]], {"play Milk"}),
        (["Milk"], [["Cows"], ["Goats"]], {"pass"}),
        (["Meat"], [["Cows", "Bees"], ["Pigs"], ["Hogs"]], {"play Meat"}),
        (["Water Bill"], [["Corn"], ["Beans"], ["Wheat"]], {"pass"}),
        (["Water Bill", "Maintenance"], [[], ["Corn", "Beans", "Barn"]], {"play Water Bill"}),
    ],
)
def test_greedy(hand, farms, best):
    assert Scene(hand, farms).best_moves("greedy") == best


def test_greedy_never_buys_counts_charges_as_printed_and_discards_anything():
    assert Scene(deck=JUNK, changes={"extra_card_cost": 0}).best_moves("greedy") == {"pass"}
    broke = Scene(["Water Bill"], [["Beans"], CROPS], points=[10, 0])
    assert broke.best_moves("greedy") == {"play Water Bill"}
    full = Scene(JUNK)
    full.play("pass")
    assert len(full.best_moves("greedy")) == 5


@pytest.mark.parametrize(
    ("spec", "deals", "seat_1", "turns", "tie"),
    [
        ("greedy", 100_000, (0.51825, 0.00011), (69.299, 0.006), (0.01525, 0.00003)),
        ("random", 50_000, (0.5144, 0.0013), (101.00, 0.10), (0.0296, 0.0004)),
    ],
)
@pytest.mark.parametrize("scale", [1, pytest.param(20, marks=pytest.mark.slow)])
def test_right_answers(spec, deals, seat_1, turns, tie, scale):
    games = Games("farmers", [spec] * 2, deals * scale)
    assert_mean(games.win[:, 0], *seat_1)
    assert_mean(games.turns, *turns)
    assert_mean(games.win.max(axis=1) < 1, *tie)
    if spec == "random":
        assert_mean(games.unfinished, 0.0260, 0.0004)
    else:
        allowed = 0.00001 * len(games.turns)
        assert games.unfinished.sum() <= allowed + 4 * np.sqrt(allowed)


def test_dealt_lift():
    games = Games("farmers", ["greedy"] * 2, 150_000, seed=1, dealt_width=3)
    above_seat = games.win - games.win.mean(axis=0)
    for name, lift in {"Pigs": 0.165, "Cows": 0.113, "Silo": -0.054}.items():
        dealt = (games.played.results[-3:] == games.cards.number_of(name)).any(axis=0)
        assert_mean(above_seat[dealt], lift, 0.0026)


def test_expert_takes_72_percent_against_greedy():
    assert_clearly_above(Games("farmers", ["expert", "greedy"], 40_000, seed=2).share_of(0), 0.72)


@pytest.mark.parametrize("players", range(3, 9))
def test_expert_beats_greedy_and_does_not_drag_at_any_count(players):
    own = Games("farmers", ["expert"] * players, 300)
    assert not own.unfinished.any()
    assert own.turns.mean() / players < 35
    mixed = Games("farmers", ["greedy"] + ["expert"] * (players - 1), 300)
    assert_clearly_above(1 / players - mixed.share_of(0), 0)


def test_expert_takes_a_win_and_never_hands_one_over():
    farms = [["Cows"], ["Goats", "Heifers"]]
    assert Scene(["Milk"], farms, points=[17, 10]).best_moves("expert") == {"play Milk"}
    assert Scene(["Milk"], farms, points=[17, 15]).best_moves("expert") == {"pass"}
    planting_would_spoil_it = Scene(["Pigs", "Milk"], farms, points=[17, 10])
    assert planting_would_spoil_it.best_moves("expert") == {"pass"}


def test_expert_follows_an_edited_sheet():
    def planted(changes):
        return Scene(["Pigs", "Wheat"], changes=changes).best_moves("expert")

    assert planted({}) == {plant("Pigs")}
    assert planted({"card.Bread.points": 30}) == {plant("Wheat")}


def test_expert_owes_nothing_to_names():
    game = game_named("farmers")
    sheet = game.read_cards().as_csv()["cards"].replace("Pigs", "Llamas").replace("Bacon", "Rides")
    renamed = Cards.from_csv(game.sheets, {"cards": sheet.replace("Pork", "Camelid")})
    games = Games("farmers", ["expert", "greedy"], 5000, cards=renamed)
    assert_mean(games.share_of(0), 0.729, 0.001)
