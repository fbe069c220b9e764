"""What a game of Farmers is made of."""

from enum import IntEnum

from balance.kit import (
    CARD_ROWS,
    MAX_DEALT,
    MAX_PILE,
    MAX_SEATS,
    PASS,
    BaseRules,
    BaseTable,
    Record,
    counted_pile,
    field,
    grouped_pile,
    listing,
    matching_pile,
    metric,
    pile,
    row,
)

MAX_HAND = MAX_DEALT
MAX_FARM = 500
# Room for a card given at setup, and in a hand for the turn's two draws.
FARM_ROOM = MAX_FARM + 2
_HAND_ROOM = MAX_HAND + 3
DECK = 0
"""The one source of chance."""


class Phase(IntEnum):
    FARM = 1
    IMPROVEMENT = 2
    PLANT = 3
    SETBACK = 4
    MARKET = 5
    OVERHEAD = 6
    END = 7
    # Two steps inside the Setback phase.
    DESTROY_MORE = 8
    SHED = 9


class Kind(IntEnum):
    """A move has the number of its phase."""

    SKIP = PASS
    BUY = Phase.FARM
    IMPROVE = Phase.IMPROVEMENT
    PLANT = Phase.PLANT
    SETBACK = Phase.SETBACK
    MARKET = Phase.MARKET
    OVERHEAD = Phase.OVERHEAD
    DISCARD = Phase.END
    DESTROY = Phase.DESTROY_MORE
    SHED = Phase.SHED


class Ending(IntEnum):
    AT_ONCE = 0
    END_OF_TURN = 1
    END_OF_ROUND = 2


class Event(IntEnum):
    IS_DEALT = 0
    DRAWS = 1
    BUYS = 2
    PLACES = 3
    PLAYS = 4
    EARNS_OWN = 5
    EARNS_OTHERS = 6
    PAYS = 7
    LOSES = 8
    DISCARDS = 9
    SHEDS = 10
    HOLDS = 11
    HOLDS_DEAD = 12


class Rules(BaseRules):
    target_points = field(int)
    start_points = row(int, MAX_SEATS)
    start_hand = field(int)
    hand_limit = field(int)
    farm_size = field(int)
    extra_card_cost = field(int)
    ending = field(int)
    debt = field(bool)
    keep_excess = field(bool)
    replace_resource = field(bool)
    cheapest_resource = field(int)

    phase = row(int, CARD_ROWS)
    """The phase in which each card is played."""
    cost = row(int, CARD_ROWS)
    points = row(int, CARD_ROWS)
    count = row(int, CARD_ROWS)
    hits = row(row(bool, CARD_ROWS), CARD_ROWS)
    """`hits[card][permanent]`: whether a card targets that Permanent."""
    hit_by = row(listing(CARD_ROWS), CARD_ROWS)
    """The cards that target each Permanent."""


class Farm(Record):
    resources = matching_pile(FARM_ROOM)
    improvements = matching_pile(FARM_ROOM)


class Table(BaseTable):
    phase = field(int)
    active = field(int)
    """Whose turn it is. `seat` differs while an opponent discards down."""
    setback = field(int)
    to_destroy = field(int)
    points = row(int, MAX_SEATS)
    own_market_income = metric("Points from one's own Markets", "income")
    other_market_income = metric("Points from opponents' Markets", "income")
    hands = row(grouped_pile(_HAND_ROOM), MAX_SEATS)
    deck = pile(MAX_PILE)
    discards = counted_pile(MAX_PILE)
    farms = row(Farm, MAX_SEATS)


def matches(farm: Farm, card: int) -> int:
    """How many Permanents on a farm a card targets."""
    return farm.resources.matches(card) + farm.improvements.matches(card)


def amount_for(rules: Rules, table: Table, card: int, seat: int) -> int:
    """What a Market pays a seat, or an Overhead charges it, as printed."""
    return rules.points[card] * matches(table.farms[seat], card)


def can_afford(table: Table, seat: int, cost: int) -> bool:
    """What is free can be had even in debt."""
    return cost <= max(table.points[seat], 0)
