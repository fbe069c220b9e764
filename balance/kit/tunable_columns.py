"""The columns of a sheet that make a card better or worse by degrees."""

import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from balance.errors import nearest
from balance.importers.sheets.cards import Card


@dataclass(frozen=True)
class TunableColumn:
    """A column of whole numbers, and the values from `least` to `most` that suit the game."""

    column: str
    least: int = 0
    most: int | None = None
    groups: tuple[str, ...] = ()
    """The groups of cards that it is meant for. With none, every card that has the column."""
    when_empty: Callable[[Any], int] | None = None
    """What an empty cell stands for, given the card."""
    verb: ClassVar[str] = ""
    direction: ClassVar[int] = 0
    """1 if a higher value makes a card better, -1 if worse, 0 if that is not known."""

    def value_of(self, card: Card) -> int | None:
        value: int | None = getattr(card, self.column, None)
        return self.when_empty(card) if value is None and self.when_empty else value

    def check(self, sheets: Sequence[type[Card]]) -> None:
        known = {column for sheet in sheets for column in whole_columns(sheet)}
        if self.column not in known:
            raise ValueError(
                f'no sheet has a column of whole numbers called "{self.column}". '
                f"{nearest(self.column, known)}"
            )
        if self.most is not None and self.most <= self.least:
            raise ValueError(f'the least value of "{self.column}" must be below its most.')


class Price(TunableColumn):
    """What a player gives up to get or to use a card."""

    verb, direction = "cost", -1


class Payout(TunableColumn):
    """What a card pays."""

    verb, direction = "pay", 1


def _is_whole(kind: Any) -> bool:
    if typing.get_origin(kind) in (tuple, list):
        return False
    return kind is int or any(map(_is_whole, typing.get_args(kind)))


def whole_columns(sheet: type[Card]) -> list[str]:
    return [name for name in sheet.columns() if _is_whole(sheet.model_fields[name].annotation)]
