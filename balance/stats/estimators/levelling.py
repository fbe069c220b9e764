"""Chooses one option for each card, so that peers come out as even as the limits allow."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array, eye_array, hstack

from balance.stats.estimators.moments import Array

_ANCHORING = 0.5
"""Moving the average costs this share of what it would to have every card as far from it."""
_MOST_NODES = 200
_MOST_SHIFTS = 6
_STANDARD_OUTPUT = 1
_SCALE = 1e4
"""The solver's tolerances suit squared percentage points."""


class Level(NamedTuple):
    """One figure of one set of peers, by option. An option of another card has a weight of 0."""

    worth: Array
    weights: Array
    anchor: float | None
    """Their average today, since cards that are all made useless would also be even. With none,
    they are held to 0 and not to their average."""


class Limit(NamedTuple):
    """The sum of the chosen options' effects should lie from `low` to `high`."""

    effects: Array
    low: float
    high: float
    penalty: float
    """For straying beyond them by half their width."""


@contextmanager
def _hushed() -> Iterator[None]:
    """The solver now and then prints a trace from C, which would land in the JSON."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        kept = os.dup(_STANDARD_OUTPUT)
        os.dup2(nowhere.fileno(), _STANDARD_OUTPUT)
        try:
            yield
        finally:
            os.dup2(kept, _STANDARD_OUTPUT)
            os.close(kept)


@dataclass(frozen=True)
class Choice:
    """Arrays are by option."""

    card: Array
    charges: Array
    edits: Array
    most_edits: float
    levels: list[list[Level]]
    """By set of peers."""
    limits: list[Limit]

    def unevenness(self, chosen: Array) -> float:
        levels = [level for peers in self.levels for level in peers]
        return float(self._squares([_mean(level, chosen) for level in levels])[chosen].sum())

    def overstep(self, chosen: Array) -> float:
        """The penalties for it."""
        return sum(
            penalty
            * max(low - (total := effects[chosen].sum()), total - high, 0)
            * 2
            / (high - low)
            for effects, low, high, penalty in self.limits
        )

    def cost(self, chosen: Array) -> float:
        levels = (level for peers in self.levels for level in peers)
        drift = sum(
            e.weights[chosen].sum() * (_mean(e, chosen) - (e.anchor or 0)) ** 2 for e in levels
        )
        charged = self.charges[chosen].sum() + self.overstep(chosen) + _ANCHORING * drift
        return float(self.unevenness(chosen) + charged)

    def _squares(self, means: list[float]) -> Array:
        levels = [level for peers in self.levels for level in peers]
        parts = (w * (worth - mean) ** 2 for (worth, w, _), mean in zip(levels, means, strict=True))
        return np.asarray(sum(parts, np.zeros(len(self.card))))

    def _solve(self, means: list[float]) -> Array | None:
        """The best options if the peers' averages were these."""
        options, slack = len(self.card), len(self.limits)
        one_each = csr_array((np.ones(options), (self.card, np.arange(options))))
        one_each.resize(one_each.shape[0], options + slack)
        rows = [
            LinearConstraint(one_each, 1, 1),
            LinearConstraint(np.append(self.edits, np.zeros(slack)), 0, self.most_edits),
        ]
        if slack:
            halves = np.array([(high - low) / 2 for _, low, high, _ in self.limits])
            effects = csr_array(np.array([each.effects for each in self.limits]) / halves[:, None])
            lows, highs = np.array([each[1:3] for each in self.limits]).T / halves
            rows.append(LinearConstraint(hstack([effects, eye_array(slack)]), lows, np.inf))
            rows.append(LinearConstraint(hstack([effects, -eye_array(slack)]), -np.inf, highs))
        costs = np.append(
            self._squares(means) + self.charges, [each.penalty for each in self.limits]
        )
        is_option = np.arange(options + slack) < options
        # A limit on nodes, and not on time, gives every machine the same answer.
        with _hushed():
            found = milp(
                _SCALE * costs,
                constraints=rows,
                integrality=is_option,
                bounds=Bounds(0, np.where(is_option, 1, np.inf)),
                options={"node_limit": _MOST_NODES, "mip_rel_gap": 0.005},
            )
        return None if found.x is None else np.flatnonzero(found.x[:options] > 0.5)

    def _settled(self, means: list[float]) -> list[Array]:
        """Choose for these averages, and again for the averages that this gives."""
        tried: list[Array] = []
        while len(tried) < _MOST_SHIFTS and (chosen := self._solve(means)) is not None:
            if any(np.array_equal(chosen, each) for each in tried):
                break
            tried.append(chosen)
            means = self._means(chosen, -1, 0)
        return tried

    def best(self, start: Array) -> Array:
        """Whole numbers make some averages far easier to meet than others, so several are tried."""
        best = min([start, *self._settled(self._means(start, -1, 0))], key=self.cost)
        for peers in range(len(self.levels)):
            for shift in (-1, -0.5, 0.5, 1):
                best = min([best, *self._settled(self._means(best, peers, shift))], key=self.cost)
        return best

    def _means(self, chosen: Array, shifted: int, shift: float) -> list[float]:
        """The averages to aim at. One set of peers' are moved by some of their options' spread."""
        return [
            (1 - _ANCHORING) * _mean(level, chosen)
            + _ANCHORING * level.anchor
            + (number == shifted) * shift * level.worth[level.weights > 0].std() / 2
            if level.anchor is not None
            else 0.0
            for number, peers in enumerate(self.levels)
            for level in peers
        ]


def _mean(level: Level, chosen: Array) -> float:
    if level.anchor is None:
        return 0.0
    return float(np.average(level.worth[chosen], weights=level.weights[chosen]))
