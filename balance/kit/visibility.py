"""Who may see a pile, a field or an event of a game's story."""

from enum import Enum, auto
from typing import Self


class SeenBy(Enum):
    EVERYONE = auto()
    OWNER = auto()
    NOBODY = auto()


EVERYONE, OWNER, NOBODY = SeenBy


class Sentence(str):
    """An event's full sentence, with who may read it and what the others are told instead."""

    seen_by: SeenBy
    otherwise: str

    def __new__(cls, whole: str, seen_by: SeenBy = EVERYONE, otherwise: str = "") -> Self:
        sentence = super().__new__(cls, whole)
        sentence.seen_by, sentence.otherwise = seen_by, otherwise
        return sentence


def public(sentence: str) -> str:
    """An event that every player sees."""
    return Sentence(sentence)


def private(sentence: str, others: str = "") -> str:
    """An event that only its own seat sees. The rest are told `others`, or nothing."""
    return Sentence(sentence, OWNER, others)


def secret(sentence: str, everyone: str = "") -> str:
    """An event that no player sees, such as a card laid face down."""
    return Sentence(sentence, NOBODY, everyone)
