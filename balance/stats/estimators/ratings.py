"""Ratings from head-to-head shares, and the patterns that one rating cannot show."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.estimators.sizes import Judgement, Verdict, judge

Shares = Mapping[tuple[str, str], Estimate]
"""The first's share against the second, for every ordered pair. Pairs are independent."""
_NEWTON_STEPS = 60
_LEAST_SHARE, _FEWEST_WINS = 0.01, 5
_ELO = 400 / math.log(10)


def ratings(names: Sequence[str], shares: Shares) -> dict[str, Estimate]:
    """Bradley and Terry's strengths (1952) on the Elo scale, with sandwich errors.

    The anchors average 0. A winless entrant has no lower bound, and an unbeaten one no upper.
    """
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
    anchors = np.isin(list(names), _anchors(names, shares))
    values = _ELO * (strengths - strengths[anchors].mean())
    variances = [_error(shares[pair]) ** 2 for pair in pairs]
    errors = _ELO * np.sqrt((response - response[anchors].mean(axis=0)) ** 2 @ variances)
    rated = {}
    for name, value, error in zip(names, values.tolist(), errors.tolist(), strict=True):
        own = [shares[name, other].value or 0 for other in names if other != name]
        low = value - Z * error if max(own) > 0 else None
        high = value + Z * error if min(own) < 1 else None
        rated[name] = Estimate(value, low, high, int(deals.min()), error)
    return rated


def _error(share: Estimate) -> float:
    """One game has no standard error, and is given the largest that a share can have."""
    return 0.5 if share.error is None else share.error


def _anchors(names: Sequence[str], shares: Shares) -> list[str]:
    """The largest, then strongest, set linked by matches that both sides sometimes win.

    How far off a winless entrant lies is unknown, so an average that counted it would be too.
    """

    def is_measured(share: Estimate) -> bool:
        rarer = min(share.value or 0, 1 - (share.value or 0))
        return rarer >= _LEAST_SHARE and rarer * share.n >= _FEWEST_WINS

    linked = {name: {name} for name in names}
    for first, second in itertools.combinations(names, 2):
        if is_measured(shares[first, second]):
            both = linked[first] | linked[second]
            linked |= dict.fromkeys(both, both)
    wins = {a: sum(shares[a, b].value or 0 for b in names if b != a) for a in names}
    largest = list(
        max(linked.values(), key=lambda each: (len(each), max(map(wins.__getitem__, each))))
    )
    return largest if len(largest) > 1 else list(names)


def _judged(shares: Shares) -> dict[tuple[str, str], Judgement]:
    return {pair: judge(share.shifted(-0.5), len(shares) // 2) for pair, share in shares.items()}


def unsettled(shares: Shares) -> dict[tuple[str, str], Judgement]:
    return {k: each for k, each in _judged(shares).items() if each.verdict is Verdict.UNSETTLED}


def _wins(shares: Shares, possible: bool) -> set[tuple[str, str]]:
    """The clear wins, and if `possible` also those that more games might show."""
    clear = {
        pair
        for pair, each in _judged(shares).items()
        if each.verdict is Verdict.MATTERS and (shares[pair].value or 0) > 0.5
    }
    return clear | set(unsettled(shares) if possible else ())


def dominant(names: Sequence[str], shares: Shares, *, possible: bool = False) -> str | None:
    """The one that clearly beats every other, or if `possible` the first that still might."""
    wins = _wins(shares, possible)
    return next((a for a in names if all((a, b) in wins for b in names if b != a)), None)


def cycles(
    names: Sequence[str], shares: Shares, *, possible: bool = False
) -> list[tuple[str, ...]]:
    """Triples in which each clearly beats the next, and the last the first."""
    wins = _wins(shares, possible)
    return [
        (a, b, c)
        for a, b, c in itertools.permutations(names, 3)
        if a < min(b, c) and {(a, b), (b, c), (c, a)} <= wins
    ]
