"""Mends cards that are bought or chosen, the worst first, with a player that learns each deck.

They are not evened out, since a bot takes the best on offer, and the average card is a poor buy.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from balance.runs.plan import Plan
from balance.runs.storage.blocks import CARDS_A_PART
from balance.runs.storage.memory_store import MemoryStore
from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.choices import CHOICE, CHOICE_LINE, FAR_TOO_DEAR
from balance.stats.verdicts.standings import Peers, choice_excess
from balance.studies.common.card_numbers import CardNumber, in_order
from balance.studies.common.driver import Driver, StoppingRule
from balance.studies.common.fair_values import SEARCH_ROUNDS, searches_for, try_values
from balance.studies.common.trials import Trial, Trials
from balance.studies.common.value_search import ChoiceSearch
from balance.studies.rebalance.judging import unfairness

_ROUNDS, _USUAL_ROUNDS, _FOR_WEIGHING, _MOST_TRIED = 6, 3, 0.65, 2500
_SIZES = (128, 256, 512, 1024, 2048, 4096, 8192, 16_384)
_ENOUGH_TO_SCREEN, _SURE = 512, 2.5
_NEAR_THE_WORST = 0.5
"""A lesser flaw waits for the next round, as mending the worst may mend it too."""


def _is_in_doubt(excess: Estimate) -> bool:
    """Whether more games could take it across a line. One that is surely fair has 0."""
    lines = (CHOICE_LINE, -CHOICE_LINE, -FAR_TOO_DEAR)
    return any(abs((excess.value or 0) - line) < _SURE * (excess.error or 0) for line in lines)


class Market:
    def __init__(
        self,
        plan: Plan,
        trials: Trials,
        peers: Sequence[Peers],
        tunables: Sequence[CardNumber],
        named: Collection[str],
    ) -> None:
        """`named` are the cards that the designer asked for one by one."""
        self._plan, self._trials, self._peers, self._named = plan, trials, peers, named
        self._cards = cards = plan.manifest.cells[0].cards
        self._tunables = {each.keys[0]: each for each in tunables}
        self._names = {key: cards[e.cards[0].number - 1].name for key, e in self._tunables.items()}
        self._valued = sorted(n for each in peers for n in each.numbers(plan.manifest.cells[0]))
        self._mends_every_dud: bool | None = None
        self._given_up: set[str] = set()
        self._weakened: set[str] = set()
        self._on_trial: list[ChoiceSearch] = []
        """Of cards whose next step looked too far, to a player that had not learned of it."""
        self.edits: dict[str, int] = {}
        """As `--set` takes them."""

    def _excess(self, cell: CellResult) -> dict[str, Estimate]:
        """Of the cards that it may still edit."""
        found = (each for peers in self._peers for each in choice_excess(cell, peers).items())
        left = {*self._names.values()} - self._given_up
        return {name: excess for name, excess in found if name in left}

    def _weighing(self, driver: Driver, plan: Plan, games: int) -> StoppingRule[CellResult]:
        """Screens every card, and goes on with those that are in doubt."""
        info, last = plan.manifest.cells[0], driver.games_spent + games
        results: Results = yield [max(min(_SIZES[0], games // plan.games_a_deal), FEWEST_DEALS)]
        for size in (each for each in _SIZES[1:] if info.deals in _SIZES):
            if info.deals >= _ENOUGH_TO_SCREEN:
                excess = self._excess(results.cells[0])
                for number in info.valued:
                    if not _is_in_doubt(excess.get(self._cards[number - 1].name, Estimate(0))):
                        info.settled_at.setdefault(number, info.deals)
            suspects = len(info.valued_from(info.deals))
            cost = (size - info.deals) * (2 + suspects + suspects // CARDS_A_PART) * info.rotations
            if not suspects or driver.games_spent + cost > last:
                break
            results = yield [size]
        return results.cells[0]

    def _wrong(self, cell: CellResult) -> dict[str, float]:
        """By card, how far out of line it is. Below 0, it is too weak."""
        edited = {self._names[key] for key in self.edits.keys() & self._names.keys()}
        # An edit that is already made costs nothing to put right, so that needs less proof.
        found = {
            name: excess.value or 0
            for name, excess in self._excess(cell).items()
            if abs(excess.value or 0)
            > CHOICE_LINE + (1 if name in edited else Z) * (excess.error or 0)
        }
        first = {*edited, *self._named, *(self._cards[n - 1].name for n in cell.info.dearest)}
        grave = {
            name: size
            for name, size in found.items()
            if size > 0 or size < -FAR_TOO_DEAR or name in first
        }
        if self._mends_every_dud is None:
            self._mends_every_dud = not grave
        return found if self._mends_every_dud else grave

    def _set(self, tunable: CardNumber, value: int) -> None:
        kept = {key: each for key, each in self.edits.items() if key not in tunable.keys}
        self.edits = kept | tunable.edits(value)

    def _step_back_from_traps(self, wrong: dict[str, float]) -> None:
        """A card that was too strong, and that nobody now takes, goes back a step for good."""
        for key, tunable in self._tunables.items():
            now, name = self.edits.get(key, tunable.today), self._names[key]
            if now != tunable.today and wrong.get(name, 0) < 0 and name in self._weakened:
                low, high = sorted((now, tunable.today))
                if values := [v for v in tunable.values if low <= v <= high and v != now]:
                    self._tunables[key] = tunable = replace(tunable, values=values)
                    self._set(tunable, tunable.nearest(now))

    def _end_trials(self, cell: CellResult | None) -> None:
        """Each step is undone, unless the player has now caught up and finds no flaw in it."""
        for search in self._on_trial:
            if not cell or search.overshoots(cell):
                self._set(search.tunable, search.today)
                self._given_up.add(search.card.name)
        self._on_trial = []

    def _mend(
        self, driver: Driver, cell: CellResult, wrong: dict[str, float], games: int, most: float
    ) -> None:
        def urgency(name: str) -> float:
            return wrong[name] if wrong[name] > 0 else -wrong[name] / 2

        worst = max(map(urgency, wrong))
        names = [name for name in wrong if urgency(name) >= _NEAR_THE_WORST * worst]
        searches = searches_for(self._plan, cell, [*self._tunables.values()], names, self.edits)
        a_deal = sum(each.games_a_deal for each in searches) * SEARCH_ROUNDS * cell.info.rotations
        try_values(driver, self._trials, searches, max(min(games // (a_deal or 1), _MOST_TRIED), 1))
        self._given_up |= {*names}
        for search in sorted(searches, key=lambda each: -urgency(each.card.name)):
            name, tunable = search.card.name, self._tunables[search.tunable.keys[0]]
            deck = self._plan.setups[0].cards.edited(self.edits)
            is_stuck = wrong[name] > 0 and search.best == search.today
            assert isinstance(search, ChoiceSearch)
            value = in_order(tunable, deck).nearest(
                search.past_its_aim if is_stuck else search.best
            )
            has_room = len(self.edits.keys() | {*tunable.keys}) <= most
            if value != search.today and has_room and search.helps:
                self._on_trial += [search] * is_stuck
                if wrong[name] > 0 and search.today == tunable.today:
                    self._weakened.add(name)
                self._given_up.discard(name)
                self._set(tunable, value)

    def mend(
        self,
        driver: Driver,
        forced: dict[str, int],
        games: int,
        most_edits: float,
        keep: Callable[[MemoryStore], None],
    ) -> None:
        """From the edits that the designer's bounds force, within so many games."""
        self.edits, last, decks = dict(forced), driver.games_spent + games, []
        for number in range(_ROUNDS):
            share = (last - driver.games_spent) // max(_USUAL_ROUNDS - number, 2)
            self._trials.move_to(before := dict(self.edits))
            plan = self._trials.scratch_plan([Trial(1, self.edits, valued=self._valued)])
            if share * _FOR_WEIGHING < _SIZES[0] * plan.games_a_deal and number:
                self._end_trials(None)
                return
            keep(store := MemoryStore(plan.manifest))
            rule = self._weighing(driver, plan, int(share * _FOR_WEIGHING))
            cell = driver.run_until(plan, store, rule, f"Weighing the cards, round {number + 1}")
            left = [unfairness(cell, peers, CHOICE) for peers in self._peers]
            doubt = Z * math.hypot(*(each.error or 0 for each in left))
            self._end_trials(cell)
            if self.edits != before:
                continue
            decks.append((sum(each.value or 0 for each in left), doubt, before))
            self._step_back_from_traps(wrong := self._wrong(cell))
            if wrong and self.edits == before and number < _ROUNDS - 1:
                self._mend(driver, cell, wrong, int(share * (1 - _FOR_WEIGHING)), most_edits)
            if self.edits == before and not wrong.keys() - self._given_up:
                break
        # One mend may have undone another, so it goes back if an earlier deck was clearly better.
        best, latest = min(decks, key=lambda deck: deck[0]), decks[-1]
        self.edits = best[2] if latest[0] - best[0] > math.hypot(best[1], latest[1]) else latest[2]
