"""The errors that users see, and help with wording them."""

import difflib
from collections.abc import Iterable

_LONGEST_QUOTE = 60
_MOST_CHOICES = 12


class BalanceError(Exception):
    """A problem that the command line reports in plain words, without a traceback."""

    exit_code = 4


class BadInput(BalanceError, ValueError):
    """An argument or a file cannot be used."""

    exit_code = 2


class RunFailed(BalanceError):
    """Play began and could not finish."""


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
