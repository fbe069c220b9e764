"""What a run stores and prints, and that nothing incidental changes it."""

import random
import threading
from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
from runs.harness import FARMERS, AfterBlocks, assert_same_run, shards

import balance
from balance.games import find_game
from balance.runs import workers
from balance.runs.storage.blocks import bounds
from balance.stats.metrics.results import Tally

pytestmark = pytest.mark.usefixtures("home")
MIXED = FARMERS | {"strategies": ["greedy", "random"], "n": 1200}


def test_blocks_tile_the_deals_and_do_not_move_when_a_run_grows():
    short, long = list(bounds(100_001)), list(bounds(20_000_000))
    assert short[:-1] == long[: len(short) - 1] and short[-1][1] == 100_001
    assert long[0][0] == 0 and all(a[1] == b[0] for a, b in pairwise(long))


def test_rows_do_not_depend_on_the_number_of_jobs(parent_held):
    balance.sweep(out="two", progress=AfterBlocks(3, parent_held.set), **MIXED | {"jobs": 2})
    balance.sweep(out="one", **MIXED)
    assert_same_run("one", "two")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "hash_seed"),
    [
        ("farmers", "1"),
        pytest.param("growing-season", "2", marks=pytest.mark.slow),
        pytest.param("three-seeds", "3", marks=pytest.mark.slow),
    ],
)
def test_rows_do_not_depend_on_the_hash_seed_or_a_sheets_order(process, game, hash_seed):
    Path("shuffled").mkdir()
    for sheet in find_game(game).load().sheet_folder.glob("*.csv"):
        header, *rows = sheet.read_text().splitlines()
        random.Random(0).shuffle(rows)
        Path("shuffled", sheet.name).write_text("\n".join([header, *rows]))
    balance.sweep(out="here", **MIXED | {"game": game, "n": 300})
    flags = ["--strategy=greedy", "--strategy=random", "--n=300", "--cards=shuffled", "--no-report"]
    other = process("sweep", "--game", game, *flags, "--out=there", PYTHONHASHSEED=hash_seed)
    assert other.code == 0, other.err
    assert_same_run("here", "there")


def test_the_columns_of_games():
    balance.sweep(out="run", **MIXED | {"n": 301})
    rows = pl.read_parquet("run/games/*.parquet").sort("game", "seat")
    promised = ["cell", "game", "deal", "seat", "strategy", "score", "win", "turns", "end"]
    assert rows.columns[: len(promised)] == promised
    assert rows["game"].to_list() == [row // 2 for row in range(604)]
    assert rows["deal"].to_list() == [row // 4 for row in range(604)]
    assert rows["seat"].to_list() == [1, 2] * 302
    assert rows["strategy"].to_list() == ["greedy", "random", "random", "greedy"] * 151
    assert set(rows["cell"]) == {0} and set(rows["end"]) <= {"finished", "stalled", "capped"}
    games = rows.group_by("game").agg(pl.col("win").sum(), pl.col("turns").n_unique())
    assert set(games["win"]) == set(games["turns"]) == {1}


def test_later_games_take_at_most_twenty_bytes_and_still_give_the_right_figures():
    run = balance.sweep(out="run", **FARMERS | {"n": 24_576})
    assert shards("run")[-1].stat().st_size / 8192 <= 20
    second = pl.read_parquet("run/games/*.parquet").filter(seat=2)
    assert run.metric("seat_2_score").value == pytest.approx(second["score"].mean())


def test_the_shape_of_the_json(cli):
    flags = ["--strategy=greedy", "--n=200", "--vary=target_points=50,60", "--out=run", "--json"]
    answer = cli("sweep", "--game=pig", *flags, "--no-report").json
    top = {"format": 1, "command": "sweep", "complete": True, "warnings": [], "game": "pig"}
    assert (top | {"seed": 0, "run": "run", "report": None}).items() <= answer.items()
    first, second = answer["cells"]
    cell = {"cell": 0, "players": 2, "strategies": ["greedy"] * 2, "variant": None, "games": 200}
    assert (cell | {"set": {"target_points": 50}}).items() <= first.items()
    assert (first["reference_cell"], first["difference"]) == (None, None)
    assert second["reference_cell"] == 0
    for figure in (first["metrics"]["seat_1_win"], second["difference"]["turns"]):
        assert figure.keys() == {"value", "low", "high", "n"} and figure["n"] == 200
        assert figure["low"] < figure["value"] < figure["high"]


@pytest.mark.parametrize("more", [{}, {"precision": 0.02}])
def test_figures_tallied_during_play_are_those_of_the_stored_run(more, monkeypatch):
    tallied_by, add = set(), Tally.add

    def spy(tally, start, stop):
        tallied_by.add(threading.current_thread().name.partition("_")[0])
        add(tally, start, stop)

    monkeypatch.setattr(Tally, "add", spy)
    monkeypatch.setattr(workers, "_usable_cores", lambda: 2)
    options = {"game": "farmers", "strategy": ["greedy", "random"], "n": 12_000, "jobs": 1}
    run = balance.sweep(vary={"start_points": [0, 5]}, **options, **more)
    assert tallied_by == {"tally"}
    assert run.to_dict()["cells"] == balance.load(run.path).to_dict()["cells"]
