"""How fast `search` moves inside its rollouts, and the memory that it takes.

Moves are counted in a second pass over the same games, by a player that stands in front of the
rollout strategy, so the timed pass runs as it always does.
"""

from collections.abc import Iterator

from balance.engine.asking import PlayerRecord
from balance.engine.function_pointers import FunctionPointer, silent
from balance.engine.simulator import Player
from balance.kit.core.primitives import address_of, call, record_at
from balance.players.search.strategy import searcher
from balance.runs.cell_spec import LoadedCell
from benchmarks.figures import Figure
from benchmarks.measuring import Bench, balance, loaded, process_seconds, schedule

_SEARCH = {"budget": 200, "caution": 1.5, "mistakes": 0}
_PLAIN_GAMES = {"farmers": 3e4, "growing-season": 4e3, "three-seeds": 1e4, "pig": 3e5}
_PLAIN_GAMES_A_SEARCHED_GAME = 2000


def _count_and_choose(rules: int, table: int, moves: int, who: int) -> int:
    counter = record_at(PlayerRecord, who)
    counter.workspace += 1
    return call(record_at(PlayerRecord, counter.inner).choose, rules, table, moves, counter.inner)


def _counting(player: Player) -> Player:
    pointer, counter = (
        FunctionPointer(_count_and_choose, "the counter", compiled=True),
        PlayerRecord(),
    )
    counter.choose, counter.inner = pointer.address, address_of(player.record)
    return Player(counter, [pointer, player])


def _play(cell: LoadedCell, games: int, strategy: Player, searching: bool) -> None:
    player = searcher(cell.simulator, _SEARCH, strategy, silent) if searching else strategy
    cell.play(schedule(games), lineup=[player, player])


def _move_rate(cell: LoadedCell, games: int, searching: bool) -> float:
    """Of the moves that are not forced, on both sides of the ratio."""
    strategy = cell.lineup[0]
    counter = _counting(strategy)
    _play(cell, games, counter, searching)
    return counter.record.workspace / process_seconds(_play, cell, games, strategy, searching)


def measure(bench: Bench) -> Iterator[Figure]:
    for game, count in _PLAIN_GAMES.items():
        cell = loaded(game, "greedy")
        plain = _move_rate(cell, bench.count(count), searching=False)
        searched = bench.count(count / _PLAIN_GAMES_A_SEARCHED_GAME)
        searching = _move_rate(cell, searched, searching=True)
        yield Figure(f"{game}: rollout moves a second, over plain", searching / plain, at_least=0.5)
    command = "sweep --game pig --strategy search:budget=200 --jobs 1 --no-report --n"
    loaded("pig", "search")
    few, many = (balance(f"{command} {bench.count(n)}").megabytes for n in (100, 1000))
    yield Figure("peak memory of 1,000 searched games, over 100", many / few, at_most=1.1)
