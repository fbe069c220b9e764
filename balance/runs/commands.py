"""What a study says of its command, and finding each by its name."""

import importlib
import pkgutil
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, Literal

from balance.runs.flags import CIRCUMSTANCES, WHAT_TO_PLAY, Flag
from balance.text import is_unicode

STUDIES = "balance.studies"
_UNSAID = ("title", "description", "format")


class Purpose(StrEnum):
    """What a designer wants to do. `balance --help` lists the commands under these."""

    FIND = "Find problems"
    CHANGE = "Change cards"
    FIX = "Fix"
    GUARD = "Guard in CI"
    READ = "Read runs, and compare with playtests"
    GAME = "Write a game"
    PLAYER = "Write or train a player"


@dataclass(frozen=True)
class Command:
    """The `COMMAND` of a study's package, which has the same name."""

    name: str
    purpose: Purpose
    help: str
    own_flags: tuple[Flag, ...] = ()
    reworded: tuple[Flag, ...] = ()
    """Those of `WHAT_TO_PLAY` that mean something else here, or have another default."""
    can_resume: bool = False
    """If not, it searches in memory, and would have to start afresh."""
    is_open_ended: bool = False
    """Whether it decides how many games to play as it goes."""
    catches_up: Literal["never", "unless named", "always"] = "never"
    """When a learned player that is out of date is trained a little first."""
    takes_variants: bool = True
    takes_player_counts: bool = True
    """More than one."""
    needs: str = ""
    """An example of the flags that it must have, and that no run records."""

    @property
    def flags(self) -> tuple[Flag, ...]:
        usual = {flag.key: flag for flag in (*WHAT_TO_PLAY, *self.reworded)}
        return *usual.values(), *self.own_flags, *CIRCUMSTANCES

    def line(self, file: str | Path | None, keywords: Mapping[str, Any]) -> str:
        """The command that plays the same games, or "" if Python gave what no flag can say.

        It is stored with POSIX quoting on every system.
        """
        sayable = {*_UNSAID, *(flag.key for flag in self.flags)}
        if any(keywords[key] for key in keywords.keys() - sayable) or not is_unicode(str(file)):
            return ""
        said = as_words((flag for flag in self.flags if flag.is_recorded), keywords)
        return shlex.join(["balance", self.name, *([str(file)] if file else []), *said])


@cache
def study_names() -> list[str]:
    return [each.name for each in pkgutil.iter_modules(importlib.import_module(STUDIES).__path__)]


def command_named(name: str) -> Command:
    """A scratch run has no name, and a command that leaves no run has no `COMMAND`."""
    package = importlib.import_module(f"{STUDIES}.{name}") if name in study_names() else None
    return getattr(package, "COMMAND", Command("", Purpose.FIND, ""))


def all_commands() -> list[Command]:
    return [each for each in map(command_named, study_names()) if each.name]


def as_words(flags: Iterable[Flag], keywords: Mapping[str, Any]) -> list[str]:
    given = (flag for flag in flags if keywords.get(flag.key) is not None)
    return [word for flag in given for word in flag.words(keywords[flag.key])]


def does_not_apply(flag: str, command: str) -> str:
    return f"{flag} does not apply to `balance {command}`."
