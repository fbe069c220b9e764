"""Moves that everyone makes at once.

Each seat is asked in turn, at a table that nothing has changed. The choices wait in the engine's
own fields until the last is in, so no view, move or learner has anything to see.
"""

from collections.abc import Callable
from typing import Any

from balance.kit.state import (
    MAX_SEATS,
    NO_CARD,
    BaseRules,
    BaseTable,
    Milestone,
    note,
    seat_after,
)

Make = Callable[[Any, Any, int], None]
"""Given the rules and the table, it makes a packed move."""


def is_in_round(table: BaseTable) -> bool:
    """Whether someone has committed to a move that is yet to be shown."""
    return table._round_opener != 0


def forget_commitments(table: BaseTable) -> None:
    """On a copy of the table. Play then goes round from the mover, and asks those seats again."""
    for seat in range(MAX_SEATS):
        table._commitments[seat] = 0


def _commit(rules: BaseRules, table: BaseTable, move: int) -> bool:
    """Passes the choice on, or says that it was the last."""
    if not is_in_round(table):
        table._round_opener = table.seat + 1
        table._round_is_turn = table.turns > 0 and table.moves_this_turn == 1
    table._commitments[table.seat] = move + 1
    following = seat_after(rules, table.seat)
    if table._commitments[following]:
        return True
    table.seat = following
    if table._round_is_turn:
        asked = (following + 1 - table._round_opener) % rules.players
        note(table, Milestone.TURN, following, NO_CARD, table.turns + asked)
    return False


def all_at_once(carry_out: Make, reveal: Callable[[Any, Any], None]) -> Make:
    """Once all have chosen, their moves are carried out from the opener on, and then `reveal`."""

    def commit(rules: Any, table: Any, move: int) -> None:
        if not _commit(rules, table, move):
            return
        opener, table._round_opener = table._round_opener - 1, 0
        # A round that begins a turn is a turn for each player.
        table.turns += (rules.players - 1) * table._round_is_turn
        for steps in range(rules.players):
            table.seat = seat = seat_after(rules, opener, steps)
            carry_out(rules, table, table._commitments[seat] - 1)
        forget_commitments(table)
        table.seat = opener
        reveal(rules, table)

    return commit
