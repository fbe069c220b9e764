"""Games whose best play is known. `make bench ONLY=known-answers` tries five seeds of each."""

import pytest

import balance
from benchmarks import exact

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("designs")]
QUICK = {"n": 400, "jobs": 1}


def test_it_bluffs_in_kuhn_poker_and_knows_how_far_it_can_be_beaten():
    assert exact.poker_figures("kuhn", "random") == pytest.approx((0.458, 0.125), abs=0.01)
    # With this seed, a subsidy of full size leaves it giving away 0.14.
    found = balance.learn(game="kuhn", budget=2e6, seed=46, n=200, jobs=1).to_dict()
    taken, first_seat = exact.poker_figures("kuhn")
    assert found["mixes"] and taken <= 0.05 and first_seat == pytest.approx(-1 / 18, abs=0.02)
    assert found["best_reply"]["value"] == pytest.approx(taken, abs=0.03)


def test_it_keeps_up_its_rare_lines_in_leduc_poker():
    assert exact.poker_figures("leduc", "random", 500)[0] == pytest.approx(2.374, abs=0.04)
    balance.learn(game="leduc", budget=5e5, **QUICK)
    assert exact.poker_figures("leduc", draws=500)[0] < 0.4


@pytest.mark.parametrize(
    ("stakes", "budget", "best"),
    [({}, 20_000, [1 / 3] * 3), ({"rock": 5, "scissors": 2}, 200_000, [2 / 8, 5 / 8, 1 / 8])],
)
def test_it_shows_each_sign_as_often_as_its_stakes_say(stakes, budget, best):
    balance.learn(game="signs", set=stakes, budget=budget, **QUICK)
    assert exact.first_chances("signs", stakes) == pytest.approx(best, abs=0.04)


def test_a_long_training_does_not_swing_wide_and_levels_off(monkeypatch):
    monkeypatch.setattr("balance.training.course._FEWEST_DECISIONS", 2_500_000)
    assert balance.learn(game="signs", seed=2, **QUICK).to_dict()["ending"] == "levelled off"
    assert exact.first_chances("signs") == pytest.approx([1 / 3] * 3, abs=0.015)


def test_a_counter_that_always_wins_is_a_clear_gain_and_is_easily_beaten_itself(write):
    write(
        "strategies/rock.toml", 'game = "signs"\n[[rule]]\nprefer = "any move"\nwhen = "amount = 1"'
    )
    run = balance.learn(game="signs", against="rock", budget=20_000, **QUICK)
    assert run.metric("score.learned").value == 1 and run.to_dict()["improved"]
    assert "no clear gain" not in " ".join(run.findings)
    assert run.trust[0].startswith("It is easy to do better than learned")


def test_with_nothing_at_stake_it_chooses_evenly():
    balance.learn(game="crown", budget=20_000, **QUICK)
    assert exact.first_chances("crown") == pytest.approx([0.5, 0.5], abs=0.015)


def test_it_makes_its_best_move_in_noughts_and_crosses_and_never_loses():
    assert not balance.learn(game="noughts", budget=1e6, **QUICK).to_dict()["mixes"]
    assert exact.noughts_losses() == [0, 0]


def test_search_solves_noughts_and_crosses_given_the_budget():
    assert exact.noughts_losses("search:budget=6000", draws=1) == [0, 0]
    assert max(exact.noughts_losses("search:budget=10", draws=1)) > 0


@pytest.mark.parametrize(("bonus", "least"), [(16, 15), (4, 13)])
def test_it_finds_cards_that_pay_only_together_if_they_do(bonus, least):
    """Before the dice, plain cards give 14 at most, and the Relics 4 more than their bonus."""
    run = balance.learn(game="relics", set={"bonus": bonus}, budget=100_000, **QUICK)
    assert run.metric("score", 2).low > least + 4 * 3.5
    assert min(run.to_dict()["tried"][name] for name in ("Bell", "Book", "Candle")) > 2000
