"""A flag: how its text is read, and how it is written again. Here are those that studies share."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from balance.errors import BadInput, quoted
from balance.notation import (
    as_list,
    flattened,
    read_count,
    read_value,
    split_assignment,
    split_list,
    write_value,
)


@dataclass(frozen=True)
class Flag:
    key: str
    """Its keyword in Python, which may also be a key of a scenario."""
    metavar: str
    help: str
    spelling: str = ""
    """If that is not its key."""
    is_recorded: bool = True
    """Whether a run keeps it. Reports show those, so none may name a file to write, or a host."""
    typed: ClassVar[Any] = str | None
    """What the command line hands to `read`."""

    @property
    def name(self) -> str:
        return f"--{self.spelling or self.key.replace('_', '-')}"

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    def saying(self, words: str) -> Self:
        return replace(self, help=words)

    def read(self, given: Any) -> Any:
        return given

    def texts(self, value: Any) -> list[str]:
        """What follows each use of the flag."""
        return [] if isinstance(value, bool) else [str(value)]

    def words(self, value: Any) -> list[str]:
        return [word for text in self.texts(value) for word in (self.name, text)]


class Whole(Flag):
    typed = int | None


class Number(Flag):
    typed = float | None


class Count(Flag):
    """Such as 1e6 or 1M."""

    def read(self, given: Any) -> int:
        return read_count(given, self.name)

    def texts(self, value: Any) -> list[str]:
        return [str(self.read(value))]


class Wholes(Flag):
    def read(self, given: str) -> list[int]:
        parts = [part.strip() for part in given.split(",")] if given else []
        if not all(part.isascii() and part.isdigit() and len(part) < 10 for part in parts):
            raise BadInput(
                f"{self.name} {quoted(given)}: give whole numbers with commas between, such as "
                "2,3,4."
            )
        return [int(part) for part in parts]

    def texts(self, value: Any) -> list[str]:
        return [",".join(map(str, as_list(value)))]


class _PlayerCounts(Wholes):
    def read(self, given: str) -> list[int]:
        if not given:
            raise BadInput(f"{self.name} needs a number, such as 2.")
        return super().read(given)


class Repeated(Flag):
    typed = list[str] | None

    def texts(self, value: Any) -> list[str]:
        return [*map(str, as_list(value))]


class Assignments(Repeated):
    def read(self, given: list[str]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, text in (split_assignment(each, self.name) for each in given):
            if key in found:
                raise BadInput(f"{self.name} names {key} twice.")
            found[key] = self._value(key, text)
        return found

    def _value(self, key: str, text: str) -> object:
        return read_value(text)

    def texts(self, value: Any) -> list[str]:
        return [f"{name}={write_value(item)}" for name, item in flattened(value).items()]


class _Choices(Assignments):
    def _value(self, key: str, text: str) -> list[object]:
        if "" in (parts := split_list(text)):
            raise BadInput(f"{self.name} {quoted(f'{key}={text}')} has an empty value.")
        choices = []
        for part in parts:
            value = read_value(part)
            # `--vary strategy=[a,b],[a,c]` lists line-ups, whose names need no quotes.
            if key == "strategy" and value == part and part.startswith("[") and part.endswith("]"):
                value = split_list(part[1:-1])
            choices.append(value)
        return choices

    def texts(self, value: Any) -> list[str]:
        lists = flattened(value).items()
        return [f"{name}={','.join(map(write_value, as_list(items)))}" for name, items in lists]


class Switch(Flag):
    """It has no metavar, as it takes no value. One that is spelt "no-..." turns its key off."""

    typed = bool

    def read(self, given: bool) -> bool | None:
        return not self.name.startswith("--no-") if given else None

    def words(self, value: Any) -> list[str]:
        return [self.name] if value is self.read(True) else []


class OnOrOff(Flag):
    typed = bool | None

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, self.name.replace("--", "--no-", 1)

    def words(self, value: Any) -> list[str]:
        return [self.names[not value]]


GAME = Flag("game", "NAME", "`balance games` lists them.")
N = Count("n", "COUNT", "Games a cell, such as 1e6. Default 100,000.")
PLAYERS = _PlayerCounts("players", "2,3,4", "Player counts. Default 2.")
STRATEGY = Repeated(
    "strategies",
    "SPEC",
    "[LABEL=]NAME[:PARAM=VALUE,...]. One fills every seat; several are the line-up.",
    "strategy",
)
NO_ROTATE = Switch("rotate", "", "Keep a mixed line-up in its seats.", "no-rotate")
SET = Assignments("set", "KEY=VALUE", "A setting, or card.NAME.COLUMN.")
VARY = _Choices("vary", "KEY=A,B", "Play a cell for each value.")
CARDS = Flag("cards", "DIR", "Your own card sheets.")
SEED = Whole("seed", "N", "Default 0.")
JOBS = Whole("jobs", "N", "Processes. Default: every core.", is_recorded=False)
OUT = Flag("out", "DIR", "Where the games go. Default: under runs/.", is_recorded=False)
REPORT = Flag("report", "FILE", "Where the HTML report goes.", is_recorded=False)
NO_REPORT = Switch("report", "", "Write no HTML report.", "no-report", is_recorded=False)
SCHEDULER = Flag("scheduler", "ADDRESS", "Play on a Dask cluster.", is_recorded=False)
SECONDS = Number("seconds_per_decision", "S", "For estimates of playing time. Default 8.")
PRICE = Switch("price", "", "Also price the first seat in the game's handicap.")
PRECISION = Number("precision", "0.001", "Stop a cell once its win rates are this sure.")
ONLY = Repeated("only", "NAME", "A card, or a group of them.")
BUDGET = Count("budget", "COUNT", "The most games to spend.")
MINUTES = Number("minutes", "M", "In place of --budget: the games that fit in about so long.")
N_BY_BUDGET = N.saying("Games a cell, such as 1e6. Default: as the budget allows.")
STRONGEST = STRATEGY.saying("The bot that judges. Default: the strongest, taught if need be.")
N_TO_CONFIRM = N.saying("Games for the last measurement, which is on fresh deals.")

WHAT_TO_PLAY = (GAME, N, PLAYERS, STRATEGY, NO_ROTATE, SET, CARDS, SEED, SECONDS)
CIRCUMSTANCES = (JOBS, REPORT, NO_REPORT, SCHEDULER, OUT)
"""These change no game. Every study takes them, and `WHAT_TO_PLAY`."""
