"""An earlier commit's code, and its play loop against today's."""

import os
import statistics
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from benchmarks.measuring import Unmeasurable, fresh_folder, on_one_core

ROOT = Path(__file__).parents[1]
_TURNS = 41
_SIDE = """
import hashlib, sys
from benchmarks import measuring
load = getattr(measuring, "loaded", None) or measuring.sitting
cell, games = load(*sys.argv[1:3]), measuring.schedule(int(sys.argv[3]))
scores_wins_turns = cell.play(games).results[:3]
print(hashlib.sha256(scores_wins_turns.tobytes()).hexdigest(), flush=True)
for _ in sys.stdin:
    print(measuring.process_seconds(cell.play, games), flush=True)
"""


def checked_out(revision: str) -> Path:
    folder = Path(fresh_folder()).resolve()
    archive = subprocess.run(["git", "archive", revision], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise Unmeasurable(f"this clone has no commit {revision}.")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


def _answer(side: "subprocess.Popen[str]") -> str:
    assert side.stdout
    if not (line := side.stdout.readline()):
        raise Unmeasurable("one side could not play.")
    return line


def _seconds(side: "subprocess.Popen[str]") -> float:
    print(file=side.stdin, flush=True)
    return float(_answer(side))


def speed_up(earlier: Path, game: str, strategy: str, games: int, *, must_agree: bool) -> float:
    """One virtual core can be much slower than the next, so both take short turns on the same."""
    command, pipe = [sys.executable, "-c", _SIDE, game, strategy, str(games)], subprocess.PIPE
    with ExitStack() as stack:
        old, new = sides = [
            stack.enter_context(
                subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True)
            )
            for folder in (earlier, ROOT)
        ]
        if _answer(old) != _answer(new) and must_agree:
            raise Unmeasurable(f"the two commits play different games of {game}.")
        with on_one_core():
            for side in sides:
                os.sched_setaffinity(side.pid, os.sched_getaffinity(0))
            return statistics.median(_seconds(old) / _seconds(new) for _ in range(_TURNS))
