"""Boils a log of events down to sums by game and card, scores by round and choices, in one pass."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.engine.function_pointers import FunctionPointer
from balance.engine.simulator import Played
from balance.errors import RunFailed
from balance.kit.core.primitives import NativeError, address_of, call, ints_at, rarely, record_at
from balance.kit.core.records import Record, field
from balance.kit.core.rows import Row
from balance.kit.core.shapes import Wide
from balance.kit.state import LOG_WIDTH, PASS, Milestone

_SCORE_WIDTH, _BEFORE_SUMS, _CHOICE_WIDTH = 4, 3, 3


class Sum(NamedTuple):
    """Of some events: how many there were, or their amounts."""

    events: Sequence[int]
    of_amounts: bool = False


class Summary(NamedTuple):
    """Each is by column, and then by row."""

    cards: NDArray[np.int64]
    """Game, card, the seats that played it as one bit each, and then each `Sum`."""
    scores: NDArray[np.int64]
    """Game, round, seat and score: at the start, after each whole round and at the end."""
    choices: NDArray[np.int64]
    """For each game: its choices, its turns with a choice, and those with one that was no pass."""


class _Work(Record):
    """Each event that matters has a slot, from 1. Slot 0 takes all the others."""

    players = cards = games = field(Wide)
    log = entries = field(Wide)
    lowest_event = event_span = slot_of_event = slots = play_slots = field(Wide)
    """The events that play a card have the first slots."""
    tallies = field(Wide)
    """For the game being read, by card: its seats, and then each slot's count and amount."""
    terms = term_count = sums = sum_count = field(Wide)
    """Each term is a place in a card's tally, and the sum that it goes into."""
    card_rows = card_room = card_count = field(Wide)
    score_rows = score_count = field(Wide)
    choice_rows = field(Wide)
    has_chosen = has_acted = field(bool)
    """In the turn being read."""


def _tally_of(work: _Work, card: int) -> Row[int]:
    width = 1 + 2 * work.slots
    return ints_at(work.tallies + 8 * width * card, width)


def _count(work: _Work, entry: Row[int]) -> None:
    place, seat, tally = entry[0] - work.lowest_event, entry[1], _tally_of(work, entry[2])
    is_listed = (place >= 0) & (place < work.event_span)
    slot = ints_at(work.slot_of_event, work.event_span + 1)[place if is_listed else work.event_span]
    is_play = (slot > 0) & (slot <= work.play_slots)
    if rarely(is_play & ((seat < 0) | (seat >= work.players))):
        raise IndexError
    tally[0] |= is_play << seat * is_play
    tally[1 + 2 * slot] += 1
    tally[2 + 2 * slot] += entry[3]


def _close_game(work: _Work, game: int) -> None:
    room, terms = work.card_room, ints_at(work.terms, 2 * work.term_count)
    sums, sum_count = ints_at(work.sums, work.sum_count), work.sum_count
    rows = ints_at(work.card_rows, room * (_BEFORE_SUMS + sum_count))
    for card in range(1, work.cards + 1):
        tally, row = _tally_of(work, card), work.card_count
        rows[row], rows[room + row], rows[2 * room + row] = game, card, tally[0]
        for term in range(0, len(terms), 2):
            sums[terms[term + 1]] += tally[terms[term]]
        found = tally[0]
        for column in range(sum_count):
            rows[(_BEFORE_SUMS + column) * room + row] = sums[column]
            found, sums[column] = found | sums[column], 0
        for place in range(len(tally)):
            tally[place] = 0
        work.card_count += found != 0


def _note_score(work: _Work, game: int, entry: Row[int]) -> None:
    rows = ints_at(work.score_rows, work.entries * _SCORE_WIDTH)
    for column, value in enumerate((game, entry[4], entry[1], entry[3])):
        rows[column * work.entries + work.score_count] = value
    work.score_count += 1


def _note_choice(work: _Work, game: int, entry: Row[int]) -> None:
    rows, acts = ints_at(work.choice_rows, _CHOICE_WIDTH * work.games), entry[4] != PASS
    rows[game] += 1
    rows[work.games + game] += not work.has_chosen
    rows[2 * work.games + game] += acts and not work.has_acted
    work.has_chosen, work.has_acted = True, work.has_acted or acts


def _read_log(address: int, _second: int, _third: int, _fourth: int) -> int:
    work, game = record_at(_Work, address), 0
    work.has_chosen = work.has_acted = True  # A draft before the first turn is in no turn.
    # The first entry opens the first game.
    for index in range(1, work.entries):
        entry = ints_at(work.log + 8 * LOG_WIDTH * index, LOG_WIDTH)
        if 0 < entry[2] <= work.cards:
            _count(work, entry)
        elif entry[0] == Milestone.CHOICE:
            _note_choice(work, game, entry)
        elif entry[0] == Milestone.TURN:
            work.has_chosen = work.has_acted = False
        elif entry[0] == Milestone.ROUND_SCORE:
            _note_score(work, game, entry)
        elif entry[0] == Milestone.GAME:
            _close_game(work, game)
            work.has_chosen = work.has_acted = True
            game += 1
    _close_game(work, game)
    return 0


@cache
def log_reader() -> FunctionPointer:
    return FunctionPointer(_read_log, "the log reader", compiled=True)


def summarise(played: Played, cards: int, plays: Sequence[int], sums: Sequence[Sum]) -> Summary:
    """`plays` are the events by which a seat plays a card. A card with no event has no row."""
    events = [*dict.fromkeys([*plays, *(event for each in sums for event in each.events)])]
    work, log = _Work(), np.ascontiguousarray(played.log)
    work.games, work.players = played.results.shape[1:]
    work.cards, work.entries, work.sum_count = cards, len(log), len(sums)
    work.slots, work.play_slots, work.lowest_event = len(events) + 1, len({*plays}), min(events)
    work.event_span = max(events) - min(events) + 1
    slot_of_event = np.zeros(work.event_span + 1, np.int64)
    slot_of_event[np.subtract(events, min(events))] = range(1, work.slots)
    terms = [
        (3 + 2 * events.index(event) + each.of_amounts, column)
        for column, each in enumerate(sums)
        for event in {*each.events}
    ]
    work.term_count, work.card_room = len(terms), min(work.games * cards, len(log)) + 1
    arrays = {
        "log": log,
        "slot_of_event": slot_of_event,
        "terms": np.array(terms, np.int64),
        "tallies": np.zeros((cards + 1, 1 + 2 * work.slots), np.int64),
        "sums": np.zeros(len(sums), np.int64),
        "card_rows": np.empty((_BEFORE_SUMS + len(sums), work.card_room), np.int64),
        "score_rows": np.empty((_SCORE_WIDTH, len(log)), np.int64),
        "choice_rows": np.zeros((_CHOICE_WIDTH, work.games), np.int64),
    }
    for name, array in arrays.items():
        setattr(work, name, array.ctypes.data)
    try:
        call(log_reader().address, address_of(work), 0, 0, 0)
    except NativeError:
        raise RunFailed(
            "The rules note that a card was played at a seat where nobody sits. Seats count from 0."
        ) from None
    return Summary(
        arrays["card_rows"][:, : work.card_count],
        arrays["score_rows"][:, : work.score_count],
        arrays["choice_rows"],
    )
