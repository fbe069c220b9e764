"""Finds what a learner can see of a game. What was written by hand is tried out on samples."""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from balance.importers.sheets.cards import Cards
from balance.kit.core.records import Record
from balance.kit.core.rows import Pile, Row
from balance.kit.core.small_set import SmallSet
from balance.kit.game import Game
from balance.kit.state import CARD_ROWS, MAX_SEATS, BaseRules
from balance.players.learned.features import (
    MAX_FEATURES,
    MAX_WIDTH,
    Feature,
    Features,
    Form,
    is_readable,
    offers_of,
)
from balance.players.learned.weights import MAX_CARD_SHEETS
from balance.training.declared import Declared, history_readings
from balance.training.indexing import Indexer
from balance.training.readings import POSITION, Reader, Reading, Value, members
from balance.training.samples import Sample

_NOT_READ = ("view.rules", "move.kind", "move.is_pass")
_PARTS = ("move.card", "move.target", "move.amount")
_LABELS = ("view.seat", "view.phase")
_NAMES_A_CARD = re.compile(r".*[._]card(\(.*\))?")
_NAMES_A_SEAT = re.compile(r".*[._](owner|leader|dealer|active|holder|player|\w+_seat)(\(.*\))?")
_PLAIN_MEMBER = re.compile(r"(view|move)\.\w+(\(\))?")
_COMMON = re.compile(r"view\.(seat|players|turns|rules\..*)|move\.(card|target|amount)")
_MOST_CHOICES, _MOST_IN_COMMON, _MOST_IN_A_BAG = 16, 14, 60
_MOST_PLACES_IN_PLAY, _FEW_LISTINGS = 100, 5
_ENOUGH_TO_JUDGE, _ENOUGH_TO_BE_SURE = 8, 20
"""A kind of move that was met less often than the first keeps every reading."""
_MOST_MOVE_PLACES, _FEW_MEMBERS = 8, 24


def _holds_card(shape: Any) -> bool:
    return bool(getattr(shape, "holds_card", False))


def _trimmed(reading: Reading, values: list[Value]) -> tuple[Reading, list[Value]]:
    """To one past the last index at which anything changes, since better play may go further."""
    seen = defaultdict(set)
    for each in values if reading.ranges else ():
        if each.value is not None:
            seen[each.place].add(tuple(members(each.value)))
    if not (live := [place for place, found in seen.items() if len(found) > 1]):
        return reading, [] if reading.ranges else values
    furthest = map(max, zip(*live, strict=True))
    ranges = tuple(min(last + 2, end) for last, end in zip(furthest, reading.ranges, strict=True))
    kept = [v for v in values if all(at < end for at, end in zip(v.place, ranges, strict=True))]
    return replace(reading, ranges=ranges), kept


def _with_detail_for_critic(features: list[Feature]) -> list[Feature]:
    """Where a view says much about many places, play needs only the move's and the seat's own."""
    listings = [each for each in features if each.ranges and not each.is_of_move]
    places = sum(each.groups * math.prod(each.ranges) for each in listings)
    if places <= _MOST_PLACES_IN_PLAY or len(listings) <= _FEW_LISTINGS:
        return features
    own = [s.model_copy(update={"seats": "own"}) for s in listings if s.seats == "each"]
    return [s.model_copy(update={"for_critic": s in listings}) for s in features] + own


class Probe:
    def __init__(self, game: Game, cards: Cards, samples: list[Sample]) -> None:
        self._game, self._cards = game, cards
        self._reader = Reader(game, samples)
        self._indexer = Indexer(game, self._reader)
        self._declared = Declared(game, self._reader, self._indexer)
        self._met = Counter(move.kind for each in samples for move in each.sight.moves)
        named = {0, *self._met, *game.move_words, *game.phrases, *game.card_moves}
        self._kinds = max(named) + 1
        self._in_use = (
            sorted(named) if game.phrases.keys() - game.move_words else range(self._kinds)
        )
        self._is_small = len(offers_of(game).keys() - self._declared.parts.keys()) <= _FEW_MEMBERS
        self._known: set[object] = set()
        self.sees_the_table = False
        """Whether anything that it reads has varied, beyond what every view and move has."""

    def features(self) -> Features:
        kept: list[Feature] = []
        card_sheets = 0
        for reading in self._starts():
            for feature in self._explore(reading):
                card_sheets += feature.groups * feature.is_of_cards
                kept += (
                    [feature] if card_sheets <= MAX_CARD_SHEETS or not feature.is_of_cards else []
                )
        return Features(kinds=self._kinds, each=tuple(_with_detail_for_critic(kept[:MAX_FEATURES])))

    def _starts(self) -> Iterator[Reading]:
        offers = offers_of(self._game)
        for name in sorted(offers, key=lambda name: name.startswith("view.")):
            takes = offers[name]
            if name in _NOT_READ or not is_readable(name, takes):
                continue
            if name in self._declared.parts:
                yield from self._declared.readings(name)
            elif takes is None:
                yield Reading(name)
            elif "." not in name:
                yield Reading(f"{name}({', '.join(['view', 'move'][: len(takes)])})")
            else:
                yield from self._indexer.calls(name, takes)
        yield from self._of_rules()
        yield from history_readings(self._game)

    def _of_rules(self) -> Iterator[Reading]:
        """Settings, and for cards that are on no sheet, whatever the rules hold for each."""
        if not self._reader.samples:
            return
        rules = self._reader.samples[0].sight.view.rules
        for name in (k for k in rules._fields if k not in BaseRules._fields and k[0] != "_"):
            part = getattr(rules, name)
            if isinstance(part, Real):
                yield Reading(f"view.rules.{name}", is_guess=True)
            is_by_card = type(part) is Row and len(part) == CARD_ROWS and isinstance(part[0], Real)
            if is_by_card and not self._cards:
                yield Reading(f"view.rules.{name}[move.card]", is_guess=True)

    def _explore(self, reading: Reading) -> Iterator[Feature]:
        if reading.is_of_move and math.prod(reading.ranges) > _MOST_MOVE_PLACES:
            return
        glanced = [each.value for each in self._reader.glance(reading) if each.value is not None]
        example = glanced[0] if glanced else None
        if isinstance(example, Real):
            yield from self._numbers(*_trimmed(reading, self._reader.values(reading)))
        elif reading.uses("card"):
            return
        elif isinstance(example, Record):
            for name, part in example._fields.items():
                if name[0] != "_" and not isinstance(example, BaseRules):
                    yield from self._explore(
                        reading.then(f".{name}", sort="card" if _holds_card(part.shape) else "")
                    )
        elif isinstance(example, Pile | SmallSet | list):
            yield from self._bag(*_trimmed(reading, self._reader.values(reading)))
        if isinstance(example, Row | tuple):
            holds_card = isinstance(example, Row) and _holds_card(example._shape.item)
            for item in self._indexer.items(reading, glanced, isinstance(example, Pile)):
                yield from self._explore(replace(item, sort="card" if holds_card else ""))

    def _card_kinds(self, reading: Reading, values: list[Value], by_shape: bool) -> set[int]:
        """The kinds of move for which it gives cards."""
        if reading.text == "move.card" or by_shape:
            return {POSITION, *range(self._kinds)}
        if reading.text in _PARTS:
            return {*self._indexer.card_parts.get(reading.text, ())}
        if reading.sort not in ("", "field"):
            return set()
        if not self._reader.can_shift:
            return {each.kind for each in values if _NAMES_A_CARD.fullmatch(reading.text)}
        return self._reader.kinds_with_cards(reading, values)

    def _relations(self, reading: Reading, test: str, is_sure: bool) -> Iterator[Feature]:
        """How each card of a move stands to a card or a pile of the position."""
        for part, kinds in self._indexer.card_parts.items():
            if not reading.ranges and not reading.uses("move"):
                kinds &= reading.kinds or kinds
                related = reading.then(
                    test.format(part), kinds=kinds, is_guess=True, is_sure=is_sure
                )
                yield from self._kept(related, self._reader.values(related), "number")

    def _are_on_sheets(self, numbers: list[int]) -> bool:
        return bool(self._cards) and max(numbers, default=0) <= len(self._cards)

    def _numbers(self, reading: Reading, values: list[Value]) -> Iterator[Feature]:
        numbers: list[Any] = [each.value for each in values if isinstance(each.value, Real)]
        if not numbers:
            return
        if reading.uses("card"):
            usual = math.sqrt(statistics.fmean(each * each for each in numbers) * len(self._cards))
            yield from self._kept(reading, values, "by_card", size=min(2 / (usual or 1), 1))
            return
        kinds = {POSITION, *range(self._kinds)}
        if not all(isinstance(n, Integral) and not isinstance(n, bool) for n in numbers):
            yield from self._kept(reading, values, "number")
            return
        if reading.sort == "label":
            yield from self._kept(reading, values, "choice", width=min(reading.width, MAX_WIDTH))
            return
        as_cards = self._card_kinds(reading, values, reading.sort == "card")
        cards = [each.value for each in values if each.kind in as_cards and each.value]
        if cards or reading.sort == "card":
            # A card may be known too seldom for the samples to show a move that names it.
            yield from self._relations(reading, " == {}", not reading.text.startswith("history."))
            if self._are_on_sheets(cards):
                yield from self._kept(reading, values, "card", as_cards)
                kinds -= as_cards
            elif not reading.ranges:
                yield from self._kept(
                    reading, values, "choice", as_cards, width=_width([0, *cards])
                )
        as_seats = set(self._indexer.aimed_at_seats) if reading.text == "move.target" else set()
        fits_seats = min(numbers) >= -1 and max(numbers) < self._reader.most_players
        is_named = not reading.sort and _NAMES_A_SEAT.fullmatch(reading.text)
        if reading.sort == "seat" or (fits_seats and is_named):
            as_seats = kinds
        elif reading.sort == "field" and fits_seats and not reading.seats:
            yield from self._kept(reading, values, "seat_or_none", kinds, width=MAX_SEATS)
        yield from self._kept(reading, values, "seat_or_none", as_seats & kinds, width=MAX_SEATS)
        kinds = kinds - as_seats
        if reading.text in _LABELS:
            yield from self._kept(reading, values, "choice", width=_width(numbers))
            return
        yield from self._kept(reading, values, "number", kinds)
        small = {each.value for each in values if each.kind in kinds and each.value is not None}
        if len(small) > 2 and max(small) < self._most_told_apart(reading):
            yield from self._kept(reading, values, "choice", kinds - as_cards, width=_width(small))

    def _most_told_apart(self, reading: Reading) -> int:
        """How many of its values may have weights of their own. A small view can afford more."""
        if _PLAIN_MEMBER.fullmatch(reading.text):
            return _MOST_CHOICES * (4 if self._is_small and reading.text != "view.turns" else 1)
        if not self._is_small or reading.is_of_move:
            return 0
        return _MOST_CHOICES // 2 if reading.ranges else _MOST_CHOICES

    def _bag(self, reading: Reading, values: list[Value]) -> Iterator[Feature]:
        bags = [each.value for each in values if each.value is not None]
        held = [member for bag in bags for member in bag]
        if not bags or not all(isinstance(each, Integral) for each in held):
            return
        sizes = [v._replace(value=None if v.value is None else len(v.value)) for v in values]
        is_pile = isinstance(bags[0], Pile)
        by_shape = is_pile and _holds_card(bags[0]._shape.item)
        are_cards = is_pile and bool(self._card_kinds(reading, values, by_shape))
        if are_cards:
            yield from self._relations(reading, ".count({})", False)
        listed = [v._replace(value=None if v.value is None else tuple(v.value)) for v in values]
        # A long pile is slow to read. Unless it is a player's own, it also says little.
        longest = _MOST_IN_A_BAG if reading.seats else _MOST_IN_COMMON
        is_short = statistics.fmean(map(len, bags)) <= longest
        if not (is_short and are_cards and self._are_on_sheets(held)):
            yield from self._kept(reading, sizes, "size")
        if not is_short:
            return
        if are_cards and self._are_on_sheets(held):
            bulk = statistics.fmean(sum(n * n for n in Counter(bag).values()) for bag in bags)
            size = 2 / math.sqrt(max(bulk * math.prod(reading.ranges), 4))
            yield from self._kept(reading, listed, "cards", size=size)
        elif held and max(held) >= 0 and math.prod(reading.ranges) <= _MOST_CHOICES:
            yield from self._kept(reading, listed, "choices", width=_width(held))

    def _adds_something(
        self, reading: Reading, form: Form, kind: int, values: list[Value], varies: bool
    ) -> bool:
        """Whether it may vary for this kind of move, and is not a reading that it already has."""
        if reading.must_work and any(each.value is None for each in values):
            return False
        if reading.is_sure and len({each.value for each in values} - {None}) < 2:
            return True
        if kind != POSITION and self._met[kind] < _ENOUGH_TO_JUDGE:
            return not reading.is_guess or any(each.value for each in values) or form == "card"
        found = tuple(each.value for each in values)
        if len(set(found) - {None}) < 2:
            # One that has not varied at all may yet do so, in better play.
            is_for_others = varies and self._met[kind] >= _ENOUGH_TO_BE_SURE
            names_card = form == "card" and kind != POSITION and any(found)
            return names_card or not (reading.is_guess or form == "choice" or is_for_others)
        if form in ("number", "size", "card", "choice"):
            first = next(each for each in found if each is not None)
            found = tuple(None if each is None else each - first for each in found)
        form = "number" if form == "size" else form
        self.sees_the_table |= not _COMMON.fullmatch(reading.text)
        is_new = (form, kind, found) not in self._known
        self._known.add((form, kind, found))
        return is_new

    def _kept(
        self,
        reading: Reading,
        values: list[Value],
        form: Form,
        among: set[int] | None = None,
        **parts: Any,
    ) -> Iterator[Feature]:
        by_kind = defaultdict(list)
        for each in values:
            by_kind[each.kind].append(each)
        varies = len({each.value for each in values} - {None}) > 1 or reading.text in _PARTS
        every = self._in_use if reading.is_of_move else [POSITION]
        kinds = [
            kind
            for kind in every
            if (among is None or kind in among)
            and (reading.kinds is None or kind in reading.kinds)
            and self._adds_something(reading, form, kind, by_kind[kind], varies)
        ]
        if "size" in parts:
            parts["size"] = float(f"{parts['size']:.2g}")
        if kinds:
            named = tuple(kinds) if len(kinds) < len(every) else ()
            yield reading.feature(form=form, kinds=named, **parts)


def _width(numbers: Any) -> int:
    """With room for a few values that the samples missed."""
    return min(max(int(max(numbers)), 0) * 9 // 8 + 2, MAX_WIDTH)
