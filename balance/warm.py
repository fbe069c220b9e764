"""`balance.Runner`: workers that stay warm from one call to the next."""

import threading
from collections.abc import Callable
from typing import Any

from balance.calls import Call, File, Study
from balance.engine.background import cancelled_when, in_background, result_of, ticks_until
from balance.errors import BadInput, Cancelled, quoted
from balance.report.answer import Run
from balance.runs.live_tally import LiveTally
from balance.runs.planning import Plan, make_plan
from balance.runs.pool import WorkerPool
from balance.runs.running import Watcher
from balance.runs.scenario import Scenario


def _sweep(
    scenario: File, options: dict[str, Any], watcher: Watcher | None = None
) -> Callable[[], Run]:
    """Bad input is refused at once, and the games are played when the result is called."""
    details, plans = options.pop("details", True), list[Plan]()
    if not isinstance(details, bool):
        raise BadInput(f"details: {quoted(details)} is not True or False.")

    def prepare(resolved: Scenario, line: str) -> Study:
        plans.append(plan := make_plan(resolved, "sweep", line))
        for cell in () if details else plan.manifest.cells:
            cell.detail_deals = 0
        return lambda runner, out: runner.run(plan, out, announce=True, watcher=watcher)

    call = Call("sweep", scenario, options, prepare)
    if call.out:
        return call.run
    return lambda: call.run_in_memory(lambda each: each.run_in_memory(plans[0], watcher=watcher))


class Running:
    """A sweep that is being played in the background."""

    def __init__(self, scenario: File, options: dict[str, Any]) -> None:
        self._tallies: list[LiveTally] = []
        self._cancelled = threading.Event()
        play = _sweep(scenario, options, self._tallies.append)
        with cancelled_when(self._cancelled.is_set):
            self._outcome, _ = in_background(play)

    @property
    def done(self) -> bool:
        """Whether it has finished, failed or been cancelled."""
        return self._outcome.done()

    def so_far(self) -> Run | None:
        """The figures of the deals played up to now, or None before the first. A failure raises."""
        if self.done and not isinstance(self._outcome.exception(), Cancelled):
            return self.result()
        results = self._tallies[0].so_far() if self._tallies else None
        return Run(results) if results and any(cell.deals for cell in results.cells) else None

    def result(self) -> Run:
        """Wait for the end. After `cancel`, this raises `balance.Cancelled`."""
        return result_of(self._outcome)

    def cancel(self) -> None:
        """Stop it, and return once it has stopped. `so_far` still has what was played."""
        self._cancelled.set()
        for _ in ticks_until(self._outcome):
            pass


class Runner(WorkerPool):
    """Keeps its workers, and all that they have loaded, until it is closed.

    Any function that plays takes it as `runner=`. Its own `sweep` and `start` stay in memory,
    unless they are given `out`. Runs take turns.
    """

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        Scenario.checked({"game": "", "jobs": jobs, "scheduler": scheduler})
        super().__init__(jobs, scheduler)

    def sweep(self, scenario: File = None, **options: Any) -> Run:
        """As `balance.sweep`. `details=False` leaves out card counts and scores by round."""
        return _sweep(scenario, options | {"runner": self})()

    def start(self, scenario: File = None, **options: Any) -> Running:
        """Begin a sweep and return at once. Bad input is refused here."""
        with self.heeding_cancel():
            return Running(scenario, options | {"runner": self})
