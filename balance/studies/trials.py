"""Scratch runs of edited decks, for studies that search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from balance.runs.memory_store import MemoryStore
from balance.runs.planning import MAX_CELLS, Combination, Plan, make_plan
from balance.runs.results import CellResult
from balance.runs.running import PlanRunner
from balance.runs.scenario import Scenario
from balance.studies.tune import FRESH_SEEDS

_SEEDS_A_RUN = 1 << 44
"""Beyond the offsets of its cells."""


@dataclass(frozen=True)
class Trial:
    edits: Mapping[str, int]
    deals: int
    picked: Sequence[int] = ()
    studied: Sequence[int] = ()
    pairs: Sequence[tuple[int, int]] = ()
    priced_by: Sequence[int] = ()
    """The steps of the handicap."""


@dataclass
class Trials:
    """Each is played at every one of `tables`, on deals that nothing else has seen."""

    scenario: Scenario
    tables: Sequence[Combination]
    _runs: int = field(default=0, init=False)

    def plan(self, trials: Sequence[Trial]) -> Plan:
        seed = self.scenario.seed + FRESH_SEEDS + _SEEDS_A_RUN * self._runs
        cells = [
            (players, name, variant, {**varied, **trial.edits})
            for trial in trials
            for players, name, variant, varied in self.tables
        ]
        scenario = self.scenario.with_changes(seed=seed, precision=None, price=False)
        plan = make_plan(scenario, combinations=cells).without_extras().on_separate_deals()
        for cell in plan.manifest.cells:
            trial = trials[cell.cell // len(self.tables)]
            cell.picked, cell.studied = sorted(trial.picked), sorted(trial.studied)
            cell.pairs, cell.handicap_steps = [*trial.pairs], [*trial.priced_by]
            plan.resize(cell.cell, trial.deals * cell.rotations)
        return plan

    def play(
        self,
        runner: PlanRunner,
        trials: Sequence[Trial],
        title: str,
        stores: list[MemoryStore] | None = None,
    ) -> list[list[CellResult]]:
        """By trial and table. The games go into `stores`, for a study that may want them."""
        width, cells = len(self.tables), []
        for first in range(0, len(trials), size := MAX_CELLS // width):
            self._runs += 1
            store = MemoryStore((plan := self.plan(trials[first : first + size])).manifest)
            if stores is not None:
                stores.append(store)
            cells += runner.run_in_memory(plan, title, store=store).cells
        return [cells[first : first + width] for first in range(0, len(cells), width)]
