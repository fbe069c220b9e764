"""A rebalanced deck's edits, in words."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from balance.text import listed


def edit_sentences(edits: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """Such as "Hogs and Pigs: cost 4, not 1." Like edits are told together, the largest first."""
    alike: dict[tuple[str, int, int], list[str]] = {}
    for edit in edits:
        alike.setdefault((edit["column"], edit["before"], edit["after"]), []).append(edit["card"])
    for (column, before, after), cards in sorted(
        alike.items(), key=lambda e: -abs(e[0][2] - e[0][1])
    ):
        yield f"{listed(cards, len(cards))}: {column} {after}, not {before}."
