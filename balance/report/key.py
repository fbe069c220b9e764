"""What the marks and the words on one page mean. It lists only those that the page has."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from balance.report.card_words import MEANINGS, TITLES
from balance.report.document import Chart, Document, HeatMap, Intervals, Lines, Shifts, Table
from balance.stats.verdicts.standings import IN_LINE, STRONG, UNCLEAR, UNUSED, WEAK

_SEVERITIES = {
    "problem": ("\u2716 Problem", "Clearly past the line at which players will notice."),
    "watch": ("\u25b2 Watch", "Clearly past a lower line. It may or may not matter to you."),
    "unknown": ("? Unsure", "Too near a line to call, or too few games."),
    "fine": ("\u2713 Fine", "Clearly short of both lines."),
}
_VERDICTS = {
    STRONG: "Clearly worth more than its peers.",
    WEAK: "Clearly worth less than its peers.",
    IN_LINE: "Clearly near enough to what it should be.",
    UNCLEAR: "These games cannot tell.",
    UNUSED: "The bots hardly ever took it, so its figure says more of them than of it.",
}
_TERMS = tomllib.loads(Path(__file__).with_name("terms.toml").read_text(encoding="utf-8"))


def _tables(document: Document) -> list[Table]:
    return [f for each in document.sections for f in each.figures if isinstance(f, Table)]


def _words(document: Document) -> Iterator[str]:
    yield from (document.subtitle, document.verdict, *document.warnings)
    yield from (text for _, text in document.remarks)
    yield from (f"{chart.title}\n{chart.axis}" for chart in document.charts)
    for table in _tables(document):
        yield from (table.title, table.note, *table.columns)
    for card in filter(None, [document.scorecard, *(s.scorecard for s in document.sections)]):
        yield from (*card.columns, *(heading for heading, _ in card.rows))
    for section in document.sections:
        yield from section.notes
        yield from (t for f in section.findings for t in (f.text, *(d for _, d in f.details)))


def _chart_marks(chart: Chart) -> Iterator[tuple[str, str]]:
    if isinstance(chart, Intervals | Shifts):
        yield "A dot on a bar", "A figure, and the range in which the truth very likely lies."
    if isinstance(chart, Intervals) and chart.marked:
        yield "\u25c6", "One that stands out, or that the picture's title names."
    if isinstance(chart, Intervals) and chart.band:
        yield "A shaded band", "What is allowed, or aimed for."
    if isinstance(chart, Lines):
        yield "Shading along a line", "Its margin of error."
    if isinstance(chart, Intervals | Lines) and chart.line is not None:
        yield "A dashed grey line", "What the figures are held against, as its label says."
    if isinstance(chart, HeatMap):
        yield "Red and blue squares", "Above and below the middle of the scale beside them."


def key_of(document: Document) -> dict[str, str]:
    text, tables = "\n".join(_words(document)), _tables(document)
    cells = {
        cell for table in tables for row in table.rows for cell in row if isinstance(cell, str)
    }
    found = {f.severity for section in document.sections for f in section.findings}
    key = dict(_SEVERITIES[each] for each in _SEVERITIES if document.scorecard or each in found)
    key["Brackets and small print"] = "The range in which a figure lies, 19 times in 20."
    key |= dict(mark for chart in document.charts for mark in _chart_marks(chart))
    key |= {word: meaning for word, meaning in _VERDICTS.items() if word in cells}
    for figure, meaning in MEANINGS.items():
        if (title := TITLES[figure].partition(":")[0]).lower() in text.lower() or title in cells:
            key[title] = f"{meaning[0].upper()}{meaning[1:]}."
    return key | {
        term: meaning for term, (words, meaning) in _TERMS.items() if re.search(words, text)
    }
