"""Constructed positions of Growing Season."""

import pytest
from support import Position

from balance.games.growing_season import GAME
from balance.games.growing_season import farm as farming
from balance.games.growing_season.state import Growth
from balance.games.growing_season.turn import buy_and_restock

CARDS = GAME.read_cards()


class Season(Position):
    """A game whose first seat has bare plots, no coins and its whole deck discarded."""

    def __init__(self, players=2, **changes):
        super().__init__("growing-season", players, changes, cards=CARDS)
        self.farm = self.table.farms[0]
        farming.uproot(self.farm, 0)
        self.farm.coins = 0

    def grow(self, position, crop, watered=0):
        farming.plant(self.rules, self.table, 0, self.card(crop), position - 1)
        plot = self.farm.plots[position - 1]
        plot.watered, plot.needs = watered, plot.needs - watered
        self.farm.plots.change_kind(position - 1, Growth.THIRSTY if plot.needs else Growth.RIPE)

    def own(self, *upgrades):
        for upgrade in upgrades:
            farming.install(self.rules, self.farm, self.card(upgrade))

    def offer(self, *upgrades):
        for slot, name in enumerate(upgrades):
            self.table.upgrade_display[slot] = self.card(name) if name else 0

    def begin(self, *hand):
        """Start a turn of the first seat, holding just these cards."""
        self.table.seat = 0
        self.farm.discards.clear()
        self.table.hand.clear()
        self.fill(self.farm.deck, *["Starter Can"] * 5)
        self.start_turn()
        self.fill(self.table.hand, *hand)

    def shop(self, coins, *discards, seat=0):
        """Go straight to a seat's buying phase."""
        self.table.seat, self.table.farms[seat].coins = seat, coins
        self.fill(self.table.farms[seat].discards, *discards)
        self.take_turn(buy_and_restock)

    def pass_turn(self):
        while self.table.in_turn and not self.table.end:
            self.play("pass")

    def offered(self, start):
        return {wording for wording in self.moves() if wording.startswith(start)}

    def standings(self):
        seats = range(self.rules.players)
        return [self.game.standing(self.rules, self.table, seat) for seat in seats]

    @property
    def crops(self):
        return [self.setup.cards[plot.crop].name if plot.crop else None for plot in self.farm.plots]

    @property
    def upgrades(self):
        return self.names(each.card for each in self.farm.upgrades if each.card)

    @property
    def on_offer(self):
        return [self.setup.cards[c].name if c else None for c in self.table.upgrade_display]


@pytest.fixture
def season():
    return Season
