"""For a card that is out of line, the price or payout that would bring it into line."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import Field

from balance.importers.sheets.cards import Cards
from balance.runs.plan import Plan
from balance.runs.storage.manifest import CardInfo
from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.metrics.card_figures import CHANCES
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.choices import (
    CHOICE,
    CHOICE_LINE,
    OFFER,
    UNAFFORDABLE,
    is_dud,
    over_par,
    par_of,
)
from balance.stats.verdicts.standings import FREE_FIGURES, Contrasts, figure_of, peers_in
from balance.studies.common.card_numbers import CardNumber, in_order, misplaces
from balance.studies.common.driver import Driver
from balance.studies.common.study import Stored, StoredEstimate
from balance.studies.common.trials import Trial, Trials

SEARCH_ROUNDS, FINAL_SHARES = 5, 2
"""The last measurement gets as many deals as that many rounds of the search."""
_FURTHEST_LEAP = 4
_AIM_FROM_ABOVE, _AIM_FROM_BELOW = 0.03, -0.075
"""A card that is bought is moved until it is just past one of these, and has lost half its gap. A
fair one may lose a little over all its chances, since it is right at only some of them."""
_AIM_FOR_A_DUD, _MOST_IN_DOUBT, _USELESS, _FEWEST_CHANCES = -0.04, 0.06, -0.02, 20
SIDE_EFFECTS = ("turns", "seat_1_win", "tie")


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


def _is_offered(cell: CellResult, card: CardInfo) -> bool:
    chances = cell.drawn.get(f"{CHANCES}.{card.name}", Estimate(0)).value or 0
    return chances * cell.deals >= _FEWEST_CHANCES


@dataclass
class Search:
    """For one tunable, from the cell in which its card was found to be out of line."""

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

    def __post_init__(self) -> None:
        self.today = self.edits.get(self.tunable.keys[0], self.tunable.today)
        self._aim, self._too_far = 0.0, set[int]()
        self._is_weak = self.figure == CHOICE and (
            is_dud(self.cell, self.card) or not _is_offered(self.cell, self.card)
        )
        if self.figure == CHOICE:
            gap = self.gap_in(self.cell).over(self.cell.unit).value or -UNAFFORDABLE
            self._aim = min(max(gap / 2, _AIM_FROM_BELOW), _AIM_FROM_ABOVE) * self.cell.unit
        self.note(self.today, self.cell)

    @property
    def games_a_deal(self) -> int:
        return 3 if self.figure == CHOICE else 1

    def trial(self, value: int, deals: int) -> Trial:
        valued = [self.tunable.cards[0].number] * (self.figure == CHOICE)
        return Trial(
            deals, {**self.edits, **dict.fromkeys(self.tunable.keys, value)}, valued=valued
        )

    def gap_in(self, cell: CellResult) -> Estimate:
        if self.figure in FREE_FIGURES:
            others = [c for c in self.others if figure_of(cell, c, self.figure).value is not None]
            return Contrasts(cell, self.figure).gap([self.card], others or self.others)
        if not _is_offered(cell, self.card):
            return Estimate(None)
        return figure_of(cell, self.card, CHOICE) if self._is_weak else self._over_par(cell)

    def _over_par(self, cell: CellResult) -> Estimate:
        return over_par(cell, self.card, par_of(self.cell, self.others))

    def note(self, value: int, cell: CellResult) -> None:
        gap = self.gap_in(cell).value
        gap = -UNAFFORDABLE * self.cell.unit if gap is None and self.figure == CHOICE else gap
        aim = self._aim
        if self._is_weak and is_dud(cell, self.card):  # Then only the line itself will do.
            aim = max(aim, _AIM_FOR_A_DUD * cell.unit)
        elif aim > 0 and value != self.today:  # In doubt, too little is better than too much.
            aim = min(aim + (self.gap_in(cell).error or 0), _MOST_IN_DOUBT * cell.unit)
        self.misses[value] = None if gap is None else gap - aim
        if self._overshoots(cell):
            self._too_far.add(value)

    def _overshoots(self, cell: CellResult) -> bool:
        """Whether a bought card has the opposite flaw now. One that was too strong is a trap."""
        if self.figure != CHOICE:
            return False
        if self._is_weak:
            return (self._over_par(cell).value or 0) > CHOICE_LINE * cell.unit
        lift, offer = (figure_of(cell, self.card, each).value or 0 for each in (CHOICE, OFFER))
        is_useless = lift < _USELESS * cell.unit and offer <= 0
        return is_useless or self._is_trap(cell)

    def _is_trap(self, cell: CellResult) -> bool:
        loses = (figure_of(cell, self.card, CHOICE).value or 0) < -CHOICE_LINE * cell.unit
        return not _is_offered(cell, self.card) or (loses and is_dud(cell, self.card))

    @property
    def _crossing(self) -> tuple[int, int] | None:
        """The nearest two values tried that miss on opposite sides, the one on today's first."""
        known = self.known
        pairs = (pair for pair in itertools.pairwise(known) if known[pair[0]] * known[pair[1]] <= 0)
        ordered = [pair if pair[0] >= self.today else pair[::-1] for pair in pairs]
        return min(ordered, key=lambda pair: abs(pair[0] - self.today), default=None)

    @property
    def known(self) -> dict[int, float]:
        return {value: miss for value, miss in sorted(self.misses.items()) if miss is not None}

    def _tidier(self, value: int) -> int:
        """One step further, if that puts it in order among cards that differ only in size."""
        further = self.tunable.neighbour(value, 1 if value > self.today else -1)
        return min(value, further, key=lambda each: misplaces(self.tunable, self.deck, each))

    def next_value(self) -> int:
        """Where the miss should be 0. The search is over when that has been tried."""
        tunable, known, today = self.tunable, self.known, self.today
        if self._crossing:
            near, far = self._crossing
            wanted = near + (far - near) * known[near] / ((known[near] - known[far]) or 1)
            if self.figure == CHOICE and abs(far - near) > tunable.step:
                way = 1 if far > near else -1
                ends = tunable.neighbour(near, way), tunable.neighbour(far, -way)
                wanted = min(max(wanted, min(ends)), max(ends))
            value = tunable.nearest(wanted)
            return self._tidier(far) if value in self.misses and self.figure == CHOICE else value
        start, furthest = known[today], max(self.misses, key=lambda value: abs(value - today))
        way = -tunable.declared.direction if start > 0 else tunable.declared.direction
        if furthest == today:
            return tunable.neighbour(furthest, way or (1 if furthest < tunable.values[-1] else -1))
        if furthest not in known:
            return tunable.nearest((today + furthest) / 2)
        closed = 1 - known[furthest] / start
        leap = _FURTHEST_LEAP if closed <= 0 and way else 1 / (closed or math.ulp(1))
        leap = min(max(leap, -_FURTHEST_LEAP), _FURTHEST_LEAP)
        value = tunable.nearest(today + (furthest - today) * leap)
        is_short = self.figure == CHOICE and value == furthest  # Near its aim is not past it.
        return tunable.neighbour(furthest, 1 if furthest > today else -1) if is_short else value

    @property
    def best(self) -> int:
        """The value with the least miss, or for a bought card the first that is past its aim. If
        none comes near, the furthest that was tried."""
        known, today = self.known, self.today
        if self.figure == CHOICE and self._crossing:
            near, far = self._crossing
            options = (self._tidier(far), far)
            return next((v for v in options if v in known and v not in self._too_far), near)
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

    @property
    def is_at_limit(self) -> bool:
        values = self.tunable.values
        return not self._crossing and self.best in (values[0], values[-1])

    def _plausible(self, left: Estimate) -> tuple[int, int]:
        """The values between which the miss could be 0, on the line through the nearest two."""
        best, known, tunable = self.best, self.known, self.tunable
        others = sorted(known.keys() - {best}, key=lambda value: abs(value - best))
        if not others or left.value is None or left.error is None:
            return best, best
        if self.figure == CHOICE:
            is_close = abs(known[others[0]]) < 2 * Z * left.error and others[0] != self.today
            return (min(best, others[0]), max(best, others[0])) if is_close else (best, best)
        miss = left.value - self._aim
        slope = (known[others[0]] - miss) / (others[0] - best) or math.ulp(1)
        ends = (tunable.nearest(best - (miss + side * Z * left.error) / slope) for side in (-1, 1))
        low, _, high = sorted([best, *ends])
        return low, high

    def found(self, fresh: CellResult) -> FairValue:
        """Given new games at its best value."""
        left, cards = self.gap_in(fresh), self.cell.info.cards
        effects = {name: (self.cell[name], fresh[name]) for name in SIDE_EFFECTS}
        return FairValue(
            cards=[cards[card.number - 1].name for card in self.tunable.cards],
            column=self.tunable.column,
            verb=self.tunable.declared.verb,
            figure=self.figure,
            today=self.today,
            value=self.best,
            plausible=self._plausible(left),
            at_limit=self.is_at_limit,
            remark=self.card.remark,
            gap=self.gap_in(self.cell),
            left=left,
            is_flawed=self.figure == CHOICE and (self._overshoots(fresh) or self._is_trap(fresh)),
            side_effects={
                name: pair for name, pair in effects.items() if pair[1].value is not None
            },
        )


def searches_for(
    plan: Plan,
    cell: CellResult,
    tunables: Sequence[CardNumber],
    names: Collection[str],
    edits: Mapping[str, int] | None = None,
) -> list[Search]:
    """For those of the named cards that have a number to change, and peers to be held against."""
    deck, by_card = plan.setups[0].cards.edited(edits or {}), dict[int, list[Search]]()
    for peers in peers_in(plan.manifest.game):
        if (figure := peers.worth(cell)) not in (CHOICE, *FREE_FIGURES):
            continue
        cards = peers.measured(cell, figure)
        for tunable in tunables:
            own = [cell.info.cards[card.number - 1] for card in tunable.cards]
            others = [card for card in cards if card not in own]
            is_peer = own[0] in (*cards, *peers.out_of_reach(cell))
            if others and is_peer and any(card.name in names for card in own):
                search = Search(
                    in_order(tunable, deck), own[0], figure, others, cell, edits or {}, deck
                )
                by_card.setdefault(tunable.cards[0].number, []).append(search)
    # A card's second column is for when its first can go no further the right way.
    return [
        next((each for each in options if each.next_value() != each.today), options[0])
        for options in by_card.values()
    ]


def try_values(driver: Driver, trials: Trials, searches: Sequence[Search], deals: int) -> None:
    for _ in range(SEARCH_ROUNDS):
        wanted = [(each, v) for each in searches if (v := each.next_value()) not in each.misses]
        played = trials.play(driver, [each.trial(v, deals) for each, v in wanted], "Trying values")
        for (each, value), (cell, *_) in zip(wanted, played, strict=True):
            each.note(value, cell)


def fair_values(
    driver: Driver, trials: Trials, searches: Sequence[Search], deals: int
) -> list[FairValue]:
    """The best of several noisy trials is flattered, so it is measured again."""
    try_values(driver, trials, searches, deals)
    last = [each.trial(each.best, FINAL_SHARES * deals) for each in searches]
    played = trials.play(driver, last, "Measuring on fresh deals")
    return [each.found(cell) for each, (cell, *_) in zip(searches, played, strict=True)]
