"""The legal moves of each phase. Plots and stores are numbered from 1 in a move's `target`."""

from balance.games.growing_season.buying import blind_price, price_of
from balance.games.growing_season.farm import (
    NOWHERE,
    empty_machine,
    empty_plots,
    has_room,
    ready_seed,
    ripe_plots,
    same_type,
    warehouse_has_room,
)
from balance.games.growing_season.shops import can_draw_crop
from balance.games.growing_season.side_decks import cards_to_mine
from balance.games.growing_season.state import (
    DISPLAY_SIZE,
    SQUARE_COINS,
    STARTER_PLOTS,
    Effect,
    Farm,
    Kind,
    Phase,
    Rules,
    Table,
)
from balance.kit import NO_CARD, Moves, Pile, each_bit, scratch


def legal_moves(rules: Rules, table: Table, moves: Moves) -> None:
    farm, phase = table.farms[table.seat], table.phase
    if phase == Phase.TEND:
        moves.add(Kind.DONE)
        _offer_tending(rules, table, farm, moves)
    elif phase == Phase.BUY:
        moves.add(Kind.DONE)
        _offer_buying(rules, table, farm, moves)
    elif phase == Phase.PLACE:
        _offer_plots(farm, moves, Kind.PLANT, table.to_place)
        moves.add_if(warehouse_has_room(rules, farm), Kind.STOCK, table.to_place)
    elif phase == Phase.SPARE_CARDS:
        moves.add(Kind.DONE)
        _offer_spare_cards(rules, table, farm, moves)
    elif phase == Phase.FISH:
        moves.add(Kind.DONE)
        moves.add(Kind.CAST_AGAIN)
    elif phase == Phase.SOW:
        moves.add(Kind.DONE)
        if has_room(rules, farm):
            _offer_seeds(farm, moves)
    elif phase == Phase.PRESERVE:
        moves.add(Kind.DONE)
        if empty_machine(rules, farm, Effect.PICKLER) != NOWHERE:
            moves.add_cards(table.basket, Kind.PICKLE)
        if empty_machine(rules, farm, Effect.SEED_MAKER) != NOWHERE:
            moves.add_cards(table.basket, Kind.SAVE_SEED)
    elif phase == Phase.REFRESH:
        moves.add_if(table.cleared > 0, Kind.DONE)
        moves.add_cards(table.stores[table.seat].display, Kind.CLEAR)
    elif phase == Phase.BARN:
        _offer_upgrades(table, moves)
    elif phase == Phase.BLUE_SQUARE:
        _offer_tools(rules, table, farm, moves, Kind.TAKE_TOOL)
    elif phase == Phase.HAVOC:
        for position in range(farm.upgrade_count):
            moves.add(Kind.GIVE_UP, farm.upgrades[position].card, position + 1)
    else:
        _offer_draft(farm.draft_hand, moves)


def _first_copies(cards: Pile, among: int) -> int:
    return cards.first_copies() & (1 << among) - 1


def _offer_tending(rules: Rules, table: Table, farm: Farm, moves: Moves) -> None:
    """A new card is played only once those before it are used up, which loses no choice."""
    thirsty, ripe = farm.thirsty, ripe_plots(farm)
    can_is_full, sickle_is_sharp = table.waters_left > 0, table.harvests_left > 0
    moves.add_each(thirsty * can_is_full, Kind.WATER, table.can)
    moves.add_each(ripe * sickle_is_sharp, Kind.HARVEST, table.sickle)
    thirsty, ripe = thirsty * (not can_is_full), ripe * (not sickle_is_sharp)
    for position in each_bit(table.hand.first_copies() if thirsty | ripe else 0):
        tool = table.hand[position]
        moves.add_each(thirsty * (rules.waters[tool] > 0), Kind.WATER, tool)
        moves.add_each(ripe * (rules.harvests[tool] > 0), Kind.HARVEST, tool)
    for position in range(table.unpackable):
        if farm.warehouse.is_first_copy(position):
            _offer_plots(farm, moves, Kind.UNPACK, farm.warehouse[position])


def _offer_plots(farm: Farm, moves: Moves, kind: int, crop: int) -> None:
    """The empty starter plots are alike, so they are one move."""
    empty = empty_plots(farm)
    starters = empty & (1 << STARTER_PLOTS) - 1
    moves.add_each(empty ^ starters & starters - 1, kind, crop)


def _offer_spare_cards(rules: Rules, table: Table, farm: Farm, moves: Moves) -> None:
    if not rules.fishing:
        moves.add_if(len(table.hand) >= cards_to_mine(farm), Kind.MINE)
    elif len(table.hand):
        moves.add(Kind.FISH)
        if len(table.hand) > 1:
            moves.add_cards(table.hand, Kind.DISCARD)
    if rules.stores > 1 and len(table.stores[table.seat].display):
        moves.add_cards(table.hand, Kind.REFRESH)


def _offer_buying(rules: Rules, table: Table, farm: Farm, moves: Moves) -> None:
    moves.add_if(farm.coins >= SQUARE_COINS, Kind.INVEST)
    if has_room(rules, farm):
        _offer_seeds(farm, moves)
        for store in range(rules.stores):
            if rules.stores == 1 or store != table.seat:
                _offer_crops(rules, table, farm, moves, store)
    _offer_tools(rules, table, farm, moves, Kind.BUY_TOOL)


def _offer_seeds(farm: Farm, moves: Moves) -> None:
    if farm.owned[Effect.SEED_MAKER]:
        for position in range(farm.upgrade_count):
            crop = farm.upgrades[position].crop
            if crop != NO_CARD and ready_seed(farm, crop) == position:
                moves.add(Kind.REPLANT, crop)


def _offer_crops(rules: Rules, table: Table, farm: Farm, moves: Moves, store: int) -> None:
    display = table.stores[store].display
    for position in each_bit(display.first_copies()):
        crop = display[position]
        moves.add_if(price_of(rules, table, crop) <= farm.coins, Kind.BUY_CROP, crop, store + 1)
    if farm.owned[Effect.ASSORTED_SEEDS] and table.blind_buys < rules.blind_limit:
        affordable = blind_price(rules, table) <= farm.coins
        stocked = can_draw_crop(rules, table, store)
        moves.add_if(affordable and stocked, Kind.BUY_BLIND, NO_CARD, store + 1)


def _offer_tools(rules: Rules, table: Table, farm: Farm, moves: Moves, kind: int) -> None:
    tools, within_reach = scratch(DISPLAY_SIZE), 0
    firsts = table.blacksmith.first_copies()
    for slot in range(DISPLAY_SIZE):
        if slot < len(table.blacksmith):
            tool = table.blacksmith[slot]
            affordable = (kind == Kind.TAKE_TOOL) | (price_of(rules, table, tool) <= farm.coins)
            tools[slot] = tool * (affordable & firsts >> slot)
            within_reach |= tools[slot]
    if not within_reach:
        return
    for position in each_bit(_first_copies(farm.discards, len(farm.discards) - table.free_tools)):
        old = farm.discards[position]
        for tool in tools:
            moves.add_if(same_type(rules, tool, old), kind, tool, 0, old)


def _offer_upgrades(table: Table, moves: Moves) -> None:
    for slot in range(DISPLAY_SIZE):
        upgrade = table.upgrade_display[slot]
        is_new = upgrade != NO_CARD
        for earlier in range(slot):
            is_new &= table.upgrade_display[earlier] != upgrade
        moves.add_if(is_new, Kind.TAKE_UPGRADE, upgrade)


def _offer_draft(hand: Pile, moves: Moves) -> None:
    for first in each_bit(hand.first_copies()):
        for second in each_bit(hand.first_copies()):
            enough = first != second or hand.count(hand[first]) > 1
            moves.add_if(enough, Kind.DRAFT, hand[first], 0, hand[second])
