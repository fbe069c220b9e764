"""The solo game: NATSUME's advance, and the events in the crop deck."""

from balance.games.growing_season.farm import dismantle, lose_crop, pay, uproot
from balance.games.growing_season.shops import refill_upgrade, show
from balance.games.growing_season.state import (
    DISPLAY_SIZE,
    Event,
    Farm,
    Growth,
    Kind,
    Mishap,
    Phase,
    Rules,
    Source,
    Table,
    ask,
)
from balance.kit import NO_CARD, End, Moves, note, shuffle


def restock(rules: Rules, table: Table) -> None:
    """Refill the store, and let NATSUME advance."""
    display = table.stores[0].display
    while len(display) < rules.store_size:
        crop = draw_past_events(rules, table)
        if crop == NO_CARD:
            return
        show(table, display, crop)
    finish_drawing(rules, table)
    if table.end == End.LIVE and table.turns % rules.natsume_every == 0:
        advance(rules, table)


def draw_past_events(rules: Rules, table: Table) -> int:
    """The next crop, or `NO_CARD` if the game is lost."""
    deck = table.stores[0].deck
    while table.end == End.LIVE:
        if len(deck) == 0:
            _run_out(table)
            break
        card = deck.pop()
        if not rules.mishap[card]:
            return card
        _resolve(rules, table, table.farms[0], card)
    return NO_CARD


def finish_drawing(rules: Rules, table: Table) -> None:
    """Events that found no target go back in only now, so that drawing always ends."""
    deck = table.stores[0].deck
    if len(table.set_aside):
        table.set_aside.move_all_to(deck)
        shuffle(rules, table, deck, Source.CROPS)
    if rules.empty_deck_loses and len(deck) == 0:
        _run_out(table)


def _run_out(table: Table) -> None:
    note(table, Event.RUNS_OUT, 0)
    table.end = End.FINISHED


def _has_target(farm: Farm, mishap: int) -> bool:
    if mishap == Mishap.THEFT:
        return farm.coins > 0
    if mishap == Mishap.HAVOC:
        return len(farm.upgrades) > 0
    return mishap != Mishap.PESTICIDES or bool(farm.plots.other_than(Growth.EMPTY))


def _offer_havoc(_rules: Rules, table: Table, moves: Moves) -> None:
    upgrades = table.farms[table.seat].upgrades
    for position in range(len(upgrades)):
        moves.add(Kind.GIVE_UP, upgrades[position].card, position + 1)


def _resolve(rules: Rules, table: Table, farm: Farm, card: int) -> None:
    mishap = rules.mishap[card]
    if not _has_target(farm, mishap):
        note(table, Event.MISSES, 0, card)
        table.set_aside.add(card)
        return
    note(table, Event.STRIKES, 0, card)
    table.box.add(card)
    if mishap == Mishap.ADVANCE:
        advance(rules, table)
    elif mishap == Mishap.PRICE_RISE:
        table.price_rise = 1
    elif mishap == Mishap.THEFT:
        pay(table, table.coins_stolen, farm.coins)
    elif mishap == Mishap.HAVOC:
        dismantle(rules, table, ask(table, Phase.HAVOC, _offer_havoc).target - 1)
    else:
        for position in farm.plots.other_than(Growth.EMPTY):
            lose_crop(rules, table, uproot(farm, position))


def advance(rules: Rules, table: Table) -> None:
    """NATSUME fills a square and takes an upgrade: left, middle and right in turn."""
    first = table.advances
    table.advances += 1
    table.price_rise = 0
    note(table, Event.ADVANCES, 0, NO_CARD, rules.natsume_start + table.advances)
    if rules.natsume_start + table.advances >= rules.natsume_squares:
        table.end = End.FINISHED
    for step in range(DISPLAY_SIZE):
        slot = (first + step) % DISPLAY_SIZE
        if table.upgrade_display[slot] != NO_CARD:
            note(table, Event.REMOVES, 0, table.upgrade_display[slot])
            table.box.add(table.upgrade_display[slot])
            table.upgrade_display[slot] = NO_CARD
            refill_upgrade(table, slot)
            return
