"""Runs the loop from Python: owns its memory, and watches that it keeps moving."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import FunctionType
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from balance.compiler.cache import is_cached
from balance.engine.asking import Decide, Match, PlayerRecord, ask_the_player
from balance.engine.background import games_counter
from balance.engine.faults import Fault
from balance.engine.function_pointers import (
    FunctionPointer,
    Notify,
    python_errors,
    silent,
)
from balance.engine.loop import Column, Schedule, make_loop, make_redeal
from balance.engine.memory import Memories
from balance.engine.move_filter import WATCHED_WIDTH, MoveFilter, Order, move_filter
from balance.engine.trail import Trail
from balance.engine.watchdog import Stuck, watched
from balance.kit.core.primitives import NativeError, address_of, call, wrapped
from balance.kit.draws import DRAW_SUMS, Journal
from balance.kit.game import Game
from balance.kit.state import CARD_ROWS, LOG_WIDTH, Log, Moves

_LOG_ENTRIES_A_GAME = 1024


@dataclass
class Player:
    """A player record, and all that its addresses point to."""

    record: PlayerRecord
    keep: list[object] = field(default_factory=list)
    pulse: Callable[[], int] = int
    """Changes while the player is thinking, if it may think for long."""
    interrupt: Callable[[], object] = int
    """Ends such thinking, after which the player is of no more use."""
    looks_ahead: bool = False
    """If so the game keeps a trail, from which it can play on."""


@dataclass(frozen=True)
class Experiment:
    """What is done to the seat under experiment."""

    gift: int = 0
    second_gift: int = 0
    watch: bool = False
    """Record which cards the seat could have played or bought, and which it did."""
    order: Order = Order.NONE
    cards: tuple[int, ...] = ()
    kinds: tuple[int, ...] = ()
    """The cards, and the kinds of move, that the order is about."""
    due: NDArray[np.int64] | int = 1
    """The chance at which it comes into force, for each game or for all."""
    times: int = 1
    redraw: bool = False
    """The same deal with other luck in all but the `kept_sources`."""
    kept_sources: tuple[int, ...] = ()


@dataclass
class Played:
    results: NDArray[np.float64]
    """By `Column`, game and seat."""
    log: NDArray[np.int64]
    watched: NDArray[np.int64]
    """By `Watched`, game and card."""
    table: Any
    """As the last game left it."""
    draws: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    """By batch, card and `DRAW_SUMS`, if they were counted."""
    swapped: tuple[int, int] = (0, 0)
    """The two cards, or faces of a die, that a `Tamper` exchanged."""


def schedule_of(deals: Sequence[int] | NDArray[Any], rotations: int, players: int) -> NDArray[Any]:
    """Rows of (deal, seating, seat under experiment): each deal in each of the first seatings."""
    each = np.repeat(np.asarray(deals, np.int64), rotations)
    return np.column_stack([each, np.tile(np.arange(rotations), len(deals)), each % players])


def rotations_of(order: Sequence[int] | NDArray[Any]) -> NDArray[np.int64]:
    """The seatings that keep one order round the table. Each says who sits in each seat."""
    seats = np.arange(len(order))
    return np.asarray(order, np.int64)[(seats[:, None] + seats) % len(order)]


@cache
def _move_filter(compiled: bool) -> FunctionPointer:
    return FunctionPointer(move_filter, "the move filter", compiled)


class Simulator:
    def __init__(
        self,
        game: Game,
        *,
        compiled: bool = True,
        notify: Notify = silent,
        decide: Decide = ask_the_player,
    ) -> None:
        self.game, self._compiled, self._notify, self._decide = game, compiled, notify, decide
        self._most_dealt = 0
        self.choosers: dict[object, FunctionPointer] = {}
        """Those of the strategies that have played here, which a change of cards leaves alone."""

    @property
    def has_to_compile(self) -> bool:
        is_due = self._compiled and "loop" not in vars(self)
        return is_due and not is_cached(cast(FunctionType, make_loop(self.game, self._decide)))

    @cached_property
    def loop(self) -> FunctionPointer:
        loop = make_loop(self.game, self._decide)
        return FunctionPointer(loop, self.game.title, self._compiled, self._notify)

    @cached_property
    def dealer(self) -> FunctionPointer:
        """Only the search and `verify` deal afresh, so a sweep never waits for this."""
        title = f"the redeal of {self.game.title}"
        return FunctionPointer(make_redeal(self.game), title, self.loop.compiled, self._notify)

    def redeal(self, rules: Any, table: Any, seat: int) -> None:
        call(self.dealer.address, address_of(rules), address_of(table), seat, 0)

    def play(
        self,
        rules: Sequence[Any],
        lineup: Sequence[Player],
        seed: int,
        games: NDArray[np.int64],
        *,
        seatings: NDArray[np.int64] | None = None,
        dealt_width: int | None = None,
        logged: bool = False,
        with_chance: bool = False,
        tamper: tuple[int, int, int] = (0, 0, 0),
        log_size: int = 0,
        experiment: Experiment = Experiment(),
        fused: FunctionPointer | None = None,
        batches: range | None = None,
    ) -> Played:
        """Play `games`, from `schedule_of`. `rules` has one record, or one for each seating.

        A seating says who of `lineup` sits in each seat. Unless given, they are its rotations.
        If the log outgrows `log_size`, or a guess at it, the games are played again with room.
        So they are if a seat is dealt over `dealt_width` cards, and the results are then wider.
        `fused` is a loop with the line-up's strategy compiled into it, which keeps no log.
        With `batches`, the first deal of each, draws are counted.
        """
        guess = _LOG_ENTRIES_A_GAME * len(games) if logged else 0
        capacity = log_size or guess
        seatings = rotations_of(range(len(lineup))) if seatings is None else seatings
        while True:
            room = 0 if dealt_width is None else max(dealt_width, self._most_dealt)
            job = _Job(self.game, rules, lineup, seed, games, room, capacity, experiment)
            job.seat(seatings)
            job.log.with_chance, changed = with_chance, job.log.tamper
            changed.due, changed.first, changed.second = tamper
            if batches:
                job.add_journal(batches)
            if experiment.order or experiment.watch:
                job.add_filter(_move_filter(self.loop.compiled), experiment)
                job.run(self.loop)
            else:
                job.run(fused if fused and not capacity else self.loop)
            dealt = 0 if dealt_width is None else max(dealt_width, job.schedule.most_dealt)
            if job.log.count <= capacity and dealt <= room:
                results = job.results[: len(job.results) - room + dealt]
                log = job.entries[: job.log.count]
                seen, swapped = np.moveaxis(job.watched, 2, 0), (changed.first, changed.second)
                return Played(results, log, seen, job.table, job.draws, swapped)
            capacity = max(capacity, job.log.count)
            self._most_dealt = max(self._most_dealt, job.schedule.most_dealt)


class _Job:
    """The memory of one call into the loop. An abandoned thread keeps it alive."""

    def __init__(
        self,
        game: Game,
        rules: Sequence[Any],
        lineup: Sequence[Player],
        seed: int,
        games: NDArray[np.int64],
        dealt_width: int,
        log_capacity: int,
        experiment: Experiment,
    ) -> None:
        self.game, self.rules, self.lineup = game, rules, lineup
        self.table, self.moves, self.match, self.log = game.table(), Moves(), Match(), Log()
        self.match.table, self.match.moves = address_of(self.table), address_of(self.moves)
        self.memories = Memories()
        self.match.memories = address_of(self.memories)
        self.games = np.ascontiguousarray(games, np.int64)
        columns = Column.FIRST_METRIC + len(game.metrics) + dealt_width
        self.results = np.zeros((columns, len(games), len(lineup)))
        self.entries = np.empty((log_capacity, LOG_WIDTH), np.int64)
        self.log.capacity, self.log.entries = log_capacity, self.entries.ctypes.data
        width = min(rules[0].card_count + 1, CARD_ROWS) if experiment.watch else 0
        self.watched = np.zeros((len(games), width, WATCHED_WIDTH), np.int64)
        self.draws = np.zeros(0)
        self.error: BaseException | None = None
        self.failed, self._counted = False, 0

        self.schedule = schedule = Schedule()
        schedule.seed, schedule.players = wrapped(seed), len(lineup)
        schedule.count, schedule.games = len(games), self.games.ctypes.data
        schedule.results, schedule.dealt_width = self.results.ctypes.data, dealt_width
        schedule.log = address_of(self.log) if log_capacity else 0
        schedule.gifts[0], schedule.gifts[1] = experiment.gift, experiment.second_gift
        schedule.redraw = int(experiment.redraw)
        schedule.kept_sources = sum(1 << source for source in experiment.kept_sources)
        schedule.metric_count = len(game.metrics)
        for index, metric in enumerate(game.metrics.values()):
            schedule.metric_offsets[index] = metric.offset
            schedule.metric_strides[index] = metric.stride
        if any(player.looks_ahead for player in lineup):
            self.trail, self.start = Trail(), game.table()
            self.trail.start, self.trail.size = address_of(self.start), game.table._size
            schedule.trail = address_of(self.trail)

    def seat(self, seatings: NDArray[np.int64]) -> None:
        rules = np.resize([address_of(each) for each in self.rules], len(seatings))
        players = np.array([address_of(each.record) for each in self.lineup])
        self.seatings = np.ascontiguousarray(np.column_stack([rules, players[seatings]]), np.int64)
        self.schedule.seatings = self.seatings.ctypes.data

    def add_journal(self, batches: range) -> None:
        self.journal = journal = Journal()
        journal.cards = self.rules[0].card_count
        self.draws = np.zeros((len(batches), journal.cards + 1, len(DRAW_SUMS)))
        journal.first_deal, journal.batch_deals = batches.start, batches.step
        journal.sums, self.schedule.journal = self.draws.ctypes.data, address_of(journal)

    def add_filter(self, pointer: FunctionPointer, experiment: Experiment) -> None:
        self.orders, self.stand_in = MoveFilter(), PlayerRecord()
        self.due = np.full(len(self.games), experiment.due, np.int64)
        self.orders.order, self.orders.times = experiment.order, experiment.times
        self.orders.schedule, self.orders.due = address_of(self.schedule), self.due.ctypes.data
        self.orders.watched = self.watched.ctypes.data
        self.orders.watched_cards = self.watched.shape[1]
        for card in experiment.cards:
            self.orders.is_named[card] = True
        for kind in experiment.kinds:
            self.orders.is_named_kind[kind] = True
        for kind in self.game.card_moves:
            self.orders.uses_card[kind] = True
        self.stand_in.choose, self.stand_in.workspace = pointer.address, address_of(self.orders)
        self.schedule.move_filter = address_of(self.stand_in)

    def run(self, loop: FunctionPointer) -> None:
        try:
            watched(lambda: self._enter(loop), self._progress)
        except Stuck as stuck:
            fault = self._fault(stuck)
            self._stop()
            raise fault from None
        except BaseException:
            self._stop()
            raise
        if self.failed:
            raise self._fault(self.error)
        self._progress()

    def _stop(self) -> None:
        self.match.stop = True
        for player in self.lineup:
            player.interrupt()

    def _enter(self, loop: FunctionPointer) -> None:
        python_errors.last = None
        addresses = address_of(self.match), address_of(self.schedule)
        try:
            call(loop.address, *addresses, 0, 0)
        except NativeError:
            self.failed, self.error = True, python_errors.last

    def _progress(self) -> object:
        earlier, self._counted = self._counted, self.schedule.done
        games_counter.get()(self._counted - earlier)
        pulses = [player.pulse() for player in self.lineup]
        return self.schedule.done, self.table.turns, self.table.moves_this_turn, pulses

    def _fault(self, error: BaseException | None) -> Fault:
        return Fault(self.schedule.done, self.table.seat if self.match.choosing else None, error)
