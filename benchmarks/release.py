"""The play loop against an earlier commit's: two processes on one core, in short turns."""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.measuring import Bench, Unmeasurable, fresh_folder, on_one_core

FIRST_RELEASE = "e225528"
_ROOT = Path(__file__).parents[1]
_TURNS, _GAMES_A_TURN = 41, 3000
_LEAST = {"growing-season": 1.5, "three-seeds": 1.5, "farmers": None}
_SIDE = """
import hashlib, sys
from benchmarks import measuring
load = getattr(measuring, "loaded", None) or measuring.sitting
cell, games = load(sys.argv[1], "expert"), measuring.schedule(int(sys.argv[2]))
scores_wins_turns = cell.play(games).results[:3]
print(hashlib.sha256(scores_wins_turns.tobytes()).hexdigest(), flush=True)
for _ in sys.stdin:
    print(measuring.process_seconds(cell.play, games), flush=True)
"""


def checked_out(revision: str) -> Path:
    folder = Path(fresh_folder()).resolve()
    archive = subprocess.run(["git", "archive", revision], cwd=_ROOT, capture_output=True)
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


def _speed_up(earlier: Path, game: str, games: int) -> float:
    command, pipe = [sys.executable, "-c", _SIDE, game, str(games)], subprocess.PIPE
    with on_one_core(), ExitStack() as stack:
        old, new = (
            stack.enter_context(
                subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True)
            )
            for folder in (earlier, _ROOT)
        )
        if _answer(old) != _answer(new):
            raise Unmeasurable(f"the two commits play different games of {game}.")
        return statistics.median(_seconds(old) / _seconds(new) for _ in range(_TURNS))


def measure(bench: Bench) -> Iterator[Figure]:
    earlier = checked_out(bench.revision)
    for game, least in _LEAST.items():
        yield Figure(
            f"{game}, expert: games a second, over {bench.revision}",
            _speed_up(earlier, game, bench.count(_GAMES_A_TURN)),
            at_least=least if bench.revision == FIRST_RELEASE else None,
        )
