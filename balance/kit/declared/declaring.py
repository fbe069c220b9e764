"""How the parts of a table are declared, with who sees them and what they start as."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast, overload

from balance.importers.sheets.cards import Card
from balance.kit import kept_piles
from balance.kit.core import records
from balance.kit.core.records import Field
from balance.kit.core.rows import Row, T
from balance.kit.core.shapes import CardSlot, Many, Small, Wide
from balance.kit.core.words import OneOf
from balance.kit.declared.piles import CardPile, CountedCardPile, GroupedCardPile, MatchingCardPile
from balance.kit.state import MAX_PILE, MAX_SEATS
from balance.kit.visibility import NOBODY, SeenBy


@dataclass(frozen=True)
class Contents:
    """What a deck starts with."""

    cards: type[Card] | tuple[int, ...]
    only: Callable[[Any], bool] | None
    copies: str


@dataclass(frozen=True)
class Traits:
    seen_by: SeenBy | None = None
    start: int | float | str | None = None
    """A number, or the name of a setting."""
    could_be: tuple[int, ...] = ()
    contents: Contents | None = None
    source: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.seen_by, SeenBy | None):
            raise TypeError("seen_by is kit.EVERYONE, kit.OWNER or kit.NOBODY")

    def within(self, outer: "Traits | None") -> "Traits":
        """Whatever it leaves unsaid is as the row or record around it says."""
        said = {name: value for name, value in vars(self).items() if value not in (None, ())}
        return replace(outer or self, **said)


def _with(part: Any, inner: Any = None, **said: Any) -> Any:
    part.traits = (getattr(inner, "traits", None) or Traits()).within(Traits(**said))
    return part


@overload
def field(kind: type[Small | Wide | CardSlot] | OneOf, **traits: Any) -> int: ...
@overload
def field(kind: type[T], **traits: Any) -> T: ...
def field(  # type: ignore[misc]
    kind: Any,
    *,
    seen_by: SeenBy | None = None,
    start: float | str | None = None,
    could_be: Iterable[int] = (),
) -> Any:
    """Declare one `int`, `float`, `bool`, word of a `one_of`, or nested record.

    `start` is a number or a setting's name. `could_be` lists what a hidden one might be, for all
    that the other seats know.
    """
    return _with(records.field(kind), kind, seen_by=seen_by, start=start, could_be=(*could_be,))


@overload
def row(
    kind: type[Small | Wide | CardSlot] | OneOf, length: int | OneOf, **traits: Any
) -> Row[int]: ...
@overload
def row(kind: type[T], length: int | OneOf, **traits: Any) -> Row[T]: ...
@overload
def row(kind: T, length: int | OneOf, **traits: Any) -> Row[T]: ...
def row(kind: Any, length: int | OneOf, **traits: Any) -> Any:
    """Declare `length` of something, `row(int, 3)`, or one for each word: `row(int, Suit)`."""
    labels, size = (length, len(length) + 1) if isinstance(length, OneOf) else (None, length)
    part: Any = records.row(kind, size)
    part.shape = replace(part.shape, labels=labels)
    return _with(part, field(kind, **traits))


@overload
def seats(kind: type[T]) -> Row[T]: ...
@overload
def seats(kind: T) -> Row[T]: ...
def seats(kind: Any) -> Any:
    """Declare one of something for each player, such as a `Player`."""
    part = row(kind, MAX_SEATS)
    cast(Field, part).is_by_seat = True
    return part


def _seen(part: Any, keeper: type[CardPile], seen_by: SeenBy | None, **said: Any) -> Any:
    if seen_by is NOBODY and keeper is not CardPile:
        raise ValueError("this kind of pile does not keep its order, so use kit.pile for a stack")
    if seen_by is not None:
        part.shape = replace(cast(Many, part.shape), keeper=keeper)
    return _with(part, seen_by=seen_by, **said)


def pile(capacity: int = MAX_PILE, *, seen_by: SeenBy | None = None) -> CardPile:
    """Declare a pile of cards. Only one that says who sees it can `draw`, `move` and so on."""
    if isinstance(capacity, SeenBy):
        raise TypeError(f"write seen_by=kit.{capacity.name}")
    return cast(CardPile, _seen(records.pile(capacity), CardPile, seen_by))


def slot(*, seen_by: SeenBy | None = None) -> CardPile:
    """Declare a place for one card. With `NOBODY` it lies face down, until it is revealed."""
    return pile(1, seen_by=seen_by)


def deck(
    cards: type[Card] | Sequence[int] = Card,
    only: Callable[[Any], bool] | None = None,
    *,
    copies: str = "copies",
    seen_by: SeenBy = NOBODY,
    source: int | None = None,
) -> CardPile:
    """Declare a pile that starts with a sheet's cards, every sheet's, or plain numbers.

    `only` picks rows, and `copies` names the column that counts them. A deck that nobody sees
    starts shuffled.
    """
    is_sheet = isinstance(cards, type) and issubclass(cards, Card)
    if not is_sheet and not isinstance(cards, range | tuple | list):
        raise TypeError("a deck takes your kit.Card class, or numbers such as range(1, 53)")
    if only is not None and not callable(only):
        raise TypeError('to pick rows, give a function, such as lambda card: card.type == "Crop"')
    contents = Contents(cast(Any, cards if is_sheet else tuple(cast(Any, cards))), only, copies)
    made = _seen(records.pile(MAX_PILE), CardPile, seen_by, contents=contents, source=source)
    return cast(CardPile, made)


def counted_pile(capacity: int = MAX_PILE, *, seen_by: SeenBy | None = None) -> CardPile:
    """Declare a large pile that keeps its own count of each card, so that `count` is instant."""
    return cast(CardPile, _seen(kept_piles.counted_pile(capacity), CountedCardPile, seen_by))


def grouped_pile(capacity: int, *, seen_by: SeenBy | None = None) -> GroupedCardPile:
    """Declare a hand whose cards are asked for by group, such as by suit or by phase."""
    return cast(GroupedCardPile, _seen(kept_piles.grouped_pile(capacity), GroupedCardPile, seen_by))


def matching_pile(capacity: int, *, seen_by: SeenBy | None = None) -> MatchingCardPile:
    """Declare a pile of cards in play, which other cards often count."""
    made = _seen(kept_piles.matching_pile(capacity), MatchingCardPile, seen_by)
    return cast(MatchingCardPile, made)
