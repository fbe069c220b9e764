"""The legal moves of each phase. Plots and stores are numbered from 1 in a move's `target`."""

from balance.games.growing_season.buying import blind_price, price_at, price_of
from balance.games.growing_season.farm import (
    NOWHERE,
    empty_machine,
    has_room,
    ready_seed,
    same_type,
    warehouse_has_room,
)
from balance.games.growing_season.shops import can_draw_crop
from balance.games.growing_season.side_decks import cards_to_mine
from balance.games.growing_season.state import (
    SQUARE_COINS,
    STARTER_PLOTS,
    Effect,
    Farm,
    Growth,
    Kind,
    Rules,
    Table,
)
from balance.kit import NO_CARD, Moves, SmallSet


def offer_sowing(rules: Rules, table: Table, moves: Moves) -> None:
    moves.add(Kind.DONE)
    if has_room(rules, table.farms[table.seat]):
        _offer_seeds(table.farms[table.seat], moves)


def offer_tending(rules: Rules, table: Table, moves: Moves) -> None:
    """A new card is played only once those before it are used up, which loses no choice."""
    farm = table.farms[table.seat]
    thirsty, ripe = farm.plots.of_kind(Growth.THIRSTY), farm.plots.of_kind(Growth.RIPE)
    moves.add(Kind.DONE)
    moves.add_each(thirsty.only_if(table.waters_left > 0), Kind.WATER, table.can)
    moves.add_each(ripe.only_if(table.harvests_left > 0), Kind.HARVEST, table.sickle)
    thirsty, ripe = thirsty.only_if(table.waters_left == 0), ripe.only_if(table.harvests_left == 0)
    if thirsty | ripe:
        for tool in table.hand.different():
            moves.add_each(thirsty.only_if(rules.waters[tool] > 0), Kind.WATER, tool)
            moves.add_each(ripe.only_if(rules.harvests[tool] > 0), Kind.HARVEST, tool)
    for position in range(table.unpackable):
        if farm.warehouse.is_first_copy(position):
            moves.add_each(_places(farm), Kind.UNPACK, farm.warehouse[position])


def _places(farm: Farm) -> SmallSet:
    """The empty starter plots are alike, so they are one move."""
    empty = farm.plots.of_kind(Growth.EMPTY)
    return empty.below(STARTER_PLOTS).only_first() | empty.above(STARTER_PLOTS - 1)


def offer_places(rules: Rules, table: Table, moves: Moves) -> None:
    moves.add_each(_places(table.farms[table.seat]), Kind.PLANT, table.to_place)
    moves.add_if(warehouse_has_room(rules, table.farms[table.seat]), Kind.STOCK, table.to_place)


def offer_preserving(_rules: Rules, table: Table, moves: Moves) -> None:
    moves.add(Kind.DONE)
    if empty_machine(table.farms[table.seat], Effect.PICKLER) != NOWHERE:
        moves.add_cards(table.basket, Kind.PICKLE)
    if empty_machine(table.farms[table.seat], Effect.SEED_MAKER) != NOWHERE:
        moves.add_cards(table.basket, Kind.SAVE_SEED)


def offer_spare_cards(rules: Rules, table: Table, moves: Moves) -> None:
    moves.add(Kind.DONE)
    if not rules.fishing:
        moves.add_if(len(table.hand) >= cards_to_mine(table.farms[table.seat]), Kind.MINE)
    elif len(table.hand):
        moves.add(Kind.FISH)
        if len(table.hand) > 1:
            moves.add_cards(table.hand, Kind.DISCARD)
    if rules.stores > 1 and len(table.stores[table.seat].display):
        moves.add_cards(table.hand, Kind.REFRESH)


def offer_casting(_rules: Rules, _table: Table, moves: Moves) -> None:
    moves.add(Kind.DONE)
    moves.add(Kind.CAST_AGAIN)


def offer_clearing(_rules: Rules, table: Table, moves: Moves) -> None:
    moves.add_if(table.cleared > 0, Kind.DONE)
    moves.add_cards(table.stores[table.seat].display, Kind.CLEAR)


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


def offer_havoc(_rules: Rules, table: Table, moves: Moves) -> None:
    upgrades = table.farms[table.seat].upgrades
    for position in range(len(upgrades)):
        moves.add(Kind.GIVE_UP, upgrades[position].card, position + 1)


def offer_draft(_rules: Rules, table: Table, moves: Moves) -> None:
    hand = table.draft_hands[table.seat]
    for kept in hand.different():
        for thrown in hand.different():
            moves.add_if(kept != thrown or hand.count(kept) > 1, Kind.DRAFT, kept, 0, thrown)
