"""What a strategy would do in one position, by the same compiled code as in a sweep."""

import ctypes
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from balance.engine.faults import Fault
from balance.engine.function_pointers import Notify, python_errors
from balance.engine.simulator import Player, Simulator
from balance.engine.stepping import Moment, Question
from balance.engine.watchdog import Stuck, watched
from balance.errors import RunFailed
from balance.importers.sheets.cards import Cards
from balance.kit.core.primitives import NativeError, address_of
from balance.kit.game import Game
from balance.players.scripted.strategy import describe_failure
from balance.players.strategies import Strategy


@dataclass(frozen=True, eq=False)
class Choice:
    moment: Moment
    memory_after: dict[Strategy, bytes] = field(default_factory=dict)
    """What each strategy that has been through this choice then remembered."""


class Opinion(NamedTuple):
    chosen: int
    ratings: list[float]
    memory: bytes


class Bots:
    def __init__(self, game: Game, rules: Any, cards: Cards, notify: Notify) -> None:
        self._game, self._rules, self._cards, self._notify = game, rules, cards, notify
        self._simulator = Simulator(game, notify=notify)
        self._players: dict[Strategy, Player] = {}
        self._one_at_a_time = threading.Lock()

    def opinion(self, strategy: Strategy, earlier: Sequence[Choice], now: Choice) -> Opinion:
        """It first goes through the seat's earlier choices, so that it remembers them all."""
        habit, memory = strategy.habit, b""
        with self._one_at_a_time:
            for choice in earlier:
                if habit not in choice.memory_after:
                    choice.memory_after[habit] = self._ask(habit, choice, memory).memory
                memory = choice.memory_after[habit]
            return self._ask(strategy, now, memory)

    def _ask(self, strategy: Strategy, choice: Choice, memory: bytes) -> Opinion:
        # Kept only after an answer, since one that is interrupted cannot be used again.
        player = self._players.pop(strategy, None) or strategy.player(
            self._simulator, cards=self._cards, notify=self._notify, warn=self._notify
        )
        try:
            opinion = self._choose(player, choice, memory)
        except Fault as fault:
            plain = partial(strategy.player, self._simulator, cards=self._cards, compiled=False)
            error = fault.cause(lambda: self._choose(plain(), choice, memory))
            cause = describe_failure(strategy, error)
            raise RunFailed(f"Strategy {strategy.label} failed: {cause}") from None
        self._players[strategy] = player
        return opinion

    def _choose(self, player: Player, choice: Choice, memory: bytes) -> Opinion:
        question = Question(self._game, choice.moment)
        table, moves = question.table, question.moves
        own = question.memories.seats[table.seat]
        ctypes.memmove(address_of(own), memory, len(memory))

        def choose() -> Opinion:
            python_errors.last = None
            try:
                chosen = question.put_to(player.record, self._rules)
            except NativeError:
                raise Fault(0, table.seat, python_errors.last) from None
            ratings = [moves.ratings[index] for index in range(moves.count)]
            return Opinion(chosen, ratings, ctypes.string_at(address_of(own), 8 + own.used))

        try:
            return watched(choose, player.pulse)
        except Stuck as stuck:
            raise Fault(0, table.seat, stuck) from None
        except BaseException:
            player.interrupt()
            raise
