"""The same command and --out play only what is missing, and end as an unbroken run does."""

import re
import shlex
from pathlib import Path

import pytest
from runs.harness import (
    FARMERS,
    PIG,
    SEARCHES,
    AfterBlocks,
    assert_same_run,
    interrupt,
    shards,
    stamps,
)

import balance
from balance.studies.common.progress import Progress

pytestmark = pytest.mark.usefixtures("home")
STUDIES = {
    "sweep": FARMERS | {"strategies": ["greedy", "random"], "price": True},
    "cards": FARMERS | {"only": ["Milk"]},
    "tournament": PIG | {"strategies": ["greedy", "random", "hold:at=10"]},
}
PIGLET = """
import dataclasses
from balance.games import pig

GAME = dataclasses.replace(pig.GAME, name="piglet")
"""
CAUTIOUS = """
from balance import strategy

@strategy
def cautious(view, move):
    return move.is_roll == (view.turn_total < 12)
"""


@pytest.mark.parametrize("command", STUDIES)
def test_extending_from_a_ragged_count_and_resuming_equal_an_unbroken_run(command):
    play, options = getattr(balance, command), STUDIES[command]
    play(n=600, out="whole", **options)
    play(n=301, out="pieces", **options)
    whole_blocks = {k: v for k, v in stamps("pieces").items() if k.stem.endswith("0" * 12)}
    with pytest.raises(KeyboardInterrupt):
        play(n=600, out="pieces", progress=AfterBlocks(1, interrupt), **options)
    assert not balance.load("pieces").complete
    play(n=600, out="pieces", **options)
    assert_same_run("pieces", "whole")
    assert whole_blocks and whole_blocks.items() <= stamps("pieces").items()


@pytest.mark.parametrize("command", STUDIES)
def test_the_printed_command_resumes(command, cli):
    with pytest.raises(KeyboardInterrupt) as stop:
        getattr(balance, command)(
            n=300, seed=5, out="my run", progress=AfterBlocks(1, interrupt), **STUDIES[command]
        )
    before = stamps("my run")
    _, *words = shlex.split(str(stop.value).splitlines()[-1])
    answer = cli(*words, "--jobs=1", "--no-report", "--json").json
    assert answer["complete"] and answer["run"] == "my run"
    assert before.items() < stamps("my run").items()


@pytest.mark.parametrize(
    ("report", "flags"), [("my page.html", "--report 'my page.html'"), (False, "--no-report")]
)
def test_the_stop_and_the_report_give_one_command_with_every_flag(report, flags):
    with pytest.raises(KeyboardInterrupt) as stop:
        balance.sweep(n=1e3, out="run", report=report, progress=AfterBlocks(1, interrupt), **PIG)
    command = f"balance sweep --game pig --n 1000 --strategy greedy --jobs 1 {flags} --out run"
    assert str(stop.value).endswith(f"\n  {command}")
    assert balance.load("run").warnings[0].endswith(f"To finish it: {command}")


def steady(view, move):
    return move.is_roll == (view.turn_total < 12)


@pytest.mark.parametrize("unsayable", [{"variants": {"a": {}}}, {"strategies": [steady]}])
def test_no_command_is_offered_for_what_flags_cannot_say(unsayable):
    with pytest.raises(KeyboardInterrupt, match=r"balance\.sweep with out='run'"):
        balance.sweep(n=500, out="run", progress=AfterBlocks(1, interrupt), **PIG | unsayable)
    page = balance.load("run").write_report().read_text()
    assert "This run is partial" in page and "--" not in "".join(
        command for command in re.findall("<pre>(.*?)</pre>", page) if "replay" not in command
    )


@pytest.mark.parametrize("command", SEARCHES)
def test_a_search_that_stops_offers_no_command_that_would_be_refused(command):
    class InTheLastRun(Progress):
        def advance(self, games):
            if Path("run/blocks.jsonl").exists():
                interrupt()

    with pytest.raises(KeyboardInterrupt) as stop:
        getattr(balance, command)(out="run", progress=InTheLastRun(), jobs=1, **SEARCHES[command])
    saved = f" The strategy is saved as {Path('strategies/hold_tuned.toml')}." * (command == "tune")
    kept = "What was measured is kept in run, as a partial run."
    assert str(stop.value) == f"Interrupted.{saved} {kept}"
    assert re.fullmatch(r"This run is partial: [^.]*\.", balance.load("run").warnings[0])


def test_a_partial_run_is_reported_as_partial(cli):
    with pytest.raises(KeyboardInterrupt):
        balance.sweep(n=1000, out="run", progress=AfterBlocks(2, interrupt), **PIG)
    answer = cli("report", "run", "--json").json
    assert (answer["complete"], answer["cells"][0]["games"]) == (False, 256)
    assert "partial" in answer["warnings"][0]
    assert "partial" in Path(answer["report"]).read_text()


def test_a_smaller_count_keeps_every_game_and_plays_none():
    balance.sweep(n=700, out="run", **PIG)
    before = stamps("run")
    run = balance.sweep(n=200, out="run", **PIG)
    assert run.metric("turns").n == 700 and stamps("run") == before
    assert "All are kept" in run.warnings[0]


def test_an_overambitious_run_can_be_finished_at_a_smaller_count():
    with pytest.raises(KeyboardInterrupt):
        balance.sweep(n=1e12, out="run", progress=AfterBlocks(2, interrupt), **PIG)
    balance.sweep(n=500, out="run", **PIG)
    balance.sweep(n=500, out="whole", **PIG)
    assert_same_run("run", "whole")


@pytest.mark.parametrize(
    ("command", "change", "named"),
    [
        ("sweep", {"set": {"card.Pigs.cost": 2}}, "card Pigs: cost was 1, now 2"),
        ("sweep", {"set": {"target_points": 25}}, "setting target_points was 20, now 25"),
        ("sweep", {"seed": 1}, "the seed was 0, now 1"),
        ("sweep", {"rotate": False}, "unrotated"),
        ("sweep", {"strategies": ["greedy"]}, "strategy random was removed"),
        ("cards", {"only": ["Wool"]}, "other cards are under study"),
        ("cards", {"players": [3]}, "players=3"),
        ("tournament", {"strategies": ["greedy", "random", "hold:at=11"]}, "hold:at=11 was added"),
        ("tournament", {"set": {"target_points": 50}}, "target_points was 100, now 50"),
    ],
)
def test_other_inputs_are_refused_by_name(command, change, named):
    play, options = getattr(balance, command), STUDIES[command] | {"n": 10, "out": "run"}
    play(**options)
    before = stamps("run"), Path("run/manifest.json").read_bytes()
    with pytest.raises(balance.BadInput, match=named):
        play(**options | change)
    assert (stamps("run"), Path("run/manifest.json").read_bytes()) == before


def test_an_edited_strategy_or_game_is_refused_by_name(cli):
    rules = Path("piglet.py")
    rules.write_text(PIGLET)
    strategy = Path("strategies/mine.py")
    strategy.parent.mkdir()
    strategy.write_text(CAUTIOUS)
    command = ["sweep", "--game=piglet", "--strategy=cautious", "--n=9", "--out=run", "--no-report"]
    assert cli(*command).code == 0
    strategy.write_text(CAUTIOUS.replace("12", "13"))
    rules.write_text(PIGLET + "EDITED = True\n")
    refusal = cli(*command)
    assert refusal.code == 2
    assert "strategy cautious: source was" in refusal.err and "rules source was" in refusal.err


def _flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def _truncate(path):
    path.write_bytes(path.read_bytes()[:-40])


@pytest.mark.parametrize("table", ["games", "rounds"])
@pytest.mark.parametrize("harm", [_truncate, _flip_a_bit, Path.unlink])
def test_a_damaged_shard_is_named_and_played_again(harm, table):
    for name in ("whole", "run"):
        balance.sweep(n=500, out=name, **PIG)
    shard = shards("run", table)[1]
    harm(shard)
    harmed = balance.load("run")
    assert not harmed.complete and harmed.metric("turns").n == 500 - 128
    assert str(shard) in " ".join(harmed.warnings)
    assert str(shard) in balance.sweep(n=500, out="run", **PIG).warnings[0]
    assert_same_run("run", "whole")


def test_a_ledger_cut_off_in_a_line_costs_one_block():
    for name in ("whole", "run"):
        balance.sweep(n=500, out=name, **PIG)
    _truncate(Path("run/blocks.jsonl"))
    draft = Path("run/games/.left-by-a-crash.unfinished")
    draft.write_text("half")
    assert balance.load("run").metric("turns").n == 384
    balance.sweep(n=500, out="run", **PIG)
    assert_same_run("run", "whole")
    assert not draft.exists()
