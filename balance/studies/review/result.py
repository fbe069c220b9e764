"""Who played in a review, and how much each level's marks count."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import Field

from balance.runs.storage.manifest import CellInfo
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.marks import CARD_KINDS, Mark, Marker, Severity
from balance.stats.verdicts.problems import Assessment
from balance.stats.verdicts.standings import peers_in, tried_peers
from balance.studies.common.study import Result, Stored, StoredEstimate
from balance.studies.common.value_search import FairValue

LOOKS = 28
"""The sizes at which a review may stop a cell. Every verdict allows for all of them."""
PICKS_CELL, LUCK_CELL, SKILL_CELL = "cards taken", "luck and handicap", "skill"
"""The variants of the cells that are there for an experiment."""
_MOST_WINNERS, _FEW_CARDS = 2 / 3, 1 / 3
"""A line may be dominant if it has more than the first, and no more than the second."""


class Line(Stored):
    """Cards that a player may collect. One *builds* it by taking at least two of them, and no more
    of any other line."""

    name: str
    cards: list[str]
    share_of_cards: float
    chosen_rate: float
    is_neglected: bool
    built: StoredEstimate
    by_winners: StoredEstimate
    result: StoredEstimate
    """Of those who built it."""
    length: int
    forced: StoredEstimate
    barred: StoredEstimate
    """What a player gains who must take `length` of them at the first chances, or may take none."""


class Stall(Stored):
    move: str
    always: bool
    """Whether the stubborn player makes it whenever it can, or else never."""
    unfinished: StoredEstimate


class HeadStart(Stored):
    set: dict[str, list[int]]
    figures: dict[str, tuple[StoredEstimate, StoredEstimate]]
    """Without it, and with it."""


class Review(Result):
    levels: list[str] = Field(min_length=1)
    """The bots, from the weakest up."""
    main: str
    """The one that the verdicts are for."""
    searches: list[str]
    """The kinds of problem for which it wrote a scenario that looks for a cure."""
    lines: list[Line] = Field(default_factory=list)
    stall: Stall | None = None
    fair: list[FairValue] = Field(default_factory=list)
    head_start: HeadStart | None = None
    """These four are of the main players, at the usual table."""

    def fits(self, cells: Sequence[CellInfo]) -> bool:
        return self.main in self.levels and cells[0].labels[0] == self.main


class ReviewAssessment(Assessment):
    """The main bots' marks count, and those of the others say whether a flaw holds."""

    def __init__(self, results: Results, review: Review) -> None:
        self.review, self.levels, self.main = review, review.levels, review.main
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
        marks = [] if variant == LUCK_CELL else self._marker_of(cell).marks(cell)
        marks += self._of_ways_to_play(cell) if cell.info.cell == 0 else ()
        if self.is_weaker(cell.info):  # Their mistakes blur what a card is worth.
            marks = [mark for mark in marks if mark.topic not in ("cards", "difficulty")]
        return [mark for mark in marks if variant != PICKS_CELL or mark.topic == "cards"]

    def _marker_of(self, cell: CellResult) -> Marker:
        """Cards that take an experiment are judged in its cell, and the others elsewhere."""
        manifest, is_trial = self.results.manifest, cell.info.variant == PICKS_CELL
        tried = tried_peers(manifest.game, manifest.cells)
        only = [peers for peers in peers_in(manifest.game) if (peers in tried) == is_trial]
        return replace(self._marker, only=only)

    def of_each_card(self, cell: CellResult) -> list[Mark]:
        return self._marker_of(cell).of_each_card(cell)

    @property
    def cards(self) -> list[Mark]:
        """One for each card, with the main players at the usual table. The worst come first."""
        usual = (c for c in self.cells if c.info.labels == self.results.cells[0].info.labels)
        judged = (c for c in usual if c.info.variant in (None, PICKS_CELL))
        return sorted((m for c in judged for m in self.of_each_card(c)), key=lambda m: m.order)

    def _of_ways_to_play(self, cell: CellResult) -> Iterator[Mark]:
        stall, mark = self.review.stall, self._marker.mark
        if stall and (stall.unfinished.value or 0) > 2 * (cell["unfinished"].value or 0):
            yield replace(mark("stall", cell, stall.unfinished), is_settled=True)
        # Losses are in shares of what an average player gets.
        whole = cell.unit / 2 if cell.info.sides.for_payoff else cell.par
        for line in self.review.lines if whole else ():
            if line.is_neglected:
                kind, change = "dead line", line.forced
            elif (line.by_winners.value or 0) > _MOST_WINNERS and line.share_of_cards <= _FEW_CARDS:
                kind, change = "dominant line", line.barred
            else:
                continue
            loss = replace(change, value=change.value and -change.value).over(whole)
            found = mark(kind, cell, loss, len(self.review.lines))
            yield replace(found, cards=(*line.cards,), figure=line.name, is_settled=True)

    def is_weaker(self, cell: CellInfo) -> bool:
        return cell.labels[0] in self.levels[: self.levels.index(self.main)]

    def _at_level(self, level: str) -> list[Mark]:
        return [m for marks in self.marks.values() for m in marks if m.cell.info.labels[0] == level]

    def at_level(self, mark: Mark, level: str) -> Mark | None:
        """The worst mark of its kind in the same setup, with other players."""
        setup = mark.cell.info.players, mark.cell.info.variant
        there = [
            m for m in self._at_level(level) if (m.cell.info.players, m.cell.info.variant) == setup
        ]
        same = [m for m in there if m.kind == mark.kind]
        if not same and mark.kind in CARD_KINDS and any(m.kind in CARD_KINDS for m in there):
            is_open = any(m.severity is Severity.UNKNOWN for m in there if m.kind in CARD_KINDS)
            return replace(mark, severity=Severity.UNKNOWN if is_open else Severity.FINE, cards=())
        return min(same, key=lambda each: each.order, default=None)

    def stronger_than(self, mark: Mark) -> Mark | None:
        is_strongest = mark.cell.info.labels[0] == self.levels[-1]
        return None if is_strongest else self.at_level(mark, self.levels[-1])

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
        """The main players' own marks, from all their cells with that many players."""
        marks = self._at_level(self.main)
        return [self._weighed(m) for m in marks if m.cell.info.players == cell.info.players]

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
