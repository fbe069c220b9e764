"""A designer's Python files as text, so that they can be hashed, stored and sent to workers."""

import ast
import builtins
import hashlib
import sys
import tomllib
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from balance.errors import LOADED, BadInput, BalanceError, place_in
from balance.files import MAX_FILE_BYTES, decode, read_bytes
from balance.kit.core.code import LIBRARIES, SOURCE
from balance.notation import MAX_NESTING

MAX_TOML_BYTES = 1_000_000


def place_of(path: str, line: int) -> str:
    """Code made from a TOML file or a notebook cell has no line that its author would know."""
    return f"{path}, line {line}" if path.endswith(".py") else path


@dataclass(frozen=True)
class SourceFile:
    module: str
    path: str
    text: str

    def place(self, line: int) -> str:
        return place_of(self.path, line)

    @property
    def package(self) -> str:
        return self.module if self.path.endswith("__init__.py") else self.module.rpartition(".")[0]


@dataclass(frozen=True)
class Bundle:
    """A module, first, and the local modules that it imports."""

    files: tuple[SourceFile, ...]

    @property
    def digest(self) -> str:
        texts = [self.files[0].text, *sorted(file.text for file in self.files[1:])]
        return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]

    def load(self) -> ModuleType:
        """Run the first module. Its imports are served from the bundle, not from disk."""
        return _importer(self).module(self.files[0].module)


def read_source(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return _as_source(read_bytes(path, limit), str(path))


@lru_cache(maxsize=128)
def _as_source(content: bytes, place: str) -> str:
    """Each search for a strategy reads them all, and decoding is the slow part."""
    return decode(content, place).text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    # Text copied from a web page brings no-break spaces with it.
    text = read_source(path, MAX_TOML_BYTES).replace("\u00a0", " ")
    try:
        return tomllib.loads(text)
    except ValueError as error:
        hint = ' Type straight quotation marks ("), not curly ones.' if "\u201d" in text else ""
        raise BadInput(f"{path} is not valid TOML: {error}.{hint}") from None
    except RecursionError:
        raise BadInput(f"{path} is nested beyond the limit of {MAX_NESTING} levels.") from None


def parse_source(text: str, path: str) -> ast.Module:
    try:
        return ast.parse(text, path)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line, cause = getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise BadInput(f"{path}, line {line}: {cause}.") from None


def outline_of(text: str) -> str:
    """Code without its comments, docstrings and layout, in the same words on every Python."""

    def words(node: Any) -> Iterator[str]:
        if isinstance(node, list):
            yield from (word for item in node for word in words(item))
        elif not isinstance(node, ast.AST):
            yield repr(node) * (node is not None)
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            yield f"{type(node).__name__}("
            yield from (w for name, part in ast.iter_fields(node) for w in named(name, part))
            yield ")"

    def named(name: str, part: Any) -> list[str]:
        found = "".join(words(part))
        return [f"{name}={found} "] if found else []

    return "".join(words(ast.parse(text)))


def constants_of(module: ast.Module) -> dict[str, ast.expr]:
    """What each name at the top of a file is set to."""
    assignments = (node for node in module.body if isinstance(node, ast.Assign))
    return {ast.unparse(node.targets[0]): node.value for node in assignments}


def gather(first: SourceFile, roots: Sequence[Path]) -> Bundle:
    """`first` and whatever it imports from these folders."""
    found, waiting = {first.module: first}, [first]
    while waiting:
        for name in _imports(waiting.pop()):
            file = None if name in found else _find(name, roots)
            if file:
                found[name] = file
                waiting.append(file)
    return Bundle(tuple(found.values()))


def gather_file(path: Path, roots: Sequence[Path] = ()) -> Bundle:
    home = path.parent if path.name == "__init__.py" else path
    return gather(SourceFile(home.stem, str(path), read_source(path)), [home.parent, *roots])


def _absolute(name: str, level: int, package: str) -> str:
    parents = package.split(".")[: len(package.split(".")) - level + 1] if level else []
    return ".".join(part for part in (*parents, name) if part)


@lru_cache(maxsize=256)
def _imports(file: SourceFile) -> tuple[str, ...]:
    return tuple(_imported_by(file))


def _imported_by(file: SourceFile) -> Iterator[str]:
    for node in ast.walk(parse_source(file.text, file.path)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = _absolute(node.module or "", node.level, file.package)
            names = [f"{base}.{alias.name}".lstrip(".") for alias in node.names]
        for parts in (name.split(".") for name in names):
            yield from (".".join(parts[:depth]) for depth in range(1, len(parts) + 1))


def _find(name: str, roots: Sequence[Path]) -> SourceFile | None:
    top = name.partition(".")[0]
    if top == __package__ or top in LIBRARIES:
        return None
    for root in roots:
        base = root.joinpath(*name.split("."))
        for path in (base.with_name(f"{base.name}.py"), base / "__init__.py"):
            if path.is_file():
                return SourceFile(name, str(path), read_source(path))
    return None


class _Importer:
    def __init__(self, bundle: Bundle) -> None:
        self._files = {file.module: file for file in bundle.files}
        self._modules: dict[str, ModuleType] = {}
        self._prefix = f"{LOADED}{id(self)}"

    def _serves(self, name: str) -> bool:
        return not name or any(f"{known}.".startswith(f"{name}.") for known in self._files)

    def module(self, name: str) -> ModuleType:
        if name not in self._modules:
            module = self._modules[name] = ModuleType(f"{self._prefix}.{name}")
            sys.modules[module.__name__] = module
            if name in self._files:
                self._run(self._files[name], module)
            parent, _, child = name.rpartition(".")
            if parent:
                setattr(self.module(parent), child, module)
        return self._modules[name]

    def _run(self, file: SourceFile, module: ModuleType) -> None:
        def local_import(
            name: str, _globals: Any = None, _locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            full = _absolute(name, level, file.package)
            if not self._serves(full):
                return builtins.__import__(full, fromlist=fromlist)
            imported = self.module(full)
            for child in fromlist or ():
                if self._serves(child_name := f"{full}.{child}".lstrip(".")):
                    setattr(imported, child, self.module(child_name))
            return imported if fromlist else self.module(full.partition(".")[0])

        scope = vars(module)
        scope.update(__file__=file.path, __builtins__=vars(builtins) | {"__import__": local_import})
        scope[SOURCE] = file.text
        try:
            exec(compile(file.text, file.path, "exec"), scope)
        except (Exception, SystemExit) as error:
            del self._modules[file.module]
            if isinstance(error, BalanceError):
                raise
            frames = traceback.extract_tb(error.__traceback__)
            place = place_in(frames) or f"{file.path}: "
            raise BadInput(f"{place}{type(error).__name__}: {error}") from None


@cache
def _importer(bundle: Bundle) -> _Importer:
    return _Importer(bundle)
