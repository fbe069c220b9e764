"""Which whole numbers in a function may wrap round, because only their low bits are ever read."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from numba import types

from balance.compiler.intrinsics import COMPILED_FORMS
from balance.compiler.numba_adapter import ir
from balance.kit.core import primitives

_KEEP_LOW_BITS = (
    *(operator.add, operator.sub, operator.mul, operator.neg, operator.invert),
    *(operator.xor, operator.or_, operator.and_),
)
TypeOf = Callable[[str], Any]


def operation_of(value: Any) -> Any:
    if isinstance(value, ir.Expr) and value.op in ("unary", "binop", "inplace_binop"):
        return value.immutable_fn if value.op == "inplace_binop" else value.fn
    return None


def callee_of(value: Any, type_of: TypeOf) -> Any:
    is_call = isinstance(value, ir.Expr) and value.op == "call"
    return getattr(type_of(value.func.name), "typing_key", None) if is_call else None


def _is_cut_short(value: Any, type_of: TypeOf) -> bool:
    """By `kit.wrapped`, or by `&` with a constant that has no high bits."""
    if operation_of(value) is operator.and_:
        masks = (getattr(type_of(each.name), "literal_value", -1) for each in value.list_vars())
        return any(0 <= mask < 2**63 for mask in masks)
    return callee_of(value, type_of) is COMPILED_FORMS[primitives.wrapped]


def _readings(step: Any, type_of: TypeOf) -> Iterator[tuple[str, str | None]]:
    """Each name whose high bits a step may need, with the name that passes on that need, if any."""
    if not isinstance(step, ir.Assign):
        yield from ((each.name, None) for each in step.list_vars() if not isinstance(step, ir.Del))
        return
    value, target = step.value, step.target.name
    read = [value] if isinstance(value, ir.Var) else getattr(value, "list_vars", list)()
    if not isinstance(type_of(target), types.Integer):
        yield from ((each.name, None) for each in read)
    elif operation_of(value) is operator.lshift:
        yield from ((value.lhs.name, target), (value.rhs.name, None))
    elif isinstance(value, ir.Var) or not _is_cut_short(value, type_of):
        keeps = isinstance(value, ir.Var) or operation_of(value) in _KEEP_LOW_BITS
        yield from ((each.name, target if keeps else None) for each in read)


def read_in_full(steps: Iterable[Any], type_of: TypeOf) -> set[str]:
    """The names that must hold Python's own value. For the rest, its lowest 64 bits will do."""
    readings = [each for step in steps for each in _readings(step, type_of)]
    exact: set[str | None] = {None}
    while more := {name for name, reader in readings if reader in exact} - exact:
        exact |= more
    return {name for name in exact if name}
