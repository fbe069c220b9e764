"""The legal moves of each phase. Copies of one card are one move."""

from balance.games.farmers.effects import can_steal
from balance.games.farmers.room import excess, fits
from balance.games.farmers.state import Kind, Rules, Table, can_afford, is_protected, matches
from balance.kit import NO_CARD, Moves, opponent, rarely


def offer_extra_card(_rules: Rules, _table: Table, moves: Moves) -> None:
    moves.add(Kind.SKIP)
    moves.add(Kind.BUY)


def offer_cards(rules: Rules, table: Table, moves: Moves) -> None:
    """Those of this phase that the player can pay for."""
    moves.add(Kind.SKIP)
    for card in table.hands[table.seat].different_in(table.phase):
        moves.add_if(can_afford(table, table.seat, rules.cost[card]), table.phase, card)


def offer_planting(rules: Rules, table: Table, moves: Moves) -> None:
    farm = table.farms[table.seat]
    moves.add(Kind.SKIP)
    for card in table.hands[table.seat].different_in(table.phase):
        if not can_afford(table, table.seat, rules.cost[card]):
            continue
        if fits(rules, farm, card):
            moves.add(Kind.PLANT, card)
        elif rules.replace_resource:
            for position, old in enumerate(farm.resources):
                if farm.resources.is_first_copy(position):
                    moves.add_if(fits(rules, farm, card, NO_CARD, old), Kind.PLANT, card, 0, old)


def offer_setbacks(rules: Rules, table: Table, moves: Moves) -> None:
    moves.add(Kind.SKIP)
    for card in table.hands[table.seat].different_in(table.phase):
        if can_afford(table, table.seat, rules.cost[card]):
            if rarely(rules.aimless[card]):
                moves.add(Kind.SETBACK, card)
            _offer_targets(rules, table, moves, card)


def offer_more_targets(rules: Rules, table: Table, moves: Moves) -> None:
    _offer_targets(rules, table, moves, table.setback)


def _offer_targets(rules: Rules, table: Table, moves: Moves, setback: int) -> None:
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


def offer_shedding(rules: Rules, table: Table, moves: Moves) -> None:
    """Only a Resource whose loss helps may be discarded."""
    farm = table.farms[table.seat]
    now = excess(rules, farm)
    for position, card in enumerate(farm.resources):
        if farm.resources.is_first_copy(position):
            moves.add_if(excess(rules, farm, card) < now, Kind.SHED, card)


def offer_discards(_rules: Rules, table: Table, moves: Moves) -> None:
    moves.add_cards(table.hands[table.seat], Kind.DISCARD)


def offer_loot(rules: Rules, table: Table, moves: Moves) -> None:
    thief = rules.effects[table.pending.index].card
    for nth in range(rules.players - 1):
        seat = opponent(table.seat, nth)
        farm = table.farms[seat]
        for cards in (farm.resources, farm.improvements):
            for position, card in enumerate(cards):
                is_loot = cards.is_first_copy(position) and can_steal(rules, table, farm, card)
                moves.add_if(is_loot, Kind.STEAL, thief, seat, card)


def offer_recovery(rules: Rules, table: Table, moves: Moves) -> None:
    effect = rules.effects[table.pending.index]
    for position, card in enumerate(table.discards):
        is_match = effect.targets(card) and table.discards.is_first_copy(position)
        moves.add_if(is_match, Kind.RECOVER, card)
