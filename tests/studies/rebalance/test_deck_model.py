"""Which cards may be edited, and how far."""

import numpy as np
import pytest

from balance.kit.tunable_columns import TunableColumn
from balance.stats.estimators.intervals import Estimate
from balance.studies.common.card_numbers import CardNumber
from balance.studies.rebalance.deck_model import DeckModel, Unit, _Gaps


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


@pytest.mark.parametrize(("wins", "outliers"), [([9, -7, 1, 0, 0], ""), ([9, 1, 0, 0, 0], "a")])
def test_the_two_ends_of_a_small_deck_are_no_outliers(wins, outliers):
    units = [Unit(name, 1, [0]) for name in "abcde"]
    lifts = [Estimate(each / 100, error=0.002) for each in wins]
    assert _Gaps.among(units, lifts).outliers == set(outliers)


@pytest.mark.parametrize(("judged", "values"), [([], [6, 2, 3, 5, 7]), (["a cell"], [6, 5, 7])])
def test_the_judge_moves_a_card_one_step_whatever_a_quicker_bot_has_tried(judged, values):
    points = CardNumber(("card.a.points",), 3, range(10), (), TunableColumn("points"), ())
    tried = [np.array([each]) for each in (3, 2, 6)]
    model = DeckModel([points], [], [], [], 1, tried, judged=judged, wrong={"a"})
    assert model._options(Unit("a", 1, [0]), tried[-1], 1).ravel().tolist() == values
