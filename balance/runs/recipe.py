"""One cell as it travels to workers, and the table that a worker lays from it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.conformance import describe_error
from balance.engine.game import Game
from balance.engine.host import Contestant, Fault, Host, Played, Stuck
from balance.engine.loop import MAX_METRICS
from balance.engine.routines import Notify, silent
from balance.engine.settings import Setup
from balance.errors import BadInput, RunFailed
from balance.games import GameSource
from balance.players.entrants import Entrant
from balance.players.seating import describe_failure, fuse, seat, warn_if_slow
from balance.sheets.cards import Cards


@dataclass(frozen=True)
class Recipe:
    source: GameSource
    settings: str
    """As JSON, so that a recipe can be hashed."""
    sheets: tuple[tuple[str, str], ...]
    lineup: tuple[Entrant, ...]
    rotations: int
    seed: int
    dealt_width: int = 0
    long_run: bool = False
    """Whether enough games are coming to repay compiling a loop for this line-up alone."""

    @property
    def code(self) -> tuple[object, ...]:
        """The same for recipes that share all their compiled code."""
        return self.source, *sorted({each.code_key for each in self.lineup})


class GameFailed(RunFailed):
    """A strategy or a rule failed in one game. `game` counts within the cell."""

    def __init__(self, message: str, game: int) -> None:
        super().__init__(message, game)
        self.message, self.game = message, game


_hosts: dict[GameSource, Host] = {}


def host_for(source: GameSource, notify: Notify = silent, warn: Notify = silent) -> Host:
    if source not in _hosts:
        game = source.load()
        if len(game.metrics) > MAX_METRICS:
            raise BadInput(f"{game.title} is over the limit of {MAX_METRICS} metrics.")
        _hosts[source] = Host(game, notify=notify)
    host = _hosts[source]
    warn_if_slow(host.loop, host.game.title, warn)
    return host


@lru_cache(maxsize=16)
def _cards(game: Game, sheets: tuple[tuple[str, str], ...]) -> Cards:
    return Cards.from_csv(game.sheets, dict(sheets))


class Sitting:
    """A recipe made ready to play."""

    def __init__(self, recipe: Recipe, notify: Notify = silent, warn: Notify = silent) -> None:
        self.recipe = recipe
        self.host = host_for(recipe.source, notify, warn)
        self.game = self.host.game
        self.cards = _cards(self.game, recipe.sheets)
        self.players = len(recipe.lineup)
        seated = {
            each: seat(self.host, each, notify=notify, warn=warn)
            for each in dict.fromkeys(recipe.lineup)
        }
        self.lineup = [seated[each] for each in recipe.lineup]
        self.fused = fuse(self.host, recipe.lineup, notify) if recipe.long_run else None

    def setups(
        self, changes: Mapping[str, object] | None = None, without: int = 0
    ) -> list[Setup[Any]]:
        """One for each rotation, perhaps with other settings or a card left out."""
        labels = [each.label for each in self.recipe.lineup]
        settings = json.loads(self.recipe.settings) | dict(changes or {})
        cards = self.cards.without(without) if without else self.cards
        turns = range(self.recipe.rotations)
        return [self.game.make_setup(labels[k:] + labels[:k], settings, cards) for k in turns]

    def make_rules(
        self, changes: Mapping[str, object] | None = None, without: int = 0
    ) -> list[Any]:
        return [self.game.make_rules(setup) for setup in self.setups(changes, without)]

    @cached_property
    def rules(self) -> list[Any]:
        return self.make_rules()

    def play(
        self,
        games: NDArray[np.int64],
        rules: list[Any] | None = None,
        lineup: list[Contestant] | None = None,
        **options: Any,
    ) -> Played:
        rules, seed = rules or self.rules, self.recipe.seed
        if self.fused and not lineup:
            try:
                return self.host.play(rules, self.lineup, seed, games, fused=self.fused, **options)
            except Fault:
                self.fused = None  # The usual loop says whose fault it is, if it is one at all.
        try:
            return self.host.play(rules, lineup or self.lineup, seed, games, **options)
        except Fault as fault:
            raise self._explained(fault, games[fault.index], rules, options) from None

    def _explained(self, fault: Fault, game: Any, rules: list[Any], options: Any) -> GameFailed:
        deal, rotation = int(game[0]), int(game[1])
        error = fault.error
        if error is None:
            # Compiled code cannot say where it failed, but plain Python fails the same way.
            host = self.host if fault.seat is not None else Host(self.game, compiled=False)
            plain = [seat(self.host, each, compiled=False) for each in self.recipe.lineup]
            try:
                host.play(rules, plain, self.recipe.seed, game[None], **options)
            except Fault as again:
                error = again.error
        if fault.seat is None:
            message = f"The rules of {self.game.title} failed: {describe_error(error)}."
        else:
            entrant = self.recipe.lineup[(fault.seat + rotation) % self.players]
            message = f"Strategy {entrant.label} failed: {describe_failure(entrant, error)}."
        if isinstance(error, Stuck):
            message += " Is there an endless loop?"
        return GameFailed(message, deal * self.recipe.rotations + rotation)


@lru_cache(maxsize=32)
def sitting_for(recipe: Recipe) -> Sitting:
    return Sitting(recipe)
