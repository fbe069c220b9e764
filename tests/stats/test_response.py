"""What trial decks say of a figure of the whole game."""

import itertools

import numpy as np
import pytest

from balance.stats.estimators.response import Causes, Measured, fit_figure

STEPS = np.array([*itertools.product((0, -1, 1), repeat=3)])


def luck_of_the_first(values, error):
    causes = Causes(STEPS, np.eye(3), np.arange(3))
    return fit_figure(STEPS, [causes], Measured(values, np.full(len(STEPS), error))).luck[0]


def test_a_deck_that_was_unlucky_is_shown_so_by_those_around_it():
    values = np.random.default_rng(2).normal(0.53, 0.01, len(STEPS))
    values[0] = 0.51
    assert luck_of_the_first(values, 0.01) == pytest.approx(-0.02, abs=3 * 0.01 / len(STEPS) ** 0.5)


def test_a_deck_that_clearly_differs_from_those_around_it_is_believed():
    values = np.random.default_rng(2).normal(0.53, 0.01, len(STEPS))
    values[0] = 0.51
    assert abs(luck_of_the_first(values, 0.0005)) < 3 * 0.0005
