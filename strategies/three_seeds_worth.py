"""What the expert of 3 Seeds thinks a plot is worth: its own points there, less its rivals'."""

from typing import NamedTuple

from balance.games.three_seeds import Effect, Seed, View
from balance.kit import Record, SmallSet, field, rarely, row

SEED_TYPES, PLOTS = len(Seed), 4
SAFE_LEAD = 6.0
NEVER = -1e9
FULL_HAND = 3
FULL_HAND_THRIFT = 0.5


class Reading(Record):
    """What it has worked out about one plot."""

    missing = fitting = own_seeds = set_gain = field(int)
    crop = crops_left = field(int)
    """What `set_gain` was worked out for."""
    edge = field(float)
    """What one more point of Harvest value is worth."""
    harvest = value = field(float)
    """The number likely on the Harvest card, without its bonuses and with them."""
    seeds = prize = field(float)
    """Those of its `Prospect`."""
    now = one_more = field(float)
    """Its worth as it stands, and with one more seed of one's own."""
    rating = field(float)
    """For the choice in hand: what a point of Harvest is worth here, or else a seed."""


class Notes(Record):
    """Its weights, in points unless they are shares, and what it has worked out with them."""

    eagerness = field(float)
    """For getting a seed out of the hand."""
    par = field(float)
    """What a seed would earn if it were free to go elsewhere."""
    rivalry = field(float)
    """How much each opponent's points count against one's own."""
    sets = field(float)
    """How much a point of set bonus counts."""
    event = field(float)
    """For earning an Event."""
    near = field(float)
    """The share of a crop's worth that is safe while one or two seeds are missing."""
    far = field(float)
    """The same, while more are missing. Anyone may yet swap its Harvest card."""
    tenure = field(float)
    """The share of a set bonus that the owner of an unfinished crop can count on."""
    curiosity = field(float)
    """For looking at a new Harvest card."""
    thrift = field(float)
    """For keeping a bonus or a New Harvest for later."""
    reserve = field(float)
    """For keeping any other Event."""
    finale = field(float)
    """For ending the game in the lead."""
    swap_reserve = field(float)
    """For keeping a Crop Swap, which does nothing for a turn's seeds while it is held."""

    forgotten = field(SmallSet)
    """The plots whose Harvest card was seen, and has slipped the mind."""
    finishable = field(SmallSet)
    """The plots whose crop the seeds and Events in hand could complete this turn."""
    plots = row(Reading, PLOTS)
    read_on_turn = read_in_phase = events_held = cards_known = field(int)
    """When it last looked the table over. Little else can change until one of these does."""
    extra_seeds = wild_seeds = best_event = field(int)
    may_buy_ability = is_stalling = is_final = field(bool)
    unseen_harvest = best_placement = best_crop_swap = field(float)


def safe_share(notes: Notes, missing: int) -> float:
    return 1.0 if missing == 0 else notes.near if missing <= 2 else notes.far


def typed_edge(view: View, notes: Notes, plot: int, seed_type: int) -> float:
    """What one more point is worth on the seeds of one type."""
    everyone = 0
    for seat in range(view.players):
        everyone += view.seeds_of_type(plot, seat, seed_type)
    mine = view.seeds_of_type(plot, view.seat, seed_type)
    return mine - notes.rivalry * (everyone - mine)


class Prospect(NamedTuple):
    """A crop, as it would pay on a given plot."""

    crop: int
    """The plot on which the crop now lies."""
    owner: int
    value: float
    seeds: float
    """The worth of the seeds on it."""
    prize: float
    """The worth of its set bonus."""


def prospect(view: View, notes: Notes, crop: int, plot: int) -> Prospect:
    owner, value = view.owner(plot), notes.plots[plot].value
    seeds = notes.plots[crop].edge * (value - notes.par)
    if len(view.crop_events(crop)):
        for seed_type in range(SEED_TYPES):
            seeds += view.seed_bonus(crop, seed_type) * typed_edge(view, notes, crop, seed_type)
    side = 1.0 if owner == view.seat else -notes.rivalry
    set_gain = notes.plots[plot].set_gain if crop == plot else view.set_gain(owner, view.crop(crop))
    return Prospect(crop, owner, value, seeds, side * notes.sets * set_gain)


def in_place(view: View, notes: Notes, plot: int) -> Prospect:
    """The prospect of a crop where it lies, from the notes."""
    reading = notes.plots[plot]
    return Prospect(plot, view.owner(plot), reading.value, reading.seeds, reading.prize)


def worth(view: View, notes: Notes, seen: Prospect, added: int, missing: int) -> float:
    """With `added` more seeds of one's own on the crop, and `missing` still to go."""
    share = safe_share(notes, missing)
    earns_event = (seen.owner != view.seat) & (notes.plots[seen.crop].own_seeds + added > 0)
    seeds = seen.seeds + added * (seen.value - notes.par) + notes.event * earns_event
    total = share * seeds + (notes.tenure + (1 - notes.tenure) * share) * seen.prize
    if rarely(notes.is_final) and missing == 0:
        total += notes.finale * max(-1.0, min(1.0, _final_lead(view, seen, added) / SAFE_LEAD))
    return total


def _final_lead(view: View, seen: Prospect, added: int) -> float:
    mine, best_other = 0.0, float("-inf")
    for seat in range(view.players):
        total = view.score(seat) + view.seeds(seen.crop, seat) * seen.value
        if seat == seen.owner:
            total += view.set_gain(seat, view.crop(seen.crop))
        if seat == view.seat:
            mine = total + added * seen.value
        else:
            best_other = max(best_other, total)
    return mine - best_other


def outlook(view: View, notes: Notes, crop: int, plot: int) -> float:
    """The worth of a crop on a plot, finished this turn if that is possible and wise."""
    seen, missing = prospect(view, notes, crop, plot), view.missing(crop)
    as_it_is = worth(view, notes, seen, 0, missing)
    if crop in notes.finishable:
        return max(as_it_is, worth(view, notes, seen, min(missing, len(view.hand)), 0))
    return as_it_is


def crop_swap_gain(view: View, notes: Notes, one: int, other: int) -> float:
    gain = 0.0
    for crop, plot in ((one, other), (other, one)):
        gain += outlook(view, notes, crop, plot)
        gain -= outlook(view, notes, crop, crop)
    return gain


def keeping(view: View, notes: Notes, event: int) -> float:
    """What an Event is worth unplayed: less when the next would force a discard."""
    is_modest = view.rules.effect[event] <= Effect.NEW_HARVEST
    value = notes.thrift if is_modest else notes.reserve
    if view.rules.effect[event] == Effect.CROP_SWAP:
        value = notes.swap_reserve
    is_cheap = (len(view.events) >= FULL_HAND) | view.next_crop_ends_game
    return value * FULL_HAND_THRIFT if is_cheap else value
