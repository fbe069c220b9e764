"""Which file or tab holds which of a game's sheets."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from balance.errors import BadInput, quoted, unknown
from balance.importers.sheets.grid import (
    TEXT_SUFFIXES,
    WORKBOOK_SUFFIXES,
    Grid,
    read_grids,
    text_grid,
    tidy,
)
from balance.importers.sheets.headers import IGNORE, Mapped, column_named, misspelt
from balance.importers.sheets.rows import SheetRow
from balance.plurals import plural
from balance.text import listed

_READABLE = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)
_KEPT_BESIDE_EXPORTS = (".xls", ".ods", ".numbers", ".xlsm")
_PROSE = ("readme", "notes", "export summary")
_SAME_SAVE = 5
"""Seconds. Files that are checked out or exported together differ by less."""
Sheets = Mapping[str, type[SheetRow]]


def grids_in(folder: Path, sheets: Sheets, mapped: Mapped) -> dict[str, Grid]:
    """The sheets in a folder, or in one file. A file that is no sheet of the game is an error."""
    found: dict[str, Grid] = {}
    for path in _spreadsheets_in(folder):
        grids = _tables_in(path, sheets, mapped)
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
            newer = [*_newer_forms(path)]
            if newer and path != folder:  # A file that is named outright is the one meant.
                raise BadInput(newer[0])
            found[name] = grid.noting(*newer)
    if not found:
        wanted = ", ".join(f"{name}.csv" for name in sheets) or "none: this game has no cards"
        raise BadInput(f"{folder} holds no card sheet. The game's sheets are {wanted}.")
    return found


def latest_grids(
    sheets: Sequence[Any], folders: Sequence[Path], columns: Mapping[str, str]
) -> dict[str, Grid]:
    """By its name, each of a game's sheets from the last of these folders that has it.

    `columns` maps the headings in the last folder.
    """
    found: dict[str, Grid] = {}
    known = [*dict.fromkeys(column for sheet in sheets for column in sheet.columns()), IGNORE]
    for heading, column in columns.items():
        if not column_named(column, known):
            raise unknown("column", column, known, f"columns, {heading}")
    for place, folder in enumerate(folders, 1):
        mapped = Mapped(columns if place == len(folders) else {})
        found |= grids_in(folder, {sheet.sheet: sheet for sheet in sheets}, mapped)
        mapped.require_all_met()
    for sheet in sheets:
        if sheet.sheet not in found:
            where = " or ".join(map(str, folders)) or "a game with no sheet_folder"
            raise BadInput(f"There is no sheet {sheet.sheet}.csv in {where}.")
    return found


def sheet_from(
    content: bytes, place: str, sheet: type[SheetRow], columns: Mapping[str, str]
) -> Grid:
    """As a text file with this content would be read."""
    mapped = Mapped(columns)

    def score(headings: list[str]) -> int:
        return sheet.known_columns(mapped.applied(headings))

    return mapped.on(text_grid(content, place, score), score)


def _sheet_for(titles: Iterable[str], names: Iterable[str]) -> str | None:
    by_folded = {name.casefold(): name for name in names}
    for title in titles:
        # Google Sheets and Numbers export a tab as "Book - tab" and "tab-Table 1".
        for part in (title, title.rpartition(" - ")[2], re.sub(r"-Table \d+$", "", title)):
            if name := by_folded.get(tidy(part).casefold()):
                return name
    return None


def _tables_in(path: Path, sheets: Sheets, mapped: Mapped) -> dict[str, Grid]:
    """The tabs that have a sheet's name, or nearly; or if none has, those most like a sheet."""

    def score(headings: list[str]) -> int:
        headings = mapped.applied(headings)
        return max((sheet.known_columns(headings) for sheet in sheets.values()), default=0)

    grids = read_grids(path, score)
    shown = {title: grid for title, grid in grids.items() if not grid.is_hidden}
    named = {title: name for title in shown if (name := _sheet_for([title], sheets))}
    absent = [name.casefold() for name in sheets if name not in named.values()]
    likeness = {
        t: grid.known_columns(score) for t, grid in shown.items() if t.casefold() not in _PROSE
    }
    ours = [
        *named,
        *(
            t
            for t, count in likeness.items()
            if count > 1 and t not in named and misspelt(t.casefold(), absent)
        ),
    ]
    ours = ours or [t for t, count in likeness.items() if count == max(likeness.values())]
    others = [quoted(t) + " (hidden)" * g.is_hidden for t, g in grids.items() if t not in ours]
    note = f"{path}: left out the {plural('tab', len(others))} {listed(others, 12)}."
    tables = {title: mapped.on(grids[title], score) for title in ours or shown}
    return {title: grid.noting(note) if others else grid for title, grid in tables.items()}


def _newer_forms(path: Path) -> Iterator[str]:
    suffixes = (*_READABLE, *_KEPT_BESIDE_EXPORTS)
    for other in sorted(path.parent.iterdir()) if path.is_file() else ():
        is_form = other.suffix.lower() in suffixes and other.suffix.lower() != path.suffix.lower()
        is_same = is_form and path.stem.startswith(other.stem) and other.exists()
        if is_same and other.stat().st_mtime > path.stat().st_mtime + _SAME_SAVE:
            yield (
                f"{other} is newer than {path}, which may lack your latest edits. Export it again, "
                "or keep only one."
            )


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
    originals = [path for path in paths if path.suffix.lower() in _KEPT_BESIDE_EXPORTS]
    readable = [
        path for path in paths if path.suffix.lower() in _READABLE and path not in originals
    ]
    for path in originals:
        if any(other.stem.startswith(path.stem) for other in readable):
            continue
        if path.suffix.lower() not in _READABLE:
            raise BadInput(f"{path} cannot be read. Save it as .xlsx, .ods or .csv.")
        readable.append(path)
    return readable
