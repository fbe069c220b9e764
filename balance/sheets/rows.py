"""A grid as checked rows. Every problem is listed at once, by row and column."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from balance.errors import BadInput, nearest, quoted
from balance.sheets.cells import as_text
from balance.sheets.grid import FORMULA_STARTS, Grid
from balance.validation import cause

SHEET_FORMAT = 1
_MOST_PROBLEMS = 100
_GAPS = re.compile(r"[\s_-]+")
_REMARKS = re.compile(r"(notes?|comments?|remarks?)(_.*)?|#.*")
_FORMULA_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|ERROR!|SPILL!)")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)
_FORMAT_LINE = re.compile(r"balance sheet format (\d{1,9})", re.IGNORECASE)


class SheetRow(BaseModel):
    """One row. Its fields are the sheet's columns; an empty cell takes the field's default."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    other_spellings: ClassVar[Mapping[str, str]] = {}
    optional_columns: ClassVar[tuple[str, ...]] = ()
    extra_columns: ClassVar[tuple[str, ...]] = ()
    """Optional too, and stored only where a card uses one, so that adding one changes no run."""
    place: str = Field("", exclude=True, repr=False)

    @classmethod
    def columns(cls) -> list[str]:
        return [name for name, column in cls.model_fields.items() if not column.exclude]

    @classmethod
    def column_for(cls, heading: str) -> str:
        name = _GAPS.sub("_", heading.casefold())
        return cls.other_spellings.get(name, name)

    @classmethod
    def known_columns(cls, headings: list[str]) -> int:
        return len(_columns_of(cls).intersection(map(cls.column_for, headings)))

    @classmethod
    def problems(cls, _rows: Sequence[Self], /) -> Iterable[str]:
        """What is wrong between rows, each starting with a row's `place`."""
        return ()

    def cells(self) -> dict[str, str]:
        return {column: as_text(getattr(self, column)) for column in self.columns()}


@cache
def _columns_of(kind: type[SheetRow]) -> frozenset[str]:
    return frozenset(kind.columns())


RowT = TypeVar("RowT", bound=SheetRow)


def refuse(problems: Sequence[str]) -> None:
    """Raise one error for all of these problems, if there are any."""
    if problems:
        more = len(problems) - _MOST_PROBLEMS
        tail = [f"... and {more:,} more."] if more > 0 else []
        raise BadInput("\n".join([*problems[:_MOST_PROBLEMS], *tail]))


def make_row(
    kind: type[RowT], cells: Mapping[str, str], place: str
) -> tuple[RowT | None, list[str]]:
    """A row and its problems. A bad cell takes its default, so that later checks can go on."""
    given: dict[str, Any] = {column: text for column, text in cells.items() if text}
    try:
        return kind(**given, place=place), []
    except ValidationError as error:
        found = error.errors()
    problems = []
    for each in found:
        column = f", column {each['loc'][0]}" if each["loc"] else ""
        problems.append(f"{place}{column}: {cause(each)}")
    bad = {name for each in found for name in each["loc"][:1]}
    try:
        return kind(**{key: given[key] for key in given.keys() - bad}, place=place), problems
    except ValidationError:
        return None, problems


def _misplaced(headings: list[str], cells: list[str], place: str) -> Iterator[str]:
    for heading, text in itertools.zip_longest(headings, cells, fillvalue=""):
        if text and not heading:
            yield (
                f"{place}: {quoted(text)} stands in a column with no heading. "
                "Is a separator missing its quotation marks?"
            )


def _read_row(
    kind: type[RowT], named: Mapping[str, str], place: str, is_last: bool
) -> tuple[RowT | None, list[str]]:
    """Refuses what a spreadsheet computed, which might otherwise pass for a value or a card."""
    if is_last and _TOTAL.fullmatch(next(text for text in named.values() if text)):
        return None, [f"{place}: this looks like a row of totals. Delete it."]
    if broken := [
        f"{place}, column {column}: its formula gives the error {text}."
        for column, text in named.items()
        if _FORMULA_ERROR.fullmatch(text)
    ]:
        return None, broken
    return make_row(kind, named, place)


def _body(grid: Grid, start: int) -> list[tuple[int, list[str]]]:
    """The rows below the header, with their numbers, but for remarks and repeats of the header."""
    headings = grid.rows[start]
    return [
        (number, cells)
        for number, cells in enumerate(grid.rows[start + 1 :], start + 2)
        if cells and cells != headings and not (len(cells) == 1 and cells[0].startswith("# "))
    ]


def count_rows(grid: Grid, kind: type[SheetRow]) -> int:
    """How many rows `read_rows` would check, which takes far longer than counting them."""
    start = grid.header_index(kind.known_columns)
    columns, _ = _read_header(grid, start, kind)
    return sum(any(itertools.compress(cells, columns)) for _, cells in _body(grid, start))


def read_rows(grid: Grid, kind: type[RowT]) -> list[RowT]:
    start = grid.header_index(kind.known_columns)
    columns, problems = _read_header(grid, start, kind)
    headings, rows, lost_words, body = grid.rows[start], [], set(), _body(grid, start)
    for number, cells in body:
        named = {column: text for column, text in zip(columns, cells, strict=False) if column}
        place = f"{grid.place}, row {number}"
        if name := named.get("name"):
            place += f" ({quoted(name)[1:-1]})"
        problems += _misplaced(headings, cells, place)
        if not any(named.values()):
            continue
        row, row_problems = _read_row(kind, named, place, is_last=number == body[-1][0])
        problems += row_problems
        if row:
            rows.append(row)
        if row_problems:
            lost_words |= {word.strip() for text in cells for word in text.split(",")} - {""}
    # A mention of a row that could not be read is not a second mistake.
    problems += [
        problem
        for problem in kind.problems(rows)
        if not lost_words & set(re.findall('"(.*?)"', problem)[:1])
    ]
    refuse(problems)
    return rows


def _read_header(grid: Grid, start: int, kind: type[SheetRow]) -> tuple[list[str], list[str]]:
    """The column under each heading, or "" for remarks and unknown headings; and any problems."""
    known = kind.columns()
    for above in grid.rows[: start + 1]:
        stated = _FORMAT_LINE.search(" ".join(above))
        if stated and int(stated[1]) > SHEET_FORMAT:
            raise BadInput(f"{grid.place} has the newer sheet format {stated[1]}. Upgrade balance.")
    if not grid.known_columns(kind.known_columns):
        raise BadInput(f"{grid.place} has no header row. Its columns are: {', '.join(known)}.")
    place, columns, problems = f"{grid.place}, row {start + 1}", [], []
    for heading in grid.rows[start]:
        column = kind.column_for(heading)
        if column in known and column in columns:
            problems.append(f"{place}: column {quoted(heading)} appears twice.")
        elif column and column not in known and not _REMARKS.fullmatch(column):
            problems.append(
                f"{place}: there is no column {quoted(heading)}. {nearest(column, known)} "
                'Head your own columns "notes".'
            )
        columns.append(column if column in known else "")
    missing = [
        f"{place}: column {quoted(name)} is missing."
        for name in known
        if name not in columns and name not in (*kind.optional_columns, *kind.extra_columns)
    ]
    if missing:
        refuse(problems + missing)
    return columns, problems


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
