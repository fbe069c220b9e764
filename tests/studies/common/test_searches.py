"""`tournament`, `tune` and `suggest`."""

from pathlib import Path

import pytest
from support import Games

import balance

FARMERS = {"game": "farmers", "strategies": "greedy", "jobs": 1}
FAIR = [{"seat_1_win": [0.48, 0.54]}]


def test_a_tournament_ranks_and_flags_the_dominant(cli):
    field = [
        word for spec in ("hold:at=5", "hold:at=20", "hold:at=10") for word in ("--strategy", spec)
    ]
    found = cli("tournament", "--game", "pig", *field, "--n", 2000, "--json", "--out", "t").json
    assert found["dominant"] == "hold"
    assert sorted(found["ratings"], key=lambda name: found["ratings"][name]["value"]) == [
        "hold:at=5",
        "hold:at=10",
        "hold",
    ]
    assert found["matrix"]["hold"]["hold:at=5"]["value"] + found["matrix"]["hold:at=5"]["hold"][
        "value"
    ] == pytest.approx(1)
    assert cli("report", "t", "--json").json["findings"] == found["findings"]
    assert cli("replay", "t", "--cell", 2, "--index", 5).code == 0


@pytest.mark.slow
def test_the_ladder_says_when_a_finding_does_not_hold(home):
    run = balance.tournament(
        game="pig", strategies="expert", n=250_000, search_budgets=[5], search_n=10, jobs=1
    )
    assert run.to_dict()["ladder"] == ["random", "novice", "greedy", "expert", "search:budget=5"]
    assert any(
        "does not hold at every level of play: random" in finding for finding in run.findings
    )


@pytest.mark.slow
def test_tune_finds_a_threshold_within_a_point_of_the_best(home):
    found = balance.tune(game="pig", strategies="hold:at=5", budget=600_000, jobs=1).to_dict()
    shares = {
        spec: Games("pig", [spec, "expert"], 60_000, seed=7).share_of(0).mean()
        for spec in ["hold_tuned", *(f"hold:at={at}" for at in range(18, 29))]
    }
    assert found["file"] == str(Path("strategies/hold_tuned.toml"))
    assert shares["hold_tuned"] > max(shares.values()) - 0.01
    assert found["gain"]["low"] > 0.3


@pytest.mark.slow
def test_suggest_repairs_an_unfair_start(cli):
    space = {"start_points.seat_1": {"min": 8, "max": 14}, "hand_limit": [3, 5]}
    found = balance.suggest(
        **FARMERS, set={"start_points": [14, 10]}, expect=FAIR, search=space, budget=300_000
    ).to_dict()
    best = found["suggestions"][0]
    assert (found["met"], best["set"]) == (True, {"start_points": [10, 10]})
    assert found["cells"][best["cells"][0]]["difference"]["turns"]["value"] > 0
    again = cli("sweep", best["scenario"], "--n", 5000, "--seed", 9, "--json", "--no-report").json
    assert 0.48 < again["cells"][0]["metrics"]["seat_1_win"]["value"] < 0.55


@pytest.mark.slow
def test_suggest_repairs_an_overpowered_market(home):
    space = {"card.County Fair.points": {"min": 1, "max": 8}, "farm_size": [4, 6]}
    goal = [{"card.County Fair.dealt_lift": [-0.05, 0.05]}]
    found = balance.suggest(
        **FARMERS, set={"card.County Fair.points": 8}, expect=goal, search=space
    ).to_dict()
    assert found["met"]
    assert found["suggestions"][0]["set"]["card.County Fair.points"] <= 3


def test_suggest_combines_edits_when_one_is_not_enough(home):
    space = {"start_points": [20], "target_points": [60]}
    found = balance.suggest(game="pig", expect=[{"turns": [1, 9]}], search=space, jobs=1).to_dict()
    assert found["suggestions"][0]["set"] == {"start_points": 20, "target_points": 60}


def test_suggest_shows_the_nearest_to_an_impossible_goal(home):
    run = balance.suggest(
        game="pig", expect=[{"seat_1_win": [0.9, 1]}], search={"target_points": [30, 200]}, jobs=1
    )
    assert not run.to_dict()["met"]
    assert run.to_dict()["suggestions"][0]["set"] == {"target_points": 30}
    assert run.findings[0].startswith("None of the 2 edits tried meets the goals")


def test_a_suggestion_finds_the_sheets_that_were_varied(cli):
    cli("init", ".")
    space, sheets = {"target_points": [12]}, {"cards": ["shipped", "cards/farmers"]}
    run = balance.suggest(
        **FARMERS, vary=sheets, expect=[{"turns": [1, 30]}], search=space, budget=5000
    )
    again = cli("sweep", run.to_dict()["suggestions"][0]["scenario"], "--n", 5, "--no-report")
    assert again.code == 0, again.err


def test_suggest_edits_one_seat_of_a_list_that_it_also_edits(home):
    space = {"start_points": [[80, 0]], "start_points.seat_2": [80]}
    goals = [{"turns": [1, 8], "seat_1_win": [0.4, 0.7]}]
    found = balance.suggest(game="pig", expect=goals, search=space, budget=20_000, jobs=1).to_dict()
    assert found["suggestions"][0]["set"] == {"start_points": [80, 80]}


GOAL = 'game = "farmers"\n[[expect]]\nseat_1_win = [0.4, 0.6]\n[search]\n'


@pytest.mark.parametrize(
    ("scenario", "arguments", "words"),
    [
        (GOAL, "suggest s.toml", "nothing to try"),
        (GOAL + "hand_limt = [3]", "suggest s.toml", 'Did you mean "hand_limit"'),
        (GOAL + '"card.Pgs.cost" = [3]', "suggest s.toml", 'Did you mean "Pigs"'),
        (GOAL + "hand_limit = { min = 5, max = 2 }", "suggest s.toml", "min = A, max = B"),
        (GOAL + "hand_limit = [-1]", "suggest s.toml", "no edit is playable"),
        (GOAL + "hand_limit = [3]", "suggest s.toml --budget 5", "too small"),
        ('game = "pig"', "suggest s.toml", "no [[expect]]"),
        ("", "tune --game pig --strategy hold --only ta", 'no parameter "ta"'),
        ("", "tune --game pig --strategy random", "no number to tune"),
        ("", "tune --game pig --strategy hold --budget 3", "too small"),
        ("", "tune --game pig --strategy hold --budget 1e30", "over the limit"),
        ("", "tune --game pig --strategy hold --write s.toml/t.toml", "cannot be written"),
        (GOAL + "hand_limit = [3]\n[variants.a]", "suggest s.toml", "cannot take [variants]"),
        ("", "tune --game pig --vary target_points=20,30", "--vary does not apply"),
        ("", "tune --game pig --price", "--price does not apply"),
        ("", "tune --game pig --strategy a --strategy b --strategy c", "at most one"),
        ("", "tournament --game pig --players 2,3", "cannot take more than one player count"),
        ("", "tournament --game pig --strategy hold", "two or more strategies"),
        ("", "sweep --game pig --strategy search:budget=0", "from 1 to"),
        ("", "sweep --game pig --strategy search:budget=1e12", "from 1 to"),
        ("", "sweep --game pig --strategy search:rollout=hld", 'Did you mean "hold"'),
    ],
)
def test_bad_searches_are_refused(cli, home, scenario, arguments, words):
    Path("s.toml").write_text(scenario)
    outcome = cli(*arguments.split())
    assert outcome.code == 2
    assert words in outcome.err
    assert [path.name for path in home.iterdir()] == ["s.toml"]


def test_a_suggestion_for_several_player_counts_opens_again(home):
    options = {"expect": [{"turns": [1, 10]}], "search": {"target_points": [10]}}
    run = balance.suggest(game="pig", players=[2, 3], budget=20_000, **options)
    assert run.to_dict()["suggestions"][0]["set"] == {"target_points": 10}
    assert balance.load(run.path).findings == run.findings
