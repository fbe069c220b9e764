"""Moves many drawn cards at once towards even worth, or any cards towards a designer's goals."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from balance.errors import BadInput
from balance.runs.plan import Plan
from balance.runs.storage.manifest import CardExperiment
from balance.runs.storage.memory_store import MemoryStore
from balance.stats.estimators.moments import Array
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.choices import CHOICE
from balance.stats.verdicts.marks import Marker, Severity
from balance.stats.verdicts.standings import FREE_FIGURES, GIFT, Peers
from balance.studies.common.card_numbers import CardNumber, in_order
from balance.studies.common.driver import Driver
from balance.studies.common.fair_values import searches_for, try_values
from balance.studies.common.goals import Goal, goals_of
from balance.studies.common.trials import Trial, Trials
from balance.studies.common.tunables import edits_of
from balance.studies.rebalance.deck_model import DeckModel, Family, Unit
from balance.studies.rebalance.judging import WEIGHTS, held_near

_AIM = 0.8
_ROUNDS = ((1, 3, 0), (1, 2, 0), (2, 2, 0), (2, 1, 1), (3, 1, 2), (3, 1, 5))
"""Each round's share of the games, how far it may move a tunable, and the extra charge for that.

A late move is charged most, as no later round can answer what it does to other cards.
"""
_JUDGES_MOVE = 1, 1
_MOST_LEAPS, _MOST_DEALS_A_LEAP = 8, 20_000
_FEWEST_PROBES, _MOST_PROBES, _BOLD_ROUNDS, _ROUNDS_AT_REST = 8, 24, 3, 3
Leads = Mapping[Peers, str]
"""The figure for each set of peers."""


def trial_of(plan: Plan, leads: Leads, edits: Mapping[str, int], deals: int) -> Trial:
    """With the experiments that these figures need, and those that the plan's goals do."""
    cell = plan.manifest.cells[0]

    def measured_by(figure: str) -> set[int]:
        return {n for each, lead in leads.items() if lead == figure for n in each.numbers(cell)}

    skipped: list[CardExperiment] = cell.skipped if cell.studied else ["ban", "removal"]
    skipped = [each for each in skipped if each != "gift" or not measured_by(GIFT)]
    studied = measured_by(GIFT) | {*cell.studied}
    return Trial(
        deals,
        edits,
        picked=cell.picked,
        valued=[*measured_by(CHOICE) | {*cell.valued}],
        studied=[*studied],
        skipped=skipped if studied else (),
        priced_by=cell.handicap_steps,
    )


class Evening:
    def __init__(
        self,
        plan: Plan,
        trials: Trials,
        leads: Leads,
        tunables: list[CardNumber],
        edits: Mapping[str, int],
    ) -> None:
        """It starts from these edits, which may be of other cards too."""
        self.plan, self.trials, self.leads, self.tunables = plan, trials, leads, tunables
        self.scenario = trials.request.scenario
        own = {key for tunable in tunables for key in tunable.keys}
        self._others = {key: value for key, value in edits.items() if key not in own}
        self.deck = np.array([edits.get(each.keys[0], each.today) for each in tunables])
        """The one that the search has reached."""
        self.model: DeckModel | None = None
        self.goals: Sequence[Goal] = ()
        self._latest: tuple[CellResult, dict[str, int]] | None = None
        """The last games of a deck in hand, and its edits."""

    def edits_in(self, deck: Array) -> dict[str, int]:
        return self._others | edits_of(self.tunables, deck)

    def _family(self, peers: Peers, lead: str, cell: CellResult) -> Family:
        by_cards: dict[tuple[int, ...], list[int]] = {}
        for index, tunable in enumerate(self.tunables):
            if tunable.cards[0].group in peers.groups:
                by_cards.setdefault(tuple(card.number for card in tunable.cards), []).append(index)
        edited = {number for numbers in by_cards for number in numbers}
        by_cards |= {(n,): [] for n in peers.numbers(cell.info) if n not in edited}
        units = [Unit(cell.info.cards[n[0] - 1].name, len(n), own) for n, own in by_cards.items()]
        weights = WEIGHTS if lead in FREE_FIGURES else {lead: 1.0}
        weights = {name: each for name, each in weights.items() if peers.measured(cell, name)}
        if not weights:
            raise BadInput(f"No player ever had the choice of one of the {peers.title}.")
        return Family(units, {name: each / sum(weights.values()) for name, each in weights.items()})

    def _probes(self, deck: Array, chance: np.random.Generator, share: float) -> list[Array]:
        """Decks around this one. In each, about `share` of the tunables are a step up or down."""
        # The length follows all of them at once, so it takes more decks to tell more apart.
        count = min(max(len(self.tunables) // 2, _FEWEST_PROBES), _MOST_PROBES)
        moved = round(count * share / 2)
        ways = np.repeat([-1, 1, 0], [moved, moved, count - 2 * moved])
        by_tunable = [
            [
                tunable.neighbour(int(value), int(way)) if way else value
                for way in chance.permutation(ways)
            ]
            for tunable, value in zip(self.tunables, deck, strict=True)
        ]
        return list(np.array(by_tunable).T)

    def _model(self, cells: list[CellResult]) -> DeckModel:
        """`cells` are of the deck as it is."""
        self.goals = list(goals_of(self.scenario, cells, self.trials.request.place))
        named = {(goal.cell, goal.figure) for goal in self.goals}
        held = [g for c in cells for g in held_near(c, _AIM) if (g.cell, g.figure) not in named]
        aims = [
            Goal(
                g.cell, g.figure, g.low + (room := (1 - _AIM) * (g.high - g.low) / 2), g.high - room
            )
            if g.low > 0 or not cells[g.cell].kinds[g.figure].is_share
            else Goal(g.cell, g.figure, -g.high, _AIM * g.high)
            for g in self.goals
        ]
        families = [self._family(peers, lead, cells[0]) for peers, lead in self.leads.items()]
        return DeckModel(
            self.tunables,
            families,
            aims,
            held,
            (self.scenario.max_edits or math.inf) - len(self._others),
        )

    def _in_order(self, wanted: Array) -> Array:
        """One move at a time, so that no card passes another that differs from it only in size."""
        deck = self.deck.copy()
        for index in np.flatnonzero(wanted != deck):
            cards = self.plan.setups[0].cards.edited(self.edits_in(deck))
            deck[index] = in_order(self.tunables[index], cards).nearest(wanted[index])
        return deck

    def search(self, driver: Driver, deals: int, keep: Callable[[MemoryStore], None]) -> None:
        """Each round plays the deck in hand and some around it, and moves to the likely best."""
        chance, shares = np.random.default_rng(self.scenario.seed), sum(s for s, *_ in _ROUNDS)
        today, still = np.array([tunable.today for tunable in self.tunables]), 0
        for number, (share, reach, reluctance) in enumerate(_ROUNDS):
            size, deck = deals * share // shares, self.deck
            decks = [
                deck if number else today,
                *self._probes(deck, chance, 0.5 if number else 0.75),
            ]
            if self.model and number <= _BOLD_ROUNDS:
                decks[-1] = self.model.boldest_deck(deck, _ROUNDS[0][1])
            sizes = [size // 3, *[2 * size // 3 // (len(decks) - 1)] * (len(decks) - 1)]
            trials = [
                trial_of(self.plan, self.leads, self.edits_in(each), count)
                for each, count in zip(decks, sizes, strict=True)
            ]
            self.trials.move_to(self.edits_in(deck))
            results = self.trials.play(
                driver, trials, f"Round {number + 1} of {len(_ROUNDS)}", keep
            )
            self.model = self.model or self._model(results[0])
            self.model.decks += decks
            self.model.results += results
            self.model.note_wrong(results[0])
            self._latest = results[0][0], self.edits_in(decks[0])
            self.deck = self._in_order(self.model.best_deck(deck, reach, reluctance))
            still = (still + 1) * np.array_equal(deck, self.deck)
            if still == _ROUNDS_AT_REST:
                break

    def consult(self, driver: Driver, judge: Trials, deals: int) -> None:
        """The judge plays the deck that a quicker bot has found, and has the last move."""
        assert self.model
        judge.move_to(edits := self.edits_in(self.deck))
        trial = trial_of(self.plan, self.leads, edits, deals)
        (self.model.judged,) = judge.play(driver, [trial], "Asking the judge")
        self.model.note_wrong(self.model.judged)
        self._latest = self.model.judged[0], edits
        self.deck = self._in_order(self.model.best_deck(self.deck, *_JUDGES_MOVE))

    def leap(self, driver: Driver, judge: Trials, deals: int) -> None:
        """A card that is still a problem gets a search of its own, in long strides.

        One far past its fair value may gain nothing from a step, or be wasted on a quicker bot.
        """
        assert self.model and self._latest
        if self.goals:
            return
        cell, edits = self._latest
        marks = Marker(self.plan.manifest.game, 1).of_each_card(cell)
        names = {mark.cards[0] for mark in marks if mark.severity is Severity.PROBLEM}
        if self.model.has_outliers:
            names |= self.model.wrong & {m.cards[0] for m in marks if m.severity.is_flaw}
        searches = searches_for(self.plan, cell, self.tunables, names, edits)
        each_try = min(deals // (_MOST_LEAPS * len(searches) or 1), _MOST_DEALS_A_LEAP)
        if not searches or each_try < FEWEST_DEALS:
            return
        judge.move_to(edits)
        try_values(driver, judge, searches, each_try, _MOST_LEAPS)
        places = {tunable.keys: index for index, tunable in enumerate(self.tunables)}
        for search in (each for each in searches if each.helps):
            wanted = self.deck.copy()
            wanted[places[search.tunable.keys]] = search.best
            if len(self.edits_in(wanted)) <= (self.scenario.max_edits or math.inf):
                self.deck = self._in_order(wanted)
