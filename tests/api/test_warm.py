"""A runner that stays warm: the same figures, cancelling, and figures so far."""

import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest
from runs.harness import (
    PATIENCE_SECONDS,
    SEARCHES,
    AfterBlocks,
    assert_same_run,
    interrupt,
    is_alive,
    wait_for,
    workers_of,
)

import balance
from balance.runs import workers
from balance.runs.storage import memory_store

FARMERS = {"game": "farmers", "strategies": ["greedy", "random"], "n": 1500}
ENDLESS = {"game": "pig", "strategies": ["random"], "n": 1e10, "precision": 1e-6}
ONE_LONG_MOVE = {"game": "pig", "strategies": ["search:budget=1000000,rollout=random"], "n": 1000}


@pytest.fixture
def runner(home):
    with balance.Runner(jobs=1) as made:
        yield made


@pytest.fixture
def pair(home, monkeypatch):
    """A runner whose one worker process has started."""
    monkeypatch.setattr(workers, "_SECONDS_BEFORE_WORKERS", 0)
    others = set(workers_of(psutil.Process()))
    with balance.Runner(jobs=2) as made:
        running = made.start(**ENDLESS)
        (worker,) = wait_for(lambda: set(workers_of(psutil.Process())) - others)
        running.cancel()
        yield made, worker
    wait_for(lambda: not is_alive(worker))


def figures(run):
    return run.to_dict()["cells"]


@pytest.mark.slow
@pytest.mark.parametrize("room", [1 << 30, 20_000], ids=["frames", "spilled"])
def test_a_run_in_memory_is_the_run_on_disk(runner, monkeypatch, room):
    monkeypatch.setattr(memory_store, "_FRAME_BYTES", room)
    monkeypatch.setattr(memory_store, "_PARQUET_BYTES", room)
    options = FARMERS | {"vary": {"card.Hogs.cost": [1, 4]}, "price": True}
    scratch = runner.sweep(**options)
    assert scratch.path is None and scratch.complete and not list(Path().iterdir())
    stored = balance.sweep(**options, runner=runner)
    assert figures(scratch) == figures(stored) and scratch.findings == stored.findings
    assert scratch.games().collect().equals(stored.games().collect())
    assert_same_run(scratch.save("kept").path, stored.path)
    assert "balance replay" not in scratch.write_report().read_text()
    for refused in (scratch.export, lambda: scratch.save("kept"), lambda: stored.save("again")):
        with pytest.raises(balance.BadInput):
            refused()


def test_figures_so_far_are_those_of_a_shorter_run(runner):
    running = runner.start(**ENDLESS)
    early = wait_for(running.so_far)
    deals = early.metric("turns").n
    wait_for(lambda: running.so_far().metric("turns").n > deals)
    running.cancel()
    assert running.done and not early.complete and running.so_far().metric("turns").n > deals
    assert early.metrics().equals(runner.sweep(**ENDLESS | {"n": deals}).metrics())
    assert early.games().collect().height == 2 * deals
    with pytest.raises(balance.Cancelled):
        running.result()


def test_a_finished_run_gives_its_result_as_the_figures_so_far(runner):
    running = runner.start(**FARMERS)
    assert running.result() is running.so_far() and running.result().complete


@pytest.mark.slow
@pytest.mark.parametrize("cancelled", [ENDLESS, ONE_LONG_MOVE], ids=["many games", "a search"])
def test_nothing_of_a_cancelled_run_reaches_the_next(pair, cancelled):
    runner, worker = pair
    expected = figures(balance.sweep(**FARMERS, jobs=1))
    for _ in range(2):
        busy = worker.cpu_times().user
        running = runner.start(**cancelled)
        wait_for(lambda busy=busy: worker.cpu_times().user > busy + 0.3)
        running.cancel()
        assert figures(runner.sweep(**FARMERS)) == expected
    wait_for(lambda: worker.cpu_percent(0.1) < 20)
    wait_for(lambda: not [each for each in threading.enumerate() if each.name == "play"])
    assert is_alive(worker)


def test_cancelling_a_runner_stops_the_runs_that_wait_too(runner):
    first, second = runner.start(**ENDLESS), runner.start(**ENDLESS)
    runner.cancel()
    for running in (first, second):
        with pytest.raises(balance.Cancelled):
            running.result()
    assert runner.sweep(**FARMERS).complete


def test_a_cancelled_run_on_disk_can_be_continued(runner):
    with pytest.raises(balance.Cancelled, match="--out kept"):
        runner.sweep(**FARMERS, out="kept", progress=AfterBlocks(2, runner.cancel))
    runner.sweep(**FARMERS, out="kept")
    assert_same_run("kept", balance.sweep(**FARMERS, jobs=1).path)


def test_a_runner_outlives_ctrl_c_and_a_failure(runner, cli):
    def clumsy(view, move):
        return view.points[view.turns]

    with pytest.raises(KeyboardInterrupt):
        runner.sweep(**ENDLESS, progress=AfterBlocks(2, interrupt))
    with pytest.raises(balance.RunFailed, match="clumsy failed") as failure:
        runner.start(game="pig", strategy=clumsy).result()
    replayed = cli(*str(failure.value).splitlines()[-1].split()[1:])
    assert replayed.code == 4 and "Turn 8" in replayed.err
    assert runner.sweep(**FARMERS).complete


@pytest.mark.parametrize("study", SEARCHES)
def test_a_study_on_a_runner_gives_the_same_answer_and_stores_only_its_last_run(runner, study):
    warm = getattr(balance, study)(**SEARCHES[study], runner=runner)
    assert [*Path("runs").iterdir()] == [warm.path]
    for written in Path().glob("strategies/*"):
        written.unlink()
    assert figures(warm) == figures(getattr(balance, study)(**SEARCHES[study], jobs=1))


def test_bad_input_is_refused_at_once(runner):
    refusals = {
        "no game": lambda: runner.start(game="chess"),
        "its own workers": lambda: runner.sweep(game="pig", jobs=2),
        "not a balance.Runner": lambda: balance.sweep(game="pig", runner="mine"),
        "jobs": lambda: balance.Runner(jobs=0),
        "closed": lambda: (runner.close(), runner.sweep(game="pig")),
    }
    for words, refused in refusals.items():
        with pytest.raises(balance.BadInput, match=words):
            refused()


@pytest.mark.slow
def test_python_ends_quietly_with_a_run_still_going(home):
    script = f"""
import time, balance
running = (runner := balance.Runner(jobs=2)).start(**{ENDLESS})
while not running.done and not ((run := running.so_far()) and run.metric("turns").n > 2e6):
    time.sleep(0.05)
"""
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_sweep_without_details_has_the_other_figures_and_can_be_extended(runner):
    whole, brief = runner.sweep(**FARMERS), runner.sweep(**FARMERS, details=False)
    assert brief.metric("win.greedy") == whole.metric("win.greedy")
    free = {"dealt_lift", "drawn_lift", "worth"}
    assert {*brief.cards()["figure"]} == free < {*whole.cards()["figure"]}
    assert brief.findings[0] == whole.findings[0]
    assert brief.write_report("brief.html").exists()
    brief.save("kept")
    longer = balance.sweep(**FARMERS | {"n": 3000}, out="kept")
    assert {*longer.cards()["figure"]} == free
    with pytest.raises(balance.BadInput, match="not True or False"):
        runner.sweep(**FARMERS, details="no")
