"""Fixed sets of words, such as suits. In play each is a number that knows its own word."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from pydantic_core import core_schema

from balance.errors import nearest, quoted
from balance.importers.sheets.cells import read_choice


@dataclass(frozen=True)
class OneOf:
    """Its words are numbered from 1, and 0 is none. With no `choices`, any text will do."""

    choices: tuple[str, ...] = ()

    def __get_pydantic_core_schema__(self, _kind: Any, _handler: Any) -> Any:
        return core_schema.no_info_plain_validator_function(partial(read_choice, self.choices))

    def __iter__(self) -> Iterator[Word]:
        return (Word(number, self) for number in range(1, len(self) + 1))

    def __len__(self) -> int:
        return len(self.choices)

    def __getitem__(self, position: int) -> Word:
        words: list[Word] = [*self]
        return words[position]

    def number_of(self, word: str) -> int:
        if word and not self.choices:
            raise ValueError(
                f"to compare a column with {quoted(word)}, declare it as kit.one_of([...])"
            )
        if word and word not in self.choices:
            raise ValueError(
                f"{quoted(word)} is not one of the choices. {nearest(word, self.choices)}"
            )
        return ("", *self.choices).index(word)

    def own(self, value: Any) -> Any:
        """The number here of some text, or of another list's word. A number stays as it is."""
        if isinstance(value, Word) and value.among != self:
            value = value.text
        return self.number_of(value) if isinstance(value, str) else value

    def numbers_in(self, other: OneOf) -> tuple[int, ...]:
        """For each number here from 0, that of the same word there, or -1."""
        there = ("", *other.choices)
        return tuple(there.index(word) if word in there else -1 for word in ("", *self.choices))

    def word_for(self, number: int) -> str:
        return self.choices[number - 1] if 0 < number <= len(self) else str(number or "none")


class Word(int):
    among: OneOf

    def __new__(cls, number: int, among: OneOf) -> Self:
        word = super().__new__(cls, number)
        word.among = among
        return word

    @property
    def text(self) -> str:
        return self.among.word_for(int(self)) if self else ""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Word) and other.among != self.among:
            return self.text == other.text
        return int(self) == (self.among.number_of(other) if isinstance(other, str) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__

    def __repr__(self) -> str:
        return self.among.word_for(int(self))


class ChosenWord(Word):
    """A move's word. Another move's may be from another list, so any list's text may be tried."""

    every: OneOf

    def __eq__(self, other: object) -> bool:
        is_text = isinstance(other, str)
        return super().__eq__(Word(self.every.own(other), self.every) if is_text else other)

    __hash__ = Word.__hash__


def joined(lists: Iterable[OneOf]) -> OneOf:
    return OneOf(tuple(dict.fromkeys(word for each in lists for word in each.choices)))


class ByWord(dict[Any, Any]):
    """Its keys are words, which their text finds too."""

    def __init__(self, by_text: dict[str, Any], among: OneOf) -> None:
        super().__init__({Word(among.number_of(k), among): each for k, each in by_text.items()})
        self._among = among

    def _key(self, key: Any) -> Any:
        is_foreign = isinstance(key, Word) and key.among != self._among
        return (
            key.text if is_foreign and key.text not in self._among.choices else self._among.own(key)
        )

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self._key(key))

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(self._key(key), value)

    def __contains__(self, key: Any) -> bool:
        return super().__contains__(self._key(key))

    def get(self, key: Any, otherwise: Any = None) -> Any:
        return super().get(self._key(key), otherwise)


def one_of(choices: Iterable[str]) -> OneOf:
    """A set of fixed words, for a column or a field: `Suit = one_of(["Sun", "Moon"])`."""
    if isinstance(choices, str):
        raise TypeError(f'one_of takes a list of words, as in one_of(["{choices}", ...])')
    return OneOf(tuple(choices))


def word_like(example: Word, word: int | str) -> Word:
    return Word(example.among.own(word), example.among)


def word_or_number(examples: tuple[Word, ...], which: int, number: int) -> int:
    """A word of the same list as that example, counted from 1. With 0, just the number."""
    if not which:
        return number
    word = ChosenWord(number, examples[which - 1].among)
    word.every = joined(each.among for each in examples)
    return word
