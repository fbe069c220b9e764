"""Rounds of play, and of learning from it."""

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.kit.state import MAX_TURNS
from balance.players.learned.seating import Network
from balance.players.learned.weights import Weights
from balance.training.arena import Arena
from balance.training.recipe import Recipe
from balance.training.rewards import Rewards
from balance.training.shard import Company, Shard, median_turns
from balance.training.student import Student
from balance.training.subsidies import Subsidies

NEAR_TIE, WORTH_MIXING = 0.25, 4.0
"""The `reach` of a player that makes its best move, and of one that mixes."""
_STEPS_A_ROUND, _WORTH_THREADS = 12, 8000
_FEWEST_ROUNDS, _MANY_ROUNDS, _USUAL_DECISIONS, _MOST_DECISIONS = 60, 500, 32_000, 128_000
_CRITIC_WEIGHT, _ROUNDS_OF_LAG = 0.5, 12
_AVERAGED_FROM, _WITHDRAWN_WITHIN = 0.5, 0.2
"""Shares of a stage."""
_CENSUS_GAMES, _LEAST_SURPRISE = 40, 0.1
_PATIENCE, _ROOM_TO_DAWDLE, _FEWEST_TURNS = 2, 6, 10
"""The first two are in usual games' lengths."""
_HASTE_STEP, _MOST_HASTE = 0.5, 1.5
_GENTLEST = 0.1


class Trainer:
    def __init__(
        self, arena: Arena, start: Weights, company: Company = None, shards: Iterable[Shard] = ()
    ) -> None:
        """It plays at all the arena's tables, unless given some."""
        self.arena, self.company, self._shards = arena, company, [*shards] or arena.shards
        self.student = Student(start, arena.cell.cards)
        self.games = 0
        """That it has learned from."""
        self.subsidies = Subsidies()
        self._haste, self._pace, self._most_choices = 0.0, 1.0, 1.0
        self._subsidised_until = self._decisions_a_round = 0.0

    def _play(
        self, network: Network, counts: Iterable[int], odd_games: float = 0.0
    ) -> list[NDArray[Any]]:
        def play(shard: Shard, deals: range) -> NDArray[Any]:
            return shard.play(network, deals, self.company, records=True, odd_games=odd_games)

        return self.arena.on_threads(play, self._shards, self.arena.deals(counts))

    def look_around(self, games: float) -> None:
        """Watches its base, to learn how large numbers get and how long games last.

        `games` is about how many it will train for.
        """
        blank = Network(np.zeros_like(self.student.matrix), self.student.for_census())
        each = min(max(int(games / 50 / len(self._shards)), 1), _CENSUS_GAMES)
        played = self._play(blank, [each] * len(self._shards))
        self.student.take_census([each.recording for each in self._shards], self.arena.chance)
        self.arena.rewards = Rewards.fitted(played, [each.cell.sides for each in self._shards])
        for shard, results in zip(self._shards, played, strict=True):
            shard.turns = shard.first_turns = median_turns(results)

    def weights(self, **changes: object) -> Weights:
        """Only a player that has been seen to go round in circles needs any patience."""
        header, turns = self.student.header, (each.turns for each in self._shards)
        patience = min(int(_PATIENCE * max(*turns, _FEWEST_TURNS)), MAX_TURNS)
        usual = {
            "games": header.games + self.games,
            "patience": patience if self._haste or header.patience else 0,
            "reach": header.reach or NEAR_TIE,
        }
        return self.student.weights(**usual | changes)

    def hurry(self, loops: bool) -> None:
        """Makes long games cost more while its best moves fail to end them, and else less."""
        for shard in self._shards:
            cap = int(_ROOM_TO_DAWDLE * max(shard.turns, shard.first_turns, _FEWEST_TURNS))
            if loops and cap < shard.rules[0].max_turns:
                shard.rules = shard.cell.make_rules({"max_turns": cap})
        self._haste = min(self._haste + _HASTE_STEP, _MOST_HASTE) if loops else self._haste * 0.8

    def begin_stage(self, games: float, subsidised_until: float, pace: float | None = None) -> None:
        """After a long training, a short one with steps as large would lose more than it gains."""
        self._subsidised_until = subsidised_until
        earlier = self.student.header.games + self.games
        self._pace = pace or min(max(2 * games / (games + earlier), _GENTLEST), 1.0)
        self.student.slow_down(self._pace)
        decisions = games * self.arena.decisions_a_game
        usual = min(max(_USUAL_DECISIONS, decisions / _MANY_ROUNDS), _MOST_DECISIONS)
        # A short stage needs many steps, and a long one can afford steadier ones.
        self._decisions_a_round = min(usual, decisions / _FEWEST_ROUNDS)

    def _counts(self, most_games: float) -> list[int]:
        whole = sum(each.share for each in self._shards)
        sizes = [
            min(self._decisions_a_round * each.share / whole / each.decisions_a_game, each.room)
            for each in self._shards
        ]
        return [max(int(size * min(most_games / sum(sizes), 1)), 1) for size in sizes]

    def _recipe(self, done: float) -> Recipe:
        shard, plays_itself = self._shards[0], not self.company
        choices = max(shard.decisions_a_game / (shard.cell.players if plays_itself else 1), 1)
        self._most_choices = most = max(self._most_choices, choices)
        games = self.student.header.games + self.games
        secrets = self.arena.has_secrets, self.arena.choose_at_once
        return Recipe(choices, most, *secrets, plays_itself, games, done, self._pace)

    def _subsidies(self, counts: list[int], recipe: Recipe) -> NDArray[np.float64]:
        each = (1 if self.company else shard.cell.players for shard in self._shards)
        seats = sum(map(operator.mul, counts, each))
        self.subsidies.count([shard.recording for shard in self._shards], seats)
        if recipe.done < self._subsidised_until:
            self.subsidies.adjust(recipe.subsidy_scale)
        left = 1 - (recipe.done - self._subsidised_until) / _WITHDRAWN_WITHIN
        return self.subsidies.amounts * min(max(left, 0), 1) * (self._subsidised_until > 0)

    def _learn(self, decisions: int, rate: float) -> None:
        shards = self._shards
        spread = self.arena.on_threads if decisions > _WORTH_THREADS else map
        orders = [self.arena.chance.permutation(len(each.recording.decisions)) for each in shards]
        for picks in zip(*(np.array_split(each, _STEPS_A_ROUND) for each in orders), strict=True):
            total, *others = spread(Shard.gradient, shards, map(np.sort, picks))
            for other in others:
                total += other
            total *= _STEPS_A_ROUND / decisions
            self.student.step(total, rate)

    def round(self, done: float, most_games: float) -> None:
        """`done` is the share of the stage that has gone."""
        student, shards, counts = self.student, self._shards, self._counts(most_games)
        network = Network(student.matrix, student.scales)
        played = self._play(network, counts, self._recipe(done).odd_games)
        self.games += sum(counts)
        recipe = self._recipe(done)
        rewards = (
            self.arena.rewards.of(own, s.cell.sides, recipe.for_margin, self._haste, s.first_turns)
            for own, s in zip(played, shards, strict=True)
        )
        pairs = zip(shards, rewards, strict=True)
        advantages = np.concatenate([s.assign_credit(own, recipe.memory) for s, own in pairs])
        if not len(advantages):
            return
        scale = 1 / max(float(np.sqrt(np.mean(advantages**2))), _LEAST_SURPRISE)
        subsidies = self._subsidies(counts, recipe)
        for shard in shards:
            shard.prepare_lessons(student, subsidies, scale, recipe.entropy_bonus, _CRITIC_WEIGHT)
        self._learn(len(advantages), recipe.rate)
        if recipe.damping:
            student.damp(_ROUNDS_OF_LAG, recipe.damping / _ROUNDS_OF_LAG)
        if done >= _AVERAGED_FROM:
            student.add_to_average()
