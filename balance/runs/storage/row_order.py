"""The two orders in which a block's rows are stored, for the writer and the reader alike."""

from typing import Any

import polars as pl
from numpy.typing import NDArray

from balance.runs.storage.manifest import DETAIL_DEALS


def goes_seat_by_seat(first_deal: int) -> bool:
    """That way, what the seats share repeats in long stretches: a fifth less on disk.

    The first games stay game by game, for whoever looks at the head of the table.
    """
    return first_deal >= DETAIL_DEALS


def is_seat_by_seat(rows: pl.DataFrame) -> bool:
    return rows["seat"].is_sorted()


def as_rows(by_game_and_seat: NDArray[Any], seat_by_seat: bool) -> NDArray[Any]:
    """A view, whose rows come in the stored order once it is flattened."""
    return by_game_and_seat.T if seat_by_seat else by_game_and_seat


def from_rows(column: NDArray[Any], seat_by_seat: bool, rotations: int, seats: int) -> NDArray[Any]:
    """A view by deal, rotation and seat."""
    if seat_by_seat:
        return column.reshape(seats, -1, rotations).transpose(1, 2, 0)
    return column.reshape(-1, rotations, seats)
