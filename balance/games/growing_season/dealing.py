"""Setting the table, and dealing afresh what a player cannot see."""

from balance.games.growing_season.draft import deal_draft, redeal_draft
from balance.games.growing_season.farm import install, plant, replace_tool
from balance.games.growing_season.shops import refill_blacksmith, refill_store, refill_upgrades
from balance.games.growing_season.side_decks import side_source
from balance.games.growing_season.state import (
    MAX_PLAYERS,
    STARTER_PLOTS,
    Growth,
    Rules,
    Source,
    Table,
)
from balance.kit import NO_CARD, Pile, Player, roll, scratch, shuffle


def setup(rules: Rules, table: Table) -> None:
    for seat in range(rules.players):
        _set_up_farm(rules, table, seat)
    _make_deck(rules, table, rules.side_cards, table.side_deck, side_source(rules))
    _make_deck(rules, table, rules.tools, table.tool_deck, Source.TOOLS)
    _make_deck(rules, table, rules.upgrades, table.upgrade_deck, Source.UPGRADES)
    _set_up_stores(rules, table)
    refill_blacksmith(table)
    if rules.draft:
        deal_draft(rules, table)
    else:
        refill_upgrades(table)


def _set_up_farm(rules: Rules, table: Table, seat: int) -> None:
    farm = table.farms[seat]
    farm.coins = rules.start_coins[seat]
    for _ in range(STARTER_PLOTS):
        farm.plots.add(Growth.EMPTY)
    # The cards wait in the discard pile, which the first draw shuffles, so a gift can join them.
    for tool in rules.starter_deck:
        farm.discards.add(tool)
    if rules.wheat != NO_CARD:
        plant(rules, table, seat, rules.wheat, 0)


def _make_deck(rules: Rules, table: Table, cards: Pile, deck: Pile, source: int) -> None:
    for card in cards:
        deck.add(card)
    shuffle(rules, table, deck, source)


def _set_up_stores(rules: Rules, table: Table) -> None:
    deck = table.stores[0].deck
    if rules.stores == 1:
        _make_deck(rules, table, rules.crops, deck, Source.CROPS)
    else:
        _make_deck(rules, table, rules.crops, table.left_out, Source.CROPS)
        # Dealing from a random seat leaves the short deck with a random one.
        first = roll(table, Source.SHORT_DECK, rules.stores)
        for dealt in range(len(rules.crops)):
            table.stores[(first + dealt) % rules.stores].deck.add(table.left_out.pop())
    while rules.players == 1 and len(deck) > rules.solo_crops:
        table.left_out.add(deck.pop())
    for store in range(rules.stores):
        refill_store(rules, table, store)
    if rules.players == 1:
        _make_deck(rules, table, rules.events, deck, Source.CROPS)


def give(rules: Rules, table: Table, player: Player, card: int) -> None:
    """An extra copy: an upgrade installed, a crop planted, or a tool in place of a starter."""
    seat, farm = player.seat, table.farms[player.seat]
    if rules.effect[card]:
        install(rules, farm, card)
    elif rules.level[card]:
        plant(rules, table, seat, card, farm.plots.of_kind(Growth.EMPTY).first())
    else:
        old = farm.discards[0]
        for starter in farm.discards:
            if (rules.harvests[starter] > 0) == (rules.harvests[card] > 0):
                old = starter
        replace_tool(table, farm, card, old)


def redeal(rules: Rules, table: Table, player: Player) -> None:
    """Hidden: the order of every deck, the crops left out of the solo game, and the draft."""
    for each in range(rules.players):
        shuffle(rules, table, table.farms[each].deck, Source.PLAYER_DECK + each)
    shuffle(rules, table, table.side_deck, side_source(rules))
    shuffle(rules, table, table.tool_deck, Source.TOOLS)
    _redeal_crops(rules, table)
    redeal_draft(rules, table, player.seat)


def _redeal_crops(rules: Rules, table: Table) -> None:
    """Crops mix between the decks and those left out. Events stay in their deck."""
    counts, unseen = scratch(MAX_PLAYERS), table.left_out
    for store in range(rules.stores):
        deck = table.stores[store].deck
        for position in range(len(deck) - 1, -1, -1):
            if not rules.mishap[deck[position]]:
                unseen.add(deck.take(position))
                counts[store] += 1
    shuffle(rules, table, unseen, Source.CROPS)
    for store in range(rules.stores):
        for _ in range(counts[store]):
            table.stores[store].deck.add(unseen.pop())
    shuffle(rules, table, table.stores[0].deck, Source.CROPS)
