"""Ratings from head-to-head shares, and the patterns that one rating cannot show."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from balance.analysis.intervals import Estimate, Z
from balance.analysis.verdicts import Verdict, judge

Shares = Mapping[tuple[str, str], Estimate]
"""The first's share against the second, for every ordered pair. Pairs are independent."""
_ELO = 400 / math.log(10)


def ratings(names: Sequence[str], shares: Shares) -> dict[str, Estimate]:
    """On the Elo scale, averaging 0: the least-squares fit to the log-odds of a full round robin."""
    found = {}
    for name in names:
        odds, variances, deals = [], [], []
        for share in (shares[name, other] for other in names if other != name):
            # Half a win each way keeps a clean sweep finite.
            rate = ((share.value or 0) * share.n + 0.5) / (share.n + 1)
            odds.append(math.log(rate / (1 - rate)))
            variances.append(((share.error or 0) / (rate * (1 - rate))) ** 2)
            deals.append(share.n)
        value, error = (
            _ELO * sum(odds) / len(names),
            _ELO * float(np.sqrt(sum(variances))) / len(names),
        )
        found[name] = Estimate(value, value - Z * error, value + Z * error, min(deals), error)
    return found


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
