"""What a study may change, and the values that each may take."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from balance.errors import BadInput, quoted, unknown
from balance.runs.plan import Plan

MAX_VALUES = 200
_ONE_SEAT = re.compile(r"(\w+)\.seat_([1-8])")


Value = TypeVar("Value")


@dataclass(frozen=True)
class Tunable(Generic[Value]):
    """A setting, one seat of one, or a column of some cards."""

    keys: tuple[str, ...]
    """All get the same value."""
    today: Value
    values: Sequence[Value]

    def edits(self, value: Value) -> dict[str, Value]:
        return dict.fromkeys(self.keys if value != self.today else (), value)


def edits_of(tunables: Sequence[Tunable[int]], values: Iterable[int]) -> dict[str, int]:
    pairs = zip(tunables, values, strict=True)
    return {key: new for tunable, value in pairs for key, new in tunable.edits(int(value)).items()}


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


def searched(plan: Plan, search: Mapping[str, Any], place: str) -> list[Tunable[Any]]:
    """What a scenario's `[search]` allows."""
    place = f"{place}, search"
    return [
        Tunable((key,), _in_play(plan, key, place), values_in(key, given, place))
        for key, given in search.items()
    ]


def with_whole_settings(plan: Plan, edits: Mapping[str, Any]) -> dict[str, Any]:
    """`--set` takes no single seat of a setting, so the other seats are filled in."""
    changes: dict[str, Any] = {}
    for key in sorted(edits, key=len):
        if match := _ONE_SEAT.fullmatch(key):
            seats = changes.get(match[1], _by_seat(plan, match[1]))
            changes[match[1]] = (
                list(seats) if isinstance(seats, list) else [seats] * plan.setups[0].players
            )
            changes[match[1]][int(match[2]) - 1] = edits[key]
        else:
            changes[key] = edits[key]
    return changes
