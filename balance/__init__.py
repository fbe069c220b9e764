"""Is your tabletop game fair, and what should change if it is not?

A function's keywords are its command's flags and the keys of a scenario, which they override.
"""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.errors import BadInput, Cancelled, RunFailed
from balance.players.decorator import strategy
from balance.version import __version__

if TYPE_CHECKING:
    from balance.api.check import check
    from balance.api.run import Run
    from balance.api.runner import Runner
    from balance.studies.compare.run import compare
    from balance.studies.play.position import Position, start
    from balance.testing import assert_balanced

__all__ = [
    "BadInput",
    "Cancelled",
    "Position",
    "RunFailed",
    "Runner",
    "__version__",
    "assert_balanced",
    "cards",
    "check",
    "compare",
    "learn",
    "load",
    "rebalance",
    "review",
    "start",
    "strategy",
    "suggest",
    "sweep",
    "tournament",
    "tune",
]
_MODULES = {
    "Position": "studies.play.position",
    "Runner": "api.runner",
    "assert_balanced": "testing",
    "check": "api.check",
    "compare": "studies.compare.run",
    "start": "studies.play.position",
}
_File = str | Path | None


def __getattr__(name: str) -> Any:
    """The numerical libraries take seconds to import, so they wait until they are needed."""
    if name not in _MODULES:
        raise AttributeError(f"module 'balance' has no attribute {name!r}")
    return getattr(importlib.import_module(f"balance.{_MODULES[name]}"), name)


def _study(name: str, scenario: _File, /, **options: Any) -> "Run":
    from balance.api.runner import run_study

    return run_study(name, scenario, options)


def load(run: str | Path) -> "Run":
    """Open a stored run. Nothing is played, and no code in it is run."""
    from balance.api.run import Run

    return Run.load(run)


def sweep(scenario: _File = None, **options: Any) -> "Run":
    """Play games and measure them: `sweep(game=NAME, n=1e5, strategies=["greedy", "expert"])`.

    A strategy may also be a function. `report=True`, or a path, writes the HTML report.
    """
    return _study("sweep", scenario, **options)


def review(scenario: _File = None, *, minutes: float | None = None, **options: Any) -> "Run":
    """Play every player count at several levels of skill, and list the problems, worst first."""
    return _study("review", scenario, minutes=minutes, **options)


def cards(scenario: _File = None, **options: Any) -> "Run":
    """Find the worth and the fair value of each card, or of those picked by `only`.

    With `pairs=True`, find instead the two that are worth most, or least, together.
    """
    return _study("cards", scenario, **options)


def rebalance(scenario: _File = None, *, write: _File = None, **options: Any) -> "Run":
    """Edit prices and payouts until cards are level with their peers, and `write` the sheets."""
    return _study("rebalance", scenario, write=write, **options)


def suggest(scenario: _File = None, **options: Any) -> "Run":
    """Find the smallest edits in `search` that meet the goals in `expect`."""
    return _study("suggest", scenario, **options)


def tournament(
    scenario: _File = None,
    *,
    ladder: bool | None = None,
    search_budgets: Sequence[int] | None = None,
    search_n: object = None,
    **options: Any,
) -> "Run":
    """Every strategy against every other. The ladder is played unless strategies are named."""
    options |= {"ladder": ladder, "search_budgets": search_budgets, "search_n": search_n}
    return _study("tournament", scenario, **options)


def tune(scenario: _File = None, *, write: _File = None, **options: Any) -> "Run":
    """Optimise the first strategy's parameters against the second, and write a strategy file."""
    return _study("tune", scenario, write=write, **options)


def learn(
    scenario: _File = None,
    *,
    against: object = None,
    minutes: float | None = None,
    write: _File = None,
    **options: Any,
) -> "Run":
    """Train a player on top of a strategy, by self-play or `against` another, and write it."""
    return _study("learn", scenario, against=against, minutes=minutes, write=write, **options)
