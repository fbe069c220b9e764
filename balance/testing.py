"""For a designer's own test suite."""

from pathlib import Path
from typing import Any

from balance.api.check import check
from balance.stats.estimators.drift import Outcome

__all__ = ["assert_balanced"]


def assert_balanced(*scenarios: str | Path, **options: Any) -> None:
    """Fail, with the explanation that `balance check` prints, unless every scenario passes."""
    __tracebackhide__ = True
    checked = check(*scenarios, **options)
    if checked.verdict is not Outcome.PASS:
        raise AssertionError(repr(checked))
