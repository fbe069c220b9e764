"""Marks each topic of one cell as a problem, one to watch, fine, or not yet known."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from balance.runs.storage.manifest import CardInfo, GameInfo
from balance.stats.estimators.intervals import Estimate, normal_quantile, quantile
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult
from balance.stats.metrics.role_figures import role_figure
from balance.stats.verdicts.evidence import is_uninformative
from balance.stats.verdicts.standings import (
    FREE_FIGURES,
    Contrasts,
    Peers,
    average_of,
    figure_of,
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
    "long": Line("length", 2, math.inf, 5),
    "drags": Line("length", 3, math.inf, 5),
    "ties": Line("ties", 0.05, 0.15, 0.1),
    "unfinished": Line("unfinished", 0.002, 0.01, 0.01),
    "runaway": Line("runaway", 0.05, 0.1, 0.05),
    "no choice": Line("idle", 0.4, math.inf, 2),
    "left behind": Line("idle", 0.35, math.inf, 2),
    "no skill": Line("luck", 0.9, math.inf, 2),
}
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

    @property
    def topic(self) -> str:
        return LINES[self.kind].topic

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


@dataclass(frozen=True)
class Marker:
    """`chances` to raise a false alarm are the cells, times the looks at each."""

    game: GameInfo
    chances: int
    other_cells: Sequence[CellResult] = ()
    only: Peers | None = None
    """The cards to mark, if not all."""

    def mark(self, kind: str, cell: CellResult, figure: Estimate, among: int = 1) -> Mark:
        line, value, severity = LINES[kind], figure.value or 0, Severity.UNKNOWN
        if figure.value is not None and figure.error is not None and figure.n >= FEWEST_DEALS:
            reach = normal_quantile(self.chances * _KINDS_A_CELL * among) * figure.error
            if value - reach > line.watch:
                severity = Severity.PROBLEM if value >= line.problem else Severity.WATCH
            elif value + reach < line.watch or reach < _CLOSE_ENOUGH * min(line.watch, 0.1):
                severity = Severity.FINE
        return Mark(kind, severity, value, cell)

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

    def _gaps(
        self, cell: CellResult, peers: Peers, lead: str
    ) -> Iterator[tuple[CardInfo, str, Estimate]]:
        """From the middle card, which an outlier does not drag along as it does the average."""
        for figure in FREE_FIGURES if lead in FREE_FIGURES else (lead,):
            if len(cards := peers.measured(cell, figure)) < 2:
                continue
            if len(cards) == 2:  # The middle is then half of each card's own figure.
                yield from ((c, figure, Contrasts(cell, figure).gap([c], cards)) for c in cards)
                continue
            lifts = [figure_of(cell, card, figure) for card in cards]
            middle = statistics.median(lift.value or 0 for lift in lifts)
            error = average_of(cell, cards, figure).error
            for card, lift in zip(cards, lifts, strict=True):
                yield (
                    card,
                    figure,
                    gap_between(lift, Estimate(middle, error=error and 1.25 * error)),
                )

    def _dead(self, cell: CellResult, peers: Peers) -> Iterator[Mark]:
        cards = [cell.info.cards[number - 1] for number in peers.numbers(cell.info)]
        unused = left_alone(cell, cards) if cards else set()
        for card in cards:
            found = self.mark(
                "dead", cell, figure_of(cell, card, "dead_rate"), len(cell.info.cards)
            )
            if found.severity.is_flaw:
                yield replace(found, cards=(card.name,), figure="dead_rate")
            elif card.name in unused and cell.deals >= _FEWEST_FOR_RARITIES:
                yield Mark("dead", Severity.WATCH, LINES["dead"].watch, cell, (card.name,))

    def _cards(self, cell: CellResult) -> Iterator[Mark]:
        found, among = list[Mark](), 2 * len(cell.info.cards)
        for peers in [self.only] if self.only else peers_in(self.game):
            lead = peers.worth(cell)
            dead, by_card = [*self._dead(cell, peers)], dict[tuple[str, str], list[Mark]]()
            for card, figure, gap in self._gaps(cell, peers, lead):
                kind = "strong" if (gap.value or 0) > 0 else "weak"
                mark = self._gap(kind, cell, gap, among)
                # The blunter figure may raise an alarm, but need not be settled.
                if mark.severity.is_flaw or figure == lead:
                    by_card.setdefault((card.name, kind), []).append(
                        replace(mark, cards=(card.name,), figure=figure)
                    )
            marks = [min(each, key=lambda mark: mark.order) for each in by_card.values()]
            weak = {mark.cards: mark for mark in marks if mark.kind == "weak"}
            for each in dead:  # It is told once. One that is never played is as bad as it is weak.
                lost = weak.pop(each.cards, each)
                worst = each if each.figure else min(each, lost, key=lambda mark: mark.order)
                found.append(replace(each, severity=worst.severity))
            found += [*weak.values(), *(mark for mark in marks if mark.kind == "strong")]
        for kind in ("strong", "dead", "weak"):
            if marks := sorted((m for m in found if m.kind == kind), key=lambda mark: mark.order):
                flawed = [mark.cards[0] for mark in marks if mark.severity.is_flaw]
                yield replace(marks[0], cards=(*flawed,))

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
            fairness = [replace(mark, severity=Severity.UNKNOWN, cards=()) for mark in fairness]
        return found + fairness
