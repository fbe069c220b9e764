"""Which figures are rates, and what follows from it."""

import pytest

import balance
from balance.stats.estimators.drift import Outcome, rule_on
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.moments import FigureKind
from balance.studies.common.goals import Goal

RATES = [
    "seat_2_win",
    "win.expert.seat_1",
    "first_player_advantage",
    "card.Milk.dealt_lift",
    "card.Milk.removal_tie",
    "card.Milk.win_rate_when_played",
    "card.Milk.play_rate",
]
AMOUNTS = [
    "turns",
    "sd.score",
    "score.plays_to_win",
    "card.Milk.paid_self",
    "card.Milk.removal_turns",
]


@pytest.fixture
def kinds(home):
    lineup = ["expert", "plays_to_win=random"]
    run = balance.cards(game="farmers", strategies=lineup, only=["Milk"], n=16, jobs=1)
    return run._results.cells[0].kinds


def test_only_rates_are_percentages(kinds):
    assert [name for name in RATES + AMOUNTS if kinds[name] is not FigureKind.AMOUNT] == RATES


@pytest.mark.parametrize(
    ("figure", "bounds", "value", "outcome"),
    [
        ("first_player_advantage", (-0.1, -0.02), -0.05, Outcome.PASS),
        ("first_player_advantage", (-0.01, 0.01), -0.011, Outcome.INCONCLUSIVE),
        ("first_player_advantage", (0, 0.05), -0.001, Outcome.INCONCLUSIVE),
        ("unfinished", (0, 0.01), 0, Outcome.PASS),
    ],
)
def test_only_a_share_is_held_to_zero_and_above(kinds, figure, bounds, value, outcome):
    gate = Goal(0, figure, *bounds).gate(kinds[figure])
    assert rule_on(gate, Estimate(value, n=1000, error=0.001), z=3).outcome is outcome
