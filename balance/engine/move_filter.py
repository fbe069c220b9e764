"""A stand-in for the player under experiment, which watches or limits its use of some cards.

A *chance* is a turn in which that player has a choice between such a card and something else.
"""

from enum import IntEnum

from balance.engine.asking import PlayerRecord
from balance.engine.loop import Schedule
from balance.kit.chance import below
from balance.kit.core.primitives import call, ints_at, mix, record_at
from balance.kit.core.records import Record, field, row
from balance.kit.core.rows import Row
from balance.kit.core.shapes import Wide
from balance.kit.state import CARD_ROWS, CARD_SHIFT, KIND_MASK, NO_CARD, PART_MASK, BaseTable, Moves


class Order(IntEnum):
    """What a player under experiment must do about some cards, or some kinds of move."""

    NONE = 0
    BAN = 1
    """Never use one."""
    TAKE = 2
    """Use one at the first choice of a given chance."""
    WITHHOLD = 3
    """Leave them for the whole of a given chance."""


class Watched(IntEnum):
    """What is recorded of each card in a watched game."""

    WAS_LEGAL = 0
    CHANCES = 1
    TAKEN = 2
    """At so many of its chances."""
    SAMPLE = 3
    """One of its chances, counted from 1. Each is as likely, whatever the game's own luck."""
    TOOK_SAMPLE = 4
    LAST_OFFERED = 5
    LAST_TAKEN = 6
    """These two are turns, counted from 1."""


WATCHED_WIDTH = len(Watched)


class MoveFilter(Record):
    order = times = field(int)
    """`TAKE` holds for so many choices."""
    is_named = row(bool, CARD_ROWS)
    is_named_kind = uses_card = row(bool, KIND_MASK + 1)
    schedule = due = field(Wide)
    """`due` has, for each game, the chance at which the order comes into force."""
    watched = field(Wide)
    watched_cards = field(int)
    games_begun = last_offered = chances = taken = field(Wide)
    """The last game in which a chance has come, counted from 1, and how that game stands."""


def _card_used(orders: MoveFilter, move: int) -> int:
    card = move >> CARD_SHIFT & PART_MASK
    return card if orders.uses_card[move & KIND_MASK] and card < CARD_ROWS else NO_CARD


def _is_named(orders: MoveFilter, move: int) -> bool:
    return orders.is_named[_card_used(orders, move)] or orders.is_named_kind[move & KIND_MASK]


def _record_of(orders: MoveFilter, game: int, card: int) -> Row[int]:
    """A card that is on no sheet counts as none."""
    place = game * orders.watched_cards + (card if card < orders.watched_cards else NO_CARD)
    return ints_at(orders.watched + 8 * WATCHED_WIDTH * place, WATCHED_WIDTH)


def _watch(orders: MoveFilter, moves: Moves, game: int, turn: int, chosen: int) -> None:
    deal = ints_at(record_at(Schedule, orders.schedule).games + 24 * game, 1)[0]
    first, is_choice = _card_used(orders, moves.packed[0]), False
    for index in range(moves.count):
        is_choice = is_choice or _card_used(orders, moves.packed[index]) != first
    for index in range(moves.count):
        card = _card_used(orders, moves.packed[index])
        own = _record_of(orders, game, card)
        own[Watched.WAS_LEGAL] = 1
        if is_choice and own[Watched.LAST_OFFERED] != turn:
            own[Watched.LAST_OFFERED] = turn
            own[Watched.CHANCES] += 1
            if below(mix(mix(deal, card), own[Watched.CHANCES]), own[Watched.CHANCES]) == 0:
                own[Watched.SAMPLE], own[Watched.TOOK_SAMPLE] = own[Watched.CHANCES], 0
    own = _record_of(orders, game, _card_used(orders, moves.packed[chosen]))
    if own[Watched.LAST_OFFERED] == turn and own[Watched.LAST_TAKEN] != turn:
        own[Watched.LAST_TAKEN] = turn
        own[Watched.TAKEN] += 1
        own[Watched.TOOK_SAMPLE] |= own[Watched.SAMPLE] == own[Watched.CHANCES]


def _is_in_force(orders: MoveFilter, game: int, turn: int) -> bool:
    """Call at each choice between a named card and something else."""
    if orders.games_begun != game + 1:
        orders.games_begun, orders.last_offered, orders.chances, orders.taken = game + 1, 0, 0, 0
    orders.chances += orders.last_offered != turn
    orders.last_offered, due = turn, ints_at(orders.due + 8 * game, 1)[0]
    if orders.order == Order.TAKE:
        orders.taken += orders.chances >= due
        return 0 < orders.taken <= orders.times
    return orders.order == Order.BAN or orders.chances == due


def move_filter(rules: int, table: int, moves_address: int, who: int) -> int:
    """Stands in for a player, whose own chooser sees only the moves that the order allows."""
    player, moves = record_at(PlayerRecord, who), record_at(Moves, moves_address)
    orders = record_at(MoveFilter, player.workspace)
    game, turn = record_at(Schedule, orders.schedule).done, record_at(BaseTable, table).turns + 1
    using = chosen = 0
    for index in range(moves.count if orders.order else 0):
        using += _is_named(orders, moves.packed[index])
    # An order lifts when it would leave no move.
    if 0 < using < moves.count and _is_in_force(orders, game, turn):
        allowed = 0
        for index in range(moves.count):
            move = moves.packed[allowed] = moves.packed[index]
            allowed += _is_named(orders, move) == (orders.order == Order.TAKE)
        moves.count = allowed
    if moves.count > 1:
        inner = player.inner
        chosen = call(record_at(PlayerRecord, inner).choose, rules, table, moves_address, inner)
    if orders.watched_cards:
        _watch(orders, moves, game, turn, chosen)
    return chosen
