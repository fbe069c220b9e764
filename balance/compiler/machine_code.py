"""Compiles a plain function, and every helper that it calls, into one object file.

Numba alone would optimise and generate code for each helper, and again inside each caller.
Here it only translates: all helpers go into one module, which LLVM optimises once.
"""

import re
import warnings
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm

from balance.compiler import bitsets, detours, intrinsics, operators, sets, vectors, words
from balance.compiler.calls import translate_all
from balance.compiler.numba_adapter import (
    Library,
    TypingError,
    global_compiler_lock,
    load_runtime,
)
from balance.compiler.target import ENTRY, MATHS, WillNotCompile, processor, target_machine

_COMPILED_FORMS = (
    intrinsics.COMPILED_FORMS
    | bitsets.COMPILED_FORMS
    | sets.COMPILED_FORMS
    | vectors.COMPILED_FORMS
    | detours.COMPILED_FORMS
    | operators.COMPILED_FORMS
    | words.COMPILED_FORMS
)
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
# These processors decode a jump afresh each time if it straddles a 32-byte line.
_SLOW_ON_SPLIT_JUMPS = ("skylake", "skylake-avx512", "cascadelake")
_IN_EVERY_PROCESS = re.compile("|".join([r"llvm\..*|mem(set|cpy|move)", *MATHS]))


def compile_entry(function: FunctionType) -> tuple[bytes, bool]:
    """The object file, and whether it needs Numba's runtime."""
    load_runtime()
    with global_compiler_lock, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        library = Library(function.__name__)
        try:
            description = translate_all(function, library, _COMPILED_FORMS)
        except TypingError as error:
            raise WillNotCompile(error.args[0].splitlines()[0]) from None
        module = library.whole_module()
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
    padding = ("-x86-branches-within-32B-boundaries",) * (processor()[0] in _SLOW_ON_SPLIT_JUMPS)
    for option in (*_LLVM_OPTIONS, *_X86_OPTIONS * on_x86, *padding):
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
