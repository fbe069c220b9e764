"""Dice, shuffles and decks, each on its own counter-based random stream.

A source is a number below `MAX_SOURCES` that a game gives to one deck or die. What one source
draws never shifts another, so two variants of a game see the same luck wherever they can.
"""

from array import array
from functools import cache

from balance.kit.core.bitsets import bit_count
from balance.kit.core.primitives import mix, rarely, record_at, uncleared, wrapped
from balance.kit.core.rows import Pile, Row, as_plain_pile
from balance.kit.draws import note_shuffle
from balance.kit.state import (
    CARD_ROWS,
    MAX_PILE,
    MAX_SOURCES,
    NO_CARD,
    BaseRules,
    BaseTable,
    Log,
    Milestone,
    logs_chance,
    note,
)

STREAMS_VERSION = 1
_SOURCE_SHIFT = 40
_TURN_SHIFT = 16
_FAR_ALONG = 1 << 30
_WORD_SHIFT, _IN_WORD = 6, 63
_WORD_ROOM = MAX_PILE + (MAX_PILE >> _WORD_SHIFT) + 1
_HABITS = 1 << 50
_MOST_SIDES = 1 << 31


def below(bits: int, limit: int) -> int:
    """Turn 63 random bits into a whole number from 0 to `limit - 1`."""
    return ((bits >> 31) * limit) >> 32


def fraction(bits: int) -> float:
    """Turn 63 random bits into a number from 0 up to 1."""
    return (bits >> 10) * 2.0**-53


def chance_key_of(seed: int, deal: int) -> int:
    return mix(mix(mix(0, seed), deal), 0)


def start_streams(table: BaseTable, seed: int, deal: int) -> None:
    table.chance_key = chance_key_of(seed, deal)
    table.choice_key = mix(mix(mix(0, seed), deal), 1)


def redraw_streams(table: BaseTable, kept_sources: int) -> None:
    """Move every source but the kept ones, and the players' own luck, far along their streams."""
    table.choice_key = mix(table.choice_key, 0)
    for source in range(MAX_SOURCES):
        table.draws[source] = 0 if kept_sources >> source & 1 else _FAR_ALONG


def choice_bits(table: BaseTable) -> int:
    """The mover's own randomness for this move. It falls back in step at every turn."""
    moment = table.turns << _TURN_SHIFT | table.moves_this_turn
    return mix(table.choice_key, table.seat << _SOURCE_SHIFT | moment)


def habit_bits(table: BaseTable, seat: int, topic: int) -> int:
    """Randomness that stays the same all game for one seat and topic."""
    return mix(mix(table.choice_key, _HABITS + seat), topic)


def _next_bits(table: BaseTable, source: int) -> int:
    drawn = table.draws[source]
    table.draws[source] = drawn + 1
    return mix(table.chance_key, source << _SOURCE_SHIFT | drawn)


def roll(table: BaseTable, source: int, sides: int) -> int:
    """Roll a die: a whole number from 1 to `sides`."""
    if rarely(not 1 <= sides <= _MOST_SIDES):
        raise ValueError("a die has from 1 to 2,147,483,648 sides")
    face = 1 + below(_next_bits(table, source), sides)
    if logs_chance(table):
        if _is_tampered(table):
            tamper = record_at(Log, table.log).tamper
            tamper.first, tamper.second = face, face % sides + 1
            face = tamper.second
        note(table, Milestone.ROLL, source, NO_CARD, face, sides)
    return face


def _is_tampered(table: BaseTable) -> bool:
    tamper = record_at(Log, table.log).tamper
    tamper.due -= 1
    return tamper.due == 0


@cache
def nameless_keys(named: int) -> bytes:
    """The row `card_key` for numbers that are on no sheet, such as a joker, a token or a plain 52.

    They count on from the `named` cards, so that a longer sheet moves none of them. The first is 0,
    as stored runs of games with one such card need.
    """
    offsets = [(card - named - 1) % CARD_ROWS for card in range(CARD_ROWS)]
    return array("q", [offset and mix(0, offset) for offset in offsets]).tobytes()


def shuffle(rules: BaseRules, table: BaseTable, cards: Pile, source: int) -> None:
    """Shuffle by giving each card a random rank drawn from its name.

    The result depends on which cards are in the pile, never on their order, and adding or
    removing a card leaves the others in the same order.
    """
    salt, count = _next_bits(table, source), len(cards)
    seen, ranks, ranked = uncleared(CARD_ROWS), uncleared(MAX_PILE), uncleared(MAX_PILE)
    for card in cards:
        if rarely(not 0 <= card < CARD_ROWS):
            raise ValueError("only the numbers from 0 to 1,000 can be shuffled")
        seen[card] = 0
    for position, card in enumerate(cards):
        # The card's number rides in the low bits, so that sorting ranks sorts cards.
        ranks[position] = mix(salt ^ rules.card_key[card], seen[card]) >> 16 << 16 | card
        seen[card] += 1
    _nearly_sort(ranks, count, ranked)
    for position in range(1, count):
        rank = ranked[position]
        while position and rarely(ranked[position - 1] > rank):
            ranked[position], ranked[position - 1] = ranked[position - 1], rank
            position -= 1
    if logs_chance(table) and _is_tampered(table):
        tamper = record_at(Log, table.log).tamper
        one, other = ranked[tamper.first], ranked[tamper.second]
        ranked[tamper.first], ranked[tamper.second] = other, one
        tamper.first, tamper.second = one & 0xFFFF, other & 0xFFFF
    for position in range(count):
        as_plain_pile(cards)[position] = ranked[position] & 0xFFFF
    cards._reordered()
    if table._journal:
        note_shuffle(table, cards)
    if logs_chance(table):
        note(table, Milestone.SHUFFLE, source, NO_CARD, count)
        for card in cards:
            note(table, Milestone.SHUFFLED, source, card)


def _nearly_sort(ranks: Row[int], count: int, ranked: Row[int]) -> None:
    """Random ranks spread evenly, so each takes a slot in proportion, or the next that is free.

    There are 64 slots for each rank, one bit each. Its place is the number taken before its own.
    """
    slots, taken, earlier = uncleared(MAX_PILE), uncleared(_WORD_ROOM), uncleared(_WORD_ROOM)
    words = count + (count >> _WORD_SHIFT) + 1
    for word in range(words):
        taken[word] = 0
    for position in range(count):
        slot = below(ranks[position], count << _WORD_SHIFT)
        while rarely(taken[slot >> _WORD_SHIFT] >> (slot & _IN_WORD) & 1):
            slot += 1
        taken[slot >> _WORD_SHIFT] |= wrapped(1 << (slot & _IN_WORD))
        slots[position] = slot
    total = 0
    for word in range(words):
        earlier[word] = total
        total += bit_count(taken[word])
    for position in range(count):
        word, bit = slots[position] >> _WORD_SHIFT, slots[position] & _IN_WORD
        ranked[earlier[word] + bit_count(taken[word] & (1 << bit) - 1)] = ranks[position]


def add_copies(rules: BaseRules, cards: Pile, card: int) -> None:
    """Put every copy of a card on a pile."""
    for _ in range(rules.copies[card]):
        cards.add(card)


def draw(rules: BaseRules, table: BaseTable, deck: Pile, discards: Pile, source: int) -> int:
    """The top card, after shuffling the discards into an empty deck. `NO_CARD` if none is left."""
    if rarely(len(deck) == 0):
        if len(discards) == 0:
            return NO_CARD
        discards.move_all_to(deck)
        shuffle(rules, table, deck, source)
    return deck.pop()


def mark_dealt(table: BaseTable, seat: int, card: int) -> None:
    """Record a card dealt at random during setup, which is what `dealt_lift` measures."""
    table.dealt[seat].add(card)
