"""Calls one function of a record and three numbers, both as plain Python and compiled."""

from functools import cache

import pytest

from balance.engine.function_pointers import FunctionPointer
from balance.kit.core.primitives import address_of, call

BOTH_PATHS = pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])


@cache
def _pointer(function, compiled):
    made = FunctionPointer(function, "", compiled)
    assert made.compiled == compiled, made.refusal
    return made


def run(function, compiled, record, operation, first=0, second=0):
    return call(_pointer(function, compiled).address, address_of(record), operation, first, second)
