"""Finds everything that a function can reach: what must be compiled, and what goes in its hash."""

import dis
import enum
import hashlib
import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any

from balance.compiler.constancy import depth_of, is_constant
from balance.kit.core.code import code_objects, is_library, names_in, outside_values
from balance.kit.core.records import Record
from balance.kit.core.rows import Pile, Row, past_repeats
from balance.kit.core.shapes import Many, Nested, Number
from balance.kit.core.small_set import SmallSet, new_set
from balance.kit.core.words import OneOf, Word
from balance.kit.views import TableReader

_PLAIN_ONLY = {
    "__int__",
    "__init__",
    "__setattr__",
    "__setitem__",
    "__iter__",
    "__hash__",
    "__repr__",
    "__getattr__",
}
_READ_BY_THE_COMPILER = ("_fixed", "_glossary", "_never_changes", "wiped_bytes")


def members(kind: type) -> dict[str, FunctionType | property]:
    """The methods and properties of a record, pile, set or view class."""
    return {
        name: member
        for base in reversed(kind.__mro__)
        for name, member in vars(base).items()
        if isinstance(member, FunctionType | property)
        and name not in _PLAIN_ONLY
        and not (base is Row or (base is Pile and name == "__len__"))
    }


def is_of_the_kit(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Record | TableReader | Row | SmallSet)


class _Walk(ABC):
    """Hashes values as compiled code sees them."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    @property
    def fingerprint(self) -> str:
        return self._hash.hexdigest()

    @abstractmethod
    def _visit_definition(self, definition: FunctionType | type) -> None: ...

    def _add(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _visit(self, value: Any, names: list[str]) -> None:
        value = getattr(value, "py_func", value)
        if isinstance(value, FunctionType | type) and not is_library(value):
            self._visit_definition(value)
        elif isinstance(value, ModuleType) and not is_library(value):
            for name in names:
                if name in vars(value):
                    self._add(name)
                    self._visit(vars(value)[name], [other for other in names if other != name])
        elif isinstance(value, list | tuple | dict):
            if not depth_of(value) or is_constant(value):
                self._visit_items(value, names)
        elif isinstance(value, OneOf | Word):
            self._add(value)
        elif isinstance(value, enum.Enum):
            self._add(value.name)
            self._visit((type(value), value.value), names)
        elif hasattr(value, "tobytes") and hasattr(value, "dtype"):
            self._add(value.dtype, value.shape, value.tobytes())
        elif isinstance(value, int | float | complex | str | bytes | range | None):
            self._add(value)
        else:
            self._add(getattr(value, "__module__", ""), _name_of(value))

    def _visit_items(self, value: Any, names: list[str]) -> None:
        if not isinstance(value, list | tuple | dict):
            self._visit(value, names)
            return
        self._add(type(value).__name__, len(value), getattr(value, "_fields", None))
        for item in value.items() if isinstance(value, dict) else value:
            self._visit_items(item, names)

    def _visit_function(self, function: FunctionType) -> None:
        self._add(*map(facts_of, code_objects(function.__code__)))
        self._visit_defaults(function)
        names = names_in(function)
        for name, value in outside_values(function).items():
            self._add(name)
            self._visit(value, names)

    def _visit_defaults(self, function: FunctionType) -> None:
        self._visit_items((function.__defaults__, *(function.__kwdefaults__ or {}).items()), [])

    def _visit_class(self, kind: type) -> None:
        if issubclass(kind, enum.Enum):
            self._add({name: member.value for name, member in kind.__members__.items()})
        elif not is_of_the_kit(kind):
            self._add(kind.__name__, getattr(kind, "_fields", None))
        else:
            self._add(*(getattr(kind, name, None) for name in _READ_BY_THE_COMPILER))
            for name, part in getattr(kind, "_fields", {}).items():
                self._add(name, part.offset, part.is_by_seat)
                self._visit_shape(part.shape)
            for name, member in members(kind).items():
                self._add(name, isinstance(member, property))
                self._visit(member.fget if isinstance(member, property) else member, [])

    def _visit_shape(self, shape: Number | Many | Nested) -> None:
        if isinstance(shape, Number):
            self._add(shape.ctype, shape.is_set, shape.words)
        elif isinstance(shape, Many):
            self._add(shape.length, shape.counted, shape.labels)
            self._visit((shape.keeper, shape.keeper and shape.keeper.Tail), [])
            self._visit_shape(shape.item)
        else:
            self._visit(shape.record, [])


class Reach(_Walk):
    """A walk from one function through its helpers, classes and constants."""

    def __init__(self, start: FunctionType, *, through_classes: bool = True) -> None:
        super().__init__()
        self.functions: list[FunctionType] = []
        self.classes: list[type] = []
        self._through_classes = through_classes
        self._seen: dict[int, int] = {}
        self._visit(start, [])
        if through_classes:
            self._visit((Row, Pile, SmallSet, new_set, past_repeats), [])

    def _visit_definition(self, definition: FunctionType | type) -> None:
        if id(definition) in self._seen:
            self._add("again", self._seen[id(definition)])
            return
        self._seen[id(definition)] = len(self._seen)
        if isinstance(definition, FunctionType):
            self.functions.append(definition)
            self._visit_function(definition)
        elif self._through_classes or not is_of_the_kit(definition):
            self.classes.append(definition)
            self._visit_class(definition)


class Outline(_Walk):
    """One function or class alone. Any other that it mentions is only a name."""

    def __init__(self, name_of: Callable[[Any], str]) -> None:
        super().__init__()
        self._name_of = name_of

    def _visit_definition(self, definition: FunctionType | type) -> None:
        self._add(self._name_of(definition))

    def of_body(self, function: FunctionType) -> str:
        self._visit_function(function)
        return self.fingerprint

    def of_outside(self, definition: FunctionType | type) -> str:
        """What those who use it must know."""
        if isinstance(definition, FunctionType):
            code = definition.__code__
            self._add(inspect.getargs(code), code.co_argcount, code.co_posonlyargcount)
            self._visit_defaults(definition)
        else:
            self._visit_class(definition)
        return self.fingerprint[:24]


def is_blind(start: FunctionType) -> bool:
    """Whether a function cannot see into its arguments: it uses no attribute, and no name but
    those of helpers that are as blind."""
    functions = Reach(start, through_classes=False).functions
    for function in functions:
        values = outside_values(function)
        steps = [step for code in code_objects(function.__code__) for step in dis.Bytecode(code)]
        if (
            any("ATTR" in step.opname or "METHOD" in step.opname for step in steps)
            or set(names_in(function)) - set(values)
            or {id(value) for value in values.values()} - set(map(id, functions))
            or function.__defaults__
            or function.__kwdefaults__
        ):
            return False
    return True


def _name_of(value: object) -> object:
    """A slice, a dtype or one of Numba's types has no name, but prints as all that it is."""
    is_told = is_library(type(value)) and not isinstance(value, set | frozenset)
    told = re.sub(r" at 0x\w+", "", repr(value)) if is_told else type(value)
    return getattr(value, "__name__", told)


def facts_of(code: CodeType) -> tuple[object, ...]:
    """What it does, apart from its line numbers and the functions inside it."""
    constants = [_stable(each) for each in code.co_consts if not isinstance(each, CodeType)]
    names = code.co_names, code.co_varnames
    return code.co_code, names, code.co_exceptiontable, code.co_argcount, constants


def _stable(constant: object) -> object:
    """A constant in a form that does not depend on PYTHONHASHSEED."""
    return sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant
