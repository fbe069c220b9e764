"""Turns a strategy defined in a notebook or script into source that can travel to workers."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from balance.compiler.reach import members
from balance.errors import BadInput
from balance.kit.core.code import outside_values
from balance.kit.core.shapes import NUMBERS, Many, Nested, Number, Shape
from balance.notation import is_plain
from balance.players.remembering import Parts, parts_of
from balance.players.strategies import Strategy
from balance.sources import Bundle, SourceFile

DEFINED: dict[str, Bundle] = {}
"""Strategies handed over as functions. Their names then come before those in any file."""


def _plain_source(function: FunctionType) -> str:
    """Without decorators or annotations, which may name things that do not travel."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, SyntaxError):
        tree = None
    if not isinstance(tree, ast.FunctionDef):
        raise BadInput(
            f"The source of {function.__name__} cannot be found. "
            "Write it with def, in a file or a notebook cell."
        )
    tree.decorator_list, tree.returns = [], None
    for node in ast.walk(tree.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    tree.args.defaults = [
        ast.parse(repr(value), mode="eval").body for value in function.__defaults__ or ()
    ]
    return ast.unparse(tree)


def _scope_of(function: FunctionType) -> dict[str, Any]:
    parts = parts_of(function)
    scope: dict[str, Any] = (parts.rate if parts else function).__globals__
    return scope


def _declaration(shape: Shape) -> str:
    """What `kit.field` or `kit.row` takes, for a part of a memory."""
    if isinstance(shape, Number):
        kind = next(kind for kind, number in NUMBERS.items() if number == shape)
        return kind.__name__ if kind in (int, float, bool) else f"kit.{kind.__name__}"
    if isinstance(shape, Many):
        item, length = _declaration(shape.item), shape.length
        return f"kit.listing({length})" if shape.counted else f"kit.row({item}, {length})"
    if members(shape.record):
        raise BadInput(f"{shape.record.__name__} has methods. Put it in a file in strategies/.")
    parts = shape.record._fields.items()
    listed = ", ".join(f"{name!r}: kit.field({_declaration(part.shape)})" for name, part in parts)
    return f"type({shape.record.__name__!r}, (kit.Record,), {{{listed}}})"


def _remembering(parts: Parts, seen: set[str]) -> Iterator[str]:
    yield "from balance import kit, strategy"
    for function in (parts.before, parts.rate):
        yield from _statements(function, seen)
    name, memory = parts.rate.__name__, _declaration(Nested(parts.memory))
    yield f"{name} = strategy(memory={memory}, before={parts.before.__name__})({name})"


def _statements(function: FunctionType, seen: set[str]) -> Iterator[str]:
    if parts := parts_of(function):
        yield from _remembering(parts, seen)
        return
    for name, value in outside_values(function).items():
        if name in seen:
            continue
        seen.add(name)
        home = getattr(value, "__module__", None)
        if isinstance(value, ModuleType):
            yield f"import {value.__name__} as {name}"
        elif isinstance(value, FunctionType) and _scope_of(value) is function.__globals__:
            yield from _statements(value, seen)
            yield f"{name} = {value.__name__}"
        elif home and home != function.__module__ and hasattr(value, "__name__"):
            yield f"from {home} import {value.__name__} as {name}"
        elif isinstance(value, int) and not isinstance(value, bool):
            yield f"{name} = {int(value)}"
        elif is_plain(value):
            yield f"{name} = {value!r}"
        elif name not in _attribute_names(function):
            raise BadInput(
                f"{function.__name__} uses {name}, which cannot be sent to workers. "
                "Use numbers, text, tuples, functions and modules."
            )
    yield _plain_source(function)


def _attribute_names(function: FunctionType) -> set[str]:
    """Names used only after a dot, which may match an unrelated global by chance."""
    nodes = list(ast.walk(ast.parse(_plain_source(function))))
    bare = {node.id for node in nodes if isinstance(node, ast.Name)}
    return {node.attr for node in nodes if isinstance(node, ast.Attribute)} - bare


def define(function: FunctionType) -> str:
    """Make a function, with the helpers and constants that it uses, findable by its name."""
    name = function.__name__
    source = "\n\n".join(_statements(function, {name})) + "\n"
    DEFINED[name] = Bundle((SourceFile(f"defined_{name}", f"<strategy {name}>", source),))
    return name


def is_from_notebook(strategy: Strategy) -> bool:
    """If so, the command line cannot name it."""
    return strategy.script.bundle in DEFINED.values()
