"""A designer's sheets with some cells changed, and all else as they had it."""

import codecs
import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from balance.files import decode
from balance.sheets.cards import Cards
from balance.sheets.cells import as_text
from balance.sheets.folders import latest_grids
from balance.sheets.grid import STATED_SEPARATOR, Grid
from balance.sheets.readings import with_copies_first
from balance.sheets.rows import SheetRow, escaped, read_rows


def _with_cells(
    grid: Grid, sheet: type[SheetRow], wanted: Sequence[Mapping[str, str]]
) -> list[list[str]]:
    """A card that the grid lacks gets a row at its end."""
    header = sheet.header_of(grid := with_copies_first(grid, sheet))
    start, columns = header.start, header.columns
    safe = str if grid.separator else escaped  # A workbook's text is not yet safe as CSV.
    rows = [[safe(text) for text in row] for row in grid.typed]
    before = {row.cells()["name"]: row.cells() for row in read_rows(grid, sheet)}
    by_name = {
        dict(zip(columns, tidied, strict=False)).get("name", ""): row
        for tidied, row in zip(grid.rows[start + 1 :], rows[start + 1 :], strict=True)
    }
    usual = {k: as_text(f.default) for k, f in sheet.model_fields.items() if not f.is_required()}
    for cells in wanted:
        if (name := cells["name"]) not in before:
            before[name], by_name[name] = usual, [""] * len(rows[start])
            rows.append(by_name[name])
        row = by_name[name]
        for column, text in cells.items():
            if text != before[name].get(column):
                if column not in columns:
                    columns += [""] * (len(grid.rows[start]) - len(columns)) + [column]
                    rows[start][len(columns) - 1 :] = [column]
                row += [""] * (len(columns) - len(row))
                row[columns.index(column)] = escaped(text)
    return rows


def _as_file(grid: Grid, rows: list[list[str]]) -> bytes:
    original, output = decode(grid.content, grid.place).text, io.StringIO()
    if stated := STATED_SEPARATOR.match(original):
        output.write(stated[0])
    ending = "\r\n" if original.partition("\n")[0].endswith("\r") else "\n"
    csv.writer(output, delimiter=grid.separator or ",", lineterminator=ending).writerows(rows)
    # Without the mark, Excel reads accents as Windows-1252.
    is_marked = grid.content.startswith(codecs.BOM_UTF8) or not output.getvalue().isascii()
    return output.getvalue().encode("utf-8-sig" if is_marked else "utf-8")


class Originals:
    """The sheets as they are now, which a long study must not read again at its end."""

    def __init__(self, cards: Cards, folders: Sequence[Path], columns: Mapping[str, str]) -> None:
        self.grids = latest_grids(cards.sheets, folders, columns)

    def rewritten(self, cards: Cards) -> dict[str, bytes]:
        """By file name, each sheet as CSV with the values of `cards`."""
        files = {}
        for sheet in cards.sheets:
            grid, wanted = self.grids[sheet.sheet], [card.cells() for card in cards.of(sheet)]
            files[f"{sheet.sheet}.csv"] = _as_file(grid, _with_cells(grid, sheet, wanted))
        return files
