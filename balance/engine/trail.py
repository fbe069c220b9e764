"""The way back to a question, whose turn keeps its variables where they cannot be copied.

The trail has the table as the step began, and the answers since. Chance comes from counters in the
table, so playing the step again with those answers leads to just the same place.
"""

from balance.kit.core.primitives import address_of, copy_bytes, record_at
from balance.kit.core.records import Record, field, listing, row
from balance.kit.core.shapes import PILE_HEADER, Wide
from balance.kit.declared.layout import every_part
from balance.kit.state import MAX_MOVES_A_TURN, BaseTable

NO_ANSWER = -1
_WORTH_SKIPPING, _MOST_GAPS = 512, 256


class Trail(Record):
    start = size = field(Wide)
    """The address at which to keep the table as each step begins, or 0; and a table's size."""
    count = given = field(int)
    """The questions so far in this step, and how many have their answers here beforehand."""
    answers = edits = row(Wide, MAX_MOVES_A_TURN + 1)
    """An edit is the address of a table that a person put in place at that question, or 0."""


def begin_step(table: BaseTable) -> None:
    trail = record_at(Trail, table._trail)
    if trail.start:
        copy_bytes(trail.start, address_of(table), trail.size)
        trail.count = 0


def follow_edit(table: BaseTable) -> None:
    trail = record_at(Trail, table._trail)
    if trail.edits[trail.count]:
        kept = table.log, table._memories, table._journal, table._match, table._trail
        copy_bytes(address_of(table), trail.edits[trail.count], trail.size)
        table.log, table._memories, table._journal, table._match, table._trail = kept


def given_answer(table: BaseTable) -> int:
    trail = record_at(Trail, table._trail)
    return trail.answers[trail.count] if trail.count < trail.given else NO_ANSWER


def note_answer(table: BaseTable, move: int) -> None:
    trail = record_at(Trail, table._trail)
    trail.answers[trail.count] = move
    trail.count += 1


def retrace(target: Trail, source: Trail) -> None:
    """Make ready to play the step again, as far as the question that `source` has come to."""
    target.size, target.given = source.size, source.count
    for question in range(source.count + 1):
        target.answers[question] = source.answers[question]
        target.edits[question] = source.edits[question]


class AnyPile(Record):
    cards = listing(1 << 20)


class Copier(Record):
    """Copies a table but for the unused room of its large piles, which is most of it."""

    size = count = field(int)
    starts = ends = row(int, _MOST_GAPS)

    def copy(self, target: int, source: int) -> None:
        done = 0
        for gap in range(self.count):
            held = len(record_at(AnyPile, source + self.starts[gap]).cards)
            used = self.starts[gap] + PILE_HEADER + 2 * held
            copy_bytes(target + done, source + done, used - done)
            done = self.ends[gap]
        copy_bytes(target + done, source + done, self.size - done)


def fit_copier(copier: Copier, table: type[BaseTable]) -> None:
    large = (p for p in every_part(table) if p.is_pile and 2 * p.shape.length >= _WORTH_SKIPPING)
    gaps = sorted((p.offset_of(at), p.shape.length) for p in large for at in p.places())
    copier.size, copier.count = table._size, min(len(gaps), _MOST_GAPS)
    for gap, (start, room) in enumerate(gaps[:_MOST_GAPS]):
        copier.starts[gap], copier.ends[gap] = start, start + PILE_HEADER + 2 * room
