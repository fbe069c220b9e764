"""A designer's sheets with some cells changed, and all else as they had it."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from balance.sheets.cards import Cards
from balance.sheets.folders import latest_grids
from balance.sheets.grid import Grid
from balance.sheets.readings import with_copies_first
from balance.sheets.rows import SheetRow, escaped, read_rows


def _with_cells(grid: Grid, sheet: type[SheetRow], wanted: Sequence[Mapping[str, str]]) -> str:
    header = sheet.header_of(grid := with_copies_first(grid, sheet))
    start, columns = header.start, header.columns
    safe = str if grid.separator else escaped  # A workbook's text is not yet safe as CSV.
    rows = [[safe(text) for text in row] for row in grid.typed]
    before = {row.cells()["name"]: row.cells() for row in read_rows(grid, sheet)}
    after = {cells["name"]: cells for cells in wanted}
    for tidied, row in zip(grid.rows[start + 1 :], rows[start + 1 :], strict=True):
        name = dict(zip(columns, tidied, strict=False)).get("name", "")
        for column, text in after.get(name, {}).items():
            if text != before[name][column]:
                if column not in columns:
                    columns.append(column)
                    rows[start][len(columns) - 1 :] = [column]
                row += [""] * (len(columns) - len(row))
                row[columns.index(column)] = escaped(text)
    output = io.StringIO()
    csv.writer(output, delimiter=grid.separator or ",", lineterminator="\n").writerows(rows)
    return output.getvalue()


class Originals:
    """The sheets as they are now, which a long study must not read again at its end."""

    def __init__(self, cards: Cards, folders: Sequence[Path], columns: Mapping[str, str]) -> None:
        self._grids = latest_grids(cards.sheets, folders, columns)

    def rewritten(self, cards: Cards) -> dict[str, bytes]:
        """By file name, each sheet as CSV with the values of `cards`."""
        files = {}
        for sheet in cards.sheets:
            text = _with_cells(
                self._grids[sheet.sheet], sheet, [c.cells() for c in cards.of(sheet)]
            )
            # Without the mark, Excel reads accents as Windows-1252.
            files[f"{sheet.sheet}.csv"] = text.encode("utf-8" if text.isascii() else "utf-8-sig")
        return files
