"""A verdict keeps its error rate however long one watches."""

import numpy as np

from balance.report.sections.comparisons import Difference
from balance.runs.storage.blocks import bounds
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.sizes import SIZE_THAT_MATTERS, Verdict

RUNS, DEALS = 2000, 100_000


class _Cell:
    unit = 1


def share_of_runs_with_a_verdict(looks):
    """The true change lies just on the line, so every verdict is a false one."""
    stops = np.array([stop for _, stop in bounds(DEALS)])
    steps = np.random.default_rng(0).normal(
        0, np.sqrt(np.diff(stops, prepend=0)), (RUNS, len(stops))
    )
    changes, wrong = SIZE_THAT_MATTERS + steps.cumsum(axis=1) / stops / 2, 0
    for run in changes:
        figures = (
            {"x": Estimate(c, n=n, error=0.5 / n**0.5)} for c, n in zip(run, stops, strict=True)
        )
        seen = (
            Difference("", "", each, 1, (_Cell, _Cell), looks).judged("x", 1) for each in figures
        )
        wrong += any(each.verdict is not Verdict.UNSETTLED for each in seen)
    return wrong / RUNS


def test_allowing_for_every_look_keeps_false_verdicts_under_one_in_twenty():
    most = 0.05 + 3 * (0.05 * 0.95 / RUNS) ** 0.5
    assert (
        share_of_runs_with_a_verdict(len([*bounds(DEALS)])) < most < share_of_runs_with_a_verdict(1)
    )
