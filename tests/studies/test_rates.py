"""Which figures are rates, and what follows from it."""

import pytest

from balance.analysis.drift import Outcome, rule_on
from balance.analysis.intervals import Estimate
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario
from balance.studies.goals import Goal
from balance.studies.rates import is_rate

RATES = [
    "seat_2_win",
    "win.expert.seat_1",
    "first_player_advantage",
    "luck.mine.share",
    "card.Milk.dealt_lift",
    "card.Milk.removal_tie",
    "card.Milk.win_rate_when_played",
    "card.Milk.play_rate",
]
AMOUNTS = [
    "turns",
    "crop_loss",
    "score.plays_to_win",
    "card.Milk.paid_self",
    "card.A.removal_turns",
]


def test_only_rates_are_percentages():
    game = make_plan(Scenario(game="farmers")).manifest.game
    assert [name for name in RATES + AMOUNTS if is_rate(name, game)] == RATES


@pytest.mark.parametrize(
    ("figure", "bounds", "value", "outcome"),
    [
        ("first_player_advantage", (-0.1, -0.02), -0.05, Outcome.PASS),
        ("first_player_advantage", (-0.01, 0.01), -0.011, Outcome.INCONCLUSIVE),
        ("first_player_advantage", (0, 0.05), -0.001, Outcome.INCONCLUSIVE),
        ("unfinished", (0, 0.01), 0, Outcome.PASS),
    ],
)
def test_only_a_share_is_held_to_zero_and_above(figure, bounds, value, outcome):
    gate = Goal(0, figure, *bounds).gate
    assert rule_on(gate, Estimate(value, n=1000, error=0.001), z=3).outcome is outcome
