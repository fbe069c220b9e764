"""How the expert of 3 Seeds rates each kind of move. Ending the turn rates 0."""

from three_seeds_worth import (
    SEED_TYPES,
    Weights,
    can_finish,
    edge,
    harvest_value,
    outlook,
    prospect,
    safe_share,
    typed_edge,
    worth,
)

from balance.games.three_seeds import Effect, Kind, Move, View

NEVER = -1e9
FIRST = 1e6
"""Added to a move that must come before the turn's other moves."""
LAST = 1e-3
"""Scales a move that is better made once the seeds are down."""
PATIENT_ROUNDS = 3
"""After this many rounds with no crop scored, seeds move only towards completing one."""
FULL_HAND = 3
FULL_HAND_THRIFT = 0.5


def rate(view: View, move: Move, weights: Weights, forgotten: int) -> float:
    kind = move.kind
    if move.is_pass:
        return 0.0
    if kind == Kind.PLACE:
        return _placing(view, weights, move.plot, move.seed_type, forgotten) + _urgency(view)
    if kind == Kind.LOOK:
        return _looking(view, weights, move.plot, forgotten)
    if kind == Kind.SWAP_HARVESTS:
        return _swapping_harvests(view, weights, move.plot, move.other_plot, forgotten)
    if kind == Kind.MOVE_SEED:
        return _moving(view, weights, move, forgotten)
    if kind == Kind.SWAP_CROPS:
        return _swapping_crops(view, weights, move.plot, move.other_plot, forgotten)
    if kind == Kind.DISCARD:
        return -_keeping(view, weights, move.card)
    if kind == Kind.PLAY_ON_PLOT or kind == Kind.PLAY_WILD:
        return LAST * _playing_on_plot(view, weights, move, forgotten)
    return _buying_ability(view, weights, move, forgotten)


def _is_stalling(view: View) -> bool:
    """Whether the game could stall before this player has another turn."""
    return view.idle_turns > view.players


def _urgency(view: View) -> float:
    return FIRST * _is_stalling(view)


def _looking(view: View, weights: Weights, plot: int, forgotten: int) -> float:
    """The new card with most seeds riding on it."""
    if view.has_seen(plot) and not forgotten >> plot & 1:
        return 0.0
    return weights.curiosity * (1 + 0.1 * abs(_leverage(view, weights, plot)))


def _leverage(view: View, weights: Weights, plot: int) -> float:
    """What a point of Harvest value is worth on a plot, given what this turn could do there."""
    missing = view.missing(plot)
    if can_finish(view, plot):
        return edge(view, weights, plot) + min(missing, len(view.hand))
    return safe_share(weights, missing) * edge(view, weights, plot)


def _swapping_harvests(view: View, weights: Weights, one: int, other: int, forgotten: int) -> float:
    rise = harvest_value(view, other, forgotten) - harvest_value(view, one, forgotten)
    if rise == 0:
        # A look, however idle, at least gives nothing away.
        return -LAST
    return rise * (_leverage(view, weights, one) - _leverage(view, weights, other))


def _placing(view: View, weights: Weights, plot: int, seed_type: int, forgotten: int) -> float:
    seen, missing = prospect(view, weights, plot, plot, forgotten), view.missing(plot)
    now = worth(view, weights, seen, 0, missing)
    gain = worth(view, weights, seen, 1, missing - 1) - now
    if missing > 1 and can_finish(view, plot):
        seeds = min(missing, len(view.hand))
        gain = max(gain, (worth(view, weights, seen, seeds, 0) - now) / seeds)
    return weights.eagerness + gain + view.seed_bonus(plot, seed_type)


def _moving(view: View, weights: Weights, move: Move, forgotten: int) -> float:
    missing, left_missing = view.missing(move.plot), view.missing(move.other_plot)
    onto = prospect(view, weights, move.plot, move.plot, forgotten)
    off = prospect(view, weights, move.other_plot, move.other_plot, forgotten)
    gain = worth(view, weights, onto, 1, missing - 1) - worth(view, weights, onto, 0, missing)
    gain += worth(view, weights, off, -1, left_missing + 1)
    gain -= worth(view, weights, off, 0, left_missing)
    if _is_stalling(view) or view.turns_since_scoring > PATIENT_ROUNDS * view.players:
        # Moves towards fuller crops cannot go round in circles.
        return FIRST + gain if missing <= left_missing else NEVER
    return gain


def _swapping_crops(view: View, weights: Weights, mine: int, theirs: int, forgotten: int) -> float:
    gain = 0.0
    for crop, plot in ((mine, theirs), (theirs, mine)):
        gain += outlook(view, weights, crop, plot, forgotten)
        gain -= outlook(view, weights, crop, crop, forgotten)
    return gain


def _keeping(view: View, weights: Weights, event: int) -> float:
    """What an Event is worth unplayed: less when the next would force a discard."""
    is_modest = view.rules.effect[event] <= Effect.NEW_HARVEST
    value = weights.thrift if is_modest else weights.reserve
    if view.rules.effect[event] == Effect.CROP_SWAP:
        value = weights.swap_reserve
    is_cheap = (len(view.events) >= FULL_HAND) | view.next_crop_ends_game
    return value * FULL_HAND_THRIFT if is_cheap else value


def _playing_on_plot(view: View, weights: Weights, move: Move, forgotten: int) -> float:
    plot, effect, missing = move.plot, move.effect, view.missing(move.plot)
    if effect == Effect.WILD_SEED or effect == Effect.EARLY_HARVEST:
        if effect == Effect.WILD_SEED and not (can_finish(view, plot) or _is_stalling(view)):
            return NEVER
        seen = prospect(view, weights, plot, plot, forgotten)
        gain = worth(view, weights, seen, 0, 0) - worth(view, weights, seen, 0, missing)
        return gain - _keeping(view, weights, move.card) + _urgency(view)
    if missing:
        # Played on a finished crop, these cannot be turned against their player.
        return NEVER
    if effect == Effect.NEW_HARVEST:
        rise = view.expected_draw(forgotten) - view.expected_harvest(plot, forgotten)
        gain = rise * edge(view, weights, plot)
    elif effect == Effect.HARVEST_BONUS:
        gain = view.rules.amount[move.card] * edge(view, weights, plot)
    else:
        gain = view.rules.amount[move.card] * typed_edge(view, weights, plot, effect)
    return gain if view.next_crop_ends_game else gain - _keeping(view, weights, move.card)


def _buying_ability(view: View, weights: Weights, move: Move, forgotten: int) -> float:
    """A Crop Swap comes before the seeds, which may finish the crop taken; an Extra Seed after."""
    swaps = move.kind == Kind.COMBO_CROP_SWAP if move.is_combo else move.effect == Effect.CROP_SWAP
    if view.has_placed if swaps else view.placements > 0:
        return NEVER
    price = _keeping(view, weights, move.card)
    if move.is_combo:
        if not _spares_the_best(view, weights, move):
            return NEVER
        price += _keeping(view, weights, move.other_card)
    if not swaps:
        return _best_placement(view, weights, forgotten) - price
    gain = _best_crop_swap(view, weights, forgotten) - price
    return 2 * FIRST + gain if gain > 0 else NEVER


def _spares_the_best(view: View, weights: Weights, combo: Move) -> bool:
    """Of a full hand's three pairs, only the cheapest is worth weighing."""
    best, spared = view.events[0], -combo.card - combo.other_card
    for event in view.events:
        spared += event
        if _keeping(view, weights, event) > _keeping(view, weights, best):
            best = event
    return len(view.events) < FULL_HAND or spared == best


def _best_crop_swap(view: View, weights: Weights, forgotten: int) -> float:
    """Only one that this turn can cash in, since an opponent could swap back."""
    best = NEVER
    for plot in range(view.plots):
        if view.missing(plot) and can_finish(view, plot):
            for other in range(view.plots):
                if view.is_mine(plot) != view.is_mine(other) and view.missing(other):
                    best = max(best, _swapping_crops(view, weights, plot, other, forgotten))
    return best


def _best_placement(view: View, weights: Weights, forgotten: int) -> float:
    best = NEVER
    for seed_type in range(SEED_TYPES):
        if view.in_hand(seed_type):
            for plot in range(view.plots):
                if view.open_slots(plot, seed_type):
                    best = max(best, _placing(view, weights, plot, seed_type, forgotten))
    return best
