"""What a Growing Season strategy may know: all but the order of decks and others' draft hands.

Seats, plots and stores count from 0. Card values are in `view.rules`.
"""

from balance.games.growing_season import side_decks
from balance.games.growing_season.facts import Facts
from balance.games.growing_season.farm import harvest_pay, plot_of, printed_harvest
from balance.games.growing_season.offers import blind_price, price_at, price_of
from balance.games.growing_season.state import (
    SQUARE_COINS,
    Effect,
    Growth,
    Installed,
    Kind,
    Plot,
    Rules,
    Square,
    Table,
)
from balance.kit import BaseMove, BaseView, Pile, Row, SmallSet


class View(BaseView[Facts, Table]):
    @property
    def phase(self) -> int:
        """The `Phase` of the turn."""
        return self._table.phase

    @property
    def hand(self) -> Pile:
        """The unused cards of the player to move."""
        return self._table.hand

    @property
    def waters_left(self) -> int:
        """Waterings left on the cards already played this turn."""
        return self._table.waters_left

    @property
    def harvests_left(self) -> int:
        """Harvests left on the cards already played this turn."""
        return self._table.harvests_left

    @property
    def my_coins(self) -> int:
        """Your coins that are not on the board."""
        return self.coins(self.seat)

    @property
    def empty_plots(self) -> int:
        """How many of your plots have no crop."""
        return len(self._table.farms[self.seat].plots.of_kind(Growth.EMPTY))

    @property
    def thirsty_plots(self) -> SmallSet:
        """Your plots whose crop is not ripe yet."""
        return self._table.farms[self.seat].plots.of_kind(Growth.THIRSTY)

    @property
    def ripe_plots(self) -> SmallSet:
        """Your plots whose crop can be harvested."""
        return self._table.farms[self.seat].plots.of_kind(Growth.RIPE)

    @property
    def next_square(self) -> int:
        """The kind of `Square` that you would invest on next."""
        if self.squares_left(self.seat) == 0:
            return int(Square.WHITE)
        return self._rules.board[self.seat][self._table.farms[self.seat].filled]

    @property
    def draft_hand(self) -> Pile:
        """The upgrades that you are drafting from."""
        return self._table.draft_hands[self.seat]

    @property
    def blacksmith(self) -> Pile:
        """The tools on sale."""
        return self._table.blacksmith

    @property
    def upgrade_display(self) -> Row[int]:
        """The upgrades on offer, from the left, with 0 for a gap."""
        return self._table.upgrade_display

    @property
    def crop_discards(self) -> Pile:
        """The common pile of discarded crops."""
        return self._table.crop_discards

    @property
    def side_discards(self) -> Pile:
        """The mine cards or fish seen since their deck was last shuffled."""
        return self._table.side_discards

    @property
    def expected_find(self) -> float:
        """What the next mine card pays on average, given those already seen."""
        return side_decks.expected_find(self._rules, self._table)

    @property
    def catch(self) -> Pile:
        """The fish caught so far on this trip."""
        return self._table.catch

    @property
    def line(self) -> float:
        """The fishing value left on this trip."""
        return self._table.line / 2

    @property
    def at_stake(self) -> int:
        """The coins that would escape if the next fish were too big."""
        return side_decks.at_stake(self._rules, self._table)

    @property
    def natsume_left(self) -> int:
        """The advances that NATSUME still needs, in the solo game."""
        return self._rules.natsume_squares - self._rules.natsume_start - self._table.advances

    def expected_cast(self, stake: float) -> float:
        """What another fish adds on average, given those seen, if a bust costs `stake`."""
        return side_decks.expected_cast(self._rules, self._table, stake)

    def coins(self, seat: int) -> int:
        """A seat's coins that are not on the board."""
        return self._table.farms[seat].coins

    def squares_left(self, seat: int) -> int:
        """The squares that a seat has yet to fill."""
        return self._rules.squares[seat] - self._table.farms[seat].filled

    def coins_to_go(self, seat: int) -> int:
        """What a seat must still earn to fill its board; 0 or less if it can already."""
        return SQUARE_COINS * self.squares_left(seat) - self.coins(seat)

    def plot_count(self, seat: int) -> int:
        """How many plots a seat has."""
        return len(self._table.farms[seat].plots)

    def plot(self, seat: int, position: int) -> Plot:
        """One plot: its `crop`, how often that was `watered`, what it `needs`, its `upgrade`."""
        return self._table.farms[seat].plots.places[position]

    def upgrade_count(self, seat: int) -> int:
        """How many upgrades a seat has."""
        return len(self._table.farms[seat].upgrades)

    def cards_gained(self, seat: int) -> int:
        """How many tools and upgrades a seat has bought or taken so far."""
        table = self._table
        return int(table.tools_bought[seat] + table.tools_taken[seat] + table.upgrades_taken[seat])

    def upgrade(self, seat: int, position: int) -> Installed:
        """One upgrade on a farm: its `card`, the `crop` in it, an animal's `marker`."""
        return self._table.farms[seat].upgrades.places[position]

    def owned(self, seat: int, effect: int) -> int:
        """How many upgrades with an `Effect` a seat has."""
        return len(self._table.farms[seat].upgrades.of_kind(effect))

    def strength(self, seat: int, effect: int) -> float:
        """Their mean values added up: animals' coins a turn, Sprinklers' waterings, and so on."""
        total = 0.0
        for position in self._table.farms[seat].upgrades.of_kind(effect):
            total += self._rules.mean_value[self.upgrade(seat, position).card]
        return total

    def warehouse(self, seat: int) -> Pile:
        """The crops in a seat's Warehouse."""
        return self._table.farms[seat].warehouse

    def discards(self, seat: int) -> Pile:
        """A seat's discarded tools."""
        return self._table.farms[seat].discards

    def deck_size(self, seat: int) -> int:
        """The cards that a seat will draw before it next shuffles."""
        return len(self._table.farms[seat].deck)

    def deck_waters(self, seat: int) -> int:
        """The waterings on all 15 of a seat's cards."""
        return self._deck_total(seat, self._rules.waters)

    def deck_harvests(self, seat: int) -> int:
        """The harvests on all 15 of a seat's cards."""
        return self._deck_total(seat, self._rules.harvests)

    def _deck_total(self, seat: int, values: Row[int]) -> int:
        farm, is_moving = self._table.farms[seat], seat == self._table.seat
        return (
            farm.deck.total(values)
            + farm.discards.total(values)
            + self.hand.total(values) * is_moving
        )

    def store(self, store: int) -> Pile:
        """The crops on sale: store 0, or with 3-4 players the store of that seat."""
        return self._table.stores[store].display

    def store_deck_size(self, store: int) -> int:
        """The cards left in a store's deck."""
        return len(self._table.stores[store].deck)

    def price(self, card: int) -> int:
        """What a crop or a tool costs now, before any discount."""
        return price_of(self._rules, self._table, card)

    def price_at(self, card: int, store: int) -> int:
        """What a crop costs at a store, with any discount that is offered there."""
        return price_at(self._rules, self._table, card, store)

    @property
    def buyer(self) -> int:
        """In `Phase.HAGGLE`, the seat that is about to buy."""
        return self._table.buyer

    def payout(self, card: int) -> int:
        """A crop's gathering and harvest together, as printed."""
        return self._rules.to_gather[card][0] + printed_harvest(self._rules, self.seat, card)

    def harvest_pay(self, card: int, position: int) -> int:
        """What harvesting a crop from one of your plots pays, with its bonus and Fertiliser."""
        plot = self.plot(self.seat, position)
        return harvest_pay(self._rules, self._table, self.seat, card, plot)

    def fishing_value(self, card: int) -> float:
        """What a tool adds to a trip of yours."""
        return side_decks.fishing_value(self._rules, self._table.farms[self.seat], card) / 2


class Move(BaseMove[Rules, Table]):
    @property
    def plot(self) -> int:
        """The plot that it waters, harvests or plants on."""
        return self.target - 1

    @property
    def store(self) -> int:
        """The store that it buys from."""
        return self.target - 1

    @property
    def replaces(self) -> int:
        """The tool that a new one replaces, or the upgrade that a draft pick throws out."""
        return self.amount

    @property
    def cost(self) -> int:
        """The coins that it spends or invests."""
        if self.kind == Kind.BUY_CROP:
            return price_at(self._rules, self._table, self.card, self.store)
        if self.kind == Kind.BUY_TOOL:
            return price_of(self._rules, self._table, self.card)
        if self.kind == Kind.BUY_BLIND:
            return blind_price(self._rules, self._table)
        return SQUARE_COINS * (self.kind == Kind.INVEST)

    @property
    def plays_card(self) -> bool:
        """Whether this watering or harvest takes a new card from the hand."""
        if self.kind == Kind.WATER:
            return self._table.waters_left == 0
        return self.kind == Kind.HARVEST and self._table.harvests_left == 0

    @property
    def crops_lost(self) -> int:
        """How many crops go with the upgrade that this move gives up to Havoc."""
        if self.kind != Kind.GIVE_UP:
            return 0
        farm, effect = self._table.farms[self._table.seat], self._rules.effect[self.card]
        if effect == Effect.PLOT:
            return int(farm.plots[plot_of(farm, self.target - 1)].crop > 0)
        if effect == Effect.WAREHOUSE:
            return len(farm.warehouse) * (len(farm.upgrades.of_kind(effect)) == 1)
        return int(farm.upgrades[self.target - 1].crop > 0)
