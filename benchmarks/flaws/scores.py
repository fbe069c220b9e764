"""Runs every trial that is not yet on record, a case on each core, and adds up the scores."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.commits import checked_out
from benchmarks.figures import Figure
from benchmarks.flaws.hosts import HOSTS, ROOT
from benchmarks.flaws.planting import KEPT_SEEDS, NONE, STRONG, WEAK, Case, planted
from benchmarks.flaws.trials import TRIALS, Outcome, run_trial
from benchmarks.measuring import Bench

EARLIER = "ec48b80"
"""The last commit whose review judged a new game by random moves."""
RECORD = ROOT / "runs" / "flaws"
"""It takes hours, so each outcome is kept here. Delete the folder to measure again."""
_LARGE_ENOUGH = 0.5
"""A flaw counts if it is at least halfway from the line to watch to the line for a problem."""
_FAIR_REVIEWS, _FIRST_FAIR_SEED, _MOST_OTHER_EDITS = 20, 500, 3
_MAYBE_FAIR = ("guilds", "wharf", "tinkers", "bazaar", "courtship", "picnic", "alibi")


class Record:
    def __init__(self, folder: Path, trials: Iterable[str] = TRIALS) -> None:
        """Only these trials are played. Others count if they are on record."""
        self._folder, self._trials = folder, [*trials]
        self._earlier = checked_out(EARLIER) if "earlier" in self._trials else ROOT

    def outcome(self, name: str, case: Case) -> Outcome:
        file = self._folder / f"{case.seed}-{case.host.name}-{name}.json"
        if not file.exists() and name in self._trials:
            code = self._earlier if name == "earlier" else ROOT
            found = {"case": case.title} | run_trial(name, case, code, self._folder)
            file.write_text(json.dumps(found, indent=1))
            print(f"  {name}: {json.dumps(found)[:400]}", flush=True)
        return dict(json.loads(file.read_text())) if file.exists() else {}

    def of_flaw(self, case: Case) -> dict[str, Outcome]:
        """Nothing, if it has turned out too small to count."""
        if self.outcome("truth", case).get("size", 1) < _LARGE_ENOUGH:
            return {}
        names = ["review", "earlier", *["check", "rebalance"] * (case.kind in (STRONG, WEAK))]
        return {name: self.outcome(name, case) for name in names}

    def of_fair_game(self, case: Case) -> dict[str, Outcome]:
        return {name: self.outcome(name, case) for name in ("review", "earlier")}


def _on_each_core(work: Callable[[Case], Outcome], cases: Sequence[Case]) -> list[Outcome]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [*pool.map(work, cases)]


def _share(found: Iterable[Outcome], trial: str, holds: Callable[[Outcome], object]) -> float:
    own = [bool(holds(each[trial])) for each in found if each.get(trial)]
    return 100 * sum(own) / len(own) if own else float("nan")


def flaw_figures(record: Record, cases: Sequence[Case]) -> Iterator[Figure]:
    def is_mended(outcome: Outcome) -> bool:
        is_in_line = outcome["size"] is not None and outcome["size"] <= 0
        return is_in_line and bool(outcome["others"] <= _MOST_OTHER_EDITS)

    found = _on_each_core(record.of_flaw, cases)
    real = [case for case, each in zip(cases, found, strict=True) if each]
    yield Figure(f"Planted flaws that are large enough, of {len(cases)}", len(real), at_least=30)
    yield Figure("  games that they are in", len({case.host.name for case in real}), at_least=6)
    yield Figure(
        "  among review's first three (%)",
        _share(found, "review", lambda o: o["found"]),
        at_least=90,
    )
    yield Figure(f"  with {EARLIER} (%)", _share(found, "earlier", lambda o: o["found"]))
    seconds = max((each["review"].get("seconds", 0) for each in found if each), default=0)
    yield Figure("  longest review, on one core (seconds)", seconds, at_most=300)
    yield Figure("Planted cards among those", sum("check" in each for each in found))
    yield Figure(
        "  failed and named by check (%)", _share(found, "check", lambda o: o["found"]), at_least=90
    )
    yield Figure(
        "  mended, with at most three other edits (%)",
        _share(found, "rebalance", is_mended),
        at_least=80,
    )


def fair_figures(record: Record, first_seed: int, reviews: int) -> Iterator[Figure]:
    """Of the hosts in which a long run finds no problem."""
    hosts = [Case(_FIRST_FAIR_SEED, HOSTS[name], NONE) for name in _MAYBE_FAIR]
    truths = _on_each_core(lambda case: record.outcome("truth", case), hosts)
    fair = [case.host for case, each in zip(hosts, truths, strict=True) if not each.get("problems")]
    cases = [
        Case(_FIRST_FAIR_SEED + first_seed + 2 * n, fair[n % len(fair)], NONE)
        for n in range(reviews)
    ]
    found = _on_each_core(record.of_fair_game, cases)
    yield Figure(f"Reviews of {len(fair)} games with no flaw", len(cases))
    yield Figure(
        "  that mark a problem (%)",
        _share(found, "review", lambda o: o["marks_a_problem"]),
        at_most=5,
    )
    yield Figure(f"  with {EARLIER} (%)", _share(found, "earlier", lambda o: o["marks_a_problem"]))


def measure(bench: Bench) -> Iterator[Figure]:
    """On the seeds that were kept back."""
    RECORD.mkdir(parents=True, exist_ok=True)
    record = Record(RECORD)
    yield from flaw_figures(record, [*map(planted, KEPT_SEEDS[: bench.count(len(KEPT_SEEDS))])])
    yield from fair_figures(record, 1, bench.count(_FAIR_REVIEWS))
