"""A designer's sheets with some cells changed, and every other byte as they had it."""

import csv
import io
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from balance.errors import BadInput, quoted
from balance.files import decode
from balance.importers.sheets.cards import Card, Cards
from balance.importers.sheets.cells import as_text
from balance.importers.sheets.folders import latest_grids, sheet_from
from balance.importers.sheets.grid import Grid
from balance.importers.sheets.headers import IGNORE, key_of
from balance.importers.sheets.readings import with_copies_first
from balance.importers.sheets.rows import escaped, read_groups
from balance.importers.sheets.splicing import CsvText


def _as_csv(workbook: Grid) -> Grid:
    output = io.StringIO()
    rows = ([*map(escaped, row)] for row in workbook.typed)
    csv.writer(output, lineterminator="\n").writerows(rows)
    # Without the mark, Excel reads accents as Windows-1252.
    content = output.getvalue().encode("utf-8" if output.getvalue().isascii() else "utf-8-sig")
    return replace(workbook, content=content, separator=",")


def _shared_out(copies: int, by_row: Mapping[int, int]) -> Iterator[tuple[int, str]]:
    """The fewest changes that bring a card's rows to so many copies in all."""
    spare = sum(by_row.values()) - copies
    for row, own in sorted(by_row.items(), key=lambda each: -each[1]):
        if taken := min(spare, own):
            yield row, str(own - taken)
            spare -= taken


class _Sheet:
    """One sheet as it is being changed."""

    def __init__(self, grid: Grid, kind: type[Card]) -> None:
        self._grid = grid = with_copies_first(grid if grid.separator else _as_csv(grid), kind)
        header = kind.header_of(grid)
        self._columns, self._decoded = [*header.columns], decode(grid.content, grid.place)
        self._headers = [at for at, row in enumerate(grid.rows) if row == header.headings]
        self._known = {group.row.name: group for group in read_groups(grid, kind)}
        self._end = max(at for at, row in enumerate(grid.rows) if row) + 1
        self._text = CsvText(self._decoded.text, grid.separator)
        fields = kind.model_fields.items()
        self._usual = {
            name: as_text(each.default) for name, each in fields if not each.is_required()
        }

    def _put(self, row: int, card: Card, column: str, text: str) -> None:
        if not self._decoded.can_hold(text):
            raise BadInput(
                f"{self._grid.place} is not in UTF-8, so it cannot hold {quoted(text)} for "
                f"{card.name}. Save it as UTF-8 in your spreadsheet first."
            )
        if column not in self._columns:
            for header in self._headers:
                self._text.put(header, len(self._columns), column)
            self._columns.append(column)
        self._text.put(row, self._columns.index(column), escaped(text))

    def take(self, card: Card, former_name: str) -> None:
        """A card that the sheet lacks gets a row at its end."""
        if group := self._known.pop(former_name, None):
            before, rows = group.row.cells(), group.copies
        else:
            self._text.insert(self._end, len(self._columns))
            before = {k: "" if k in self._columns else v for k, v in self._usual.items()}
            rows, self._end = {self._end: 1}, self._end + 1
        for column, text in card.cells().items():
            if column == "copies" and rows.keys() - {min(rows)}:
                for row, own in _shared_out(card.copies, rows):
                    self._put(row, card, column, own)
            elif text != before.get(column):
                for row in rows:
                    self._put(row, card, column, text)

    def drop_the_rest(self) -> None:
        """A row is only struck out if it holds something that the game does not read."""
        for group in self._known.values():
            for row in group.copies:
                cells = itertools.zip_longest(self._grid.rows[row], self._columns)
                if any(text and not column for text, column in cells):
                    self._put(row, group.row, "name", f"# {group.row.name}")
                else:
                    self._text.remove(row)

    @property
    def content(self) -> bytes:
        return self._decoded.with_text(str(self._text))


class Originals:
    """The sheets as they are now, which a long study must not read again at its end."""

    def __init__(
        self, sheets: Sequence[type[Card]], folders: Sequence[Path], columns: Mapping[str, str]
    ) -> None:
        self.grids, self._columns = latest_grids(sheets, folders, columns), columns

    def require_read(self, column: str) -> None:
        """Refuses a column that could be written, but would then be passed over."""
        for heading, meaning in self._columns.items():
            others = (each for other, each in self._columns.items() if other != heading)
            is_elsewhere = key_of(column) in map(key_of, others)
            if key_of(heading) == key_of(column) != key_of(meaning) and not is_elsewhere:
                fate = "ignores" if key_of(meaning) == IGNORE else f"reads as {meaning}"
                raise BadInput(
                    f"The sheet cannot hold a change to {column}: that is a heading which "
                    f"[columns] {fate}. Rename your own {quoted(heading)}, and change that line."
                )

    def rewritten(
        self, kind: type[Card], cards: Cards, former_names: Mapping[str, str] | None = None
    ) -> bytes:
        """One sheet as CSV with just these `cards`. It is read back, to be sure of that."""
        grid = self.grids[kind.sheet]
        sheet = _Sheet(grid, kind)
        for card in cards.of(kind):
            sheet.take(card, (former_names or {}).get(card.name, card.name))
        sheet.drop_the_rest()
        content = sheet.content
        try:
            again = sheet_from(content, grid.place, kind, self._columns)
            groups = read_groups(with_copies_first(again, kind), kind)
        except BadInput as refusal:
            raise BadInput(f"With those edits, the sheet could not be read:\n{refusal}") from None
        found = {group.row.name: group.row.cells() for group in groups}
        for card in cards.of(kind):
            for column, _ in card.cells().items() - found.get(card.name, {}).items():
                self.require_read(column)
                raise BadInput(f"{grid.place} cannot hold the {column} of {quoted(card.name)}.")
        return content
