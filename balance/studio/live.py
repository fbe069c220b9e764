"""Plays whatever was asked for last, and tells its figures as they grow."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from balance.api.runner import Runner
from balance.api.running import Running
from balance.engine.background import TICK_SECONDS, cancelled_when, stop_if_cancelled
from balance.errors import BadInput, Cancelled, in_words
from balance.games import GameSource
from balance.players.strategies import Strategy
from balance.runs.plan import Plan
from balance.runs.planning import make_plan
from balance.runs.resolving import Resolver
from balance.runs.scenario import Scenario, Variant
from balance.runs.storage.memory_store import MemoryStore
from balance.stats.metrics.results import Results
from balance.studies.common.card_experiments import chosen_cards
from balance.studies.common.driver import Driver, Watcher
from balance.studies.common.fresh_players import FreshPlayers
from balance.studies.common.progress import Progress
from balance.studio.design import Design

_SHORTEST_PAUSE, _PAUSE_OVER_WORK = 0.25, 10
"""Figures are told no more often than this, so that telling them does not slow the games."""
_PRACTICE = 500_000
"""Decisions, with each edit."""
BUYING_LOOKS, _BUYING_GAMES_A_GAME = (128, 512, 2048, 8192), 4
"""The deals on which bought cards are tried, and the most games for that beside each plain one."""


@dataclass(frozen=True)
class Question:
    scenario: Scenario
    """With no cards and no settings."""
    source: GameSource
    strategies: tuple[str, ...]
    """Their digests, so that an edit to one asks a new question."""
    designs: tuple[tuple[str, Design], ...]
    """By title: one, or the one before and the one after."""

    def plan(self, catches_up: bool = True) -> Plan:
        game, designs = self.source.load(), dict(self.designs)
        variants = {t: Variant(set=each.settings(game), cards=t) for t, each in designs.items()}
        scenario = self.scenario.with_changes(variants=variants)
        resolver = Resolver(scenario, decks={t: each.cards(game) for t, each in designs.items()})
        return make_plan(scenario, resolver=resolver, catches_up=catches_up)


@dataclass(frozen=True)
class Reply:
    revision: int
    results: Results | None = None
    is_final: bool = False
    is_behind: bool = False
    """Whether a learned bot played these before it had caught up."""
    of_buying: bool = False
    """Whether they are of the trials that find what bought cards are worth."""
    bots: Mapping[str, Strategy] = field(default_factory=dict)
    """Those that played the latest cards, by name."""
    note: str = ""
    """What is being done, while no figures come."""
    failure: str = ""


class _Notes(Progress):
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say

    def note(self, message: str) -> None:
        if message.startswith("Compiling"):  # The rest is in the figures' own remarks.
            self._say(message)


def _is_behind(plan: Plan) -> bool:
    tables = [*zip(plan.cell_specs, plan.setups, strict=True)]
    return any(bot.changes_in(s.source, setup) for bot in plan.learners for s, setup in tables)


def _with_deals(plan: Plan, deals: int) -> Plan:
    for cell in plan.manifest.cells:
        plan.resize(cell.cell, deals * cell.rotations)
    return plan


class Live:
    def __init__(self, tell: Callable[[Reply], None], jobs: int | None = None) -> None:
        self.revision, self._tell = 0, tell
        self._question: Question | None = None
        self._asked, self._is_closed = threading.Condition(), False
        self._runner = Runner(jobs)
        self._played: dict[str, tuple[object, MemoryStore]] = {}
        """The latest run of each sort, with what its first cell was, as that seldom changes."""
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

    def _is_past(self, revision: int) -> bool:
        return self.revision != revision

    def _answer_each(self) -> None:
        answered = 0
        while not self._is_closed:
            with self._asked:
                while self.revision == answered:
                    self._asked.wait()
                question, answered = self._question, self.revision
            try:
                if question:
                    with cancelled_when(partial(self._is_past, answered)):
                        self._answer(question, Reply(answered))
            except (Cancelled, KeyboardInterrupt):  # Polars raises Ctrl-C on whichever thread.
                pass
            except Exception as error:  # A designer's code can raise anything.
                self._tell(Reply(answered, failure=in_words(error)))

    def _answer(self, question: Question, reply: Reply) -> None:
        """Whatever takes seconds comes after some first figures."""
        code = question.source, question.strategies, question.scenario.players
        if code != self._code:
            self._code, self._driver = code, None
        plan = question.plan()
        if _is_behind(plan):
            with suppress(BadInput):  # After a change to the rules, it may be unable to play.
                stale, behind = question.plan(catches_up=False), replace(reply, is_behind=True)
                self._watch(stale, self._store(stale, "behind", reply), behind, just_first=True)
            self._tell(replace(reply, note="The bot is catching up with this change."))
        with self._driving(reply) as driver:
            driver.fresh_players = FreshPlayers(driver.jobs)
            driver.fresh_players.practise_for(_PRACTICE)
        store = self._store(plan, "plain", reply)
        reply = replace(reply, bots={each.spec: each for each in plan.cell_specs[-1].lineup})
        has_buying = any(chosen_cards(plan, cell) for cell in plan.manifest.cells)
        buying = self._buying(question, reply) if has_buying else iter(())
        deals = self._watch(plan, store, reply, just_first=has_buying)
        next(buying, None)
        if deals < plan.manifest.cells[-1].deals:
            self._watch(plan, store, reply, told=deals)
        for _ in buying:
            pass

    @contextmanager
    def _driving(self, reply: Reply) -> Iterator[Driver]:
        notes = _Notes(lambda note: self._tell(Reply(reply.revision, note=note)))
        with self._runner.driver(notes, self._driver) as self._driver:
            yield self._driver

    def _store(self, plan: Plan, sort: str, reply: Reply) -> MemoryStore:
        """With what is known already of the first cell. Its bots catch up here."""
        with self._driving(reply) as driver:
            driver.prepare(plan)
        store, cell = MemoryStore(plan.manifest), plan.manifest.cells[0]
        first = replace(plan.cell_specs[0], long_run=False), cell.deals, (*cell.valued,)
        if sort in self._played and self._played[sort][0] == first:
            store.take_cell(self._played[sort][1], 0)
        self._played[sort] = first, store
        return store

    def _play(
        self, plan: Plan, store: MemoryStore, reply: Reply, watcher: Watcher | None = None
    ) -> Results:
        with self._driving(reply) as driver:
            return driver.run_in_memory(plan, store=store, watcher=watcher)

    def _watch(
        self, plan: Plan, store: MemoryStore, reply: Reply, just_first: bool = False, told: int = 0
    ) -> int:
        """Returns the deals of the last figures that it told."""
        with cancelled_when(lambda: just_first and told > 0):
            running = Running(lambda w: self._play(plan, store, reply, w), lambda results: results)
        due = 0.0
        while not running.wait(TICK_SECONDS if told else TICK_SECONDS / 3):
            began = time.monotonic()
            is_due = began >= due and self.revision == reply.revision
            results = running.so_far() if is_due else None
            if results and not results.is_final and (deals := results.cells[-1].deals) > told:
                self._tell(replace(reply, results=results))
                pause = max(_PAUSE_OVER_WORK * (time.monotonic() - began), _SHORTEST_PAUSE)
                due, told = time.monotonic() + min(pause, 1), deals
        try:
            results = running.result()
        except Cancelled:
            stop_if_cancelled()
            return told
        self._tell(replace(reply, results=results, is_final=not reply.is_behind))
        return results.cells[-1].deals

    def _buying(self, question: Question, reply: Reply) -> Iterator[None]:
        """Tells what bought cards are worth, on more deals each time that it is asked."""
        plan = question.plan()
        most = _BUYING_GAMES_A_GAME * plan.games
        for cell in plan.manifest.cells:
            plan.value(cell.cell, chosen_cards(plan, cell))
            cell.detail_deals = 0
        looks = [n for n in BUYING_LOOKS if n * plan.games_a_deal <= most] or [BUYING_LOOKS[0]]
        store = self._store(_with_deals(plan, looks[-1]), "buying", reply)
        for deals in looks:
            results = self._play(_with_deals(plan, deals), store, reply)
            self._tell(replace(reply, results=results, of_buying=True, is_final=deals == looks[-1]))
            yield
