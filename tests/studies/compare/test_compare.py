from pathlib import Path

import numpy as np
import pytest

import balance


def pig(out, **options):
    return balance.sweep(
        **{"game": "pig", "strategies": "hold", "n": 3000, "jobs": 1} | options, out=out
    )


def test_two_runs_on_one_seed_are_paired_as_variants_are(cli):
    pig("a"), pig("b", set={"start_points": [3, 0]}), pig("c", set={"start_points": [3, 0]}, seed=1)
    together = pig("d", vary={"start_points": [0, [3, 0]]}).to_dict()["cells"][1]["difference"]
    paired, apart = (cli("compare", "a", other, "--json", "--no-report").json for other in "bc")
    assert paired["cells"][0]["difference"] == together
    assert paired["changes"] == ["setting start_points was 0, now [3,0]"]
    narrow, wide = (
        e["high"] - e["low"]
        for each in (paired, apart)
        for e in [each["cells"][0]["difference"]["seat_1_win"]]
    )
    assert wide > 2 * narrow


def test_runs_of_different_lengths_are_paired_on_the_deals_they_share(home):
    pig("a", n=1000), pig("b", n=700)
    assert balance.compare("a", "b").to_dict()["cells"][0]["difference"]["turns"] == {
        "value": 0,
        "low": 0,
        "high": 0,
        "n": 700,
    }


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ({"game": "farmers", "strategies": "greedy"}, "different games"),
        ({"players": 3}, "no played cell in common"),
    ],
)
def test_runs_that_cannot_be_compared(cli, other, words):
    pig("a", n=10), pig("b", n=10, **other)
    outcome = cli("compare", "a", "b")
    assert outcome.code == 2
    assert words in outcome.err


@pytest.mark.parametrize(
    ("games", "first_wins", "verdict"),
    [
        (600, 0.535, "agrees"),
        (12, 0.5, "too short to tell"),
        (60, 0.9, "disagrees"),
        (3, 1, "too short to tell"),
    ],
)
def test_playtests(cli, games, first_wins, verdict):
    pig("a")
    winners = np.where(np.arange(games) < games * first_wins, 1, 2)
    Path("log.csv").write_text(
        "Players;Winning seat;Notes\n" + "".join(f"2;{seat};fun\n" for seat in winners)
    )
    outcome = cli("compare", "a", "log.csv", "--json", "--no-report")
    assert (outcome.code, outcome.json["verdict"]) == (0, verdict)


def test_a_log_with_an_impossible_winner_names_the_row(cli):
    pig("a", n=10)
    Path("log.csv").write_text("players,winner\n2,1\n2,3\n")
    outcome = cli("compare", "a", "log.csv")
    assert outcome.code == 2
    assert "row 3, column winner" in outcome.err


def test_missing_partial_and_damaged_runs_are_named(cli):
    assert "no such folder" in cli("report", "nowhere").err
    shards = sorted((pig("a").path / "games").iterdir())
    shards[1].write_bytes(shards[1].read_bytes()[:-9])
    report = cli("report", "a", "--json").json
    assert not report["complete"]
    assert f"{shards[1]} is damaged." in report["warnings"]
    assert "2,872 of 3,000 games" in report["warnings"][1]
    for shard in shards:
        shard.unlink()
    assert "has no games to report on" in cli("report", "a").err
    Path("a/manifest.json").write_text("{")
    assert "damaged" in cli("report", "a").err
