"""Fishing, the other boards, and three and four players, on constructed positions."""

from collections import Counter

import pytest
from support import Position

import balance
from balance.games.growing_season.state import Phase, Square
from balance.kit import End

CAN, SICKLE = "Starter Can", "Starter Sickle"
CAN_2, CAN_3, CAN_5 = "Can x2 (1 fish)", "Can x3 (2 fish)", "Can x5 (3 fish)"
SICKLE_2 = "Sickle x2 (2 fish)"


def fishing_with_five_and_a_half(season, *fish, **changes):
    game = season(side_deck="fishing", **changes)
    game.fill(game.table.side_deck, "5 Fish for 8", *reversed(fish))
    game.begin(CAN, CAN_3, CAN_5)
    game.play("pass", "fish")
    return game


@pytest.mark.parametrize(("bust", "coins"), [("previous", 2), ("all", 0)])
def test_tom_goes_over_and_loses_the_last_two_fish(season, bust, coins):
    fish = ("2 Fish for 2", "1 Fish for 1", "3 Fish for 3")
    game = fishing_with_five_and_a_half(season, *fish, fishing_bust=bust)
    game.play("cast again", "cast again")
    assert (game.farm.coins, game.table.phase) == (coins, Phase.BUY)
    assert sorted(game.names(game.table.side_discards)) == sorted(fish)


def test_ana_reaches_her_value_exactly_and_keeps_every_fish(season):
    game = fishing_with_five_and_a_half(season, "3 Fish for 3", "Half Fish for 1", "2 Fish for 2")
    game.play("cast again", "cast again")
    assert (game.farm.coins, game.table.fishing_trips[0], game.table.phase) == (6, 1, Phase.BUY)


def test_stopping_keeps_the_catch_and_luck_is_measured_against_the_fish_left(season):
    game = fishing_with_five_and_a_half(season, "1 Fish for 2")
    game.play("pass")
    assert (game.farm.coins, game.table.fishing_luck[0]) == (2, 2 - (2 + 8) / 2)


def test_one_trip_with_one_unused_card_whose_first_fish_escapes(season):
    game = season(side_deck="fishing")
    game.fill(game.table.side_deck, "1 Fish for 2")
    game.grow(1, "Melon")
    game.begin(CAN, CAN_3, CAN_5)
    game.play(f"water plot 1 with {CAN_5}", "pass", f"leave {CAN_3} out of the trip", "fish")
    assert (game.farm.coins, game.table.phase) == (0, Phase.BUY)


def test_an_empty_lake_is_reshuffled_without_the_fish_in_the_boat(season):
    game = season(side_deck="fishing")
    game.fill(game.table.side_deck, "1 Fish for 2")
    game.fill(game.table.side_discards, "Half Fish for 1")
    game.begin(CAN_5)
    game.play("pass", "fish", "cast again")
    assert (game.farm.coins, game.table.phase) == (3, Phase.BUY)


def test_the_quick_draft_is_secret_and_swaps_hands_of_6_4_and_2():
    game, thrown = balance.start("growing-season", set={"board": "quick"}), []
    farms = [game.table.farms[seat] for seat in range(2)]

    def names(cards):
        return [game._context.name(card) for card in cards]

    for picked, size in enumerate((6, 4, 2)):
        hands = [names(game.table.draft_hands[seat]) for seat in range(2)]
        assert [*map(len, hands)] == [size, size]
        for hand in hands:
            assert [len(farm.upgrades) for farm in farms] == [picked, picked]
            assert game.turns == 0
            game.apply(f"keep {hand[0]} and throw out {hand[1]}")
            thrown.append(hand[1])
        assert names([farms[0].upgrades[picked].card]) == hands[0][:1]
        assert [names(game.table.draft_hands[seat]) for seat in (1, 0)] == [h[2:] for h in hands]
    left = [*game.table.upgrade_display, *game.table.upgrade_deck]
    assert Counter(names(left)) == Counter(thrown)
    assert (game.seat, game.turns, game.rules.squares[0]) == (0, 1, 6)


def test_the_long_board_has_150_coins_8_upgrades_and_two_blue_squares(season):
    rules = season(board="long").rules
    squares = Counter(rules.board[0][: rules.squares[0]])
    assert squares == {Square.BARN: 8, Square.BLUE: 2, Square.WHITE: 5}


def test_a_blue_square_gives_every_tool_with_a_match_free(season):
    game = season(board="long")
    game.fill(game.table.blacksmith, CAN_2, CAN_5, SICKLE_2)
    game.shop(10, CAN, CAN, SICKLE)
    game.play("invest")
    for tool, old in ((CAN_5, CAN), (SICKLE_2, SICKLE), (CAN_2, CAN)):
        assert "pass" not in game.moves()
        game.play(f"take {tool}, replacing {old}")
    assert (game.farm.coins, game.upgrades, game.table.phase) == (0, [], Phase.BUY)


def test_a_blue_square_leaves_the_tools_with_no_match(season):
    game = season(board="long")
    game.fill(game.table.blacksmith, CAN_2, CAN_5, SICKLE_2)
    game.shop(10, CAN)
    game.play("invest", f"take {CAN_5}, replacing {CAN}")
    assert (game.names(game.table.blacksmith), game.table.phase) == ([CAN_2, SICKLE_2], Phase.BUY)


@pytest.mark.parametrize("lineup", [["novice", "expert"], ["expert", "novice"]])
def test_the_asymmetrical_board_follows_its_player(lineup):
    game = Position("growing-season", lineup=lineup, changes={"asymmetrical_for": "novice"})
    helped = [game.rules.board[seat][3] == Square.BARN for seat in range(2)]
    assert helped == [label == "novice" for label in lineup]


@pytest.mark.parametrize(
    ("players", "wheat", "shown", "decks"),
    [(3, [3, 3, 2], 3, [26, 27, 27]), (4, [3, 3, 2, 2], 2, [20] * 4)],
)
def test_setup_for_three_and_four(players, wheat, shown, decks):
    game = Position("growing-season", players)
    stores = game.table.stores[:players]
    assert sorted(len(store.deck) + shown for store in stores) == decks
    assert {len(store.display) for store in stores} == {shown}
    assert game.rules.start_wheat[:players] == wheat
    assert {farm.coins for farm in game.table.farms} == {0}
    assert (len(game.rules.tools), len(game.rules.upgrades)) == (40, 14)
    assert "list prices" in next(iter(game.game.caveats(game.setup)))


def test_the_short_deck_goes_to_any_seat():
    tables = [Position("growing-season", 3, deal=deal).table for deal in range(10)]
    short = {min(range(3), key=lambda seat: len(table.stores[seat].deck)) for table in tables}
    assert short == {0, 1, 2}


def test_crops_come_from_opponents_who_are_paid_and_restock_at_once(season):
    game = season(3)
    for store, crop in zip(game.table.stores, ("Garlic", "Melon", "Mango"), strict=False):
        game.fill(store.display, *[crop] * 3)
    game.fill(game.table.blacksmith, CAN_2)
    game.shop(4, CAN)
    game.play(f"buy {CAN_2}, replacing {CAN}")
    assert game.offered("buy") == {"buy Melon from store 2", "buy Mango from store 3"}
    game.play("buy Mango from store 3")
    assert (game.table.farms[2].coins, game.table.sales_income[2], game.farm.coins) == (3, 3, 0)
    assert (len(game.table.stores[2].display), len(game.table.blacksmith)) == (3, 0)


def test_assorted_seeds_draw_from_an_opponent_and_pay_them(season):
    game = season(3)
    game.own("Assorted Seeds")
    game.table.stores[1].deck.add(game.card("Coffee"))
    game.shop(1)
    assert game.offered("buy an unseen") == {f"buy an unseen crop from store {n}" for n in (2, 3)}
    game.play("buy an unseen crop from store 2", "plant Coffee on plot 1")
    assert game.table.farms[1].coins == 1


def test_one_unused_card_refreshes_any_of_ones_store(season):
    game = season(3)
    store = game.table.stores[0]
    game.fill(store.display, "Radish", "Melon", "Turnip")
    game.fill(store.deck, "Corn", "Mango", "Lemon")
    game.begin(CAN)
    game.play("pass", f"refresh the store with {CAN}")
    assert "pass" not in game.moves()
    game.play("clear Radish out of the store", "clear Turnip out of the store", "pass")
    assert game.names(store.display) == ["Melon", "Lemon", "Mango"]
    assert (game.names(game.table.crop_discards), len(game.table.hand)) == (["Radish", "Turnip"], 0)


@pytest.mark.parametrize(("discards", "deck"), [(25, 20), (7, 7)])
def test_a_store_deck_that_runs_out_takes_up_to_20_discards(season, discards, deck):
    game = season(4)
    store = game.table.stores[1]
    game.fill(store.display, "Garlic", "Garlic")
    game.fill(store.deck, "Melon")
    game.fill(game.table.crop_discards, *["Corn"] * discards)
    game.shop(1)
    game.play("buy Garlic from store 2")
    assert (len(store.deck), len(game.table.crop_discards)) == (deck, discards - deck)


@pytest.mark.parametrize(("ending", "further_turns"), [("end_of_round", 2), ("at_once", 0)])
def test_a_lower_target_uses_the_first_squares(season, ending, further_turns):
    game = season(4, target=60, ending=ending)
    game.table.farms[1].filled = 5
    game.offer("Hens")
    game.shop(30, seat=1)
    game.play("invest", "take Hens")
    for _ in range(further_turns):
        assert game.table.end == End.LIVE
        game.start_turn()
        game.pass_turn()
    assert game.table.end == End.FINISHED
    assert max(game.standings()) == game.standings()[1]
