"""Figures as smooth functions of per-deal means, with intervals by the delta method.

Deals are independent and nothing within one is, so sums and cross-products over deals are all
that an interval needs. Stacking two cells' variables on the same deals pairs them.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.stats.estimators.intervals import Estimate, fieller, mean_estimate, rate_estimate

Array = NDArray[Any]
_STEP = 1e-30


def _first(means: Array) -> Any:
    return means[0]


def _ratio(means: Array) -> Any:
    return means[0] / means[1]


def _spread(means: Array) -> Any:
    variance = means[1] - means[0] ** 2
    return np.where(variance.real > 1e-12 * means[1].real, np.sqrt(variance + 0j), 0)


def _slope(means: Array) -> Any:
    x, y, xx, _, xy = means
    return (xy - x * y) / (xx - x * x)


def _r_squared(means: Array) -> Any:
    x, y, xx, yy, xy = means
    return (xy - x * y) ** 2 / ((xx - x * x) * (yy - y * y))


class Formula(Enum):
    """How a figure follows from its variables, and whether it lies between 0 and 1."""

    MEAN = (_first, False)
    RATE = (_first, True)
    RATIO = (_ratio, False)
    RATIO_RATE = (_ratio, True)
    FIELLER = (_ratio, None)
    SPREAD = (_spread, False)
    """Of x, x²."""
    SLOPE = (_slope, False)
    R_SQUARED = (_r_squared, None)
    """Both of x, y, x², y², xy."""

    def __init__(self, function: Callable[[Array], Any], is_rate: bool | None) -> None:
        self.function, self.is_rate = function, is_rate


class FigureKind(Enum):
    """What a figure's number means, which decides how it is shown and judged."""

    AMOUNT = auto()
    PERCENTAGE = auto()
    """Shown as one, though it may leave 0 to 1, as a gap between two shares does."""
    SHARE = auto()
    WIN_SHARE = auto()
    """A seat's or a strategy's."""

    @property
    def is_share(self) -> bool:
        """Whether it cannot leave 0 to 1."""
        return self in (FigureKind.SHARE, FigureKind.WIN_SHARE)


@dataclass(frozen=True)
class FigureGroup:
    """Like figures over one block of deals. Each variable is a dense or sparse deals x figures."""

    formula: Formula
    names: Sequence[str]
    variables: Sequence[Any]
    kind: FigureKind = FigureKind.AMOUNT
    batched_deals: int = 0
    """For a ratio whose rows are sums over batches of deals, and not single deals: how many."""

    @property
    def deals(self) -> int:
        return self.batched_deals or int(self.variables[0].shape[0])

    def only(self, names: Sequence[str], rows: int) -> "FigureGroup":
        position = {name: index for index, name in enumerate(self.names)}
        columns = [position[name] for name in names]
        if columns == list(range(len(self.names))) and rows == self.variables[0].shape[0]:
            return self
        return replace(self, names=names, variables=[v[:rows][:, columns] for v in self.variables])


def _column_sums(values: Any) -> Array:
    return np.asarray(values.sum(axis=0), float).ravel()


def _product_sums(first: Any, second: Any) -> Array:
    if isinstance(first, np.ndarray):
        return np.asarray(np.einsum("df,df->f", first, second))
    pattern = first.indices, first.indptr
    if all(map(np.array_equal, pattern, (second.indices, second.indptr))):
        return _column_sums(type(first)((first.data * second.data, *pattern), first.shape))
    return _column_sums(first.multiply(second))


class Moments:
    """Running sums for one group, or for a group and its twin in another cell."""

    def __init__(self, *groups: FigureGroup) -> None:
        self.formula, self.names, self.kind = groups[0].formula, groups[0].names, groups[0].kind
        self.width = len(groups[0].variables)
        count = self.width * len(groups)
        self.rows = self.deals = 0
        self.sums = np.zeros((count, len(self.names)))
        self.products = np.zeros((count, count, len(self.names)))

    def add(self, *groups: FigureGroup) -> None:
        variables = [variable for group in groups for variable in group.variables]
        self.rows += variables[0].shape[0]
        self.deals += min(group.deals for group in groups)
        self.sums += [_column_sums(variable) for variable in variables]
        for i, j in itertools.combinations_with_replacement(range(len(variables)), 2):
            self.products[i, j] += _product_sums(variables[i], variables[j])
            self.products[j, i] = self.products[i, j]

    def _covariance(self) -> Array:
        """Of the means."""
        means = self.sums / self.rows
        return (self.products / self.rows - means[:, None] * means[None]) / self.rows

    def _linearised(
        self, function: Callable[[Array], Any]
    ) -> Iterator[tuple[str, float, float, float]]:
        """Each figure's name, value, variance and number of observations."""
        means = self.sums / self.rows
        with np.errstate(all="ignore"):
            values = np.real(function(means))
            # A tiny imaginary step gives each derivative to full precision.
            steps = 1j * _STEP * np.eye(len(means))[:, :, None]
            slopes = np.nan_to_num([np.imag(function(means + step)) / _STEP for step in steps])
            variances = np.einsum("if,ijf,jf->f", slopes, self._covariance(), slopes).clip(0)
        observations = np.full(len(self.names), float(self.deals))
        if self.formula in (Formula.RATIO, Formula.RATIO_RATE):
            # Kish's effective number of deals that have a denominator.
            bottoms = range(1, len(means), self.width)
            counts = [self.sums[i] ** 2 / self.products[i, i].clip(1e-300) for i in bottoms]
            observations = np.min(counts, axis=0)
            if self.rows < self.deals:
                # A batch hides how few of its deals had one, but the total cannot.
                totals = self.sums[1 :: self.width].min(axis=0)
                observations = np.minimum(observations * self.deals / self.rows, totals).clip(1)
        return zip(
            self.names, values.tolist(), variances.tolist(), observations.tolist(), strict=True
        )

    def estimates(self) -> dict[str, Estimate]:
        if self.formula is Formula.FIELLER:
            return self._fieller()
        make = rate_estimate if self.formula.is_rate else mean_estimate
        found = self._estimates(self.formula.function, make)
        if self.formula in (Formula.SPREAD, Formula.R_SQUARED):
            return {name: replace(e, low=e.low and max(e.low, 0.0)) for name, e in found.items()}
        return found

    def differences(self, identical: bool) -> dict[str, Estimate]:
        """The first cell minus the second. `identical` says that they are the same game."""
        figure, width = self.formula.function, self.width
        found = self._estimates(lambda m: figure(m[:width]) - figure(m[width:]), mean_estimate)
        if identical:
            same = Estimate(0.0, 0.0, 0.0, self.deals, 0.0)
            return {name: each if each.value is None else same for name, each in found.items()}
        return found

    def ratios(self) -> dict[str, Estimate]:
        """The first cell over the second."""
        figure, width = self.formula.function, self.width
        return self._estimates(lambda m: figure(m[:width]) / figure(m[width:]), mean_estimate)

    def _estimates(
        self, function: Callable[[Array], Any], make: Callable[[float, float, int, float], Estimate]
    ) -> dict[str, Estimate]:
        return {
            name: replace(make(value, variance, self.rows, observations), n=self.deals)
            if np.isfinite(value) and np.isfinite(variance)
            else Estimate(None, n=self.deals)
            for name, value, variance, observations in self._linearised(function)
        }

    def _fieller(self) -> dict[str, Estimate]:
        means, spread = (self.sums / self.rows).T.tolist(), self._covariance().T.tolist()
        return {
            name: fieller(top, bottom, (c[0][0], c[1][1]), c[0][1], self.deals)
            for name, (top, bottom), c in zip(self.names, means, spread, strict=True)
        }
