"""An edit to code is judged by the games that it gives."""

import json
from pathlib import Path

import pytest
from games.own.toy_games import DICE, toy
from runs.harness import assert_same_run

STRATEGY = """\
from balance import strategy

@strategy
def most(view, move, liking=1):
    return liking * move.amount
"""
PARTS = DICE | {
    "moves": "for amount in range(3): moves.add(1, amount=amount)",
    "apply": "table.points[table.seat] += kit.roll(table, 0, 6) + move.amount",
}


@pytest.fixture
def sweep(cli):
    def call(n, out="run"):
        flags = ("--game=toy", "--strategy=most", "--jobs=1", "--no-report", "--json")
        return cli("sweep", *flags, "--n", n, "--out", out)

    Path("strategies").mkdir()
    Path("strategies/most.py").write_text(STRATEGY)
    Path("toy.py").write_text(toy(**PARTS))
    assert call(5000).code == 0
    return call


def edit(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


@pytest.mark.parametrize(
    "change",
    [
        ("strategies/most.py", "@strategy", "# A comment.\n@strategy"),
        ("strategies/most.py", "liking=1):", "liking=1, spare=0):"),
        ("toy.py", "def score", "# A comment.\ndef score"),
    ],
)
def test_a_run_goes_on_when_only_the_text_has_changed(sweep, cli, change):
    edit(*change)
    replayed, extended = cli("replay", "run", "--index=7", "--json").json, sweep(6000).json
    assert replayed["checked"] and "Only the text has changed" in replayed["warnings"][0]
    assert "Only the text has changed" in extended["warnings"][0]
    assert "5,000 stored games" in extended["warnings"][0]
    assert not sweep(6000).json["warnings"] and not sweep(6000, "whole").json["warnings"]
    assert_same_run("run", "whole")
    sources = json.loads(Path("run/manifest.json").read_text())["sources"]
    assert {"most.py": STRATEGY} in sources.values()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "named"),
    [
        (("strategies/most.py", "liking * move", "-liking * move"), "strategy most"),
        (("strategies/most.py", "liking=1", "liking=2"), "liking was 1"),
        (("toy.py", "0, 6)", "0, 8)"), "now ends differently"),
        (
            ("toy.py", "    if table.turns", "    table.tally[0] = 1\n    if table.turns"),
            "differently",
        ),
    ],
)
def test_a_real_change_is_refused_and_nothing_is_touched(sweep, cli, change, named):
    before = {path: path.read_bytes() for path in Path("run").rglob("*.*")}
    edit(*change)
    for done in (cli("replay", "run"), sweep(6000)):
        assert done.code == 2 and named in done.err.replace("Strategy", "strategy")
    assert before == {path: path.read_bytes() for path in Path("run").rglob("*.*")}


@pytest.mark.slow
def test_a_change_that_shows_in_few_games_is_found_on_resuming(sweep):
    edit("toy.py", "+ move.amount", "+ move.amount + (kit.roll(table, 1, 5000) == 1)")
    done = sweep(6000)
    assert done.code == 2 and "rules source was" in done.err
