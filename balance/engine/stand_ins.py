"""Players written in Python, which watch a game's choices or make them in others' stead."""

from collections.abc import Callable, Sequence
from functools import partial

from balance.engine.asking import PlayerRecord
from balance.engine.function_pointers import FunctionPointer
from balance.engine.simulator import Player
from balance.kit.core.primitives import address_of, call

Choose = Callable[[int, int, int], int]
"""Given the addresses of the rules, the table and the moves, returns the place of a move."""
Ask = Callable[[], int]


def python_player(choose: Choose) -> Player:
    def entry(rules_at: int, table_at: int, moves_at: int, _who: int) -> int:
        return choose(rules_at, table_at, moves_at)

    record, pointer = PlayerRecord(), FunctionPointer(entry, "", compiled=False)
    record.choose = pointer.address
    return Player(record, [pointer])


def stand_ins(
    lineup: Sequence[Player], stand_in: Callable[[int, Ask, int, int, int], int]
) -> list[Player]:
    """`stand_in` is given a place in the line-up, a way to ask its player, and the addresses."""

    def choose(place: int, rules_at: int, table_at: int, moves_at: int) -> int:
        real = lineup[place].record
        ask = partial(call, real.choose, rules_at, table_at, moves_at, address_of(real))
        return stand_in(place, ask, rules_at, table_at, moves_at)

    made = (python_player(partial(choose, place)) for place in range(len(lineup)))
    return [
        Player(own.record, own.keep, pulse=real.pulse, looks_ahead=real.looks_ahead)
        for own, real in zip(made, lineup, strict=True)
    ]
