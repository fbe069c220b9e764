"""What a 3 Seeds strategy may know.

Hidden: Harvest cards that it has not looked at, others' Events and seeds in hand, and the order of
every deck but for the seeds that it put back on its own. Plots are counted from 0.
"""

from balance.games.three_seeds.scoring import set_gain, total_score
from balance.games.three_seeds.state import SEED_TYPE_COUNT, Kind, Phase, Rules, Table
from balance.kit import NO_CARD, BaseMove, BaseView, Pile, Row, SmallSet

UNSEEN = -1


class View(BaseView[Rules, Table]):
    @property
    def phase(self) -> int:
        """The `Phase` of the turn."""
        return self._table.phase

    @property
    def plots(self) -> int:
        """How many crops are in play, each on a plot with a Harvest card."""
        return self._rules.plots

    @property
    def points(self) -> Row[int]:
        """Points by seat, without set bonuses."""
        return self._table.points

    @property
    def hand(self) -> Pile:
        """The seeds that you have drawn and not placed."""
        return self._table.areas[self.seat].hand

    @property
    def events(self) -> Pile:
        """Your Events."""
        return self._table.events[self.seat]

    @property
    def placements(self) -> int:
        """Seeds that you may still place this turn, with an Extra Seed that is paid for."""
        table = self._table
        return (table.placements + (table.phase == Phase.EXTRA_SEED)) * (table.active == self.seat)

    @property
    def has_placed(self) -> bool:
        """Whether a seed has been placed or moved this turn."""
        return self._table.has_placed

    @property
    def may_move_seed(self) -> bool:
        """Whether you began this turn with no seeds, and have yet to move one."""
        return self._table.may_move and self._table.active == self.seat

    @property
    def crops_left(self) -> int:
        """Cards in the Crop deck."""
        return len(self._table.crop_deck)

    @property
    def next_crop_ends_game(self) -> bool:
        """Whether the game ends as soon as one more crop is scored."""
        return len(self._table.crop_deck) <= int(self._rules.ends_on_last_draw)

    @property
    def harvest_discards(self) -> Pile:
        """The face-up Harvest cards."""
        return self._table.harvest_discards

    @property
    def event_discards(self) -> Pile:
        """The face-up Events."""
        return self._table.event_discards

    @property
    def idle_turns(self) -> int:
        """Turns begun since a seed was placed or moved or a crop scored. Two rounds is a stall."""
        return self._table.turns - self._table.last_progress

    @property
    def turns_since_scoring(self) -> int:
        """Turns begun since a crop was scored."""
        return self._table.turns - self._table.last_scored

    def score(self, seat: int) -> int:
        """A seat's points and set bonuses, were the game to end now."""
        return total_score(self._rules, self._table, seat)

    def completed(self, seat: int) -> Pile:
        """The crops that a seat has set aside."""
        return self._table.areas[seat].completed

    def set_gain(self, seat: int, card: int) -> int:
        """What a crop would add to a seat's set bonuses."""
        return set_gain(self._rules, self._table, seat, card)

    def event_count(self, seat: int) -> int:
        """How many Events a seat holds."""
        return len(self._table.events[seat])

    def seeds_left(self, seat: int) -> int:
        """How many of a seat's seeds are in its deck or hand."""
        return len(self._table.areas[seat].deck) + len(self._table.areas[seat].hand)

    def seed_put_back(self, depth: int) -> int:
        """The seed this far below the top of your deck if you put it there, else 0."""
        area = self._table.areas[self.seat]
        return area.deck[len(area.deck) - 1 - depth] if 0 <= depth < area.put_back else NO_CARD

    def in_hand(self, seed_type: int) -> int:
        """How many seeds of a type you have drawn and not placed."""
        return self.hand.count_with(self._rules.seed_type, seed_type)

    def fitting(self, plot: int) -> int:
        """How many of the seeds in your hand a crop has room for."""
        fitting = 0
        for seed_type in range(SEED_TYPE_COUNT):
            fitting += min(self.in_hand(seed_type), self.open_slots(plot, seed_type))
        return fitting

    def owner(self, plot: int) -> int:
        """The seat in whose area a plot lies."""
        return self._rules.owner[plot]

    def is_mine(self, plot: int) -> bool:
        """Whether a plot lies in your area."""
        return self._rules.owner[plot] == self.seat

    def crop(self, plot: int) -> int:
        """The Crop card on a plot, or 0 while it waits to be replaced."""
        return self._table.crops[plot].card

    def missing(self, plot: int) -> int:
        """Seeds that a crop still needs; 0 once it is full or harvested early."""
        return self._table.crops[plot].missing

    def open_slots(self, plot: int, seed_type: int) -> int:
        """Seeds of one type that a crop still needs."""
        return self._table.crops[plot].open_slots[seed_type]

    def seeds(self, plot: int, seat: int) -> int:
        """How many seeds a seat has on a crop. Wild Seeds belong to nobody."""
        return len(self._table.crops[plot].seeds[seat])

    def all_seeds(self, plot: int) -> int:
        """How many seeds the players have on a crop between them."""
        count = 0
        for seeds in self._table.crops[plot].seeds:
            count += len(seeds)
        return count

    def seeds_of_type(self, plot: int, seat: int, seed_type: int) -> int:
        """How many seeds of one type a seat has on a crop."""
        return self._table.crops[plot].seeds[seat].count_with(self._rules.seed_type, seed_type)

    def crop_events(self, plot: int) -> Pile:
        """The Wild Seeds and typed bonuses on a crop."""
        return self._table.crops[plot].events

    def harvest_events(self, plot: int) -> Pile:
        """The Harvest Bonuses on a Harvest card."""
        return self._table.harvests[plot].events

    def seed_bonus(self, plot: int, seed_type: int) -> int:
        """What typed bonuses add to each seed of one type on a crop."""
        return self._table.crops[plot].bonus[seed_type]

    def harvest_bonus(self, plot: int) -> int:
        """What Harvest Bonuses add to every seed on a plot."""
        return self._table.harvests[plot].bonus

    def seen_on(self, plot: int, seat: int) -> int:
        """The turn on which a seat last saw the Harvest card now on a plot, or 0."""
        return self._table.harvests[plot].seen_on[seat]

    def has_seen(self, plot: int) -> bool:
        """Whether you have seen the Harvest card now on a plot."""
        return self._table.harvests[plot].seen_on[self.seat] > 0

    def harvest(self, plot: int) -> int:
        """The number on a plot's Harvest card, or `UNSEEN`."""
        value = self._rules.value[self._table.harvests[plot].card]
        return value if self.has_seen(plot) else UNSEEN

    def expected_harvest(self, plot: int, ignored: SmallSet | int = 0) -> float:
        """The number on a Harvest card if you have seen it, else the mean of those it could be.

        `ignored` is a set of plots whose cards count as unseen.
        """
        if self.has_seen(plot) and plot not in SmallSet(ignored):
            return float(self.harvest(plot))
        return self._mean_unseen(self._table.harvests[plot].batch, SmallSet(ignored))

    def expected_draw(self, ignored: SmallSet | int = 0) -> float:
        """The mean of the next Harvest card to be drawn, or of the discards if the deck is out."""
        table = self._table
        if len(table.harvest_deck) or len(table.harvest_discards) == 0:
            return self._mean_unseen(table.harvest_batch, SmallSet(ignored))
        return table.harvest_discards.total(self._rules.value) / len(table.harvest_discards)

    def is_like_a_draw(self, plot: int) -> bool:
        """Whether a plot's Harvest card came from the present deck, and that deck is not out."""
        table = self._table
        return (table.harvests[plot].batch == table.harvest_batch) & (len(table.harvest_deck) > 0)

    def _mean_unseen(self, batch: int, ignored: SmallSet) -> float:
        """Which cards of a batch are unaccounted for follows from the face-up discards."""
        table, values, total, count = self._table, self._rules.value, 0, 0
        if batch == table.harvest_batch:
            total, count = table.harvest_deck.total(values), len(table.harvest_deck)
        for plot, harvest in enumerate(table.harvests):
            is_unseen = not self.has_seen(plot) or plot in ignored
            counts = is_unseen and harvest.batch == batch and harvest.card != NO_CARD
            total, count = total + values[harvest.card] * counts, count + counts
        return total / max(count, 1)


class Move(BaseMove[Rules, Table]):
    @property
    def plot(self) -> int:
        """The plot that it is aimed at, or -1. In a Crop Swap, yours."""
        return self.target - 1

    @property
    def other_plot(self) -> int:
        """The second plot of a swap, or the one that a moved seed leaves."""
        return self.amount - 1

    @property
    def other_card(self) -> int:
        """The second Event of a combo, or the seed that a Wild Seed is played as."""
        return self.amount

    @property
    def seed_type(self) -> int:
        """The `Seed` type of the slot that a placed, moved or Wild Seed fills."""
        return self._rules.seed_type[self.amount if self.kind == Kind.PLAY_WILD else self.card]

    @property
    def effect(self) -> int:
        """The `Effect` of its card, if that is an Event."""
        return self._rules.effect[self.card]

    @property
    def is_combo(self) -> bool:
        """Whether it discards two Events for an Extra Seed or a Crop Swap."""
        return (self.kind == Kind.COMBO_EXTRA_SEED) | (self.kind == Kind.COMBO_CROP_SWAP)
