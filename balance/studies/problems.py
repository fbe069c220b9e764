"""A run's marks, gathered over its cells into problems, worst first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.analysis.intervals import Estimate
from balance.runs.manifest import CellInfo
from balance.runs.results import CellResult, Results
from balance.studies.marks import Mark, Marker, Severity
from balance.studies.standings import Peers

LOOKS = 28
"""The sizes at which a review may stop a cell. Every verdict allows for all of them."""
PICKS_CELL, LUCK_CELL, SKILL_CELL = "cards taken", "luck and handicap", "skill"
"""The variants of a review's cells that are there for an experiment."""


@dataclass(frozen=True)
class Problem:
    worst: Mark
    marks: list[Mark]
    """Of every cell that has it."""
    under_stronger: Mark | None = None
    """The same mark with the strongest players, if those are others."""

    @property
    def counts(self) -> list[int]:
        return sorted({mark.cell.info.players for mark in self.marks})


def skill_share(cell: CellResult) -> Estimate:
    """Of the stronger player, who comes first."""
    return cell[cell.info.label_figure(cell.info.labels[0])]


class Assessment:
    def __init__(
        self,
        results: Results,
        cells: Sequence[CellResult] | None = None,
        only: Peers | None = None,
        looks: int = 1,
    ) -> None:
        """`looks` is how often the figures may be judged as they grow."""
        manifest = results.manifest
        self.cells = [cell for cell in (results.cells if cells is None else cells) if cell.games]
        self.is_review = manifest.command == "review"
        self.levels: list[str] = manifest.findings["levels"] if self.is_review else []
        self.main: str = manifest.findings["main"] if self.is_review else ""
        chances = len(manifest.cells) * LOOKS if self.is_review else len(self.cells) * looks
        self._marker = Marker(manifest.game, chances, self.cells, only)
        self.marks = {cell.info.cell: self._marks_of(cell) for cell in self.cells}

    def _marks_of(self, cell: CellResult) -> list[Mark]:
        variant = cell.info.variant if self.is_review else None
        if variant == SKILL_CELL:
            if not cell.info.is_mixed or "random" not in cell.info.labels[1:]:
                return []
            # A fair share over the share won: 1 if skill counts for nothing.
            fair = cell.info.sides.fair
            share = cell.label_edge(cell.info.labels[0]).over(cell.unit).shifted(fair)
            ratio = fair / max(share.value or fair, fair / 100)
            luck = Estimate(ratio, n=share.n, error=share.error and share.error * ratio**2 / fair)
            return [self._marker.mark("no skill", cell, luck)]
        marks = [] if variant == LUCK_CELL else self._marker.marks(cell)
        if self.is_weaker(cell.info):  # Their mistakes blur what a card is worth.
            marks = [mark for mark in marks if mark.topic not in ("cards", "difficulty")]
        return [mark for mark in marks if variant != PICKS_CELL or mark.topic == "cards"]

    def is_weaker(self, cell: CellInfo) -> bool:
        """Than the players that a review's verdicts are for."""
        return (
            cell.labels[0] in self.levels[: self.levels.index(self.main) if self.is_review else 0]
        )

    def at_level(self, level: str) -> list[Mark]:
        return [m for marks in self.marks.values() for m in marks if m.cell.info.labels[0] == level]

    def stronger_than(self, mark: Mark) -> Mark | None:
        """The worst mark of its kind at its table, with the strongest players."""
        if not self.is_review or mark.cell.info.labels[0] == self.levels[-1]:
            return None
        table = mark.cell.info.players, mark.cell.info.variant
        there = [
            m
            for m in self.at_level(self.levels[-1])
            if (m.cell.info.players, m.cell.info.variant) == table
        ]
        same = [m for m in there if m.kind == mark.kind]
        if not same and mark.topic in {m.topic for m in there}:
            return replace(mark, severity=Severity.FINE, cards=())
        return min(same, key=lambda each: each.order, default=None)

    def weighed(self, mark: Mark) -> Mark:
        """What only weak players meet, or strong ones do not, is at most one to watch."""
        if mark.severity is not Severity.PROBLEM or not self.is_review:
            return mark
        stronger = self.stronger_than(mark)
        is_weak = self.is_weaker(mark.cell.info)
        fades = stronger is not None and stronger.severity is Severity.FINE
        return replace(mark, severity=Severity.WATCH) if is_weak or fades else mark

    def column(self, cell: CellResult) -> list[Mark]:
        """What a scorecard shows for a cell. A review adds flaws that only stronger play has."""
        if not self.is_review:
            return self.marks[cell.info.cell]
        usual = {m.kind for m in self.at_level(self.main) if m.severity.is_flaw}
        return [
            self.weighed(mark)
            for level in self.levels[self.levels.index(self.main) :]
            for mark in self.at_level(level)
            if mark.cell.info.players == cell.info.players
            and (level == self.main or (mark.severity.is_flaw and mark.kind not in usual))
        ]

    def tables_of(self, level: str) -> list[CellResult]:
        """The cells to show side by side. In a review, those that one level of bot played."""
        if not self.is_review:
            return self.cells
        own = [c for c in self.cells if c.info.variant is None and c.info.labels[0] == level]
        return sorted(own, key=lambda cell: cell.info.players)

    @property
    def tables(self) -> list[CellResult]:
        """The cells that a scorecard shows."""
        return self.tables_of(self.main)

    def problems(self) -> list[Problem]:
        by_kind: dict[str, list[Mark]] = {}
        for mark in (m for marks in self.marks.values() for m in marks if m.severity.is_flaw):
            by_kind.setdefault(mark.kind, []).append(mark)
        found = []
        for marks in by_kind.values():
            # It is told as the main players meet it, or else as the strongest that do.
            for level in (self.main, *reversed(self.levels)):
                if own := [mark for mark in marks if mark.cell.info.labels[0] == level]:
                    marks = own
                    break
            weighed = sorted(map(self.weighed, marks), key=lambda mark: mark.severity.rank)
            # Cards are much the same at every table, so they are told at the first and usual one.
            worst = min(
                weighed[:1] if marks[0].topic == "cards" else weighed, key=lambda m: m.order
            )
            found.append(Problem(worst, marks, self.stronger_than(worst)))
        return sorted(found, key=lambda problem: problem.worst.order)

    def topics(self, severity: Severity) -> dict[str, list[int]]:
        """Those whose worst mark at a table is this, each with the player counts where it is."""
        found: dict[str, list[int]] = {}
        for cell in self.tables:
            marks = self.column(cell)
            for topic in dict.fromkeys(mark.topic for mark in marks):
                if (
                    min((m.severity for m in marks if m.topic == topic), key=lambda s: s.rank)
                    is severity
                ):
                    found.setdefault(topic, []).append(cell.info.players)
        return found
