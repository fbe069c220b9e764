"""A turn, phase by phase, and the end of the game."""

from balance.games.growing_season import buying, haggling, shops, side_decks, solo, tending
from balance.games.growing_season.state import (
    HAND_SIZE,
    SQUARE_COINS,
    Event,
    Growth,
    Rules,
    Source,
    Table,
)
from balance.kit import Player, draw, mark_drawn, note, ranked_by

_MOST_COINS_RANKED = 1_000_000


def turn(rules: Rules, table: Table, _me: Player) -> None:
    farm = table.farms[table.seat]
    for _ in range(HAND_SIZE):
        card = draw(rules, table, farm.deck, farm.discards, Source.PLAYER_DECK + table.seat)
        table.hand.add(card)
        mark_drawn(table, table.seat, farm.deck)
        note(table, Event.DRAWS, table.seat, card)
    table.unpackable, table.blind_buys = len(farm.warehouse), 0
    tending.collect_from_upgrades(rules, table, farm)
    buying.sow(rules, table, farm)
    tending.run_machines(rules, table, farm)
    tending.tend(rules, table, farm)
    tending.preserve(rules, table, farm)
    side_decks.use_spare_cards(rules, table, farm)
    haggling.haggle(rules, table)
    buy_and_restock(rules, table)


def buy_and_restock(rules: Rules, table: Table) -> None:
    buying.buy(rules, table, table.farms[table.seat])
    is_checked = table.seat == rules.players - 1 or rules.ends_at_once
    if is_checked and any(_is_full(rules, table, seat) for seat in range(rules.players)):
        table.finish()
    shops.refill_blacksmith(table)
    shops.refill_upgrades(table)
    if rules.players == 1:
        solo.restock(rules, table)
        return
    for store in range(rules.stores):
        haggling.withdraw_offer(table, store)
        shops.refill_store(rules, table, store)


def _is_full(rules: Rules, table: Table, seat: int) -> bool:
    return table.farms[seat].filled == rules.squares[seat]


def score(_rules: Rules, table: Table, player: Player) -> int:
    farm = table.farms[player.seat]
    return SQUARE_COINS * farm.filled + farm.coins


def standing(rules: Rules, table: Table, player: Player) -> float:
    """The board, then spare coins, then crops on plots. Alone, only a full board wins."""
    seat, farm = player.seat, table.farms[player.seat]
    if rules.players == 1:
        return 1.0 if _is_full(rules, table, seat) else 0.0
    coins = min(farm.coins, _MOST_COINS_RANKED)
    return ranked_by(
        farm.filled - rules.squares[seat], coins, len(farm.plots.other_than(Growth.EMPTY))
    )
