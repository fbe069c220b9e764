"""Functions that pick one of the legal moves, in the form that the loop calls."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, cast

from balance.engine.chance import below, choice_bits, fraction
from balance.engine.game import Game
from balance.engine.loop import Entry, Player, Schedule
from balance.engine.native.reach import is_blind
from balance.engine.primitives import call, constant_at, ints_at, mix, rarely, record_at
from balance.engine.records import Record, Row, Wide, field, row
from balance.engine.state import CARD_SHIFT, KIND_MASK, NO_CARD, PART_MASK, Moves

Rater = Callable[[Any, Any, Row[float]], float]
"""Rates a move, given a view, the move and the strategy's parameters."""
_LOWEST = float("-inf")


def with_mistakes(chosen: int, count: int, bits: int, mistakes: float) -> int:
    """The chosen move, or, by mistake, any other."""
    if mistakes > 0 and fraction(mix(bits, 0)) < mistakes:
        return (chosen + 1 + below(mix(bits, 1), count - 1)) % count
    return chosen


def make_chooser(game: Game, rate: Rater) -> Entry:
    """Plays the move that `rate` rates highest, breaking ties uniformly."""
    Rules, Table, View, Move = game.rules, game.table, game.view, game.move
    blind = is_blind(cast(FunctionType, rate))

    def choose(rules_address: int, table_address: int, moves_address: int, who: int) -> int:
        rules, table = constant_at(Rules, rules_address), constant_at(Table, table_address)
        moves, player = record_at(Moves, moves_address), constant_at(Player, who)
        view = View(rules, table, table.seat)
        best, ties = _LOWEST, 0
        for index in range(moves.count):
            rating = rate(view, Move(rules, table, moves.packed[index]), player.parameters)
            if rating != rating:
                raise ValueError("the rating is NaN")
            ties = 0 if rating > best else ties
            moves.tied[ties] = index
            ties += rating >= best
            best = rating if rating > best else best
        if ties == 1 and not rarely(player.mistakes > 0):
            return moves.tied[0]
        if blind and player.mistakes == 0:
            record_at(Player, who).indifferent = True
        bits = choice_bits(table)
        return with_mistakes(moves.tied[below(bits, ties)], moves.count, bits, player.mistakes)

    return choose


class Referee(Record):
    """Watches, or bans, the cards that one player could play or buy."""

    banned = field(int)
    uses_card = row(bool, KIND_MASK + 1)
    schedule = field(Wide)
    offered = field(Wide)
    offered_width = field(int)


def referee(rules: int, table: int, moves_address: int, who: int) -> int:
    """Stands in for a player, whose own chooser sees every move but the banned ones."""
    player, moves = record_at(Player, who), record_at(Moves, moves_address)
    orders = record_at(Referee, player.workspace)
    game = record_at(Schedule, orders.schedule).done
    offered = ints_at(orders.offered + 8 * game * orders.offered_width, orders.offered_width)
    allowed = 0
    for index in range(moves.count):
        move = moves.packed[index]
        card = move >> CARD_SHIFT & PART_MASK if orders.uses_card[move & KIND_MASK] else NO_CARD
        if orders.offered_width:
            offered[card] = 1
        if card == NO_CARD or card != orders.banned:
            moves.packed[allowed] = move
            allowed += 1
    # The ban lifts when it would leave no move; nothing has been overwritten then.
    if allowed:
        moves.count = allowed
    if moves.count == 1:
        return 0
    return call(record_at(Player, player.inner).choose, rules, table, moves_address, player.inner)
