"""Clocks and scales for whole processes and for play inside this one."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from balance.engine.simulator import schedule_of
from balance.runs.cell_spec import LoadedCell
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario

ROUNDS = 3
# A child's peak memory starts from its parent's, so a small go-between starts the command.
_GO_BETWEEN = """
import resource, subprocess, sys, time
began = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""
_PEAK_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


class Unmeasurable(Exception):
    """A command failed, or two sides of a comparison did different work."""


@dataclass(frozen=True)
class Bench:
    scale: float
    yardstick: list[str]
    revision: str
    """The commit that the group `headline` compares with."""
    design: Path
    """The designer's game that it edits."""

    def count(self, games: float) -> int:
        return max(round(games * self.scale), 1)

    def yardstick_seconds(self, games: int) -> float:
        printed = _run([*self.yardstick, str(games)]).stdout
        try:
            return float(json.loads(printed)["seconds"])
        except (ValueError, LookupError, TypeError):
            raise Unmeasurable("the yardstick printed no JSON with `seconds`.") from None

    def rate(self, play: Callable[[int], object]) -> float:
        """Games a second of process time, over about half a second of `play(games)`."""
        games = 1
        play(games)
        while (seconds := process_seconds(play, games)) < 0.4 * min(self.scale * 5, 1):
            games *= 8 if seconds < 0.05 else 2
        return games / seconds


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    notes: str


def _run(command: Sequence[str], **environment: str) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    except OSError as error:
        raise Unmeasurable(f"{command[0]}: {error.strerror}.") from None
    if done.returncode:
        raise Unmeasurable(f"a command ended with code {done.returncode}.\n{done.stderr}")
    return done


def python(*arguments: str, **environment: str) -> Usage:
    done = _run([sys.executable, "-c", _GO_BETWEEN, sys.executable, *arguments], **environment)
    seconds, peak = map(float, done.stdout.split())
    return Usage(seconds, peak * _PEAK_UNIT_BYTES / 1e6, done.stderr)


def balance(command: str, **environment: str) -> Usage:
    return python("-m", "balance", *command.split(), **environment)


@contextmanager
def on_one_core() -> Iterator[None]:
    """For this thread, and the threads and processes that it starts."""
    if not hasattr(os, "sched_setaffinity"):
        raise Unmeasurable("this system cannot hold a process to one core.")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def fresh_folder() -> str:
    """For `--out`. It goes when the group's own folder does."""
    return os.path.relpath(tempfile.mkdtemp(dir="."))


def process_seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def in_turns(*measures: Callable[[], float], rounds: int = ROUNDS) -> list[float]:
    """The median of each. Taking turns lets a busy spell on the machine fall on all alike."""
    taken = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*taken, strict=True)]


def loaded(game: str, *strategies: str, long_run: bool = False) -> LoadedCell:
    """Two players, compiled and ready. That also warms the cache for commands."""
    scenario = Scenario.checked({"game": game, "strategies": list(strategies)})
    return LoadedCell(replace(make_plan(scenario).cell_specs[0], long_run=long_run))


def schedule(games: int) -> NDArray[np.int64]:
    return schedule_of(np.arange(games), rotations=1, players=2)


def play_rate(bench: Bench, cell: LoadedCell) -> float:
    return bench.rate(lambda games: cell.play(schedule(games)))
