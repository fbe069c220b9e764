"""`balance.check`."""

from pathlib import Path
from typing import Any

from balance.api.call import as_scenario_keys
from balance.api.runner import driving, take_runner
from balance.studies.check.result import Checked
from balance.studies.check.run import Checker, scenario_files
from balance.studies.common.progress import Progress


def check(
    *scenarios: str | Path, update: bool = False, progress: Progress | None = None, **options: Any
) -> Checked:
    """Hold scenarios, or folders of them, against their baselines. `update` rewrites those."""
    warm = take_runner(options)
    options = as_scenario_keys(options)
    checkers = [Checker(path, options, update) for path in scenario_files(scenarios)]
    with driving(checkers[0].scenario, warm, progress) as driver:
        checked = Checked([checker.run(driver) for checker in checkers])
    checked.warnings[:0] = [each for each in driver.warnings if each not in checked.warnings]
    checked.games_spent = driver.games_spent
    return checked
