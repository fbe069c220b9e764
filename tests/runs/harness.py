"""Helpers for tests of long runs: what a run holds, and processes to disturb."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
import psutil

import balance
from balance.studies.common.progress import Progress

PIG = {"game": "pig", "strategies": ["greedy"], "jobs": 1}
FARMERS = {"game": "farmers", "strategies": ["greedy"], "jobs": 1}
SEARCHES = {
    "tune": {"game": "pig", "strategies": "hold:at=5", "budget": 4000, "n": 300},
    "suggest": {
        "game": "pig",
        "expect": [{"turns": [5, 12]}],
        "search": {"target_points": [40, 60]},
        "budget": 10_000,
    },
}
PATIENCE_SECONDS = 120


def assert_same_run(folder, other):
    """Every row of every table, and every figure."""
    tables, others = _tables(Path(folder)), _tables(Path(other))
    assert tables.keys() == others.keys() and "games" in tables
    for name, rows in tables.items():
        assert rows.equals(others[name]), f"{name} differs"
    first, second = balance.load(folder), balance.load(other)
    assert first.complete and second.complete
    assert first.to_dict()["cells"] == second.to_dict()["cells"]


def _tables(folder):
    names = {path.parent.name for path in folder.glob("*/*.parquet")}
    frames = {name: pl.read_parquet(folder / name / "*.parquet") for name in names}
    return {name: rows.sort(rows.columns) for name, rows in frames.items()}


def shards(folder, table="games"):
    return sorted(Path(folder, table).glob("*.parquet"))


def stamps(folder):
    """Changes for any file that is written again."""
    files = Path(folder).glob("*/*.parquet")
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


class AfterBlocks(Progress):
    """Calls `act` once that many blocks are stored."""

    def __init__(self, blocks, act):
        self._left, self._act = blocks, act

    def advance(self, games):
        self._left -= 1
        if self._left == 0:
            self._act()


def interrupt():
    raise KeyboardInterrupt


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def workers_of(parent):
    found = []
    for child in parent.children():
        with contextlib.suppress(psutil.Error):
            if "LokyProcess" in " ".join(child.cmdline()):
                found.append(child)
    return found


@contextlib.contextmanager
def started(module, *arguments, folder=None, **environment):
    """`python -m MODULE` in a process group of its own, as a shell starts it."""
    process = psutil.Popen(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test runner started in the background hands down an order to ignore these.
        preexec_fn=lambda: [
            signal.signal(s, signal.SIG_DFL) for s in (signal.SIGINT, signal.SIGHUP)
        ],
    )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
