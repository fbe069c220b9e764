"""The loop with one strategy compiled into it, which rates each move as the rules offer it.

There the kind of move is a constant, so most of a short strategy folds away, and with it the
branches that the processor guesses wrong. The games are the same as the usual loop's.
"""

from types import FunctionType
from typing import Any, cast

from balance.engine.bitsets import SET_ROOM, each_bit
from balance.engine.choosers import LOWEST, Rater, one_of, weigh
from balance.engine.game import Game
from balance.engine.loop import Entry, Match, Player, make_loop
from balance.engine.native.reach import Reach, is_blind
from balance.engine.primitives import address_of, constant_at, local, rarely, readable_at, record_at
from balance.engine.records import field
from balance.engine.shapes import Wide
from balance.engine.state import NO_CARD, Moves, Offers, pack, refuse_move, too_large

_MOST_BYTECODE = 2000
"""About 50 lines. A longer strategy gains nothing: its own sums outweigh what is saved."""


def gains_by_fusing(rate: Rater) -> bool:
    function = cast(FunctionType, rate)
    reached = Reach(function, through_classes=False).functions
    size = sum(len(each.__code__.co_code) for each in reached)
    return size <= _MOST_BYTECODE and not is_blind(function)


def make_fused_loop(game: Game, rate: Rater) -> Entry:
    """For games in which every seat plays `rate`, with its own parameters and without mistakes.

    It also rates forced moves, gives up at more than 63, and cannot tell a strategy's failure from
    the rules'. So a schedule that fails must be played again by the usual loop.
    """
    Rules, Table, View, Move = game.rules, game.table, game.view, game.move
    legal_moves = game.legal_moves

    class Judge(Offers):
        """Small enough to live in registers. The first four fields are addresses."""

        rules = field(Wide)
        table = field(Wide)
        player = field(Wide)
        moves = field(Wide)
        best = field(float)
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
            parameters = readable_at(Player, self.player).parameters
            rating = rate(view, Move(rules, table, move), parameters)
            self.best, self.leaders = weigh(self.offered, rating, self.best, self.leaders)
            record_at(Moves, self.moves).packed[self.offered & SET_ROOM] = move
            self.offered += 1

        def add_each(self, places: int, kind: int, card: int = NO_CARD, amount: int = 0) -> None:
            for place in each_bit(places):
                self.add(kind, card, place + 1, amount)

    def decide(match: Match, rules: Any, table: Any) -> int:
        judge = local(Judge)
        judge.rules, judge.table = address_of(rules), address_of(table)
        judge.player, judge.moves, judge.best = match.seated[table.seat], match.moves, LOWEST
        # Rules that change the table or take a move back while offering would be rated wrongly.
        # Both are read-only here, so such rules do not compile, and keep to the usual loop.
        legal_moves(rules, View(rules, table, 0)._table, judge)
        if rarely(judge.count > SET_ROOM or judge.leaders == 0):
            raise ValueError("there are too many moves, or none")
        return record_at(Moves, judge.moves).packed[one_of(table, judge.leaders)]

    return make_loop(game, decide)
