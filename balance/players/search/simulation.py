"""A table of the searcher's own, on which a game is played on from the question in hand.

The game's own loop follows the trail back to that question. What the searcher cannot see is then
dealt afresh, with new random streams. So search is compiled once, and knows no game.
"""

from balance.engine.asking import Match, forget_commitments
from balance.engine.memory import Memories, copy_seat, forget
from balance.engine.trail import NO_ANSWER, Copier, Trail, given_answer
from balance.kit.core.primitives import address_of, call, mix, record_at
from balance.kit.core.records import Record, field
from balance.kit.core.shapes import Wide
from balance.kit.state import MAX_SEATS, MAX_SOURCES, BaseTable, Moves, forget_secrets


class Simulation(Record):
    loop = redeal = field(Wide)
    copier = field(Copier)
    trail = field(Trail)
    match = field(Match)
    count = field(Wide)
    """Of all that have been played."""
    has_branched = field(bool)


def simulate(simulation: Simulation, true_table: int, chooser: int) -> None:
    """With that player choosing for every seat. `match.stakes` then has the result."""
    match, true = simulation.match, record_at(BaseTable, true_table)
    simulation.copier.copy(match.table, record_at(Trail, true._trail).start)
    table = record_at(BaseTable, match.table)
    table.log, table._journal, table._memories = 0, 0, match.memories
    table._match, table._trail = address_of(match), address_of(simulation.trail)
    simulation.trail.count, simulation.has_branched = 0, False
    # It takes its own memory along. The others start blank, as it cannot know theirs.
    memories = record_at(Memories, match.memories)
    forget(memories, MAX_SEATS)
    if true._memories:
        copy_seat(memories, record_at(Memories, true._memories), true.seat)
    for each in range(MAX_SEATS):
        match.seated[each] = chooser
    call(simulation.loop, address_of(match), 0, 0, 0)
    simulation.count += 1


def is_on_the_way(simulation: Simulation, table: BaseTable) -> bool:
    """Whether this question comes before the one in hand, and so has its answer already."""
    return not simulation.has_branched and given_answer(table) != NO_ANSWER


def place_of(move: int, moves: Moves) -> int:
    for index in range(moves.count):
        if moves.packed[index] == move:
            return index
    raise ValueError("the same choices did not lead to the same question")


def branch(simulation: Simulation, table: BaseTable, key: int) -> None:
    """At the question itself."""
    table.chance_key, table.choice_key, table._trail = mix(key, 0), mix(key, 1), 0
    simulation.has_branched = True
    forget_commitments(table)
    forget_secrets(table, table.seat)
    for source in range(MAX_SOURCES):
        table.draws[source] = 0
    call(simulation.redeal, simulation.match.rules, simulation.match.table, table.seat, 0)


def has_met_chance(table: BaseTable) -> bool:
    """Since it branched, the fresh deal included."""
    draws = 0
    for source in range(MAX_SOURCES):
        draws |= table.draws[source]
    return draws != 0
