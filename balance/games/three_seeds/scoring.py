"""The end of a turn: completed crops, the Events that they earn, and the score."""

from balance.games.three_seeds.moves import offer_discards
from balance.games.three_seeds.plots import (
    draw_crop,
    draw_harvest,
    incomplete_plots,
    reveal_harvest,
)
from balance.games.three_seeds.state import (
    EVENT_LIMIT,
    SEED_TYPE_COUNT,
    Note,
    Phase,
    Rules,
    Source,
    Table,
)
from balance.kit import (
    NO_CARD,
    Player,
    SmallSet,
    draw,
    mark_drawn,
    note,
    numbers_below,
    seat_after,
    shuffle,
)


def score_completed_crops(rules: Rules, table: Table) -> None:
    """The mover's area first, then clockwise."""
    complete, first = (
        numbers_below(rules.plots) - incomplete_plots(table),
        rules.first_plot[table.active],
    )
    for plots in (complete.above(first - 1), complete.below(first)):
        for plot in plots:
            if table.crops[plot].card != NO_CARD:
                _score_crop(rules, table, plot)
                _clear_plot(table, plot)
                _refill_plot(rules, table, plot)


def keep_crop(rules: Rules, table: Table, seat: int, card: int) -> None:
    """Set a crop aside. Its bonus counts at once, so that any game can be scored as it stands."""
    table.set_income[seat] += set_gain(rules, table, seat, card)
    table.areas[seat].completed.add(card)


def _score_crop(rules: Rules, table: Table, plot: int) -> None:
    crop, owner = table.crops[plot], rules.owner[plot]
    table.last_scored, table.last_progress, owed = table.turns, table.turns, SmallSet()
    reveal_harvest(rules, table, plot)
    for seat in range(rules.players):
        if len(crop.seeds[seat]):
            owed = owed.plus(seat, only_if=_score_seeds(rules, table, plot, seat) > 0)
            _return_seeds(rules, table, plot, seat)
    note(table, Note.KEEPS_CROP, owner, crop.card, set_gain(rules, table, owner, crop.card))
    keep_crop(rules, table, owner, crop.card)
    table.crops_completed[owner] += 1
    crop.card = NO_CARD
    for step in range(rules.players):
        if (seat := seat_after(rules, table.active, step)) in owed and seat != owner:
            _earn_event(rules, table, seat)


def _score_seeds(rules: Rules, table: Table, plot: int, seat: int) -> int:
    crop, harvest = table.crops[plot], table.harvests[plot]
    value, points = rules.value[harvest.card] + harvest.bonus, 0
    for seed in crop.seeds[seat]:
        points += value + crop.bonus[rules.seed_type[seed]]
    table.points[seat] += points
    is_owner = seat == rules.owner[plot]
    (table.own_crop_income if is_owner else table.other_crop_income)[seat] += points
    note(table, Note.SCORES, seat, crop.card, points)
    return points


def _return_seeds(rules: Rules, table: Table, plot: int, seat: int) -> None:
    """Under their owner's deck, in random order."""
    seeds = table.crops[plot].seeds[seat]
    if len(seeds) > 1:
        shuffle(rules, table, seeds, Source.SEEDS + seat)
    while len(seeds):
        table.areas[seat].deck.add_under(seeds.pop())


def _earn_event(rules: Rules, table: Table, seat: int) -> None:
    event = draw(rules, table, table.event_deck, table.event_discards, Source.EVENTS)
    if event != NO_CARD:
        table.events[seat].add(event)
        table.events_earned[seat] += 1
        mark_drawn(table, seat, table.event_deck)
        note(table, Note.EARNS_EVENT, seat, event)
        discard_down(table, seat)


def discard_down(table: Table, seat: int) -> None:
    if len(table.events[seat]) > EVENT_LIMIT:
        table.seat, table.phase = seat, Phase.DISCARD
        event = table.ask(offer_discards).card
        table.events[seat].pull(event)
        table.event_discards.add(event)
        note(table, Note.DISCARDS, seat, event)
        table.seat = table.active


def _clear_plot(table: Table, plot: int) -> None:
    crop, harvest = table.crops[plot], table.harvests[plot]
    crop.events.move_all_to(table.event_discards)
    harvest.events.move_all_to(table.event_discards)
    table.harvest_discards.add(harvest.card)
    harvest.card, harvest.bonus = NO_CARD, 0
    for seed_type in range(SEED_TYPE_COUNT):
        crop.bonus[seed_type] = 0


def _refill_plot(rules: Rules, table: Table, plot: int) -> None:
    if len(table.crop_deck) == 0:
        table.is_last_turn = True
        return
    draw_crop(rules, table, plot)
    draw_harvest(rules, table, plot)
    table.is_last_turn = rules.ends_on_last_draw and len(table.crop_deck) == 0


def total_score(_rules: Rules, table: Table, seat: int) -> int:
    return table.points[seat] + int(table.set_income[seat])


def score(rules: Rules, table: Table, player: Player) -> int:
    return total_score(rules, table, player.seat)


def set_gain(rules: Rules, table: Table, seat: int, crop: int) -> int:
    """What one more crop adds to a seat's bonuses. A set is worth its sum times its size."""
    gain = rules.crop_bonus[crop]
    for kept in table.areas[seat].completed:
        more = rules.crop_bonus[kept] + rules.crop_bonus[crop]
        gain += more if rules.crop_type[kept] == rules.crop_type[crop] else 0
    return gain
