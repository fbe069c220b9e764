"""One tab of a workbook, with what its values alone would hide."""

from dataclasses import dataclass, field

from balance.errors import BadInput

MAX_TAB_CELLS = 5_000_000
UNSAVED = "its formula has no saved value. Open the file in a spreadsheet program, and save it"
MERGED_ACROSS = "it is merged with the cell to its left. Give it a value of its own"
Cell = tuple[int, int]
"""A row and a column, from 0."""


@dataclass
class Tab:
    rows: list[list[str]] = field(default_factory=list)
    faults: dict[Cell, str] = field(default_factory=dict)
    """Why a cell that reads as empty is not."""
    is_hidden: bool = False

    def put(self, cell: Cell, text: str) -> None:
        row, column = cell
        self.rows += [[] for _ in range(row + 1 - len(self.rows))]
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = text

    def merge(self, first: Cell, last: Cell) -> None:
        """A value that is merged downwards belongs to each of its rows."""
        (top, left), (bottom, right) = first, last
        text = "".join(self.rows[top][left : left + 1]) if top < len(self.rows) else ""
        width = max(map(len, self.rows[: top + 1][-50:]), default=0)
        for row in (
            range(top, min(bottom + 1, len(self.rows))) if text or first in self.faults else ()
        ):
            self.put((row, left), text)
            self.faults |= {(row, left): self.faults[first]} if first in self.faults else {}
            self.faults |= {(row, c): MERGED_ACROSS for c in range(left + 1, min(right + 1, width))}


def cell_name(cell: Cell) -> str:
    """Such as B3."""
    from openpyxl.utils import get_column_letter

    return f"{get_column_letter(cell[1] + 1)}{cell[0] + 1}"


def check_extent(cell: Cell, width: int, place: str) -> None:
    """A tab is read as a full rectangle, so one stray cell far away could take gigabytes."""
    if (cell[0] + 1) * width > MAX_TAB_CELLS:
        raise BadInput(
            f"{place} has a tab filled out to row {cell[0] + 1:,} and column {width:,}, which is "
            f"over the limit of {MAX_TAB_CELLS:,} cells."
        )


@dataclass
class Details:
    """What calamine, which reads the values, does not tell of a tab."""

    errors: dict[Cell, str] = field(default_factory=dict)
    unsaved: list[Cell] = field(default_factory=list)
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)
    is_hidden: bool = False
