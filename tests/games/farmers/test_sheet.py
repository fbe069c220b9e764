"""The card sheet, and what each target picks out."""

from collections import Counter

import pytest
from support import game_named

from balance.errors import BadInput
from balance.games.farmers.cards import FarmCard, Matcher

GAME = game_named("farmers")
CARDS = {card.name: card for card in GAME.read_cards().of(FarmCard)}
CROP = {
    *("Corn", "Wheat", "Tomatoes", "Apples", "Watermelons", "Strawberries", "Cotton", "Oranges"),
    *("Carrots", "Potatoes", "Cabbage", "Grapes", "Beans", "Peanuts", "Pumpkins", "Blueberries"),
}
BIRD = {"Chickens", "Ducks", "Turkeys", "Poultry"}
CATTLE, PORK = {"Cows", "Heifers", "Steers"}, {"Pigs", "Hogs"}
HOOF = CATTLE | {"Sheep", "Goats"}
ANIMAL = BIRD | HOOF | PORK | {"Bees"}
VEGETABLE, TUBER = {"Tomatoes", "Cabbage", "Pumpkins"}, {"Carrots", "Potatoes"}
FOR_CROPS = ["Silo", "Tractor", "Irrigation System", "Crop Duster"]
FOR_ANIMALS = ["Barn", "Fences", "Dogs", "Meat Packing Plant"]
IMPROVEMENT = {*FOR_CROPS, *FOR_ANIMALS, "Coop"}
EFFECTS = [
    ("Market", ["Juice"], 2, {"Oranges", "Apples"}),
    ("Market", ["Milk", "Dairy Farming"], 3, {"Cows", "Goats", "Heifers"}),
    ("Market", ["Bacon"], 3, PORK),
    ("Market", ["Migrant Workers", "Fall Harvest", "Fertilizer", "Crop Rotation"], 1, CROP),
    ("Market", ["Genetic Engineered Seeds"], 1, CROP),
    ("Market", ["Wool"], 3, {"Sheep"}),
    ("Market", ["Cattle Drive"], 3, CATTLE),
    ("Market", ["Grade A Eggs"], 3, {"Chickens", "Poultry"}),
    ("Market", ["Honey"], 3, {"Bees"}),
    ("Market", ["Wax"], 2, {"Bees"}),
    ("Market", ["Meat", "Growth Hormone", "Antibiotics"], 1, ANIMAL),
    ("Market", ["Slaughter House", "Bar-B-Q"], 2, CATTLE | PORK),
    ("Market", ["Jelly"], 2, {"Grapes", "Strawberries"}),
    ("Market", ["Bread"], 3, {"Wheat"}),
    ("Market", ["Textiles"], 2, {"Sheep", "Cotton"}),
    ("Market", ["Pull Up Roots"], 2, TUBER),
    ("Market", ["Vegetable Harvest"], 2, VEGETABLE),
    ("Market", ["White Meat"], 2, BIRD | PORK),
    ("Market", ["Thanksgiving"], 3, BIRD),
    ("Market", ["County Fair"], 2, ANIMAL | VEGETABLE),
    ("Market", ["Moonshine"], 2, {"Corn", "Wheat", "Potatoes"}),
    ("Market", ["Fourth of July"], 3, {"Watermelons"}),
    ("Market", ["Stew"], 2, VEGETABLE | TUBER),
    ("Market", ["Pork & Beans"], 2, PORK | {"Beans"}),
    ("Market", ["Grandma's Pies"], 2, {"Apples", "Strawberries", "Blueberries", "Pumpkins"}),
    ("Market", ["Baseball Season"], 3, {"Peanuts"}),
    ("Setback", ["Frost", "Drought", "Locusts", "Fallow Field", "Flood"], None, CROP),
    ("Setback", ["Hoof & Mouth Disease"], None, HOOF),
    ("Setback", ["Bird Flu", "Fox in the Coop"], None, BIRD),
    ("Setback", ["Cattle Rustlers"], None, CATTLE),
    ("Setback", ["Tornado"], None, IMPROVEMENT),
    ("Improvement", FOR_CROPS, None, CROP),
    ("Improvement", FOR_ANIMALS, None, ANIMAL),
    ("Improvement", ["Coop"], None, BIRD),
    ("Overhead", ["Water Bill"], 1, CROP),
    ("Overhead", ["Veterinarian Visit"], 1, ANIMAL),
    ("Overhead", ["Maintenance"], 1, IMPROVEMENT),
]


def hit_by(name, changes):
    cards = GAME.make_setup(["random"] * 2, changes).cards
    return {hit.name for hit in Matcher(cards.of(FarmCard)).hit_by(cards[cards.number_of(name)])}


def test_the_deck_is_one_copy_each_of_83_cards():
    printed = {"Crop": 16, "Animal": 12, "Market": 33, "Setback": 10, "Improvement": 9}
    assert Counter(card.type for card in CARDS.values()) == printed | {"Overhead": 3}
    assert set(CARDS) == CROP | ANIMAL | {name for _, names, *_ in EFFECTS for name in names}
    for card in CARDS.values():
        assert card.copies == 1
        assert card.price == {"Crop": 1, "Animal": 1, "Improvement": 2}.get(card.type, 0)
        assert card.count == (1 if card.type in ("Improvement", "Setback") else None)


@pytest.mark.parametrize(("kind", "names", "points", "targets"), EFFECTS)
def test_each_card_does_what_the_list_says(kind, names, points, targets):
    for card in map(CARDS.get, names):
        assert (card.type, card.points) == (kind, points)
        assert {hit.name for hit in Matcher(CARDS.values()).hit_by(card)} == targets


@pytest.mark.parametrize(
    ("written", "hit"),
    [
        ("Birds", BIRD),
        ("Berries", {"Strawberries", "Blueberries"}),
        ("pig", {"Pigs"}),
        ("Crops", CROP),
        ("Cattle & Pork", CATTLE | PORK),
        ("Cattle or Pork", CATTLE | PORK),
        ("Cattle, Hoof, & Pork", HOOF | PORK),
    ],
)
def test_ways_to_write_a_target(written, hit):
    assert hit_by("Milk", {"card.Milk.targets": written}) == hit


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"card.Milk.targets": "Diary"}, '"Diary" matches no card or tag.*Dairy'),
        ({"card.Milk.targets": "Bacon"}, "matches no card or tag"),
        ({"card.Milk.targets": ""}, "targets: a value is needed"),
        ({"card.Milk.points": ""}, "points: a value is needed"),
        ({"card.Corn.points": 2}, "only these types use it"),
        ({"card.Frost.count": 0}, "at least 1"),
        ({"start_hand": 42}, "The most is 41"),
        ({"start_points": -1}, "below the least allowed"),
        ({"start_points": [1, 2, 3]}, "3 values for 2 players"),
        ({"card.type:Market.copies": 70}, "over the limit of 1,999"),
        ({"card.type:Improvement.copies": 60}, "A farm could reach"),
    ],
)
def test_refusals_name_the_cause(changes, message):
    with pytest.raises(BadInput, match=message):
        GAME.make_rules(GAME.make_setup(["random"] * 2, changes))


def test_designers_are_told_of_the_milk_conflict_until_they_change_milk():
    def caveats(changes):
        return list(GAME.caveats(GAME.make_setup(["random"] * 2, changes)))

    assert "worked example pays 2" in caveats({})[0]
    assert caveats({"card.Milk.points": 2}) == []
