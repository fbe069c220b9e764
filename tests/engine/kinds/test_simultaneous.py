"""Nobody sees a commitment, and a fresh deal keeps what a player has seen."""

import pytest

import balance
from balance.games import find_game
from balance.kit.core.records import copy_of
from balance.runs.resolving import Resolver
from balance.runs.scenario import Scenario
from balance.studies.play.session import Session


@pytest.mark.slow
@pytest.mark.parametrize("clever", ["clever=search", "clever=peeker"])
@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("rounds", [1, 3])
def test_nothing_beats_random_at_rock_paper_scissors(clever, seat, rounds):
    lineup = [clever, "random"][:: 1 - 2 * seat]
    options = {"rotate": False, "n": 4000, "jobs": 1, "report": False}
    run = balance.sweep(game="fists", strategies=lineup, set={"rounds": rounds}, **options)
    share = run.metric("win.clever")
    assert abs(share.value - 0.5) < 4 * share.error
    assert run.metric("turns").value == 2 * rounds
    assert run.metric("turns_without_choice").value == 0


@pytest.mark.parametrize("seat", [0, 1])
def test_search_answers_the_opponent_that_it_expects_and_not_the_real_one(seat):
    for real in ("rock", "paper", "scissors"):
        game = balance.start("fists")
        for _ in range(seat):
            game.apply(real)
        assert game.choice("search:rollout=rock") == "paper"


@pytest.mark.slow
def test_a_learner_finds_nothing_to_learn_against_random():
    run = balance.learn(game="fists", against="random", budget=60_000, jobs=1, report=False)
    won = run.to_dict()["win"]
    assert abs(won["value"] - 0.5) < won["high"] - won["low"]


def test_a_person_is_told_the_others_move_only_after_their_own():
    session = Session(
        Resolver(Scenario.checked({"game": "fists", "strategies": "rock"})), 1, 0, print
    )
    assert not any("rock" in line for line in session.play_on())
    session.make("paper")
    assert "  Seat 1: rock" in list(session.play_on())


def test_a_fresh_deal_keeps_the_hands_that_a_player_has_held():
    game, redeal = balance.start("picnic", 4), find_game("picnic").load().redeal
    for passes in range(4):
        kept = {1, 2, 3}
        for key in range(8):
            fresh = copy_of(game.table)
            fresh.chance_key = key
            redeal(game.rules, fresh, 0)
            kept &= {s for s in range(4) if sorted(fresh.hands[s]) == sorted(game.table.hands[s])}
        assert kept == set(range(1, passes + 1))
        for _ in range(4):
            game.apply(game.legal_moves()[0])
