"""What holds at every decision of seeded games."""

from collections import Counter

import numpy as np
import pytest
from games.three_seeds.scenes import GAME, decisions
from support import Games

from balance.games.three_seeds import Effect, Kind, Seed
from balance.kit import End
from balance.kit.core.records import physical_cards

CROWDED = {"start_events": 3, "card.Wild Seed.copies": 8, "wild_uses_placement": True}


def check_crop(rules, crop):
    wild = sum(rules.effect[event] == Effect.WILD_SEED for event in crop.events)
    unaccounted = 0
    for seed_type in Seed:
        by_seat = [sum(rules.seed_type[s] == seed_type for s in seeds) for seeds in crop.seeds]
        room = rules.needs[crop.card][seed_type] - sum(by_seat)
        assert 0 <= crop.open_slots[seed_type] <= room
        unaccounted += room - crop.open_slots[seed_type]
    assert crop.missing == sum(crop.open_slots)
    assert unaccounted == wild if crop.missing else unaccounted >= wild


@pytest.mark.parametrize(
    ("spec", "players", "changes"),
    [("random", 2, CROWDED), ("random", 4, {}), ("expert", 2, {}), ("expert", 3, CROWDED)],
)
@pytest.mark.parametrize("deals", [2, pytest.param(25, marks=pytest.mark.slow)])
def test_seeds_cards_slots_and_the_event_limit(spec, players, changes, deals):
    rules, games = decisions(spec, players, deals, changes)
    own_seeds = Counter(dict.fromkeys(rules.seed_cards, 2))
    box = Counter({card: rules.copies[card] for card in range(1, rules.card_count + 1)})
    box.update(dict.fromkeys(rules.seed_cards, 2 * (players - 1)))
    for game in games:
        for table, move in game:
            assert Counter(physical_cards(table)) == box
            for seat, area in zip(range(players), table.areas, strict=False):
                sown = [seed for crop in table.crops for seed in crop.seeds[seat]]
                assert Counter([*area.hand, *area.deck, *sown]) == own_seeds
                is_discarding = move.kind == Kind.DISCARD and seat == table.seat
                assert len(table.events[seat]) <= 3 + is_discarding
            for crop in table.crops:
                if crop.card:
                    check_crop(rules, crop)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_metrics_add_up(players):
    games = Games(GAME.name, ["expert"] * players, 300, {"start_points": 5})
    counted = games.metrics
    income = counted["own_crop_income"] + counted["other_crop_income"] + counted["set_income"]
    assert np.array_equal(games.score, 5 + income)
    assert np.array_equal((counted["looks"] + counted["swaps"]).sum(axis=1), games.turns)
    used = counted["events_played"] + 2 * counted["combos"]
    assert (used <= counted["events_earned"] + (2 if players == 2 else 1)).all()
    completed = counted["crops_completed"].sum(axis=1)[games.end == End.FINISHED]
    assert completed.min() == 15 - (3 if players == 3 else 4) + 1


def test_ties_are_shared():
    games = Games(GAME.name, ["greedy"] * 2, 1000)
    tied = games.score[:, 0] == games.score[:, 1]
    assert tied.any() and (games.win[tied] == 0.5).all()
