"""Dictionaries whose keys are words. A word hashes as its number, so it would find no text."""

import ast
from collections.abc import Iterable, Sequence
from types import FunctionType, ModuleType
from typing import Any

from balance.kit.core.code import definition_of, is_library, names_in, outside_values
from balance.kit.core.words import ByWord, OneOf, Word
from balance.kit.declared.rewriting import mistake

_INSTEAD = "Use a tuple, or a dictionary at the top of the file whose keys are words of one one_of"


def scopes_of(function: FunctionType) -> list[dict[str, Any]]:
    modules = (v for v in outside_values(function).values() if isinstance(v, ModuleType))
    return [function.__globals__, *(vars(each) for each in modules if not is_library(each))]


def _has_word(value: Any, kinds: Sequence[OneOf]) -> bool:
    if isinstance(value, str):
        return any(value in kind.choices for kind in kinds)
    return isinstance(value, Iterable) and any(_has_word(each, kinds) for each in value)


def _by_word(value: Any, kinds: Sequence[OneOf]) -> Any:
    """Raises `KeyError` where a word could never be found."""
    if isinstance(value, set | frozenset) and _has_word(value, kinds):
        raise KeyError
    if type(value) in (tuple, list):
        items = [_by_word(each, kinds) for each in value]
        return value if all(a is b for a, b in zip(items, value, strict=True)) else tuple(items)
    if type(value) is not dict:
        return value
    inner = {key: _by_word(each, kinds) for key, each in value.items()}
    if all(isinstance(each, str) for each in value.values()):
        for among in [kind for kind in kinds if {*value.values()} <= {*kind.choices}][:1]:
            inner = {key: Word(among.number_of(each), among) for key, each in value.items()}
    if not _has_word(value, kinds):
        return value if all(inner[key] is value[key] for key in value) else inner
    fitting = [kind for kind in kinds if value.keys() <= {*kind.choices}]
    if len({tuple(map(kind.number_of, value)) for kind in fitting}) != 1:
        raise KeyError
    return ByWord(inner, fitting[0])


def key_by_words(functions: Iterable[FunctionType], kinds: Sequence[OneOf]) -> None:
    """Those at the top of a file are replaced. Any others are refused."""
    for function in (f for f in functions if not f"{f.__module__}".startswith("balance.")):
        for scope in scopes_of(function):
            for name in scope.keys() & {*names_in(function)}:
                try:
                    scope[name] = _by_word(scope[name], kinds)
                except KeyError:
                    cause = f"a word cannot be looked up in {name}. {_INSTEAD}"
                    raise mistake(function, None, cause) from None
        for node in ast.walk(definition_of(function) or ast.Pass()):
            keys = node.elts if isinstance(node, ast.Set) else getattr(node, "keys", [])
            parts = (part for key in keys if key for part in ast.walk(key))
            if _has_word([p.value for p in parts if isinstance(p, ast.Constant)], kinds):
                raise mistake(function, node, f"a word cannot be looked up in this. {_INSTEAD}")
