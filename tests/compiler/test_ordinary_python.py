"""Python that a designer would write compiles, and gives what it gives uncompiled."""

import textwrap
from enum import IntEnum

import pytest

from balance import kit
from balance.engine.function_pointers import FunctionPointer
from balance.kit.core.primitives import address_of, call, record_at
from balance.sources import Bundle, SourceFile


class Suit(IntEnum):
    CLUBS = 0
    HEARTS = 1


class Box(kit.Record):
    points = kit.row(int, 4)
    shares = kit.row(float, 3)
    hands = kit.row(kit.pile(8), 3)
    calls = kit.field(int)


COSTS = [3, 1, 4, 1]
MIXED = [0, 0.5, 2]
MIXED_TUPLE = (1, 2.5, 4)
PAIR = (3, 0.5)
STEPS = [(0, 1), (2, 3), (4, 5)]
NEIGHBOURS = [[1, 2], [0], [], [0, 1, 2]]
PAYS = {1: 10, 2: 30, 5: 70}
BY_SUIT = {Suit.CLUBS: (1, 2), Suit.HEARTS: (3, 4)}
NESTED = {0: {1: 5, 2: 6}, 1: {1: 7, 2: 8}}
SQUARES = {}
for _number in range(4):
    SQUARES[_number] = _number * _number


def _counted(box, value):
    box.calls += 1
    return value


def _dearest(costs):
    return max(costs)


def reductions(box, n):
    hand = box.hands[0]
    return (
        sum(box.points)
        + 3 * max(box.points)
        + 5 * min(hand)
        + 7 * any(box.points)
        + 11 * all(box.points)
        + 13 * sum(card * n for card in hand if card != n)
        + 17 * any(card == n for other in box.hands for card in other)
        + 19 * all(len(other) > n for other in box.hands)
        + 23 * max(sum(card for card in other if card > n) for other in box.hands)
        + 29 * min((card for card in hand if card > 5 * n), default=-1)
        + 31 * max(range(4), key=lambda n: box.points[n] % 4)
        + 37 * sum([card > n for card in hand], 100)
        + 41 * max((card % 3, card) for card in hand)[1]
        + 43 * min(n, 2, key=lambda each: -each)
        + int(1e15 * sum(share * n for share in box.shares))
    )


def laziness(box, n):
    lazy = any(_counted(box, card > n) for card in box.hands[0])
    eager = any([_counted(box, card > n) for card in box.hands[0]])  # noqa: C419
    return 100 * box.calls + lazy + eager


def constants(_box, n):
    count, share = PAIR
    total = COSTS[n] + COSTS[-1] + len(COSTS) + (n in COSTS) + _dearest(COSTS) + SQUARES[n]
    total += (
        sum(x * y for x, y in STEPS) + STEPS[n % 3][1] + sum(NEIGHBOURS[n]) + len(NEIGHBOURS[n])
    )
    total += PAYS.get(n, -1) + PAYS[5] + (n in PAYS) + sum(PAYS) + sum(PAYS.values()) + len(PAYS)
    for number, pays in PAYS.items():
        total += number * pays
    total += BY_SUIT[n % 2][1] + BY_SUIT[Suit.HEARTS][0] + NESTED[n % 2][2] + len(range(count))
    return int(100 * (total + share + MIXED[n % 3]))


def mixed_tuple(_box, n):
    return int(2 * MIXED_TUPLE[n % 3])


def naming(box, n):
    box.hands[1].add(card := _counted(box, n + 1))
    box.points[0] = (double := 2 * card) + box.hands[1][1]
    box.calls = (last := _counted(box, double))
    return box.points[0] + 10 * double + 100 * box.calls + 1000 * last


def _entry(function):
    def enter(address, n, _third, _fourth):
        return function(record_at(Box, address), n)

    return enter


def _box():
    box = Box()
    for place, points in enumerate((4, 0, 7, -2)):
        box.points[place] = points
    for place, share in enumerate((0.1, 0.2, 0.3)):
        box.shares[place] = share
    for place, cards in enumerate(((2, 9, 1, 6), (3,), (8, 8))):
        for card in cards:
            box.hands[place].add(card)
    return box


@pytest.mark.parametrize("function", [reductions, laziness, constants, mixed_tuple, naming])
def test_it_compiles_and_agrees_with_plain_python(function):
    pointer = FunctionPointer(_entry(function), "", compiled=True)
    assert pointer.compiled, pointer.refusal
    for n in range(4):
        box = _box()
        assert call(pointer.address, address_of(box), n, 0, 0) == function(_box(), n)


def pointer_of(top, body):
    text = f"{textwrap.dedent(top)}\ndef enter(n, _b, _c, _d):\n    {body}\n"
    return FunctionPointer(
        Bundle((SourceFile("mine", "mine.py", text),)).load().enter, "", compiled=True
    )


def test_an_edited_constant_is_compiled_again():
    for costs in ([1, 2], [1, 3]):
        pointer = pointer_of(f"COSTS = {costs}", "return COSTS[n]")
        assert pointer.compiled
        assert call(pointer.address, 1, 0, 0, 0) == costs[1]


@pytest.mark.parametrize(
    "change",
    [
        "COSTS[0][1] = 5",
        "COSTS.append([1, 2])",
        "own = COSTS[0]; own[0] = 2",
        "fill(COSTS[0])",
        "[own.pop() for own in COSTS]",
        "return COSTS",
    ],
)
def test_a_list_that_any_function_may_change_is_no_constant(change):
    top = f"COSTS = [[1, 2]]\ndef fill(costs):\n    costs[0] = 9\ndef prepare():\n    {change}"
    assert "COSTS is not a constant" in pointer_of(top, "return COSTS[0][n]").refusal


@pytest.mark.parametrize(
    ("top", "body", "advice"),
    [
        ("KINDS = {1, 2}\nclass A: pass", "return A().x", "Make it a kit.Record"),
        ("KINDS = frozenset({1, 2})", "return n in KINDS", "KINDS is a set. Make it a tuple"),
        ("KINDS = (1, 'a')", "return KINDS[n]", "Make one tuple for each kind"),
        ("from balance import kit", "return next(reversed(kit.scratch(3)))", "- 1, -1, -1)"),
        ("from balance import kit", "return kit.scratch(3)[1:][0]", "Loop over range"),
        ("", "return next(x for x in range(n))", "only inside sum, any, all, min or max"),
        ("", "x = (1, 2) if n else 3; return len(x)", "different kinds of value"),
        ("import itertools", "return len(itertools.count(n))", "count is not compiled"),
        ("", "return enter(n - 1, 0, 0, 0) if n else 0", "Use a while loop"),
        ("", "return len({x: 1 for x in [[n]]})", "kit.scratch"),
    ],
)
def test_a_refusal_names_the_line_and_says_what_to_write(top, body, advice):
    refusal = pointer_of(top, body).refusal
    line = top.count("\n") + 3
    assert refusal.startswith(f"mine.py, line {line}: ")
    assert advice in refusal
    assert not any(word in refusal for word in ("int64", "UniTuple", "reflected", "Numba"))
