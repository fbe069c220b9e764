"""What a learned player sees, as data: each feature is one reading of the view or the move."""

import inspect
import math
import re
from functools import cache, cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from balance.compiler.reach import members
from balance.kit.game import Game
from balance.kit.state import KIND_MASK
from balance.players.learned.layers import FIRST_KIND

MAX_FEATURES = 1000
MAX_RANGE = 64
MAX_WIDTH = 128
SEAT_GROUPS = 3
"""Its own seat, the next one, and all the others together."""

# A reading is a chain of public names and of indexes. It can spell nothing else.
_NAME = r"[^\W\d_]\w*"
_INDEX = rf"(?:seat|i|j|card|move\.{_NAME}(?: - 1)?)"
_PART = r"move\.(?:card|target|amount)"
_MEMBER = rf"(?:view|move|history)\.{_NAME}(?:\((?:{_INDEX}(?:, {_INDEX})*)?\))?"
_CHAIN = rf"{_MEMBER}(?:\.{_NAME}|\[{_INDEX}\])*(?:\.count\({_PART}\)| == {_PART})?"
_READING = rf"^(?:{_CHAIN}|{_NAME}\(view(?:, move)?\))$"
_USES = re.compile(rf"(?<![\w.])(?:(view|move)\.({_NAME})(\([^)]*\))?|({_NAME})(\(view[^)]*\)))")

Form = Literal[
    "number", "size", "choice", "choices", "seat", "seat_or_none", "card", "cards", "by_card"
]
Seats = Literal["", "own", "each", "target"]
_ON_CARD_ROWS = ("card", "cards", "by_card")


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Feature(Stored):
    reading: str = Field(pattern=_READING, max_length=300)
    """Such as `view.seeds(move.plot, seat)`."""
    form: Form = "number"
    seats: Seats = ""
    """Whom `seat` stands for."""
    ranges: tuple[Annotated[int, Field(ge=1, le=MAX_RANGE)], ...] = Field(default=(), max_length=2)
    """How far `i` and `j` count."""
    width: int = Field(default=1, ge=1, le=MAX_WIDTH)
    """How many values a choice has."""
    size: float = Field(default=1.0, gt=0, le=1024)
    """What each card counts for."""
    kinds: tuple[Annotated[int, Field(ge=0, le=KIND_MASK)], ...] = Field(default=(), max_length=256)
    """The kinds of move for which it is read. None are named if it is read for all."""

    for_critic: bool = False
    """If so it only helps to judge how a game stands while learning, and costs nothing in play."""

    @property
    def is_of_move(self) -> bool:
        return self.seats == "target" or bool(re.search(r"(?<![\w.])move\b", self.reading))

    @property
    def is_of_cards(self) -> bool:
        return self.form in _ON_CARD_ROWS

    @property
    def groups(self) -> int:
        return SEAT_GROUPS if self.seats == "each" else 1

    @property
    def rows_a_group(self) -> int:
        """Cards share their rows whatever `i` and `j` are, and are counted in whole sheets."""
        return 1 if self.is_of_cards else math.prod(self.ranges) * self.width

    def missing_from(self, game: Game) -> list[str]:
        """What it reads, and the game does not offer in that way."""
        offered, found = offers_of(game), []
        for owner, member, given, declared, passed in _USES.findall(self.reading):
            name, arguments = (f"{owner}.{member}", given) if owner else (declared, passed)
            count = len(re.findall(r"[^,()]+", arguments)) if arguments else None
            takes = offered.get(name, ())
            if name not in offered or count != (None if takes is None else len(takes)):
                found.append(name)
        indexes = re.findall(rf"[(\[ ](move\.{_NAME})", self.reading)
        return found + [name for name in indexes if offered.get(name, ()) is not None]


class Features(Stored):
    kinds: int = Field(ge=1, le=KIND_MASK + 1)
    each: tuple[Feature, ...] = Field(max_length=MAX_FEATURES)

    @cached_property
    def starts(self) -> list[int]:
        """Each feature's first row, or for cards its first sheet of rows."""
        taken, starts = {False: FIRST_KIND + 2 * self.kinds, True: 0}, []
        for feature in self.each:
            starts.append(taken[feature.is_of_cards])
            taken[feature.is_of_cards] += feature.groups * feature.rows_a_group
        return starts

    @property
    def plain_rows(self) -> int:
        """The rows that do not depend on the cards. Those that do come after them."""
        own = sum(s.groups * s.rows_a_group for s in self.each if not s.is_of_cards)
        return FIRST_KIND + 2 * self.kinds + own

    @property
    def card_sheets(self) -> int:
        return sum(feature.groups for feature in self.each if feature.is_of_cards)


@cache
def offers_of(game: Game) -> dict[str, tuple[inspect.Parameter, ...] | None]:
    """All that a player may read, with the parameters that it must give. A property has None."""
    found: dict[str, tuple[inspect.Parameter, ...] | None] = {}
    for owner, kind in (("view", game.view), ("move", game.move)):
        for name, member in members(kind).items():
            if isinstance(member, property):
                found[f"{owner}.{name}"] = None
            else:
                _, *taken = inspect.signature(member).parameters.values()
                found[f"{owner}.{name}"] = tuple(p for p in taken if p.default is p.empty)
    for declared in game.features:
        found[declared.__name__] = tuple(inspect.signature(declared).parameters.values())
    return {name: takes for name, takes in found.items() if "._" not in name}


def is_readable(name: str, takes: tuple[inspect.Parameter, ...] | None) -> bool:
    """A learner has no text or fraction to hand a method, and nothing to learn from a whim."""
    return name != "view.whim" and not any(
        each.annotation in (str, float, "str", "float") for each in takes or ()
    )
