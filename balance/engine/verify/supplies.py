"""Recognises cards that a game keeps as a number, such as a supply, and not in a pile."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.kit.core.records import Record, physical_cards
from balance.kit.core.rows import Pile, Row
from balance.kit.core.shapes import Number
from balance.kit.state import BaseTable


def _counts(part: Any) -> NDArray[np.float64]:
    """Every number in it. Those that many seats or places have also come added up."""
    if isinstance(part, Pile):
        return np.zeros(0)
    if isinstance(part, Record):
        return np.concatenate([np.zeros(0), *_fields(part)])
    if not isinstance(part, Row):
        return np.array([part] * (type(part) in (int, float)), float)
    item = part._shape.item
    if isinstance(item, Number):
        numbers = part._numbers[: len(part)] if not item.holds_card else []
        return np.array([*numbers, sum(numbers)], float)
    each = np.array([_counts(item) for item in part])
    return np.concatenate([each.ravel(), each.sum(axis=0)])


def _fields(record: Record) -> Iterator[NDArray[np.float64]]:
    for name, part in record._fields.items():
        is_engines = isinstance(record, BaseTable) and name in BaseTable._fields
        if not is_engines and not getattr(part.shape, "holds_card", False):
            yield _counts(getattr(record, name))


def kept_as_counts(tables: Sequence[Any]) -> set[int]:
    """The cards for which one number falls whenever the piles gain a copy, and rises likewise."""
    held = [Counter(physical_cards(table)) for table in tables]
    varied = {card for each in held for card in each | held[0] if each[card] != held[0][card]}
    if not varied:
        return set()
    counts = np.array([_counts(table) for table in tables])
    falls = {tuple(column) for column in (counts[0] - counts).T.tolist()}
    return {card for card in varied if tuple(each[card] - held[0][card] for each in held) in falls}
