"""Settings that cannot go together and impossible sheets are refused, naming the cause."""

import pytest
from support import Position

from balance.kit import BadInput

REFUSED = [
    (2, {"board": "quick", "card.Hens.copies": 0}, "deals 12 upgrades to 2 players, and only 11"),
    (4, {"board": "quick", "advanced_upgrades": True}, "deals 24 upgrades"),
    (1, {"board": "quick"}, "draft needs at least 2 players"),
    (2, {"difficulty": "easy"}, "difficulty is for the solo game"),
    (3, {"solo_crops": 30}, "solo_crops is for the solo game"),
    (1, {"difficulty": "hard", "natsume_start": 1}, "preset for natsume_start"),
    (1, {"natsume_start": 10}, "already won"),
    (1, {"solo_crops": 81}, "more than the 80 crops"),
    (2, {"asymmetrical_seat": 3}, "no seat 3"),
    (2, {"asymmetrical_seat": 0}, "asymmetrical_seat"),
    (2, {"asymmetrical_seat": 1, "board": "long"}, "cannot go with board=long"),
    (2, {"asymmetrical_seat": 1, "asymmetrical_for": "random"}, "Keep one"),
    (2, {"asymmetrical_for": "novice"}, 'no player is labelled "novice"'),
    (2, {"asymmetrical_for": "random"}, "2 players are labelled"),
    (2, {"target": 60}, "target is for 3-4 players"),
    (3, {"target": 65}, "not a multiple of 10"),
    (3, {"target": 110}, "up to 100"),
    (2, {"start_coins": -1}, "start_coins"),
    (3, {"start_wheat": [2, 3]}, "2 values for 3 players"),
    (2, {"card.Garlic.gathering": "1 1 1"}, "Garlic.*too long for a crop of level 2"),
    (2, {"card.Lemon.level": 5}, "too long for a crop of level 5"),
    (2, {"card.Lemon.gathering": "0 -2"}, "gathering: -2"),
    (2, {"card.Lemon.harvest": ""}, "harvest: a value is needed"),
    (2, {"card.Starter Wheat.harvest": 4}, "start_wheat"),
    (2, {"card.Starter Wheat.copies": 1}, "need a copy of Starter Wheat each"),
    (2, {"card.Melon.starter": "yes", "card.Melon.harvest": ""}, "each marked as the starter"),
    (2, {"card.Melon.copies": 400}, "crops: 476 cards in play is over the limit"),
    (2, {"card.starter:no.copies": 0}, "no crop to buy"),
    (2, {"card.Starter Can.copies": 11}, "add up to 16 cards"),
    (2, {"card.Starter Can.waters": 0}, "must water, harvest or do both"),
    (2, {"card.Starter Can.fishing": 0.7}, "not a multiple of 0.5"),
    (2, {"card.Hens.copies": 50}, "upgrades: 61 cards in play"),
    (2, {"card.Hens.values": ""}, "animal takes its track"),
    (2, {"card.Pickler.values": "2 3"}, "pickler takes three numbers"),
    (2, {"card.Harvester.values": 2}, "harvester takes none"),
    (2, {"card.mine.source:fan.copies": 0}, "mine: its deck has no cards"),
    (2, {"card.Standard Board.squares": 7}, "barns: 8 is not from 1 to 7"),
    (2, {"card.Long Board.tools": "1 2"}, "square 2 is already a barn"),
    (2, {"card.Long Board.use": "standard"}, "Long Board and Standard Board"),
    (1, {"card.NATSUME Board.head_starts": "0 1"}, "one number for each"),
]


@pytest.mark.parametrize(("players", "changes", "cause"), REFUSED)
def test_refused(players, changes, cause):
    with pytest.raises(BadInput, match=cause):
        Position("growing-season", players, changes)


@pytest.mark.parametrize(
    ("players", "changes", "assumed"),
    [
        (2, {}, set()),
        (2, {"mine": "plus"}, {"Plus Ore", "Plus Rich Ore"}),
        (2, {"mine": "plus", "side_deck": "fishing"}, set()),
        (2, {"asymmetrical_seat": 2}, {"Asymmetrical Board"}),
        (
            1,
            {},
            {"NATSUME Board", "Natsume Advances", "Price Rises", "Theft", "Havoc", "Pesticides"},
        ),
    ],
)
def test_only_rows_of_the_mode_count_as_in_play(players, changes, assumed):
    game = Position("growing-season", players, changes)
    in_play = [card for card in game.setup.cards if game.rules.copies[card.number]]
    found = {card.name for card in in_play if card.source == "assumed"}
    assert found == {"Second Short-Crop Plot", *assumed}
