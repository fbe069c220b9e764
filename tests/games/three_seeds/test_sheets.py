"""The shipped sheets, designers' own, and what is refused."""

from collections import Counter

import pytest
from games.three_seeds.scenes import GAME, nearly_done
from support import Games

from balance.errors import BadInput
from balance.games.three_seeds.cards import CropCard
from balance.importers.sheets.cards import Cards

THREE_TYPES = GAME.sheet_folder / "three-types"


def test_the_shipped_sheets_hold_the_printed_components():
    cards, sizes = GAME.read_cards(), Counter()
    for card in cards:
        sizes[card.sheet] += card.copies
    assert sizes == {"crops": 15, "harvests": 14, "events": 17, "seeds": 6}
    assert {card.source for card in cards} == {"rulebook", *GAME.unverified}
    printed = {(c.type, c.bonus, c.needs) for c in cards.of(CropCard) if c.source == "rulebook"}
    assert printed == {
        ("Speed", 3, (2, 2, 3)),
        ("Energy", 2, (2, 1, 2)),
        ("Strength", 1, (1, 2, 1)),
    }


def test_the_assumed_crops_are_five_even_types_with_even_demand():
    crops = GAME.read_cards().of(CropCard)
    assert Counter((c.bonus, sum(c.needs)) for c in crops) == {(1, 4): 5, (2, 5): 5, (3, 7): 5}
    assert len({(crop.type, crop.bonus) for crop in crops}) == 15
    assert [sum(crop.needs[seed] for crop in crops) for seed in range(3)] == [27, 27, 26]


def test_the_second_sheet_differs_only_in_having_three_types():
    shipped, other = GAME.read_cards().of(CropCard), GAME.read_cards(THREE_TYPES).of(CropCard)
    assert list(Counter(crop.type for crop in other).values()) == [5, 5, 5]
    for one, twin in zip(shipped, other, strict=True):
        assert one.cells() | {"type": ""} == twin.cells() | {"type": ""}


def test_behaviour_comes_from_columns():
    changes = {"card.Crop Swap.effect": "Money Bonus", "card.Crop Swap.amount": 5}
    scene = nearly_done(events=["Crop Swap"], **changes)
    scene.play("play Crop Swap on plot 1", "place Time on plot 1", "end the turn")
    assert scene.points == [12, 22]


def test_rows_can_be_added_and_renamed():
    texts = GAME.read_cards().as_csv()
    texts["seeds"] = "name,type,copies\nHours,Time,1\nDays,Time,1\nCoins,Money,2\nWork,Labor,2\n"
    texts["events"] += "Joker,3,Wild Seed,,\n"
    games = Games(GAME.name, ["expert", "greedy"], 100, cards=Cards.from_csv(GAME.sheets, texts))
    assert games.share_of(0).mean() > 0.8


@pytest.mark.parametrize("spec", ["random", "expert"])
@pytest.mark.parametrize(
    "changes",
    [
        {
            "card.crops.copies:1.copies": 13,
            "card.harvests.copies:2.copies": 28,
            "card.Time Bonus.copies": 185,
            "card.seeds.copies:2.copies": 10,
        },
        {
            "card.crops.source:assumed.copies": 0,
            "card.Crop A2.copies": 1,
            "card.harvests.copies:2.copies": 0,
            "card.Harvest 1.copies": 4,
            "card.Harvest 1.value": 0,
            "card.events.source:assumed.copies": 0,
            "start_events": 0,
        },
    ],
    ids=["largest", "smallest"],
)
def test_sheets_at_the_limits_play(spec, changes):
    assert not Games(GAME.name, [spec] * 4, 20, changes).unfinished.all()


@pytest.mark.parametrize(
    ("players", "changes", "cause"),
    [
        (5, {}, "3 Seeds is for 2 to 4 players, not 5"),
        (1, {}, "3 Seeds is for 2 to 4 players, not 1"),
        (2, {"card.crops.source:assumed.copies": 0}, "crops is too small.* takes 4 .* has 3"),
        (3, {"card.harvests.copies:2.copies": 0}, "harvests is too small.* takes 3 .* has 0"),
        (2, {"card.events.copies:2.copies": 0}, "events is too small.* takes 4 .* has 1"),
        (2, {"card.seeds.copies:2.copies": 0}, "seeds is too small"),
        (2, {"card.Crop A1.time": 5}, "no seeds can complete Crop A1. It needs 5 Time.* have 4"),
        (4, {"card.Labor.copies": 0}, "no seeds can complete Crop E3. It needs 2 Labor"),
        (2, {f"card.Crop A1.{seed}": 0 for seed in ("time", "money", "labor")}, "at least 1 seed"),
        (2, {"card.Wild Seed.copies": 186}, "events: 201 cards is over the limit of 200"),
        (2, {"card.Time.copies": 27}, "seeds: 31 cards is over the limit of 30"),
        (2, {"card.Wild Seed.amount": 2}, "column amount: only these effects use it"),
        (2, {"card.Wild Seed.effect": "Wild Sead"}, "Wild Seed"),
        (2, {"start_events": 4}, "start_events: 4 is more than a player may hold"),
        (2, {"start_events": [1, 1, 1]}, "start_events has 3 values for 2 players"),
    ],
)
def test_bad_input_names_its_cause(players, changes, cause):
    with pytest.raises(BadInput, match=cause):
        GAME.make_rules(GAME.make_setup(["random"] * players, changes))
