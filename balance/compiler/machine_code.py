"""Compiles a plain function, and every helper that it calls, into an object file for each routine.

Numba alone would optimise and generate code for each helper, and again inside each caller. Here it
only translates, and LLVM optimises each routine once. Processes that want the same code share the
work: each takes a step that no other has claimed, and finds the rest on disk.
"""

import gc
import marshal
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType

from numba import types

from balance.compiler import bitsets, detours, disk, intrinsics, operators, sets, vectors, words
from balance.compiler.calls import translating
from balance.compiler.lowering import Reference
from balance.compiler.numba_adapter import TypingError, global_compiler_lock, load_runtime
from balance.compiler.optimising import object_file
from balance.compiler.pieces import Pieces, Routine, Typed
from balance.compiler.reach import Reach, members
from balance.compiler.target import Headway, ObjectFile, WillNotCompile
from balance.kit.core.code import names_in

_COMPILED_FORMS = (
    intrinsics.COMPILED_FORMS
    | bitsets.COMPILED_FORMS
    | sets.COMPILED_FORMS
    | vectors.COMPILED_FORMS
    | detours.COMPILED_FORMS
    | operators.COMPILED_FORMS
    | words.COMPILED_FORMS
)
_SECONDS_TO_WAIT, _POLL_SECONDS = 60, 0.02
"""For another process to finish a step. After that it seems to be stuck."""


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Numba makes millions of small objects, and Python would spend a sixth of the time on them."""
    before = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _length(start: Typed) -> int:
    """A guess, from the functions that it reaches, and those of the methods that it names."""
    function, arguments = start
    offered = members(arguments[0].kind) if isinstance(arguments[0], Reference) else {}
    named = (offered.get(name) for name in names_in(function))
    starts = (each for each in (function, *named) if isinstance(each, FunctionType))
    return sum(len(Reach(each, through_classes=False).functions) for each in starts)


class _Compile:
    def __init__(self, folder: Path, tell: Callable[[Headway], None]) -> None:
        self._folder, self._tell, self._functions = folder, tell, 0
        self._found: list[Typed] = []
        self._to_translate: list[Typed] = []
        self._to_optimise: list[Routine] = []
        self._done: dict[str, ObjectFile] = {}

    def run(self, entry: FunctionType) -> list[ObjectFile]:
        with translating(entry, _COMPILED_FORMS, self._folder, self._count) as pieces:
            self._pieces: Pieces = pieces
            self._add([start := (entry, (types.int64,) * 4)])
            last_step = time.monotonic()
            while self._to_translate or self._to_optimise:
                if self._step(insist=time.monotonic() - last_step > _SECONDS_TO_WAIT):
                    last_step = time.monotonic()
                else:
                    time.sleep(_POLL_SECONDS)
                self._count(0)
            return [self._done.pop(pieces.symbol(*start)), *self._done.values()]

    def _count(self, functions: int = 1) -> None:
        self._functions += functions
        self._tell(Headway(self._functions, len(self._done), len(self._found)))

    def _add(self, starts: list[Typed]) -> None:
        """The longest comes first, so that the others can be done beside it."""
        new = [each for each in starts if each not in self._found]
        self._found += new
        self._to_translate += new
        self._to_translate.sort(key=_length, reverse=True)

    def _step(self, insist: bool) -> bool:
        """False if other processes have claimed all that is left."""
        for routine in self._to_optimise:
            with disk.claimed(self._folder / routine.key) as is_ours:
                if is_ours or insist:
                    self._done[routine.symbol] = self._optimised(routine)
                    self._to_optimise.remove(routine)
                    return True
        for start in self._to_translate:
            with disk.claimed(self._folder / self._pieces.symbol(*start)) as is_ours:
                if is_ours or insist:
                    self._to_optimise.append(routine := self._pieces.routine(start))
                    self._to_translate.remove(start)
                    self._add(routine.apart)
                    return True
        return False

    def _optimised(self, routine: Routine) -> ObjectFile:
        path = self._folder / f"{routine.key}.o"
        if stored := disk.read(path):
            return ObjectFile(*marshal.loads(stored))
        others = [self._pieces.symbol(*each) for each in routine.apart]
        made = object_file(routine.symbol, routine.bitcode, others)
        disk.write(path, marshal.dumps(tuple(made)))
        return made


def compile_entry(
    function: FunctionType, folder: Path, tell: Callable[[Headway], None]
) -> list[ObjectFile]:
    """The entry's own comes first. `folder` keeps the parts, for the next compile."""
    with global_compiler_lock, warnings.catch_warnings(action="ignore"), _collecting_seldom():
        load_runtime()
        try:
            return _Compile(folder, tell).run(function)
        except TypingError as error:
            raise WillNotCompile(error.args[0].splitlines()[0]) from None
