"""Numbers and nouns as a designer reads them."""

import re

import pytest

import balance
from balance.plurals import counted
from balance.report import wording as say
from balance.report.sections.comparisons import Difference, difference_section
from balance.stats.estimators.intervals import Estimate, mean_estimate, rate_estimate


@pytest.mark.parametrize(
    ("count", "noun", "words"),
    [
        (1, "game", "1 game"),
        (0, "game", "0 games"),
        (20_000, "game", "20,000 games"),
        (2, "penny", "2 pennies"),
        (2, "day", "2 days"),
        (2, "bonus", "2 bonuses"),
    ],
)
def test_a_noun_agrees_with_its_count(count, noun, words):
    assert counted(count, noun) == words


@pytest.mark.parametrize(
    "command",
    [
        "cards --game farmers --strategy greedy --only Milk --n 1 --no-report",
        "tune --game pig --strategy hold --budget 1",
        "sweep --game pig --players 1 --strategy hold --strategy expert",
    ],
)
def test_one_of_a_thing_is_singular(cli, command):
    done = cli(*command.split())
    said = " ".join((done.out + done.err).split())
    assert re.search(r" 1 (game|seat)\b", said)
    assert not re.search(r" 1 (game|deal|card|seat|parameter)s", said)


@pytest.mark.parametrize(
    ("value", "variance", "deals", "words"),
    [
        (34, 0, 100_000, "34 turns"),
        (34, 0, 50, "34 turns"),
        (17.5, 0, 1000, "17.5 turns"),
        (1, 0, 1000, "1 turn"),
        (30, 0, 3, "30.0 turns (28.6 to 31.4)"),
        (34.2, 0.0001, 1000, "34.20 turns (34.18 to 34.22)"),
    ],
)
def test_a_figure_has_no_decimals_that_its_spread_does_not_call_for(value, variance, deals, words):
    assert say.quantity(mean_estimate(value, variance, deals, deals), "turn") == words


def test_what_never_happened_keeps_its_upper_bound():
    assert say.percent(rate_estimate(0, 0, 20_000, 20_000)) == "0% (0.000 to 0.019)"
    assert say.percent(rate_estimate(0, 0, 10**6, 10**6)) == "0% (0.000 to 0.001)"


def test_a_game_of_fixed_length_says_so(home):
    run = balance.sweep(game="pig", strategies="hold:at=0", set={"max_turns": 34}, n=500, jobs=1)
    assert any(each.startswith("Every game lasts 34 turns with") for each in run.findings)


def test_solo_cells_stay_out_of_the_range_of_first_seat_advantages(home):
    run = balance.sweep(
        game="growing-season",
        strategies="random",
        players=[1, 2, 3],
        n=40,
        vary={"mine": ["minus", "plus"]},
        jobs=1,
    )
    (summary,) = (each for each in run.findings if " runs from " in each)
    assert summary.startswith("The worth of going first") and "one random" not in summary


def test_more_games_are_asked_for_in_games_and_not_deals(home):
    unsettled = {"seat_1_win": Estimate(0.02, -0.02, 0.06, 1000, 0.02)}
    (cell,) = balance.sweep(game="pig", n=10, jobs=1)._results.cells

    def verdict(rotations):
        difference = Difference("b", "a", unsettled, rotations, (cell, cell))
        return difference_section([difference], ("seat_1_win", "wins")).figures[1].rows[0][3]

    assert verdict(1) == "not enough games: about 15,000 more"
    assert verdict(4) == "not enough games: about 60,000 more"
