"""What a learned player costs in play, and what training costs in memory."""

from collections.abc import Iterator
from functools import partial

from benchmarks.figures import Figure
from benchmarks.measuring import Bench, balance, in_turns, loaded, play_rate

_GAMES = ("farmers", "growing-season", "three-seeds")


def measure(bench: Bench) -> Iterator[Figure]:
    for game in _GAMES:
        cells = loaded(game, "learned"), loaded(game, "expert")
        learned, expert = in_turns(*(partial(play_rate, bench, each) for each in cells), rounds=5)
        yield Figure(f"{game}, learned: games a second", learned)
        yield Figure(f"{game}, learned over expert", learned / expert, at_least=1 / 8)
    command = "learn --game farmers --strategy learned --no-report --n 100 --write more.toml"
    short, long = (
        balance(f"{command} --budget {max(bench.count(games), 300)}").megabytes
        for games in (1e4, 1e5)
    )
    yield Figure("training Farmers on 100,000 games: MB", long, at_most=2000)
    yield Figure("the same, over training on 10,000", long / short)
