"""How a training went. Its run has the learned player first, and then the one that it began as."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from balance.runs.storage.manifest import CellInfo
from balance.studies.common.study import Result, StoredEstimate
from balance.training.course import Ending

AGAINST_RIVAL, START_AGAINST_RIVAL, AGAINST_ITSELF = "learned", "start", "against itself"
AGAINST_START, STALLER = "against its start", "never ending"
"""The names of the last measurement's cells."""


class Habit(NamedTuple):
    """How often it chose one kind of move, or one card."""

    name: str
    is_card: bool
    before: StoredEstimate
    after: StoredEstimate
    """Times a game that it was chosen over something else."""
    is_clear: bool

    @property
    def change(self) -> float:
        return (self.after.value or 0) - (self.before.value or 0)


class Point(NamedTuple):
    games: int
    share: StoredEstimate
    unfinished: StoredEstimate


class Learning(Result):
    strategy: str
    start: str
    opponent: str
    plays_itself: bool
    file: str
    games: int
    kept: int
    """The games behind the checkpoint that was kept."""
    curve: list[Point] = Field(min_length=1)
    gains: list[StoredEstimate] = Field(default_factory=list)
    """Of each point after the first, over its earlier self."""
    ending: Ending | None = None
    habits: list[Habit]
    tried: dict[str, int] = Field(default_factory=dict)
    """By card, the times that it took one in practice."""
    sees: list[str]

    def fits(self, cells: Sequence[CellInfo]) -> bool:
        return len(cells) >= 2 and len(self.gains) in (0, len(self.curve) - 1)
