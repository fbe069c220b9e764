"""`round(number, digits)` as Python has it. Numba's takes 0.005 for a tie, which it is not."""

import math

_SPLITTER = 2.0**27 + 1
_MOST_DIGITS = 22
"""Powers of ten are exact up to here."""


def rounded(number: float, digits: int) -> float:
    if not math.isfinite(number):
        return number
    scale = 10.0 ** abs(digits)
    scaled = number * scale if digits >= 0 else number / scale
    if abs(digits) > _MOST_DIGITS or 2.0**52 <= abs(scaled) < 2.0**55:
        raise OverflowError
    if abs(scaled) >= 2.0**55:
        return number
    whole = float(round(scaled))
    if abs(scaled - whole) == 0.5:
        # What the scaling rounded away, by Dekker's exact product (1971).
        factor = number if digits >= 0 else scaled
        high = factor * _SPLITTER - (factor * _SPLITTER - factor)
        top = scale * _SPLITTER - (scale * _SPLITTER - scale)
        low, bottom, product = factor - high, scale - top, factor * scale
        lost = ((high * top - product) + high * bottom + low * top) + low * bottom
        excess = lost if digits >= 0 else (number - product) - lost
        whole = scaled + math.copysign(0.5, excess) if excess else whole
    return whole / scale if digits >= 0 else whole * scale
