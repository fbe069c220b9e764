"""Whether a game's dice and shuffles come out as chance says they should.

Each roll, and each place in a shuffled pile, is turned into a number that is uniform from 0 to 1
and independent of the others if the game is fair. Those are tested singly and in pairs.
"""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.kit.state import Milestone

FALSE_ALARMS = 1e-6
_FEWEST_NUMBERS, _MOST_CARDS = 200, 50_000
_BINS_A_SIDE = 4


def _is_uniform(numbers: NDArray[np.float64], tests: int) -> bool:
    from scipy.stats import chisquare

    bins = _BINS_A_SIDE**2
    sides = (numbers[: len(numbers) // 2 * 2] * _BINS_A_SIDE).astype(int)
    tallies = (numbers * bins).astype(int), sides[::2] * _BINS_A_SIDE + sides[1::2]
    chances = [chisquare(np.bincount(each, minlength=bins)).pvalue for each in tallies]
    return bool(min(chances) > FALSE_ALARMS / (len(tallies) * tests))


class Draws:
    """Rolls or shuffles, by their source."""

    def __init__(self) -> None:
        self.by_source: dict[int, list[float]] = defaultdict(list)

    @property
    def _testable(self) -> dict[int, list[float]]:
        return {k: each for k, each in self.by_source.items() if len(each) >= _FEWEST_NUMBERS}

    @property
    def are_enough(self) -> bool:
        return bool(self._testable)

    def unfair_source(self) -> int | None:
        each = self._testable
        return next((k for k in each if not _is_uniform(np.array(each[k]), len(each))), None)


class ChanceRecord:
    """Gathers the rolls and shuffles in logs that were kept `with_chance`."""

    def __init__(self) -> None:
        self.rolls, self.shuffles = Draws(), Draws()
        self.twins: tuple[int, int] | None = None
        """Two cards of one pile that share a `card_key`, and so always lie together."""
        self._random = np.random.default_rng(0)

    def add(self, rules: Any, log: NDArray[np.int64]) -> None:
        _, sources, _, faces, sides = log[log[:, 0] == Milestone.ROLL].T
        numbers = (faces - self._random.random(len(faces))) / sides
        for source in np.unique(sources).tolist():
            self.rolls.by_source[source] += (1 - numbers[sources == source]).tolist()
        taken = 0
        for start in np.flatnonzero(log[:, 0] == Milestone.SHUFFLE).tolist():
            _, source, _, count, _ = log[start].tolist()
            if count > 1 and taken < _MOST_CARDS:
                self._add_shuffle(rules, source, log[start + 1 : start + 1 + count, 2])
                taken += count

    def _add_shuffle(self, rules: Any, source: int, cards: NDArray[np.int64]) -> None:
        owners: dict[int, int] = {}
        for card in np.unique(cards).tolist():
            if (first := owners.setdefault(rules.card_key[card], card)) != card:
                self.twins = first, card
        # Each card's rank among those above it (Lehmer's code). Copies are ranked at random.
        values = cards + self._random.random(len(cards))
        ranks = np.triu(values[:, None] > values).sum(axis=1)
        numbers = (ranks + self._random.random(len(cards))) / np.arange(len(cards), 0, -1)
        self.shuffles.by_source[source] += numbers[:-1].tolist()
