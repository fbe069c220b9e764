"""Sets of numbers from 0 to 62, kept one bit each. `compiler.bitsets` has the compiled forms."""

from collections.abc import Iterator

SET_ROOM = 63


def lowest_bit(bits: int) -> int:
    """The least member of a set. 64 if it is empty."""
    return (bits & -bits).bit_length() - 1 if bits else 64


def bit_count(bits: int) -> int:
    """How many members a set has."""
    return (bits & (1 << 64) - 1).bit_count()


def nth_bit(bits: int, nth: int) -> int:
    """The member that has `nth` others below it."""
    for _ in range(nth):
        bits &= bits - 1
    return lowest_bit(bits)


def each_bit(bits: int) -> Iterator[int]:
    """The members of a set, least first."""
    return (member for member in range(64) if bits >> member & 1)
