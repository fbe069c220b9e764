"""Holds every process of a run to the same rules, whatever a designer's code works out."""

from collections.abc import Iterable
from functools import cache

from balance.engine.digests import Digests, constant_digests
from balance.engine.loop import make_loop, make_redeal
from balance.errors import BadInput
from balance.games import GameSource
from balance.players.script import Script
from balance.players.strategies import Strategy


class NotDeterministic(BadInput):
    """The same code has made other rules, or other constants, than the run's."""


@cache
def _of_game(source: GameSource) -> Digests:
    """Worked out once, before `prepare` or play could have changed a global."""
    game = source.load()
    if source.is_shipped:
        return {}
    return constant_digests([make_loop(game), make_redeal(game), game.view])


@cache
def _of_script(script: Script) -> Digests:
    return {} if script.is_shipped else constant_digests([script.load()])


def constants_in(source: GameSource, lineup: Iterable[Strategy] = ()) -> Digests:
    found = dict(_of_game(source))
    for strategy in lineup:
        own = _of_script(strategy.script)
        found |= {f"{name} in strategy {strategy.name}": each for name, each in own.items()}
    return found
