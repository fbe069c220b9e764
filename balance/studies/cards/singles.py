"""What each card is worth, and then a fair value for each that is out of line."""

from pathlib import Path

from balance.plurals import counted
from balance.runs.plan import Plan
from balance.runs.planning import combinations_of
from balance.stats.estimators.sizes import FEWEST_DEALS, Verdict
from balance.stats.metrics.results import Results
from balance.stats.verdicts.choices import CHOICE
from balance.stats.verdicts.evidence import judge_in
from balance.stats.verdicts.standings import STRONG, WEAK, peers_in, standing_of
from balance.studies.cards.result import CardsResult
from balance.studies.common.card_experiments import add_card_study, fit_budget
from balance.studies.common.card_numbers import card_numbers_in
from balance.studies.common.driver import Driver
from balance.studies.common.fair_values import (
    FINAL_SHARES,
    SEARCH_ROUNDS,
    fair_values,
    searches_for,
)
from balance.studies.common.stopping import on_stop
from balance.studies.common.strongest import slowness_of
from balance.studies.common.study import Request
from balance.studies.common.trials import Trials

_USUAL_GAMES = 3_000_000
_FEWEST_TRIED, _MOST_DEALS = 100, 100_000
_MOST_CHOICE_DEALS = 10_000
"""A step in a price is worth far more than these leave in doubt."""


def _out_of_line(results: Results) -> list[str]:
    cell, names = results.cells[0], list[str]()
    for peers in peers_in(results.manifest.game):
        if cards := peers.measured(cell, figure := peers.worth(cell)):
            standing = standing_of(cell, cards, figure)
            judged = ((n, judge_in(cell, gap, len(cards))) for n, gap in standing.gaps.items())
            far = [name for name, each in judged if each.verdict is Verdict.MATTERS]
            names += standing.named(STRONG) + standing.named(WEAK) if figure == CHOICE else far
        names += (card.name for card in peers.out_of_reach(cell))
    return names


class CardStudy:
    seconds: float | None = None

    def __init__(self, request: Request) -> None:
        self.plan = plan = request.plan()
        self.scenario = scenario = request.scenario
        self.trials = Trials(request, [next(combinations_of(scenario))])
        asked = ["ban"] * scenario.ban + ["removal"] * scenario.removal
        add_card_study(plan, scenario.only, ["worth", "gift", "pick", *asked])
        self.tunables = card_numbers_in(plan, plan.manifest.cells[0].studied, every_column=True)
        budget, self._slowness = scenario.budget, slowness_of(plan)
        plain = sum(cell.deals * cell.rotations for cell in plan.manifest.cells) * bool(scenario.n)
        least = plain + FEWEST_DEALS * plan.games_a_deal
        if budget and self.tunables and (share := 2 * budget // 3) >= least:
            scenario = scenario.with_changes(budget=share)
        fit_budget(plan, scenario, self._slowness)

    @property
    def mix(self) -> list[tuple[Plan, float]]:
        return [(self.plan, 1)]

    def __call__(self, driver: Driver, out: Path) -> Results:
        results, scenario = (
            driver.run(self.plan, out, "Trying each card", announce=True),
            self.scenario,
        )
        searches = searches_for(self.plan, results.cells[0], self.tunables, _out_of_line(results))
        games, rounds = self.plan.games, SEARCH_ROUNDS + FINAL_SHARES
        budget = games // 2 if scenario.n else _USUAL_GAMES // self._slowness
        budget = scenario.budget - max(games, driver.games_spent) if scenario.budget else budget
        a_round = sum(each.games_a_deal for each in searches) * results.cells[0].info.rotations
        most = _MOST_CHOICE_DEALS if all(e.figure == CHOICE for e in searches) else _MOST_DEALS
        deals = min(budget // max(a_round * rounds, 1), most)
        if searches and deals < _FEWEST_TRIED:
            driver.warn("There are too few games to look for fair values. Raise --n or --budget.")
        elif searches:
            cards = counted(sum(len(each.tunable.cards) for each in searches), "card")
            most = deals * a_round * rounds
            driver.progress.note(f"Playing up to {most:,} more to find fair values for {cards}.")
            results.manifest.is_partial = True
            results.store.save_manifest()
            kept = f"What each card is worth is kept in {out}, with no fair values."
            with on_stop(lambda: kept):
                found = fair_values(driver, self.trials, searches, deals)
            CardsResult(fair=found).store_in(results.manifest)
            results.manifest.is_partial = False
            results.store.save_manifest()
        return results
