"""The `@strategy` decorator."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

F = TypeVar("F", bound=Callable[..., float])
GAME_MARK = "balance_game"


@overload
def strategy(function: F, /) -> F: ...
@overload
def strategy(*, game: str | None = None) -> Callable[[F], F]: ...
@overload
def strategy(
    *, game: str | None = None, memory: type, before: Callable[..., None]
) -> Callable[[Callable[..., float]], Callable[..., float]]: ...
def strategy(
    function: Any = None, /, *, game: str | None = None, memory: Any = None, before: Any = None
) -> Any:
    """Mark `function(view, move, PARAMETER=DEFAULT, ...)`, which rates a move, as a strategy.

    Without `game` it plays any game. With `memory`, a subclass of `kit.Record`, it takes
    `(view, move, memory, ...)`, and `before(view, memory)` runs once a choice to write there.
    Either way, other strategies can call it with a view and a move.
    """

    def mark(rate: Any) -> Any:
        if not callable(rate):
            raise TypeError(f"write @strategy(game={rate!r})")
        if memory is not None or before is not None:
            from balance.players.remembering import with_memory

            rate = with_memory(rate, memory, before)
        setattr(rate, GAME_MARK, game)
        return rate

    return mark if function is None else mark(function)
