"""Tries every way that a game can go on, where nothing in it is left to chance.

Each seat is taken to do what is best for itself. A simulation follows the line in hand, and goes on
until the game ends or comes to a position that is already solved.
"""

import math
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.asking import PlayerRecord, awaits_reveal
from balance.engine.trail import AnyPile, Trail, given_answer
from balance.kit.core.primitives import address_of, assign, ints_at, mix, record_at
from balance.kit.core.records import Record, field, row
from balance.kit.core.shapes import Wide
from balance.kit.declared.layout import every_part
from balance.kit.game import Game
from balance.kit.state import MAX_SEATS, BaseTable, End, Moves
from balance.players.search.simulation import (
    Simulation,
    branch,
    has_met_chance,
    is_on_the_way,
    place_of,
    simulate,
)

_MAX_DEPTH, _FIRST_STEP = 512, -1
_NO_PART_OF_A_POSITION = {
    *("chance_key", "choice_key", "log", "_memories", "_journal", "_match", "_trail"),
    *("_history", "_remembered", "dealt", "_handfuls"),
}


class Ending(IntEnum):
    """Of a simulation."""

    PLAYED_OUT = 0
    ALREADY_SOLVED = 1
    UNSOLVABLE = 2


class Stakes(Record):
    of_seat = row(float, MAX_SEATS)


class Solved(Record):
    key = attempt = field(Wide)
    stakes = field(Stakes)


SOLVED_SIZE = Solved._size


class Fork(Record):
    """A question on the line in hand."""

    key = field(Wide)
    seat = moves = tried = field(int)
    best = field(Stakes)


class Solver(Record):
    """Fields that name things hold addresses."""

    simulation = chooser = field(Wide)
    most = field(float)
    """The best that a seat can get."""
    trail = field(Trail)
    words = word_count = piles = pile_count = field(Wide)
    """What makes a position: pairs of an offset and a mask, and the offsets of piles."""
    solved = solved_room = attempt = field(Wide)
    first_move = field(Wide)
    depth = length = ending = field(int)
    stakes = field(Stakes)
    line = row(Fork, _MAX_DEPTH)


@cache
def parts_of_a_position(game: Game) -> tuple[NDArray[Any], NDArray[Any]]:
    """For `Solver.words` and `Solver.piles`."""
    masks, piles = np.zeros(game.table._size // 8 + 1, np.int64), []
    for part in every_part(game.table):
        for place in () if part.steps[0] in _NO_PART_OF_A_POSITION else part.places():
            if part.is_pile:
                piles.append(part.offset_of(place))
            else:
                masks.view(np.int8)[part.offset_of(place) :][: part.shape.size] = -1
    used = np.flatnonzero(masks)
    return np.column_stack([8 * used, masks[used]]).ravel(), np.array(piles, np.int64)


def _key(solver: Solver) -> int:
    """Of the table as the step began and of the answers since, which settle its variables too."""
    start, key = solver.trail.start, 0
    if record_at(BaseTable, start).turns != _FIRST_STEP:
        words = ints_at(solver.words, 2 * solver.word_count)
        for word in range(solver.word_count):
            key = mix(key ^ ints_at(start + words[2 * word], 1)[0] & words[2 * word + 1], 0)
        for offset in ints_at(solver.piles, solver.pile_count):
            for card in record_at(AnyPile, start + offset).cards:
                key = mix(key ^ card, 1)
            key = mix(key, 2)
    for question in range(solver.trail.count):
        key = mix(key ^ solver.trail.answers[question], 3)
    return key


def _place_for(solver: Solver, key: int) -> Solved:
    return record_at(Solved, solver.solved + SOLVED_SIZE * (key % solver.solved_room))


def _stop(solver: Solver, table: BaseTable, ending: int) -> int:
    solver.ending, table.end = ending, End.CAPPED
    return 0


def follow(_rules: int, table_address: int, moves_address: int, who: int) -> int:
    """Chooses for every seat."""
    solver = record_at(Solver, record_at(PlayerRecord, who).workspace)
    table, moves = record_at(BaseTable, table_address), record_at(Moves, moves_address)
    simulation = record_at(Simulation, solver.simulation)
    if is_on_the_way(simulation, table):
        return place_of(given_answer(table), moves)
    if not simulation.has_branched:
        branch(simulation, table, 0)
        table._trail, solver.trail.count = address_of(solver.trail), 0
        record_at(BaseTable, solver.trail.start).turns, solver.depth = _FIRST_STEP, 0
        if has_met_chance(table) or awaits_reveal(table):
            return _stop(solver, table, Ending.UNSOLVABLE)
        return place_of(solver.first_move, moves)
    if solver.depth == solver.length:
        if has_met_chance(table) or awaits_reveal(table) or solver.length == _MAX_DEPTH:
            return _stop(solver, table, Ending.UNSOLVABLE)
        key = _key(solver)
        known = _place_for(solver, key)
        if known.key == key and known.attempt == solver.attempt:
            assign(solver.stakes, known.stakes)
            return _stop(solver, table, Ending.ALREADY_SOLVED)
        fork = solver.line[solver.length]
        fork.key, fork.seat, fork.moves, fork.tried = key, table.seat, moves.count, 0
        solver.length += 1
    solver.depth += 1
    return solver.line[solver.depth - 1].tried


def _back_up(solver: Solver) -> None:
    """To the last fork that has a move worth trying."""
    while solver.length:
        fork = solver.line[solver.length - 1]
        if not fork.tried or solver.stakes.of_seat[fork.seat] > fork.best.of_seat[fork.seat]:
            assign(fork.best, solver.stakes)
        fork.tried += 1
        if fork.tried < fork.moves and fork.best.of_seat[fork.seat] < solver.most:
            return
        known = _place_for(solver, fork.key)
        known.key, known.attempt = fork.key, solver.attempt
        assign(known.stakes, fork.best)
        assign(solver.stakes, fork.best)
        solver.length -= 1


def worth_of(solver: Solver, true_table: int, move: int, last_simulation: int) -> float:
    """To the mover, with best play after it. NaN if that cannot be worked out by then."""
    simulation = record_at(Simulation, solver.simulation)
    solver.first_move, solver.length = move, 0
    while simulation.count < last_simulation and not simulation.match.stop:
        solver.ending = Ending.PLAYED_OUT
        simulate(simulation, true_table, solver.chooser)
        if solver.ending == Ending.PLAYED_OUT:
            if has_met_chance(record_at(BaseTable, simulation.match.table)):
                break
            for seat in range(MAX_SEATS):
                solver.stakes.of_seat[seat] = simulation.match.stakes[seat]
        elif solver.ending == Ending.UNSOLVABLE:
            break
        _back_up(solver)
        if not solver.length:
            return solver.stakes.of_seat[record_at(BaseTable, true_table).seat]
    return math.nan
