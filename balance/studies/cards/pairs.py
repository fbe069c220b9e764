"""`balance cards --pairs`: which two cards are worth far more, or less, together than apart?"""

import itertools
import math
from collections import defaultdict
from pathlib import Path

import numpy as np

from balance.errors import BadInput
from balance.plurals import counted
from balance.runs.plan import Plan, cut_short, too_small
from balance.runs.storage.blocks import most_games
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.card_figures import pair_figure
from balance.stats.metrics.results import CellResult, Results
from balance.studies.cards.result import CardsResult
from balance.studies.common.card_experiments import cards_named
from balance.studies.common.driver import Driver
from balance.studies.common.stopping import on_stop
from balance.studies.common.strongest import slowness_of
from balance.studies.common.study import Request
from balance.studies.common.trials import Trial, Trials

Pair = tuple[int, int]
DEFAULT_BUDGET = 5_000_000
FINALISTS = 10
_KEPT = 5
"""Each round of the screen keeps one pair in this many."""
_COMBO_SHARE = 0.7
"""Of those kept. The rest are those that fall furthest short."""
_SCREEN_SHARE, _LOSS_ALLOWANCE = 0.8, 1.25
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


def _figure(cell: CellResult, pair: Pair, name: str) -> float:
    return cell[pair_figure(cell.info, pair, name)].value or 0


def _strength(cell: CellResult, pair: Pair) -> float:
    return math.prod(max(_figure(cell, pair, name), 0) for name in ("first_alone", "second_alone"))


def saturation(cell: CellResult) -> float:
    """A lead can grow only so far, so any two strong cards may add less together than apart.

    This is the usual loss, over the product of what each adds alone.
    """
    strengths = {pair: size for pair in cell.info.pairs if (size := _strength(cell, pair))}
    if len(strengths) < FINALISTS:
        return 0.0
    losses = [_figure(cell, pair, "synergy") / size for pair, size in strengths.items()]
    median = np.quantile(losses, 0.5, weights=[*strengths.values()], method="inverted_cdf")
    return min(float(median), 0.0)


def usual_loss(cell: CellResult, pair: Pair, bend: float) -> float:
    """At most 0. It is generous, as the strongest pairs lose more than their share."""
    return _LOSS_ALLOWANCE * bend * _strength(cell, pair)


class PairStudy:
    """Screens every pair on a few deals, plays on with the most striking, and measures those."""

    seconds: float | None = None

    def __init__(self, request: Request) -> None:
        plan, scenario, self.trials = request.plan(), request.scenario, Trials(request)
        if len(plan.manifest.cells) > 1:
            raise BadInput(
                "--pairs studies one table, so it takes one player count and no variants."
            )
        self.plan, self.scenario, self.cell = plan, scenario, plan.manifest.cells[0]
        self.pairs = _candidates(plan, scenario.only)
        self._leaders: list[Pair] = []
        self.rounds = max(math.ceil(math.log(len(self.pairs) / FINALISTS, _KEPT)), 0)
        final = self.cell.rotations * (2 + 3 * min(len(self.pairs), FINALISTS))
        screen = self._games_a_deal(self.pairs) * self.rounds
        least = math.ceil(FEWEST_DEALS * max(screen / _SCREEN_SHARE, final / (1 - _SCREEN_SHARE)))
        asked = scenario.n and max(least, scenario.n * (final + screen // _KEPT**2) * 2)
        usual = min(max(DEFAULT_BUDGET // slowness_of(plan), least), DEFAULT_BUDGET)
        self.budget = scenario.budget or min(asked or usual, usual)
        if self.budget < least:
            purpose = f"try {counted(len(self.pairs), 'pair')} (--only narrows them)"
            raise too_small(self.budget, purpose, least)
        if scenario.n and not scenario.budget:
            self.left_for_final = scenario.n * final
        else:
            self.left_for_final = self.budget - int(self.budget * _SCREEN_SHARE) * bool(self.rounds)

    def _games_a_deal(self, pairs: list[Pair]) -> int:
        return most_games(self.cell.model_copy(update={"pairs": pairs, "experiment_deals": 1}), 1)

    def _screen(self, driver: Driver) -> tuple[list[Pair], float]:
        """The finalists, and `saturation`."""
        pairs = self.pairs
        totals, played, bend = defaultdict[Pair, float](float), 0, 0.0
        for _ in range(self.rounds):
            deals = int(self.budget * _SCREEN_SHARE) // self.rounds // self._games_a_deal(pairs)
            trial = Trial(min(deals, _USUAL_DEALS), pairs=pairs)
            ((cell,),) = self.trials.play(driver, [trial], f"Trying {counted(len(pairs), 'pair')}")
            bend, played = bend if played else saturation(cell), played + cell.deals
            for pair in pairs:
                totals[pair] += cell.deals * (_figure(cell, pair, "synergy"))
            kept = max(math.ceil(len(pairs) / _KEPT), FINALISTS)
            best = sorted(pairs, key=lambda pair: -totals[pair])[: math.ceil(_COMBO_SHARE * kept)]
            below = {
                p: totals[p] / played - usual_loss(cell, p, bend) for p in pairs if p not in best
            }
            self._leaders = best
            pairs = sorted(best + sorted(below, key=below.__getitem__)[: kept - len(best)])
        return pairs, bend

    def _so_far(self) -> str:
        names = (" + ".join(self.cell.cards[n - 1].name for n in p) for p in self._leaders[:5])
        return (best := "; ".join(names)) and f"The likeliest combos so far, not confirmed: {best}."

    @property
    def mix(self) -> list[tuple[Plan, float]]:
        return [(self.plan, 1)]

    def __call__(self, driver: Driver, out: Path) -> Results:
        plan, cell, asked = self.plan, self.cell, self.scenario.n
        if self.rounds:
            driver.progress.note(
                f"Screening {counted(len(self.pairs), 'pair')} in up to "
                f"{counted(int(self.budget * _SCREEN_SHARE), 'game')}."
            )
        with on_stop(self._so_far):
            cell.pairs, bend = self._screen(driver)
        plan.resize(0, asked or _USUAL_DEALS)
        wanted = cell.deals
        plan.fit(self.left_for_final)
        if asked and cell.deals < wanted:
            driver.warn(cut_short("--n", self.budget, cell.deals * cell.rotations))
        CardsResult(screened=len(self.pairs), saturation=bend).store_in(plan.manifest)
        return driver.run(plan, out, announce=True)
