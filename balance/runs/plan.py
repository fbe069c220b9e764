"""A run's cells before they are played, and how many games each is to have."""

import json
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from balance.errors import BadInput
from balance.importers.sheets.readings import Reading
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.kit.tunable_columns import Price
from balance.players.learned.strategy import Learned
from balance.plurals import counted
from balance.runs.auctions import auctioned_groups
from balance.runs.cell_spec import CellSpec
from balance.runs.commands import command_named
from balance.runs.storage.blocks import most_games
from balance.runs.storage.manifest import Manifest
from balance.text import listed

LONG_RUN = 1_000_000
_WHEN_ASKED = {"ban": "banned", "removal": "removed"}


@dataclass
class Plan:
    manifest: Manifest
    cell_specs: list[CellSpec]
    game: Game
    setups: list[Setup[Any]]
    warnings: list[str] = field(default_factory=list)
    """Said before play, and again with the results."""
    notes: list[str] = field(default_factory=list)
    """Said only before play."""
    readings: list[Reading] = field(default_factory=list)
    counts_repeats: bool = False
    """Whether one game, played over and over, counts as often as it is played."""
    catches_up: bool = False
    """Whether a learned player that is out of date is to be trained a little first."""
    lender: "Plan | None" = None
    """For a trial of edits, the cells whose players it borrows, each in turn."""
    dealt_groups: set[str] = field(default_factory=set)
    """The groups of the cards that one setup was seen to deal."""

    @property
    def learners(self) -> list[Learned]:
        """Those who may need training first."""
        habits = (each.habit for cell_spec in self.cell_specs for each in cell_spec.lineup)
        found = {each.digest: each for each in habits if isinstance(each, Learned)}
        return [each for each in found.values() if self.catches_up or each.is_untaught]

    @property
    def games(self) -> int:
        """The most that it plays, experiments included."""
        return sum(map(most_games, self.manifest.cells))

    @property
    def games_a_deal(self) -> int:
        """What one deal in every cell takes."""
        return sum(most_games(cell, 1) for cell in self.manifest.cells)

    @property
    def announcement(self) -> str:
        cells = self.manifest.cells
        first = max(cells, key=lambda cell: len(cell.studied))
        bound = "up to " if self.manifest.precision or first.studied else ""
        text = f"Playing {bound}{counted(self.games, 'game')} of {self.game.title}"
        text += f" in {len(cells):,} cells" if len(cells) > 1 else ""
        if first.studied:
            ways = ["given", *["taken", "left"] * bool(first.picked)]
            ways += [word for each, word in _WHEN_ASKED.items() if each not in first.skipped]
            text += (
                f": {counted(len(first.studied), 'card')} {listed(ways)} on "
                f"{counted(first.experiment_deals, 'deal')}"
            )
        return f"{text}."

    def fit(self, budget: int) -> None:
        """Shrink every cell in proportion, if need be, to stay within a budget."""
        games, least = self.games, self.games_a_deal
        if budget < least:
            raise too_small(budget, "play one deal in every cell", least)
        for cell in self.manifest.cells if games > budget else ():
            # Each keeps its first deal, and a share of the rest.
            cell.deals, cell.experiment_deals = (
                deals and 1 + (deals - 1) * (budget - least) // (games - least)
                for deals in (cell.deals, cell.experiment_deals)
            )

    def resize(self, index: int, games: int) -> None:
        """Give one cell its own number of games."""
        cell = self.manifest.cells[index]
        cell.deals = -(-games // cell.rotations)
        cell.experiment_deals = cell.deals if cell.has_experiments else 0

    def value(self, index: int, numbers: Iterable[int]) -> None:
        """Have one cell hold these cards against their best alternatives."""
        cell, game = self.manifest.cells[index], self.manifest.game
        cell.valued, cell.dearest = sorted({*numbers}), []
        price = next((each for each in self.game.levers if each.direction < 0), Price("cost"))
        by_peers = defaultdict[str, dict[int, int]](dict)
        for card in self.setups[index].cards if cell.valued else ():
            if type(cost := price.value_of(card)) is int and cell.cards[card.number - 1].copies:
                by_peers[game.ranked_among.get(card.group, card.group)][card.number] = cost
        for costs in by_peers.values():
            if (most := max(costs.values())) > statistics.median(costs.values()):
                cell.dearest += [number for number, cost in costs.items() if cost == most]
        groups = auctioned_groups(self.cell_specs[index], self.setups[index]) if cell.valued else ()
        cell.auctioned = [n for n in cell.valued if cell.cards[n - 1].group in groups]

    def on_separate_deals(self) -> "Plan":
        """Give each cell deals of its own, so that their figures are independent."""
        for cell, cell_spec in zip(self.manifest.cells, list(self.cell_specs), strict=True):
            cell.seed_offset = cell.cell << 32
            self.cell_specs[cell.cell] = replace(cell_spec, seed=cell_spec.seed + cell.seed_offset)
        return self

    def mark_long_runs(self) -> None:
        """A run whose length is not known beforehand is never taken for a long one."""
        games: Counter[object] = Counter()
        is_open_ended = (
            self.manifest.precision or command_named(self.manifest.command).is_open_ended
        )
        for cell_spec, cell in zip(self.cell_specs, self.manifest.cells, strict=True):
            games[cell_spec.code] += 0 if is_open_ended else cell.deals * cell.rotations
        self.cell_specs = [
            replace(each, long_run=games[each.code] >= LONG_RUN) for each in self.cell_specs
        ]

    def without_extras(self) -> "Plan":
        """Skip card counts, scores by round and differences, for runs that only a search reads."""
        for cell in self.manifest.cells:
            cell.detail_deals, cell.reference_cell = 0, None
        return self


class TooSmall(BadInput):
    least = 0


def too_small(budget: int, purpose: str, least: int) -> TooSmall:
    refusal = TooSmall(
        f"A budget of {counted(budget, 'game')} is too small to {purpose}. Give at least {least:,}."
    )
    refusal.least = least
    return refusal


def cut_short(flag: str, budget: int, games: int) -> str:
    return (
        f"The budget of {counted(budget, 'game')} has no room for {flag}, so each cell plays "
        f"{games:,} at most."
    )


def with_handicap(game: Game, setup: Setup[Any], step: int) -> dict[str, object]:
    """The setting that changes seat 1's handicap by `step`."""
    assert game.handicap is not None
    first, *others = game.handicap.values(setup)
    return {game.handicap.setting: [first + step, *others]}


def add_price(plan: Plan, variant: str | None = None) -> None:
    """Plan paired runs with seat 1's handicap one higher and, where that is legal, one lower."""
    game = plan.game
    if game.handicap is None:
        raise BadInput(f"{game.title} declares no handicap, so nothing can be priced in one.")
    for cell, cell_spec, setup in zip(
        plan.manifest.cells, plan.cell_specs, plan.setups, strict=True
    ):
        if variant not in (None, cell.variant):
            continue
        cell.experiment_deals = cell.experiment_deals or cell.deals
        for step in (1, -1):
            changes = json.loads(cell_spec.settings) | with_handicap(game, setup, step)
            try:
                game.make_rules(game.make_setup(setup.lineup, changes, setup.cards))
            except BadInput:
                continue
            cell.handicap_steps.append(step)
