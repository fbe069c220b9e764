"""The strategy `search`, which is built in because it needs the engine and not only a view."""

import hashlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, ClassVar, cast

import numpy as np

from balance.engine.asking import PlayerRecord
from balance.engine.function_pointers import FunctionPointer, Notify, silent
from balance.engine.loop import Entry
from balance.engine.memory import Memories
from balance.engine.simulator import Player, Simulator
from balance.engine.trail import fit_copier
from balance.games import GameSource
from balance.importers.sheets.cards import Cards
from balance.kit.core.primitives import address_of
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.kit.state import Moves
from balance.players.script import Script
from balance.players.scripted.strategy import warn_if_slow
from balance.players.search import solver
from balance.players.search import tree as engine
from balance.players.strategies import MISTAKES, Strategy, Value
from balance.sources import read_source

_SPARE_NODES, _MOST_SOLVED = 1024, 1 << 19
_USUAL_BUDGET, _FOR_EACH_MOVE = 200, 16
"""The usual budget grows with the moves on offer."""


def search(
    view: Any, move: Any, budget: int = _USUAL_BUDGET, rollout: str = "", caution: float = 1.0
) -> float:
    """Plays out `budget` games from each position, on fresh deals of what it cannot see."""
    raise TypeError("search chooses by playing games out, so another strategy cannot call it")


@cache
def _own_digest() -> str:
    texts = map(read_source, sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256("".join(texts).encode()).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Search(Strategy):
    rollout: Strategy
    """Who plays out the simulations."""
    plays_games_out = True
    chooser: ClassVar[tuple[Entry, str]] = engine.choose, "the search"
    """With its title. It rates a move by its gain over the rollout's own, in wins or in payoff."""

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
        warn_if_slow(simulator.dealer, f"The redeal of {simulator.game.title}", warn)
        return searcher(simulator, self.parameters, rollout, notify, self.chooser)


def searcher(
    simulator: Simulator,
    given: Mapping[str, Value],
    rollout: Player,
    notify: Notify,
    chooser: tuple[Entry, str] = Search.chooser,
) -> Player:
    choose = FunctionPointer(*chooser, True, notify)
    descend = FunctionPointer(engine.descend, "the search's tree", True, notify)
    follow = FunctionPointer(solver.follow, "the search's solver", True, notify)
    game, space = simulator.game, engine.Search()
    space.budget, space.caution = int(given["budget"]), float(given["caution"])
    space.for_each_move = _FOR_EACH_MOVE * (space.budget == _USUAL_BUDGET)
    space.for_payoff, space.is_in_the_open = game.outcome == "payoff", game.nothing_hidden
    space.node_room = engine.NODES_A_SIMULATION * space.budget + _SPARE_NODES
    nodes = np.empty(space.node_room * engine.NODE_SIZE, np.uint8)
    space.nodes, space.rollout = nodes.ctypes.data, address_of(rollout.record)
    simulation, match = space.simulation, space.simulation.match
    parts = game.table(), Moves(), Memories()
    match.table, match.moves, match.memories = map(address_of, parts)
    simulation.loop, simulation.redeal = simulator.loop.address, simulator.dealer.address
    fit_copier(simulation.copier, game.table)
    record, descender, follower = PlayerRecord(), PlayerRecord(), PlayerRecord()
    record.choose, descender.choose, follower.choose = (
        choose.address,
        descend.address,
        follow.address,
    )
    record.workspace = descender.workspace = address_of(space)
    record.mistakes, space.descender = float(given[MISTAKES]), address_of(descender)
    follower.workspace, space.solver.chooser = address_of(space.solver), address_of(follower)
    keep = [space, parts, nodes, descender, follower, rollout, choose, descend, follow, simulator]

    def interrupt() -> None:
        space.budget, space.for_each_move, space.allowed, match.stop = 0, 0, 0, True

    keep += _fit_solver(space, game)
    return Player(record, keep, lambda: simulation.count, interrupt, looks_ahead=True)


def _fit_solver(space: engine.Search, game: Game) -> list[object]:
    """Returns the memory that it points at."""
    own, (words, piles) = space.solver, solver.parts_of_a_position(game)
    own.simulation, own.most = address_of(space.simulation), math.inf if space.for_payoff else 1
    own.words, own.word_count = words.ctypes.data, len(words) // 2
    own.piles, own.pile_count = piles.ctypes.data, len(piles)
    own.solved_room = min(2 * space.node_room, _MOST_SOLVED)
    solved = np.zeros(own.solved_room * solver.SOLVED_SIZE, np.uint8)
    start = np.zeros(game.table._size // 8 + 1, np.int64)
    own.solved, own.trail.start = solved.ctypes.data, start.ctypes.data
    own.trail.size = game.table._size
    return [words, piles, solved, start]
