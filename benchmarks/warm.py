"""A runner that stays warm: from an edit to its figures, and from cancelling to quiet."""

import itertools
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from balance import Runner
from benchmarks.figures import Figure
from benchmarks.measuring import Bench, in_turns, loaded, on_one_core, process_seconds, schedule

_SEARCH = "search:budget=1000000,rollout=random"
_ENDLESS: dict[str, dict[str, Any]] = {
    "many short games": {"game": "farmers", "n": 9e5},
    "one long search": {"game": "pig", "strategy": _SEARCH},
}
_SECONDS_TO_START_WORKERS = 4


def after_an_edit(bench: Bench) -> Iterator[Figure]:
    games, cell, edits = bench.count(1e4), loaded("farmers", "expert"), itertools.count()

    def sweep() -> None:
        # No two sheets are alike, so nothing that was read before can be used again.
        number = next(edits)
        edit = {"card.Corn.cost": 1 + number % 2, "card.Corn.source": f"edit {number}"}
        runner.sweep(game="farmers", n=games, set=edit).metrics()

    with on_one_core(), Runner(jobs=1) as runner:
        sweep()
        bare, whole = in_turns(
            partial(process_seconds, cell.play, schedule(games)),
            partial(process_seconds, sweep),
            rounds=15,
        )
    yield Figure("a changed card to figures on 10,000 games: seconds", whole)
    yield Figure("  over the bare loop", whole / bare, at_most=2.5)


def _seconds_to_cancel(runner: Runner, options: dict[str, Any], after: float) -> float:
    running = runner.start(**options)
    time.sleep(after)
    began = time.perf_counter()
    running.cancel()
    # The workers are free only once another run can use them.
    runner.sweep(game="pig", n=1, details=False)
    return time.perf_counter() - began


def cancelling(_bench: Bench) -> Iterator[Figure]:
    loaded("pig", "expert", _SEARCH)
    with Runner(jobs=2) as runner:
        for what, options in _ENDLESS.items():
            _seconds_to_cancel(runner, options, _SECONDS_TO_START_WORKERS)
            slowest = max(_seconds_to_cancel(runner, options, 0.3 + 0.1 * n) for n in range(5))
            yield Figure(f"cancelling {what}, at worst: seconds", slowest, at_most=0.5)
