"""Stopping each cell once its win rates are narrow enough."""

from balance.runs.storage.block_store import BlockStore
from balance.runs.storage.blocks import GAMES, Block, bounds
from balance.runs.storage.manifest import CellInfo
from balance.stats.estimators.intervals import longest_reach
from balance.stats.estimators.moments import Moments
from balance.stats.metrics.figures import win_rates
from balance.stats.metrics.sample import Sample

_FEWEST_DEALS = 256


class Stopper:
    """Looks at a cell's blocks strictly in order, so the stop is the same for any workers.

    The rule sees only an interval's width, never where it lies, so the interval keeps its coverage.
    """

    def __init__(
        self, store: BlockStore, cell: CellInfo, precision: float, kept_deals: int
    ) -> None:
        """It does not stop short of `kept_deals`, which an earlier run played."""
        self._store, self._cell, self._precision = store, cell, precision
        self._fewest = max(kept_deals, _FEWEST_DEALS)
        self._blocks = (Block(cell.cell, GAMES, *each) for each in bounds(cell.deals))
        self._next: Block | None = next(self._blocks)
        self._moments: Moments | None = None
        self.catch_up()

    def catch_up(self) -> None:
        """Take in the blocks stored since the last look, and cut the cell short if they suffice."""
        cell = self._cell
        while (block := self._next) and self._store.has(block):
            tables = self._store.read(block, GAMES)
            group = win_rates(Sample(self._store.manifest.game, cell, tables))
            self._moments = self._moments or Moments(group)
            self._moments.add(group)
            reach = longest_reach(self._moments.estimates().values())
            if block.stop >= self._fewest and reach <= self._precision:
                cell.deals = block.stop
                cell.experiment_deals = min(cell.experiment_deals, block.stop)
                self._next = None
            else:
                self._next = next(self._blocks, None)
