"""The strategy `search`, which is built in because it needs the engine and not only a view."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, cast

import numpy as np

from balance.engine.asking import PlayerRecord
from balance.engine.function_pointers import FunctionPointer, Notify, silent
from balance.engine.memory import Memories
from balance.engine.simulator import Player, Simulator
from balance.engine.trail import fit_copier
from balance.games import GameSource
from balance.importers.sheets.cards import Cards
from balance.kit.core.primitives import address_of
from balance.kit.settings import Setup
from balance.kit.state import Moves
from balance.players.script import Script
from balance.players.search import tree as engine
from balance.players.strategies import MISTAKES, Strategy, Value
from balance.sources import read_source

_SPARE_NODES = 1024


def search(
    view: Any, move: Any, budget: int = 200, rollout: str = "", caution: float = 1.0
) -> float:
    """Plays out `budget` games from each position, on fresh deals of what it cannot see."""
    raise TypeError("search chooses by playing games out, so another strategy cannot call it")


@cache
def _own_digest() -> str:
    return hashlib.sha256(read_source(Path(engine.__file__)).encode()).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Search(Strategy):
    rollout: Strategy
    """Who plays out the simulations."""
    plays_games_out = True
    rating_means = "what each move gained, in wins or in payoff, over its rollout's own move"

    @property
    def habit(self) -> Strategy:
        return self.rollout

    def with_habit(self, habit: Strategy) -> Strategy:
        return replace(self, rollout=habit)

    @property
    def script(self) -> Script:
        return self.rollout.script

    @property
    def scripts(self) -> tuple[Script, ...]:
        return self.rollout.scripts

    @property
    def sources(self) -> dict[str, str]:
        return self.rollout.sources

    def caveats(self, source: GameSource, setup: Setup[Any]) -> Iterator[str]:
        yield from self.rollout.caveats(source, setup)

    @property
    def function(self) -> FunctionType:
        return cast(FunctionType, search)

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{_own_digest()} {self.rollout.digest}".encode()).hexdigest()[:16]

    def player(
        self,
        simulator: Simulator,
        *,
        cards: Cards | None = None,
        compiled: bool = True,
        notify: Notify = silent,
        warn: Notify = silent,
    ) -> Player:
        rollout = self.rollout.player(
            simulator, cards=cards, compiled=compiled, notify=notify, warn=warn
        )
        return searcher(simulator, self.parameters, rollout, notify)


def searcher(
    simulator: Simulator, given: Mapping[str, Value], rollout: Player, notify: Notify
) -> Player:
    choose = FunctionPointer(engine.choose, "the search", True, notify)
    descend = FunctionPointer(engine.descend, "the search's tree", True, notify)
    space = engine.Search()
    space.budget, space.caution = int(given["budget"]), float(given["caution"])
    space.for_payoff = simulator.game.outcome == "payoff"
    space.node_room = engine.NODES_A_SIMULATION * space.budget + _SPARE_NODES
    nodes = np.empty(space.node_room * engine.NODE_SIZE, np.uint8)
    parts = table, _, _ = simulator.game.table(), Moves(), Memories()
    space.match.table, space.match.moves, space.match.memories = map(address_of, parts)
    space.nodes, space.loop = nodes.ctypes.data, simulator.loop.address
    space.rollout = address_of(rollout.record)
    fit_copier(space.copier, type(table))
    record, descender = PlayerRecord(), PlayerRecord()
    record.choose, descender.choose = choose.address, descend.address
    record.workspace = descender.workspace = address_of(space)
    record.mistakes, space.descender = float(given[MISTAKES]), address_of(descender)
    keep = [space, parts, nodes, descender, rollout, choose, descend, simulator]

    def interrupt() -> None:
        space.budget, space.match.stop = 0, True

    return Player(record, keep, lambda: space.simulations, interrupt, looks_ahead=True)
