"""What a game of Farmers is made of."""

from enum import IntEnum

from balance import kit

MAX_HAND = kit.MAX_DEALT
MAX_FARM = 500
# Room for a card given at setup, and in a hand for the turn's two draws.
FARM_ROOM = MAX_FARM + 2
HAND_ROOM = MAX_HAND + 3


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

    SKIP = kit.PASS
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


EACH_TURN = kit.FIRST_TRIGGER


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


class Rules(kit.BaseRules):
    target_points: int
    start_hand: int
    hand_limit: int
    farm_size: int
    extra_card_cost: int
    debt: bool
    replace_resource: bool
    points: kit.Row[int]
    effects: kit.CardEffects
    """Those come from the settings and the sheet, and `prepare` works out the rest."""

    start_points = kit.row(int, kit.MAX_SEATS)
    ending = kit.field(int)
    keep_excess = kit.field(bool)
    cheapest_resource = cheapest_income = kit.field(int)
    """The least cost of a Resource; of that, or a card that gains points."""
    phase = cost = count = kit.by_card(int)
    """`phase` is the one in which each card is played."""
    hits = kit.by_card(kit.by_card(bool))
    """`hits[card][permanent]`: whether a card targets that Permanent."""
    hit_by = kit.by_card(kit.listing(kit.CARD_ROWS))
    """The cards that target each Permanent."""
    points_for = kit.by_card(kit.row(int, 2))
    """A card's `points` as they apply to its player, and to an opponent."""
    aimless = kit.by_card(bool)
    """Whether a Setback has only its effect, and so needs no target."""


class Farm(kit.Player):
    resources = improvements = kit.matching_pile(FARM_ROOM, seen_by=kit.EVERYONE)


class Table(kit.Table):
    phase = kit.field(int)
    points = kit.row(int, kit.MAX_SEATS)
    own_market_income = kit.metric("Points from one's own Markets", "income")
    other_market_income = kit.metric("Points from opponents' Markets", "income")
    hands = kit.seats(kit.grouped_pile(HAND_ROOM, seen_by=kit.OWNER))
    deck = kit.deck()
    discards = kit.counted_pile(seen_by=kit.EVERYONE)
    resolving = kit.slot(seen_by=kit.EVERYONE)
    """A card stays out of the discards during its own effects, so that it cannot recover itself."""
    farms = kit.seats(Farm)


def place_of(rules: Rules, farm: Farm, card: int) -> kit.CardPile:
    return farm.resources if rules.phase[card] == Phase.PLANT else farm.improvements


def matches(farm: Farm, card: int) -> int:
    """How many Permanents on a farm a card targets."""
    return farm.resources.matches(card) + farm.improvements.matches(card)


def amount_for(rules: Rules, table: Table, card: int, seat: int, is_opponent: bool) -> int:
    """What a Market pays a seat, or an Overhead charges it, as printed."""
    return rules.points_for[card][is_opponent] * matches(table.farms[seat], card)


def is_protected(rules: Rules, farm: Farm, card: int) -> bool:
    """From Setbacks and stealing."""
    if not kit.rarely(rules.effects.count):
        return False
    for guards in (farm.resources, farm.improvements):
        for guard in guards:
            if rules.effects.covers(guard, Does.PROTECT, card):
                return True
    return False


def can_afford(table: Table, seat: int, cost: int) -> bool:
    """What is free can be had even in debt."""
    return cost <= max(table.points[seat], 0)
