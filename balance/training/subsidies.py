"""Pays a learner to use the cards and moves that it neglects, until it has learned how.

With each card in use about as often as another, it sees which do well together, and so finds lines
in which no card pays by itself. The subsidies then end, and it keeps what is worth having.
"""

from collections.abc import Sequence

import numpy as np

from balance.players.learned.trajectory import FIRST_MOVE, SUBJECTS, Recording

_MOST_USES, _USES_IN_ALL, _SHARE_OF_EVEN = 0.5, 6.0, 0.9
"""What it is paid to reach, for each seat and game: of one subject, of all together, and beside
what a player who chose by lot would use."""
_STEP, _LARGEST = 0.08, 1.0
"""In usual sizes of a surprise."""
_ROUNDS_REMEMBERED, _FASTEST_FALL = 3, 4


class Subsidies:
    def __init__(self) -> None:
        self.amounts, self.uses = np.zeros(SUBJECTS), np.zeros(SUBJECTS, np.int64)
        """By subject. The last counts all the times that each was chosen."""
        self._used, self._wanted = np.zeros(SUBJECTS), np.zeros(SUBJECTS)

    def count(self, recordings: Sequence[Recording], seats: int) -> None:
        """Of a round in which it has had so many seats."""
        used, by_lot = np.zeros(SUBJECTS, np.int64), np.zeros(SUBJECTS)
        for recording in recordings:
            made, subjects = recording.decisions, recording.options["subject"]
            chosen = subjects[made["position"] + FIRST_MOVE + made["chosen"]]
            used += np.bincount(chosen, minlength=SUBJECTS)
            chances = np.repeat(1 / made["moves"], made["moves"] + FIRST_MOVE)
            offered = subjects[: len(chances)]
            by_lot += np.bincount(offered[offered >= 0], chances[offered >= 0], SUBJECTS)
        most = seats * min(_MOST_USES, _USES_IN_ALL / max(int(np.count_nonzero(by_lot)), 1))
        self.uses += used
        self._used += (used - self._used) / _ROUNDS_REMEMBERED
        wanted = np.minimum(_SHARE_OF_EVEN * by_lot, most)
        self._wanted += (wanted - self._wanted) / _ROUNDS_REMEMBERED

    def adjust(self, scale: float) -> None:
        """One that has overshot falls faster than it rose."""
        shortfall = np.clip(1 - self._used / np.maximum(self._wanted, 1e-9), -_FASTEST_FALL, 1)
        step = scale * _STEP * shortfall * (self._wanted > 0)
        np.clip(self.amounts + step, 0, scale * _LARGEST, self.amounts)
