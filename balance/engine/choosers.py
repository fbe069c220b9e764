"""Functions that pick one of the legal moves, in the form that the loop calls."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, cast

from balance.compiler.reach import is_blind
from balance.engine.asking import PlayerRecord
from balance.engine.loop import Entry
from balance.kit.chance import below, choice_bits, fraction
from balance.kit.core.bitsets import SET_ROOM, bit_count, lowest_bit, nth_bit
from balance.kit.core.primitives import (
    constant_at,
    mix,
    rarely,
    readable_at,
    record_at,
)
from balance.kit.core.rows import Row
from balance.kit.game import Game
from balance.kit.state import (
    MAX_MOVES,
    BaseTable,
    Moves,
)

Rater = Callable[[Any, Any, Any], float]
"""Rates a move, given a view, the move and the strategy's parameters."""
LOWEST = float("-inf")


def with_mistakes(chosen: int, count: int, bits: int, mistakes: float) -> int:
    """The chosen move, or, by mistake, any other."""
    if mistakes > 0 and fraction(mix(bits, 0)) < mistakes:
        return (chosen + 1 + below(mix(bits, 1), count - 1)) % count
    return chosen


def weigh(index: int, rating: float, best: float, leaders: int) -> tuple[float, int]:
    """The best rating so far, and the set of moves that have it, with one more move rated."""
    if rating != rating:
        raise ValueError("the rating is NaN")
    leaders = (0 if rating > best else leaders) | (rating >= best) << (index & SET_ROOM)
    return rating if rating > best else best, leaders


def one_of(table: BaseTable, leaders: int) -> int:
    if leaders & leaders - 1 == 0:
        return lowest_bit(leaders)
    return nth_bit(leaders, below(choice_bits(table), bit_count(leaders)))


def one_rated(moves: Moves, best: float, bits: int) -> int:
    """The same draw as `one_of`, for more moves than a set can hold."""
    ties = 0
    for index in range(moves.count):
        ties += moves.ratings[index] == best
    index, to_skip = -1, below(bits, ties)
    while to_skip >= 0:
        index += 1
        to_skip -= moves.ratings[index] == best
    return index


def _own_parameters(_view: Any, parameters: Row[float]) -> Row[float]:
    return parameters


def make_chooser(
    game: Game, rate: Rater, prepare: Callable[[Any, Row[float]], Any] = _own_parameters
) -> Entry:
    """Plays the move that `rate` rates highest, breaking ties uniformly.

    `prepare` runs once a choice, on the view and the parameters. `rate` gets what it returns.
    """
    Rules, Table, View, Move = game.rules, game.table, game.view, game.move
    blind = is_blind(cast(FunctionType, rate))

    def choose(rules_address: int, table_address: int, moves_address: int, who: int) -> int:
        rules, table = constant_at(Rules, rules_address), readable_at(Table, table_address)
        moves, player = record_at(Moves, moves_address), readable_at(PlayerRecord, who)
        view = View(rules, table, table.seat)
        best, leaders, prepared = LOWEST, 0, prepare(view, player.parameters)
        for index in range(min(moves.count, MAX_MOVES)):
            rating = rate(view, Move(rules, table, moves.packed[index]), prepared)
            moves.ratings[index] = rating
            best, leaders = weigh(index, rating, best, leaders)
        if rarely(moves.count > SET_ROOM or player.mistakes > 0):
            bits = choice_bits(table)
            return with_mistakes(one_rated(moves, best, bits), moves.count, bits, player.mistakes)
        if blind:
            record_at(PlayerRecord, who).indifferent = True
        return one_of(table, leaders)

    return choose
