"""The expert of 3 Seeds, and styles that depart from it in one way each."""

from three_seeds_moves import rate
from three_seeds_worth import Weights, usual

from balance import strategy
from balance.games.three_seeds import Kind, Move, View

NOTHING_FORGOTTEN = 0


@strategy(game="three-seeds")
def expert(
    view: View,
    move: Move,
    eagerness: float = 1.0,
    par: float = 1.0,
    rivalry: float = 1.0,
    sets: float = 1.0,
    event: float = 1.0,
    near: float = 1.0,
    far: float = 1.0,
    tenure: float = 1.0,
    curiosity: float = 1.0,
    thrift: float = 1.0,
    reserve: float = 1.0,
    finale: float = 1.0,
    swap_reserve: float = 1.0,
) -> float:
    """Swaps high cards onto crops that it can finish, times its Events and keeps the game going.

    Each parameter scales the weight of that name, whose usual size depends on the player count.
    """
    base = usual(view)
    weights = Weights(
        eagerness * base.eagerness,
        par * base.par,
        rivalry * base.rivalry,
        sets * base.sets,
        event * base.event,
        near * base.near,
        far * base.far,
        tenure * base.tenure,
        curiosity * base.curiosity,
        thrift * base.thrift,
        reserve * base.reserve,
        finale * base.finale,
        swap_reserve * base.swap_reserve,
    )
    return rate(view, move, weights, NOTHING_FORGOTTEN)


def _leaning(view: View, move: Move) -> int:
    """1 if a move brings a seed to one's own crops, -1 if to an opponent's, and else 0."""
    if move.kind == Kind.PLACE:
        return 1 if view.is_mine(move.plot) else -1
    if move.kind == Kind.MOVE_SEED:
        return int(view.is_mine(move.plot)) - int(view.is_mine(move.other_plot))
    return 0


@strategy(game="three-seeds")
def homesteader(view: View, move: Move, pull: float = 4.0) -> float:
    """An expert that tends its own crops: a seed there counts `pull` points more."""
    return rate(view, move, usual(view), NOTHING_FORGOTTEN) + pull * max(0, _leaning(view, move))


@strategy(game="three-seeds")
def neighbour(view: View, move: Move, pull: float = 4.0) -> float:
    """An expert that sows on others' crops for Events: a seed there counts `pull` points more."""
    return rate(view, move, usual(view), NOTHING_FORGOTTEN) + pull * max(0, -_leaning(view, move))


@strategy(game="three-seeds")
def collector(view: View, move: Move, zeal: float = 4.0) -> float:
    """An expert that collects sets: it counts their bonuses `zeal` times over."""
    return expert(view, move, sets=zeal)


@strategy(game="three-seeds")
def forgetful(view: View, move: Move, recall: float = 0.5) -> float:
    """An expert that keeps each Harvest card in mind for one more round with chance `recall`."""
    forgotten = 0
    for plot in range(view.plots):
        seen_on = view.seen_on(plot, view.seat)
        # One draw for each look: a card once forgotten stays so until it is looked at again.
        if seen_on and view.whim(seen_on) >= recall ** ((view.turns - seen_on) // view.players):
            forgotten |= 1 << plot
    return rate(view, move, usual(view), forgotten)
