"""What a game of Growing Season is made of."""

from enum import IntEnum
from typing import Any

from balance import kit
from balance.kit import (
    CARD_ROWS,
    PASS,
    BaseRules,
    CardSlot,
    Record,
    Seen,
    Small,
    field,
    listing,
    metric,
    pile,
    row,
    tableau,
)

MAX_PLAYERS = 4
DECK_SIZE = 15
HAND_SIZE = 5
STARTER_PLOTS = 3
SQUARE_COINS = 10
DISPLAY_SIZE = 3
"""Tools at the blacksmith, and upgrades on offer."""
SHARED_STORE_SIZE = 5
DRAFT_HAND = 6
BANDS = 3
"""Plots and the Pickler tell crops apart by level: up to 3, 4, and 5 or more."""

# What the sheets may hold. Piles have room for that, the starter wheat and one gift.
MAX_CROPS = 300
MAX_TOOLS = 200
MAX_UPGRADES = 45
MAX_SIDE_CARDS = 100
MAX_EVENTS = 50
MAX_LEVEL = 20
MAX_TRACK = 12
MAX_SQUARES = 100
_CROP_ROOM = MAX_CROPS + MAX_PLAYERS + 1
_UPGRADE_ROOM = MAX_UPGRADES + 1


class Source(IntEnum):
    """Sources of chance. The last two are the first of one for each seat."""

    CROPS = 0
    MINE = 1
    FISH = 2
    TOOLS = 3
    UPGRADES = 4
    SHORT_DECK = 5
    PLAYER_DECK = 8
    STORE_DECK = 16


class Effect(IntEnum):
    """What a farm upgrade does."""

    ANIMAL = 1
    PLOT = 2
    SPRINKLER = 3
    HARVESTER = 4
    FERTILISER = 5
    FODDER = 6
    PET = 7
    PICKLER = 8
    ASSORTED_SEEDS = 9
    EQUIPMENT = 10
    SEED_MAKER = 11
    WAREHOUSE = 12


class Mishap(IntEnum):
    """What an event card of the solo game does."""

    ADVANCE = 1
    PRICE_RISE = 2
    THEFT = 3
    HAVOC = 4
    PESTICIDES = 5


class Growth(IntEnum):
    EMPTY = 0
    THIRSTY = 1
    RIPE = 2


class Square(IntEnum):
    WHITE = 0
    BARN = 1
    BLUE = 2


class Phase(IntEnum):
    DRAFT = 0
    SOW = 1
    """The Seed Maker plants."""
    TEND = 2
    PRESERVE = 3
    """The turn's harvest may go into the Pickler or the Seed Maker."""
    SPARE_CARDS = 4
    BUY = 5
    RESTOCK = 6
    # Choices that interrupt a phase.
    PLACE = 7
    FISH = 8
    REFRESH = 9
    BARN = 10
    BLUE_SQUARE = 11
    HAVOC = 12
    HAGGLE = 13
    """Before a player buys, each opponent may offer a discount."""


class Kind(IntEnum):
    DONE = PASS
    WATER = 1
    HARVEST = 2
    UNPACK = 3
    PICKLE = 4
    SAVE_SEED = 5
    MINE = 6
    FISH = 7
    CAST_AGAIN = 8
    DISCARD = 9
    REFRESH = 10
    CLEAR = 11
    BUY_CROP = 12
    BUY_BLIND = 13
    REPLANT = 14
    PLANT = 15
    STOCK = 16
    BUY_TOOL = 17
    INVEST = 18
    TAKE_UPGRADE = 19
    TAKE_TOOL = 20
    DRAFT = 21
    GIVE_UP = 22
    DISCOUNT = 23


class Event(IntEnum):
    """What is logged. The solo game's event cards are `Mishap`s."""

    SHOWN = 0
    DRAWS = 1
    ANIMAL_PAYS = 2
    PICKLER_PAYS = 3
    WATERS = 4
    GATHERS = 5
    HARVESTS = 6
    PICKLES = 7
    SAVES_SEED = 8
    MINES = 9
    PET_FINDS = 10
    CATCHES = 11
    BUSTS = 12
    LANDS = 13
    CLEARS = 14
    BUYS_CROP = 15
    BUYS_BLIND = 16
    SELLS = 17
    PLANTS = 18
    STOCKS = 19
    BUYS_TOOL = 20
    TAKES_TOOL = 21
    INVESTS = 22
    TAKES_UPGRADE = 23
    DRAFTS = 24
    STRIKES = 25
    MISSES = 26
    LOSES = 27
    ADVANCES = 28
    REMOVES = 29
    RUNS_OUT = 30
    OFFERS = 31


class Rules(BaseRules):
    fishing = field(bool)
    bust_loses_all = field(bool)
    draft = field(bool)
    ends_at_once = field(bool)
    haggling: bool
    start_coins = row(int, MAX_PLAYERS)
    start_wheat = row(int, MAX_PLAYERS)
    squares = row(int, MAX_PLAYERS)
    """How many squares each seat must fill."""
    board = row(row(int, MAX_SQUARES), MAX_PLAYERS)
    """Each seat's `Square`s."""
    stores = field(int)
    store_size = field(int)
    warehouse_size = field(int)
    blind_price = field(int)
    blind_limit = field(int)
    solo_crops = field(int)
    natsume_start = field(int)
    natsume_squares = field(int)
    natsume_every = field(int)
    empty_deck_loses = field(bool)

    # The cards in play, one item a copy.
    wheat = field(int)
    crops = listing(MAX_CROPS)
    starter_deck = listing(DECK_SIZE)
    tools = listing(MAX_TOOLS)
    upgrades = listing(MAX_UPGRADES)
    side_cards = listing(MAX_SIDE_CARDS)
    """The mine, or the fish."""
    events = listing(MAX_EVENTS)

    # By card.
    price = row(int, CARD_ROWS)
    pays = row(int, CARD_ROWS)
    """A crop's harvest, a mine card or a fish."""
    level = row(int, CARD_ROWS)
    band = row(int, CARD_ROWS)
    gathering = row(row(int, MAX_LEVEL + 1), CARD_ROWS)
    """`gathering[crop][n]` is paid on the nth watering."""
    waters = row(int, CARD_ROWS)
    harvests = row(int, CARD_ROWS)
    symbols = row(int, CARD_ROWS)
    """The fish symbols on a tool or a fish, in halves."""
    effect = row(int, CARD_ROWS)
    values = row(row(int, MAX_TRACK), CARD_ROWS)
    """An upgrade's `values` column: an animal's track, coins by band, or one amount."""
    track_length = row(int, CARD_ROWS)
    mishap = row(int, CARD_ROWS)


class Plot(Record):
    crop = field(CardSlot)
    watered = field(Small)
    needs = field(Small)
    """Waterings until its crop is ripe."""
    upgrade = field(Small)
    """The upgrade that this plot is, or 0 for a starter plot."""


class Installed(Record):
    """An upgrade on a farm."""

    card = field(CardSlot)
    crop = field(CardSlot)
    """What a Pickler or a Seed Maker holds."""
    marker = field(Small)
    """The square of an animal's track that pays next."""
    ready = field(bool)
    """Whether a Seed Maker's crop has waited since an earlier turn."""


class Farm(Record):
    coins = field(int)
    filled = field(int)
    """Squares of the board that hold their coins."""
    deck = pile(DECK_SIZE)
    discards = pile(DECK_SIZE)
    plots = tableau(Plot, STARTER_PLOTS + _UPGRADE_ROOM, kinds=len(Growth))
    upgrades = tableau(Installed, _UPGRADE_ROOM, kinds=max(Effect) + 1)
    warehouse = pile(_CROP_ROOM)

    def has(self, effect: int) -> bool:
        return bool(self.upgrades.of_kind(effect))


class Store(Record):
    marked = discount = field(int)
    """The crop that is marked down for this turn, and by how much."""
    display = pile(SHARED_STORE_SIZE)
    deck = pile(_CROP_ROOM + MAX_EVENTS)


class Table(kit.Table):
    phase = field(int)
    hand = pile(HAND_SIZE)
    waters_left = field(int)
    harvests_left = field(int)
    """What remains on the cards played so far, the latest being `can` and `sickle`."""
    can = field(int)
    sickle = field(int)
    unpackable = field(int)
    """How many crops, from the bottom of the Warehouse, were there before this turn."""
    line = field(int)
    """Fishing value left on this trip, in halves."""
    free_tools = field(int)
    """How many cards on top of the discard pile came from this blue square."""
    blind_buys = field(int)
    to_place = field(CardSlot)
    advances = field(int)
    price_rise = field(int)
    buyer = field(int)
    """Whose turn it is, while their opponents haggle."""

    harvest_income = metric("Coins from harvests, with plot bonuses and Fertiliser", "income")
    gathering_income = metric("Coins gathered while watering", "income")
    animal_income = metric("Coins from animals, with Quality Fodder", "income")
    mine_income = metric("Coins from the mine, with the Dog/Cat's", "income")
    fishing_income = metric("Coins from fishing, with the Dog/Cat's", "income")
    pickler_income = metric("Coins from the Pickler", "income")
    sales_income = metric("Coins that opponents paid at one's store", "income")
    mine_trips = metric("Mine cards turned over, with the Dog/Cat's")
    mine_luck = metric("Mine income minus the average of the cards then left", fractional=True)
    fishing_trips = metric("Fishing trips, and fish that the Dog/Cat turned over")
    fishing_luck = metric("Fishing income minus what each cast could expect", fractional=True)
    crops_bought = metric("Crops bought, with Assorted Seeds")
    tools_bought = metric("Tools paid for")
    tools_taken = metric("Tools taken free on blue squares")
    upgrades_taken = metric("Upgrades taken on barn squares or drafted")
    crop_spending = metric("Coins spent on crops")
    tool_spending = metric("Coins spent on tools")
    coins_stolen = metric("Coins lost to Theft")
    discounts_offered = metric("Crops marked down for an opponent", only_with="haggling")
    discounts_taken = metric("Crops bought at a discount", only_with="haggling")

    blacksmith = pile(DISPLAY_SIZE)
    upgrade_display = row(CardSlot, DISPLAY_SIZE)
    upgrade_deck = pile(MAX_UPGRADES)
    draft_hands = row(pile(DRAFT_HAND), MAX_PLAYERS)
    draft_seen = field(Seen)
    draft_discards = pile(MAX_UPGRADES)
    side_deck = pile(MAX_SIDE_CARDS)
    side_discards = pile(MAX_SIDE_CARDS)
    catch = pile(MAX_SIDE_CARDS)
    tool_deck = pile(MAX_TOOLS)
    basket = pile(_CROP_ROOM)
    """Crops harvested this turn."""
    crop_discards = pile(_CROP_ROOM)
    left_out = pile(_CROP_ROOM)
    set_aside = pile(MAX_EVENTS)
    box = pile(MAX_TOOLS + _UPGRADE_ROOM + MAX_EVENTS + MAX_PLAYERS + 1)
    """Cards that have left the game."""
    stores = row(Store, MAX_PLAYERS)
    farms = row(Farm, MAX_PLAYERS)


def ask(table: Table, phase: int, offer: Any) -> Any:
    """Put a phase's question to `table.seat`."""
    table.phase = phase
    return table.ask(offer)
