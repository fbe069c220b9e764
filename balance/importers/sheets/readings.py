"""What was made of a designer's sheet, so that nothing is taken or left out in silence."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from balance.errors import BadInput, quoted
from balance.importers.sheets.grid import Grid
from balance.importers.sheets.rows import Group, SheetRow, count_rows, read_groups, struck_out
from balance.plurals import counted
from balance.text import listed

_MOST_NAMED = 12
_MOST_ROWS_TO_TRY = 1000


@dataclass(frozen=True)
class Reading:
    place: str
    line: str
    is_plain: bool
    """Whether its columns were just the game's, so that the line is no warning."""
    notes: tuple[str, ...]

    @classmethod
    def of(cls, grid: Grid, sheet: type[SheetRow], groups: Sequence[Group[Any]]) -> "Reading":
        header, unsaid = sheet.header_of(grid), (*sheet.optional_columns, *sheet.extra_columns)
        repeated = [group.row.name for group in groups if len(group.copies) > 1]
        said = *header.columns, *unsaid, *["copies"] * bool(repeated)
        absent = [name for name in sheet.columns() if name not in said]
        parts = {
            "Took": [
                f"{quoted(heading)} as {column}" for heading, column in header.renamed.items()
            ],
            "Used the default for": absent,
            "Left out": [
                *map(quoted, header.left_out),
                *(f"row {number}" for number in struck_out(grid, header)),
            ],
        }
        told = [
            f" {start} {listed(items, _MOST_NAMED)}." for start, items in parts.items() if items
        ]
        cards = [group.row for group in groups]
        copies = sum(card.copies for card in cards)
        line = f"Read {counted(len(cards), 'card')} ({counted(copies, 'copy')}) from {grid.place}."
        if repeated:
            told.append(f" Counted equal rows as copies of {listed(repeated, 3)}.")
        return cls(grid.place, line + "".join(told), not told, grid.notes)


@contextmanager
def with_doubts(readings: Sequence[Reading]) -> Iterator[None]:
    """How a sheet was read may well be why something in it is refused."""
    try:
        yield
    except BadInput as refusal:
        lines = [each.line for each in readings if not each.is_plain]
        lines += [note for each in readings for note in each.notes]
        if lines := [line for line in dict.fromkeys(lines) if line not in str(refusal)]:
            raise BadInput(*refusal.mistakes, *lines) from None
        raise


def with_copies_first(grid: Grid, sheet: type[SheetRow]) -> Grid:
    """CardMaker keeps the copies in a first column called Count, which a game may use otherwise.

    It is taken so only where the sheet has no other copies, and could not be read as it stands.
    """
    start = grid.header_index(sheet.known_columns)
    headings = grid.rows[start] if grid.rows else []
    if "count" not in sheet.columns() or [*map(sheet.column_for, headings[:1])] != ["count"]:
        return grid
    try:
        if (
            "copies" not in sheet.header_of(grid).columns
            and count_rows(grid, sheet) <= _MOST_ROWS_TO_TRY
        ):
            read_groups(grid, sheet)
    except BadInput:
        rows = [["copies", *row[1:]] if row == headings else row for row in grid.rows]
        return replace(grid, rows=rows).noting(
            f"{grid.place}: took the first column, {quoted(headings[0])}, as copies."
        )
    return grid
