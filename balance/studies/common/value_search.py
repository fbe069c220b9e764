"""The search along one card's price or payout, for the value at which it is fair."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pydantic import Field

from balance.importers.sheets.cards import Cards
from balance.runs.storage.manifest import CardInfo
from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.metrics.card_figures import CHANCES
from balance.stats.metrics.results import CellResult, figure_of
from balance.stats.verdicts.choices import (
    CHOICE,
    CHOICE_LINE,
    OFFER,
    UNAFFORDABLE,
    is_dud,
    over_par,
    par_of,
)
from balance.stats.verdicts.standings import Contrasts
from balance.studies.common.card_numbers import CardNumber, misplaces
from balance.studies.common.study import Stored, StoredEstimate
from balance.studies.common.trials import Trial

SIDE_EFFECTS = ("turns", "seat_1_win", "tie")
_FURTHEST_LEAP = 4
_AIM_FROM_ABOVE, _AIM_FROM_BELOW = 0.03, -0.075
"""A card that is bought is moved until it is just past one of these, and has lost half its gap. A
fair one may lose a little over all its chances, since it is right at only some of them."""
_AIM_FOR_A_DUD, _MOST_IN_DOUBT, _USELESS, _FEWEST_CHANCES = -0.04, 0.06, -0.02, 20


class FairValue(Stored):
    cards: list[str] = Field(min_length=1)
    """Twins share one."""
    column: str
    verb: str
    figure: str
    today: int
    value: int
    plausible: tuple[int, int]
    at_limit: bool
    remark: str
    gap: StoredEstimate
    """From the card's peers; or, if it is bought, its `choice_gap`."""
    left: StoredEstimate
    """The gap at `value`, on fresh deals."""
    is_flawed: bool = False
    """Whether a bought card was a trap at `value`, or had gone from too weak to too strong."""
    side_effects: dict[str, tuple[StoredEstimate, StoredEstimate]] = Field(default_factory=dict)
    """Figures of the whole game, today and at `value`."""


@dataclass
class Search:
    """For a drawn card, from the cell in which it was found to be out of line."""

    tunable: CardNumber
    card: CardInfo
    figure: str
    others: list[CardInfo]
    cell: CellResult
    edits: Mapping[str, int]
    deck: Cards
    """The cell's cards, which have those edits."""
    misses: dict[int, float | None] = field(default_factory=dict)
    """By value tried, how far the card's gap was from that of a fair one."""
    games_a_deal = 1

    def __post_init__(self) -> None:
        self.note(self.today, self.cell)

    @property
    def today(self) -> int:
        return self.edits.get(self.tunable.keys[0], self.tunable.today)

    def trial(self, value: int, deals: int) -> Trial:
        return Trial(deals, {**self.edits, **dict.fromkeys(self.tunable.keys, value)})

    def gap_in(self, cell: CellResult) -> Estimate:
        others = [c for c in self.others if figure_of(cell, c, self.figure).value is not None]
        return Contrasts(cell, self.figure).gap([self.card], others or self.others)

    def note(self, value: int, cell: CellResult) -> None:
        self.misses[value] = self.gap_in(cell).value

    @property
    def known(self) -> dict[int, float]:
        return {value: miss for value, miss in sorted(self.misses.items()) if miss is not None}

    @property
    def _crossing(self) -> tuple[int, int] | None:
        """The nearest two values tried that miss on opposite sides, the one on today's first."""
        known = self.known
        pairs = (pair for pair in itertools.pairwise(known) if known[pair[0]] * known[pair[1]] <= 0)
        ordered = [pair if pair[0] >= self.today else pair[::-1] for pair in pairs]
        return min(ordered, key=lambda pair: abs(pair[0] - self.today), default=None)

    def _zero_between(self, near: int, far: int) -> float:
        known = self.known
        return near + (far - near) * known[near] / ((known[near] - known[far]) or 1)

    def _between(self, near: int, far: int) -> int:
        return self.tunable.nearest(self._zero_between(near, far))

    def _beyond(self, furthest: int) -> int:
        known, today = self.known, self.today
        closed = 1 - known[furthest] / known[today]
        has_way = self.tunable.declared.direction
        leap = _FURTHEST_LEAP if closed <= 0 and has_way else 1 / (closed or math.ulp(1))
        leap = min(max(leap, -_FURTHEST_LEAP), _FURTHEST_LEAP)
        value, values = self.tunable.nearest(today + (furthest - today) * leap), self.tunable.values
        if value in self.misses and not has_way and not self.helps:  # It may lie on a plateau.
            return next((end for end in (values[0], values[-1]) if end not in self.misses), value)
        return value

    def next_value(self) -> int:
        """Where the miss should be 0. The search is over when that has been tried."""
        if self._crossing:
            return self._between(*self._crossing)
        tunable, known, today = self.tunable, self.known, self.today
        furthest = max(self.misses, key=lambda value: abs(value - today))
        if furthest == today:
            way = -tunable.declared.direction if known[today] > 0 else tunable.declared.direction
            return tunable.neighbour(today, way or (1 if today < tunable.values[-1] else -1))
        if furthest not in known:
            return tunable.nearest((today + furthest) / 2)
        return self._beyond(furthest)

    @property
    def best(self) -> int:
        """The value with the least miss. If none comes near, the furthest that was tried."""
        known, today = self.known, self.today
        if self.tunable.declared.direction and all(
            miss / known[today] > 0.5 for miss in known.values()
        ):
            return max(known, key=lambda value: abs(value - today))
        return min(known, key=lambda value: abs(known[value]))

    @property
    def helps(self) -> bool:
        """Whether its best value takes off half of the miss, or more."""
        known = self.known
        return abs(known[self.best]) <= abs(known[self.today]) / 2 or bool(self._crossing)

    def _plausible(self, miss: float, error: float, nearest: int) -> tuple[int, int]:
        """The values between which the miss could be 0, on the line to the nearest other."""
        best = self.best
        slope = (self.known[nearest] - miss) / (nearest - best) or math.ulp(1)
        ends = (self.tunable.nearest(best - (miss + side * Z * error) / slope) for side in (-1, 1))
        low, _, high = sorted([best, *ends])
        return low, high

    def _is_flawed(self, _cell: CellResult) -> bool:
        return False

    def found(self, fresh: CellResult) -> FairValue:
        """Given new games at its best value."""
        left, cards, best = self.gap_in(fresh), self.cell.info.cards, self.best
        others = sorted(self.known.keys() - {best}, key=lambda value: abs(value - best))
        plausible = best, best
        if others and left.value is not None and left.error is not None:
            plausible = self._plausible(left.value, left.error, others[0])
        effects = {name: (self.cell[name], fresh[name]) for name in SIDE_EFFECTS}
        values = self.tunable.values
        return FairValue(
            cards=[cards[card.number - 1].name for card in self.tunable.cards],
            column=self.tunable.column,
            verb=self.tunable.declared.verb,
            figure=self.figure,
            today=self.today,
            value=best,
            plausible=plausible,
            at_limit=not self._crossing and best in (values[0], values[-1]),
            remark=self.card.remark,
            gap=self.gap_in(self.cell),
            left=left,
            is_flawed=self._is_flawed(fresh),
            side_effects={
                name: pair for name, pair in effects.items() if pair[1].value is not None
            },
        )


class ChoiceSearch(Search):
    """For a card that is bought. It goes just past its aim, and stops short of a new flaw."""

    games_a_deal = 3

    def __post_init__(self) -> None:
        cell, self._too_far = self.cell, set[int]()
        self._is_weak = is_dud(cell, self.card) or not self._is_offered(cell)
        gap = self.gap_in(cell).over(cell.unit).value or -UNAFFORDABLE
        self._aim = min(max(gap / 2, _AIM_FROM_BELOW), _AIM_FROM_ABOVE) * cell.unit
        super().__post_init__()

    def trial(self, value: int, deals: int) -> Trial:
        return replace(super().trial(value, deals), valued=[self.tunable.cards[0].number])

    def _is_offered(self, cell: CellResult) -> bool:
        chances = cell.drawn.get(f"{CHANCES}.{self.card.name}", Estimate(0)).value or 0
        return chances * cell.deals >= _FEWEST_CHANCES

    def _over_par(self, cell: CellResult) -> Estimate:
        return over_par(cell, self.card, par_of(self.cell, self.others))

    def gap_in(self, cell: CellResult) -> Estimate:
        if not self._is_offered(cell):
            return Estimate(None)
        return figure_of(cell, self.card, CHOICE) if self._is_weak else self._over_par(cell)

    def note(self, value: int, cell: CellResult) -> None:
        gap, aim = self.gap_in(cell), self._aim
        if self._is_weak and is_dud(cell, self.card):  # Then only the line itself will do.
            aim = max(aim, _AIM_FOR_A_DUD * cell.unit)
        elif aim > 0 and value != self.today:  # In doubt, too little is better than too much.
            aim = min(aim + (gap.error or 0), _MOST_IN_DOUBT * cell.unit)
        self.misses[value] = (
            -UNAFFORDABLE * self.cell.unit if gap.value is None else gap.value
        ) - aim
        if self.overshoots(cell):
            self._too_far.add(value)

    def overshoots(self, cell: CellResult) -> bool:
        """Whether it has the opposite flaw now. One that was too strong is a trap."""
        if self._is_weak:
            return (self._over_par(cell).value or 0) > CHOICE_LINE * cell.unit
        lift, offer = (figure_of(cell, self.card, each).value or 0 for each in (CHOICE, OFFER))
        is_useless = lift < _USELESS * cell.unit and offer <= 0
        return is_useless or self._is_trap(cell)

    def _is_trap(self, cell: CellResult) -> bool:
        loses = (figure_of(cell, self.card, CHOICE).value or 0) < -CHOICE_LINE * cell.unit
        return not self._is_offered(cell) or (loses and is_dud(cell, self.card))

    def _is_flawed(self, cell: CellResult) -> bool:
        return self.overshoots(cell) or self._is_trap(cell)

    def _tidier(self, value: int) -> int:
        """One step further, if that puts it in order among cards that differ only in size."""
        further = self.tunable.neighbour(value, 1 if value > self.today else -1)
        return min(value, further, key=lambda each: misplaces(self.tunable, self.deck, each))

    def _between(self, near: int, far: int) -> int:
        tunable, wanted = self.tunable, self._zero_between(near, far)
        if abs(far - near) > tunable.step:
            way = 1 if far > near else -1
            ends = tunable.neighbour(near, way), tunable.neighbour(far, -way)
            wanted = min(max(wanted, min(ends)), max(ends))
        value = tunable.nearest(wanted)
        return self._tidier(far) if value in self.misses else value

    def _beyond(self, furthest: int) -> int:
        value, way = super()._beyond(furthest), 1 if furthest > self.today else -1
        is_short = value == furthest  # Near its aim is not past it.
        return self.tunable.neighbour(furthest, way) if is_short else value

    @property
    def best(self) -> int:
        if not self._crossing:
            return super().best
        near, far = self._crossing
        options = (self._tidier(far), far)
        return next((v for v in options if v in self.known and v not in self._too_far), near)

    @property
    def past_its_aim(self) -> int:
        """The nearest value that was, even if it went too far. With none, the best."""
        return self._crossing[1] if self._crossing else self.best

    def _plausible(self, _miss: float, error: float, nearest: int) -> tuple[int, int]:
        is_close = abs(self.known[nearest]) < 2 * Z * error and nearest != self.today
        other = nearest if is_close else self.best
        return min(self.best, other), max(self.best, other)
