"""All that the compiler takes from `numba.core`, which may change in any release of Numba."""

from collections.abc import Callable
from functools import cached_property
from types import FunctionType
from typing import Any

from numba import types
from numba.core import callconv, cgutils, compiler, errors, funcdesc, imputils, ir, lowering
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import register_pass
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.core.interpreter import Interpreter
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typeconv import Conversion
from numba.core.typed_passes import NativeLowering
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
    signature,
)
from numba.core.untyped_passes import TranslateByteCode

from balance.compiler.optimising import keep_only, tidy

__all__ = [
    "OWN_WORDS",
    "AbstractTemplate",
    "AttributeTemplate",
    "Built",
    "Conversion",
    "Lower",
    "RefType",
    "TypingError",
    "callable_as",
    "cgutils",
    "fail",
    "global_compiler_lock",
    "infer_getattr",
    "infer_global",
    "ir",
    "iternext_impl",
    "load_runtime",
    "lower_constant",
    "pipeline_with",
    "refusal",
    "signature",
    "translated",
    "type_number",
]

TypingError = errors.TypingError
_RETURNED = callconv.RETCODE_OK, callconv.RETCODE_NONE
_NOT_FOR_PLAIN_CODE = (
    *("WithLifting", "InlineClosureLikes", "MakeFunctionToJitFunction", "InlineInlinables"),
    *("FindLiterallyCalls", "LiteralUnroll", "InlineOverloads", "NopythonRewrites"),
)
Built = tuple[Any, Callable[..., Any]]
"""A function's description, and code that calls it."""


OWN_WORDS = "balance says: "
"""Marks a reason that is already in a designer's terms, wherever Numba has wrapped it."""


def refusal(reason: str) -> Exception:
    error: Exception = TypingError(OWN_WORDS + reason)
    return error


def load_runtime() -> None:
    """Make Numba's own C functions available to code that allocates lists or arrays."""
    with global_compiler_lock:
        cpu_target.target_context.refresh()
        rtsys.initialize(cpu_target.target_context)


def type_number(numba_type: Any) -> int:
    return int(numba_type._code)


class _Interpreter(Interpreter):
    def _remove_unused_temporaries(self) -> None:
        """Numba drops a value once it is given a name, though `:=` goes on to use it."""
        body = self.current_block.body
        copies = [step for step in body if isinstance(getattr(step, "value", None), ir.Var)]
        named = {step.value.name for step in copies if step.value.is_temp}
        others = (step for step in body if isinstance(step, ir.Assign) and step not in copies)
        sums = (step.value for step in others if isinstance(step.value, ir.Expr))
        read = {v.name for each in sums if each.op != "exhaust_iter" for v in each.list_vars()}
        if not named & read:
            super()._remove_unused_temporaries()


@register_pass(mutates_CFG=True, analysis_only=False)
class _OwnTranslation(TranslateByteCode):
    _name = "balanceTranslation"

    def run_pass(self, state: Any) -> bool:
        state["func_ir"] = _Interpreter(state["func_id"]).interpret(state["bc"])
        return True


class Lower(lowering.Lower):
    """Frees a function's lists when it stops halfway, as a game's end may make it. Numba's own
    keeps them for ever."""

    @cached_property
    def _owning(self) -> set[str]:
        model_of = self.context.data_model_manager.lookup
        return {
            n for n, kind in self.fndesc.typemap.items() if model_of(kind).contains_nrt_meminfo()
        }

    def _find_singly_assigned_variable(self) -> None:
        # Any other variable has a slot, which is zero whenever it holds nothing.
        super()._find_singly_assigned_variable()
        self._singly_assigned_vars -= self._owning

    def pre_lower(self) -> None:
        super().pre_lower()
        self.builder.never_catches = not self.func_ir.func_id.code.co_exceptiontable

    def lower_function_body(self) -> Any:
        entry = super().lower_function_body()
        held = sorted(self._owning & self.varmap.keys())
        for last in [block.terminator for block in self.function.blocks]:
            status = getattr(last, "return_value", _RETURNED[0])
            if not any(status is each for each in _RETURNED):
                self.builder.position_before(last)
                for name in held:
                    self.decref(self.typeof(name), self.builder.load(self.varmap[name]))
        return entry


def fail(context: Any, builder: Any) -> None:
    """Plain Python finds the cause afterwards, so none is recorded unless a `try` may need it."""
    if getattr(builder, "never_catches", False):
        builder.ret(callconv.RETCODE_USEREXC)
    else:
        context.call_conv.return_user_exc(builder, IndexError)


def pipeline_with(lowerer: type, is_plain: bool = False) -> type:
    """Numba's usual compiler, with another class to turn its typed steps into LLVM's.

    Code that `is_plain` has no inner function, array or `with`, and is spared the steps for those.
    """

    @register_pass(mutates_CFG=True, analysis_only=False)
    class OwnLowering(NativeLowering):
        _name = f"balance{lowerer.__name__}{is_plain}"
        lowering_class = lowerer

    class Pipeline(compiler.Compiler):
        def define_pipelines(self) -> Any:
            (steps,) = super().define_pipelines()
            own = {NativeLowering: OwnLowering, TranslateByteCode: _OwnTranslation}
            steps.passes = [
                (own.get(step, step), title)
                for step, title in steps.passes
                if not (is_plain and step.__name__ in _NOT_FOR_PLAIN_CODE)
            ]
            steps.finalize()
            return [steps]

    return Pipeline


class _Library(JITCodeLibrary):
    """Holds one translated function, and what it needs of Numba's own. It optimises nothing."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def whole_module(self) -> Any:
        module = self._final_module
        for linked in dict.fromkeys(self._linking_libraries):
            module.link_in(linked._get_module_for_linking(), preserve=True)
        return module


def translated(
    function: FunctionType, arguments: Any, pipeline: type, symbol: str
) -> tuple[Any, bytes]:
    """The type that it returns, and bitcode that defines `symbol` and nothing else."""
    flags, library = compiler.Flags(), _Library(function.__name__)
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = flags.boundscheck = True
    flags.error_model = "python"
    result = compiler.compile_extra(
        *(cpu_target.typing_context, cpu_target.target_context, function, arguments),
        *(None, flags, {}),
        library=library,
        pipeline_class=pipeline,
    )
    module = library.whole_module()
    keep_only(module, result.fndesc.llvm_func_name, symbol)
    tidy(module)
    if any(each.name.startswith("numba.dynamic.globals") for each in module.global_variables):
        raise refusal("it reads a global array that is too large to compile in")
    return result.fndesc.restype, module.as_bitcode()


def callable_as(symbol: str, arguments: Any, returns: Any) -> Built:
    description = funcdesc.ExternalFunctionDescriptor(symbol, returns, arguments)
    in_full = imputils.user_function(description, ())

    def caller(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        """Numba's own makes several times the code, to hand up an exception that nobody reads."""
        if isinstance(returns, types.Optional) or not getattr(builder, "never_catches", False):
            return in_full(context, builder, sig, values)
        callee = context.declare_function(builder.module, description)
        result = cgutils.alloca_once(builder, callee.args[0].type.pointee)
        given = context.get_arg_packer(arguments).as_arguments(builder, values)
        status = builder.call(callee, [result, builder.function.args[1], *given])
        with cgutils.if_unlikely(builder, cgutils.is_true(builder, status)):
            builder.ret(status)
        if returns == types.none:
            return context.get_dummy_value()
        return context.get_returned_value(builder, returns, builder.load(result))

    cpu_target.target_context.insert_func_defn([(caller, caller, arguments)])
    return description, caller
