"""Growing Season's seven sheets."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from balance.games.growing_season.state import (
    BANDS,
    MAX_LEVEL,
    MAX_SQUARES,
    MAX_TRACK,
    Effect,
    Mishap,
)
from balance.kit import Card, Decimal, Flag, Whole, Wholes, Words, column, one_of

MOST_COINS = 1000
DIFFICULTIES = ("easy", "normal", "hard", "expert")
_EFFECTS = [effect.name.lower().replace("_", " ") for effect in Effect]
_MISHAPS = [mishap.name.lower().replace("_", " ") for mishap in Mishap]
_BOARD_USES = ("standard", "quick", "long", "asymmetrical", "natsume")
_PACKS = "plain, star (advanced) or extra (3-4 players)"
_BY_BAND = (
    BANDS,
    BANDS,
    "three numbers: coins for a crop of level up to 3, of 4, and of 5 or more",
)
_VALUES_WANTED = {
    "animal": (1, MAX_TRACK, f"its track, of 1 to {MAX_TRACK} numbers"),
    "plot": _BY_BAND,
    "pickler": _BY_BAND,
    "sprinkler": (1, 1, "one number: waterings for each crop"),
    "fertiliser": (1, 1, "one number: coins for each harvest"),
    "fodder": (1, 1, "one number: coins for each animal"),
}


class CheckedCard(Card):
    """A row whose columns must agree with each other."""

    @classmethod
    def problems(cls, rows: Sequence[Self], /) -> Iterable[str]:
        yield from super().problems(rows)
        for row in rows:
            yield from (f"{row.place}, column {problem}" for problem in row._problems())

    def _problems(self) -> Iterable[str]:
        return ()


def _outside(name: str, numbers: Iterable[int], least: int, most: int) -> Iterable[str]:
    return [
        f"{name}: {n} is not from {least} to {most}." for n in numbers if not least <= n <= most
    ]


def _not_in_halves(name: str, symbols: float) -> Iterable[str]:
    return [f"{name}: {symbols:g} is not a multiple of 0.5."] if symbols % 0.5 else []


class Crop(CheckedCard):
    sheet = "crops"
    starter: Flag = column(False, description="Whether each player starts with one planted")
    price: Whole = column(ge=0, le=MOST_COINS, description="Coins to buy it")
    level: Whole = column(ge=1, le=MAX_LEVEL, description="Waterings until it is ripe")
    gathering: Wholes = column((), description="Coins on each square below the top, bottom first")
    harvest: Whole | None = column(None, ge=0, le=MOST_COINS, description="Coins when harvested")

    @property
    def group(self) -> str:
        return "Starter" if self.starter else "Crop"

    @property
    def payout(self) -> int:
        return sum(self.gathering) + (self.harvest or 0)

    def _problems(self) -> Iterable[str]:
        yield from _outside("gathering", self.gathering, 0, MOST_COINS)
        if len(self.gathering) >= self.level:
            yield (
                f"gathering: a track of {len(self.gathering)} is too long for a crop of level "
                f"{self.level}. The most is {self.level - 1}, as the top square is the harvest."
            )
        if self.starter and self.harvest is not None:
            yield "harvest: the starter crop pays the setting start_wheat. Leave it empty."
        if not self.starter and self.harvest is None:
            yield "harvest: a value is needed."


class MineCard(Card):
    sheet = "mine"
    mark: Annotated[str, one_of(("plain", "minus", "plus"))] = column(
        "plain", description="plain (in both decks), minus or plus"
    )
    pays: Whole = column(ge=0, le=MOST_COINS, description="Coins for turning it over")

    @property
    def group(self) -> str:
        return "Mine"


class Fish(CheckedCard):
    sheet = "fish"
    symbols: Decimal = column(ge=0.5, le=100, description="Fishing value that it takes to catch")
    pays: Whole = column(ge=0, le=MOST_COINS, description="Coins for landing it")

    @property
    def group(self) -> str:
        return "Fish"

    def _problems(self) -> Iterable[str]:
        return _not_in_halves("symbols", self.symbols)


class Tool(CheckedCard):
    sheet = "tools"
    pack: Annotated[str, one_of(("starter", "plain", "star", "extra"))] = column(
        "plain", description=f"starter (copies are for each player), {_PACKS}"
    )
    tags: Words = column((), description="Other names, to pick several rows at once")
    price: Whole = column(ge=0, le=MOST_COINS, description="Coins to buy it")
    waters: Whole = column(0, ge=0, le=100, description="Waterings that it gives")
    harvests: Whole = column(0, ge=0, le=100, description="Crops that it harvests")
    fishing: Decimal = column(ge=0, le=100, description="Its fishing value")

    @property
    def group(self) -> str:
        return "Starter" if self.pack == "starter" else "Tool"

    def _problems(self) -> Iterable[str]:
        yield from _not_in_halves("fishing", self.fishing)
        if not self.waters and not self.harvests:
            yield "waters: a tool must water, harvest or do both."


class Upgrade(CheckedCard):
    sheet = "upgrades"
    pack: Annotated[str, one_of(("plain", "star", "extra"))] = column("plain", description=_PACKS)
    effect: Annotated[str, one_of(_EFFECTS)] = column(description=", ".join(_EFFECTS))
    values: Wholes = column((), description="An animal's track, coins by crop level, or one amount")

    @property
    def group(self) -> str:
        return "Upgrade"

    @property
    def labels(self) -> tuple[str, ...]:
        return (*super().labels, self.effect)

    def _problems(self) -> Iterable[str]:
        yield from _outside("values", self.values, 0, MOST_COINS)
        fewest, most, wanted = _VALUES_WANTED.get(self.effect, (0, 0, "none. Leave it empty"))
        if not fewest <= len(self.values) <= most:
            yield f"values: the effect {self.effect} takes {wanted}."


class Board(CheckedCard):
    sheet = "boards"
    use: Annotated[str, one_of(_BOARD_USES)] = column(description=", ".join(_BOARD_USES))
    squares: Whole = column(ge=1, le=MAX_SQUARES, description="Squares of 10 coins to fill")
    barns: Wholes = column((), description="Squares that give an upgrade, counted from 1")
    tools: Wholes = column((), description="Blue squares, which give the blacksmith's tools")
    head_starts: Wholes = column((), description="NATSUME's filled squares at each difficulty")

    @property
    def group(self) -> str:
        return "Board"

    def _problems(self) -> Iterable[str]:
        yield from _outside("barns", self.barns, 1, self.squares)
        yield from _outside("tools", self.tools, 1, self.squares)
        yield from _outside("head_starts", self.head_starts, 0, self.squares - 1)
        for square in sorted({*self.barns} & {*self.tools}):
            yield f"tools: square {square} is already a barn."
        if self.use != "natsume":
            if self.head_starts:
                yield "head_starts: only NATSUME's board uses it. Leave it empty."
        elif self.barns or self.tools:
            yield f"{'barns' if self.barns else 'tools'}: NATSUME gains nothing. Leave it empty."
        elif len(self.head_starts) != len(DIFFICULTIES):
            yield f"head_starts: give one number for each of {', '.join(DIFFICULTIES)}."


class EventCard(Card):
    sheet = "events"
    effect: Annotated[str, one_of(_MISHAPS)] = column(description=", ".join(_MISHAPS))

    @property
    def group(self) -> str:
        return "Event"


SHEETS = (Crop, MineCard, Fish, Tool, Upgrade, Board, EventCard)
