"""Standings with tie-breaks."""

_SPAN = float(1 << 20)
_MOST = 1_000_000


def ranked_by(first: int, second: int, third: int = 0) -> float:
    """A standing that compares `first`, then `second`, then `third`.

    The tie-breaks go up to 1,000,000. With a `third`, `first` must be within 8,000 of 0.
    """
    if max(abs(second), abs(third)) > _MOST or abs(first) > (8000 if third else 8000 * _MOST):
        raise OverflowError(
            "ranked_by takes tie-breaks up to 1,000,000 and, with two of them, a first number "
            "up to 8,000"
        )
    return (first * _SPAN + second) * _SPAN + third
