"""A scenario's `[search]` table: the edits that `suggest` may make, and how large each is."""

import re
from dataclasses import dataclass, field
from typing import Any

from balance.errors import BadInput, quoted, unknown
from balance.importers.sheets.cells import as_text
from balance.notation import write_value
from balance.runs.plan import Plan

MAX_VALUES = 200
_ONE_SEAT = re.compile(r"(\w+)\.seat_([1-8])")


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


def values_in(key: str, given: Any, place: str) -> list[Any]:
    if isinstance(given, list | tuple) and 0 < len(given) <= MAX_VALUES:
        return list(given)
    if isinstance(given, dict):
        for part in given.keys() - {"min", "max", "step"}:
            raise unknown("key", part, ("min", "max", "step"), f"{place}, {key}")
        limits: list[Any] = [given.get("min"), given.get("max"), given.get("step", 1)]
        low, high, step = limits
        is_range = all(type(each) in (int, float) for each in limits) and step > 0
        if is_range and 0 <= (steps := (high - low) / step + 1e-9) < MAX_VALUES:
            return [round(low + index * step, 9) for index in range(int(steps) + 1)]
    raise BadInput(
        f"{place}, {key}: give a list or {{ min = A, max = B }}, of 1 to {MAX_VALUES} values, "
        f"not {quoted(given)}."
    )


def _in_play(plan: Plan, key: str, place: str) -> Any:
    setup = plan.setups[0]
    if key.startswith("card."):
        selector, _, heading = key.removeprefix("card.").rpartition(".")
        rows = setup.cards.select(selector, f"{place}, {key}")
        if (column := rows[0].column_for(heading)) not in rows[0].columns():
            raise unknown("column", heading, rows[0].columns(), f"{place}, {key}")
        values = [getattr(row, column) for row in rows]
        return values[0] if len(set(values)) == 1 else None
    name, seat = match.groups() if (match := _ONE_SEAT.fullmatch(key)) else (key, None)
    if name not in type(setup.settings).model_fields:
        raise unknown("setting", name, type(setup.settings).model_fields, place)
    if seat and (
        len({cell.players for cell in plan.manifest.cells}) > 1 or int(seat) > setup.players
    ):
        raise BadInput(
            f"{place}, {key}: one seat can be searched only with one player count that has it."
        )
    return _by_seat(plan, name)[int(seat) - 1] if seat else getattr(setup.settings, name)


def _by_seat(plan: Plan, name: str) -> list[Any]:
    setup, handicap = plan.setups[0], plan.game.handicap
    value = (
        handicap.values(setup)
        if handicap and handicap.setting == name
        else getattr(setup.settings, name)
    )
    return list(value) if isinstance(value, tuple) else [value] * setup.players


def _gap(first: Any, second: Any) -> float | None:
    """How far apart two numbers, or two lists of them, are."""
    count = max(len(each) if isinstance(each, list | tuple) else 1 for each in (first, second))
    a, b = (
        list(each) if isinstance(each, list | tuple) else [each] * count for each in (first, second)
    )
    if len(a) == len(b) and all(type(each) in (int, float) for each in a + b):
        return float(sum(abs(x - y) for x, y in zip(a, b, strict=True)))
    return 0.0 if as_text(first) == as_text(second) else None


def edits_in(plan: Plan, search: dict[str, Any], place: str) -> list[Edit]:
    place, edits = f"{place}, search", []
    for key, given in search.items():
        now, values = _in_play(plan, key, place), values_in(key, given, place)
        gaps = [_gap(now, value) for value in values]
        span = max((gap for gap in gaps if gap), default=1)
        edits += [
            Edit(key, value, 1 if gap is None else gap / span)
            for value, gap in zip(values, gaps, strict=True)
            if gap != 0
        ]
    if not edits:
        raise BadInput(
            f"{place}: there is nothing to try. Give [search] a setting or a card.NAME.COLUMN, "
            "with other values than it has now."
        )
    return edits


def as_changes(plan: Plan, candidate: Candidate) -> dict[str, Any]:
    """A candidate as `--set` takes it."""
    changes: dict[str, Any] = {}
    for edit in sorted(candidate, key=lambda each: len(each.key)):
        if match := _ONE_SEAT.fullmatch(edit.key):
            seats = changes.get(match[1], _by_seat(plan, match[1]))
            changes[match[1]] = (
                list(seats) if isinstance(seats, list) else [seats] * plan.setups[0].players
            )
            changes[match[1]][int(match[2]) - 1] = edit.value
        else:
            changes[edit.key] = edit.value
    return changes
