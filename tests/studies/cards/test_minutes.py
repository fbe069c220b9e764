"""`--minutes`, in place of a budget."""

import pytest

import balance
from balance.studies.common import timing

FARMERS = {"game": "farmers", "strategies": "greedy", "jobs": 1}


def test_the_budget_is_the_games_that_fit(home, monkeypatch):
    monkeypatch.setattr(timing, "seconds_a_game", lambda _: 0.01)
    short, long = (balance.cards(only="Hogs", minutes=m, **FARMERS).games_spent for m in (1, 4))
    assert 3000 < short <= 6000 and 3 < long / short < 5


@pytest.mark.slow
def test_too_few_minutes_give_the_least_that_it_can_use(home):
    assert balance.rebalance(only="Hogs", minutes=1e-6, write="fair", **FARMERS).complete


@pytest.mark.parametrize(
    ("flags", "words"), [("--minutes 0", "above 0"), ("--minutes 1 --budget 1e5", "not both")]
)
def test_bad_minutes_are_refused(cli, flags, words):
    done = cli("cards", "--game=farmers", *flags.split())
    assert done.code == 2 and words in done.err
