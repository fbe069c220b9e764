"""The commands that ask for a stored run again, or go on with it."""

import shlex
from pathlib import Path

from balance import shell
from balance.runs.commands import as_words, command_named
from balance.runs.flags import CIRCUMSTANCES, WHAT_TO_PLAY
from balance.runs.storage.manifest import CellInfo, Manifest
from balance.text import inert


def stored_command(manifest: Manifest) -> str:
    """The manifest's command line for this shell, or "" unless `Command.line` could have made it.

    Runs get passed around, and people paste what a report tells them to.
    """
    line, command = manifest.command_line, command_named(manifest.command)
    try:
        words = shlex.split(line)
    except ValueError:
        return ""
    if words[:2] != ["balance", command.name] or shlex.join(words) != line:
        return ""
    recorded = {name: flag for flag in command.flags if flag.is_recorded for name in flag.names}
    has_scenario = len(words) > 2 and not words[2].startswith("-")
    rest = iter(words[2 + has_scenario :])
    known = all(
        word in recorded and not (recorded[word].metavar and next(rest, None) is None)
        for word in rest
    )
    return _if_safe(words) if known else ""


def _if_safe(words: list[str]) -> str:
    line = shell.join(words)
    return (
        line if inert(line) == line and "\n" not in line and shell.is_safe_to_paste(words) else ""
    )


def on_same_game(
    manifest: Manifest, cell: CellInfo, command: str, *flags: str, same_bots: bool = True
) -> str:
    """Another command on one cell's game, cards, settings and players; or "" if none is safe."""
    if not stored_command(manifest) or manifest.scenario.get("columns"):
        return ""
    changes = {key: value for key, value in cell.set.items() if key not in ("strategy", "cards")}
    variant = manifest.scenario.get("variants", {}).get(cell.variant, {})
    specs = [each.spec for each in cell.lineup[: None if cell.is_mixed else 1]]
    keywords = {
        "game": manifest.game.name,
        "players": None if cell.players == 2 else cell.players,
        "strategies": specs if same_bots and specs != ["expert"] else None,
        "cards": cell.vary.get("cards") or variant.get("cards") or manifest.scenario.get("cards"),
        "set": changes,
    }
    return _if_safe(["balance", command, *as_words(WHAT_TO_PLAY, keywords), *flags])


def resuming_command(manifest: Manifest, folder: Path, scheduler: str | None = None) -> str:
    """A command if there is one, else words; or "" for a study that cannot be continued.

    A scheduler is sent code, so the address of one is never taken from a stored run.
    """
    if not command_named(manifest.command).can_resume:
        return ""
    if not (line := stored_command(manifest)):
        return f"repeat the call to balance.{manifest.command} with out={str(folder)!r}"
    circumstances = manifest.scenario | {"scheduler": scheduler, "out": folder}
    return f"{line} {shell.join(as_words(CIRCUMSTANCES, circumstances))}"


def how_to_resume(stored: Manifest, folder: Path) -> str:
    return "" if stored.why_closed else resuming_command(stored, folder)
