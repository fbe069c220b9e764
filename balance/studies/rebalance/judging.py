"""Judges a rebalanced deck by its fresh deals."""

import math
from collections.abc import Iterator

from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.choices import CHOICE, CHOICE_LINE
from balance.stats.verdicts.marks import Marker, Severity
from balance.stats.verdicts.standings import (
    DEALT,
    DRAWN,
    Peers,
    choice_excess,
    peers_in,
    unevenness,
)
from balance.studies.common.goals import Goal
from balance.studies.common.study import Studied
from balance.studies.rebalance.result import Rebalanced

BEFORE, AFTER = "before", "after"
UNCONFIRMED = "unconfirmed"
"""In the folder of a run that stopped early: sheets with the best edits so far."""
LENGTH_ROOM, SHARE_ROOM = 0.1, 0.015
"""How far length, and the shares of seats and ties, may move. The search aims well within."""
_FAR_ASTRAY = 3
WEIGHTS = {DEALT: 0.7, DRAWN: 0.3}
"""Cards differ most in the opening hand, where they have the whole game to act."""


def held_near(cell: CellResult, room: float = 1) -> Iterator[Goal]:
    """What a rebalance should leave much as it was. Fairer seats and fewer ties are welcome."""
    info, sides = cell.info, cell.info.sides
    seats = [
        info.seat_figure(side[0])
        for side in sides.each[: None if len(sides) > 2 or sides.for_payoff else 1]
    ]
    for name in ("turns", *seats, *["tie"] * sides.is_contest, "unfinished"):
        if (value := cell[name].value) is not None:
            size = SHARE_ROOM * (cell.unit if name in seats else 1)
            size = room * (LENGTH_ROOM * max(value, 1) if name == "turns" else size)
            size = max(size, Z * (cell[name].error or 0))
            best = cell.par if name in seats else value * (name == "turns")
            yield Goal(info.cell, name, min(value - size, best), max(value + size, best))


def moved(before: CellResult, after: CellResult, z: float = Z) -> list[str]:
    """Those of the same figures that have not stayed much as they were, for better or worse."""
    found = []
    for name in (goal.figure for goal in held_near(before)):
        was, now = before[name], after[name]
        room = LENGTH_ROOM * (was.value or 0) if name == "turns" else SHARE_ROOM
        room *= before.unit if name.endswith("score") else 1
        doubt = z * math.hypot(was.error or 0, now.error or 0)
        found += [name] * (abs((now.value or 0) - (was.value or 0)) > max(room, doubt))
    return found


def before_and_after(
    results: Studied[Rebalanced], second: bool = False
) -> list[tuple[CellResult, CellResult]]:
    """For each player count, under the first strategy or the second."""
    cells = [cell for cell in results.cells if cell.games and bool(cell.info.vary) == second]
    return [(before, cell) for cell in cells if (before := results.reference_of(cell))]


def evened(results: Studied[Rebalanced]) -> Iterator[tuple[Peers, str]]:
    """Each set of peers, with each figure that was to be made even."""
    figures = results.found.figures
    for peers in peers_in(results.manifest.game):
        yield from ((peers, figure) for figure in figures.get(peers.title, ()))


def unfairness(cell: CellResult, peers: Peers, figure: str) -> Estimate:
    """The sum of the cards' squared distances from fair."""
    if figure == CHOICE:
        beyond = [
            (max(abs(each.value or 0) - CHOICE_LINE / 2, 0), each.error or 0)
            for each in choice_excess(cell, peers).values()
        ]
        error = math.hypot(*(2 * size * doubt + doubt**2 * bool(size) for size, doubt in beyond))
        return Estimate(sum(size**2 for size, _ in beyond), error=error)
    if not (cards := peers.measured(cell, figure)):
        return Estimate(0, error=0)
    return unevenness(cell, cards, figure).over(cell.unit**2 / len(cards) / WEIGHTS.get(figure, 1))


def evenness_gained(
    results: Studied[Rebalanced], second: bool = False, only: Peers | None = None
) -> float:
    """How far that fell, in standard errors."""
    gain = variance = 0.0
    for cells in before_and_after(results, second):
        for peers, figure in (each for each in evened(results) if only in (None, each[0])):
            before, after = (unfairness(cell, peers, figure) for cell in cells)
            gain += (before.value or 0) - (after.value or 0)
            variance += (before.error or 0) ** 2 + (after.error or 0) ** 2
    return (
        gain / math.sqrt(variance) if variance else math.copysign(math.inf, gain) if gain else 0.0
    )


def new_traps(results: Studied[Rebalanced]) -> list[str]:
    """Edited cards that were worth taking, and now clearly never are."""
    edited, found = {edit.card for edit in results.found.edits}, list[str]()
    for cells in before_and_after(results)[:1]:
        for peers in (peers for peers, figure in evened(results) if figure == CHOICE):
            before, after = (choice_excess(cell, peers) for cell in cells)
            found += [
                name
                for name in edited & before.keys() & after.keys()
                if (before[name].value or 0) >= 0
                and (after[name].value or 0) + Z * (after[name].error or 0) < -CHOICE_LINE
            ]
    return sorted(found)


def far_astray(results: Studied[Rebalanced]) -> list[tuple[str, CellResult, CellResult]]:
    """The figures by which the edits make it another game, each with its cells.

    A game in which a card was a problem is meant to become another, so long as it still ends.
    """
    asked = {(cell, name) for cell, name, *_ in results.found.goals}
    edited, marker = {edit.card for edit in results.found.edits}, Marker(results.manifest.game, 1)
    marks = marker.of_each_card(results.cells[0]) if results.cells[0].games else []
    was_broken = any(m.severity is Severity.PROBLEM and m.cards[0] in edited for m in marks)
    return [
        (goal.figure, before, after)
        for before, after in before_and_after(results)
        for goal in held_near(before, _FAR_ASTRAY)
        if goal.miss(after[goal.figure]) and (goal.cell, goal.figure) not in asked
        if goal.figure == "unfinished" or not was_broken
    ]


def is_better(results: Studied[Rebalanced]) -> bool:
    """Clearly nearer to the designer's goals; or no further from them, and clearly more even."""
    pairs, nearer, doubt = before_and_after(results), 0.0, 0.0
    for goal in results.found.goals:
        before, after = (cell[goal.figure] for cell in pairs[goal.cell])
        nearer += min(goal.miss(before), 1e6) - min(goal.miss(after), 1e6)
        doubt += math.hypot(before.error or 0, after.error or 0) * 2 / (goal.high - goal.low)
    is_more_even = evenness_gained(results) > Z and not (far_astray(results) or new_traps(results))
    return nearer > Z * doubt or (nearer >= -Z * doubt and is_more_even)


def has_verdict(results: Studied[Rebalanced]) -> bool:
    """A run from before `is_partial` says that it kept nothing until it has judged its edits."""
    found = results.found
    if found.kept or not results.complete:
        return bool(found.kept)
    return not (found.edits and is_better(results))
