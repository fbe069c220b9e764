"""What each seat learns, or can no longer be sure of, as a card passes between piles.

These take any pile as a plain one with its `Place`, so each is compiled once for all kinds.
"""

from balance.kit.core.primitives import rarely
from balance.kit.core.records import Record, field
from balance.kit.core.rows import Pile
from balance.kit.core.shapes import Small
from balance.kit.declared.knowledge import ANY_CARD, CardTable, join_pools
from balance.kit.state import NO_CARD, Milestone, note

UNDER = -1


class Place(Record):
    """What a pile knows of itself."""

    offset = field(int)
    """From the start of the table, so that it holds for any copy of that."""
    number = owner = source = back = field(Small)
    """Only a deck has a back. That of an empty one is on no card."""
    seen_by = field(Small)
    """The seats, as bits."""
    is_open = field(bool)
    fed_by = field(Small)
    """Cards go to an open pile, or from this one, counted from 1, with nothing new to record."""
    is_hand = field(bool)
    """If so its order tells nobody anything. Any other pile is a stack."""


def tell_of(table: CardTable, event: int, pile: int, card: int, second: int, seats: int) -> None:
    if rarely(table.log) and rarely(table._tells_itself):
        note(table, event, pile, card, second, seats)


def known_at(place: Place, cards: Pile, position: int) -> int:
    """A position as `Knowledge` counts it."""
    if not place.is_hand:
        return position
    copies = 0
    for earlier in range(position):
        copies += cards[earlier] == cards[position]
    return copies


def knowers(table: CardTable, place: Place, cards: Pile, position: int) -> int:
    if len(table._known) == 0:
        return place.seen_by
    at = known_at(place, cards, position)
    return place.seen_by | table._known.knowers(place.number, cards[position], at)


def remember(table: CardTable, place: Place, card: int, position: int, seats: int) -> None:
    if place.is_hand:
        table._known.add_copy(place.number, card, seats & ~place.seen_by)
    else:
        table._known.add(place.number, card, position, seats & ~place.seen_by)


def _let_go(
    table: CardTable, place: Place, cards: Pile, position: int, seats: int, is_named: bool
) -> int:
    """Who knows which card is leaving. The rest can no longer be sure of any that stay."""
    is_off_the_top = position == len(cards) - 1 or not is_named
    if len(cards) == 1 or (is_off_the_top and not place.is_hand):
        seats |= knowers(table, place, cards, position)
    else:
        table._known.forget(place.number, table._everyone & ~seats)
    if place.is_hand:
        table._known.close_up(place.number, cards[position], 0)
    else:
        table._known.close_up(place.number, ANY_CARD, position)
    return seats


def keep_track(
    table: CardTable, here: Place, cards: Pile, position: int, there: Place, at: int, event: int
) -> None:
    """Before the card at a position moves. `at` is the position that it will have, or `UNDER`."""
    card, seats = cards[position], here.seen_by | there.seen_by
    is_named = event == Milestone.MOVED
    if is_named and table._chosen == card:
        seats |= knowers(table, here, cards, position) & 1 << table._chooser
        table._chosen = NO_CARD
    if rarely(len(table._known)):
        seats = _let_go(table, here, cards, position, seats, is_named)
    if rarely(at == UNDER) and not there.is_hand:
        table._known.raise_all(there.number)
    if rarely(seats != there.seen_by):
        remember(table, there, card, max(at, 0), seats)
    if seats != table._everyone:
        join_pools(table, here.number, there.number)
        there.fed_by = (here.number + 1) * (here.seen_by & ~there.seen_by == 0)
    tell_of(table, event, here.number, card, there.number, seats)
