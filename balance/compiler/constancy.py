"""Whether a list or a dictionary at the top of a file is a constant.

Compiled code gets a copy. That would be wrong for one that `prepare` or the rules fill in, so every
use of it must be seen to be a reading.
"""

import ast
import sys
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from operator import is_
from types import ModuleType
from typing import Any

from balance.kit.core.code import parsed, source_of

_READERS = {"len", "sum", "min", "max", "any", "all", "range", "print", "str", "repr", "bool"}
_COPIERS = {"enumerate", "zip", "reversed", "sorted", "tuple", "list", "dict", "set"}
_METHODS = {"get", "items", "keys", "values", "index", "count", "copy"}
_DEEPEST = 8


def depth_of(value: Any, room: int = _DEEPEST) -> int:
    """How many subscripts it takes to be past everything in a value that could be changed."""
    if not isinstance(value, list | tuple | dict):
        return 0
    items = value.values() if isinstance(value, dict) else value
    inner = max((depth_of(item, room - 1) for item in items), default=0) if room else 0
    return inner + 1 if inner or not isinstance(value, tuple) else 0


class _Uses:
    def __init__(self, tree: ast.Module) -> None:
        self._parents = {c: node for node in ast.walk(tree) for c in ast.iter_child_nodes(node)}
        self._functions = [n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.Lambda)]

    def only_read(self, names: set[str], depth: int) -> bool:
        """What a file does as it is loaded does not count."""
        self._followed: set[tuple[ast.AST, str, int]] = set()
        return all(
            isinstance(node.ctx, ast.Load) and self._is_read(node, function, depth)
            for function in self._functions
            for node in ast.walk(function)
            if isinstance(node, ast.Name | ast.Attribute)
            and (node.id if isinstance(node, ast.Name) else node.attr) in names
        )

    def _is_read_as(self, target: ast.AST, function: ast.AST, depth: int) -> bool:
        """Once it has been given the names in `target`."""
        for part in ast.walk(target) if depth else ():
            if isinstance(part, ast.Attribute | ast.Subscript):
                return False
            name = getattr(part, "id", None) or getattr(part, "arg", None)
            if name and (function, name, depth) not in self._followed:
                self._followed.add((function, name, depth))
                uses = (n for n in ast.walk(function) if getattr(n, "id", None) == name)
                if not all(self._is_read(use, function, depth) for use in uses):
                    return False
        return True

    def _is_read(self, node: ast.AST, function: ast.AST, depth: int) -> bool:
        if depth == 0:
            return True
        match parent := self._parents[node]:
            case ast.Subscript(value=value, ctx=context) if value is node:
                is_slice = isinstance(parent.slice, ast.Slice)
                left = depth if is_slice and depth > 1 else depth - 1
                return isinstance(context, ast.Load) and self._is_read(parent, function, left)
            case ast.Attribute(attr=method):
                call = self._parents[parent]
                return method in _METHODS and self._is_read(call, function, depth * (depth > 1))
            case ast.For(target=target) | ast.comprehension(target=target):
                return node is target or self._is_read_as(target, function, depth - 1)
            case ast.Assign(targets=targets):
                return node in targets or all(self._is_read_as(t, function, depth) for t in targets)
            case ast.Call():
                return self._is_read_by(parent, node, function, depth)
            case ast.IfExp() | ast.BoolOp() | ast.Tuple() | ast.BinOp():
                is_target = isinstance(getattr(parent, "ctx", None), ast.Store)
                more = isinstance(parent, ast.Tuple)
                return is_target or self._is_read(parent, function, min(depth + more, _DEEPEST))
        return isinstance(
            parent, ast.Compare | ast.If | ast.UnaryOp | ast.FormattedValue | ast.Subscript
        )

    def _is_read_by(self, call: ast.Call, node: ast.AST, function: ast.AST, depth: int) -> bool:
        name = getattr(call.func, "id", "")
        if name in _READERS | _COPIERS:
            return name in _READERS or self._is_read(call, function, depth * (depth > 1))
        callees = [each for each in self._functions if getattr(each, "name", None) == name]
        if len(callees) != 1 or node not in call.args:
            return False
        parameter = callees[0].args.args[call.args.index(node) :][:1]
        return any(self._is_read_as(each, callees[0], depth) for each in parameter)


@lru_cache(maxsize=64)
def _uses_in(text: str) -> _Uses:
    return _Uses(parsed(text)[0])


def _holding(value: object, modules: Iterable[ModuleType]) -> list[ModuleType]:
    return [each for each in modules if any(map(is_, [*vars(each).values()], repeat(value)))]


def is_constant(value: Any) -> bool:
    modules = [each for each in list(sys.modules.values()) if type(each) is ModuleType]
    holders = _holding(value, modules)
    names = {name for each in holders for name, held in [*vars(each).items()] if held is value}
    for module in {*holders, *(other for each in holders for other in _holding(each, modules))}:
        if path := vars(module).get("__file__"):
            text = source_of(path, vars(module))
            if not text or not _uses_in(text).only_read(names, depth_of(value)):
                return False
        elif module in holders:
            return False
    return bool(holders) and depth_of(value) < _DEEPEST
