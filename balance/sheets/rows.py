"""A grid as checked rows. Every problem is listed at once, by row and column."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from balance.errors import BadInput, quoted
from balance.sheets.cells import DASHES, as_text
from balance.sheets.grid import FORMULA_STARTS, Grid
from balance.sheets.headers import Header, columns_under, key_of
from balance.validation import cause

_MOST_PROBLEMS = 100
FORMULA_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|ERROR!|SPILL!|CALC!)")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)


class SheetRow(BaseModel):
    """One row. Its fields are the sheet's columns; an empty cell takes the field's default."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    other_spellings: ClassVar[Mapping[str, str]] = {}
    optional_columns: ClassVar[tuple[str, ...]] = ()
    """Those whose absence is not worth a word. Any column that has a default may be absent."""
    extra_columns: ClassVar[tuple[str, ...]] = ()
    """Optional too, and stored only where a card uses one, so that adding one changes no run."""
    place: str = Field("", exclude=True, repr=False)

    @classmethod
    def columns(cls) -> list[str]:
        return [name for name, column in cls.model_fields.items() if not column.exclude]

    @classmethod
    def column_for(cls, heading: str) -> str:
        name = key_of(heading)
        return cls.other_spellings.get(name, name)

    @classmethod
    def known_columns(cls, headings: list[str]) -> int:
        return len({*columns_under([*map(cls.column_for, headings)], _columns_of(cls))} - {""})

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


def misplaced(headings: list[str], cells: list[str], place: str) -> Iterator[str]:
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
        if FORMULA_ERROR.fullmatch(text)
    ]:
        return None, broken
    return make_row(kind, named, place)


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


def count_rows(grid: Grid, kind: type[SheetRow]) -> int:
    """How many rows `read_rows` would check, which takes far longer than counting them."""
    header = kind.header_of(grid)
    return sum(
        any(itertools.compress(cells, header.columns)) for _, cells in body_of(grid, header.start)
    )


def read_rows(grid: Grid, kind: type[RowT]) -> list[RowT]:
    header = kind.header_of(grid)
    columns, problems, body = header.columns, [*header.problems], body_of(grid, header.start)
    rows, lost_words, ours = [], set(), [place for place, column in enumerate(columns) if column]
    flawed: list[str] = []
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
            problems += [f"{place}, column {columns[c]}: {cause}." for c, cause in faults.items()]
            lost_words |= {word.strip() for text in cells for word in text.split(",")} - {""}
        if faults or not any(named.values()):
            continue
        row, row_problems = _read_row(kind, named, place, is_last=number == body[-1][0])
        problems += row_problems
        if row:
            rows.append(row)
        if row_problems:
            flawed.append(place)
            lost_words |= {word.strip() for text in cells for word in text.split(",")} - {""}
    # A mention of a row that could not be read is not a second mistake.
    problems += [
        problem
        for problem in kind.problems(rows)
        if not lost_words & set(re.findall('"(.*?)"', problem)[:1])
        # Nor is a need that the bad cell might have met.
        and not (problem.startswith((*flawed,)) and "a value is needed" in problem)
    ]
    refuse(problems)
    return rows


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
