"""What a designer's code works out before play, in a form that two processes can compare.

A set's order, for one, differs from process to process, and so does whatever is built from it.
"""

import ctypes
import enum
import hashlib
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType
from typing import Any, cast

import numpy as np

from balance.compiler.reach import Reach
from balance.kit.core.code import outside_values
from balance.kit.state import BaseRules

Digests = dict[str, str]
DETERMINISM_ADVICE = (
    "The usual cause is the order of a set, which differs in each process: use sorted(...). "
    "Nor may it depend on `random`, `hash` or the clock"
)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _prepared(rules: BaseRules) -> dict[str, Any]:
    """The memory of each field that `prepare` fills in."""
    whole = np.asarray((ctypes.c_uint8 * rules._size).from_address(rules._address))
    return {
        f"rules.{name}": whole[part.offset :][: part.shape.size]
        for name, part in rules._fields.items()
        if name == "copies" or name not in BaseRules._fields
    }


def rules_digests(rules: BaseRules) -> Digests:
    return {name: _digest(memory) for name, memory in _prepared(rules).items()}


def prepared_alike(one: BaseRules, other: BaseRules) -> bool:
    return all(map(np.array_equal, _prepared(one).values(), _prepared(other).values()))


def _as_data(value: Any) -> Any:
    """A value without its functions, classes and sets, or the order of its dictionaries."""
    if isinstance(value, type) and issubclass(value, enum.Enum):
        value = {name: member.value for name, member in value.__members__.items()}
    if isinstance(value, Mapping):
        return sorted(repr(_as_data(item)) for item in value.items())
    if isinstance(value, tuple | list):
        return [_as_data(item) for item in value]
    if hasattr(value, "tolist") and not isinstance(value, type):
        return _as_data(value.tolist())
    return value if isinstance(value, int | float | str | bytes) else None


def constant_digests(starts: Iterable[Callable[..., Any]]) -> Digests:
    """One for each constant of the designer's that these functions, or their helpers, read."""
    found: dict[str, list[str]] = {}
    for start in starts:
        for function in Reach(cast(FunctionType, start)).functions:
            if not (function.__module__ or "").startswith("balance."):
                for name, value in outside_values(function).items():
                    if (data := _as_data(value)) is not None:
                        found.setdefault(name, []).append(repr(data))
    return {name: _digest(repr(sorted({*each})).encode()) for name, each in found.items()}


def first_difference(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> str:
    """The first name under which they differ, or ""."""
    return next((name for name in {**ours, **theirs} if ours.get(name) != theirs.get(name)), "")
