"""A turn, phase by phase, and the end of the game."""

from balance.games.growing_season import (
    buying,
    draft,
    haggling,
    moves,
    shops,
    side_decks,
    solo,
    tending,
)
from balance.games.growing_season.farm import (
    NOWHERE,
    discard_from_hand,
    dismantle,
    has_room,
    plant,
    ready_seed,
)
from balance.games.growing_season.state import (
    HAND_SIZE,
    SQUARE_COINS,
    Effect,
    Event,
    Growth,
    Kind,
    Phase,
    Rules,
    Source,
    Table,
)
from balance.games.growing_season.view import Move
from balance.kit import (
    NO_CARD,
    End,
    Phases,
    draw,
    end_turn,
    mark_drawn,
    note,
    ranked_by,
    seat_after,
)

_MOST_COINS_RANKED = 1_000_000


def start_turn(rules: Rules, table: Table) -> None:
    farm = table.farms[table.seat]
    for _ in range(HAND_SIZE):
        card = draw(rules, table, farm.deck, farm.discards, Source.PLAYER_DECK + table.seat)
        table.hand.add(card)
        mark_drawn(table, table.seat, farm.deck)
        note(table, Event.DRAWS, table.seat, card)
    table.unpackable, table.blind_buys = len(farm.warehouse), 0
    tending.collect_from_upgrades(rules, table, farm)
    table.phase = Phase.SOW
    if ready_seed(farm) == NOWHERE or not has_room(rules, farm):
        tending.run_machines(rules, table, farm)


def sow(rules: Rules, table: Table, move: Move) -> None:
    if move.is_pass:
        tending.run_machines(rules, table, table.farms[table.seat])
    else:
        buying.replant(table, table.farms[table.seat], move.card)


def tend(rules: Rules, table: Table, move: Move) -> None:
    farm = table.farms[table.seat]
    if move.kind == Kind.WATER:
        tending.water_with(rules, table, farm, move.card, move.plot)
    elif move.kind == Kind.HARVEST:
        tending.harvest_with(rules, table, farm, move.card, move.plot)
    elif move.kind == Kind.UNPACK:
        tending.unpack(rules, table, farm, move.card, move.plot)
    else:
        table.waters_left = table.harvests_left = 0
        table.phase = Phase.PRESERVE
        if not tending.can_preserve(table, farm):
            _leave_the_fields(rules, table)


def preserve(rules: Rules, table: Table, move: Move) -> None:
    farm = table.farms[table.seat]
    if not move.is_pass:
        machine = Effect.PICKLER if move.kind == Kind.PICKLE else Effect.SEED_MAKER
        tending.preserve(table, farm, move.card, machine)
    if move.is_pass or not tending.can_preserve(table, farm):
        _leave_the_fields(rules, table)


def _leave_the_fields(rules: Rules, table: Table) -> None:
    tending.discard_harvest(rules, table)
    table.phase = Phase.SPARE_CARDS
    if len(table.hand) == 0:
        haggling.start_buying(rules, table)


def use_spare_cards(rules: Rules, table: Table, move: Move) -> None:
    farm = table.farms[table.seat]
    if move.kind == Kind.MINE:
        side_decks.mine(rules, table, farm)
    elif move.kind == Kind.FISH:
        side_decks.go_fishing(rules, table, farm)
    elif move.is_pass:
        table.hand.move_all_to(farm.discards)
    else:
        discard_from_hand(table, move.card)
        if move.kind == Kind.REFRESH:
            table.phase = Phase.REFRESH
    if table.phase == Phase.SPARE_CARDS and len(table.hand) == 0:
        haggling.start_buying(rules, table)


def fish(rules: Rules, table: Table, move: Move) -> None:
    if move.is_pass:
        side_decks.land(rules, table, 0)
    else:
        side_decks.cast(rules, table)


def refresh(rules: Rules, table: Table, move: Move) -> None:
    if move.is_pass:
        shops.finish_refresh(rules, table)
    else:
        shops.clear_crop(rules, table, move.card)


def haggle(rules: Rules, table: Table, move: Move) -> None:
    if not move.is_pass:
        haggling.mark_down(rules, table, move.card, move.amount)
    haggling.next_seller(rules, table)


def buy(rules: Rules, table: Table, move: Move) -> None:
    farm = table.farms[table.seat]
    if move.is_pass:
        finish_turn(rules, table)
    elif move.kind == Kind.BUY_CROP:
        buying.buy_crop(rules, table, move.card, move.store)
    elif move.kind == Kind.INVEST:
        buying.invest(rules, table, farm)
        _stop_if_full(rules, table)
    elif move.kind == Kind.BUY_TOOL:
        buying.buy_tool(rules, table, farm, move.card, move.replaces)
    elif move.kind == Kind.BUY_BLIND:
        buying.buy_blind(rules, table, move.store)
    else:
        buying.replant(table, farm, move.card)


def take_reward(rules: Rules, table: Table, move: Move) -> None:
    """For a barn or a blue square."""
    if move.kind == Kind.TAKE_UPGRADE:
        buying.take_upgrade(rules, table, table.farms[table.seat], move.card)
    else:
        buying.take_tool(rules, table, table.farms[table.seat], move.card, move.replaces)
    _stop_if_full(rules, table)


def _stop_if_full(rules: Rules, table: Table) -> None:
    """Filling the board ends the buying there and then."""
    if table.phase == Phase.BUY and _is_full(rules, table, table.seat):
        finish_turn(rules, table)


def place(rules: Rules, table: Table, move: Move) -> None:
    farm = table.farms[table.seat]
    if move.kind == Kind.PLANT:
        plant(rules, table, table.seat, table.to_place, move.plot)
    else:
        farm.warehouse.add(table.to_place)
        note(table, Event.STOCKS, table.seat, table.to_place)
    table.to_place, table.phase = NO_CARD, table.resume
    if table.phase == Phase.SOW and ready_seed(farm) == NOWHERE:
        tending.run_machines(rules, table, farm)


def suffer_havoc(rules: Rules, table: Table, move: Move) -> None:
    """Then go on with the drawing that turned it up."""
    dismantle(rules, table, move.target - 1)
    table.phase = table.resume
    if table.phase == Phase.RESTOCK:
        solo.finish_solo_turn(rules, table)
    else:
        buying.draw_blind(rules, table, 0)


PHASES: Phases = {
    Phase.TEND: (moves.offer_tending, tend),
    Phase.BUY: (moves.offer_buying, buy),
    Phase.PLACE: (moves.offer_places, place),
    Phase.SPARE_CARDS: (moves.offer_spare_cards, use_spare_cards),
    Phase.FISH: (moves.offer_casting, fish),
    Phase.SOW: (moves.offer_sowing, sow),
    Phase.PRESERVE: (moves.offer_preserving, preserve),
    Phase.REFRESH: (moves.offer_clearing, refresh),
    Phase.BARN: (moves.offer_upgrades, take_reward),
    Phase.BLUE_SQUARE: (moves.offer_free_tools, take_reward),
    Phase.HAVOC: (moves.offer_havoc, suffer_havoc),
    Phase.DRAFT: (moves.offer_draft, draft.pick, draft.pass_on),
    Phase.HAGGLE: (haggling.offer_discounts, haggle),
}


def finish_turn(rules: Rules, table: Table) -> None:
    if table.seat == rules.players - 1 or rules.ends_at_once:
        for seat in range(rules.players):
            if _is_full(rules, table, seat):
                table.end = End.FINISHED
                return
    shops.refill_blacksmith(table)
    shops.refill_upgrades(table)
    if rules.players == 1:
        solo.finish_solo_turn(rules, table)
        return
    for store in range(rules.stores):
        haggling.withdraw_offer(table, store)
        shops.refill_store(rules, table, store)
    end_turn(table, seat_after(rules, table.seat))


def _is_full(rules: Rules, table: Table, seat: int) -> bool:
    return table.farms[seat].filled == rules.squares[seat]


def score(_rules: Rules, table: Table, seat: int) -> int:
    return SQUARE_COINS * table.farms[seat].filled + table.farms[seat].coins


def standing(rules: Rules, table: Table, seat: int) -> float:
    """The board, then spare coins, then crops on plots. Alone, only a full board wins."""
    farm = table.farms[seat]
    if rules.players == 1:
        return 1.0 if _is_full(rules, table, seat) else 0.0
    coins = min(farm.coins, _MOST_COINS_RANKED)
    return ranked_by(
        farm.filled - rules.squares[seat], coins, len(farm.plots.other_than(Growth.EMPTY))
    )
