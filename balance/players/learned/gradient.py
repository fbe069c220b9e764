"""Which way the weights should move, after some games: PPO (Schulman and others, 2017)."""

import math

from balance.kit.chance import chance_key_of
from balance.kit.core.bitsets import lowest_bit
from balance.kit.core.primitives import floats_at, ints_at, record_at, scratch_floats
from balance.kit.core.records import Record, field
from balance.kit.core.rows import Row
from balance.kit.core.shapes import Wide
from balance.kit.core.vectors import (
    UNITS,
    VECTOR_BYTES,
    Vector,
    dot,
    plus,
    store_vector,
    unpack,
    where_positive,
    zeros,
)
from balance.kit.state import MAX_SEATS
from balance.players.learned.inputs import ONE, ROW_MASK, SIZE_SHIFT
from balance.players.learned.layers import (
    CRITIC_BIAS,
    CRITIC_READOUT,
    FIRST_KIND,
    POSITION_BIAS,
    READOUT,
    TO_CRITIC,
    TO_MOVES,
    critic_units,
    forecast,
    move_units,
    position_units,
    readout_for,
    row_of,
    through,
)
from balance.players.learned.trajectory import (
    FIRST_MOVE,
    SUBJECTS,
    Decision,
    Trajectory,
    decision_at,
    inputs_of,
    option_at,
)

_CLIP = 0.2
_NEGLIGIBLE = 1e-3
_LEAST_CHANCE = 0.1
"""Of the entropy bonus. Unlike that, it still lifts a move whose chance has all but gone."""


class Lesson(Record):
    """One trajectory, and what to do with it. Fields that name things hold addresses."""

    trajectory = field(Wide)
    weights = field(Wide)
    transposed = field(Wide)
    """The two squares at the top of the weights, each turned over."""
    gradient = subsidies = field(Wide)
    units = field(Wide)
    ratings = field(Wide)
    """These two are working space, for each move of a choice."""
    memory = field(float)
    """How much of a later surprise is credited to the choice before it."""
    advantage_scale = field(float)
    entropy_bonus = field(float)
    critic_weight = field(float)


def number_games(trajectory_address: int, seed: int, first_deal: int, games: int) -> int:
    """Says in which game each choice was made. A game may have had none."""
    trajectory, game = record_at(Trajectory, trajectory_address), 0
    for index in range(trajectory.decisions.count):
        decision = decision_at(trajectory, index)
        while game < games - 1 and chance_key_of(seed, first_deal + game) != decision.deal_key:
            game += 1
        decision.game = game
    return 0


def assign_credit(lesson_address: int, rewards_address: int, games: int, players: int) -> int:
    """Generalised advantage estimation (Schulman and others, 2016), over each seat's choices."""
    lesson = record_at(Lesson, lesson_address)
    trajectory, rewards = (
        record_at(Trajectory, lesson.trajectory),
        floats_at(rewards_address, games * players),
    )
    targets, game = scratch_floats(MAX_SEATS), -1
    for index in range(trajectory.decisions.count - 1, -1, -1):
        decision = decision_at(trajectory, index)
        if decision.game != game:
            game = decision.game
            for seat in range(players):
                targets[seat] = rewards[game * players + seat]
        decision.target = targets[decision.seat]
        decision.advantage = decision.target - decision.forecast
        targets[decision.seat] = decision.forecast + lesson.memory * decision.advantage
    return 0


def _add_to(gradient: int, row: int, change: Vector, times: float) -> None:
    store_vector(gradient + VECTOR_BYTES * row, plus(row_of(gradient, row), change, times))


def _add_for_inputs(gradient: int, inputs: Row[int], change: Vector) -> None:
    for entry in inputs:
        _add_to(gradient, entry & ROW_MASK, change, (entry >> SIZE_SHIFT) * (1 / ONE))


def _add_for_units(gradient: int, first_row: int, units: Vector, change: Vector) -> None:
    numbers = scratch_floats(UNITS)
    left = unpack(units, numbers)
    while left:
        unit = lowest_bit(left)
        _add_to(gradient, first_row + unit, change, numbers[unit])
        left ^= 1 << unit


def _rate_again(
    lesson: Lesson, trajectory: Trajectory, decision: Decision, context: Vector
) -> Row[float]:
    """The logarithm of each move's chance, by the weights as they are now."""
    ratings, best, total = floats_at(lesson.ratings, decision.moves), -math.inf, 0.0
    for index in range(decision.moves):
        option = option_at(trajectory, decision.position + FIRST_MOVE + index)
        inputs = inputs_of(trajectory, option)
        units = move_units(lesson.weights, context, option.kind, inputs, len(inputs))
        store_vector(lesson.units + VECTOR_BYTES * index, units)
        ratings[index] = option.prior + dot(units, readout_for(lesson.weights, option.kind))
        best = max(best, ratings[index])
    for rating in ratings:
        total += math.exp(rating - best)
    shift = best + math.log(total)
    for index in range(decision.moves):
        ratings[index] -= shift
    return ratings


def _pull(lesson: Lesson, decision: Decision, log: float) -> float:
    """How hard the chosen move's chance is drawn up, given its logarithm."""
    advantage = decision.advantage * lesson.advantage_scale
    ratio = math.exp(log) / max(decision.chance, 1e-12)
    has_moved_enough = ratio > 1 + _CLIP if advantage > 0 else ratio < 1 - _CLIP
    return 0.0 if has_moved_enough else advantage * min(ratio, 3.0)


def _learn_moves(
    lesson: Lesson, trajectory: Trajectory, decision: Decision, position: Vector
) -> Vector:
    """Returns the gradient of the position's units."""
    context = through(position, lesson.weights, TO_MOVES)
    logs, entropy = _rate_again(lesson, trajectory, decision, context), 0.0
    subsidies, first, usual_subsidy = (
        floats_at(lesson.subsidies, SUBJECTS),
        decision.position + FIRST_MOVE,
        0.0,
    )
    for index, log in enumerate(logs):
        entropy -= math.exp(log) * log
        usual_subsidy += math.exp(log) * subsidies[option_at(trajectory, first + index).subject]
    pull = _pull(lesson, decision, logs[decision.chosen])
    of_context = zeros()
    for index in range(decision.moves):
        chance, option = math.exp(logs[index]), option_at(trajectory, first + index)
        slope = pull * ((index == decision.chosen) - chance)
        slope -= lesson.entropy_bonus * chance * (logs[index] + entropy)
        slope += chance * (subsidies[option.subject] - usual_subsidy)
        slope += _LEAST_CHANCE * lesson.entropy_bonus * (1 / decision.moves - chance)
        if abs(slope) > _NEGLIGIBLE * lesson.entropy_bonus:
            units, bias = row_of(lesson.units, index), FIRST_KIND + 2 * option.kind
            readout = readout_for(lesson.weights, option.kind)
            change = where_positive(plus(zeros(), readout, slope), units)
            _add_to(lesson.gradient, READOUT, units, slope)
            _add_to(lesson.gradient, bias + 1, units, slope)
            _add_to(lesson.gradient, bias, change, 1.0)
            _add_for_inputs(lesson.gradient, inputs_of(trajectory, option), change)
            of_context = plus(of_context, change, 1.0)
    _add_for_units(lesson.gradient, TO_MOVES, position, of_context)
    return through(of_context, lesson.transposed, TO_MOVES)


def _learn_outlook(
    lesson: Lesson, trajectory: Trajectory, decision: Decision, position: Vector
) -> Vector:
    """Returns the gradient of the position's units."""
    inputs = inputs_of(trajectory, option_at(trajectory, decision.position + 1))
    units = critic_units(lesson.weights, position, inputs, len(inputs))
    slope = lesson.critic_weight * (decision.target - forecast(lesson.weights, units))
    change = where_positive(plus(zeros(), row_of(lesson.weights, CRITIC_READOUT), slope), units)
    _add_to(lesson.gradient, CRITIC_READOUT, units, slope)
    _add_to(lesson.gradient, CRITIC_BIAS, change, 1.0)
    _add_for_inputs(lesson.gradient, inputs, change)
    _add_for_units(lesson.gradient, TO_CRITIC, position, change)
    return through(change, lesson.transposed, TO_CRITIC)


def add_gradient(lesson_address: int, picks_address: int, count: int, _fourth: int) -> int:
    """Adds up, for the decisions picked, the direction in which play improves."""
    lesson = record_at(Lesson, lesson_address)
    trajectory, weights, gradient = (
        record_at(Trajectory, lesson.trajectory),
        lesson.weights,
        lesson.gradient,
    )
    for index in ints_at(picks_address, count):
        decision = decision_at(trajectory, index)
        inputs = inputs_of(trajectory, option_at(trajectory, decision.position))
        position = position_units(weights, inputs, len(inputs))
        back = _learn_moves(lesson, trajectory, decision, position)
        back = plus(back, _learn_outlook(lesson, trajectory, decision, position), 1.0)
        change = where_positive(back, position)
        _add_to(gradient, POSITION_BIAS, change, 1.0)
        _add_for_inputs(gradient, inputs, change)
    return 0
