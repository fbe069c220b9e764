"""Writes `sum`, `any`, `all`, `min` and `max` over rows and generators as plain loops.

Numba compiles no generator. Each such call becomes one to a new helper, which is given the local
names that it uses. Lines keep their numbers, so that errors still name the designer's own.
"""

import ast
import copy
import sys
from types import CodeType, FunctionType
from typing import Any

from balance.kit.core.code import code_objects, definition_of, reads_freely

REDUCERS = ("sum", "any", "all", "min", "max")
_OPTIONS = {"sum": {"start"}, "min": {"key", "default"}, "max": {"key", "default"}}
_PLAIN_SUM = ("total_ = START", "total_ += item_", "return total_")
# From 3.12 on, Python keeps track of what rounding loses (Neumaier 1974). Both must agree.
_CAREFUL_SUM = (
    "total_, lost_ = START, 0",
    "item_ = 0 + item_\n"
    "next_ = total_ + item_\n"
    "is_small_ = abs(total_) >= abs(item_)\n"
    "lost_ += total_ - next_ + item_ if is_small_ else item_ - next_ + total_\n"
    "total_ = next_",
    "return total_ + lost_ if lost_ == lost_ else total_",
)
_EXTREME = (
    "is_found_ = False",
    "rank_ = KEY\n"
    "if not is_found_:\n"
    "    best_, best_rank_, is_found_ = item_, rank_, True\n"
    "elif rank_ {} best_rank_:\n"
    "    best_, best_rank_ = item_, rank_",
    "if is_found_:\n    return best_\nDEFAULT",
)
_LOOPS = {
    "sum": _CAREFUL_SUM if sys.version_info >= (3, 12) else _PLAIN_SUM,
    "any": ("is_so_ = False", "if item_:\n    is_so_ = True\n    LEAVE", "return is_so_"),
    "all": ("is_so_ = True", "if not item_:\n    is_so_ = False\n    LEAVE", "return is_so_"),
    "min": tuple(part.format("<") for part in _EXTREME),
    "max": tuple(part.format(">") for part in _EXTREME),
}


def _statements(template: str, place: ast.AST, blanks: dict[str, Any]) -> list[ast.stmt]:
    class Filling(ast.NodeTransformer):
        def visit_Expr(self, node: ast.Expr) -> Any:
            return blanks[getattr(node.value, "id", "")]

        def visit_Name(self, node: ast.Name) -> Any:
            return blanks.get(node.id, node)

    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    filled: list[ast.stmt] = Filling().visit(tree).body
    return filled


def _loaded(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


class _Unrolling(ast.NodeTransformer):
    def __init__(self, local: set[str], hidden: set[str], helpers: list[ast.stmt]) -> None:
        self._local, self._hidden, self.helpers = local, hidden | local, helpers

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        return node

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        own = {name for loop in node.generators for name in reads_freely(loop.target)}
        return _Unrolling(self._local | own, self._hidden, self.helpers).generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """`x in ("a", "b")` is written out, since a tuple of words does not compile."""
        self.generic_visit(node)
        match node:
            case ast.Compare(
                left, [ast.In() | ast.NotIn() as test], [ast.Tuple(words) | ast.List(words)]
            ) if (
                all(isinstance(getattr(word, "value", 0), str) for word in words)
                and len(words) > 1
                and not any(isinstance(part, ast.Call) for part in ast.walk(left))
            ):
                self.helpers.append(ast.Pass())
                found = ast.BoolOp(ast.Or(), [ast.Compare(left, [ast.Eq()], [w]) for w in words])
                whole = found if isinstance(test, ast.In) else ast.UnaryOp(ast.Not(), found)
                return ast.copy_location(whole, node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, options = getattr(node.func, "id", ""), {k.arg: k.value for k in node.keywords}
        given = [*node.args]
        if name == "sum" and len(given) == 2:
            options["start"] = given.pop()
        if name in ("min", "max") and given[1:] and "key" in options:
            given = [ast.Tuple(given, ast.Load())]
        fits = len(given) == 1 and options.keys() <= _OPTIONS.get(name, set())
        is_special = any(isinstance(n, ast.NamedExpr | ast.Starred) for n in ast.walk(node))
        if name not in REDUCERS or name in self._hidden or not fits or is_special:
            return self.generic_visit(node)
        passed = sorted(reads_freely(node) & self._local)
        body = self._loop(name, given[0], options, node)
        (helper,) = _statements(f"def helper({', '.join(passed)}): pass", node, {})
        assert isinstance(helper, ast.FunctionDef)
        helper.body = body
        stored = {
            n.id
            for n in ast.walk(helper)
            if isinstance(getattr(n, "ctx", 0), ast.Store) and isinstance(n, ast.Name)
        }
        _Unrolling({*passed, *stored}, self._hidden, self.helpers).visit(helper)
        helper.name = f"{name}_loop_{len(self.helpers)}_"
        self.helpers.append(helper)
        return ast.copy_location(ast.Call(_loaded(helper.name), [*map(_loaded, passed)], []), node)

    def _loop(
        self, name: str, over: ast.expr, options: dict[Any, ast.expr], place: ast.AST
    ) -> list[ast.stmt]:
        key = options.get("key")
        rank = ast.Call(key, [_loaded("item_")], []) if key else _loaded("item_")
        naming: list[ast.stmt] = []
        if isinstance(key, ast.Lambda) and len(key.args.args) == 1 and not key.args.defaults:
            naming, rank = _statements("argument_ = item_", place, {}), _renamed(key)
        (empty,) = _statements("raise ValueError", place, {})
        blanks = {
            "START": options.get("start", ast.Constant(0)),
            "KEY": rank,
            "DEFAULT": ast.Return(options["default"]) if "default" in options else empty,
            # A list is made whole before any of it is looked at, and making it may roll dice.
            "LEAVE": ast.Pass()
            if isinstance(over, ast.ListComp)
            else ast.Return(_loaded("is_so_")),
        }
        before, each, after = (_statements(part, place, blanks) for part in _LOOPS[name])
        item, loops = (
            _loaded("each_"),
            [ast.comprehension(ast.Name("each_", ast.Store()), over, [], 0)],
        )
        if isinstance(over, ast.GeneratorExp | ast.ListComp):
            item, loops = over.elt, over.generators  # type: ignore[assignment]
        body = [*_statements("item_ = ITEM", place, {"ITEM": item}), *naming, *each]
        for loop in reversed(loops):
            for test in reversed(loop.ifs):
                body = [ast.If(test, body, [])]
            body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), place)]
        return [*before, *body, *after]


def _renamed(key: ast.Lambda) -> Any:
    """Its body, with a name for its argument that hides none of the loop's."""
    for node in ast.walk(key.body):
        if isinstance(node, ast.Name) and node.id == key.args.args[0].arg:
            node.id = "argument_"
    return key.body


def _may_need_it(code: CodeType) -> bool:
    has_words = any(isinstance(c, tuple) and str in map(type, c) for c in code.co_consts)
    return has_words or bool({*REDUCERS} & {*code.co_names})


def with_loops(function: FunctionType, outside: dict[str, Any]) -> FunctionType:
    """A function that does the same without those calls, or itself. `outside` is what it reads."""
    code = function.__code__
    if not any(map(_may_need_it, code_objects(code))):
        return function
    if not (found := definition_of(function)):
        return function
    (own,) = _statements(
        f"def unrolled_({', '.join(code.co_varnames[: code.co_argcount])}): pass", found, {}
    )
    assert isinstance(own, ast.FunctionDef)
    body = copy.deepcopy(found.body)
    own.body = body if isinstance(body, list) else [ast.Return(body)]
    (unrolling := _Unrolling({*code.co_varnames, *code.co_cellvars}, {*outside}, [])).visit(own)
    if code.co_kwonlyargcount or not unrolling.helpers:
        return function
    tree = ast.fix_missing_locations(ast.Module([*unrolling.helpers, own], []))
    scope: dict[str, Any] = outside | {"__name__": function.__module__}
    exec(compile(tree, code.co_filename, "exec", dont_inherit=True), scope)
    made: FunctionType = scope["unrolled_"]
    made.__name__ = function.__name__
    return made
