"""Whether the cards that moved in a check came into line, or left it."""

import statistics
from collections.abc import Iterator
from typing import NamedTuple

from balance.report import wording as say
from balance.report.document import Finding, Rows, Shifts, Table
from balance.report.stakes import stakes_of
from balance.stats.estimators.drift import Outcome
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.choices import CHOICE
from balance.stats.verdicts.standings import DEALT, DRAWN, GIFT, PICK, Peers, peers_in
from balance.studies.check.run import Check, Judged

_MOST_NAMED, _MOST_CHARTED = 4, 12


class CardDrift(NamedTuple):
    judged: Judged
    card: str
    peers: str
    was: float | None
    now: float | None
    """Both are from the middle one of its peers. A new card was nowhere, and a card that is gone,
    or that nobody now has the chance to take, is nowhere."""
    is_bought: bool

    @property
    def change(self) -> float:
        """One that is nowhere has moved as far as any."""
        return -1 if self.now is None else self.now - (self.was or 0)

    @property
    def worsening(self) -> float:
        return 1 if self.now is None else abs(self.now) - abs(self.was or 0)


def _drifts(check: Check, cell: CellResult, peers: Peers, figure: str) -> Iterator[CardDrift]:
    judged = (
        e for e in check.judged if e.cell == cell.info.cell and (e.gate.before or e.is_new_card)
    )
    gated, names = (
        {e.figure: e for e in judged},
        [cell.info.cards[n - 1].name for n in peers.numbers(cell.info)],
    )
    own = {name: each for name in names if (each := gated.get(f"card.{name}.{figure}"))}
    now = {n: v for n in names if (v := cell[f"card.{n}.{figure}"].value) is not None}
    was = {name: each.gate.before.value or 0 for name, each in own.items() if each.gate.before}
    # Against one yardstick, if the baseline has too few of them to have its own.
    usual = statistics.median(now.values() or [0])
    before = statistics.median(was.values()) if 2 * len(was) > len(now) else usual
    is_bought = figure in (CHOICE, PICK) or (figure == "worth" and peers.worth(cell) == CHOICE)
    for name, each in own.items():
        if each.ruling.outcome is Outcome.FAIL:
            old, new = (
                was[name] - before if name in was else None,
                now[name] - usual if name in now else None,
            )
            yield CardDrift(each, name, peers.title, old, new, is_bought)


def card_drifts(check: Check) -> list[CardDrift]:
    """Of the cards that failed, the one that has moved furthest first."""
    found = (
        drift
        for cell in check.results.cells
        for peers in peers_in(check.results.manifest.game)
        for figure in ("worth", DRAWN, DEALT, CHOICE, PICK, GIFT)
        for drift in _drifts(check, cell, peers, figure)
    )
    return sorted(found, key=lambda each: -abs(each.change))


def _names(drifts: list[CardDrift]) -> str:
    return say.listed(dict.fromkeys(each.card for each in drifts), _MOST_NAMED)


def _verdict(drifts: list[CardDrift]) -> Iterator[str]:
    """A card that has swung past its peers, and is still far from them, has not come into line."""
    swung = [
        e
        for e in drifts
        if (e.now or 0) * (e.was or 0) < 0 and abs(e.now or 0) > e.judged.gate.high
    ]
    worse = [each for each in drifts if each.worsening > 0 and each not in swung]
    better = [each for each in drifts if each not in (*worse, *swung)]
    if worse:
        yield f"Further out of line than before: {_names(worse)}."
    if swung:
        yield f"Now out of line the other way: {_names(swung)}."
    if better:
        yield f"Nearer to their peers than before: {_names(better)}."
    if not swung and sum((e.now or 0) ** 2 - (e.was or 0) ** 2 for e in drifts) < 0:
        yield "On the whole the cards are more even: this looks like a rebalance."


def _move(check: Check, drift: CardDrift) -> str:
    judged, cell = drift.judged, check.results.cells[drift.judged.cell]
    was, now = (judged.gate.before or Estimate(0)).value or 0, judged.ruling.now.value
    if now is None:
        return f"{drift.card} has no worth now: players never get it, or never have the choice."
    stakes = stakes_of(cell)
    return (
        f"{drift.card} has got {'stronger' if now > was else 'weaker'} with "
        f"{say.players_in(cell.info)}: from {stakes.number(was, '+')} to {stakes.number(now, '+')} "
        f"{stakes.units}."
    )


def card_lines(check: Check) -> list[str]:
    drifts, lines, cell = card_drifts(check), [], check.results.cells[0]
    stakes, moved = stakes_of(cell), [each for each in drifts if each.was is not None]
    for each in (each for each in drifts if each.was is None):
        lines.append(
            f"The new card {each.card} is far out of line: it {stakes.gets(each.now)} than a "
            f"typical one of the {each.peers}."
        )
    for name in [*dict.fromkeys(each.card for each in moved)][:_MOST_NAMED]:
        lines.append(_move(check, next(each for each in moved if each.card == name)))
    # A bought card is fair if it is sometimes the right buy, wherever its peers stand.
    return lines + [
        *_verdict([each for each in moved if not each.is_bought and each.now is not None])
    ]


def moved_cards(check: Check, weight: float) -> tuple[Finding, Table] | None:
    """For the top of the page."""
    if not (drifts := card_drifts(check)):
        return None
    results, stakes = check.results, stakes_of(check.results.cells[0])
    moves = [
        (
            each.card,
            results.title_of(results.cells[each.judged.cell]),
            each.judged.gate.before or Estimate(None),
            each.judged.ruling.now,
        )
        for each in drifts
    ]
    shifts = [(n + f", {where}" * bool(results.cells[1:]), a, b) for n, where, a, b in moves]
    chart = Shifts("The cards that moved", stakes.gain_axis, shifts[:_MOST_CHARTED], stakes.scale)
    rows: Rows = [[name, where, *map(stakes.gain_entry, pair)] for name, where, *pair in moves]
    columns, note = ["Card", "Setup", "Before", "Now"], f"Figures are extra {stakes.units}."
    finding = Finding(" ".join(card_lines(check)), weight, chart=chart)
    return finding, Table("Cards that moved", columns, rows, note, of_cards=True)
