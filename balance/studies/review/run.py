"""`balance review`: plays every player count, and spends its time where a verdict is still open."""

import time
from pathlib import Path

from joblib import cpu_count

from balance.errors import BadInput, quoted
from balance.plurals import counted, plural
from balance.runs.cell_spec import LoadedCell
from balance.runs.storage.blocks import most_games
from balance.runs.storage.manifest import DETAIL_DEALS, CellInfo
from balance.runs.storage.memory_store import MemoryStore
from balance.stats.metrics.results import Results
from balance.stats.verdicts.evidence import why_uninformative
from balance.stats.verdicts.marks import Severity
from balance.studies.common.driver import Driver, StoppingRule
from balance.studies.common.progress import Progress
from balance.studies.common.stopping import on_stop
from balance.studies.common.stories import with_stories
from balance.studies.common.study import Request, Study
from balance.studies.review.fix_searches import write_search
from balance.studies.review.page import review_document, review_json
from balance.studies.review.plan import add_sources, plan_review
from balance.studies.review.result import (
    LOOKS,
    LUCK_CELL,
    PICKS_CELL,
    SKILL_CELL,
    Review,
    ReviewAssessment,
)
from balance.text import listed

DEFAULT_MINUTES, MOST_MINUTES = 3, 24 * 60
SIZES = (128, *(size << power for power in range(LOOKS // 2) for size in (256, 384)))[:LOOKS]
"""The deals that a cell may have. Each ends a block, so that none is played twice."""
_SECONDS_TO_REPORT, _SECONDS_A_CELL_TO_REPORT = 5.0, 0.1
_SECONDS_TO_SAVE_A_GAME = 1.5e-6
_SECONDS_A_BLOCK, _SECONDS_TO_LOAD = 0.03, 1.5
_SECONDS_TO_TIME_A_CELL = 0.005
_FEWEST_DETAILS, _MOST_DETAILS = 512, 16_384
_FROM_DETAILS = ("runaway", "left behind", "no choice")
_ENOUGH = {None: _FEWEST_DETAILS, PICKS_CELL: 128, LUCK_CELL: 16_384, SKILL_CELL: 4096}
"""Deals for the figures that have no verdict, by the cell's variant."""


class _OneBar(Progress):
    """Shows the review's many short runs as one."""

    def __init__(self, shown: Progress) -> None:
        self._shown = shown

    def note(self, message: str) -> None:
        self._shown.note(message)

    def advance(self, games: int) -> None:
        self._shown.advance(games)


def _unsure(assessment: ReviewAssessment, cell: CellInfo) -> set[str]:
    """The kinds of mark that are open, in topics that have no flaw yet."""
    marks = assessment.marks[cell.cell]
    flawed = {mark.topic for mark in marks if mark.severity.is_flaw}
    return {m.kind for m in marks if m.severity is Severity.UNKNOWN and m.topic not in flawed}


def _is_open(assessment: ReviewAssessment, cell: CellInfo) -> bool:
    unsure = _unsure(assessment, cell)
    if cell.detail_deals < cell.deals or cell.deals >= _MOST_DETAILS:
        unsure -= {*_FROM_DETAILS}
    is_hopeless = why_uninformative(assessment.cells[cell.cell])
    return cell.deals < _ENOUGH[cell.variant] or bool(unsure and not is_hopeless)


def _keep_details(assessment: ReviewAssessment, cell: CellInfo, size: int) -> None:
    """Logging every event is slow, so it goes on only while a verdict needs it."""
    if cell.variant is None and cell.detail_deals >= cell.deals:
        is_weaker = assessment.is_weaker(cell)
        is_needed = _unsure(assessment, cell) & {*_FROM_DETAILS} and not is_weaker
        least = DETAIL_DEALS if cell.cell == 0 else _FEWEST_DETAILS
        is_early = cell.deals < _FEWEST_DETAILS
        wanted = min(size, _MOST_DETAILS) if is_needed and not is_early else least
        cell.detail_deals = max(wanted, cell.deals, least)


class Reviewer:
    def __init__(self, request: Request, minutes: float | None = None) -> None:
        minutes = DEFAULT_MINUTES if minutes is None else minutes
        if type(minutes) not in (int, float) or not 0 < minutes <= MOST_MINUTES:
            raise BadInput(
                f"--minutes {quoted(minutes)}: give a number above 0, up to {MOST_MINUTES:,}."
            )
        self.scenario, self.minutes = request.scenario, minutes
        self.plan = plan_review(request)
        self.review = Review.of(self.plan.manifest)
        self.cells = self.plan.manifest.cells
        self.deadline = request.began + 60 * minutes
        self.pace = 1.0
        """Seconds taken, over seconds foreseen."""
        self._costs: list[float] = []

    def _time_a_deal(self, cell: CellInfo, cores: int) -> float:
        loaded = LoadedCell(self.plan.cell_specs[cell.cell])

        def seconds_for(deals: int) -> float:
            games, began = loaded.orders.schedule(0, deals), time.monotonic()
            loaded.play(games)
            return time.monotonic() - began

        seconds_for(0)  # Prepares the rules.
        idle, deals = seconds_for(0), 1
        while (seconds := seconds_for(deals) - idle) < _SECONDS_TO_TIME_A_CELL:
            deals *= 4
        whole = cell.model_copy(update={"experiment_deals": 1})
        return seconds / deals * most_games(whole, 1) / cell.rotations / cores

    def _cost(self, cell: CellInfo, start: int, stop: int) -> float:
        return self.pace * ((stop - start) * self._costs[cell.cell] + _SECONDS_A_BLOCK)

    @property
    def _seconds_left(self) -> float:
        """For play: the rest goes on storing the games and drawing the report."""
        games = sum(cell.deals * cell.rotations * cell.players for cell in self.cells)
        reporting = _SECONDS_TO_REPORT + _SECONDS_A_CELL_TO_REPORT * len(self.cells)
        return self.deadline - time.monotonic() - reporting - _SECONDS_TO_SAVE_A_GAME * games

    def _most(self, cell: CellInfo) -> int:
        return -(-self.scenario.n // cell.rotations) if self.scenario.n else SIZES[-1]

    def _first_sizes(self) -> dict[int, int]:
        """A block each; or, where that would take most of the time, a few deals and no more."""
        each = max(self._seconds_left, 0) * 0.7 / len(self.cells)
        return {
            cell.cell: max(min(SIZES[0], int(each / self._costs[cell.cell]), self._most(cell)), 1)
            for cell in self.cells
        }

    def _next_sizes(self, assessment: ReviewAssessment, seconds: float) -> dict[int, int]:
        """Open cells grow in turn, whichever has had least of its share of the time."""

        tests = (assessment.stronger_than(problem.worst) for problem in assessment.problems())
        awaited = {m.cell.info.cell for m in tests if m and m.severity is Severity.UNKNOWN}

        def share(cell: CellInfo) -> float:
            """The main players' verdicts count most, and then whether their flaws hold."""
            is_main = cell.labels[0] == assessment.main or cell.cell in awaited
            weight = 2 if is_main else 0.15 if assessment.is_weaker(cell) else 0.7
            return weight * (4 if cell.variant == PICKS_CELL or cell.cell in awaited else 1)

        sizes = {cell.cell: cell.deals for cell in self.cells}
        growing = [
            cell for cell in self.cells if cell.deals in SIZES and _is_open(assessment, cell)
        ]
        while growing:
            cell = min(growing, key=lambda c: sizes[c.cell] * self._costs[c.cell] / share(c))
            size = min(
                next((each for each in SIZES if each > sizes[cell.cell]), 0), self._most(cell)
            )
            cost = self._cost(cell, sizes[cell.cell], size)
            # A cell may settle at any look, so it is not taken too far past the last one.
            if size <= sizes[cell.cell] or cost > seconds or size > 4 * cell.deals:
                growing.remove(cell)
            else:
                sizes[cell.cell], seconds = size, seconds - cost
        return sizes

    def _looks(self, driver: Driver, shown: Progress) -> StoppingRule[Results]:
        sizes = self._first_sizes()
        before = dict.fromkeys(sizes, 0)
        while True:
            grown = [cell for cell in self.cells if sizes[cell.cell] > before[cell.cell]]
            foreseen = sum(self._cost(c, before[c.cell], sizes[c.cell]) for c in grown)
            games = sum(sizes[cell.cell] * most_games(cell, 1) for cell in self.cells)
            later = (games - driver.games_spent) * max(self._seconds_left / foreseen - 1, 0)
            shown.revise("Reviewing", games + int(later))
            began = time.monotonic()
            results = yield [*sizes.values()]
            assessment = ReviewAssessment(results, self.review)
            if any(before.values()):  # The first run also starts the workers.
                self.pace *= ((time.monotonic() - began) / foreseen) ** 0.7
            before, left = sizes, self._seconds_left
            sizes = self._next_sizes(assessment, left / 2)
            sizes = self._next_sizes(assessment, left * 0.9) if sizes == before else sizes
            if sizes == before:
                return results
            for cell in self.cells:
                _keep_details(assessment, cell, sizes[cell.cell])

    def _play(self, driver: Driver, store: MemoryStore) -> Results:
        shown, driver.progress = driver.progress, _OneBar(driver.progress)
        shown.begin("Reviewing", 1)
        try:
            return driver.run_until(self.plan, store, self._looks(driver, shown))
        finally:
            driver.progress = shown
            shown.end()

    def __call__(self, driver: Driver, out: Path) -> Results:
        plan = self.plan
        counts = sorted({cell.players for cell in self.cells})
        driver.progress.note(
            f"Reviewing {plan.game.title} for up to {self.minutes:g} "
            f"{plural('minute', self.minutes)}: {counted(len(counts), 'player count')}, played by "
            f"{listed(self.review.levels)}."
        )
        began, players = time.monotonic(), driver.fresh_players
        players.allow(60 * self.minutes)
        driver.prepare(plan)
        compiling = time.monotonic() - began - players.seconds - _SECONDS_TO_LOAD
        self.deadline += max(compiling, 0)  # That is extra.
        add_sources(plan)
        cores = min(driver.jobs or cpu_count(), cpu_count())
        self._costs = [self._time_a_deal(cell, cores) for cell in self.cells]
        store = MemoryStore(plan.manifest)
        with on_stop(lambda: self._keep(driver, store, out)):
            results = with_stories(self._play(driver, store), plan)
            self._write_searches(results, out)
            results.store = store.save(out)
        return results

    def _write_searches(self, results: Results, folder: Path) -> None:
        manifest = self.plan.manifest
        handicap = manifest.game.handicap_setting or ""
        for mark in (
            problem.worst for problem in ReviewAssessment(results, self.review).problems()
        ):
            setup = self.plan.setups[mark.cell.info.cell]
            if write_search(folder, self.scenario, setup, mark, handicap):
                self.review.searches.append(mark.kind)
        self.review.store_in(manifest)

    def _keep(self, driver: Driver, store: MemoryStore, folder: Path) -> str:
        if store.furthest_deal:
            driver.progress.note("Stopping, and reporting on the games so far.")
            store.manifest.is_partial = True
            store.save(folder)
        return ""


STUDY = Study(Review, Reviewer, review_document, review_json)
