"""Fills in the parts of the manual that come from the code."""

from collections.abc import Iterator
from typing import Any

from balance.cli.main import COMMANDS, command_line
from balance.runs.commands import Purpose, all_commands
from balance.runs.flags import CIRCUMSTANCES, WHAT_TO_PLAY
from balance.studies.describe.page import game_tables
from balance.text import listed
from scripts.marked import DOCS, fill, table

_SHARED = {"--json", *(flag.name for flag in (*WHAT_TO_PLAY, *CIRCUMSTANCES))}


def _row(option: Any) -> list[str]:
    words = [" / ".join([*option.opts, *option.secondary_opts]), option.metavar or ""]
    return [f"`{' '.join(words).strip()}`", option.help or ""]


def _options(name: str) -> list[Any]:
    return [each for each in command_line().commands[name].params if each.opts[0][0] == "-"]


def _command(name: str, is_study: bool) -> Iterator[str]:
    command, options = command_line().commands[name], _options(name)
    arguments = [
        each.metavar or each.name.upper() for each in command.params if each not in options
    ]
    yield f"### `{' '.join([name, *arguments])}`\n"
    said = " ".join(command.help.split())
    known = {(*_row(each),) for each in _options("sweep") if each.opts[0] in _SHARED}
    own = [each for each in options if (*_row(each),) not in known]
    if not is_study and (shared := [f"`{each.opts[0]}`" for each in options if each not in own]):
        said += f" It also takes {listed(shared, len(shared))}."
    yield f"{said}\n"
    if own:
        yield table(["Flag", "Meaning"], map(_row, own))


def commands() -> str:
    studies = [each.name for each in all_commands()]
    parts = [
        "## Flags of every study\n",
        f"The studies are {listed((f'`{name}`' for name in studies), len(studies))}.\n",
        table(["Flag", "Meaning"], (_row(o) for o in _options("sweep") if o.opts[0] in _SHARED)),
    ]
    for purpose in Purpose:
        parts.append(f"## {purpose}\n")
        for name in (function.__name__ for own, function in COMMANDS if own is purpose):
            parts += _command(name, name in studies)
    return "\n".join(parts)


def settings(game: str) -> str:
    rows = game_tables(game)["settings"].rows
    return table(["Setting", "Default", "Meaning"], ([f"`{row[0]}`", *row[1:]] for row in rows))


def part(name: str) -> str:
    return commands() if name == "commands" else settings(name.removeprefix("settings "))


if __name__ == "__main__":
    for page in DOCS.rglob("*.md"):
        fill(page, "reference", part)
