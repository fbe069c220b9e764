"""What `balance suggest` found. Its run has the game as it is, and then each finalist."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from balance.runs.storage.manifest import CellInfo
from balance.stats.estimators.drift import Outcome, rule_on, worst
from balance.stats.estimators.intervals import Estimate, normal_quantile
from balance.stats.metrics.results import CellResult, Results
from balance.studies.common.goals import Goal
from balance.studies.common.study import Result, Studied

UNCHANGED = "as it is"
"""The variant with no edit."""


class Suggestions(Result):
    goals: list[Goal] = Field(min_length=1)
    tried: int
    candidates: dict[str, dict[str, Any]] = Field(min_length=1)
    """By name, the changes as `--set` takes them."""

    def fits(self, cells: Sequence[CellInfo]) -> bool:
        widths = Counter(cell.variant for cell in cells)
        width = widths[UNCHANGED]
        is_whole = [*widths.items()] == [(name, width) for name in (UNCHANGED, *self.candidates)]
        return is_whole and all(goal.fits(width) for goal in self.goals)


def scenario_file(run: Path, number: int) -> Path:
    return run / f"suggestion-{number}.toml"


def cells_of(results: Results, name: str) -> list[CellResult]:
    return [cell for cell in results.cells if cell.info.variant == name]


def figures_for(results: Results, name: str, goals: Sequence[Goal]) -> list[tuple[Goal, Estimate]]:
    cells = cells_of(results, name)
    return [(goal, cells[goal.cell][goal.figure]) for goal in goals]


def outcome_of(
    results: Studied[Suggestions], name: str
) -> tuple[Outcome, list[tuple[Goal, Estimate]]]:
    """Whether a candidate meets every goal on the fresh deals, and its figures."""
    found = figures_for(results, name, results.found.goals)
    z = normal_quantile(len(results.found.candidates) + 1)
    rulings = [rule_on(g.gate(results.kind_of(g.figure)), figure, z) for g, figure in found]
    return worst([each.outcome for each in rulings]), found
