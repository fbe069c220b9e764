"""The buying phase: crops, tools and investing on the board."""

from balance.games.growing_season.farm import (
    earn,
    has_room,
    install,
    lose_crop,
    pay,
    ready_seed,
    replace_tool,
    same_type,
)
from balance.games.growing_season.haggling import withdraw_offer
from balance.games.growing_season.shops import draw_crop, refill_store
from balance.games.growing_season.solo import draw_past_events, finish_drawing
from balance.games.growing_season.state import (
    DISPLAY_SIZE,
    SQUARE_COINS,
    Event,
    Farm,
    Phase,
    Rules,
    Square,
    Table,
)
from balance.kit import NO_CARD, note, rarely


def price_of(rules: Rules, table: Table, card: int) -> int:
    return rules.price[card] + table.price_rise


def price_at(rules: Rules, table: Table, crop: int, store: int) -> int:
    """With any discount."""
    if rarely(rules.haggling) and table.stores[store].marked == crop:
        return price_of(rules, table, crop) - table.stores[store].discount
    return price_of(rules, table, crop)


def blind_price(rules: Rules, table: Table) -> int:
    return rules.blind_price + table.price_rise


def _pay_for_crop(rules: Rules, table: Table, store: int, price: int) -> None:
    """With three or four players, the store's owner takes the money."""
    pay(table, table.crop_spending, price)
    table.crops_bought[table.seat] += 1
    if rules.stores > 1:
        earn(table, store, table.sales_income, price)
        note(table, Event.SELLS, store, NO_CARD, price)


def buy_crop(rules: Rules, table: Table, crop: int, store: int) -> None:
    price = price_at(rules, table, crop, store)
    if rarely(table.stores[store].marked == crop):
        table.discounts_taken[table.seat] += 1
        withdraw_offer(table, store)
    note(table, Event.BUYS_CROP, table.seat, crop, price)
    _pay_for_crop(rules, table, store, price)
    table.stores[store].display.remove(crop)
    if rules.stores > 1:
        refill_store(rules, table, store)
    _hold_for_placing(table, crop)


def buy_blind(rules: Rules, table: Table, store: int) -> None:
    """Assorted Seeds: the top of a crop deck, unseen."""
    _pay_for_crop(rules, table, store, blind_price(rules, table))
    table.blind_buys += 1
    table.resume = Phase.BUY
    draw_blind(rules, table, store)


def draw_blind(rules: Rules, table: Table, store: int) -> None:
    """After Havoc, this is called again to draw on."""
    if rules.players > 1:
        crop = draw_crop(rules, table, store)
    else:
        crop = draw_past_events(rules, table)
        if crop == NO_CARD:
            return
        finish_drawing(rules, table)
    note(table, Event.BUYS_BLIND, table.seat, crop)
    # Havoc may just have taken the only place for it.
    if has_room(rules, table.farms[table.seat]):
        _hold_for_placing(table, crop)
    else:
        lose_crop(rules, table, crop)


def replant(table: Table, farm: Farm, crop: int) -> None:
    """Take a crop out of the Seed Maker."""
    machine = farm.upgrades[ready_seed(farm, crop)]
    machine.crop, machine.ready = NO_CARD, False
    _hold_for_placing(table, crop)


def _hold_for_placing(table: Table, crop: int) -> None:
    table.to_place, table.resume, table.phase = crop, table.phase, Phase.PLACE


def buy_tool(rules: Rules, table: Table, farm: Farm, tool: int, old: int) -> None:
    price = price_of(rules, table, tool)
    pay(table, table.tool_spending, price)
    table.tools_bought[table.seat] += 1
    note(table, Event.BUYS_TOOL, table.seat, tool, price, old)
    table.blacksmith.remove(tool)
    replace_tool(table, farm, tool, old)


def invest(rules: Rules, table: Table, farm: Farm) -> None:
    square = rules.board[table.seat][farm.filled]
    farm.coins -= SQUARE_COINS
    farm.filled += 1
    note(table, Event.INVESTS, table.seat, NO_CARD, farm.filled)
    if square == Square.BARN:
        for upgrade in table.upgrade_display:
            if upgrade != NO_CARD:
                table.phase = Phase.BARN
    elif square == Square.BLUE:
        _go_on_with_free_tools(rules, table, farm)


def take_upgrade(rules: Rules, table: Table, farm: Farm, upgrade: int) -> None:
    for slot in range(DISPLAY_SIZE):
        if table.upgrade_display[slot] == upgrade:
            table.upgrade_display[slot] = NO_CARD
            break
    install(rules, farm, upgrade)
    table.upgrades_taken[table.seat] += 1
    note(table, Event.TAKES_UPGRADE, table.seat, upgrade)
    table.phase = Phase.BUY


def take_tool(rules: Rules, table: Table, farm: Farm, tool: int, old: int) -> None:
    table.tools_taken[table.seat] += 1
    note(table, Event.TAKES_TOOL, table.seat, tool, 0, old)
    table.blacksmith.remove(tool)
    replace_tool(table, farm, tool, old)
    table.free_tools += 1
    _go_on_with_free_tools(rules, table, farm)


def _go_on_with_free_tools(rules: Rules, table: Table, farm: Farm) -> None:
    """A blue square's tools each need a match of their own: they do not replace one another."""
    for tool in table.blacksmith:
        for position in range(len(farm.discards) - table.free_tools):
            if same_type(rules, tool, farm.discards[position]):
                table.phase = Phase.BLUE_SQUARE
                return
    table.free_tools, table.phase = 0, Phase.BUY
