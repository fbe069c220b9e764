"""The error rates of `balance check`, on simulated streams through its own decision code."""

import numpy as np
import pytest

from balance.stats.estimators.drift import Gate, Outcome, SequentialTest, deals_needed, looks
from balance.stats.estimators.intervals import rate_estimate

TOLERANCE = 0.01


def rates(wins, deals):
    return [rate_estimate(p, p * (1 - p) / deals, deals, deals) for p in (wins / deals).tolist()]


def trial(random, before, now, budget=None):
    needed = deals_needed(0.5, TOLERANCE)
    baseline = rates(random.binomial(needed, before), needed)
    sizes = looks(needed, budget or needed)
    test = SequentialTest(
        {k: Gate(-TOLERANCE, TOLERANCE, e) for k, e in enumerate(baseline)}, len(sizes)
    )
    wins, played = 0, 0
    for size in sizes:
        wins, played = wins + random.binomial(size - played, now), size
        test.look(dict(enumerate(rates(wins, played))))
        if not test.open:
            break
    return test.outcome


def share(outcome, before, now, trials=1000, **options):
    random = np.random.default_rng(0)
    return np.mean([trial(random, before, now, **options) is outcome for _ in range(trials)])


def test_the_plan_for_an_even_chance():
    assert looks(deals_needed(0.5, TOLERANCE), 400_000) == [12_500 * 2**k for k in range(6)]


@pytest.mark.parametrize("figures", [1, pytest.param(100, marks=pytest.mark.slow)])
def test_an_unchanged_game_passes(figures):
    assert share(Outcome.PASS, [0.5] * figures, [0.5] * figures) >= 0.99


@pytest.mark.parametrize("figures", [1, pytest.param(100, marks=pytest.mark.slow)])
def test_twice_the_tolerance_fails(figures):
    moved = [0.5 + 2 * TOLERANCE] + [0.5] * (figures - 1)
    assert share(Outcome.FAIL, [0.5] * figures, moved) >= 0.99


def test_a_shift_of_just_the_tolerance_is_rarely_called_either_way():
    assert share(Outcome.INCONCLUSIVE, [0.5], [0.5 + TOLERANCE]) >= 0.98


def test_too_small_a_budget_is_inconclusive():
    assert share(Outcome.INCONCLUSIVE, [0.5], [0.5], trials=100, budget=1000) >= 0.97
