"""One share of a round's games: its cell, its trajectory and its part of each gradient.

There are always as many shards, so the result does not depend on the number of cores.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.function_pointers import FunctionPointer, Notify, silent
from balance.engine.loop import Column, Entry
from balance.engine.simulator import Player
from balance.kit.core.primitives import address_of, call, wrapped
from balance.players.learned import gradient
from balance.players.learned.seating import Network, seat_network
from balance.players.learned.trajectory import MOST_OPTIONS, Recording
from balance.players.learned.weights import aligned_rows
from balance.players.strategies import Strategy
from balance.runs.cell_spec import LoadedCell
from balance.training.failures import one_game_a_deal, play_deals
from balance.training.student import Student

INPUT_ROOM = 4_000_000
_OPENING = 0.8
"""Of a usual game, the most that an odd opening lasts."""
_SPARE_ROOM, _ROUNDS_REMEMBERED = 1.25, 5

_pointers: dict[Entry, FunctionPointer] = {}


def compile_trainer(notify: Notify) -> None:
    for function in (gradient.add_gradient, gradient.assign_credit, gradient.number_games):
        if function not in _pointers:
            tell = silent if _pointers else notify
            _pointers[function] = FunctionPointer(function, "the trainer", True, tell)


def median_turns(results: NDArray[Any]) -> float:
    return max(float(np.median(results[Column.TURNS])), 1.0)


Company = Strategy | Network | None
"""Who fills the other sides' seats. With none, the learner does."""


@dataclass(frozen=True)
class Teachers:
    """What a learner is built on."""

    chooser: FunctionPointer
    base: Strategy | None


class Shard:
    def __init__(self, cell: LoadedCell, teachers: Teachers, share: float) -> None:
        """In the cell's line-up the learner's place is the first. `share` is of each round."""
        self.cell, self._teachers, self.share = cell, teachers, share
        self.recording = Recording(INPUT_ROOM)
        self.rules = cell.rules
        self._is_learner = np.array(cell.orders.labels) == cell.orders.labels[0]
        self._scripted: dict[tuple[Strategy, bool], Player] = {}
        self._lesson = gradient.Lesson()
        self._units, self._ratings = aligned_rows(MOST_OPTIONS), np.zeros(MOST_OPTIONS)
        self._gradient = aligned_rows(0)
        self.first_turns = self.turns = 1.0
        """How long its games last, at first and lately."""
        self.decisions_a_game = self.room = 1.0
        """The last is the games that fit in its recording."""

    def _player(self, strategy: Strategy, compiled: bool) -> Player:
        if (strategy, compiled) not in self._scripted:
            made = strategy.player(self.cell.simulator, cards=self.cell.cards, compiled=compiled)
            self._scripted[strategy, compiled] = made
        return self._scripted[strategy, compiled]

    def play(
        self,
        network: Network,
        deals: range,
        company: Company = None,
        *,
        records: bool = False,
        odd_games: float = 0.0,
    ) -> NDArray[np.float64]:
        """One game a deal. Returns the results, by `Column`, game and seat."""
        chooser, base = self._teachers.chooser, self._teachers.base

        def lineup(compiled: bool) -> list[Player]:
            self.recording.clear()
            own_base = self._player(base, compiled) if base else None
            recording = self.recording if records else None
            other = learner = seat_network(
                chooser,
                network,
                own_base,
                recording=recording,
                odd_games=odd_games,
                usual_turns=math.ceil(self.turns * _OPENING),
            )
            if isinstance(company, Network):
                other = seat_network(chooser, company, own_base)
            elif company:
                other = self._player(company, compiled)
            return [learner if is_own else other for is_own in self._is_learner]

        results = play_deals(self.cell, deals, self.rules, lineup).results
        if records:
            self._take_stock(deals, results)
        return results

    def _take_stock(self, deals: range, results: NDArray[np.float64]) -> None:
        recording, seed = self.recording, wrapped(self.cell.cell_spec.seed)
        pointer, trajectory = _pointers[gradient.number_games], recording.trajectory
        call(pointer.address, address_of(trajectory), seed, deals.start, len(deals))
        games = recording.decisions["game"][-1] + 1 if trajectory.overflows else len(deals)
        used = max(
            len(recording.inputs) / INPUT_ROOM, len(recording.options) / trajectory.options.room
        )
        self.room = games / max(_SPARE_ROOM * used, 1e-9)
        self.decisions_a_game = max(len(recording.decisions) / games, 1.0)
        self.turns += (median_turns(results) - self.turns) / _ROUNDS_REMEMBERED

    def stakes(self, results: NDArray[np.float64], deals: range) -> NDArray[np.float64]:
        """In each game, what the learner's side got of what it played for."""
        seatings = self.cell.orders.seatings[one_game_a_deal(self.cell, deals)[:, 1]]
        return np.asarray(self.cell.stakes(results).mean(axis=1, where=self._is_learner[seatings]))

    def assign_credit(self, rewards: NDArray[np.float64], memory: float) -> NDArray[Any]:
        """Returns how much better than expected each choice turned out."""
        self._lesson.trajectory, self._lesson.memory = address_of(self.recording.trajectory), memory
        pointer, lesson = _pointers[gradient.assign_credit], address_of(self._lesson)
        call(pointer.address, lesson, rewards.ctypes.data, *rewards.shape)
        return np.asarray(self.recording.decisions["advantage"])

    def prepare_lessons(
        self,
        student: Student,
        subsidies: NDArray[np.float64],
        advantage_scale: float,
        entropy_bonus: float,
        critic_weight: float,
    ) -> None:
        if self._gradient.shape != student.matrix.shape:
            self._gradient = aligned_rows(len(student.matrix))
        lesson = self._lesson
        lesson.weights, lesson.transposed = (
            student.matrix.ctypes.data,
            student.transposed.ctypes.data,
        )
        lesson.subsidies = subsidies.ctypes.data
        lesson.units, lesson.ratings = self._units.ctypes.data, self._ratings.ctypes.data
        lesson.gradient, lesson.advantage_scale = self._gradient.ctypes.data, advantage_scale
        lesson.entropy_bonus, lesson.critic_weight = entropy_bonus, critic_weight

    def gradient(self, picks: NDArray[np.int64]) -> NDArray[np.float32]:
        self._gradient.fill(0)
        pointer = _pointers[gradient.add_gradient]
        call(pointer.address, address_of(self._lesson), picks.ctypes.data, len(picks), 0)
        return self._gradient
