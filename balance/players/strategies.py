"""From `[LABEL=]NAME[:PARAM=VALUE,...]` to a strategy with checked parameters."""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any, ClassVar, Self

from balance.engine.asking import MAX_PARAMETERS
from balance.engine.function_pointers import FunctionPointer, Notify, silent
from balance.engine.simulator import Player, Simulator
from balance.errors import BadInput, quoted, unknown
from balance.games import GameSource
from balance.importers.sheets.cards import Cards
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.notation import read_value, split_assignment, split_list, write_value
from balance.players.script import Script
from balance.sources import place_of

MISTAKES = "mistakes"
Value = bool | int | float | str
_LARGEST = 2**53
_SPEC = re.compile(r"(?:(?P<label>[^=:]+)=)?(?P<name>[^=:]+)(?::(?P<parameters>.*))?", re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class Strategy(ABC):
    """A strategy as it travels to workers: source and parameters, never a function.

    Each kind says how it is hashed and how it is made into a player. That explains a choice by
    leaving a rating of each move in `Moves.ratings`, or NaN if it has none.
    """

    label: str
    name: str
    changed: tuple[tuple[str, Value], ...] = ()
    """The parameters that differ from their defaults, sorted."""
    plays_games_out: ClassVar[bool] = False
    """If so it is slow, needs the game's `redeal`, and has working space that cannot be shared."""

    @property
    @abstractmethod
    def function(self) -> FunctionType:
        """Declares its parameters."""

    @property
    @abstractmethod
    def digest(self) -> str:
        """A hash of all the code that decides its moves."""

    @property
    @abstractmethod
    def script(self) -> Script:
        """The rating function that it is, or that it builds on."""

    @abstractmethod
    def player(
        self,
        simulator: Simulator,
        *,
        cards: Cards | None = None,
        compiled: bool = True,
        notify: Notify = silent,
        warn: Notify = silent,
    ) -> Player:
        """`cards` are those in play, if not the game's own.

        `notify` hears of a wait for the compiler, and `warn` of what will not compile.
        """

    @property
    def scripts(self) -> tuple[Script, ...]:
        """Every rating function that it runs."""
        return (self.script,)

    @property
    def sources(self) -> dict[str, str]:
        """Its files' names and texts, for a run's record."""
        return self.script.sources

    def require_fair(self, game: Game) -> None:
        """Refuses a game in which it would see what its seat may not."""
        if self.plays_games_out and not game.can_be_searched:
            raise BadInput(
                f"{self.name} cannot play {game.title}, because it would see the whole table and "
                f"could win by peeking. {game.how_to_be_searched}"
            )

    def require_current(self, game: Game) -> None:
        """Refuses a game that has changed so much that it cannot play as it is stored."""
        if self.habit is not self:
            self.habit.require_current(game)

    def caveats(self, source: GameSource, setup: Setup[Any]) -> Iterable[str]:
        """Reasons to doubt its play at this table."""
        return ()

    def fused_loop(self, simulator: Simulator, notify: Notify) -> FunctionPointer | None:
        """A faster loop for a table at which everyone plays this, if there is one."""
        return None

    @property
    def habit(self) -> "Strategy":
        """The strategy whose memory this one keeps."""
        return self

    def with_habit(self, habit: "Strategy") -> "Strategy":
        return habit

    @property
    def code_key(self) -> str:
        """The same for strategies that share compiled code."""
        texts = [(name, value) for name, value in self.changed if isinstance(value, str)]
        return f"{self.digest} {self.script.function_name} {texts}"

    @property
    def defaults(self) -> dict[str, Value]:
        return {MISTAKES: 0.0} | declared_parameters(self.function)

    @property
    def parameters(self) -> dict[str, Value]:
        return self.defaults | dict(self.changed)

    @property
    def spec(self) -> str:
        """How to ask for it again."""
        plain = plain_label(self.name, self.changed)
        return plain if plain == self.label else f"{self.label}={plain}"

    def with_parameters(self, given: Mapping[str, object], label: str = "") -> Self:
        defaults = self.defaults
        values = dict(self.changed)
        for key, value in given.items():
            if key not in defaults:
                raise unknown("parameter", key, defaults, f"Strategy {self.name}")
            values[key] = _checked(f"Strategy {self.name}, parameter {key}", value, defaults[key])
        mistakes = values.get(MISTAKES, defaults[MISTAKES])
        if isinstance(mistakes, str) or not 0 <= mistakes <= 1:
            raise BadInput(
                f"Strategy {self.name}: mistakes is a chance from 0 to 1, not {mistakes}."
            )
        changed = tuple(sorted((k, v) for k, v in values.items() if v != defaults[k]))
        label = label or plain_label(self.name, changed)
        return replace(self, label=label, changed=changed)


def plain_label(name: str, changed: tuple[tuple[str, Value], ...]) -> str:
    listed = ",".join(f"{key}={write_value(value).removesuffix('.0')}" for key, value in changed)
    return f"{name}:{listed}" if listed else name


def declared_parameters(function: Callable[..., Any]) -> dict[str, Value]:
    code = function.__code__
    place = place_of(code.co_filename, code.co_firstlineno)
    declared = list(inspect.signature(function, follow_wrapped=False).parameters.values())
    if code.co_argcount < 2:
        raise BadInput(f"{place}: a strategy takes (view, move) and then its parameters.")
    for each in declared[2:]:
        if not isinstance(each.default, Value):
            raise BadInput(f"{place}: parameter {each.name} needs a number, text or bool default.")
    if len(declared) - 2 > MAX_PARAMETERS:
        raise BadInput(f"{place}: a strategy is limited to {MAX_PARAMETERS} parameters.")
    return {each.name: each.default for each in declared[2:]}


def _checked(place: str, value: object, default: Value) -> Value:
    if isinstance(default, bool | str):
        if isinstance(value, bool | str) and type(value) is type(default):
            return value
        wanted = "true or false" if isinstance(default, bool) else "text"
    elif isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < _LARGEST:
        wanted = "a number"
    elif isinstance(default, float):
        return float(value)
    elif value == int(value):
        return int(value)
    else:
        wanted = f"a whole number, as its default of {default} is"
    raise BadInput(f"{place}: {quoted(value)} is not {wanted}.")


def read_spec(spec: str) -> tuple[str, str, dict[str, object]]:
    """The label, if any, the name and the parameters."""
    match = _SPEC.fullmatch(spec.strip())
    if not match or not spec.strip().isprintable():
        raise BadInput(f"Strategy {quoted(spec)}: write it as [LABEL=]NAME[:PARAM=VALUE,...].")
    given: dict[str, object] = {}
    for part in split_list(match["parameters"]) if match["parameters"] is not None else ():
        key, text = split_assignment(part, f"Strategy {match['name']}, parameter")
        if key in given:
            raise BadInput(f"Strategy {quoted(spec)} sets {key} twice.")
        given[key] = read_value(text)
    return (match["label"] or "").strip(), match["name"].strip(), given
