"""`balance review`, on a fair game and on the same game with one flaw at a time."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import balance
from balance.stats.estimators.intervals import Estimate
from balance.stats.verdicts.marks import LINES, WALK, Marker, Severity
from balance.studies.review.result import LOOKS
from balance.studies.review.run import SIZES

# The cap on games ends these reviews, and not the clock, so that they are the same each time.
DERBY = {"game": "derby", "jobs": 1, "minutes": 30, "players": 2, "n": 4096}


@pytest.fixture(autouse=True)
def derby(home):
    shutil.copytree(Path(__file__).with_name("games"), home, dirs_exist_ok=True)


def flaws(run):
    return [each for each in run.to_dict()["problems"] if each["severity"] != "unknown"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "topic", "words"),
    [
        ({"head_start": 6}, "seats", "Going first is an advantage"),
        ({"card.Oak.value": 12}, "cards", "Oak is too strong"),
        ({"card.Oak.value": -1}, "cards", "Oak is dead weight"),
        ({"snowball": 6}, "runaway", "The leader runs away"),
        ({"coarseness": 15}, "ties", "Games are often tied"),
        ({"stall_odds": 10}, "unfinished", "Games can fail to end"),
    ],
)
def test_a_planted_flaw_is_ranked_first(cli, change, topic, words):
    run = balance.review(**DERBY, set=change)
    first = flaws(run)[0]
    assert (first["topic"], first["players"]) == (topic, [2])
    assert first["sentence"].startswith(words)
    assert first["cards"] == ["Oak"] * (topic == "cards")
    assert run.findings[0] == first["sentence"]
    replay = shlex.split(first["commands"][-1])
    assert replay[1] == "replay" and cli(*replay[1:]).code == 0


@pytest.mark.parametrize(
    ("limit", "way_on"), [("--n=64", "A larger --n"), ("--minutes=0.001", "More --minutes")]
)
def test_it_names_the_limit_that_left_it_unsure(cli, limit, way_on):
    done = cli("review", "--game", "derby", "--players", 2, "--no-report", limit)
    assert f"{way_on} may settle that" in " ".join(done.out.split())


@pytest.mark.slow
def test_the_command_that_it_offers_finds_a_cure(cli):
    run = balance.review(**DERBY, set={"head_start": 4})
    search = shlex.split(flaws(run)[0]["commands"][0])
    found = cli(*search[1:], "--budget", 60_000, "--jobs", 1, "--no-report", "--json").json
    assert found["suggestions"][0]["set"]["head_start"] == 3


def test_a_fair_game_has_no_problem_and_says_what_is_fine(cli):
    run = balance.review(**DERBY | {"players": None, "n": 8192}, report=True)
    answer = run.to_dict()
    assert not flaws(run)
    assert {"topic": "unfinished", "players": [2, 3]} in answer["fine"]
    assert answer["levels"] == ["novice", "expert"]
    assert balance.load(run.path).to_dict()["problems"] == answer["problems"]
    page = run.report_path.read_text()
    assert "No problem" in page and "Turn 16, seat 2" in page
    luck = next(cell for cell in answer["cells"] if "chance.the dice.share" in cell["metrics"])
    dice, deck = (luck["metrics"][f"chance.the {name}.share"] for name in ("dice", "shuffle"))
    assert dice["low"] <= 1 <= dice["high"] and deck["value"] == 0


@pytest.mark.slow
def test_a_fair_game_has_no_problem_whatever_the_seed():
    with balance.Runner(jobs=1) as warm:
        options = DERBY | {"n": 2048, "runner": warm}
        found = [flaws(balance.review(**options, seed=seed)) for seed in range(40)]
    assert sum(map(bool, found)) <= 2


def test_stopping_at_the_first_verdict_keeps_the_error_rate():
    """A seat that is just inside the line, looked at after every size until it is marked."""
    chance, marker, alarms = np.random.default_rng(0), Marker(None, LOOKS), 0
    for _ in range(400):
        wins = chance.binomial(np.diff([0, *SIZES]), 0.5 + 0.75 * LINES["seat"].watch).cumsum()
        for won, deals in zip(wins, SIZES, strict=True):
            gap = Estimate(abs(won / deals - 0.5), n=deals, error=0.5 / deals**0.5)
            if (severity := marker.mark("seat", None, gap, 2).severity) is not Severity.UNKNOWN:
                alarms += severity.is_flaw
                break
    assert alarms / 400 <= 0.05 / len(LINES)


def test_the_yardstick_is_that_of_a_random_walk():
    first, second = np.random.default_rng(0).normal(size=(2, 100_000, 8))
    for players, share in enumerate(WALK, 2):
        held = first[:, :players].argmax(1) == (first + second)[:, :players].argmax(1)
        assert abs(held.mean() - share) < 0.005 + 4 * held.std() / len(held) ** 0.5


def test_with_only_random_it_says_how_little_that_shows():
    run = balance.review(**DERBY | {"n": 512}, strategy="random")
    (only,) = (each for each in run.to_dict()["problems"] if each["topic"] == "strategy")
    assert only["severity"] == "unknown" and "shows little" in only["sentence"]
    assert only["commands"] == ["balance review --game derby"]


def test_choices_and_minutes_are_counted():
    run = balance.sweep(
        game="derby", n=200, jobs=1, seconds_per_decision=30, set={"card.Oak.value": -1}
    )
    assert run.metric("decisions_a_game").value == 16
    assert run.metric("turns_without_choice").value == 0
    passed = run.metric("turns_passed")
    assert abs(passed.value - 1 / 8) < 4 * passed.error
    assert any("8 turns each, or an estimated 8 minutes" in each for each in run.findings)


def test_a_game_decided_at_the_start_leaves_the_other_player_out():
    run = balance.sweep(game="derby", n=200, jobs=1, set={"head_start": 50, "snowball": 50})
    assert run.metric("decided_at").value == 1 / 8
    assert run.metric("out_of_running").value == 1 / 2
    assert run.metric("rounds_out_of_running").value == 7


@pytest.mark.parametrize(
    "arguments", ["--minutes 0", "--minutes nan", "--vary snowball=1,2", "--players 9"]
)
def test_bad_input_is_refused(cli, arguments):
    assert cli("review", "--game", "derby", *arguments.split()).code == 2


@pytest.mark.slow
def test_what_it_finds_in_the_shipped_games():
    said = " ".join(
        each["sentence"]
        for each in flaws(balance.review(game="farmers", n=32_768, players=[2, 6], minutes=30))
    )
    for words in (
        "Animals are too strong",
        "Markets are dead",
        "Going first",
        "often tied",
        "are long",
    ):
        assert words in said
    seeds = flaws(balance.review(game="three-seeds", n=4096, minutes=30))
    assert re.match('One player can keep .* always chooses "end turn"', seeds[0]["sentence"])
    assert re.match("Going first is an advantage", seeds[1]["sentence"])
