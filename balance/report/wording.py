"""Figures as a designer reads them."""

import math
from collections.abc import Iterable

from balance.plurals import plural
from balance.report.document import Entry
from balance.runs.storage.manifest import CellInfo
from balance.stats.estimators.intervals import Estimate, unseen_variance
from balance.stats.estimators.moments import FigureKind
from balance.stats.estimators.sizes import FEWEST_DEALS, SIZE_THAT_MATTERS, Judgement, Verdict
from balance.text import listed as listed

UNKNOWN = "n/a"
_MOST_DIGITS = 3
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


def _digits(estimate: Estimate, scale: float) -> int:
    """Enough decimals to show the interval, and no false precision."""
    low, high = estimate.bounds
    width = (high - low) * scale
    if not 0 < width < math.inf:
        return 1
    return min(max(math.ceil(-math.log10(width / 2)), 1), _MOST_DIGITS)


def _number(value: float, digits: int, signed: bool) -> str:
    rounded = round(value, digits) + 0.0
    return f"{rounded:{'+' if signed and rounded else ''},.{digits}f}"


def _never_varied(estimate: Estimate) -> bool:
    """Whether its error is nothing but the allowance for outcomes not yet seen."""
    if estimate.error is None or estimate.n < FEWEST_DEALS:
        return False
    allowance = unseen_variance(estimate.n)
    return estimate.error == 0 or math.isclose(estimate.error**2, allowance, rel_tol=1e-3)


def entry(
    estimate: Estimate | None, scale: float = 1, unit: str = "", signed: bool = False
) -> Entry:
    if estimate is None or estimate.value is None:
        return Entry(UNKNOWN)
    if (estimate.low is None) != (estimate.high is None):
        side, bound = ("most", estimate.high) if estimate.low is None else ("least", estimate.low)
        return Entry(f"at {side} {_number((bound or 0) * scale, 0, signed)}{unit}", estimate.value)
    digits = _digits(estimate, scale)
    value, steady = estimate.value * scale, _never_varied(estimate)
    text = _number(value, digits, signed)
    # A ratio that never varied, such as a fixed payout, shows only by being exactly whole.
    if steady or (digits > 1 and math.isclose(value, round(value), rel_tol=0, abs_tol=1e-9)):
        text = _number(value, _MOST_DIGITS, signed).rstrip("0").removesuffix(".")
    # A rate keeps its interval, which says how often what was never seen could happen.
    if steady and scale == 1:
        return Entry(text + unit, estimate.value)
    low, high = (_number(each * scale, digits, signed) for each in estimate.bounds)
    if low == high and estimate.low != estimate.high:
        # Rounded outwards, so that the narrowest interval is still seen to be one.
        least, most = (each * scale * 10**digits for each in estimate.bounds)
        low, high = (
            _number(x / 10**digits, digits, signed) for x in (math.floor(least), math.ceil(most))
        )
    detail = "too few games for an interval" if estimate.low is None else f"{low} to {high}"
    return Entry(text + unit, estimate.value, detail)


def percent_entry(estimate: Estimate | None) -> Entry:
    return entry(estimate, 100, "%")


def percentage_points_entry(estimate: Estimate | None) -> Entry:
    return entry(estimate, 100, signed=True)


def amount(estimate: Estimate, unit: str = "", scale: float = 1, signed: bool = False) -> str:
    """Such as "69.3 turns (69.2 to 69.4)"."""
    shown = entry(estimate, scale, unit, signed)
    return "an unknown amount" if shown.value is None else str(shown)


def quantity(estimate: Estimate, noun: str, scale: float = 1, signed: bool = False) -> str:
    """An amount of a noun, which is singular only after a bare 1."""
    is_one = entry(estimate, scale).text in ("1", "-1")
    return amount(estimate, f" {noun if is_one else plural(noun)}", scale, signed)


def percent(estimate: Estimate) -> str:
    return amount(estimate, "%", 100)


def percentage_points(estimate: Estimate, signed: bool = False) -> str:
    return quantity(estimate, "percentage point", 100, signed)


def size_of(estimate: Estimate) -> Estimate:
    """With a negative figure turned round, for sentences that give the direction in words."""
    if estimate.value is None or estimate.value >= 0:
        return estimate
    low, high = (None if bound is None else -bound for bound in (estimate.high, estimate.low))
    return Estimate(-estimate.value, low, high, estimate.n, estimate.error)


def verdict(judgement: Judgement, rotations: int = 1) -> str:
    if judgement.verdict is Verdict.UNSETTLED and judgement.more_deals:
        return f"{judgement.verdict}: about {judgement.more_deals * rotations:,} more"
    return str(judgement.verdict)


def too_few(question: str, judgements: Iterable[Judgement], rotations: int) -> str:
    """Such as "There are too few games to say whether it matters; about 900 more should do." """
    more = max((each.more_deals or 0 for each in judgements), default=0) * rotations
    return (
        f"There are too few games to {question}{f'; about {more:,} more should do' * bool(more)}."
    )


def whether_it_matters(
    effect: Estimate, judgement: Judgement, rotations: int, subject: str = "that"
) -> str:
    """What follows a figure that has no verdict. It must not deny what the interval shows."""
    (low, high), size = effect.bounds, SIZE_THAT_MATTERS
    if low > size or high < -size:
        looks = "large enough"
    elif -size < low and high < size:
        looks = "too small"
    else:
        return too_few(f"say whether {subject} matters", [judgement], rotations)
    unsure = too_few("be sure", [judgement], rotations)
    return f"{capitalised(subject)} looks {looks} to matter. {unsure}"


def players_in(cell: CellInfo) -> str:
    """Such as "two greedy players"."""
    if len(set(cell.labels)) > 1:
        return " against ".join(cell.labels)
    return f"{_NUMBERS[cell.players]} {cell.labels[0]} {plural('player', cell.players)}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def scale_of(kind: FigureKind) -> tuple[float, str]:
    """What a figure is multiplied by to be shown, and its unit."""
    return (1, "") if kind is FigureKind.AMOUNT else (100, "%")


def in_100(share: float) -> str:
    """A change in win share, such as "18 more games in 100"."""
    games = abs(100 * share)
    count = f"{games:.0f}" if games >= 3 else f"{games:.1f}".removesuffix(".0")
    return f"{count} {'more' if share >= 0 else 'fewer'} {plural('game', float(count))} in 100"


def rounded_percent(share: float | None, sharp: bool = False) -> str:
    """Whole, unless it is small or `sharp` asks for a decimal."""
    percent = 100 * (share or 0)
    if 0 < percent < 0.05:
        return "<0.1%"
    return f"{percent:.1f}%".replace(".0%", "%") if sharp or percent < 9.5 else f"{percent:.0f}%"


def player_counts(counts: Iterable[int]) -> str:
    """Such as "2 players", "2 or 4 players" or "4 to 8 players"."""
    first, *others = numbers = sorted({*counts})
    if len(numbers) > 2 and numbers[-1] - first == len(others):
        return f"{first} to {numbers[-1]} players"
    words = listed(map(str, numbers), 8).replace(" and ", " or ")
    return f"{words} {plural('player', numbers[-1])}"
