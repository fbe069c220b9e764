"""One share of a round's games: its cell, its trajectory and its part of each gradient.

There are always as many shards, so the result does not depend on the number of cores.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.function_pointers import FunctionPointer, Notify, silent
from balance.engine.loop import Entry
from balance.engine.simulator import Played, Player
from balance.kit.core.primitives import address_of, call, wrapped
from balance.players.learned import gradient
from balance.players.learned.seating import seat_network
from balance.players.learned.trajectory import MOST_OPTIONS, Recording
from balance.players.learned.weights import aligned_rows
from balance.players.strategies import Strategy
from balance.runs.cell_spec import LoadedCell
from balance.studies.learn.training.student import Student

INPUT_ROOM = 4_000_000


_pointers: dict[Entry, FunctionPointer] = {}


def compile_trainer(notify: Notify) -> None:
    for function in (gradient.add_gradient, gradient.assign_credit, gradient.number_games):
        if function not in _pointers:
            tell = silent if _pointers else notify
            _pointers[function] = FunctionPointer(function, "the trainer", True, tell)


@dataclass(frozen=True)
class Network:
    """Weights as a player reads them."""

    weights: NDArray[np.float32]
    scales: NDArray[np.float64]
    patience: int = 0


@dataclass(frozen=True)
class Teachers:
    """What a learner is built on, and whom it meets."""

    chooser: FunctionPointer
    base: Strategy | None
    rival: Strategy


class Shard:
    def __init__(self, cell: LoadedCell, teachers: Teachers) -> None:
        """In the cell's line-up the learner's place is the first."""
        self.cell, self._teachers = cell, teachers
        self.recording = Recording(INPUT_ROOM)
        self.rules = cell.rules
        self._is_learner = np.array(cell.orders.labels) == cell.orders.labels[0]
        self._scripted: dict[tuple[Strategy, bool], Player] = {}
        self._lesson = gradient.Lesson()
        self._units, self._ratings = aligned_rows(MOST_OPTIONS), np.zeros(MOST_OPTIONS)
        self._gradient = aligned_rows(0)

    def _player(self, strategy: Strategy, compiled: bool) -> Player:
        if (strategy, compiled) not in self._scripted:
            made = strategy.player(self.cell.simulator, cards=self.cell.cards, compiled=compiled)
            self._scripted[strategy, compiled] = made
        return self._scripted[strategy, compiled]

    def play(
        self,
        network: Network,
        deals: range,
        *,
        alone: bool,
        explores: bool = False,
        records: bool = True,
    ) -> Played:
        """One game a deal. The learner is `alone` on its side, or else in every seat."""
        cell, teachers = self.cell, self._teachers

        def lineup(compiled: bool) -> list[Player]:
            self.recording.clear()
            base = self._player(teachers.base, compiled) if teachers.base else None
            trajectory = self.recording if records else None
            learner = seat_network(
                teachers.chooser,
                network.weights,
                network.scales,
                base,
                recording=trajectory,
                explores=explores,
                patience=network.patience,
            )
            other = self._player(teachers.rival, compiled) if alone else learner
            return [learner if is_own else other for is_own in self._is_learner]

        numbers = np.asarray(deals)
        games = np.column_stack([numbers, numbers % cell.cell_spec.rotations, 0 * numbers])
        played = cell.play(games, self.rules, lineup(True), uncompiled=lambda: lineup(False))
        trajectory, seed = address_of(self.recording.trajectory), wrapped(cell.cell_spec.seed)
        call(_pointers[gradient.number_games].address, trajectory, seed, deals.start, len(deals))
        return played

    def shares_won(self, played: Played, deals: range) -> NDArray[np.float64]:
        """In each game, what a learner that was alone got of what it played for."""
        seatings = self.cell.orders.seatings[np.asarray(deals) % self.cell.cell_spec.rotations]
        return np.asarray(self.cell.stakes(played).mean(axis=1, where=self._is_learner[seatings]))

    def assign_credit(self, rewards: NDArray[np.float64], memory: float) -> NDArray[Any]:
        """Returns how much better than expected each choice turned out."""
        self._lesson.trajectory, self._lesson.memory = address_of(self.recording.trajectory), memory
        pointer, lesson = _pointers[gradient.assign_credit], address_of(self._lesson)
        call(pointer.address, lesson, rewards.ctypes.data, *rewards.shape)
        return np.asarray(self.recording.decisions["advantage"])

    def prepare_lessons(
        self, student: Student, advantage_scale: float, entropy_bonus: float, critic_weight: float
    ) -> None:
        if self._gradient.shape != student.matrix.shape:
            self._gradient = aligned_rows(len(student.matrix))
        lesson = self._lesson
        lesson.weights, lesson.transposed = (
            student.matrix.ctypes.data,
            student.transposed.ctypes.data,
        )
        lesson.units, lesson.ratings = self._units.ctypes.data, self._ratings.ctypes.data
        lesson.gradient, lesson.advantage_scale = self._gradient.ctypes.data, advantage_scale
        lesson.entropy_bonus, lesson.critic_weight = entropy_bonus, critic_weight

    def gradient(self, picks: NDArray[np.int64]) -> NDArray[np.float32]:
        self._gradient.fill(0)
        pointer = _pointers[gradient.add_gradient]
        call(pointer.address, address_of(self._lesson), picks.ctypes.data, len(picks), 0)
        return self._gradient
