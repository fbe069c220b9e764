"""Ratings from head-to-head shares, and the patterns that one rating cannot show."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from balance.analysis.intervals import Estimate, Z
from balance.analysis.verdicts import Verdict, judge

Shares = Mapping[tuple[str, str], Estimate]
"""The first's share against the second, for every ordered pair. Pairs are independent."""
_NEWTON_STEPS = 60
_ELO = 400 / math.log(10)


def ratings(names: Sequence[str], shares: Shares) -> dict[str, Estimate]:
    """Bradley and Terry's strengths (1952) on the Elo scale, averaging 0, with sandwich errors."""
    pairs = list(itertools.combinations(names, 2))
    design = np.array([[(name == a) - (name == b) for name in names] for a, b in pairs], float)
    deals = np.array([shares[pair].n for pair in pairs])
    # Half a win each way keeps a clean sweep finite.
    seen = (np.array([shares[pair].value or 0 for pair in pairs]) * deals + 0.5) / (deals + 1)
    strengths = np.zeros(len(names))
    for _ in range(_NEWTON_STEPS):
        fitted = 1 / (1 + np.exp(-design @ strengths))
        response = np.linalg.pinv((design.T * fitted * (1 - fitted)) @ design, 1e-12) @ design.T
        strengths += (response @ (seen - fitted)).clip(-1, 1)
    values = _ELO * (strengths - strengths.mean())
    errors = _ELO * np.sqrt(response**2 @ [(shares[pair].error or 0) ** 2 for pair in pairs])
    return {
        name: Estimate(value, value - Z * error, value + Z * error, int(deals.min()), error)
        for name, value, error in zip(names, values.tolist(), errors.tolist(), strict=True)
    }


def clear_wins(shares: Shares) -> set[tuple[str, str]]:
    return {
        pair
        for pair, share in shares.items()
        if (share.value or 0) > 0.5
        and judge(share.shifted(-0.5), len(shares) // 2).verdict is Verdict.MATTERS
    }


def dominant(names: Sequence[str], shares: Shares) -> str | None:
    """The one that clearly beats every other."""
    wins = clear_wins(shares)
    return next((a for a in names if all((a, b) in wins for b in names if b != a)), None)


def cycles(names: Sequence[str], shares: Shares) -> list[tuple[str, ...]]:
    """Triples in which each clearly beats the next, and the last the first."""
    wins = clear_wins(shares)
    return [
        (a, b, c)
        for a, b, c in itertools.permutations(names, 3)
        if a < min(b, c) and {(a, b), (b, c), (c, a)} <= wins
    ]
