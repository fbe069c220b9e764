"""Haggling with three or four players."""

import pytest
from support import Games, Position, assert_clearly_above

import balance
from balance.errors import BadInput
from balance.games.growing_season import Phase

HAGGLING = {"haggling": True}


def market(stores, coins=5, buyer=1, players=3):
    """The buyer has finished in the fields."""
    game = Position("growing-season", players, HAGGLING)
    game.table.seat = buyer
    for seat, crops in enumerate(stores):
        game.fill(game.table.stores[seat].display, *crops)
    game.start_turn()
    game.table.farms[buyer].coins = coins
    game.play("pass", "pass")
    return game


STORES = [["Coffee", "Garlic"], ["Mango"], ["Corn", "Corn", "Melon"]]


def test_each_opponent_clockwise_may_mark_one_crop_down_to_any_price_from_1():
    game = market(STORES)
    assert (game.table.seat, game.view().buyer) == (2, 1)
    offers = {"mark Corn down to 1", "mark Corn down to 2", "mark Melon down to 1"}
    assert set(game.moves()) == {"pass", *offers}
    game.play("mark Corn down to 1")
    assert set(game.moves()) == {"pass", *(f"mark Coffee down to {n}" for n in (1, 2, 3))}
    assert game.view().price_at(game.card("Corn"), 2) == 1
    game.play("pass")
    assert (game.table.seat, game.table.phase) == (1, Phase.BUY)


def test_a_discount_is_for_one_card_and_its_seller_is_paid_that_price():
    game = market(STORES, coins=4)
    game.play("mark Corn down to 1", "pass", "buy Corn from store 3")
    game.play(next(iter(game.moves())))
    assert [game.table.farms[seat].coins for seat in (1, 2)] == [3, 1]
    assert game.moves()["buy Corn from store 3"].cost == 3
    assert list(game.table.discounts_offered)[:3] == [0, 0, 1]
    assert list(game.table.discounts_taken)[:3] == [0, 1, 0]


def test_a_discount_brings_a_crop_within_reach_for_that_turn_only():
    game = market(STORES, coins=1)
    game.play("pass", "mark Coffee down to 1")
    assert "buy Coffee from store 1" in game.moves()
    game.play("pass")
    assert game.view().price_at(game.card("Coffee"), 0) == 4


def test_a_fishing_trip_also_leads_to_haggling():
    game = Position("growing-season", 4, HAGGLING | {"side_deck": "fishing"})
    game.start_turn()
    game.play("pass", "fish")
    if game.table.phase == Phase.FISH:
        game.play("pass")
    assert (game.table.phase, game.table.seat) == (Phase.HAGGLE, 1)


def test_the_expert_offers_a_discount_only_where_that_wins_a_sale():
    assert market([["Garlic"], [], ["Melon"]], coins=9).best_moves("expert") == {"pass"}
    assert market([["Coffee"], [], ["Corn"]], coins=2).best_moves("expert") == {
        "mark Corn down to 2"
    }


def test_greedy_offers_none():
    assert (
        not Games("growing-season", ["greedy"] * 3, 50, HAGGLING).metrics["discounts_offered"].any()
    )


def test_an_expert_who_haggles_beats_experts_who_do_not():
    games = Games("growing-season", ["expert", *["expert:reluctance=99"] * 2], 1500, HAGGLING)
    assert_clearly_above(games.share_of(0), 1 / 3)


def test_only_a_run_with_haggling_has_its_metrics_and_says_what_is_left_out(home):
    options = {"game": "growing-season", "players": 3, "n": 20, "jobs": 1, "report": False}
    plain, haggled = (balance.sweep(**options, set=changes).to_dict() for changes in ({}, HAGGLING))
    assert "discounts_taken" not in plain["cells"][0]["metrics"]
    assert haggled["cells"][0]["metrics"]["discounts_taken"]["value"] > 0
    assert any("promises and pacts are not modelled" in each for each in haggled["warnings"])


def test_two_players_cannot_haggle():
    with pytest.raises(BadInput, match="needs 3 or 4 players"):
        Position("growing-season", 2, HAGGLING)
