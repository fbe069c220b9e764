"""The solo game against NATSUME, on constructed positions."""

import pytest

from balance.games.growing_season.state import Phase
from balance.kit import End

UNSEEN = "buy an unseen crop from store 1"


def about_to_draw(season, *cards, coins=0, **changes):
    """A buying phase with one gap in the store, and these cards next in the deck."""
    game = season(1, **changes)
    game.fill(game.table.stores[0].display, *["Garlic"] * 4)
    game.fill(game.table.stores[0].deck, *["Melon"] * 9, *reversed(cards))
    game.shop(coins, "Starter Can")
    return game


def has_lost(game):
    return game.table.end == End.FINISHED and game.standings() == [0]


def idle(game, turns):
    for _ in range(turns):
        game.shop(0)
        game.play("pass")


def test_setup(season):
    game = season(1)
    store, rules = game.table.stores[0], game.rules
    assert [bool(rules.mishap[card]) for card in store.display] == [False] * 5
    assert (len(store.deck), sum(rules.mishap[card] > 0 for card in store.deck)) == (35 + 7, 7)
    assert (len(game.table.left_out), rules.start_wheat[0], rules.start_coins[0]) == (40, 2, 3)


@pytest.mark.parametrize(
    ("changes", "turns"),
    [
        ({}, 30),
        ({"difficulty": "easy"}, 30),
        ({"difficulty": "normal"}, 27),
        ({"difficulty": "hard"}, 24),
        ({"difficulty": "expert"}, 21),
        ({"natsume_start": 4, "natsume_squares": 6, "natsume_every": 2}, 4),
    ],
)
def test_natsume_advances_every_third_turn_to_its_last_square(season, changes, turns):
    game = season(1, **changes)
    idle(game, turns - 1)
    assert game.table.end == End.LIVE
    idle(game, 1)
    assert has_lost(game)


def test_natsume_takes_upgrades_left_middle_right_and_skips_gaps(season):
    game = season(1, natsume_every=1)
    game.offer("Cows", "Hens", "Pigs")
    game.fill(game.table.upgrade_deck, "Harvester", "Sheep")
    seen = []
    for _ in range(6):
        idle(game, 1)
        seen.append(game.on_offer)
    assert seen[:3] == [
        ["Sheep", "Hens", "Pigs"],
        ["Sheep", "Harvester", "Pigs"],
        ["Sheep", "Harvester", None],
    ]
    assert seen[5] == [None] * 3
    game.offer(None, None, "Cows")
    idle(game, 1)
    assert game.on_offer == [None] * 3


@pytest.mark.parametrize(("board", "squares"), [("standard", 10), ("long", 15)])
def test_the_win_is_checked_before_the_refill_and_the_advance(season, board, squares):
    changes = {"natsume_start": 9, "natsume_every": 1, "board": board}
    game = about_to_draw(season, "Natsume Advances", coins=10, **changes)
    game.farm.filled = squares - 1
    game.play("invest")
    assert (game.table.end, game.standings()) == (End.FINISHED, [1])


@pytest.mark.parametrize(("loss", "lost_with_last_card"), [("empty", True), ("failed_draw", False)])
def test_the_crop_deck_running_out_loses(season, loss, lost_with_last_card):
    game = about_to_draw(season, solo_deck_loss=loss)
    game.fill(game.table.stores[0].deck, "Melon")
    game.fill(game.table.crop_discards, "Corn")
    game.play("pass")
    assert has_lost(game) == lost_with_last_card
    if not lost_with_last_card:
        game.shop(1)
        game.play("buy Garlic from store 1", "plant Garlic on plot 1", "pass")
        assert has_lost(game)


def test_an_advance_card_is_a_normal_advance_and_the_refill_goes_on(season):
    game = about_to_draw(season, "Natsume Advances", "Natsume Advances", "Corn")
    left, middle, _ = game.on_offer
    game.play("pass")
    assert game.view().natsume_left == 8
    assert game.names(game.table.box) == ["Natsume Advances", left, "Natsume Advances", middle]
    assert game.names(game.table.stores[0].display)[-1] == "Corn"


def test_price_rises_do_not_stack_and_last_until_the_next_advance(season):
    game = about_to_draw(season, "Price Rises", "Price Rises")
    game.own("Assorted Seeds")
    game.fill(game.table.blacksmith, *["Can x5 (3 fish)"] * 3)
    buys = ("buy Garlic from store 1", "buy Can x5 (3 fish), replacing Starter Can", UNSEEN)
    costs = []
    for _ in range(3):
        game.play("pass")
        game.shop(9, "Starter Can")
        costs.append([game.moves()[wording].cost for wording in buys])
    assert costs == [[2, 4, 2], [2, 4, 2], [1, 3, 1]]


def test_theft_takes_the_coins_that_are_not_on_the_board(season):
    game = about_to_draw(season, "Theft", coins=7)
    game.farm.filled = 4
    game.play("pass")
    assert (game.farm.coins, game.farm.filled, game.table.coins_stolen[0]) == (0, 4, 7)


def test_pesticides_clear_the_plots_but_not_the_warehouse(season):
    game = about_to_draw(season, "Pesticides")
    game.own("Warehouse")
    game.fill(game.farm.warehouse, "Corn")
    game.grow(1, "Mango", 5)
    game.grow(3, "Radish")
    game.play("pass")
    assert (game.crops, len(game.farm.warehouse)) == ([None] * 3, 1)
    assert game.names(game.table.crop_discards) == ["Mango", "Radish"]


@pytest.mark.parametrize(
    ("number", "upgrade", "lost"),
    [(1, "Tall-Crop Plot", "Mango"), (2, "Pickler", "Beans"), (3, "Warehouse", "Corn")],
)
def test_havoc_takes_a_chosen_upgrade_and_what_it_held(season, number, upgrade, lost):
    game = about_to_draw(season, "Havoc", natsume_every=1)
    game.own("Tall-Crop Plot", "Pickler", "Warehouse", "Short-Crop Plot")
    game.grow(4, "Mango")
    game.grow(5, "Radish", 1)
    game.farm.upgrades[1].crop = game.card("Beans")
    game.fill(game.farm.warehouse, "Corn")
    game.play("pass")
    assert len(game.moves()) == 4
    game.play(f"give up upgrade {number}, {upgrade}")
    assert upgrade not in game.upgrades and len(game.upgrades) == 3
    assert (game.names(game.table.crop_discards), game.crops[-1]) == ([lost], "Radish")
    assert (len(game.table.stores[0].display), game.table.advances) == (5, 1)
    assert not game.table.in_turn


@pytest.mark.parametrize("event", ["Theft", "Havoc", "Pesticides"])
def test_an_event_with_no_target_goes_back_after_the_refill(season, event):
    game = about_to_draw(season, event, "Corn")
    game.play("pass")
    store = game.table.stores[0]
    assert (game.names(store.display)[-1], event in game.names(store.deck)) == ("Corn", True)


def test_a_refill_ends_when_only_events_with_no_target_are_left(season):
    game = about_to_draw(season)
    game.fill(game.table.stores[0].deck, "Theft", "Havoc")
    game.play("pass")
    assert has_lost(game)


def test_assorted_seeds_resolve_events_and_draw_on_for_the_same_coin(season):
    game = about_to_draw(season, "Natsume Advances", "Havoc", "Coffee", coins=3)
    game.own("Assorted Seeds")
    game.play(UNSEEN, "give up upgrade 1, Assorted Seeds", "plant Coffee on plot 1")
    assert (game.farm.coins, game.table.advances, game.table.phase) == (2, 1, Phase.BUY)


def test_an_unseen_crop_is_lost_if_havoc_takes_its_only_place(season):
    game = about_to_draw(season, "Havoc", "Coffee", coins=3)
    game.own("Assorted Seeds", "Warehouse")
    for position in (1, 2, 3):
        game.grow(position, "Radish")
    game.play(UNSEEN, "give up upgrade 2, Warehouse")
    assert (game.names(game.table.crop_discards), game.table.phase) == (["Coffee"], Phase.BUY)
