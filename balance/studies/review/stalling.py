"""Whether one stubborn player can keep a game from ending. Bots that play to win never try."""

import itertools
import time
from collections.abc import Iterator

import numpy as np

from balance.engine.loop import Column
from balance.engine.move_filter import Order
from balance.engine.narration import kind_name
from balance.engine.simulator import Experiment
from balance.kit.state import PASS, End, Milestone
from balance.runs.cell_spec import GameFailed, LoadedCell
from balance.stats.estimators.intervals import mean_of
from balance.studies.review.result import Stall

_FIRST_DEAL = 1 << 41
_TO_LOOK, _TO_MEASURE, _AT_A_TIME = 24, 240, 8
_ALWAYS = 1 << 30


def _kinds(loaded: LoadedCell) -> list[int]:
    """Those that the game names, or that were seen to be chosen."""
    game, games = loaded.game, loaded.orders.schedule(0, _AT_A_TIME)
    log = loaded.play(games, logged=True).log
    chosen = log[log[:, 0] == Milestone.CHOICE, 4].tolist()
    return sorted({PASS, *map(int, (*game.phrases, *game.move_words, *chosen))})


def _unfinished(
    loaded: LoadedCell, kind: int, order: Order, first: int, deals: int, deadline: float
) -> Iterator[bool]:
    """A stalled game is a long one, so the clock is watched."""
    experiment = Experiment(order=order, kinds=(kind,), times=_ALWAYS)
    for start in range(first, first + deals, _AT_A_TIME):
        if time.monotonic() > deadline:
            return
        try:
            played = loaded.play(
                loaded.orders.schedule(start, start + _AT_A_TIME), experiment=experiment
            )
        except GameFailed:  # The rules may refuse play that nobody meant.
            return
        yield from played.results[Column.END, :, 0] != End.FINISHED


def way_to_stall(loaded: LoadedCell, seconds: float) -> Stall | None:
    """Tries a player who always makes one kind of move, or never does. The worst is measured."""
    began, worst, most = time.monotonic(), None, 0
    for order, kind in itertools.product((Order.TAKE, Order.BAN), _kinds(loaded)):
        stalled = sum(_unfinished(loaded, kind, order, _FIRST_DEAL, _TO_LOOK, began + seconds / 2))
        worst, most = ((kind, order), stalled) if stalled > most else (worst, most)
    if not worst:
        return None
    ends = np.array(
        [*_unfinished(loaded, *worst, _FIRST_DEAL + _TO_LOOK, _TO_MEASURE, began + seconds)]
    )
    if (share := mean_of(ends, is_rate=True)).value is None:
        return None
    return Stall(
        move=kind_name(loaded.game, worst[0]), always=worst[1] is Order.TAKE, unfinished=share
    )
