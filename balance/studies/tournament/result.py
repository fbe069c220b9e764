"""Who played in a tournament, and what each took from each other."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pydantic import Field

from balance.players.finding import LEARNED
from balance.runs.storage.manifest import CellInfo
from balance.stats.estimators.intervals import Estimate, average, newcombe
from balance.stats.estimators.ratings import ratings
from balance.stats.metrics.results import CellResult
from balance.studies.common.study import Result, Studied


class Entrants(Result):
    field: list[str] = Field(min_length=1)
    ladder: list[str]

    def fits(self, cells: Sequence[CellInfo]) -> bool:
        named, are_different = {*self.field, *self.ladder}, len({*self.field}) == len(self.field)
        return are_different and all(c.players > 1 and {*c.labels} <= named for c in cells)


def steps_of(ladder: Sequence[str]) -> list[tuple[str, str]]:
    """Each rung with the one that it stands on. `learned` and `search` stand on the same one."""
    below = dict(itertools.pairwise(reversed([name for name in ladder if name != LEARNED])))
    return [(below.get(upper, lower), upper) for lower, upper in itertools.pairwise(ladder)]


@dataclass(frozen=True)
class Tournament:
    field: list[str]
    ladder: list[str]
    shares: dict[tuple[str, str], Estimate]
    mirrors: dict[str, CellResult]
    """Each rung of the ladder playing itself."""
    earnings: dict[tuple[str, str], Estimate]
    """In a game of payoffs, what the first scores among the second. Else empty."""
    gains: dict[tuple[str, str], Estimate]
    """Likewise, what playing the first in place of the second gains. `shares` follow these."""

    @property
    def ratings(self) -> dict[str, Estimate]:
        """On the Elo scale, or for payoffs each one's mean against the whole field."""
        if not self.gains:
            return ratings(self.field, self.round_robin)
        met = self.earnings
        return {a: average([met[a, b] for b in self.field if (a, b) in met]) for a in self.field}

    @property
    def round_robin(self) -> dict[tuple[str, str], Estimate]:
        """Empty until every pair has played."""
        pairs = list(itertools.permutations(self.field, 2))
        return {pair: self.shares[pair] for pair in pairs} if set(pairs) <= set(self.shares) else {}


def _head_to_head(cell: CellResult, label: str) -> Estimate:
    """Its wins for each seat held, as a share of that and its opponent's."""
    held, players, wins = cell.info.labels.count(label), cell.info.players, cell[f"win.{label}"]

    def share(own: float) -> float:
        return own / (own + max(1 - held * own, 0) / (players - held))

    value, (low, high) = wins.value or 0, wins.bounds
    if wins.error is None:
        return Estimate(share(value), n=wins.n)
    stretch = (share(high) - share(low)) / (high - low)
    return Estimate(share(value), share(low), share(high), wins.n, (wins.error or 0) * stretch)


Pair = tuple[str, str]


def _by_pair(
    cells: Sequence[CellResult], figure: Callable[[CellResult, str], Estimate]
) -> dict[Pair, Estimate]:
    """The first one's figure, over the ways in which the two were seated."""
    ways: dict[Pair, list[Estimate]] = {}
    for cell in cells:
        first, second = cell.info.labels[:2]
        for pair in dict.fromkeys([(first, second), (second, first)]):
            ways.setdefault(pair, []).append(figure(cell, pair[0]))
    return {pair: average(each) for pair, each in ways.items()}


def _earned(cell: CellResult, label: str) -> Estimate:
    """Where a strategy meets itself and leaves nothing to chance, that is exact."""
    found = cell[cell.info.label_figure(label)]
    is_exact = cell.repeats.is_one_game and not cell.info.is_mixed
    return Estimate(found.value, found.value, found.value, cell.deals, 0) if is_exact else found


def _lead(cell: CellResult, label: str) -> Estimate:
    """Its payoff less its opponent's, in the same games."""
    return cell.label_edge(label).over(1 - cell.info.labels.count(label) / cell.info.players)


def _gain(lead: Estimate, own: Estimate | None, other: Estimate | None) -> Estimate:
    """The mean of what a switch gains against each of the two, given what each earns among its
    own kind. A lead alone would reward spite, which costs the rival more than it costs oneself."""
    return average([lead, newcombe(own, other)]) if own and other else lead


def read_tournament(results: Studied[Entrants]) -> Tournament:
    cells, found = [cell for cell in results.cells if cell.games], results.found
    matches = [cell for cell in cells if cell.info.is_mixed]
    mirrors = {cell.info.labels[0]: cell for cell in cells if not cell.info.is_mixed}
    if results.cells[0].info.outcome != "payoff":
        shares = _by_pair(matches, _head_to_head)
        return Tournament(found.field, found.ladder, shares, mirrors, {}, {})
    earnings = _by_pair(cells, _earned)
    gains = {
        (a, b): _gain(lead, earnings.get((a, a)), earnings.get((b, b)))
        for (a, b), lead in _by_pair(matches, _lead).items()
    }
    units = {frozenset(cell.info.labels): cell.unit for cell in matches}
    shares = {pair: gain.over(units[frozenset(pair)]).shifted(0.5) for pair, gain in gains.items()}
    return Tournament(found.field, found.ladder, shares, mirrors, earnings, gains)
