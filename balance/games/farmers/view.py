"""What a Farmers strategy may know. Other hands and the order of the deck are hidden."""

from balance.games.farmers.facts import Facts
from balance.games.farmers.room import fits
from balance.games.farmers.state import Ending, Kind, Phase, Rules, Table, amount_for, matches
from balance.kit import NO_CARD, BaseMove, BaseView, Pile, Row, opponent


def _most_for_others(rules: Rules, table: Table, card: int, seat: int) -> int:
    most = 0
    for nth in range(rules.players - 1):
        most = max(most, amount_for(rules, table, card, opponent(seat, nth), True))
    return most


class View(BaseView[Facts, Table]):
    @property
    def phase(self) -> int:
        """The `Phase` of the turn, which has the number of the `Kind` of move that it offers."""
        return self._table.phase

    @property
    def points(self) -> Row[int]:
        """Points, by seat."""
        return self._table.points

    @property
    def my_points(self) -> int:
        """Your points."""
        return self._table.points[self.seat]

    @property
    def best_other_points(self) -> int:
        """The most points that an opponent has."""
        most = self._table.points[opponent(self.seat, 0)]
        for nth in range(1, self.players - 1):
            most = max(most, self._table.points[opponent(self.seat, nth)])
        return most

    @property
    def hand(self) -> Pile:
        """Your cards."""
        return self._table.hands[self.seat]

    @property
    def discards(self) -> Pile:
        """The discard pile."""
        return self._table.discards

    @property
    def deck_size(self) -> int:
        """Cards left in the deck."""
        return len(self._table.deck)

    @property
    def ends_at_once(self) -> bool:
        """Whether a Market that takes anyone to the target ends the game there."""
        return self._rules.ending == Ending.AT_ONCE

    def discarded(self, card: int) -> int:
        """How many copies of a card are in the discard pile."""
        return self._table.discards.count(card)

    def hand_size(self, seat: int) -> int:
        """How many cards a seat holds."""
        return len(self._table.hands[seat])

    def resources(self, seat: int) -> Pile:
        """The Crops and Animals on a seat's farm."""
        return self._table.farms[seat].resources

    def improvements(self, seat: int) -> Pile:
        """The Improvements on a seat's farm."""
        return self._table.farms[seat].improvements

    def free_slots(self, seat: int) -> int:
        """A farm's unused slots, of whatever kind."""
        slots = self._rules.farm_size + self.improvements(seat).total(self._rules.count)
        return slots - len(self.resources(seat))

    def played_as(self, card: int) -> int:
        """The `Kind` of move that plays a card."""
        return self._rules.phase[card]

    def amount(self, card: int, seat: int) -> int:
        """What a Market of yours would pay a seat, or an Overhead charge it."""
        return amount_for(self._rules, self._table, card, seat, seat != self.seat)

    def most_for_others(self, card: int) -> int:
        """The most that a Market would pay an opponent, or an Overhead charge one."""
        return _most_for_others(self._rules, self._table, card, self.seat)

    def matches(self, card: int, seat: int) -> int:
        """How many cards on a seat's farm a card targets."""
        return matches(self._table.farms[seat], card)

    def targets(self, card: int, permanent: int) -> bool:
        """Whether a card targets that Crop, Animal or Improvement."""
        return self._rules.hits[card][permanent]

    def has_room(self, resource: int, improvement: int = NO_CARD) -> bool:
        """Whether your farm could take a Resource, after an Improvement if one is given."""
        return fits(self._rules, self._table.farms[self.seat], resource, improvement)

    def makes_room(self, improvement: int) -> bool:
        """Whether an Improvement makes room for a Resource in your hand that has none now."""
        if len(self.resources(self.seat)) >= self._rules.farm_size:
            for card in self._table.hands[self.seat].different_in(Phase.PLANT):
                if self.has_room(card, improvement) and not self.has_room(card):
                    return True
        return False


class Move(BaseMove[Rules, Table]):
    @property
    def cost(self) -> int:
        """Points that this move costs."""
        if self.kind == Kind.BUY:
            return self._rules.extra_card_cost
        return self._rules.cost[self.card] * (self.kind < Kind.DISCARD)

    @property
    def pays_me(self) -> int:
        """What this Market would pay you; 0 for any other move."""
        return self._mine() * (self.kind == Kind.MARKET)

    @property
    def pays_others(self) -> int:
        """The most that this Market would pay an opponent."""
        return self._others() * (self.kind == Kind.MARKET)

    @property
    def charges_me(self) -> int:
        """What this Overhead would charge you, as printed; 0 for any other move."""
        return self._mine() * (self.kind == Kind.OVERHEAD)

    @property
    def charges_others(self) -> int:
        """The most that this Overhead would charge an opponent, as printed."""
        return self._others() * (self.kind == Kind.OVERHEAD)

    @property
    def loses(self) -> int:
        """The card that is destroyed or stolen on the farm of `target`, or that a planting
        replaces."""
        return self.amount

    def _mine(self) -> int:
        return amount_for(self._rules, self._table, self.card, self._table.seat, False)

    def _others(self) -> int:
        return _most_for_others(self._rules, self._table, self.card, self._table.seat)
