"""Marks each topic of one cell as a problem, one to watch, fine, or not yet known."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from balance.runs.storage.manifest import CardInfo, GameInfo
from balance.stats.estimators.intervals import Estimate, Z, normal_quantile, quantile
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult, figure_of
from balance.stats.metrics.role_figures import role_figure
from balance.stats.verdicts.choices import (
    CHOICE,
    CHOICE_LINE,
    FAR_TOO_DEAR,
    UNAFFORDABLE,
    choice_gap,
    is_dud,
    par_of,
)
from balance.stats.verdicts.evidence import is_uninformative
from balance.stats.verdicts.standings import (
    Contrasts,
    Peers,
    average_of,
    gap_between,
    left_alone,
    peers_in,
)


class Severity(StrEnum):
    """Worst first."""

    PROBLEM = "problem"
    WATCH = "watch"
    UNKNOWN = "unknown"
    FINE = "fine"

    @property
    def is_flaw(self) -> bool:
        return self in (Severity.PROBLEM, Severity.WATCH)

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


class Line(NamedTuple):
    """Where a figure starts to be worth watching, and to be a problem. `unit` ranks it."""

    topic: str
    watch: float
    problem: float
    unit: float


LINES = {
    "seat": Line("seats", 0.01, 0.03, 0.03),
    "role": Line("seats", 0.02, 0.05, 0.05),
    "too easy": Line("difficulty", 0.9, 0.98, 0.5),
    "too hard": Line("difficulty", 0.9, 0.98, 0.5),
    "strong": Line("cards", 0.02, 0.05, 0.05),
    "weak": Line("cards", 0.02, 0.08, 0.08),
    "dead": Line("cards", 0.9, math.inf, 1),
    "bargain": Line("cards", CHOICE_LINE, 0.1, 0.05),
    "overpriced": Line("cards", CHOICE_LINE, FAR_TOO_DEAR, 0.1),
    "dominant line": Line("strategy", 0.5, 0.8, 0.8),
    "dead line": Line("cards", 0.1, 0.6, 0.6),
    "long": Line("length", 2, math.inf, 5),
    "drags": Line("length", 3, math.inf, 5),
    "ties": Line("ties", 0.05, 0.15, 0.1),
    "unfinished": Line("unfinished", 0.002, 0.01, 0.01),
    "stall": Line("unfinished", 0.05, 0.2, 0.1),
    "runaway": Line("runaway", 0.05, 0.1, 0.05),
    "no choice": Line("idle", 0.4, math.inf, 2),
    "left behind": Line("idle", 0.35, math.inf, 2),
    "no skill": Line("luck", 0.9, math.inf, 2),
}
CARD_KINDS = ("strong", "bargain", "dead", "weak", "overpriced")
TOPICS = ("seats", "difficulty", "cards", "length", "ties", "unfinished", "runaway", "idle")
WALK = (0.75, 0.64, 0.58, 0.54, 0.51, 0.48, 0.46)
"""How often the halfway leader of 2 to 8 players wins, if scores are random walks."""
_KINDS_A_CELL = 12
"""The most kinds of mark that one cell can have."""
_LONG_GAME, _FEWEST_FOR_RARITIES = 120, 500
_CLOSE_ENOUGH = 0.25
"""A figure that is known to within this share of its line is judged as it stands."""


@dataclass(frozen=True)
class Mark:
    kind: str
    severity: Severity
    value: float
    cell: CellResult
    cards: tuple[str, ...] = ()
    """Furthest out first."""
    figure: str = ""
    is_settled: bool = True
    """If not, more games could well change its severity."""

    @property
    def topic(self) -> str:
        return LINES[self.kind].topic

    @property
    def first_card(self) -> CardInfo:
        return next(card for card in self.cell.info.cards if card.name == self.cards[0])

    @property
    def size(self) -> float:
        return self.value / LINES[self.kind].unit

    @property
    def order(self) -> tuple[int, float]:
        """Sorts the worst first."""
        return self.severity.rank, -self.size


def runaway_yardstick(cell: CellResult) -> Estimate:
    """What a halfway lead would win if it did nothing to earn more points."""
    own, walk = cell["halfway_leader_yardstick"], WALK[len(cell.info.sides) - 2]
    return own if (own.value or 0) > walk else Estimate(walk, n=own.n, error=0)


def widest_seat_gap(cell: CellResult) -> Estimate:
    """From a fair share, whichever way it lies."""
    edges = (cell.seat_edge(side[0]) for side in cell.info.sides.each)
    widest = max(edges, key=lambda edge: abs(edge.value or 0))
    return Estimate(abs(widest.value or 0), n=widest.n, error=widest.error)


@dataclass(frozen=True)
class Marker:
    """`chances` to raise a false alarm are the cells, times the looks at each."""

    game: GameInfo
    chances: int
    other_cells: Sequence[CellResult] = ()
    only: Sequence[Peers] | None = None
    """The cards to mark, if not all."""

    def mark(self, kind: str, cell: CellResult, figure: Estimate, among: int = 1) -> Mark:
        line, value = LINES[kind], figure.value or 0
        if figure.value is None or figure.error is None or figure.n < FEWEST_DEALS:
            return Mark(kind, Severity.UNKNOWN, value, cell, is_settled=False)
        reach = normal_quantile(self.chances * _KINDS_A_CELL * among) * figure.error
        is_sharp = reach < _CLOSE_ENOUGH * min(line.watch, 0.1)
        if abs(value - line.watch) <= reach and not is_sharp:
            return Mark(kind, Severity.UNKNOWN, value, cell, is_settled=False)
        if value <= line.watch:
            return Mark(kind, Severity.FINE, value, cell)
        # It has only just been seen to be past the first line, and luck may have helped with that.
        is_sure = is_sharp or abs(value - line.problem) > Z * figure.error
        severity = Severity.PROBLEM if value >= line.problem and is_sure else Severity.WATCH
        return Mark(kind, severity, value, cell, is_settled=is_sure)

    def _gap(self, kind: str, cell: CellResult, gap: Estimate, among: int) -> Mark:
        """Of what seats play for, whichever way it lies. Its value is in the cell's `unit`."""
        return self.mark(kind, cell, replace(gap, value=abs(gap.value or 0)).over(cell.unit), among)

    def _seats(self, cell: CellResult) -> Iterator[Mark]:
        info, sides = cell.info, cell.info.sides
        if info.is_mixed and info.rotations == 1:
            return
        if sides.have_rivals:
            marks = (self._gap("seat", cell, cell.seat_edge(s[0]), len(sides)) for s in sides.each)
            yield min(marks, key=lambda mark: mark.order)
        by_role = [cell[role_figure(info, role)] for role in self.game.roles]
        gaps = [each.shifted(-cell.par) for each in by_role if each.value is not None]
        if gaps[1:] and not self.game.roles_by_seat:
            yield min((self._gap("role", cell, g, len(gaps)) for g in gaps), key=lambda m: m.order)

    def _difficulty(self, cell: CellResult) -> Mark:
        won = cell["win"]
        if (won.value or 0) > 0.5:
            return self.mark("too easy", cell, won)
        return self.mark("too hard", cell, replace(won, value=1 - (won.value or 0)))

    def _by_peers(self, cell: CellResult, peers: Peers, figure: str) -> Iterator[Mark]:
        """From the middle card, which an outlier does not drag along as it does the average."""
        cards, among = peers.measured(cell, figure), 2 * len(cell.info.cards)
        if len(cards) < 2:
            return
        middle = statistics.median(figure_of(cell, card, figure).value or 0 for card in cards)
        error, unused = average_of(cell, cards, figure).error, left_alone(cell, cards)
        typical = Estimate(middle, error=error and 1.25 * error)
        for card in cards:
            gap = gap_between(figure_of(cell, card, figure), typical)
            if len(cards) == 2:  # The middle is then half of each card's own figure.
                gap = Contrasts(cell, figure).gap([card], cards)
            mark = self._gap("strong" if (gap.value or 0) > 0 else "weak", cell, gap, among)
            # One that is never played, but is as good to have as any, is meant to be held.
            if mark.kind == "weak" and mark.severity.is_flaw and card.name in unused:
                mark = replace(mark, kind="dead")
            yield replace(mark, cards=(card.name,), figure=figure)

    def _by_choice(self, cell: CellResult, peers: Peers) -> Iterator[Mark]:
        """Against the best alternative. A fair card is sometimes the right buy, and not always."""
        cards, unreached = peers.measured(cell, CHOICE), peers.out_of_reach(cell)
        par, among = par_of(cell, cards), 2 * len(cell.info.cards)
        for card in unreached:
            yield Mark("overpriced", Severity.PROBLEM, UNAFFORDABLE, cell, (card.name,))
        for card in (card for card in cards if card not in unreached):
            gap, is_low = choice_gap(cell, card, par), is_dud(cell, card)
            mark = (
                self._gap("overpriced", cell, gap, among)
                if is_low
                else self.mark("bargain", cell, gap.over(cell.unit), among)
            )
            yield replace(mark, cards=(card.name,), figure=CHOICE)

    def of_each_card(self, cell: CellResult) -> list[Mark]:
        """One for each card whose worth is measured, or that the game itself counts as dead."""
        found = dict[tuple[str, ...], Mark]()
        for peers in peers_in(self.game) if self.only is None else self.only:
            figure = peers.worth(cell)
            marks = (
                self._by_choice(cell, peers)
                if figure == CHOICE
                else self._by_peers(cell, peers, figure)
            )
            found |= {mark.cards: mark for mark in marks}
            for card in (cell.info.cards[number - 1] for number in peers.numbers(cell.info)):
                rate, own = figure_of(cell, card, "dead_rate"), found.get((card.name,))
                dead = self.mark("dead", cell, rate, len(cell.info.cards))
                if dead.severity.is_flaw and not (own and own.severity is Severity.PROBLEM):
                    found[card.name,] = replace(dead, cards=(card.name,), figure="dead_rate")
        if is_uninformative(cell):
            return [replace(m, severity=Severity.UNKNOWN, is_settled=False) for m in found.values()]
        return sorted(found.values(), key=lambda mark: mark.order)

    def _cards(self, cell: CellResult) -> Iterator[Mark]:
        each = self.of_each_card(cell)
        for kind in CARD_KINDS:
            if marks := [mark for mark in each if mark.kind == kind]:
                if kind == "dead":  # Of those that are as bad, the group with most comes first.
                    groups = {card.name: card.group for card in cell.info.cards}
                    sizes = Counter(groups[mark.cards[0]] for mark in marks)
                    marks.sort(key=lambda m: (m.severity.rank, -sizes[groups[m.cards[0]]]))
                flawed = [mark.cards[0] for mark in marks if mark.severity.is_flaw]
                is_settled = all(mark.is_settled for mark in marks)
                yield replace(marks[0], cards=(*flawed,), is_settled=is_settled)

    def _length(self, cell: CellResult) -> Iterator[Mark]:
        """No length is wrong in itself, so a table is held against smaller ones."""
        turns, info = cell["turns"], cell.info
        alike = (
            c["turns"].value or math.inf
            for c in self.other_cells
            if (c.info.labels[0], c.info.variant, c.info.set)
            == (info.labels[0], info.variant, info.set)
            and 1 < c.info.players < info.players
        )
        shortest = min(alike, default=math.inf) if (turns.value or 0) >= _LONG_GAME else math.inf
        ratio = Estimate(
            (turns.value or 0) / shortest, n=turns.n, error=(turns.error or 0) / shortest
        )
        yield self.mark("long", cell, ratio)
        middle, long = (quantile(cell.lengths, share) for share in (0.5, 0.95))
        if long >= _LONG_GAME and cell.deals >= _FEWEST_FOR_RARITIES:
            yield self.mark("drags", cell, Estimate(long / max(middle, 1), n=cell.deals, error=0))

    def marks(self, cell: CellResult) -> list[Mark]:
        """A topic that does not apply, or that was not measured, has none."""
        info = cell.info
        found = [*self._length(cell), self.mark("unfinished", cell, cell["unfinished"])]
        fairness = [*self._cards(cell), *self._seats(cell)]
        if info.outcome == "together":
            fairness.append(self._difficulty(cell))
        if info.sides.is_contest:
            # Games that never finish are often tied too, which is no second flaw.
            finished = cell["tie"].shifted(
                -min(cell["unfinished"].value or 0, cell["tie"].value or 0)
            )
            found.append(self.mark("ties", cell, finished))
        if cell["halfway_leader_win"].value is not None:
            excess = gap_between(cell["halfway_leader_win"], runaway_yardstick(cell))
            if not info.is_mixed:  # A better player leads early and wins, whatever the rules.
                fairness.append(self.mark("runaway", cell, excess))
                fairness.append(self.mark("left behind", cell, cell["time_out_of_running"]))
        if "turns_without_choice" in cell.metrics:
            found.append(self.mark("no choice", cell, cell["turns_without_choice"]))
        if is_uninformative(cell):
            fairness = [
                Mark(m.kind, Severity.UNKNOWN, m.value, cell, is_settled=False) for m in fairness
            ]
        return found + fairness
