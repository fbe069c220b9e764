"""Mistakes that can be seen in a game's text, before any of it is played."""

import ast
import builtins
import dis
import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any

from balance.errors import nearest, quoted
from balance.kit.core.code import code_objects, definition_of, names_in
from balance.kit.core.primitives import look_up
from balance.kit.core.records import no_such_part
from balance.kit.declared.knowledge import MAX_DECKS, MAX_PILES
from balance.kit.declared.layout import Part, numbered_piles, own_parts, piles_by_number
from balance.kit.declared.rewriting import is_offer, mistake
from balance.kit.declared.rules import is_per_seat
from balance.kit.declared.table import Table
from balance.kit.settings import BaseSettings
from balance.kit.visibility import EVERYONE, OWNER

_VERB_AND_TRIGGER = {"does": (1, 2), "total": (1, 2), "covers": (1, 3), "matches": (1, 3)}
_TAKING = {"draw", "deal", "move", "move_at", "move_all", "take", "pop", "pull", "remove"}
_CHANGING = {
    *("roll", "draw", "deal", "move", "move_at", "move_all", "move_all_to", "swap", "reveal"),
    *("look_at", "shuffle", "shuffle_in", "gather", "pass_on", "resolve", "_choose", "_choose_all"),
}
_WAYS_TO_SAY = "seen_by=kit.EVERYONE, kit.OWNER or kit.NOBODY"


def _problem_with(part: Part, settings: type[BaseSettings], is_by_hand: bool) -> str:
    start, is_hidden = part.traits.start, part.seen_by is not EVERYONE
    if part.holds_cards and not part.is_card_pile and not is_by_hand:
        what = "pile" if part.is_pile and part.shape.length > 1 else "slot"
        return f"must say who sees it. Write kit.{what}({_WAYS_TO_SAY})"
    if part.seen_by is OWNER and not part.is_by_seat:
        return "is seen by its owner, but has none. Put it in your kit.Player"
    if any(index.is_seat for index in part.indexes[1:]) or (
        part.is_by_seat and isinstance(part.steps[1], str)
    ):
        return "has kit.seats inside something else. It belongs directly in the Table"
    if is_hidden and part.is_pile and not part.holds_cards and not is_by_hand:
        return "is a hidden listing, which cannot be dealt afresh. Use kit.pile"
    if isinstance(start, str) and start not in settings.model_fields:
        if start not in getattr(part.shape.words, "choices", ()):
            return f"starts as {quoted(start)}, no setting. {nearest(start, settings.model_fields)}"
    elif isinstance(start, str) and is_per_seat(settings, start) and not part.is_by_seat:
        return f"starts as {start}, which has a value for each seat. Put it in your kit.Player"
    return ""


def check_table(table: type[Table], settings: type[BaseSettings], is_by_hand: bool) -> None:
    """`is_by_hand` if the game writes both its own view and its own redeal."""
    for part in own_parts(table):
        if problem := _problem_with(part, settings, is_by_hand):
            raise ValueError(f"{part.code('table')} {problem}".rstrip("."))
    decks = [each for each in numbered_piles(table) if each.part.traits.contents]
    if len(decks) > MAX_DECKS or len(piles_by_number(table)) > MAX_PILES:
        raise ValueError(f"a table is limited to {MAX_DECKS} decks and {MAX_PILES:,} piles.")


def check_arguments(name: str, hook: Any, takes: Sequence[str]) -> None:
    if not isinstance(hook, FunctionType):
        raise TypeError(f"{name} must be a function. Give its name, with no brackets after it")
    try:
        inspect.signature(hook).bind(*takes)
    except TypeError:
        cause = f"as the game's {name}, it must be def {hook.__name__}({', '.join(takes)})"
        raise mistake(hook, None, cause) from None
    if inspect.isgeneratorfunction(hook):
        raise mistake(hook, None, f"{name} cannot yield. To ask a player, call me.choose(...)")


def _nodes(function: FunctionType) -> list[ast.AST]:
    return [*ast.walk(tree)] if (tree := definition_of(function)) else []


def _texts(node: ast.AST) -> list[str]:
    items = getattr(node, "elts", [node])
    return [e.value for e in items if isinstance(e, ast.Constant) and isinstance(e.value, str)]


def _undefined(function: FunctionType) -> Iterator[tuple[Any, str]]:
    known = [*function.__globals__, *dir(builtins)]
    for code in code_objects(function.__code__):
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL" and step.argval not in known:
                hint = nearest(step.argval, [*known, *code.co_varnames]).partition("Choose")[0]
                yield step.positions, f"nothing is called {step.argval}. {hint}".strip()


def _misnamed(function: FunctionType, owners: Mapping[str, type]) -> Iterator[tuple[Any, str]]:
    """Arguments are taken to be what the manual calls by their names."""
    code = function.__code__
    given = owners.keys() & {name.lstrip("_") for name in code.co_varnames}
    for node in _nodes(function):
        match node:
            case ast.Attribute(ast.Name(name), part) if name in given and part[0] != "_":
                if not hasattr(owners[name], part):
                    yield node, no_such_part(owners[name], part, "field or method")
                elif name == "rules" and isinstance(node.ctx, ast.Store):
                    yield node, "rules stay the same all game. Keep what changes in the Table"


def _misworded(
    function: FunctionType, words: Sequence[str], effects: Any
) -> Iterator[tuple[Any, str]]:
    for node in _nodes(function):
        topics: dict[str, int] = {}
        match node:
            case ast.Compare(left, _, others):
                compared = (text for each in (left, *others) for text in _texts(each))
                for text in (text for text in compared if text and text not in words):
                    yield node, f"{quoted(text)} is no choice or word here. {nearest(text, words)}"
            case ast.Call(ast.Attribute(attr="resolve")):
                topics = {"trigger": 1}
                if not effects:
                    yield node, "no sheet has a column of kit.Effects to resolve"
            case ast.Call(ast.Attribute(ast.Attribute(attr="effects"), method)):
                places = _VERB_AND_TRIGGER.get(method, (len(node.args), 1))
                topics = dict(zip(("verb", "trigger"), places, strict=True))
        for topic, place in topics.items() if effects else ():
            for each in getattr(node, "args", [])[place : place + 1]:
                try:
                    for text in _texts(each):
                        look_up(effects, topic, text)
                except ValueError as error:
                    yield node, str(error)


def _is_same(one: ast.AST, other: ast.AST) -> bool:
    return ast.dump(one) == ast.dump(other)


def _misleading(function: FunctionType) -> Iterator[tuple[Any, str]]:
    """What would run, but not do as it reads."""
    for node in _nodes(function):
        match node:
            case ast.Call(ast.Name("range"), [ast.Attribute(ast.Name("rules"), "card_count")]):
                yield node, "cards count from 1, so write range(1, rules.card_count + 1)"
            case ast.Call(ast.Attribute(pile, "move"), [ast.Subscript(other), *_]):
                if _is_same(pile, other):
                    yield node, "move may take another copy of that card. Use move_at(position, to)"
            case ast.For(_, ast.Attribute() as pile, body):
                inner = [each for line in body for each in ast.walk(line)]
                calls = (e for e in inner if isinstance(e, ast.Attribute) and e.attr in _TAKING)
                is_left = any(isinstance(each, ast.Break | ast.Return) for each in inner)
                if not is_left and any(_is_same(each.value, pile) for each in calls):
                    copied = f"[card for card in {ast.unparse(pile)}]"
                    yield node, f"this loop takes cards from its own pile. Loop over {copied}"


def check_rules(
    functions: Sequence[FunctionType], owners: Mapping[str, type], words: Sequence[str]
) -> None:
    part = getattr(owners["rules"], "effects", None)
    effects = getattr(getattr(part, "shape", None), "record", None)
    for function in functions:
        found = (_undefined(function), _misnamed(function, owners), _misleading(function))
        for problems in (*found, _misworded(function, words, effects)):
            for node, cause in problems:
                raise mistake(function, node, cause)


def _calls(node: ast.Call, callee: FunctionType, caller: FunctionType) -> bool:
    if isinstance(node.func, ast.Attribute):
        return node.func.attr == callee.__name__
    return caller.__globals__.get(getattr(node.func, "id", "")) is callee


def check_options(functions: Sequence[FunctionType]) -> None:
    """A question's options are listed again whenever its table is edited or dealt afresh."""
    listing = [*filter(is_offer, functions)]
    for function in listing:
        for node in _nodes(function):
            if isinstance(node, ast.Call):
                listing += [f for f in functions if _calls(node, f, function) and f not in listing]
            match node:
                case ast.Call(ast.Attribute(attr=name)) if name in _CHANGING:
                    does = f"calls {name.strip('_')}"
                case ast.Attribute(attr=name, ctx=ast.Store()) if name[0] != "_":
                    does = f"sets {name}"
                case _:
                    continue
            cause = f"this {does} while a question's options are being listed, which must change "
            raise mistake(function, node, f"{cause}nothing. Do it on a line before the question")


def _refuse_use(functions: Iterable[FunctionType], ending: str, cause: str) -> None:
    """Of any attribute that is written with this ending, such as ".next.go_first"."""
    for function in functions:
        for node in _nodes(function):
            if isinstance(node, ast.Attribute) and ast.unparse(node).endswith(ending):
                raise mistake(function, node, cause)


def check_answers(functions: Sequence[FunctionType], table: type[Table]) -> None:
    asks_all = any({"_choose_all", "ask_all"} & {*names_in(each)} for each in functions)
    if not asks_all and not hasattr(table, "answer"):
        cause = "answer is only for table.choose_all. Use what choose gives back"
        _refuse_use(functions, ".answer", cause)


def check_none_knocked_out(functions: Sequence[FunctionType]) -> None:
    cause = "knock_out is for games with one winner. Use leave_game, and a standing"
    _refuse_use(functions, ".knock_out", cause)


def check_rotation(functions: Iterable[FunctionType]) -> None:
    """Of those that may run while some players are out of the round."""
    cause = "next passes over those who have left the round. Write neighbour"
    _refuse_use(functions, ".next.go_first", cause)


def cards_named(functions: Sequence[FunctionType]) -> Iterator[tuple[str, str]]:
    """Each name that the rules look a card up by, and the place of its line."""
    for function in functions:
        for node in _nodes(function):
            match node:
                case ast.Call(
                    ast.Attribute(attr="card_is" | "card_named"), [*_, ast.Constant(str(name))]
                ):
                    yield name, f"{function.__code__.co_filename}, line {node.lineno}"
