"""Keeps a user's text from acting on the terminal, page or file that shows it."""

import re
from collections.abc import Iterable

_ACTIVE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f"  # Control characters, but for tabs and line breaks.
    "\u202a-\u202e\u2066-\u2069"  # These turn the direction of writing round.
    "\ud800-\udfff\ufffe\uffff]"  # Neither UTF-8 nor XML can hold these.
)


def inert(text: str) -> str:
    """With each character that would do something, and not be seen, written as its code."""
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def as_markdown(text: str) -> str:
    """On one line, with nothing that Markdown would take for a link, a tag or emphasis."""
    return re.sub(r"([\\`*_\[\]<>|$~&#@!])", r"\\\1", " ".join(inert(text).split()))


def is_unicode(value: object) -> bool:
    """Whether all the text in a value can be stored. An argument that is not UTF-8 cannot."""
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        return all(map(is_unicode, value))
    return not isinstance(value, str) or not re.search("[\ud800-\udfff]", value)


def listed(items: Iterable[str], most: int = 5) -> str:
    names = list(items)
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
