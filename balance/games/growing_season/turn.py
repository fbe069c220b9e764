"""A turn, phase by phase, and the end of the game."""

from balance.games.growing_season import buying, draft, shops, side_decks, solo, tending
from balance.games.growing_season.farm import (
    NOWHERE,
    discard_from_hand,
    dismantle,
    has_room,
    ready_seed,
)
from balance.games.growing_season.state import (
    HAND_SIZE,
    SQUARE_COINS,
    Effect,
    Event,
    Farm,
    Kind,
    Phase,
    Rules,
    Source,
    Table,
)
from balance.games.growing_season.view import Move
from balance.kit import End, draw, end_turn, note, ranked_by

_MOST_COINS_RANKED = 1_000_000


def start_turn(rules: Rules, table: Table) -> None:
    farm = table.farms[table.seat]
    for _ in range(HAND_SIZE):
        card = draw(rules, table, farm.deck, farm.discards, Source.PLAYER_DECK + table.seat)
        table.hand.add(card)
        note(table, Event.DRAWS, table.seat, card)
    table.unpackable, table.blind_buys = len(farm.warehouse), 0
    tending.collect_from_upgrades(rules, table, farm)
    table.phase = Phase.SOW
    if ready_seed(farm) == NOWHERE or not has_room(rules, farm):
        tending.run_machines(rules, table, farm)


def apply(rules: Rules, table: Table, move: Move) -> None:
    farm, phase = table.farms[table.seat], table.phase
    if phase == Phase.TEND:
        _tend(rules, table, farm, move)
    elif phase == Phase.BUY:
        _buy(rules, table, farm, move)
    elif phase == Phase.PLACE:
        _place(rules, table, farm, move)
    elif phase == Phase.SPARE_CARDS:
        _use_spare_cards(rules, table, farm, move)
    elif phase == Phase.SOW:
        _sow(rules, table, farm, move)
    elif phase == Phase.PRESERVE:
        _preserve(rules, table, farm, move)
    else:
        _settle_choice(rules, table, farm, move)
    # Filling the board ends the buying there and then.
    finished_buying = (phase == Phase.BUY and move.is_pass) or _is_full(rules, table, table.seat)
    if table.phase == Phase.BUY and finished_buying:
        finish_turn(rules, table)


def _sow(rules: Rules, table: Table, farm: Farm, move: Move) -> None:
    if move.is_pass:
        tending.run_machines(rules, table, farm)
    else:
        buying.replant(table, farm, move.card)


def _tend(rules: Rules, table: Table, farm: Farm, move: Move) -> None:
    if move.kind == Kind.WATER:
        tending.water_with(rules, table, farm, move.card, move.plot)
    elif move.kind == Kind.HARVEST:
        tending.harvest_with(rules, table, farm, move.card, move.plot)
    elif move.kind == Kind.UNPACK:
        tending.unpack(rules, table, farm, move.card, move.plot)
    else:
        table.waters_left = table.harvests_left = 0
        table.phase = Phase.PRESERVE
        if not tending.can_preserve(rules, table, farm):
            _leave_the_fields(rules, table)


def _preserve(rules: Rules, table: Table, farm: Farm, move: Move) -> None:
    if not move.is_pass:
        machine = Effect.PICKLER if move.kind == Kind.PICKLE else Effect.SEED_MAKER
        tending.preserve(rules, table, farm, move.card, machine)
    if move.is_pass or not tending.can_preserve(rules, table, farm):
        _leave_the_fields(rules, table)


def _leave_the_fields(rules: Rules, table: Table) -> None:
    tending.discard_harvest(rules, table)
    table.phase = Phase.SPARE_CARDS if len(table.hand) else Phase.BUY


def _use_spare_cards(rules: Rules, table: Table, farm: Farm, move: Move) -> None:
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
        table.phase = Phase.BUY


def _buy(rules: Rules, table: Table, farm: Farm, move: Move) -> None:
    if move.kind == Kind.BUY_CROP:
        buying.buy_crop(rules, table, move.card, move.store)
    elif move.kind == Kind.INVEST:
        buying.invest(rules, table, farm)
    elif move.kind == Kind.BUY_TOOL:
        buying.buy_tool(rules, table, farm, move.card, move.replaces)
    elif move.kind == Kind.BUY_BLIND:
        buying.buy_blind(rules, table, move.store)
    elif move.kind == Kind.REPLANT:
        buying.replant(table, farm, move.card)


def _place(rules: Rules, table: Table, farm: Farm, move: Move) -> None:
    if move.kind == Kind.PLANT:
        buying.place_on_plot(rules, table, move.plot)
    else:
        buying.place_in_warehouse(table, farm)
    if table.phase == Phase.SOW and ready_seed(farm) == NOWHERE:
        tending.run_machines(rules, table, farm)


def _settle_choice(rules: Rules, table: Table, farm: Farm, move: Move) -> None:
    if move.kind == Kind.TAKE_UPGRADE:
        buying.take_upgrade(rules, table, farm, move.card)
    elif move.kind == Kind.TAKE_TOOL:
        buying.take_tool(rules, table, farm, move.card, move.replaces)
    elif move.kind == Kind.DRAFT:
        draft.pick(rules, table, move.card, move.replaces)
    elif move.kind == Kind.GIVE_UP:
        _suffer_havoc(rules, table, move.target - 1)
    elif move.kind == Kind.CAST_AGAIN:
        side_decks.cast(rules, table)
    elif move.kind == Kind.CLEAR:
        shops.clear_crop(rules, table, move.card)
    elif table.phase == Phase.FISH:
        side_decks.land(rules, table, 0)
    else:
        shops.finish_refresh(rules, table)


def _suffer_havoc(rules: Rules, table: Table, position: int) -> None:
    """Then go on with the drawing that turned it up."""
    dismantle(rules, table, position)
    table.phase = table.resume
    if table.phase == Phase.RESTOCK:
        solo.finish_solo_turn(rules, table)
    else:
        buying.draw_blind(rules, table, 0)


def finish_turn(rules: Rules, table: Table) -> None:
    last_in_round = table.seat == rules.players - 1
    if last_in_round or rules.ends_at_once:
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
        shops.refill_store(rules, table, store)
    end_turn(table, 0 if last_in_round else table.seat + 1)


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
    return ranked_by(farm.filled - rules.squares[seat], coins, farm.planted)
