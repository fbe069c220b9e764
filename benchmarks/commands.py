"""Whole commands by the clock, as a designer waits for them."""

from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.measuring import (
    Bench,
    Unmeasurable,
    balance,
    fresh_folder,
    in_turns,
    python,
    sitting,
)

_NUMERICAL = {"numba", "llvmlite", "numpy", "pandas", "polars", "scipy", "matplotlib"}
_MOST_COMPILE_SECONDS = {"farmers": 30, "growing-season": 60, "three-seeds": None, "pig": None}


def farmers(bench: Bench) -> Iterator[Figure]:
    sitting("farmers", "greedy", "expert")
    games = bench.count(2e6)
    alone = balance(f"sweep --game farmers --strategy greedy --n {games} --jobs 1 --no-report")
    yield Figure("2e6 greedy games, one job, no report: seconds", alone.seconds)
    if bench.yardstick:
        yield Figure(
            "  over the yardstick", alone.seconds / bench.yardstick_seconds(games), at_most=4
        )
    games = bench.count(1e6)
    usual = balance(f"sweep --game farmers --n {games} --jobs 2")
    yield Figure("1e6 expert games, two jobs, with a report: seconds", usual.seconds)
    if bench.yardstick:
        yield Figure(
            "  over the yardstick", usual.seconds / bench.yardstick_seconds(games), at_most=7
        )
    yield Figure("  largest process: MB", usual.megabytes, at_most=1000)


def startup(_bench: Bench) -> Iterator[Figure]:
    sitting("farmers", "expert")
    sweep, imports, helping = in_turns(
        lambda: balance("sweep --game farmers --n 1000 --no-report").seconds,
        lambda: python("-c", "import numba, polars").seconds,
        lambda: balance("--help").seconds,
    )
    yield Figure("1,000 games, no report: seconds", sweep)
    yield Figure("  over importing numba and polars", sweep / imports, at_most=3)
    yield Figure("--help: seconds", helping)
    timed = balance("--help", PYTHONPROFILEIMPORTTIME="1").notes.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in timed}
    yield Figure("  numerical libraries imported", len(imported & _NUMERICAL), at_most=0)


def compiling(_bench: Bench) -> Iterator[Figure]:
    for game, most in _MOST_COMPILE_SECONDS.items():
        first = balance(f"sweep --game {game} --n 10 --no-report", BALANCE_CACHE=fresh_folder())
        if "Compiling" not in first.notes:
            raise Unmeasurable(f"a first run of {game} did not say that it was compiling.")
        yield Figure(f"{game}, first run with an empty cache: seconds", first.seconds, at_most=most)
