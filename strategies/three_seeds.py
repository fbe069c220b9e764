"""The fixed baseline of 3 Seeds."""

from balance import strategy
from balance.games.three_seeds import Kind, Move, View

UNSEEN_VALUE = 4
OWN_CROP = 0.5
NEVER = -1.0


def slot_value(view: View, plot: int, seed_type: int) -> int:
    card = view.harvest(plot) if view.has_seen(plot) else UNSEEN_VALUE
    return card + view.harvest_bonus(plot) + view.seed_bonus(plot, seed_type)


@strategy(game="three-seeds")
def greedy(view: View, move: Move) -> float:
    """Looks at new Harvest cards, places all it can on the highest, and plays no Events."""
    if move.kind == Kind.LOOK:
        return not view.has_seen(move.plot)
    if move.kind != Kind.PLACE and move.kind != Kind.MOVE_SEED:
        return 0.0 if move.is_pass else NEVER
    value = slot_value(view, move.plot, move.seed_type)
    if move.kind == Kind.MOVE_SEED and value <= slot_value(view, move.other_plot, move.seed_type):
        return NEVER
    return 1 + value + OWN_CROP * view.is_mine(move.plot)
