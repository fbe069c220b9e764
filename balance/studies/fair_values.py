"""For each card that is out of line, the price or payout that would bring it into line."""

import itertools
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from balance.analysis.intervals import Estimate, Z
from balance.analysis.verdicts import FEWEST_DEALS, Verdict
from balance.plurals import counted
from balance.runs.blocks import GAMES_A_CARD, PICKS
from balance.runs.manifest import CardInfo
from balance.runs.planning import Plan, combinations_of
from balance.runs.results import CellResult, Results
from balance.runs.running import PlanRunner
from balance.runs.scenario import Scenario
from balance.runs.stopping import on_stop
from balance.studies.cards import fit_budget
from balance.studies.dials import Dial, dials_in
from balance.studies.evidence import judge_in
from balance.studies.standings import (
    FREE_FIGURES,
    PICK,
    Contrasts,
    average_of,
    figure_of,
    gap_between,
    peers_in,
    standing_of,
)
from balance.studies.trials import Trial, Trials

_USUAL_GAMES = 3_000_000
_SEARCH_ROUNDS, _FINAL_SHARES = 4, 2
"""The last measurement gets as many deals as that many rounds of the search."""
_FEWEST_TRIED, _MOST_DEALS = 100, 100_000
_FURTHEST_LEAP = 4


@dataclass
class _Search:
    """For one dial. Its gaps are from the average of its peers, itself aside."""

    dial: Dial
    card: CardInfo
    figure: str
    others: list[CardInfo]
    usual: Estimate
    gaps: dict[int, Estimate] = field(default_factory=dict)

    @property
    def games_a_deal(self) -> int:
        return 1 if self.figure in FREE_FIGURES else 2 + GAMES_A_CARD[PICKS]

    def trial(self, value: int, deals: int) -> Trial:
        picked = [self.dial.cards[0].number] if self.figure == PICK else []
        return Trial(self.dial.edits(value), deals, picked)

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
        dial, known = self.dial, self.known
        for (low, below), (high, above) in itertools.pairwise(known.items()):
            if below * above <= 0:
                return dial.nearest(low + (high - low) * below / ((below - above) or 1))
        start, furthest = known[dial.today], max(self.gaps, key=lambda v: abs(v - dial.today))
        way = -dial.lever.direction if start > 0 else dial.lever.direction
        if furthest == dial.today:
            return dial.neighbour(furthest, way or (1 if furthest < dial.values[-1] else -1))
        if furthest not in known:  # Nobody could afford it.
            return dial.nearest((dial.today + furthest) / 2)
        closed = 1 - known[furthest] / start
        leap = _FURTHEST_LEAP if closed <= 0 and way else 1 / (closed or math.ulp(1))
        leap = min(max(leap, -_FURTHEST_LEAP), _FURTHEST_LEAP)
        return dial.nearest(dial.today + (furthest - dial.today) * leap)

    @property
    def best(self) -> int:
        """The value with the least gap; or the furthest tried, if none comes near closing it."""
        known, today = self.known, self.dial.today
        if self.dial.lever.direction and all(gap / known[today] > 0.5 for gap in known.values()):
            return max(known, key=lambda value: abs(value - today))
        return min(known, key=lambda value: abs(known[value]))

    def plausible(self, left: Estimate) -> tuple[int, int]:
        """The values between which the gap could be 0, on the line through the nearest two."""
        best, known, dial = self.best, self.known, self.dial
        others = sorted(known.keys() - {best}, key=lambda value: abs(value - best))
        if not others or left.value is None or left.error is None:
            return best, best
        slope = (known[others[0]] - left.value) / (others[0] - best) or math.ulp(1)
        ends = (
            dial.nearest(best - (left.value + side * Z * left.error) / slope) for side in (-1, 1)
        )
        low, _, high = sorted([best, *ends])
        return low, high


class CardStudy:
    """The planned experiments, and then a search for each card that they show to be out of line."""

    def __init__(self, plan: Plan, scenario: Scenario) -> None:
        self.plan, self.scenario = plan, scenario
        self.dials = dials_in(plan, plan.manifest.cells[0].studied, every_lever=True)
        # A card that is bought has no fair price but next to what its peers offer.
        for cell, peers in itertools.product(plan.manifest.cells, peers_in(plan.manifest.game)):
            if peers.got_by != "drawn" and {*cell.picked} & {*peers.numbers(cell)}:
                cell.picked = sorted({*cell.picked, *peers.numbers(cell)})
        budget = scenario.budget
        plain = sum(cell.deals * cell.rotations for cell in plan.manifest.cells) * bool(scenario.n)
        least = plain + FEWEST_DEALS * plan.games_a_deal
        if budget and self.dials and (share := 2 * budget // 3) >= least:
            scenario = scenario.with_changes(budget=share)
        fit_budget(plan, scenario)

    def run(self, runner: PlanRunner, out: Path) -> Results:
        results, scenario = runner.run(self.plan, out, announce=True), self.scenario
        searches = self._searches(results)
        games = self.plan.games
        budget = games // 2 if scenario.n else _USUAL_GAMES
        budget = scenario.budget - max(games, runner.games_spent) if scenario.budget else budget
        a_round = sum(each.games_a_deal for each in searches) * results.cells[0].info.rotations
        deals = min(budget // max(a_round * (_SEARCH_ROUNDS + _FINAL_SHARES), 1), _MOST_DEALS)
        if searches and deals < _FEWEST_TRIED:
            runner.warn("There are too few games to look for fair values. Raise --n or --budget.")
        elif searches:
            cards = counted(sum(len(each.dial.cards) for each in searches), "card")
            most = deals * a_round * (_SEARCH_ROUNDS + _FINAL_SHARES)
            runner.progress.note(f"Playing up to {most:,} more to find fair values for {cards}.")
            results.manifest.is_partial = True
            results.store.save_manifest()
            kept = f"What each card is worth is kept in {out}, with no fair values."
            with on_stop(lambda: kept):
                results.manifest.findings = {"fair": self._search(runner, searches, deals)}
            results.manifest.is_partial = False
            results.store.save_manifest()
        return results

    def _searches(self, results: Results) -> list[_Search]:
        cell, by_card = results.cells[0], dict[int, list[_Search]]()
        for peers in peers_in(results.manifest.game):
            figure = peers.lead_figure(cell)
            if figure not in (PICK, *FREE_FIGURES):
                continue
            cards = peers.measured(cell, figure)
            gaps = standing_of(cell, cards, figure).gaps
            for dial in self.dials:
                own = [cell.info.cards[card.number - 1] for card in dial.cards]
                gap, others = gaps.get(own[0].name), [c for c in cards if c not in own]
                if gap and others and judge_in(cell, gap, len(cards)).verdict is Verdict.MATTERS:
                    search = _Search(dial, own[0], figure, others, average_of(cell, others, figure))
                    search.gaps[dial.today] = search.gap_in(cell)
                    by_card.setdefault(dial.cards[0].number, []).append(search)
        # A card's second lever is for when its first can go no further the right way.
        return [
            next((each for each in options if each.next_value() != each.dial.today), options[0])
            for options in by_card.values()
        ]

    def _search(self, runner: PlanRunner, searches: list[_Search], deals: int) -> list[Any]:
        trials = Trials(self.scenario, [next(combinations_of(self.scenario))])

        def gaps_at(wanted: list[tuple[_Search, int]], deals: int, title: str) -> list[Estimate]:
            cells = trials.play(runner, [each.trial(v, deals) for each, v in wanted], title)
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

    def _found(self, search: _Search, left: Estimate) -> dict[str, Any]:
        dial, setup = search.dial, self.plan.setups[0]
        known, best = search.known, search.best
        is_crossed = any(gap * known[dial.today] <= 0 for gap in known.values())
        return {
            "cards": [setup.cards.title(card) for card in dial.cards],
            "column": dial.lever.column,
            "verb": dial.lever.verb,
            "figure": search.figure,
            "today": dial.today,
            "value": best,
            "plausible": search.plausible(left),
            "at_limit": not is_crossed and best in (dial.values[0], dial.values[-1]),
            "remark": search.card.remark,
            "gap": [*vars(search.gaps[dial.today]).values()],
            "left": [*vars(left).values()],
        }
