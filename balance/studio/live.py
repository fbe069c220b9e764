"""Plays whatever was asked for last, and tells its figures as they grow."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from balance.api.runner import Runner
from balance.api.running import Running
from balance.engine.background import TICK_SECONDS, cancelled_when
from balance.errors import Cancelled, in_words
from balance.games import GameSource
from balance.runs.cell_spec import CellSpec
from balance.runs.planning import make_plan
from balance.runs.resolving import Resolver
from balance.runs.scenario import Scenario, Variant
from balance.runs.storage.memory_store import MemoryStore
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Driver, Watcher
from balance.studies.common.progress import Progress
from balance.studio.design import Design

_SHORTEST_PAUSE, _PAUSE_OVER_WORK = 0.25, 10
"""Figures are told no more often than this, so that telling them does not slow the games."""


@dataclass(frozen=True)
class Question:
    scenario: Scenario
    """With no cards and no settings."""
    source: GameSource
    strategies: tuple[str, ...]
    """Their digests, so that an edit to one asks a new question."""
    designs: tuple[tuple[str, Design], ...]
    """By title: one, or the one before and the one after."""


@dataclass(frozen=True)
class Reply:
    revision: int
    results: Results | None = None
    note: str = ""
    """What is being done, before there are any games."""
    failure: str = ""


class _Notes(Progress):
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self.are_wanted = say, True

    def note(self, message: str) -> None:
        if self.are_wanted:
            self._say(message)


class Live:
    def __init__(self, tell: Callable[[Reply], None], jobs: int | None = None) -> None:
        self.revision, self._tell = 0, tell
        self._question: Question | None = None
        self._asked, self._is_closed = threading.Condition(), False
        self._runner = Runner(jobs)
        self._played: tuple[tuple[CellSpec, int], MemoryStore] | None = None
        """The latest run, by what its first cell was, since that is seldom what changes."""
        self._code: object = None
        self._driver: Driver | None = None
        """Kept while the code is the same, as it remembers what it has compiled and warned of."""
        threading.Thread(target=self._answer_each, name="play", daemon=True).start()

    @property
    def warnings(self) -> list[str]:
        """Such as that the game does not compile."""
        return [*self._driver.warnings] if self._driver else []

    def ask(self, question: Question | None, again: bool = False) -> None:
        """A new question cancels the run in hand. None asks nothing."""
        with self._asked:
            if again or question != self._question:
                self._question, self.revision = question, self.revision + 1
                self._asked.notify()

    def close(self) -> None:
        self._is_closed = True
        self.ask(None, again=True)
        self._runner.close()

    def _answer_each(self) -> None:
        answered = 0
        while not self._is_closed:
            with self._asked:
                while self.revision == answered:
                    self._asked.wait()
                question, answered = self._question, self.revision
            try:
                if question:
                    self._answer(question, answered)
            except (Cancelled, KeyboardInterrupt):  # Polars raises Ctrl-C on whichever thread.
                pass
            except Exception as error:  # A designer's code can raise anything.
                self._tell(Reply(answered, failure=in_words(error)))

    def _answer(self, question: Question, revision: int) -> None:
        notes = _Notes(lambda note: self._tell(Reply(revision, note=note)))
        with cancelled_when(lambda: self.revision != revision):
            running = Running(partial(self._play, question, notes), lambda results: results)
        due, told = 0.0, 0
        while not running.wait(TICK_SECONDS if told else TICK_SECONDS / 3):
            began = time.monotonic()
            results = running.so_far() if began >= due and self.revision == revision else None
            if results and not results.is_final and (deals := results.cells[-1].deals) > told:
                notes.are_wanted = False
                self._tell(Reply(revision, results))
                pause = max(_PAUSE_OVER_WORK * (time.monotonic() - began), _SHORTEST_PAUSE)
                due, told = time.monotonic() + min(pause, 1), deals
        self._tell(Reply(revision, running.result()))

    def _play(self, question: Question, notes: Progress, watcher: Watcher) -> Results:
        game = question.source.load()
        variants = {
            title: Variant(set=design.settings(game), cards=title)
            for title, design in question.designs
        }
        decks = {title: design.cards(game) for title, design in question.designs}
        scenario = question.scenario.with_changes(variants=variants)
        plan = make_plan(scenario, resolver=Resolver(scenario, decks=decks))
        store = MemoryStore(plan.manifest)
        first = replace(plan.cell_specs[0], long_run=False), plan.manifest.cells[0].deals
        if self._played and self._played[0] == first:
            store.take_cell(self._played[1], 0)
        self._played = first, store
        code = question.source, question.strategies, question.scenario.players
        with self._runner.driver(notes, self._driver if self._code == code else None) as driver:
            self._code, self._driver = code, driver
            return driver.run_in_memory(plan, store=store, watcher=watcher)
