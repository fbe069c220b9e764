"""One process, two, and two Dask workers, each timed once it is under way."""

import importlib.util
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from balance.runs.planning import make_plan
from balance.runs.running import Progress, Runner
from balance.runs.scenario import Scenario
from benchmarks.figures import Figure
from benchmarks.measuring import Bench, in_turns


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
    scenario = Scenario(game="farmers", strategies=["greedy"], n=bench.count(6e5))
    stopwatch = _Stopwatch()

    def rate(runner: Runner) -> float:
        runner.run(make_plan(scenario).without_extras())
        return stopwatch.rate

    with Runner(1, progress=stopwatch) as alone, Runner(2, progress=stopwatch) as pair:
        rate(pair)  # This starts the worker.
        one, two = in_turns(lambda: rate(alone), lambda: rate(pair), rounds=2)
        yield Figure("farmers, greedy, one job: games a second", one)
        yield Figure("two jobs, over one", two / one, at_least=1.85)
        if not importlib.util.find_spec("distributed"):
            print('  For Dask\'s figure, install the extra "cluster".')
            return
        with _two_dask_workers() as address, Runner(None, address, stopwatch) as cluster:
            rate(cluster)
            two, dask = in_turns(lambda: rate(pair), lambda: rate(cluster), rounds=2)
        yield Figure("two Dask workers, over two jobs", dask / two, at_least=0.8)
