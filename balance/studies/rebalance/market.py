"""Mends cards that are bought or chosen, the worst first, with a player that learns each deck.

They are not evened out, since a bot takes the best on offer, and the average card is a poor buy.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from balance.runs.plan import Plan
from balance.runs.storage.memory_store import MemoryStore
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.standings import (
    CHOICE,
    CHOICE_LINE,
    FAR_TOO_DEAR,
    UNCLEAR,
    Peers,
    choice_excess,
    standing_of,
)
from balance.studies.common.card_numbers import CardNumber, in_order
from balance.studies.common.driver import Driver
from balance.studies.common.fair_values import SEARCH_ROUNDS, searches_for, try_values
from balance.studies.common.trials import Trial, Trials

ROUNDS = 6
_USUAL_ROUNDS, _FOR_MEASURING, _MOST_MEASURED, _MOST_TRIED = 4, 0.65, 8000, 2500
_NEAR_THE_WORST = 0.5
"""A lesser flaw waits for the next round, as mending the worst may mend it too."""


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
        cards = plan.manifest.cells[0].cards
        self._tunables = {each.keys[0]: each for each in tunables}
        self._names = {key: cards[e.cards[0].number - 1].name for key, e in self._tunables.items()}
        self._valued = sorted(n for each in peers for n in each.numbers(plan.manifest.cells[0]))
        self._mends_every_dud: bool | None = None
        self._given_up: set[str] = set()
        self._weakened: set[str] = set()
        self.edits: dict[str, int] = {}
        """As `--set` takes them."""

    def _wrong(self, cell: CellResult) -> dict[str, float]:
        """By card, how far out of line it is. Below 0, it is too weak."""
        found, edited = {}, {self._names[key] for key in self.edits.keys() & self._names.keys()}
        for peers in self._peers:
            cards = peers.measured(cell, CHOICE)
            words = standing_of(cell, cards, CHOICE).words if cards else {}
            for name, excess in choice_excess(cell, peers).items():
                # An edit that is already made costs nothing to put right, so it needs less proof.
                is_clear = words.get(name) != UNCLEAR or name in edited
                if abs(excess.value or 0) > CHOICE_LINE and is_clear:
                    found[name] = excess.value or 0
        found = {name: size for name, size in found.items() if name in self._names.values()}
        found = {name: size for name, size in found.items() if name not in self._given_up}
        grave = {
            name: size
            for name, size in found.items()
            if size > 0 or size < -FAR_TOO_DEAR or name in edited or name in self._named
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
                back = tunable.neighbour(now, 1 if now < tunable.today else -1)
                low, high = sorted((back, tunable.today))
                values = [value for value in tunable.values if low <= value <= high]
                self._tunables[key] = replace(tunable, values=values or tunable.values)
                self._set(tunable, back if values else now)
                del wrong[name]

    def _mend(
        self,
        driver: Driver,
        cell: CellResult,
        wrong: dict[str, float],
        games: int,
        most_edits: float,
    ) -> None:
        def urgency(name: str) -> float:
            return wrong[name] if wrong[name] > 0 else -wrong[name] / 2

        worst = max(map(urgency, wrong))
        names = [name for name in wrong if urgency(name) >= _NEAR_THE_WORST * worst]
        searches = searches_for(self._plan, cell, [*self._tunables.values()], names, self.edits)
        a_deal = sum(each.games_a_deal for each in searches) * SEARCH_ROUNDS * cell.info.rotations
        try_values(
            driver, self._trials, searches, max(min(games // max(a_deal, 1), _MOST_TRIED), 1)
        )
        for search in sorted(searches, key=lambda each: -urgency(each.card.name)):
            name, tunable = search.card.name, self._tunables[search.tunable.keys[0]]
            value = in_order(tunable, self._plan.setups[0].cards.edited(self.edits)).nearest(
                search.best
            )
            has_room = len(self.edits.keys() | {*tunable.keys}) <= most_edits
            if value == search.today or not has_room or not search.helps:
                self._given_up.add(name)
            else:
                self._weakened |= (
                    {name} if wrong[name] > 0 and search.today == tunable.today else set()
                )
                self._set(tunable, value)
        self._given_up |= {*names} - {each.card.name for each in searches}

    def mend(
        self,
        driver: Driver,
        forced: dict[str, int],
        games: int,
        most_edits: float,
        keep: Callable[[MemoryStore], None],
    ) -> None:
        """From the edits that the designer's bounds force, within so many games."""
        self.edits, last = dict(forced), driver.games_spent + games
        a_deal = self._trials.plan([Trial(1, valued=self._valued)]).games_a_deal
        for number in range(ROUNDS):
            share = (last - driver.games_spent) // max(_USUAL_ROUNDS - number, 2)
            deals = min(int(share * _FOR_MEASURING) // a_deal, _MOST_MEASURED)
            if deals < FEWEST_DEALS:
                return
            self._trials.move_to(self.edits)
            trial, before = Trial(deals, self.edits, valued=self._valued), dict(self.edits)
            ((cell,),) = self._trials.play(
                driver, [trial], f"Weighing the cards, round {number + 1}", keep
            )
            self._step_back_from_traps(wrong := self._wrong(cell))
            if wrong and self.edits == before and number < ROUNDS - 1:
                self._mend(driver, cell, wrong, int(share * (1 - _FOR_MEASURING)), most_edits)
            if self.edits == before and not wrong.keys() - self._given_up:
                return
