"""What is on sale, and at what price. Plots and stores count from 1 in a move's `target`."""

from balance.games.growing_season.farm import (
    has_room,
    open_plots,
    ready_seed,
    same_type,
    warehouse_has_room,
)
from balance.games.growing_season.shops import can_draw_crop
from balance.games.growing_season.state import SQUARE_COINS, Effect, Farm, Kind, Rules, Table
from balance.kit import NO_CARD, Moves, rarely


def price_of(rules: Rules, table: Table, card: int) -> int:
    return rules.price[card] + table.price_rise


def price_at(rules: Rules, table: Table, crop: int, store: int) -> int:
    """With any discount."""
    if rarely(rules.haggling) and table.stores[store].marked == crop:
        return price_of(rules, table, crop) - table.stores[store].discount
    return price_of(rules, table, crop)


def blind_price(rules: Rules, table: Table) -> int:
    return rules.blind_price + table.price_rise


def offer_sowing(rules: Rules, table: Table, moves: Moves) -> None:
    moves.add(Kind.DONE)
    if has_room(rules, table.farms[table.seat]):
        _offer_seeds(table.farms[table.seat], moves)


def offer_places(rules: Rules, table: Table, moves: Moves) -> None:
    moves.add_each(open_plots(table.farms[table.seat]), Kind.PLANT, table.to_place)
    moves.add_if(warehouse_has_room(rules, table.farms[table.seat]), Kind.STOCK, table.to_place)


def offer_buying(rules: Rules, table: Table, moves: Moves) -> None:
    farm = table.farms[table.seat]
    moves.add(Kind.DONE)
    moves.add_if(farm.coins >= SQUARE_COINS, Kind.INVEST)
    if has_room(rules, farm):
        _offer_seeds(farm, moves)
        for store in range(rules.stores):
            if rules.stores == 1 or store != table.seat:
                _offer_crops(rules, table, farm, moves, store)
    if table.blacksmith.count_up_to(rules.price, farm.coins - table.price_rise):
        _offer_tools(rules, table, moves, Kind.BUY_TOOL)


def _offer_seeds(farm: Farm, moves: Moves) -> None:
    for position in farm.upgrades.of_kind(Effect.SEED_MAKER):
        crop = farm.upgrades[position].crop
        moves.add_if(crop != NO_CARD and ready_seed(farm, crop) == position, Kind.REPLANT, crop)


def _offer_crops(rules: Rules, table: Table, farm: Farm, moves: Moves, store: int) -> None:
    for crop in table.stores[store].display.different():
        affordable = price_at(rules, table, crop, store) <= farm.coins
        moves.add_if(affordable, Kind.BUY_CROP, crop, store + 1)
    if farm.has(Effect.ASSORTED_SEEDS) and table.blind_buys < rules.blind_limit:
        affordable = blind_price(rules, table) <= farm.coins
        stocked = can_draw_crop(rules, table, store)
        moves.add_if(affordable and stocked, Kind.BUY_BLIND, NO_CARD, store + 1)


def offer_free_tools(rules: Rules, table: Table, moves: Moves) -> None:
    _offer_tools(rules, table, moves, Kind.TAKE_TOOL)


def _offer_tools(rules: Rules, table: Table, moves: Moves, kind: int) -> None:
    farm, tools = table.farms[table.seat], table.blacksmith.different()
    for old in farm.discards.different(among_lowest=len(farm.discards) - table.free_tools):
        for tool in tools:
            affordable = price_of(rules, table, tool) <= farm.coins or kind == Kind.TAKE_TOOL
            moves.add_if(same_type(rules, tool, old) and affordable, kind, tool, 0, old)


def offer_upgrades(_rules: Rules, table: Table, moves: Moves) -> None:
    for slot, upgrade in enumerate(table.upgrade_display):
        is_new = upgrade != NO_CARD
        for earlier in range(slot):
            is_new = is_new and table.upgrade_display[earlier] != upgrade
        moves.add_if(is_new, Kind.TAKE_UPGRADE, upgrade)
