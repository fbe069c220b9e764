"""The legal moves of each phase."""

from balance.games.farmers.room import excess, fits
from balance.games.farmers.state import Farm, Kind, Phase, Rules, Table, opponent
from balance.kit import NO_CARD, Moves, Pile, each_bit, rarely


def can_afford(table: Table, seat: int, cost: int) -> bool:
    """What is free can be had even in debt."""
    return cost <= max(table.points[seat], 0)


def can_buy(rules: Rules, table: Table) -> bool:
    cards_left = len(table.deck) + len(table.discards)
    return can_afford(table, table.seat, rules.extra_card_cost) and cards_left > 0


def has_target(rules: Rules, table: Table, seat: int, setback: int) -> bool:
    targets = 0
    for nth in range(rules.players - 1):
        targets += table.matches[setback][opponent(seat, nth)]
    return targets > 0


def _is_first_copy(table: Table, cards: Pile, position: int) -> bool:
    """Copies of one card are one move."""
    return not rarely(table.has_twins) or cards.is_first_copy(position)


def legal_moves(rules: Rules, table: Table, moves: Moves) -> None:
    phase = table.phase
    if phase < Phase.END:
        moves.add(Kind.SKIP)
    if phase == Phase.FARM:
        moves.add(Kind.BUY)
    elif phase == Phase.MARKET:
        _offer_cards(rules, table, moves, Kind.MARKET)
    elif phase == Phase.PLANT:
        _offer_cards(rules, table, moves, Kind.PLANT)
    elif phase == Phase.IMPROVEMENT:
        _offer_cards(rules, table, moves, Kind.IMPROVE)
    elif phase == Phase.SETBACK:
        _offer_cards(rules, table, moves, Kind.SETBACK)
    elif phase == Phase.OVERHEAD:
        _offer_cards(rules, table, moves, Kind.OVERHEAD)
    elif phase == Phase.END:
        hand = table.hands[table.seat]
        for position, card in enumerate(hand):
            moves.add_if(_is_first_copy(table, hand, position), Kind.DISCARD, card)
    elif phase == Phase.DESTROY_MORE:
        _offer_targets(rules, table, moves, Kind.DESTROY, table.setback)
    else:
        _offer_shedding(rules, table, table.farms[table.seat], moves)


def _offer_cards(rules: Rules, table: Table, moves: Moves, kind: int) -> None:
    """Each caller names its `kind`, so that the compiler makes a short loop for each."""
    hand = table.hands[table.seat]
    for position in each_bit(table.indexes[table.seat].positions[kind]):
        card = hand[position]
        affordable = can_afford(table, table.seat, rules.cost[card])
        if affordable and _is_first_copy(table, hand, position):
            if kind == Kind.PLANT:
                _offer_planting(rules, table, moves, card)
            elif kind == Kind.SETBACK:
                _offer_targets(rules, table, moves, kind, card)
            else:
                moves.add(kind, card)


def _offer_planting(rules: Rules, table: Table, moves: Moves, card: int) -> None:
    seat = table.seat
    if fits(rules, table, seat, card):
        moves.add(Kind.PLANT, card)
    elif rules.replace_resource:
        planted = table.farms[seat].resources
        for position, old in enumerate(planted):
            if _is_first_copy(table, planted, position):
                moves.add_if(fits(rules, table, seat, card, NO_CARD, old), Kind.PLANT, card, 0, old)


def _offer_targets(rules: Rules, table: Table, moves: Moves, kind: int, setback: int) -> None:
    for nth in range(rules.players - 1):
        seat = opponent(table.seat, nth)
        if table.matches[setback][seat]:
            farm = table.farms[seat]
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
