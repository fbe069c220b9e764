"""The edits that `suggest` tries together, and how large they are."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.importers.sheets.cells import as_text
from balance.notation import write_value
from balance.studies.common.tunables import Tunable


@dataclass(frozen=True)
class Edit:
    key: str
    value: Any = field(hash=False)
    """It may be a list."""
    distance: float
    """From the value in play, as a share of the key's range; 1 for what is not a number."""

    def __str__(self) -> str:
        return f"{self.key}={write_value(self.value)}"


Candidate = tuple[Edit, ...]


def size_of(candidate: Candidate) -> tuple[int, float]:
    """Fewer edits first, then shorter ones."""
    return len(candidate), sum(edit.distance for edit in candidate)


def name_of(candidate: Candidate) -> str:
    return ", ".join(sorted(map(str, candidate)))


def _gap(first: Any, second: Any) -> float | None:
    """How far apart two numbers, or two lists of them, are."""
    count = max(len(each) if isinstance(each, list | tuple) else 1 for each in (first, second))
    a, b = (
        list(each) if isinstance(each, list | tuple) else [each] * count for each in (first, second)
    )
    if len(a) == len(b) and all(type(each) in (int, float) for each in a + b):
        return float(sum(abs(x - y) for x, y in zip(a, b, strict=True)))
    return 0.0 if as_text(first) == as_text(second) else None


def edits_in(tunables: Sequence[Tunable[Any]]) -> list[Edit]:
    """Each value but today's, the nearest first."""
    edits = []
    for tunable in tunables:
        gaps = [_gap(tunable.today, value) for value in tunable.values]
        span = max((gap for gap in gaps if gap), default=1)
        edits += [
            Edit(key, value, 1 if gap is None else gap / span)
            for value, gap in zip(tunable.values, gaps, strict=True)
            for key in (tunable.keys if gap != 0 else ())
        ]
    return sorted(edits, key=lambda edit: edit.distance)
