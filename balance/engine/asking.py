"""Putting a question to one seat, or to all at once. Every move of every game is made here."""

from collections.abc import Callable
from typing import Any

from balance.engine.trail import follow_edit, note_answer
from balance.kit.chance import below, choice_bits
from balance.kit.core.bitsets import bit_count
from balance.kit.core.primitives import call, call_with, rarely, record_at, stop, wrapped
from balance.kit.core.records import Record, field, row
from balance.kit.core.shapes import Wide
from balance.kit.game import Game
from balance.kit.state import (
    CARD_SHIFT,
    KIND_MASK,
    MAX_MOVES_A_TURN,
    MAX_SEATS,
    NO_CARD,
    PART_MASK,
    BaseRules,
    BaseTable,
    End,
    Milestone,
    Moves,
    note,
    seat_after,
)

MAX_PARAMETERS = 64
NO_LEGAL_MOVE = "the game is not over, but there is no legal move"
_PATH_FACTOR = 1_000_003


class PlayerRecord(Record):
    """`choose` is the address of a function of (rules, table, moves, player) that picks a move."""

    choose = field(Wide)
    indifferent = field(bool)
    """Set by a chooser that ties every move, so that the loop can make its draw without a call."""
    mistakes = field(float)
    parameters = row(float, MAX_PARAMETERS)
    inner = field(Wide)
    workspace = field(Wide)


class Match(Record):
    """One table and who sits at it. Fields of type `Wide` that name things hold addresses."""

    rules = field(Wide)
    table = field(Wide)
    moves = field(Wide)
    memories = field(Wide)
    seated = row(Wide, MAX_SEATS)
    wins = stakes = row(float, MAX_SEATS)
    """`stakes` is what each seat has played for: its win, or else its score."""
    path = field(Wide)
    choosing = field(bool)
    stop = field(bool)


Decide = Callable[[Match, Any, Any, Any, Any], int]
"""The mover's choice, packed, given the rules, the table, an offer and what that is about."""
Ask = Callable[[Any, Any, Any, Any], int]


def list_moves(match: Match, rules: Any, table: Any, offer: Any, about: Any) -> Moves:
    moves = record_at(Moves, match.moves)
    moves.count = 0
    call_with(offer, (rules, table, moves), about)
    return moves


def ask_the_player(match: Match, rules: Any, table: Any, offer: Any, about: Any) -> int:
    return pick(match, table, list_moves(match, rules, table, offer, about))


def pick(match: Match, table: BaseTable, moves: Moves) -> int:
    if moves.count <= 1:
        if rarely(moves.count == 0):
            raise ValueError(NO_LEGAL_MOVE)
        return moves.packed[0]
    player = match.seated[table.seat]
    if record_at(PlayerRecord, player).indifferent:
        return moves.packed[below(choice_bits(table), moves.count)]
    match.choosing = True
    choose = record_at(PlayerRecord, player).choose
    chosen = call(choose, match.rules, match.table, match.moves, player)
    match.choosing = False
    return moves.packed[chosen]


def _look_into(table: BaseTable) -> None:
    """Before a question that may not be put, or not at this table."""
    if table._trail:
        follow_edit(table)
    if table.end != End.LIVE or table.moves_this_turn >= MAX_MOVES_A_TURN:
        table.end = table.end or End.CAPPED
        stop()


def asking(game: Game, decide: Decide) -> Ask:
    # The log says which cards are played, unless the game's own events do.
    card_moves = (*map(int, game.card_moves if not game.played_events else ()), -1)

    def take_note(table: BaseTable, move: int) -> None:
        if table._trail:
            note_answer(table, move)
        count = record_at(Moves, record_at(Match, table._match).moves).count
        if count > 1:
            note(table, Milestone.CHOICE, table.seat, NO_CARD, count, move & KIND_MASK)
        if move & KIND_MASK in card_moves:
            note(table, Milestone.PLAYS, table.seat, move >> CARD_SHIFT & PART_MASK)

    def ask(rules: Any, table: Any, offer: Any, about: Any) -> int:
        if rarely(table._trail | table.end) or rarely(table.moves_this_turn >= MAX_MOVES_A_TURN):
            _look_into(table)
        match = record_at(Match, table._match)
        move = decide(match, rules, table, offer, about)
        if rarely(table._trail | table.log):
            take_note(table, move)
        match.path = wrapped(match.path * _PATH_FACTOR + move + 1)
        table.moves_this_turn += 1
        return move

    return ask


def awaits_reveal(table: BaseTable) -> bool:
    """Whether someone has committed to a move that is yet to be shown."""
    return table._awaits_reveal


def forget_commitments(table: BaseTable) -> None:
    """On a copy of the table. Play then goes round from the mover, and asks those seats again."""
    for seat in range(MAX_SEATS):
        table._commitments[seat] = 0


def _next_among(rules: BaseRules, seats: int, seat: int) -> int:
    seat = seat_after(rules, seat)
    while not seats >> seat & 1:
        seat = seat_after(rules, seat)
    return seat


def asking_all(ask: Ask) -> Callable[[Any, Any, Any, Any, int, bool], None]:
    """Each of some seats is asked in turn, at a table that nothing has changed.

    The choices wait in the engine's own fields until the last is in, so no view, move or learner
    has anything to see. With `as_turns`, a round of them that begins a turn is a turn for each.
    """

    def ask_all(rules: Any, table: Any, offer: Any, about: Any, seats: int, as_turns: bool) -> None:
        opener, asked = table.seat, 0
        is_turns = as_turns and table.turns > 0 and table.moves_this_turn == 0
        if not seats >> opener & 1:
            table.seat = _next_among(rules, seats, opener)
        while not table._commitments[table.seat]:
            if is_turns and asked:
                note(table, Milestone.TURN, table.seat, NO_CARD, table.turns + asked)
            move = ask(rules, table, offer, about)
            table._commitments[table.seat], table._awaits_reveal = move + 1, True
            table.seat, asked = _next_among(rules, seats, table.seat), asked + 1
        table.turns += (bit_count(seats) - 1) * is_turns
        table.seat, table._awaits_reveal = opener, False

    return ask_all
