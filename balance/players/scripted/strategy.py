"""A strategy that rates each move: written in Python, or made from a TOML file."""

import traceback
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from balance.compiler.reach import Reach
from balance.engine.asking import PlayerRecord
from balance.engine.choosers import make_chooser
from balance.engine.faults import describe_error
from balance.engine.function_pointers import FunctionPointer, Notify, silent
from balance.engine.fusing import gains_by_fusing, make_fused_loop
from balance.engine.loop import Entry
from balance.engine.simulator import Player, Simulator
from balance.errors import as_sentence
from balance.importers.sheets.cards import Cards
from balance.kit.declared.by_word import key_by_words
from balance.kit.game import Game
from balance.players.guards import Misconduct, misconduct
from balance.players.remembering import parts_of
from balance.players.script import Script
from balance.players.strategies import MISTAKES, Strategy, declared_parameters

_RATER_FILE = "<parameters>"
_PLAIN = "def rater(view, move, numbers):\n    return 1.0 * rate(view, move, {all})"
_WITH_MEMORY = """\
def prepare(view, numbers):
    return recall(view, {some}), numbers
def rater(view, move, prepared):
    memory, numbers = prepared
    return 1.0 * rate(view, move, memory, {all})
"""


@dataclass(frozen=True, kw_only=True)
class Scripted(Strategy):
    source: Script

    @property
    def script(self) -> Script:
        return self.source

    @property
    def function(self) -> FunctionType:
        return self.source.load()

    @property
    def digest(self) -> str:
        return self.source.bundle.digest

    def _for_chooser(self) -> tuple[list[Any], list[float]]:
        """What `make_chooser` takes. Numbers are data, so changing one compiles nothing."""
        values, function = self.parameters, self.source.load()
        numbers: list[float] = []
        given = {}
        for name, default in declared_parameters(function).items():
            if isinstance(default, str):
                given[name] = f"{name}={values[name]!r}"
            else:
                given[name] = f"{name}={type(default).__name__}(numbers[{len(numbers)}])"
                numbers.append(float(values[name]))
        scope: dict[str, Any] = {"__name__": __name__, "rate": function}
        source = _PLAIN.format(all=", ".join(given.values()))
        if parts := parts_of(function):
            scope |= {"rate": parts.rate, "recall": parts.recall}
            some = ", ".join(given[name].partition("=")[2] for name in parts.parameters)
            source = _WITH_MEMORY.format(all=", ".join(given.values()), some=some)
        exec(compile(source, _RATER_FILE, "exec"), scope)
        return [scope[name] for name in ("rater", "prepare") if name in scope], numbers

    def player(
        self,
        simulator: Simulator,
        *,
        cards: Cards | None = None,
        compiled: bool = True,
        notify: Notify = silent,
        warn: Notify = silent,
    ) -> Player:
        functions, numbers = self._for_chooser()
        key = self.source, compiled, *(v for v in self.parameters.values() if isinstance(v, str))
        if key not in simulator.choosers:
            simulator.choosers[key] = self._chooser(simulator.game, functions, compiled, notify)
        pointer = simulator.choosers[key]
        warn_if_slow(pointer, f"Strategy {self.name}", warn)
        record = PlayerRecord()
        record.choose, record.mistakes = pointer.address, float(self.parameters[MISTAKES])
        for index, number in enumerate(numbers):
            record.parameters[index] = number
        return Player(record, [pointer])

    def _chooser(
        self, game: Game, functions: list[Any], compiled: bool, notify: Notify
    ) -> FunctionPointer:
        if game.course and game.course.words:
            reached = (Reach(each, through_classes=False).functions for each in functions)
            key_by_words((each for found in reached for each in found), game.course.words)
        if offence := misconduct(self.source):
            return FunctionPointer(_stopping(offence), "", compiled=False)
        chooser = make_chooser(game, *functions)
        return FunctionPointer(chooser, f"strategy {self.name}", compiled, notify)

    def fused_loop(self, simulator: Simulator, notify: Notify) -> FunctionPointer | None:
        (rater, *remembers), _ = self._for_chooser()
        if remembers or misconduct(self.source) or not gains_by_fusing(rater):
            return None
        title = f"{simulator.game.title} and {self.name} together, for a long run"
        loop = make_fused_loop(simulator.game, rater)
        pointer = FunctionPointer(loop, title, True, notify, optional=True)
        return pointer if pointer.compiled else None


def warn_if_slow(pointer: FunctionPointer, subject: str, warn: Notify) -> None:
    if pointer.refusal:
        warn(
            f"{subject} runs as plain Python, with the same results but hundreds of times "
            f"slower, because this will not compile: {pointer.refusal}"
        )


def _stopping(offence: Misconduct) -> Entry:
    def choose(_rules: int, _table: int, _moves: int, _player: int) -> int:
        raise offence

    return choose


def describe_failure(strategy: Strategy, error: BaseException | None) -> str:
    """Why a strategy failed, at its own line if that is known and else where it is defined."""
    if isinstance(error, Misconduct):
        return as_sentence(str(error))
    if strategy.plays_games_out and error is None:
        return (
            "the rules failed in a game that it played out, from a fresh deal of what it cannot "
            "see. `balance verify` checks the rules and their redeal."
        )
    frames = traceback.extract_tb(error.__traceback__ if error else None)
    place = strategy.script.place
    if isinstance(error, TypeError) and frames[-1].filename == _RATER_FILE:
        return f"{place}: it must return a number for every move, and did not."
    cause = describe_error(error)
    return cause if ", line " in cause else f"{place}: {cause}"
