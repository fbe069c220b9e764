"""The legal moves of each phase. A move's `target` is a plot counted from 1, as people read it."""

from balance.games.three_seeds.plots import incomplete_plots
from balance.games.three_seeds.state import (
    MAX_PLOTS,
    SEED_TYPE_COUNT,
    Effect,
    Kind,
    Phase,
    Rules,
    Table,
)
from balance.kit import NO_CARD, Moves, Pile, each_bit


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
        moves.add_cards(table.events[table.seat], Kind.DISCARD)


def _offer_looks_and_swaps(rules: Rules, moves: Moves) -> None:
    for plot in range(MAX_PLOTS):
        moves.add_if(plot < rules.plots, Kind.LOOK, NO_CARD, plot + 1)
        for other in range(plot + 1, MAX_PLOTS):
            moves.add_if(other < rules.plots, Kind.SWAP_HARVESTS, NO_CARD, plot + 1, other + 1)


def _offer_play(rules: Rules, table: Table, moves: Moves) -> None:
    owes_a_seed = rules.must_place and not table.has_placed and _can_place(table)
    moves.add_if(not owes_a_seed, Kind.END_TURN)
    if table.placements:
        _offer_placements(rules, table, moves)
    if table.may_move:
        _offer_seed_moves(rules, table, moves)
    if len(table.events[table.seat]):
        _offer_events(rules, table, moves)


def _offer_placements(rules: Rules, table: Table, moves: Moves) -> None:
    hand = table.areas[table.seat].hand
    for position in each_bit(hand.first_copies()):
        seed = hand[position]
        moves.add_each(table.open_plots[rules.seed_type[seed]], Kind.PLACE, seed)


def _offer_seed_moves(rules: Rules, table: Table, moves: Moves) -> None:
    for origin in each_bit(incomplete_plots(table)):
        seeds = table.crops[origin].seeds[table.seat]
        for position in each_bit(seeds.first_copies()):
            seed = seeds[position]
            elsewhere = table.open_plots[rules.seed_type[seed]] & ~(1 << origin)
            moves.add_each(elsewhere, Kind.MOVE_SEED, seed, origin + 1)


def _offer_events(rules: Rules, table: Table, moves: Moves) -> None:
    events = table.events[table.seat]
    can_place, can_swap = _can_place(table), _can_swap_crops(rules, table)
    for position in each_bit(events.first_copies()):
        event = events[position]
        effect = rules.effect[event]
        if effect == Effect.EXTRA_SEED or effect == Effect.CROP_SWAP:
            applies = can_place if effect == Effect.EXTRA_SEED else can_swap
            moves.add_if(applies, Kind.PLAY_ABILITY, event)
        elif effect == Effect.WILD_SEED:
            _offer_wild_seed(rules, table, moves, event)
        elif effect == Effect.EARLY_HARVEST:
            moves.add_each(_fit_for_early_harvest(rules, table), Kind.PLAY_ON_PLOT, event)
        else:
            moves.add_each((1 << rules.plots) - 1, Kind.PLAY_ON_PLOT, event)
        _offer_combos(events, position, moves, can_place, can_swap)


def _offer_wild_seed(rules: Rules, table: Table, moves: Moves, event: int) -> None:
    if rules.wild_uses_placement and table.placements == 0:
        return
    for plot in range(MAX_PLOTS):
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
    incomplete, own = incomplete_plots(table), rules.plots_of[table.seat]
    for mine in each_bit(incomplete & own):
        for theirs in each_bit(incomplete & ~own):
            moves.add(Kind.SWAP_CROPS, NO_CARD, mine + 1, theirs + 1)


def _can_place(table: Table) -> bool:
    """Whether a seed in hand has an open slot."""
    plots = 0
    for seed_type, held in enumerate(table.areas[table.seat].in_hand):
        plots |= table.open_plots[seed_type] * held
    return plots != 0


def _can_swap_crops(rules: Rules, table: Table) -> bool:
    incomplete, own = incomplete_plots(table), rules.plots_of[table.seat]
    return (incomplete & own != 0) & (incomplete & ~own != 0)


def _fit_for_early_harvest(rules: Rules, table: Table) -> int:
    plots = incomplete_plots(table)
    for plot in each_bit(plots if rules.early_harvest_min_seeds else 0):
        filled = -table.crops[plot].missing
        for needed in rules.needs[table.crops[plot].card]:
            filled += needed
        plots ^= (filled < rules.early_harvest_min_seeds) << plot
    return plots
