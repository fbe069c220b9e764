"""Numba types for numbers that stand for words, and which of them are the same word."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from balance.compiler.numba_adapter import Conversion, cgutils, refusal, type_number
from balance.kit.core.words import OneOf, joined

_NUMBER = ir.IntType(64)


class WordType(types.Integer):
    """A whole number in every way, which can also be compared with one of its words."""

    def __init__(self, among: OneOf) -> None:
        self.among, self.lists, self.made_from = among, (among,), (among,)
        super().__init__("int64")

    @property
    def key(self) -> Any:
        return self.among

    @property
    def mangling_args(self) -> Any:
        return "Word", (type_number(self),)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return (
            Conversion.promote if other == types.int64 else context.can_convert(types.int64, other)
        )

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        return Conversion.unsafe if isinstance(other, types.Integer | types.StringLiteral) else None

    def number_in(self, builder: Any, value: Any, other: OneOf) -> Any:
        """The same word's number in another list, or -1."""
        if other == self.among:
            return value
        found = _NUMBER(-1)
        for here, there in enumerate(self.among.numbers_in(other)):
            found = builder.select(
                builder.icmp_signed("==", value, _NUMBER(here)), _NUMBER(there), found
            )
        return found

    def number_of(self, word: Any) -> Any:
        try:
            return _NUMBER(self.among.number_of(word.literal_value))
        except ValueError as error:
            raise refusal(str(error)) from None


register_model(WordType)(models.IntegerModel)


class ChosenType(types.Integer):
    """A move's number. Its upper half says of which list it is a word, from 1, or 0 for none."""

    HALF = 32

    def __init__(self, lists: tuple[OneOf, ...]) -> None:
        self.lists, self.made_from = lists, (lists,)
        super().__init__("int64")

    @property
    def key(self) -> Any:
        return self.lists

    @property
    def mangling_args(self) -> Any:
        return "Chosen", (type_number(self),)

    can_convert_to = WordType.can_convert_to

    def number(self, builder: Any, value: Any) -> Any:
        return builder.and_(value, _NUMBER(2**self.HALF - 1))

    def is_word(self, builder: Any, value: Any) -> Any:
        return builder.icmp_unsigned(">=", value, _NUMBER(2**self.HALF))

    def number_in(self, builder: Any, value: Any, other: OneOf) -> Any:
        found = number = self.number(builder, value)
        for which, among in enumerate(self.lists, 1):
            is_it = builder.icmp_signed(
                "==", builder.lshr(value, _NUMBER(self.HALF)), _NUMBER(which)
            )
            found = builder.select(is_it, WordType(among).number_in(builder, number, other), found)
        return found


register_model(ChosenType)(models.IntegerModel)


def are_of_two_lists(*kinds: Any) -> bool:
    """Whether equal numbers may be different words."""
    words = [each for each in kinds if isinstance(each, WordType | ChosenType)]
    return len(words) > 1 and len({among for each in words for among in each.lists}) > 1


def same_word(builder: Any, kinds: Any, values: Any) -> Any:
    """Of two words from any lists. A move's number that is no word is compared as a number."""
    lists = (each for kind in kinds for each in kind.lists)
    every, texts, numbers, are_words = joined(lists), [], [], cgutils.true_bit
    for kind, value in zip(kinds, values, strict=True):
        is_chosen = isinstance(kind, ChosenType)
        texts.append(kind.number_in(builder, value, every))
        numbers.append(kind.number(builder, value) if is_chosen else value)
        are_words = (
            builder.and_(are_words, kind.is_word(builder, value)) if is_chosen else are_words
        )
    by_text, by_number = (builder.icmp_signed("==", *each) for each in (texts, numbers))
    return builder.select(are_words, by_text, by_number)


def is_word_and_text(kinds: Any) -> bool:
    return any(
        {*map(type, kinds)} == {each, types.StringLiteral} for each in (WordType, ChosenType)
    )
