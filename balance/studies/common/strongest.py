"""Who gives the verdicts when the designer names nobody: the strongest player to be had."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from balance.errors import BadInput, RunFailed
from balance.players.finding import LEARNED, TAUGHT, Catalogue
from balance.players.learned.strategy import Learned
from balance.runs.plan import Plan
from balance.runs.scenario import Variant
from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.metrics.results import Results
from balance.stats.verdicts.standings import gap_between
from balance.studies.common.driver import Driver
from balance.studies.common.study import Play, Request
from balance.studies.common.trials import SCRATCH_SEEDS

_SLOWNESS, _BUDGET_AN_N = 4, 200
_MOST_CHALLENGERS, _DEALS_A_MATCH = 4, 500


class Judged(Protocol):
    """A study that is ready to play."""

    plan: Plan
    seconds: float | None
    """The longest that it may take, if it goes by time."""

    def __call__(self, driver: Driver, out: Path) -> Results: ...


def slowness_of(plan: Plan) -> int:
    """A study plays so many times fewer games by default, if a learned player has to play them."""
    habits = (each.habit for cell_spec in plan.cell_specs for each in cell_spec.lineup)
    return _SLOWNESS if any(isinstance(each, Learned) for each in habits) else 1


def learner_in(catalogue: Catalogue) -> str:
    """The game's own learned player, or else the one that is taught when it is needed."""
    return LEARNED if any(each.name == LEARNED for each in catalogue.files) else TAUGHT


def _lead(request: Request, driver: Driver, plan: Plan, challenger: str, champion: str) -> Estimate:
    """Of one challenger among champions, or of a table of them where nobody has a rival."""
    first, scenario = plan.manifest.cells[0], request.scenario
    lineups = [[challenger], [champion]]
    lineups = [first.sides.lineup(challenger, champion)] if first.sides.have_rivals else lineups
    match = request.plan(
        scenario.with_changes(seed=scenario.seed + SCRATCH_SEEDS, precision=None),
        combinations=[(first.players, None, Variant(), {"strategy": each}) for each in lineups],
    ).without_extras()
    for cell in match.manifest.cells:
        match.resize(cell.cell, _DEALS_A_MATCH * cell.rotations)
    own, *other = driver.run_in_memory(match, f"{challenger} against {champion}").cells
    figure = first.seat_figure(0)
    return gap_between(own[figure], other[0][figure]) if other else own.label_edge(challenger)


def _challengers(request: Request, learner: str) -> list[str]:
    """A shipped learned player is known to beat the other shipped ones."""
    catalogue = request.resolver.catalogue
    own = [each.name for each in catalogue.files if not each.shipped and each.name != learner]
    is_shipped = learner == LEARNED and catalogue.find(LEARNED).shipped
    usual = [] if is_shipped or learner == TAUGHT else [catalogue.default]
    return [name for name in dict.fromkeys(own + usual) if name != "random"][:_MOST_CHALLENGERS]


def _strongest(request: Request, driver: Driver, plan: Plan, champion: str) -> str:
    for challenger in _challengers(request, champion):
        try:
            lead = _lead(request, driver, plan, challenger, champion)
        except (BadInput, RunFailed) as failure:
            # Nobody asked for it, and it may be meant for another game or deck.
            cause = str(failure).splitlines()[0]
            driver.progress.note(f"{challenger} is left out, as it cannot play: {cause}")
            continue
        if (lead.value or 0) > Z * (lead.error or 0) and lead.error:
            driver.progress.note(f"{challenger} beats {champion}, so it gives the verdicts.")
            champion = challenger
    return champion


def by_the_strongest(prepare: Callable[..., Judged]) -> Callable[..., Play]:
    """Bad input is still refused before anyone is taught."""

    def prepared(request: Request, **own: Any) -> Play:
        is_open = not request.scenario.names_strategies
        learner = learner_in(request.resolver.catalogue) * is_open
        study = prepare(replace(request, judge=learner), **own)

        def play(driver: Driver, out: Path) -> Results:
            budget, games = request.scenario.budget, request.scenario.n
            driver.fresh_players.allow(study.seconds, budget or (games and games * _BUDGET_AN_N))
            if not is_open or not _challengers(request, learner):
                return study(driver, out)
            driver.prepare(study.plan)
            judge = _strongest(request, driver, study.plan, learner)
            other = study if judge == learner else prepare(replace(request, judge=judge), **own)
            return other(driver, out)

        return play

    return prepared
