"""A game that fails in training is kept as its moves, since its players are gone by then."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.faults import Fault
from balance.engine.simulator import Played, Player
from balance.engine.stand_ins import Ask, stand_ins
from balance.errors import RunFailed
from balance.kit.core.primitives import record_at
from balance.kit.state import Moves
from balance.runs.cell_spec import CellSpec, GameFailed, LoadedCell

_MOST_MOVES = 100_000


@dataclass
class TrainingFailed(RunFailed):
    message: str
    cell_spec: CellSpec
    game: int
    moves: list[int]

    def __str__(self) -> str:
        return self.message


def _moves_of(
    cell: LoadedCell, game: NDArray[np.int64], rules: list[Any], lineup: list[Player]
) -> list[int]:
    made: list[int] = []

    def note(_place: int, ask: Ask, _rules: int, _table: int, moves_at: int) -> int:
        chosen = ask()
        made.append(record_at(Moves, moves_at).packed[chosen])
        return chosen

    with contextlib.suppress(Fault):
        players, seatings = stand_ins(lineup, note), cell.orders.seatings
        cell.simulator.play(rules, players, cell.cell_spec.seed, game, seatings=seatings)
    return made[:_MOST_MOVES]


def one_game_a_deal(cell: LoadedCell, deals: range) -> NDArray[np.int64]:
    """The line-up moves round from each to the next."""
    rotations = cell.cell_spec.rotations
    games = cell.orders.schedule(deals.start, deals.stop)
    return games.take(np.arange(len(deals)) * rotations + np.array(deals, np.int64) % rotations, 0)


def play_deals(
    cell: LoadedCell, deals: range, rules: list[Any], lineup: Callable[[bool], list[Player]]
) -> Played:
    """`lineup` seats its players afresh, compiled or not."""
    games = one_game_a_deal(cell, deals)
    try:
        return cell.play(games, rules, lineup(True), uncompiled=lambda: lineup(False))
    except GameFailed as failure:
        failed = games[games[:, 0] == failure.game // cell.cell_spec.rotations]
        moves = _moves_of(cell, failed, rules, lineup(True))
        raise TrainingFailed(failure.message, cell.cell_spec, failure.game, moves) from None
