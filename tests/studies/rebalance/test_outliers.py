"""When one or two cards are edited alone."""

import pytest

from balance.stats.estimators.intervals import Estimate
from balance.studies.rebalance.deck_model import Unit, _Gaps


@pytest.mark.parametrize(
    ("wins", "fixed", "outliers"),
    [
        ([20, 2, -2, 1], "", "a"),
        ([20, -15, 2, -2], "", "ab"),
        ([20, 18, -15, 1], "", ""),
        ([12, 4, -4, 3], "", ""),
        ([4, 0, 0, 0], "", ""),
        ([20, 2, -2, 1], "a", ""),
    ],
    ids=["one", "two", "three", "an uneven deck", "no problem", "it cannot be edited"],
)
def test_outliers_are_a_problem_and_nearly_all_of_the_unevenness(wins, fixed, outliers):
    units = [Unit(name, 1, [] if name in fixed else [0]) for name in "abcdefghi"]
    lifts = [Estimate(each / 100, error=0.002) for each in [*wins, 0, 0, 0, 0, 0]]
    assert _Gaps.among(units, lifts).outliers == set(outliers)
