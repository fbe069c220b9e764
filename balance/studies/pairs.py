"""`balance cards --pairs`: which two cards are worth far more, or less, together than apart?"""

import itertools
import math
from collections import defaultdict
from pathlib import Path

from balance.analysis.verdicts import FEWEST_DEALS
from balance.errors import BadInput
from balance.plurals import counted
from balance.runs.blocks import most_games
from balance.runs.card_figures import pair_figure
from balance.runs.planning import Plan, combinations_of, cut_short, too_small
from balance.runs.results import Results
from balance.runs.running import PlanRunner
from balance.runs.scenario import Scenario
from balance.studies.cards import cards_named
from balance.studies.trials import Trial, Trials

Pair = tuple[int, int]
DEFAULT_BUDGET = 5_000_000
FINALISTS = 10
_KEPT = 5
"""Each round of the screen keeps one pair in this many."""
_SCREEN_SHARE = 0.8
_USUAL_DEALS = 40_000


def _candidates(plan: Plan, only: list[str]) -> list[Pair]:
    """Of pairs that differ only in names, one stands for all. One card alone meets every other."""
    game, cell, cards = plan.game, plan.manifest.cells[0], plan.setups[0].cards
    if not game.can_give:
        raise BadInput(
            f"--pairs gives a player two cards at once, and {game.title} has no `give` function."
        )
    named, giftable = cards_named(plan, only)[0], game.giftable(cards)
    if only and (barred := [number for number in named if number not in giftable]):
        raise BadInput(f"--pairs: {game.title} cannot give {cards[barred[0]].name} to a player.")
    partners = cards_named(plan, ())[0] if len(named) == 1 else named
    firsts, pairs = cell.first_twins, dict[object, Pair]()
    for card, other in itertools.product(named, partners):
        if card != other and {card, other} <= giftable:
            texts = frozenset((firsts[card - 1], firsts[other - 1]))
            pairs.setdefault(texts, (min(card, other), max(card, other)))
    if not pairs:
        raise BadInput(f"--pairs: {game.title} has no two such cards to give.")
    return sorted(pairs.values())


class PairStudy:
    """Screens every pair on a few deals, plays on with the most striking, and measures those."""

    def __init__(self, plan: Plan, scenario: Scenario) -> None:
        if len(plan.manifest.cells) > 1:
            raise BadInput(
                "--pairs studies one table, so it takes one player count and no variants."
            )
        self.plan, self.scenario, self.cell = plan, scenario, plan.manifest.cells[0]
        self.pairs = _candidates(plan, scenario.only)
        self.rounds = max(math.ceil(math.log(len(self.pairs) / FINALISTS, _KEPT)), 0)
        final = self.cell.rotations * (2 + 3 * min(len(self.pairs), FINALISTS))
        screen = self._games_a_deal(self.pairs) * self.rounds
        least = math.ceil(FEWEST_DEALS * max(screen / _SCREEN_SHARE, final / (1 - _SCREEN_SHARE)))
        asked = scenario.n and max(least, scenario.n * (final + screen // _KEPT**2) * 2)
        self.budget = scenario.budget or min(asked or DEFAULT_BUDGET, DEFAULT_BUDGET)
        if self.budget < least:
            purpose = f"try {counted(len(self.pairs), 'pair')} (--only narrows them)"
            raise too_small(self.budget, purpose, least)
        if scenario.n and not scenario.budget:
            self.left_for_final = scenario.n * final
        else:
            self.left_for_final = self.budget - int(self.budget * _SCREEN_SHARE) * bool(self.rounds)

    def _games_a_deal(self, pairs: list[Pair]) -> int:
        return most_games(self.cell.model_copy(update={"pairs": pairs, "experiment_deals": 1}), 1)

    def _screen(self, runner: PlanRunner) -> list[Pair]:
        trials, pairs = Trials(self.scenario, [*combinations_of(self.scenario)]), self.pairs
        totals = defaultdict[Pair, float](float)
        for _ in range(self.rounds):
            deals = int(self.budget * _SCREEN_SHARE) // self.rounds // self._games_a_deal(pairs)
            trial = Trial({}, min(deals, _USUAL_DEALS), pairs=pairs)
            ((cell,),) = trials.play(runner, [trial], f"Trying {counted(len(pairs), 'pair')}")
            for pair in pairs:
                totals[pair] += cell.deals * (
                    cell[pair_figure(cell.info, pair, "synergy")].value or 0
                )
            kept = max(math.ceil(len(pairs) / _KEPT), FINALISTS)
            pairs = sorted(sorted(pairs, key=lambda pair: -abs(totals[pair]))[:kept])
        return pairs

    def run(self, runner: PlanRunner, out: Path | None) -> Results:
        plan, cell, asked = self.plan, self.cell, self.scenario.n
        if self.rounds:
            runner.progress.note(
                f"Screening {counted(len(self.pairs), 'pair')} in up to "
                f"{counted(int(self.budget * _SCREEN_SHARE), 'game')}."
            )
        cell.pairs = self._screen(runner)
        plan.resize(0, asked or _USUAL_DEALS)
        wanted = cell.deals
        plan.fit(self.left_for_final)
        if asked and cell.deals < wanted:
            runner.warn(cut_short("--n", self.budget, cell.deals * cell.rotations))
        plan.manifest.findings = {"screened": len(self.pairs)}
        return runner.run(plan, out, announce=True)
