"""From bitcode to machine code. This needs LLVM, and nothing of Numba."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from balance.compiler.target import MATHS, ObjectFile, processor, target_machine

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


@cache
def _set_llvm_options() -> None:
    on_x86 = llvm.get_process_triple().startswith("x86")
    padding = ("-x86-branches-within-32B-boundaries",) * (processor()[0] in _SLOW_ON_SPLIT_JUMPS)
    for option in (*_LLVM_OPTIONS, *_X86_OPTIONS * on_x86, *padding):
        llvm.set_option("balance", option)


def keep_only(module: Any, name: str, new_name: str) -> None:
    """Makes one function all that the module offers."""
    for symbol in [*module.functions, *module.global_variables]:
        if symbol.name == name:
            symbol.name = new_name
        elif not symbol.is_declaration and not symbol.name.startswith("llvm."):
            symbol.linkage = "internal"


_machine = cache(target_machine)


def tidy(module: Any) -> None:
    """Clears away what Numba writes for every function, once, before the piece is stored."""
    _set_llvm_options()
    builder = llvm.create_pass_builder(_machine(), llvm.create_pipeline_tuning_options())
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, builder)


def _linked(pieces: Sequence[bytes]) -> Any:
    """In pairs, since each joining takes time in step with the size of both."""
    modules = [llvm.parse_bitcode(each) for each in pieces]
    while len(modules) > 1:
        for first, second in zip(modules[::2], modules[1::2], strict=False):
            first.link_in(second)
        modules = modules[::2]
    return modules[0]


def object_file(symbol: str, pieces: Sequence[bytes], others: Collection[str]) -> ObjectFile:
    """Of one routine. `others` are the symbols of those that it calls."""
    module = _linked(pieces)
    keep_only(module, symbol, symbol)
    _set_llvm_options()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    # Hands and farms hold a few cards: vectorised loops only add branches.
    options.loop_vectorization = options.loop_interleaving = False
    options.loop_unrolling = True
    builder = llvm.create_pass_builder(_machine(), options)
    builder.getModulePassManager().run(module, builder)
    symbols = [*module.functions, *module.global_variables]
    missing = {each.name for each in symbols if each.is_declaration} - {*others}
    needs_numba = not all(map(_IN_EVERY_PROCESS.fullmatch, missing))
    return ObjectFile(symbol, _machine().emit_object(module), needs_numba)
