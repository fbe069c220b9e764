"""How the expert of 3 Seeds rates each kind of move. Ending the turn rates 0."""

from three_seeds_worth import (
    FULL_HAND,
    NEVER,
    Notes,
    crop_swap_gain,
    in_place,
    keeping,
    typed_edge,
    worth,
)

from balance.games.three_seeds import Effect, Kind, Move, View

FIRST = 1e6
"""Added to a move that must come before the turn's other moves."""
LAST = 1e-3
"""Scales a move that is better made once the seeds are down."""
PATIENT_ROUNDS = 3
"""After this many rounds with no crop scored, seeds move only towards completing one."""


def rate(view: View, move: Move, notes: Notes) -> float:
    kind = move.kind
    if kind == Kind.PLACE:
        bonus = view.seed_bonus(move.plot, move.seed_type)
        return notes.plots[move.plot].rating + bonus + FIRST * notes.is_stalling
    if kind == Kind.PLAY_WILD:
        is_due = move.plot in notes.finishable or notes.is_stalling
        return LAST * (_finishing(view, notes, move) if is_due else NEVER)
    if kind == Kind.PLAY_ON_PLOT:
        return LAST * _playing_on_plot(view, notes, move)
    if kind == Kind.SWAP_HARVESTS:
        return _swapping_harvests(notes, move.plot, move.other_plot)
    if kind == Kind.LOOK:
        return _looking(view, notes, move.plot)
    if move.is_pass:
        return 0.0
    if kind == Kind.MOVE_SEED:
        return _moving(view, notes, move)
    if kind == Kind.SWAP_CROPS:
        return crop_swap_gain(view, notes, move.plot, move.other_plot)
    if kind == Kind.DISCARD:
        return -keeping(view, notes, move.card)
    return _buying_ability(view, notes, move)


def _looking(view: View, notes: Notes, plot: int) -> float:
    """The new card with most seeds riding on it."""
    is_known = view.has_seen(plot) & (plot not in notes.forgotten)
    interest = notes.curiosity * (1 + 0.1 * abs(notes.plots[plot].rating))
    return 0.0 if is_known else interest


def _swapping_harvests(notes: Notes, plot: int, other_plot: int) -> float:
    one, other = notes.plots[plot], notes.plots[other_plot]
    rise = other.value - one.value
    gain = rise * (one.rating - other.rating)
    # A look, however idle, at least gives nothing away.
    return -LAST if rise == 0 else gain


def _moving(view: View, notes: Notes, move: Move) -> float:
    onto, off = notes.plots[move.plot], notes.plots[move.other_plot]
    gain = onto.one_more - onto.now
    gain += worth(view, notes, in_place(view, notes, move.other_plot), -1, off.missing + 1)
    gain -= off.now
    if notes.is_stalling or view.turns_since_scoring > PATIENT_ROUNDS * view.players:
        # Moves towards fuller crops cannot go round in circles.
        return FIRST + gain if onto.missing <= off.missing else NEVER
    return gain


def _finishing(view: View, notes: Notes, move: Move) -> float:
    gain = worth(view, notes, in_place(view, notes, move.plot), 0, 0) - notes.plots[move.plot].now
    return gain - keeping(view, notes, move.card) + FIRST * notes.is_stalling


def _playing_on_plot(view: View, notes: Notes, move: Move) -> float:
    effect, reading = move.effect, notes.plots[move.plot]
    if effect == Effect.EARLY_HARVEST:
        return _finishing(view, notes, move)
    if reading.missing:
        # Played on a finished crop, these cannot be turned against their player.
        return NEVER
    if effect == Effect.NEW_HARVEST:
        gain = (notes.unseen_harvest - reading.harvest) * reading.edge
    elif effect == Effect.HARVEST_BONUS:
        gain = view.rules.amount[move.card] * reading.edge
    else:
        gain = view.rules.amount[move.card] * typed_edge(view, notes, move.plot, effect)
    return gain if notes.is_final else gain - keeping(view, notes, move.card)


def _buying_ability(view: View, notes: Notes, move: Move) -> float:
    swaps = move.kind == Kind.COMBO_CROP_SWAP if move.is_combo else move.effect == Effect.CROP_SWAP
    best = notes.best_crop_swap if swaps else notes.best_placement
    if best == NEVER or (move.is_combo and not _spares_the_best(view, notes, move)):
        return NEVER
    price = keeping(view, notes, move.card)
    if move.is_combo:
        price += keeping(view, notes, move.other_card)
    if not swaps:
        return best - price
    return 2 * FIRST + (best - price) if best - price > 0 else NEVER


def _spares_the_best(view: View, notes: Notes, combo: Move) -> bool:
    """Of a full hand's three pairs, only the cheapest is worth weighing."""
    spared = -combo.card - combo.other_card
    for event in view.events:
        spared += event
    return len(view.events) < FULL_HAND or spared == notes.best_event
