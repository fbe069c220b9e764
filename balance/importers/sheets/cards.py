"""A game's cards: the row that every sheet starts from, and all the sheets together."""

import copy
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from pydantic import Field

from balance.errors import BadInput, Mistake, quoted, unknown
from balance.importers.sheets.cells import Name, Source, Whole, as_text, same_word
from balance.importers.sheets.effects import effect_problems
from balance.importers.sheets.folders import latest_grids
from balance.importers.sheets.grid import Grid, parse_text, tidy
from balance.importers.sheets.readings import Reading, with_copies_first
from balance.importers.sheets.rows import (
    SheetRow,
    count_rows,
    make_row,
    mistakes_in,
    read_groups,
    refuse,
    to_csv,
)
from balance.validation import build_now

MAX_CARDS = 1000
"""Different cards in a game."""
MAX_COPIES = 500


class Card(SheetRow):
    """One row of a card sheet. A game subclasses it for each sheet and adds columns."""

    sheet: ClassVar[str] = "cards"
    stands_for: ClassVar[type | None] = None
    """The class that the designer wrote, in one that a game has made from it."""
    optional_columns = ("source",)
    name: Name = Field(description="What the card is called")
    copies: Whole = Field(1, ge=0, le=MAX_COPIES, description="How many are in the game")
    source: Source = Field("", description="Where the values come from")
    number: int = Field(0, exclude=True, repr=False)

    @property
    def group(self) -> str:
        """The kind of card that reports rank this one among."""
        return "Card"

    @property
    def labels(self) -> tuple[str, ...]:
        """What strategies may call it: its name first."""
        tags = getattr(self, "tags", ())
        listed = tags if isinstance(tags, tuple | list) else [as_text(tags)]
        return (self.name, self.group, *(tag for tag in map(as_text, listed) if tag))

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        """A column with a name that the kit uses would be overwritten or passed over."""
        super().__pydantic_init_subclass__(**options)
        build_now(cls, "column", "kit.Whole, kit.Decimal, kit.Flag, kit.one_of([...]) or str")
        own = {"number", "place", "sheet_row", *vars(SheetRow), *vars(Card)}
        for name in sorted(own & cls.model_fields.keys()):
            if name not in Card.model_fields or not cls.model_fields[name].exclude:
                raise TypeError(
                    f'the column "{name}" of {cls.__name__} has a name that the kit uses itself. '
                    f'Call it something else, such as "card_{name}", here and in the sheet'
                )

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
        self.readings: list[Reading] = []
        """How each sheet was read, where that was from a file."""
        ordered = sorted(rows, key=lambda row: (self.sheets.index(type(row)), row.name.casefold()))
        _check_count(len(ordered), "The sheets")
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
        rows = (row for row in self._rows if isinstance(row, sheet))
        return [row for row in rows if sheet in (type(row), row.stands_for)]

    def number_of(self, name: str) -> int:
        """The number of the card with this name, written SHEET.NAME where names clash."""
        return self.select(name, "card")[0].number

    def title(self, row: Card) -> str:
        """Its name, with its sheet if another card has that name."""
        is_unique = self._name_counts[row.name.casefold()] == 1
        return row.name if is_unique else f"{row.sheet}.{row.name}"

    def select(self, selector: str, place: str) -> list[Card]:
        """The rows picked by `[SHEET.]NAME` or `[SHEET.]COLUMN:VALUE`."""
        wanted = tidy(selector).casefold()
        prefix, _, rest = wanted.partition(".")
        of_sheet = [row for row in self if row.sheet.casefold() == prefix]
        for rows, name in ((self._rows, wanted), (of_sheet, rest)):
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
                new, found = make_row(type(row), cells, keys[row.number], row.sheet_row)
                problems += found
            rows.append(new or row)
        for sheet in self.sheets:
            problems += mistakes_in(sheet, [row for row in rows if type(row) is sheet])
        refuse(list(dict.fromkeys([*problems, *effect_problems(rows)])))
        return Cards(self.sheets, rows)

    def without(self, number: int) -> "Cards":
        """These cards with no copies of one. Its row stays, so that others may still name it."""
        gone = self[number].model_copy(update={"copies": 0})
        return Cards(self.sheets, [gone if row.number == number else row for row in self])

    def renamed(self, numbers: Container[int]) -> "Cards":
        """These cards with meaningless names for some, which keep their numbers."""
        twin = copy.copy(self)
        twin._rows = [
            row.model_copy(update={"name": f"?{row.number}?"}) if row.number in numbers else row
            for row in self
        ]
        return twin

    def as_csv(self) -> dict[str, str]:
        texts = {}
        for sheet in self.sheets:
            rows = [row.cells() for row in self.of(sheet)]
            unused = [c for c in sheet.extra_columns if not any(row[c] for row in rows)]
            texts[sheet.sheet] = to_csv([c for c in sheet.columns() if c not in unused], rows)
        return texts

    @classmethod
    def from_csv(cls, sheets: Sequence[type[Card]], texts: Mapping[str, str]) -> "Cards":
        grids = [parse_text(texts[s.sheet], f"{s.sheet}.csv", s.known_columns) for s in sheets]
        return _read_all(sheets, grids, are_typed=False)

    @classmethod
    def read(
        cls,
        sheets: Sequence[type[Card]],
        folders: Sequence[Path],
        columns: Mapping[str, str] | None = None,
    ) -> "Cards":
        """Each sheet from the last of these folders that has it."""
        found = latest_grids(sheets, folders, columns or {})
        grids = [with_copies_first(found[sheet.sheet], sheet) for sheet in sheets]
        return _read_all(sheets, grids, are_typed=True)


def _has(row: Card, column: str, value: str) -> bool:
    held = getattr(row, column) if (column := row.column_for(column)) in row.columns() else ()
    items = held if isinstance(held, tuple) else (held,)
    return bool(value) and any(same_word(as_text(item), value) for item in items)


def _check_count(count: int, place: str) -> None:
    if count > MAX_CARDS:
        raise BadInput(f"{place}: {count:,} different cards is over the limit of {MAX_CARDS:,}.")


def _read_all(sheets: Sequence[type[Card]], grids: Sequence[Grid], are_typed: bool) -> Cards:
    rows: list[Card] = []
    problems: list[Mistake] = []
    readings = []
    for sheet, grid in zip(sheets, grids, strict=True):
        try:
            _check_count(count_rows(grid, sheet), grid.place)
            groups = read_groups(grid, sheet, is_typed=are_typed)
        except BadInput as error:
            problems += [*error.mistakes, *map(Mistake, grid.notes)]
            continue
        rows += [group.row for group in groups]
        readings += [Reading.of(grid, sheet, groups)] if are_typed else []
    if problems:
        raise BadInput(*problems)
    refuse([*effect_problems(rows)])
    cards = Cards(sheets, rows)
    cards.readings = readings
    return cards
