"""Tries a cure for each of a review's worst problems, so that only those that work are offered."""

from collections.abc import Iterator
from typing import Any

from balance.errors import BadInput
from balance.runs.plan import Plan
from balance.stats.estimators.intervals import Z
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.marks import CARD_KINDS, widest_seat_gap
from balance.stats.verdicts.standings import peers_of
from balance.studies.common.card_numbers import card_numbers_in
from balance.studies.common.driver import Driver
from balance.studies.common.fair_values import (
    FINAL_SHARES,
    SEARCH_ROUNDS,
    fair_values,
    searches_for,
)
from balance.studies.common.trials import Trial, Trials
from balance.studies.common.value_search import SIDE_EFFECTS, FairValue
from balance.studies.review.result import HeadStart, ReviewAssessment

_CARDS_A_PROBLEM, _MOST_CARDS = 4, 10
_FEWEST_DEALS, _MOST_DEALS = 200, 20_000
_MOST_CHOICE_DEALS = 3000


def fair_values_for(
    assessment: ReviewAssessment, plan: Plan, driver: Driver, trials: Trials, games: float
) -> list[FairValue]:
    """For the first cards of each problem that the main players have at the usual table."""
    searches, usual = [], assessment.cells[0].info
    for mark in (problem.worst for problem in assessment.problems()):
        info = mark.cell.info
        if mark.kind in CARD_KINDS and (info.players, info.labels) == (usual.players, usual.labels):
            groups = {card.name: card.group for card in info.cards}
            peers = peers_of(plan.manifest.game, mark.first_card)
            by_worth = {
                m.cards[0] for m in assessment.of_each_card(mark.cell) if m.figure != "dead_rate"
            }
            alike = [name for name in mark.cards if groups[name] in peers.groups]
            names = [name for name in alike[:_CARDS_A_PROBLEM] if name in by_worth]
            numbers = [n for n, card in enumerate(info.cards, 1) if card.name in names]
            tunables = card_numbers_in(plan, numbers, every_column=True)
            found = searches_for(plan, mark.cell, tunables, names)
            searches += sorted(found, key=lambda each: names.index(each.card.name))
    searches = searches[:_MOST_CARDS]
    a_deal = sum(each.games_a_deal for each in searches) * (SEARCH_ROUNDS + FINAL_SHARES)
    most = _MOST_CHOICE_DEALS if all(each.games_a_deal > 1 for each in searches) else _MOST_DEALS
    deals = int(min(games / max(a_deal, 1), most))
    return (
        fair_values(driver, trials, searches, deals) if searches and deals >= _FEWEST_DEALS else []
    )


def _head_starts(plan: Plan, step: int) -> Iterator[dict[str, Any]]:
    """Seat 1 has so many more; or, if the setting's limits forbid it, the others as many fewer."""
    game, setup = plan.game, plan.setups[0]
    assert game.handicap
    first, *others = game.handicap.values(setup)
    for values in ([first + step, *others], [first, *(each - step for each in others)]):
        change = {game.handicap.setting: values}
        try:
            game.make_rules(
                game.make_setup(setup.lineup, dict(setup.settings) | change, setup.cards)
            )
        except BadInput:
            continue
        yield change


def head_start_for(
    assessment: ReviewAssessment, plan: Plan, driver: Driver, trials: Trials, games: float
) -> HeadStart | None:
    """The nearest whole handicap at the usual table, if it takes off at least half of the gap."""
    cell = assessment.cells[0]
    priced: CellResult | None = assessment.priced(cell)
    is_uneven = any(m.kind == "seat" and m.severity.is_flaw for m in assessment.marks[0])
    price = priced["first_player_price"].value if priced and is_uneven else None
    change = price and round(price) and next(_head_starts(plan, -round(price)), None)
    if not change or games < FEWEST_DEALS:
        return None
    trial = Trial(int(min(games, 2 * _MOST_DEALS)), change)
    ((after,),) = trials.play(driver, [trial], "Trying a head start")
    was, left = widest_seat_gap(cell), widest_seat_gap(after)
    if (left.value or 0) + Z * (left.error or 1) > (was.value or 0) / 2:
        return None
    figures = {name: (cell[name], after[name]) for name in SIDE_EFFECTS}
    return HeadStart(set=change, figures=figures)
