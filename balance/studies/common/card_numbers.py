"""The cells of a sheet that a study may change, and the values that each may take."""

import bisect
import math
import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.errors import BadInput, quoted, unknown
from balance.importers.sheets.cards import Card, Cards
from balance.kit.tunable_columns import TunableColumn, whole_columns
from balance.runs.plan import Plan
from balance.studies.common.tunables import Tunable, edits_of, values_in

_STEPS_IN_A_RANGE = 8
_LEAST_HEADROOM = 5
_NO_SIZE = ("name", "copies", "source")
_NUMBER = re.compile(r"-?\d+")
_SPAN = re.compile(r"\s*(-?\d{1,9})\s*(?:\.\.|,|to|-)\s*(-?\d{1,9})\s*")


@dataclass(frozen=True)
class CardNumber(Tunable[int]):
    """One column of cards that have the same text, and so get the same edit. Values rise."""

    cards: tuple[Card, ...]
    declared: TunableColumn
    prices: tuple[str, ...]
    """The columns that the game declares to be prices."""

    @property
    def column(self) -> str:
        return self.declared.column

    @property
    def step(self) -> int:
        """A change that is large enough to measure."""
        return max((self.values[-1] - self.values[0]) // _STEPS_IN_A_RANGE, 1)

    def nearest(self, wanted: float) -> int:
        at = bisect.bisect_left(self.values, wanted)
        return min(self.values[max(at - 1, 0) : at + 1], key=lambda value: abs(value - wanted))

    def neighbour(self, value: int, way: int) -> int:
        """About a step up or down. At the end of its range, the value itself."""
        next_one = min(max(bisect.bisect_left(self.values, value) + way, 0), len(self.values) - 1)
        stepped = self.nearest(value + way * self.step)
        return self.values[next_one] if stepped == value else stepped


def _size_of(card: Card, tunable: CardNumber) -> tuple[list[str], list[int]]:
    """Its row's words, and the numbers among them that the tunable should rise with.

    A price rises with all that a card gives, but a payout only with what it costs.
    """
    words, numbers = [card.sheet], list[int]()
    for column, text in card.cells().items():
        if column not in (*_NO_SIZE, tunable.column):
            is_size = tunable.declared.direction <= 0 or column in tunable.prices
            words.append(_NUMBER.sub("#", text) if is_size else text)
            numbers += map(int, _NUMBER.findall(text) * is_size)
    return words, numbers


def _fences(tunable: CardNumber, cards: Cards) -> list[tuple[int, int]]:
    """For each card that differs from it only in size: its value, and 1 if it is the smaller."""
    words, size = _size_of(cards[tunable.cards[0].number], tunable)
    found: list[tuple[int, int]] = []
    for other in (card for card in cards if card.copies):
        its_words, its_size = _size_of(other, tunable)
        value = tunable.declared.value_of(other)
        if its_words == words and its_size != size and value is not None:
            found += [(value, 1)] * all(map(operator.le, its_size, size))
            found += [(value, -1)] * all(map(operator.ge, its_size, size))
    return found


def misplaces(tunable: CardNumber, cards: Cards, new: int) -> int:
    """How many of those it would be level with, or on the wrong side of."""
    return sum((new - value) * side <= 0 for value, side in _fences(tunable, cards))


def in_order(tunable: CardNumber, cards: Cards) -> CardNumber:
    """Without the values that would take it past one of those, or level with it.

    A pair that is already out of order is left free, since a larger number may be a worse one.
    """
    now, values = tunable.declared.value_of(cards[tunable.cards[0].number]) or 0, tunable.values
    fences = [(value, side) for value, side in _fences(tunable, cards) if (now - value) * side > 0]
    low = max((value for value, side in fences if side > 0), default=-math.inf)
    high = min((value for value, side in fences if side < 0), default=math.inf)
    kept = values[bisect.bisect_right(values, low) : bisect.bisect_left(values, high)]
    return replace(tunable, values=kept or values)


def _column_named(plan: Plan, heading: str, place: str) -> str:
    sheets = plan.game.sheets
    numeric = sorted({column for sheet in sheets for column in whole_columns(sheet)} - {"copies"})
    for sheet in sheets:
        if (column := sheet.column_for(heading)) in whole_columns(sheet) and column in numeric:
            return column
    if any(sheet.column_for(heading) in sheet.columns() for sheet in sheets):
        cause = "does not hold one whole number"
        if heading.casefold() == "copies":
            cause = "says how often a card turns up, not what it is worth"
        choices = f"Choose from: {', '.join(numeric)}." if numeric else "No column will do."
        raise BadInput(f"{place}: the column {quoted(heading)} {cause}. {choices}")
    raise unknown("column", heading, numeric, place)


def _declared_for(plan: Plan, card: Card, columns: Sequence[str]) -> list[TunableColumn]:
    """Those that were asked for; else the game's; else the only number on the card."""
    declared = plan.game.levers
    if columns:
        levers = [next((e for e in declared if e.column == c), TunableColumn(c)) for c in columns]
    elif declared:
        levers = [each for each in declared if not each.groups or card.group in each.groups]
    else:
        own = [column for column in whole_columns(type(card)) if column != "copies"]
        levers = [TunableColumn(own[0])] if len(own) == 1 else []
    return [each for each in levers if type(each.value_of(card)) is int]


def _usual_values(plan: Plan, card: Card, declared: TunableColumn, today: int) -> range:
    alike = (declared.value_of(c) for c in plan.setups[0].cards if c.sheet == card.sheet)
    largest = max(value or 0 for value in alike)
    most = max(2 * largest, largest + _LEAST_HEADROOM) if declared.most is None else declared.most
    return range(min(declared.least, today), max(most, today) + 1)


def _span(given: Any, place: str) -> range:
    ends = given
    if isinstance(given, str) and (match := _SPAN.fullmatch(given)):
        ends = [int(each) for each in match.groups()]
    elif isinstance(given, dict) and given.keys() == {"min", "max"}:
        ends = [given["min"], given["max"]]
    if not (isinstance(ends, list | tuple) and [*map(type, ends)] == [int, int]):
        raise BadInput(f"{place}: give two whole numbers, as in 1..5, not {quoted(given)}.")
    if ends[0] > ends[1]:
        raise BadInput(f"{place}: no value lies from {ends[0]} up to {ends[1]}.")
    return range(max(ends[0], -(10**9)), min(ends[1], 10**9) + 1)


def limits_in(
    plan: Plan, bound: Mapping[str, Any], search: Mapping[str, Any]
) -> dict[tuple[int, str], Sequence[int]]:
    """By card and column, the values that the designer allows. The narrowest key wins."""
    cards, found = plan.setups[0].cards, []
    searched = {key: given for key, given in search.items() if key.startswith("card.")}
    for key, given in (searched | dict(bound)).items():
        place = f"--bound {key}" if key in bound else f"search, {key}"
        selector, _, heading = key.removeprefix("card.").rpartition(".")
        rows = cards.select(selector, place) if selector else list(cards)
        column = _column_named(plan, heading, place)
        values: Sequence[int]
        if key in bound:
            values = _span(given, place)
        elif not (values := sorted({v for v in values_in(key, given, "search") if type(v) is int})):
            raise BadInput(f"{place}: none of its values is a whole number.")
        found.append({(row.number, column): values for row in rows})
    return {key: v for each in sorted(found, key=len, reverse=True) for key, v in each.items()}


def _refusal(plan: Plan, edits: Mapping[str, int]) -> str:
    setup = plan.setups[0]
    try:
        plan.game.make_rules(replace(setup, cards=setup.cards.edited(edits)))
    except BadInput as refusal:
        return str(refusal).splitlines()[0]
    return ""


def _playable(plan: Plan, tunable: CardNumber) -> CardNumber:
    """Without the values at either end that the sheet or the rules refuse."""
    values, start = tunable.values, tunable.nearest(tunable.today)
    if refusal := _refusal(plan, tunable.edits(start)):
        raise BadInput(
            f"The bounds leave {tunable.cards[0].name} no {tunable.column} that the game allows. "
            f"{refusal}"
        )

    def is_refused(value: int) -> bool:
        return bool(_refusal(plan, tunable.edits(value)))

    at, first, stop = values.index(start), 0, len(values)
    if is_refused(values[0]):
        first = bisect.bisect_left(values, True, 0, at, key=lambda value: not is_refused(value))
    if is_refused(values[-1]):
        stop = bisect.bisect_left(values, True, at, key=is_refused)
    return replace(tunable, values=values[first:stop])


def _tunables(
    plan: Plan,
    numbers: Iterable[int],
    columns: Sequence[str],
    limits: Mapping[Any, Sequence[int]],
    most_a_card: int | None,
) -> Iterator[CardNumber]:
    alike: dict[object, list[Card]] = {}
    prices = tuple(each.column for each in plan.game.levers if each.direction < 0)
    firsts = plan.manifest.cells[0].first_twins
    for number in numbers:
        own = [(c, v[0], v[-1], len(v)) for (n, c), v in limits.items() if n == number]
        alike.setdefault((firsts[number - 1], *own), []).append(plan.setups[0].cards[number])
    for cards in alike.values():
        for declared in _declared_for(plan, cards[0], columns)[:most_a_card]:
            today = declared.value_of(cards[0]) or 0
            values = limits.get((cards[0].number, declared.column))
            values = values or _usual_values(plan, cards[0], declared, today)
            keys = (f"card.{card.sheet}.{card.name}.{declared.column}" for card in cards)
            yield CardNumber((*keys,), today, values, (*cards,), declared, prices)


def card_numbers_in(
    plan: Plan,
    numbers: Iterable[int],
    headings: Sequence[str] = (),
    limits: Mapping[tuple[int, str], Sequence[int]] | None = None,
    every_column: bool = False,
) -> list[CardNumber]:
    """For these cards of the plan's first cell. The tunables of one card follow each other.

    With no `headings`, a card has the first of the game's levers that fits it, or `every_column`.
    """
    columns = [*dict.fromkeys(_column_named(plan, heading, "--column") for heading in headings)]
    tunables = list(
        _tunables(plan, numbers, columns, limits or {}, None if columns or every_column else 1)
    )
    if any(
        _refusal(plan, edits_of(tunables, (d.values[end] for d in tunables))) for end in (0, -1)
    ):
        tunables = [_playable(plan, tunable) for tunable in tunables]
    return [tunable for tunable in tunables if [*tunable.values[:2]] != [tunable.today]]
