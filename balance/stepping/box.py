"""All that stays the same through a stepped game, and that its copies share."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any

from balance.engine.game import Game
from balance.engine.loop import steps_of
from balance.engine.phases import by_phase
from balance.engine.routines import Notify, silent
from balance.engine.telling import card_name
from balance.players.finding import Catalogue
from balance.players.guards import check_card_names
from balance.players.loading import load_strategy
from balance.players.notebook import define
from balance.players.strategies import Strategy
from balance.runs.planning import cards_for
from balance.runs.scenario import Scenario
from balance.sheets.readings import with_doubts
from balance.stepping.bots import Bots

Named = str | FunctionType | None
"""A strategy as `--strategy` takes it, or a function, or None for the game's usual one."""


class Box:
    """A game with its cards and settings, for one line-up."""

    def __init__(
        self,
        game: Game,
        lineup: Sequence[str],
        scenario: Scenario,
        notify: Notify = silent,
    ) -> None:
        cards, self._home = cards_for(game, scenario), Path(scenario.home)
        with with_doubts(cards.readings):
            self.setup = setup = game.make_setup(lineup, scenario.set, cards)
        self.game, self.cards, self.rules = game, setup.cards, game.make_rules(setup)
        self.steps = steps_of(game)
        self.make_move = by_phase(self.steps.makes) if game.phases else self.steps.makes[0]
        self.bots = Bots(game, self.rules, self.cards, notify)
        self._notify = notify
        self._strategies: dict[Named, Strategy] = {}

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.game.name, self._home)

    def strategy(self, named: Named) -> Strategy:
        if named not in self._strategies:
            spec = define(named) if isinstance(named, FunctionType) else named
            strategy = load_strategy(str(spec or self.catalogue.default), self.catalogue)
            strategy.require_fair(self.game)
            for script in strategy.scripts:
                check_card_names(script, self.cards)
            for caveat in strategy.caveats(self.game, self.setup):
                self._notify(caveat)
            self._strategies[named] = strategy
        return self._strategies[named]

    def name(self, cards: Any) -> str:
        """Of a card, or of several."""
        if isinstance(cards, int):
            return card_name(self.cards, cards)
        return ", ".join(card_name(self.cards, card) for card in cards) or "none"
