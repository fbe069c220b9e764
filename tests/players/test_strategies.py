"""A designer's strategies: in TOML, in Python, and when they go wrong."""

import re
import shlex
from pathlib import Path

import pytest
from support import Position

from balance.games.farmers import Kind, Move
from balance.kit.state import CARD_SHIFT
from balance.players.finding import Catalogue
from balance.players.loading import load_strategy

HEAD = 'from balance import strategy\n\n\n@strategy(game="pig")\ndef mine(view, move):\n'
FIRST_LINE = 6
PIG = ("--game", "pig", "--strategy")
SWEEP = ("sweep", *PIG, "mine", "--n", 2000, "--no-report", "--out", "run")


def strategy_of(*lines, tail=""):
    return HEAD + "".join(f"    {line}\n" for line in lines) + tail


def replay_command(message):
    return shlex.split(re.search(r"balance (replay .*)", message)[1])


@pytest.mark.parametrize(
    ("body", "tail", "line", "cause"),
    [
        ("return 1 / (view.turns - 3)", "", FIRST_LINE, "ZeroDivisionError"),
        ("return view.points[8]", "", FIRST_LINE, "index 8 is out of range"),
        ("return float('nan')", "", 4, "NaN"),
        ("pass", "", 4, "must return a number"),
        ("view.points[0] = 99", "", FIRST_LINE, "may be read but not changed"),
        ("return view._table.turn_total", "", FIRST_LINE, "may not know"),
        ("return random.random()", "import random", FIRST_LINE, "randomness from outside"),
        ("return np.random.rand()", "import numpy as np", FIRST_LINE, "randomness from outside"),
        ("SEEN.append(1)", "SEEN = []", FIRST_LINE, "one game would affect the next"),
    ],
)
def test_a_failure_names_its_line_and_replays(write, cli, body, tail, line, cause):
    write("strategies/mine.py", strategy_of(body, tail=tail))
    failed = cli(*SWEEP, "--jobs", 1)
    verdict = next(each for each in failed.err.splitlines() if " failed: " in each)
    assert failed.code == 4 and cause in verdict
    assert verdict.startswith(f"Strategy mine failed: strategies/mine.py, line {line}: ")
    again = cli(*replay_command(failed.err))
    assert again.code == 4 and verdict in again.err and "Turn 1, seat 1" in again.err


def test_blocks_before_a_failure_are_kept(write, cli):
    rarely = "if view.whim(0) < 0.001: raise ValueError('unlucky')"
    write("strategies/mine.py", strategy_of(rarely, "return move.is_roll * (20 - view.turn_total)"))
    failed = cli(*SWEEP, "--jobs", 1)
    assert failed.code == 4 and "Finished blocks are kept in run" in failed.err
    kept = cli("export", "run", "--json").json
    assert not kept["complete"] and list(Path("run/games").glob("*.parquet"))


@pytest.mark.slow
def test_an_endless_loop_is_stopped(write, process):
    write("strategies/mine.py", strategy_of("while view.turns > 3: pass", "return 0"))
    failed = process(*SWEEP, "--jobs", 2, BALANCE_PATIENCE="1")
    again = process(*replay_command(failed.err), BALANCE_PATIENCE="1")
    for done in (failed, again):
        assert done.code == 4 and "strategies/mine.py, line " in done.err
        assert "endless loop" in done.err and "Warning" not in done.err


def test_plain_python_gives_the_same_rows(write, cli, rows):
    body = "return move.is_roll == (view.turn_total < Fraction(40, 2))"
    write("strategies/mine.py", strategy_of(body, tail="from fractions import Fraction"))
    assert rows(*PIG, "mine", n=10) == rows(*PIG, "hold", n=10)
    (warning, *_) = cli("sweep", *PIG, "mine", "--n", 1, "--no-report", "--json").json["warnings"]
    assert "plain Python" in warning and f"mine.py, line {FIRST_LINE}" in warning


def test_editing_a_strategy_or_its_helper_changes_the_next_run(write, cli, rows):
    body = "return move.is_roll == (view.turn_total < limit() + {})"
    for helper, extra in ((20, 0), (10, 0), (10, 5)):
        write("strategies/helper.py", f"def limit():\n    return {helper}\n")
        write(
            "strategies/mine.py", strategy_of(body.format(extra), tail="from helper import limit")
        )
        assert rows(*PIG, "mine") == rows(*PIG, f"hold:at={helper + extra}")
    stale = cli("replay", min(Path("runs").iterdir()))
    assert stale.code == 2 and "has changed since this run" in stale.err


def test_explain_shows_every_rating(cli):
    cli("sweep", *PIG, "hold", "--n", 1, "--no-report", "--out", "run")
    explained, plain = (cli("replay", "run", *flags).out for flags in (["--explain"], []))
    assert re.search(r"rates:\n +0  hold\n +-> +1  roll\n", explained)
    story = [line for line in explained.splitlines() if not line.startswith("    ")]
    assert story == plain.splitlines() and story[-1] == "This matches the stored game."


def test_toml_sets_parameters_and_adds_rules_and_compiles(write, cli, rows):
    write("strategies/early.toml", 'base = "hold"\n[parameters]\nat = 15')
    write("strategies/RULED.TOML", 'base = "hold"\n[[rule]]\nprefer="pass"\nwhen="turn_total>=15"')
    assert rows(*PIG, "early") == rows(*PIG, "RULED") == rows(*PIG, "hold:at=15")
    assert "plain Python" not in cli("sweep", *PIG, "RULED", "--n", 1, "--no-report").err


@pytest.mark.parametrize(
    ("points", "order"), [(10, ["Hogs", "Corn", "Pigs"]), (11, ["Pigs", "Hogs", "Corn"])]
)
def test_an_earlier_rule_outweighs_later_ones(write, points, order):
    rules = '[[rule]]\nnever = "Pigs"\nunless = "my_points > 10"\n[[rule]]\nprefer = "Animals"'
    write("strategies/herder.toml", f'base = "greedy"\n{rules}')
    position = Position("farmers", changes={"start_points": points})
    rate = load_strategy("herder", Catalogue("farmers")).function

    def rating(name):
        planting = Kind.PLANT | position.card(name) << CARD_SHIFT
        return rate(position.view(), Move(position.rules, position.table, planting))

    assert sorted(["Pigs", "Corn", "Hogs"], key=rating, reverse=True) == order


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[[rule]]\nnever = "Mlk"', 'Did you mean "Milk"?'),
        ('[[rule]]\nnever = "Milk"\nunless = "pay_me > 2"', 'Did you mean "pays_me"?'),
        ("[[rule]]\nnever = \"Milk\"\nwhen = \"open('made', 'w')\"", "is not a comparison"),
        ('[[rule]]\nnever = "Milk"\n' * 31, "limit of 30 rules"),
        ('base = "gredy"', 'Did you mean "greedy"?'),
        ("[parameters]\nenvi = 1", 'Did you mean "envy"?'),
        ("base = \u201cgreedy\u201d", "not curly ones"),
        ('format = "1"', "with no quotation marks"),
    ],
    ids=range(8),
)
def test_a_toml_mistake_is_named(write, cli, home, content, cause):
    write("strategies/mine.toml", content)
    done = cli("sweep", "--game", "farmers", "--strategy", "mine")
    assert done.code == 2 and done.err.startswith("strategies/mine.toml") and cause in done.err
    assert [path.name for path in home.iterdir()] == ["strategies"]
