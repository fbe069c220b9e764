"""A few games by a stronger bot, where a sweep was left to the game's usual one."""

import time
from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from balance.errors import BadInput
from balance.runs.plan import Plan
from balance.runs.planning import combinations_of
from balance.runs.storage.manifest import CellInfo
from balance.runs.storage.memory_store import MemoryStore
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Driver, StoppingRule
from balance.studies.common.strongest import learner_in
from balance.studies.common.study import Request, Result, Stored, StoredEstimate

_SHARE_OF_GAMES, _SHARE_OF_TIME = 1 / 40, 1 / 5
"""A learned player takes about eight times as long over a game."""
_FIRST_LOOK, _FEWEST_GAMES, _TO_CATCH_UP, _MOST_CELLS = 1024, 1000, 25_000, 8


class Opinion(Stored):
    cell: int = Field(ge=0)
    label: str
    games: int
    figures: dict[str, StoredEstimate]


class Swept(Result):
    opinions: list[Opinion] = Field(default_factory=list)

    def fits(self, cells: Sequence[CellInfo]) -> bool:
        return all(each.cell < len(cells) for each in self.opinions)


def figures_of(cell: CellInfo) -> list[str]:
    seats = (cell.seat_figure(side[0]) for side in cell.sides.each)
    return [*dict.fromkeys(seats), "turns", *["tie"] * cell.sides.is_contest]


def _worth_playing(request: Request, plan: Plan) -> list[int]:
    """The cells in which the stronger bot is ready to play, or that leave it time to get ready."""
    cells = range(min(len(plan.cell_specs), _MOST_CELLS))
    games = [plan.manifest.cells[cell].deals * _SHARE_OF_GAMES for cell in cells]
    if max(games) < _FEWEST_GAMES:
        return []
    its = request.plan(combinations=[*combinations_of(request.scenario)][: len(cells)])
    if pupils := [each for each in its.learners if each.is_untaught]:
        from balance.training.teaching import is_taught

        first = its.cell_specs[0]
        alike = [
            c
            for c in cells
            if (its.cell_specs[c].settings, its.cell_specs[c].sheets)
            == (first.settings, first.sheets)
        ]
        return alike if is_taught(pupils[0], [its.cell_specs[cell] for cell in alike]) else []
    is_stale = [
        any(p.changes_in(its.cell_specs[c].source, its.setups[c]) for p in its.learners)
        for c in cells
    ]
    return [c for c in cells if games[c] >= (_TO_CATCH_UP if is_stale[c] else _FEWEST_GAMES)]


def _looks(most: list[int], seconds: float) -> StoppingRule[Results]:
    """The first look also loads the player, which is not counted."""
    size, spent = _FIRST_LOOK, 0.0
    results = yield [min(size, each) for each in most]
    while size < max(most) and 2 * spent <= seconds:
        size, began = 2 * size, time.monotonic()
        results = yield [min(size, each) for each in most]
        spent += time.monotonic() - began
    return results


def second_opinions(request: Request, plan: Plan, driver: Driver) -> list[Opinion]:
    scenario, catalogue = request.scenario, request.resolver.catalogue
    if scenario.names_strategies or not scenario.report:
        return []
    seconds = _SHARE_OF_TIME * (time.monotonic() - request.began)
    stronger = replace(request, judge=learner_in(catalogue))
    try:
        cells = _worth_playing(stronger, plan)
    except BadInput:  # Nobody asked for that bot, so its faults are no concern of this sweep.
        return []
    if not cells:
        return []
    combinations = [*combinations_of(scenario)]
    its = stronger.plan(
        scenario.with_changes(precision=None), combinations=[combinations[c] for c in cells]
    )
    most = [int(plan.manifest.cells[cell].deals * _SHARE_OF_GAMES) for cell in cells]
    for cell, games in zip(its.manifest.cells, most, strict=True):
        cell.deals = games
    driver.fresh_players.allow(None, budget=1)  # Any that is already taught will do.
    store, title = MemoryStore(its.without_extras().manifest), f"Asking {stronger.judge}"
    results = driver.run_until(its, store, _looks(most, seconds), title)
    return [
        Opinion(
            cell=cell,
            label=stronger.judge,
            games=own.games,
            figures={name: own[name] for name in figures_of(own.info)},
        )
        for cell, own in zip(cells, results.cells, strict=True)
    ]
