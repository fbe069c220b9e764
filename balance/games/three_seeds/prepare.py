"""The rules record, made from the settings and the sheets."""

from collections.abc import Sequence

from balance.games.three_seeds.cards import SEED_TYPES, CropCard, EventCard, HarvestCard, SeedCard
from balance.games.three_seeds.settings import Settings
from balance.games.three_seeds.state import (
    EVENT_LIMIT,
    MAX_CROP_TYPES,
    MAX_DECK,
    MAX_SEEDS,
    Effect,
    Rules,
    Seed,
)
from balance.kit import BadInput, Card, Setup, numbers_below

_DEEPEST_DEBT = -100_000


def prepare(rules: Rules, setup: Setup[Settings]) -> None:
    settings, plots_each = setup.settings, 2 if setup.players == 2 else 1
    start_events = _start_events(setup, plots_each)
    rules.plots = plots_each * setup.players
    _check_sizes(setup, rules.plots, sum(start_events))
    _check_crops_can_be_completed(setup)
    for seat, points in enumerate(setup.by_seat("start_points", _DEEPEST_DEBT)):
        rules.start_points[seat], rules.start_events[seat] = points, start_events[seat]
        rules.first_plot[seat] = seat * plots_each
        rules.plots_of[seat] = int(
            numbers_below((seat + 1) * plots_each).above(seat * plots_each - 1)
        )
    for plot in range(rules.plots):
        rules.owner[plot] = plot // plots_each
    rules.ends_on_last_draw = settings.ending == "deck_empty"
    _enter_crops(rules, setup.cards.of(CropCard))
    for harvest in setup.cards.of(HarvestCard):
        rules.harvest_cards.add(harvest.number)
        rules.value[harvest.number] = harvest.value
    for event in setup.cards.of(EventCard):
        rules.event_cards.add(event.number)
        rules.effect[event.number] = Effect[event.effect.upper().replace(" ", "_")]
        rules.amount[event.number] = 1 if event.amount is None else event.amount
    for seed in setup.cards.of(SeedCard):
        rules.seed_cards.add(seed.number)
        rules.seed_type[seed.number] = Seed[seed.type.upper()]
        rules.seed_of_type[Seed[seed.type.upper()]] = seed.number


def _enter_crops(rules: Rules, crops: Sequence[CropCard]) -> None:
    types = sorted({crop.type.casefold() for crop in crops})
    if len(types) > MAX_CROP_TYPES:
        raise BadInput(f"Sheet crops: {len(types)} types is over the limit of {MAX_CROP_TYPES}.")
    for crop in crops:
        rules.crop_cards.add(crop.number)
        rules.crop_type[crop.number] = types.index(crop.type.casefold())
        rules.crop_bonus[crop.number] = crop.bonus
        for seed_type, needed in enumerate(crop.needs):
            rules.needs[crop.number][seed_type] = needed


def _start_events(setup: Setup[Settings], printed: int) -> tuple[int, ...]:
    if setup.settings.start_events is None:
        return (printed,) * setup.players
    counts = setup.by_seat("start_events")
    if max(counts) > EVENT_LIMIT:
        raise BadInput(
            f"Setting start_events: {max(counts)} is more than a player may hold, {EVENT_LIMIT}."
        )
    return counts


def _check_sizes(setup: Setup[Settings], plots: int, events: int) -> None:
    bounds: tuple[tuple[type[Card], int, int, str], ...] = (
        (CropCard, plots, MAX_DECK, "Add rows or copies."),
        (HarvestCard, plots, MAX_DECK, "Add rows or copies."),
        (EventCard, events, MAX_DECK, "Add rows or copies, or lower start_events."),
        (SeedCard, 1, MAX_SEEDS, "Add rows or copies."),
    )
    for sheet, least, most, remedy in bounds:
        size = sum(card.copies for card in setup.cards.of(sheet))
        if size < least:
            raise BadInput(
                f"Sheet {sheet.sheet} is too small: setting up for {setup.players} players takes "
                f"{least} of its cards, and it has {size}. {remedy}"
            )
        if size > most:
            raise BadInput(f"Sheet {sheet.sheet}: {size:,} cards is over the limit of {most}.")


def _check_crops_can_be_completed(setup: Setup[Settings]) -> None:
    seeds = setup.cards.of(SeedCard)
    supplies = [
        setup.players * sum(seed.copies for seed in seeds if seed.type == name)
        for name in SEED_TYPES
    ]
    problems = [
        f"{crop.place}: no seeds can complete {crop.name}. It needs {needed} {name}, and "
        f"{setup.players} players have {supply} between them. Lower the need, or add seeds."
        for crop in setup.cards.of(CropCard)
        for name, needed, supply in zip(SEED_TYPES, crop.needs, supplies, strict=True)
        if crop.copies and needed > supply
    ]
    if problems:
        raise BadInput("\n".join(problems))
