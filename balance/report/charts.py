"""Draws a document's charts. Text stays text: no maths parsing, and no outlines in the SVG."""

import io
import math
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from balance.report.document import Chart, HeatMap, Histogram, Intervals, Lines, Shifts
from balance.stats.estimators.intervals import Estimate
from balance.text import inert

# Narrow, so that text is still legible when a phone shrinks the chart.
_WIDTH, _HEIGHT, _ROW_HEIGHT = 5.4, 2.9, 0.21
_LABEL_COLUMNS = 30
_MOST_BARS = 50
_MOST_ANNOTATED = 9
_GREY = "#555555"
_DASHES = ("-", "--", "-.", ":")
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "balance",
    "text.parse_math": False,
    "font.family": ["DejaVu Sans", "sans-serif"],
    "font.size": 9.5,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


@contextmanager
def _styled() -> Iterator[None]:
    with mpl.rc_context(dict(sns.axes_style("whitegrid")) | _STYLE), warnings.catch_warnings():
        # The browser has glyphs that Matplotlib's font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _colour(index: int) -> Any:
    return sns.color_palette("colorblind")[(0, 3, 2, 4, 1, 9, 5, 7)[index % 8]]


def _short(label: str, columns: int = _LABEL_COLUMNS) -> str:
    """Cut from the middle, where labels that share a start or an end differ least."""
    label = inert(label)
    columns //= (
        2 if any(unicodedata.east_asian_width(c) == "W" for c in label[columns // 2 :]) else 1
    )
    return (
        label
        if len(label) <= columns
        else f"{label[: columns // 2 - 1]}\u2026{label[-columns // 2 :]}"
    )


def _scaled(estimates: list[Estimate], scale: float) -> Any:
    """Values, lows and highs, with NaN for what is unknown."""
    return scale * np.array([[e.value, e.low, e.high] for e in estimates], float).reshape(-1, 3).T


def _intervals(figure: Figure, axes: Any, chart: Intervals) -> None:
    figure.set_figheight(0.95 + _ROW_HEIGHT * len(chart.rows))
    labels = [label for label, _ in chart.rows]
    values, lows, highs = _scaled([estimate for _, estimate in chart.rows], chart.scale)
    rows, marked = np.arange(len(labels)), np.array([label in chart.marked for label in labels])
    for picked, colour, marker in ((~marked, _colour(0), "o"), (marked, _colour(1), "D")):
        axes.hlines(rows[picked], lows[picked], highs[picked], color=colour, linewidth=1.8)
        axes.plot(values[picked], rows[picked], marker, color=colour, markersize=4.5)
    if chart.band:
        axes.axvspan(
            *(edge * chart.scale for edge in chart.band), color=_colour(2), alpha=0.15, linewidth=0
        )
    if chart.line is not None:
        at = chart.line * chart.scale
        axes.axvline(at, color=_GREY, linestyle="--", linewidth=1)
        axes.annotate(
            chart.line_label,
            (at, 1),
            (0, 3),
            axes.get_xaxis_transform(),
            "offset points",
            ha="center",
            color=_GREY,
        )
    axes.set_yticks(rows, map(_short, labels))
    axes.set(ylim=(len(labels) - 0.4, -0.6), xlabel=chart.axis)
    axes.margins(x=0.08)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def _shifts(figure: Figure, axes: Any, chart: Shifts) -> None:
    figure.set_figheight(1.25 + _ROW_HEIGHT * len(chart.rows))
    rows = np.arange(len(chart.rows))
    before = _scaled([row[1] for row in chart.rows], chart.scale)[0]
    after, lows, highs = _scaled([row[2] for row in chart.rows], chart.scale)
    axes.hlines(rows, before, after, color=_GREY, linewidth=0.7, linestyle=":")
    axes.hlines(rows, lows, highs, color=_colour(0), linewidth=1.8)
    axes.plot(before, rows, "o", color=_GREY, markersize=4.5, markerfacecolor="w", label="before")
    axes.plot(after, rows, "D", color=_colour(0), markersize=4.5, label="after")
    axes.set_yticks(rows, [_short(row[0]) for row in chart.rows])
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=chart.axis)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    figure.legend(loc="outside upper center", ncols=2)


def _legend(figure: Figure, handles: list[Any], labels: list[str]) -> None:
    if len(labels) > 1:
        columns = 4 if max(map(len, labels)) < 9 else 2
        figure.set_figheight(_HEIGHT + _ROW_HEIGHT * math.ceil(len(labels) / columns))
        shown = [_short(label, 26) for label in labels]
        figure.legend(handles, shown, loc="outside upper center", ncols=columns)


def _lines(figure: Figure, axes: Any, chart: Lines) -> None:
    handles = []
    for index, (_, points) in enumerate(chart.series):
        xs = [x for x, _ in points]
        values, lows, highs = _scaled([estimate for _, estimate in points], chart.scale)
        marker = "o" if len(xs) < _MOST_BARS // 3 else ""
        handles += axes.plot(
            xs, values, _DASHES[index % 4], marker=marker, markersize=4, color=_colour(index)
        )
        axes.fill_between(xs, lows, highs, color=_colour(index), alpha=0.2, linewidth=0)
    if chart.line is not None:
        at = chart.line * chart.scale
        axes.axhline(at, color=_GREY, linestyle="--", linewidth=1)
        axes.annotate(
            chart.line_label,
            (1, at),
            (3, 0),
            axes.get_yaxis_transform(),
            "offset points",
            va="center",
            color=_GREY,
        )
    axes.set(xlabel=_short(chart.x_axis, 50), ylabel=chart.axis)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    _legend(figure, handles, [label for label, _ in chart.series])


def _histogram(figure: Figure, axes: Any, chart: Histogram) -> None:
    everything = np.array(sorted(pair for _, counts in chart.series for pair in counts.items()))
    running = np.cumsum(everything[:, 1])
    first, last = everything[0, 0], everything[np.searchsorted(running, 0.999 * running[-1]), 0]
    # Even widths, since turns often come in pairs and odd bars would look like a comb.
    width = math.ceil((last - first + 1) / _MOST_BARS)
    width += width % 2 * (width > 1)
    edges, handles = np.arange(first, last + width + 1, width) - 0.5, []
    for index, (_, counts) in enumerate(chart.series):
        bars = np.histogram(list(counts), edges, weights=list(counts.values()))[0]
        alone = len(chart.series) == 1
        style = {
            "fill": alone,
            "color": _colour(index),
            "linestyle": _DASHES[index % 4],
            "linewidth": 1.5 * (not alone),
        }
        handles.append(axes.stairs(100 * bars / sum(counts.values()), edges, **style))
    axes.set(xlabel=chart.axis, ylabel="Share of games (%)")
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    _legend(figure, handles, [label for label, _ in chart.series])


def _heat_map(figure: Figure, axes: Any, chart: HeatMap) -> None:
    figure.set_figheight(max(2.6 + 0.24 * len(chart.rows), 3.4))
    values = np.array(chart.values, float)
    reach = max(np.nan_to_num(abs(values - chart.centre)).max(), 1)
    sns.heatmap(
        values,
        ax=axes,
        cmap="vlag",
        vmin=chart.centre - reach,
        vmax=chart.centre + reach,
        linewidths=0.5,
        annot=len(chart.columns) <= _MOST_ANNOTATED,
        fmt=".1f" if len(chart.columns) < 7 else ".0f",
        annot_kws={"size": 8},
        xticklabels=False,
        yticklabels=False,
        cbar_kws={"label": textwrap.fill(chart.axis, 22)},
    )
    step = 1 + len(chart.columns) // 16
    across = [_short(label, 18) for label in chart.columns[::step]]
    axes.set_xticks(
        np.arange(len(chart.columns))[::step] + 0.5,
        across,
        rotation=90 * (len(across) * max(map(len, across)) > 24),
    )
    axes.set_yticks(np.arange(len(chart.rows)) + 0.5, [_short(label, 18) for label in chart.rows])
    axes.set(xlabel=_short(chart.column_axis), ylabel=_short(chart.row_axis, 24))
    axes.grid(False)


_DRAWERS: dict[type, Any] = {
    Intervals: _intervals,
    Shifts: _shifts,
    Lines: _lines,
    Histogram: _histogram,
    HeatMap: _heat_map,
}


def draw(chart: Chart, titled: bool = True) -> Figure:
    with _styled():
        figure = Figure((_WIDTH, _HEIGHT), layout="constrained")
        axes = figure.add_subplot()
        _DRAWERS[type(chart)](figure, axes, chart)
        if titled:
            figure.set_figheight(figure.get_figheight() + 0.4)
            axes.set_title(textwrap.fill(chart.title, 44), loc="left", pad=16)
        for text in figure.findobj(Text):
            text.set_text(inert(text.get_text()))
    return figure


def as_svg(chart: Chart, number: int) -> str:
    """An `<svg>` element whose ids are its own, so that several can share a page."""
    output = io.StringIO()
    with _styled():
        draw(chart, titled=False).savefig(
            output,
            format="svg",
            transparent=True,
            metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")),
        )
    svg = output.getvalue()
    svg = svg[svg.index("<svg") :]

    def own_ids(tag: re.Match[str]) -> str:
        plain = re.sub(r' xmlns(:\w+)?="[^"]*"', "", tag[0])
        return re.sub(r'( id="|href="#|url\(#)', rf"\1chart{number}-", plain)

    return re.sub(r"<[^>]+>", own_ids, re.sub(r"<style.*?</style>", "", svg, flags=re.DOTALL))
