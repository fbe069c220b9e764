"""How often a player chose one kind of move, or one card, before and after learning."""

from typing import NamedTuple

from balance.analysis.intervals import Estimate


class Habit(NamedTuple):
    name: str
    is_card: bool
    before: Estimate
    after: Estimate
    """Times a game that it was chosen over something else."""
    is_clear: bool

    @property
    def change(self) -> float:
        return (self.after.value or 0) - (self.before.value or 0)
