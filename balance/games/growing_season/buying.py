"""The buying phase: crops, tools and investing on the board."""

from balance.games.growing_season import offers
from balance.games.growing_season.farm import (
    NOWHERE,
    earn,
    has_room,
    install,
    lose_crop,
    pay,
    plant,
    ready_seed,
    replace_tool,
    same_type,
)
from balance.games.growing_season.haggling import withdraw_offer
from balance.games.growing_season.shops import draw_crop, refill_store
from balance.games.growing_season.solo import draw_past_events, finish_drawing
from balance.games.growing_season.state import (
    SQUARE_COINS,
    Event,
    Farm,
    Kind,
    Phase,
    Rules,
    Square,
    Table,
    ask,
)
from balance.kit import NO_CARD, note, rarely


def sow(rules: Rules, table: Table, farm: Farm) -> None:
    """The Seed Maker plants."""
    has_choice = ready_seed(farm) != NOWHERE and has_room(rules, farm)
    while has_choice and (crop := ask(table, Phase.SOW, offers.offer_sowing).card):
        _replant(rules, table, farm, crop)
        has_choice = ready_seed(farm) != NOWHERE


def buy(rules: Rules, table: Table, farm: Farm) -> None:
    while not (move := ask(table, Phase.BUY, offers.offer_buying)).is_pass:
        if move.kind == Kind.BUY_CROP:
            _buy_crop(rules, table, farm, move.card, move.store)
        elif move.kind == Kind.INVEST:
            _invest(rules, table, farm)
            if farm.filled == rules.squares[table.seat]:
                return
        elif move.kind == Kind.BUY_TOOL:
            pay(table, table.tool_spending, move.cost)
            table.tools_bought[table.seat] += 1
            note(table, Event.BUYS_TOOL, table.seat, move.card, move.cost, move.replaces)
            table.blacksmith.remove(move.card)
            replace_tool(table, farm, move.card, move.replaces)
        elif move.kind == Kind.BUY_BLIND:
            _buy_blind(rules, table, farm, move.store)
        else:
            _replant(rules, table, farm, move.card)


def _pay_for_crop(rules: Rules, table: Table, store: int, price: int) -> None:
    """With three or four players, the store's owner takes the money."""
    pay(table, table.crop_spending, price)
    table.crops_bought[table.seat] += 1
    if rules.stores > 1:
        earn(table, store, table.sales_income, price)
        note(table, Event.SELLS, store, NO_CARD, price)


def _buy_crop(rules: Rules, table: Table, farm: Farm, crop: int, store: int) -> None:
    price = offers.price_at(rules, table, crop, store)
    if rarely(table.stores[store].marked == crop):
        table.discounts_taken[table.seat] += 1
        withdraw_offer(table, store)
    note(table, Event.BUYS_CROP, table.seat, crop, price)
    _pay_for_crop(rules, table, store, price)
    table.stores[store].display.remove(crop)
    if rules.stores > 1:
        refill_store(rules, table, store)
    _place(rules, table, farm, crop)


def _buy_blind(rules: Rules, table: Table, farm: Farm, store: int) -> None:
    """Assorted Seeds: the top of a crop deck, unseen."""
    _pay_for_crop(rules, table, store, offers.blind_price(rules, table))
    table.blind_buys += 1
    if rules.players > 1:
        crop = draw_crop(rules, table, store)
    else:
        crop = draw_past_events(rules, table)
        if crop == NO_CARD:
            return
        finish_drawing(rules, table)
    note(table, Event.BUYS_BLIND, table.seat, crop)
    # Havoc may just have taken the only place for it.
    if has_room(rules, farm):
        _place(rules, table, farm, crop)
    else:
        lose_crop(rules, table, crop)


def _replant(rules: Rules, table: Table, farm: Farm, crop: int) -> None:
    """Take a crop out of the Seed Maker."""
    machine = farm.upgrades[ready_seed(farm, crop)]
    machine.crop, machine.ready = NO_CARD, False
    _place(rules, table, farm, crop)


def _place(rules: Rules, table: Table, farm: Farm, crop: int) -> None:
    table.to_place = crop
    move = ask(table, Phase.PLACE, offers.offer_places)
    table.to_place = NO_CARD
    if move.kind == Kind.PLANT:
        plant(rules, table, table.seat, crop, move.plot)
    else:
        farm.warehouse.add(crop)
        note(table, Event.STOCKS, table.seat, crop)


def _invest(rules: Rules, table: Table, farm: Farm) -> None:
    square = rules.board[table.seat][farm.filled]
    farm.coins -= SQUARE_COINS
    farm.filled += 1
    note(table, Event.INVESTS, table.seat, NO_CARD, farm.filled)
    if square == Square.BARN and any(table.upgrade_display):
        upgrade = ask(table, Phase.BARN, offers.offer_upgrades).card
        slot = min(at for at, card in enumerate(table.upgrade_display) if card == upgrade)
        table.upgrade_display[slot] = NO_CARD
        install(rules, farm, upgrade)
        table.upgrades_taken[table.seat] += 1
        note(table, Event.TAKES_UPGRADE, table.seat, upgrade)
    elif square == Square.BLUE:
        _take_free_tools(rules, table, farm)


def _take_free_tools(rules: Rules, table: Table, farm: Farm) -> None:
    """A blue square's tools each need a match of their own: they do not replace one another."""
    while any(
        same_type(rules, tool, farm.discards[position])
        for tool in table.blacksmith
        for position in range(len(farm.discards) - table.free_tools)
    ):
        move = ask(table, Phase.BLUE_SQUARE, offers.offer_free_tools)
        table.tools_taken[table.seat] += 1
        note(table, Event.TAKES_TOOL, table.seat, move.card, 0, move.replaces)
        table.blacksmith.remove(move.card)
        replace_tool(table, farm, move.card, move.replaces)
        table.free_tools += 1
    table.free_tools = 0
