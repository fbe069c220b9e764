"""What a game's end is worth to each seat of a learner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.loop import Column
from balance.kit.sides import Sides
from balance.kit.state import End

_WORSE_THAN_A_LOSS, _STILL_COUNTS = -1.5, 0.25
"""A loser would otherwise give up nothing by dragging the game on for ever."""
_LINK_TO_WINNING = 0.3


def is_unfinished(results: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(results[Column.END, :, 0] != End.FINISHED)


@dataclass(frozen=True)
class Rewards:
    """The payoff; or the win, and some credit for the margin, which says more of a game."""

    centre: float
    per_point: float
    """Below 0 where the lower score wins, and 0 where scores have little to do with winning."""

    @classmethod
    def fitted(cls, played: Sequence[NDArray[Any]], sides: Sequence[Sides]) -> "Rewards":
        by_shard = zip(sides, played, strict=True)
        margins = np.concatenate(
            [own.margins(each[Column.SCORE]).ravel() for own, each in by_shard]
        )
        wins = np.concatenate([each[Column.WIN].ravel() for each in played])
        is_solo, spread = not sides[0].is_contest, float(margins.std())
        if sides[0].for_payoff:
            return cls(float(margins.mean()), 1 / (spread or 1))
        if not spread:
            return cls(0.0, 0.0)
        link = np.corrcoef(margins, wins)[0, 1] if wins.std() else 1.0
        # Where wins are rare, even a true link looks weak.
        is_linked = abs(link) > _LINK_TO_WINNING * 2 * wins.std()
        return cls(float(margins.mean()) * is_solo, float(np.sign(link) * is_linked / spread))

    def of(
        self,
        results: NDArray[Any],
        sides: Sides,
        for_margin: float,
        haste: float,
        usual_turns: float,
    ) -> NDArray[np.float64]:
        """By game and seat. With `haste`, every seat loses by a long game."""
        count = max(len(sides), 2)
        won = (count * results[Column.WIN] - 1) / np.sqrt(count - 1)
        lead = (sides.margins(results[Column.SCORE]) - self.centre) * self.per_point
        worth = lead if sides.for_payoff else won + for_margin * np.arcsinh(lead)
        stopped = _WORSE_THAN_A_LOSS - for_margin + _STILL_COUNTS * worth
        delay = haste * np.log(np.maximum(results[Column.TURNS], 1) / usual_turns)
        return np.ascontiguousarray(
            np.where(is_unfinished(results)[:, None], stopped, worth) - delay
        )
