"""A view as text, for a game that gives no `show` of its own."""

import inspect
from collections.abc import Iterator
from typing import Any

from balance.compiler.reach import members
from balance.kit.core.records import Record
from balance.kit.core.rows import Pile, Row
from balance.kit.core.shapes import Number
from balance.kit.core.small_set import SmallSet
from balance.kit.game import Namer
from balance.kit.state import MAX_SEATS
from balance.kit.views import BaseView

_LONGEST_ROW = 100


def _written(value: Any, players: int, name: Namer) -> str:
    if isinstance(value, Record):
        parts = (f"{k} {_written(getattr(value, k), players, name)}" for k in value._fields)
        return f"({', '.join(parts)})"
    if isinstance(value, Row) and isinstance(item := value._shape.item, Number) and item.holds_card:
        return name(value)
    if isinstance(value, Row | SmallSet | tuple | list):
        is_by_seat = (
            isinstance(value, Row) and not isinstance(value, Pile) and len(value) == MAX_SEATS
        )
        items = list(value)[: players if is_by_seat else _LONGEST_ROW + 1]
        shown = [_written(each, players, name) for each in items[:_LONGEST_ROW]]
        return f"[{', '.join(shown + ['...'] * (len(items) > _LONGEST_ROW))}]"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def plain_panel(view: Any, name: Namer) -> Iterator[str]:
    """Each of the view's own properties, and of its methods that ask only for a seat."""
    for key, member in members(type(view)).items():
        if key.startswith("_") or hasattr(BaseView, key):
            continue
        try:
            if isinstance(member, property):
                value = getattr(view, key)
            elif (asks := list(inspect.signature(member).parameters)[1:]) == ["seat"]:
                value = [member(view, seat) for seat in range(view.players)]
            elif not asks:
                value = member(view)
            else:
                continue
        except IndexError:  # Such as the top card of a pile that is empty just now.
            value = "none"
        yield f"{key.replace('_', ' ').capitalize()}: {_written(value, view.players, name)}"
