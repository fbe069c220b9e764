"""Dealing afresh the cards that a seat cannot see."""

from typing import Any

from balance.engine.chance import shuffle
from balance.engine.primitives import scratch
from balance.engine.rows import Pile, Row
from balance.engine.state import MAX_SEATS, BaseRules, BaseTable


def redeal_piles(
    rules: BaseRules, table: BaseTable, hands: Row[Any], deck: Pile, seat: int, source: int
) -> None:
    """Shuffle every other seat's hand into the deck, and deal each as many cards as it had."""
    sizes = scratch(MAX_SEATS)
    for other in range(rules.players):
        if other != seat:
            sizes[other] = len(hands[other])
            hands[other].move_all_to(deck)
    shuffle(rules, table, deck, source)
    for other in range(rules.players):
        for _ in range(sizes[other]):
            hands[other].add(deck.pop())
