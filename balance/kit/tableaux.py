"""Records in play, such as a farm's plots, in a row that knows where each kind of them is."""

from functools import cache
from typing import Any, Generic, cast

from balance.kit.core.bitsets import SET_ROOM
from balance.kit.core.primitives import assign, wipe
from balance.kit.core.records import R, Record, field, row
from balance.kit.core.rows import Row
from balance.kit.core.shapes import Small
from balance.kit.core.small_set import SmallSet, numbers_below


class Tableau(Record, Generic[R]):
    """Each record has a kind: a small number, which may change."""

    size = field(int)
    by_kind: Row[SmallSet]
    kinds: Row[int]
    places: Row[R]
    """Those past the end are blank."""

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, position: int) -> R:
        if position >= self.size:
            raise IndexError("the tableau has nothing at that position")
        return self.places[position]

    def add(self, kind: int) -> R:
        """Put a blank record at the end, and return it."""
        position = self.size
        self.size, self.kinds[position] = position + 1, kind
        self.by_kind[kind] = self.by_kind[kind].plus(position)
        return self.places[position]

    def remove(self, position: int) -> None:
        """Those after it move down."""
        for later in range(position + 1, self.size):
            assign(self[later - 1], self[later])
            self.kinds[later - 1] = self.kinds[later]
        wipe(self[max(position, self.size - 1)])
        self.size -= 1
        self.kinds[self.size] = 0
        for kind in range(len(self.by_kind)):
            self.by_kind[kind] = self.by_kind[kind].closed_up(position)

    def change_kind(self, position: int, kind: int) -> None:
        old = self.kinds[position]
        self.by_kind[old] = self.by_kind[old].without(position)
        self.by_kind[kind] = self.by_kind[kind].plus(position)
        self.kinds[position] = kind

    def of_kind(self, kind: int) -> SmallSet:
        """Their positions."""
        return self.by_kind[kind]

    def other_than(self, kind: int) -> SmallSet:
        return numbers_below(self.size) - self.by_kind[kind]


@cache
def _tableau_of(kind: type[Record], capacity: int, kinds: int) -> type:
    parts = {"by_kind": row(SmallSet, kinds), "kinds": row(Small, capacity)}
    return type(f"{kind.__name__}Tableau", (Tableau,), parts | {"places": row(kind, capacity)})


def tableau(kind: type[R], capacity: int, kinds: int) -> Tableau[R]:
    """Declare up to `capacity` records, each of a kind from 0 to `kinds - 1`."""
    if capacity > SET_ROOM:
        raise ValueError(f"a tableau holds up to {SET_ROOM} records")
    return cast("Tableau[R]", field(_tableau_of(cast(Any, kind), capacity, kinds)))
