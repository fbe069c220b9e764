"""Pig's strategies."""

from balance import strategy
from balance.games.pig import Move, View


@strategy(game="pig")
def hold(view: View, move: Move, at: int = 20) -> float:
    """Holds once the turn total reaches `at`."""
    return move.is_roll == (view.turn_total < at)


@strategy(game="pig")
def greedy(view: View, move: Move) -> float:
    """Holds at 20, where one more roll stops paying on average."""
    return hold(view, move, 20)


@strategy(game="pig")
def expert(
    view: View, move: Move, at: float = 21.0, chase: float = 0.125, race: float = 0.71
) -> float:
    """Risks more when behind, and goes for the win once anyone is `race` of the way there."""
    mine, best_other = view.points[view.seat], 0
    for seat in range(view.players):
        if seat != view.seat:
            best_other = max(best_other, view.points[seat])
    racing = max(mine, best_other) >= race * view.rules.target_points
    return move.is_roll == (racing or view.turn_total < at + chase * (best_other - mine))
