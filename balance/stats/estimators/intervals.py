"""Figures with 95% intervals."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import Any

from numpy.typing import NDArray

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    """A figure, its 95% interval and the deals behind it. What is undefined is None."""

    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0
    error: float | None = None
    """The standard error."""

    def as_json(self) -> dict[str, float | None]:
        return {"value": self.value, "low": self.low, "high": self.high, "n": self.n}

    def shifted(self, by: float) -> "Estimate":
        value, low, high = (x if x is None else x + by for x in (self.value, self.low, self.high))
        return Estimate(value, low, high, self.n, self.error)

    def over(self, unit: float) -> "Estimate":
        """In a positive unit."""
        parts = self.value, self.low, self.high, self.error
        value, low, high, error = (x if x is None else x / unit for x in parts)
        return Estimate(value, low, high, self.n, error)

    @property
    def bounds(self) -> tuple[float, float]:
        """The interval, endless where there is none."""
        if self.low is None or self.high is None:
            return -math.inf, math.inf
        return self.low, self.high


def longest_reach(estimates: Iterable[Estimate]) -> float:
    """The furthest that any of these intervals runs from its figure, on either side."""
    return max(abs(bound - (each.value or 0)) for each in estimates for bound in each.bounds)


def normal_quantile(comparisons: float = 1, alpha: float = 1 - CONFIDENCE) -> float:
    """The two-sided z, with Bonferroni's adjustment for a number of comparisons."""
    return -NormalDist().inv_cdf(alpha / 2 / comparisons)


Z = normal_quantile()


@cache
def student_quantile(deals: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(deals - 1, (1 + CONFIDENCE) / 2))


def wilson(rate: float, trials: float) -> tuple[float, float]:
    """Wilson's score interval (1927)."""
    spread = Z**2 / trials
    centre = (rate + spread / 2) / (1 + spread)
    half = math.sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return (centre - half if rate > 0 else 0.0), (centre + half if rate < 1 else 1.0)


def newcombe(first: Estimate, second: Estimate) -> Estimate:
    """The difference of two independent figures, from their own intervals (Newcombe 1998).

    Given Wilson intervals this is his method 10; given symmetric ones, the usual root of squares.
    """
    deals = min(first.n, second.n)
    if first.value is None or second.value is None:
        return Estimate(None, n=deals)
    value = first.value - second.value
    if first.error is None or second.error is None:
        return Estimate(value, n=deals)
    (low_1, high_1), (low_2, high_2) = first.bounds, second.bounds
    below = math.hypot(first.value - low_1, high_2 - second.value)
    above = math.hypot(high_1 - first.value, second.value - low_2)
    return Estimate(
        value, value - below, value + above, deals, math.hypot(first.error, second.error)
    )


def average(figures: Sequence[Estimate]) -> Estimate:
    """Of independent figures, with their intervals joined as in `newcombe`."""
    count, deals = len(figures), sum(each.n for each in figures)
    if count == 1:
        return figures[0]
    value = sum(each.value or 0 for each in figures) / count
    if any(each.error is None for each in figures):
        return Estimate(value, n=deals)
    below, above = (
        math.hypot(*(each.bounds[side] - (each.value or 0) for each in figures)) / count
        for side in (0, 1)
    )
    error = math.hypot(*(each.error or 0 for each in figures)) / count
    return Estimate(value, value - below, value + above, deals, error)


def unseen_variance(observations: float) -> float:
    """Allows for outcomes too rare to have been seen yet, so that no interval has zero width.

    On its own it gives about ±2/n, the size of Wilson's interval for 0 of n; it soon vanishes.
    """
    return (Z / 2 / observations) ** 2


def mean_estimate(value: float, variance: float, deals: int, observations: float) -> Estimate:
    """`variance` is that of the figure itself, from the spread between deals."""
    if deals < 2:
        return Estimate(value, n=deals)
    error = math.sqrt(variance * deals / (deals - 1) + unseen_variance(observations))
    half = student_quantile(deals) * error
    return Estimate(value, value - half, value + half, deals, error)


def rate_estimate(rate: float, variance: float, deals: int, observations: float) -> Estimate:
    """Wilson's interval at the effective sample size, for yes/no deals just their number."""
    rate = min(max(rate, 0.0), 1.0)
    coin = rate * (1 - rate)
    padded = variance + unseen_variance(observations)
    trials = max(coin / padded, observations if variance <= coin / observations * (1 + 1e-9) else 1)
    return Estimate(rate, *wilson(rate, trials), deals, math.sqrt(padded))


def mean_of(values: NDArray[Any], is_rate: bool = False) -> Estimate:
    """Of one value for each deal."""
    if not (count := len(values)):
        return Estimate(None)
    make = rate_estimate if is_rate else mean_estimate
    return make(float(values.mean()), float(values.var()) / count, count, count)


def fieller(
    top: float, bottom: float, variances: tuple[float, float], covariance: float, deals: int
) -> Estimate:
    """Fieller's interval for a ratio of means (1954). Undefined if the bottom may be 0."""
    if deals < 2:
        return Estimate(None, n=deals)
    top_variance, bottom_variance = (each + unseen_variance(deals) for each in variances)
    t2 = student_quantile(deals) ** 2
    a, b = bottom**2 - t2 * bottom_variance, top * bottom - t2 * covariance
    if a <= 0 or not math.isfinite(b):
        return Estimate(None, n=deals)
    root = math.sqrt(max(b**2 - a * (top**2 - t2 * top_variance), 0))
    return Estimate(top / bottom, (b - root) / a, (b + root) / a, deals, root / a / math.sqrt(t2))


def quantile(counts: Counter[int], share: float) -> int:
    values = sorted(counts)
    totals = itertools.accumulate(counts[value] for value in values)
    wanted = share * counts.total()
    return next(value for value, total in zip(values, totals, strict=True) if total >= wanted)
