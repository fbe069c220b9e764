"""Whether a fair value that was found does what it should, in a designer's words."""

import math
from collections.abc import Mapping
from typing import Self

from pydantic import InstanceOf

from balance.report import wording as say
from balance.report.card_words import TITLES
from balance.report.stakes import Stakes, stakes_of
from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.estimators.sizes import SIZE_THAT_MATTERS
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.choices import CHOICE, CHOICE_LINE
from balance.stats.verdicts.standings import gap_between
from balance.studies.common.value_search import FairValue

IN_LINE, NEAREST, OUT_OF_REACH, UNSURE = "in line", "nearest", "out of reach", "unsure"
_SMALL_REST = 0.1
"""A value that leaves less than this share of the gap is worth naming, even at the limit."""
_LEAST_FAIR_CHOICE, _SMALL_CHANGE_IN_LENGTH = -0.1, 0.02
_SHARES = {"seat_1_win": "seat 1's wins", "tie": "ties"}


def side_effects(
    subject: str, figures: Mapping[str, tuple[Estimate, Estimate]], besides: str = ""
) -> str:
    """Such as "That takes ties from 3% to 6%." The figures are from different deals."""
    moved, still = list[str](), list[str]()
    for name, (before, after) in figures.items():
        change = gap_between(after, before)
        if change.value is None or name == besides:
            continue
        size = (
            SIZE_THAT_MATTERS if name in _SHARES else _SMALL_CHANGE_IN_LENGTH * (before.value or 0)
        )
        if abs(change.value) <= max(size, Z * (change.error or 0)):
            still.append(_SHARES.get(name, "the length"))
        elif name in _SHARES:
            shares = (say.rounded_percent(each.value) for each in (before, after))
            moved.append(f"{_SHARES[name]} from {' to '.join(shares)}")
        else:
            moved.append(f"the length from {before.value:.0f} to {after.value:.0f} turns")
    if moved:
        return f"{subject} takes {say.listed(moved)}."
    return (
        f"{subject} makes no clear change to {say.listed(still).replace(' and ', ' or ')}."
        * bool(still)
    )


class Verdict(FairValue):
    """In the stakes of its run."""

    stakes: InstanceOf[Stakes]
    unit: float

    @classmethod
    def on(cls, found: FairValue, cell: CellResult) -> Self:
        return cls(**dict(found), stakes=stakes_of(cell), unit=cell.unit)

    @property
    def names(self) -> str:
        return say.listed(self.cards, 3)

    @property
    def size(self) -> float:
        """A card that nobody can afford has no gap, and is as far out as any."""
        return 1 if self.gap.value is None else min(abs(self.gap.value) / self.unit, 1)

    @property
    def yardstick(self) -> str:
        return "the best alternative" if self.figure == CHOICE else "its peers"

    @property
    def _room(self) -> tuple[float, float]:
        """The gaps that are in line."""
        low, high = -SIZE_THAT_MATTERS, SIZE_THAT_MATTERS
        if self.figure == CHOICE:
            was_strong = (self.gap.value or 0) > 0
            low, high = -math.inf if was_strong else _LEAST_FAIR_CHOICE, CHOICE_LINE
        return low * self.unit, high * self.unit

    @property
    def verdict(self) -> str:
        (low, high), (least, most), left = self.left.bounds, self._room, self.left.value or 0
        is_still_out = (low if (self.gap.value or 0) > 0 else -high) > 0
        is_out = not least <= left <= most
        is_all_but_closed = abs(left) < _SMALL_REST * abs(self.gap.value or 0)
        falls_short = (is_out and not is_all_but_closed) or self.value == self.today
        falls_short = falls_short or (self.figure == CHOICE and left < 0)
        if self.at_limit and is_still_out and falls_short:
            return OUT_OF_REACH
        if self.left.value is None or self.is_flawed or (is_out and low < 0 < high):
            return UNSURE
        return NEAREST if is_out else IN_LINE

    @property
    def is_a_fix(self) -> bool:
        """Whether the card was measured to be better at another value."""
        is_nearer = abs(self.left.value or 0) < self.size * self.unit
        has_crossed = self.figure == CHOICE and (self.gap.value or 0) > 0 > (self.left.value or 0)
        is_better = self.verdict in (IN_LINE, NEAREST) and (is_nearer or has_crossed)
        return self.value != self.today and is_better

    @property
    def how_sure(self) -> str:
        low, high = self.plausible
        if self.verdict == OUT_OF_REACH:
            return OUT_OF_REACH
        if low == high:
            return "sure"
        return f"{low} {'or' if high == low + 1 else 'to'} {high}"

    @property
    def advice(self) -> str:
        should = f"{self.verb} {self.value}" if self.verb else f"have {self.column} {self.value}"
        return f"{self.names} should {should}, not {self.today}"

    @property
    def effects(self) -> str:
        return side_effects(f"Moving {self.names} to {self.value}", self.side_effects)

    @property
    def sentence(self) -> str:
        gap, left, (low, high) = self.gap.value or 0, self.left.value or 0, self.plausible
        now = (
            f"{TITLES[self.figure]}, {'each' if self.cards[1:] else 'it'} {self.stakes.gets(gap)} "
            f"than {self.yardstick}"
        )
        if self.figure == CHOICE and gap > 0:
            now = f"On offer, it {self.stakes.gets(gap)} than a fair card would"
        now = "Players hardly ever have the chance to take it" if self.gap.value is None else now
        if self.verdict == OUT_OF_REACH:
            why = f", since {self.remark}" if self.remark and gap < 0 else ""
            limit = f"{self.value} is as far as {self.column} goes"
            if self.value != self.today:
                limit = f"even at {self.value} it {self.stakes.gets(left).removesuffix(' in 100')}"
            return (
                f"No value of {self.column} brings {self.names} into line{why}. {now}, and {limit}."
            )
        if self.value == self.today:
            return (
                f"No whole value of {self.column} suits {self.names} better than {self.today}: the "
                f"next one overshoots. {now}."
            )
        if not self.is_a_fix:
            return (
                f"No better {self.column} was confirmed for {self.names}. {now}, and the likeliest "
                f"value, {self.value}, was not clearly better on fresh deals."
            )
        after = "it is in line" if self.verdict == IN_LINE else "it is as near as it can get"
        doubt = f" These games allow {self.how_sure}." if low < high else ""
        return f"{self.advice}. {now}; at {self.value} {after}.{doubt} {self.effects}".rstrip()
