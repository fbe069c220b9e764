"""What a report says, apart from how it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from balance.stats.estimators.intervals import Estimate

BOTS = "Bots"
"""The label of a remark on how far a learned player can be believed."""
MOST_FINDINGS = 6
Commands = Sequence[tuple[str, str]]
"""What each does, and the command."""


@dataclass(frozen=True)
class Finding:
    text: str
    weight: float = 0.0
    """Orders the findings at the top of the page. At 0 it stays in its section."""
    topic: str = ""
    chart: "Chart | None" = None
    """Its picture. With none, it takes the next one of its section."""
    severity: str = ""
    details: Sequence[tuple[str, str]] = ()
    """Such as its cause and its cure, each with its label."""
    commands: Commands = ()
    game: tuple[int, int] | None = None
    """The cell and the index of a game that shows it."""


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
    of_cards: bool = False
    """Whether the page's search for a card goes through it."""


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
    scale: float = 100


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


@dataclass(frozen=True)
class Replay:
    title: str
    chart: Lines
    turns: Sequence[tuple[str, Sequence[str]]]
    commands: Commands = ()


@dataclass(frozen=True)
class Scorecard:
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[tuple[str, str]]]]
    """A heading, and for each column a severity and a figure, or nothing where none applies."""
    corner: str = ""


@dataclass
class Section:
    title: str
    findings: list[Finding] = field(default_factory=list)
    figures: list[Chart | Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    commands: list[tuple[str, str]] = field(default_factory=list)
    replays: list[Replay] = field(default_factory=list)
    scorecard: Scorecard | None = None

    def charts(self) -> list[Chart]:
        own = [finding.chart for finding in self.findings if finding.chart]
        return [
            *own,
            *(f for f in self.figures if isinstance(f, Chart)),
            *(r.chart for r in self.replays),
        ]


@dataclass
class Document:
    title: str
    subtitle: str
    sections: list[Section]
    warnings: list[str] = field(default_factory=list)
    description: str = ""
    scorecard: Scorecard | None = None
    leads_with_answer: bool = True
    """Whether its first finding answers a question, and so comes before the scorecard."""
    verdict: str = ""
    remarks: list[tuple[str, str]] = field(default_factory=list)
    """What is fine, and what could not be told, each with its label."""
    most_findings: int = MOST_FINDINGS
    terminal_tables: int = 1
    card_labels: dict[str, list[str]] = field(default_factory=dict)
    """By card, what else the page's search finds it by."""

    @property
    def findings(self) -> list[tuple[Finding, int]]:
        """The weightiest, each with the index of its section."""
        every = [(f, n) for n, each in enumerate(self.sections) for f in each.findings if f.weight]
        return sorted(every, key=lambda pair: -pair[0].weight)[: self.most_findings]

    @property
    def charts(self) -> list[Chart]:
        return [*{id(c): c for each in self.sections for c in each.charts()}.values()]
