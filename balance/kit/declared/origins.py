"""Where the cards that a question offers come from, which decides who is told the one chosen.

This goes by the text of the rules alone. If it went by the card, whether a card was named would
itself give away a bluff.
"""

import ast
from collections.abc import Iterator
from typing import Any

Origins = frozenset[str]
"""Names of piles, fields and arguments. It is empty for a card that is only spoken of."""
_UNKNOWN: Origins = frozenset({"?"})
_LOOPS = (ast.For, ast.ListComp, ast.GeneratorExp, ast.SetComp)
_PICKING = ("sorted", "reversed", "list", "tuple", "set", "min", "max")
_FILLING = ("append", "extend", "insert", "add", "update")
_Value = tuple[ast.expr, int | None]


def argument(function: str, name: str) -> str:
    return f"{function}({name})"


def _is_inside(node: Any, outer: Any) -> bool:
    start, end = (outer.lineno, outer.col_offset), (outer.end_lineno, outer.end_col_offset)
    return bool(start <= (node.lineno, node.col_offset) < end)


def _sets(statement: ast.AST, name: str) -> bool:
    return any(
        isinstance(each, ast.Name) and each.id == name and isinstance(each.ctx, ast.Store)
        for each in ast.walk(statement)
    )


def _named(target: ast.expr, name: str, part: int | None) -> Iterator[int | None]:
    """Which part of its value an assignment gives that name, if any."""
    if getattr(target, "id", "") == name:
        yield part
    for at, each in enumerate(getattr(target, "elts", ())):
        if any(getattr(inner, "id", "") == name for inner in ast.walk(each)):
            yield at if isinstance(each, ast.Name) and part is None else None


class Tracer:
    """Follows values back through one function, as its author wrote it."""

    def __init__(self, function: ast.FunctionDef) -> None:
        self._function, self._nodes = function, [*ast.walk(function)]

    def origins(
        self, node: ast.AST, part: int | None = None, seen: set[Any] | None = None
    ) -> Origins:
        """Of a card or of several; or with `part`, of that place in one or several tuples."""
        seen = set() if seen is None else seen
        if (node, part) in seen:  # As in `cards = [card for card in cards if ...]`.
            return frozenset()
        seen.add((node, part))

        def of(*nodes: ast.AST, part: int | None = part) -> Origins:
            return frozenset().union(*(self.origins(each, part, seen) for each in nodes))

        match node:
            case ast.Constant() | ast.Attribute(ast.Name("rules")):
                return frozenset()
            case ast.Call(ast.Name("range") | ast.Attribute(attr="card_named")):
                return frozenset()
            case ast.Tuple(items) if part in range(len(items)) and not any(
                isinstance(each, ast.Tuple | ast.Starred) for each in items
            ):
                return of(items[part or 0], part=None)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items) | ast.BoolOp(_, items):
                return of(*items)
            case ast.ListComp(item) | ast.GeneratorExp(item) | ast.SetComp(item):
                return of(item)
            case ast.IfExp(_, one, other) | ast.BinOp(one, _, other):
                return of(one, other)
            case ast.Subscript(ast.Attribute(ast.Name("rules")), inner):
                return of(inner)
            case ast.Starred(inner) | ast.Subscript(inner) | ast.Attribute(inner, "top"):
                return of(inner)
            case ast.Attribute(_, name):
                return frozenset({name})
            case ast.Call(ast.Attribute(inner, "different")):
                return of(inner)
            case ast.Call(ast.Attribute(attr="draw"), [to, *_]):
                return of(to)
            case ast.Call(ast.Attribute(attr="choose"), [ast.Constant(), options]):
                return of(options)
            case ast.Call(ast.Name(name), given) if name in _PICKING:
                return of(*given)
            case ast.Name(name):
                if loops := [*self._loops_around(node, name, part)]:
                    return of(loops[-1][0], part=loops[-1][1])
                found = (of(value, part=at) for value, at in self._values(name, part))
                return self._arguments(name).union(*found)
        return _UNKNOWN

    def _loops_around(self, node: ast.AST, name: str, part: int | None) -> Iterator[_Value]:
        """What those that have this variable go through, from the outermost in."""
        for outer in (each for each in self._nodes if isinstance(each, _LOOPS)):
            for loop in [outer] if isinstance(outer, ast.For) else outer.generators:
                is_kept = not any(_sets(inner, name) for inner in getattr(loop, "body", ()))
                if is_kept and _is_inside(node, outer) and not _is_inside(node, loop.iter):
                    yield from ((loop.iter, at) for at in _named(loop.target, name, part))

    def _values(self, name: str, part: int | None) -> Iterator[_Value]:
        for node in self._nodes:
            match node:
                case ast.Assign(targets, value):
                    pass
                case ast.For(target, value) | ast.AugAssign(target, _, value):
                    targets = [target]
                case ast.NamedExpr(target, value) | ast.AnnAssign(target, _, ast.expr() as value):
                    targets = [target]
                case ast.Call(ast.Attribute(target, method), [*_, value]) if method in _FILLING:
                    targets = [target]
                case _:
                    continue
            for each in targets:
                whole = each.value if isinstance(each, ast.Subscript) else each
                yield from ((value, at) for at in _named(whole, name, part))

    def _arguments(self, name: str) -> Origins:
        is_given = any(isinstance(each, ast.arg) and each.arg == name for each in self._nodes)
        return frozenset({argument(self._function.name, name)} if is_given else ())
