import pytest

from balance.stats.estimators.intervals import Estimate
from balance.training.course import is_surely_small


@pytest.mark.parametrize(
    ("gain", "is_small"),
    [
        (Estimate(0.002, -0.004, 0.008), True),
        (Estimate(-0.02, -0.025, -0.015), True),
        (Estimate(0.006, 0.0, 0.012), False),
        (Estimate(-0.009, -0.026, 0.008), False),
        (Estimate(None), False),
    ],
)
def test_only_a_fine_test_shows_that_a_gain_is_small(gain, is_small):
    assert is_surely_small(gain) == is_small
