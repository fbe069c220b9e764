"""The quick game's draft. Seats pick one after another, and nobody sees a pick until all have."""

from balance.games.growing_season.farm import install
from balance.games.growing_season.shops import refill_upgrades
from balance.games.growing_season.state import DRAFT_HAND, Event, Phase, Rules, Source, Table
from balance.games.growing_season.view import Move
from balance.kit import end_turn, mark_dealt, note, play_before_first_turn, shuffle


def deal_draft(rules: Rules, table: Table) -> None:
    for seat in range(rules.players):
        for _ in range(DRAFT_HAND):
            upgrade = table.upgrade_deck.pop()
            table.farms[seat].draft_hand.add(upgrade)
            mark_dealt(table, seat, upgrade)
    table.phase = Phase.DRAFT
    play_before_first_turn(table)


def pick(rules: Rules, table: Table, move: Move) -> None:
    farm = table.farms[table.seat]
    for upgrade in (move.card, move.replaces):
        farm.draft_hand.remove(upgrade)
        farm.draft_picks.add(upgrade)
    table.seat = (table.seat + 1) % rules.players
    if table.seat > 0:
        return
    _reveal(rules, table)
    if len(farm.draft_hand):
        _pass_hands(rules, table)
    else:
        table.draft_discards.move_all_to(table.upgrade_deck)
        shuffle(rules, table, table.upgrade_deck, Source.UPGRADES)
        refill_upgrades(table)
        end_turn(table, 0)


def _reveal(rules: Rules, table: Table) -> None:
    for seat in range(rules.players):
        farm = table.farms[seat]
        kept, thrown = farm.draft_picks[0], farm.draft_picks[1]
        farm.draft_picks.clear()
        install(rules, farm, kept)
        table.draft_discards.add(thrown)
        table.upgrades_taken[seat] += 1
        note(table, Event.DRAFTS, seat, kept, 0, thrown)


def _pass_hands(rules: Rules, table: Table) -> None:
    """Each hand goes to the next seat."""
    first = table.farms[0].draft_hand
    for seat in range(1, rules.players):
        hand = table.farms[seat].draft_hand
        for position in range(len(hand)):
            hand[position], first[position] = first[position], hand[position]
