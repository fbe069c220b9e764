"""All that stays the same through a stepped game, and that its copies share."""

from collections.abc import Sequence
from types import FunctionType
from typing import Any

from balance.engine.function_pointers import Notify, silent
from balance.engine.narration import card_name
from balance.engine.stepping import Stepper
from balance.players.notebook import define
from balance.players.strategies import Strategy
from balance.runs.resolving import Resolver
from balance.studies.play.bots import Bots
from balance.studies.play.faces import Faces

Named = str | FunctionType | None
"""A strategy as `--strategy` takes it, or a function, or None for the game's usual one."""


class Context:
    """A game with its cards and settings, for one line-up."""

    def __init__(self, resolver: Resolver, lineup: Sequence[str], notify: Notify = silent) -> None:
        self._resolver, game = resolver, resolver.game
        self.setup, self.rules = resolver.set_up(lineup, resolver.scenario.set, resolver.cards)
        self.game, self.cards = game, self.setup.cards
        self.faces = Faces(game, self.setup)
        self.stepper = Stepper(game, self.rules)
        self.bots = Bots(game, self.rules, self.cards, notify)
        self._notify = notify
        self._strategies: dict[Named, Strategy] = {}

    def strategy(self, named: Named) -> Strategy:
        if named not in self._strategies:
            spec = define(named) if isinstance(named, FunctionType) else named
            strategy = self._resolver.strategy(str(spec or ""))
            self._resolver.admit(strategy, self.cards)
            for caveat in strategy.caveats(self._resolver.source, self.setup):
                self._notify(caveat)
            self._strategies[named] = strategy
        return self._strategies[named]

    def name(self, cards: Any) -> str:
        """Of a card, or of several."""
        if isinstance(cards, int):
            return card_name(self.cards, cards)
        return ", ".join(card_name(self.cards, card) for card in cards) or "none"
