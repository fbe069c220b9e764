"""The command lines that ask for a run again, and that go on with one."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from balance import shell
from balance.notation import read_count, write_value
from balance.runs.manifest import CellInfo, Manifest
from balance.runs.scenario import as_list, flattened
from balance.text import inert, is_unicode

RESUMABLE = ("sweep", "cards", "tournament")
"""The other commands search in memory, and would have to start afresh."""
_CIRCUMSTANCES = ("jobs", "scheduler", "report")
"""These change no game, so a reader needs none of them to reproduce a run."""
_UNSAID = (*_CIRCUMSTANCES, "out", "title", "description", "format")
_WITHOUT_FLAGS = ("variants", "tolerance", "expect", "search", "home", "answer", "columns")
_SWITCHED_OFF = ("rotate", "report", "ladder")
_SWITCHES = ("--price", "--no-rotate", "--ladder", "--no-ladder", "--pairs")
_WITH_VALUES = (
    *("--game", "--n", "--players", "--strategy", "--set", "--vary", "--cards", "--seed"),
    *("--precision", "--only", "--budget", "--search-n", "--search-budgets"),
    *("--against", "--minutes", "--column", "--lock", "--bound", "--max-edits"),
    "--seconds-per-decision",
)


def command_line(command: str, file: str | Path | None, keywords: Mapping[str, Any]) -> str:
    """The command that plays the same games, or "" if Python gave what no flag can say.

    It is stored with POSIX quoting on every system.
    """
    if any(keywords.get(key) for key in _WITHOUT_FLAGS) or not is_unicode(str(file)):
        return ""
    said = {key: value for key, value in keywords.items() if key not in _UNSAID + _WITHOUT_FLAGS}
    return shlex.join(["balance", command, *([str(file)] if file else []), *_flags(said)])


def stored_command(manifest: Manifest) -> str:
    """The manifest's command line for this shell, or "" unless `command_line` could have
    written it.

    Runs get passed around, and people paste what a report tells them to.
    """
    line = manifest.command_line
    try:
        words = shlex.split(line)
    except ValueError:
        return ""
    if words[:2] != ["balance", manifest.command] or shlex.join(words) != line:
        return ""
    has_scenario = len(words) > 2 and not words[2].startswith("-")
    rest = iter(words[2 + has_scenario :])
    known = all(
        w in _SWITCHES or (w in _WITH_VALUES and next(rest, None) is not None) for w in rest
    )
    return _if_safe(words) if known else ""


def _if_safe(words: list[str]) -> str:
    line = shell.join(words)
    return (
        line if inert(line) == line and "\n" not in line and shell.is_safe_to_paste(words) else ""
    )


def on_same_game(manifest: Manifest, cell: CellInfo, command: str, *flags: str) -> str:
    """Another command on one cell's game, cards, settings and players; or "" if none is safe."""
    if not stored_command(manifest) or manifest.scenario.get("columns"):
        return ""
    changes = {key: value for key, value in cell.set.items() if key not in ("strategy", "cards")}
    variant = manifest.scenario.get("variants", {}).get(cell.variant, {})
    specs = [each.spec for each in cell.lineup[: None if cell.is_mixed else 1]]
    keywords = {
        "game": manifest.game.name,
        "players": None if cell.players == 2 else cell.players,
        "strategies": None if specs == ["expert"] or command == "learn" else specs,
        "cards": cell.vary.get("cards") or variant.get("cards") or manifest.scenario.get("cards"),
        "set": changes,
    }
    return _if_safe(["balance", command, *_flags(keywords), *flags])


def how_to_resume(manifest: Manifest, folder: Path, scheduler: str | None = None) -> str:
    """A command if there is one, else words; or "" for a run that cannot be continued.

    A scheduler is sent code, so the address of one is never taken from a stored run.
    """
    if manifest.command not in RESUMABLE:
        return ""
    if not (line := stored_command(manifest)):
        return f"repeat the call to balance.{manifest.command} with out={str(folder)!r}"
    circumstances = {key: manifest.scenario.get(key) for key in _CIRCUMSTANCES}
    return f"{line} {shell.join(_flags(circumstances | {'scheduler': scheduler, 'out': folder}))}"


def _flags(keywords: Mapping[str, Any]) -> list[str]:
    words = []
    for key, value in keywords.items():
        flag = "strategy" if key == "strategies" else key.replace("_", "-")
        if value is True and key != "rotate":
            words.append(f"--{flag}")
        elif value is False and key in _SWITCHED_OFF:
            words.append(f"--no-{flag}")
        elif value is not None and not isinstance(value, bool):
            words += [word for text in _texts(key, value) for word in (f"--{flag}", text)]
    return words


def _texts(key: str, value: Any) -> list[str]:
    """What follows each use of the flag."""
    if key in ("set", "bound"):
        return [f"{name}={write_value(item)}" for name, item in flattened(value).items()]
    if key == "vary":
        lists = flattened(value).items()
        return [f"{name}={','.join(map(write_value, as_list(items)))}" for name, items in lists]
    if key in ("strategies", "only", "column", "lock"):
        return [str(item) for item in as_list(value)]
    if key in ("n", "budget"):
        return [str(read_count(value, f"--{key}"))]
    return [",".join(map(str, as_list(value)))]
