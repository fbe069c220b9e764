"""A CSV file or a workbook as rows of text, however it was saved."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from balance.errors import BadInput
from balance.files import decode, read_bytes
from balance.importers.sheets.tabs import Cell, cell_name
from balance.importers.sheets.workbook import read_tabs

MAX_ROWS = 100_000
MAX_COLUMNS = 200
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".ods")
FORMULA_STARTS = ("=", "+", "-", "@")
STATED_SEPARATOR = re.compile(r'\s*"?sep=(.)"?[^\S\r\n]*[,;]*(\r\n|\r|\n)', re.IGNORECASE)
_SEPARATORS = ",;\t|"
_HEADER_SEARCH_ROWS = 50
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad"))
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2212", "''\"\"-")
_FULL_WIDTH = {0xFEE0 + code: code for code in range(ord("!"), ord("~") + 1)}
_TO_PLAIN = {**_INVISIBLE, **_PLAIN_MARKS, **_FULL_WIDTH}
_END_OF_FILE = "\x1a"
HeaderScore = Callable[[list[str]], int]
"""How many of a row's cells are known column names."""


@dataclass(frozen=True)
class Grid:
    place: str
    rows: list[list[str]]
    """Row 1 of the spreadsheet is `rows[0]`."""
    typed: list[list[str]] = field(default_factory=list, compare=False, repr=False)
    """The same rows, before they were tidied."""
    separator: str = ""
    """Empty for a workbook."""
    faults: Mapping[Cell, str] = field(default_factory=dict, compare=False, repr=False)
    """Why a cell that reads as empty is not."""
    is_hidden: bool = False
    notes: tuple[str, ...] = ()
    """What its reader should be told of how it was found and read."""
    file: Path | None = field(default=None, compare=False)
    content: bytes = field(default=b"", compare=False, repr=False)
    """The file as it was read."""

    def noting(self, *notes: str) -> "Grid":
        return replace(self, notes=(*self.notes, *notes))

    def faults_in(self, row: int, columns: Iterable[int]) -> dict[int, str]:
        """By column, each cause with the cell's name. Both count from 0."""
        found = {c: self.faults[row, c] for c in columns if (row, c) in self.faults}
        return {c: f"{cause} (cell {cell_name((row, c))})" for c, cause in found.items()}

    def header_index(self, score: HeaderScore) -> int:
        scores = self._scores(score)
        return scores.index(max(scores))

    def known_columns(self, score: HeaderScore) -> int:
        """How many its likeliest header has."""
        return max(self._scores(score))

    def _scores(self, score: HeaderScore) -> list[int]:
        return [score(cells) for cells in self.rows[:_HEADER_SEARCH_ROWS]] or [0]


def tidy(text: str) -> str:
    """Text with single plain spaces, straight quotes and nothing invisible."""
    plain = text
    if not text.isascii():
        plain = unicodedata.normalize("NFC", text.translate(_TO_PLAIN))
    return " ".join(plain.replace(_END_OF_FILE, "").split())


def _cell(text: str) -> str:
    text = tidy(text)
    # A leading apostrophe is how spreadsheets, and our own writer, keep a formula as text.
    escaped = text.startswith("'") and text.lstrip("'").startswith(FORMULA_STARTS)
    return text[1:] if escaped else text


def parse_text(text: str, place: str, score: HeaderScore) -> Grid:
    """Split with whichever separator shows the most known column names."""
    stated = STATED_SEPARATOR.match(text)
    if stated and stated[1] not in '"\r\n':
        return _split(text[stated.end() :], stated[1], place)

    lines = text.splitlines()[:_HEADER_SEARCH_ROWS]

    def known_columns(separator: str) -> int:
        rows = (line.split(separator, MAX_COLUMNS) for line in lines)
        return max((score([_cell(part).strip('"') for part in row]) for row in rows), default=0)

    return _split(text, max(_SEPARATORS, key=known_columns), place)


def _holds_a_row(cell: str, separator: str, width: int) -> bool:
    """Prose on several lines has few separators, each with a space and a word after it."""
    if "\n" not in cell and "\r" not in cell:
        return False
    gaps = re.findall(rf"{re.escape(separator)}(?! [^\W\d])", cell)
    return len(gaps) >= (1 if separator == "\t" else max(width - 2, min(width - 1, 2), 1))


def _split(text: str, separator: str, place: str) -> Grid:
    # Spaces between a closing quote and the separator are harmless; other strays are errors.
    text = re.sub(rf'" +(?={re.escape(separator)}|\r|\n|$)', '"', text)
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    try:
        for cells in reader:
            rows.append(cells)  # noqa: PERF402  (the count so far names the row at fault)
    except csv.Error as error:
        cause = "a quotation mark is out of place"
        if "field limit" in str(error):
            cause += f", or a cell is over the limit of {csv.field_size_limit():,} characters"
        raise BadInput(f"{place}, row {len(rows) + 1}: {cause}.") from None
    for number, cells in enumerate(rows if reader.line_num > len(rows) else (), 1):
        if any(_holds_a_row(cell, separator, len(cells)) for cell in cells):
            raise BadInput(
                f"{place}, row {number}: a quotation mark opens a cell that runs on through the "
                "next row, which would be lost. Take the mark out, or close it in this row."
            )
    return _grid(place, rows, separator)


def _grid(place: str, rows: list[list[str]], separator: str = "") -> Grid:
    kept: list[list[str]] = []
    for raw in rows:
        cells = [_cell(text) for text in raw]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise BadInput(
                f"{place}, row {len(kept) + 1}: it is filled out to column {len(cells):,}, which "
                f"is over the limit of {MAX_COLUMNS} columns."
            )
        if cells and len(kept) >= MAX_ROWS:
            raise BadInput(f"{place} is over the limit of {MAX_ROWS:,} rows.")
        kept.append(cells)
    return Grid(place, kept, rows, separator)


def is_workbook(path: Path, content: bytes) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES or content.startswith(b"PK\x03\x04")


def read_grids(path: Path, score: HeaderScore) -> dict[str, Grid]:
    """The tabs of a workbook, or a text file as one tab named after the file."""
    content = read_bytes(path)
    if is_workbook(path, content):
        grids = {
            name: replace(
                _grid(f"{path}, tab {name}", tab.rows),
                faults=tab.faults,
                is_hidden=tab.is_hidden,
                file=path,
            )
            for name, tab in read_tabs(content, str(path)).items()
        }
        return {name: grid for name, grid in grids.items() if any(grid.rows)}
    return {path.stem: replace(text_grid(content, str(path), score), file=path)}


def text_grid(content: bytes, place: str, score: HeaderScore) -> Grid:
    decoded = decode(content, place)
    grid = replace(parse_text(decoded.text, place, score), content=content)
    doubt = f"{place} was read as Windows-1252. If its names look wrong, save it as UTF-8."
    return grid.noting(doubt) if decoded.is_windows_1252 else grid
