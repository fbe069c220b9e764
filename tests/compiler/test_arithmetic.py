"""Compiled arithmetic gives Python's answer or stops."""

import itertools

import pytest

from balance.engine.function_pointers import FunctionPointer
from balance.kit.core.primitives import NativeError, call
from balance.sources import Bundle, SourceFile

EDGES = [
    0,
    1,
    -1,
    2,
    -3,
    7,
    62,
    63,
    64,
    70,
    2**31,
    2**32 + 1,
    2**62,
    2**62 + 511,
    2**63 - 1,
    -(2**63),
]
SMALL = range(1, 8)
EXPRESSIONS = [
    *("a + b", "a - b", "a * b", "a // b", "a % b", "-a", "abs(a)", "~a", "divmod(a, b)[0]"),
    *("a << b % 200", "a >> b", "(1 << b % 200) > 1000", "a << -(b % 2)", "(a > 0) << b % 200"),
    *("a ** (b % 70)", "pow(a, b % 70)", "a**3", "(a % 9) ** -(b % 3) > 0", "sum((a, b, a))"),
    *("(a * b) & -2", "(a * b) & b", "((a + b) & ~1) > 0", "(a * b >> 40) & 255", "a * b % 1000"),
    *("int(a * 1.5)", "round(a * 1.5)", "math.floor(a * 2.5)", "math.ceil(a * 2.5)"),
    *("math.sqrt(a) > 2", "math.log(a) > 1", "math.exp(a) > 5", "(a * 1.0) ** 0.5 > 2"),
    *("(a * 1.0) ** (b * 1.0) > 2", "math.exp(-math.inf * (a % 2 + 1)) == 0", "also_read(a, b)"),
    *("a == b * 1.0", "a * 1.0 > b", "a / b * 2**20", "a / 4096"),
    *("-(a > b)", "round(a % 999 / 200, b % 3) * 1000", "round(a % 999 * 5.0, -1 - b % 2)"),
]
HASHES = [
    "(a * 6364136223846793005 + b) & 0x7FFFFFFF",
    "(a * 0x9E3779B97F4A7C15 ^ b << 40) & 0xFFFF",
    "kit.wrapped(a * 0x9E3779B97F4A7C15 + b)",
    "kit.wrapped(kit.wrapped(a * b) >> 7 ^ -a << 60)",
    "kit.wrapped(a << b % 200)",
    "rolling(a, b)",
]
TOP = """
import math
from balance import kit

def also_read(a, b):
    product = a * b
    return (product & 1) + (product > 1000)

def rolling(a, b):
    code = a
    for _ in range(5):
        code = code * 1_000_003 + b
    return code & 0xFFFFFFFF
"""


def pointer_of(expressions):
    cases = (f"    if n == {n}:\n        return int({e})\n" for n, e in enumerate(expressions))
    text = f"{TOP}\ndef enter(n, a, b, _d):\n{''.join(cases)}    return 0\n"
    return FunctionPointer(
        Bundle((SourceFile("sums", "sums.py", text),)).load().enter, "", compiled=True
    )


@pytest.fixture(scope="module")
def pointer():
    made = pointer_of(EXPRESSIONS + HASHES)
    assert made.compiled, made.refusal
    return made


def both_answers(pointer, expression, pairs):
    """Python's, which is None if it raises, and compiled code's, which is None if it stops."""
    number = (EXPRESSIONS + HASHES).index(expression)
    for a, b in pairs:
        try:
            plain = pointer.function(number, a, b, 0)
        except (ArithmeticError, ValueError, TypeError):
            plain = None
        try:
            yield (a, b), plain, call(pointer.address, number, a, b, 0)
        except NativeError:
            yield (a, b), plain, None


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_it_never_gives_another_answer_than_pythons(pointer, expression):
    pairs = [*itertools.product(EDGES, repeat=2), *itertools.product(range(0, 999, 7), range(3))]
    for pair, plain, compiled in both_answers(pointer, expression, pairs):
        assert compiled in (plain, None), pair


@pytest.mark.parametrize("expression", [each for each in EXPRESSIONS if " -(b" not in each])
def test_small_numbers_never_stop_it(pointer, expression):
    for pair, plain, compiled in both_answers(pointer, expression, itertools.product(SMALL, SMALL)):
        assert compiled == plain, pair


@pytest.mark.parametrize("expression", HASHES)
def test_a_hash_wraps_round_and_agrees(pointer, expression):
    for pair, plain, compiled in both_answers(pointer, expression, itertools.product(EDGES, EDGES)):
        assert compiled == plain is not None, pair


@pytest.mark.parametrize(
    ("expression", "advice"),
    [("(a * b) & 0xFFFFFFFFFFFFFFFF > 5", "kit.wrapped"), ("~(a > b)", "Write `not`")],
)
def test_what_could_not_agree_is_left_to_plain_python(expression, advice):
    assert advice in pointer_of([expression]).refusal
