"""Calls between plain functions, methods and properties, each translated once for its types."""

import enum
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any, cast

import numba
from numba import types
from numba.extending import (
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
)

from balance.compiler.advice import explain
from balance.compiler.arithmetic import pipeline_for
from balance.compiler.constancy import depth_of, is_constant
from balance.compiler.intrinsics import ClassType
from balance.compiler.lookups import Lookup, alike
from balance.compiler.lowering import (
    ReaderType,
    Reference,
    fields_of,
    read_field,
    type_of,
)
from balance.compiler.names import Names
from balance.compiler.numba_adapter import (
    AbstractTemplate,
    AttributeTemplate,
    Built,
    TypingError,
    infer_getattr,
    refusal,
    translated,
)
from balance.compiler.pieces import Pieces
from balance.compiler.reach import members
from balance.compiler.unrolling import with_loops
from balance.kit.core.code import is_library, names_in, outside_values
from balance.kit.core.records import Record
from balance.kit.core.small_set import SmallSet, new_set
from balance.kit.core.words import ByWord, OneOf
from balance.kit.views import TableReader


class _Unit:
    """One entry point in the making."""

    def __init__(
        self, entry: FunctionType, forms: Mapping[Any, Any], folder: Path, count: Callable[[], None]
    ) -> None:
        self.forms, self.names = forms, Names(entry)
        self.pieces = Pieces(self.names, self.unrolled, _translate, folder, count)
        self._unrolled: dict[FunctionType, FunctionType] = {}

    def unrolled(self, function: FunctionType) -> FunctionType:
        """Its new helpers are named here, so that a stored piece can find them."""
        if function not in self._unrolled:
            self._unrolled[function] = made = with_loops(function, outside_values(function))
            for helper in made.__globals__.values() if made is not function else ():
                if getattr(helper, "__globals__", None) is made.__globals__:
                    helper.__qualname__ = f"{self.names.of(function)} {helper.__name__}"
                    self.names.of(helper)
        return self._unrolled[function]


_units: list[_Unit] = []


@contextmanager
def translating(
    entry: FunctionType, forms: Mapping[Any, Any], folder: Path, count: Callable[[], None]
) -> Iterator[Pieces]:
    """`forms` stand in for the plain functions that have one."""
    _units.append(_Unit(entry, forms, folder, count))
    try:
        yield _units[-1].pieces
    finally:
        _units.pop()


def build(function: Any, arguments: tuple[Any, ...]) -> Built:
    """Translate a function for these argument types."""
    return _units[-1].pieces.build(function, arguments)


def call_apart(function: Any, arguments: tuple[Any, ...]) -> str:
    return _units[-1].pieces.call_apart(function, arguments)


@dataclass(frozen=True)
class _Constant:
    """A global whose Numba type is given outright."""

    numba_type: Any


@typeof_impl.register(_Constant)
def _type_constant(constant: _Constant, _context: Any) -> Any:
    return constant.numba_type


def _as_data(value: Any, names: list[str], evened: bool) -> Any:
    """A constant list or dictionary as tuples. `evened` is for those that were tuples already."""
    if type(value) in (dict, ByWord):
        parts = (_as_data([*each], names, evened) for each in (value, value.values()))
        return Lookup(*parts)
    if type(value) not in (list, tuple):
        return _translated(value, names)
    items = tuple(_as_data(item, names, evened) for item in value)
    return alike(items) if evened or type(value) is list else items


def _translated(value: Any, names: list[str], evened: bool = False) -> Any:
    """A global as compiled code should see it."""
    value = getattr(value, "py_func", value)
    if callable(value) and getattr(value, "__hash__", None) and value in _units[-1].forms:
        return _units[-1].forms[value]
    value = new_set if value is SmallSet else value
    if isinstance(value, FunctionType) and not is_library(value):
        return _Constant(_Helper(value))
    if isinstance(value, enum.IntEnum):
        return int(value)
    if isinstance(value, OneOf):
        return tuple(value)
    if type(value) in (list, tuple, dict, ByWord) and (not depth_of(value) or is_constant(value)):
        return _as_data(value, names, evened)
    if isinstance(value, type) and issubclass(value, TableReader):
        return _units[-1].forms[TableReader](value)
    if isinstance(value, type) and issubclass(value, Record):
        return _Constant(ClassType(value))
    is_enum = isinstance(value, type) and issubclass(value, enum.IntEnum)
    if is_enum or (isinstance(value, ModuleType) and not is_library(value)):
        stand_in = ModuleType(value.__name__)
        offered = value.__members__ if is_enum else vars(value)
        for name in set(names) & set(offered):
            others = [other for other in names if other != name]
            setattr(stand_in, name, _translated(offered[name], others, evened))
        return stand_in
    return value


def _for_numba(function: FunctionType, evened: bool) -> FunctionType:
    names = names_in(function)
    if "print" in names:
        raise refusal("print runs only in plain Python. Use kit.note, and read a replay")
    scope = {k: _translated(value, names, evened) for k, value in outside_values(function).items()}
    cells = tuple(CellType(scope.pop(name)) for name in function.__code__.co_freevars)
    scope["__name__"] = __name__
    return FunctionType(function.__code__, scope, function.__name__, None, cells)


def _translate(function: FunctionType, arguments: Any, symbol: str) -> tuple[Any, bytes]:
    """Tuples are evened out only where they must be, since that turns whole numbers to
    fractions."""
    outside, errors = outside_values(function), []
    ways = [(_units[-1].unrolled(function), False)]
    ways += [(ways[0][0], True)] * any(
        isinstance(v, tuple | list | dict | ModuleType) for v in outside.values()
    )
    for way, evened in dict.fromkeys([*ways, (function, False)]):
        try:
            return translated(_for_numba(way, evened), arguments, pipeline_for(function), symbol)
        except Exception as error:  # Numba's refusals have many types.
            errors.append(error)
    raise TypingError(explain(function, errors[len(ways) - 1]))


def widened(given: Any) -> Any:
    """One translation serves every constant, but names stay literal."""
    return given if isinstance(given, types.StringLiteral) else types.unliteral(given)


def _call_signature(function: FunctionType, bound: tuple[Any, ...], args: Any, kws: Any) -> Any:
    declared = inspect.signature(function, follow_wrapped=False)
    parameters = list(declared.parameters.values())[len(bound) :]
    declared = declared.replace(parameters=parameters)
    try:
        given = declared.bind(*args, **kws).arguments
    except TypeError as error:
        raise refusal(f"{function.__name__}: {error}") from None
    arguments = tuple(
        widened(given[each.name])
        if each.name in given
        else types.literal(each.default)
        if isinstance(each.default, str)
        else numba.typeof(_translated(each.default, []))
        for each in parameters
    )
    description, _ = build(function, bound + arguments)
    receiver = bound[0] if bound else None
    return description.restype(*arguments).replace(recvr=receiver, pysig=declared)


class _Template(AbstractTemplate):
    key = "balance helper"


class _Helper(types.Function):
    """A plain function called from compiled code."""

    def __init__(self, function: FunctionType) -> None:
        self.function, self.made_from = function, (function,)
        super().__init__(_Template)
        self.name = function.__name__

    @property
    def key(self) -> Any:
        return self.function

    def get_call_type(self, _context: Any, args: Any, kws: Any) -> Any:
        return _call_signature(self.function, (), args, kws)

    def get_impl_key(self, sig: Any) -> Any:
        return build(self.function, sig.args)[1]


class _Method(types.BoundFunction):
    """A method of a record, pile, set or view."""

    def __init__(self, function: FunctionType, this: Any) -> None:
        self.function = function
        super().__init__(_Template, this)

    @property
    def key(self) -> Any:
        return self.function, self.this

    def get_call_type(self, _context: Any, args: Any, kws: Any) -> Any:
        return _call_signature(self.function, (self.this,), args, kws)

    def get_impl_key(self, sig: Any) -> Any:
        return build(self.function, sig.args)[1]


register_model(_Helper)(models.OpaqueModel)
register_model(_Method)(lambda manager, method: manager[method.this])


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Reference

    def generic_resolve(self, owner: Reference, name: str) -> Any:
        if isinstance(owner, ReaderType) and name in owner.parts:
            return owner.parts[name]
        if name in fields_of(owner):
            return type_of(fields_of(owner)[name].shape, owner.access)
        member: Any = members(owner.kind).get(name)
        if isinstance(member, property):
            return build(cast(FunctionType, member.fget), (owner,))[0].restype
        return member and _Method(member, owner)


@lower_getattr_generic(Reference)
def _get_attribute(context: Any, builder: Any, owner: Any, value: Any, name: str) -> Any:
    if isinstance(owner, ReaderType) and name in owner.parts:
        return builder.extract_value(value, list(owner.parts).index(name))
    if name in fields_of(owner):
        return read_field(builder, owner, value, name)
    member: Any = members(owner.kind)[name]
    description, caller = build(member.fget, (owner,))
    return caller(context, builder, description.restype(owner), [value])
