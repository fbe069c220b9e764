"""Which of the values that were varied is the fairest."""

import statistics
from collections.abc import Callable, Iterator

from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import Finding
from balance.report.stakes import stakes_of
from balance.stats.estimators.intervals import Estimate, normal_quantile
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult, Results, figure_of
from balance.stats.verdicts.evidence import is_uninformative
from balance.stats.verdicts.marks import widest_seat_gap
from balance.stats.verdicts.standings import FREE_FIGURES, gap_between, peers_in

_MOST_ON_TOP, _WEIGHT, _UNSURE_WEIGHT = 2, 25, 21
"""The first weight is above that of any one comparison, and the second below."""
Gap = Callable[[CellResult], Estimate]


def _card_gap(results: Results, name: str) -> Gap:
    def gap(cell: CellResult) -> Estimate:
        for peers in peers_in(results.manifest.game):
            cards = (
                peers.measured(cell, figure)
                if (figure := peers.worth(cell)) in FREE_FIGURES
                else []
            )
            own = [figure_of(cell, card, figure) for card in cards if card.name == name]
            others = [
                figure_of(cell, card, figure).value or 0 for card in cards if card.name != name
            ]
            if own and others:
                size = abs((own[0].value or 0) - statistics.median(others))
                return Estimate(size, n=own[0].n, error=own[0].error)
        return Estimate(None)

    return gap


def _subject(results: Results, cells: list[CellResult]) -> tuple[Gap, str, str]:
    """The card that is varied, if a sweep can weigh it; and else the seats."""
    varied = {key.rpartition(".")[0].casefold() for key in cells[0].info.vary}
    for card in cells[0].info.cards if len(varied) == 1 else ():
        gap = _card_gap(results, card.name)
        is_it = varied & {
            f"card.{each}".casefold() for each in (card.name, f"{card.sheet}.{card.name}")
        }
        if is_it and all(gap(cell).value is not None for cell in cells):
            return gap, card.name, "it is {} from a typical one of its peers"
    return widest_seat_gap, "the seats", "no seat is more than {} from an even share"


def _finding(results: Results, cells: list[CellResult], is_on_top: bool) -> Finding:
    def title(cell: CellResult) -> str:
        return results.title_of(cell).removeprefix(f"{counted(cell.info.players, 'player')} / ")

    gap, subject, words = _subject(results, cells)
    best, *others = sorted(cells, key=lambda cell: gap(cell).value or 0)
    leads = [(cell, gap_between(gap(cell), gap(best))) for cell in others]
    z, stakes = normal_quantile(len(others)), stakes_of(best)
    close = [title(cell) for cell, lead in leads if (lead.value or 0) <= z * (lead.error or 1)]
    who = f"With {say.players_in(best.info)}"
    if len(close) == len(others):
        return Finding(
            f"{who}, none of these values is clearly fairer for {subject} than another.",
            _UNSURE_WEIGHT * is_on_top,
        )
    size = words.format(f"{stakes.number(gap(best).value)} {stakes.units}")
    doubt = f" These games cannot tell it from {say.listed(close, 3)}." * bool(close)
    text = f"{who}, the fairest for {subject} is {title(best)}: {size}.{doubt}"
    return Finding(text, _WEIGHT * is_on_top)


def fairest_findings(results: Results, cells: list[CellResult]) -> Iterator[Finding]:
    """For each player count. Bots that differ are no values to choose among."""
    first, by_count = cells[0].info, dict[int, list[CellResult]]()
    for cell in cells if first.vary and "strategy" not in first.vary else ():
        can_tell = cell.deals >= FEWEST_DEALS and not is_uninformative(cell)
        if can_tell and cell.info.variant == first.variant and cell.info.sides.have_rivals:
            by_count.setdefault(cell.info.players, []).append(cell)
    for place, alike in enumerate(each for each in by_count.values() if each[1:]):
        yield _finding(results, alike, is_on_top=place < _MOST_ON_TOP)
