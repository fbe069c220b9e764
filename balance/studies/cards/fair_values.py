"""For each card that is out of line, the price or payout that would bring it into line."""

import itertools
import math
from dataclasses import dataclass, field
from pathlib import Path

from balance.plurals import counted
from balance.runs.planning import combinations_of
from balance.runs.storage.blocks import GAMES_A_CARD, PICKS
from balance.runs.storage.manifest import CardInfo
from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.estimators.sizes import FEWEST_DEALS, Verdict
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.evidence import judge_in
from balance.stats.verdicts.standings import (
    FREE_FIGURES,
    PICK,
    Contrasts,
    average_of,
    figure_of,
    gap_between,
    peers_in,
    standing_of,
)
from balance.studies.cards.result import CardsResult, FairValue
from balance.studies.common.card_experiments import add_card_study, fit_budget
from balance.studies.common.card_numbers import CardNumber, card_numbers_in
from balance.studies.common.driver import Driver
from balance.studies.common.stopping import on_stop
from balance.studies.common.study import Request
from balance.studies.common.trials import Trial, Trials

_USUAL_GAMES = 3_000_000
_SEARCH_ROUNDS, _FINAL_SHARES = 4, 2
"""The last measurement gets as many deals as that many rounds of the search."""
_FEWEST_TRIED, _MOST_DEALS = 100, 100_000
_FURTHEST_LEAP = 4


@dataclass
class _Search:
    """For one tunable. Its gaps are from the average of its peers, itself aside."""

    tunable: CardNumber
    card: CardInfo
    figure: str
    others: list[CardInfo]
    usual: Estimate
    gaps: dict[int, Estimate] = field(default_factory=dict)

    @property
    def games_a_deal(self) -> int:
        return 1 if self.figure in FREE_FIGURES else 2 + GAMES_A_CARD[PICKS]

    def trial(self, value: int, deals: int) -> Trial:
        picked = [self.tunable.cards[0].number] if self.figure == PICK else []
        return Trial(deals, self.tunable.edits(value), picked=picked)

    def gap_in(self, cell: CellResult) -> Estimate:
        if self.figure in FREE_FIGURES:
            others = [c for c in self.others if figure_of(cell, c, self.figure).value is not None]
            return Contrasts(cell, self.figure).gap([self.card], others or self.others)
        return gap_between(figure_of(cell, self.card, self.figure), self.usual)

    @property
    def known(self) -> dict[int, float]:
        return {v: gap.value for v, gap in sorted(self.gaps.items()) if gap.value is not None}

    def next_value(self) -> int:
        """Where the gap should be 0. The search is over when that has been tried."""
        tunable, known = self.tunable, self.known
        for (low, below), (high, above) in itertools.pairwise(known.items()):
            if below * above <= 0:
                return tunable.nearest(low + (high - low) * below / ((below - above) or 1))
        start, furthest = known[tunable.today], max(self.gaps, key=lambda v: abs(v - tunable.today))
        way = -tunable.declared.direction if start > 0 else tunable.declared.direction
        if furthest == tunable.today:
            return tunable.neighbour(furthest, way or (1 if furthest < tunable.values[-1] else -1))
        if furthest not in known:  # Nobody could afford it.
            return tunable.nearest((tunable.today + furthest) / 2)
        closed = 1 - known[furthest] / start
        leap = _FURTHEST_LEAP if closed <= 0 and way else 1 / (closed or math.ulp(1))
        leap = min(max(leap, -_FURTHEST_LEAP), _FURTHEST_LEAP)
        return tunable.nearest(tunable.today + (furthest - tunable.today) * leap)

    @property
    def best(self) -> int:
        """The value with the least gap; or the furthest tried, if none comes near closing it."""
        known, today = self.known, self.tunable.today
        if self.tunable.declared.direction and all(
            gap / known[today] > 0.5 for gap in known.values()
        ):
            return max(known, key=lambda value: abs(value - today))
        return min(known, key=lambda value: abs(known[value]))

    def plausible(self, left: Estimate) -> tuple[int, int]:
        """The values between which the gap could be 0, on the line through the nearest two."""
        best, known, tunable = self.best, self.known, self.tunable
        others = sorted(known.keys() - {best}, key=lambda value: abs(value - best))
        if not others or left.value is None or left.error is None:
            return best, best
        slope = (known[others[0]] - left.value) / (others[0] - best) or math.ulp(1)
        ends = (
            tunable.nearest(best - (left.value + side * Z * left.error) / slope) for side in (-1, 1)
        )
        low, _, high = sorted([best, *ends])
        return low, high


class CardStudy:
    """The planned experiments, and then a search for each card that they show to be out of line."""

    def __init__(self, request: Request) -> None:
        self.plan = plan = request.plan()
        self.scenario = scenario = request.scenario
        self.trials = Trials(request, [next(combinations_of(scenario))])
        add_card_study(plan, scenario.only)
        self.tunables = card_numbers_in(plan, plan.manifest.cells[0].studied, every_column=True)
        # A card that is bought has no fair price but next to what its peers offer.
        for cell, peers in itertools.product(plan.manifest.cells, peers_in(plan.manifest.game)):
            if peers.got_by != "drawn" and {*cell.picked} & {*peers.numbers(cell)}:
                cell.picked = sorted({*cell.picked, *peers.numbers(cell)})
        budget = scenario.budget
        plain = sum(cell.deals * cell.rotations for cell in plan.manifest.cells) * bool(scenario.n)
        least = plain + FEWEST_DEALS * plan.games_a_deal
        if budget and self.tunables and (share := 2 * budget // 3) >= least:
            scenario = scenario.with_changes(budget=share)
        fit_budget(plan, scenario)

    def __call__(self, driver: Driver, out: Path) -> Results:
        results, scenario = driver.run(self.plan, out, announce=True), self.scenario
        searches = self._searches(results)
        games = self.plan.games
        budget = games // 2 if scenario.n else _USUAL_GAMES
        budget = scenario.budget - max(games, driver.games_spent) if scenario.budget else budget
        a_round = sum(each.games_a_deal for each in searches) * results.cells[0].info.rotations
        deals = min(budget // max(a_round * (_SEARCH_ROUNDS + _FINAL_SHARES), 1), _MOST_DEALS)
        if searches and deals < _FEWEST_TRIED:
            driver.warn("There are too few games to look for fair values. Raise --n or --budget.")
        elif searches:
            cards = counted(sum(len(each.tunable.cards) for each in searches), "card")
            most = deals * a_round * (_SEARCH_ROUNDS + _FINAL_SHARES)
            driver.progress.note(f"Playing up to {most:,} more to find fair values for {cards}.")
            results.manifest.is_partial = True
            results.store.save_manifest()
            kept = f"What each card is worth is kept in {out}, with no fair values."
            with on_stop(lambda: kept):
                CardsResult(fair=self._search(driver, searches, deals)).store_in(results.manifest)
            results.manifest.is_partial = False
            results.store.save_manifest()
        return results

    def _searches(self, results: Results) -> list[_Search]:
        cell, by_card = results.cells[0], dict[int, list[_Search]]()
        for peers in peers_in(results.manifest.game):
            figure = peers.worth(cell)
            if figure not in (PICK, *FREE_FIGURES):
                continue
            cards = peers.measured(cell, figure)
            gaps = standing_of(cell, cards, figure).gaps
            for tunable in self.tunables:
                own = [cell.info.cards[card.number - 1] for card in tunable.cards]
                gap, others = gaps.get(own[0].name), [c for c in cards if c not in own]
                if gap and others and judge_in(cell, gap, len(cards)).verdict is Verdict.MATTERS:
                    search = _Search(
                        tunable, own[0], figure, others, average_of(cell, others, figure)
                    )
                    search.gaps[tunable.today] = search.gap_in(cell)
                    by_card.setdefault(tunable.cards[0].number, []).append(search)
        # A card's second column is for when its first can go no further the right way.
        return [
            next((each for each in options if each.next_value() != each.tunable.today), options[0])
            for options in by_card.values()
        ]

    def _search(self, driver: Driver, searches: list[_Search], deals: int) -> list[FairValue]:
        def gaps_at(wanted: list[tuple[_Search, int]], deals: int, title: str) -> list[Estimate]:
            cells = self.trials.play(driver, [each.trial(v, deals) for each, v in wanted], title)
            return [each.gap_in(cell) for (each, _), (cell,) in zip(wanted, cells, strict=True)]

        for _ in range(_SEARCH_ROUNDS):
            wanted = [(each, v) for each in searches if (v := each.next_value()) not in each.gaps]
            for (each, value), gap in zip(
                wanted, gaps_at(wanted, deals, "Trying values"), strict=True
            ):
                each.gaps[value] = gap
        # The best of several noisy trials is flattered, so it is measured again.
        wanted = [(each, each.best) for each in searches]
        left = gaps_at(wanted, _FINAL_SHARES * deals, "Measuring on fresh deals")
        return list(map(self._found, searches, left))

    def _found(self, search: _Search, left: Estimate) -> FairValue:
        tunable, setup = search.tunable, self.plan.setups[0]
        known, best = search.known, search.best
        is_crossed = any(gap * known[tunable.today] <= 0 for gap in known.values())
        return FairValue(
            cards=[setup.cards.title(card) for card in tunable.cards],
            column=tunable.column,
            verb=tunable.declared.verb,
            figure=search.figure,
            today=tunable.today,
            value=best,
            plausible=search.plausible(left),
            at_limit=not is_crossed and best in (tunable.values[0], tunable.values[-1]),
            remark=search.card.remark,
            gap=search.gaps[tunable.today],
            left=left,
        )
