"""Cards as numbers, from their sheets, so that an edited or a new card means something."""

import math
import statistics
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from balance.importers.sheets.cards import Card, Cards
from balance.importers.sheets.effects import EffectText
from balance.players.learned.features import Stored

MAX_COLUMNS = 96
_STEPS, _FURTHEST = 64, 8.0
_WORD_SIZE = 0.5
UNREAD_COLUMNS = ("name", "copies", "source")


class Column(Stored):
    name: str
    """`SHEET.COLUMN` for a number, `SHEET.COLUMN: VERB` for an effect, or `SHEET.COLUMN=WORD`
    for whether a card has that word."""
    centre: float = 0.0
    spread: float = Field(default=1 / _WORD_SIZE, gt=0)


def card_key(card: Card) -> str:
    return f"{card.sheet}.{card.name}".casefold()


def values_of(card: Card) -> dict[str, float]:
    found = {f"{card.sheet}=": 1.0, f"{card.sheet}.group={card.group}".casefold(): 1.0}
    for column in (name for name in card.columns() if name not in UNREAD_COLUMNS):
        name, value = f"{card.sheet}.{column}", getattr(card, column)
        if isinstance(value, EffectText):
            for effect in value.each:
                key = f"{name}: {effect.opening}".casefold()
                found[key] = found.get(key, 0) + max(effect.amount, 1)
                found |= {f"{key}={effect.targets}".casefold(): 1.0} if effect.targets else {}
            continue
        items: list[Any] = list(value) if isinstance(value, tuple | list) else [value]
        if numbers := [float(each) for each in items if isinstance(each, int | float)]:
            found[name] = math.fsum(numbers)
            found |= {f"{name} (count)": len(numbers)} if items != [value] else {}
        found |= {f"{name}={w}".casefold(): 1.0 for w in items if w and isinstance(w, str)}
    return found


def columns_of(cards: Cards) -> tuple[Column, ...]:
    """The numbers, and the commonest words. A word on one card says no more than its name."""
    values = defaultdict(list)
    for card in cards:
        for name, value in values_of(card).items():
            values[name].append(value)
    numbers = [
        # A card without a verb has none of it, where one without a number has the usual.
        Column(name=name, spread=statistics.fmean(seen) / 2)
        if ": " in name
        else Column(name=name, centre=statistics.fmean(seen), spread=statistics.pstdev(seen) or 1.0)
        for name, seen in values.items()
        if "=" not in name
    ]
    words = Counter({name: len(seen) for name, seen in values.items() if "=" in name})
    shared = [Column(name=name) for name, count in words.most_common() if count > 1]
    return tuple([*numbers, *shared][:MAX_COLUMNS])


def card_matrix(cards: Cards, columns: tuple[Column, ...]) -> NDArray[np.float64]:
    """By card number and column. Its coarse steps make its products with weights exact."""
    matrix = np.zeros((len(cards) + 1, len(columns)))
    for card in cards:
        own = values_of(card)
        matrix[card.number] = [(own.get(c.name, c.centre) - c.centre) / c.spread for c in columns]
    return np.round(np.clip(np.nan_to_num(matrix), -_FURTHEST, _FURTHEST) * _STEPS) / _STEPS
