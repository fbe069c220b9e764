"""Try it: balance sweep --game farmers --strategy hoarder:min_lead=3 --strategy greedy

`balance describe farmers` lists all that `view` and `move` offer.
"""

from balance import strategy
from balance.games.farmers import Kind


@strategy(game="farmers")
def hoarder(view, move, min_lead=2.0):
    """Sells only when that gains enough on the best opponent."""
    if move.is_pass:
        return 0.5
    if move.kind == Kind.MARKET:
        return move.pays_me - move.pays_others - min_lead + 1
    if move.kind == Kind.OVERHEAD:
        return move.charges_others - move.charges_me
    if move.kind == Kind.IMPROVE:
        return view.makes_room(move.card)
    return move.kind != Kind.BUY
