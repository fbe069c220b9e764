"""The nine Events and the two combos."""

from balance.games.three_seeds.moves import offer_crop_swaps, offer_placements
from balance.games.three_seeds.plots import draw_harvest, fill_slot, place_seed, reveal_harvest
from balance.games.three_seeds.state import SEED_TYPE_COUNT, Effect, Kind, Note, Phase, Rules, Table
from balance.games.three_seeds.view import Move
from balance.kit import NO_CARD, note, swap


def play_event(rules: Rules, table: Table, move: Move) -> None:
    table.events[table.seat].pull(move.card)
    table.events_played[table.seat] += 1
    if move.kind == Kind.PLAY_WILD:
        _play_wild_seed(rules, table, move)
    elif move.kind == Kind.PLAY_ON_PLOT:
        _play_on_plot(rules, table, move.card, move.plot)
    else:
        note(table, Note.PLAYS_ABILITY, table.seat, move.card)
        table.event_discards.add(move.card)
        _use_ability(rules, table, rules.effect[move.card] == Effect.EXTRA_SEED)


def play_combo(rules: Rules, table: Table, move: Move) -> None:
    """Any two Events buy an Extra Seed or a Crop Swap."""
    for event in (move.card, move.other_card):
        table.events[table.seat].pull(event)
        table.event_discards.add(event)
        note(table, Note.SPENDS, table.seat, event)
    table.combos[table.seat] += 1
    _use_ability(rules, table, move.kind == Kind.COMBO_EXTRA_SEED)


def _use_ability(rules: Rules, table: Table, is_extra_seed: bool) -> None:
    """In a Crop Swap, seeds, Wild Seeds and typed bonuses go along. Harvest cards stay."""
    table.phase = Phase.EXTRA_SEED if is_extra_seed else Phase.CROP_SWAP
    if is_extra_seed:
        move = table.ask(offer_placements)
        place_seed(rules, table, move.plot, move.card)
    else:
        move = table.ask(offer_crop_swaps)
        note(table, Note.SWAPS_CROPS, table.seat, NO_CARD, move.target, move.amount)
        swap(table.crops[move.plot], table.crops[move.other_plot])


def _play_wild_seed(rules: Rules, table: Table, move: Move) -> None:
    """It fills a slot, and belongs to nobody."""
    note(table, Note.PLAYS_WILD, table.seat, move.card, move.target, move.other_card)
    table.crops[move.plot].events.add(move.card)
    fill_slot(table, move.plot, move.seed_type)
    if rules.wild_uses_placement:
        table.placements -= 1


def _play_on_plot(rules: Rules, table: Table, event: int, plot: int) -> None:
    note(table, Note.PLAYS_ON_PLOT, table.seat, event, plot + 1)
    effect, crop, harvest = rules.effect[event], table.crops[plot], table.harvests[plot]
    if effect == Effect.NEW_HARVEST:
        table.event_discards.add(event)
        reveal_harvest(rules, table, plot)
        table.harvest_discards.add(harvest.card)
        draw_harvest(rules, table, plot)
    elif effect == Effect.EARLY_HARVEST:
        table.event_discards.add(event)
        for seed_type in range(SEED_TYPE_COUNT):
            crop.open_slots[seed_type] = 0
    elif effect == Effect.HARVEST_BONUS:
        harvest.events.add(event)
        harvest.bonus += rules.amount[event]
    else:
        crop.events.add(event)
        crop.bonus[effect] += rules.amount[event]
