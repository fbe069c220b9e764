"""Strategies with a step that runs once a choice, and a memory that lasts a game.

Such a strategy is wrapped in a function of `(view, move, PARAMETERS)` that finds its memory for
itself. So TOML rules and other strategies can call it like any other, and it still remembers.
"""

import inspect
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, cast

from balance.engine.memory import MAX_MEMORY_BYTES, Slot, moment_of, slot_address
from balance.kit.core.primitives import assign, name_key, record_or_blank, wipe
from balance.kit.core.records import Record, field, frozen, row

_PARTS = "balance_parts"
# Called again in one choice with other parameters, the step starts from the same memory as before.
_RECALL = """\
def recall(view, {names}):
    slot = record_or_blank(Own, slot_address(view._table, view.seat, KEY, SIZE))
    moment = moment_of(view._table)
    if slot.moment != moment{differ}:
        if slot.moment == 0:
            wipe(slot.memory)
        {keep}
        slot.moment{given} = moment, {names}
        before(view, slot.memory, {passed})
    return frozen(slot.memory)
"""
_KEEP = """if slot.moment == moment:
            assign(slot.memory, slot.earlier)
        else:
            assign(slot.earlier, slot.memory)"""
_HELPERS = (assign, frozen, moment_of, record_or_blank, slot_address, wipe)


class Parts(NamedTuple):
    rate: Any
    before: Any
    memory: type[Record]
    recall: Any
    parameters: tuple[str, ...]
    """Those that `before` takes."""


def parts_of(function: object) -> Parts | None:
    return getattr(function, _PARTS, None)


def _defined(source: str, name: str, scope: dict[str, Any]) -> FunctionType:
    exec(compile(source, "<memory>", "exec"), scope)
    return cast(FunctionType, scope.pop(name))


def _check(rate: Any, memory: Any, before: Any) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The strategy's parameters with their defaults, and those that `before` takes."""
    if not (isinstance(memory, type) and issubclass(memory, Record) and callable(before)):
        raise TypeError("give both memory, a subclass of kit.Record, and before, a function")
    if memory._size > MAX_MEMORY_BYTES:
        raise ValueError(f"{memory.__name__} is over the limit of {MAX_MEMORY_BYTES:,} bytes")
    declared = list(inspect.signature(rate).parameters.values())
    if len(declared) < 3 or declared[2].default is not inspect.Parameter.empty:
        raise TypeError(f"{rate.__name__} must take (view, move, memory), and then its parameters")
    defaults = {each.name: each.default for each in declared[3:]}
    if before.__code__.co_argcount < 2:
        raise TypeError(f"{before.__name__} must take (view, memory)")
    taken = tuple(inspect.signature(before).parameters)[2:]
    for name in taken:
        if not isinstance(defaults.get(name), int | float):
            raise TypeError(
                f"{before.__name__} takes {name}, which is not a parameter of {rate.__name__} "
                "that holds a number"
            )
    return defaults, taken


def with_memory(rate: Callable[..., float], memory: Any, before: Any) -> FunctionType:
    defaults, taken = _check(rate, memory, before)
    own = {"memory": field(memory)}
    own |= {"given": row(float, len(taken)), "earlier": field(memory)} if taken else {}
    slot, code = type("Slot", (Slot,), own), rate.__code__
    scope: dict[str, Any] = {each.__name__: each for each in _HELPERS}
    scope |= {"__name__": "balance.engine.memory", "Own": slot, "before": before}
    scope["KEY"] = name_key(f"{Path(code.co_filename).name} {rate.__name__} {memory._size}")
    scope["SIZE"] = cast(Any, slot)._size
    names = [f"given_{name}" for name in taken]
    source = _RECALL.format(
        names="".join(f"{name}, " for name in names),
        differ="".join(f" or slot.given[{at}] != {name}" for at, name in enumerate(names)),
        given="".join(f", slot.given[{at}]" for at in range(len(taken))) + ",",
        keep=_KEEP if taken else "",
        passed=", ".join(f"{key}={name}" for key, name in zip(taken, names, strict=True)),
    )
    recall = _defined(source, "recall", scope)
    declared, passed = ", ".join(defaults), ", ".join(f"{name}={name}" for name in defaults)
    whole = _defined(
        f"def whole(view, move, {declared}):\n"
        f"    return _rate(view, move, _recall(view, {', '.join(taken)}), {passed})",
        "whole",
        {"__name__": rate.__module__, "_rate": rate, "_recall": recall},
    )
    whole.__code__ = whole.__code__.replace(
        co_filename=code.co_filename, co_firstlineno=code.co_firstlineno
    )
    whole.__name__, whole.__doc__ = rate.__name__, rate.__doc__
    whole.__defaults__ = tuple(defaults.values())
    setattr(whole, _PARTS, Parts(rate, before, memory, recall, taken))
    return whole
