"""`balance review`: plays every player count, and spends its time where a verdict is still open."""

import time
from pathlib import Path

from balance.plurals import counted, plural
from balance.runs.cell_spec import LoadedCell
from balance.runs.planning import Combination
from balance.runs.scenario import Variant
from balance.runs.storage.blocks import most_games
from balance.runs.storage.manifest import DETAIL_DEALS, CellInfo
from balance.runs.storage.memory_store import MemoryStore
from balance.stats.metrics.results import Results
from balance.stats.verdicts.evidence import why_uninformative
from balance.stats.verdicts.marks import Severity
from balance.stats.verdicts.standings import peers_in
from balance.studies.common.card_experiments import chosen_cards
from balance.studies.common.driver import Driver, StoppingRule
from balance.studies.common.progress import Progress
from balance.studies.common.stopping import on_stop
from balance.studies.common.stories import with_stories
from balance.studies.common.strongest import by_the_strongest
from balance.studies.common.study import Request, Study
from balance.studies.common.timing import cores_of, seconds_a_game, seconds_in
from balance.studies.common.trials import Trials
from balance.studies.review.fix_searches import write_search
from balance.studies.review.fixes import fair_values_for, head_start_for
from balance.studies.review.lines import GAMES_A_DEAL, lines_in
from balance.studies.review.page import proposals, proposed_settings, review_document, review_json
from balance.studies.review.plan import add_sources, plan_review
from balance.studies.review.result import (
    LOOKS,
    LUCK_CELL,
    PICKS_CELL,
    SKILL_CELL,
    Review,
    ReviewAssessment,
)
from balance.studies.review.stalling import way_to_stall
from balance.text import listed

DEFAULT_MINUTES = 3
SIZES = (128, *(size << power for power in range(LOOKS // 2) for size in (256, 384)))[:LOOKS]
"""The deals that a cell may have. Each ends a block, so that none is played twice."""
_SECONDS_TO_REPORT, _SECONDS_A_CELL_TO_REPORT = 5.0, 0.1
_SECONDS_TO_SAVE_A_GAME = 1.5e-6
_SECONDS_A_BLOCK, _SECONDS_TO_LOAD = 0.03, 1.5
_FEWEST_DETAILS, _MOST_DETAILS = 512, 16_384
_FROM_DETAILS = ("runaway", "left behind", "no choice")
_TO_SCREEN, _TO_RANK = 1024, 4096
_FOR_FIXES, _FOR_LINES, _FOR_STALLING = 0.2, 0.05, 0.05
"""Shares of the time that is left when play begins."""
_FEWEST_FOR_LINES, _MOST_FOR_LINES, _TRIALS_AN_N = 200, 3000, 20
_ENOUGH = {None: _FEWEST_DETAILS, LUCK_CELL: 16_384, SKILL_CELL: 4096}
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
    """The kinds of mark that are open. With weaker bots, one flaw in a topic is enough to know."""
    marks, is_weaker = assessment.marks[cell.cell], assessment.is_weaker(cell)
    known = {mark.topic for mark in marks if mark.severity.is_flaw and is_weaker}
    return {mark.kind for mark in marks if not mark.is_settled and mark.topic not in known}


def _settle_cards(assessment: ReviewAssessment, cell: CellInfo) -> None:
    """Every card has been screened, so only the suspects go on. Flawed ones have to be ranked."""
    if cell.valued and cell.deals >= _TO_SCREEN and cell.deals in SIZES:
        suspects = {
            mark.cards[0]
            for mark in assessment.of_each_card(assessment.cells[cell.cell])
            if not mark.is_settled or (mark.severity.is_flaw and cell.deals < _TO_RANK)
        }
        for number in cell.valued:
            if cell.cards[number - 1].name not in suspects:
                cell.settled_at.setdefault(number, cell.deals)


def _is_open(assessment: ReviewAssessment, cell: CellInfo) -> bool:
    if cell.valued:
        return bool(cell.valued_from(cell.deals)) and not why_uninformative(
            assessment.cells[cell.cell]
        )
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
        self.request, self.scenario, self.minutes = request, request.scenario, minutes
        self.seconds: float | None = seconds_in(minutes)
        self.plan = plan_review(request)
        self.review = Review.of(self.plan.manifest)
        self.cells = self.plan.manifest.cells
        self.deadline = request.began + 60 * minutes
        self.pace = 1.0
        """Seconds taken, over seconds foreseen."""
        self._costs: list[float] = []
        """By cell, the seconds of one game."""
        self._kept_for_fixes = 0.0

    def _a_deal(self, cell: CellInfo) -> float:
        """Its seconds, with the experiments that are still going on."""
        now = {"experiment_deals": 1, "valued": cell.valued_from(cell.deals), "settled_at": {}}
        return self._costs[cell.cell] * most_games(cell.model_copy(update=now), 1)

    def _cost(self, cell: CellInfo, start: int, stop: int) -> float:
        return self.pace * ((stop - start) * self._a_deal(cell) + _SECONDS_A_BLOCK)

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
            cell.cell: max(min(SIZES[0], int(each / self._a_deal(cell)), self._most(cell)), 1)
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
            has_cards = cell.variant == PICKS_CELL or cell.cell == 0
            return weight * (4 if has_cards or cell.cell in awaited else 1)

        sizes = {cell.cell: cell.deals for cell in self.cells}
        growing = [
            cell for cell in self.cells if cell.deals in SIZES and _is_open(assessment, cell)
        ]
        dearness = {cell.cell: self._a_deal(cell) / share(cell) for cell in growing}
        while growing:
            cell = min(growing, key=lambda c: sizes[c.cell] * dearness[c.cell])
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
            for cell in self.cells:
                _settle_cards(assessment, cell)
            needs_fixes = any(p.worst.topic in ("cards", "seats") for p in assessment.problems())
            before, left = sizes, self._seconds_left - self._kept_for_fixes * needs_fixes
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
        driver.prepare(plan)
        waited = time.monotonic() - self.request.began - driver.fresh_players.seconds
        compiling = waited - _SECONDS_TO_LOAD
        self.deadline += max(compiling, 0)  # That is extra.
        add_sources(plan)
        driver.progress.foresee(self.deadline - time.monotonic())
        cores = cores_of(driver)
        self._costs = [seconds_a_game(each) / cores for each in plan.cell_specs]
        store, seconds = MemoryStore(plan.manifest), max(self._seconds_left, 0)
        self._kept_for_fixes = _FOR_FIXES * seconds
        self._try_ways_to_play(seconds, self._costs[0] * cores)
        with on_stop(lambda: self._keep(driver, store, out)):
            results = with_stories(self._play(driver, store), plan)
            self._try_fixes(driver, ReviewAssessment(results, self.review))
            self._write_searches(results, out)
            results.store = store.save(out)
        return results

    def _try_ways_to_play(self, seconds: float, a_game: float) -> None:
        cell, loaded = self.cells[0], LoadedCell(self.plan.cell_specs[0])
        self.review.stall = way_to_stall(loaded, max(_FOR_STALLING * seconds, 1))
        kinds = [
            each for peers in peers_in(self.plan.manifest.game) if (each := peers.numbers(cell))
        ]
        deals = min(_FOR_LINES * seconds / a_game / GAMES_A_DEAL, _MOST_FOR_LINES, self._most(cell))
        if kinds and self.plan.game.card_moves and deals >= _FEWEST_FOR_LINES:
            chosen = chosen_cards(self.plan, cell)
            bought = [each for each in kinds if each[0] in chosen]
            self.review.lines = lines_in(loaded, bought or kinds, int(deals), bool(bought))
        self.review.store_in(self.plan.manifest)

    def _try_fixes(self, driver: Driver, assessment: ReviewAssessment) -> None:
        first = self.cells[0]
        usual: Combination = first.players, None, Variant(), first.vary
        trials, a_game = Trials(self.request, [usual]), self.pace * self._costs[0]

        def games(share: float) -> float:
            affordable = share * max(self._seconds_left, 0) / a_game
            return min(affordable, _TRIALS_AN_N * self._most(first))

        self.review.head_start = head_start_for(assessment, self.plan, driver, trials, games(0.2))
        self.review.fair = fair_values_for(assessment, self.plan, driver, trials, games(0.9))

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


STUDY = Study(
    Review, by_the_strongest(Reviewer), review_document, review_json, proposals, proposed_settings
)
