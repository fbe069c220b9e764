"""Small sets, counted piles and tableaus, against Python's own sets and lists."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit.pointers import BOTH_PATHS, run

from balance import kit
from balance.kit.core.primitives import NativeError, record_at

KINDS = 4
CARDS = st.integers(1, 9)
MEMBERS = st.sets(st.integers(0, 62))


class Plot(kit.Record):
    crop = kit.field(int)
    seeds = kit.pile(3)


class Box(kit.Record):
    one = kit.field(kit.SmallSet)
    other = kit.field(kit.SmallSet)
    sets = kit.row(kit.SmallSet, 9)
    numbers = kit.row(int, 6)
    found = kit.row(kit.listing(63), 2)
    hand = kit.pile(40)
    few = kit.pile(5)
    some = kit.pile(16)
    value = kit.by_card(int)
    heap = kit.counted_pile(100)
    farm = kit.tableau(Plot, 30, KINDS)
    pair = kit.row(Plot, 2)


def on_sets(address, number, _first, _second):
    box = record_at(Box, address)
    one, other, sets = box.one, box.other, box.sets
    sets[0], sets[1], sets[2] = one | other, one & other, one - other
    sets[3], sets[4], sets[5] = one.plus(number), one.without(number), one.closed_up(number)
    sets[6], sets[7], sets[8] = one.below(number), one.above(number), one.only_first()
    box.numbers[0], box.numbers[1], box.numbers[2] = len(one), one.first(), number in one
    for member in one:
        box.found[0].add(member)
    return 0


@BOTH_PATHS
@given(one=MEMBERS, other=MEMBERS, number=st.integers(0, 62))
def test_a_small_set_is_a_set(compiled, one, other, number):
    box = Box()
    box.one, box.other = (kit.SmallSet(sum(1 << m for m in each)) for each in (one, other))
    run(on_sets, compiled, box, number)
    assert [set(each) for each in box.sets] == [
        *(one | other, one & other, one - other, one | {number}, one - {number}),
        {member - (member > number) for member in one - {number}},
        {member for member in one if member < number},
        {member for member in one if member > number},
        set(sorted(one)[:1]),
    ]
    assert box.numbers[:3] == [len(one), min(one, default=-1), number in one]
    assert list(box.found[0]) == sorted(one)


@BOTH_PATHS
@pytest.mark.parametrize("number", [-1, 63, 64])
def test_a_small_set_refuses_what_it_cannot_hold(compiled, number):
    with pytest.raises(NativeError):
        run(on_sets, compiled, Box(), number)


def on_hand(address, wanted, _first, _second):
    box = record_at(Box, address)
    hand, value = box.hand, box.value
    box.numbers[0], box.numbers[1] = hand.total(value), hand.count_with(value, wanted)
    box.numbers[2], box.one = hand.count_up_to(value, wanted), hand.kinds(value)
    for card in hand.different():
        box.found[0].add(card)
    return 0


@BOTH_PATHS
@given(
    cards=st.lists(CARDS, max_size=40),
    values=st.lists(st.integers(0, 3), min_size=10, max_size=10),
    wanted=st.integers(0, 3),
)
def test_a_pile_answers_for_its_cards_values(compiled, cards, values, wanted):
    box, held = Box(), [values[card] for card in cards]
    for card, value in enumerate(values):
        box.value[card] = value
    for card in [*cards, 9][:40]:
        box.hand.add(card)
    while len(box.hand) > len(cards):
        box.hand.pop()
    run(on_hand, compiled, box, wanted)
    assert box.numbers[:3] == [sum(held), held.count(wanted), sum(v <= wanted for v in held)]
    assert set(box.one) == set(held) and list(box.found[0]) == list(dict.fromkeys(cards))


ADD, UNDER, POP, PULL, REMOVE, CLEAR = range(6)


def on_short_piles(address, _first, _second, _third):
    box = record_at(Box, address)
    for card in box.few.different():
        box.found[0].add(card)
    for card in box.some.different():
        box.found[1].add(card)
    return 0


@BOTH_PATHS
@given(cards=st.lists(CARDS, max_size=16), taken=st.integers(0, 3))
def test_second_copies_and_cards_taken_off_are_not_different(compiled, cards, taken):
    box = Box()
    for held, room in ((box.few, 5), (box.some, 16)):
        for card in cards[:room]:
            held.add(card)
        for _ in range(min(taken, len(held))):
            held.pop()
    run(on_short_piles, compiled, box, 0)
    for held, found in zip((list(box.few), list(box.some)), box.found, strict=True):
        assert list(found) == list(dict.fromkeys(held))


def on_heap(address, operation, card, _second):
    heap = record_at(Box, address).heap
    if operation == ADD:
        heap.add(card)
    elif operation == UNDER:
        heap.add_under(card)
    elif operation == CLEAR:
        heap.clear()
    elif operation == POP and len(heap):
        heap.pop()
    elif operation == PULL and heap.count(card):
        heap.pull(card)
    elif operation == REMOVE and heap.count(card):
        heap.remove(card)
    return heap.count(card)


@BOTH_PATHS
@given(steps=st.lists(st.tuples(st.sampled_from([ADD, ADD, *range(6)]), CARDS), max_size=40))
def test_a_counted_pile_keeps_its_counts(compiled, steps):
    box = Box()
    for operation, card in steps:
        assert run(on_heap, compiled, box, operation, card) == list(box.heap).count(card)
    assert all(box.heap.count(card) == list(box.heap).count(card) for card in range(10))


def test_a_counted_pile_cannot_be_changed_behind_its_counts():
    box = Box()
    box.heap.add(1)
    with pytest.raises(TypeError, match="only by add"):
        box.heap[0] = 2


def on_farm(address, operation, position, kind):
    farm = record_at(Box, address).farm
    if operation == ADD:
        farm.add(kind).crop += position
    elif operation == REMOVE:
        farm.remove(position)
    else:
        farm.change_kind(position, kind)
    return len(farm)


@BOTH_PATHS
@given(
    steps=st.lists(
        st.tuples(st.sampled_from([ADD, ADD, REMOVE, PULL]), CARDS, st.integers(0, KINDS - 1)),
        max_size=30,
    )
)
def test_a_tableau_knows_where_each_kind_is(compiled, steps):
    box, plots = Box(), []
    for operation, number, kind in steps:
        if operation == ADD:
            plots.append([number, kind])
        elif not plots:
            continue
        elif operation == REMOVE:
            del plots[(number := number % len(plots))]
        else:
            plots[(number := number % len(plots))][1] = kind
        assert run(on_farm, compiled, box, operation, number, kind) == len(plots)
    assert [box.farm[at].crop for at in range(len(plots))] == [crop for crop, _ in plots]
    for kind in range(KINDS):
        assert list(box.farm.of_kind(kind)) == [at for at, p in enumerate(plots) if p[1] == kind]
    with pytest.raises(NativeError):
        run(on_farm, compiled, box, REMOVE, len(plots))


def on_pair(address, swaps, _first, _second):
    pair = record_at(Box, address).pair
    if swaps:
        kit.swap(pair[0], pair[1])
    else:
        kit.assign(pair[0], pair[1])
    return 0


@BOTH_PATHS
@pytest.mark.parametrize(("swaps", "second"), [(True, (1, [])), (False, (2, [7]))])
def test_records_are_swapped_and_assigned_whole(compiled, swaps, second):
    box = Box()
    box.pair[0].crop, box.pair[1].crop = 1, 2
    box.pair[1].seeds.add(7)
    run(on_pair, compiled, box, swaps)
    assert [(plot.crop, list(plot.seeds)) for plot in box.pair] == [(2, [7]), second]
