"""The lines of a designer's own code that a message points at."""

import re
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from balance.errors import BadInput
from balance.sources import read_source
from balance.studio.workspace import is_inside

_PLACE = re.compile(r"([^\n:]+\.py), line (\d{1,7})")
_AROUND = 2


class Excerpt(NamedTuple):
    file: str
    at_fault: int
    lines: list[tuple[int, str]]


def excerpt_for(message: str) -> Excerpt | None:
    """A path may hold spaces, and words may come before it."""
    for before, line in _PLACE.findall(message):
        words = before.split(" ")
        for path in (Path(" ".join(words[start:])) for start in range(len(words))):
            with suppress(BadInput, OSError, ValueError):
                if path.is_file() and is_inside(path):
                    first = max(int(line) - _AROUND, 1)
                    near = read_source(path).split("\n")[first - 1 : int(line) + _AROUND]
                    lines = textwrap.dedent("\n".join(near)).split("\n")
                    return Excerpt(path.name, int(line), [*enumerate(lines, first)])
    return None
