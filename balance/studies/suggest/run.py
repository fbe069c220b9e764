"""Looks for the smallest edits that meet a scenario's goals, and measures them again afresh."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from balance.errors import BadInput
from balance.files import relative, write_output
from balance.plurals import counted
from balance.runs.plan import Plan, cut_short, too_small
from balance.runs.planning import MAX_CELLS
from balance.runs.storage.store import run_in
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Driver
from balance.studies.common.goals import Goal, add_studies_for, goals_of, spread_of
from balance.studies.common.stopping import on_stop
from balance.studies.common.study import Request, Study
from balance.studies.common.timing import by_the_clock
from balance.studies.common.trials import SCRATCH_SEEDS, Trial, Trials, confirm
from balance.studies.common.tunables import searched, with_whole_settings
from balance.studies.suggest.candidates import Candidate, edits_in, name_of, size_of
from balance.studies.suggest.page import proposed_settings, suggest_document, suggest_json
from balance.studies.suggest.result import UNCHANGED, Suggestions, figures_for, scenario_file

DEFAULT_BUDGET = 4_000_000
_PILOT_GAMES, _FEWEST_GAMES = 1024, 200
_FINALISTS, _BATCH = 4, 12
_SCREEN_ERRORS, _FINAL_FACTOR = 4, 5
"""Standard errors in a goal's half-width when screening; how much more the finalists play."""


class _Miss(NamedTuple):
    """How far a candidate lies from the goals."""

    whole: float
    beyond_luck: float


class Suggester:
    seconds: float | None = None

    def __init__(self, request: Request) -> None:
        scenario, place = request.scenario, request.place
        if not scenario.expect:
            raise BadInput(f"{place} has no [[expect]] table, so there is no goal to meet.")
        self.scenario = scenario.with_changes(precision=None)
        self.place, self.plan, self.trials = place, request.plan(self.scenario), Trials(request)
        self._misses: dict[Candidate, _Miss] = {}
        self.edits = edits_in(searched(self.plan, scenario.search, place))
        if not self.edits:
            raise BadInput(
                f"{place}, search: there is nothing to try. Give [search] a setting or a "
                "card.NAME.COLUMN, with other values than it has now."
            )
        self.width = len(self.plan.manifest.cells)
        self.rotations = max(cell.rotations for cell in self.plan.manifest.cells)
        self.a_deal = self._plan([()], 1).games_a_deal
        """The games that one deal of one candidate takes, in every cell and experiment."""
        measured = (_FINALISTS + 1) * self.a_deal * self._deals(scenario.n or 0)
        self.budget = scenario.budget or max(DEFAULT_BUDGET, 2 * measured)
        a_try = max(_FEWEST_GAMES * self.width, FEWEST_DEALS * self.a_deal)
        if self.budget < (least := 2 * a_try * (len(self.edits) + _FINALISTS)):
            raise too_small(self.budget, f"try {counted(len(self.edits), 'edit')}", least)
        self.left = self.budget
        if not any(self._refusal((edit,)) is None for edit in self.edits):
            refusal = self._refusal((self.edits[0],))
            raise BadInput(f"{place}, search: no edit is playable. {refusal}")

    @property
    def mix(self) -> list[tuple[Plan, float]]:
        return [(self.plan, 1)]

    def _refusal(self, candidate: Candidate) -> str | None:
        if varied := [edit.key for edit in candidate if edit.key in self.scenario.vary]:
            return f"{varied[0]} is both varied and searched. Keep one."
        try:
            self._plan([candidate], 1)
        except BadInput as refusal:
            return str(refusal)
        return None

    def _changes(self, candidate: Candidate) -> dict[str, Any]:
        return with_whole_settings(self.plan, {edit.key: edit.value for edit in candidate})

    def _deals(self, games: int) -> int:
        return -(-games // self.rotations)

    def _plan(self, candidates: Sequence[Candidate], deals: int, seed_offset: int = 0) -> Plan:
        trials = [
            Trial(deals, self._changes(each), name_of(each) or UNCHANGED) for each in candidates
        ]
        plan = self.trials.plan(trials, seed_offset)
        add_studies_for(plan, self.scenario)
        return plan

    def _play(
        self, driver: Driver, candidates: Sequence[Candidate], deals: int, title: str
    ) -> Results:
        plan = self._plan(candidates, deals, SCRATCH_SEEDS)
        # An edit may add experiments, such as those on a card that it brings into play.
        plan.fit(max(len(candidates) * deals * self.a_deal, plan.games_a_deal))
        self.left -= plan.games
        for cell in plan.manifest.cells:
            cell.reference_cell = None
        return driver.run_in_memory(plan, title)

    def _screen(
        self,
        driver: Driver,
        goals: list[Goal],
        deals: int,
        tries: int,
    ) -> None:
        """Small edits first, and several together only if no single one will do."""
        misses = self._misses
        layer: list[Candidate] = [(edit,) for edit in self.edits]
        batch_size = max(min(_BATCH, MAX_CELLS // self.width), 1)
        while layer and len(misses) < tries:
            playable = (each for each in layer if self._refusal(each) is None)
            while batch := list(islice(playable, min(batch_size, tries - len(misses)))):
                results = self._play(driver, batch, deals, f"Trying edits ({len(misses)} so far)")
                for candidate in batch:
                    found = figures_for(results, name_of(candidate), goals)
                    misses[candidate] = _Miss(
                        sum(g.miss(e) for g, e in found),
                        sum(_sure_miss(g, e) for g, e in found),
                    )
                if sum(miss.whole == 0 for miss in misses.values()) >= _FINALISTS:
                    return
            if any(miss.whole == 0 for miss in misses.values()):
                break
            layer = self._next_layer(misses, len(layer[0]))

    def _next_layer(self, misses: dict[Candidate, _Miss], edits: int) -> list[Candidate]:
        """Each candidate with one more edit, the most promising first."""
        longer: dict[str, tuple[float, Candidate]] = {}
        for candidate in (each for each in misses if len(each) == edits):
            for edit in (e for e in self.edits if all(e.key != made.key for made in candidate)):
                promise = misses[candidate].whole + misses.get((edit,), _Miss(0, 0)).whole
                longer.setdefault(name_of((*candidate, edit)), (promise, (*candidate, edit)))
        return [candidate for _, candidate in sorted(longer.values(), key=lambda each: each[0])]

    def __call__(self, driver: Driver, out: Path) -> Results:
        driver.progress.note(
            f"Playing up to {counted(self.budget, 'game')} of {self.plan.game.title}: half to try "
            f"{counted(len(self.edits), 'edit')}, and half to measure the best on fresh deals."
        )
        pilot_deals = min(self._deals(_PILOT_GAMES), self.budget // (10 * self.a_deal))
        pilot = self._play(driver, [()], pilot_deals, "Sizing the search")
        goals = list(goals_of(self.scenario, pilot.cells, self.place))
        wanted = max(self._deals(5 * _FEWEST_GAMES), *(_deals_to_screen(g, pilot) for g in goals))
        screening = (self.left - self.budget // 2) // self.a_deal
        deals = min(wanted, screening // min(2 * len(self.edits), 10 + len(self.edits)))
        with on_stop(lambda: _so_far(self._misses)):
            self._screen(driver, goals, deals, screening // deals)
        finalists = _finalists(self._misses)
        asked = self._deals(self.scenario.n or 0)
        room = self.left // (self.a_deal * (len(finalists) + 1))
        deals = min(asked or _FINAL_FACTOR * wanted, room)
        if deals < asked:
            driver.warn(cut_short("--n", self.budget, deals * self.rotations))
        plan = self._plan([(), *finalists], deals)
        plan.fit(self.left)
        candidates = {name_of(each): self._changes(each) for each in finalists}
        result = Suggestions(goals=goals, tried=len(self._misses), candidates=candidates)
        try:
            return confirm(driver, plan, result, out)
        finally:  # A partial run's report names them too.
            for number, each in enumerate(finalists if run_in(out) else (), 1):
                write_output(scenario_file(out, number), self._as_scenario(each, out), kind=None)

    def _as_scenario(self, candidate: Candidate, folder: Path) -> str:
        edited = self.scenario.with_changes(
            set=self.scenario.set | self._changes(candidate),
            search={},
            out=None,
            report=True,
            jobs=None,
            scheduler=None,
            budget=None,
            title=name_of(candidate),
        )

        def from_there(name: str) -> str:
            return relative(name, folder) if Path(name).exists() else name

        return tomlkit.dumps(edited.with_sheets(from_there).as_toml())


def _deals_to_screen(goal: Goal, pilot: Results) -> int:
    spread = spread_of(pilot.cells[goal.cell][goal.figure])
    return int((2 * _SCREEN_ERRORS * spread / (goal.high - goal.low)) ** 2)


def _finalists(misses: dict[Candidate, _Miss]) -> list[Candidate]:
    def rank(candidate: Candidate) -> tuple[float, bool, tuple[int, float], float]:
        miss = misses[candidate]
        return miss.beyond_luck, miss.whole > 0, size_of(candidate), miss.whole

    ranked = sorted(misses, key=rank)
    # A simpler edit that missed only by what luck explains deserves the longer look too.
    simpler = [c for c in misses if len(c) < len(ranked[0]) and not misses[c].beyond_luck]
    hopeful = sorted(simpler, key=lambda each: misses[each].whole)[:1]
    return sorted([*dict.fromkeys(hopeful + ranked)][:_FINALISTS], key=size_of)


def _so_far(misses: dict[Candidate, _Miss]) -> str:
    best = "; ".join(map(name_of, _finalists(misses))) if misses else ""
    return best and f"The best of {counted(len(misses), 'edit')} tried, not confirmed: {best}."


def _sure_miss(goal: Goal, figure: Estimate) -> float:
    low, high = figure.bounds
    return goal.miss(figure) if figure.value is None or high < goal.low or low > goal.high else 0.0


STUDY = Study(
    Suggestions,
    by_the_clock(Suggester),
    suggest_document,
    suggest_json,
    proposed_settings=proposed_settings,
)
