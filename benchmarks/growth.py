"""Ten times the games: time should grow in step, and memory not at all."""

from collections.abc import Iterator
from pathlib import Path

from balance.runs.plan import LONG_RUN
from benchmarks.figures import Figure
from benchmarks.measuring import Bench, Usage, balance, loaded


def _sweep(game: str, games: int, out: str) -> Usage:
    loaded(game, "greedy", long_run=games >= LONG_RUN)
    flags = f"--strategy greedy --n {games} --jobs 2 --no-report --out {out}"
    return balance(f"sweep --game {game} {flags}")


def tenfold(bench: Bench) -> Iterator[Figure]:
    games = bench.count(1e6)
    small, large = _sweep("farmers", games, "small"), _sweep("farmers", 10 * games, "large")
    yield Figure("farmers, 1e7 greedy games on two jobs: seconds", large.seconds)
    yield Figure("  time, over 1e6", large.seconds / small.seconds, at_most=11)
    yield Figure("  peak memory, over 1e6", large.megabytes / small.megabytes, at_most=1.5)


def measure(bench: Bench) -> Iterator[Figure]:
    games = bench.count(1e6)
    _sweep("farmers", games, "small")
    _sweep("farmers", 10 * games, "large")
    size = sum(path.stat().st_size for path in Path("large").rglob("*") if path.is_file())
    yield Figure("farmers, 1e7 greedy games: bytes a game on disk", size / (10 * games), at_most=20)

    small, large = balance("report small"), balance("report large")
    yield Figure("reporting on them: seconds", large.seconds)
    yield Figure("  time, over 1e6", large.seconds / small.seconds, at_most=11)
    yield Figure("  peak memory: MB", large.megabytes, at_most=1000)

    games = bench.count(3e4)
    small, large = (
        _sweep("growing-season", games, "few"),
        _sweep("growing-season", 10 * games, "many"),
    )
    ratio = large.megabytes / small.megabytes
    yield Figure("growing-season, peak memory of 3e5 games over 3e4", ratio, at_most=1.5)
