"""Stopping each cell once its win rates are narrow enough."""

from balance.analysis.intervals import longest_reach
from balance.analysis.moments import Moments
from balance.runs.blocks import GAMES, Block, bounds
from balance.runs.families import Sample, win_rates
from balance.runs.manifest import CellInfo
from balance.runs.store import Store

_FEWEST_DEALS = 256


class Stopper:
    """Looks at a cell's blocks strictly in order, so the stop is the same for any crew.

    The rule sees only an interval's width, never where it lies, so the interval keeps its coverage.
    """

    def __init__(self, store: Store, cell: CellInfo, precision: float) -> None:
        self._store, self._cell, self._precision = store, cell, precision
        self._blocks = (Block(cell.cell, GAMES, *each) for each in bounds(cell.deals))
        self._next: Block | None = next(self._blocks)
        self._moments: Moments | None = None
        self.stop: int | None = None
        self.catch_up()

    def catch_up(self) -> None:
        while self.stop is None and self._next and self._store.has(self._next):
            tables = self._store.read(self._next, GAMES)
            family = win_rates(Sample(self._store.manifest.game, self._cell, tables))
            self._moments = self._moments or Moments(family)
            self._moments.add(family)
            if (
                self._next.stop >= _FEWEST_DEALS
                and longest_reach(self._moments.estimates().values()) <= self._precision
            ):
                self.stop = self._next.stop
            self._next = next(self._blocks, None)

    def wants(self, block: Block) -> bool:
        return self.stop is None or block.start < self.stop
