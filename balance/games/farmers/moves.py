"""The legal moves of each phase. Copies of one card are one move."""

from balance.games.farmers.room import fits
from balance.games.farmers.state import Kind, Phase, Rules, Table, can_afford, is_protected, matches
from balance.kit import NO_CARD, Moves, opponent, rarely


def offer_plays(rules: Rules, table: Table, moves: Moves) -> None:
    moves.add(Kind.SKIP)
    if table.phase == Phase.FARM:
        moves.add(Kind.BUY)
    elif table.phase == Phase.MARKET:
        _offer_cards(rules, table, moves, Kind.MARKET)
    elif table.phase == Phase.PLANT:
        _offer_planting(rules, table, moves)
    elif table.phase == Phase.SETBACK:
        _offer_setbacks(rules, table, moves)
    else:
        _offer_cards(rules, table, moves, table.phase)


def _offer_cards(rules: Rules, table: Table, moves: Moves, kind: int) -> None:
    for card in table.hands[table.seat].different_in(kind):
        moves.add_if(can_afford(table, table.seat, rules.cost[card]), kind, card)


def _offer_planting(rules: Rules, table: Table, moves: Moves) -> None:
    farm = table.farms[table.seat]
    for card in table.hands[table.seat].different_in(Phase.PLANT):
        if not can_afford(table, table.seat, rules.cost[card]):
            continue
        if fits(rules, farm, card):
            moves.add(Kind.PLANT, card)
        elif rules.replace_resource:
            for position, old in enumerate(farm.resources):
                if farm.resources.is_first_copy(position):
                    moves.add_if(fits(rules, farm, card, NO_CARD, old), Kind.PLANT, card, 0, old)


def _offer_setbacks(rules: Rules, table: Table, moves: Moves) -> None:
    for card in table.hands[table.seat].different_in(Phase.SETBACK):
        if can_afford(table, table.seat, rules.cost[card]):
            if rarely(rules.aimless[card]):
                moves.add(Kind.SETBACK, card)
            offer_targets(rules, table, moves, card)


def offer_targets(rules: Rules, table: Table, moves: Moves, setback: int) -> None:
    for nth in range(rules.players - 1):
        seat = opponent(table.seat, nth)
        farm = table.farms[seat]
        if not matches(farm, setback):
            continue
        for cards in (farm.resources, farm.improvements):
            for position, card in enumerate(cards):
                is_target = cards.is_first_copy(position) and rules.hits[setback][card]
                is_target &= not is_protected(rules, farm, card)
                moves.add_if(is_target, table.phase, setback, seat, card)
