"""Whole commands by the clock, as a designer waits for them."""

from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.measuring import (
    Bench,
    Unmeasurable,
    Usage,
    balance,
    fresh_folder,
    in_turns,
    loaded,
    on_one_core,
    python,
)

_NUMERICAL = {"numba", "llvmlite", "numpy", "pandas", "polars", "scipy", "matplotlib"}
_MOST_COMPILE_SECONDS = {"growing-season": 60, "three-seeds": None, "pig": None}


def _against_yardstick(
    bench: Bench, what: str, flags: str, games: int, most: float
) -> Iterator[Figure]:
    runs: list[Usage] = []

    def sweep() -> float:
        runs.append(balance(f"sweep --game farmers --n {games} {flags}"))
        return runs[-1].seconds

    ours, theirs = in_turns(sweep, lambda: bench.yardstick_seconds(games) if bench.yardstick else 0)
    yield Figure(f"{what}: seconds", ours)
    if theirs:
        yield Figure("  over the yardstick", ours / theirs, at_most=most)
    yield Figure("  largest process: MB", max(run.megabytes for run in runs), at_most=1000)


def on_a_core_alone(bench: Bench) -> Iterator[Figure]:
    loaded("farmers", "greedy", long_run=True)
    alone = "farmers, 2e6 greedy games on one core", "--strategy greedy --jobs 1 --no-report"
    with on_one_core():
        yield from _against_yardstick(bench, *alone, bench.count(2e6), most=4.5)


def farmers(bench: Bench) -> Iterator[Figure]:
    loaded("farmers", "expert")
    usual = "1e6 expert games, two jobs, with a report", "--jobs 2"
    yield from _against_yardstick(bench, *usual, bench.count(1e6), most=7)


def startup(_bench: Bench) -> Iterator[Figure]:
    loaded("farmers", "expert")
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
    long_run = "sweep --game farmers --strategy greedy --n 1e6 --no-report"
    cache = fresh_folder()
    cold, warm = (balance(long_run, BALANCE_CACHE=cache).seconds for _ in range(2))
    yield Figure("farmers, compiling for a long greedy run: seconds", cold - warm, at_most=30)
