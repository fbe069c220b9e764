"""A document as one HTML file that loads nothing."""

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
    HeatMap,
    Histogram,
    Intervals,
    Lines,
    Shifts,
    Table,
)
from balance.text import inert

_MOST_DESCRIBED = 12


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def text_alternative(chart: Chart) -> str:
    parts = []
    if isinstance(chart, Intervals):
        parts = [f"{label} {say.amount(e, scale=chart.scale)}" for label, e in chart.rows]
    elif isinstance(chart, Shifts):
        parts = [
            f"{label} from {say.entry(a, 100).text} to {say.entry(b, 100).text}"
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


def render_page(document: Document) -> str:
    from balance.report.charts import as_svg

    drawn = {id(chart): Markup(as_svg(chart, n)) for n, chart in enumerate(document.charts)}
    return inert(
        _templates()
        .get_template("report.html")
        .render(
            document=document,
            svg=lambda chart: drawn[id(chart)],
            is_table=lambda figure: isinstance(figure, Table),
            text_alternative=text_alternative,
        )
    )


def render_index(reports: Mapping[str, Any]) -> str:
    """A page that links to reports, given by file name, and quotes the first finding of each."""
    return inert(_templates().get_template("index.html").render(reports=reports))
