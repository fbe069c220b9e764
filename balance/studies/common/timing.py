"""Studies that are given minutes: how fast their games go, and how many fit."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from joblib import cpu_count

from balance.errors import BadInput, quoted
from balance.plurals import counted
from balance.runs.cell_spec import CellSpec, LoadedCell
from balance.runs.plan import Plan, TooSmall
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Driver
from balance.studies.common.study import Request

MOST_MINUTES = 24 * 60
_SECONDS_TO_TIME = 0.005
_SECONDS_TO_SUM_A_GAME = 8e-6
_FOR_GAMES, _LEAST_FOR_GAMES = 0.8, 0.25
"""Shares of the time. The rest goes on planning, judging and the report."""


def seconds_in(minutes: Any) -> float:
    if type(minutes) not in (int, float) or not 0 < minutes <= MOST_MINUTES:
        raise BadInput(
            f"--minutes {quoted(minutes)}: give a number above 0, up to {MOST_MINUTES:,}."
        )
    return float(60 * minutes)


def cores_of(driver: Driver) -> int:
    return int(min(driver.jobs or cpu_count(), cpu_count()))


def seconds_a_game(cell_spec: CellSpec) -> float:
    """On one core."""
    loaded = LoadedCell(cell_spec)

    def seconds_for(deals: int) -> float:
        games, began = loaded.orders.schedule(0, deals), time.monotonic()
        loaded.play(games)
        return time.monotonic() - began

    seconds_for(0)  # Prepares the rules.
    idle, deals = seconds_for(0), 1
    while (seconds := seconds_for(deals) - idle) < _SECONDS_TO_TIME:
        deals *= 4
    return seconds / deals / cell_spec.rotations


class Budgeted(Protocol):
    """A study that is ready to play, and that spends a budget of games."""

    plan: Plan
    seconds: float | None

    @property
    def mix(self) -> list[tuple[Plan, float]]:
        """Who plays its games: plans with those bots, each with its share."""

    def __call__(self, driver: Driver, out: Path) -> Results: ...


class _Timed:
    def __init__(self, prepare: Callable[[Request], Budgeted], request: Request, seconds: float):
        self._prepare, self._request, self._usual = prepare, request, prepare(request)
        self.plan, self._seconds = self._usual.plan, seconds
        self.seconds: float | None = seconds

    def __call__(self, driver: Driver, out: Path) -> Results:
        request, a_game = self._request, _SECONDS_TO_SUM_A_GAME
        for plan, share in self._usual.mix:
            driver.prepare(plan)
            each = [*map(seconds_a_game, plan.cell_specs)]
            a_game += share * sum(each) / len(each) / cores_of(driver)
        left = _FOR_GAMES * self._seconds - driver.fresh_players.seconds
        budget = max(int(max(left, _LEAST_FOR_GAMES * self._seconds) / a_game), 1)
        while True:
            try:
                scenario = request.scenario.with_changes(budget=budget)
                study = self._prepare(replace(request, scenario=scenario))
                driver.progress.foresee(budget * a_game / _FOR_GAMES, budget)
                return study(driver, out)
            except TooSmall as refusal:
                budget = max(refusal.least, budget) + max(driver.games_spent, 1)
                driver.progress.note(f"It needs longer, for at least {counted(budget, 'game')}.")


def by_the_clock(prepare: Callable[..., Budgeted]) -> Callable[..., Budgeted | _Timed]:
    """Given `minutes`, its budget is the games that fit, or else the fewest that it can use."""

    def prepared(request: Request, minutes: Any = None, **own: Any) -> Budgeted | _Timed:
        if minutes is None:
            return prepare(request, **own)
        if request.given.get("budget") is not None:
            raise BadInput("Give --minutes or --budget, not both.")
        unsized = replace(request, scenario=request.scenario.with_changes(budget=None))
        return _Timed(lambda each: prepare(each, **own), unsized, seconds_in(minutes))

    return prepared
