"""The syntax trees of functions that have been loaded, where their source can be had."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

SOURCE = "__source__"
"""The global in which a module that was run from text keeps that text."""


def code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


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
