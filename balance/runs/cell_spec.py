"""One cell as it travels to workers, and the table that a worker lays from it."""

import contextlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine import rehearsal
from balance.engine.digests import DETERMINISM_ADVICE, first_difference, rules_digests
from balance.engine.faults import Fault, describe_error
from balance.engine.function_pointers import FunctionPointer, Notify, silent
from balance.engine.log_summary import log_reader
from balance.engine.loop import MAX_METRICS, Column
from balance.engine.simulator import Played, Player, Simulator
from balance.engine.watchdog import Stuck
from balance.errors import BadInput, RunFailed
from balance.games import GameSource
from balance.importers.sheets.cards import Cards
from balance.kit.core.records import content
from balance.kit.game import Game
from balance.kit.settings import Setup, WatchedSetup
from balance.players.scripted.strategy import describe_failure, warn_if_slow
from balance.players.strategies import MISTAKES, Strategy
from balance.runs.determinism import NotDeterministic, constants_in
from balance.runs.orders import Orders


@dataclass(frozen=True)
class CellSpec:
    source: GameSource
    settings: str
    """As JSON, so that it can be hashed."""
    sheets: tuple[tuple[str, str], ...]
    lineup: tuple[Strategy, ...]
    rotations: int
    seed: int
    dealt_width: int = 0
    long_run: bool = False
    """Whether enough games are coming to repay compiling a loop for this line-up alone."""
    as_partners: bool = False
    left_out: tuple[str, ...] = ()
    """Metrics that the run has no use for."""
    digests: tuple[tuple[str, str], ...] | None = None
    """Of what the planning process worked out before play. Whoever plays must get the same."""

    @property
    def orders(self) -> Orders:
        partners = self.source.load().sides(len(self.lineup)).teams if self.as_partners else ()
        return Orders(tuple(each.label for each in self.lineup), self.rotations, partners)

    @property
    def code(self) -> tuple[object, ...]:
        """The same for cells that share all their compiled code."""
        return self.source, *sorted({each.code_key for each in self.lineup})


class GameFailed(RunFailed):
    """A strategy or a rule failed in one game. `game` counts within the cell."""

    def __init__(self, message: str, game: int) -> None:
        super().__init__(message, game)
        self.message, self.game = message, game

    def __str__(self) -> str:
        return self.message


_simulators: dict[GameSource, Simulator] = {}


def simulator_for(
    source: GameSource,
    rehearse: Callable[[], None] = lambda: None,
    notify: Notify = silent,
    warn: Notify = silent,
) -> Simulator:
    """The rehearsal comes first if a designer's game has to be compiled."""
    if source not in _simulators:
        game = source.load()
        if len(game.metrics) > MAX_METRICS:
            raise BadInput(f"{game.title} is over the limit of {MAX_METRICS} metrics.")
        _simulators[source] = Simulator(game, notify=notify)
    simulator = _simulators[source]
    if not source.is_shipped and simulator.has_to_compile:
        rehearse()
    warn_if_slow(simulator.loop, simulator.game.title, warn)
    return simulator


@lru_cache(maxsize=16)
def _cards(game: Game, sheets: tuple[tuple[str, str], ...]) -> Cards:
    return Cards.from_csv(game.sheets, dict(sheets))


class LoadedCell:
    """A cell made ready to play."""

    def __init__(self, cell_spec: CellSpec, notify: Notify = silent, warn: Notify = silent) -> None:
        self.cell_spec = cell_spec
        self.game = cell_spec.source.load()
        self.cards = _cards(self.game, cell_spec.sheets)
        self.players = len(cell_spec.lineup)
        self.sides, self.orders = self.game.sides(self.players), cell_spec.orders
        if cell_spec.digests is not None:
            self._require_deterministic()
        self.simulator = simulator_for(cell_spec.source, self._rehearse, notify, warn)
        seated = {
            each: each.player(self.simulator, cards=self.cards, notify=notify, warn=warn)
            for each in dict.fromkeys(cell_spec.lineup)
        }
        self.lineup = [seated[each] for each in cell_spec.lineup]
        self.fused = self._fused_loop(notify) if cell_spec.long_run else None

    def _rehearse(self) -> None:
        """The cell's own first games. A strategy's failure is left for play itself to report."""
        plain, games = (
            Simulator(self.game, compiled=False),
            self.orders.schedule(0, rehearsal.GAMES),
        )
        habits = (each.habit for each in self.cell_spec.lineup)
        lineup = [each.player(plain, cards=self.cards, compiled=False) for each in habits]
        seed, seatings = self.cell_spec.seed, self.orders.seatings
        try:
            rehearsal.rehearse(self.game, self.rules, lineup, seed, games, seatings=seatings)
        except Fault as fault:
            if fault.seat is None:
                raise self._explained(fault, games[fault.index], self.rules, list, {}) from None

    def _fused_loop(self, notify: Notify) -> FunctionPointer | None:
        first, *others = lineup = self.cell_spec.lineup
        is_one = all(each.code_key == first.code_key for each in others)
        errs = any(each.parameters[MISTAKES] for each in lineup)
        if errs or not is_one or not self.simulator.loop.compiled:
            return None
        return first.fused_loop(self.simulator, notify)

    def setup(self, changes: Mapping[str, object] | None = None, without: int = 0) -> Setup[Any]:
        """With the line-up as it was given, and perhaps other settings or a card left out."""
        settings = json.loads(self.cell_spec.settings) | dict(changes or {})
        cards = self.cards.without(without) if without else self.cards
        return self.game.make_setup(self.orders.labels, settings, cards)

    def make_rules(
        self, changes: Mapping[str, object] | None = None, without: int = 0
    ) -> list[Any]:
        """One for each seating, or one for all if `prepare` never asks who sits where."""
        setup = self.setup(changes, without)
        watched = WatchedSetup(setup.settings, setup.cards, setup.lineup)
        first = self.game.make_rules(watched)
        if not watched.lineup_was_read:
            return [first]
        distinct, made = {content(first): first}, []
        for seating in range(len(self.orders.seatings)):
            rules = self.game.make_rules(replace(setup, lineup=self.orders.labels_in(seating)))
            made.append(distinct.setdefault(content(rules), rules))
        return made

    def stakes(self, results: NDArray[np.float64]) -> NDArray[np.float64]:
        """By game and seat, what was played for."""
        return np.asarray(results[Column.SCORE if self.sides.for_payoff else Column.WIN])

    def _require_deterministic(self) -> None:
        ours = constants_in(self.cell_spec.source, self.cell_spec.lineup)
        if not self.cell_spec.source.is_shipped:
            ours = ours | rules_digests(self.game.make_rules(self.setup()))
        if name := first_difference(dict(self.cell_spec.digests or ()), ours):
            raise NotDeterministic(
                f"{name} does not come out the same each time. {DETERMINISM_ADVICE}."
            )

    @cached_property
    def rules(self) -> list[Any]:
        return self.make_rules()

    def play(
        self,
        games: NDArray[np.int64],
        rules: list[Any] | None = None,
        lineup: list[Player] | None = None,
        *,
        uncompiled: Callable[[], list[Player]] | None = None,
        **options: Any,
    ) -> Played:
        """`uncompiled` makes the same line-up in plain Python, to find the line of a fault."""
        rules, seed = rules or self.rules, self.cell_spec.seed
        options["seatings"] = self.orders.seatings
        if self.fused and not lineup:
            try:
                return self.simulator.play(
                    rules, self.lineup, seed, games, fused=self.fused, **options
                )
            except Fault:
                self.fused = None  # The usual loop says whose fault it is, if it is one at all.
        try:
            return self.simulator.play(rules, lineup or self.lineup, seed, games, **options)
        except Fault as fault:
            plain = uncompiled or self.uncompiled
            raise self._explained(fault, games[fault.index], rules, plain, options) from None

    def uncompiled(self) -> list[Player]:
        lineup = self.cell_spec.lineup
        return [each.player(self.simulator, cards=self.cards, compiled=False) for each in lineup]

    def _explained(
        self,
        fault: Fault,
        game: Any,
        rules: list[Any],
        plain: Callable[[], list[Player]],
        options: Any,
    ) -> GameFailed:
        deal, seating = int(game[0]), int(game[1])

        def again() -> None:
            of_rules = fault.seat is None
            simulator = Simulator(self.game, compiled=False) if of_rules else self.simulator
            simulator.play(rules, plain(), self.cell_spec.seed, game[None], **options)

        error = fault.cause(again)
        if fault.seat is None:
            message = f"The rules of {self.game.title} failed: {describe_error(error)}"
        else:
            strategy = self.cell_spec.lineup[self.orders.seatings[seating, fault.seat]]
            message = f"Strategy {strategy.label} failed: {describe_failure(strategy, error)}"
        if isinstance(error, Stuck):
            message += " Is there an endless loop?"
        rotations = self.cell_spec.rotations
        return GameFailed(message, deal * rotations + seating % rotations)


def compile_from_the_end(cell_spec: CellSpec) -> None:
    """For a process that helps another, which begins with the game."""
    simulator = Simulator(cell_spec.source.load())
    for strategy in dict.fromkeys(cell_spec.lineup):
        with contextlib.suppress(BadInput):  # The other says what is wrong with it.
            strategy.habit.player(simulator, cards=_cards(simulator.game, cell_spec.sheets))
    log_reader()
    simulator_for(cell_spec.source)


@lru_cache(maxsize=32)
def load_cell(cell_spec: CellSpec) -> LoadedCell:
    return LoadedCell(cell_spec)
