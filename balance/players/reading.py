"""What a strategy's file says about it, read without running the file."""

import ast
import contextlib
from pathlib import Path
from typing import NamedTuple

from balance.notation import is_plain, write_value
from balance.players.finding import Catalogue
from balance.players.strategies import MISTAKES, read_spec
from balance.sources import constants_of, parse_source, read_source, read_toml


class Outline(NamedTuple):
    about: str
    defaults: dict[str, str]


def _written(default: ast.expr, constants: dict[str, ast.expr]) -> str:
    value = constants.get(default.id, default) if isinstance(default, ast.Name) else default
    with contextlib.suppress(ValueError, TypeError):
        return write_value(ast.literal_eval(value))
    return ast.unparse(default)


def outline(name: str, catalogue: Catalogue, within: tuple[Path, ...] = ()) -> Outline:
    path = catalogue.find(name, skip=within).path
    if path.suffix != ".py":
        document = read_toml(path)
        if "weights" in document:
            return Outline(str(document.get("description", "")), {})
        _, base, given = read_spec(str(document.get("base", catalogue.default)))
        own = document.get("parameters")
        changed = given | (own if isinstance(own, dict) else {})
        defaults = outline(base, catalogue, (*within, path)).defaults
        defaults |= {k: write_value(v) for k, v in changed.items() if k in defaults and is_plain(v)}
        return Outline(str(document.get("description", "")), defaults)
    module = parse_source(read_source(path), str(path))
    *_, function = (f for f in module.body if isinstance(f, ast.FunctionDef) and f.name == name)
    given_last = zip(function.args.args[::-1], function.args.defaults[::-1], strict=False)
    pairs = [
        *list(given_last)[::-1],
        *zip(function.args.kwonlyargs, function.args.kw_defaults, strict=True),
    ]
    constants = constants_of(module)
    return Outline(
        ast.get_docstring(function) or "",
        {k.arg: _written(v, constants) for k, v in pairs if v and k.arg != MISTAKES},
    )
