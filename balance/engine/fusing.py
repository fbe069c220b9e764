"""The loop with one strategy compiled into it, which rates each move as the rules offer it.

There the kind of move is a constant, so most of a short strategy folds away, and with it the
branches that the processor guesses wrong. The games are the same as the usual loop's.
"""

from types import FunctionType
from typing import Any, cast

from balance.compiler.reach import Reach, is_blind
from balance.engine.asking import Match, PlayerRecord
from balance.engine.choosers import LOWEST, Rater, one_of, weigh
from balance.engine.loop import Entry, make_loop
from balance.engine.memory import slot_address
from balance.engine.steps import quiet_table
from balance.kit.core.bitsets import SET_ROOM, each_bit
from balance.kit.core.primitives import (
    address_of,
    call_with,
    constant_at,
    ints_at,
    local,
    rarely,
    readable_at,
    record_at,
)
from balance.kit.core.records import field, frozen
from balance.kit.core.shapes import Wide
from balance.kit.core.small_set import SmallSet, bits_of
from balance.kit.game import Game
from balance.kit.state import NO_CARD, Moves, Offers, pack, refuse_move, too_large

_MOST_BYTECODE = 2000
"""About 50 lines. A longer strategy gains nothing: its own sums outweigh what is saved."""


def gains_by_fusing(rate: Rater) -> bool:
    function = cast(FunctionType, rate)
    reached = Reach(function, through_classes=False).functions
    size = sum(len(each.__code__.co_code) for each in reached)
    # It would also rate forced moves, which a strategy with a memory must not hear of.
    return size <= _MOST_BYTECODE and not is_blind(function) and slot_address not in reached


def make_fused_loop(game: Game, rate: Rater) -> Entry:
    """For games in which every seat plays `rate`, with its own parameters and without mistakes.

    It also rates forced moves, gives up at more than 63, and cannot tell a strategy's failure from
    the rules'. So a schedule that fails must be played again by the usual loop.
    """
    View, Move = game.view, game.move
    Rules, Table = game.rules, quiet_table(game)

    class RatedOffers(Offers):
        """Small enough to live in registers. The first four fields are addresses."""

        rules = field(Wide)
        table = field(Wide)
        player = field(Wide)
        moves = field(Wide)
        best = field(float)
        best_move = field(Wide)
        leaders = field(Wide)
        offered = field(Wide)

        @property
        def count(self) -> int:
            return self.offered

        def add_if(
            self, legal: bool, kind: int, card: int = NO_CARD, target: int = 0, amount: int = 0
        ) -> None:
            if not legal:
                return
            refuse_move(rarely(too_large(kind, card, target, amount)))
            rules, table = constant_at(Rules, self.rules), readable_at(Table, self.table)
            view, move = View(rules, table, table.seat), pack(kind, card, target, amount)
            parameters = readable_at(PlayerRecord, self.player).parameters
            rating = rate(view, Move(rules, table, move), parameters)
            self.best_move = move if rating >= self.best else self.best_move
            self.best, self.leaders = weigh(self.offered, rating, self.best, self.leaders)
            record_at(Moves, self.moves).packed[self.offered & SET_ROOM] = move
            self.offered += 1

        def _has(self, move: int) -> bool:
            listed = record_at(Moves, self.moves).packed
            return move in ints_at(address_of(listed), min(self.offered, SET_ROOM))

        def add_each(
            self, places: SmallSet | int, kind: int, card: int = NO_CARD, amount: int = 0
        ) -> None:
            for place in each_bit(bits_of(places)):
                self.add(kind, card, place + 1, amount)

    def decide(match: Match, rules: Any, table: Any, offer: Any, about: Any) -> int:
        offers = local(RatedOffers)
        offers.rules, offers.table = address_of(rules), address_of(table)
        offers.player, offers.moves, offers.best = match.seated[table.seat], match.moves, LOWEST
        # Rules that change the table or take a move back while offering would be rated wrongly.
        # Both are read-only here, so such rules do not compile, and keep to the usual loop.
        call_with(offer, (rules, frozen(table), offers), frozen(about))
        if rarely(offers.count > SET_ROOM or offers.leaders == 0):
            raise ValueError("there are too many moves, or none")
        if offers.leaders & offers.leaders - 1 == 0:
            return offers.best_move
        return record_at(Moves, offers.moves).packed[one_of(table, offers.leaders)]

    return make_loop(game, decide, Table)
