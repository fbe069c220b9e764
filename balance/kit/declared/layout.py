"""A table taken apart: each of its numbers and piles, with the way to it."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from balance.kit.core.records import Record
from balance.kit.core.rows import T
from balance.kit.core.shapes import Many, Nested, Number, Shape
from balance.kit.core.words import OneOf
from balance.kit.declared.declaring import Traits
from balance.kit.declared.piles import CardPile
from balance.kit.declared.table import Player, Table
from balance.kit.state import CARD_ROWS, MAX_SEATS, BaseTable, Metric
from balance.kit.visibility import EVERYONE, SeenBy


def _once(function: Callable[[Any], T]) -> Callable[[Any], T]:
    """For each class of table."""
    return cache(function)


class Index(NamedTuple):
    length: int
    stride: int
    is_seat: bool
    labels: OneOf | None


@dataclass(frozen=True)
class Part:
    """A number or a pile, or as many of them as its indexes reach."""

    steps: tuple[str | Index, ...]
    offset: int
    shape: Any
    traits: Traits
    is_metric: bool = False

    @property
    def indexes(self) -> list[Index]:
        return [step for step in self.steps if isinstance(step, Index)]

    @property
    def is_by_seat(self) -> bool:
        return any(index.is_seat for index in self.indexes)

    @property
    def is_pile(self) -> bool:
        return isinstance(self.shape, Many)

    @property
    def holds_cards(self) -> bool:
        return bool(getattr(self.shape.item if self.is_pile else self.shape, "holds_card", False))

    @property
    def is_card_pile(self) -> bool:
        return self.is_pile and issubclass(self.shape.keeper or object, CardPile)

    @property
    def is_slot(self) -> bool:
        return self.is_card_pile and self.shape.length == 1

    @property
    def seen_by(self) -> SeenBy:
        return self.traits.seen_by or EVERYONE

    @property
    def name(self) -> str:
        """A player's own fields go without the name of the row of players."""
        names = [step for step in self.steps if isinstance(step, str)]
        return "_".join(names[1:] if self.is_by_seat and names[1:] else names)

    @property
    def index_names(self) -> list[str]:
        spare = (f"place{number or ''}" for number in itertools.count())
        return [
            "seat" if i.is_seat else "card" if i.length == CARD_ROWS else next(spare)
            for i in self.indexes
        ]

    def code(self, table: str, indexes: Sequence[object] | None = None) -> str:
        """As the rules would write it."""
        given = iter(self.index_names if indexes is None else indexes)
        steps = (f".{s}" if isinstance(s, str) else f"[{next(given)}]" for s in self.steps)
        return table + "".join(steps)

    def places(self, players: int = MAX_SEATS) -> Iterator[tuple[int, ...]]:
        ends = (players if index.is_seat else index.length for index in self.indexes)
        return itertools.product(*map(range, ends))

    def offset_of(self, place: Sequence[int]) -> int:
        return self.offset + sum(at * i.stride for at, i in zip(place, self.indexes, strict=True))

    def of(self, table: Record, place: Sequence[int]) -> Any:
        found: Any = table
        given = iter(place)
        for step in self.steps:
            found = getattr(found, step) if isinstance(step, str) else found[next(given)]
        return found


def _parts_in(shape: Shape, around: Part, is_by_seat: bool = False) -> Iterator[Part]:
    if isinstance(shape, Nested):
        for name, each in shape.record._fields.items():
            traits = (each.traits or Traits()).within(around.traits)
            steps, offset = (*around.steps, name), around.offset + each.offset
            inner = Part(steps, offset, each.shape, traits, isinstance(each, Metric))
            yield from _parts_in(each.shape, inner, each.is_by_seat)
    elif isinstance(shape, Number) or shape.counted:
        yield replace(around, shape=shape)
    else:
        index = Index(shape.length, shape.item.size, is_by_seat, shape.labels)
        yield from _parts_in(shape.item, replace(around, steps=(*around.steps, index)))


@_once
def every_part(table: Any) -> list[Part]:
    return [*_parts_in(Nested(table), Part((), 0, None, Traits()))]


@_once
def own_parts(table: Any) -> list[Part]:
    """Those that the game declared, and not the kit."""
    return [
        part
        for part in every_part(table)
        if part.steps[0] not in (Table if issubclass(table, Table) else BaseTable)._fields
        and not (part.is_by_seat and {*part.steps[2:3]} & Player._fields.keys())
    ]


class Numbered(NamedTuple):
    part: Part
    first: int
    """The number of its first pile. Each further seat's come `a_seat` later."""
    a_seat: int

    def number(self, place: Sequence[Any]) -> str:
        """As code, since the indexes may be names."""
        terms, stride = [str(self.first)], 1
        for at, index in reversed([*zip(place, self.part.indexes, strict=True)]):
            terms.append(f"{at} * {self.a_seat if index.is_seat else stride}")
            stride *= index.length
        return " + ".join(terms)


def _count(part: Part) -> int:
    return len([*part.places(1)])


@_once
def numbered_piles(table: Any) -> list[Numbered]:
    """The table's own come first, and then each seat's, so the player count changes no number."""
    piles = sorted((p for p in own_parts(table) if p.is_card_pile), key=lambda p: p.is_by_seat)
    a_seat = sum(_count(part) for part in piles if part.is_by_seat)
    firsts = itertools.accumulate(map(_count, piles), initial=0)
    return [Numbered(part, first, a_seat) for part, first in zip(piles, firsts, strict=False)]


@_once
def piles_by_number(table: Any) -> list[tuple[Part, tuple[int, ...]]]:
    every = [(e.part, place) for e in numbered_piles(table) for place in e.part.places()]
    return sorted(every, key=lambda each: each[1][0] if each[0].is_by_seat else -1)
