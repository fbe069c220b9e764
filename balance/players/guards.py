"""Finds what would make a strategy's results worthless, before it makes them."""

import ast
import dis
from collections.abc import Iterator
from types import FunctionType, ModuleType

from balance.engine.native.reach import Reach, code_objects, names_in, outside_values
from balance.errors import unknown
from balance.players.entrants import Entrant
from balance.sheets.cards import Cards
from balance.sheets.grid import tidy

_PRIVATE = {"_table", "_rules", "_word", "_address", "_parts", "_memory", "_numbers", "_frozen"}
_CHANCE_MODULES = ("random", "_random", "secrets", "uuid", "numpy.random", "time", "datetime")
_CHANCE_NAMES = {"random", "urandom", "getrandom"}
_RANDOMNESS = (
    "it uses randomness from outside the game, so its games could not be repeated. Ties are "
    "already broken at random; for more, use the parameter mistakes or view.whim(topic)"
)


class Misconduct(Exception):
    """A strategy peeks, keeps state or draws its own random numbers."""


def _own_functions(entrant: Entrant) -> list[FunctionType]:
    paths = {file.path for file in entrant.bundle.files}
    reached = Reach(entrant.function, through_classes=False).functions
    return [function for function in reached if function.__code__.co_filename in paths]


def _is_chance(value: object) -> bool:
    owner = getattr(value, "__self__", None)
    modules = [type(value).__module__, type(owner).__module__, getattr(value, "__module__", "")]
    modules += [value.__name__] if isinstance(value, ModuleType) else []
    is_urandom = getattr(value, "__name__", "") == "urandom"
    return is_urandom or any(f"{m}.".startswith(f"{c}.") for m in modules for c in _CHANCE_MODULES)


def _offences(function: FunctionType) -> Iterator[tuple[int | None, str]]:
    values = outside_values(function)
    chance = {name for name, value in values.items() if _is_chance(value)}
    for module in (value for value in values.values() if isinstance(value, ModuleType)):
        chance |= {
            n for n in _CHANCE_NAMES & {*names_in(function)} if _is_chance(getattr(module, n, None))
        }
    for step in (
        step for code in code_objects(function.__code__) for step in dis.get_instructions(code)
    ):
        name = step.argval if isinstance(step.argval, str) else ""
        line = step.positions.lineno if step.positions else None
        if name in _PRIVATE:
            yield line, f"it reads {name}, which holds what its player may not know"
        elif step.opname == "STORE_GLOBAL":
            yield line, f"it changes the global {name}, so one game would affect the next"
        elif (step.opname == "IMPORT_NAME" and name in _CHANCE_MODULES) or (name in chance and step.opname != "LOAD_CONST"):
            yield line, _RANDOMNESS


def misconduct(entrant: Entrant) -> Misconduct | None:
    """A guard against honest mistakes. Strategies are Python, and it is no sandbox."""
    for function in _own_functions(entrant):
        for line, offence in _offences(function):
            return Misconduct(f"{function.__code__.co_filename}, line {line}: {offence}")
    return None


def check_card_names(entrant: Entrant, cards: Cards) -> None:
    """A misspelt name in `card_is` or `card_named` would silently match nothing."""
    labels = {label.casefold(): label for card in cards for label in card.labels}
    for file in entrant.bundle.files:
        if "card_is" not in file.text and "card_named" not in file.text:
            continue
        used = {f.__name__ for f in _own_functions(entrant) if f.__code__.co_filename == file.path}
        functions = [
            n
            for n in ast.walk(ast.parse(file.text))
            if isinstance(n, ast.FunctionDef) and n.name in used
        ]
        for call in (
            node for each in functions for node in ast.walk(each) if isinstance(node, ast.Call)
        ):
            if getattr(call.func, "attr", "") in ("card_is", "card_named") and call.args:
                name = getattr(call.args[-1], "value", None)
                if isinstance(name, str) and tidy(name).casefold() not in labels:
                    place = file.path + f", line {call.lineno}" * file.path.endswith(".py")
                    raise unknown("card, group or tag", name, labels.values(), place)
