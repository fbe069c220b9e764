"""What a strategy is handed, made from who sees what."""

import ctypes
from collections.abc import Iterator
from typing import Any

from balance.kit.core.primitives import looked_up
from balance.kit.core.rows import as_plain_pile
from balance.kit.declared.generating import function
from balance.kit.declared.layout import Part, own_parts
from balance.kit.declared.table import Table
from balance.kit.declared.unseen import known_card, known_copies
from balance.kit.views import BaseView
from balance.kit.visibility import EVERYONE, OWNER

_SCOPE = {"as_plain_pile": as_plain_pile, "known_card": known_card, "known_copies": known_copies}
_TYPES = {ctypes.c_bool: "bool", ctypes.c_double: "float"}


class View(BaseView[Any, Any]):
    """It also gets a member for each pile and field that its seat may see."""

    @property
    def phase(self) -> int:
        """A number that stands for the question being asked."""
        return self._table._asked  # type: ignore[no-any-return]

    def asks(self, name: str) -> bool:
        """Whether that question starts with the choice of this name."""
        return self.phase in looked_up(self._table, "choice", name)

    @property
    def round(self) -> int:
        """Counted from 1."""
        return self._table.round  # type: ignore[no-any-return]

    @property
    def first_seat(self) -> int:
        """Who starts the round."""
        return self._table._first  # type: ignore[no-any-return]

    def is_in(self, seat: int) -> bool:
        """Whether a seat has left neither the round nor the game."""
        return self._table._seats[seat].is_in  # type: ignore[no-any-return]


def _member(name: str, takes: list[str], value: str, gives: str, meaning: str) -> tuple[str, Any]:
    head = f"{name}({', '.join(['self', *takes])}){f' -> {gives}' * bool(gives)}"
    made = function(head, [f"return {value}"], _SCOPE, meaning)
    return name, made if takes else property(made)


def _in_full(part: Part, name: str, is_own: bool, meaning: str) -> tuple[str, Any]:
    takes = part.index_names
    found = part.code("self._table", ["self.seat", *takes[1:]] if is_own else takes)
    if part.is_slot:
        found, gives = f"{found}.top", "int"
    elif part.is_pile:
        found, gives = f"as_plain_pile({found})", ""
    else:
        gives = "" if part.shape.is_set else _TYPES.get(part.shape.ctype, "int")
    return _member(name, takes[is_own:], found, gives, meaning)


def members_of(part: Part) -> Iterator[tuple[str, Any]]:
    name, takes, found = part.name, part.index_names, part.code("self._table")
    words = name.replace("_", " ")
    whose = f"a seat's {words}" if part.is_by_seat else f"the {words}"
    if part.seen_by is EVERYONE:
        yield _in_full(part, name, False, f"{whose.capitalize()}.")
        if part.is_by_seat:
            yield _in_full(part, f"my_{name}", True, f"Your {words}.")
    elif part.seen_by is OWNER:
        yield _in_full(part, name, True, f"Your {words}.")
    if part.seen_by is EVERYONE or not part.is_card_pile:
        return
    yield _member(f"{name}_size", takes, f"len({found})", "int", f"Cards in {whose}.")
    if part.is_slot:
        more, value = [], f"known_card({found}, 0, self.seat)"
        meaning = f"The card in {whose} if you know it, or else 0."
    elif part.seen_by is OWNER:
        more, value = ["card"], f"known_copies({found}, card, self.seat)"
        meaning = f"The copies of a card that you know to be in {whose}."
    else:
        more, value = ["depth"], f"known_card({found}, depth, self.seat)"
        meaning = f"The card this far below the top of {whose} if you know it, or else 0."
    yield _member(f"{name}_known", takes + more, value, "int", meaning)


def view_for(declared: type[View], table: type[Table]) -> type[View]:
    """A member that the game has written itself stays as it is."""
    members: dict[str, Any] = {}
    for part in own_parts(table):
        is_private = any(isinstance(step, str) and step[0] == "_" for step in part.steps)
        for name, member in () if is_private or part.is_metric else members_of(part):
            if name in members or hasattr(View, name):
                raise ValueError(f"view.{name} would mean two things. Rename {part.code('table')}.")
            members[name] = member
    fresh = {name: member for name, member in members.items() if not hasattr(declared, name)}
    return type("View", (declared,), fresh)
