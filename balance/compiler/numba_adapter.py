"""All that the compiler takes from `numba.core`, which may change in any release of Numba."""

from collections.abc import Callable
from functools import cached_property
from types import FunctionType
from typing import Any

from numba.core import callconv, cgutils, compiler, errors, imputils, ir, lowering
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

__all__ = [
    "OWN_WORDS",
    "AbstractTemplate",
    "AttributeTemplate",
    "Built",
    "Conversion",
    "Library",
    "Lower",
    "RefType",
    "TypingError",
    "cgutils",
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
    "type_number",
]

TypingError = errors.TypingError
_RETURNED = callconv.RETCODE_OK, callconv.RETCODE_NONE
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


def pipeline_with(lowerer: type) -> type:
    """Numba's usual compiler, with another class to turn its typed steps into LLVM's."""

    @register_pass(mutates_CFG=True, analysis_only=False)
    class OwnLowering(NativeLowering):
        _name = f"balance{lowerer.__name__}"
        lowering_class = lowerer

    class Pipeline(compiler.Compiler):
        def define_pipelines(self) -> Any:
            (steps,) = super().define_pipelines()
            own = {NativeLowering: OwnLowering, TranslateByteCode: _OwnTranslation}
            steps.passes = [(own.get(step, step), title) for step, title in steps.passes]
            steps.finalize()
            return [steps]

    return Pipeline


class Library(JITCodeLibrary):
    """Gathers translated functions in one LLVM module, and optimises none of them."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def translate(self, function: FunctionType, arguments: Any, pipeline: type | None) -> Built:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt = flags.boundscheck = True
        flags.error_model = "python"
        typing, target = cpu_target.typing_context, cpu_target.target_context
        result = compiler.compile_extra(
            *(typing, target, function, arguments, None, flags, {}),
            library=self,
            pipeline_class=pipeline or compiler.Compiler,
        )
        caller = imputils.user_function(result.fndesc, ())
        target.insert_func_defn([(caller, caller, arguments)])
        return result.fndesc, caller

    def whole_module(self) -> Any:
        module = self._final_module
        for linked in dict.fromkeys(self._linking_libraries):
            module.link_in(linked._get_module_for_linking(), preserve=True)
        return module
