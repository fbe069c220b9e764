"""The bar and the time left."""

import pytest

from balance.studio.forecast import Forecast


@pytest.mark.parametrize("takes", [30, 60, 180])
def test_a_budget_that_is_spent_at_another_pace_is_foreseen_ever_better(takes):
    (forecast := Forecast(60)).foresee(60, 1000 * takes)
    errors, shares = [], []
    for second in range(1, takes):
        forecast.tick(1)
        forecast.advance(1000)
        errors.append(abs(forecast.seconds_left - (takes - second)))
        shares.append(forecast.share)
    assert errors[takes // 2] == pytest.approx(abs(60 - takes) / 4, abs=1) and errors[-1] < 1.5
    assert shares == sorted(shares) and shares[-1] > 0.95


def test_the_bar_waits_and_never_goes_back_when_a_study_needs_longer():
    (forecast := Forecast(60)).tick(30)
    assert (forecast.share, forecast.seconds_left) == (0.5, 30)
    forecast.foresee(90, 0)
    assert (forecast.share, forecast.seconds_left) == (0.5, 90)
    forecast.tick(500)
    assert forecast.share < 1 and forecast.is_overdue
