"""Judges a card that is bought or chosen against the best alternative at the same moment.

A fair one is sometimes the right buy, and is not too often far the best.
"""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

from balance.runs.storage.manifest import CardInfo
from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.estimators.sizes import SIZE_THAT_MATTERS
from balance.stats.metrics.card_figures import CHANCES
from balance.stats.metrics.results import CellResult, figure_of

CHOICE, OFFER, CHOSEN = "choice_lift", "offer_lift", "chosen_rate"
CHOICE_LINE, FAR_TOO_DEAR = 0.05, 0.2
"""A card is out of line if it is so far over par. So is one that loses as much, and is hardly ever
chosen; or that loses the second, and is seldom chosen or adds nothing when it is."""
UNAFFORDABLE = 0.4
"""What a card counts as losing if nobody ever has the chance to take it."""
_HARDLY_CHOSEN, _SELDOM_CHOSEN, _FOR_THE_DEAREST = 0.05, 0.15, 0.07
_HARDLY_OFFERED, _FEWEST_FOR_REACH = 0.02, 500


class Par(NamedTuple):
    lift: float
    """Nothing, unless most of these cards beat all their alternatives."""
    offer: float
    """What the chance to take a typical one adds."""


def _is_among(cell: CellResult, card: CardInfo, numbers: Sequence[int]) -> bool:
    return any(cell.info.cards[number - 1] == card for number in numbers)


def par_of(cell: CellResult, cards: Sequence[CardInfo]) -> Par:
    figures = ([figure_of(cell, c, name).value or 0 for c in cards] for name in (CHOICE, OFFER))
    return Par(*(max(statistics.median(values or [0]), 0) for values in figures))


def over_par(cell: CellResult, card: CardInfo, par: Par) -> Estimate:
    """By whichever figure says more. A card that is wrong early, and wins the game later, shows
    only in what its offer adds; one that the bots underrate, only when it is forced on them.

    The dearest card may be right whenever it can be had, as the reward for getting so far. One
    that is auctioned is no bargain however good it is, as a rival may bid more.
    """
    if _is_among(cell, card, cell.info.auctioned):
        return Estimate(0, n=figure_of(cell, card, CHOICE).n, error=0)
    gaps = (
        figure_of(cell, card, CHOICE).shifted(-par.lift),
        figure_of(cell, card, OFFER).shifted(-par.offer),
    )
    gap = max(gaps, key=lambda each: each.value or 0)
    return gap.shifted(-_FOR_THE_DEAREST * cell.unit * _is_among(cell, card, cell.info.dearest))


def is_dud(cell: CellResult, card: CardInfo) -> bool:
    """A card that is sometimes the right buy is no dud, however much it loses at other times.

    Being taken is no proof of that, as a draft leaves players to choose among cards of no use.
    """
    lift, rate = (figure_of(cell, card, each).value or 0 for each in (CHOICE, CHOSEN))
    if lift >= -FAR_TOO_DEAR * cell.unit:
        return lift < 0 and rate < _HARDLY_CHOSEN
    offer = figure_of(cell, card, OFFER).over(cell.unit)
    is_idle = offer.error is not None and (offer.value or 0) + Z * offer.error < SIZE_THAT_MATTERS
    return rate < _SELDOM_CHOSEN or is_idle


def choice_gap(cell: CellResult, card: CardInfo, par: Par) -> Estimate:
    """What a dud loses, or how far any other card is over par."""
    return figure_of(cell, card, CHOICE) if is_dud(cell, card) else over_par(cell, card, par)


def out_of_reach(cell: CellResult, numbers: Sequence[int]) -> list[CardInfo]:
    """Of these peers, those that a player hardly ever has the chance to take."""
    cards = (cell.info.cards[number - 1] for number in numbers if number in cell.info.valued)
    chances = [(c, cell.drawn.get(f"{CHANCES}.{c.name}", Estimate(0)).value or 0) for c in cards]
    if not chances or cell.deals < _FEWEST_FOR_REACH:
        return []
    usual = statistics.median(count / card.copies for card, count in chances)
    rare = (card for card, count in chances if count / card.copies < _HARDLY_OFFERED * usual)
    return [card for card in rare if _is_among(cell, card, cell.info.dearest)]
