"""What a report says, apart from how it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from balance.analysis.intervals import Estimate

MOST_FINDINGS = 8


@dataclass(frozen=True)
class Finding:
    text: str
    weight: float = 0.0
    """Orders the findings at the top of the page. At 0 it stays in its section."""


@dataclass(frozen=True)
class Entry:
    """A table cell that sorts by a number. `detail` is its interval."""

    text: str
    value: float | None = None
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text


Rows = list[list[Entry | str]]


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Entry | str]]
    note: str = ""
    terminal_columns: Sequence[int] = ()
    """Which columns the terminal shows. With none, the table is for the page only."""
    terminal_rows: int = 0
    """How many of the first rows the terminal shows. With 0, it shows both ends."""


@dataclass(frozen=True)
class Chart:
    title: str
    axis: str


@dataclass(frozen=True)
class Intervals(Chart):
    """One row for each figure. Those in `marked` stand out by shape as well as colour."""

    rows: Sequence[tuple[str, Estimate]]
    line: float | None = 0.0
    line_label: str = "fair"
    scale: float = 100
    marked: frozenset[str] = frozenset()
    band: tuple[float, float] | None = None


@dataclass(frozen=True)
class Shifts(Chart):
    """One row for each share, before and after."""

    rows: Sequence[tuple[str, Estimate, Estimate]]


@dataclass(frozen=True)
class Lines(Chart):
    x_axis: str
    series: Sequence[tuple[str, Sequence[tuple[float, Estimate]]]]
    line: float | None = None
    line_label: str = "fair"
    scale: float = 1


@dataclass(frozen=True)
class Histogram(Chart):
    series: Sequence[tuple[str, dict[int, int]]]


@dataclass(frozen=True)
class HeatMap(Chart):
    row_axis: str
    column_axis: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float | None]]
    centre: float = 0


@dataclass
class Section:
    title: str
    findings: list[Finding] = field(default_factory=list)
    figures: list[Chart | Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    commands: list[tuple[str, str]] = field(default_factory=list)
    """What each does, and the command."""


@dataclass
class Document:
    title: str
    subtitle: str
    sections: list[Section]
    warnings: list[str] = field(default_factory=list)
    description: str = ""

    @property
    def findings(self) -> list[tuple[Finding, int]]:
        """The weightiest, each with the index of its section."""
        every = [(f, n) for n, each in enumerate(self.sections) for f in each.findings if f.weight]
        return sorted(every, key=lambda pair: -pair[0].weight)[:MOST_FINDINGS]

    @property
    def charts(self) -> list[Chart]:
        return [f for each in self.sections for f in each.figures if isinstance(f, Chart)]
