"""The compile cache is never stale, and compiles no more than it must."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import pytest
from filelock import FileLock
from support import Games

from balance.compiler import cache
from balance.compiler.reach import Reach
from balance.engine.function_pointers import FunctionPointer
from balance.errors import RunFailed
from balance.kit.core.primitives import call

HELPERS = """
from enum import IntEnum
from balance.kit import Record, field

BONUS = 100

class Kind(IntEnum):
    BIG = 1000

class Box(Record):
    def worth(self):
        return 10_000

def helper(number, extra=20):
    return 2 * number + BONUS + extra
"""
RULE = """
from balance.kit.core.primitives import record_at

def rule(number, _second, _third, _fourth):
    return helpers.helper(number) + helpers.Kind.BIG + record_at(helpers.Box, 0).worth() + 1
"""
ANSWER = 11_127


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
        exec(HELPERS.replace(old, new), vars(helpers))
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


def test_a_process_waits_for_another_that_is_compiling_the_same(run, folder, monkeypatch):
    run()
    [path] = folder.glob("*.code")
    code, announced = path.read_bytes(), threading.Event()
    path.unlink()
    monkeypatch.setattr(cache, "_translate", None)
    read = cache._read
    monkeypatch.setattr(cache, "_read", lambda path: (read(path), announced.set())[0])
    with ThreadPoolExecutor() as pool:
        with FileLock(path.with_suffix(".lock")):
            waiting = pool.submit(run)
            assert announced.wait(60)
            path.write_bytes(code)
        assert waiting.result()[0] == ANSWER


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
    from balance.compiler import machine_code as compiler

    def never_compiled(first, _second, _third, _fourth):
        return {first: "a dictionary"}.popitem()[5]

    assert FunctionPointer(never_compiled, "", True).refusal

    def changed(*_):
        raise AttributeError("module 'numba.core' has no attribute 'cgutils'")

    monkeypatch.setattr(compiler, "translating", changed)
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
