"""A turn, phase by phase, and the end of the game."""

from balance.games.farmers.hands import add_to_hand, take_from_hand
from balance.games.farmers.moves import can_afford, can_buy, has_target
from balance.games.farmers.room import excess, fits
from balance.games.farmers.state import DECK, Ending, Event, Kind, Phase, Rules, Table, amount_for
from balance.games.farmers.view import Move
from balance.kit import NO_CARD, End, draw, end_turn, lowest_bit, note


def start_turn(rules: Rules, table: Table) -> None:
    table.active = table.seat
    draw_card(rules, table)
    if table.log:
        _note_hand(rules, table)
    table.phase = Phase.FARM
    if not can_buy(rules, table):
        next_phase(rules, table)


def apply(rules: Rules, table: Table, move: Move) -> None:
    if not move.is_pass:
        _act(rules, table, move)
        if table.end != End.LIVE or table.phase > Phase.END:
            return
    next_phase(rules, table)


def _act(rules: Rules, table: Table, move: Move) -> None:
    kind, card = move.kind, move.card
    if kind == Kind.DISCARD:
        discard(rules, table, card)
    elif kind == Kind.BUY:
        buy_extra_card(rules, table)
    elif kind == Kind.SHED:
        note(table, Event.SHEDS, table.seat, card)
        lose(rules, table, table.seat, card)
        continue_setback(rules, table, table.seat)
    elif kind == Kind.DESTROY:
        destroy(rules, table, move.target, move.amount)
    else:
        take_from_hand(rules, table, card)
        table.points[table.seat] -= rules.cost[card]
        if kind <= Kind.PLANT:
            place(rules, table, card, move.amount)
        else:
            play_event(rules, table, move)


def next_phase(rules: Rules, table: Table) -> None:
    """Go on to the next phase that the hand has a card for."""
    later = table.indexes[table.seat].phases & -(2 << table.phase)
    table.phase = lowest_bit(later | 1 << Phase.END)
    if not later and len(table.hands[table.seat]) <= rules.hand_limit:
        finish_turn(rules, table)


def draw_card(rules: Rules, table: Table) -> None:
    if len(table.deck) == 0:
        for card in table.discards:
            table.discarded[card] = 0
    card = draw(rules, table, table.deck, table.discards, DECK)
    if card != NO_CARD:
        add_to_hand(rules, table, table.seat, card)
        note(table, Event.DRAWS, table.seat, card)


def buy_extra_card(rules: Rules, table: Table) -> None:
    table.points[table.seat] -= rules.extra_card_cost
    note(table, Event.BUYS, table.seat, NO_CARD, rules.extra_card_cost)
    draw_card(rules, table)


def place(rules: Rules, table: Table, card: int, replaced: int) -> None:
    """Put a Resource or an Improvement on the mover's farm."""
    if replaced != NO_CARD:
        note(table, Event.SHEDS, table.seat, replaced)
        lose(rules, table, table.seat, replaced)
    note(table, Event.PLACES, table.seat, card, rules.cost[card])
    add_to_farm(rules, table, table.seat, card)


def add_to_farm(rules: Rules, table: Table, seat: int, card: int) -> None:
    farm = table.farms[seat]
    (farm.resources if rules.phase[card] == Phase.PLANT else farm.improvements).add(card)
    _recount(rules, table, seat, card, 1)


def lose(rules: Rules, table: Table, seat: int, card: int) -> None:
    farm = table.farms[seat]
    (farm.resources if rules.phase[card] == Phase.PLANT else farm.improvements).pull(card)
    _recount(rules, table, seat, card, -1)
    _to_discards(table, card)


def _recount(rules: Rules, table: Table, seat: int, card: int, change: int) -> None:
    if rules.phase[card] == Phase.IMPROVEMENT:
        table.farms[seat].slots += change * rules.count[card]
    for other in rules.hit_by[card]:
        table.matches[other][seat] += change


def play_event(rules: Rules, table: Table, move: Move) -> None:
    _to_discards(table, move.card)
    note(table, Event.PLAYS, table.seat, move.card)
    if move.kind == Kind.MARKET:
        sell(rules, table, move.card)
    elif move.kind == Kind.OVERHEAD:
        charge(rules, table, move.card)
    else:
        table.setback, table.to_destroy = move.card, rules.count[move.card]
        destroy(rules, table, move.target, move.amount)


def destroy(rules: Rules, table: Table, victim: int, card: int) -> None:
    note(table, Event.LOSES, victim, card)
    lose(rules, table, victim, card)
    table.to_destroy -= 1
    continue_setback(rules, table, victim)


def continue_setback(rules: Rules, table: Table, victim: int) -> None:
    """The victim discards down at once; then the Setback takes any further cards."""
    table.seat, table.phase = table.active, Phase.SETBACK
    if not rules.keep_excess and excess(rules, table.farms[victim]):
        table.seat, table.phase = victim, Phase.SHED
    elif table.to_destroy and has_target(rules, table, table.active, table.setback):
        table.phase = Phase.DESTROY_MORE


def sell(rules: Rules, table: Table, market: int) -> None:
    """A Market pays every farm, not only the seller's."""
    for seat in range(rules.players):
        payout = amount_for(rules, table, market, seat)
        table.points[seat] += payout
        is_seller = seat == table.seat
        (table.own_market_income if is_seller else table.other_market_income)[seat] += payout
        if table.log and payout:
            note(table, Event.EARNS_OWN if is_seller else Event.EARNS_OTHERS, seat, market, payout)
    if rules.ending == Ending.AT_ONCE and target_reached(rules, table):
        table.end = End.FINISHED


def charge(rules: Rules, table: Table, overhead: int) -> None:
    for seat in range(rules.players):
        bill = amount_for(rules, table, overhead, seat)
        paid = bill if rules.debt else min(bill, table.points[seat])
        table.points[seat] -= paid
        if table.log and paid:
            note(table, Event.PAYS, seat, overhead, paid)


def discard(rules: Rules, table: Table, card: int) -> None:
    take_from_hand(rules, table, card)
    _to_discards(table, card)
    note(table, Event.DISCARDS, table.seat, card)


def _to_discards(table: Table, card: int) -> None:
    table.discards.add(card)
    table.discarded[card] += 1


def finish_turn(rules: Rules, table: Table) -> None:
    next_seat = (table.seat + 1) * (table.seat + 1 < rules.players)
    round_ends = rules.ending == Ending.END_OF_ROUND and next_seat == 0
    if (round_ends or rules.ending == Ending.END_OF_TURN) and target_reached(rules, table):
        table.end = End.FINISHED
    elif nobody_can_score(rules, table):
        table.end = End.STALLED
    end_turn(table, next_seat)


def target_reached(rules: Rules, table: Table) -> bool:
    reached = False
    for seat in range(rules.players):
        reached |= table.points[seat] >= rules.target_points
    return reached


def nobody_can_score(rules: Rules, table: Table) -> bool:
    for seat in range(rules.players):
        has_resource = len(table.farms[seat].resources) > 0
        if has_resource | can_afford(table, seat, rules.cheapest_resource):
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
        return not rules.replace_resource and not fits(rules, table, table.seat, card)
    if phase == Phase.MARKET:
        return amount_for(rules, table, card, table.seat) == 0
    return phase != Phase.IMPROVEMENT and not has_target(rules, table, table.seat, card)
