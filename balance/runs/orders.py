"""Who sits where in each game of a cell.

Each deal is played with the line-up rotated through the seats. That never changes who follows
whom, so with three or more players the order round the table changes from deal to deal.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from balance.engine.simulator import rotations_of, schedule_of
from balance.kit.core.primitives import mix
from balance.kit.sides import Teams


@lru_cache(maxsize=64)
def _orders(labels: tuple[str, ...]) -> list[tuple[int, ...]]:
    """With their rotations, these give every seating equally often, however `labels` is ordered."""
    first, *others = sorted(labels, key=lambda label: (labels.count(label), label))
    orders = [(first, *rest) for rest in sorted(set(itertools.permutations(others)))]
    # Scrambled, so that a run with fewer deals than orders still gets a fair sample of them.
    scrambled = sorted(range(len(orders)), key=lambda number: mix(0, number))
    return [tuple(map(labels.index, orders[number])) for number in scrambled]


def has_several_orders(labels: Sequence[str]) -> bool:
    return len(_orders(tuple(labels))) > 1


@dataclass(frozen=True)
class Orders:
    labels: tuple[str, ...]
    rotations: int
    partners: Teams = ()
    """Teams that stay together, and change places as one."""

    @cached_property
    def _units(self) -> NDArray[np.int64]:
        return np.array(self.partners or [[seat] for seat in range(len(self.labels))], np.int64)

    @cached_property
    def reorders(self) -> bool:
        """If not, there is only the order in which the line-up was given."""
        return self.rotations > 1 and has_several_orders([self.labels[u[0]] for u in self._units])

    @cached_property
    def seatings(self) -> NDArray[np.int64]:
        """By order and then rotation: who of the line-up sits in each seat."""
        units = self._units
        labels = tuple(self.labels[seats[0]] for seats in units)
        orders = _orders(labels) if self.reorders else [range(len(labels))]
        placed = np.concatenate([rotations_of(order)[: self.rotations] for order in orders])
        seatings = np.empty((len(placed), len(self.labels)), np.int64)
        seatings[:, units] = units[placed]
        return seatings

    @property
    def count(self) -> int:
        return len(self.seatings) // self.rotations

    def labels_in(self, seating: int) -> tuple[str, ...]:
        return tuple(self.labels[who] for who in self.seatings[seating])

    def schedule(self, start: int, stop: int) -> NDArray[np.int64]:
        """Rows of (deal, seating, seat under experiment), for each game of these deals."""
        players = len(self.labels)
        games = schedule_of(np.arange(start, stop), self.rotations, players)
        if self.reorders:
            # The seat under experiment also moves round. The shift lets it meet every order.
            deals = games[:, 0]
            shift = deals // math.lcm(self.count, players) % math.gcd(self.count, players)
            games[:, 1] += (deals + shift) % self.count * self.rotations
        return games
