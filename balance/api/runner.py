"""`balance.Runner`, through which every command and function plays."""

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Self

from balance.api.call import Call, File
from balance.api.run import Run
from balance.api.running import Running
from balance.engine.background import TICK_SECONDS, cancelled_when, stop_if_cancelled
from balance.errors import BadInput, RunFailed, quoted
from balance.runs.cluster import ClusterWorkers
from balance.runs.scenario import Scenario
from balance.runs.workers import LocalWorkers, Workers
from balance.studies.common.driver import Driver, Watcher
from balance.studies.common.progress import Progress
from balance.studies.sweep.run import plan_sweep


def _close_all(workers: list[Workers]) -> None:
    while workers:
        workers.pop().close()


class Runner:
    """Keeps its workers, and all that they have loaded, until it is closed.

    Any function that plays takes it as `runner=`. Its own `sweep` and `start` stay in memory,
    unless they are given `out`. Runs take turns.
    """

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        Scenario.checked({"game": "", "jobs": jobs, "scheduler": scheduler})
        self.jobs, self.scheduler = jobs, scheduler
        self._started: list[Workers] = []
        self._in_use = threading.RLock()
        self._cancellations, self._is_closed = 0, False
        weakref.finalize(self, _close_all, self._started)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def sweep(self, scenario: File = None, **options: Any) -> Run:
        """As `balance.sweep`. `details=False` leaves out card counts and scores by round."""
        return self._sweep(scenario, options)(None)

    def start(self, scenario: File = None, **options: Any) -> Running[Run]:
        """Begin a sweep and return at once. Bad input is refused here."""
        with self._heeding_cancel():
            return Running(self._sweep(scenario, options), Run)

    def cancel(self) -> None:
        """Stop the run in hand, and any that wait their turn. The workers stay."""
        self._cancellations += 1

    def close(self) -> None:
        """Cancel, and end the workers."""
        self._is_closed = True
        self.cancel()
        with self._in_use:
            _close_all(self._started)

    def _sweep(self, scenario: File, options: dict[str, Any]) -> Callable[[Watcher | None], Run]:
        """Bad input is refused at once, and the games are played when the result is called."""
        if not isinstance(details := options.pop("details", True), bool):
            raise BadInput(f"details: {quoted(details)} is not True or False.")
        take_runner(options := options | {"runner": self})
        call = Call("sweep", scenario, options)
        plan, turn = plan_sweep(call.request), driving(call.request.scenario, self, call.progress)
        for cell in () if details else plan.manifest.cells:
            cell.detail_deals = 0

        def play(watcher: Watcher | None) -> Run:
            if call.out:
                return call.run(
                    lambda d, out: d.run(plan, out, announce=True, watcher=watcher), turn
                )
            return call.run_in_memory(lambda d: d.run_in_memory(plan, watcher=watcher), turn)

        return play

    @contextmanager
    def _heeding_cancel(self) -> Iterator[None]:
        if self._is_closed:
            raise BadInput("This runner has been closed. Make a new one.")
        before = self._cancellations
        with cancelled_when(lambda: self._cancellations != before):
            yield

    @contextmanager
    def driver(
        self, progress: Progress | None = None, earlier: Driver | None = None
    ) -> Iterator[Driver]:
        """Waits its turn. An `earlier` one goes on, with all that it has compiled and warned of."""
        driver = earlier or Driver(self._workers, self.scheduler, self.jobs)
        with self._heeding_cancel():
            while not self._in_use.acquire(timeout=TICK_SECONDS):
                stop_if_cancelled()
            try:
                driver.progress = progress or Progress()
                stop_if_cancelled()
                yield driver
            except RunFailed:
                _close_all(self._started)  # One may be caught in an endless loop.
                raise
            finally:
                driver.progress.end()
                if any(each.is_spoilt for each in self._started):
                    _close_all(self._started)
                self._in_use.release()

    def _workers(self) -> Workers:
        """They start when they are first needed."""
        if not self._started:
            address = self.scheduler
            self._started.append(ClusterWorkers(address) if address else LocalWorkers(self.jobs))
        return self._started[0]


def take_runner(options: dict[str, Any]) -> Runner | None:
    runner = options.pop("runner", None)
    if runner is not None and not isinstance(runner, Runner):
        raise BadInput(f"runner: {quoted(runner)} is not a balance.Runner.")
    for key in ("jobs", "scheduler") if runner else ():
        if options.get(key) not in (None, getattr(runner, key)):
            raise BadInput(f"A runner has its own workers. Give {key} to balance.Runner instead.")
    return runner


@contextmanager
def driving(scenario: Scenario, warm: Runner | None, progress: Progress | None) -> Iterator[Driver]:
    """On the warm workers if there are any, and else on some that end with this call."""
    own = nullcontext(warm) if warm else Runner(scenario.jobs, scenario.scheduler)
    with own as runner, runner.driver(progress) as driver:
        for key in ("jobs", "scheduler"):
            if getattr(scenario, key) not in (None, getattr(runner, key)):
                driver.warn(f"The scenario's {key} is not used, as the runner has its own workers.")
        yield driver


def run_study(name: str, scenario: File, options: dict[str, Any]) -> Run:
    warm, call = take_runner(options), Call(name, scenario, options)
    return call.run(call.prepare(), driving(call.request.scenario, warm, call.progress))
