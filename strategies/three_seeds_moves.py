"""How the expert of 3 Seeds rates each kind of move. Ending the turn rates 0."""

from three_seeds_worth import (
    SEED_TYPES,
    Notes,
    edge,
    finishable,
    harvest_value,
    outlook,
    prospect,
    safe_share,
    typed_edge,
    worth,
)

from balance.games.three_seeds import Effect, Kind, Move, Phase, View

NEVER = -1e9
FIRST = 1e6
"""Added to a move that must come before the turn's other moves."""
LAST = 1e-3
"""Scales a move that is better made once the seeds are down."""
PATIENT_ROUNDS = 3
"""After this many rounds with no crop scored, seeds move only towards completing one."""
FULL_HAND = 3
FULL_HAND_THRIFT = 0.5


def think(view: View, notes: Notes) -> None:
    """Works out, once, what several moves of this choice need."""
    if view.phase == Phase.DISCARD:
        return
    is_looking, spent = view.phase == Phase.LOOK_OR_SWAP, len(view.event_discards)
    now = view.turns, view.phase, spent
    if now != (notes.read_on_turn, notes.read_in_phase, notes.events_spent):
        notes.read_on_turn, notes.read_in_phase, notes.events_spent = now
        for plot in range(view.plots):
            notes.harvests[plot] = view.expected_harvest(plot, notes.forgotten)
            if not is_looking:
                notes.set_gains[plot] = view.set_gain(view.owner(plot), view.crop(plot))
    notes.finishable = finishable(view)
    if is_looking:
        for plot in range(view.plots):
            notes.ratings[plot] = _leverage(view, notes, plot)
    elif view.placements:
        for plot in range(view.plots):
            if view.fitting(plot):
                notes.ratings[plot] = _placing(view, notes, plot)


def rate(view: View, move: Move, notes: Notes) -> float:
    kind = move.kind
    if move.is_pass:
        return 0.0
    if kind == Kind.PLACE:
        bonus = view.seed_bonus(move.plot, move.seed_type)
        return notes.ratings[move.plot] + bonus + _urgency(view)
    if kind == Kind.LOOK:
        return _looking(view, notes, move.plot)
    if kind == Kind.SWAP_HARVESTS:
        return _swapping_harvests(view, notes, move.plot, move.other_plot)
    if kind == Kind.MOVE_SEED:
        return _moving(view, notes, move)
    if kind == Kind.SWAP_CROPS:
        return _swapping_crops(view, notes, move.plot, move.other_plot)
    if kind == Kind.DISCARD:
        return -_keeping(view, notes, move.card)
    if kind == Kind.PLAY_ON_PLOT or kind == Kind.PLAY_WILD:
        return LAST * _playing_on_plot(view, notes, move)
    return _buying_ability(view, notes, move)


def _is_stalling(view: View) -> bool:
    """Whether the game could stall before this player has another turn."""
    return view.idle_turns > view.players


def _urgency(view: View) -> float:
    return FIRST * _is_stalling(view)


def _looking(view: View, notes: Notes, plot: int) -> float:
    """The new card with most seeds riding on it."""
    if view.has_seen(plot) and plot not in notes.forgotten:
        return 0.0
    return notes.curiosity * (1 + 0.1 * abs(notes.ratings[plot]))


def _leverage(view: View, notes: Notes, plot: int) -> float:
    """What a point of Harvest value is worth on a plot, given what this turn could do there."""
    missing = view.missing(plot)
    if plot in notes.finishable:
        return edge(view, notes, plot) + min(missing, len(view.hand))
    return safe_share(notes, missing) * edge(view, notes, plot)


def _swapping_harvests(view: View, notes: Notes, one: int, other: int) -> float:
    rise = harvest_value(view, notes, other) - harvest_value(view, notes, one)
    if rise == 0:
        # A look, however idle, at least gives nothing away.
        return -LAST
    return rise * (notes.ratings[one] - notes.ratings[other])


def _placing(view: View, notes: Notes, plot: int) -> float:
    seen, missing = prospect(view, notes, plot, plot), view.missing(plot)
    now = worth(view, notes, seen, 0, missing)
    gain = worth(view, notes, seen, 1, missing - 1) - now
    if missing > 1 and plot in notes.finishable:
        seeds = min(missing, len(view.hand))
        gain = max(gain, (worth(view, notes, seen, seeds, 0) - now) / seeds)
    return notes.eagerness + gain


def _moving(view: View, notes: Notes, move: Move) -> float:
    missing, left_missing = view.missing(move.plot), view.missing(move.other_plot)
    onto = prospect(view, notes, move.plot, move.plot)
    off = prospect(view, notes, move.other_plot, move.other_plot)
    gain = worth(view, notes, onto, 1, missing - 1) - worth(view, notes, onto, 0, missing)
    gain += worth(view, notes, off, -1, left_missing + 1)
    gain -= worth(view, notes, off, 0, left_missing)
    if _is_stalling(view) or view.turns_since_scoring > PATIENT_ROUNDS * view.players:
        # Moves towards fuller crops cannot go round in circles.
        return FIRST + gain if missing <= left_missing else NEVER
    return gain


def _swapping_crops(view: View, notes: Notes, mine: int, theirs: int) -> float:
    gain = 0.0
    for crop, plot in ((mine, theirs), (theirs, mine)):
        gain += outlook(view, notes, crop, plot)
        gain -= outlook(view, notes, crop, crop)
    return gain


def _keeping(view: View, notes: Notes, event: int) -> float:
    """What an Event is worth unplayed: less when the next would force a discard."""
    is_modest = view.rules.effect[event] <= Effect.NEW_HARVEST
    value = notes.thrift if is_modest else notes.reserve
    if view.rules.effect[event] == Effect.CROP_SWAP:
        value = notes.swap_reserve
    is_cheap = (len(view.events) >= FULL_HAND) | view.next_crop_ends_game
    return value * FULL_HAND_THRIFT if is_cheap else value


def _playing_on_plot(view: View, notes: Notes, move: Move) -> float:
    plot, effect, missing = move.plot, move.effect, view.missing(move.plot)
    if effect == Effect.WILD_SEED or effect == Effect.EARLY_HARVEST:
        if effect == Effect.WILD_SEED and not (plot in notes.finishable or _is_stalling(view)):
            return NEVER
        seen = prospect(view, notes, plot, plot)
        gain = worth(view, notes, seen, 0, 0) - worth(view, notes, seen, 0, missing)
        return gain - _keeping(view, notes, move.card) + _urgency(view)
    if missing:
        # Played on a finished crop, these cannot be turned against their player.
        return NEVER
    if effect == Effect.NEW_HARVEST:
        rise = view.expected_draw(notes.forgotten) - notes.harvests[plot]
        gain = rise * edge(view, notes, plot)
    elif effect == Effect.HARVEST_BONUS:
        gain = view.rules.amount[move.card] * edge(view, notes, plot)
    else:
        gain = view.rules.amount[move.card] * typed_edge(view, notes, plot, effect)
    return gain if view.next_crop_ends_game else gain - _keeping(view, notes, move.card)


def _buying_ability(view: View, notes: Notes, move: Move) -> float:
    """A Crop Swap comes before the seeds, which may finish the crop taken; an Extra Seed after."""
    swaps = move.kind == Kind.COMBO_CROP_SWAP if move.is_combo else move.effect == Effect.CROP_SWAP
    if view.has_placed if swaps else view.placements > 0:
        return NEVER
    price = _keeping(view, notes, move.card)
    if move.is_combo:
        if not _spares_the_best(view, notes, move):
            return NEVER
        price += _keeping(view, notes, move.other_card)
    if not swaps:
        return _best_placement(view, notes) - price
    gain = _best_crop_swap(view, notes) - price
    return 2 * FIRST + gain if gain > 0 else NEVER


def _spares_the_best(view: View, notes: Notes, combo: Move) -> bool:
    """Of a full hand's three pairs, only the cheapest is worth weighing."""
    best, spared = view.events[0], -combo.card - combo.other_card
    for event in view.events:
        spared += event
        if _keeping(view, notes, event) > _keeping(view, notes, best):
            best = event
    return len(view.events) < FULL_HAND or spared == best


def _best_crop_swap(view: View, notes: Notes) -> float:
    """Only one that this turn can cash in, since an opponent could swap back."""
    best = NEVER
    for plot in range(view.plots):
        if view.missing(plot) and plot in notes.finishable:
            for other in range(view.plots):
                if view.is_mine(plot) != view.is_mine(other) and view.missing(other):
                    best = max(best, _swapping_crops(view, notes, plot, other))
    return best


def _best_placement(view: View, notes: Notes) -> float:
    best = NEVER
    for plot in range(view.plots):
        if view.fitting(plot):
            placing = _placing(view, notes, plot)
            for seed_type in range(SEED_TYPES):
                if view.in_hand(seed_type) and view.open_slots(plot, seed_type):
                    best = max(best, placing + view.seed_bonus(plot, seed_type))
    return best
