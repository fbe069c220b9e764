"""Functions that are written for one game, from the parts of its table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from balance.kit.declared.layout import Part


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def for_each(part: Part, lines: Sequence[str], with_seats: bool = True) -> list[str]:
    """Loops over its indexes, round these lines."""
    found = [*lines]
    for name, index in reversed([*zip(part.index_names, part.indexes, strict=True)]):
        if with_seats or not index.is_seat:
            end = "table._players" if index.is_seat else index.length
            found = [f"for {name} in range({end}):", *indented(found)]
    return found


def function(head: str, lines: Sequence[str], scope: Mapping[str, Any], meaning: str = "") -> Any:
    found = {"__name__": __name__, **scope}
    exec(compile("\n".join([f"def {head}:", *indented(lines or ["pass"])]), "<kit>", "exec"), found)
    made: Any = found[head.partition("(")[0]]
    made.__doc__ = meaning or None
    return made
