"""A constant dictionary in compiled code: its keys and its values, as tuples.

Numba wants each overload's parameters to be just those of its body, so they have no annotations.
"""

import operator
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
    typeof_impl,
)

from balance.compiler.lowering import WHOLE
from balance.compiler.numba_adapter import lower_constant, signature, type_number
from balance.compiler.word_types import ChosenType, WordType, are_of_two_lists


@dataclass(frozen=True, eq=False)
class Lookup:
    each_key: tuple[Any, ...]
    each_value: tuple[Any, ...]

    @property
    def each_item(self) -> tuple[Any, ...]:
        return tuple(zip(self.each_key, self.each_value, strict=True))


_PARTS = ("each_key", "each_value", "each_item")


class _LookupType(types.IterableType):
    def __init__(self, parts: dict[str, Any]) -> None:
        self.parts = parts
        super().__init__(f"Dict({parts['each_item']})")

    @property
    def key(self) -> Any:
        """Its name does not tell a word from a number."""
        return tuple(self.parts.values())

    @property
    def mangling_args(self) -> Any:
        return "Lookup", (type_number(self),)

    @property
    def iterator_type(self) -> Any:
        return self.parts["each_key"].iterator_type


@typeof_impl.register(Lookup)
def _type_lookup(lookup: Lookup, _context: Any) -> Any:
    return _LookupType({part: numba.typeof(getattr(lookup, part)) for part in _PARTS})


@register_model(_LookupType)
class _LookupModel(models.StructModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        super().__init__(manager, fe_type, list(fe_type.parts.items()))


for _part in _PARTS:
    make_attribute_wrapper(_LookupType, _part, _part)


@lower_constant(_LookupType)
def _constant(context: Any, builder: Any, kind: Any, lookup: Lookup) -> Any:
    made = context.make_helper(builder, kind)
    for name, part in kind.parts.items():
        setattr(made, name, context.get_constant_generic(builder, part, getattr(lookup, name)))
    return made._getvalue()


@lower_builtin("getiter", _LookupType)
def _keys_in_turn(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    of_keys = context.get_function(
        "getiter", signature(sig.return_type, sig.args[0].parts["each_key"])
    )
    return of_keys(builder, [builder.extract_value(args[0], 0)])


def _can_find(lookup: Any, key: Any) -> bool:
    """A word is never equal to text that is not written out."""
    if not isinstance(lookup, _LookupType):
        return False
    keys = getattr(lookup.parts["each_key"], "dtype", None)
    kinds = {type(keys), type(key)}
    return types.UnicodeType not in kinds or not kinds & {WordType, ChosenType}


def _is_foreign(lookup: Any, key: Any) -> bool:
    keys = getattr(lookup.parts["each_key"], "dtype", None)
    return isinstance(keys, WordType) and are_of_two_lists(keys, key)


@intrinsic
def _renumbered(_typing: Any, lookup: Any, word: Any) -> Any:
    """A word of another list, as its number in that of the keys."""
    among = lookup.parts["each_key"].dtype.among
    return WHOLE(lookup, word), lambda _c, builder, _s, args: word.number_in(
        builder, args[1], among
    )


@overload(operator.getitem)
def _item(lookup, key):  # type: ignore[no-untyped-def]
    if _can_find(lookup, key) and _is_foreign(lookup, key):
        return lambda lookup, key: lookup[_renumbered(lookup, key)]
    if _can_find(lookup, key):
        return lambda lookup, key: lookup.each_value[lookup.each_key.index(key)]
    return None


@overload(operator.contains)
def _contains(lookup, key):  # type: ignore[no-untyped-def]
    if _can_find(lookup, key) and _is_foreign(lookup, key):
        return lambda lookup, key: _renumbered(lookup, key) in lookup.each_key
    return (lambda lookup, key: key in lookup.each_key) if _can_find(lookup, key) else None


@overload(len)
def _len(lookup):  # type: ignore[no-untyped-def]
    return (lambda lookup: len(lookup.each_key)) if isinstance(lookup, _LookupType) else None


@overload_method(_LookupType, "get")
def _get(lookup, key, otherwise=None):  # type: ignore[no-untyped-def]
    return lambda lookup, key, otherwise=None: lookup[key] if key in lookup else otherwise  # noqa: SIM401


@overload_method(_LookupType, "keys")
def _keys(lookup):  # type: ignore[no-untyped-def]
    return lambda lookup: lookup.each_key


@overload_method(_LookupType, "values")
def _values(lookup):  # type: ignore[no-untyped-def]
    return lambda lookup: lookup.each_value


@overload_method(_LookupType, "items")
def _items(lookup):  # type: ignore[no-untyped-def]
    return lambda lookup: lookup.each_item


def alike(items: tuple[Any, ...]) -> tuple[Any, ...]:
    """Numba can pick an item by a variable only where all are of one type."""
    if all(type(item) in (int, float, bool) for item in items):
        widest = next((kind for kind in (float, int) if kind in map(type, items)), bool)
        return tuple(map(widest, items))
    if not all(type(item) is tuple for item in items):
        return items
    numbers = alike(tuple(number for item in items for number in item))
    if len({*map(len, items)}) == 1:
        columns = [alike(column) for column in zip(*items, strict=True)]
        return tuple(zip(*columns, strict=True)) or items
    if numbers and type(numbers[0]) in (int, float, bool):
        return tuple(np.array(item, type(numbers[0])) for item in items)
    return items
