"""A game that could not be finished, and finding the line at fault."""

import re
from collections.abc import Callable

from balance.engine.watchdog import Stuck
from balance.errors import as_sentence, place_in, with_place

_WHAT_TO_WRITE = {
    r"'int' object has no attribute 'top'": "That is the card already, so leave out .top",
    r"'int' object has no attribute 'reveal'": (
        "To show a secret number, copy it to a field that everyone sees"
    ),
    r"'int' object has no attribute '(\w+)'": (
        "A card or a seat is a number, so write rules.{0}[card] or table.players[seat].{0}"
    ),
    r"'NoneType' object has no attribute": (
        "A choice of a player gives None if there is nobody to choose, so test it with if"
    ),
    r"'\w*CardPile' object has no attribute": (
        "Cards change piles with draw, deal and move, as in table.market.move(card, me.hand)"
    ),
    r"(?:not supported|unsupported operand).*CardPile": "For a slot's card, write slot.top",
    r"argument of type 'int' is not (?:a container or )?iterable": (
        "If this is an answer, compare its .number or its .card"
    ),
    r"'NoneType' object is not subscriptable": (
        "If this is from choose_all, read each player.answer in its place"
    ),
    r"unsupported operand.*'int' and 'str'": (
        'A card is a number, so write rules.card_named("NAME"). For words, use kit.one_of'
    ),
    r"'Row' object has no attribute '_": "That is a row, so take one pile at a time, as in row[0]",
    r"Row.__init__": "To exchange what two piles hold, write one.swap(other)",
    r"'int' object is not iterable": "For the numbers up to n, write range(n + 1)",
    r"was given NoneType": "For no card or no word, write 0",
}


class Fault(Exception):
    """A game could not be finished."""

    def __init__(self, index: int, seat: int | None, error: BaseException | None) -> None:
        self.index = index
        """Which game of the schedule."""
        self.seat = seat
        """Whose strategy was running, or None for the rules."""
        self.error = error
        """None if compiled code raised."""

    def cause(self, in_plain_python: Callable[[], object]) -> BaseException | None:
        """Compiled code cannot say where it failed, but plain Python fails the same way."""
        if self.error is None:
            try:
                in_plain_python()
            except Fault as again:
                return again.error
        return self.error


def describe_error(error: BaseException | None) -> str:
    """As sentences, with the last line outside the engine that led to it."""
    if error is None:
        return (
            "a whole number does not fit compiled code, which has 64 bits and no negative powers. "
            "Keep numbers smaller, or put a hash inside kit.wrapped(...)."
        )
    if isinstance(error, Stuck):
        return as_sentence(f"{place_in(error.frames)}{error}")
    text = as_sentence(with_place(error))
    for pattern, advice in _WHAT_TO_WRITE.items():
        if found := re.search(pattern, text):
            return f"{text} {advice.format(*found.groups())}."
    return text
