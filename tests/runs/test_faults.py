"""Real processes are killed, interrupted and denied disk space."""

import _thread
import contextlib
import json
import os
import resource
import signal
import threading
from multiprocessing.connection import Connection
from pathlib import Path

import psutil
import pytest
from joblib.externals.loky.backend import fork_exec
from runs.harness import (
    PATIENCE_SECONDS,
    PIG,
    AfterBlocks,
    assert_same_run,
    is_alive,
    shards,
    stamps,
    started,
    wait_for,
    workers_of,
)

import balance
from balance.runs import workers
from balance.runs.workers import MOST_DEATHS

pytestmark = pytest.mark.usefixtures("home")
# Long games, so that seconds of play leave few rows to compare.
LONG = {"set": {"target_points": 2000}}
ENDLESS = ["--game=pig", "--strategy=greedy", "--set=target_points=2000", "--n=1e9", "--out=run"]
MOMENTS = {
    "before any game": lambda _: Path("run/manifest.json").exists(),
    "among the first blocks": lambda _: len(shards("run")) > 2,
    "as a worker starts": workers_of,
    "with a worker in play": lambda parent: any(
        worker.num_threads() > 2 for worker in workers_of(parent)
    ),
}


def assert_resumes():
    ledger = Path("run/blocks.jsonl")
    lines = ledger.read_text().splitlines() if ledger.exists() else []
    games = 100 + max((json.loads(line)["stop"] for line in lines if "}}" in line), default=0)
    for folder in ("run", "whole"):
        balance.sweep(n=games, out=folder, **PIG | LONG)
    assert_same_run("run", "whole")


def moments(*quick):
    return [pytest.param(m, marks=() if m in quick else pytest.mark.slow) for m in MOMENTS]


@pytest.mark.slow
@pytest.mark.parametrize("moment", moments("with a worker in play"))
def test_a_killed_parent_leaves_no_worker_and_no_lock(moment):
    with started("balance", "sweep", *ENDLESS, "--jobs=2") as parent:
        wait_for(lambda: MOMENTS[moment](parent))
        children = parent.children(recursive=True)
        parent.kill()
        parent.wait()
        wait_for(lambda: not any(map(is_alive, children)))
    assert_resumes()


@pytest.mark.slow
@pytest.mark.parametrize("moment", moments("as a worker starts"))
def test_ctrl_c_keeps_finished_blocks_and_says_how_to_go_on(moment):
    with started("balance", "sweep", *ENDLESS, "--jobs=2", "--json") as parent:
        wait_for(lambda: MOMENTS[moment](parent))
        children, before = parent.children(recursive=True), stamps("run")
        os.killpg(parent.pid, signal.SIGINT)
        out, err = parent.communicate(timeout=PATIENCE_SECONDS)
        wait_for(lambda: not any(map(is_alive, children)))
    assert parent.returncode == 130
    *_, message, command = [line for line in err.splitlines() if not line.startswith("Compiling")]
    assert message.startswith("Interrupted.") and command.endswith("--out run")
    assert "Traceback" not in err
    assert json.loads(out)["complete"] is False
    assert before.items() <= stamps("run").items()
    assert_resumes()


def test_ctrl_c_waits_until_a_new_worker_has_been_told_what_to_do(parent_held, monkeypatch):
    """Else the worker prints a traceback where the JSON goes."""
    launch, launched = fork_exec.fork_exec, []

    def launch_and_press(*arguments, **options):
        pid = launch(*arguments, **options)
        _thread.interrupt_main()  # As when another thread takes the signal.
        launched.append(pid)
        parent_held.set()
        return pid

    monkeypatch.setattr(fork_exec, "fork_exec", launch_and_press)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            balance.sweep(n=200_000, out="run", **PIG | {"jobs": 2})
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert launched and not workers_of(psutil.Process())


def test_ctrl_c_while_compiling_stops_at_once_and_writes_nothing(home):
    with started("balance", "sweep", "--game=farmers", BALANCE_CACHE=str(home / "cache")) as parent:
        assert parent.stderr.readline().startswith("Compiling")
        os.killpg(parent.pid, signal.SIGINT)
        assert parent.wait(PATIENCE_SECONDS) == 130
        assert parent.stderr.read() == "Interrupted.\n"
    assert not Path("runs").exists()
    assert not list(home.glob("cache/*.code")), "it waited for the compiler"


@pytest.mark.slow
def test_a_second_writer_is_refused(cli):
    with started("balance", "sweep", *ENDLESS, "--jobs=1"):
        wait_for(lambda: shards("run"))
        second = cli("sweep", *ENDLESS)
    assert second.code == 2 and "Another process is writing run" in second.err


def test_a_killed_workers_block_is_played_again(parent_held):
    def kill():
        (worker,) = workers_of(psutil.Process())
        worker.kill()
        parent_held.set()

    balance.sweep(n=2000, out="run", progress=AfterBlocks(2, kill), **PIG | {"jobs": 2})
    assert not workers_of(psutil.Process())
    balance.sweep(n=2000, out="whole", **PIG)
    assert_same_run("run", "whole")


def test_a_worker_killed_halfway_through_its_answer_is_replaced(monkeypatch, parent_held):
    def play_and_die_once(run, task):
        def send_half(connection, data):
            os.write(connection.fileno(), data[: len(data) // 2])
            os.kill(os.getpid(), signal.SIGKILL)

        if not Path("died").exists():
            Path("died").touch()
            Connection._send = send_half
        return workers.play_block(*task)

    monkeypatch.setattr(workers, "_play_for", play_and_die_once)
    let_go = AfterBlocks(2, parent_held.set)
    balance.sweep(n=2000, out="run", progress=let_go, **PIG | {"jobs": 2})
    assert Path("died").exists() and not workers_of(psutil.Process())
    balance.sweep(n=2000, out="whole", **PIG)
    assert_same_run("run", "whole")


def test_a_worker_that_keeps_dying_stops_the_run(cli, parent_held):
    killed, over = set(), threading.Event()

    def kill_each():
        while not over.wait(0.01):
            for worker in workers_of(psutil.Process()):
                with contextlib.suppress(psutil.NoSuchProcess):
                    worker.kill()
                killed.add(worker.pid)

    killer = threading.Thread(target=kill_each)
    killer.start()
    try:
        outcome = cli("sweep", *ENDLESS, "--jobs=2")
    finally:
        over.set()
        killer.join()
    assert (outcome.code, len(killed)) == (4, MOST_DEATHS)
    assert "A worker process died" in outcome.err and "--out run" in outcome.err


def test_a_failed_write_leaves_the_run_readable(cli):
    command = ["sweep", "--game=pig", "--strategy=greedy", "--n=5000", "--jobs=1", "--no-report"]
    cli(*command, "--out=whole")
    # The system refuses a file beyond this size, as a full disk would.
    largest = max(path.stat().st_size for path in Path("whole").glob("*/*.parquet"))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest - 1, limits[1]))
    try:
        outcome = cli(*command, "--out=run")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert outcome.code == 4 and "run cannot be written" in outcome.err
    partial = balance.load("run")
    assert not partial.complete and 0 < partial.metric("turns").n < 5000
    assert not list(Path("run").rglob("*.unfinished"))
    assert cli(*command, "--out=run").code == 0
    assert_same_run("run", "whole")
