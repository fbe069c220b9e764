"""The network itself. All its weights are rows of one matrix.

The position's inputs feed one layer, once a choice. That and a move's own inputs feed a second
layer, from which the move's rating is read. While it learns, a critic beside the second layer
guesses how the game will end.
"""

from balance.kit.core.bitsets import lowest_bit
from balance.kit.core.primitives import scratch_floats
from balance.kit.core.rows import Row
from balance.kit.core.vectors import (
    UNITS,
    VECTOR_BYTES,
    Vector,
    dot,
    plus,
    unpack,
    vector_at,
    where_positive,
    zeros,
)
from balance.players.learned.inputs import ONE, ROW_MASK, SIZE_SHIFT

TO_MOVES, TO_CRITIC = 0, UNITS
"""Each is a row for every unit of the first layer."""
POSITION_BIAS, CRITIC_BIAS, CRITIC_READOUT, READOUT = range(2 * UNITS, 2 * UNITS + 4)
BASE_INPUTS, BASE_INPUT_COUNT = READOUT + 1, 4
FIRST_KIND = BASE_INPUTS + BASE_INPUT_COUNT
"""Each kind of move has a bias, and then a readout that is added to the shared one."""


def row_of(weights: int, row: int) -> Vector:
    return vector_at(weights + VECTOR_BYTES * row)


def active(start: Vector, weights: int, inputs: Row[int], count: int) -> Vector:
    """A layer's units, given what they hold before these inputs."""
    for index in range(count):
        entry = inputs[index]
        start = plus(start, row_of(weights, entry & ROW_MASK), (entry >> SIZE_SHIFT) * (1 / ONE))
    return where_positive(start, start)


def through(units: Vector, weights: int, first_row: int) -> Vector:
    """The product with the square of rows that starts at `first_row`."""
    numbers, total = scratch_floats(UNITS), zeros()
    left = unpack(units, numbers)
    while left:
        unit = lowest_bit(left)
        total = plus(total, row_of(weights, first_row + unit), numbers[unit])
        left ^= 1 << unit
    return total


def position_units(weights: int, inputs: Row[int], count: int) -> Vector:
    return active(row_of(weights, POSITION_BIAS), weights, inputs, count)


def move_units(weights: int, context: Vector, kind: int, inputs: Row[int], count: int) -> Vector:
    return active(
        plus(context, row_of(weights, FIRST_KIND + 2 * kind), 1.0), weights, inputs, count
    )


def readout_for(weights: int, kind: int) -> Vector:
    return plus(row_of(weights, READOUT), row_of(weights, FIRST_KIND + 2 * kind + 1), 1.0)


def critic_units(weights: int, position: Vector, inputs: Row[int], count: int) -> Vector:
    start = plus(through(position, weights, TO_CRITIC), row_of(weights, CRITIC_BIAS), 1.0)
    return active(start, weights, inputs, count)


def forecast(weights: int, critic: Vector) -> float:
    return dot(critic, row_of(weights, CRITIC_READOUT))
