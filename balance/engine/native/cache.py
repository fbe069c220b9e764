"""Machine code on disk, named by a hash of everything that went into it."""

import contextlib
import hashlib
import importlib.util
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import platformdirs

from balance.engine.native.reach import Reach
from balance.files import write_atomically

ENTRY = "balance_entry"
_DIGEST_SIZE = 32
_STANDALONE, _NEEDS_NUMBA = b"S", b"N"
_loaded: dict[str, tuple[int, object]] = {}
_lock = threading.RLock()


class WillNotCompile(Exception):
    """The code must run as plain Python. The message gives the line at fault."""


def cache_folder() -> Path:
    return Path(os.environ.get("BALANCE_CACHE") or platformdirs.user_cache_dir("tabletop-balance"))


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    cpu, features = _processor()
    return target.create_target_machine(cpu, features, opt=3, codemodel="jitdefault", jit=True)


@cache
def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def has_feature(name: str) -> bool:
    return f"+{name}" in _processor()[1].split(",")


@cache
def _toolchain() -> bytes:
    """All that shapes machine code besides the function itself."""
    facts = [repr((sys.version, llvm.llvm_version_info, _processor())).encode()]
    facts += [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    # Reading Numba's version file spares importing Numba, which takes a second.
    numba = importlib.util.find_spec("numba")
    assert numba is not None and numba.origin is not None
    facts.append(Path(numba.origin).with_name("_version.py").read_bytes())
    return hashlib.sha256(b"".join(facts)).digest()


def address_of_compiled(function: FunctionType, announce: Callable[[], None]) -> int:
    """Machine code for a function of four whole numbers. Calls `announce` if it must compile."""
    key = hashlib.sha256(_toolchain() + Reach(function).fingerprint.encode()).hexdigest()[:32]
    with _lock:
        if key not in _loaded:
            path = cache_folder() / f"{key}.code"
            _loaded[key] = _link(_read(path) or _compile(function, path, announce))
        return _loaded[key][0]


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    digest, body = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
    return body if hashlib.sha256(body).digest() == digest else None


def _compile(function: FunctionType, path: Path, announce: Callable[[], None]) -> bytes:
    announce()
    from balance.engine.native.compiler import compile_entry

    code, needs_numba = compile_entry(function)
    body = (_NEEDS_NUMBA if needs_numba else _STANDALONE) + code
    # A cache that cannot be written costs time, not results.
    with contextlib.suppress(OSError):
        write_atomically(path, hashlib.sha256(body).digest() + body)
    return body


def _link(body: bytes) -> tuple[int, object]:
    if body.startswith(_NEEDS_NUMBA):
        from balance.engine.native.compiler import load_numba_runtime

        load_numba_runtime()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(body[1:]))
    engine.finalize_object()
    return engine.get_function_address(ENTRY), engine
