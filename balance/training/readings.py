"""One reading of a view or a move, and what it gives in sample positions."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from balance.kit.core.rows import Pile
from balance.kit.core.small_set import SmallSet
from balance.kit.game import Game
from balance.players.learned.feature_code import in_scope, scope_of
from balance.players.learned.features import MAX_RANGE, Feature, Seats
from balance.training.samples import Sample, Sight

POSITION = -1
"""Stands for the kind of move where a reading is of none."""
_SAMPLES_FOR_A_RANGE = 24
Sort = Literal["", "field", "card", "seat", "count", "label"]
"""What its numbers stand for. The first two are yet to be found out, by trial."""


@dataclass(frozen=True)
class Reading:
    text: str
    seats: Seats = ""
    ranges: tuple[int, ...] = ()
    kinds: frozenset[int] | None = None
    """The kinds of move for which it may mean something, if not all."""
    is_guess: bool = False
    """If so it is kept only where it is seen to vary."""
    must_work: bool = False
    """If so its index is a guess, which is wrong for any kind of move for which it fails."""
    is_sure: bool = False
    """If so it is kept though no sample shows it to vary."""
    sort: Sort = ""
    width: int = 0
    """Of a label."""

    @property
    def is_of_move(self) -> bool:
        return self.seats == "target" or self.uses("move")

    def uses(self, name: str) -> bool:
        return bool(re.search(rf"(?<![\w.]){name}\b", self.text))

    def then(self, more: str, **changes: Any) -> "Reading":
        return replace(replace(self, text=self.text + more, sort=""), **changes)

    def feature(self, **parts: Any) -> Feature:
        return Feature(reading=self.text, seats=self.seats, ranges=self.ranges, **parts)


class Value(NamedTuple):
    kind: int
    place: tuple[int, ...]
    """Its `i` and `j`, or its card."""
    value: Any
    """None where the reading failed."""


def members(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Pile | SmallSet | list) else [value]


class Reader:
    def __init__(self, game: Game, samples: list[Sample]) -> None:
        self.samples, self._features = samples, scope_of(game)
        self.can_shift = all(each.shifted for each in samples)
        self.cards = samples[0].sight.view.rules.card_count if samples else 0
        self.most_players = max((each.sight.view.players for each in samples), default=1)

    def values(
        self, reading: Reading, shifted: bool = False, samples: Sequence[Sample] = ()
    ) -> list[Value]:
        source = f"lambda view, move, seat, card, i=0, j=0: {in_scope(reading.text)}"
        read, found = eval(source, dict(self._features)), []
        by_card = reading.uses("card")
        cards = range(1, self.cards + 1) if by_card else [0]
        places = list(itertools.product(cards, *map(range, reading.ranges)))
        for sample in samples or self.samples:
            sight = sample.shifted if shifted and sample.shifted else sample.sight
            for (move, seat), (card, *at) in itertools.product(_moments(reading, sight), places):
                try:
                    value = read(sight.view, move, seat, card + shifted, *at)
                except Exception:
                    value = None
                kind = POSITION if move is None else move.kind
                found.append(Value(kind, (card,) if by_card else tuple(at), value))
        return found

    def parts_met(self, kind: int, part: str) -> set[int]:
        moves = (move for each in self.samples for move in each.sight.moves)
        return {getattr(move, part) for move in moves if move.kind == kind}

    def kinds_with_cards(self, reading: Reading, values: list[Value]) -> set[int]:
        """Those for which it is one higher, once every card's number is."""
        steps = defaultdict[int, set[int]](set)
        for old, new in zip(values, self.values(reading, shifted=True), strict=False):
            if old.value is not None and new.value is not None:
                pairs = zip(members(old.value), members(new.value), strict=False)
                steps[old.kind] |= {after - before for before, after in pairs if before > 0}
        return {kind for kind, seen in steps.items() if seen == {1}}

    def glance(self, reading: Reading) -> list[Value]:
        """From only a few of the positions, where that shows every kind of move."""
        step = 1 if reading.is_of_move else max(len(self.samples) // _SAMPLES_FOR_A_RANGE, 1)
        return self.values(reading, samples=self.samples[::step])

    def extent(self, reading: Reading, most: int = MAX_RANGE) -> int:
        """How far one more index can count before it always fails. Any other stays at 0."""
        along = replace(reading, ranges=(*[1] * len(reading.ranges), min(most, MAX_RANGE)))
        works = {each.place[-1] for each in self.glance(along) if each.value is not None}
        return max(works, default=-1) + 1


def _moments(reading: Reading, sight: Sight) -> Iterator[tuple[Any, int]]:
    """Each move and seat for which it is read."""
    view = sight.view
    for move in sight.moves if reading.is_of_move else [None]:
        if move is not None and reading.kinds is not None and move.kind not in reading.kinds:
            continue
        if reading.seats == "each":
            yield from ((move, (view.seat + nth) % view.players) for nth in range(view.players))
        else:
            yield move, move.target if move and reading.seats == "target" else view.seat
