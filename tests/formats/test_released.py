"""What the first release stored still replays, extends and checks."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import balance

SAMPLES = Path(__file__).with_name("samples")
ONE_ORDER = "one order round the table"


@pytest.fixture(autouse=True)
def samples(home):
    for folder in SAMPLES.glob("*/"):
        shutil.copytree(folder, home, dirs_exist_ok=True)


def rows(run):
    return pl.read_parquet(f"{run}/games/*.parquet").sort("cell", "game", "seat")


@pytest.mark.parametrize(
    ("run", "warns"),
    [
        ("cards-run", False),
        ("tournament-run", False),
        ("one-order-run", True),
        ("one-order-tournament", True),
        ("every-order-run", False),
    ],
)
def test_a_stored_run_replays_and_extends_and_says_if_it_kept_one_order(cli, run, warns):
    before, manifest = rows(run), json.loads(Path(run, "manifest.json").read_text())
    assert cli("replay", run, "--index=4", "--json").json["checked"]
    extended = cli(*manifest["command_line"].split()[1:], "--n=450", "--out", run, "--json").json
    assert extended["complete"] and extended["cells"][0]["games"] == 450
    assert rows(run).join(before, ["cell", "game", "seat"], "semi").equals(before)
    for warnings in (extended["warnings"], balance.load(run).warnings):
        assert any(ONE_ORDER in each for each in warnings) == warns
    assert cli("replay", run, "--index=449", "--json").json["checked"]


def test_a_run_in_every_order_gives_its_figures():
    assert balance.load("every-order-run").metric("win.greedy.seat_2").value == pytest.approx(0.7)


def test_a_baseline_with_one_order_is_checked_that_way_until_it_is_updated(cli):
    checked = cli("check", "one-order.toml", "--json").json
    assert checked["verdict"] == "pass" and ONE_ORDER in checked["warnings"][0]
    assert cli("check", "one-order.toml", "--update").code == 0
    checked = cli("check", "one-order.toml", "--json").json
    assert (checked["verdict"], checked["warnings"]) == ("pass", [])
