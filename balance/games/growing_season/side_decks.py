"""What spare cards are for: the mine and fishing, and the luck that each brings.

Luck is what a card paid, minus the average over the cards that could have come instead.
"""

from balance.games.growing_season.farm import discard_from_hand, earn
from balance.games.growing_season.shops import refresh
from balance.games.growing_season.state import (
    Effect,
    Event,
    Farm,
    Kind,
    Phase,
    Rules,
    Source,
    Table,
    ask,
)
from balance.kit import Moves, Pile, draw, mark_drawn, note

_MOST_SYMBOLS_FOR_A_PET = 4
"""Two fish, in halves."""
_STILL_ON_THE_LINE = -1


def side_source(rules: Rules) -> int:
    return Source.FISH if rules.fishing else Source.MINE


def next_side_cards(table: Table) -> Pile:
    """The cards that the next one will come from."""
    return table.side_deck if len(table.side_deck) else table.side_discards


def _turn_over(rules: Rules, table: Table) -> int:
    card = draw(rules, table, table.side_deck, table.side_discards, side_source(rules))
    mark_drawn(table, table.seat, table.side_deck)
    return card


def pet_pay(rules: Rules, card: int) -> int:
    """Mine cards have no symbols, so they always pay."""
    return rules.pays[card] * (rules.symbols[card] <= _MOST_SYMBOLS_FOR_A_PET)


def expected_find(rules: Rules, table: Table) -> float:
    """What the next mine card, or the Dog/Cat's next fish, pays on average."""
    cards, total = next_side_cards(table), 0
    for card in cards:
        total += pet_pay(rules, card)
    return total / max(len(cards), 1)


def _find(rules: Rules, table: Table, event: int) -> None:
    seat, expected = table.seat, expected_find(rules, table)
    card = _turn_over(rules, table)
    coins = pet_pay(rules, card)
    table.side_discards.add(card)
    earn(table, seat, table.fishing_income if rules.fishing else table.mine_income, coins)
    (table.fishing_trips if rules.fishing else table.mine_trips)[seat] += 1
    (table.fishing_luck if rules.fishing else table.mine_luck)[seat] += coins - expected
    note(table, event, seat, card, coins)


def send_pet(rules: Rules, table: Table) -> None:
    _find(rules, table, Event.PET_FINDS)


def cards_to_mine(farm: Farm) -> int:
    return 1 if farm.has(Effect.EQUIPMENT) else 2


def _mine(rules: Rules, table: Table, farm: Farm) -> None:
    for _ in range(cards_to_mine(farm)):
        farm.discards.add(table.hand.pop())
    _find(rules, table, Event.MINES)


def fishing_value(rules: Rules, farm: Farm, tool: int) -> int:
    """In halves."""
    return rules.symbols[tool] + farm.has(Effect.EQUIPMENT)


def _go_fishing(rules: Rules, table: Table, farm: Farm) -> None:
    """The turn's one trip, with every card still in hand."""
    table.line = 0
    for tool in table.hand:
        table.line += fishing_value(rules, farm, tool)
    table.hand.move_all_to(farm.discards)
    table.fishing_trips[table.seat] += 1
    escaped = _cast(rules, table)
    while escaped == _STILL_ON_THE_LINE:
        has_choice = table.line > 0 and len(next_side_cards(table)) > 0
        stops = not has_choice or ask(table, Phase.FISH, _offer_casting).is_pass
        escaped = 0 if stops else _cast(rules, table)
    coins = table.catch.total(rules.pays) - escaped
    earn(table, table.seat, table.fishing_income, coins)
    note(table, Event.LANDS, table.seat, 0, coins)
    table.catch.move_all_to(table.side_discards)
    table.line = 0


def _offer_casting(_rules: Rules, _table: Table, moves: Moves) -> None:
    moves.add(Kind.DONE)
    moves.add(Kind.CAST_AGAIN)


def at_stake(rules: Rules, table: Table) -> int:
    """The coins that escape if the next fish is too big."""
    if rules.bust_loses_all or len(table.catch) == 0:
        return table.catch.total(rules.pays)
    return rules.pays[table.catch[len(table.catch) - 1]]


def expected_cast(rules: Rules, table: Table, stake: float) -> float:
    """What one more fish adds to the haul on average, if a bust costs `stake`."""
    cards, gain, busts = next_side_cards(table), 0, 0
    for fish in cards:
        too_big = rules.symbols[fish] > table.line
        gain += 0 if too_big else rules.pays[fish]
        busts += too_big
    return (gain - busts * stake) / max(len(cards), 1)


def _cast(rules: Rules, table: Table) -> int:
    """The coins that escape, if the fish is too big."""
    seat, stake = table.seat, at_stake(rules, table)
    table.fishing_luck[seat] -= expected_cast(rules, table, stake)
    fish = _turn_over(rules, table)
    if rules.symbols[fish] > table.line:
        table.fishing_luck[seat] -= stake
        note(table, Event.BUSTS, seat, fish, stake)
        table.side_discards.add(fish)
        return stake
    table.fishing_luck[seat] += rules.pays[fish]
    note(table, Event.CATCHES, seat, fish)
    table.line -= rules.symbols[fish]
    table.catch.add(fish)
    return _STILL_ON_THE_LINE


def _offer_spare_cards(rules: Rules, table: Table, moves: Moves) -> None:
    moves.add(Kind.DONE)
    if not rules.fishing:
        moves.add_if(len(table.hand) >= cards_to_mine(table.farms[table.seat]), Kind.MINE)
    elif len(table.hand):
        moves.add(Kind.FISH)
        if len(table.hand) > 1:
            moves.add_cards(table.hand, Kind.DISCARD)
    if rules.stores > 1 and len(table.stores[table.seat].display):
        moves.add_cards(table.hand, Kind.REFRESH)


def use_spare_cards(rules: Rules, table: Table, farm: Farm) -> None:
    goes_on = len(table.hand) > 0
    while goes_on:
        move = ask(table, Phase.SPARE_CARDS, _offer_spare_cards)
        if move.is_pass:
            table.hand.move_all_to(farm.discards)
        elif move.kind == Kind.MINE:
            _mine(rules, table, farm)
        elif move.kind == Kind.FISH:
            _go_fishing(rules, table, farm)
        else:
            discard_from_hand(table, move.card)
        if move.kind == Kind.REFRESH:
            refresh(rules, table)
        goes_on = len(table.hand) > 0 or move.kind == Kind.REFRESH
