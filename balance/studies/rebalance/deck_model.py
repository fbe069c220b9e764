"""What trial decks have shown so far, and the deck that looks best on that evidence."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from balance.stats.estimators.intervals import Estimate, average
from balance.stats.estimators.levelling import Choice, Level, Limit
from balance.stats.estimators.moments import Array
from balance.stats.estimators.response import Causes, Curve, Measured, fit_cards, fit_figure
from balance.stats.estimators.sizes import SIZE_THAT_MATTERS
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.choices import CHOICE
from balance.stats.verdicts.marks import LINES
from balance.studies.common.card_numbers import CardNumber
from balance.studies.common.goals import Goal

_EDIT_CHARGE, _STEP_CHARGE = 0.006**2, 0.002**2
"""An edit must take as much off a card's squared gap, and each step of it as much again."""
_GOAL_PENALTY, _HELD_PENALTY = 0.2**2, 0.04**2
"""Straying by half a limit's width counts as much as every card being this far out of line."""
_MOST_OPTIONS = 13
_CLEARLY, _NEAR_THE_WORST = 1.5, 0.25
_OUTLIERS_SHARE, _FEWEST_WITH_TWO_OUTLIERS = 0.9, 8
"""In a smaller set, two cards that lie far out are only its two ends."""
_FAIR_CHOICES = (-0.1, 0.03)
_EXACT = 1e-4
"""The error of a lift that has none, as when every card is a twin of the rest."""
_WORTH_CHANGING = 0.8
"""Edits are made only if they leave at most this share of the standard deviation."""


class Unit(NamedTuple):
    """Cards that are edited as one. With no tunables, they only count in their peers' average."""

    name: str
    cards: int
    tunables: list[int]


class Family(NamedTuple):
    """A set of peers."""

    units: list[Unit]
    figures: dict[str, float]
    """How much the evenness of each counts."""


def _measured(rows: Sequence[Sequence[Estimate]]) -> Measured:
    values = np.array([[each.value or 0 for each in row] for row in rows])
    return Measured(values, np.array([[e.error or math.inf for e in row] for row in rows]))


class _Gaps(NamedTuple):
    """How far each unit lies from the median of its peers. One that is not measured has 0."""

    units: list[Unit]
    sizes: Array
    errors: Array

    @classmethod
    def among(cls, units: list[Unit], lifts: list[Estimate]) -> "_Gaps":
        (values,), (errors,) = _measured([lifts])
        known = np.isfinite(errors)
        median = np.median(values.repeat(known * [u.cards for u in units])) if known.any() else 0
        return cls(units, abs(values - median) * known, errors)

    def beyond(self, share: float) -> set[str]:
        """Those that may be edited, are clearly out, and are over this share as far as any."""
        line = np.maximum(SIZE_THAT_MATTERS + _CLEARLY * self.errors, share * self.sizes.max())
        are_far = zip(self.units, self.sizes > line, strict=True)
        return {unit.name for unit, is_far in are_far if is_far and unit.tunables}

    @property
    def outliers(self) -> set[str]:
        """One or two that are a problem, if they make nearly all of the unevenness."""
        far = self.beyond(0.5)
        own = [index for index, u in enumerate(self.units) if u.name in far]
        squares = (self.sizes**2 - self.errors**2).clip(0) * [u.cards for u in self.units]
        is_most = squares[own].sum() > _OUTLIERS_SHARE * squares.sum()
        most = 2 if len(self.units) >= _FEWEST_WITH_TWO_OUTLIERS else 1
        stand_out = self.sizes.max() > LINES["strong"].problem and len(far) <= most
        return far if is_most and stand_out else set()


@dataclass
class DeckModel:
    tunables: list[CardNumber]
    families: list[Family]
    goals: list[Goal]
    """The designer's."""
    held: list[Goal]
    most_edits: float
    decks: list[Array] = field(default_factory=list)
    """The first is today's."""
    results: list[list[CellResult]] = field(default_factory=list)
    """For each deck, a cell for each player count."""
    judged: list[CellResult] = field(default_factory=list)
    """The deck in hand, as played by a stronger bot than the one that searched."""
    wrong: set[str] = field(default_factory=set)
    """The cards that have been clearly out of line. Only a goal is reason to edit any other."""
    has_outliers: bool = False
    """Whether one or two cards lie far beyond the rest. Then they alone are wrong, as their gain
    would hide from the last measurement that other edits had made the deck worse."""

    def note_wrong(self, cells: list[CellResult]) -> None:
        """Given the games of the deck in hand. Lesser gaps wait, as they may come of the worst."""
        if self.has_outliers:
            return
        found = [
            _Gaps.among(family.units, [self._lift(cells, unit, figure) for unit in family.units])
            for family in self.families
            for figure in family.figures
            if figure != CHOICE
        ]
        if found and not (self.wrong or self.goals):
            self.wrong = max(found, key=lambda each: each.sizes.max()).outliers
            self.has_outliers = bool(self.wrong)
        if not self.has_outliers:
            self.wrong |= {name for each in found for name in each.beyond(_NEAR_THE_WORST)}

    def _steps(self, values: Array, deck: Array, tunables: Sequence[int]) -> Array:
        return np.asarray(
            (values - deck[tunables]) / [self.tunables[tunable].step for tunable in tunables]
        )

    def _lift(self, cells: list[CellResult], unit: Unit, figure: str) -> Estimate:
        found = [cell[f"card.{unit.name}.{figure}"] for cell in cells]
        known = [each for each in found if each.value is not None]
        if not known:
            return Estimate(None)
        lift = average(known).over(self.results[0][0].unit)
        return replace(lift, error=_EXACT) if lift.error == 0 else lift

    def _lifts(self, family: Family, figure: str) -> Measured:
        return _measured([[self._lift(c, u, figure) for u in family.units] for c in self.results])

    def _options(self, unit: Unit, deck: Array, reach: int) -> Array:
        """By option and the unit's tunables. The first is the deck's own."""

        def near(index: int) -> list[int]:
            tunable, value = self.tunables[index], int(deck[index])
            offsets = (
                np.linspace(-reach, reach, _MOST_OPTIONS // len(unit.tunables) | 1) * tunable.step
            )
            around = {tunable.nearest(value + offset) for offset in offsets}
            around |= {tunable.neighbour(value, way) for way in (-1, 1)}
            if not self.judged:  # The slopes are a quicker bot's, and the judge's may differ.
                around |= {tunable.nearest(each[index]) for each in self.decks}
            return [value, *sorted(around - {value})]

        options = np.array([*itertools.product(*map(near, unit.tunables))], int)
        return options if self.goals or unit.name in self.wrong else options[:1]

    def _choice(self, deck: Array, reach: int, reluctance: int = 0) -> tuple[Choice, Array]:
        """The problem for the solver, and what each option does to each tunable."""
        units = [unit for family in self.families for unit in family.units]
        options = [self._options(unit, deck, reach) for unit in units]
        card = np.repeat(np.arange(len(units)), [len(each) for each in options])
        changes = np.zeros((len(card), len(deck)), int)
        edits, distance = np.zeros(len(card)), np.zeros(len(card))
        today, every = (
            np.array([tunable.today for tunable in self.tunables]),
            list(range(len(deck))),
        )
        for number, (unit, values) in enumerate(zip(units, options, strict=True)):
            rows, from_today = card == number, self._steps(values, today, unit.tunables)
            changes[np.ix_(rows, np.array(unit.tunables, int))] = values - deck[unit.tunables]
            edits[rows] = unit.cards * (from_today != 0).sum(axis=1)
            distance[rows] = unit.cards * abs(from_today).sum(axis=1)
        tried, moves = (self._steps(x, deck, every) for x in (np.array(self.decks), changes + deck))
        levels, curves = [], list[Curve]()
        for family in self.families:
            fitted = self._curves(family, tried)
            levels.append(self._levels(family, fitted, tried, moves, card - len(curves)))
            curves += next(iter(fitted.values()))
        accounts = self._accounts(curves, tried, moves)
        limits, cards = [], sum(unit.cards for unit in units)
        for goal in (*self.goals, *self.held):
            found = _measured([[cells[goal.cell][goal.figure]] for cells in self.results])
            fit = fit_figure(tried, accounts, Measured(*(each[:, 0] for each in found)))
            low, high, penalty = goal.low, goal.high, _GOAL_PENALTY
            if goal not in self.goals:
                # These were set by the first games of today's deck, which may have been lucky.
                luck = fit.luck[0]
                low, high, penalty = low - max(luck, 0), high - min(luck, 0), _HELD_PENALTY
            limits.append(Limit(fit.effects, low - fit.level, high - fit.level, cards * penalty))
        charges = (
            _EDIT_CHARGE * (edits + reluctance * changes.any(axis=1)) + _STEP_CHARGE * distance
        )
        return Choice(card, charges, edits, self.most_edits, levels, limits), changes

    def _curves(self, family: Family, tried: Array) -> dict[str, list[Curve]]:
        columns, tunables = (
            [tunable.column for tunable in self.tunables],
            [u.tunables for u in family.units],
        )
        ways = np.array([tunable.declared.direction for tunable in self.tunables])
        fits = (
            (f, fit_cards(tried, self._lifts(family, f), tunables, columns, ways))
            for f in family.figures
        )
        return {figure: self._as_judged(family, figure, curves) for figure, curves in fits}

    def _as_judged(self, family: Family, figure: str, curves: list[Curve]) -> list[Curve]:
        """Each moves towards the judge's figure, by as much as the difference is more than luck."""
        if not self.judged:
            return curves
        lifts = _measured([[self._lift(self.judged, unit, figure) for unit in family.units]])
        if not (known := np.isfinite(errors := lifts.errors[0])).any():
            return curves
        gaps = lifts.values[0] - [curve.level for curve in curves]
        gaps -= gaps[known].mean()
        real = max(float(np.mean(gaps[known] ** 2 - errors[known] ** 2)), 0)
        shifts = gaps * real / (real + errors**2)
        return [c._replace(level=c.level + shift) for c, shift in zip(curves, shifts, strict=True)]

    def _accounts(self, curves: list[Curve], tried: Array, moves: Array) -> list[Causes]:
        """The game may follow the numbers themselves, or only what they do to the cards' worth."""
        units = [(n, unit) for n, family in enumerate(self.families) for unit in family.units]
        of_tunable = {tunable: number for number, unit in units for tunable in unit.tunables}
        gains = (
            np.column_stack(
                [
                    u.cards * (c.at(x[:, u.tunables]) - c.level)
                    for (_, u), c in zip(units, curves, strict=True)
                ]
            )
            for x in (tried, moves)
        )
        return [
            Causes(next(gains), next(gains), np.array([number for number, _ in units])),
            Causes(
                tried,
                moves,
                np.array([of_tunable[tunable] for tunable in range(len(self.tunables))]),
            ),
        ]

    def _levels(
        self,
        family: Family,
        fitted: dict[str, list[Curve]],
        tried: Array,
        moves: Array,
        card: Array,
    ) -> list[Level]:
        levels = []
        for figure, weight in family.figures.items():
            lifts, curves = self._lifts(family, figure), fitted[figure]
            worth, weights, today = np.zeros(len(card)), np.zeros(len(card)), np.zeros(len(card))
            for number, (unit, curve) in enumerate(zip(family.units, curves, strict=True)):
                if np.isfinite(lifts.errors[:, number]).any():
                    own = np.flatnonzero(card == number)
                    worth[own], weights[own] = (
                        curve.at(moves[own][:, unit.tunables]),
                        weight * unit.cards,
                    )
                    if figure == CHOICE:  # Any worth within this range is as fair as another.
                        now, (low, high) = worth[own[0]], _FAIR_CHOICES
                        worth[own] -= worth[own].clip(min(now, low), max(now, high))
                    today[own[0]] = weights[own[0]] * curve.at(tried[0, unit.tunables])
            cards = weights[np.flatnonzero(np.diff(card, prepend=card[0] - 1))].sum()
            levels.append(Level(worth, weights, None if figure == CHOICE else today.sum() / cards))
        return levels

    def boldest_deck(self, deck: Array, reach: int) -> Array:
        """The best with no cap and nothing held. Trying it shows what the limits may yet allow."""
        return replace(self, held=[], most_edits=math.inf).best_deck(deck, reach)

    def best_deck(self, deck: Array, reach: int, reluctance: int = 0) -> Array:
        """Each tunable stays within `reach` steps, or takes a value that the same bot has tried."""
        choice, changes = self._choice(deck, reach, reluctance)
        stay = np.flatnonzero(np.diff(choice.card, prepend=-1))
        best = choice.best(stay)
        is_unedited = not choice.edits[stay].any()
        gains_little = choice.unevenness(best) > _WORTH_CHANGING**2 * choice.unevenness(stay)
        if is_unedited and gains_little and not choice.overstep(stay):
            return deck
        return np.asarray(deck + changes[best].sum(axis=0))
