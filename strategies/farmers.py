"""Farmers' fixed baseline."""

from balance import strategy
from balance.games.farmers import Kind, Move, View

PASSING = 0.5


@strategy(game="farmers")
def greedy(view: View, move: Move) -> float:
    """Plants and attacks whenever it can, and plays whatever gains most on the best opponent."""
    if move.is_pass:
        return PASSING
    if move.kind == Kind.MARKET:
        return move.pays_me - move.pays_others
    if move.kind == Kind.OVERHEAD:
        return move.charges_others - move.charges_me
    if move.kind == Kind.IMPROVE:
        return view.makes_room(move.card)
    return move.kind != Kind.BUY
