"""The two-player rules, each on a constructed position."""

from collections import Counter

import pytest
from support import Position

from balance.games.growing_season.state import Phase
from balance.kit import End

CAN, SICKLE = "Starter Can", "Starter Sickle"
CAN_2, CAN_3, CAN_5 = "Can x2 (1 fish)", "Can x3 (2 fish)", "Can x5 (3 fish)"
SICKLE_2, MYTHRIL, IRIDIUM = "Sickle x2 (2 fish)", "Mythril (1 fish)", "Iridium (2 fish)"


def test_setup():
    game = Position("growing-season")
    table = game.table
    assert (len(table.stores[0].display), len(table.stores[0].deck)) == (5, 75)
    assert (len(table.blacksmith), len(table.tool_deck)) == (3, 17)
    assert (all(table.upgrade_display), len(table.upgrade_deck)) == (True, 9)
    assert len(table.side_deck) == 20
    for seat, wheat in enumerate((2, 3)):
        farm = table.farms[seat]
        assert (farm.coins, len(farm.plots), game.view(seat).empty_plots) == (3, 3, 2)
        assert Counter(game.names(farm.discards)) == {CAN: 10, SICKLE: 5}
        assert (game.view(seat).payout(farm.plots[0].crop), farm.plots[0].needs) == (wheat, 2)


def test_the_sheets_hold_the_contents_of_the_box():
    held = Counter()
    for card in Position("growing-season").setup.cards:
        held[card.sheet] += card.copies * (card.sheet != "tools" or card.pack != "starter")
        assert card.source in ("rulebook", "fan", "assumed")
    expected = {"crops": 84, "events": 7, "mine": 24, "fish": 20, "tools": 50, "upgrades": 21}
    assert held == {**expected, "boards": 5}


def test_the_deck_is_shuffled_after_the_third_turns_buying():
    game = Position("growing-season")
    farm, sizes = game.table.farms[0], []
    for _ in range(4):
        game.table.seat = 0
        game.start_turn()
        assert len(game.table.hand) == 5
        game.play("pass", "pass")
        assert (game.table.phase, len(game.table.hand)) == (Phase.BUY, 0)
        sizes.append((len(farm.deck), len(farm.discards)))
        game.play("pass")
    assert sizes == [(10, 5), (5, 10), (0, 15), (10, 5)]


def test_nothing_is_bought_with_cards_in_hand_and_no_card_is_used_after(season):
    game = season()
    game.farm.coins = 20
    game.grow(1, "Melon")
    game.begin(CAN, CAN)
    assert set(game.moves()) == {"pass", f"water plot 1 with {CAN}"}
    game.play("pass")
    assert set(game.moves()) == {"pass", "mine"}
    game.play("pass")
    assert game.offered("buy") and not game.offered("water") | game.offered("mine")


def test_lemons_are_gathered_without_a_sickle_and_harvested_with_one(season):
    game = season()
    game.grow(1, "Lemon")
    game.begin(CAN_5, CAN, SICKLE)
    coins = []
    for tool in [CAN_5] * 5 + [CAN]:
        assert not game.offered("harvest")
        game.play(f"water plot 1 with {tool}")
        coins.append(game.farm.coins)
    assert coins == [0, 2, 2, 4, 4, 4]
    game.play(f"harvest plot 1 with {SICKLE}", "pass")
    assert (game.table.gathering_income[0], game.table.harvest_income[0]) == (4, 6)
    assert game.names(game.table.crop_discards) == ["Lemon"]
    assert game.names(game.farm.discards) == [CAN_5, CAN, SICKLE]


def test_crops_keep_their_water_and_never_spoil(season):
    game = season()
    game.grow(1, "Melon", 2)
    game.grow(2, "Garlic", 2)
    for _ in range(3):
        game.begin(CAN)
        assert game.offered("water") == {f"water plot 1 with {CAN}"}
        game.pass_turn()
    assert [game.farm.plots[n].watered for n in range(2)] == [2, 2]


def test_a_can_is_split_and_what_is_left_of_it_cannot_mine(season):
    game = season()
    game.grow(1, "Melon")
    game.grow(2, "Mango")
    game.begin(CAN_3, CAN)
    game.play(f"water plot 1 with {CAN_3}", f"water plot 2 with {CAN_3}", "pass")
    assert set(game.moves()) == {"pass"}
    game.pass_turn()
    assert game.table.waters_left == 0


def test_a_double_sickle_harvests_two_crops_but_none_twice(season):
    game = season()
    for position in (1, 2, 3):
        game.grow(position, "Garlic", 2)
    game.begin(SICKLE_2)
    game.play(f"harvest plot 1 with {SICKLE_2}")
    assert f"harvest plot 1 with {SICKLE_2}" not in game.moves()
    game.play(f"harvest plot 2 with {SICKLE_2}")
    assert (set(game.moves()), game.farm.coins) == ({"pass"}, 6)


def test_advanced_tools_both_water_and_harvest_in_any_order(season):
    game = season(advanced_tools=True)
    game.grow(1, "Garlic", 2)
    game.grow(2, "Radish")
    game.grow(3, "Beans", 1)
    game.begin(IRIDIUM, MYTHRIL)
    game.play(f"harvest plot 1 with {IRIDIUM}", *[f"water plot 2 with {IRIDIUM}"] * 2)
    game.play(f"harvest plot 2 with {IRIDIUM}", f"water plot 3 with {MYTHRIL}")
    game.play(f"harvest plot 3 with {MYTHRIL}")
    assert game.crops == [None] * 3


def test_five_spare_cards_mine_twice_and_an_empty_mine_is_reshuffled(season):
    game = season()
    game.fill(game.table.side_deck, "Minus Gem")
    game.fill(game.table.side_discards, "Minus Gem")
    game.begin(CAN, CAN, CAN, SICKLE, SICKLE)
    game.play("pass", "mine", "mine")
    assert set(game.moves()) == {"pass"}
    assert (game.farm.coins, game.table.mine_trips[0], len(game.table.side_deck)) == (6, 2, 1)


def test_mine_luck_is_measured_against_the_cards_left(season):
    game = season()
    game.fill(game.table.side_deck, "Stone", "Ore", "Stone", "Minus Gem")
    game.begin(CAN, CAN, CAN, CAN)
    game.play("pass", "mine", "mine")
    assert game.table.mine_luck[0] == pytest.approx((3 - 1) + (0 - 1 / 3))


@pytest.mark.parametrize(
    ("mine", "pays"), [("minus", {0: 8, 1: 6, 2: 4, 3: 2}), ("plus", {0: 6, 1: 8, 2: 6})]
)
def test_the_two_mines(season, mine, pays):
    game = season(mine=mine)
    assert Counter(game.rules.pays[card] for card in game.table.side_deck) == pays


def test_a_crop_needs_an_empty_plot_and_its_price(season):
    game = season()
    game.fill(game.table.stores[0].display, "Garlic", "Garlic", "Coffee")
    game.grow(1, "Melon")
    game.grow(2, "Melon")
    game.shop(3)
    assert game.offered("buy") == {"buy Garlic from store 1"}
    game.play("buy Garlic from store 1", "plant Garlic on plot 3")
    assert (game.farm.coins, game.offered("buy")) == (2, set())


def test_shops_are_refilled_only_when_the_turn_ends(season):
    game = season()
    table = game.table
    game.fill(table.stores[0].display, "Garlic")
    game.fill(table.blacksmith, CAN_2)
    game.offer("Hens", "Cows", "Pigs")
    game.shop(42, CAN)
    game.play("buy Garlic from store 1", "plant Garlic on plot 1", f"buy {CAN_2}, replacing {CAN}")
    game.play("invest", "take Hens", "invest")
    assert set(game.moves()) == {"take Cows", "take Pigs"}
    game.play("take Cows", "invest", "take Pigs")
    assert set(game.moves()) == {"pass", "invest"}
    game.play("pass")
    assert (len(table.stores[0].display), len(table.blacksmith)) == (5, 3)
    assert all(table.upgrade_display)


@pytest.mark.parametrize(
    ("tool", "replaceable"),
    [
        (CAN_3, {CAN, CAN_2, MYTHRIL}),
        (SICKLE_2, {SICKLE, MYTHRIL}),
        (IRIDIUM, {CAN, CAN_2, SICKLE, MYTHRIL}),
    ],
)
def test_a_tool_replaces_a_discard_of_its_type(season, tool, replaceable):
    game = season(advanced_tools=True)
    game.fill(game.table.blacksmith, tool)
    game.shop(5, CAN, CAN, CAN_2, SICKLE, MYTHRIL)
    assert game.offered(f"buy {tool}") == {f"buy {tool}, replacing {old}" for old in replaceable}
    game.play(f"buy {tool}, replacing {MYTHRIL}")
    assert game.names(game.farm.discards) == [CAN, CAN, CAN_2, SICKLE, tool]
    assert game.names(game.table.box) == [MYTHRIL]


def test_no_match_no_tool_and_the_blacksmith_can_run_out(season):
    game = season()
    game.fill(game.table.blacksmith, SICKLE_2)
    game.table.tool_deck.clear()
    game.shop(5, CAN)
    assert not game.offered(f"buy {SICKLE_2}")
    game.play("pass")
    assert len(game.table.blacksmith) == 1


@pytest.mark.parametrize(
    ("changes", "barns", "squares"),
    [({}, [1, 2, 3, 5, 6, 8], 10), ({"asymmetrical_seat": 1}, [1, 2, 3, 4, 5, 6], 10)],
)
def test_squares_are_filled_in_order_and_only_barns_give_upgrades(season, changes, barns, squares):
    game, gave = season(**changes), []
    game.shop(200)
    while game.table.in_turn:
        game.offer("Hens")
        game.play("invest")
        if game.table.phase == Phase.BARN:
            assert "pass" not in game.moves()
            gave.append(game.farm.filled)
            game.play("take Hens")
    assert (gave, game.farm.filled) == (barns, squares)


def test_a_barn_with_nothing_on_display_gives_nothing(season):
    game = season()
    game.offer(None, None, None)
    game.shop(19)
    game.play("invest")
    assert (game.table.phase, game.upgrades, game.offered("invest")) == (Phase.BUY, [], set())


def test_a_plot_is_planted_in_the_turn_it_is_taken(season):
    game = season()
    game.offer("Middle-Crop Plot")
    game.fill(game.table.stores[0].display, "Melon")
    game.shop(12)
    game.play("invest", "take Middle-Crop Plot", "buy Melon from store 1", "plant Melon on plot 4")
    assert game.crops == [None, None, None, "Melon"]


def test_saving_100_coins_does_not_end_the_game(season):
    game = season()
    game.shop(150, seat=1)
    game.play("pass")
    assert (game.table.end, game.game.score(game.rules, game.table, 1)) == (End.LIVE, 150)


def test_the_second_player_finishing_ends_the_game_and_the_board_beats_the_score(season):
    game = season()
    game.farm.coins, game.table.farms[1].filled = 500, 9
    game.shop(10, seat=1)
    game.play("invest")
    assert game.table.end == End.FINISHED
    assert game.standings()[1] > game.standings()[0]


@pytest.mark.parametrize(
    ("coins", "crops", "lead"), [(4, 0, 1), (2, 3, -1), (3, 2, 1), (3, 0, -1), (3, 1, 0)]
)
def test_equal_turns_then_coins_then_crops_then_a_shared_win(season, coins, crops, lead):
    game = season()
    for position in range(crops):
        game.grow(position + 1, "Melon")
    game.farm.filled = game.table.farms[1].filled = 9
    game.shop(10 + coins)
    game.play("invest")
    assert (game.table.end, game.table.seat) == (End.LIVE, 1)
    game.shop(13, seat=1)
    game.play("invest")
    first, second = game.standings()
    assert (game.table.end, (first > second) - (first < second)) == (End.FINISHED, lead)


def test_an_empty_crop_deck_takes_the_discards_but_never_the_wheat(season):
    game = season(start_wheat=7)
    store = game.table.stores[0]
    store.deck.clear()
    store.display.clear()
    game.grow(1, "Starter Wheat", 2)
    game.grow(2, "Garlic", 2)
    game.begin(SICKLE_2)
    game.play(f"harvest plot 1 with {SICKLE_2}", f"harvest plot 2 with {SICKLE_2}")
    game.pass_turn()
    assert (game.names(store.display), game.farm.coins) == (["Garlic"], 7 + 3)
