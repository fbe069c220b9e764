"""The words of a question or a sentence, such as "aim {card} at {player}", and its parts."""

import string
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from balance.errors import nearest, quoted
from balance.kit.core.primitives import name_key
from balance.kit.core.words import OneOf
from balance.kit.state import KIND_MASK

SLOTS = ("card", "target", "amount")
_PLAIN_SORTS = ("card", "player", "seat", "number")
_USUAL_KINDS = 100
MOST_PARTS_TOLD = 4


class Blank(NamedTuple):
    sort: str
    """One of the plain sorts, or the name of a `one_of`."""
    words: OneOf | None = None

    @property
    def is_seat(self) -> bool:
        return self.sort in ("player", "seat")


@dataclass(frozen=True)
class Phrase:
    text: str
    blanks: tuple[Blank, ...]
    origins: frozenset[tuple[int, str]] = frozenset()
    """The place of a card among its blanks, and somewhere that it may come from."""

    @classmethod
    def read(cls, text: str, scope: Mapping[str, Any]) -> "Phrase":
        known = {name: value for name, value in scope.items() if isinstance(value, OneOf)}
        blanks = []
        for _, sort, _, _ in string.Formatter().parse(text):
            if sort is not None and sort not in (*_PLAIN_SORTS, *known):
                hint = nearest(sort, [*_PLAIN_SORTS, *known])
                raise ValueError(f"{quoted(text)} cannot use {{{sort}}}. {hint}")
            blanks += [Blank(sort, known.get(sort))] if sort else []
        return cls(text, tuple(blanks))

    def beside(self, other: "Phrase") -> "Phrase":
        """Where two questions have the same words."""
        return replace(self, origins=self.origins | other.origins)

    @property
    def name(self) -> str:
        return self.text.partition("{")[0].strip() or self.text

    @property
    def slots(self) -> list[str]:
        """Where in a move each part lies. The first card is its card, and the first seat its
        target."""
        found: dict[int, str] = {}
        for slot, fits in (("card", ("card",)), ("target", ("player", "seat"))):
            first = [at for at, blank in enumerate(self.blanks) if blank.sort in fits][:1]
            found |= dict.fromkeys(first, slot)
        free = [slot for slot in ("amount", "target") if slot not in found.values()]
        others = [at for at in range(len(self.blanks)) if at not in found]
        if len(others) > len(free):
            raise ValueError(
                f"{quoted(self.text)} has too many parts. A choice has a card and two more, so "
                "ask for the rest in a second question"
            )
        found |= zip(others, free, strict=False)
        return [found[at] for at in range(len(self.blanks))]

    def filled(self, parts: Sequence[str]) -> str:
        given = iter(parts)
        pieces = string.Formatter().parse(self.text)
        return "".join(text + (next(given) if sort else "") for text, sort, _, _ in pieces)


def kinds_of(texts: Iterable[str], pinned: Mapping[int, object]) -> dict[str, int]:
    """A kind of move for each. It comes from the words, so that a new question seldom moves it."""
    kinds = {text: int(kind) for kind, text in pinned.items() if isinstance(text, str)}
    taken, found = {0, *pinned}, {}
    for text in sorted({*texts}):
        if text not in kinds:
            usual = 1 + name_key(text) % _USUAL_KINDS
            free = (k for k in (*range(usual, KIND_MASK + 1), *range(usual)) if k not in taken)
            if (kind := next(free, None)) is None:
                raise ValueError(f"a game is limited to {KIND_MASK} differently worded choices")
            taken.add(kinds.setdefault(text, kind))
        found[text] = kinds[text]
    return found
