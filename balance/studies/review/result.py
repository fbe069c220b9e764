"""Who played in a review, and how much each level's marks count."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from balance.runs.storage.manifest import CellInfo
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.marks import Mark, Severity
from balance.stats.verdicts.problems import Assessment
from balance.studies.common.study import Result

LOOKS = 28
"""The sizes at which a review may stop a cell. Every verdict allows for all of them."""
PICKS_CELL, LUCK_CELL, SKILL_CELL = "cards taken", "luck and handicap", "skill"
"""The variants of the cells that are there for an experiment."""


class Review(Result):
    levels: list[str] = Field(min_length=1)
    """The bots, from the weakest up."""
    main: str
    """The one that the verdicts are for."""
    others: list[str]
    """The designer's strategies that did not play."""
    searches: list[str]
    """The kinds of problem for which it wrote a scenario that looks for a cure."""

    def fits(self, cells: Sequence[CellInfo]) -> bool:
        return self.main in self.levels and cells[0].labels[0] == self.main


class ReviewAssessment(Assessment):
    """The main bots' marks count, and those of the others say whether a flaw holds."""

    def __init__(self, results: Results, review: Review) -> None:
        self.levels, self.main = review.levels, review.main
        super().__init__(results, looks=LOOKS)

    def _chances(self, looks: int) -> int:
        return len(self.results.cells) * looks

    def _marks_of(self, cell: CellResult) -> list[Mark]:
        variant = cell.info.variant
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
        return cell.labels[0] in self.levels[: self.levels.index(self.main)]

    def _at_level(self, level: str) -> list[Mark]:
        return [m for marks in self.marks.values() for m in marks if m.cell.info.labels[0] == level]

    def stronger_than(self, mark: Mark) -> Mark | None:
        """The worst mark of its kind in the same setup, with the strongest players."""
        if mark.cell.info.labels[0] == self.levels[-1]:
            return None
        setup = mark.cell.info.players, mark.cell.info.variant
        there = [
            m
            for m in self._at_level(self.levels[-1])
            if (m.cell.info.players, m.cell.info.variant) == setup
        ]
        same = [m for m in there if m.kind == mark.kind]
        if not same and mark.topic in {m.topic for m in there}:
            return replace(mark, severity=Severity.FINE, cards=())
        return min(same, key=lambda each: each.order, default=None)

    def _weighed(self, mark: Mark) -> Mark:
        """What only weak players meet, or strong ones do not, is at most one to watch."""
        if mark.severity is not Severity.PROBLEM:
            return mark
        stronger = self.stronger_than(mark)
        fades = stronger is not None and stronger.severity is Severity.FINE
        is_lesser = fades or self.is_weaker(mark.cell.info)
        return replace(mark, severity=Severity.WATCH) if is_lesser else mark

    def _told_of(self, marks: list[Mark]) -> list[Mark]:
        """As the main players meet it, or else as the strongest that do."""
        for level in (self.main, *reversed(self.levels)):
            if own := [mark for mark in marks if mark.cell.info.labels[0] == level]:
                return own
        return marks

    def column(self, cell: CellResult) -> list[Mark]:
        """With the flaws that only stronger play has."""
        usual = {m.kind for m in self._at_level(self.main) if m.severity.is_flaw}
        return [
            self._weighed(mark)
            for level in self.levels[self.levels.index(self.main) :]
            for mark in self._at_level(level)
            if mark.cell.info.players == cell.info.players
            and (level == self.main or (mark.severity.is_flaw and mark.kind not in usual))
        ]

    def _played_by(self, level: str) -> list[CellResult]:
        own = [c for c in self.cells if c.info.variant is None and c.info.labels[0] == level]
        return sorted(own, key=lambda cell: cell.info.players)

    @property
    def shown(self) -> list[CellResult]:
        return self._played_by(self.main)

    def beside(self, cell: CellResult) -> list[CellResult]:
        return self._played_by(cell.info.labels[0])

    def priced(self, cell: CellResult) -> CellResult | None:
        alike = (c for c in self.results.cells if c.info.players == cell.info.players)
        return next((each for each in alike if each.info.handicap_steps), None)
