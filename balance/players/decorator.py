"""The `@strategy` decorator."""

from collections.abc import Callable
from typing import TypeVar, overload

F = TypeVar("F", bound=Callable[..., float])
GAME_MARK = "balance_game"


@overload
def strategy(function: F, /) -> F: ...
@overload
def strategy(*, game: str | None = None) -> Callable[[F], F]: ...
def strategy(function: F | None = None, /, *, game: str | None = None) -> F | Callable[[F], F]:
    """Mark `function(view, move, PARAMETER=DEFAULT, ...)`, which rates a move, as a strategy.

    Without `game` it plays any game. The function is returned as it is, so others can call it.
    """

    def mark(rate: F) -> F:
        if not callable(rate):
            raise TypeError(f"write @strategy(game={rate!r})")
        setattr(rate, GAME_MARK, game)
        return rate

    return mark if function is None else mark(function)
