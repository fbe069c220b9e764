"""Holds every process of a run to the same rules, whatever a designer's code works out."""

from collections.abc import Iterable
from functools import cache

from balance.engine.digests import Digests, constant_digests
from balance.engine.loop import make_loop
from balance.errors import BadInput
from balance.games import GameSource
from balance.players.entrants import Entrant
from balance.sources import Bundle


class Unsteady(BadInput):
    """The same code has made other rules, or other constants, than the run's."""


@cache
def _of_game(source: GameSource) -> Digests:
    """Worked out once, before `prepare` or play could have changed a global."""
    game = source.load()
    return {} if source.is_shipped else constant_digests([make_loop(game), game.view])


@cache
def _of_strategy(bundle: Bundle, name: str) -> Digests:
    return constant_digests([getattr(bundle.load(), name)])


def constants_in(source: GameSource, lineup: Iterable[Entrant] = ()) -> Digests:
    found = dict(_of_game(source))
    for entrant in (each.rollout or each for each in lineup):
        if not entrant.is_shipped:
            own = _of_strategy(entrant.bundle, entrant.function_name)
            found |= {f"{name} in strategy {entrant.name}": each for name, each in own.items()}
    return found
