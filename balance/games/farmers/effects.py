"""What each verb of the `effect` column does. The printed deck has none."""

from balance.games.farmers.actions import discard_down, draw_card, has_full_hand, shed
from balance.games.farmers.room import fits
from balance.games.farmers.state import (
    Ending,
    Event,
    Farm,
    Kind,
    Phase,
    Rules,
    Table,
    is_protected,
    place_of,
)
from balance.kit import Effect, Moves, note, opponent


def draw(_rules: Rules, table: Table, me: Farm, n: int, card: int) -> None:
    note(table, Event.DRAWS_FOR, me.seat, card, n)
    for _ in range(n):
        draw_card(table)


def gain(rules: Rules, table: Table, me: Farm, n: int, card: int) -> None:
    table.points[me.seat] += n
    note(table, Event.GAINS, me.seat, card, n)
    if rules.ending == Ending.AT_ONCE and table.points[me.seat] >= rules.target_points:
        table.finish()


def discard(_rules: Rules, table: Table, me: Farm, n: int, card: int) -> None:
    note(table, Event.FORCES, me.seat, card, n)
    for rival in me.rivals:
        table.seat, table.phase = rival.seat, Phase.GIVE_UP
        discard_down(table, max(len(table.hands[rival.seat]) - n, 0))
    table.seat = me.seat


def _can_steal(rules: Rules, table: Table, effect: Effect, farm: Farm, card: int) -> bool:
    if card not in effect or is_protected(rules, farm, card):
        return False
    return rules.phase[card] != Phase.PLANT or fits(rules, table.farms[table.seat], card)


def _offer_loot(rules: Rules, table: Table, moves: Moves, effect: Effect) -> None:
    for nth in range(rules.players - 1):
        farm = table.farms[opponent(table.seat, nth)]
        for cards in (farm.resources, farm.improvements):
            for position, card in enumerate(cards):
                if cards.is_first_copy(position) and _can_steal(rules, table, effect, farm, card):
                    moves.add(Kind.STEAL, effect.card, farm.seat, card)


def steal(rules: Rules, table: Table, me: Farm, targets: Effect) -> None:
    if any(
        _can_steal(rules, table, targets, farm, card)
        for farm in me.rivals
        for cards in (farm.resources, farm.improvements)
        for card in cards
    ):
        table.phase = Phase.STEAL
        move = table.ask(_offer_loot, targets)
        loot = move.loses
        place_of(rules, table.farms[move.target], loot).move(loot, place_of(rules, me, loot))
        note(table, Event.STEALS, me.seat, loot, 0, move.target)
        shed(rules, table, move.target)


def recover(_rules: Rules, table: Table, me: Farm, targets: Effect) -> None:
    if not has_full_hand(table) and any(card in targets for card in table.discards):
        table.phase = Phase.RECOVER
        card = me.choose("recover {card}", [card for card in table.discards if card in targets])
        table.discards.move(card, table.hands[me.seat])
        note(table, Event.RECOVERS, me.seat, card)
