"""Commands as the user's own shell reads them, and arguments as it may have left them."""

import glob
import os
import re
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path

ON_WINDOWS = os.name == "nt"
_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")
_ACTIVE_IN_QUOTES = re.compile('["$`%!\u201c-\u201e]')
"""The Command Prompt or PowerShell acts on these even between double quotes."""


def _for_windows(word: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # The space makes it quote any word, and is then taken out again.
    return subprocess.list2cmdline([f" {word}"]).replace(" ", "", 1)


def join(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows, words)) if ON_WINDOWS else shlex.join(words)


def split(line: str) -> list[str]:
    """The words that `join` was given."""
    return shlex.split(line.replace("\\", "\\\\") if ON_WINDOWS else line)


def is_safe_to_paste(words: Iterable[str]) -> bool:
    """Whether `join` keeps every word from being run."""
    return not ON_WINDOWS or not any(map(_ACTIVE_IN_QUOTES.search, words))


def expanded(names: Iterable[str | Path]) -> list[Path]:
    """With each `*` or `?` that is no file's own name replaced by what it matches, in order."""
    found = []
    for name in map(str, names):
        is_pattern = bool({"*", "?"} & {*name}) and not os.path.exists(name)  # noqa: PTH110
        found += (sorted(glob.glob(name)) if is_pattern else []) or [name]  # noqa: PTH207
    return [*map(Path, found)]
