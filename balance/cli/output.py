"""Standard output is the answer; progress, notes and errors go to standard error."""

import json
import shutil
import sys
import textwrap
from typing import TYPE_CHECKING, Any

from balance.errors import BalanceError
from balance.text import inert

if TYPE_CHECKING:
    from balance.report.answer import Answer

JSON_FORMAT = 1


class Stopped(BalanceError):
    exit_code = 130


def wrapped(text: str) -> str:
    """Prose is wrapped for a terminal. Indented lines are commands or lists, and stay whole."""
    width = shutil.get_terminal_size().columns
    return "\n".join(
        line
        if line.startswith(" ")
        else textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
        for line in inert(text).splitlines()
    )


def hanging(mark: str, text: str) -> str:
    """Wrapped beside a mark."""
    return textwrap.fill(
        inert(text),
        shutil.get_terminal_size().columns,
        initial_indent=mark,
        subsequent_indent=" " * len(mark),
        break_long_words=False,
        break_on_hyphens=False,
    )


def say(*lines: str) -> None:
    print(inert("\n".join(lines)))


def tell(message: str) -> None:
    print(wrapped(message) if sys.stderr.isatty() else inert(message), file=sys.stderr, flush=True)


def print_json(command: str, data: dict[str, Any]) -> None:
    start = {"format": JSON_FORMAT, "command": command, "complete": True, "warnings": []}
    print(json.dumps(start | data, allow_nan=False))


def fail(arguments: list[str], message: str, code: int) -> int:
    tell(message)
    if "--json" in arguments:
        print_json(arguments[0], {"complete": False, "error": message, "exit_code": code})
    return code


def show(command: str, answer: "Answer", as_json: bool) -> None:
    if as_json:
        print_json(command, answer.to_dict())
    else:
        answer.show()
