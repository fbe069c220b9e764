"""What a view holds, for a game that gives no `show` of its own."""

import inspect
from collections.abc import Iterator
from typing import Any

from balance.compiler.reach import members
from balance.kit.core.records import Record
from balance.kit.core.rows import Pile, Row
from balance.kit.core.shapes import Number
from balance.kit.core.small_set import SmallSet
from balance.kit.game import Namer
from balance.kit.shown import Shown
from balance.kit.state import MAX_SEATS
from balance.kit.views import BaseView

_LONGEST_ROW = 100


def _holds_cards(value: Any) -> bool:
    item = value._shape.item if isinstance(value, Row) else None
    return isinstance(item, Number) and item.holds_card


def _is_by_seat(value: Any) -> bool:
    return isinstance(value, Row) and not isinstance(value, Pile) and len(value) == MAX_SEATS


def _written(value: Any, name: Namer) -> str:
    if isinstance(value, Record):
        return f"({', '.join(f'{k} {_written(getattr(value, k), name)}' for k in value._fields)})"
    if _holds_cards(value):
        return name(value)
    if isinstance(value, Row | SmallSet | tuple | list):
        items = [_written(each, name) for each in list(value)[:_LONGEST_ROW]]
        is_nested = any(", " in each for each in items)
        return ("; " if is_nested else ", ").join(items + ["..."] * (len(value) > _LONGEST_ROW))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _by_place(view: Any, key: str, member: Any) -> dict[int | str, Any]:
    if isinstance(member, property):
        value = getattr(view, key)
    elif (asks := list(inspect.signature(member).parameters)[1:]) == ["seat"]:
        return {seat: member(view, seat) for seat in range(view.players)}
    elif asks:
        return {}
    else:
        value = member(view)
    return (
        {seat: value[seat] for seat in range(view.players)} if _is_by_seat(value) else {"": value}
    )


def plain_show(view: Any, name: Namer) -> Iterator[Shown]:
    """Each of the view's own properties, and of its methods that ask only for a seat."""
    for key, member in members(type(view)).items():
        if key.startswith("_") or hasattr(BaseView, key):
            continue
        try:
            values = _by_place(view, key, member)
        except IndexError:  # Such as the top card of a pile that is empty just now.
            values = {"": ""}
        label = key.replace("_", " ").capitalize()
        for at, value in values.items():
            words, cards = ("", value) if _holds_cards(value) else (_written(value, name), ())
            yield Shown(label, words, cards, at)
