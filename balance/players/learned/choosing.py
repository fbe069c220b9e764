"""How a learned player picks a move, in the form that the loop calls."""

import math
from collections.abc import Callable
from typing import Any

from balance.engine.asking import PlayerRecord, awaits_reveal
from balance.engine.choosers import LOWEST, one_of, one_rated, weigh, with_mistakes
from balance.engine.loop import Entry
from balance.kit.chance import below, choice_bits, fraction, habit_bits
from balance.kit.core.bitsets import SET_ROOM
from balance.kit.core.primitives import (
    call,
    constant_at,
    mix,
    rarely,
    readable_at,
    record_at,
    uncleared,
)
from balance.kit.core.records import Record, field
from balance.kit.core.rows import Row
from balance.kit.core.shapes import Wide
from balance.kit.core.vectors import dot
from balance.kit.game import Game
from balance.kit.state import CARD_ROWS, BaseTable, Moves
from balance.players.learned.inputs import MAX_INPUTS, ONE, add_input
from balance.players.learned.layers import (
    BASE_INPUT_COUNT,
    BASE_INPUTS,
    TO_MOVES,
    critic_units,
    forecast,
    move_units,
    position_units,
    readout_for,
    through,
)
from balance.players.learned.trajectory import (
    FIRST_CARD,
    FIRST_MOVE,
    MOST_OPTIONS,
    NO_SUBJECT,
    Trajectory,
    decision_at,
    record_option,
)

Look = Callable[[Any, Any, Row[int], int], int]
"""Writes the inputs for a view and a move, given the scales. Returns how many there are."""
_HUGE = 1e9
_RULE_WEIGHT = 1e6
_EARLIER_SLIPS, _TOPIC = 0.2, 1 << 40
"""The last is far from any that a strategy would use for a whim."""


class Learner(Record):
    """What a learned player's `workspace` points at."""

    weights = field(Wide)
    scales = field(Wide)
    base = field(Wide)
    """The player whose ratings it starts from, or 0."""
    overruler = field(Wide)
    """The player whose ratings are the `[[rule]]`s that outrank it, or 0."""
    trajectory = field(Wide)
    reach = field(float)
    """It draws lots among the moves that are rated this near the best."""
    mixes = field(bool)
    """If so a higher rating has better odds in that draw, and otherwise all have the same."""
    patience = field(Wide)
    """After this many turns any move may be drawn, since its best ones may go round in circles."""
    odd_games = field(float)
    usual_turns = field(Wide)
    """In that share of its games, one seat slips before this turn, and learns from what follows."""


def _chance_of_a_slip(learner: Learner, table: BaseTable, players: int) -> float:
    bits = habit_bits(table, 0, _TOPIC)
    if fraction(bits) >= learner.odd_games or below(mix(bits, 0), players) != table.seat:
        return 0.0
    to_go = below(mix(bits, 1), learner.usual_turns) - table.turns
    return 0.0 if to_go < 0 else 1.0 if to_go < players else _EARLIER_SLIPS


def _ask(player: int, rules: int, table: int, moves: int) -> int:
    return call(record_at(PlayerRecord, player).choose, rules, table, moves, player)


def _highest(moves: Moves) -> float:
    best = LOWEST
    for index in range(moves.count):
        best = max(best, moves.ratings[index])
    return best


def _add_base(inputs: Row[int], count: int, rating: float, best: float) -> tuple[int, float]:
    """Adds the base's opinion, and gives the head start that makes a new learner play as it does.

    Strategies rate on any scale, so a gap is seen both close up and from afar.
    """
    gap = 0.0 if rating == best else min(best - rating, _HUGE)
    near, far, own = gap / (gap + 1.0), gap / (gap + 100.0), min(max(rating, -_HUGE), _HUGE)
    # All four are counted: to wait for the divisions would cost more than an input of size 0.
    add_input(inputs, count, BASE_INPUTS, ONE * (gap == 0))
    add_input(inputs, count + 1, BASE_INPUTS + 1, ONE * near)
    add_input(inputs, count + 2, BASE_INPUTS + 2, ONE * far)
    add_input(inputs, count + 3, BASE_INPUTS + 3, ONE * own / (abs(own) + 10.0))
    return count + BASE_INPUT_COUNT, 3.0 * (gap == 0) - near - 2.0 * far


def _overrule(overruler: int, rules: int, table: int, moves_address: int) -> None:
    moves = record_at(Moves, moves_address)
    for index in range(moves.count):
        moves.ratings[moves.count + index] = moves.ratings[index]
    _ask(overruler, rules, table, moves_address)
    for index in range(moves.count):
        own = moves.ratings[moves.count + index]
        moves.ratings[index] = own + _RULE_WEIGHT * moves.ratings[index]


def _odds(gap: float, reach: float, mixes: bool) -> float:
    return 0.0 if gap > reach else math.exp(-gap) if mixes else 1.0


def _draw(moves: Moves, bits: int, reach: float, mixes: bool) -> tuple[int, float]:
    """A move, and the chance that it had."""
    best, total = _highest(moves), 0.0
    for index in range(moves.count):
        total += _odds(best - moves.ratings[index], reach, mixes)
    left, chosen, odds = fraction(bits) * total, 0, 0.0
    for index in range(moves.count):
        if left >= 0 and best - moves.ratings[index] <= reach:
            chosen, odds = index, _odds(best - moves.ratings[index], reach, mixes)
            left -= odds
    return chosen, odds / total


def _record(
    trajectory: Trajectory,
    table: BaseTable,
    moves: Moves,
    chosen: int,
    chance: float,
    outlook: float,
) -> None:
    trajectory.has_chosen_at_once |= awaits_reveal(table)
    if not trajectory.overflows:
        decision = decision_at(trajectory, trajectory.decisions.count)
        decision.deal_key, decision.seat = table.chance_key, table.seat
        decision.position, decision.moves = (
            trajectory.options.count - moves.count - FIRST_MOVE,
            moves.count,
        )
        decision.chosen, decision.move = chosen, moves.packed[chosen]
        decision.chance, decision.forecast = chance, outlook
        trajectory.decisions.count += 1


def make_chooser(
    game: Game, kinds: int, look_around: Look, look_further: Look, look_at_move: Look
) -> Entry:
    """Moves of a kind past the first `kinds` share the last one's weights."""
    Rules, Table, View, Move = game.rules, game.table, game.view, game.move
    card_moves = (*map(int, game.card_moves), -1)

    def choose(rules_address: int, table_address: int, moves_address: int, who: int) -> int:
        rules, table = constant_at(Rules, rules_address), readable_at(Table, table_address)
        moves, player = record_at(Moves, moves_address), readable_at(PlayerRecord, who)
        learner = readable_at(Learner, player.workspace)
        weights, scales = learner.weights, learner.scales
        trajectory, records = record_at(Trajectory, learner.trajectory), learner.trajectory != 0
        slips = (
            _chance_of_a_slip(learner, table, rules.players)
            if rarely(learner.odd_games > 0)
            else 0.0
        )
        records &= moves.count <= MOST_OPTIONS and slips == 0
        view, inputs, best = View(rules, table, table.seat), uncleared(MAX_INPUTS), 0.0
        if learner.base:
            best = moves.ratings[_ask(learner.base, rules_address, table_address, moves_address)]

        count = look_around(view, Move(rules, table, 0), inputs, scales)
        position = position_units(weights, inputs, count)
        context, outlook = through(position, weights, TO_MOVES), 0.0
        if records:
            record_option(trajectory, inputs, count, 0, NO_SUBJECT, 0.0)
            count = look_further(view, Move(rules, table, 0), inputs, scales)
            outlook = forecast(weights, critic_units(weights, position, inputs, count))
            record_option(trajectory, inputs, count, 0, NO_SUBJECT, 0.0)
        top, leaders = LOWEST, 0
        for index in range(moves.count):
            move, prior = Move(rules, table, moves.packed[index]), 0.0
            count, kind = look_at_move(view, move, inputs, scales), min(move.kind, kinds - 1)
            if learner.base:
                count, prior = _add_base(inputs, count, moves.ratings[index], best)
            units = move_units(weights, context, kind, inputs, count)
            moves.ratings[index] = prior + dot(units, readout_for(weights, kind))
            top, leaders = weigh(index, moves.ratings[index], top, leaders)
            if records:
                uses_card = 0 < move.card < CARD_ROWS and move.kind in card_moves
                subject = FIRST_CARD + move.card if uses_card else move.kind
                record_option(trajectory, inputs, count, kind, subject, prior)

        if learner.overruler:
            _overrule(learner.overruler, rules_address, table_address, moves_address)
        bits = choice_bits(table)
        if 0 < learner.patience < max(table.turns, table.moves_this_turn):
            chosen, chance = _draw(moves, bits, math.inf, True)
        elif learner.reach:
            chosen, chance = _draw(moves, bits, learner.reach, learner.mixes)
        elif rarely(learner.overruler != 0 or moves.count > SET_ROOM):
            chosen, chance = one_rated(moves, _highest(moves), bits), 1.0
        else:
            chosen, chance = one_of(table, leaders), 1.0
        if records:
            _record(trajectory, table, moves, chosen, chance, outlook)
        return with_mistakes(chosen, moves.count, bits, slips or player.mistakes)

    return choose
