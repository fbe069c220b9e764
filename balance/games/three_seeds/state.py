"""What a game of 3 Seeds is made of.

A plot is a place in a player's area that holds one crop and one Harvest card. Plots are numbered
from 0 round the table, and from 1 wherever people read them.
"""

from enum import IntEnum

from balance import kit
from balance.kit import (
    CARD_ROWS,
    PASS,
    BaseRules,
    CardSlot,
    Record,
    field,
    listing,
    metric,
    pile,
    row,
)

MAX_PLAYERS = 4
MAX_PLOTS = 4
SEED_TYPE_COUNT = 3
SEEDS_DRAWN = 3
SEEDS_A_TURN = 2
EVENT_LIMIT = 3
IDLE_ROUNDS = 2
"""Rounds without progress after which a game is stalled."""

MAX_DECK = 200
MAX_SEEDS = 30
MAX_CROP_TYPES = 50
# Room for a card given at setup.
_DECK_ROOM = MAX_DECK + 1


class Source(IntEnum):
    """The sources of chance. A seat's seed deck is `SEEDS + seat`."""

    CROPS = 0
    HARVESTS = 1
    EVENTS = 2
    SEEDS = 3


class Seed(IntEnum):
    TIME = 0
    MONEY = 1
    LABOR = 2


class Effect(IntEnum):
    """What an Event does. A typed bonus has the number of its `Seed`."""

    TIME_BONUS = Seed.TIME
    MONEY_BONUS = Seed.MONEY
    LABOR_BONUS = Seed.LABOR
    HARVEST_BONUS = 3
    NEW_HARVEST = 4
    EARLY_HARVEST = 5
    WILD_SEED = 6
    EXTRA_SEED = 7
    CROP_SWAP = 8


class Phase(IntEnum):
    LOOK_OR_SWAP = 0
    PLAY = 1
    # Extra Seed and Crop Swap are paid for first, by a card or a combo, and then aimed.
    EXTRA_SEED = 2
    CROP_SWAP = 3
    DISCARD = 4


class Kind(IntEnum):
    END_TURN = PASS
    LOOK = 1
    SWAP_HARVESTS = 2
    PLACE = 3
    MOVE_SEED = 4
    PLAY_ON_PLOT = 5
    """A bonus, New Harvest or Early Harvest."""
    PLAY_WILD = 6
    PLAY_ABILITY = 7
    """Extra Seed or Crop Swap."""
    COMBO_EXTRA_SEED = 8
    COMBO_CROP_SWAP = 9
    SWAP_CROPS = 10
    DISCARD = 11


class Note(IntEnum):
    """What is logged. The other games call this `Event`, which here is a kind of card."""

    GETS_CROP = 0
    GETS_HARVEST = 1
    IS_DEALT = 2
    DRAWS_SEED = 3
    LOOKS = 4
    SWAPS_HARVESTS = 5
    PLACES = 6
    MOVES_SEED = 7
    PLAYS_ON_PLOT = 8
    PLAYS_WILD = 9
    PLAYS_ABILITY = 10
    SPENDS = 11
    SWAPS_CROPS = 12
    REVEALS = 13
    SCORES = 14
    KEEPS_CROP = 15
    EARNS_EVENT = 16
    DISCARDS = 17
    STALLS = 18


class Rules(BaseRules):
    start_points = row(int, MAX_PLAYERS)
    start_events = row(int, MAX_PLAYERS)
    ends_on_last_draw = field(bool)
    must_place: bool
    wild_uses_placement: bool
    early_harvest_min_seeds: int

    plots = field(int)
    owner = row(int, MAX_PLOTS)
    plots_of = row(int, MAX_PLAYERS)
    """Each seat's plots, as `SmallSet` takes them."""
    first_plot = row(int, MAX_PLAYERS)
    crop_cards = listing(CARD_ROWS)
    harvest_cards = listing(CARD_ROWS)
    event_cards = listing(CARD_ROWS)
    seed_cards = listing(CARD_ROWS)
    seed_of_type = row(int, SEED_TYPE_COUNT)
    """A Seed card of each type, for a Wild Seed to be played as."""

    needs = row(row(int, SEED_TYPE_COUNT), CARD_ROWS)
    crop_type = row(int, CARD_ROWS)
    crop_bonus = row(int, CARD_ROWS)
    value = row(int, CARD_ROWS)
    """The number on a Harvest card."""
    effect = row(int, CARD_ROWS)
    amount = row(int, CARD_ROWS)
    """What a bonus Event adds."""
    seed_type = row(int, CARD_ROWS)


class Crop(Record):
    """A Crop card in play, and all that moves with it."""

    card = field(CardSlot)
    open_slots = row(int, SEED_TYPE_COUNT)
    bonus = row(int, SEED_TYPE_COUNT)
    seeds = row(pile(MAX_SEEDS), MAX_PLAYERS)
    events = pile(_DECK_ROOM)

    @property
    def missing(self) -> int:
        """Seeds to go. It is 0 once the crop is full or harvested early, and for an empty plot."""
        return (
            self.open_slots[Seed.TIME] + self.open_slots[Seed.MONEY] + self.open_slots[Seed.LABOR]
        )


class Harvest(Record):
    """A face-down Harvest card, and all that moves with it."""

    card = field(CardSlot)
    bonus = field(int)
    batch = field(int)
    """How many times the deck had been remade when this card was drawn."""
    seen_on = row(int, MAX_PLAYERS)
    """The turn on which each seat last saw it, or 0."""
    events = pile(_DECK_ROOM)


class Area(Record):
    """One player's seeds and completed crops."""

    hand = pile(SEEDS_DRAWN)
    deck = pile(MAX_SEEDS)
    put_back = field(int)
    """How many seeds on top of the deck its owner knows."""
    completed = pile(_DECK_ROOM)


class Table(kit.Table):
    phase = field(int)
    active = field(int)
    """Whose turn it is. `seat` differs while an opponent discards down."""
    placements = field(int)
    has_placed = field(bool)
    may_move = field(bool)
    last_progress = field(int)
    """The last turn on which a seed was placed or moved, or a crop scored."""
    last_scored = field(int)
    is_last_turn = field(bool)
    points = row(int, MAX_PLAYERS)

    own_crop_income = metric("Points from seeds on one's own crops", "income")
    other_crop_income = metric("Points from seeds on others' crops", "income")
    set_income = metric("Points from set bonuses", "income")
    crops_completed = metric("Crops completed in one's area")
    events_earned = metric("Events earned on others' crops")
    events_played = metric("Events played for their own effect")
    combos = metric("Pairs of Events discarded for a combo")
    looks = metric("Looks at a Harvest card")
    swaps = metric("Swaps of two Harvest cards")

    crops = row(Crop, MAX_PLOTS)
    harvests = row(Harvest, MAX_PLOTS)
    areas = row(Area, MAX_PLAYERS)
    events = row(pile(EVENT_LIMIT + 1), MAX_PLAYERS)
    crop_deck = pile(MAX_DECK)
    event_deck = pile(_DECK_ROOM)
    event_discards = pile(_DECK_ROOM)
    harvest_deck = pile(MAX_DECK)
    harvest_discards = pile(MAX_DECK)
    harvest_batch = field(int)
