"""All that a view or a move can be made to say, with its methods tried on a spread of arguments."""

import inspect
import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from types import FunctionType
from typing import Any, get_args

from balance.compiler.reach import members
from balance.importers.sheets.cards import Cards
from balance.kit.core.code import code_objects, outside_values
from balance.kit.core.records import Record
from balance.kit.core.rows import Row
from balance.kit.views import BaseMove, BaseView

_NOT_OF_THE_POSITION = ("_handfuls", "_answer", "_chosen", "_history", "_remembered")
_SAMPLE_CARDS, _SAMPLE_LABELS = 6, 100
_SAMPLE_NUMBERS = range(4)
_UNSAID = inspect.Parameter.empty
_FROM_THE_SHEETS = (BaseView.card_is, BaseView.card_named, BaseMove.card_is)


def snapshot(value: Any) -> Any:
    """Records and rows as plain, comparable values."""
    if isinstance(value, Record):
        names = (name for name in value._fields if name not in _NOT_OF_THE_POSITION)
        return {name: snapshot(getattr(value, name)) for name in names}
    if isinstance(value, Row) and value._numbers is not None:
        return value._numbers[: len(value)]
    return [snapshot(item) for item in value] if isinstance(value, Row | tuple) else value


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list | dict | set | frozenset):
        yield from (text for item in value for text in _texts_in(item))


def _attempt(function: Callable[..., Any], *arguments: Any, guessed: bool = False) -> Any:
    """A `guessed` argument may be a word that the method does not know, or of the wrong kind."""
    try:
        return snapshot(function(*arguments))
    except Exception as error:
        if not (guessed or isinstance(error, IndexError | ZeroDivisionError)):
            raise
        return type(error).__name__


class Questioner:
    def __init__(self, rules: Any, cards: Cards) -> None:
        labels = [*dict.fromkeys(label for card in cards for label in card.labels)]
        self._rules, self._labels = rules, labels[:: 1 + len(labels) // _SAMPLE_LABELS]
        self._calls = cache(self._calls_of)

    def answers(self, reader: Any) -> dict[str, Any]:
        found = {}
        for name, member in members(type(reader)).items():
            if name.startswith("_") or name in ("rules", "asks") or member in _FROM_THE_SHEETS:
                continue
            if isinstance(member, property):
                found[name] = _attempt(getattr, reader, name)
                continue
            calls, guessed = self._calls(member)
            for arguments in calls:
                found[f"{name}{arguments}"] = _attempt(member, reader, *arguments, guessed=guessed)
        return found

    def _calls_of(self, method: FunctionType) -> tuple[list[tuple[Any, ...]], bool]:
        parameters = list(inspect.signature(method).parameters.values())[1:]
        samples = [self._samples(method, each) for each in parameters]
        has_text = any(isinstance(value, str) for each in samples for value in each)
        return [*itertools.product(*samples)], has_text

    def _samples(self, method: FunctionType, parameter: inspect.Parameter) -> Sequence[Any]:
        """Numbers, text, or both where nothing says which it takes."""
        rules, kind = self._rules, parameter.annotation
        named = [*_texts_in([parameter.default, *get_args(kind)])]
        is_text = kind in (str, "str") or bool(named) or "Literal['" in str(kind)
        numbers: Sequence[int] = _SAMPLE_NUMBERS
        if "seat" in parameter.name:
            numbers = range(rules.players)
        elif "card" in parameter.name:
            numbers = range(1, rules.card_count + 1, 1 + rules.card_count // _SAMPLE_CARDS)
        is_open = kind is _UNSAID and parameter.default is _UNSAID
        if not is_text and (not is_open or parameter.name in ("seat", "card")):
            return numbers
        constants = [code.co_consts for code in code_objects(method.__code__)]
        mentioned = sorted(_texts_in([*constants, *outside_values(method).values()]))
        texts = dict.fromkeys([*named, *mentioned, *self._labels])
        return [*(() if is_text else numbers), *(each for each in texts if each != method.__doc__)]
