"""One cell as it travels to workers, and the table that a worker lays from it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.conformance import describe_error
from balance.engine.digests import UNSTEADY, first_difference, rules_digests
from balance.engine.game import Game
from balance.engine.host import Contestant, Fault, Host, Played, Stuck
from balance.engine.loop import MAX_METRICS
from balance.engine.records import content
from balance.engine.routines import Notify, silent
from balance.engine.settings import Setup, WatchedSetup
from balance.errors import BadInput, RunFailed
from balance.games import GameSource
from balance.players.entrants import Entrant
from balance.players.seating import describe_failure, fuse, seat, warn_if_slow
from balance.runs.orders import Orders
from balance.runs.steadiness import Unsteady, constants_in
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
    reorders: bool = False
    digests: tuple[tuple[str, str], ...] | None = None
    """Of what the planning process worked out before play. Whoever plays must get the same."""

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
        labels = tuple(each.label for each in recipe.lineup)
        self.orders = Orders(labels, recipe.rotations, recipe.reorders)
        if recipe.digests is not None:
            self._require_steady()
        seated = {
            each: seat(self.host, each, notify=notify, warn=warn)
            for each in dict.fromkeys(recipe.lineup)
        }
        self.lineup = [seated[each] for each in recipe.lineup]
        self.fused = fuse(self.host, recipe.lineup, notify) if recipe.long_run else None

    def setup(self, changes: Mapping[str, object] | None = None, without: int = 0) -> Setup[Any]:
        """With the line-up as it was given, and perhaps other settings or a card left out."""
        settings = json.loads(self.recipe.settings) | dict(changes or {})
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

    def _require_steady(self) -> None:
        ours = constants_in(self.recipe.source, self.recipe.lineup)
        if not self.recipe.source.is_shipped:
            ours = ours | rules_digests(self.game.make_rules(self.setup()))
        if name := first_difference(dict(self.recipe.digests or ()), ours):
            raise Unsteady(f"{name} does not come out the same each time. {UNSTEADY}.")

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
        options["seatings"] = self.orders.seatings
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
        deal, seating = int(game[0]), int(game[1])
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
            entrant = self.recipe.lineup[self.orders.seatings[seating, fault.seat]]
            message = f"Strategy {entrant.label} failed: {describe_failure(entrant, error)}."
        if isinstance(error, Stuck):
            message += " Is there an endless loop?"
        rotations = self.recipe.rotations
        return GameFailed(message, deal * rotations + seating % rotations)


@lru_cache(maxsize=32)
def sitting_for(recipe: Recipe) -> Sitting:
    return Sitting(recipe)
