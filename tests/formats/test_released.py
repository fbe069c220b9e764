"""What the first release stored still opens, and says how to go on from it."""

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


def go_on(cli, run):
    manifest = json.loads(Path(run, "manifest.json").read_text())
    return cli(*manifest["command_line"].split()[1:], "--n=450", "--out", run, "--json")


@pytest.mark.parametrize(
    ("run", "why"),
    [
        ("cards-run", "no checksums"),
        ("tournament-run", "no checksums"),
        ("one-order-run", ONE_ORDER),
        ("one-order-tournament", "no checksums"),
    ],
)
def test_a_run_of_the_first_release_opens_and_replays_but_takes_no_more_games(cli, run, why):
    before = {path: path.read_bytes() for path in Path(run).rglob("*.*")}
    assert all(cli("replay", run, f"--index={game}", "--json").json["checked"] for game in range(6))
    opened = balance.load(run)
    assert opened.complete
    assert any(ONE_ORDER in each for each in opened.warnings) == run.startswith("one-order")
    refused = go_on(cli, run)
    assert refused.code == 2 and why in refused.err and "another --out" in refused.err
    assert all(path.read_bytes() == content for path, content in before.items())


def test_a_run_in_every_order_replays_and_extends(cli, run="every-order-run"):
    before = rows(run)
    assert cli("replay", run, "--index=4", "--json").json["checked"]
    extended = go_on(cli, run).json
    assert extended["complete"] and extended["cells"][0]["games"] == 450
    assert rows(run).join(before, ["cell", "game", "seat"], "semi").equals(before)
    assert not any(ONE_ORDER in each for each in extended["warnings"])
    assert cli("replay", run, "--index=449", "--json").json["checked"]


def test_a_run_in_every_order_gives_its_figures():
    assert balance.load("every-order-run").metric("win.greedy.seat_2").value == pytest.approx(0.7)


def test_a_baseline_with_one_order_is_refused_until_it_is_updated(cli):
    refused = cli("check", "one-order.toml")
    assert refused.code == 2 and ONE_ORDER in refused.err and "--update" in refused.err
    updated = cli("check", "one-order.toml", "--update")
    assert updated.code == 0 and "seating was added" in " ".join(updated.out.split())
    checked = cli("check", "one-order.toml", "--json").json
    assert (checked["verdict"], checked["warnings"]) == ("pass", [])
