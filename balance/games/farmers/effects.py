"""What each verb of the `effect` column does. The printed deck has none."""

from balance.games.farmers.hands import draw_card, has_full_hand
from balance.games.farmers.room import fits
from balance.games.farmers.state import (
    EACH_TURN,
    Does,
    Ending,
    Event,
    Farm,
    Phase,
    Rules,
    Table,
    is_protected,
)
from balance.kit import Effect, End, note, opponent, seat_after


def wake_farm(rules: Rules, table: Table) -> None:
    """The last to be added happens first, so Resources go before Improvements."""
    farm = table.farms[table.seat]
    for cards in (farm.improvements, farm.resources):
        for position in range(len(cards) - 1, -1, -1):
            table.pending.add(rules.effects, cards[position], table.seat, EACH_TURN)


def resolve(rules: Rules, table: Table) -> bool:
    """Carry out the waiting effects. False if that stops for a choice, or ends the game."""
    table.seat = table.active
    while table.pending.next(rules.effects, table):
        if _needs_choice(rules, table, rules.effects[table.pending.index]):
            return False
    return table.end == End.LIVE


def _needs_choice(rules: Rules, table: Table, effect: Effect) -> bool:
    if effect.verb == Does.DRAW:
        note(table, Event.DRAWS_FOR, table.seat, effect.card, effect.amount)
        for _ in range(effect.amount):
            draw_card(rules, table)
    elif effect.verb == Does.GAIN:
        _gain(rules, table, effect)
    elif effect.verb == Does.DISCARD:
        note(table, Event.FORCES, table.seat, effect.card, effect.amount)
        return ask_next_opponent(rules, table)
    elif effect.verb == Does.STEAL and _has_loot(rules, table):
        table.phase = Phase.STEAL
        return True
    elif effect.verb == Does.RECOVER and _can_recover(table, effect):
        table.phase = Phase.RECOVER
        return True
    return False


def _gain(rules: Rules, table: Table, effect: Effect) -> None:
    table.points[table.seat] += effect.amount
    note(table, Event.GAINS, table.seat, effect.card, effect.amount)
    if rules.ending == Ending.AT_ONCE and table.points[table.seat] >= rules.target_points:
        table.end = End.FINISHED


def ask_next_opponent(rules: Rules, table: Table) -> bool:
    """For `discard`: go on round the table to the next who holds a card, if there is one."""
    table.seat = seat_after(rules, table.seat)
    while table.seat != table.active:
        held = len(table.hands[table.seat])
        if held:
            table.to_give_up = min(rules.effects[table.pending.index].amount, held)
            table.phase = Phase.GIVE_UP
            return True
        table.seat = seat_after(rules, table.seat)
    return False


def can_steal(rules: Rules, table: Table, farm: Farm, card: int) -> bool:
    if not rules.effects[table.pending.index].targets(card) or is_protected(rules, farm, card):
        return False
    return rules.phase[card] != Phase.PLANT or fits(rules, table.farms[table.seat], card)


def _has_loot(rules: Rules, table: Table) -> bool:
    for nth in range(rules.players - 1):
        farm = table.farms[opponent(table.seat, nth)]
        for cards in (farm.resources, farm.improvements):
            if any(can_steal(rules, table, farm, card) for card in cards):
                return True
    return False


def _can_recover(table: Table, effect: Effect) -> bool:
    return not has_full_hand(table) and any(effect.targets(card) for card in table.discards)
