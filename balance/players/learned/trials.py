"""Makes a learner try what it has given up, so that it finds what pays only together.

In some games one seat takes a liking to a few cards and moves, and picks them when they are on
offer. It plays the rest of that game as well as it can, and so learns how to use them.
"""

from balance.kit.chance import below, choice_bits, fraction, habit_bits
from balance.kit.core.primitives import mix
from balance.kit.core.records import Record, field
from balance.kit.state import CARD_SHIFT, PART_MASK, BaseTable, Moves
from balance.players.learned.trajectory import Trajectory

NO_TRIAL = -1
_TOPIC = 1 << 40
"""Of `habit_bits`, and far from any that a strategy would use for a whim."""
_WHO, _WHEN, _HOW_MANY, _HOW_WIDELY, _FIRST_MOVE = range(5)
_MOST_TRIALS, _WIDEST_LIKING = 4, 0.5
_NEGLECTED = 3.0
"""A move that is rated this far below the best is drawn a twentieth as often."""


class Trials(Record):
    share = field(float)
    """Of the games."""
    players = usual_turns = field(int)
    are_in_the_open = field(bool)
    """If not, the other seats would learn to expect moves that nobody means to make."""


def _is_drawn(trials: Trials, table: BaseTable) -> bool:
    """Whether this game has trials."""
    return fraction(habit_bits(table, 0, _TOPIC)) < trials.share


def _is_trying(trials: Trials, table: BaseTable) -> bool:
    return below(mix(habit_bits(table, 0, _TOPIC), _WHO), trials.players) == table.seat


def learns_from(trials: Trials, table: BaseTable) -> bool:
    """Whether the mover's choices in this game are worth recording."""
    return trials.are_in_the_open or not _is_drawn(trials, table) or _is_trying(trials, table)


def move_to_try(
    trials: Trials, trajectory: Trajectory, table: BaseTable, moves: Moves, best: float
) -> int:
    if not _is_drawn(trials, table) or not _is_trying(trials, table):
        return NO_TRIAL
    key = habit_bits(table, 0, _TOPIC)
    if trajectory.trial_deal != table.chance_key:
        trajectory.trial_deal, trajectory.trials = table.chance_key, 0
    # Most start early, when a card still has time to pay.
    start = fraction(mix(key, _WHEN)) ** 3 * trials.usual_turns
    if table.turns < int(start) or trajectory.trials > below(mix(key, _HOW_MANY), _MOST_TRIALS):
        return NO_TRIAL
    liking, first = _WIDEST_LIKING * fraction(mix(key, _HOW_WIDELY)), mix(choice_bits(table), 2)
    for offset in range(moves.count):
        index = (below(first, moves.count) + offset) % moves.count
        move = moves.packed[index]
        subject = move & PART_MASK << CARD_SHIFT or move
        is_liked = fraction(mix(key, _FIRST_MOVE + subject)) < liking
        if is_liked and best - moves.ratings[index] > _NEGLECTED:
            trajectory.trials += 1
            return index
    return NO_TRIAL
