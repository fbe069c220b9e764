"""Who plays against whom at one table, and what for."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

if TYPE_CHECKING:  # `import balance` reaches this file, and must not wait for NumPy.
    from numpy.typing import NDArray

Outcome = Literal["ranked", "together", "payoff"]
Teams = tuple[tuple[int, ...], ...]
T = TypeVar("T")


@dataclass(frozen=True)
class Sides:
    """Arrays that these methods take have a last axis of seats."""

    players: int
    outcome: Outcome = "ranked"
    teams: Teams = ()

    @cached_property
    def each(self) -> Teams:
        """The seats of each side: a team, a lone player, or the whole of a co-operative table."""
        if self.outcome == "together":
            return (tuple(range(self.players)),)
        return self.teams or tuple((seat,) for seat in range(self.players))

    def __len__(self) -> int:
        return len(self.each)

    @property
    def are_whole(self) -> bool:
        """Whether each seat is on just one side, and teams have a rival."""
        seats = sorted(seat for side in self.each for seat in side)
        return seats == [*range(self.players)] and all(self.each) and len(self.teams) != 1

    @property
    def for_payoff(self) -> bool:
        return self.outcome == "payoff"

    @property
    def have_rivals(self) -> bool:
        return len(self) > 1

    @property
    def is_contest(self) -> bool:
        """Whether sides compete for one win, so that ties, leads and fair shares mean something."""
        return self.have_rivals and not self.for_payoff

    @property
    def fair(self) -> float:
        """A side's even share of the wins."""
        return 1 / len(self)

    @cached_property
    def of_seat(self) -> list[int]:
        found = {seat: number for number, side in enumerate(self.each) for seat in side}
        return [found[seat] for seat in range(self.players)]

    def by_side(self, values: "NDArray[Any]") -> "NDArray[Any]":
        """Each side's mean."""
        if not self.teams and len(self) == self.players:
            return values
        import numpy as np

        return np.stack([values[..., [*side]].mean(axis=-1) for side in self.each], axis=-1)

    def are_tied(self, wins: "NDArray[Any]") -> "NDArray[Any]":
        tied: NDArray[Any] = (self.by_side(wins) > 0).sum(axis=-1) > 1
        return tied

    def margins(self, scores: "NDArray[Any]") -> "NDArray[Any]":
        """Each seat's lead over the best other side, or its side's score if there is no contest."""
        own = self.by_side(scores)
        if self.is_contest:
            import numpy as np

            rivals = (np.delete(own, side, axis=-1).max(axis=-1) for side in range(len(self)))
            own = own - np.stack([*rivals], axis=-1)
        return own if own.shape == scores.shape and not self.teams else own[..., self.of_seat]

    def lineup(self, first: T, others: T) -> list[T]:
        """With `first` in all the seats of seat 1's side."""
        return [first if side == self.of_seat[0] else others for side in self.of_seat]

    @property
    def can_swap(self) -> bool:
        """Whether there are teams that could take each other's seats."""
        return len({len(team) for team in self.teams}) == 1

    def as_partners(self, labels: list[str]) -> list[str]:
        """In seat order with each team of one label, or [] if these labels cannot be so placed."""
        if not self.can_swap:
            return []
        size, different = len(self.teams[0]), dict.fromkeys(labels)
        by_team = [label for label in different for _ in range(labels.count(label) // size)]
        in_order = [*dict.fromkeys(self.of_seat)]
        return [by_team[in_order.index(side)] for side in self.of_seat if len(by_team) == len(self)]
