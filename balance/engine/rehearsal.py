"""A second of play in plain Python, which finds most mistakes before the wait for the compiler."""

import time
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from balance.engine.asking import Match, ask_the_player
from balance.engine.simulator import Player, Simulator
from balance.kit.core.primitives import stop
from balance.kit.game import Game
from balance.kit.state import End

GAMES, _SECONDS = 16, 1.0


def rehearse(
    game: Game,
    rules: Sequence[Any],
    lineup: Sequence[Player],
    seed: int,
    games: NDArray[Any],
    **options: Any,
) -> None:
    """Raises the `Fault` of any of these games that fails in that time."""
    deadline = time.monotonic() + _SECONDS

    def decide(match: Match, rules: Any, table: Any, offer: Any, about: Any) -> int:
        if time.monotonic() > deadline:
            table.end, match.stop = End.CAPPED, True
            stop()
        return ask_the_player(match, rules, table, offer, about)

    Simulator(game, compiled=False, decide=decide).play(rules, lineup, seed, games, **options)
