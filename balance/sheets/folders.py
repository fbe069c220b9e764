"""Which file or tab holds which of a game's sheets."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from balance.errors import BadInput, unknown
from balance.sheets.grid import TEXT_SUFFIXES, WORKBOOK_SUFFIX, Grid, read_grids, tidy
from balance.sheets.rows import SheetRow

_SPREADSHEETS_TO_EXPORT = (".xls", ".ods", ".numbers", ".xlsm")
_PROSE = ("readme", "notes", "export summary")


def grids_in(folder: Path, sheets: Mapping[str, type[SheetRow]]) -> dict[str, Grid]:
    """The sheets in a folder, or in one file. A table that is no sheet of the game is an error."""
    found: dict[str, Grid] = {}
    for path in _spreadsheets_in(folder):
        grids = _tables_in(path, sheets)
        for title, grid in grids.items():
            titles = [title]
            if len(grids) == 1:
                titles.append(path.stem)
                if path == folder and len(sheets) == 1:
                    titles += sheets
            name = _sheet_for(titles, sheets)
            if not name:
                raise unknown("sheet", title, sheets, grid.place)
            if name in found:
                raise BadInput(f"{found[name].place} and {grid.place} are both {name}. Keep one.")
            found[name] = grid
    if not found:
        wanted = ", ".join(f"{name}.csv" for name in sheets) or "none: this game has no cards"
        raise BadInput(f"{folder} holds no card sheet. The game's sheets are {wanted}.")
    return found


def latest_grids(sheets: Sequence[Any], folders: Sequence[Path]) -> dict[str, Grid]:
    """By its name, each of a game's sheets from the last of these folders that has it."""
    found: dict[str, Grid] = {}
    for folder in folders:
        found |= grids_in(folder, {sheet.sheet: sheet for sheet in sheets})
    for sheet in sheets:
        if sheet.sheet not in found:
            where = " or ".join(map(str, folders)) or "a game with no sheet_folder"
            raise BadInput(f"There is no sheet {sheet.sheet}.csv in {where}.")
    return found


def _sheet_for(titles: Iterable[str], names: Iterable[str]) -> str | None:
    by_folded = {name.casefold(): name for name in names}
    for title in titles:
        # Google Sheets and Numbers export a tab as "Book - tab" and "tab-Table 1".
        for part in (title, title.rpartition(" - ")[2], re.sub(r"-Table \d+$", "", title)):
            if name := by_folded.get(tidy(part).casefold()):
                return name
    return None


def _tables_in(path: Path, sheets: Mapping[str, type[SheetRow]]) -> dict[str, Grid]:
    """Leaves out a workbook's other tabs: those with neither a sheet's name nor its columns."""

    def score(headings: list[str]) -> int:
        return max((sheet.known_columns(headings) for sheet in sheets.values()), default=0)

    grids = read_grids(path, score)
    tables = {
        title: grid
        for title, grid in grids.items()
        if _sheet_for([title], sheets)
        or (title.casefold() not in _PROSE and grid.known_columns(score) > 1)
    }
    return tables or grids


def _spreadsheets_in(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    if not folder.is_dir():
        raise BadInput(f"There is no sheet folder {folder}.")
    paths = [
        path
        for path in sorted(folder.iterdir())
        if not path.name.startswith((".", "~$")) and path.stem.casefold() not in _PROSE
    ]
    readable = [p for p in paths if p.suffix.lower() in (*TEXT_SUFFIXES, WORKBOOK_SUFFIX)]
    for path in paths:
        exported = any(other.stem.startswith(path.stem) for other in readable)
        if path.suffix.lower() in _SPREADSHEETS_TO_EXPORT and not exported:
            raise BadInput(f"{path} cannot be read. Save it as .xlsx or .csv.")
    return readable
