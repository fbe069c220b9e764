"""Keeping the crop stores, the blacksmith and the upgrade display filled."""

from balance.games.growing_season.state import (
    DISPLAY_SIZE,
    Event,
    Kind,
    Phase,
    Rules,
    Source,
    Table,
)
from balance.kit import NO_CARD, Moves, Pile, draw, note, shuffle

_NEW_STORE_DECK = 20


def show(table: Table, display: Pile, card: int) -> None:
    display.add(card)
    note(table, Event.SHOWN, table.seat, card)


def refill_blacksmith(table: Table) -> None:
    while len(table.blacksmith) < DISPLAY_SIZE and len(table.tool_deck):
        show(table, table.blacksmith, table.tool_deck.pop())


def refill_upgrades(table: Table) -> None:
    for slot in range(DISPLAY_SIZE):
        refill_upgrade(table, slot)


def refill_upgrade(table: Table, slot: int) -> None:
    if table.upgrade_display[slot] == NO_CARD and len(table.upgrade_deck):
        table.upgrade_display[slot] = table.upgrade_deck.pop()
        note(table, Event.SHOWN, table.seat, table.upgrade_display[slot])


def can_draw_crop(rules: Rules, table: Table, store: int) -> bool:
    """The solo game never reshuffles its discards."""
    return len(table.stores[store].deck) > 0 or (rules.players > 1 and len(table.crop_discards) > 0)


def draw_crop(rules: Rules, table: Table, store: int) -> int:
    """The top of a store's deck, with two players or more."""
    deck = table.stores[store].deck
    if rules.stores == 1:
        return draw(rules, table, deck, table.crop_discards, Source.CROPS)
    # A deck is renewed as it runs out, or later if there were no discards then.
    _renew_if_empty(rules, table, store)
    crop = deck.pop()
    _renew_if_empty(rules, table, store)
    return crop


def _renew_if_empty(rules: Rules, table: Table, store: int) -> None:
    deck, discards = table.stores[store].deck, table.crop_discards
    if len(deck) == 0 and len(discards):
        shuffle(rules, table, discards, Source.STORE_DECK + store)
        for _ in range(min(len(discards), _NEW_STORE_DECK)):
            deck.add(discards.pop())


def refill_store(rules: Rules, table: Table, store: int) -> None:
    display = table.stores[store].display
    while len(display) < rules.store_size and can_draw_crop(rules, table, store):
        show(table, display, draw_crop(rules, table, store))


def _offer_clearing(_rules: Rules, table: Table, moves: Moves, may_stop: bool) -> None:
    moves.add_if(may_stop, Kind.DONE)
    moves.add_cards(table.stores[table.seat].display, Kind.CLEAR)


def refresh(rules: Rules, table: Table) -> None:
    """Discard one crop or more from one's own store, and refill it."""
    display, table.phase = table.stores[table.seat].display, Phase.REFRESH
    shown = len(display)
    while len(display) and (crop := table.ask(_offer_clearing, len(display) < shown).card):
        display.remove(crop)
        table.crop_discards.add(crop)
        note(table, Event.CLEARS, table.seat, crop)
    refill_store(rules, table, table.seat)
