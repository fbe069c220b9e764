"""What a game of Farmers is made of."""

from enum import IntEnum

from balance.kit import (
    CARD_ROWS,
    FIRST_TRIGGER,
    MAX_DEALT,
    MAX_PILE,
    MAX_SEATS,
    PASS,
    BaseRules,
    BaseTable,
    CardEffects,
    CardSlot,
    Pending,
    Record,
    Seen,
    counted_pile,
    field,
    grouped_pile,
    listing,
    matching_pile,
    metric,
    pile,
    rarely,
    row,
)

MAX_HAND = MAX_DEALT
MAX_FARM = 500
# Room for a card given at setup, and in a hand for the turn's two draws.
FARM_ROOM = MAX_FARM + 2
HAND_ROOM = MAX_HAND + 3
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
    # The choices that effects lead to.
    STEAL = 10
    RECOVER = 11
    GIVE_UP = 12


class Kind(IntEnum):
    """A move has the number of its phase, but that a card is given up by `DISCARD`."""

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
    STEAL = Phase.STEAL
    RECOVER = Phase.RECOVER


class Does(IntEnum):
    """The verbs of the `effect` column."""

    DRAW = 1
    GAIN = 2
    STEAL = 3
    DISCARD = 4
    RECOVER = 5
    PROTECT = 6


EACH_TURN = FIRST_TRIGGER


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
    GAINS = 13
    STEALS = 14
    RECOVERS = 15
    DRAWS_FOR = 16
    FORCES = 17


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
    cheapest_income = field(int)
    """The least cost of a Resource, or of a card that gains points."""

    phase = row(int, CARD_ROWS)
    """The phase in which each card is played."""
    cost = row(int, CARD_ROWS)
    points = row(int, CARD_ROWS)
    count = row(int, CARD_ROWS)
    hits = row(row(bool, CARD_ROWS), CARD_ROWS)
    """`hits[card][permanent]`: whether a card targets that Permanent."""
    hit_by = row(listing(CARD_ROWS), CARD_ROWS)
    """The cards that target each Permanent."""
    points_for = row(row(int, 2), CARD_ROWS)
    """A card's `points` as they apply to its player, and to an opponent."""
    aimless = row(bool, CARD_ROWS)
    """Whether a Setback has only its effect, and so needs no target."""
    effects = field(CardEffects)


class Farm(Record):
    resources = matching_pile(FARM_ROOM)
    improvements = matching_pile(FARM_ROOM)


class Table(BaseTable):
    phase = field(int)
    active = field(int)
    """Whose turn it is. `seat` differs while an opponent discards."""
    setback = field(int)
    to_destroy = field(int)
    points = row(int, MAX_SEATS)
    own_market_income = metric("Points from one's own Markets", "income")
    other_market_income = metric("Points from opponents' Markets", "income")
    hands = row(grouped_pile(HAND_ROOM), MAX_SEATS)
    deck = pile(MAX_PILE)
    discards = counted_pile(MAX_PILE)
    farms = row(Farm, MAX_SEATS)
    pending = field(Pending)
    resume = field(int)
    """The phase that effects have interrupted, or 0 at the start of a turn."""
    resolving = field(CardSlot)
    """A card that is discarded once its effects are over."""
    to_give_up = field(int)
    seen = field(Seen)
    """Recovered cards."""


def matches(farm: Farm, card: int) -> int:
    """How many Permanents on a farm a card targets."""
    return farm.resources.matches(card) + farm.improvements.matches(card)


def amount_for(rules: Rules, table: Table, card: int, seat: int, is_opponent: bool) -> int:
    """What a Market pays a seat, or an Overhead charges it, as printed."""
    return rules.points_for[card][is_opponent] * matches(table.farms[seat], card)


def is_protected(rules: Rules, farm: Farm, card: int) -> bool:
    """From Setbacks and stealing."""
    if not rarely(rules.effects.count):
        return False
    for guards in (farm.resources, farm.improvements):
        for guard in guards:
            if rules.effects.covers(guard, Does.PROTECT, card):
                return True
    return False


def can_afford(table: Table, seat: int, cost: int) -> bool:
    """What is free can be had even in debt."""
    return cost <= max(table.points[seat], 0)
