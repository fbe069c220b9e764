"""How each card stands to the average of its kind."""

import math
import statistics
from dataclasses import dataclass

from balance.analysis.intervals import Estimate, normal_quantile
from balance.analysis.verdicts import FEWEST_DEALS, Verdict, deals_to_resolve
from balance.report.seats import judge_in
from balance.runs.manifest import CardInfo
from balance.runs.results import CellResult

UNUSED = "not taken"
_HARDLY = 0.02
"""Of how often the average copy in its group is played."""


def figure_of(cell: CellResult, card: CardInfo, figure: str) -> Estimate:
    return cell[f"card.{card.name}.{figure}"]


@dataclass(frozen=True)
class Standing:
    average: float
    words: dict[str, str]
    """By card: strong, weak, in line, unclear or `UNUSED`; or "" where it has none to stand by."""
    widest: float
    """The furthest that any card may lie from the average."""
    deals: int
    deals_needed: int

    def named(self, word: str) -> list[str]:
        return [name for name, each in self.words.items() if each == word]

    @property
    def is_even(self) -> bool:
        return {*self.words.values()} - {UNUSED} == {"in line"}


def _unused(cell: CellResult, cards: list[CardInfo]) -> set[str]:
    """Those that the bots leave alone. Their lifts measure the bots, not the cards."""
    plays = {
        card.name: (cell.drawn.get(f"plays.{card.name}", Estimate(0)).value or 0) / card.copies
        for card in cell.info.cards
        if card.group == cards[0].group and card.copies
    }
    usual = statistics.fmean(plays.values())
    if min(cell.deals, cell.info.detail_deals) < FEWEST_DEALS:
        return set()
    # A group that nobody plays may work without being played, unless it was on offer.
    return {
        card.name
        for card in cards
        if plays[card.name] <= _HARDLY * usual
        and (usual or figure_of(cell, card, "ban_loss_when_legal").value is not None)
    }


def standing_of(cell: CellResult, cards: list[CardInfo], figure: str) -> Standing:
    lifts, unused = (
        {card.name: figure_of(cell, card, figure) for card in cards},
        _unused(cell, cards),
    )
    used = [lift for name, lift in lifts.items() if name not in unused] or list(lifts.values())
    average = statistics.fmean(lift.value or 0 for lift in used)
    average_error = math.hypot(*(lift.error or 0 for lift in used)) / len(used)
    words, widest, needed = {}, 0.0, FEWEST_DEALS
    deals = min(cell.deals, cell.info.experiment_deals) if figure == "gift_lift" else cell.deals
    for name, lift in lifts.items():
        error = lift.error and math.hypot(lift.error, average_error)
        gap = (lift.value or 0) - average
        verdict = judge_in(cell, Estimate(gap, n=lift.n, error=error), len(cards)).verdict
        word = {Verdict.MATTERS: "strong" if gap > 0 else "weak", Verdict.NEGLIGIBLE: "in line"}
        words[name] = word.get(verdict, "unclear") if len(used) > 1 else ""
        if name in unused and words[name] != "strong":
            words[name] = UNUSED
            continue
        error = 0.5 if error is None else error
        widest = max(widest, abs(gap) + normal_quantile(len(cards)) * error)
        needed = max(needed, deals_to_resolve(error, deals, len(cards)))
    return Standing(average, words, widest, deals, needed)
