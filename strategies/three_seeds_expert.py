"""The expert of 3 Seeds, and styles that depart from it in one way each."""

from three_seeds_moves import rate
from three_seeds_reading import think
from three_seeds_worth import Notes

from balance import strategy
from balance.games.three_seeds import Kind, Move, View
from balance.kit import SmallSet


def _weigh_up(
    view: View,
    notes: Notes,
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
) -> None:
    """The weights for two come from `balance tune`. With more players they lose clearly."""
    duel = view.players == 2
    notes.eagerness = eagerness * (2.09 if duel else 3.0)
    notes.par = par * (-0.129 if duel else 1.6)
    notes.rivalry = rivalry * (0.863 if duel else 0.8) / (view.players - 1)
    notes.sets = sets * (0.671 if duel else 0.85)
    notes.event = event * (0.375 if duel else 0.3)
    notes.near = near * (0.418 if duel else 0.7)
    notes.far = far * (0.339 if duel else 0.58)
    notes.tenure = tenure * (0.178 if duel else 0.22)
    notes.curiosity = curiosity * (0.95 if duel else 1.6)
    notes.thrift = thrift * (1.24 if duel else 2.1)
    notes.reserve = reserve * (14.5 if duel else 4.3)
    notes.finale = finale * (12.6 if duel else 11.0)
    notes.swap_reserve = swap_reserve * 4.3
    think(view, notes)


@strategy(game="three-seeds", memory=Notes, before=_weigh_up)
def expert(
    view: View,
    move: Move,
    notes: Notes,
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
    return rate(view, move, notes)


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
    return expert(view, move) + pull * max(0, _leaning(view, move))


@strategy(game="three-seeds")
def neighbour(view: View, move: Move, pull: float = 4.0) -> float:
    """An expert that sows on others' crops for Events: a seed there counts `pull` points more."""
    return expert(view, move) + pull * max(0, -_leaning(view, move))


@strategy(game="three-seeds")
def collector(view: View, move: Move, zeal: float = 4.0) -> float:
    """An expert that collects sets: it counts their bonuses `zeal` times over."""
    return expert(view, move, sets=zeal)


def _forget(view: View, notes: Notes, recall: float) -> None:
    notes.forgotten = SmallSet()
    for plot in range(view.plots):
        seen_on = view.seen_on(plot, view.seat)
        # One draw for each look: a card once forgotten stays so until it is looked at again.
        if seen_on and view.whim(seen_on) >= recall ** ((view.turns - seen_on) // view.players):
            notes.forgotten = notes.forgotten.plus(plot)
    _weigh_up(view, notes)


@strategy(game="three-seeds", memory=Notes, before=_forget)
def forgetful(view: View, move: Move, notes: Notes, recall: float = 0.5) -> float:
    """An expert that keeps each Harvest card in mind for one more round with chance `recall`."""
    return rate(view, move, notes)
