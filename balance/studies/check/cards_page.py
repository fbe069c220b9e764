"""Whether the cards that moved in a check came into line with their peers, or left it."""

import statistics
from typing import NamedTuple

from balance.report import wording as say
from balance.report.stakes import stakes_of
from balance.stats.estimators.drift import Outcome
from balance.stats.verdicts.standings import DEALT, DRAWN, GIFT, PICK, peers_in
from balance.studies.check.run import Check, Judged


class CardDrift(NamedTuple):
    judged: Judged
    card: str
    peers: str
    was: float | None
    now: float
    """Both are from the average of its peers. A new card was nowhere."""

    @property
    def worsening(self) -> float:
        return abs(self.now) - abs(self.was or 0)


def card_drifts(check: Check) -> list[CardDrift]:
    """Of the cards that failed, the one that has gone furthest out of line first."""
    gated = {(e.cell, e.figure): e for e in check.judged if e.gate.before or e.is_new_card}
    found = []
    for cell in check.results.cells:
        for peers in peers_in(check.results.manifest.game):
            for figure in (DRAWN, DEALT, PICK, GIFT):
                now = {
                    c.name: cell[f"card.{c.name}.{figure}"].value or 0
                    for c in peers.measured(cell, figure)
                }
                own = {
                    n: e for n in now if (e := gated.get((cell.info.cell, f"card.{n}.{figure}")))
                }
                was = {n: e.gate.before.value or 0 for n, e in own.items() if e.gate.before}
                # Against one yardstick, if the baseline has too few of them to have its own.
                usual = statistics.fmean(now.values() or [0])
                before = statistics.fmean(was.values()) if 2 * len(was) > len(now) else usual
                found += [
                    CardDrift(
                        each,
                        name,
                        peers.title,
                        was[name] - before if name in was else None,
                        now[name] - usual,
                    )
                    for name, each in own.items()
                    if each.ruling.outcome is Outcome.FAIL
                ]
    return sorted(found, key=lambda each: -each.worsening)


def card_lines(check: Check) -> list[str]:
    drifts, lines, stakes = card_drifts(check), [], stakes_of(check.results.cells[0])
    for each in (each for each in drifts if each.was is None):
        lines.append(
            f"The new card {each.card} is far out of line: it {stakes.gets(each.now)} than the "
            f"average of the {each.peers}."
        )
    worse = [each for each in drifts if each.was is not None and each.worsening > 0]
    better = [each for each in drifts if each.worsening <= 0]
    if worse:
        names = say.listed(dict.fromkeys(each.card for each in worse))
        lines.append(
            f"Further out of line than before: {names}. {worse[0].card} now "
            f"{stakes.gets(worse[0].now)} than the average of the {worse[0].peers}."
        )
    if better:
        names = say.listed(dict.fromkeys(each.card for each in reversed(better)))
        is_better = sum(each.now**2 - (each.was or 0) ** 2 for each in drifts) < 0
        lines.append(f"Nearer to their peers than before: {names}.")
        if is_better and all(each.was is not None for each in drifts):
            lines.insert(0, "On the whole the cards are more even: this looks like a rebalance.")
    return lines
