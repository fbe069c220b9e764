"""A CSV, TSV or Excel file as rows of text, however it was saved."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from balance.errors import BadInput
from balance.files import decode, read_bytes
from balance.sheets.workbook import read_tabs

MAX_ROWS = 100_000
MAX_COLUMNS = 200
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIX = ".xlsx"
FORMULA_STARTS = ("=", "+", "-", "@")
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
    stated = re.match(r'\s*"?sep=(.)"?[^\S\r\n]*[,;]*(\r\n|\r|\n)', text, re.IGNORECASE)
    if stated and stated[1] not in '"\r\n':
        return _split(text[stated.end() :], stated[1], place)

    lines = text.splitlines()[:_HEADER_SEARCH_ROWS]

    def known_columns(separator: str) -> int:
        rows = (line.split(separator, MAX_COLUMNS) for line in lines)
        return max((score([_cell(part).strip('"') for part in row]) for row in rows), default=0)

    return _split(text, max(_SEPARATORS, key=known_columns), place)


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
    return _grid(place, rows, separator)


def _grid(place: str, rows: list[list[str]], separator: str = "") -> Grid:
    kept: list[list[str]] = []
    for raw in rows:
        cells = [_cell(text) for text in raw]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise BadInput(f"{place} is over the limit of {MAX_COLUMNS} columns.")
        if cells and len(kept) >= MAX_ROWS:
            raise BadInput(f"{place} is over the limit of {MAX_ROWS:,} rows.")
        kept.append(cells)
    return Grid(place, kept, rows, separator)


def read_grids(path: Path, score: HeaderScore) -> dict[str, Grid]:
    """The tabs of a workbook, or a text file as one tab named after the file."""
    content = read_bytes(path)
    if path.suffix.lower() == WORKBOOK_SUFFIX or content.startswith(b"PK\x03\x04"):
        tabs = read_tabs(content, str(path))
        grids = {name: _grid(f"{path}, tab {name}", rows) for name, rows in tabs.items()}
        return {name: grid for name, grid in grids.items() if any(grid.rows)}
    return {path.stem: parse_text(decode(content, str(path)), str(path), score)}
