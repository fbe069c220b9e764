"""One block of one cell, read from a run as arrays."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csc_array, csr_array

from balance.errors import BadInput
from balance.runs.storage.block_store import BlockStore
from balance.runs.storage.blocks import CHANCE, FAILURES, GAMES, PRICE, TABLES, blocks_at
from balance.runs.storage.consistency import misfits
from balance.runs.storage.manifest import CellInfo, GameInfo
from balance.runs.storage.row_order import from_rows, is_seat_by_seat
from balance.runs.storage.store import MANIFEST, Damaged
from balance.stats.estimators.moments import Array, FigureGroup, FigureKind, Formula

HIDDEN = "~"
"""Starts the names of figures that exist only to be drawn."""
FigureGroups = Iterator[tuple[str, FigureGroup]]


class Sample:
    """Arrays are by deal, rotation and seat."""

    def __init__(self, game: GameInfo, cell: CellInfo, tables: Mapping[str, pl.DataFrame]) -> None:
        self.game, self.cell, self.tables = game, cell, tables
        self.rows = tables[GAMES]
        self.first_game: int = self.rows["game"][0]
        self._seat_by_seat = is_seat_by_seat(self.rows)
        self.win, self.score = self.column("win"), self.column("score")
        self.turns = self.column("turns")[:, :, 0]
        self.deals = len(self.win)
        self.sides = sides = cell.sides
        self.stake = self.score if sides.for_payoff else self.win
        """What each seat played for."""
        self.margin = _lead_of_the_best(sides.by_side(self.score))

    def arranged(self, values: pl.Series) -> Array:
        return from_rows(
            values.to_numpy(), self._seat_by_seat, self.cell.rotations, self.cell.players
        )

    def column(self, name: str) -> Array:
        return self.arranged(self.rows[name]).astype(float)

    def ended(self, how: str) -> Array:
        return self.arranged(self.rows["end"] == how)[:, :, 0]

    def deal_of(self, table: pl.DataFrame) -> Array:
        return np.asarray((table["game"].to_numpy() - self.first_game) // self.cell.rotations)

    def by_label(self, values: Array) -> Iterator[tuple[str, dict[int, Array]]]:
        """For each label of a mixed line-up, its per-deal mean in each seat that it takes."""
        for label, held in self._seats_held.items():
            games = held[0].sum(axis=0)
            seats = np.flatnonzero(games).tolist()
            yield (
                label,
                {s: _sum_over_games(values[:, :, s] * held[:, :, s]) / games[s] for s in seats},
            )

    @cached_property
    def _seats_held(self) -> dict[str, Array]:
        labels = dict.fromkeys(self.cell.labels) if self.cell.is_mixed else {}
        return {label: self.arranged(self.rows["strategy"] == label) for label in labels}

    def sparse(self, deals: Array, columns: Array, width: int, *values: Any) -> list[csc_array]:
        """For each of `values`, its sums by deal and column. Entries come in order of deal.

        All share one pattern, which is worked out once and without sorting.
        """
        deals = np.broadcast_to(deals, columns.shape).ravel()
        starts = np.concatenate([[0], np.bincount(deals, minlength=self.deals).cumsum()])
        shape = self.deals, width
        order = csr_array((np.arange(len(deals)), columns.ravel(), starts), shape).tocsc()
        is_new = np.ones(len(deals) + 1, bool)
        is_new[1:-1] = np.diff(order.indices) != 0
        is_new[order.indptr] = True
        places = is_new.cumsum(dtype=order.indptr.dtype) - 1
        pattern = order.indices[is_new[:-1]], places[order.indptr]
        entries = (np.broadcast_to(each, columns.shape).ravel()[order.data] for each in values)
        return [csc_array((np.bincount(places[:-1], each), *pattern), shape) for each in entries]

    def dense(self, deals: Array, columns: Array, width: int, *values: Array | None) -> list[Array]:
        """As `sparse`, for the few deals kept in detail, which fill most columns. None counts."""
        places = (deals * width + columns).ravel()
        sums = (np.bincount(places, each, self.deals * width) for each in values)
        return [each.reshape(self.deals, width).astype(float, copy=False) for each in sums]

    def card_names(self, figure: str, numbers: Sequence[int] | None = None) -> list[str]:
        cards = self.cell.cards if numbers is None else [self.cell.cards[n - 1] for n in numbers]
        return [f"card.{card.name}.{figure}" for card in cards]

    def by_subject(self, table: str, column: str, subjects: int) -> Array:
        """By deal and subject, from a table of experiments with every game for each subject."""
        values = self.tables[table][column].cast(float).to_numpy()
        return np.asarray(values.reshape(subjects, -1, self.cell.rotations).mean(axis=2).T)

    def pooled(self, values: Array, numbers: Sequence[int]) -> Array:
        """With the columns of cards that have the same text replaced by their mean."""
        firsts, values = np.take(self.cell.first_twins, np.subtract(numbers, 1)), values.copy()
        for first in np.flatnonzero(np.bincount(firsts) > 1):
            twins = np.flatnonzero(firsts == first)
            values[:, twins] = values.T[twins].mean(axis=0)[:, None]
        return values


def _sum_over_games(values: Array) -> Array:
    """NumPy is slow to add short rows, and quick to add long columns."""
    return np.asarray(sum(values.T[1:], values[:, 0]))


def _lead_of_the_best(score: Array) -> Array:
    """Over the runner-up, or 0 for one player."""
    best, second = score[:, :, 0], score.min(axis=2)
    for seat in range(1, score.shape[2]):
        second = np.maximum(second, np.minimum(best, score[:, :, seat]))
        best = np.maximum(best, score[:, :, seat])
    return np.asarray(best - second)


def read_sample(
    store: BlockStore, cell: CellInfo, start: int, stop: int, damage: list[str]
) -> Sample | None:
    """What is stored, and whole, of one range of deals."""
    tables: dict[str, Any] = {}
    parts: dict[str, list[pl.DataFrame]] = {}
    blocks = blocks_at(cell, start, stop)
    for block in blocks:
        # After an extension was cut short, the old, shorter block of games is still good.
        usable = store.has(block) or (block.part == GAMES and store.stop_of(block) > start)
        try:
            found = store.read(block) if usable else {}
        except Damaged as error:
            damage.append(str(error))
            found = {}
        if block.part == GAMES and not found:
            return None
        if not block.cards:
            tables |= found
        for name, frame in found.items() if block.cards else ():
            parts.setdefault(name, []).append(frame)
    if not store.has(blocks[0]):
        tables = {name: frame for name, frame in tables.items() if name not in (PRICE, CHANCE)}
        parts = {}
    for name, frames in parts.items():
        if name == FAILURES or len(frames) == sum(TABLES[b.kind][0] == name for b in blocks):
            # A run that the first release began has parts with fewer columns.
            shared = min((frame.columns for frame in frames), key=len)
            tables[name] = pl.concat(frame.select(shared) for frame in frames)
    deals = store.stop_of(blocks[0]) - start
    if store.folder and (part := next(misfits(store.manifest, cell, deals, tables), "")):
        raise BadInput(
            f"{store.folder} is damaged: its {MANIFEST}, its ledger and the games of cell "
            f"{cell.cell} disagree about {part}."
        )
    return Sample(store.manifest.game, cell, tables)


def _per_deal(values: Array) -> Array:
    flat = values.reshape(len(values), -1)
    # NumPy is slow to average short rows, and quick to add long columns.
    return np.asarray(sum(flat.T[1:], flat[:, 0].astype(float)) / flat.shape[1])


def dense(
    formula: Formula, figures: Mapping[str, Any], kind: FigureKind = FigureKind.AMOUNT
) -> FigureGroup:
    """From each figure's variable, or tuple of variables, with deals on the first axis."""
    tuples = [each if isinstance(each, tuple) else (each,) for each in figures.values()]
    variables = [np.stack([_per_deal(v) for v in column]).T for column in zip(*tuples, strict=True)]
    return FigureGroup(formula, list(figures), variables, kind)
