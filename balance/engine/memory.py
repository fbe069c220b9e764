"""Where strategies keep what they remember during a game.

Each seat has its own stretch, beside the table and no part of it. In it lies a slot for each
strategy with a memory that the seat's player has called, so one strategy may build on another.
"""

from balance.kit.core.primitives import address_of, copy_bytes, rarely, record_at
from balance.kit.core.records import Record, field, row
from balance.kit.core.shapes import Wide
from balance.kit.state import MAX_SEATS, BaseTable

MAX_MEMORY_BYTES = 64_000
_WORDS_A_SEAT = 1 << 16
_TURN_SHIFT = 32


class Slot(Record):
    """A strategy's own fields follow these."""

    key = field(Wide)
    size = field(Wide)
    moment = field(Wide)
    """The choice for which its step last ran, or 0 if it never has."""


class SeatMemory(Record):
    used = field(Wide)
    slots = row(Wide, _WORDS_A_SEAT)


class Memories(Record):
    seats = row(SeatMemory, MAX_SEATS)


def moment_of(table: BaseTable) -> int:
    return 1 + (table.turns << _TURN_SHIFT | table.moves_this_turn)


def slot_address(table: BaseTable, seat: int, key: int, size: int) -> int:
    """The slot with this key, which is made if need be. 0 if the table has no memories."""
    if rarely(table._memories == 0):
        return 0
    memory, offset = record_at(Memories, table._memories).seats[seat], 0
    start = address_of(memory) + 8
    while offset < memory.used:
        slot = record_at(Slot, start + offset)
        if slot.key == key:
            return start + offset
        offset += slot.size
    if offset + size > 8 * _WORDS_A_SEAT:
        raise MemoryError("the strategies that this one calls remember too much between them")
    slot, memory.used = record_at(Slot, start + offset), offset + size
    slot.key, slot.size, slot.moment = key, size, 0
    return start + offset


def forget(memories: Memories, players: int) -> None:
    for seat in range(players):
        memories.seats[seat].used = 0


def copy_seat(target: Memories, source: Memories, seat: int) -> None:
    own = source.seats[seat]
    copy_bytes(address_of(target.seats[seat]), address_of(own), 8 + own.used)
