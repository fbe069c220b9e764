"""CSV text in which a cell can be changed, while every other character stays as it is."""

import re
from dataclasses import dataclass

from balance.importers.sheets.grid import STATED_SEPARATOR

_PADDED = re.compile(r"(\s*)(.*?)([\s\x1a]*)", re.DOTALL)


@dataclass
class _Line:
    cells: list[str]
    """With their quotation marks and their spaces."""
    ending: str


class CsvText:
    """Rows count as in a `Grid`."""

    def __init__(self, text: str, separator: str) -> None:
        stated, gap = STATED_SEPARATOR.match(text), re.escape(separator)
        self._opening, self._separator = stated[0] if stated else "", separator
        cell = re.compile(rf'( *"(?:[^"]++|"")*+" *|[^{gap}\r\n]*)({gap}|\r\n|\r|\n|\Z)')
        self._lines = [_Line([], "")]
        for found in cell.finditer(text, len(self._opening)):
            self._lines[-1].cells.append(found[1])
            if not found[2]:
                break
            if found[2] != separator:
                self._lines[-1].ending = found[2]
                self._lines.append(_Line([], ""))

    def put(self, row: int, column: int, text: str) -> None:
        cells = self._lines[row].cells
        cells += [""] * (column + 1 - len(cells))
        parts = _PADDED.fullmatch(cells[column])
        assert parts is not None
        if parts[2].startswith('"') or {self._separator, '"'} & {*text}:
            text = '"' + text.replace('"', '""') + '"'
        cells[column] = parts[1] + text + parts[3]

    def insert(self, row: int, width: int) -> None:
        """An empty row, which then has this number."""
        above, usual = self._lines[row - 1], self._lines[0].ending or "\n"
        self._lines.insert(row, _Line([""] * width, above.ending))
        above.ending = above.ending or usual

    def remove(self, row: int) -> None:
        """The other rows keep their numbers."""
        self._lines[row] = _Line([], "")

    def __str__(self) -> str:
        lines = (self._separator.join(line.cells) + line.ending for line in self._lines)
        return self._opening + "".join(lines)
