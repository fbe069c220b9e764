"""Who drew which card from each shuffled pile, and the sums that make `drawn_lift`.

A draw is an experiment: any card still in the pile could have come. So each card is credited with
(was it this card, minus the chance that it would be) times the drawer's result. That averages 0 for
a card like any other, however long the game runs.
"""

from balance.kit.core.primitives import address_of, copy_bytes, floats_at, rarely, record_at
from balance.kit.core.records import Record, field, listing, row
from balance.kit.core.rows import Pile, Row
from balance.kit.core.shapes import PILE_HEADER, Small, Wide
from balance.kit.state import MAX_PILE, MAX_SEATS, BaseTable

DRAW_SUMS = ("gain", "expected", "drawn")
_WIDTH = len(DRAW_SUMS)
_MOST_DECKS, _MOST_SHUFFLES, _ROOM = 32, 1024, 1 << 15
_LONGEST_LEAD = 24
_NOBODY = -1
_LEADS = 2 * _LONGEST_LEAD + 1
_PRIOR_DRAWS = 50
"""A lead starts from the fair share, as if it had been seen this often."""


class _AnyPile(Record):
    cards = listing(MAX_PILE)


class _Cards(Record):
    slots = row(Small, _ROOM)


class _Deck(Record):
    """A pile that has been shuffled, while it is still as the shuffle left it."""

    address = field(Wide)
    shuffle = field(int)
    left = field(int)
    is_fresh = field(bool)


class _Shuffle(Record):
    start = size = field(int)
    was_drawn_from = field(bool)


class Journal(Record):
    """One game's shuffles and draws, and what has been learned from the games before it."""

    sums = field(Wide)
    """The address of floats by batch, card and `DRAW_SUMS`. Card 0 takes those on no sheet."""
    cards = first_deal = batch_deals = batch = field(Wide)
    players = deck_count = shuffle_count = used = field(int)
    scores = row(Wide, MAX_SEATS)
    decks = row(_Deck, _MOST_DECKS)
    usual_win = wins_seen = draws_seen = row(float, _LEADS)
    """By the drawer's lead. Taking off the usual result leaves less noise, and no bias."""
    shuffles = row(_Shuffle, _MOST_SHUFFLES)
    order = drawers = field(_Cards)
    """Each shuffle from the bottom up. A drawer is 0 for none, or else its seat and its lead."""


def _deck_at(journal: Journal, address: int) -> int:
    for index in range(journal.deck_count):
        if journal.decks[index].address == address:
            return index
    return journal.deck_count


def note_shuffle(table: BaseTable, cards: Pile) -> None:
    journal = record_at(Journal, table._journal)
    index, start = _deck_at(journal, address_of(cards)), journal.used
    if rarely(index == _MOST_DECKS):
        return
    journal.deck_count = max(journal.deck_count, index + 1)
    deck = journal.decks[index]
    deck.address, deck.left, deck.is_fresh = address_of(cards), 0, True
    if rarely(journal.shuffle_count == _MOST_SHUFFLES or start + len(cards) > _ROOM):
        return  # The draws of a very long game are counted up to here.
    deck.shuffle, deck.left = journal.shuffle_count, len(cards)
    shuffle = journal.shuffles[journal.shuffle_count]
    shuffle.start, shuffle.size, shuffle.was_drawn_from = start, len(cards), False
    copy_bytes(address_of(journal.order) + 2 * start, deck.address + PILE_HEADER, 2 * len(cards))
    journal.shuffle_count += 1
    journal.used += len(cards)


def _is_as_shuffled(journal: Journal, deck: _Deck, cards: Pile) -> bool:
    top = len(cards) - 1
    if top >= deck.left:
        return False
    return top < 0 or cards[top] == journal.order.slots[journal.shuffles[deck.shuffle].start + top]


def _credit(journal: Journal, deck: _Deck, position: int, seat: int) -> None:
    best = journal.scores[seat] if journal.players == 1 else journal.scores[int(seat == 0)]
    for other in range(journal.players):
        best = max(best, best if other == seat else journal.scores[other])
    lead = min(max(journal.scores[seat] - best, -_LONGEST_LEAD), _LONGEST_LEAD) + _LONGEST_LEAD
    shuffle = journal.shuffles[deck.shuffle]
    journal.drawers.slots[shuffle.start + position] = 1 + seat + MAX_SEATS * lead
    shuffle.was_drawn_from = True


def mark_drawn(table: BaseTable, seat: int, deck: Pile) -> None:
    """Say that a seat has just drawn the top card of a shuffled pile, for `drawn_lift`.

    In a game that never calls this, whoever is moving is taken to draw what leaves such a pile.
    """
    if not table._journal:
        return
    journal = record_at(Journal, table._journal)
    index = _deck_at(journal, address_of(deck))
    if index < journal.deck_count:
        known = journal.decks[index]
        is_draw = len(deck) < known.left and _is_as_shuffled(journal, known, deck)
        if is_draw:
            _credit(journal, known, len(deck), seat)
        known.left = len(deck) * is_draw


def notice_draws(table: BaseTable, seat: int) -> None:
    """Credit a seat with the cards that have left the top of each shuffled pile."""
    if not table._journal:
        return
    journal = record_at(Journal, table._journal)
    for index in range(journal.deck_count):
        deck = journal.decks[index]
        cards = record_at(_AnyPile, deck.address).cards
        gone = deck.left - len(cards)
        if deck.left and not _is_as_shuffled(journal, deck, cards):
            deck.left = 0
        elif gone > 0:
            # Straight after a shuffle, or with as many cards for each player, it may be a deal.
            is_deal = deck.is_fresh or (journal.players > 1 and gone % journal.players == 0)
            is_draw = seat != _NOBODY and not is_deal
            for position in range(len(cards), deck.left if is_draw else len(cards)):
                _credit(journal, deck, position, seat)
            deck.left = len(cards)
        deck.is_fresh = False


def disown_draws(table: BaseTable) -> None:
    """The cards that have just left the top of each shuffled pile were nobody's draw."""
    notice_draws(table, _NOBODY)


def ignore_draws(_table: BaseTable, _seat: int) -> None:
    """The rules mark their own."""


def open_journal(journal: Journal, deal: int, players: int) -> None:
    """The usual results change only between batches, so that none depends on the deal in hand."""
    batch = (deal - journal.first_deal) // journal.batch_deals
    if batch != journal.batch or journal.players == 0:
        for lead in range(_LEADS):
            wins = journal.wins_seen[lead] + _PRIOR_DRAWS / max(players, 2)
            journal.usual_win[lead] = wins / (journal.draws_seen[lead] + _PRIOR_DRAWS)
    journal.batch, journal.players = batch, players
    journal.deck_count = journal.shuffle_count = journal.used = 0
    for seat in range(players):
        journal.scores[seat] = 0


def close_journal(journal: Journal, wins: Row[float]) -> None:
    size = _WIDTH * (journal.cards + 1)
    sums = floats_at(journal.sums + 8 * size * journal.batch, size)
    for index in range(journal.shuffle_count):
        if journal.shuffles[index].was_drawn_from:
            _add_up(journal, journal.shuffles[index], wins, sums)


def _add_up(journal: Journal, shuffle: _Shuffle, wins: Row[float], sums: Row[float]) -> None:
    """From the top down. A card had its chance in every draw up to its own."""
    owed, expected, cards = 0.0, 0.0, journal.cards
    for position in range(shuffle.size - 1, -1, -1):
        slot = shuffle.start + position
        card, drawer = journal.order.slots[slot], journal.drawers.slots[slot] - 1
        place = _WIDTH * card * (card <= cards)
        if drawer >= 0:
            lead, won = drawer // MAX_SEATS, wins[drawer % MAX_SEATS]
            surplus, chance = won - journal.usual_win[lead], 1 / (position + 1)
            owed, expected = owed + surplus * chance, expected + chance
            sums[place] += surplus
            sums[place + 2] += 1
            journal.wins_seen[lead] += won
            journal.draws_seen[lead] += 1
            journal.drawers.slots[slot] = 0
        sums[place] -= owed
        sums[place + 1] += expected
