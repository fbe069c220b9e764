"""A turn, phase by phase, and the end of the game."""

from balance.games.farmers import effects, moves
from balance.games.farmers.hands import discard_card, draw_card, has_full_hand, take_from_hand
from balance.games.farmers.room import excess, fits
from balance.games.farmers.state import (
    EACH_TURN,
    Does,
    Ending,
    Event,
    Farm,
    Phase,
    Rules,
    Table,
    amount_for,
    can_afford,
    is_protected,
    matches,
)
from balance.games.farmers.view import Move
from balance.kit import NO_CARD, End, Pile, end_turn, note, opponent, rarely, seat_after

_BEFORE_THE_DRAW = 0


def start_turn(rules: Rules, table: Table) -> None:
    table.active = table.seat
    if rarely(rules.effects.count):
        effects.wake_farm(rules, table)
        table.resume = _BEFORE_THE_DRAW
        _go_on_with_effects(rules, table)
    else:
        _draw_for_turn(rules, table)


def _draw_for_turn(rules: Rules, table: Table) -> None:
    table.phase = Phase.FARM
    draw_card(rules, table)
    if table.log:
        _note_hand(rules, table)
    can_draw = len(table.deck) + len(table.discards) > 0 and not has_full_hand(table)
    if not (can_draw and can_afford(table, table.seat, rules.extra_card_cost)):
        next_phase(rules, table)


def _after_playing(rules: Rules, table: Table, card: int) -> None:
    """A card's own effects follow its usual one."""
    if rarely(rules.effects.count):
        table.pending.add(rules.effects, card, table.seat)
        table.resume = table.phase
        _go_on_with_effects(rules, table)
    else:
        next_phase(rules, table)


def _go_on_with_effects(rules: Rules, table: Table) -> None:
    if not effects.resolve(rules, table):
        return
    if table.resolving != NO_CARD:
        table.discards.add(table.resolving)
        table.resolving = NO_CARD
    table.phase = table.resume
    if table.phase == _BEFORE_THE_DRAW:
        _draw_for_turn(rules, table)
    else:
        next_phase(rules, table)


def next_phase(rules: Rules, table: Table) -> None:
    """Go on to the next phase that the hand has a card for."""
    hand = table.hands[table.seat]
    table.phase = hand.groups.above(table.phase).first(otherwise=Phase.END)
    if table.phase == Phase.END and len(hand) <= rules.hand_limit:
        finish_turn(rules, table)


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
        _place_of(rules, table.farms[table.seat], move.card).add(move.card)
    _after_playing(rules, table, move.card)


def _place_of(rules: Rules, farm: Farm, card: int) -> Pile:
    return farm.resources if rules.phase[card] == Phase.PLANT else farm.improvements


def _pay_for(rules: Rules, table: Table, card: int) -> None:
    take_from_hand(rules, table, card)
    table.points[table.seat] -= rules.cost[card]


def _play(rules: Rules, table: Table, card: int) -> None:
    """A card stays out of the discards during its own effects, so that it cannot recover itself."""
    _pay_for(rules, table, card)
    if rarely(rules.effects.count and rules.effects.has(card)):
        table.resolving = card
    else:
        table.discards.add(card)
    note(table, Event.PLAYS, table.seat, card)


def lose(rules: Rules, table: Table, seat: int, card: int, how: int) -> None:
    _place_of(rules, table.farms[seat], card).pull(card)
    table.discards.add(card)
    note(table, how, seat, card)


def play_setback(rules: Rules, table: Table, move: Move) -> None:
    if move.is_pass:
        next_phase(rules, table)
        return
    _play(rules, table, move.card)
    if rarely(rules.aimless[move.card]):
        _after_playing(rules, table, move.card)
    else:
        table.setback, table.to_destroy = move.card, rules.count[move.card]
        destroy(rules, table, move)


def destroy(rules: Rules, table: Table, move: Move) -> None:
    lose(rules, table, move.target, move.loses, Event.LOSES)
    table.to_destroy -= 1
    _after_a_loss(rules, table, move.target)


def shed(rules: Rules, table: Table, move: Move) -> None:
    lose(rules, table, table.seat, move.card, Event.SHEDS)
    _after_a_loss(rules, table, table.seat)


def _after_a_loss(rules: Rules, table: Table, victim: int) -> None:
    """The victim discards down at once; then a Setback takes any further cards."""
    table.seat, table.phase = table.active, Phase.SETBACK
    if not rules.keep_excess and excess(rules, table.farms[victim]):
        table.seat, table.phase = victim, Phase.SHED
    elif rarely(table.setback == NO_CARD):
        _go_on_with_effects(rules, table)
    elif table.to_destroy and _has_target(rules, table, table.setback):
        table.phase = Phase.DESTROY_MORE
    else:
        _after_playing(rules, table, table.setback)


def _has_target(rules: Rules, table: Table, card: int) -> bool:
    targets = 0
    for nth in range(rules.players - 1):
        farm = table.farms[opponent(table.seat, nth)]
        targets += matches(farm, card)
        if rarely(rules.effects.count and rules.phase[card] == Phase.SETBACK):
            for cards in (farm.resources, farm.improvements):
                targets -= sum(rules.hits[card][c] and is_protected(rules, farm, c) for c in cards)
    return targets > 0


def steal(rules: Rules, table: Table, move: Move) -> None:
    _place_of(rules, table.farms[move.target], move.loses).pull(move.loses)
    _place_of(rules, table.farms[table.seat], move.loses).add(move.loses)
    note(table, Event.STEALS, table.seat, move.loses, 0, move.target)
    table.setback = NO_CARD
    _after_a_loss(rules, table, move.target)


def recover(rules: Rules, table: Table, move: Move) -> None:
    table.discards.pull(move.card)
    table.hands[table.seat].add(move.card)
    table.seen.gain(table.seat, move.card)
    note(table, Event.RECOVERS, table.seat, move.card)
    _go_on_with_effects(rules, table)


def give_up(rules: Rules, table: Table, move: Move) -> None:
    discard_card(rules, table, move.card)
    table.to_give_up -= 1
    if table.to_give_up == 0 and not effects.ask_next_opponent(rules, table):
        _go_on_with_effects(rules, table)


def sell(rules: Rules, table: Table, move: Move) -> None:
    """A Market pays every farm, not only the seller's."""
    if not move.is_pass:
        _play(rules, table, move.card)
        for seat in range(rules.players):
            payout = amount_for(rules, table, move.card, seat, seat != table.seat)
            _pay_out(table, seat, move.card, payout)
        if rules.ending == Ending.AT_ONCE and target_reached(rules, table):
            table.end = End.FINISHED
            return
    _after_playing(rules, table, move.card)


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
            bill = amount_for(rules, table, move.card, seat, seat != table.seat)
            paid = bill if rules.debt else min(bill, table.points[seat])
            table.points[seat] -= paid
            if table.log and paid:
                note(table, Event.PAYS, seat, move.card, paid)
    _after_playing(rules, table, move.card)


def discard(rules: Rules, table: Table, move: Move) -> None:
    discard_card(rules, table, move.card)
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
    Phase.STEAL: (moves.offer_loot, steal),
    Phase.RECOVER: (moves.offer_recovery, recover),
    Phase.GIVE_UP: (moves.offer_discards, give_up),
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
        if len(table.farms[seat].resources) or can_afford(table, seat, rules.cheapest_income):
            return False
    for seat in range(rules.players):
        if any(
            rules.effects.total(c, Does.GAIN, EACH_TURN) for c in table.farms[seat].improvements
        ):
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
    if rules.effects.has(card) and (phase != Phase.SETBACK or rules.aimless[card]):
        return False
    if phase == Phase.MARKET:
        return amount_for(rules, table, card, table.seat, False) == 0
    return phase != Phase.IMPROVEMENT and not _has_target(rules, table, card)
