"""Which of a sheet's headings are the game's columns, and which are the designer's own."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from balance.errors import BadInput, quoted, unknown
from balance.importers.sheets.grid import Grid, HeaderScore

SHEET_FORMAT = 1
IGNORE = "ignore"
OTHER_NAMES = {
    "name": ("card_name", "cardname", "card", "title", "card_title"),
    "copies": (
        "qty",
        "quantity",
        "count",
        "card_count",
        "number_of_copies",
        "num",
        "number",
        "amount",
        "copy",
    ),
}
"""As tools for printing cards call them, the likeliest first."""
_GAPS = re.compile(r"[\s_-]+")
_REMARKS = re.compile(r"(notes?|comments?|remarks?)(_.*)?|#.*")
_FORMAT_LINE = re.compile(r"balance sheet format (\d{1,9})", re.IGNORECASE)


@lru_cache(maxsize=4096)
def key_of(heading: str) -> str:
    return _GAPS.sub("_", heading.casefold().strip())


@cache
def _by_key(known: tuple[str, ...]) -> dict[str, str]:
    loosely = {key_of(name).replace("_", ""): name for name in known}
    return loosely | {key_of(name): name for name in known} | {name: name for name in known}


def column_named(heading: str, known: Sequence[str]) -> str:
    """The one that a heading spells, whatever its case and its spaces; or ""."""
    by_key, key = _by_key((*known,)), key_of(heading)
    return by_key.get(heading) or by_key.get(key) or by_key.get(key.replace("_", ""), "")


def columns_under(headings: Sequence[str], known: Sequence[str]) -> list[str]:
    """The game's column under each heading, or "". Another name counts where the usual is
    absent."""
    columns = [column_named(each, known) for each in headings]
    keys = ["" if column else key_of(each) for each, column in zip(headings, columns, strict=True)]
    for column, others in OTHER_NAMES.items():
        free = [other for other in others if other in keys]
        if column in known and column not in columns and free:
            columns[keys.index(free[0])] = column
    return columns


def misspelt(word: str, choices: Collection[str]) -> str:
    """The choice that a word is a slip of the finger from, or ""."""
    word = word[:100]
    near = [each for each in choices if abs(len(each) - len(word)) <= 1 + (len(each) > 6)]
    by_folded = {each.casefold(): each for each in near}
    close = difflib.get_close_matches(word, by_folded, n=1, cutoff=0.7)
    return by_folded[close[0]] if close else ""


@dataclass(frozen=True)
class Header:
    start: int
    """Its row, from 0."""
    headings: list[str]
    columns: list[str]
    problems: list[str]

    @classmethod
    def of(
        cls,
        grid: Grid,
        known: Sequence[str],
        needed: Sequence[str],
        score: HeaderScore,
        spellings: Mapping[str, str],
    ) -> "Header":
        """Raises if a `needed` column is missing. Other problems are kept, to be told with the
        rows'."""
        start = grid.header_index(score)
        for above in grid.rows[: start + 1]:
            stated = _FORMAT_LINE.search(" ".join(above))
            if stated and int(stated[1]) > SHEET_FORMAT:
                raise BadInput(
                    f"{grid.place} has the newer sheet format {stated[1]}. Upgrade balance."
                )
        if not grid.known_columns(score):
            raise BadInput(f"{grid.place} has no header row. Its columns are: {', '.join(known)}.")
        headings, place = grid.rows[start], f"{grid.place}, row {start + 1}"
        usual = [spellings.get(key_of(each), each) for each in headings]
        header = cls(start, headings, columns_under(usual, known), [])
        header.problems.extend(f"{place}: {cause}" for cause in header._causes(known))
        if missing := [name for name in needed if name not in header.columns]:
            lacks = (
                f"{place}: column {quoted(name)} is missing. If it has another heading, name that "
                "under [columns] in a scenario."
                for name in missing
                if not any(f'"{name}"?' in problem for problem in header.problems)
            )
            raise BadInput("\n".join([*header.problems, *lacks]))
        return header

    def _causes(self, known: Sequence[str]) -> Iterator[str]:
        absent = [name for name in known if name not in self.columns]
        for place, (heading, column) in enumerate(zip(self.headings, self.columns, strict=True)):
            if column and column in self.columns[:place]:
                yield f"column {quoted(heading)} appears twice."
        for heading in self.left_out:
            if meant := misspelt(key_of(heading), absent):
                yield (
                    f"there is no column {quoted(heading)}. Did you mean {quoted(meant)}? If it is "
                    "your own, put # before its heading."
                )

    @property
    def left_out(self) -> list[str]:
        """The headings that are neither the game's nor marked as remarks."""
        others = (h for h, column in zip(self.headings, self.columns, strict=True) if not column)
        return [
            heading for heading in others if heading and not _REMARKS.fullmatch(key_of(heading))
        ]

    @property
    def renamed(self) -> dict[str, str]:
        pairs = zip(self.headings, self.columns, strict=True)
        return {h: column for h, column in pairs if column and not column_named(h, [column])}


class Mapped:
    """A scenario's `[columns]`: headings that are to be read as others, or ignored."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self._given = {
            key_of(heading): (heading, key_of(column)) for heading, column in given.items()
        }
        self._met: set[str] = set()

    def applied(self, headings: list[str]) -> list[str]:
        columns = (self._given.get(key_of(each), ("", each))[1] for each in headings)
        return (
            ["#ignored" if column == IGNORE else column for column in columns]
            if self._given
            else headings
        )

    def on(self, grid: Grid, score: HeaderScore) -> Grid:
        """`score` must apply this mapping."""
        header = grid.rows[grid.header_index(score)] if grid.rows else []
        self._met.update(header)
        return replace(
            grid, rows=[self.applied(row) if row == header else row for row in grid.rows]
        )

    def require_all_met(self) -> None:
        for key in self._given.keys() - set(map(key_of, self._met)):
            raise unknown("heading", self._given[key][0], filter(None, self._met), "columns")
