"""A card's gap from an average that includes it has an interval that covers the truth."""

from types import SimpleNamespace

import numpy as np
import pytest

from balance.runs.storage.manifest import CardInfo
from balance.stats.estimators.intervals import Estimate
from balance.stats.verdicts.standings import DEALT, PICK, Contrasts

TRIALS, HANDS = 2000, 400


class Cell(dict):
    def __init__(self, copies, lifts, errors, figure):
        cards = [
            CardInfo(name=f"c{k}", sheet="cards", group="Card", copies=count, source="")
            for k, count in enumerate(copies)
        ]
        self.info = SimpleNamespace(cards=cards, first_twins=[*range(1, len(cards) + 1)])
        for card, lift, error in zip(cards, lifts, errors, strict=True):
            self[f"card.{card.name}.{figure}"] = Estimate(lift, n=HANDS, error=error)


@pytest.mark.parametrize("figure", [DEALT, PICK])
@pytest.mark.parametrize("copies", [(1, 1), (1, 1, 1), (6, 1, 3), (2,) * 10])
def test_the_interval_of_a_gap_covers_0_where_cards_are_equal(figure, copies):
    """Each card's own mean has its own luck. A dealt lift is that, less the mean over the deck."""
    shares = np.divide(copies, sum(copies))
    lifts = np.random.default_rng(0).normal(size=(TRIALS, len(copies))) / np.sqrt(HANDS * shares)
    lifts -= (lifts @ shares)[:, None] * (figure == DEALT)
    covered = []
    for row in lifts:
        cell = Cell(copies, row, lifts.std(axis=0), figure)
        gap = Contrasts(cell, figure).gap(cell.info.cards[:1], cell.info.cards)
        covered.append(gap.low <= 0 <= gap.high)
    assert np.mean(covered) == pytest.approx(0.95, abs=4 * (0.95 * 0.05 / TRIALS) ** 0.5)
