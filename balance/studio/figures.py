"""Picks, from the report's own figures and findings, those that the page shows live."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.report import wording as say
from balance.report.card_words import TITLES, legend
from balance.report.document import Document, Entry, Finding, Section
from balance.report.scorecard import scorecard_of
from balance.report.sections.card_changes import CardMove, card_moves, clear_moves
from balance.report.sections.comparisons import (
    Difference,
    add_card_moves,
    difference_section,
    lead_figure,
)
from balance.report.sections.problems import problem_findings
from balance.report.sections.run import warnings_for
from balance.report.sections.seats import shares, side_names
from balance.report.stakes import stakes_of
from balance.report.trust import trust_remarks
from balance.runs.storage.blocks import bounds
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.choices import CHOICE
from balance.stats.verdicts.problems import Assessment
from balance.studio.live import BUYING_LOOKS

_MOST_FINDINGS = 8
_LEAST_REACH = 0.04
"""Of a whole win. A narrower scale would make a trifle look large."""


def _looks_at(results: Results) -> int:
    """Figures change only when a range of deals is whole. Every verdict allows for all of those."""
    return sum(1 for _ in bounds(results.manifest.cells[-1].deals))


def _bar(figure: Estimate, centre: float, reach: float) -> list[float]:
    """Its low end, its value and its high end, from 0 to 100 with `centre` at 50."""
    if figure.value is None:
        return []
    low, high = figure.bounds
    places = (50 + 45 * (each - centre) / reach for each in (low, figure.value, high))
    return [round(min(max(place, 0), 100), 1) for place in places]


def _reach(figures: Sequence[Estimate], centre: float, cell: CellResult) -> float:
    gaps = (abs(each.value - centre) for each in figures if each.value is not None)
    return max([_LEAST_REACH * cell.unit, *gaps])


@dataclass(frozen=True)
class Row:
    label: str
    entries: list[Entry]
    bars: list[list[float]]


class Figures:
    def __init__(self, results: Results, warnings: list[str], is_final: bool) -> None:
        self._warnings, self.is_final = warnings, is_final
        self.results, self.cells, self._looks = results, results.cells, _looks_at(results)
        self.before, self.now = self.cells[0], self.cells[-1]
        self.titles = [cell.info.variant or "" for cell in self.cells]
        self.stakes = stakes_of(self.now)
        self.planned = self.now.info.deals * self.now.info.rotations

    def _changes(self) -> list[Finding]:
        now, titles = self.now, self.titles
        if now.difference is None:
            return []
        cells = self.before, now
        change = Difference(
            titles[1], titles[0], now.difference, now.info.rotations, cells, self._looks
        )
        section = difference_section([change], lead_figure(self.cells))
        add_card_moves(section, self.results.manifest.game, [change])
        return [replace(each, weight=100 - place) for place, each in enumerate(section.findings)]

    def document(self) -> Document:
        """Without pictures, which take too long to draw."""
        results = self.results
        judged = [Assessment(results, [cell], looks=self._looks) for cell in self.cells]
        flaws = problem_findings(judged[-1], name_games=self.is_final)
        findings = [*self._changes(), *(replace(f, chart=None, commands=()) for _, f in flaws)]
        columns = [
            (say.capitalised(title), cell, each.column(cell))
            for title, cell, each in zip(self.titles, self.cells, judged, strict=True)
        ]
        return Document(
            results.manifest.game.title,
            "",
            [Section("", findings)],
            self._warnings + (warnings_for(results) if self.is_final else []),
            scorecard=scorecard_of(columns, across=True),
            remarks=trust_remarks(results.manifest),
            most_findings=_MOST_FINDINGS,
        )

    def rows(self) -> Iterator[Row]:
        """Each side's share, and the length."""
        by_cell, par = [shares(cell) for cell in self.cells], self.now.par
        reach = _reach([share for each in by_cell for share in each], par, self.now)
        for name, *figures in zip(side_names(self.results, self.now), *by_cell, strict=True):
            entries = [self.stakes.level_entry(each) for each in figures]
            bars = [_bar(each, par, reach) for each in figures]
            yield Row(f"{say.capitalised(name)} {self.stakes.verb}", entries, bars)
        yield Row("Turns", [say.entry(cell["turns"]) for cell in self.cells], [])

    @property
    def bots(self) -> list[str]:
        return [*dict.fromkeys(self.now.info.labels)]

    @property
    def has_practised(self) -> bool:
        """If so, no sweep of the stored bot gives these figures."""
        return any(each.caught_up_from for each in self.results.manifest.learned.values())

    def worth(self) -> dict[str, Any]:
        return _worth(self.results, _moves(self.results), self._looks)


def _moves(results: Results) -> list[CardMove]:
    before, now = results.cells[0], results.cells[-1]
    return card_moves(results.manifest.game, before, now, now.difference or {})


def _worth(results: Results, moves: list[CardMove], looks: int) -> dict[str, Any]:
    """For the table of cards, by each card's title."""
    now, stakes = results.cells[-1], stakes_of(results.cells[-1])
    clear = {move.name for move in clear_moves(moves, len(moves) * looks)}
    reach = _reach([each for move in moves for each in (move.before, move.after)], 0, now)
    cards = {}
    for move in (each for each in moves if each.after.value is not None):
        figures = [move.before, move.after][-len(results.cells) :]
        figures = [each for each in figures if each.value is not None]
        entries = [stakes.gain_entry(each) for each in figures]
        cards[move.name] = {
            "texts": [entry.text for entry in entries],
            "detail": f"{TITLES[move.figure]}: {', then '.join(map(str, entries))}",
            "bars": [_bar(each, 0, reach) for each in figures],
            "moved": move.name in clear,
            "value": move.after.value,
        }
    return {"cards": cards, "legend": legend([move.figure for move in moves], stakes) * bool(cards)}


def bought_worth(results: Results, is_final: bool) -> dict[str, Any]:
    moves = [move for move in _moves(results) if move.figure == CHOICE]
    return _worth(results, moves, len(BUYING_LOOKS)) | {"final": is_final}


def priced_worth(results: Results) -> dict[str, dict[str, Any]]:
    """Of the cards that `balance cards` was asked about, each with the bot that judged."""
    info = results.cells[0].info
    asked = {info.cards[number - 1].name for number in info.studied}
    cards = _worth(results, [move for move in _moves(results) if move.name in asked], 1)["cards"]
    return {name: found | {"bot": info.labels[0]} for name, found in cards.items()}
