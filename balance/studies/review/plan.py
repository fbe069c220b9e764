"""The cells of a review: every player count at each level of skill, and a few experiments."""

from typing import Any

import numpy as np

from balance.errors import BadInput
from balance.kit.state import Milestone
from balance.players.finding import LEARNED, SEARCH, TAUGHT
from balance.players.strategies import read_spec
from balance.runs.cell_spec import LoadedCell
from balance.runs.plan import Plan, add_price
from balance.runs.planning import Combination
from balance.runs.scenario import Variant
from balance.studies.common.card_experiments import chosen_cards
from balance.studies.common.strongest import learner_in
from balance.studies.common.study import Request
from balance.studies.review.result import LUCK_CELL, PICKS_CELL, SKILL_CELL, Review

RANDOM = "random"
_MISTAKES = 0.15
_NONE_STRONGER = (LEARNED, TAUGHT, SEARCH.name)
_DEALS_TO_FIND_SOURCES = 4


def _novice(spec: str) -> list[str]:
    label, is_labelled, name = spec.partition(":")[0].rpartition("=")
    plain = spec.removeprefix(label + is_labelled)
    novice = f"novice={plain}{',' if ':' in plain else ':'}mistakes={_MISTAKES}"
    return [novice] if name != RANDOM and "mistakes" not in spec else []


def _levels(request: Request) -> tuple[list[str], str]:
    """From the weakest up, and the one that the verdicts are for."""
    named, catalogue = request.scenario.strategies or [], request.resolver.catalogue
    if len(named) > 1:
        return named, named[-1]
    if not named:
        weaker = [each for each in [catalogue.default] if each not in (RANDOM, request.judge)]
        return [*_novice([*weaker, request.judge][0]), *weaker, request.judge], request.judge
    name = read_spec(named[0])[1]
    has_stronger = learner_in(catalogue) == LEARNED and name not in (*_NONE_STRONGER, RANDOM)
    return [*_novice(named[0]), named[0], *[LEARNED] * has_stronger], named[0]


def _refusal(request: Request, count: int) -> BadInput | None:
    try:
        request.plan(request.scenario.with_changes(players=[count], strategies=[RANDOM]))
    except BadInput as refusal:
        return refusal
    return None


def plan_review(request: Request) -> Plan:
    scenario, game, usual = request.scenario, request.resolver.game, request.resolver.players
    if len({*(scenario.players or ())}) < len(scenario.players or ()):
        raise BadInput("players lists a number twice.")
    counts = scenario.players or [*range(game.min_players, game.max_players + 1)]
    counts = sorted(counts, key=lambda count: (count != usual, count))
    request.resolver.cards_in(scenario.cards)  # A bad sheet is no fault of any player count.
    try:
        return _plan(request, counts)
    except BadInput:
        # A setting or a small deck may rule out some counts, which nobody asked for.
        refused = {count: why for count in counts if (why := _refusal(request, count))}
        if scenario.players or not 0 < len(refused) < len(counts):
            raise
    plan = _plan(request, [count for count in counts if count not in refused])
    plan.warnings += [f"It is not reviewed with {n} players: {why}" for n, why in refused.items()]
    return plan


def _plan(request: Request, counts: list[int]) -> Plan:
    scenario, game = request.scenario, request.resolver.game
    levels, main = _levels(request)
    usual, plain = counts[0], scenario.with_changes(strategies=None, players=None, precision=None)

    def cell(count: int, name: str | None, *lineup: str) -> Combination:
        varied: dict[str, Any] = {"strategy": lineup[0] if len(lineup) == 1 else [*lineup]}
        return count, name, Variant(), varied

    in_order = sorted(levels, key=lambda level: level != main)
    cells = [cell(count, None, level) for level in in_order for count in counts]
    cells.append(cell(usual, LUCK_CELL, main))
    first = request.plan(plain, combinations=cells[:1])
    valued = chosen_cards(first, first.manifest.cells[0])
    cells += [cell(usual, PICKS_CELL, level) for level in levels[levels.index(main) :] if valued]
    rungs = [RANDOM] * (RANDOM not in levels) + levels
    matches = dict.fromkeys([(main, RANDOM), *zip(rungs[2:], rungs[1:], strict=False)])
    sides = game.sides(usual)
    if sides.have_rivals:
        cells += [cell(usual, SKILL_CELL, *sides.lineup(a, b)) for a, b in matches if a != b]
    elif game.outcome == "together" and RANDOM not in levels:
        cells.append(cell(usual, SKILL_CELL, RANDOM))
    plan = request.plan(plain, combinations=cells)
    plan.manifest.scenario |= {"strategies": scenario.strategies} if scenario.strategies else {}
    if game.handicap and sides.is_contest:
        add_price(plan, LUCK_CELL)
    for each in plan.manifest.cells:
        plan.value(each.cell, valued * (each.variant == PICKS_CELL))
        each.reference_cell = None
        each.detail_deals *= each.variant is None
    labels = [
        plan.manifest.cells[in_order.index(level) * len(counts)].labels[0] for level in levels
    ]
    Review(levels=labels, main=labels[levels.index(main)], searches=[]).store_in(plan.manifest)
    return plan


def add_sources(plan: Plan) -> None:
    """Find which decks and dice the game uses, by watching a few games."""
    cell = next(each for each in plan.manifest.cells if each.variant == LUCK_CELL)
    loaded = LoadedCell(plan.cell_specs[cell.cell])
    log = loaded.play(
        loaded.orders.schedule(0, _DEALS_TO_FIND_SOURCES), logged=True, with_chance=True
    ).log
    dice, decks = (
        np.unique(log[log[:, 0] == e, 1]).tolist() for e in (Milestone.ROLL, Milestone.SHUFFLE)
    )
    usual = {source: f"shuffle {source}" if len(decks) > 1 else "the shuffle" for source in decks}
    names = dict.fromkeys(dice, "the dice") | usual | dict(plan.game.sources)
    for name in dict.fromkeys(names[source] for source in sorted({*dice, *decks})):
        cell.sources[name] = [int(source) for source in names if names[source] == name]
