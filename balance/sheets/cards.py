"""A game's cards: the row that every sheet starts from, and all the sheets together."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Self, TypeVar

from pydantic import Field

from balance.errors import BadInput, quoted, unknown
from balance.sheets.cells import Name, Whole, as_text, same_word
from balance.sheets.grid import (
    TEXT_SUFFIXES,
    WORKBOOK_SUFFIX,
    Grid,
    parse_text,
    read_grids,
    tidy,
)
from balance.sheets.rows import SheetRow, make_row, read_rows, refuse, to_csv

MAX_COPIES = 500
_SPREADSHEETS_TO_EXPORT = (".xls", ".ods", ".numbers", ".xlsm")


class Card(SheetRow):
    """One row of a card sheet. A game subclasses it for each sheet and adds columns."""

    sheet: ClassVar[str] = "cards"
    optional_columns = ("copies", "source")
    name: Name
    copies: Whole = Field(1, ge=0, le=MAX_COPIES, description="How many are in the game")
    source: str = Field("", description="Where the values come from")
    number: int = Field(0, exclude=True, repr=False)

    @property
    def group(self) -> str:
        """The kind of card that reports rank this one among."""
        return "Card"

    @property
    def labels(self) -> tuple[str, ...]:
        """What strategies may call it: its name first."""
        return (self.name, self.group, *getattr(self, "tags", ()))

    @classmethod
    def columns(cls) -> list[str]:
        first = [name for name in ("name", "type", "copies") if name in cls.model_fields]
        return [*first, *(c for c in super().columns() if c not in (*first, "source")), "source"]

    @classmethod
    def problems(cls, rows: Sequence[Self], /) -> Iterable[str]:
        first: dict[str, Card] = {}
        for row in rows:
            if (earlier := first.setdefault(row.name.casefold(), row)) is not row:
                yield f"{row.place}: that name is taken by {earlier.place}. Rename one."


CardT = TypeVar("CardT", bound=Card)


class Cards:
    """Every row of every sheet, numbered from 1 in an order that the files' own does not affect."""

    def __init__(self, sheets: Sequence[type[Card]], rows: Iterable[Card]) -> None:
        self.sheets = tuple(sheets)
        ordered = sorted(rows, key=lambda row: (self.sheets.index(type(row)), row.name.casefold()))
        self._rows = [row.model_copy(update={"number": n}) for n, row in enumerate(ordered, 1)]
        self._name_counts = Counter(row.name.casefold() for row in ordered)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, number: int) -> Card:
        return self._rows[number - 1]

    def of(self, sheet: type[CardT]) -> list[CardT]:
        """The rows of one sheet."""
        return [row for row in self._rows if type(row) is sheet]

    def number_of(self, name: str) -> int:
        """The number of the card with this name, written SHEET.NAME where names clash."""
        return self.select(name, "card")[0].number

    def title(self, row: Card) -> str:
        """Its name, with its sheet if another card has that name."""
        return (
            row.name if self._name_counts[row.name.casefold()] == 1 else f"{row.sheet}.{row.name}"
        )

    def select(self, selector: str, place: str) -> list[Card]:
        """The rows picked by `[SHEET.]NAME` or `[SHEET.]COLUMN:VALUE`."""
        wanted = tidy(selector).casefold()
        prefix, _, rest = wanted.partition(".")
        for rows, name in ((self._rows, wanted), ([r for r in self if r.sheet == prefix], rest)):
            named = [row for row in rows if row.name.casefold() == name]
            if len(named) > 1:
                choices = " or ".join(quoted(self.title(row)) for row in named)
                raise BadInput(f"{place}: several sheets have that name. Write {choices}.")
            column, _, value = name.partition(":")
            if picked := named or [row for row in rows if _has(row, column, value.strip())]:
                return picked
        groups = [f"type:{row.cells()['type']}" for row in self if hasattr(row, "type")]
        raise unknown("card", selector, [*map(self.title, self), *groups], place)

    def edited(self, edits: Mapping[str, object]) -> "Cards":
        """These cards after edits keyed `card.[SHEET.]NAME.COLUMN`."""
        changes: dict[int, dict[str, str]] = {}
        keys: dict[int, str] = {}
        for key, value in edits.items():
            selector, dot, heading = key.removeprefix("card.").rpartition(".")
            if not dot:
                raise BadInput(f"{key}: a card's key is written card.NAME.COLUMN.")
            for row in self.select(selector, key):
                if (column := row.column_for(heading)) not in row.columns():
                    raise unknown("column", heading, row.columns(), key)
                text = repr(value) if isinstance(value, bool | dict) else as_text(value)
                changes.setdefault(row.number, {})[column] = tidy(text)
                keys[row.number] = key
        rows, problems = [], []
        for row in self:
            new: Card | None = row
            if row.number in changes:
                cells = row.cells() | changes[row.number]
                new, found = make_row(type(row), cells, keys[row.number])
                problems += found
            rows.append(new or row)
        for sheet in self.sheets:
            problems += sheet.problems([row for row in rows if type(row) is sheet])
        refuse(list(dict.fromkeys(problems)))
        return Cards(self.sheets, rows)

    def without(self, number: int) -> "Cards":
        """These cards with no copies of one. Its row stays, so that others may still name it."""
        gone = self[number].model_copy(update={"copies": 0})
        return Cards(self.sheets, [gone if row.number == number else row for row in self])

    def as_csv(self) -> dict[str, str]:
        return {
            sheet.sheet: to_csv(sheet.columns(), (row.cells() for row in self.of(sheet)))
            for sheet in self.sheets
        }

    @classmethod
    def from_csv(cls, sheets: Sequence[type[Card]], texts: Mapping[str, str]) -> "Cards":
        grids = [parse_text(texts[s.sheet], f"{s.sheet}.csv", s.known_columns) for s in sheets]
        return _read_all(sheets, grids)

    @classmethod
    def read(cls, sheets: Sequence[type[Card]], folders: Sequence[Path]) -> "Cards":
        """Each sheet from the last of these folders that has it."""
        found: dict[str, Grid] = {}
        for folder in folders:
            found |= _grids_in(folder, sheets)
        for sheet in sheets:
            if sheet.sheet not in found:
                raise BadInput(f"{folders[-1]} has no sheet {sheet.sheet}.csv.")
        return _read_all(sheets, [found[sheet.sheet] for sheet in sheets])


def _has(row: Card, column: str, value: str) -> bool:
    held = getattr(row, column) if column in row.columns() else ()
    items = held if isinstance(held, tuple) else (held,)
    return bool(value) and any(same_word(as_text(item), value) for item in items)


def _read_all(sheets: Sequence[type[Card]], grids: Sequence[Grid]) -> Cards:
    rows: list[Card] = []
    problems = []
    for sheet, grid in zip(sheets, grids, strict=True):
        try:
            rows += read_rows(grid, sheet)
        except BadInput as error:
            problems.append(str(error))
    refuse(problems)
    return Cards(sheets, rows)


def _grids_in(folder: Path, sheets: Sequence[type[Card]]) -> dict[str, Grid]:
    """The sheets in a folder, or in one file. A file that is no sheet of the game is an error."""
    names = [sheet.sheet for sheet in sheets]

    def score(headings: list[str]) -> int:
        return max((sheet.known_columns(headings) for sheet in sheets), default=0)

    def sheet_for(title: str) -> str:
        # Google Sheets and Numbers export a tab as "Book - tab" and "tab-Table 1".
        parts = [title, title.rpartition(" - ")[2], re.sub(r"-Table \d+$", "", title)]
        return next((n for n in names for p in parts if n == tidy(p).casefold()), "")

    found: dict[str, Grid] = {}
    for path in _spreadsheets_in(folder):
        grids = read_grids(path, score)
        for title, grid in grids.items():
            name = sheet_for(title) or (sheet_for(path.stem) if len(grids) == 1 else "")
            if not name and path == folder and len(names) == len(grids) == 1:
                name = names[0]
            if not name and tidy(title).casefold() in ("notes", "export summary"):
                continue
            if not name:
                raise unknown("sheet", title, names, grid.place)
            if name in found:
                raise BadInput(f"{found[name].place} and {grid.place} are both {name}. Keep one.")
            found[name] = grid
    if not found:
        wanted = ", ".join(f"{name}.csv" for name in names) or "none: this game has no cards"
        raise BadInput(f"{folder} holds no card sheet. The game's sheets are {wanted}.")
    return found


def _spreadsheets_in(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "~$"))]
    readable = [p for p in paths if p.suffix.lower() in (*TEXT_SUFFIXES[:2], WORKBOOK_SUFFIX)]
    for path in paths:
        exported = any(other.stem.startswith(path.stem) for other in readable)
        if path.suffix.lower() in _SPREADSHEETS_TO_EXPORT and not exported:
            raise BadInput(f"{path} cannot be read. Save it as .xlsx or .csv.")
    return readable + [p for p in paths if p.suffix.lower() == ".txt" and not _is_prose(p)]


def _is_prose(path: Path) -> bool:
    return path.stem.casefold() in ("readme", "notes")
