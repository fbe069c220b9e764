"""Positions from a few games, in which to try out what a view offers."""

import contextlib
import csv
import ctypes
import io
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from balance.engine.choosers import with_mistakes
from balance.engine.simulator import Player
from balance.engine.stand_ins import python_player
from balance.engine.stepping import listed_in
from balance.errors import BalanceError
from balance.kit.chance import choice_bits
from balance.kit.core.primitives import address_of, call, record_at
from balance.kit.state import (
    AMOUNT_SHIFT,
    CARD_SHIFT,
    KIND_MASK,
    PART_MASK,
    TARGET_SHIFT,
    End,
    Moves,
)
from balance.runs.cell_spec import LoadedCell
from balance.training.failures import play_deals

GAMES_A_CELL, PASSES = 16, 3
_POSITIONS, _OF_EACH_KIND, _MOVES_OF_A_KIND = 80, 24, 3
_LONGEST_GAME, _BLANK = 1500, 1
_SLIPS = 0.1
"""The share of moves made at random, so that it meets those that the base never makes."""


class Sight(NamedTuple):
    view: Any
    moves: list[Any]


@dataclass
class Sample:
    sight: Sight
    shifted: Sight | None = None
    """The same position with every card's number one higher, which shows what is a card."""


class _Choice(NamedTuple):
    kinds: tuple[int, ...]
    """Of each move."""
    chosen: int


Choose = Callable[[int, int, int, Moves], int]
"""Given the number of the choice, the addresses of the rules and the table, and the moves."""


def _play(cell: LoadedCell, games: int, choose: Choose) -> None:
    made = Counter[int]()

    def stand_in(rules: int, table_address: int, moves: int) -> int:
        table = record_at(cell.game.table, table_address)
        chosen = choose(made.total(), rules, table_address, record_at(Moves, moves))
        made[table.chance_key] += 1
        if made[table.chance_key] >= _LONGEST_GAME:
            table.end = End.CAPPED
        return chosen

    def lineup(_compiled: bool) -> list[Player]:
        made.clear()
        return [player] * cell.players

    player = replace(python_player(stand_in), looks_ahead=cell.lineup[0].looks_ahead)
    play_deals(cell, range(games), cell.rules, lineup)


def _choices(cell: LoadedCell, games: int) -> list[_Choice]:
    base, found = cell.lineup[0].record, []

    def choose(_number: int, rules: int, table: int, moves: Moves) -> int:
        chosen = call(base.choose, rules, table, address_of(moves), address_of(base))
        bits = choice_bits(record_at(cell.game.table, table))
        chosen = with_mistakes(chosen, moves.count, bits, _SLIPS)
        found.append(_Choice(tuple(move & KIND_MASK for move in listed_in(moves)), chosen))
        return chosen

    _play(cell, games, choose)
    return found


def _alike(moves: tuple[int, ...], kinds: tuple[int, ...]) -> list[int]:
    """The places of the moves that were offered before, without any that name a blank card."""
    places, wanted = [*range(len(moves))], Counter(kinds)
    for shift in (CARD_SHIFT, AMOUNT_SHIFT, TARGET_SHIFT):
        too_many = Counter(moves[at] & KIND_MASK for at in places) - wanted
        blank = {at for at in places if moves[at] >> shift & PART_MASK == _BLANK}
        places = [at for at in places if not (at in blank and too_many[moves[at] & KIND_MASK])]
    if len(places) != len(kinds):
        raise ValueError("the same moves led to another position")
    return places


def _picked(choices: list[_Choice], wanted: int, chance: random.Random) -> set[int]:
    """Some at random, and more wherever a kind of move would be scarce."""
    met, picked = Counter[int](), set[int]()
    for number in chance.sample(range(len(choices)), len(choices)):
        kinds = {*choices[number].kinds}
        if len(picked) < wanted or any(met[k] < _OF_EACH_KIND * wanted / _POSITIONS for k in kinds):
            picked.add(number)
            met.update(kinds)
    return picked


def _sights(cell: LoadedCell, games: int, choices: list[_Choice], picked: set[int]) -> list[Sight]:
    game, found = cell.game, []

    def choose(number: int, rules_address: int, table_address: int, moves: Moves) -> int:
        places = _alike(listed_in(moves), choices[number].kinds)
        if number in picked:
            rules = next(each for each in cell.rules if address_of(each) == rules_address)
            ctypes.memmove(address_of(table := game.table()), table_address, game.table._size)
            met, kept = Counter[int](), []
            for index in random.Random(number).sample(places, len(places)):
                move = game.move(rules, table, moves.packed[index])
                met[move.kind] += 1
                kept += [move] if met[move.kind] <= _MOVES_OF_A_KIND else []
            found.append(Sight(game.view(rules, table, table.seat), kept))
        return places[choices[number].chosen]

    _play(cell, games, choose)
    return found


def _with_blank_first_card(cell: LoadedCell) -> LoadedCell:
    (sheet, text), *others = cell.cell_spec.sheets
    rows = list(csv.DictReader(io.StringIO(text)))
    writer = csv.DictWriter(file := io.StringIO(), rows[0])
    writer.writeheader()
    # Cards are numbered in the order of their names, and no name comes before "!".
    writer.writerows([rows[0] | {"name": "!", "copies": 0}, *rows])
    sheets = (sheet, file.getvalue()), *others
    return LoadedCell(replace(cell.cell_spec, sheets=sheets, digests=None))


def sample_positions(cells: Sequence[LoadedCell], games: int = GAMES_A_CELL) -> list[Sample]:
    """Each cell's games are played `PASSES` times. The same cells always give the same samples."""
    found, chance = [], random.Random(0)
    for given in cells:
        cell = LoadedCell(replace(given.cell_spec, seed=0))
        choices = _choices(cell, games)
        picked = _picked(choices, -(-_POSITIONS // len(cells)), chance)
        samples = [Sample(each) for each in _sights(cell, games, choices, picked)]
        # Rules may refuse such a card, or deal it all the same. Names then say what is a card.
        with contextlib.suppress(BalanceError, ValueError, IndexError):
            shifted = _sights(_with_blank_first_card(cell), games, choices, picked)
            samples = [Sample(a.sight, b) for a, b in zip(samples, shifted, strict=True)]
        found += samples
    return found
