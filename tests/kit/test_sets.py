"""Sets of bits, and the piles and moves that use them, against lists: plain and compiled."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit.pointers import BOTH_PATHS, run

from balance.kit.core.bitsets import bit_count, each_bit, lowest_bit, nth_bit
from balance.kit.core.primitives import NativeError, record_at
from balance.kit.core.records import Record, field, pile
from balance.kit.state import MAX_MOVES, Moves, pack

LOWEST, SIZE, NTH, MEMBERS, ADD_EACH, ADD_CARDS, INDEX, COUNT, FIRSTS, TAKE = range(10)
KIND, CARD, AMOUNT = 3, 900, 65_535
ROOMS = {"short": 5, "middling": 15, "long": 70}
SETS = st.sets(st.integers(0, 62)).map(sorted)


class Box(Record):
    room = field(int)
    short = pile(5)
    middling = pile(15)
    moves = field(Moves)
    long = pile(70)


def on_pile(box, cards, operation, number):
    if operation == ADD_CARDS:
        box.moves.add_cards(cards, KIND)
        return 0
    if operation == INDEX:
        return cards.index(number)
    if operation == COUNT:
        return cards.count(number)
    return cards.first_copies() if operation == FIRSTS else cards.take(number)


def operate(address, operation, first, second):
    box, answer = record_at(Box, address), 0
    if operation == LOWEST:
        answer = lowest_bit(first)
    elif operation == SIZE:
        answer = bit_count(first)
    elif operation == NTH:
        answer = nth_bit(first, second)
    elif operation == MEMBERS:
        for member in each_bit(first):
            box.long.add(member)
    elif operation == ADD_EACH:
        box.moves.add_each(first, KIND, CARD, AMOUNT)
    elif box.room == 5:
        answer = on_pile(box, box.short, operation, first)
    else:
        answer = on_pile(box, box.middling if box.room == 15 else box.long, operation, first)
    return answer


do = partial(run, operate)


def as_bits(members):
    return sum(1 << member for member in members)


def offered(box):
    return [box.moves.packed[index] for index in range(box.moves.count)]


@BOTH_PATHS
@given(members=SETS)
def test_a_set_acts_like_a_sorted_list(compiled, members):
    box, bits = Box(), as_bits(members)
    assert do(compiled, box, LOWEST, bits) == [*members, 64][0]
    assert do(compiled, box, SIZE, bits) == len(members)
    assert [do(compiled, box, NTH, bits, nth) for nth in range(len(members))] == members
    do(compiled, box, MEMBERS, bits)
    assert list(box.long) == members


@BOTH_PATHS
@given(first=SETS, second=SETS)
def test_a_move_for_each_place(compiled, first, second):
    box = Box()
    for members in (first, second):
        do(compiled, box, ADD_EACH, as_bits(members))
    assert offered(box) == [pack(KIND, CARD, place + 1, AMOUNT) for place in first + second]


@BOTH_PATHS
def test_moves_are_never_written_past_their_room(compiled):
    box = Box()
    box.moves.count = MAX_MOVES - 1
    with pytest.raises(NativeError):
        do(compiled, box, ADD_EACH, 0b11)


@BOTH_PATHS
@pytest.mark.parametrize("name", ROOMS)
@given(data=st.data())
def test_a_pile_of_any_room_acts_like_a_list(compiled, name, data):
    box, size = Box(), data.draw(st.integers(0, min(ROOMS[name], 63)))
    cards, box.room = getattr(box, name), ROOMS[name]
    # Cards that have been taken off still lie in the pile's room, and must not count.
    for card in data.draw(st.lists(st.integers(1, 9), min_size=box.room, max_size=box.room)):
        cards.add(card)
    while len(cards) > size:
        cards.pop()
    held = list(cards)
    for card in (*range(10), (1 << 16) + 1):
        assert do(compiled, box, INDEX, card) == (held.index(card) if card in held else -1)
        assert do(compiled, box, COUNT, card) == held.count(card)
    assert do(compiled, box, FIRSTS) == as_bits({held.index(card) for card in held})
    do(compiled, box, ADD_CARDS)
    assert offered(box) == [pack(KIND, card, 0, 0) for card in dict.fromkeys(held)]
    if held:
        position = data.draw(st.integers(0, size - 1))
        assert (do(compiled, box, TAKE, position), list(cards)) == (held.pop(position), held)


@BOTH_PATHS
def test_first_copies_refuses_a_pile_that_no_set_can_describe(compiled):
    box = Box()
    for _ in range(64):
        box.long.add(1)
    with pytest.raises(NativeError):
        do(compiled, box, FIRSTS)
