"""Growing Season's fixed baseline."""

from balance import strategy
from balance.games.growing_season import Kind, Move, View

NEVER, PASSING = -1.0, 0.0
# One step of priority outweighs any difference between cards.
LAST, THIRD, SECOND, FIRST = 1e6, 2e6, 3e6, 4e6


@strategy(game="growing-season")
def greedy(view: View, move: Move) -> float:
    """Waters what is nearest to ripe, fills its plots, invests, then buys the dearest tools."""
    kind = move.kind
    if kind == Kind.WATER:
        return FIRST - view.plot(view.seat, move.plot).needs
    if move.is_pass:
        return PASSING
    if kind == Kind.BUY_CROP:
        return SECOND + view.payout(move.card) - move.cost if view.empty_plots else NEVER
    if kind == Kind.BUY_TOOL or kind == Kind.TAKE_TOOL:
        return LAST + view.price(move.card) if view.rules.starter[move.replaces] else NEVER
    if kind == Kind.REPLANT:
        return FIRST if view.empty_plots else NEVER
    if kind == Kind.PICKLE:
        return FIRST
    unused = (Kind.STOCK, Kind.UNPACK, Kind.BUY_BLIND, Kind.REFRESH, Kind.DISCARD, Kind.CAST_AGAIN)
    return NEVER if kind in unused or kind == Kind.DISCOUNT else THIRD
