"""Rounds of play and of learning from it, on threads, since compiled code leaves Python free."""

import contextvars
import itertools
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from balance.engine.background import result_of
from balance.engine.loop import Column
from balance.kit.state import MAX_TURNS
from balance.players.learned.seating import as_read
from balance.players.learned.weights import Weights
from balance.runs.cell_spec import LoadedCell
from balance.studies.learn.training.rewards import Rewards
from balance.studies.learn.training.shard import INPUT_ROOM, Network, Shard, Teachers
from balance.studies.learn.training.student import Student

T = TypeVar("T")

SHARDS = 8
_MOST_DECISIONS_A_ROUND, _STEPS_A_ROUND = 128_000, 12
_RATE, _ENTROPY_BONUS, _CRITIC_WEIGHT, _MEMORY, _FOR_MARGIN = 5e-3, 0.02, 0.5, 0.93, 0.5
_PATIENCE, _ROOM_TO_DAWDLE, _FEWEST_TURNS = 2, 6, 10
"""The first two are in usual games' lengths."""
_HASTE_STEP, _MOST_HASTE = 0.5, 1.5
_GENTLEST = 0.1


def _shared_out(cells: Sequence[LoadedCell]) -> list[tuple[LoadedCell, float]]:
    """Each shard's cell, and its share of a round. The first cell has half of all the play."""
    others = list(cells[1:] or cells)
    others *= max(SHARDS // 2 // len(others), 1)
    return [(cells[0], 1 / SHARDS)] * (SHARDS // 2) + [(c, 0.5 / len(others)) for c in others]


def _median_turns(played: Sequence[NDArray[Any]]) -> list[float]:
    return [max(float(np.median(results[Column.TURNS])), 1.0) for results in played]


class Trainer:
    def __init__(
        self,
        cells: Sequence[LoadedCell],
        teachers: Teachers,
        start: Weights,
        plays_itself: bool,
        threads: Executor,
    ) -> None:
        own_cells, self._shares = zip(*_shared_out(cells), strict=True)
        self.shards = [Shard(cell, teachers) for cell in own_cells]
        self.student = Student(start, cells[0].cards)
        self.games = 0
        """All that it has played. Each is on a deal of its own."""
        self.is_alone = not plays_itself or not cells[0].sides.have_rivals
        self._plays_itself, self._threads = plays_itself, threads
        self.first_table = self.shards[: SHARDS // 2]
        self._census: list[NDArray[Any]] = []
        self._chance = np.random.default_rng(cells[0].cell_spec.seed)
        self._rewards, self._haste, self._gentleness = Rewards(0.0, 0.0), 0.0, 1.0
        self._turns = self._first_turns = [1.0] * len(self.shards)
        """How long each shard's games last, lately and at first."""
        self._sizes = [1.0] * len(self.shards)
        """The games that fill each shard's part of a round."""

    def on_threads(self, work: Callable[..., T], *lists: Iterable[Any]) -> list[T]:
        futures = [
            self._threads.submit(contextvars.copy_context().run, work, *given)
            for given in zip(*lists, strict=False)
        ]
        return [result_of(each) for each in futures]

    def deals(self, counts: Iterable[int]) -> list[range]:
        ends = list(itertools.accumulate(counts, initial=self.games))
        self.games = ends[-1]
        return [range(*pair) for pair in itertools.pairwise(ends)]

    def _play(self, network: Network, counts: Iterable[int]) -> list[NDArray[Any]]:
        def play(shard: Shard, deals: range) -> NDArray[Any]:
            return shard.play(network, deals, alone=not self._plays_itself, explores=True).results

        played = self.on_threads(play, self.shards, self.deals(counts))
        for index, shard in enumerate(self.shards):
            recording, decisions = shard.recording, _MOST_DECISIONS_A_ROUND * self._shares[index]
            games = (
                recording.decisions["game"][-1] + 1
                if recording.trajectory.overflows
                else played[index].shape[1]
            )
            full = max(
                len(recording.decisions) / decisions,
                1.25 * len(recording.inputs) / INPUT_ROOM,
                1.25 * len(recording.options) / recording.trajectory.options.room,
            )
            self._sizes[index] = min(games / max(full, 1e-9), decisions)
        return played

    def look_around(self, games: int) -> None:
        """Watches its base play, to learn how large numbers get and how long games last."""
        blank = Network(np.zeros_like(self.student.matrix), self.student.for_census())
        self._census = self._play(blank, [games] * len(self.shards))

    def begin(self, games: float) -> None:
        """Sets out on so many games, from what it last saw in `look_around`.

        After a long training, a short one with steps as large would lose more than it gains.
        """
        self._gentleness = max(games / (games + self.student.header.games), _GENTLEST)
        self.student.slow_down(self._gentleness)
        self.student.take_census([each.recording for each in self.shards], self._chance)
        self._rewards = Rewards.fitted(self._census, [each.cell.sides for each in self.shards])
        self._turns = self._first_turns = _median_turns(self._census)

    @property
    def patience(self) -> int:
        """For its weights. Only a player that has been seen to go round in circles needs any."""
        if not (self._haste or self.student.header.patience):
            return 0
        return min(int(_PATIENCE * max(*self._turns, _FEWEST_TURNS)), MAX_TURNS)

    def hurry(self, loops: bool) -> None:
        """Makes long games cost more while its best moves fail to end them, and else less."""
        for shard, *usual in zip(self.shards, self._turns, self._first_turns, strict=True):
            cap = int(_ROOM_TO_DAWDLE * max(*usual, _FEWEST_TURNS))
            if loops and cap < shard.rules[0].max_turns:
                shard.rules = shard.cell.make_rules({"max_turns": cap})
        self._haste = min(self._haste + _HASTE_STEP, _MOST_HASTE) if loops else self._haste * 0.8

    @property
    def unit(self) -> float:
        """The payoff that counts as much as a win: two standard deviations."""
        return 2 / self._rewards.per_point if self.shards[0].cell.sides.for_payoff else 1

    @property
    def games_a_trajectory(self) -> int:
        """How many of the first cell's games fit on a shard's trajectory."""
        return max(int(self._sizes[0]), 1)

    @property
    def games_a_full_round(self) -> float:
        return sum(self._sizes)

    def round(self, done: float, most_games: int) -> None:
        """`done` is the share of its time that has gone. Its steps shrink as that grows."""
        student, share = self.student, min(most_games / self.games_a_full_round, 1.0)
        counts = [max(int(size * share), 1) for size in self._sizes]
        played = self._play(Network(student.matrix, student.scales), counts)
        lately = zip(self._turns, _median_turns(played), strict=True)
        self._turns = [old + (new - old) / 5 for old, new in lately]
        rewards = (
            self._rewards.of(
                results, shard.cell.sides, _FOR_MARGIN * (1 - done), self._haste, usual
            )
            for results, shard, usual in zip(played, self.shards, self._first_turns, strict=True)
        )
        pairs = zip(self.shards, rewards, strict=True)
        advantages = np.concatenate([shard.assign_credit(own, _MEMORY) for shard, own in pairs])
        if not len(advantages):
            return
        scale = 1 / max(float(np.sqrt(np.mean(advantages**2))), 0.02)
        for shard in self.shards:
            shard.prepare_lessons(
                student,
                scale,
                _ENTROPY_BONUS * (1.1 - done) * self._gentleness**0.5,
                _CRITIC_WEIGHT,
            )
        orders = [self._chance.permutation(len(each.recording.decisions)) for each in self.shards]
        for picks in zip(*(np.array_split(each, _STEPS_A_ROUND) for each in orders), strict=True):
            total, *others = self.on_threads(Shard.gradient, self.shards, map(np.sort, picks))
            for other in others:
                total += other
            total *= _STEPS_A_ROUND / len(advantages)
            student.step(total, _RATE * (1.02 - done))


def network_of(weights: Weights, cell: LoadedCell) -> Network:
    return Network(weights.matrix_for(cell.cards), as_read(weights.scales), weights.header.patience)
