"""Records, rows and piles behave alike in plain Python and compiled."""

from functools import partial

import pytest
from kit.pointers import run

from balance.engine.function_pointers import FunctionPointer
from balance.kit.core.primitives import (
    NativeError,
    address_of,
    constant_at,
    mix,
    readable_at,
    record_at,
    scratch,
    wipe,
)
from balance.kit.core.records import (
    Record,
    content,
    copy_of,
    field,
    frozen,
    listing,
    physical_cards,
    pile,
    row,
)
from balance.kit.core.rows import READ_ONLY
from balance.kit.core.shapes import CardSlot, Small, Wide
from balance.kit.state import by_card

ADD, POP, TAKE, REMOVE, PULL, ADD_UNDER, INDEX, COUNT, MOVE_ALL, READ, WRITE = range(11)
NUMBERS, SCRATCH, WIPE, DIVIDE, MIX = range(11, 16)


class Part(Record):
    flag = field(bool)
    slot = field(CardSlot)
    spare = pile(400)
    after = field(int)

    def raise_flag(self):
        self.flag = True


class Box(Record):
    small = field(Small)
    wide = field(Wide)
    share = field(float)
    cards = pile(4)
    notes = listing(4)
    grid = row(row(int, 3), 2)
    parts = row(Part, 2)
    tally = by_card(int)
    last = field(int)


def operate(address, operation, first, second):
    box = record_at(Box, address)
    cards, answer = box.cards, 0
    if operation == ADD:
        cards.add(first)
    elif operation == POP:
        answer = cards.pop()
    elif operation == TAKE:
        answer = cards.take(first)
    elif operation == REMOVE:
        cards.remove(first)
    elif operation == PULL:
        cards.pull(first)
    elif operation == ADD_UNDER:
        cards.add_under(first)
    elif operation == INDEX:
        answer = cards.index(first)
    elif operation == COUNT:
        answer = 10 * cards.count(first) + (first in cards)
    elif operation == MOVE_ALL:
        cards.move_all_to(box.parts[1].spare)
    elif operation == READ:
        answer = cards[first]
    elif operation == WRITE:
        box.grid[first][second] = 9
    elif operation == NUMBERS:
        box.small, box.wide, box.share = first, second, first / 4
        box.parts[1].raise_flag()
        answer = box.small * box.wide
    elif operation == SCRATCH:
        sums = scratch(3)
        sums[first] += 5
        answer = sums[0] + sums[1] + sums[2]
    elif operation == WIPE:
        wipe(box)
    elif operation == DIVIDE:
        answer = first // second * 100 + first % second
    elif operation == MIX:
        answer = mix(first, second)
    return answer


@pytest.fixture(params=[False, True], ids=["plain", "compiled"])
def do(request):
    return partial(run, operate, request.param)


def box_of(*cards):
    box = Box()
    for card in cards:
        box.cards.add(card)
    return box


@pytest.mark.parametrize(
    ("operation", "argument", "answer", "after"),
    [
        (ADD, 7, 0, [5, 6, 5, 7]),
        (POP, 0, 5, [5, 6]),
        (TAKE, 1, 6, [5, 5]),
        (REMOVE, 5, 0, [6, 5]),
        (PULL, 5, 0, [5, 6]),
        (ADD_UNDER, 7, 0, [7, 5, 6, 5]),
        (INDEX, 5, 0, [5, 6, 5]),
        (INDEX, 7, -1, [5, 6, 5]),
        (COUNT, 5, 21, [5, 6, 5]),
        (COUNT, 7, 0, [5, 6, 5]),
        (MOVE_ALL, 0, 0, []),
    ],
)
def test_piles(do, operation, argument, answer, after):
    box = box_of(5, 6, 5)
    assert (do(box, operation, argument), list(box.cards)) == (answer, after)
    assert list(box.parts[1].spare) == [5, 6, 5] * (operation == MOVE_ALL)


@pytest.mark.parametrize(
    ("cards", "step"),
    [
        ([1, 2, 3, 4], (ADD, 5)),
        ([], (POP,)),
        ([1], (READ, 1)),
        ([1], (READ, -1)),
        ([1], (REMOVE, 2)),
        ([1], (PULL, 2)),
        ([], (WRITE, 2, 0)),
        ([], (WRITE, 0, 3)),
        ([], (SCRATCH, 3)),
        ([], (DIVIDE, 1, 0)),
    ],
)
def test_a_bad_index_or_divisor_raises_and_changes_nothing(do, cards, step):
    box = box_of(*cards)
    before = content(box)
    with pytest.raises(NativeError):
        do(box, *step)
    assert content(box) == before


def test_numbers_and_nested_parts(do):
    box = Box()
    assert do(box, NUMBERS, -3, 2**40) == -3 * 2**40
    do(box, WRITE, 1, 2)
    assert (box.small, box.wide, box.share) == (-3, 2**40, -0.75)
    assert [part.flag for part in box.parts] == [False, True]
    assert [list(line) for line in box.grid] == [[0, 0, 0], [0, 0, 9]]


def test_arithmetic_is_pythons(do):
    assert do(Box(), DIVIDE, -7, 2) == -400 + 1
    # The first output of SplitMix64 from a state of 0.
    assert do(Box(), MIX, 0, 0) == 0xE220A8397B1DCDAF >> 1


def test_scratch_starts_at_zero_every_time(do):
    assert [do(Box(), SCRATCH, index) for index in (0, 0, 1)] == [5, 5, 5]


def test_wiping_clears_what_lies_before_between_and_after_large_piles(do):
    box = box_of(1)
    box.wide = 1
    for part in box.parts:
        part.flag, part.after = True, 1
        part.spare.add(1)
    do(box, WIPE)
    assert (box.wide, len(box.cards)) == (0, 0)
    assert [(part.flag, len(part.spare), part.after) for part in box.parts] == [(False, 0, 0)] * 2


def test_wiping_clears_a_row_by_card_beyond_the_sheet_too(do):
    box = Box()
    box.tally[0] = box.tally[1000] = box.last = 1
    do(box, WIPE)
    assert (box.tally[0], box.tally[1000], box.last) == (0, 0, 0)


def test_only_a_record_that_never_changes_is_read_as_a_constant():
    def stale(address, _first, _second, _third):
        return constant_at(Box, address).last

    assert "cannot be read as a constant" in FunctionPointer(stale, "", compiled=True).refusal
    with pytest.raises(TypeError, match="Box changes during play"):
        stale(address_of(Box()), 0, 0, 0)


def test_a_read_only_record_refuses_writes_on_both_paths():
    def tamper(address, _first, _second, _third):
        readable_at(Box, address).parts[0].spare.add(1)
        return 0

    box = Box()
    place = f"{__file__}, line {tamper.__code__.co_firstlineno + 1}"
    assert FunctionPointer(tamper, "", compiled=True).refusal == f"{place}: {READ_ONLY}"
    with pytest.raises(TypeError, match="may be read but not changed"):
        tamper(address_of(box), 0, 0, 0)
    with pytest.raises(TypeError, match="may be read but not changed"):
        frozen(box).small = 1


def test_a_misspelt_field_is_an_error():
    with pytest.raises(AttributeError, match="no field 'smal'"):
        Box().smal = 1


def test_a_copy_stands_alone():
    box = box_of(1, 2)
    twin = copy_of(box)
    box.cards.pop()
    assert list(twin.cards) == [1, 2]


def test_physical_cards_are_in_piles_and_slots_but_not_listings():
    box = box_of(1)
    box.notes.add(2)
    box.parts[0].slot = 3
    box.parts[1].spare.add(4)
    assert sorted(physical_cards(box)) == [1, 3, 4]
