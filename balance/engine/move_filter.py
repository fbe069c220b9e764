"""A stand-in for the player under experiment, which watches or limits its use of a card."""

from enum import IntEnum

from balance.engine.asking import PlayerRecord
from balance.engine.loop import Schedule
from balance.kit.core.primitives import call, ints_at, record_at
from balance.kit.core.records import Record, field, row
from balance.kit.core.shapes import Wide
from balance.kit.state import CARD_SHIFT, KIND_MASK, NO_CARD, PART_MASK, BaseTable, Moves


class Order(IntEnum):
    """What a player under experiment must do about one card."""

    BAN = 0
    """Never use it."""
    TAKE = 1
    """Use it at the first choice between it and something else."""
    WITHHOLD = 2
    """Leave it at that choice, and for the rest of that turn."""


class Offered(IntEnum):
    """What a watched player could have done with a card. These are bits."""

    LEGAL = 1
    OPTIONAL = 2


class MoveFilter(Record):
    """Watches the cards that one player could play or buy, and holds them to an `Order`."""

    card = order = field(int)
    uses_card = row(bool, KIND_MASK + 1)
    schedule = field(Wide)
    offered = field(Wide)
    offered_width = field(int)
    games_begun = turn_of_choice = field(Wide)
    """The last game in which the first choice has come, counted from 1, and its turn."""


def _card_used(orders: MoveFilter, move: int) -> int:
    return move >> CARD_SHIFT & PART_MASK if orders.uses_card[move & KIND_MASK] else NO_CARD


def _watch(orders: MoveFilter, moves: Moves, game: int) -> None:
    offered = ints_at(orders.offered + 8 * game * orders.offered_width, orders.offered_width)
    first, seen = _card_used(orders, moves.packed[0]), int(Offered.LEGAL)
    for index in range(moves.count):
        seen |= Offered.OPTIONAL * (_card_used(orders, moves.packed[index]) != first)
    for index in range(moves.count):
        card = _card_used(orders, moves.packed[index])
        if card < orders.offered_width:
            offered[card] |= seen


def _is_in_force(orders: MoveFilter, game: int, turn: int) -> bool:
    """Call at each choice between the card and something else."""
    is_first = orders.games_begun != game + 1
    if is_first:
        orders.games_begun, orders.turn_of_choice = game + 1, turn
    if orders.order == Order.TAKE:
        return is_first
    return orders.order == Order.BAN or turn == orders.turn_of_choice


def move_filter(rules: int, table: int, moves_address: int, who: int) -> int:
    """Stands in for a player, whose own chooser sees only the moves that the order allows."""
    player, moves = record_at(PlayerRecord, who), record_at(Moves, moves_address)
    orders = record_at(MoveFilter, player.workspace)
    game, using = record_at(Schedule, orders.schedule).done, 0
    if orders.offered_width:
        _watch(orders, moves, game)
    for index in range(moves.count if orders.card else 0):
        using += _card_used(orders, moves.packed[index]) == orders.card
    # An order lifts when it would leave no move.
    if 0 < using < moves.count and _is_in_force(orders, game, record_at(BaseTable, table).turns):
        allowed = 0
        for index in range(moves.count):
            move = moves.packed[allowed] = moves.packed[index]
            allowed += (_card_used(orders, move) == orders.card) == (orders.order == Order.TAKE)
        moves.count = allowed
    if moves.count == 1:
        return 0
    return call(
        record_at(PlayerRecord, player.inner).choose, rules, table, moves_address, player.inner
    )
