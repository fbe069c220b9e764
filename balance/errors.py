"""The errors that users see, and help with wording them."""

import difflib
import re
import sysconfig
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

LOADED = "balance_loaded_"
"""How the names of a designer's modules start."""
_LONGEST_QUOTE = 60
_MOST_CHOICES = 12
_AFTER_PLACE = re.compile(r"(?:, column (\w+))?:? (.*)", re.DOTALL)


class BalanceError(Exception):
    """A problem that the command line reports in plain words, without a traceback."""

    exit_code = 4


class Place(NamedTuple):
    """In a card sheet, whose rows count from 1. A setting is a column with no sheet."""

    sheet: str = ""
    row: int = 0
    column: str = ""


class Mistake(NamedTuple):
    sentence: str
    place: Place | None = None
    cause: str = ""
    """The sentence without its place."""

    @classmethod
    def at(cls, words: str, place: Place, cause: str) -> "Mistake":
        """`words` name the row, or the setting."""
        column = f", column {place.column}" if place.sheet and place.column else ""
        return cls(f"{words}{column}: {cause}", place, cause)

    @classmethod
    def from_game(cls, sentence: str, places: Mapping[str, Place]) -> "Mistake":
        """A game's own code says what is wrong in words, starting with those for the place."""
        for words in sorted(filter(sentence.startswith, places), key=len, reverse=True):
            if rest := _AFTER_PLACE.fullmatch(sentence, len(words)):
                place = places[words]
                return cls(sentence, place._replace(column=rest[1] or place.column), rest[2])
        return cls(sentence)


class BadInput(BalanceError, ValueError):
    """An argument or a file cannot be used. Its message has a line for each mistake."""

    exit_code = 2

    def __init__(self, *mistakes: object) -> None:
        self.mistakes = [m if isinstance(m, Mistake) else Mistake(str(m)) for m in mistakes]
        super().__init__("\n".join(each.sentence for each in self.mistakes))


class RunFailed(BalanceError):
    """Play began and could not finish."""


class Cancelled(BalanceError):
    """A run was asked to stop before its end."""

    exit_code = 130


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. The message says what was kept."""


def quoted(value: object) -> str:
    """A user's value as a message shows it."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    text = "".join(c if c.isprintable() else " " for c in text[: _LONGEST_QUOTE + 1])
    return f'"{text[:_LONGEST_QUOTE]}..."' if len(text) > _LONGEST_QUOTE else f'"{text}"'


def nearest(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the closest valid choice, or lists the choices."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(str(word).casefold()[:200], by_folded, n=1)
    if close:
        return f"Did you mean {quoted(by_folded[close[0]])}?"
    listed = sorted(by_folded.values())
    if not listed:
        return "There are none."
    more = len(listed) - _MOST_CHOICES
    tail = f" and {more} more" if more > 0 else ""
    return f"Choose from: {', '.join(listed[:_MOST_CHOICES])}{tail}."


def unknown(what: str, word: object, choices: Iterable[str], place: str = "") -> BadInput:
    """The error for a name that matches nothing."""
    start = f"{place}: there" if place else "There"
    return BadInput(f"{start} is no {what} {quoted(word)}. {nearest(word, choices)}")


def place_in(frames: Iterable[traceback.FrameSummary]) -> str:
    """The last line of a strategy or a game among these, as the start of a message."""
    package = Path(__file__).parent
    standard, packages = sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")
    own, installed = [], []
    for frame in frames:
        path = Path(frame.filename)
        place = f"{path}, line {frame.lineno}: "
        if path.is_relative_to(package):
            if path.relative_to(package).parts[0] in ("games", "strategies"):
                installed.append(place)
        elif path.is_relative_to(packages):
            installed.append(place)
        elif not path.is_relative_to(standard) and not frame.filename.startswith("<"):
            own.append(place)
    return (own or installed or [""])[-1]


def arose_in_a_designers_file(error: BaseException) -> bool:
    """Or in something that such a file called."""
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_globals.get("__name__", "").startswith(LOADED) for frame, _ in frames)


def as_sentence(text: str) -> str:
    """With a full stop, unless it has one or asks something."""
    return text if (text := text.rstrip()).endswith((".", "?")) else f"{text}."


def with_place(error: BaseException) -> str:
    """An error in a designer's code, with the line that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    return f"{place_in(frames)}{type(error).__name__}: {error}"


def in_words(error: Exception) -> str:
    """One of ours as it stands, and any other as one from a designer's code."""
    return str(error) if isinstance(error, BalanceError) else with_place(error)
