"""The strategy `search`, which is built in because it needs the engine and not only a view."""

from typing import Any

import numpy as np

from balance.engine import search as engine
from balance.engine.host import Contestant, Host
from balance.engine.loop import Player
from balance.engine.primitives import address_of
from balance.engine.routines import Notify, Routine
from balance.engine.state import Moves

_SPARE_NODES = 1024


def search(
    view: Any, move: Any, budget: int = 200, rollout: str = "", caution: float = 1.0
) -> float:
    """Plays out `budget` games from each position, on fresh deals of what it cannot see."""
    raise TypeError("search chooses by playing games out, so another strategy cannot call it")


def seat_searcher(
    host: Host, parameters: dict[str, Any], rollout: Contestant, notify: Notify
) -> Contestant:
    choose = Routine(engine.choose, "the search", True, notify)
    descend = Routine(engine.descend, "the search", True, notify)
    memory, table, moves = engine.Search(), host.game.table(), Moves()
    memory.budget, memory.caution = parameters["budget"], parameters["caution"]
    memory.node_room = engine.NODES_A_SIMULATION * memory.budget + _SPARE_NODES
    nodes = np.empty(memory.node_room * engine.NODE_SIZE, np.uint8)
    memory.nodes, memory.loop = nodes.ctypes.data, host.loop.address
    memory.table_size, memory.rollout = table._size, address_of(rollout.player)
    memory.match.table, memory.match.moves = address_of(table), address_of(moves)
    player, descender = Player(), Player()
    player.choose, descender.choose = choose.address, descend.address
    player.workspace = descender.workspace = address_of(memory)
    memory.descender = address_of(descender)
    keep = [memory, table, moves, nodes, descender, rollout, choose, descend, host]
    return Contestant(player, keep, lambda: memory.simulations)
