"""Headings that could be read in two ways. A sheet is never played on a guess."""

import itertools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from balance.errors import quoted
from balance.sheets.cells import DASHES
from balance.sheets.headers import IGNORE, Header, key_of
from balance.text import listed

_AMOUNT = re.compile(r"[^\w\s]? ?\d+([.,]\d+)? ?([^\W\d]{1,6}|[^\w\s])?")
"""Such as 3, $3, -3 or 3 VP."""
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


def _ways_out(heading: str, columns: Sequence[str]) -> str:
    key = (
        heading
        if re.fullmatch(r"[\w-]+", heading, re.ASCII)
        else json.dumps(heading, ensure_ascii=False)
    )
    lines = "".join(f'\n  {key} = "{column}"' for column in (*columns, IGNORE))
    return (
        "Rename it, or put # before it if it is your own; or give a scenario a [columns] table "
        f"with one of these lines:{lines}"
    )


def open_questions(
    header: Header, body: Sequence[Sequence[str]], absent: Sequence[Absent]
) -> Iterator[str]:
    """Each with the lines of `[columns]` that would settle it."""
    left_out = {*header.left_out}
    for place, (heading, column) in enumerate(zip(header.headings, header.columns, strict=True)):
        is_loose = column == "copies" and key_of(heading) in ("number", "num")
        if not (is_loose or (absent and heading in left_out)):
            continue
        texts = [row[place] for row in body if row[place:] and row[place] not in ("", *DASHES)]
        if is_loose and _may_be_serial(heading, texts):
            yield (
                f"{quoted(heading)} could be each card's copies, or its serial number. "
                + _ways_out(heading, ["copies"])
            )
        elif not is_loose and (names := [each.name for each in absent if each.could_be(texts)]):
            either = listed(names, len(names)).replace(" and ", " or ")
            yield (
                f"there is no column {either}, and {quoted(heading)} could be it. "
                + _ways_out(heading, names)
            )
