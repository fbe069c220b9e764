"""Compiles a plain function, and every helper that it calls, into one object file.

Numba alone would optimise and generate code for each helper, and again inside each caller.
Here it only translates: all helpers go into one module, which LLVM optimises once.
"""

import enum
import inspect
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from types import CellType, FunctionType, ModuleType
from typing import Any, cast

import llvmlite.binding as llvm
import numba
from numba import types
from numba.core import compiler, errors, imputils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import lower_getattr_generic, models, register_model, typeof_impl

from balance.engine.lenses import Lens
from balance.engine.native.arithmetic import pipeline_for
from balance.engine.native.cache import ENTRY, WillNotCompile, target_machine
from balance.engine.native.intrinsics import INTRINSICS, ClassType, lens_maker
from balance.engine.native.lowering import LensType, Reference, fields_of, read_field, type_of
from balance.engine.native.reach import is_library, members, names_in, outside_values
from balance.engine.records import Record
from balance.engine.rows import READ_ONLY, Pile

_LLVM_OPTIONS = (
    # The pipeline's own `inlining_threshold` has no effect.
    "-inline-threshold=3000",
    "-inlinecold-threshold=45",
    # Branches on cards and dice are often mispredicted, and jump tables nearly always.
    "-phi-node-folding-threshold=8",
    "-two-entry-phi-node-folding-threshold=16",
    "-min-jump-table-entries=1000",
    # Loops here run a few times, too few to repay the setting up of pointers.
    "-disable-lsr",
    # Only a loop of fixed length is unrolled. For the others, that would only add branches.
    "-unroll-runtime=false",
    "-unroll-allow-partial=false",
    "-unroll-allow-peeling=false",
    "-unroll-max-upperbound=0",
)
_X86_OPTIONS = ("-x86-cmov-converter=false",)
_IN_EVERY_PROCESS = re.compile(r"llvm\..*|mem(set|cpy|move)|exp|log|pow|sqrt|floor|ceil|fmod")


_Built = tuple[Any, Callable[..., Any]]
"""A function's description, and code that calls it."""


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


@dataclass
class _Unit:
    """One object file in the making."""

    library: Any
    built: dict[tuple[FunctionType, tuple[Any, ...]], _Built | Exception] = field(
        default_factory=dict
    )


_units: list[_Unit] = []


@dataclass(frozen=True)
class _Constant:
    """A global whose Numba type is given outright."""

    numba_type: Any


@typeof_impl.register(_Constant)
def _type_constant(constant: _Constant, _context: Any) -> Any:
    return constant.numba_type


def _translated(value: Any, names: list[str]) -> Any:
    """A global as compiled code should see it."""
    value = getattr(value, "py_func", value)
    if callable(value) and getattr(value, "__hash__", None) and value in INTRINSICS:
        return INTRINSICS[value]
    if isinstance(value, FunctionType) and not is_library(value):
        return _Constant(_Helper(value))
    if isinstance(value, enum.IntEnum):
        return int(value)
    if type(value) is tuple:
        return tuple(_translated(item, names) for item in value)
    if isinstance(value, type) and issubclass(value, Lens):
        return lens_maker(cast(type, value))
    if isinstance(value, type) and issubclass(value, Record):
        return _Constant(ClassType(value))
    is_enum = isinstance(value, type) and issubclass(value, enum.IntEnum)
    if is_enum or (isinstance(value, ModuleType) and not is_library(value)):
        stand_in = ModuleType(value.__name__)
        offered = value.__members__ if is_enum else vars(value)
        for name in set(names) & set(offered):
            others = [other for other in names if other != name]
            setattr(stand_in, name, _translated(offered[name], others))
        return stand_in
    return value


def _for_numba(function: FunctionType) -> FunctionType:
    names = names_in(function)
    if "print" in names:
        raise errors.TypingError("print runs only in plain Python")
    scope = {name: _translated(value, names) for name, value in outside_values(function).items()}
    cells = tuple(CellType(scope.pop(name)) for name in function.__code__.co_freevars)
    scope["__name__"] = __name__
    return FunctionType(function.__code__, scope, function.__name__, None, cells)


def _flags() -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = flags.boundscheck = True
    flags.error_model = "python"
    return flags


def _build(function: FunctionType, arguments: tuple[Any, ...]) -> _Built:
    """Translate a function for these argument types."""
    unit, key = _units[-1], (function, arguments)
    if key not in unit.built:
        unit.built[key] = errors.TypingError("a function that calls itself is not compiled")
        typing, target = cpu_target.typing_context, cpu_target.target_context
        try:
            result = compiler.compile_extra(
                *(typing, target, _for_numba(function), arguments, None, _flags(), {}),
                library=unit.library,
                pipeline_class=pipeline_for(function),
            )
        except Exception as error:  # Numba's refusals have many types.
            unit.built[key] = errors.TypingError(_explain(function, error))
        else:
            caller = imputils.user_function(result.fndesc, ())
            target.insert_func_defn([(caller, caller, arguments)])
            unit.built[key] = result.fndesc, caller
    built = unit.built[key]
    if isinstance(built, Exception):
        raise built
    return built


def _explain(function: FunctionType, error: Exception) -> str:
    """The reason, at the innermost line that is not in a pile's own methods."""
    code, text = function.__code__, re.sub(r"\x1b\[[\d;]*m", "", str(error))
    from_helper = re.search(r"^(.+), line \d+: (.*)", text, re.MULTILINE)
    if from_helper and not from_helper[1].endswith(inspect.getfile(Pile)):
        return from_helper[0]
    mention = re.search(re.escape(code.co_filename.rpartition("/")[2]) + r"\D{1,8}(\d+)", text)
    line = mention[1] if mention else getattr(getattr(error, "loc", 0), "line", code.co_firstlineno)
    reasons = [from_helper[2]] if from_helper else [READ_ONLY] * (READ_ONLY in text)
    reasons += [each for each in text.splitlines() if each and not each.startswith("Failed in")]
    return f"{code.co_filename}, line {line}: {reasons[0][:100] if reasons else 'unsupported'}"


def _widened(given: Any) -> Any:
    """One translation serves every constant, but names stay literal."""
    return given if isinstance(given, types.StringLiteral) else types.unliteral(given)


def _call_signature(function: FunctionType, bound: tuple[Any, ...], args: Any, kws: Any) -> Any:
    declared = inspect.signature(function, follow_wrapped=False)
    parameters = list(declared.parameters.values())[len(bound) :]
    declared = declared.replace(parameters=parameters)
    try:
        given = declared.bind(*args, **kws).arguments
    except TypeError as error:
        raise errors.TypingError(f"{function.__name__}: {error}") from None
    arguments = tuple(
        _widened(given[each.name])
        if each.name in given
        else numba.typeof(_translated(each.default, []))
        for each in parameters
    )
    description, _ = _build(function, bound + arguments)
    receiver = bound[0] if bound else None
    return description.restype(*arguments).replace(recvr=receiver, pysig=declared)


class _Template(AbstractTemplate):
    key = "balance helper"


class _Helper(types.Function):
    """A plain function called from compiled code."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function
        super().__init__(_Template)
        self.name = function.__name__

    @property
    def key(self) -> Any:
        return self.function

    def get_call_type(self, _context: Any, args: Any, kws: Any) -> Any:
        return _call_signature(self.function, (), args, kws)

    def get_impl_key(self, sig: Any) -> Any:
        return _build(self.function, sig.args)[1]


class _Method(types.BoundFunction):
    """A method of a record, pile or lens."""

    def __init__(self, function: FunctionType, this: Any) -> None:
        self.function = function
        super().__init__(_Template, this)

    @property
    def key(self) -> Any:
        return self.function, self.this

    def get_call_type(self, _context: Any, args: Any, kws: Any) -> Any:
        return _call_signature(self.function, (self.this,), args, kws)

    def get_impl_key(self, sig: Any) -> Any:
        return _build(self.function, sig.args)[1]


register_model(_Helper)(models.OpaqueModel)
register_model(_Method)(lambda manager, method: manager[method.this])


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Reference

    def generic_resolve(self, owner: Reference, name: str) -> Any:
        if isinstance(owner, LensType) and name in owner.parts:
            return owner.parts[name]
        if name in fields_of(owner):
            return type_of(fields_of(owner)[name].shape, owner.access)
        member: Any = members(owner.kind).get(name)
        if isinstance(member, property):
            return _build(cast(FunctionType, member.fget), (owner,))[0].restype
        return member and _Method(member, owner)


@lower_getattr_generic(Reference)
def _get_attribute(context: Any, builder: Any, owner: Any, value: Any, name: str) -> Any:
    if isinstance(owner, LensType) and name in owner.parts:
        return builder.extract_value(value, list(owner.parts).index(name))
    if name in fields_of(owner):
        return read_field(builder, owner, value, name)
    member: Any = members(owner.kind)[name]
    description, caller = _build(member.fget, (owner,))
    return caller(context, builder, description.restype(owner), [value])


def load_numba_runtime() -> None:
    """Make Numba's own C functions available to code that allocates lists or arrays."""
    with global_compiler_lock:
        cpu_target.target_context.refresh()
        rtsys.initialize(cpu_target.target_context)


def compile_entry(function: FunctionType) -> tuple[bytes, bool]:
    """The object file, and whether it needs Numba's runtime."""
    load_numba_runtime()
    with global_compiler_lock, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        library = _Library(cpu_target.target_context.codegen(), function.__name__)
        _units.append(_Unit(library))
        try:
            description, _ = _build(function, (types.int64,) * 4)
        except errors.TypingError as error:
            raise WillNotCompile(error.args[0].splitlines()[0]) from None
        finally:
            _units.pop()
        module = library._final_module
        for linked in dict.fromkeys(library._linking_libraries):
            module.link_in(linked._get_module_for_linking(), preserve=True)
        machine = target_machine()
        _optimise(module, description.llvm_func_name, machine)
        symbols = [*module.functions, *module.global_variables]
        if any(each.name.startswith("numba.dynamic.globals") for each in symbols):
            raise WillNotCompile("it reads a global array that is too large to compile in")
        missing = [each.name for each in symbols if each.is_declaration]
        return machine.emit_object(module), not all(map(_IN_EVERY_PROCESS.fullmatch, missing))


@cache
def _set_llvm_options() -> None:
    on_x86 = llvm.get_process_triple().startswith("x86")
    for option in (*_LLVM_OPTIONS, *_X86_OPTIONS * on_x86):
        llvm.set_option("balance", option)


def _optimise(module: Any, entry: str, machine: Any) -> None:
    for symbol in [*module.functions, *module.global_variables]:
        if symbol.name == entry:
            symbol.name = ENTRY
        elif not symbol.is_declaration and not symbol.name.startswith("llvm."):
            symbol.linkage = "internal"
    _set_llvm_options()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    # Hands and farms hold a few cards: vectorised loops only add branches.
    options.loop_vectorization = options.loop_interleaving = False
    options.loop_unrolling = True
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
