"""Finds what would make a strategy's results worthless, before it makes them."""

import ast
import dis
import itertools
from collections.abc import Iterator
from functools import lru_cache
from types import FunctionType, ModuleType

from balance.compiler.reach import Reach
from balance.errors import unknown
from balance.importers.sheets.cards import Cards
from balance.importers.sheets.grid import tidy
from balance.kit.core.code import code_objects, names_in, outside_values
from balance.players.script import Script
from balance.sources import place_of

_PRIVATE = {"_table", "_rules", "_word", "_memories", "_journal"}
_PRIVATE |= {"_address", "_parts", "_memory", "_numbers", "_frozen", "_tail"}
_CHANCE_MODULES = ("random", "_random", "secrets", "uuid", "numpy.random", "time", "datetime")
_CHANCE_NAMES = {"random", "urandom", "getrandom"}
_CHANGING_METHODS = ("append", "extend", "insert", "add", "update", "pop", "remove", "clear")
_RANDOMNESS = (
    "it uses randomness from outside the game, so its games could not be repeated. Ties are "
    "already broken at random; for more, use the parameter mistakes or view.whim(topic)"
)


class Misconduct(Exception):
    """A strategy peeks, keeps state or draws its own random numbers."""


def _own_functions(script: Script) -> list[FunctionType]:
    paths = {file.path for file in script.bundle.files}
    reached = Reach(script.load(), through_classes=False).functions
    return [each for each in reached if each.__code__.co_filename in paths]


@lru_cache(maxsize=1024)
def _first_offence(function: FunctionType) -> tuple[int, str] | None:
    return next(_offences(function), None)


def _is_chance(value: object) -> bool:
    owner = getattr(value, "__self__", None)
    modules = [type(value).__module__, type(owner).__module__, getattr(value, "__module__", "")]
    modules += [value.__name__] if isinstance(value, ModuleType) else []
    is_urandom = getattr(value, "__name__", "") == "urandom"
    return is_urandom or any(f"{m}.".startswith(f"{c}.") for m in modules for c in _CHANCE_MODULES)


def _chance_names(function: FunctionType) -> set[str]:
    """The names by which a function can reach outside randomness."""
    values = outside_values(function)
    names = {name for name, value in values.items() if _is_chance(value)}
    modules = [value for value in values.values() if isinstance(value, ModuleType)]
    for name in _CHANCE_NAMES.intersection(names_in(function)):
        if any(_is_chance(getattr(module, name, None)) for module in modules):
            names.add(name)
    return names


def _offences(function: FunctionType) -> Iterator[tuple[int, str]]:
    chance = _chance_names(function)
    stores = {k for k, v in outside_values(function).items() if isinstance(v, list | set | dict)}
    for code in code_objects(function.__code__):
        for step, following in itertools.pairwise(dis.get_instructions(code)):
            if step.opname == "LOAD_CONST" or not isinstance(name := step.argval, str):
                continue
            line = (step.positions and step.positions.lineno) or code.co_firstlineno
            is_stored_in = name in stores and following.argval in _CHANGING_METHODS
            if name in _PRIVATE:
                yield line, f"it reads {name}, which holds what its player may not know"
            elif step.opname == "STORE_GLOBAL" or (step.opname == "LOAD_GLOBAL" and is_stored_in):
                yield line, f"it changes the global {name}, so one game would affect the next"
            elif name in chance or (step.opname == "IMPORT_NAME" and name in _CHANCE_MODULES):
                yield line, _RANDOMNESS


def misconduct(script: Script) -> Misconduct | None:
    """A guard against honest mistakes. Strategies are Python, and it is no sandbox."""
    for function in _own_functions(script):
        if found := _first_offence(function):
            line, offence = found
            return Misconduct(f"{place_of(function.__code__.co_filename, line)}: {offence}")
    return None


def _card_names(source: str, functions: set[str]) -> Iterator[tuple[str, int]]:
    """Each literal name that these functions look a card up by, and its line."""
    for function in ast.walk(ast.parse(source)):
        if not isinstance(function, ast.FunctionDef) or function.name not in functions:
            continue
        for node in ast.walk(function):
            match node:
                case ast.Call(
                    ast.Attribute(attr="card_is" | "card_named"), [*_, ast.Constant(str(name))]
                ):
                    yield name, node.lineno


def check_card_names(script: Script, cards: Cards) -> None:
    """A misspelt name in `card_is` or `card_named` would silently match nothing."""
    labels = {label.casefold(): label for card in cards for label in card.labels}
    for file in script.bundle.files:
        if "card_is" not in file.text and "card_named" not in file.text:
            continue
        used = {f.__name__ for f in _own_functions(script) if f.__code__.co_filename == file.path}
        for name, line in _card_names(file.text, used):
            if tidy(name).casefold() not in labels:
                raise unknown("card, group or tag", name, labels.values(), file.place(line))
