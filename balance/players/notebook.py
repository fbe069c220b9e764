"""Turns a strategy defined in a notebook or script into source that can travel to workers."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from types import FunctionType, ModuleType

from balance.engine.native.reach import outside_values
from balance.errors import BadInput
from balance.notation import is_plain
from balance.players.entrants import Entrant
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


def _statements(function: FunctionType, seen: set[str]) -> Iterator[str]:
    for name, value in outside_values(function).items():
        if name in seen:
            continue
        seen.add(name)
        home = getattr(value, "__module__", None)
        if isinstance(value, ModuleType):
            yield f"import {value.__name__} as {name}"
        elif isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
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


def is_from_notebook(entrant: Entrant) -> bool:
    """If so, the command line cannot name it."""
    return (entrant.rollout or entrant).name in DEFINED
