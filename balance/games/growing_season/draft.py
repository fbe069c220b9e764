"""The quick game's draft: everyone keeps a card and throws one out, and passes the rest on."""

from balance.games.growing_season.farm import install
from balance.games.growing_season.shops import refill_upgrades
from balance.games.growing_season.state import DRAFT_HAND, Event, Kind, Phase, Rules, Source, Table
from balance.kit import (
    Moves,
    SmallSet,
    mark_dealt,
    note,
    pass_hands,
    redeal_piles,
    shuffle,
)


def deal_draft(rules: Rules, table: Table) -> None:
    for seat in range(rules.players):
        for _ in range(DRAFT_HAND):
            upgrade = table.upgrade_deck.pop()
            table.draft_hands[seat].add(upgrade)
            mark_dealt(table, seat, upgrade)


def _offer_draft(_rules: Rules, table: Table, moves: Moves) -> None:
    hand = table.draft_hands[table.seat]
    for kept in hand.different():
        for thrown in hand.different():
            moves.add_if(kept != thrown or hand.count(kept) > 1, Kind.DRAFT, kept, 0, thrown)


def draft(rules: Rules, table: Table) -> None:
    """Before the first round."""
    if len(table.draft_hands[0]) == 0:
        return
    table.phase = Phase.DRAFT
    while len(table.draft_hands[0]):
        table.ask_all(_offer_draft)
        for player in table.still_in:
            _pick(rules, table, player.seat, player.answer.card, player.answer.amount)
        pass_hands(rules, table.draft_hands, table.draft_seen)
    table.draft_discards.move_all_to(table.upgrade_deck)
    shuffle(rules, table, table.upgrade_deck, Source.UPGRADES)
    refill_upgrades(table)


def _pick(rules: Rules, table: Table, seat: int, kept: int, thrown: int) -> None:
    for upgrade in (kept, thrown):
        table.draft_hands[seat].remove(upgrade)
        table.draft_seen.remove(seat, upgrade)
    install(rules, table.farms[seat], kept)
    table.draft_discards.add(thrown)
    table.upgrades_taken[seat] += 1
    note(table, Event.DRAFTS, seat, kept, 0, thrown)


def redeal_draft(rules: Rules, table: Table, seat: int) -> None:
    """A card that another threw out could be any that this seat cannot place."""
    hands, thrown, deck = table.draft_hands, table.draft_discards, table.upgrade_deck
    unknown = SmallSet()
    for place in range(len(thrown)):
        picks_before, thrower = divmod(place, rules.players)
        holder = (thrower + len(thrown) // rules.players - picks_before) % rules.players
        if (thrower - seat) % rules.players > picks_before:  # From a hand that it had not held.
            deck.add(thrown[place])
            unknown = unknown.plus(place)
        elif seat not in (thrower, holder):
            thrown[place] = _throw_out_afresh(rules, table, holder, thrown[place], seat)
    redeal_piles(rules, table, hands, deck, seat, Source.UPGRADES, table.draft_seen)
    for place in unknown:
        thrown[place] = deck.pop()


def _throw_out_afresh(rules: Rules, table: Table, holder: int, thrown: int, seat: int) -> int:
    """The seat knows these cards, but not which of them has left the hand."""
    hand = table.draft_hands[holder]
    for upgrade in hand:
        table.draft_seen.remove(holder, upgrade)
    hand.add(thrown)
    shuffle(rules, table, hand, Source.UPGRADES)
    thrown = hand.pop()
    table.draft_seen.add_hand(holder, hand, seat)
    return thrown
