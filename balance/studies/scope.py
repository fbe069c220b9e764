"""What each command cannot take, and the one table at which some of them play."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from balance.engine.game import Game
from balance.errors import BadInput
from balance.games import find_game
from balance.players.finding import Catalogue
from balance.runs.scenario import Scenario

_VARIANTS, _VARY, _COUNTS = "[variants]", "--vary", "more than one player count"
_FLAGS_NOT_FOR = {
    "sweep": ("only", "budget"),
    "tournament": ("only", "price"),
    "tune": ("price", "precision"),
    "learn": ("only", "price", "precision"),
    "suggest": ("only", "price", "precision"),
    "rebalance": ("price", "precision"),
    "review": ("only", "budget", "precision"),
}
_FLAGS_ONLY_FOR = {"cards": ("pairs",), "rebalance": ("column", "lock", "bound", "max_edits")}
_CELLS_NOT_FOR = {
    "tournament": (_VARIANTS, _VARY, _COUNTS),
    "tune": (_VARIANTS, _VARY, _COUNTS),
    "suggest": (_VARIANTS,),
    "rebalance": (_VARIANTS, _VARY),
    "review": (_VARIANTS, _VARY),
}


def refuse_extras(command: str, scenario: Scenario, flags: Mapping[str, Any]) -> None:
    """A file may serve several commands, so its idle keys pass where the same flags do not."""
    others = (key for owner, keys in _FLAGS_ONLY_FOR.items() if owner != command for key in keys)
    for key in (*_FLAGS_NOT_FOR.get(command, ()), *others):
        if flags.get(key):
            raise BadInput(f"--{key.replace('_', '-')} does not apply to `balance {command}`.")
    asked = {
        _VARIANTS: scenario.variants,
        _VARY: scenario.vary,
        _COUNTS: (scenario.players or [])[1:],
    }
    for source in _CELLS_NOT_FOR.get(command, ()):
        if asked[source]:
            raise BadInput(f"`balance {command}` makes its own cells, so it cannot take {source}.")


class Scope(NamedTuple):
    game: Game
    catalogue: Catalogue
    players: int


def scope_of(scenario: Scenario) -> Scope:
    """For a command that picks its own line-ups, at one player count."""
    home = Path(scenario.home)
    game = find_game(scenario.game, home).load()
    players = scenario.players[0] if scenario.players else game.usual_players
    game.check_players(players)
    return Scope(game, Catalogue(game.name, home), players)
