"""A grid as checked rows. Every problem is listed at once, by row and column."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from balance.errors import BadInput, Mistake, Place, quoted
from balance.importers.sheets.cells import DASHES, as_text
from balance.importers.sheets.grid import FORMULA_STARTS, Grid
from balance.importers.sheets.guesses import Absent, open_questions, rows_of_totals
from balance.importers.sheets.headers import Header, column_named, columns_under, key_of
from balance.validation import cause

_MOST_PROBLEMS = 100
FORMULA_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|ERROR!|SPILL!|CALC!)")


class SheetRow(BaseModel):
    """One row. Its fields are the sheet's columns; an empty cell takes the field's default."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    other_spellings: ClassVar[Mapping[str, str]] = {}
    optional_columns: ClassVar[tuple[str, ...]] = ()
    """Those whose absence is not worth a word. Any column that has a default may be absent."""
    extra_columns: ClassVar[tuple[str, ...]] = ()
    """Optional too, and stored only where a card uses one, so that adding one changes no run."""
    sheet: ClassVar[str] = ""
    place: str = Field("", exclude=True, repr=False)
    sheet_row: int = Field(0, exclude=True, repr=False)

    @classmethod
    def columns(cls) -> list[str]:
        return [name for name, column in cls.model_fields.items() if not column.exclude]

    @classmethod
    def column_for(cls, heading: str) -> str:
        key = key_of(heading)
        return column_named(cls.other_spellings.get(key, heading), _columns_of(cls)) or key

    @classmethod
    def known_columns(cls, headings: list[str]) -> int:
        return _known_columns(cls, (*headings,))

    @classmethod
    def needed_columns(cls) -> list[str]:
        return [name for name in cls.columns() if cls.model_fields[name].is_required()]

    @classmethod
    def header_of(cls, grid: Grid) -> Header:
        return Header.of(
            grid, cls.columns(), cls.needed_columns(), cls.known_columns, cls.other_spellings
        )

    @classmethod
    def problems(cls, _rows: Sequence[Self], /) -> Iterable[str]:
        """What is wrong between rows, each starting with a row's `place`."""
        return ()

    def cells(self) -> dict[str, str]:
        return {column: as_text(getattr(self, column)) for column in _columns_of(type(self))}


@cache
def _columns_of(kind: type[SheetRow]) -> tuple[str, ...]:
    return (*kind.columns(),)


@lru_cache(maxsize=4096)
def _known_columns(kind: type[SheetRow], headings: tuple[str, ...]) -> int:
    """Each of a sheet's first rows is tried as its header, several times over."""
    return len({*columns_under([*map(kind.column_for, headings)], _columns_of(kind))} - {""})


RowT = TypeVar("RowT", bound=SheetRow)


def places_of(rows: Iterable[SheetRow]) -> dict[str, Place]:
    return {row.place: Place(row.sheet, row.sheet_row) for row in rows if row.place}


def mistakes_in(kind: type[RowT], rows: Sequence[RowT]) -> list[Mistake]:
    places = places_of(rows)
    return [Mistake.from_game(each, places) for each in kind.problems(rows)]


def refuse(problems: Sequence[Mistake | str]) -> None:
    """Raise one error for all of these problems, if there are any."""
    if problems:
        more = len(problems) - _MOST_PROBLEMS
        tail = [f"... and {more:,} more."] if more > 0 else []
        raise BadInput(*problems[:_MOST_PROBLEMS], *tail)


def make_row(
    kind: type[RowT], cells: Mapping[str, str], place: str, number: int
) -> tuple[RowT | None, list[Mistake]]:
    """A row and its problems. A bad cell takes its default, so that later checks can go on."""
    given: dict[str, Any] = {column: text for column, text in cells.items() if text}
    try:
        return kind(**given, place=place, sheet_row=number), []
    except ValidationError as error:
        found = [("".join(map(str, each["loc"][:1])), cause(each)) for each in error.errors()]
    problems = [Mistake.at(place, Place(kind.sheet, number, at), why) for at, why in found]
    sound = {key: given[key] for key in given.keys() - dict(found).keys()}
    try:
        return kind(**sound, place=place, sheet_row=number), problems
    except ValidationError:
        return None, problems


def misplaced(headings: list[str], cells: list[str], place: str) -> Iterator[str]:
    for heading, text in itertools.zip_longest(headings, cells, fillvalue=""):
        if text and not heading:
            yield (
                f"{place}: {quoted(text)} stands in a column with no heading. "
                "Is a separator missing its quotation marks?"
            )


def _read_row(
    kind: type[RowT], named: Mapping[str, str], place: str, number: int, is_totals: bool
) -> tuple[RowT | None, list[Mistake]]:
    """Refuses what a spreadsheet computed, which might otherwise pass for a value or a card."""
    computed = {
        column: f"its formula gives the error {text}."
        for column, text in named.items()
        if FORMULA_ERROR.fullmatch(text)
    }
    if causes := {"": "this looks like a row of totals. Delete it."} if is_totals else computed:
        return None, [Mistake.at(place, Place(kind.sheet, number, c), causes[c]) for c in causes]
    return make_row(kind, named, place, number)


def body_of(grid: Grid, start: int) -> list[tuple[int, list[str]]]:
    """The rows below the header, with their numbers, but for remarks and repeats of the header."""
    headings, faulty = grid.rows[start], {row + 1 for row, _ in grid.faults}
    return [
        (number, cells)
        for number, cells in enumerate(grid.rows[start + 1 :], start + 2)
        if (cells or number in faulty)
        and cells != headings
        and not (len(cells) == 1 and cells[0].startswith("# "))
    ]


def struck_out(grid: Grid, header: Header) -> list[int]:
    """The numbers of the rows with "# " before their name, or their first cell if that is read."""
    places = [at for at, name in enumerate(header.columns) if name == "name" or (name and not at)]
    return [
        number
        for number, cells in body_of(grid, header.start)
        if any(cells[at].startswith("# ") for at in places if at < len(cells))
    ]


def count_rows(grid: Grid, kind: type[SheetRow]) -> int:
    """How many different rows `read_groups` would check, which takes far longer than counting."""
    header = kind.header_of(grid)
    ours = (itertools.compress(cells, header.columns) for _, cells in body_of(grid, header.start))
    return sum(map(any, {*map(tuple, ours)}))


def _accepts(kind: type[SheetRow], column: str, text: str) -> bool:
    try:
        kind.model_validate({column: text})
    except ValidationError as error:
        return all(each["loc"][:1] != (column,) for each in error.errors())
    return True


def _absent_from(header: Header, kind: type[SheetRow]) -> Iterator[Absent]:
    for name in (name for name in kind.columns() if name not in header.columns):
        is_numeric = re.search(r"\b(int|float)\b", str(kind.model_fields[name].annotation))
        yield Absent(name, bool(is_numeric), partial(_accepts, kind, name))


@dataclass
class Group(Generic[RowT]):
    """Rows that are alike in all that the game reads, and so are copies of one card."""

    row: RowT
    copies: dict[int, int]
    """By the row's place in the grid."""


def _grouped(
    grid: Grid, header: Header, rows: Mapping[int, RowT]
) -> tuple[list[Group[RowT]], list[Mistake | str]]:
    groups, counted, problems = dict[object, Group[RowT]](), set[object](), list[Mistake | str]()
    for at, row in rows.items():
        if (copies := getattr(row, "copies", None)) is None:
            groups[at] = Group(row, {at: 1})
            continue
        key: object = (*(row.cells() | {"copies": ""}).values(),)
        if copies and "copies" in row.model_fields_set:
            # The very same row twice, each with a count of its own, is more likely a slip.
            cells = zip(grid.rows[at], header.columns, strict=False)
            whole = key, *(text for text, column in cells if text and not column)
            key = at if whole in counted else key
            counted.add(whole)
        groups.setdefault(key, Group(row, {})).copies[at] = copies
    for group in (each for each in groups.values() if len(each.copies) > 1):
        cells_in_all = group.row.cells() | {"copies": str(sum(group.copies.values()))}
        summed, found = make_row(
            type(group.row), cells_in_all, group.row.place, group.row.sheet_row
        )
        group.row = summed or group.row
        problems += found
    return [*groups.values()], problems


def read_groups(grid: Grid, kind: type[RowT], *, is_typed: bool = True) -> list[Group[RowT]]:
    """A sheet that `is_typed` is a person's, and may end in a row of totals."""
    header = kind.header_of(grid)
    columns, body = header.columns, body_of(grid, header.start)
    problems: list[Mistake | str] = [*header.problems]
    skipped = {*struck_out(grid, header)} if is_typed else set()
    body = [row for row in body if row[0] not in skipped]
    totals = rows_of_totals(header, body) if is_typed else set()
    if not problems:
        others = [cells for number, cells in body if number not in totals]
        asked = open_questions(header, others, [*_absent_from(header, kind)])
        problems += [f"{grid.place}, row {header.start + 1}: {question}" for question in asked]
        refuse(problems)
    rows, lost_words, ours = {}, set(), [place for place, column in enumerate(columns) if column]
    flawed = set[int]()
    for number, cells in body:
        named = {
            column: "" if text in DASHES and column != "name" else text
            for column, text in zip(columns, cells, strict=False)
            if column
        }
        place = f"{grid.place}, row {number}"
        if name := named.get("name"):
            place += f" ({quoted(name)[1:-1]})"
        problems += misplaced(header.headings, cells, place)
        if faults := grid.faults_in(number - 1, ours):
            problems += [
                Mistake.at(place, Place(kind.sheet, number, columns[c]), f"{why}.")
                for c, why in faults.items()
            ]
            lost_words |= {word.strip() for text in cells for word in text.split(",")} - {""}
        if faults or not any(named.values()):
            continue
        row, row_problems = _read_row(kind, named, place, number, number in totals)
        problems += row_problems
        if row:
            rows[number - 1] = row
        if row_problems:
            flawed.add(number)
            lost_words |= {word.strip() for text in cells for word in text.split(",")} - {""}
    groups, too_many = _grouped(grid, header, rows)
    if header.problems:  # The cells under a misspelt heading would all seem to be missing.
        refuse(problems + too_many)
    # A mention of a row that could not be read is not a second mistake.
    problems += too_many + [
        problem
        for problem in mistakes_in(kind, [group.row for group in groups])
        if not lost_words & set(re.findall('"(.*?)"', problem.sentence)[:1])
        # Nor is a need that the bad cell might have met.
        and not (
            problem.place and problem.place.row in flawed and "a value is needed" in problem.cause
        )
    ]
    refuse(problems)
    return groups


def to_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """CSV in which no text can be taken for a formula."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(escaped, columns))
    writer.writerows([escaped(row.get(column)) for column in columns] for row in rows)
    return output.getvalue()


def escaped(value: object) -> str:
    text = repr(value) if isinstance(value, float) else as_text(value)
    is_number = re.fullmatch(r"-[\d.]+(e[+-]?\d+)?", text)
    return f"'{text}" if text.lstrip("'").startswith(FORMULA_STARTS) and not is_number else text
