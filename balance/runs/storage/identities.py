"""Cells' names in a form that does not depend on the system, or on the current folder."""

import json
import re
from collections.abc import Sequence

from balance.notation import write_value

_SHEETS = re.compile(r'(?<=; cards=)("(?:[^"\\]|\\.)*"|.*?)(?=; [^;=]+=|$)')


def _parts(identity: str) -> tuple[str, ...]:
    """Of the path of its sheets, if those are varied."""
    found = _SHEETS.search(identity)
    try:
        path = json.loads(found[0]) if found and found[0].startswith('"') else found and found[0]
    except ValueError:
        path = found and found[0]
    return tuple(filter(None, re.split(r"[/\\]", path or "")))


def portable(identities: Sequence[str]) -> list[str]:
    """A folder of sheets goes by as little of the end of its path as tells it from the others."""
    paths = {_parts(each) for each in identities}

    def shortened(identity: str) -> str:
        own = _parts(identity)
        for size in range(1, len(own) + 1):
            if size == len(own) or sum(other[-size:] == own[-size:] for other in paths) == 1:
                name = write_value("/".join(own[-size:]))
                return _SHEETS.sub(name.replace("\\", "\\\\"), identity, count=1)
        return identity

    return [shortened(each) for each in identities]
