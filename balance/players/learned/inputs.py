"""The network's inputs, as a list.

An input is one whole number: a size in its upper half, and in its lower half the row of weights
that the size multiplies. Each function here adds to the `count` inputs so far, and returns the new
count. One of size 0 is written but not counted, so that the processor has no branch to guess.
"""

from collections.abc import Iterable

from balance.kit.core.primitives import floats_at, ints_at, rarely
from balance.kit.core.rows import Row

ONE = 1024
"""The size that stands for 1."""
SIZE_SHIFT, ROW_MASK = 32, (1 << 32) - 1
MAX_INPUTS = 4096
LARGEST = 16.0 * ONE
CENTRE, SCALE, LIMIT, FIRST_READY, SCALE_WIDTH = 0, 1, 2, 3, 136
"""What `scales` holds for each row. The inputs for small whole numbers lie ready."""
LEAST_READY, READY = -4, SCALE_WIDTH - FIRST_READY


def _add(inputs: Row[int], count: int, entry: int) -> int:
    inputs[count] = entry
    return count + (entry >> SIZE_SHIFT != 0)


def add_input(inputs: Row[int], count: int, row: int, size: float, limit: float = LARGEST) -> int:
    above = size if size > -limit else -limit
    whole = int(above if above < limit else limit)
    return _add(inputs, count, whole << SIZE_SHIFT | row)


def add_number(inputs: Row[int], count: int, row: int, value: float, scales: int) -> int:
    """As its distance from its usual value. `scales` is an address, since every row has some."""
    address = scales + 8 * SCALE_WIDTH * row
    if rarely(not (LEAST_READY <= value < LEAST_READY + READY and value == int(value))):
        own = floats_at(address, FIRST_READY)
        return add_input(inputs, count, row, (value - own[CENTRE]) * own[SCALE], own[LIMIT])
    return _add(
        inputs, count, ints_at(address, SCALE_WIDTH)[FIRST_READY - LEAST_READY + int(value)]
    )


def add_choice(inputs: Row[int], count: int, row: int, value: int, width: int) -> int:
    """With a row for each value."""
    inputs[count] = ONE << SIZE_SHIFT | row + value
    return count + ((value >= 0) & (value < width))


def add_choices(inputs: Row[int], count: int, row: int, values: Iterable[int], width: int) -> int:
    for value in values:
        count = add_choice(inputs, count, row, value, width)
    return count


def add_card(inputs: Row[int], count: int, row: int, card: int, cards: int, size: float) -> int:
    """Numbers that are on no sheet share the row of card 0."""
    own = card if 0 < card <= cards else 0
    return add_input(inputs, count, row + own, size * ONE * (card > 0))


def add_cards(
    inputs: Row[int], count: int, row: int, pile: Row[int], cards: int, size: float
) -> int:
    """One input for each card. Adding up copies first would cost more than it saves."""
    each = int(size * ONE) << SIZE_SHIFT
    for card in pile:
        inputs[count] = each * (card > 0) | row + (card if 0 < card <= cards else 0)
        count += 1
    return count
