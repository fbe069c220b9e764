"""The network's inputs, as a list that leaves out every 0.

An input is one whole number: a size in its upper half, and in its lower half the row of weights
that the size multiplies. Each function here adds to the `count` inputs so far, and returns the new
count.
"""

from collections.abc import Iterable

from balance.engine.primitives import uncleared
from balance.engine.rows import Row
from balance.engine.state import CARD_ROWS

ONE = 1024
"""The size that stands for 1."""
SIZE_SHIFT, ROW_MASK = 32, (1 << 32) - 1
MAX_INPUTS = 4096
LARGEST = 16.0 * ONE
CENTRE, SCALE, LIMIT, SCALE_WIDTH = 0, 1, 2, 3
"""What `scales` holds for each row."""


def add_input(inputs: Row[int], count: int, row: int, size: float, limit: float = LARGEST) -> int:
    above = size if size > -limit else -limit
    whole = int(above if above < limit else limit)
    inputs[count] = whole << SIZE_SHIFT | row
    return count + (whole != 0)


def add_number(inputs: Row[int], count: int, row: int, value: float, scales: Row[float]) -> int:
    """As its distance from its usual value, which therefore costs nothing."""
    at = SCALE_WIDTH * row
    size = (value - scales[at + CENTRE]) * scales[at + SCALE]
    return add_input(inputs, count, row, size, scales[at + LIMIT])


def add_choice(inputs: Row[int], count: int, row: int, value: int, width: int) -> int:
    """With a row for each value."""
    inputs[count] = ONE << SIZE_SHIFT | row + value
    return count + (0 <= value < width)


def add_choices(inputs: Row[int], count: int, row: int, values: Iterable[int], width: int) -> int:
    for value in values:
        count = add_choice(inputs, count, row, value, width)
    return count


def add_card(inputs: Row[int], count: int, row: int, card: int, cards: int, size: float) -> int:
    """Numbers that are on no sheet share the row of card 0."""
    own = card if card <= cards else 0
    return add_input(inputs, count, row + own, size * ONE * (card > 0))


def add_cards(
    inputs: Row[int], count: int, row: int, pile: Row[int], cards: int, size: float
) -> int:
    """One input for each different card."""
    copies = uncleared(CARD_ROWS)
    for card in pile:
        copies[card] = 0
    for card in pile:
        copies[card] += 1
    for card in pile:
        count = add_card(inputs, count, row, card, cards, size * copies[card])
        copies[card] = 0
    return count
