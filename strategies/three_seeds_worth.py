"""What the expert of 3 Seeds thinks a plot is worth: its own points there, less its rivals'.

`forgotten` has bit `1 << plot` set for each Harvest card that was seen and has slipped the mind.
"""

from typing import NamedTuple

from balance.games.three_seeds import Effect, Seed, View

SEED_TYPES = len(Seed)
SAFE_LEAD = 6.0


class Weights(NamedTuple):
    """In points, unless they are shares. The defaults are for three and four players."""

    eagerness: float = 3.0
    """For getting a seed out of the hand."""
    par: float = 1.6
    """What a seed would earn if it were free to go elsewhere."""
    rivalry: float = 0.8
    """How much the opponents' points count against one's own, in all."""
    sets: float = 0.85
    """How much a point of set bonus counts."""
    event: float = 0.3
    """For earning an Event."""
    near: float = 0.7
    """The share of a crop's worth that is safe while one or two seeds are missing."""
    far: float = 0.58
    """The same, while more are missing. Anyone may yet swap its Harvest card."""
    tenure: float = 0.22
    """The share of a set bonus that the owner of an unfinished crop can count on."""
    curiosity: float = 1.6
    """For looking at a new Harvest card."""
    thrift: float = 2.1
    """For keeping a bonus or a New Harvest for later."""
    reserve: float = 4.3
    """For keeping any other Event."""
    finale: float = 11.0
    """For ending the game in the lead."""
    swap_reserve: float = 4.3
    """For keeping a Crop Swap, which does nothing for a turn's seeds while it is held."""


CROWD = Weights()
# From `balance tune`. With more players these lose clearly to the ones above.
DUEL = Weights(
    eagerness=2.09,
    par=-0.129,
    rivalry=0.863,
    sets=0.671,
    event=0.375,
    near=0.418,
    far=0.339,
    tenure=0.178,
    curiosity=0.95,
    thrift=1.24,
    reserve=14.5,
    finale=12.6,
)


def usual(view: View) -> Weights:
    return DUEL if view.players == 2 else CROWD


def rival_weight(view: View, weights: Weights) -> float:
    return weights.rivalry / (view.players - 1)


def safe_share(weights: Weights, missing: int) -> float:
    return 1.0 if missing == 0 else weights.near if missing <= 2 else weights.far


def harvest_value(view: View, plot: int, forgotten: int) -> float:
    return view.expected_harvest(plot, forgotten) + view.harvest_bonus(plot)


def edge(view: View, weights: Weights, plot: int) -> float:
    """What one more point of Harvest value is worth."""
    mine = view.seeds(plot, view.seat)
    return mine - rival_weight(view, weights) * (view.all_seeds(plot) - mine)


def typed_edge(view: View, weights: Weights, plot: int, seed_type: int) -> float:
    """The same, for the seeds of one type."""
    everyone = 0
    for seat in range(view.players):
        everyone += view.seeds_of_type(plot, seat, seed_type)
    mine = view.seeds_of_type(plot, view.seat, seed_type)
    return mine - rival_weight(view, weights) * (everyone - mine)


def can_finish(view: View, plot: int) -> bool:
    """Whether the seeds and Events in hand could complete a crop this turn."""
    placements, wild = view.placements, 0
    for event in view.events:
        placements += view.rules.effect[event] == Effect.EXTRA_SEED
        wild += view.rules.effect[event] == Effect.WILD_SEED
    from_hand = view.missing(plot) - wild
    if (view.missing(plot) if view.rules.wild_uses_placement else from_hand) > placements:
        return False
    return from_hand <= view.fitting(plot)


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


def prospect(view: View, weights: Weights, crop: int, plot: int, forgotten: int) -> Prospect:
    owner, value = view.owner(plot), harvest_value(view, plot, forgotten)
    seeds = edge(view, weights, crop) * (value - weights.par)
    if len(view.crop_events(crop)):
        for seed_type in range(SEED_TYPES):
            seeds += view.seed_bonus(crop, seed_type) * typed_edge(view, weights, crop, seed_type)
    side = 1.0 if owner == view.seat else -rival_weight(view, weights)
    prize = side * weights.sets * view.set_gain(owner, view.crop(crop))
    return Prospect(crop, owner, value, seeds, prize)


def worth(view: View, weights: Weights, seen: Prospect, added: int, missing: int) -> float:
    """With `added` more seeds of one's own on the crop, and `missing` still to go."""
    share = safe_share(weights, missing)
    earns_event = (seen.owner != view.seat) & (view.seeds(seen.crop, view.seat) + added > 0)
    seeds = seen.seeds + added * (seen.value - weights.par) + weights.event * earns_event
    total = share * seeds + (weights.tenure + (1 - weights.tenure) * share) * seen.prize
    if missing == 0 and view.next_crop_ends_game:
        total += weights.finale * max(-1.0, min(1.0, _final_lead(view, seen, added) / SAFE_LEAD))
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


def outlook(view: View, weights: Weights, crop: int, plot: int, forgotten: int) -> float:
    """The worth of a crop on a plot, finished this turn if that is possible and wise."""
    seen, missing = prospect(view, weights, crop, plot, forgotten), view.missing(crop)
    as_it_is = worth(view, weights, seen, 0, missing)
    if can_finish(view, crop):
        return max(as_it_is, worth(view, weights, seen, min(missing, len(view.hand)), 0))
    return as_it_is
