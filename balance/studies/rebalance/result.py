"""What `balance rebalance` found. Its run has the deck before and after, on fresh deals."""

from collections.abc import Iterable, Iterator, Sequence

from balance.runs.storage.manifest import CellInfo
from balance.studies.common.goals import Goal
from balance.studies.common.study import CardEdit, Result
from balance.text import listed


class Rebalanced(Result):
    edits: list[CardEdit]
    figures: dict[str, list[str]]
    """By the title of a set of peers, those that were to be made even."""
    goals: list[Goal]
    folder: str
    kept: bool
    """Whether the edits were written. It means nothing while the run is partial."""
    has_outliers: bool = False
    """If so, the lesser gaps of drawn cards were left for another run."""

    def fits(self, cells: Sequence[CellInfo]) -> bool:
        width = sum(cell.variant == cells[0].variant and not cell.vary for cell in cells)
        return all(goal.fits(width) for goal in self.goals)


def edit_sentences(edits: Iterable[CardEdit]) -> Iterator[str]:
    """Such as "Hogs and Pigs: cost 4, not 1." Like edits are told together, the largest first."""
    alike: dict[tuple[str, int, int], list[str]] = {}
    for edit in edits:
        alike.setdefault((edit.column, edit.before, edit.after), []).append(edit.card)
    for (column, before, after), cards in sorted(
        alike.items(), key=lambda e: -abs(e[0][2] - e[0][1])
    ):
        yield f"{listed(cards, len(cards))}: {column} {after}, not {before}."
