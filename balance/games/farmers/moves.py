"""The legal moves of each phase."""

from balance.games.farmers.room import excess, fits
from balance.games.farmers.state import Farm, Kind, Phase, Rules, Table
from balance.kit import NO_CARD, Moves, Pile


def can_afford(table: Table, seat: int, cost: int) -> bool:
    return cost <= max(table.points[seat], 0)


def can_buy(rules: Rules, table: Table) -> bool:
    cards_left = len(table.deck) + len(table.discards)
    return can_afford(table, table.seat, rules.extra_card_cost) and cards_left > 0


def has_target(rules: Rules, table: Table, seat: int, setback: int) -> bool:
    targets = -table.farms[seat].matches[setback]
    for other in range(rules.players):
        targets += table.farms[other].matches[setback]
    return targets > 0


def _is_first_copy(table: Table, cards: Pile, position: int) -> bool:
    """Copies of one card are one move."""
    return not table.has_twins or cards.index(cards[position]) == position


def legal_moves(rules: Rules, table: Table, moves: Moves) -> None:
    phase, hand, farm = table.phase, table.hands[table.seat], table.farms[table.seat]
    if phase == Phase.FARM:
        moves.add(Kind.SKIP)
        moves.add(Kind.BUY)
    elif phase < Phase.END:
        moves.add(Kind.SKIP)
        _offer_cards(rules, table, farm, moves)
    elif phase == Phase.END:
        for position in range(len(hand)):
            first = _is_first_copy(table, hand, position)
            moves.add_if(first, Kind.DISCARD, hand[position])
    elif phase == Phase.DESTROY_MORE:
        _offer_targets(rules, table, moves, Kind.DESTROY, table.setback)
    else:
        _offer_shedding(rules, table, farm, moves)


def _offer_cards(rules: Rules, table: Table, farm: Farm, moves: Moves) -> None:
    phase, hand = table.phase, table.hands[table.seat]
    for position in range(len(hand)):
        card = hand[position]
        playable = (rules.phase[card] == phase) & can_afford(table, table.seat, rules.cost[card])
        playable &= _is_first_copy(table, hand, position)
        if phase == Phase.PLANT:
            if playable:
                _offer_planting(rules, table, farm, moves, card)
        elif phase == Phase.SETBACK:
            if playable:
                _offer_targets(rules, table, moves, Kind.SETBACK, card)
        else:
            moves.add_if(playable, phase, card)


def _offer_planting(rules: Rules, table: Table, farm: Farm, moves: Moves, card: int) -> None:
    if fits(rules, farm, card):
        moves.add(Kind.PLANT, card)
    elif rules.replace_resource:
        for position, old in enumerate(farm.resources):
            if _is_first_copy(table, farm.resources, position):
                moves.add_if(fits(rules, farm, card, NO_CARD, old), Kind.PLANT, card, 0, old)


def _offer_targets(rules: Rules, table: Table, moves: Moves, kind: int, setback: int) -> None:
    for seat in range(rules.players):
        farm = table.farms[seat]
        if seat != table.seat and farm.matches[setback]:
            for cards in (farm.resources, farm.improvements):
                for position, card in enumerate(cards):
                    hit = rules.hits[setback][card] & _is_first_copy(table, cards, position)
                    moves.add_if(hit, kind, setback, seat, card)


def _offer_shedding(rules: Rules, table: Table, farm: Farm, moves: Moves) -> None:
    """Only a Resource whose loss helps may be discarded."""
    now = excess(rules, farm)
    for position, card in enumerate(farm.resources):
        if _is_first_copy(table, farm.resources, position):
            moves.add_if(excess(rules, farm, card) < now, Kind.SHED, card)
