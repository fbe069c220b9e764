"""What a game's end is worth to each seat of a learner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.loop import Column
from balance.engine.state import End

_WORSE_THAN_A_LOSS, _STILL_COUNTS = -1.5, 0.25
"""A loser would otherwise give up nothing by dragging the game on for ever."""
_LINK_TO_WINNING = 0.3


def _margins(results: NDArray[Any]) -> NDArray[Any]:
    """Over the best of the others, or the score itself in a solo game."""
    scores = results[Column.SCORE]
    if scores.shape[1] == 1:
        return np.asarray(scores)
    second, best = np.sort(scores)[:, -2:].T[..., None]
    return np.asarray(scores - np.where(scores == best, second, best))


def is_unfinished(results: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(results[Column.END, :, 0] != End.FINISHED)


@dataclass(frozen=True)
class Rewards:
    """The win, and some credit for the margin, which says more of a game than who won it."""

    centre: float
    per_point: float
    """Below 0 where the lower score wins, and 0 where scores have little to do with winning."""

    @classmethod
    def fitted(cls, played: Sequence[NDArray[Any]]) -> "Rewards":
        margins = np.concatenate([_margins(each).ravel() for each in played])
        wins = np.concatenate([each[Column.WIN].ravel() for each in played])
        is_solo, spread = played[0].shape[2] == 1, float(margins.std())
        if not spread:
            return cls(0.0, 0.0)
        link = np.corrcoef(margins, wins)[0, 1] if wins.std() else 1.0
        # Where wins are rare, even a true link looks weak.
        is_linked = abs(link) > _LINK_TO_WINNING * 2 * wins.std()
        return cls(float(margins.mean()) * is_solo, float(np.sign(link) * is_linked / spread))

    def of(
        self, results: NDArray[Any], for_margin: float, haste: float, usual_turns: float
    ) -> NDArray[np.float64]:
        """By game and seat. With `haste`, every seat loses by a long game."""
        sides = max(results.shape[2], 2)
        won = (sides * results[Column.WIN] - 1) / np.sqrt(sides - 1)
        lead = (_margins(results) - self.centre) * self.per_point
        worth = won + for_margin * np.arcsinh(lead)
        stopped = _WORSE_THAN_A_LOSS - for_margin + _STILL_COUNTS * worth
        delay = haste * np.log(np.maximum(results[Column.TURNS], 1) / usual_turns)
        return np.ascontiguousarray(
            np.where(is_unfinished(results)[:, None], stopped, worth) - delay
        )
