"""The compile cache is never stale, and compiles no more than it must."""

import os
import subprocess
import sys
import time
from contextlib import nullcontext
from types import ModuleType

import pytest
from support import Games

from balance import kit
from balance.compiler import cache, calls, disk, machine_code
from balance.compiler.reach import Reach
from balance.engine.function_pointers import FunctionPointer, compiles_watched
from balance.errors import RunFailed
from balance.kit.core.primitives import call
from balance.kit.core.records import Record

HELPERS = """
from enum import IntEnum
from balance.kit import Record, field

BONUS = 100

class Kind(IntEnum):
    BIG = 1000

class Box(Record):
    first = field(int)

    def worth(self):
        return 10_000

def helper(number, extra=20):
    return 2 * number + BONUS + extra

def fill(box):
    box.first = sum(n * 1 for n in range(3))
"""
RULE = """
from balance.kit.core.primitives import apart, local

def rule(number, _second, _third, _fourth):
    apart(helpers.fill, (box := local(helpers.Box),))
    return int(helpers.helper(number) + helpers.Kind.BIG + box.first + box.worth() + 1)
"""
ANSWER = 11_130


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def run(folder, monkeypatch):
    """The rule's answer and whether it was compiled, with nothing remembered but the folder."""

    def afresh(old="", new=""):
        monkeypatch.setattr(cache, "_loaded", {})
        helpers, rules, notes = ModuleType("helpers"), ModuleType("rules"), []
        rules.helpers = helpers
        helpers.__file__, helpers.__source__ = "<string>", HELPERS.replace(old, new)
        exec(helpers.__source__, vars(helpers))
        exec(RULE.replace(old, new), vars(rules))
        pointer = FunctionPointer(rules.rule, "the rule", True, notes.append)
        assert pointer.compiled, pointer.refusal
        return call(pointer.address, 3, 0, 0, 0), bool(notes)

    return afresh


def test_code_is_compiled_once_into_the_folder_named(run, folder):
    assert [run(), run()] == [(ANSWER, True), (ANSWER, False)]
    assert len(list(folder.glob("*.code"))) == 1


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("worth() + 1", "worth() - 1", -2),
        ("2 * number", "3 * number", 3),
        ("BONUS = 100", "BONUS = 101", 1),
        ("extra=20", "extra=25", 5),
        ("BIG = 1000", "BIG = 1004", 4),
        ("return 10_000", "return 10_006", 6),
    ],
    ids=["rule", "helper", "constant", "default", "enum", "method"],
)
def test_an_edit_recompiles(run, old, new, change):
    run()
    assert run(old, new) == (ANSWER + change, True)


@pytest.fixture
def translated(monkeypatch):
    """The names of the functions that Numba has been given, since this was last asked."""
    names, translate = [], calls.translated
    monkeypatch.setattr(
        calls, "translated", lambda f, *rest: (names.append(f.__name__), translate(f, *rest))[1]
    )
    return lambda: (sorted(names), names.clear())[0]


@pytest.fixture
def optimised(monkeypatch):
    names, optimise = [], machine_code.object_file

    def counted(symbol, *rest):
        names.append(symbol.split(".")[1])
        return optimise(symbol, *rest)

    monkeypatch.setattr(machine_code, "object_file", counted)
    return lambda: (sorted(names), names.clear())[0]


@pytest.mark.parametrize(
    ("old", "new", "change", "functions", "routines"),
    [
        ("worth() + 1", "worth() + 2", 1, ["rule"], ["rule"]),
        ("BONUS = 100", "BONUS = 101", 1, ["helper"], ["rule"]),
        ("return 10_000", "return 10_006", 6, ["rule", "worth"], ["rule"]),
        ("first = sum", "first = 1 + sum", 1, ["fill"], ["fill"]),
        ("n * 1 for", "n * 2 for", 3, ["fill", "sum_loop_0_"], ["fill"]),
        ("return 10_000", "return 10_000.5", 0, ["rule", "worth"], ["rule"]),
    ],
    ids=["rule", "constant", "constant result", "apart", "generator", "another type"],
)
def test_only_what_an_edit_touches_is_compiled_again(
    run, translated, optimised, old, new, change, functions, routines
):
    run()
    translated(), optimised()
    assert run(old, new) == (ANSWER + change, True)
    assert (translated(), optimised()) == (functions, routines)


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("first = field(int)", "spare = first = field(int)", 0),
        ("field(int)", "field(float)", 0),
        ("number, extra=20", "extra, number=20", 17),
        ("    def worth(self):\n", "    @property\n    def worth(self):\n", None),
    ],
    ids=["layout", "kind of field", "parameters", "property"],
)
def test_a_caller_is_not_kept_when_what_it_relies_on_has_changed(run, old, new, change):
    run()
    if change is None:
        with pytest.raises(AssertionError, match="not compiled"):
            run(old, new)
    else:
        assert run(old, new) == (ANSWER + change, True)


@pytest.mark.parametrize("name", ["récolte", "収穫", "con", "llvm", "x" * 300], ids=lambda n: n[:8])
def test_a_function_may_have_any_name(run, name):
    assert [run("fill", name), run("helper(", f"{name}(")] == [(ANSWER, True)] * 2


def test_a_damaged_part_is_made_again(run, folder):
    run()
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        path.write_bytes(path.read_bytes()[:-1])
    assert run() == (ANSWER, True)


def test_a_step_that_another_process_has_claimed_is_left_until_last(
    run, folder, optimised, monkeypatch
):
    claimed, refusals = disk.claimed, iter([False] * 3)

    def claimed_at_first(path):
        is_theirs = path.name.startswith("balance.fill.") and not next(refusals, True)
        return nullcontext(False) if is_theirs else claimed(path)

    monkeypatch.setattr(disk, "claimed", claimed_at_first)
    assert run() == (ANSWER, True)
    assert next(refusals, "all met") == "all met" and optimised() == ["fill", "rule"]


def test_a_process_that_is_stuck_holds_nobody_up_for_ever(run, folder, monkeypatch):
    monkeypatch.setattr(machine_code, "_SECONDS_TO_WAIT", 0.01)
    monkeypatch.setattr(disk, "claimed", lambda _path: nullcontext(False))
    assert run() == (ANSWER, True)


def test_a_claim_keeps_others_out_until_it_ends(folder):
    with disk.claimed(folder / "step") as first, disk.claimed(folder / "step") as second:
        assert (first, second) == (True, False)
    with disk.claimed(folder / "step") as third:
        assert third


def test_the_words_of_a_row_are_part_of_its_key():
    def key(words):
        class Tally(Record):
            by_suit = kit.row(int, kit.one_of(words))

        return Reach(lambda: Tally).fingerprint

    assert key(["Sun", "Moon"]) == key(["Sun", "Moon"]) != key(["Moon", "Sun"])


def test_a_compile_tells_how_far_it_has_come_and_then_that_it_is_over(run, monkeypatch):
    heard, optimise = [], machine_code.object_file

    def slowly(*given):
        told = len(heard)
        while len(heard) < told + 2:
            time.sleep(0.01)
        return optimise(*given)

    monkeypatch.setattr(machine_code, "object_file", slowly)
    with compiles_watched(lambda *told: heard.append(told)):
        run()
    *under_way, last = [headway for _, headway in heard]
    assert last is None and under_way == sorted(under_way)
    assert under_way[-1].functions >= 4 and under_way[-1].routines == 2


def test_a_comment_compiles_nothing(run):
    run()
    assert run("\ndef ", "\n# A remark.\ndef ") == (ANSWER, False)


@pytest.mark.parametrize("kept", [0, 10, -10])
def test_a_cut_off_file_is_rebuilt(run, folder, kept):
    run()
    [path] = folder.glob("*.code")
    path.write_bytes(path.read_bytes()[:kept])
    assert [run(), run()] == [(ANSWER, True), (ANSWER, False)]


def test_a_folder_that_cannot_be_made_costs_only_time(run, folder):
    folder.write_text("a file is in the way")
    assert [run(), run()] == [(ANSWER, True)] * 2


def test_an_edited_card_setting_or_parameter_compiles_nothing(request):
    usual = Games("farmers", ["expert"] * 2, 50).turns.sum()
    folder = request.getfixturevalue("folder")
    for changes in ({"card.Milk.points": 9}, {"target_points": 30}):
        assert Games("farmers", ["expert"] * 2, 50, changes).turns.sum() != usual
    assert Games("farmers", ["expert:envy=1"] * 2, 50).turns.sum() != usual
    assert not folder.exists()


def test_another_process_finds_the_code_under_any_hash_seed_without_numba():
    Games("farmers", ["greedy"] * 2, 1)
    script = (
        "import sys; from balance.engine.simulator import Simulator; "
        "from balance.games import find_game; "
        "Simulator(find_game('farmers').load(), notify=print); print('numba' in sys.modules)"
    )
    command, env = [sys.executable, "-c", script], os.environ | {"PYTHONHASHSEED": "7"}
    assert subprocess.check_output(command, env=env, text=True, timeout=120) == "False\n"


def test_a_broken_numba_is_not_blamed_on_the_designers_code(monkeypatch):
    def never_compiled(first, _second, _third, _fourth):
        return {first: "a dictionary"}.popitem()[5]

    assert FunctionPointer(never_compiled, "", True).refusal

    def changed(*_):
        raise AttributeError("module 'numba.core' has no attribute 'cgutils'")

    monkeypatch.setattr(machine_code, "translating", changed)
    cache._require_working_compiler.cache_clear()
    with pytest.raises(RunFailed, match=r"Numba cannot compile.*cgutils.*not at fault"):
        FunctionPointer(never_compiled, "", True)


CONSTANTS = {
    "whole": ("3", "4", "VALUE"),
    "fraction": ("0.0", "-0.0", "int(math.copysign(1, VALUE))"),
    "complex": ("2j", "3j", "int(VALUE.imag)"),
    "truth": ("True", "False", "int(VALUE)"),
    "none": ("None", "1", "int(VALUE is None)"),
    "text": ("'ab'", "'abc'", "len(VALUE)"),
    "bytes": ("b'ab'", "b'ac'", "VALUE[1]"),
    "tuple": ("((1, 2), (3, 4))", "((1, 2), (3, 5))", "VALUE[1][1]"),
    "member": ("Mode.SHORT", "Mode.LONG", "VALUE.value"),
    "member in a tuple": ("(Mode.SHORT,)", "(Mode.LONG,)", "int(VALUE[0] == Mode.LONG)"),
    "whole member": ("Size.SMALL", "Size.LARGE", "VALUE + 0"),
    "named tuple": ("Pair(1, 2)", "Pair(2, 1)", "VALUE.left"),
    "its fields": (
        "namedtuple('Pair', 'left right')",
        "namedtuple('Pair', 'right left')",
        "VALUE(1, 2).left",
    ),
    "slice": ("slice(0, 1)", "slice(0, 2)", "VALUE.stop"),
    "array": ("np.array([1, 2])", "np.array([1, 3])", "VALUE[1]"),
    "NumPy number": ("np.int32(1)", "np.int32(2)", "VALUE + 0"),
    "dtype": ("np.dtype('i1')", "np.dtype('i2')", "np.zeros(1, VALUE).itemsize"),
    "Numba type": ("numba.int8", "numba.int16", "int(VALUE(100))"),
    "library function": ("math.floor", "math.ceil", "VALUE(1.5)"),
    "function": ("lambda: 1", "lambda: 2", "VALUE()"),
}
WITH_CONSTANT = """
import enum, math, numba, numpy as np
from collections import namedtuple
Mode = enum.Enum("Mode", "SHORT LONG")
Size = enum.IntEnum("Size", "SMALL LARGE")
Pair = namedtuple("Pair", "left right")
VALUE = {}
def rule(_a, _b, _c, _d):
    return {}
"""


@pytest.mark.parametrize("kind", CONSTANTS)
def test_the_key_tells_apart_every_kind_of_constant(kind):
    *values, use = CONSTANTS[kind]
    keys = []
    for value in (*values, values[0]):
        exec(WITH_CONSTANT.format(value, use), vars(module := ModuleType("installed")))
        pointer = FunctionPointer(module.rule, "the rule", True)
        assert pointer.compiled, pointer.refusal
        assert call(pointer.address, 0, 0, 0, 0) == module.rule(0, 0, 0, 0)
        keys.append(Reach(module.rule).fingerprint)
    assert keys[0] == keys[2] != keys[1]
