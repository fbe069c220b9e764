"""What each move is worth to whoever must choose, for a hint: games played on from fresh deals."""

from dataclasses import dataclass
from typing import ClassVar

from balance.engine.asking import PlayerRecord
from balance.engine.loop import Entry
from balance.kit.chance import choice_bits
from balance.kit.core.primitives import mix, record_at
from balance.kit.state import BaseTable, Moves
from balance.players.search import tree
from balance.players.search.strategy import Search

ROUNDS = 4
"""Games after each move, each time that it is asked. It never uses the same deal again."""


def weigh(rules: int, table: int, moves_address: int, who: int) -> int:
    """Leaves each move's mean result as its rating. All are tried on the same deals."""
    search = record_at(tree.Search, record_at(PlayerRecord, who).workspace)
    moves, bits = record_at(Moves, moves_address), choice_bits(record_at(BaseTable, table))
    tree.start_from(search, rules, table)
    for index in range(moves.count):
        candidate, moves.ratings[index] = search.candidates[index], 0.0
        candidate.move, candidate.node = moves.packed[index], tree.NO_NODE
    for _ in range(ROUNDS):
        key = mix(bits, search.simulation.count)
        for index in range(moves.count):
            moves.ratings[index] += tree.play_out(search, table, key, index) / ROUNDS
    return 0


@dataclass(frozen=True, kw_only=True)
class Weighing(Search):
    chooser: ClassVar[tuple[Entry, str]] = weigh, "the hints"
