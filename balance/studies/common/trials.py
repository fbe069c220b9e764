"""For studies that search: trials of a change on scratch deals, and the best on fresh ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from balance.runs.plan import Plan
from balance.runs.planning import MAX_CELLS, Combination, combinations_of
from balance.runs.scenario import Variant
from balance.runs.storage.manifest import CardExperiment
from balance.runs.storage.memory_store import MemoryStore
from balance.stats.metrics.results import CellResult, Results
from balance.studies.common.driver import Driver
from balance.studies.common.study import Request, Result

SCRATCH_SEEDS = 1 << 40
"""A search plays seeds this far past the one given, which is kept for its confirmation."""
_SEEDS_A_RUN = 1 << 44
"""Beyond the offsets of its cells."""
_USUAL_SEARCH, _CATCH_UPS_A_SEARCH = 6_000_000, 3
"""Its games; and as much practice again goes to each side of its confirmation."""


@dataclass(frozen=True)
class Trial:
    deals: int
    edits: Mapping[str, Any] = field(default_factory=dict)
    """As `--set` takes them."""
    name: str | None = None
    lineup: list[str] | None = None
    varied: Mapping[str, Any] = field(default_factory=dict)
    picked: Sequence[int] = ()
    valued: Sequence[int] = ()
    studied: Sequence[int] = ()
    skipped: Sequence[CardExperiment] = ()
    pairs: Sequence[tuple[int, int]] = ()
    priced_by: Sequence[int] = ()
    """The steps of the handicap."""

    def applied_to(self, setup: Combination) -> Combination:
        players, name, variant, varied = setup
        changed = Variant(
            set=variant.set | dict(self.edits),
            cards=variant.cards,
            strategies=self.lineup or variant.strategies,
        )
        kept = {key: value for key, value in varied.items() if key not in self.edits}
        return players, self.name or name, changed, kept | dict(self.varied)


class Trials:
    """Each is played in every one of `setups`, which are the scenario's cells unless given."""

    def __init__(self, request: Request, setups: Sequence[Combination] = ()) -> None:
        self.setups = list(setups or combinations_of(request.scenario))
        self.request, self._runs = request, 0
        self._lent_by: Mapping[str, Any] = {}
        self._lender: Plan | None = None

    def move_to(self, edits: Mapping[str, Any]) -> None:
        """Later trials borrow players that have caught up with these edits."""
        self._lent_by, self._lender = edits, None

    def plan(self, trials: Sequence[Trial], seed_offset: int = 0) -> Plan:
        """On the same deals. With no offset, those are the deals that no search has seen."""
        scenario = self.request.scenario
        plan = self.request.plan(
            scenario.with_changes(seed=scenario.seed + seed_offset, precision=None),
            combinations=[trial.applied_to(setup) for trial in trials for setup in self.setups],
        )
        for cell in plan.manifest.cells:
            trial = trials[cell.cell // len(self.setups)]
            cell.picked, cell.studied = sorted(trial.picked), sorted(trial.studied)
            cell.skipped = [*trial.skipped]
            plan.value(cell.cell, trial.valued)
            cell.pairs, cell.handicap_steps = [*trial.pairs], [*trial.priced_by]
            plan.resize(cell.cell, trial.deals * cell.rotations)
        plan.lender = self._lending() if seed_offset and plan.learners else None
        return plan

    def scratch_plan(self, trials: Sequence[Trial]) -> Plan:
        """Each cell is on deals that nothing else has seen."""
        self._runs += 1
        offset = SCRATCH_SEEDS + _SEEDS_A_RUN * self._runs
        return self.plan(trials, offset).without_extras().on_separate_deals()

    def _lending(self) -> Plan:
        """As large as a search usually is, which sets how long its players catch up for."""
        games = (self.request.scenario.budget or _USUAL_SEARCH) // _CATCH_UPS_A_SEARCH
        trial = Trial(max(games // len(self.setups), 1), self._lent_by)
        self._lender = self._lender or self.plan([trial])
        return self._lender

    def play(
        self,
        driver: Driver,
        trials: Sequence[Trial],
        title: str,
        keep: Callable[[MemoryStore], None] = lambda _: None,
    ) -> list[list[CellResult]]:
        """By trial and setup, each on deals that nothing else has seen.

        `keep` is handed each store of games before it is filled.
        """
        width, cells = len(self.setups), []
        for first in range(0, len(trials), size := MAX_CELLS // width):
            plan = self.scratch_plan(trials[first : first + size])
            keep(store := MemoryStore(plan.manifest))
            cells += driver.run_in_memory(plan, title, store=store).cells
        return [cells[first : first + width] for first in range(0, len(cells), width)]


def confirm(driver: Driver, plan: Plan, result: Result, out: Path) -> Results:
    """The best of many noisy trials is flattered, so only these fresh deals are reported."""
    result.store_in(plan.manifest)
    return driver.run(plan, out, "Measuring on fresh deals")
