"""Finds the cards whose price the players set, by watching the start of one game."""

import itertools
import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from balance.engine.stepping import Stepper
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.kit.state import CARD_SHIFT, KIND_MASK, PART_MASK
from balance.runs.cell_spec import CellSpec

_QUESTIONS = 100
_found: dict[object, set[str]] = {}
"""A search plans hundreds of decks of one game, and each look takes a moment."""


def _offers(game: Game, setup: Setup[Any]) -> Iterator[tuple[int, list[int]]]:
    """At each question, who is asked, and the card of each move that would take one."""
    stepper, chance = Stepper(game, game.make_rules(setup)), random.Random(0)
    with suppress(Exception):  # Play itself reports broken rules, with their line.
        moment = stepper.deal(0, 0)[0]
        while moment.moves:
            taking = (move for move in moment.moves if move & KIND_MASK in game.card_moves)
            yield stepper.table_at(moment).seat, [m >> CARD_SHIFT & PART_MASK for m in taking]
            moment = stepper.after(moment, chance.choice(moment.moves))[0]


def _lots(game: Game, setup: Setup[Any]) -> set[int]:
    """A card is on auction if one player has several bids for it, and then a rival has the say."""
    offers = itertools.pairwise(itertools.islice(_offers(game, setup), _QUESTIONS))
    return {
        bids[0]
        for (seat, bids), (rival, replies) in offers
        if bids[1:] and replies and seat != rival and len({*bids, *replies}) == 1
    }


def auctioned_groups(cell_spec: CellSpec, setup: Setup[Any]) -> set[str]:
    key = cell_spec.source, cell_spec.settings, setup.players, *(c.group for c in setup.cards)
    if key not in _found:
        lots = _lots(cell_spec.source.load(), setup)
        _found[key] = {card.group for card in setup.cards if card.number in lots}
    return _found[key]
