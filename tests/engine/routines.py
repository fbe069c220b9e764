"""Calls one function of a record and three numbers, both as plain Python and compiled."""

from functools import cache

import pytest

from balance.engine.primitives import address_of, call
from balance.engine.routines import Routine

BOTH_PATHS = pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])


@cache
def _routine(function, compiled):
    made = Routine(function, "", compiled)
    assert made.compiled == compiled, made.refusal
    return made


def run(function, compiled, record, operation, first=0, second=0):
    return call(_routine(function, compiled).address, address_of(record), operation, first, second)
