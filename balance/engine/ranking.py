"""Standings with tie-breaks."""

_SPAN = float(1 << 20)


def ranked_by(first: int, second: int, third: int = 0) -> float:
    """A standing that compares `first`, then `second`, then `third`.

    It is exact while `first` is within 8,000 of 0 and the tie-breaks are from 0 to 1,000,000.
    """
    return (first * _SPAN + second) * _SPAN + third
