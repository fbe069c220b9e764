"""Whether an effect is large enough to matter, which is not the same as being significant."""

import math
from dataclasses import dataclass
from enum import StrEnum

from balance.stats.estimators.intervals import Estimate, normal_quantile

SIZE_THAT_MATTERS = 0.01
FEWEST_DEALS = 30
"""Below this, normal theory is too rough to support any verdict."""


class Verdict(StrEnum):
    MATTERS = "matters"
    NEGLIGIBLE = "negligible"
    UNSETTLED = "not enough games"


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    more_deals: int | None = None
    """About how many more would settle it, if the estimate held. None if that cannot be told."""


def _rounded_up(count: float) -> int:
    unit = 10 ** max(int(math.log10(count)) - 1, 0)
    return int(math.ceil(count / unit) * unit)


def judge(effect: Estimate, table_size: int = 1, size: float = SIZE_THAT_MATTERS) -> Judgement:
    """Compare an effect's interval, widened for the number of verdicts beside it, with ±`size`."""
    if effect.value is None or effect.error is None:
        return Judgement(Verdict.UNSETTLED)
    reach, gap = normal_quantile(table_size) * effect.error, abs(effect.value) - size
    if abs(gap) > reach and effect.n >= FEWEST_DEALS:
        return Judgement(Verdict.MATTERS if gap > 0 else Verdict.NEGLIGIBLE)
    if abs(gap) < size / 100:
        return Judgement(Verdict.UNSETTLED)
    more = max(effect.n * ((reach / gap) ** 2 - 1), FEWEST_DEALS - effect.n, 1)
    return Judgement(Verdict.UNSETTLED, _rounded_up(more))


def deals_to_resolve(error: float, deals: int, table_size: int = 1) -> int:
    """In all, for a widened interval to reach no further than the size that matters."""
    reach = normal_quantile(table_size) * error
    return _rounded_up(max(deals * (reach / SIZE_THAT_MATTERS) ** 2, FEWEST_DEALS))
