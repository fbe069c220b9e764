"""What can happen on a plot: cards arrive, take seeds, and change places."""

from typing import TypeVar

from balance.games.three_seeds.state import SEED_TYPE_COUNT, Note, Rules, Source, Table
from balance.kit import Pile, Row, draw, note

_Number = TypeVar("_Number", int, float)


def draw_crop(rules: Rules, table: Table, plot: int) -> None:
    crop = table.crops[plot]
    crop.card = table.crop_deck.pop()
    for seed_type in range(SEED_TYPE_COUNT):
        crop.open_slots[seed_type] = rules.needs[crop.card][seed_type]
        crop.missing += crop.open_slots[seed_type]
    index_slots(table, plot)
    note(table, Note.GETS_CROP, rules.owner[plot], crop.card, plot + 1)


def draw_harvest(rules: Rules, table: Table, plot: int) -> None:
    """The new card has been seen by nobody."""
    harvest, reshuffles = table.harvests[plot], len(table.harvest_deck) == 0
    harvest.card = draw(rules, table, table.harvest_deck, table.harvest_discards, Source.HARVESTS)
    table.harvest_deck_total -= rules.value[harvest.card]
    if reshuffles:
        table.harvest_batch += 1
        total_harvest_deck(rules, table)
    harvest.batch = table.harvest_batch
    for seat in range(rules.players):
        harvest.seen_on[seat] = 0
    note(table, Note.GETS_HARVEST, rules.owner[plot], harvest.card, plot + 1)


def total_harvest_deck(rules: Rules, table: Table) -> None:
    table.harvest_deck_total = 0
    for card in table.harvest_deck:
        table.harvest_deck_total += rules.value[card]


def reveal_harvest(rules: Rules, table: Table, plot: int) -> None:
    harvest = table.harvests[plot]
    for seat in range(rules.players):
        harvest.seen_on[seat] = table.turns
    note(table, Note.REVEALS, rules.owner[plot], harvest.card, plot + 1)


def index_slots(table: Table, plot: int) -> None:
    """Bring `open_plots` up to date with a plot's crop."""
    for seed_type in range(SEED_TYPE_COUNT):
        is_open = table.crops[plot].open_slots[seed_type] > 0
        table.open_plots[seed_type] = table.open_plots[seed_type] & ~(1 << plot) | is_open << plot


def incomplete_plots(table: Table) -> int:
    plots = 0
    for open_plots in table.open_plots:
        plots |= open_plots
    return plots


def fill_slot(table: Table, plot: int, seed_type: int) -> None:
    crop = table.crops[plot]
    crop.open_slots[seed_type] -= 1
    crop.missing -= 1
    table.open_plots[seed_type] ^= (crop.open_slots[seed_type] == 0) << plot
    table.has_placed, table.last_progress = True, table.turns


def add_seed(rules: Rules, table: Table, plot: int, seed: int) -> None:
    crop = table.crops[plot]
    fill_slot(table, plot, rules.seed_type[seed])
    crop.seeds[table.seat].add(seed)
    crop.sown[table.seat][rules.seed_type[seed]] += 1
    crop.seed_count += 1


def lift_seed(rules: Rules, table: Table, plot: int, seed: int) -> None:
    crop = table.crops[plot]
    crop.open_slots[rules.seed_type[seed]] += 1
    crop.missing += 1
    crop.seeds[table.seat].pull(seed)
    crop.sown[table.seat][rules.seed_type[seed]] -= 1
    crop.seed_count -= 1
    index_slots(table, plot)


def close(table: Table, plot: int) -> None:
    """Its crop takes no more seeds, and is scored at the end of the turn."""
    table.crops[plot].missing = 0
    for seed_type in range(SEED_TYPE_COUNT):
        table.crops[plot].open_slots[seed_type] = 0
    index_slots(table, plot)


def swap_harvests(table: Table, plot: int, other_plot: int) -> None:
    """Harvest Bonuses go along, and so does what each player knows."""
    one, other = table.harvests[plot], table.harvests[other_plot]
    one.card, other.card = other.card, one.card
    one.bonus, other.bonus = other.bonus, one.bonus
    one.batch, other.batch = other.batch, one.batch
    _trade_numbers(one.seen_on, other.seen_on)
    _trade_numbers(one.expected, other.expected)
    _trade_cards(one.events, other.events)


def swap_crops(rules: Rules, table: Table, plot: int, other_plot: int) -> None:
    """Seeds, Wild Seeds and typed bonuses go along. Harvest cards stay."""
    one, other = table.crops[plot], table.crops[other_plot]
    one.card, other.card = other.card, one.card
    one.missing, other.missing = other.missing, one.missing
    one.seed_count, other.seed_count = other.seed_count, one.seed_count
    _trade_numbers(one.open_slots, other.open_slots)
    _trade_numbers(one.bonus, other.bonus)
    _trade_cards(one.events, other.events)
    for seat in range(rules.players):
        _trade_numbers(one.sown[seat], other.sown[seat])
        _trade_cards(one.seeds[seat], other.seeds[seat])
    index_slots(table, plot)
    index_slots(table, other_plot)


def _trade_numbers(one: Row[_Number], other: Row[_Number]) -> None:
    for index in range(len(one)):
        one[index], other[index] = other[index], one[index]


def _trade_cards(one: Pile, other: Pile) -> None:
    count = len(one)
    other.move_all_to(one)
    for _ in range(count):
        other.add(one.take(0))
