"""A game's settings, and everything that one table of it is set up from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError

from balance.errors import BadInput, Mistake, Place, quoted, unknown
from balance.importers.sheets.cards import Cards
from balance.importers.sheets.rows import places_of
from balance.kit.state import MAX_TURNS
from balance.validation import build_now, cause

MAX_AMOUNT = 100_000


def _whole_if_possible(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _one_or_one_a_seat(value: Any) -> int | tuple[int, ...]:
    many = isinstance(value, list | tuple)
    amounts = tuple(map(_whole_if_possible, value if many else [value]))
    if not amounts or any(type(amount) is not int for amount in amounts):
        raise ValueError(
            f"{quoted(value)} is neither a whole number nor a list of them, one a seat"
        )
    if max(map(abs, amounts)) > MAX_AMOUNT:
        raise ValueError(f"{quoted(value)} is beyond the limit of {MAX_AMOUNT:,}")
    return amounts if many else amounts[0]


PerSeat = Annotated[int | tuple[int, ...], PlainValidator(_one_or_one_a_seat)]


def setting(default: Any, meaning: str, least: int | None = None, most: int | None = None) -> Any:
    """Declare a setting. `least` and `most` bound a whole number."""
    return Field(default, description=meaning, ge=least, le=most)


def _wrong(name: str, cause: str) -> BadInput:
    return BadInput(Mistake.at(f"Setting {name}", Place(column=name), cause))


class BaseSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)

    max_turns: int = setting(2000, "Turns after which a game is scored as it stands", 1, MAX_TURNS)

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        build_now(cls, "setting", "int, float, bool, kit.PerSeat or kit.one_of([...])")

    @classmethod
    def checked(cls, values: Mapping[str, object]) -> Self:
        for key in values:
            if key not in cls.model_fields:
                raise unknown("setting", key, cls.model_fields)
        try:
            return cls(**{key: _whole_if_possible(value) for key, value in values.items()})
        except ValidationError as error:
            problem = error.errors()[0]
            why = cause(problem)
            raise (
                _wrong(str(problem["loc"][0]), why) if problem["loc"] else BadInput(why)
            ) from None


SettingsT = TypeVar("SettingsT", bound=BaseSettings)


@dataclass(frozen=True)
class Setup(Generic[SettingsT]):
    settings: SettingsT
    cards: Cards
    lineup: tuple[str, ...]
    """The label of the strategy in each seat."""

    @property
    def players(self) -> int:
        return len(self.lineup)

    def placed(self, refusal: BadInput) -> BadInput:
        """One from the game's own code, with the setting or the row that each line starts with."""
        places = {
            f"Setting {name}": Place(column=name) for name in type(self.settings).model_fields
        }
        places |= places_of(self.cards)
        found: list[Mistake] = []
        for mistake in refusal.mistakes:
            lines = mistake.sentence.splitlines()
            found += [mistake] if mistake.place else [Mistake.from_game(x, places) for x in lines]
        return BadInput(*found)

    def by_seat(self, name: str, least: int = 0) -> tuple[int, ...]:
        """A `PerSeat` setting as one value for each seat."""
        value = getattr(self.settings, name)
        amounts: tuple[int, ...] = value if isinstance(value, tuple) else (value,) * self.players
        if len(amounts) != self.players:
            raise BadInput(
                f"Setting {name} has {len(amounts)} values for {self.players} players. "
                "Give one value, or one a seat."
            )
        if min(amounts) < least:
            raise _wrong(name, f"{min(amounts)} is below the least allowed, {least}.")
        return amounts


class WatchedSetup(Setup[SettingsT]):
    """Notes whether anything asks who sits where. If not, one `Rules` serves every seating."""

    lineup_was_read = False

    def __getattribute__(self, name: str) -> Any:
        if name == "lineup":
            vars(self)["lineup_was_read"] = True
        return super().__getattribute__(name)

    @property
    def players(self) -> int:
        return len(vars(self)["lineup"])
