"""What a game may declare about how its seats, cards and luck are measured."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from balance.errors import nearest
from balance.importers.sheets.cards import Card
from balance.kit.declared.layout import own_parts
from balance.kit.declared.rules import is_per_seat
from balance.kit.settings import BaseSettings, Setup
from balance.kit.state import BaseTable

_WAYS_TO_GET = ("drawn", "bought", "chosen")


@dataclass(frozen=True)
class Handicap:
    """The `PerSeat` setting that prices seats and cards."""

    setting: str
    unit: str
    """In the singular: "starting point"."""
    usual: Callable[[Setup[Any]], Sequence[int]] | None = None
    """Each seat's value, where the setting's default depends on the player count."""

    def values(self, setup: Setup[Any]) -> tuple[int, ...]:
        if self.usual:
            return tuple(self.usual(setup))
        value = getattr(setup.settings, self.setting)
        return value if isinstance(value, tuple) else (value,) * setup.players


@dataclass(frozen=True)
class Group:
    """Cards that are studied, and ranked among themselves. `name` is their `Card.group`."""

    name: str
    plural: str
    giftable: bool = True
    got_by: Literal["", "drawn", "bought", "chosen"] = ""
    """How a player gets them, which decides the figure that they are ranked by."""
    ranked_among: str = ""
    """A plural name shared by groups whose cards compete, and so should be worth as much."""

    def __post_init__(self) -> None:
        if self.got_by not in ("", *_WAYS_TO_GET):
            raise ValueError(
                f'got_by cannot be "{self.got_by}". {nearest(self.got_by, _WAYS_TO_GET)}'
            )


@dataclass(frozen=True)
class CardCount:
    """A descriptive figure for each card, from the events that the rules `note`."""

    name: str
    meaning: str
    events: tuple[int, ...]
    per: tuple[int, ...] = ()
    """The events to divide by. With none, the figure is for each game."""
    amounts: bool = False
    """Whether to add up the events' amounts, instead of counting them."""


@dataclass(frozen=True)
class Luck:
    """A gamble whose luck is measured. `luck`, `income` and `trips` name metrics."""

    name: str
    luck: str
    income: str
    trips: str
    payouts: Callable[[Setup[Any]], Sequence[float]] | None = None
    """What each card of its deck pays, where a trip is one card."""


def grouped_by_deck(sheets: Sequence[type[Card]], table: type[BaseTable]) -> tuple[type[Card], ...]:
    """Cards of different decks do not compete, so give those that have no `group` one for each.

    That is done in a subclass, since another game may deal the same sheet otherwise.
    """
    decks = [(part.name, part.traits.contents) for part in own_parts(table) if part.traits.contents]
    picks = [(name, of.cards, of.only) for name, of in decks if of.only and name != "deck"]

    def group(card: Card) -> str:
        for name, sheet, holds in picks:
            if isinstance(sheet, type) and isinstance(card, sheet) and holds(card):
                return f"{name.replace('_', ' ').capitalize()} card"
        return type(card).__name__ if len(sheets) > 1 else "Card"

    def grouped(sheet: type[Card]) -> type[Card]:
        if sheet.group is not Card.group or not (picks or len(sheets) > 1):
            return sheet
        members = {"__module__": sheet.__module__, "stands_for": sheet, "group": property(group)}
        return type(sheet.__name__, (sheet,), members)

    return tuple(map(grouped, sheets))


def usual_handicap(table: type[BaseTable], settings: type[BaseSettings]) -> Handicap | None:
    """The first of a player's fields that can start differently for each seat."""
    for part in own_parts(table):
        name = str(part.traits.start)
        if name in settings.model_fields and is_per_seat(settings, name):
            return Handicap(name, f"starting {part.name.replace('_', ' ').removesuffix('s')}")
    return None
