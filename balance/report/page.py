"""A document as one HTML file that loads nothing."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from balance.report import wording as say
from balance.report.document import (
    Chart,
    Document,
    Finding,
    HeatMap,
    Histogram,
    Intervals,
    Lines,
    Section,
    Shifts,
    Table,
)
from balance.report.key import key_of
from balance.text import inert

_MOST_DESCRIBED = 12
_SHORTEST_CLAIM, _LONGEST_CLAIM = 8, 90
_SENTENCE_END = re.compile(r"(?<=\.) ")


@cache
def templates(*folders: Path) -> jinja2.Environment:
    """The report's own, and those in other folders."""
    loader = jinja2.FileSystemLoader([*folders, Path(__file__).with_name("templates")])
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def text_alternative(chart: Chart) -> str:
    parts = []
    if isinstance(chart, Intervals):
        parts = [f"{label} {say.amount(e, scale=chart.scale)}" for label, e in chart.rows]
    elif isinstance(chart, Shifts):
        parts = [
            f"{label} from {say.entry(a, chart.scale).text} to {say.entry(b, chart.scale).text}"
            for label, a, b in chart.rows
        ]
    elif isinstance(chart, Lines):
        parts = [
            f"{label} "
            + " to ".join(
                f"{say.entry(e, chart.scale).text} at {x:g}" for x, e in (points[0], points[-1])
            )
            for label, points in chart.series
            if points
        ]
    elif isinstance(chart, Histogram):
        parts = [
            f"{label} from {min(c)} to {max(c)}, most often {max(c, key=c.__getitem__)}"
            for label, c in chart.series
        ]
    elif isinstance(chart, HeatMap):
        parts = [f"{chart.row_axis} by {chart.column_axis}"]
    return f"{chart.title}. {chart.axis}: {say.listed(parts, _MOST_DESCRIBED)}."


def _as_svg(chart: Chart, number: int) -> str:
    """Matplotlib takes a second to import, and the studio's live panels have no chart."""
    from balance.report.charts import as_svg

    return as_svg(chart, number)


class _Page:
    """Decides where each picture goes, and lets no sentence or picture appear twice."""

    def __init__(self, document: Document) -> None:
        self._said: set[str] = set()
        self._drawn: set[int] = set()
        self.top: list[tuple[Finding, Chart | None]] = []
        taken = {id(finding.chart) for each in document.sections for finding in each.findings}
        for finding, section in document.findings:
            figures = document.sections[section].figures
            free = (each for each in figures if isinstance(each, Chart) and id(each) not in taken)
            chart = finding.chart or (None if finding.severity else next(free, None))
            taken.add(id(chart))
            self.top.append((finding, chart))

    def is_on_top(self, finding: Finding) -> bool:
        return any(finding is each for each, _ in self.top)

    def once(self, text: str) -> str:
        new = [each for each in _SENTENCE_END.split(text) if each not in self._said]
        self._said.update(new)
        return " ".join(new)

    def whole(self, text: str) -> str:
        """For a finding, which would lose its feature without a part."""
        self.once(text)
        return text

    def is_new(self, chart: Chart | None) -> bool:
        return chart is not None and id(chart) not in self._drawn

    def svg(self, chart: Chart) -> Markup:
        self._drawn.add(id(chart))
        return Markup(_as_svg(chart, len(self._drawn)))

    def has_more(self, section: Section) -> bool:
        findings = [each for each in section.findings if not self.is_on_top(each)]
        parts = findings, section.figures, section.notes, section.commands, section.replays
        return any(parts) or section.scorecard is not None


def _lead_and_rest(text: str) -> tuple[str, str]:
    """A finding's claim, which is set in bold, and its evidence."""
    end = re.search(
        r"[:.](?= |$)", text[_SHORTEST_CLAIM:_LONGEST_CLAIM] + "x" * (len(text) > _LONGEST_CLAIM)
    )
    cut = _SHORTEST_CLAIM + end.end() if end else 0
    return text[:cut], text[cut:]


def context_of(document: Document) -> dict[str, Any]:
    """What the macros in `parts.html` need."""
    return {
        "document": document,
        "page": _Page(document),
        "is_table": lambda figure: isinstance(figure, Table),
        "text_alternative": text_alternative,
        "lead_and_rest": _lead_and_rest,
    }


def render_page(document: Document) -> str:
    context = context_of(document) | {"key": key_of(document)}
    return inert(templates().get_template("report.html").render(context))


def render_index(reports: Mapping[str, Any]) -> str:
    """A page that links to reports, given by file name, and quotes the first finding of each."""
    return inert(templates().get_template("index.html").render(reports=reports))
