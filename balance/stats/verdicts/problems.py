"""A run's marks, gathered over its cells into problems, worst first."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.marks import Mark, Marker, Severity
from balance.stats.verdicts.standings import Peers


@dataclass(frozen=True)
class Problem:
    worst: Mark
    marks: list[Mark]
    """Of every cell that has it."""

    @property
    def counts(self) -> list[int]:
        return sorted({mark.cell.info.players for mark in self.marks})


def skill_share(cell: CellResult) -> Estimate:
    """Of the stronger player, who comes first."""
    return cell[cell.info.label_figure(cell.info.labels[0])]


class Assessment:
    """Of cells that all count alike."""

    def __init__(
        self,
        results: Results,
        cells: Sequence[CellResult] | None = None,
        only: Peers | None = None,
        looks: int = 1,
    ) -> None:
        """`looks` is how often the figures may be judged as they grow."""
        self.results = results
        self.cells = [cell for cell in (results.cells if cells is None else cells) if cell.games]
        self._marker = Marker(
            results.manifest.game, self._chances(looks), self.cells, [only] if only else None
        )
        self.marks = {cell.info.cell: self._marks_of(cell) for cell in self.cells}

    def _chances(self, looks: int) -> int:
        return len(self.cells) * looks

    def _marks_of(self, cell: CellResult) -> list[Mark]:
        return self._marker.marks(cell)

    def column(self, cell: CellResult) -> list[Mark]:
        """What a scorecard shows for a cell."""
        return self.marks[cell.info.cell]

    @property
    def shown(self) -> list[CellResult]:
        """The cells that a scorecard shows."""
        return self.cells

    def beside(self, cell: CellResult) -> list[CellResult]:
        """The cells that this one is charted with."""
        return self.cells

    def priced(self, cell: CellResult) -> CellResult | None:
        """The cell in which this one's seats were priced, if any."""
        return cell if cell.info.handicap_steps else None

    def _weighed(self, mark: Mark) -> Mark:
        return mark

    def _told_of(self, marks: list[Mark]) -> list[Mark]:
        """Of the flaws of one kind, those that its problem speaks of."""
        return marks

    def problems(self) -> list[Problem]:
        by_kind: dict[str, list[Mark]] = {}
        for mark in (m for marks in self.marks.values() for m in marks if m.severity.is_flaw):
            by_kind.setdefault(mark.kind, []).append(mark)
        found = []
        for marks in map(self._told_of, by_kind.values()):
            weighed = sorted(map(self._weighed, marks), key=lambda mark: mark.severity.rank)
            # Cards are much the same in every cell, so they are told in the first and usual one.
            told = weighed[:1] if marks[0].topic == "cards" else weighed
            found.append(Problem(min(told, key=lambda mark: mark.order), marks))
        return sorted(found, key=lambda problem: problem.worst.order)

    def topics(self, severity: Severity) -> dict[str, list[int]]:
        """Those whose worst mark in a cell is this, each with the player counts where it is."""
        found: dict[str, list[int]] = {}
        for cell in self.shown:
            marks = self.column(cell)
            for topic in dict.fromkeys(mark.topic for mark in marks):
                worst = min((m.severity for m in marks if m.topic == topic), key=lambda s: s.rank)
                if worst is severity:
                    found.setdefault(topic, []).append(cell.info.players)
        return found
