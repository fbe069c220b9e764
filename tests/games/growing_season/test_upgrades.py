"""Every farm upgrade, on constructed positions."""

import pytest

from balance.games.growing_season.state import Phase

CAN, SICKLE, CAN_5 = "Starter Can", "Starter Sickle", "Can x5 (3 fish)"
SICKLE_2 = "Sickle x2 (2 fish)"


def income_by_turn(game, turns):
    paid = []
    for _ in range(turns):
        game.farm.coins = 0
        game.begin()
        paid.append(game.farm.coins)
    return paid


@pytest.mark.parametrize(
    ("upgrades", "paid"),
    [
        (["Cows"], [1, 2, 3, 1]),
        (["Sheep"], [1, 3, 1, 3]),
        (["Hens"], [2, 2, 2, 2]),
        (["Pigs"], [0, 4, 0, 4]),
        (["Extra Animal A"], [3, 1, 3, 1]),
        (["Extra Animal B"], [0, 3, 3, 0]),
        (["Pigs", "Quality Fodder"], [1, 5, 1, 5]),
        (["Pigs", "Hens", "Quality Fodder"], [4, 8, 4, 8]),
    ],
)
def test_animals_go_round_their_tracks(season, upgrades, paid):
    game = season()
    game.own(*upgrades)
    assert income_by_turn(game, 4) == paid
    assert game.table.animal_income[0] == sum(paid)


def test_an_animal_first_pays_on_its_owners_next_turn(season):
    game = season()
    game.offer("Hens")
    game.shop(10)
    game.play("invest", "take Hens", "pass")
    game.start_turn()
    assert game.farm.coins == 0
    assert income_by_turn(game, 1) == [2]


@pytest.mark.parametrize(
    ("plot", "bonuses"),
    [("Short", [2, 2, 0, 0, 0]), ("Middle", [0, 0, 3, 0, 0]), ("Tall", [0, 0, 0, 4, 4])],
)
def test_a_plot_pays_extra_for_its_own_levels(season, plot, bonuses):
    game = season()
    game.own(f"{plot}-Crop Plot")
    crops = {"Garlic": 3, "Strawberries": 2, "Tomatoes": 2, "Watermelon": 7, "Mango": 10}
    for (crop, printed), bonus in zip(crops.items(), bonuses, strict=True):
        level = game.rules.level[game.card(crop)]
        for position, pays in ((1, printed), (4, printed + bonus)):
            game.grow(position, crop, level)
            game.farm.coins = 0
            game.begin(SICKLE)
            game.play(f"harvest plot {position} with {SICKLE}")
            assert game.farm.coins == pays


@pytest.mark.parametrize(("sprinklers", "watered", "coins"), [(1, [1, 2, 2], 1), (2, [2, 2, 2], 2)])
def test_sprinklers_water_every_crop_and_gather(season, sprinklers, watered, coins):
    game = season()
    game.own(*["Sprinkler"] * sprinklers)
    game.grow(1, "Coffee")
    game.grow(2, "Garlic", 1)
    game.grow(3, "Garlic", 2)
    game.begin()
    assert ([game.farm.plots[n].watered for n in range(3)], game.farm.coins) == (watered, coins)


def test_the_harvester_follows_the_sprinklers_and_earns_every_bonus_but_gathering_none(season):
    game = season()
    game.own("Harvester", "Sprinkler", "Fertiliser", "Short-Crop Plot")
    game.grow(1, "Garlic", 2)
    game.grow(2, "Beans")
    game.grow(4, "Garlic", 1)
    game.begin()
    assert game.crops == [None, "Beans", None, None]
    assert (game.table.harvest_income[0], game.table.gathering_income[0]) == (4 + 6, 2)


@pytest.mark.parametrize(("crop", "pays"), [("Apples", 2), ("Melon", 3), ("Corn", 4), ("Mango", 4)])
def test_the_pickler_takes_one_cashed_crop_and_pays_next_turn_with_no_bonus(season, crop, pays):
    game = season()
    game.own("Pickler", "Fertiliser", "Harvester")
    game.grow(1, crop, game.rules.level[game.card(crop)])
    game.grow(2, "Garlic", 2)
    game.begin()
    game.play("pass")
    assert set(game.moves()) == {"pass", f"pickle {crop}", "pickle Garlic"}
    game.play(f"pickle {crop}")
    assert (game.table.phase, game.table.pickler_income[0]) == (Phase.BUY, 0)
    assert income_by_turn(game, 2) == [pays, 0]
    assert game.names(game.table.crop_discards) == ["Garlic", crop]


def with_saved_garlic(season, *upgrades):
    game = season()
    game.own("Seed Maker", *upgrades)
    game.grow(1, "Garlic", 2)
    game.begin(SICKLE)
    game.play(f"harvest plot 1 with {SICKLE}", "pass", "save the seed of Garlic")
    return game


def test_one_crop_cannot_be_both_pickled_and_saved_nor_replanted_at_once(season):
    game = with_saved_garlic(season, "Pickler")
    assert (game.table.phase, game.offered("replant")) == (Phase.BUY, set())


def test_the_seed_maker_plants_before_the_sprinklers_and_takes_the_same_crop_again(season):
    game = with_saved_garlic(season, "Sprinkler")
    game.begin(CAN, SICKLE)
    game.play("replant Garlic", "plant Garlic on plot 1", f"water plot 1 with {CAN}")
    game.play(f"harvest plot 1 with {SICKLE}", "pass", "save the seed of Garlic")
    assert game.farm.coins == 6


def test_a_seed_with_no_plot_waits_for_the_buying_phase_and_blocks_the_seed_maker(season):
    game = with_saved_garlic(season)
    for position in (1, 2, 3):
        game.grow(position, "Radish", 2)
    game.begin(SICKLE)
    game.play(f"harvest plot 2 with {SICKLE}", "pass")
    assert game.table.phase == Phase.BUY
    game.play("replant Garlic", "plant Garlic on plot 2")
    assert (game.crops[1], game.farm.upgrades[0].crop) == ("Garlic", 0)


def test_a_seed_may_go_to_the_warehouse_for_a_later_turn(season):
    game = with_saved_garlic(season, "Warehouse")
    game.begin(CAN)
    game.play("replant Garlic", "put Garlic in the warehouse")
    assert (game.table.phase, game.offered("plant")) == (Phase.TEND, set())


def test_the_warehouse_reuses_a_plot_with_one_can_split_between_its_crops(season):
    game = season()
    game.own("Warehouse")
    game.grow(2, "Mango")
    game.grow(3, "Mango")
    game.fill(game.table.stores[0].display, "Garlic", "Radish")
    game.shop(2)
    for crop in ("Garlic", "Radish"):
        game.play(f"buy {crop} from store 1", f"put {crop} in the warehouse")
    assert not game.offered("plant")
    game.begin(CAN_5, SICKLE_2)
    for crop in ("Radish", "Garlic"):
        game.play(f"plant {crop} from the warehouse on plot 1", *[f"water plot 1 with {CAN_5}"] * 2)
        game.play(f"harvest plot 1 with {SICKLE_2}")
    assert game.farm.coins == 5


@pytest.mark.parametrize(
    ("changes", "bought"),
    [({}, 9), ({"warehouse_size": 2}, 5), ({"assorted_seeds_per_turn": 1}, 1)],
)
def test_assorted_seeds_and_the_warehouse_have_no_limit_unless_set(season, changes, bought):
    game = season(**changes)
    game.own("Warehouse", "Assorted Seeds")
    game.shop(9)
    while game.offered("buy an unseen"):
        game.play("buy an unseen crop from store 1")
        game.play(min(game.moves()))
    assert game.table.crops_bought[0] == bought == 9 - game.farm.coins


def test_assorted_seeds_show_the_crop_before_it_is_placed_and_need_room(season):
    game = season()
    game.own("Assorted Seeds", "Tall-Crop Plot")
    game.grow(1, "Melon")
    game.grow(2, "Melon")
    game.fill(game.table.stores[0].deck, "Garlic", "Radish", "Coffee")
    game.shop(5)
    game.play("buy an unseen crop from store 1")
    assert set(game.moves()) == {"plant Coffee on plot 3", "plant Coffee on plot 4"}
    game.play("plant Coffee on plot 4", "buy an unseen crop from store 1", "plant Radish on plot 3")
    assert (game.farm.coins, game.offered("buy")) == (3, set())


def test_the_pet_mines_each_turn_and_is_no_animal(season):
    game = season()
    game.own("Dog/Cat", "Quality Fodder")
    game.fill(game.table.side_deck, "Stone", "Minus Gem")
    assert income_by_turn(game, 2) == [3, 0]
    assert (game.table.mine_trips[0], game.table.mine_income[0]) == (2, 3)


def test_the_pet_lands_fish_of_up_to_two_symbols(season):
    game = season(side_deck="fishing")
    game.own("Dog/Cat")
    game.fill(game.table.side_deck, "3 Fish for 3", "2 Fish for 2")
    assert income_by_turn(game, 2) == [2, 0]
    assert game.table.fishing_income[0] == 2


def test_equipment_mines_with_one_card(season):
    game = season()
    game.own("Equipment")
    game.begin(CAN, CAN, SICKLE)
    game.play("pass", "mine", "mine", "mine")
    assert game.table.mine_trips[0] == 3


def test_equipment_adds_half_a_fish_to_every_card(season):
    game = season(side_deck="fishing")
    game.own("Equipment")
    game.fill(game.table.side_deck, "1 Fish for 1")
    game.fill(game.table.side_discards, "1 Fish for 1")
    game.begin(CAN, CAN_5)
    game.play("pass", "fish")
    assert game.view().line == 1 + 3.5 - 1


def test_a_gift_is_planted_installed_or_replaces_a_starter(season):
    game = season()
    for name in ("Mango", "Seed Maker", "Iridium (3 fish)", CAN_5):
        game.give(0, name)
    assert (game.crops[0], game.upgrades) == ("Mango", ["Seed Maker"])
    assert (len(game.farm.discards), game.names(game.table.box)) == (15, [SICKLE, CAN])
    assert (game.view().deck_waters(0), game.view().deck_harvests(0)) == (16, 6)
