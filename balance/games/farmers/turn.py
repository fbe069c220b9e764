"""Setting up, a turn, and the end of the game."""

from balance.games.farmers.actions import discard_down, draw_card, has_full_hand, lose, shed
from balance.games.farmers.moves import offer_plays, offer_targets
from balance.games.farmers.room import fits
from balance.games.farmers.state import (
    EACH_TURN,
    Does,
    Ending,
    Event,
    Farm,
    Kind,
    Phase,
    Rules,
    Table,
    amount_for,
    can_afford,
    is_protected,
    matches,
    place_of,
)
from balance.games.farmers.view import Move
from balance.kit import note, opponent, rarely


def setup(rules: Rules, table: Table) -> None:
    for seat, farm in enumerate(table.farms):
        table.points[seat] = rules.start_points[seat]
        table.hands[seat].group_by(rules.phase)
        farm.resources.match_by(rules.hit_by)
        farm.improvements.match_by(rules.hit_by)
        table.deck.deal(table.hands[seat], rules.start_hand)
        for card in table.hands[seat]:
            note(table, Event.IS_DEALT, seat, card)


def turn(rules: Rules, table: Table, me: Farm) -> None:
    """Draw; play up to one card in each phase that the hand has a card for; discard down."""
    hand = table.hands[table.seat]
    if rarely(rules.effects.count):
        _wake(me)
    draw_card(table)
    if table.log:
        _note_hand(rules, table)
    can_draw = len(table.deck) + len(table.discards) > 0 and not has_full_hand(table)
    table.phase = Phase.FARM
    if not (can_draw and can_afford(table, table.seat, rules.extra_card_cost)):
        table.phase = hand.groups.first(otherwise=Phase.END)
    while table.phase != Phase.END:
        move, phase = table.ask(offer_plays), table.phase
        if not move.is_pass:
            _play(rules, table, me, move)
        table.phase = hand.groups.above(phase).first(otherwise=Phase.END)
    discard_down(table, rules.hand_limit)
    round_ends = rules.ending == Ending.END_OF_ROUND and table.seat == rules.players - 1
    if (round_ends or rules.ending == Ending.END_OF_TURN) and target_reached(rules, table):
        table.finish()
    if nobody_can_score(rules, table):
        table.stall()


def _wake(farm: Farm) -> None:
    """What is stolen meanwhile waits for the next turn."""
    improvements = len(farm.improvements)
    for card in farm.resources:
        farm.resolve(card, EACH_TURN)
    for position in range(improvements):
        farm.resolve(farm.improvements[position], EACH_TURN)


def _play(rules: Rules, table: Table, me: Farm, move: Move) -> None:
    seat, card = table.seat, move.card
    if move.kind == Kind.BUY:
        table.points[seat] -= rules.extra_card_cost
        note(table, Event.BUYS, seat, card, rules.extra_card_cost)
        draw_card(table)
        return
    table.points[seat] -= rules.cost[card]
    has_effects = rarely(rules.effects.count and rules.effects.has(card))
    if move.kind == Kind.MARKET:
        _spend(table, card, has_effects)
        _sell(rules, table, card)
    elif move.kind <= Kind.PLANT:
        if rarely(move.loses):
            lose(rules, table, seat, move.loses, Event.SHEDS)
        table.hands[seat].move(card, place_of(rules, me, card))
        note(table, Event.PLACES, seat, card, rules.cost[card])
    else:
        _spend(table, card, has_effects)
        if move.kind == Kind.OVERHEAD:
            _charge(rules, table, card)
        elif not rarely(rules.aimless[card]):
            _destroy(rules, table, move)
    if has_effects:
        me.resolve(card)
        table.resolving.move(table.resolving.top, table.discards)


def _spend(table: Table, card: int, has_effects: bool) -> None:
    if rarely(has_effects):
        table.hands[table.seat].move(card, table.resolving)
    else:
        table.hands[table.seat].move(card, table.discards)
    note(table, Event.PLAYS, table.seat, card)


def _destroy(rules: Rules, table: Table, move: Move) -> None:
    setback = move.card
    for left in range(rules.count[setback] - 1, -1, -1):
        lose(rules, table, move.target, move.loses, Event.LOSES)
        shed(rules, table, move.target)
        if not left or not _has_target(rules, table, setback):
            return
        table.phase = Phase.DESTROY_MORE
        move = table.ask(offer_targets, setback)


def _has_target(rules: Rules, table: Table, card: int) -> bool:
    targets = 0
    for nth in range(rules.players - 1):
        farm = table.farms[opponent(table.seat, nth)]
        targets += matches(farm, card)
        if rarely(rules.effects.count and rules.phase[card] == Phase.SETBACK):
            for cards in (farm.resources, farm.improvements):
                targets -= sum(rules.hits[card][c] and is_protected(rules, farm, c) for c in cards)
    return targets > 0


def _sell(rules: Rules, table: Table, market: int) -> None:
    """A Market pays every farm, not only the seller's."""
    for seat in range(rules.players):
        is_seller = seat == table.seat
        payout = amount_for(rules, table, market, seat, not is_seller)
        table.points[seat] += payout
        (table.own_market_income if is_seller else table.other_market_income)[seat] += payout
        if table.log and payout:
            note(table, Event.EARNS_OWN if is_seller else Event.EARNS_OTHERS, seat, market, payout)
    if rules.ending == Ending.AT_ONCE and target_reached(rules, table):
        table.finish()


def _charge(rules: Rules, table: Table, overhead: int) -> None:
    for seat in range(rules.players):
        bill = amount_for(rules, table, overhead, seat, seat != table.seat)
        paid = bill if rules.debt else min(bill, table.points[seat])
        table.points[seat] -= paid
        if table.log and paid:
            note(table, Event.PAYS, seat, overhead, paid)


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


def score(_rules: Rules, table: Table, farm: Farm) -> int:
    return table.points[farm.seat]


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
