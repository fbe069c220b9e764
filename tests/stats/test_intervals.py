import numpy as np
import pytest

from balance.stats.estimators.intervals import Estimate, fieller, newcombe, rate_estimate, wilson
from balance.stats.estimators.moments import FigureGroup, Formula, Moments
from balance.stats.estimators.ratings import cycles, dominant, ratings
from balance.stats.estimators.sizes import Verdict, judge


def estimate_of(formula, *variables):
    group = FigureGroup(formula, ["x"], [np.asarray(each, float)[:, None] for each in variables])
    moments = Moments(group)
    moments.add(group)
    return moments.estimates()["x"]


def rate(wins, trials):
    return estimate_of(Formula.RATE, [1] * wins + [0] * (trials - wins))


@pytest.mark.parametrize(
    ("wins", "trials", "bounds"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_yes_no_rates_get_wilsons_interval(wins, trials, bounds):
    assert wilson(wins / trials, trials) == pytest.approx(bounds, abs=5e-5)
    assert rate(wins, trials).bounds == pytest.approx(bounds, abs=5e-5)


def test_newcombes_difference():
    assert newcombe(rate(56, 70), rate(48, 80)).bounds == pytest.approx((0.0524, 0.3339), abs=5e-5)


@pytest.mark.parametrize("formula", [Formula.RATE, Formula.MEAN])
@pytest.mark.parametrize("value", [0, 0.5, 1])
def test_seeing_no_variation_does_not_give_zero_width(formula, value):
    low, high = estimate_of(formula, [value] * 100).bounds
    assert 0.03 < high - low < 0.05


def test_a_rate_that_varies_less_than_a_coin_is_surer():
    coin, steady = (
        rate_estimate(0.5, 0.25 / 1e4, 10**4, 1e4),
        rate_estimate(0.5, 0.0625 / 1e4, 10**4, 1e4),
    )
    assert (steady.high - 0.5) / (coin.high - 0.5) == pytest.approx(0.5, abs=0.001)


def test_fieller_is_undefined_when_the_slope_may_be_zero():
    assert fieller(1, 0.1, (0.01, 0.01), 0, 1000).value is None
    sure = fieller(1, 2, (0.01, 0), 0, 10**6)
    assert sure.bounds == pytest.approx((0.5 - 0.098, 0.5 + 0.098), abs=1e-4)


def _line(random, n):
    x = random.normal(size=n)
    y = 0.5 * x + random.normal(size=n)
    return x, y, x * x, y * y, x * y


def _ratio(random, n):
    bottom = random.poisson(2, n)
    return random.binomial(bottom, 0.3), bottom


def _spread(random, n):
    x = random.uniform(0, 12**0.5, n)
    return x, x * x


@pytest.mark.parametrize(
    ("formula", "sample", "truth"),
    [
        (Formula.MEAN, lambda random, n: [random.exponential(3, n)], 3),
        (Formula.RATE, lambda random, n: [random.binomial(4, 0.3, n) / 4], 0.3),
        (Formula.RATIO, _ratio, 0.3),
        (Formula.RATIO_RATE, _ratio, 0.3),
        (Formula.FIELLER, _ratio, 0.3),
        (Formula.SPREAD, _spread, 1),
        (Formula.SLOPE, _line, 0.5),
        (Formula.R_SQUARED, _line, 0.2),
    ],
)
def test_every_formula_covers_its_truth(formula, sample, truth):
    random = np.random.default_rng(1)
    bounds = [estimate_of(formula, *sample(random, 1000)).bounds for _ in range(1500)]
    assert 0.93 <= np.mean([low <= truth <= high for low, high in bounds]) <= 0.97


def test_verdicts_compare_with_a_size_and_allow_for_the_table():
    def verdict(value, error, table=1, n=10_000):
        return judge(Estimate(value, n=n, error=error), table)

    assert verdict(0.02, 0.004).verdict is Verdict.MATTERS
    assert verdict(0.02, 0.004, table=33).verdict is Verdict.UNSETTLED
    assert verdict(0.004, 0.0005).verdict is Verdict.NEGLIGIBLE
    assert verdict(0.5, 0.0001, n=5).verdict is Verdict.UNSETTLED
    assert verdict(0.02, 0.01).more_deals == 29_000  # (1.96² - 1) x 10,000, rounded up


def _shares(table):
    both = table | {(b, a): 1 - share for (a, b), share in table.items()}
    return {pair: Estimate(share, n=10**6, error=0.0005) for pair, share in both.items()}


def test_ratings_recover_known_strengths():
    true = {"a": 200, "b": 0, "c": -200}
    shares = _shares(
        {(x, y): 1 / (1 + 10 ** ((true[y] - true[x]) / 400)) for x, y in ("ab", "ac", "bc")}
    )
    assert {k: e.value for k, e in ratings("abc", shares).items()} == pytest.approx(true, abs=0.01)
    assert (dominant("abc", shares), cycles("abc", shares)) == ("a", [])


def test_a_cycle_is_flagged():
    shares = _shares({("a", "b"): 0.6, ("b", "c"): 0.6, ("c", "a"): 0.6})
    assert (dominant("abc", shares), cycles("abc", shares)) == (None, [("a", "b", "c")])


def test_a_ratio_whose_top_was_never_measured_is_unknown():
    assert fieller(float("nan"), 0.5, (0.0, 1e-6), 0.0, 300).value is None
