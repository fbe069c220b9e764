"""What counting draws adds to a sweep, and how long a rebalance and a review take."""

import statistics
from collections.abc import Iterator
from pathlib import Path

import balance as api
from balance.runs.storage.blocks import batches
from benchmarks.figures import Figure
from benchmarks.measuring import (
    Bench,
    balance,
    fresh_folder,
    loaded,
    on_one_core,
    process_seconds,
    schedule,
)

_TURNS, _GAMES_A_TURN = 41, 3000


def _counting_draws(bench: Bench, game: str, strategy: str) -> float:
    cell, games = loaded(game, strategy), schedule(bench.count(_GAMES_A_TURN))
    counted = range(0, len(games), batches(1 << 20, 1 << 21).step)
    with on_one_core():
        return statistics.median(
            process_seconds(lambda: cell.play(games, batches=counted))
            / process_seconds(cell.play, games)
            for _ in range(_TURNS)
        )


def measure(bench: Bench) -> Iterator[Figure]:
    for game in ("farmers", "growing-season", "three-seeds"):
        yield Figure(
            f"{game}: counting draws, over not", _counting_draws(bench, game, "expert"), at_most=1.1
        )
    run, games = fresh_folder(), bench.count(1e6)
    sweep = balance(f"sweep --game farmers --n {games} --out {run}").seconds
    size = sum(file.stat().st_size for file in Path(run).rglob("*.*"))
    yield Figure("farmers: bytes a game on disk", size / games, at_most=24)
    markets = api.load(run).cards().filter(group="Market")
    drawn, dealt = (markets.filter(figure=f"{each}_lift") for each in ("drawn", "dealt"))
    widths = (drawn["high"] - drawn["low"]) / (dealt["high"] - dealt["low"])
    yield Figure("  widest drawn_lift of a Market, over its dealt_lift", max(widths), at_most=0.4)
    loaded("farmers", "learned")
    budget = f"--budget {bench.count(13e6)}" * (bench.scale != 1)
    taken = balance(
        f"rebalance --game farmers --only Markets --column points --write fair {budget}"
    )
    yield Figure("rebalancing the Markets, over a million games", taken.seconds / sweep, at_most=20)


def reviewing(bench: Bench) -> Iterator[Figure]:
    minutes = max(bench.scale, 0.25)
    for strategy in ("expert", "learned", "random"):
        loaded("farmers", strategy)
    taken = balance(f"review --game farmers --minutes {minutes}")
    yield Figure("a review of Farmers, over its minutes", taken.seconds / 60 / minutes, at_most=1.1)
