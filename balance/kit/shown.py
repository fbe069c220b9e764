"""One thing on the table, as a person is shown it."""

from collections.abc import Iterable
from typing import NamedTuple


class Shown(NamedTuple):
    label: str
    value: object = ""
    cards: Iterable[int] = ()
    at: int | str = ""
    """A seat, or the name of a place. Without one it lies in the middle."""
