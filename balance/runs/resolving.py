"""What a scenario's names stand for. Sweeps, stepped games and `verify` all set up from here."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from balance import games
from balance.errors import BadInput, nearest, quoted
from balance.games import GameSource, find_game
from balance.importers.sheets.cards import Cards
from balance.importers.sheets.readings import Reading, with_doubts
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.players.finding import Catalogue
from balance.players.guards import check_card_names
from balance.players.loading import load_strategy
from balance.players.strategies import Strategy
from balance.runs.scenario import Scenario
from balance.runs.twins import find_twins, names_looked_up

SHIPPED_SHEETS = "shipped"
_SHIPPED = Path(games.__file__).parent


def sheet_folders(game: Game, name: str | None) -> list[Path]:
    """A designer's folder, or one of the game's own other sets of sheets."""
    if name is None:
        return []
    if os.path.exists(name):  # noqa: PTH110  (it does not raise on an impossible name)
        return [Path(name)]
    inside = game.sheet_folder.glob("*") if game.sheet_folder else ()
    own = {path.name: path for path in inside if path.is_dir()}
    if name in own:
        return [own[name]]
    if name == SHIPPED_SHEETS:
        return []
    nearby = [*own, *(str(path) for path in Path().glob("cards/*"))]
    hint = nearest(name, nearby) if nearby else "`balance init .` writes sheets to edit."
    raise BadInput(f"There is no sheet folder {quoted(name)}. {hint}")


class Resolver:
    """Reads each thing once, so that all of a command's games have the same cards and code."""

    def __init__(
        self,
        scenario: Scenario,
        *,
        game: Game | None = None,
        decks: Mapping[str, Cards] | None = None,
        known: Mapping[str, Strategy] | None = None,
    ) -> None:
        """These stand in for what is named: the game, folders of sheets, and strategies."""
        self.scenario, self._home = scenario, Path(scenario.home)
        self.game = game or self.source.load()
        self.readings: list[Reading] = []
        """Of the designer's own sheets."""
        self._decks = dict[str | None, Cards]((decks or {}).items())
        self._strategies = dict(known or {})
        self._twins: dict[object, dict[int, int]] = {}

    @cached_property
    def source(self) -> GameSource:
        return find_game(self.scenario.game, self._home)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.game.name, self._home)

    @property
    def notes(self) -> list[str]:
        return [*self.source.notes, *self.catalogue.notes]

    @property
    def players(self) -> int:
        """For a command that picks its own line-ups, at one player count."""
        count = self.scenario.players[0] if self.scenario.players else self.game.usual_players
        self.game.check_players(count)
        return count

    def strategy(self, spec: str | None = None) -> Strategy:
        """By default, the game's usual one."""
        if (spec := spec or self.catalogue.default) not in self._strategies:
            self._strategies[spec] = load_strategy(spec, self.catalogue)
        return self._strategies[spec]

    @property
    def cards(self) -> Cards:
        """Of a scenario with one set of sheets."""
        return self.cards_in(self.scenario.cards)

    def cards_in(self, folder: str | None) -> Cards:
        if folder not in self._decks:
            self._decks[folder] = self._read_cards(folder)
        return self._decks[folder]

    def _read_cards(self, name: str | None) -> Cards:
        scenario, game = self.scenario, self.game
        others = [
            scenario.cards,
            scenario.vary.get("cards"),
            *(v.cards for v in scenario.variants.values()),
        ]
        is_theirs = os.path.exists(name or "") or not any(others)  # noqa: PTH110
        columns = scenario.columns if is_theirs else {}
        cards = game.read_cards(*sheet_folders(game, name), columns=columns)
        # The shipped sheets need no introduction.
        self.readings += [e for e in cards.readings if not Path(e.place).is_relative_to(_SHIPPED)]
        return cards

    def set_up(
        self, labels: Sequence[str], changes: Mapping[str, Any], cards: Cards
    ) -> tuple[Setup[Any], Any]:
        """One game's setup, and the rules that it makes."""
        with with_doubts(self.readings):
            setup = self.game.make_setup(labels, changes, cards)
            return setup, self.game.make_rules(setup)

    def admit(self, strategy: Strategy, cards: Cards, as_stored: bool = True) -> None:
        """Refuses one whose results with these cards would be worthless."""
        if as_stored:
            strategy.require_current(self.game)
        strategy.require_fair(self.game)
        with with_doubts(self.readings):
            for script in strategy.scripts:
                check_card_names(script, cards)

    @cached_property
    def _code(self) -> list[str]:
        return self.source.texts

    def twins(self, setup: Setup[Any], rules: Any, lineup: Sequence[Strategy]) -> dict[int, int]:
        code = [text for each in dict.fromkeys(lineup) for text in each.sources.values()]
        named = names_looked_up([*code, *self._code])
        key = *setup.cards.as_csv().values(), len(lineup), repr(setup.settings), named
        if key not in self._twins:
            self._twins[key] = find_twins(self.game, setup, rules, named)
        return self._twins[key]
