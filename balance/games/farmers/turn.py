"""A turn, phase by phase, and the end of the game."""

from balance.games.farmers import moves
from balance.games.farmers.room import excess, fits
from balance.games.farmers.state import (
    DECK,
    Ending,
    Event,
    Phase,
    Rules,
    Table,
    amount_for,
    can_afford,
    matches,
)
from balance.games.farmers.view import Move
from balance.kit import NO_CARD, End, draw, end_turn, mark_drawn, note, opponent, seat_after


def start_turn(rules: Rules, table: Table) -> None:
    table.active, table.phase = table.seat, Phase.FARM
    draw_card(rules, table)
    if table.log:
        _note_hand(rules, table)
    cards_left = len(table.deck) + len(table.discards)
    if not (cards_left and can_afford(table, table.seat, rules.extra_card_cost)):
        next_phase(rules, table)


def next_phase(rules: Rules, table: Table) -> None:
    """Go on to the next phase that the hand has a card for."""
    hand = table.hands[table.seat]
    table.phase = hand.groups.above(table.phase).first(otherwise=Phase.END)
    if table.phase == Phase.END and len(hand) <= rules.hand_limit:
        finish_turn(rules, table)


def draw_card(rules: Rules, table: Table) -> None:
    card = draw(rules, table, table.deck, table.discards, DECK)
    if card != NO_CARD:
        table.hands[table.seat].add(card)
        mark_drawn(table, table.seat, table.deck)
        note(table, Event.DRAWS, table.seat, card)


def buy_extra_card(rules: Rules, table: Table, move: Move) -> None:
    if not move.is_pass:
        table.points[table.seat] -= rules.extra_card_cost
        note(table, Event.BUYS, table.seat, NO_CARD, rules.extra_card_cost)
        draw_card(rules, table)
    next_phase(rules, table)


def place(rules: Rules, table: Table, move: Move) -> None:
    """Put a Resource or an Improvement on the mover's farm."""
    if not move.is_pass:
        _pay_for(rules, table, move.card)
        if move.loses != NO_CARD:
            lose(rules, table, table.seat, move.loses, Event.SHEDS)
        note(table, Event.PLACES, table.seat, move.card, rules.cost[move.card])
        farm = table.farms[table.seat]
        (farm.resources if table.phase == Phase.PLANT else farm.improvements).add(move.card)
    next_phase(rules, table)


def _pay_for(rules: Rules, table: Table, card: int) -> None:
    table.hands[table.seat].pull(card)
    table.points[table.seat] -= rules.cost[card]


def _play(rules: Rules, table: Table, card: int) -> None:
    _pay_for(rules, table, card)
    table.discards.add(card)
    note(table, Event.PLAYS, table.seat, card)


def lose(rules: Rules, table: Table, seat: int, card: int, how: int) -> None:
    farm = table.farms[seat]
    (farm.resources if rules.phase[card] == Phase.PLANT else farm.improvements).pull(card)
    table.discards.add(card)
    note(table, how, seat, card)


def play_setback(rules: Rules, table: Table, move: Move) -> None:
    if move.is_pass:
        next_phase(rules, table)
    else:
        _play(rules, table, move.card)
        table.setback, table.to_destroy = move.card, rules.count[move.card]
        destroy(rules, table, move)


def destroy(rules: Rules, table: Table, move: Move) -> None:
    lose(rules, table, move.target, move.loses, Event.LOSES)
    table.to_destroy -= 1
    _continue_setback(rules, table, move.target)


def shed(rules: Rules, table: Table, move: Move) -> None:
    lose(rules, table, table.seat, move.card, Event.SHEDS)
    _continue_setback(rules, table, table.seat)


def _continue_setback(rules: Rules, table: Table, victim: int) -> None:
    """The victim discards down at once; then the Setback takes any further cards."""
    table.seat, table.phase = table.active, Phase.SETBACK
    if not rules.keep_excess and excess(rules, table.farms[victim]):
        table.seat, table.phase = victim, Phase.SHED
    elif table.to_destroy and _has_target(rules, table, table.setback):
        table.phase = Phase.DESTROY_MORE
    else:
        next_phase(rules, table)


def _has_target(rules: Rules, table: Table, card: int) -> bool:
    targets = 0
    for nth in range(rules.players - 1):
        targets += matches(table.farms[opponent(table.seat, nth)], card)
    return targets > 0


def sell(rules: Rules, table: Table, move: Move) -> None:
    """A Market pays every farm, not only the seller's."""
    if not move.is_pass:
        _play(rules, table, move.card)
        for seat in range(rules.players):
            _pay_out(table, seat, move.card, amount_for(rules, table, move.card, seat))
        if rules.ending == Ending.AT_ONCE and target_reached(rules, table):
            table.end = End.FINISHED
            return
    next_phase(rules, table)


def _pay_out(table: Table, seat: int, market: int, payout: int) -> None:
    is_seller = seat == table.seat
    table.points[seat] += payout
    (table.own_market_income if is_seller else table.other_market_income)[seat] += payout
    if table.log and payout:
        note(table, Event.EARNS_OWN if is_seller else Event.EARNS_OTHERS, seat, market, payout)


def charge(rules: Rules, table: Table, move: Move) -> None:
    if not move.is_pass:
        _play(rules, table, move.card)
        for seat in range(rules.players):
            bill = amount_for(rules, table, move.card, seat)
            paid = bill if rules.debt else min(bill, table.points[seat])
            table.points[seat] -= paid
            if table.log and paid:
                note(table, Event.PAYS, seat, move.card, paid)
    next_phase(rules, table)


def discard(rules: Rules, table: Table, move: Move) -> None:
    table.hands[table.seat].pull(move.card)
    table.discards.add(move.card)
    note(table, Event.DISCARDS, table.seat, move.card)
    if len(table.hands[table.seat]) <= rules.hand_limit:
        finish_turn(rules, table)


PHASES = {
    Phase.FARM: (moves.offer_extra_card, buy_extra_card),
    Phase.IMPROVEMENT: (moves.offer_cards, place),
    Phase.PLANT: (moves.offer_planting, place),
    Phase.SETBACK: (moves.offer_setbacks, play_setback),
    Phase.MARKET: (moves.offer_cards, sell),
    Phase.OVERHEAD: (moves.offer_cards, charge),
    Phase.END: (moves.offer_discards, discard),
    Phase.DESTROY_MORE: (moves.offer_more_targets, destroy),
    Phase.SHED: (moves.offer_shedding, shed),
}


def finish_turn(rules: Rules, table: Table) -> None:
    next_seat = seat_after(rules, table.seat)
    round_ends = rules.ending == Ending.END_OF_ROUND and next_seat == 0
    if (round_ends or rules.ending == Ending.END_OF_TURN) and target_reached(rules, table):
        table.end = End.FINISHED
    elif nobody_can_score(rules, table):
        table.end = End.STALLED
    end_turn(table, next_seat)


def target_reached(rules: Rules, table: Table) -> bool:
    most = 0
    for seat in range(rules.players):
        most = max(most, table.points[seat])
    return most >= rules.target_points


def nobody_can_score(rules: Rules, table: Table) -> bool:
    for seat in range(rules.players):
        if len(table.farms[seat].resources) or can_afford(table, seat, rules.cheapest_resource):
            return False
    return True


def score(_rules: Rules, table: Table, seat: int) -> int:
    return table.points[seat]


def _note_hand(rules: Rules, table: Table) -> None:
    for card in table.hands[table.seat]:
        dead = _is_dead(rules, table, card)
        note(table, Event.HOLDS_DEAD if dead else Event.HOLDS, table.seat, card)


def _is_dead(rules: Rules, table: Table, card: int) -> bool:
    """Whether a card in hand cannot be played, or would do nothing for its holder."""
    phase = rules.phase[card]
    if not can_afford(table, table.seat, rules.cost[card]):
        return True
    if phase == Phase.PLANT:
        return not rules.replace_resource and not fits(rules, table.farms[table.seat], card)
    if phase == Phase.MARKET:
        return amount_for(rules, table, card, table.seat) == 0
    return phase != Phase.IMPROVEMENT and not _has_target(rules, table, card)
