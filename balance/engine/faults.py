"""A game that could not be finished, and finding the line at fault."""

from collections.abc import Callable

from balance.engine.watchdog import Stuck
from balance.errors import place_in, with_place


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
    """An error in a game or a strategy, with the last line outside the engine that led to it."""
    if error is None:
        return (
            "a whole number does not fit compiled code, which has 64 bits and no negative powers. "
            "Keep numbers smaller, or put a hash inside kit.wrapped(...)"
        )
    return f"{place_in(error.frames)}{error}" if isinstance(error, Stuck) else with_place(error)
