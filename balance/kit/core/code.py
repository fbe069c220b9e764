"""Reading loaded functions: what they name, and their syntax trees where the source can be had."""

import ast
import linecache
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

SOURCE = "__source__"
"""The global in which a module that was run from text keeps that text."""
TREE = "__tree__"
"""The attribute in which a function that the kit has rewritten keeps its new syntax tree."""
LIBRARIES = sys.stdlib_module_names | {"numpy", "numba", "scipy"}


def code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def is_library(value: object) -> bool:
    """Whether Numba itself, if anything, knows how to compile this function or module."""
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    return (name or "").partition(".")[0] in LIBRARIES


def names_in(function: FunctionType) -> list[str]:
    """Every global and attribute name that a function mentions."""
    return sorted({name for code in code_objects(function.__code__) for name in code.co_names})


def outside_values(function: FunctionType) -> dict[str, Any]:
    """The globals and closure variables that a function reads."""
    scope = function.__globals__
    values = {name: scope[name] for name in names_in(function) if name in scope}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        values[name] = cell.cell_contents
    return values


def source_of(path: str, scope: dict[str, Any]) -> str:
    if scope.get("__file__") == path and SOURCE in scope:
        return str(scope[SOURCE])
    return "".join(linecache.getlines(path, scope))


@lru_cache(maxsize=64)
def parsed(text: str) -> tuple[ast.Module, list[CodeType]]:
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text)
            return tree, [*code_objects(compile(tree, "", "exec", dont_inherit=True))]
        except (SyntaxError, ValueError):
            return ast.Module([], []), []


def _outline(code: CodeType) -> list[object]:
    """Not the instructions, which depend on what else was compiled along with them."""
    return [
        (each.co_name, each.co_firstlineno, each.co_names, each.co_varnames)
        + tuple(constant for constant in each.co_consts if not isinstance(constant, CodeType))
        for each in code_objects(code)
    ]


def definition_of(function: FunctionType) -> ast.FunctionDef | ast.Lambda | None:
    """None if there is no source, or if it has been edited since it was run."""
    if tree := vars(function).get(TREE):
        return tree  # type: ignore[no-any-return]
    code = function.__code__
    tree, codes = parsed(source_of(code.co_filename, function.__globals__))
    place = code.co_name, code.co_firstlineno
    there = [each for each in codes if (each.co_name, each.co_firstlineno) == place]
    if len(there) != 1 or _outline(there[0]) != _outline(code):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            if (getattr(node, "name", "<lambda>"), first) == place:
                return node
    return None


def reads_freely(node: ast.AST) -> set[str]:
    """The names that an expression takes from around it."""
    if isinstance(node, ast.Lambda):
        return reads_freely(node.body) - {each.arg for each in node.args.args}
    if isinstance(node, ast.Name):
        return {node.id}
    inside = {name for child in ast.iter_child_nodes(node) for name in reads_freely(child)}
    if loops := getattr(node, "generators", None):
        inside -= {name for loop in loops for name in reads_freely(loop.target)}
        inside |= reads_freely(loops[0].iter)
    return inside
