"""The cells of a tournament."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from balance.errors import BadInput
from balance.notation import read_count
from balance.players.finding import LEARNED, SEARCH, Catalogue
from balance.players.strategies import Strategy
from balance.runs.plan import Plan, cut_short
from balance.runs.scenario import DEFAULT_GAMES, Variant
from balance.runs.storage.manifest import REORDERED_FORMAT
from balance.runs.storage.store import check_destination
from balance.studies.common.study import Play, Request, Study
from balance.studies.tournament import COMMAND
from balance.studies.tournament.page import tournament_document, tournament_json
from balance.studies.tournament.result import Entrants, steps_of

DEFAULT_BUDGET = 2_000_000
LADDER_BUDGETS = (20, 80)
_NOVICE_MISTAKES = 0.15
_SEARCH_SLOWDOWN, _FEWEST_SEARCH_GAMES = 500, 20


def _entrants(catalogue: Catalogue, out: str | None) -> set[str]:
    """A stored tournament goes on without a learned player that it began without."""
    names = {found.name for found in catalogue.files if found is not SEARCH}
    if out and (stored := check_destination(Path(out))) and stored.command == COMMAND.name:
        began_with = Entrants.of(stored, Path(out))
        names -= {LEARNED} - {*began_with.field, *began_with.ladder}
    return names


def _ladder(names: set[str], best: str, budgets: Sequence[int]) -> list[str]:
    novice = [f"novice={best}:mistakes={_NOVICE_MISTAKES}"] if best != "random" else []
    named = [name for name in ("greedy", "expert", LEARNED) if name in names]
    return ["random", *novice, *named, *(f"search:budget={budget}" for budget in budgets)]


def _plan(request: Request, ladder: Sequence[int] | None, search_n: int | None) -> Plan:
    """`ladder` has the search budgets, or is None for no ladder."""
    scenario, resolver = request.scenario, request.resolver
    game, catalogue, players = resolver.game, resolver.catalogue, resolver.players
    if game.outcome == "together":
        raise BadInput(
            f"{game.title} is won together, so it has no tournament. To compare strategies, use "
            "balance sweep --vary strategy=A,B."
        )
    names, peeks = _entrants(catalogue, scenario.out), bool(ladder) and not game.can_be_searched
    ladder = () if peeks else ladder
    field = [resolver.strategy(spec) for spec in scenario.strategies or sorted(names)]
    rungs = (
        [resolver.strategy(spec) for spec in _ladder(names, catalogue.default, ladder)]
        if ladder is not None
        else []
    )
    if players < 2 or len({each.label for each in field}) < max(len(field), 1 if rungs else 2):
        raise BadInput(
            "A tournament needs two or more seats, and two or more strategies, all different."
        )

    every_way = players > 2
    if every_way:
        field.sort(key=lambda each: each.label)

    def lineup(first: Strategy, second: Strategy) -> Variant:
        return Variant(strategies=[(first, second)[seat % 2].spec for seat in range(players)])

    by_label = {each.label: each for each in rungs}
    pairs = [
        *itertools.combinations(field, 2),
        *((by_label[lower], by_label[upper]) for lower, upper in steps_of(list(by_label))),
        *zip(rungs, rungs, strict=True),
        # What a strategy earns depends on the company, its own included.
        *((each, each) for each in field if game.outcome == "payoff"),
    ]
    unique = {frozenset((a.label, b.label)): (a, b) for a, b in reversed(pairs)}
    matches = list(reversed(unique.values()))
    if every_way and players % 2:
        # The first of a pair holds the odd seat, so each has its turn at being first.
        matches = [way for a, b in matches for way in ((a, b), (b, a))]
    variants = {f"{a.label} v {b.label}": lineup(a, b) for a, b in matches}
    games = scenario.n or DEFAULT_GAMES
    if scenario.budget or not scenario.n:
        games = min(games, max((scenario.budget or DEFAULT_BUDGET) // len(variants), 1))
    plan = request.plan(
        scenario.with_changes(variants=variants, strategies=None, players=None, n=games)
    )
    # Separate deals make the pairs independent, which the ratings' intervals assume.
    plan.without_extras().on_separate_deals()
    for cell, cell_spec in zip(plan.manifest.cells, plan.cell_specs, strict=True):
        if any(
            each.plays_games_out and (search_n or each not in field) for each in cell_spec.lineup
        ):
            plan.resize(
                cell.cell,
                search_n or max(games // _SEARCH_SLOWDOWN, min(games, _FEWEST_SEARCH_GAMES)),
            )
    if scenario.budget:
        wanted = plan.games
        plan.fit(scenario.budget)
        asked = scenario.n and games < scenario.n
        if asked or (search_n and plan.games + plan.games_a_deal < wanted):
            most = max(cell.deals * cell.rotations for cell in plan.manifest.cells)
            plan.warnings.append(cut_short("--n" if asked else "--search-n", scenario.budget, most))
    plan.manifest.format = plan.manifest.needs_format(REORDERED_FORMAT if every_way else 1)
    if peeks:
        plan.warnings.append(
            f"search is left out, because {game.title} has neither a redeal nor "
            "nothing_hidden=True, so it could win by peeking."
        )
    Entrants(field=[each.label for each in field], ladder=[*by_label]).store_in(plan.manifest)
    return plan


def _prepare(
    request: Request,
    ladder: bool | None = None,
    search_budgets: Sequence[int] | None = None,
    search_n: object = None,
) -> Play:
    by_default = not request.scenario.strategies or search_budgets is not None
    rungs = LADDER_BUDGETS if search_budgets is None else sorted({*search_budgets})
    games = None if search_n is None else read_count(search_n, "--search-n")
    plan = _plan(request, rungs if (by_default if ladder is None else ladder) else None, games)
    return lambda driver, out: driver.run(plan, out, announce=True)


STUDY = Study(Entrants, _prepare, tournament_document, tournament_json)
