"""Notices a cell that plays one game over and over, which is the evidence of one game."""

import numpy as np

from balance.runs.storage.blocks import FEWEST_REPEATS, PATHS
from balance.stats.metrics.sample import Sample


class Repeats:
    def __init__(self) -> None:
        self._varied, self._games = False, 0
        self._outcomes: dict[int, int] = {}
        """A hash of the result, by a hash of who sat where."""

    def add(self, sample: Sample) -> None:
        if self._varied:
            return
        seatings, outcomes = (
            sample.arranged(rows.hash_rows()).sum(axis=2).ravel()
            for rows in (sample.rows["seat", "strategy"], sample.rows.drop("game", "deal"))
        )
        self._games += len(seatings)
        pairs = set(zip(seatings.tolist(), outcomes.tolist(), strict=True))
        self._varied = any(self._outcomes.setdefault(who, end) != end for who, end in pairs)
        # Games that end alike by different moves are real evidence that the ending is certain.
        if PATHS in sample.tables:
            paths = sample.tables[PATHS]["path"].to_numpy().astype(np.uint64)
            ways = np.unique(np.column_stack([seatings, paths]), axis=0)
            self._varied |= len(ways) > len(np.unique(seatings))

    @property
    def is_one_game(self) -> bool:
        """One for each seating, that is."""
        return not self._varied and self._games >= FEWEST_REPEATS * max(len(self._outcomes), 1)
