"""One process, two, and two Dask workers, each timed once it is under way."""

import importlib.util
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from balance import Runner
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario
from balance.runs.storage.store import new_folder
from balance.studies.common.progress import Progress
from benchmarks.figures import Figure
from benchmarks.measuring import Bench, in_turns

_GAMES_TO_START = 3e5


class _Stopwatch(Progress):
    """Times playing and writing, without the analysis that follows."""

    rate = 0.0

    def begin(self, title: str, games: int) -> None:
        self._began, self._games = time.perf_counter(), 0

    def advance(self, games: int) -> None:
        self._games += games
        self.rate = self._games / (time.perf_counter() - self._began)


@contextmanager
def _two_dask_workers() -> Iterator[str]:
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    ) as cluster:
        yield cluster.scheduler_address


def measure(bench: Bench) -> Iterator[Figure]:
    stopwatch = _Stopwatch()

    def rate(runner: Runner, games: float = 8e5) -> float:
        scenario = {"game": "farmers", "strategies": ["greedy"], "n": bench.count(games)}
        with new_folder("farmers") as folder, runner.driver(stopwatch) as playing:
            playing.run(make_plan(Scenario.checked(scenario)).without_extras(), folder)
        return stopwatch.rate

    def rates(*runners: Runner) -> list[float]:
        for runner in runners:
            rate(runner, _GAMES_TO_START)
        return in_turns(*(partial(rate, runner) for runner in runners), rounds=5)

    with Runner(jobs=1) as alone, Runner(jobs=2) as pair:
        one, two = rates(alone, pair)
        yield Figure("farmers, greedy, one job: games a second", one)
        yield Figure("two jobs, over one", two / one, at_least=1.85)
        if not importlib.util.find_spec("distributed"):
            print('  For Dask\'s figure, install the extra "cluster".')
            return
        # Only now, since even an idle cluster takes time from two busy cores.
        with _two_dask_workers() as address, Runner(None, address) as cluster:
            two, dask = rates(pair, cluster)
    yield Figure("two Dask workers, over two jobs", dask / two, at_least=0.8)
