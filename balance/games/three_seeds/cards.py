"""The four sheets of 3 Seeds."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from balance.kit import Card, Whole, column, one_of

SEED_TYPES = ("Time", "Money", "Labor")
BONUSES = ("Harvest Bonus", *(f"{seed} Bonus" for seed in SEED_TYPES))
EFFECTS = ("Extra Seed", *BONUSES, "New Harvest", "Early Harvest", "Crop Swap", "Wild Seed")


class CropCard(Card):
    sheet = "crops"
    type: str = column(description="Completed crops of one type form a set")
    bonus: Whole = column(ge=0, le=1000, description="Its bonus points at the end of the game")
    time: Whole = column(0, ge=0, le=100, description="Time seeds needed")
    money: Whole = column(0, ge=0, le=100, description="Money seeds needed")
    labor: Whole = column(0, ge=0, le=100, description="Labor seeds needed")

    @property
    def group(self) -> str:
        return "Crop"

    @property
    def labels(self) -> tuple[str, ...]:
        return (*super().labels, self.type)

    @property
    def needs(self) -> tuple[int, int, int]:
        """In the order of `SEED_TYPES`."""
        return self.time, self.money, self.labor

    @classmethod
    def problems(cls, rows: Sequence[Self], /) -> Iterable[str]:
        yield from super().problems(rows)
        for row in rows:
            if not any(row.needs):
                yield f"{row.place}: a crop needs at least 1 seed. Fill in time, money or labor."


class HarvestCard(Card):
    sheet = "harvests"
    value: Whole = column(ge=0, le=1000, description="Points for each seed on its crop")

    @property
    def group(self) -> str:
        return "Harvest"


class EventCard(Card):
    sheet = "events"
    effect: Annotated[str, one_of(EFFECTS)] = column(description=", ".join(EFFECTS))
    amount: Whole | None = column(None, ge=0, le=1000, description="What a bonus adds; 1 if empty")

    @property
    def group(self) -> str:
        return "Event"

    @property
    def labels(self) -> tuple[str, ...]:
        return (*super().labels, self.effect)

    @classmethod
    def problems(cls, rows: Sequence[Self], /) -> Iterable[str]:
        yield from super().problems(rows)
        for row in rows:
            if row.effect not in BONUSES and row.amount not in (None, 1):
                yield (
                    f"{row.place}, column amount: only these effects use it: "
                    f"{', '.join(BONUSES)}. Leave it empty."
                )


class SeedCard(Card):
    """Its `copies` are those in each player's set."""

    sheet = "seeds"
    type: Annotated[str, one_of(SEED_TYPES)] = column(description=", ".join(SEED_TYPES))

    @property
    def group(self) -> str:
        return "Seed"

    @property
    def labels(self) -> tuple[str, ...]:
        return (*super().labels, self.type)
