"""Machine code on disk, named by a hash of everything that went into it."""

import contextlib
import ctypes
import hashlib
import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import FunctionType
from typing import cast

import llvmlite.binding as llvm
import platformdirs

from balance.compiler.canary import sing
from balance.compiler.reach import Reach, facts_of
from balance.compiler.target import ENTRY, MATHS, WillNotCompile, processor, target_machine
from balance.errors import RunFailed
from balance.files import write_atomically
from balance.kit.core.code import code_objects

_DIGEST_SIZE = 32
_SECONDS_TO_WAIT = 120
_STANDALONE, _NEEDS_NUMBA, _REFUSED = b"S", b"N", b"R"
_loaded: dict[str, tuple[int, object]] = {}
_lock = threading.RLock()


def cache_folder() -> Path:
    return Path(os.environ.get("BALANCE_CACHE") or platformdirs.user_cache_dir("tabletop-balance"))


@cache
def _toolchain() -> bytes:
    """All that shapes machine code besides the function itself. A comment does not."""
    facts = [repr((sys.version, llvm.llvm_version_info, processor())).encode()]
    for path in sorted(Path(__file__).parent.glob("*.py")):
        code = SourceFileLoader(path.stem, str(path)).get_code(path.stem)
        assert code is not None
        facts.append(repr([*map(facts_of, code_objects(code))]).encode())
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
    function: FunctionType, announce: Callable[[], None], *, optional: bool = False
) -> int:
    """Machine code for a function of four whole numbers. Calls `announce` if it must compile.

    If it is `optional`, nobody is told why it will not compile, so a refusal is cached too.
    """
    key = _key(function)
    with _lock:
        if key not in _loaded:
            path = cache_folder() / f"{key}.code"
            _loaded[key] = _link(_read(path) or _compile(function, path, announce, optional))
        return _loaded[key][0]


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    digest, body = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
    return body if hashlib.sha256(body).digest() == digest else None


def _write(path: Path, body: bytes) -> None:
    # A cache that cannot be written costs time, not results.
    with contextlib.suppress(OSError):
        write_atomically(path, hashlib.sha256(body).digest() + body)


def _translate(function: FunctionType) -> tuple[bytes, bool]:
    from balance.compiler.machine_code import compile_entry

    return compile_entry(function)


@cache
def _require_working_compiler() -> None:
    try:
        _translate(cast(FunctionType, sing))
    except Exception as error:  # A Numba that has changed may fail in any way, even on import.
        raise RunFailed(
            f"The installed Numba cannot compile even balance's own test function: {error}. Your "
            "code is not at fault. Install balance again, which brings the Numba that it needs."
        ) from None


@contextlib.contextmanager
def _alone_with(path: Path) -> Iterator[None]:
    """Waits for any other process that is compiling the same, unless that seems to be stuck."""
    from filelock import FileLock

    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, RuntimeError):  # A folder may not allow locks.
            held.enter_context(FileLock(path.with_suffix(".lock"), _SECONDS_TO_WAIT))
        yield


def _compile(
    function: FunctionType, path: Path, announce: Callable[[], None], optional: bool
) -> bytes:
    announce()
    with _alone_with(path):
        if body := _read(path):
            return body
        try:
            code, needs_numba = _translate(function)
        except Exception as error:
            _require_working_compiler()
            if optional and isinstance(error, WillNotCompile):
                _write(path, _REFUSED)
            raise
        body = (_NEEDS_NUMBA if needs_numba else _STANDALONE) + code
        _write(path, body)
        return body


def _bind_maths() -> None:
    """To the C library that Python's `math` uses, whatever Numba or another module has loaded."""
    library = ctypes.CDLL("ucrtbase" if os.name == "nt" else None)
    for name in filter(partial(hasattr, library), MATHS):
        llvm.add_symbol(name, ctypes.cast(getattr(library, name), ctypes.c_void_p).value)


def _link(body: bytes) -> tuple[int, object]:
    if body == _REFUSED:
        raise WillNotCompile("it did not compile before")
    if body.startswith(_NEEDS_NUMBA):
        from balance.compiler.numba_adapter import load_runtime

        load_runtime()
    _bind_maths()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(body[1:]))
    engine.finalize_object()
    return engine.get_function_address(ENTRY), engine
