"""No sentence claims more than the games show."""

import re
from types import SimpleNamespace

import pytest

import balance
from balance.report import wording as say
from balance.stats.estimators.intervals import Estimate, rate_estimate
from balance.stats.estimators.ratings import ratings
from balance.stats.estimators.sizes import judge
from balance.studies.tournament.page import _holds

pytestmark = pytest.mark.usefixtures("home")


def about(run, words):
    (found,) = (
        f.text
        for s in run.document.sections
        for f in s.findings
        if words in f.text and "on average" not in f.text
    )
    return found


def test_too_few_games_is_said_with_a_number_that_does():
    said = about(balance.sweep(game="farmers", n=1000), "the Markets")
    assert said.startswith("There are too few games")
    enough = int(re.search(r"About ([\d,]+)", said)[1].replace(",", ""))
    assert 20_000 < enough < 200_000
    assert about(balance.sweep(game="farmers", n=20_000), "the Markets").startswith("Clearly")


@pytest.mark.parametrize(
    ("value", "error", "deals", "start"),
    [
        (0.4, 0.07, 10, "That looks large enough to matter. There are too few games to be sure"),
        (0.0, 0.002, 10, "That looks too small to matter. There are too few games to be sure"),
        (0.02, 0.02, 600, "There are too few games to say whether that matters; about 8,700 more"),
    ],
)
def test_a_sentence_never_denies_its_own_interval(value, error, deals, start):
    effect = Estimate(value, value - 2 * error, value + 2 * error, deals, error)
    assert say.whether_it_matters(effect, judge(effect), 1).startswith(start)


def test_a_small_run_makes_no_claim_of_sameness():
    run = balance.sweep(
        game="growing-season",
        strategies=["expert", "greedy"],
        vary={"mine": ["minus", "plus"]},
        n=70,
    )
    said = " ".join(f.text for section in run.document.sections for f in section.findings)
    assert "too few games" in said
    assert not re.search("evenly matched|too small to matter|not clearly|hardly differs", said)


def test_a_small_tournament_rules_nothing_out():
    field = ["hold:at=19", "hold:at=20", "hold:at=21"]
    first, second = balance.tournament(game="pig", strategies=field, n=100).findings
    assert "too few games" in first and "more should do" in first and "too few games" in second


def test_a_card_that_the_bots_never_take_is_said_to_measure_them():
    run = balance.cards(
        game="growing-season", set={"advanced_upgrades": True}, only="Upgrades", n=600, jobs=1
    )
    assert run.metric("card.Warehouse.take_rate").value == 0
    verdicts, _, rest = about(run, "weak").partition("The bots never")
    assert "Clearly weak" in verdicts and "Warehouse" in rest and "looks weaker than it is" in rest


def shares_of(rates, deals=100_000):
    both = rates | {(b, a): 1 - rate for (a, b), rate in rates.items()}
    return {k: rate_estimate(p, p * (1 - p) / deals, deals, deals) for k, p in both.items()}


@pytest.mark.parametrize("share", [0, 2e-5, 1])
def test_a_winless_or_unbeaten_entrant_leaves_the_other_ratings_alone(share):
    rates = {("a", "b"): 0.6, ("a", "c"): 0.7, ("b", "c"): 0.61}
    without = ratings("abc", shares_of(rates))
    rated = ratings("abcd", shares_of(rates | {("d", name): share for name in "abc"}))
    for name, before in without.items():
        assert rated[name].value == pytest.approx(before.value, abs=0.1)
        assert rated[name].error == pytest.approx(before.error, rel=0.05)
    assert (rated["d"].low is None, rated["d"].high is None) == (share == 0, share == 1)


def test_the_worst_of_many_cards_is_not_said_to_differ_by_its_own_bad_luck():
    def lift(value):
        return Estimate(value, value - 0.047, value + 0.047, 6000, 0.024)

    lifts = {"expert": lift(-0.08), "learned": lift(0.02)}
    base = SimpleNamespace(info=SimpleNamespace(labels=["expert"], outcome="ranked"), unit=1)
    assert _holds("The lift", base, lifts)[1]
    assert not _holds("The lift", base, lifts, among=33)[1]
