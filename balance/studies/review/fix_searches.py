"""Scenarios for `balance suggest` that look among a game's settings for a cure to a problem."""

from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import tomlkit

from balance.errors import BadInput
from balance.files import relative, write_output
from balance.kit.settings import Setup
from balance.runs.scenario import Scenario
from balance.stats.verdicts.marks import LINES, Mark, runaway_yardstick


def search_file(folder: Path, kind: str) -> Path:
    return folder / f"fix-{kind.replace(' ', '-')}.toml"


def _other_values(setup: Setup[Any]) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for name, field in type(setup.settings).model_fields.items():
        value = getattr(setup.settings, name)
        if get_origin(field.annotation) is Literal:
            found[name] = [each for each in get_args(field.annotation) if each not in (value, None)]
        elif isinstance(value, bool):
            found[name] = [not value]
        elif isinstance(value, int) and name != "max_turns":
            step = max(abs(value) // 4, 1)
            found[name] = [value - step, value + step]
    allowed = {name: _within_limits(setup, name, values) for name, values in found.items()}
    return {name: values for name, values in allowed.items() if values}


def _within_limits(setup: Setup[Any], name: str, values: list[Any]) -> list[Any]:
    def is_allowed(value: Any) -> bool:
        try:
            type(setup.settings).checked(dict(setup.settings) | {name: value})
        except BadInput:
            return False
        return True

    return [*filter(is_allowed, values)]


def _goals(mark: Mark) -> dict[str, list[float]]:
    cell, line = mark.cell, LINES[mark.kind].watch
    match mark.kind:
        case "seat":
            band = [round(cell.par + way * line * cell.unit, 3) for way in (-1, 1)]
            return {cell.info.seat_figure(seat): band for seat in range(cell.info.players)}
        case "too easy" | "too hard":
            return {"win": [1 - line, line]}
        case "ties":
            return {"tie": [0, line]}
        case "unfinished":
            return {"unfinished": [0, LINES[mark.kind].problem]}
        case "long":
            return {"turns": [0, round((cell["turns"].value or 0) / mark.value * line)]}
        case "drags":
            return {"sd.turns": [0, max(round((cell["sd.turns"].value or 0) / 2), 1)]}
        case "runaway":
            return {
                "halfway_leader_win": [0, round((runaway_yardstick(cell).value or 0) + line, 2)]
            }
        case "no choice":
            return {"turns_without_choice": [0, line]}
        case "left behind":
            return {"time_out_of_running": [0, line]}
    return {}


def write_search(
    folder: Path, scenario: Scenario, setup: Setup[Any], mark: Mark, handicap: str
) -> bool:
    """Returns whether the game has anything to try for such a problem."""
    info, goals, search = mark.cell.info, _goals(mark), _other_values(setup)
    if handicap and mark.kind == "seat":
        value = getattr(setup.settings, handicap)
        by_seat = value if isinstance(value, tuple) else (value,) * info.players
        search |= {
            f"{handicap}.seat_{seat}": more
            for seat, now in enumerate(by_seat, 1)
            if now is not None and (more := _within_limits(setup, handicap, [now + 1, now + 2]))
        }
        search.pop(handicap, None)
    if not (goals and search):
        return False
    values = {
        "title": f"a cure for {mark.topic}",
        "game": scenario.game,
        "players": info.players,
        "strategies": info.lineup[0].spec,
        "cards": scenario.cards,
        "columns": scenario.columns,
        "set": scenario.set,
    }
    asked = Scenario.checked(values | {"expect": [goals], "search": search}).with_sheets(
        lambda name: relative(name, folder) if Path(name).exists() else name
    )
    write_output(search_file(folder, mark.kind), tomlkit.dumps(asked.as_toml()), kind=None)
    return True
