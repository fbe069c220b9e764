"""What `balance.check` returns."""

import time

from balance.report.answer import Answer
from balance.stats.estimators.drift import Outcome
from balance.studies.check import for_ci, page
from balance.studies.check.run import Check


class Checked(Answer):
    """The outcome of `check`."""

    def __init__(self, checks: list[Check]) -> None:
        name = f"check-{time.strftime('%Y%m%d-%H%M%S')}"
        super().__init__(page.check_document(checks), lambda: page.check_json(checks), name)
        self._checks = checks
        self.verdict: Outcome = page.overall(checks)

    def junit(self) -> str:
        return for_ci.junit_xml(self._checks)

    def markdown(self) -> str:
        return for_ci.markdown(self._checks)

    def __repr__(self) -> str:
        return page.check_text(self._checks)
