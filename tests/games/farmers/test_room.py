"""Slot matching against trying every way to house the Resources."""

import itertools
import random

import pytest
from games.farmers.scenes import Scene

from balance.games.farmers.room import excess, fits
from balance.kit import NO_CARD

RESOURCES = ["Corn", "Wheat", "Cotton", "Cows", "Sheep", "Ducks", "Chickens"]
BUILDINGS = ["Barn", "Silo", "Coop", "Dogs"]


def homeless(rules, resources, buildings):
    homes = [[None, *(b for b in buildings if rules.hits[b][card])] for card in resources]
    outside = min(
        way.count(None)
        for way in itertools.product(*homes)
        if all(way.count(building) <= rules.count[building] for building in buildings)
    )
    return max(0, outside - rules.farm_size)


@pytest.mark.slow
def test_matching_agrees_with_brute_force():
    rng, verdicts = random.Random(0), set()
    for _ in range(500):
        changes = {"farm_size": rng.randint(0, 1)}
        for name in BUILDINGS:
            changes[f"card.{name}.targets"] = ", ".join(rng.sample(RESOURCES, rng.randint(1, 4)))
            changes[f"card.{name}.count"] = rng.choice([0, 1, 1, 1, 2])
        planted = rng.choices(RESOURCES, k=rng.randint(1, 5))
        built = rng.sample(BUILDINGS, rng.randint(1, 4))
        scene = Scene(farms=[planted + built, []], changes=changes)
        rules, farm = scene.rules, scene.table.farms[0]
        unbuilt = [scene.card(name) for name in BUILDINGS if name not in built]
        for without in (NO_CARD, *farm.resources):
            kept = list(farm.resources)
            if without:
                kept.remove(without)
            assert excess(rules, farm, without) == homeless(rules, kept, list(farm.improvements))
            for new, building in itertools.product(RESOURCES, (NO_CARD, *unbuilt[:1])):
                card = scene.card(new)
                room = not homeless(rules, [*kept, card], [*farm.improvements, building])
                assert fits(rules, farm, card, building, without) == room
                verdicts.add(room)
    assert verdicts == {True, False}


def test_a_chain_of_moves_frees_a_slot():
    changes = {
        "farm_size": 0,
        "card.Barn.targets": "Corn, Wheat",
        "card.Silo.targets": "Wheat, Cotton",
        "card.Coop.targets": "Corn",
    }
    scene = Scene(farms=[["Corn", "Wheat", "Barn", "Silo", "Coop"], []], changes=changes)
    assert scene.view(0).has_room(scene.card("Cotton"))
    assert not scene.view(0).has_room(scene.card("Cows"))
