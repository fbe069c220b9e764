"""What can happen on a plot: cards arrive, are turned up, and take seeds."""

from balance.games.three_seeds.state import MAX_PLOTS, SEED_TYPE_COUNT, Note, Rules, Source, Table
from balance.kit import SmallSet, draw, mark_drawn, note


def draw_crop(rules: Rules, table: Table, plot: int) -> None:
    crop = table.crops[plot]
    crop.card = table.crop_deck.pop()
    mark_drawn(table, rules.owner[plot], table.crop_deck)
    for seed_type in range(SEED_TYPE_COUNT):
        crop.open_slots[seed_type] = rules.needs[crop.card][seed_type]
    note(table, Note.GETS_CROP, rules.owner[plot], crop.card, plot + 1)


def draw_harvest(rules: Rules, table: Table, plot: int) -> None:
    """The new card has been seen by nobody."""
    harvest = table.harvests[plot]
    table.harvest_batch += len(table.harvest_deck) == 0
    harvest.card = draw(rules, table, table.harvest_deck, table.harvest_discards, Source.HARVESTS)
    harvest.batch = table.harvest_batch
    for seat in range(rules.players):
        harvest.seen_on[seat] = 0
    note(table, Note.GETS_HARVEST, rules.owner[plot], harvest.card, plot + 1)


def reveal_harvest(rules: Rules, table: Table, plot: int) -> None:
    harvest = table.harvests[plot]
    for seat in range(rules.players):
        harvest.seen_on[seat] = table.turns
    note(table, Note.REVEALS, rules.owner[plot], harvest.card, plot + 1)


def plots_open_to(table: Table, seed_type: int) -> SmallSet:
    plots = SmallSet()
    for plot in range(MAX_PLOTS):
        plots = plots.plus(plot, only_if=table.crops[plot].open_slots[seed_type] > 0)
    return plots


def incomplete_plots(table: Table) -> SmallSet:
    plots = SmallSet()
    for plot in range(MAX_PLOTS):
        plots = plots.plus(plot, only_if=table.crops[plot].missing > 0)
    return plots


def fill_slot(table: Table, plot: int, seed_type: int) -> None:
    table.crops[plot].open_slots[seed_type] -= 1
    table.has_placed, table.last_progress = True, table.turns


def add_seed(rules: Rules, table: Table, plot: int, seed: int) -> None:
    fill_slot(table, plot, rules.seed_type[seed])
    table.crops[plot].seeds[table.seat].add(seed)


def place_seed(rules: Rules, table: Table, plot: int, seed: int) -> None:
    table.areas[table.seat].hand.pull(seed)
    add_seed(rules, table, plot, seed)
    note(table, Note.PLACES, table.seat, seed, plot + 1)
