"""Play on one core, and what storing and analysing add to it."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import balance
from balance.games import shipped_games
from balance.runs.playing import play_block
from balance.runs.storage.blocks import GAMES, Block
from balance.runs.storage.manifest import DETAIL_DEALS
from balance.stats.metrics.results import Results
from benchmarks.figures import Figure
from benchmarks.measuring import Bench, in_turns, loaded, play_rate, process_seconds, schedule

_STRATEGIES = ("random", "greedy", "expert")
_MOST_YARDSTICK_GAMES = {"growing-season": 30, "three-seeds": 15}
_BLOCK_DEALS = 16_384


def rates(bench: Bench) -> Iterator[Figure]:
    for game in shipped_games():
        cells = {name: loaded(game, name) for name in _STRATEGIES}
        cells["greedy in a long run"] = loaded(game, "greedy", long_run=True)
        taken = in_turns(*(partial(play_rate, bench, cell) for cell in cells.values()))
        found = dict(zip(cells, taken, strict=True))
        for name, rate in found.items():
            yield Figure(f"{game}, {name}: games a second", rate)
        if bench.yardstick and game in _MOST_YARDSTICK_GAMES:
            games = bench.count(3e5)
            yield Figure(
                f"yardstick's rate over {game}, greedy",
                games / bench.yardstick_seconds(games) / found["greedy"],
                at_most=_MOST_YARDSTICK_GAMES[game],
            )


def stages(bench: Bench) -> Iterator[Figure]:
    """Greedy Farmers, in process time."""
    cell = loaded("farmers", "greedy")
    block = Block(0, GAMES, DETAIL_DEALS, DETAIL_DEALS + _BLOCK_DEALS)
    playing, with_parquet = in_turns(
        partial(process_seconds, cell.play, schedule(_BLOCK_DEALS)),
        partial(process_seconds, play_block, cell.cell_spec, block),
        rounds=5,
    )
    yield Figure("playing: microseconds a game", 1e6 * playing / _BLOCK_DEALS)
    yield Figure("playing and making Parquet, over playing", with_parquet / playing)
    games = bench.count(5e5)
    run = balance.sweep(game="farmers", strategies=["greedy"], n=games, jobs=1)
    assert run.path
    analysing = process_seconds(Results.load, run.path) / games
    yield Figure("analysing, over playing", analysing / (playing / _BLOCK_DEALS))
    yield Figure("a billion games: core-hours of play", 1e9 * with_parquet / _BLOCK_DEALS / 3600)
    yield Figure(
        "  worker cores that the analysis keeps up with", with_parquet / _BLOCK_DEALS / analysing
    )
    yield Figure("a first report, with its imports: seconds", process_seconds(run.write_report))
    size = sum(path.stat().st_size for path in Path(run.path, GAMES).iterdir())
    yield Figure("the table of games: bytes a game", size / games)
