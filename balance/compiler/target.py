"""The processor that code is compiled for."""

from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm

MATHS = ("exp", "exp2", "log", "pow", "sqrt", "floor", "ceil", "fmod")
"""The C functions that machine code may call without Numba's runtime."""


class ObjectFile(NamedTuple):
    symbol: str
    code: bytes
    needs_numba: bool


class Headway(NamedTuple):
    """How far a compile has come. It finds more routines as it goes."""

    functions: int
    routines_done: int
    routines: int


class WillNotCompile(Exception):
    """The code must run as plain Python. The message gives the line at fault."""


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    cpu, features = processor()
    return target.create_target_machine(cpu, features, opt=3, codemodel="jitdefault", jit=True)


@cache
def processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def has_feature(name: str) -> bool:
    return f"+{name}" in processor()[1].split(",")
