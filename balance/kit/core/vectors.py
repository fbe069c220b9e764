"""Thirty-two single-precision numbers at a time, for a learned player's network.

Every sum is taken in one fixed order, and no product is fused with a sum. So these functions and
their compiled forms give the same bits on every processor.
"""

import ctypes

import numpy as np
from numpy.typing import NDArray

from balance.kit.core.rows import Row

UNITS = 32
VECTOR_BYTES = 4 * UNITS
Vector = NDArray[np.float32]


def zeros() -> Vector:
    return np.zeros(UNITS, np.float32)


def vector_at(address: int) -> Vector:
    return np.frombuffer(ctypes.string_at(address, VECTOR_BYTES), np.float32)


def store_vector(address: int, vector: Vector) -> None:
    ctypes.memmove(address, vector.tobytes(), VECTOR_BYTES)


def plus(vector: Vector, other: Vector, times: float) -> Vector:
    return vector + other * np.float32(times)


def where_positive(vector: Vector, gate: Vector) -> Vector:
    """The vector, with 0 wherever the gate is not above 0."""
    return np.where(gate > 0, vector, np.float32(0))


def dot(vector: Vector, other: Vector) -> float:
    terms = vector * other
    while half := len(terms) // 2:
        terms = terms[:half] + terms[half:]
    return float(terms[0])


def unpack(vector: Vector, numbers: Row[float]) -> int:
    """Writes it into a row. Returns the set of places that are not 0."""
    for unit, number in enumerate(vector.tolist()):
        numbers[unit] = number
    return sum(1 << unit for unit in np.flatnonzero(vector).tolist())
