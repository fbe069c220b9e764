"""The tables at which a learner practises and is tested.

They are played on threads, since compiled code leaves Python free.
"""

import contextvars
import itertools
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from balance.engine.background import cancelled_when, result_of
from balance.engine.function_pointers import Notify
from balance.engine.loop import Column
from balance.kit.state import End
from balance.players.learned.seating import Network
from balance.players.learned.strategy import network_pointer
from balance.players.learned.weights import Header, Weights
from balance.players.scripted.strategy import warn_if_slow
from balance.players.strategies import Strategy
from balance.runs.cell_spec import LoadedCell
from balance.stats.estimators.intervals import Estimate, mean_of
from balance.training.rewards import Rewards, is_unfinished
from balance.training.shard import Company, Shard, Teachers, compile_trainer

T = TypeVar("T")
SHARDS = 8
_MOST_AT_ONCE = 20_000


class Showing(NamedTuple):
    share: Estimate
    """Of the wins, or its payoff."""
    unfinished: Estimate
    capped: Estimate


def _shared_out(cells: Sequence[LoadedCell]) -> list[tuple[LoadedCell, float]]:
    """Each shard's cell, and its share of a round. The first cell has half of all the play."""
    others = list(cells[1:] or cells)
    others *= max(SHARDS // 2 // len(others), 1)
    return [(cells[0], 1 / SHARDS)] * (SHARDS // 2) + [(c, 0.5 / len(others)) for c in others]


class Arena:
    def __init__(self, cells: Sequence[LoadedCell], teachers: Teachers, threads: Executor) -> None:
        self.shards = [Shard(cell, teachers, share) for cell, share in _shared_out(cells)]
        self.first_table, self.cell = self.shards[: SHARDS // 2], cells[0]
        self.games, self.began = 0, time.monotonic()
        """All that have been played here, and since when."""
        self.rewards = Rewards(0.0, 0.0)
        self.chance = np.random.default_rng(self.cell.cell_spec.seed)
        self._threads = threads

    @property
    def unit(self) -> float:
        """The payoff that counts as much as a win: two standard deviations."""
        return 2 / self.rewards.per_point if self.cell.sides.for_payoff else 1

    @property
    def choose_at_once(self) -> bool:
        return any(each.recording.trajectory.has_chosen_at_once for each in self.shards)

    @property
    def has_secrets(self) -> bool:
        """Whether a player may have to choose without knowing all that another does."""
        return self.choose_at_once or not self.cell.game.nothing_hidden

    @property
    def decisions_a_game(self) -> float:
        return 1 / sum(each.share / each.decisions_a_game for each in self.shards)

    def on_threads(self, work: Callable[..., T], *lists: Iterable[Any]) -> list[T]:
        futures = [
            self._threads.submit(contextvars.copy_context().run, work, *given)
            for given in zip(*lists, strict=False)
        ]
        return [result_of(each) for each in futures]

    def deals(self, counts: Iterable[int]) -> list[range]:
        """That have never been played."""
        ends = list(itertools.accumulate(counts, initial=self.games))
        self.games = ends[-1]
        return [range(*pair) for pair in itertools.pairwise(ends)]

    def network(self, weights: Weights) -> Network:
        return Network.of(weights, self.cell.cards)

    def _at_first_table(
        self, games: int, play: Callable[[Shard, range], tuple[NDArray[Any], ...]]
    ) -> list[NDArray[Any]]:
        shards, found = self.first_table, list[Any]()
        each = max(games // len(shards), 1)
        for start in range(0, each, _MOST_AT_ONCE):
            counts = [min(each - start, _MOST_AT_ONCE)] * len(shards)
            found += self.on_threads(play, shards, self.deals(counts))
        return [*map(np.concatenate, zip(*found, strict=True))]

    def showing(self, weights: Weights, company: Company, games: int) -> Showing:
        network = self.network(weights)

        def play(shard: Shard, deals: range) -> tuple[NDArray[Any], ...]:
            results = shard.play(network, deals, company)
            capped = results[Column.END, :, 0] == End.CAPPED
            return shard.stakes(results, deals), is_unfinished(results), capped

        stakes, *ends = self._at_first_table(games, play)
        rates = (mean_of(each, is_rate=True) for each in ends)
        return Showing(mean_of(stakes, not self.cell.sides.for_payoff), *rates)

    def gain(
        self, new: Weights, old: Weights, games: int, rival: Strategy | None = None
    ) -> Estimate:
        """What `new` gains in the place of `old` on the same deals, among rivals or copies."""
        networks = self.network(new), self.network(old)

        def play(shard: Shard, deals: range) -> tuple[NDArray[Any]]:
            results = (shard.play(each, deals, rival or networks[1]) for each in networks)
            mine, theirs = (shard.stakes(each, deals) for each in results)
            return (mine - theirs,)

        (gains,) = self._at_first_table(games // 2, play)
        self.games += len(gains)
        return mean_of(gains)


@contextmanager
def arena_for(
    cells: Sequence[LoadedCell],
    header: Header,
    base: Strategy,
    jobs: int | None,
    notify: Notify,
    warn: Notify,
) -> Iterator[Arena]:
    """Whatever ends this also stops the games that its threads are playing."""
    from joblib import cpu_count

    chooser = network_pointer(cells[0].game, header.features, True, notify)
    warn_if_slow(chooser, "The learner", warn)
    compile_trainer(notify)
    is_over = threading.Event()
    pool = ThreadPoolExecutor(min(jobs or cpu_count(), 2 * SHARDS), "learn")
    with pool, cancelled_when(is_over.is_set):
        try:
            yield Arena(cells, Teachers(chooser, base if header.uses_base else None), pool)
        finally:
            is_over.set()
