"""The legal moves of each phase. Plots and stores are numbered from 1 in a move's `target`."""

from balance.games.growing_season.buying import blind_price, price_of
from balance.games.growing_season.farm import (
    NOWHERE,
    empty_machine,
    has_room,
    is_ripe,
    ready_seed,
    same_type,
    warehouse_has_room,
)
from balance.games.growing_season.shops import can_draw_crop
from balance.games.growing_season.side_decks import cards_to_mine
from balance.games.growing_season.state import (
    DECK_SIZE,
    DISPLAY_SIZE,
    HAND_SIZE,
    SQUARE_COINS,
    Effect,
    Farm,
    Kind,
    Phase,
    Rules,
    Table,
)
from balance.kit import CARD_ROWS, NO_CARD, Moves, Pile, Row, uncleared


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
            _offer_each(moves, Kind.PICKLE, table.basket)
        if empty_machine(rules, farm, Effect.SEED_MAKER) != NOWHERE:
            _offer_each(moves, Kind.SAVE_SEED, table.basket)
    elif phase == Phase.REFRESH:
        moves.add_if(table.cleared > 0, Kind.DONE)
        _offer_each(moves, Kind.CLEAR, table.stores[table.seat].display)
    elif phase == Phase.BARN:
        _offer_upgrades(table, moves)
    elif phase == Phase.BLUE_SQUARE:
        _offer_tools(rules, table, farm, moves, Kind.TAKE_TOOL)
    elif phase == Phase.HAVOC:
        for position in range(farm.upgrade_count):
            moves.add(Kind.GIVE_UP, farm.upgrades[position].card, position + 1)
    else:
        _offer_draft(farm.draft_hand, moves)


def _is_first_copy(cards: Pile, position: int) -> bool:
    """Copies of one card are one move."""
    return cards.index(cards[position]) == position


def _distinct(cards: Pile, among: int, found: Row[int]) -> int:
    """Put each different card of the first `among` into `found`, and count them."""
    seen, count = uncleared(CARD_ROWS), 0
    for position in range(among):
        seen[cards[position]] = 0
    for position in range(among):
        card = cards[position]
        found[count] = card
        count += 1 - seen[card]
        seen[card] = 1
    return count


def _offer_each(moves: Moves, kind: int, cards: Pile) -> None:
    for position in range(len(cards)):
        moves.add_if(_is_first_copy(cards, position), kind, cards[position])


def _offer_tending(rules: Rules, table: Table, farm: Farm, moves: Moves) -> None:
    """A new card is played only once those before it are used up, which loses no choice."""
    if table.waters_left:
        _offer_watering(farm, moves, table.can)
    if table.harvests_left:
        _offer_harvesting(farm, moves, table.sickle)
    tools = uncleared(HAND_SIZE)
    for position in range(_distinct(table.hand, len(table.hand), tools)):
        tool = tools[position]
        if rules.waters[tool] and not table.waters_left:
            _offer_watering(farm, moves, tool)
        if rules.harvests[tool] and not table.harvests_left:
            _offer_harvesting(farm, moves, tool)
    for position in range(table.unpackable):
        if _is_first_copy(farm.warehouse, position):
            _offer_plots(farm, moves, Kind.UNPACK, farm.warehouse[position])


def _offer_watering(farm: Farm, moves: Moves, tool: int) -> None:
    for position in range(farm.plot_count):
        moves.add_if(farm.plots[position].needs > 0, Kind.WATER, tool, position + 1)


def _offer_harvesting(farm: Farm, moves: Moves, tool: int) -> None:
    for position in range(farm.plot_count):
        moves.add_if(is_ripe(farm.plots[position]), Kind.HARVEST, tool, position + 1)


def _offer_plots(farm: Farm, moves: Moves, kind: int, crop: int) -> None:
    """The empty starter plots are alike, so they are one move."""
    starter_offered = False
    for position in range(farm.plot_count):
        plot = farm.plots[position]
        empty, starter = plot.crop == NO_CARD, plot.upgrade == NO_CARD
        moves.add_if(empty & (not (starter & starter_offered)), kind, crop, position + 1)
        starter_offered |= empty & starter


def _offer_spare_cards(rules: Rules, table: Table, farm: Farm, moves: Moves) -> None:
    if not rules.fishing:
        moves.add_if(len(table.hand) >= cards_to_mine(farm), Kind.MINE)
    elif len(table.hand):
        moves.add(Kind.FISH)
        if len(table.hand) > 1:
            _offer_each(moves, Kind.DISCARD, table.hand)
    if rules.stores > 1 and len(table.stores[table.seat].display):
        _offer_each(moves, Kind.REFRESH, table.hand)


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
    for position in range(len(display)):
        crop = display[position]
        affordable = price_of(rules, table, crop) <= farm.coins
        moves.add_if(affordable & _is_first_copy(display, position), Kind.BUY_CROP, crop, store + 1)
    if farm.owned[Effect.ASSORTED_SEEDS] and table.blind_buys < rules.blind_limit:
        affordable = blind_price(rules, table) <= farm.coins
        stocked = can_draw_crop(rules, table, store)
        moves.add_if(affordable and stocked, Kind.BUY_BLIND, NO_CARD, store + 1)


def _offer_tools(rules: Rules, table: Table, farm: Farm, moves: Moves, kind: int) -> None:
    tools, count = uncleared(DISPLAY_SIZE), 0
    for slot in range(len(table.blacksmith)):
        tools[count] = table.blacksmith[slot]
        affordable = (kind == Kind.TAKE_TOOL) | (price_of(rules, table, tools[count]) <= farm.coins)
        count += affordable & _is_first_copy(table.blacksmith, slot)
    if count == 0:
        return
    olds = uncleared(DECK_SIZE)
    for position in range(_distinct(farm.discards, len(farm.discards) - table.free_tools, olds)):
        for slot in range(count):
            fits = same_type(rules, tools[slot], olds[position])
            moves.add_if(fits, kind, tools[slot], 0, olds[position])


def _offer_upgrades(table: Table, moves: Moves) -> None:
    for slot in range(DISPLAY_SIZE):
        upgrade = table.upgrade_display[slot]
        is_new = upgrade != NO_CARD
        for earlier in range(slot):
            is_new &= table.upgrade_display[earlier] != upgrade
        moves.add_if(is_new, Kind.TAKE_UPGRADE, upgrade)


def _offer_draft(hand: Pile, moves: Moves) -> None:
    for first in range(len(hand)):
        for second in range(len(hand)):
            if _is_first_copy(hand, first) and _is_first_copy(hand, second):
                enough = first != second or hand.count(hand[first]) > 1
                moves.add_if(enough, Kind.DRAFT, hand[first], 0, hand[second])
