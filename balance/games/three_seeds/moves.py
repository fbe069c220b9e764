"""The legal moves of each phase. A move's `target` is a plot counted from 1, as people read it."""

from balance.games.three_seeds.state import SEED_TYPE_COUNT, Effect, Kind, Phase, Rules, Table
from balance.kit import NO_CARD, Moves, Pile


def legal_moves(rules: Rules, table: Table, moves: Moves) -> None:
    if table.phase == Phase.LOOK_OR_SWAP:
        _offer_looks_and_swaps(rules, moves)
    elif table.phase == Phase.PLAY:
        _offer_play(rules, table, moves)
    elif table.phase == Phase.EXTRA_SEED:
        _offer_placements(rules, table, moves)
    elif table.phase == Phase.CROP_SWAP:
        _offer_crop_swaps(rules, table, moves)
    else:
        events = table.events[table.seat]
        for position, event in enumerate(events):
            moves.add_if(_is_first_copy(events, position), Kind.DISCARD, event)


def _is_first_copy(cards: Pile, position: int) -> bool:
    """Copies of one card are one move."""
    return cards.index(cards[position]) == position


def _offer_looks_and_swaps(rules: Rules, moves: Moves) -> None:
    for plot in range(rules.plots):
        moves.add(Kind.LOOK, NO_CARD, plot + 1)
        for other in range(plot + 1, rules.plots):
            moves.add(Kind.SWAP_HARVESTS, NO_CARD, plot + 1, other + 1)


def _offer_play(rules: Rules, table: Table, moves: Moves) -> None:
    owes_a_seed = rules.must_place and not table.has_placed and _can_place(rules, table)
    moves.add_if(not owes_a_seed, Kind.END_TURN)
    if table.placements:
        _offer_placements(rules, table, moves)
    if table.may_move:
        _offer_seed_moves(rules, table, moves)
    if len(table.events[table.seat]):
        _offer_events(rules, table, moves)


def _offer_placements(rules: Rules, table: Table, moves: Moves) -> None:
    hand = table.areas[table.seat].hand
    for position, seed in enumerate(hand):
        is_first, seed_type = _is_first_copy(hand, position), rules.seed_type[seed]
        for plot in range(rules.plots):
            fits = table.crops[plot].open_slots[seed_type] > 0
            moves.add_if(is_first & fits, Kind.PLACE, seed, plot + 1)


def _offer_seed_moves(rules: Rules, table: Table, moves: Moves) -> None:
    for origin in range(rules.plots):
        seeds = table.crops[origin].seeds[table.seat]
        for position, seed in enumerate(seeds):
            if table.crops[origin].missing and _is_first_copy(seeds, position):
                for plot in range(rules.plots):
                    fits = table.crops[plot].open_slots[rules.seed_type[seed]] > 0
                    moves.add_if(
                        fits & (plot != origin), Kind.MOVE_SEED, seed, plot + 1, origin + 1
                    )


def _offer_events(rules: Rules, table: Table, moves: Moves) -> None:
    events = table.events[table.seat]
    can_place, can_swap = _can_place(rules, table), _can_swap_crops(rules, table)
    for position, event in enumerate(events):
        if not _is_first_copy(events, position):
            continue
        effect = rules.effect[event]
        if effect == Effect.EXTRA_SEED or effect == Effect.CROP_SWAP:
            applies = can_place if effect == Effect.EXTRA_SEED else can_swap
            moves.add_if(applies, Kind.PLAY_ABILITY, event)
        elif effect == Effect.WILD_SEED:
            _offer_wild_seed(rules, table, moves, event)
        else:
            for plot in range(rules.plots):
                applies = effect != Effect.EARLY_HARVEST or _can_harvest_early(rules, table, plot)
                moves.add_if(applies, Kind.PLAY_ON_PLOT, event, plot + 1)
        _offer_combos(events, position, moves, can_place, can_swap)


def _offer_wild_seed(rules: Rules, table: Table, moves: Moves, event: int) -> None:
    if rules.wild_uses_placement and table.placements == 0:
        return
    for plot in range(rules.plots):
        for seed_type in range(SEED_TYPE_COUNT):
            fits = table.crops[plot].open_slots[seed_type] > 0
            moves.add_if(fits, Kind.PLAY_WILD, event, plot + 1, rules.seed_of_type[seed_type])


def _offer_combos(
    events: Pile, position: int, moves: Moves, can_place: bool, can_swap: bool
) -> None:
    """One Event with each later one. A hand holds three at most, so repeats are easy to spot."""
    for later in range(position + 1, len(events)):
        is_new = (later == 1) | (events[later] != events[1 - position])
        first, second = min(events[position], events[later]), max(events[position], events[later])
        moves.add_if(is_new & can_place, Kind.COMBO_EXTRA_SEED, first, 0, second)
        moves.add_if(is_new & can_swap, Kind.COMBO_CROP_SWAP, first, 0, second)


def _offer_crop_swaps(rules: Rules, table: Table, moves: Moves) -> None:
    for mine in range(rules.plots):
        if rules.owner[mine] == table.seat and table.crops[mine].missing:
            for theirs in range(rules.plots):
                legal = rules.owner[theirs] != table.seat and table.crops[theirs].missing > 0
                moves.add_if(legal, Kind.SWAP_CROPS, NO_CARD, mine + 1, theirs + 1)


def _can_place(rules: Rules, table: Table) -> bool:
    """Whether a seed in hand has an open slot."""
    slots = 0
    for seed in table.areas[table.seat].hand:
        for plot in range(rules.plots):
            slots += table.crops[plot].open_slots[rules.seed_type[seed]]
    return slots > 0


def _can_swap_crops(rules: Rules, table: Table) -> bool:
    mine = theirs = False
    for plot in range(rules.plots):
        is_incomplete = table.crops[plot].missing > 0
        mine |= is_incomplete & (rules.owner[plot] == table.seat)
        theirs |= is_incomplete & (rules.owner[plot] != table.seat)
    return mine & theirs


def _can_harvest_early(rules: Rules, table: Table, plot: int) -> bool:
    crop = table.crops[plot]
    filled = -crop.missing
    for needed in rules.needs[crop.card]:
        filled += needed
    return crop.missing > 0 and filled >= rules.early_harvest_min_seeds
