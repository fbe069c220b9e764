"""Which cards are ranked together, by which figure, and how each stands to their average."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.runs.storage.manifest import CardInfo, CellInfo, GameInfo
from balance.stats.estimators.intervals import Estimate, Z, normal_quantile
from balance.stats.estimators.sizes import FEWEST_DEALS, Verdict, deals_to_resolve
from balance.stats.metrics.results import CellResult, figure_of
from balance.stats.verdicts.choices import (
    CHOICE,
    CHOICE_LINE,
    UNAFFORDABLE,
    choice_gap,
    is_dud,
    out_of_reach,
    par_of,
)
from balance.stats.verdicts.evidence import is_uninformative, judge_in

DEALT, DRAWN, PICK, GIFT = "dealt_lift", "drawn_lift", "pick_lift", "gift_lift"
FREE_FIGURES = (DRAWN, DEALT)
"""These come with every sweep. The others need experiments."""
STRONG, WEAK, IN_LINE, UNCLEAR, UNUSED = "strong", "weak", "fair", "unclear", "not taken"
_HARDLY = 0.02
"""Of how often the average copy among its peers is played."""


@dataclass(frozen=True)
class Peers:
    """Groups whose cards should be worth about as much as each other."""

    title: str
    groups: tuple[str, ...]
    got_by: str

    def numbers(self, cell: CellInfo) -> list[int]:
        return [n for n, c in enumerate(cell.cards, 1) if c.group in self.groups and c.copies]

    def measured(self, cell: CellResult, figure: str) -> list[CardInfo]:
        """Those in play that have the figure, best first."""
        cards = (cell.info.cards[number - 1] for number in self.numbers(cell.info))
        known = [card for card in cards if figure_of(cell, card, figure).value is not None]
        return sorted(known, key=lambda card: -(figure_of(cell, card, figure).value or 0))

    def out_of_reach(self, cell: CellResult) -> list[CardInfo]:
        return out_of_reach(cell, self.numbers(cell.info))

    def worth(self, *cells: CellResult, can_value: bool = False) -> str:
        """The figure that ranks them: of those that these cells have, the one that best fits how
        a player gets them. A study that `can_value` is able to add `choice_lift`."""
        is_dealt = not self.got_by and self.measured(cells[0], DEALT)
        if self.got_by == "drawn" or is_dealt:
            order = [DRAWN, DEALT, CHOICE, PICK, GIFT]
        else:
            order = [CHOICE, PICK, *([GIFT, DEALT] if self.got_by else [DRAWN, GIFT])]
        known = (
            figure
            for figure in order
            if (can_value and figure == CHOICE)
            or all(self.measured(cell, figure) for cell in cells)
        )
        return next(known, "")


def peers_in(game: GameInfo) -> list[Peers]:
    by_title: dict[str, list[str]] = {}
    for group, plural in game.groups.items():
        by_title.setdefault(game.ranked_among.get(group, plural), []).append(group)
    return [Peers(title, (*g,), game.got_by.get(g[0], "")) for title, g in by_title.items()]


def tried_peers(game: GameInfo, cells: Sequence[CellInfo]) -> list[Peers]:
    """Those whose worth is found by an experiment in any of these cells."""
    tried = {cell.cards[n - 1].group for cell in cells for n in (*cell.valued, *cell.picked)}
    return [peers for peers in peers_in(game) if tried & {*peers.groups}]


def peers_of(game: GameInfo, card: CardInfo) -> Peers:
    return next(each for each in peers_in(game) if card.group in each.groups)


def _with_interval(value: float, error: float | None, deals: int) -> Estimate:
    if error is None:
        return Estimate(value, n=deals)
    return Estimate(value, value - Z * error, value + Z * error, deals, error)


def weighed(cell: CellResult, weights: Sequence[tuple[CardInfo, float]], figure: str) -> Estimate:
    """A weighted sum of cards' figures. Twins share one, and the rest count as independent."""
    total, lifts = defaultdict[str, float](float), {}
    for card, weight in weights:
        first = cell.info.cards[card.twin_of - 1].name if card.twin_of else card.name
        total[first] += weight
        lifts[first] = figure_of(cell, card, figure)
    return _summed([(total[name], lift) for name, lift in lifts.items()])


def _summed(terms: Sequence[tuple[float, Estimate]]) -> Estimate:
    value = sum(weight * (lift.value or 0) for weight, lift in terms)
    errors = [lift.error and weight * lift.error for weight, lift in terms]
    error = None if None in errors else math.hypot(*(each or 0 for each in errors))
    return _with_interval(value, error, min(lift.n for _, lift in terms))


class Contrasts:
    """Gaps between the averages of sets of cards, which may overlap.

    A dealt or drawn lift is already taken from its deck's mean, so one card's luck is the others'
    misfortune. In a gap that mean cancels, and each lift has the error that it had before.
    """

    def __init__(self, cell: CellResult, figure: str) -> None:
        self._firsts = {
            card.name: first
            for card, first in zip(cell.info.cards, cell.info.first_twins, strict=True)
        }
        self._lifts = {self._firsts[c.name]: figure_of(cell, c, figure) for c in cell.info.cards}
        copies, in_sheet = Counter[int](), Counter[str]()
        for card in cell.info.cards if figure in FREE_FIGURES else ():
            if figure_of(cell, card, figure).value is not None:
                copies[self._firsts[card.name]] += card.copies
                in_sheet[card.sheet] += card.copies
        for first, own in copies.items():
            lift, whole = self._lifts[first], in_sheet[cell.info.cards[first - 1].sheet]
            if lift.error and own < whole:
                self._lifts[first] = replace(lift, error=lift.error / math.sqrt(1 - own / whole))

    def gap(self, these: Sequence[CardInfo], those: Sequence[CardInfo]) -> Estimate:
        weights = defaultdict[int, float](float)
        for cards, sign in ((these, 1), (those, -1)):
            for first, count in Counter(self._firsts[card.name] for card in cards).items():
                weights[first] += sign * count / len(cards)
        terms = [(weight, self._lifts[first]) for first, weight in weights.items()]
        return Estimate(None) if any(e.value is None for _, e in terms) else _summed(terms)


def average_of(cell: CellResult, cards: Sequence[CardInfo], figure: str) -> Estimate:
    return weighed(cell, [(card, 1 / len(cards)) for card in cards], figure)


def gap_between(own: Estimate, other: Estimate) -> Estimate:
    """Of independent figures."""
    if own.value is None or other.value is None:
        return Estimate(None)
    error = (
        None if None in (own.error, other.error) else math.hypot(own.error or 0, other.error or 0)
    )
    return _with_interval(own.value - other.value, error, own.n)


def unevenness(cell: CellResult, cards: Sequence[CardInfo], figure: str) -> Estimate:
    """The variance of the cards' figures, less what sampling noise adds. It may fall below 0."""
    copies = Counter(figure_of(cell, card, figure) for card in cards)
    mean = sum(count * (lift.value or 0) for lift, count in copies.items()) / len(cards)
    value = variance = 0.0
    for lift, count in copies.items():
        share, gap, noise = (
            count / len(cards),
            (lift.value or 0) - mean,
            (lift.error or cell.unit / 2) ** 2,
        )
        value += share * (gap**2 - (1 - share) * noise)
        variance += share**2 * (4 * gap**2 * noise + 2 * noise**2)
    return _with_interval(value, math.sqrt(variance), min(lift.n for lift in copies))


def spread_among(cell: CellResult, cards: Sequence[CardInfo], figure: str) -> Estimate:
    """Their standard deviation, without sampling noise."""
    found = unevenness(cell, cards, figure)
    value, low, high = (math.sqrt(max(x or 0, 0)) for x in (found.value, found.low, found.high))
    return Estimate(value, low, high, found.n, (high - low) / 2 / Z)


@dataclass(frozen=True)
class Standing:
    average: float
    """For cards that are bought, their par."""
    words: dict[str, str]
    """By card: strong, weak, fair, unclear or not taken; "" where it has none to stand by."""
    gaps: dict[str, Estimate]
    """From the average."""
    widest: float
    """The furthest that any card may lie from the average."""
    deals: int
    deals_needed: int

    def named(self, word: str) -> list[str]:
        return [name for name, each in self.words.items() if each == word]

    @property
    def is_even(self) -> bool:
        return {*self.words.values()} - {UNUSED} == {IN_LINE}


def left_alone(cell: CellResult, cards: list[CardInfo]) -> set[str]:
    """Those that the bots leave alone. Their lifts measure the bots, not the cards."""
    groups = {card.group for card in cards}
    plays = {
        card.name: (cell.drawn.get(f"plays.{card.name}", Estimate(0)).value or 0) / card.copies
        for card in cell.info.cards
        if card.group in groups and card.copies
    }
    usual = statistics.fmean(plays.values())
    if min(cell.deals, cell.info.detail_deals) < FEWEST_DEALS:
        return set()
    # A group that nobody plays may work without being played, unless it was on offer.
    return {
        card.name
        for card in cards
        if plays[card.name] <= _HARDLY * usual
        and (usual or figure_of(cell, card, PICK).value is not None)
    }


def _standing_by_choice(cell: CellResult, cards: list[CardInfo]) -> Standing:
    par, words, widest, needed = par_of(cell, cards), {}, 0.0, FEWEST_DEALS
    gaps = {card.name: choice_gap(cell, card, par) for card in cards}
    deals = min(cell.deals, cell.info.experiment_deals)
    for card in cards:
        gap, is_low = gaps[card.name], is_dud(cell, card)
        error = 0.5 * cell.unit if gap.error is None else gap.error
        beyond = (gap.value or 0) * (-1 if is_low else 1) - CHOICE_LINE * cell.unit
        reach = normal_quantile(len(cards)) * error
        word = IN_LINE if beyond < 0 else WEAK if is_low else STRONG
        is_sure = abs(beyond) > reach and gap.n >= FEWEST_DEALS and not is_uninformative(cell)
        words[card.name] = word if is_sure else UNCLEAR
        widest = max(widest, (gap.value or 0) + reach)
        needed = max(needed, deals_to_resolve(error / cell.unit / 2, deals, len(cards)))
    return Standing(par.lift, words, gaps, widest, deals, needed)


def choice_excess(cell: CellResult, peers: Peers) -> dict[str, Estimate]:
    """By card, its `choice_gap` in the cell's `unit`. One that is under par and no dud has 0."""
    cards, found = peers.measured(cell, CHOICE), {}
    par = par_of(cell, cards)
    for card in cards:
        gap = choice_gap(cell, card, par)
        excess = gap.value or 0 if is_dud(cell, card) else max(gap.value or 0, 0)
        found[card.name] = _with_interval(excess, gap.error, gap.n).over(cell.unit)
    unreached = Estimate(-UNAFFORDABLE, n=cell.deals, error=0)
    return found | {card.name: unreached for card in peers.out_of_reach(cell)}


def standing_of(cell: CellResult, cards: list[CardInfo], figure: str) -> Standing:
    if figure == CHOICE:
        return _standing_by_choice(cell, cards)
    unused = set() if figure == PICK else left_alone(cell, cards)
    used = [card for card in cards if card.name not in unused] or cards
    average = average_of(cell, used, figure)
    contrasts = Contrasts(cell, figure)
    gaps = {card.name: contrasts.gap([card], used) for card in cards}
    words, widest, needed = {}, 0.0, FEWEST_DEALS
    deals = cell.deals if figure in FREE_FIGURES else min(cell.deals, cell.info.experiment_deals)
    for name, gap in gaps.items():
        verdict, size = judge_in(cell, gap, len(cards)).verdict, gap.value or 0
        word = {Verdict.MATTERS: STRONG if size > 0 else WEAK, Verdict.NEGLIGIBLE: IN_LINE}
        words[name] = word.get(verdict, UNCLEAR) if len(used) > 1 else ""
        if name in unused and words[name] != STRONG:
            words[name] = UNUSED
            continue
        error = 0.5 * cell.unit if gap.error is None else gap.error
        widest = max(widest, abs(size) + normal_quantile(len(cards)) * error)
        needed = max(needed, deals_to_resolve(error / cell.unit, deals, len(cards)))
    return Standing(average.value or 0, words, gaps, widest, deals, needed)
