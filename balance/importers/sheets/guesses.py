"""Headings and rows that could be read in two ways. A sheet is never played on a guess."""

import itertools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from balance.errors import quoted
from balance.importers.sheets.cells import DASHES
from balance.importers.sheets.headers import IGNORE, Header, key_of
from balance.text import listed

_AMOUNT = re.compile(r"([^\w\s]|[xX])? ?\d+([.,]\d+)? ?([^\W\d]{1,6}|[^\w\s])?")
"""Such as 3, $3, -3, x3 or 3 VP."""
TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)
_SPEAKS_OF_TOTALS = re.compile(r"\b((sub)?totals?|sum)\b", re.IGNORECASE)
_AVERAGE = re.compile(r"(average|avg|mean)\b", re.IGNORECASE)
_NUMBER_OF = re.compile(r"#( ?(of |in )?(the )?(copies|cards|deck))?", re.IGNORECASE)
"""Here # may mean "number", and not that the column is the designer's own."""
_FEWEST_TO_TELL = 5
"""With fewer cards than this, counts of copies often all differ by chance."""
_ANY_TEXT = "zq zq"


@dataclass(frozen=True)
class Absent:
    """A column that the game reads and the sheet lacks."""

    name: str
    is_numeric: bool
    accepts: Callable[[str], bool]

    def could_be(self, texts: Sequence[str]) -> bool:
        if self.is_numeric:
            return 2 * sum(bool(_AMOUNT.fullmatch(text)) for text in texts) > len(texts)
        return bool(texts) and not self.accepts(_ANY_TEXT) and all(map(self.accepts, {*texts}))


def _may_be_serial(heading: str, texts: Sequence[str]) -> bool:
    numbers = [int(text) for text in texts if re.fullmatch(r"\d{1,9}", text, re.ASCII)]
    steps = [later - earlier for earlier, later in itertools.pairwise(numbers)]
    is_telling = key_of(heading) == "number" or len(numbers) >= _FEWEST_TO_TELL
    all_differ = len({*texts}) == len(texts) > 0 and (is_telling or min(steps, default=1) > 0)
    return all_differ or 2 * steps.count(1) > len(steps)


def rows_of_totals(header: Header, body: Sequence[tuple[int, Sequence[str]]]) -> set[int]:
    """By number: a last row called Total, and any with such a word that adds the others up."""
    rows = {n: [*itertools.compress(cells, header.columns)] for n, cells in body}
    titles = {n: next(filter(None, cells), "") for n, cells in rows.items()}
    found = {n for n, _ in body[-1:] if TOTAL.fullmatch(titles[n])}
    named = {n for n, title in titles.items() if _SPEAKS_OF_TOTALS.search(title)}
    cards = [rows[n] for n in rows if n not in named and not _AVERAGE.match(titles[n])]
    for place, column in enumerate(itertools.zip_longest(*cards, fillvalue="") if named else ()):
        parts = [int(text) for text in column if re.fullmatch(r"[1-9]\d{0,8}", text, re.ASCII)]
        if parts[1:]:
            found |= {n for n in named if rows[n][place : place + 1] == [str(sum(parts))]}
    return found


def _ways_out(heading: str, columns: Sequence[str]) -> str:
    key = (
        heading
        if re.fullmatch(r"[\w-]+", heading, re.ASCII)
        else json.dumps(heading, ensure_ascii=False)
    )
    own = "" if heading.startswith("#") else ", or put # before it if it is your own"
    lines = "".join(f'\n  {key} = "{column}"' for column in (*columns, IGNORE))
    return f"Rename it{own}; or give a scenario a [columns] table with one of these lines:{lines}"


def open_questions(
    header: Header, body: Sequence[Sequence[str]], absent: Sequence[Absent]
) -> Iterator[str]:
    """Each with the lines of `[columns]` that would settle it."""
    left_out = {*header.left_out}
    for place, (heading, column) in enumerate(zip(header.headings, header.columns, strict=True)):
        is_loose = column == "copies" and key_of(heading) in ("number", "num")
        may_count = "copies" not in header.columns and _NUMBER_OF.fullmatch(heading)
        if not (is_loose or may_count or (absent and heading in left_out)):
            continue
        texts = [row[place] for row in body if row[place:] and row[place] not in ("", *DASHES)]
        if is_loose and _may_be_serial(heading, texts):
            yield (
                f"{quoted(heading)} could be each card's copies, or its serial number. "
                + _ways_out(heading, ["copies"])
            )
        elif may_count and not (heading == "#" and _may_be_serial("", texts)):
            if any(each.name == "copies" and each.could_be(texts) for each in absent):
                yield f"there is no column copies, and {quoted(heading)} could be it. " + _ways_out(
                    heading, ["copies"]
                )
        elif heading in left_out and (
            names := [each.name for each in absent if each.could_be(texts)]
        ):
            either = listed(names, len(names)).replace(" and ", " or ")
            yield (
                f"there is no column {either}, and {quoted(heading)} could be it. "
                + _ways_out(heading, names)
            )
