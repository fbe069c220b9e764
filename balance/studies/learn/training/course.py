"""A whole training: its rounds, the checkpoints between them, and which of those to keep."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.loop import Column
from balance.kit.state import End
from balance.players.learned.weights import Weights
from balance.stats.estimators.intervals import Estimate, mean_estimate, rate_estimate
from balance.studies.learn.training.rewards import is_unfinished
from balance.studies.learn.training.shard import Shard
from balance.studies.learn.training.trainer import Trainer, network_of

_CHECKPOINTS, _FIRST_CHECKPOINT = 12, 4
_FOR_CHECKPOINTS, _FEWEST_TO_CHECK, _MOST_TO_CHECK = 0.08, 400, 6000
_FEWEST_ROUNDS, _MANY_ROUNDS, _CENSUS_GAMES = 150, 1000, 40
_CLEARLY, _LEAST_LEAD = 2.5, 0.03
"""A sounder player may take a little less from a weak rival, so a small lead does not count."""
_TOO_MANY_UNFINISHED, _TOO_MANY_CAPPED = 0.02, 0.003


def _mean(values: NDArray[Any], is_rate: bool = True) -> Estimate:
    make, count = rate_estimate if is_rate else mean_estimate, len(values)
    return make(float(values.mean()), float(values.var()) / count, count, count)


@dataclass(frozen=True)
class Checkpoint:
    games: int
    share: Estimate
    """Of the wins, or its payoff, alone among its rivals and always making its best move."""
    unfinished: Estimate
    """In the games that it learns from: against itself, or else against its rivals."""
    unit: float = 1
    """The payoff that counts as much as a win."""

    def is_clearly_better_than(self, other: "Checkpoint") -> bool:
        errors = (
            e.error or 0
            for each in (self, other)
            for e in (each.share.over(each.unit), each.unfinished)
        )
        return self._merit - other._merit > max(_CLEARLY * math.hypot(*errors), _LEAST_LEAD)

    @property
    def _merit(self) -> float:
        return (self.share.value or 0) / self.unit - 2 * (self.unfinished.value or 0)


@dataclass(frozen=True)
class Allowance:
    """A number of games, or else of seconds."""

    games: int | None
    seconds: float = 0.0


class Course:
    def __init__(self, trainer: Trainer, allowance: Allowance) -> None:
        self._trainer, self._allowance = trainer, allowance
        self.checkpoints: list[Checkpoint] = []
        self.best: tuple[Checkpoint, Weights] | None = None
        """The latest, unless an earlier one was clearly better."""
        self.staller: Weights | None = None
        """The one that left the most games unfinished, if that is clearly more than at first."""
        self.start: Weights | None = None
        self._began, self._most_unfinished = time.monotonic(), 0.0

    @property
    def games_a_second(self) -> float:
        return self._trainer.games / max(time.monotonic() - self._began, 1e-3)

    @property
    def _games(self) -> float:
        """In all, as far as can be told."""
        return self._allowance.games or self.games_a_second * self._allowance.seconds

    @property
    def _games_a_round(self) -> float:
        """A short course needs many steps, and a long one can afford steadier ones."""
        usual = self._trainer.games_a_full_round / 4
        return min(max(usual, self._games / _MANY_ROUNDS), self._games / _FEWEST_ROUNDS)

    def _games_to_check(self, since: float) -> int:
        few = min(_FEWEST_TO_CHECK, self._games * _FOR_CHECKPOINTS / 4)
        return int(min(max(since * _FOR_CHECKPOINTS, few, 12), _MOST_TO_CHECK))

    def _measure(self, weights: Weights, games: int, alone: bool) -> list[Estimate]:
        """Its share of the wins, and of games that are unfinished, and that are capped."""
        trainer, shards = self._trainer, self._trainer.first_table
        network = network_of(weights, shards[0].cell)

        def play(shard: Shard, deals: range) -> tuple[NDArray[Any], ...]:
            played = shard.play(network, deals, alone=alone, records=False)
            capped = played.results[Column.END, :, 0] == End.CAPPED
            return shard.shares_won(played, deals), is_unfinished(played.results), capped

        deals = trainer.deals([max(games // len(shards), 1)] * len(shards))
        found = trainer.on_threads(play, shards, deals)
        shares, *ends = map(np.concatenate, zip(*found, strict=True))
        return [_mean(shares, not shards[0].cell.sides.for_payoff), *map(_mean, ends)]

    def _check(self, games: int) -> None:
        trainer, played = self._trainer, self._trainer.games
        stubborn = trainer.student.weights(played, patience=0)
        _, unfinished, capped = self._measure(stubborn, games // 5, trainer.is_alone)
        self._look_for_stalling(unfinished, stubborn)
        trainer.hurry(capped.bounds[0] > _TOO_MANY_CAPPED)
        weights = trainer.student.weights(played, trainer.patience)
        if trainer.patience:
            _, unfinished, _ = self._measure(weights, games // 5, trainer.is_alone)
        share, _, _ = self._measure(weights, games - (trainer.games - played), alone=True)
        self.checkpoints.append(found := Checkpoint(played, share, unfinished, trainer.unit))
        self.start = self.start or weights
        if not any(earlier.is_clearly_better_than(found) for earlier in self.checkpoints):
            self.best = found, weights

    def _look_for_stalling(self, unfinished: Estimate, weights: Weights) -> None:
        low, high = unfinished.bounds
        if not self.checkpoints:
            self._most_unfinished = max(high, _TOO_MANY_UNFINISHED)
        elif low > self._most_unfinished:
            self.staller, self._most_unfinished = weights, low

    def run(self, tell: Callable[[int, int], None]) -> None:
        """After each round, `tell` hears of the games so far and of those expected in all."""
        trainer, budget, shards = self._trainer, self._allowance.games, len(self._trainer.shards)
        self._began = time.monotonic()
        trainer.look_around(1)
        if (games := min(int(self._games / 50 / shards), _CENSUS_GAMES)) > 1:
            trainer.look_around(games)
        trainer.begin(self._games)
        self._check(self._games_to_check(self._games / _CHECKPOINTS))
        rounds, checked_at, checked_after = 0, 0.0, 0
        while True:
            last_check = self._games_to_check(2 * self._games / _CHECKPOINTS)
            left = self._games - trainer.games - last_check
            done = trainer.games / (trainer.games + max(left, 0))
            if left < 2 * shards and (rounds or budget):
                break
            trainer.round(done, int(min(self._games_a_round, left - shards)))
            rounds += 1
            # Early on they come sooner, so that an interruption finds one.
            is_due = done - checked_at >= 1 / _CHECKPOINTS or rounds >= _FIRST_CHECKPOINT * max(
                checked_after, 1
            )
            games = self._games_to_check(trainer.games - self.checkpoints[-1].games)
            if is_due and self._games - trainer.games > games + 2 * last_check:
                self._check(games)
                checked_at, checked_after = done, rounds
            tell(trainer.games, int(self._games))
        self._check(last_check)
