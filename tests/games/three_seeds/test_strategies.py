"""The baseline does what it says, the expert beats it, and each style shows in the metrics."""

import numpy as np
import pytest
from games.three_seeds.scenes import END, GAME, Scene, nearly_done
from support import Games, assert_clearly_above


def test_greedy_looks_at_a_card_that_it_has_not_seen_or_else_at_any():
    scene = Scene(3)
    scene.peek(0, 2)
    scene.begin(look=None)
    assert scene.best_moves("greedy") == {"look at plot 1", "look at plot 3"}
    scene.peek(0, 1, 3)
    assert scene.best_moves("greedy") == scene.offered("look")


@pytest.mark.parametrize(("look", "plots"), [(4, [4]), (2, [1]), (3, [1, 2])])
def test_greedy_places_on_the_highest_value_counting_unseen_as_4_and_its_own_first(look, plots):
    scene = Scene()
    scene.begin("Time", "Time", "Labor", events=["Wild Seed", "Extra Seed"], look=look)
    assert scene.best_moves("greedy") == {
        f"place {seed} on plot {plot}" for seed in ("Time", "Labor") for plot in plots
    }


@pytest.mark.parametrize(("look", "moves"), [(2, True), (3, False)])
def test_greedy_moves_a_seed_only_to_a_higher_value(look, moves):
    scene = Scene()
    scene.sow(2, 0, "Time", "Time", "Money", "Money", "Labor", "Labor")
    scene.begin(look=look)
    upward = {f"move {seed} from plot 2 to plot 1" for seed in ("Time", "Money", "Labor")}
    assert scene.best_moves("greedy") == (upward if moves else {END})


def test_greedy_plays_no_events_and_never_swaps():
    counted = Games(GAME.name, ["greedy"] * 3, 300).metrics
    assert not any(counted[name].any() for name in ("events_played", "combos", "swaps"))


def test_expert_swaps_a_high_card_onto_a_crop_that_it_can_finish():
    scene = Scene(values=(1, 2, 7, 5))
    scene.sow(1, 0, "Money", "Money", "Labor")
    scene.peek(0, 1, 3)
    scene.begin("Time", look=None)
    assert scene.best_moves("expert") == {"swap Harvest cards 1 and 3"}


def test_expert_takes_a_crop_that_completes_its_set():
    scene = Scene(values=(4, 3, 4, 5))
    scene.plant(3, "Crop B1")
    for name in ("Crop B2", "Crop B2", "Dynamite Dandelions"):
        scene.give(0, name)
    scene.plant(1, "Crop D3")
    scene.plant(2, "Crop E3")
    scene.plant(4, "Crop C3")
    scene.sow(3, 0, "Time", "Money", "Labor")
    scene.begin("Time", events=["Crop Swap"])
    assert scene.best_moves("expert") == {"play Crop Swap"}
    scene.play("play Crop Swap")
    assert scene.best_moves("expert") <= {"swap crops 1 and 3", "swap crops 2 and 3"}


def test_expert_keeps_a_bonus_that_would_help_its_opponent():
    scene = nearly_done(events=["Money Bonus"])
    scene.play("place Time on plot 1", "place Time on plot 2")
    assert scene.best_moves("expert") == {END}


def test_expert_takes_at_least_60_percent_against_greedy():
    assert_clearly_above(Games(GAME.name, ["expert", "greedy"], 500).share_of(0), 0.6)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("folders", [(), (GAME.sheet_folder / "three-types",)])
@pytest.mark.parametrize("deals", [1000, pytest.param(50_000, marks=pytest.mark.slow)])
def test_experts_finish_their_games_and_use_all_their_options(players, folders, deals):
    games = Games(GAME.name, ["expert"] * players, deals, cards=GAME.read_cards(*folders))
    assert_clearly_above(~games.unfinished, 0.99)
    assert all(games.metrics[name].mean() > 0.1 for name in ("events_played", "combos", "swaps"))


def lead_in(values):
    """For each deal, the first entrant's value less the second's, over both seatings."""
    return values[0::2, 0] - values[0::2, 1] + values[1::2, 1] - values[1::2, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "metric"),
    [
        ("homesteader", "own_crop_income"),
        ("neighbour", "events_earned"),
        ("collector", "set_income"),
        ("forgetful", "looks"),
    ],
)
def test_each_style_shows(style, metric):
    games = Games(GAME.name, [style, "expert"], 400)
    assert_clearly_above(lead_in(games.metrics[metric]), 0)


@pytest.mark.slow
def test_perfect_recall_is_the_expert_and_memory_wins_games():
    perfect = Games(GAME.name, ["forgetful:recall=1"] * 2, 100)
    assert np.array_equal(perfect.score, Games(GAME.name, ["expert"] * 2, 100).score)
    assert_clearly_above(Games(GAME.name, ["expert", "forgetful:recall=0"], 500).share_of(0), 0.55)
