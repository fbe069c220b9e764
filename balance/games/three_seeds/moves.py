"""The legal moves of each phase. A move's `target` is a plot counted from 1, as people read it."""

from balance.games.three_seeds.plots import incomplete_plots, plots_open_to
from balance.games.three_seeds.state import MAX_PLOTS, SEED_TYPE_COUNT, Effect, Kind, Rules, Table
from balance.kit import NO_CARD, Moves, Pile, SmallSet, numbers_below


def offer_looks_and_swaps(rules: Rules, _table: Table, moves: Moves) -> None:
    for plot in range(MAX_PLOTS):
        moves.add_if(plot < rules.plots, Kind.LOOK, NO_CARD, plot + 1)
        for other in range(plot + 1, MAX_PLOTS):
            moves.add_if(other < rules.plots, Kind.SWAP_HARVESTS, NO_CARD, plot + 1, other + 1)


def offer_play(rules: Rules, table: Table, moves: Moves) -> None:
    owes_a_seed = rules.must_place and not table.has_placed and _can_place(rules, table)
    moves.add_if(not owes_a_seed, Kind.END_TURN)
    if table.placements:
        offer_placements(rules, table, moves)
    if table.may_move:
        for origin in incomplete_plots(table):
            for seed in table.crops[origin].seeds[table.seat].different():
                elsewhere = plots_open_to(table, rules.seed_type[seed]).without(origin)
                moves.add_each(elsewhere, Kind.MOVE_SEED, seed, origin + 1)
    if len(table.events[table.seat]):
        _offer_events(rules, table, moves)


def offer_placements(rules: Rules, table: Table, moves: Moves) -> None:
    for seed in table.areas[table.seat].hand.different():
        moves.add_each(plots_open_to(table, rules.seed_type[seed]), Kind.PLACE, seed)


def _offer_events(rules: Rules, table: Table, moves: Moves) -> None:
    events = table.events[table.seat]
    can_place, can_swap = _can_place(rules, table), _can_swap_crops(rules, table)
    for event in events.different():
        effect = rules.effect[event]
        if effect == Effect.EXTRA_SEED or effect == Effect.CROP_SWAP:
            applies = can_place if effect == Effect.EXTRA_SEED else can_swap
            moves.add_if(applies, Kind.PLAY_ABILITY, event)
        elif effect == Effect.WILD_SEED:
            _offer_wild_seed(rules, table, moves, event)
        elif effect == Effect.EARLY_HARVEST:
            moves.add_each(_fit_for_early_harvest(rules, table), Kind.PLAY_ON_PLOT, event)
        else:
            moves.add_each(numbers_below(rules.plots), Kind.PLAY_ON_PLOT, event)
        _offer_combos(events, events.index(event), moves, can_place, can_swap)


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
        is_new = events[later] != events[1 - position] or later == 1
        first, second = min(events[position], events[later]), max(events[position], events[later])
        moves.add_if(is_new and can_place, Kind.COMBO_EXTRA_SEED, first, 0, second)
        moves.add_if(is_new and can_swap, Kind.COMBO_CROP_SWAP, first, 0, second)


def offer_crop_swaps(rules: Rules, table: Table, moves: Moves) -> None:
    incomplete, own = incomplete_plots(table), SmallSet(rules.plots_of[table.seat])
    for mine in incomplete & own:
        for theirs in incomplete - own:
            moves.add(Kind.SWAP_CROPS, NO_CARD, mine + 1, theirs + 1)


def offer_discards(_rules: Rules, table: Table, moves: Moves) -> None:
    moves.add_cards(table.events[table.seat], Kind.DISCARD)


def _can_place(rules: Rules, table: Table) -> bool:
    """Whether a seed in hand has an open slot."""
    held, plots = table.areas[table.seat].hand.kinds(rules.seed_type), SmallSet()
    for seed_type in range(SEED_TYPE_COUNT):
        plots |= plots_open_to(table, seed_type).only_if(seed_type in held)
    return bool(plots)


def _can_swap_crops(rules: Rules, table: Table) -> bool:
    incomplete, own = incomplete_plots(table), SmallSet(rules.plots_of[table.seat])
    return bool(incomplete & own) and bool(incomplete - own)


def _fit_for_early_harvest(rules: Rules, table: Table) -> SmallSet:
    plots = incomplete_plots(table)
    for plot in plots.only_if(rules.early_harvest_min_seeds > 0):
        filled = -table.crops[plot].missing
        for needed in rules.needs[table.crops[plot].card]:
            filled += needed
        plots = plots.without(plot, only_if=filled < rules.early_harvest_min_seeds)
    return plots
