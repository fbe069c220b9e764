"""A whole training, in stages that each double it. Each is tested against the one before."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from balance.players.learned.weights import Weights
from balance.players.strategies import Strategy
from balance.stats.estimators.intervals import Estimate
from balance.training.trainer import WORTH_MIXING, Trainer

_FIRST_DECISIONS, _FEWEST_DECISIONS = 200_000, 8_000_000
"""Of the first stage, and of a training that is to stop by itself."""
_FOR_GAIN, _FOR_SHARE, _FOR_STALLING = 0.05, 0.015, 0.004
_LOOKS_A_STAGE = 3
_FOR_TESTS = _FOR_GAIN + _FOR_SHARE + (_LOOKS_A_STAGE + 1) * _FOR_STALLING
"""Shares of a stage."""
_FEWEST_TO_TEST, _MOST_FOR_GAIN, _MOST_FOR_SHARE = 8, 100_000, 6000
_ENOUGH_FOR_SHARE, _MOST_OF_STAGE = 200, 0.06
_MOST_FOR_FIRST_CHECK = 200_000
_SUBSIDISED, _SUBSIDISED_ALONE = 0.6, 0.25
"""How much of an early stage, and of one that is also the last."""
_SMALL_GAIN, _CLEARLY = 0.01, 2.5
_TOO_MANY_UNFINISHED, _TOO_MANY_CAPPED = 0.02, 0.003


Ending = Literal["levelled off", "still improving", "unsure"]


@dataclass(frozen=True)
class Checkpoint:
    games: int
    share: Estimate
    """Of the wins, or its payoff, alone among its rivals."""
    unfinished: Estimate
    """In the games that it learns from."""
    gain: Estimate | None
    """Over the checkpoint that was kept before it."""


@dataclass(frozen=True)
class Allowance:
    """A number of games, or of seconds, or whichever of them ends first."""

    games: int | None
    seconds: float = math.inf
    may_stop_sooner: bool = False


def is_surely_small(gain: Estimate) -> bool:
    """A rough test may read low by luck, so a loss counts only as no gain."""
    low, high = gain.bounds
    return max(high, (high - low) / 2) < _SMALL_GAIN


def _games_for_share(stage: float) -> int:
    enough = min(stage * _MOST_OF_STAGE, _ENOUGH_FOR_SHARE)
    return int(min(max(stage * _FOR_SHARE, enough, _FEWEST_TO_TEST), _MOST_FOR_SHARE))


def practise(
    trainer: Trainer,
    games: float,
    after_round: Callable[[float], None] = lambda _: None,
    *,
    seconds: float = math.inf,
    subsidised_until: float = 0.0,
    pace: float | None = None,
) -> None:
    """One stage. `after_round` hears what share of it has gone."""
    trainer.begin_stage(games, subsidised_until, pace)
    first, began, done = trainer.games, time.monotonic(), 0.0
    fewest = len(trainer.arena.shards)
    while done < 1 and (left := games - (trainer.games - first)) >= 2 * fewest:
        trainer.round(done, left - fewest)
        done = max((trainer.games - first) / games, (time.monotonic() - began) / seconds)
        after_round(done)


class Course:
    def __init__(self, trainer: Trainer, allowance: Allowance, rival: Strategy) -> None:
        """The trainer has looked around. The rival is who its checkpoints are shown against."""
        self._trainer, self._arena, self._allowance = trainer, trainer.arena, allowance
        self._rival = rival
        self.checkpoints: list[Checkpoint] = []
        self.start = self.best = trainer.weights()
        """`best` is the latest, unless that was clearly worse than the one before."""
        self.kept, self._subsidised = 0, 0.0
        self.staller: Weights | None = None
        """The one that left the most games unfinished, if that is clearly more than at first."""
        self._began, self._most_unfinished = time.monotonic(), 0.0
        self._stage_began = 0, self._arena.began
        """The games and the time. Its pace is taken from here on, as compiling came before."""

    @property
    def _seconds_left(self) -> float:
        return self._allowance.seconds - (time.monotonic() - self._began)

    @property
    def _games_left(self) -> float:
        """As far as can be told."""
        games, since = self._arena.games - self._stage_began[0], self._stage_began[1]
        in_time = max(games, 1) / max(time.monotonic() - since, 1e-3) * self._seconds_left
        return min((self._allowance.games or math.inf) - self._arena.games, in_time)

    @property
    def _gain(self) -> Estimate:
        """Of the last stage, in wins."""
        return (self.checkpoints[-1].gain or Estimate(None)).over(self._arena.unit)

    @property
    def has_levelled_off(self) -> bool:
        return self._is_long(0) and not self._subsidised and is_surely_small(self._gain)

    def _is_long(self, more_games: float) -> bool:
        games = self._trainer.games + more_games
        return games * self._arena.decisions_a_game >= _FEWEST_DECISIONS

    @property
    def ending(self) -> Ending:
        if self.has_levelled_off:
            return "levelled off"
        return "still improving" if self._gain.bounds[0] > 0 else "unsure"

    @property
    def so_far(self) -> Weights:
        """The best to keep if it is stopped: late in a stage, that stage's own."""
        return self._trainer.weights() if self._trainer.student.has_average else self.best

    def _stages(self) -> Iterator[tuple[float, float]]:
        """The games of each with its tests, and how much of it is subsidised."""
        earlier = self.start.header.games
        size = max(_FIRST_DECISIONS / self._arena.decisions_a_game, earlier / 2)
        if self._allowance.games:
            games = self._allowance.games - self._arena.games
            size = games / 2 ** max(math.floor(math.log2(max(games / size, 1))), 1)
            while size > max(self._games_left / 2, 1):
                size /= 2
        yield size, _SUBSIDISED
        while 2.5 * size < self._games_left:
            yield size, 0.0 if self._is_long(size) else _SUBSIDISED
            size *= 2
            if self._allowance.may_stop_sooner and self.has_levelled_off:
                return
        yield self._games_left, 0.0

    def _look_for_stalling(self, games: float) -> Estimate:
        trainer, count = self._trainer, max(int(games * _FOR_STALLING), _FEWEST_TO_TEST)
        stubborn = trainer.weights(patience=0)
        _, unfinished, capped = self._arena.showing(stubborn, trainer.company, count)
        trainer.hurry(capped.bounds[0] > _TOO_MANY_CAPPED)
        low, high = unfinished.bounds
        if not self.checkpoints:
            self._most_unfinished = max(high, _TOO_MANY_UNFINISHED)
        elif low > self._most_unfinished:
            self.staller, self._most_unfinished = stubborn, low
        return unfinished

    def _check(self, games: float, by_lot: bool = False) -> None:
        arena, trainer, gain = self._arena, self._trainer, None
        unfinished, weights = self._look_for_stalling(games), trainer.weights()
        share = arena.showing(weights, self._rival, _games_for_share(games)).share
        if self.checkpoints:
            way = {"reach": WORTH_MIXING, "mixes": True} if by_lot else {}
            new, old = (each.with_header(**way) for each in (weights, self.best))
            count = min(max(int(games * _FOR_GAIN), _FEWEST_TO_TEST), _MOST_FOR_GAIN)
            gain = arena.gain(new, old, count, self._rival if trainer.company else None)
        trainer.student.settle()
        self.checkpoints.append(Checkpoint(trainer.games, share, unfinished, gain))
        if (self._gain.value or 0) > -_CLEARLY * (self._gain.error or math.inf) - _SMALL_GAIN:
            self.best, self.kept = weights, trainer.games

    def _stage(self, games: float, subsidised: float, tell: Callable[[int], None]) -> float:
        """Returns how many games it came to, with the tests that are to follow."""
        looks, self._subsidised, first = 1, subsidised, self._arena.games
        self._stage_began = first, time.monotonic()

        def after_round(done: float) -> None:
            nonlocal looks
            if looks <= min(done * (_LOOKS_A_STAGE + 1), _LOOKS_A_STAGE):
                looks += 1
                self._look_for_stalling(min(games, (self._arena.games - first) / done))
            tell(int(self._arena.games + max(self._games_left, 0)))

        tests = games * (_FOR_TESTS - _FOR_SHARE) + _games_for_share(games)
        tests += (_LOOKS_A_STAGE + 2) * _FEWEST_TO_TEST
        seconds = max(self._seconds_left * (1 - _FOR_TESTS), 1e-3) / (2 if subsidised else 1)
        practise(
            self._trainer, games - tests, after_round, seconds=seconds, subsidised_until=subsidised
        )
        return min(games, (self._arena.games - first) / (1 - _FOR_TESTS))

    def run(self, tell: Callable[[int], None]) -> None:
        """After each round, `tell` hears of the games that are expected in all."""
        self._check(min(self._games_left / 8, _MOST_FOR_FIRST_CHECK))
        for games, subsidised in self._stages():
            played = self._stage(games, subsidised, tell)
            # Best moves may beat each other in a circle, where drawn ones show what it has learned.
            self._check(played, by_lot=self._arena.has_secrets)

    def catch_up(self, tell: Callable[[int], None]) -> None:
        """In one stage, for a player whose way of playing is settled."""
        self._check(min(self._games_left / 8, _MOST_FOR_FIRST_CHECK))
        self._check(self._stage(self._games_left, _SUBSIDISED_ALONE, tell))
