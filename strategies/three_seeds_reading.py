"""What the expert of 3 Seeds works out once a choice. It rereads only what may have changed."""

from three_seeds_worth import (
    FULL_HAND,
    NEVER,
    PLOTS,
    Notes,
    crop_swap_gain,
    in_place,
    keeping,
    prospect,
    safe_share,
    worth,
)

from balance.games.three_seeds import Effect, Phase, View
from balance.kit import SmallSet, numbers_below, rarely


def think(view: View, notes: Notes) -> None:
    if view.phase == Phase.DISCARD:
        return
    is_new = (view.turns != notes.read_on_turn) | (len(view.events) != notes.events_held)
    is_new |= notes.read_in_phase == Phase.CROP_SWAP
    has_looked = notes.read_in_phase == Phase.LOOK_OR_SWAP
    notes.read_on_turn, notes.read_in_phase = view.turns, view.phase
    notes.is_stalling = view.idle_turns > view.players
    changed = SmallSet()
    for plot in range(PLOTS):
        changed = changed.plus(plot, only_if=view.missing(plot) != notes.plots[plot].missing)
    if is_new:
        _read_events(view, notes)
        for plot in range(PLOTS):
            _read_crop(view, notes, plot)
    else:
        for plot in changed:
            _read_crop(view, notes, plot)
    if is_new or changed:
        _read_hand(view, notes)
    if is_new or has_looked:
        _read_harvests(view, notes, is_new)
        changed = numbers_below(view.plots)
    if view.phase == Phase.LOOK_OR_SWAP:
        for plot in range(PLOTS):
            notes.plots[plot].rating = _leverage(view, notes, plot)
    else:
        for plot in changed:
            _appraise(view, notes, plot)
        _plan_the_seeds(view, notes)


def _read_events(view: View, notes: Notes) -> None:
    events, effect = view.events, view.rules.effect
    notes.events_held, notes.is_final = len(events), view.next_crop_ends_game
    notes.extra_seeds = events.count_with(effect, Effect.EXTRA_SEED)
    notes.wild_seeds = events.count_with(effect, Effect.WILD_SEED)
    abilities = notes.extra_seeds + events.count_with(effect, Effect.CROP_SWAP)
    notes.may_buy_ability = (abilities > 0) | (len(events) > 1)
    if len(events) >= FULL_HAND:
        best = events[0]
        for event in events:
            best = event if keeping(view, notes, event) > keeping(view, notes, best) else best
        notes.best_event = best


def _read_crop(view: View, notes: Notes, plot: int) -> None:
    reading, mine = notes.plots[plot], view.seeds(plot, view.seat)
    reading.missing, reading.own_seeds = view.missing(plot), mine
    reading.edge = mine - notes.rivalry * (view.all_seeds(plot) - mine)


def _read_hand(view: View, notes: Notes) -> None:
    placements, finishable = view.placements + notes.extra_seeds, SmallSet()
    fitting = view.fitting(0), view.fitting(1), view.fitting(2), view.fitting(3)
    for plot in range(PLOTS):
        reading = notes.plots[plot]
        reading.fitting, from_hand = fitting[plot], reading.missing - notes.wild_seeds
        placed = reading.missing if view.rules.wild_uses_placement else from_hand
        finishable = finishable.plus(plot, (placed <= placements) & (from_hand <= fitting[plot]))
    notes.finishable = finishable


def _read_harvests(view: View, notes: Notes, is_new: bool) -> None:
    known = SmallSet()
    for plot in range(PLOTS):
        known = known.plus(plot, only_if=view.has_seen(plot))
    known -= notes.forgotten
    if is_new or len(known) != notes.cards_known:
        notes.cards_known, notes.unseen_harvest = len(known), view.expected_draw(notes.forgotten)
    for plot in range(PLOTS):
        harvest = view.harvest(plot) if plot in known else notes.unseen_harvest
        if rarely(not view.is_like_a_draw(plot)) and plot not in known:
            harvest = view.expected_harvest(plot, notes.forgotten)
        notes.plots[plot].harvest = harvest
        notes.plots[plot].value = harvest + view.harvest_bonus(plot)


def _leverage(view: View, notes: Notes, plot: int) -> float:
    """What a point of Harvest value is worth on a plot, given what this turn could do there."""
    reading = notes.plots[plot]
    if plot in notes.finishable:
        return reading.edge + min(reading.missing, len(view.hand))
    return safe_share(notes, reading.missing) * reading.edge


def _appraise(view: View, notes: Notes, plot: int) -> None:
    reading = notes.plots[plot]
    if rarely((reading.crop != view.crop(plot)) | (reading.crops_left != view.crops_left)):
        reading.crop, reading.crops_left = view.crop(plot), view.crops_left
        reading.set_gain = view.set_gain(view.owner(plot), reading.crop)
    seen = prospect(view, notes, plot, plot)
    reading.seeds, reading.prize = seen.seeds, seen.prize
    reading.now = worth(view, notes, seen, 0, reading.missing)
    reading.one_more = worth(view, notes, seen, 1, reading.missing - 1)


def _plan_the_seeds(view: View, notes: Notes) -> None:
    """A Crop Swap comes before the seeds, which may finish the crop taken; an Extra Seed after."""
    for plot in range(PLOTS):
        reading = notes.plots[plot]
        reading.rating = notes.eagerness + (reading.one_more - reading.now)
    notes.best_placement = notes.best_crop_swap = NEVER
    for plot in notes.finishable:
        reading = notes.plots[plot]
        if reading.missing > 1 and reading.fitting:
            seeds = min(reading.missing, len(view.hand))
            gain = (worth(view, notes, in_place(view, notes, plot), seeds, 0) - reading.now) / seeds
            reading.rating = max(reading.rating, notes.eagerness + gain)
        if notes.may_buy_ability and reading.missing and not view.has_placed:
            _weigh_crop_swaps(view, notes, plot)
    if notes.may_buy_ability and view.placements == 0:
        for seed in view.hand:
            _weigh_placements(view, notes, view.rules.seed_type[seed])


def _weigh_crop_swaps(view: View, notes: Notes, plot: int) -> None:
    """Only those that this turn can cash in, since an opponent could swap back."""
    for other in range(view.plots):
        if view.is_mine(plot) != view.is_mine(other) and view.missing(other):
            gain = crop_swap_gain(view, notes, plot, other)
            notes.best_crop_swap = max(notes.best_crop_swap, gain)


def _weigh_placements(view: View, notes: Notes, seed_type: int) -> None:
    best = notes.best_placement
    for plot in range(PLOTS):
        rating = notes.plots[plot].rating + view.seed_bonus(plot, seed_type)
        best = max(best, rating if view.open_slots(plot, seed_type) else NEVER)
    notes.best_placement = best
