"""Machine code on disk, named by a hash of everything that went into it."""

import ctypes
import hashlib
import importlib.util
import inspect
import marshal
import os
import sys
import threading
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType
from typing import cast

import llvmlite.binding as llvm

from balance.compiler import disk
from balance.compiler.canary import sing
from balance.compiler.disk import cache_folder
from balance.compiler.reach import Reach, facts_of
from balance.compiler.target import (
    MATHS,
    Headway,
    ObjectFile,
    WillNotCompile,
    processor,
    target_machine,
)
from balance.errors import RunFailed
from balance.kit.core.code import code_objects

Tell = Callable[[Headway], None]
_loaded: dict[str, tuple[int, object]] = {}
_lock = threading.RLock()


def _code_in(paths: Iterable[Path]) -> bytes:
    """What these files do. A comment is no part of that."""
    codes = (SourceFileLoader(path.stem, str(path)).get_code(path.stem) for path in sorted(paths))
    return repr([[*map(facts_of, code_objects(cast(CodeType, code)))] for code in codes]).encode()


@cache
def _toolchain() -> bytes:
    """All that shapes machine code besides the function itself."""
    facts = [repr((sys.version, llvm.llvm_version_info, processor())).encode()]
    facts.append(_code_in(Path(__file__).parent.glob("*.py")))
    facts.append(_code_in(Path(inspect.getfile(code_objects)).parent.glob("*.py")))
    # Reading Numba's version file spares importing Numba, which takes a second.
    numba = importlib.util.find_spec("numba")
    assert numba is not None and numba.origin is not None
    facts.append(Path(numba.origin).with_name("_version.py").read_bytes())
    return hashlib.sha256(b"".join(facts)).digest()


def _key(function: FunctionType) -> str:
    return hashlib.sha256(_toolchain() + Reach(function).fingerprint.encode()).hexdigest()[:32]


def is_cached(function: FunctionType) -> bool:
    key = _key(function)
    return key in _loaded or (cache_folder() / f"{key}.code").exists()


def address_of_compiled(
    function: FunctionType, announce: Callable[[], None], tell: Tell, *, optional: bool = False
) -> int:
    """Machine code for a function of four whole numbers. Calls `announce` if it must compile.

    If it is `optional`, nobody is told why it will not compile, so a refusal is cached too.
    """
    key = _key(function)
    with _lock:
        if key not in _loaded:
            path = cache_folder() / f"{key}.code"
            if stored := disk.read(path):
                files = [ObjectFile(*each) for each in marshal.loads(stored)]
            else:
                announce()
                tell(Headway(0, 0, 1))
                files = _compile(function, path, tell, optional)
            _loaded[key] = _link(files)
        return _loaded[key][0]


def _translate(function: FunctionType, tell: Tell) -> list[ObjectFile]:
    from balance.compiler.machine_code import compile_entry

    return compile_entry(function, cache_folder() / "parts" / _toolchain().hex()[:16], tell)


@cache
def _require_working_compiler() -> None:
    try:
        _translate(cast(FunctionType, sing), lambda _: None)
    except Exception as error:  # A Numba that has changed may fail in any way, even on import.
        raise RunFailed(
            f"The installed Numba cannot compile even balance's own test function: {error}. Your "
            "code is not at fault. Install balance again, which brings the Numba that it needs."
        ) from None


def _compile(function: FunctionType, path: Path, tell: Tell, optional: bool) -> list[ObjectFile]:
    try:
        files = _translate(function, tell)
    except Exception as error:
        _require_working_compiler()
        if optional and isinstance(error, WillNotCompile):
            disk.write(path, marshal.dumps([]))
        raise
    disk.write(path, marshal.dumps([*map(tuple, files)]))
    return files


def _bind_maths() -> None:
    """To the C library that Python's `math` uses, whatever Numba or another module has loaded."""
    library = ctypes.CDLL("ucrtbase" if os.name == "nt" else None)
    for name in filter(partial(hasattr, library), MATHS):
        llvm.add_symbol(name, ctypes.cast(getattr(library, name), ctypes.c_void_p).value)


def _link(files: list[ObjectFile]) -> tuple[int, object]:
    if not files:
        raise WillNotCompile("it did not compile before")
    if any(each.needs_numba for each in files):
        from balance.compiler.numba_adapter import load_runtime

        load_runtime()
    _bind_maths()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    for each in files:
        engine.add_object_file(llvm.ObjectFileRef.from_data(each.code))
    engine.finalize_object()
    return engine.get_function_address(files[0].symbol), engine
