"""The sequential test behind `balance check`: look, judge, and play on only if unsure."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from balance.stats.estimators.intervals import Estimate, normal_quantile
from balance.stats.estimators.sizes import FEWEST_DEALS

ALPHA = 0.01
"""The chance, over all looks, figures and cells, that any interval misses its truth."""
_GAMES_A_SQUARED_RATIO = 160
_FIRST_LOOK_SHARE = 32
_FEWEST_DEALS = 200


class Outcome(StrEnum):
    PASS = "pass"
    INCONCLUSIVE = "inconclusive"
    FAIL = "fail"


def worst(outcomes: list[Outcome]) -> Outcome:
    return max(outcomes, key=list(Outcome).index)


@dataclass(frozen=True)
class Gate:
    """Now minus `before` must lie from `low` to `high`. With no `before`, now itself must."""

    low: float
    high: float
    before: Estimate | None = None
    is_rate: bool = False
    """Whether what is judged cannot leave 0 to 1, so that a bound at either end can be met."""


@dataclass(frozen=True)
class Ruling:
    outcome: Outcome
    now: Estimate
    judged: Estimate
    """What was held against the gate, with the widened interval that was used."""


def deals_needed(spread: float, tolerance: float) -> int:
    """For a baseline or a last look: 400,000 for an even chance at a tolerance of 0.01."""
    return max(math.ceil(_GAMES_A_SQUARED_RATIO * (spread / tolerance) ** 2), _FEWEST_DEALS)


def looks(needed: int, budget: int) -> list[int]:
    """The deals at each look: doubling from a thirty-second of what is needed, up to the budget."""
    sizes = [max(min(needed, budget) // _FIRST_LOOK_SHARE, min(_FEWEST_DEALS, budget))]
    while sizes[-1] < budget:
        sizes.append(budget if 2.2 * sizes[-1] > budget else 2 * sizes[-1])
    return sizes


def rule_on(gate: Gate, now: Estimate, z: float) -> Ruling:
    before = gate.before or Estimate(0, error=0)
    if now.value is None or now.error is None or before.value is None or before.error is None:
        return Ruling(Outcome.INCONCLUSIVE, now, Estimate(None))
    value, error = now.value - before.value, math.hypot(now.error, before.error)
    low, high = value - z * error, value + z * error
    if gate.is_rate:
        low, high = max(low, 0), min(high, 1)
    outcome = Outcome.PASS if gate.low <= low and high <= gate.high else Outcome.INCONCLUSIVE
    if high < gate.low or low > gate.high:
        outcome = Outcome.FAIL
    if now.n < FEWEST_DEALS:
        outcome = Outcome.INCONCLUSIVE
    return Ruling(outcome, now, Estimate(value, low, high, now.n, error))


class SequentialTest:
    """A gate that has passed or failed stays so. Bonferroni covers every look at every gate."""

    def __init__(self, gates: Mapping[Hashable, Gate], most_looks: int) -> None:
        self.gates = gates
        self.rulings: dict[Hashable, Ruling] = {}
        self._z = normal_quantile(most_looks * len(gates), ALPHA)

    @property
    def open(self) -> list[Hashable]:
        settled = {
            key for key, each in self.rulings.items() if each.outcome != Outcome.INCONCLUSIVE
        }
        return [key for key in self.gates if key not in settled]

    def look(self, figures: Mapping[Hashable, Estimate]) -> None:
        for key in self.open:
            self.rulings[key] = rule_on(self.gates[key], figures[key], self._z)

    @property
    def outcome(self) -> Outcome:
        return worst([each.outcome for each in self.rulings.values()])
