"""Goes from question to question in plain Python, and back to any that it has come to."""

import ctypes
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balance.engine.asking import NO_LEGAL_MOVE, Match, PlayerRecord, list_moves
from balance.engine.memory import Memories
from balance.engine.steps import Stage, steps_of
from balance.engine.trail import NO_ANSWER, Trail, given_answer
from balance.kit.chance import start_streams
from balance.kit.core.primitives import address_of, call, record_at, stop, until_stopped
from balance.kit.core.records import R, content, copy_of
from balance.kit.core.small_set import SmallSet
from balance.kit.declared.table import Player
from balance.kit.game import Game
from balance.kit.state import LOG_WIDTH, BaseTable, End, Log, Milestone, Moves, note
from balance.kit.views import TableReader

Events = list[list[int]]
Variables = dict[tuple[str, str], object]
"""By the place of the line that is waiting, and by name."""
_EVENTS_A_STEP = 1024


def record_from(kind: type[R], image: bytes) -> R:
    record = kind()
    ctypes.memmove(address_of(record), image, len(image))
    return record


def image_of(table: BaseTable) -> bytes:
    """Without the addresses that tie it to one match."""
    kept = table.log, table._memories, table._journal, table._match, table._trail
    table.log = table._memories = table._journal = table._match = table._trail = 0
    image = content(table)
    table.log, table._memories, table._journal, table._match, table._trail = kept
    return image


@dataclass(frozen=True, eq=False)
class Moment:
    """A question, or the end of the game, with the way there."""

    start: bytes
    answers: tuple[int, ...] = ()
    edits: tuple[bytes, ...] = (b"",)
    """The table that was put in place at each question of this step, if any was."""
    table: bytes = b""
    offered: bytes = b""
    """The same once the moves have been listed, since rules may change it as they do that."""
    listed: tuple[int, ...] = ()
    failure: Exception | None = None
    """Of the listing."""

    @property
    def moves(self) -> tuple[int, ...]:
        if self.failure:
            raise self.failure
        return self.listed

    @classmethod
    def during_play(cls, table: BaseTable, moves: Moves) -> "Moment":
        """Of a game that keeps a trail."""
        trail, image = record_at(Trail, table._trail), image_of(table)
        answers = tuple(trail.answers[question] for question in range(trail.count))
        start = image_of(record_at(type(table), trail.start))
        return cls(start, answers, (b"",) * (len(answers) + 1), image, image, listed_in(moves))

    def trail(self) -> Trail:
        """As it stands at this question. It points into this moment, which must outlive it."""
        trail = Trail()
        trail.start, trail.size, trail.count = (
            _address(self.start),
            len(self.start),
            len(self.answers),
        )
        for question, answer in enumerate(self.answers):
            trail.answers[question] = answer
        for question, edit in enumerate(self.edits):
            trail.edits[question] = _address(edit) if edit else 0
        return trail


def _address(image: bytes) -> int:
    return ctypes.cast(ctypes.c_char_p(image), ctypes.c_void_p).value or 0


def listed_in(moves: Moves) -> tuple[int, ...]:
    return tuple(moves.packed[index] for index in range(moves.count))


class Question:
    """A moment, laid out as a player's chooser expects to find it."""

    def __init__(self, game: Game, moment: Moment) -> None:
        self.table: Any = record_from(game.table, moment.offered)
        self.moves, self.memories = Moves(), Memories()
        self._moment, self._trail = moment, moment.trail()
        self.table._memories, self.table._trail = map(address_of, (self.memories, self._trail))
        self.moves.count = len(moment.moves)
        for index, move in enumerate(moment.moves):
            self.moves.packed[index] = move

    def put_to(self, player: PlayerRecord, rules: Any) -> int:
        return call(player.choose, *map(address_of, (rules, self.table, self.moves, player)))


class _Run:
    """One go at a step, and at any that follow, until a question has no answer."""

    def __init__(self, table: Any, moment: Moment, room: int) -> None:
        self.table, self.moment, self.is_paused = table, moment, False
        self.match, self.moves, self.trail, self.log = Match(), Moves(), moment.trail(), Log()
        self.entries = np.empty((room, LOG_WIDTH), np.int64)
        self.log.capacity, self.log.entries = room, self.entries.ctypes.data
        self.trail.count, self.trail.given = 0, len(moment.answers)
        self.on_pause: Callable[[], object] = tuple
        self.match.moves = address_of(self.moves)
        table._match, table._trail = address_of(self.match), address_of(self.trail)

    def decide(self, rules: Any, offer: Any, about: Any) -> int:
        table, answer = self.table, given_answer(self.table)
        if answer == NO_ANSWER:
            self._pause(rules, offer, about)
        list_moves(self.match, rules, table, offer, about)
        if self.trail.count + 1 == self.trail.given:  # All before this has been told already.
            table.log = address_of(self.log)
            note(table, Milestone.CHOICE, table.seat)
        return answer

    def _pause(self, rules: Any, offer: Any, about: Any) -> None:
        before, failure, self.table.log = image_of(self.table), None, 0
        try:
            if list_moves(self.match, rules, self.table, offer, about).count == 0:
                raise ValueError(NO_LEGAL_MOVE)
        except Exception as error:
            failure = error
        after = image_of(self.table)
        offered = before if after == before else after
        self.moment = replace(
            self.moment,
            table=before,
            offered=offered,
            listed=listed_in(self.moves),
            failure=failure,
        )
        self.is_paused = True
        self.on_pause()
        stop()


def _plain_value(value: Any) -> object:
    if isinstance(value, tuple | list):
        return [*map(_plain_value, value)]
    if isinstance(value, Player | TableReader):
        return value.seat if isinstance(value, Player) else value._word
    return value if isinstance(value, int | float | SmallSet) else None


def _variables_in_the_rules() -> Variables:
    found: Variables = {}
    for frame, line in traceback.walk_stack(None):
        module, code = frame.f_globals.get("__name__", ""), frame.f_code
        if code is until_stopped.__code__:
            break
        if not module.startswith(("balance.kit.", "balance.engine.")) and code.co_name[-1] != "_":
            place = f"{code.co_filename}, line {line}"
            found |= {(place, name): _plain_value(each) for name, each in frame.f_locals.items()}
    return found


class Stepper:
    def __init__(self, game: Game, rules: Any) -> None:
        self.game, self.rules, self.steps = game, rules, steps_of(game, self._decide)
        self._runs: dict[int, _Run] = {}

    def _decide(self, match: Match, rules: Any, _table: Any, offer: Any, about: Any) -> int:
        return self._runs[address_of(match)].decide(rules, offer, about)

    def table_at(self, moment: Moment) -> Any:
        return record_from(self.game.table, moment.table)

    def deal(self, seed: int, deal: int) -> tuple[Moment, Events]:
        start_streams(table := self.game.table(), seed, deal)
        return self._run(Moment(content(table)), is_new=True, is_blank=True)

    def opening(self) -> Any:
        """A table as it stands before the first turn, or at a question that comes before that."""
        run = _Run(table := self.steps.table(), Moment(b""), 0)
        with self._running(run):
            self.steps.begin(self.rules, table, 0, (0, 0))
            while self.game.course and not (
                run.is_paused or table.end or table._stage == Stage.TURN
            ):
                until_stopped(self.steps.step, (self.rules, table))
        return table

    @contextmanager
    def _running(self, run: _Run) -> Iterator[None]:
        self._runs[address_of(run.match)] = run
        try:
            yield
        finally:
            del self._runs[address_of(run.match)]

    def resume(self, table: Any) -> tuple[Moment, Events]:
        """From a table that is between two steps."""
        return self._run(Moment(image_of(table)), is_new=True)

    def edited(self, moment: Moment, table: Any) -> Moment:
        """The same question, at a table that may have been changed."""
        if (image := image_of(table)) == moment.table:
            return moment
        if moment.table == moment.start:  # Nothing came of the step so far, so it can start there.
            return self._run(Moment(image))[0]
        return self._run(Moment(moment.start, moment.answers, (*moment.edits[:-1], image)))[0]

    def after(self, moment: Moment, move: int) -> tuple[Moment, Events]:
        return self._run(Moment(moment.start, (*moment.answers, move), (*moment.edits, b"")))

    def variables_at(self, moment: Moment) -> Variables:
        run = _Run(table := record_from(self.steps.table, moment.start), moment, 0)
        run.on_pause = lambda: found.update(_variables_in_the_rules())
        found: Variables = {}
        with self._running(run):
            until_stopped(self.steps.step, (self.rules, table))
        return found

    def outcome(self, table: Any) -> Match:
        self.steps.finish(match := Match(), self.rules, copy_of(table))
        return match

    def _run(
        self,
        moment: Moment,
        is_new: bool = False,
        is_blank: bool = False,
        room: int = _EVENTS_A_STEP,
    ) -> tuple[Moment, Events]:
        run = _Run(table := record_from(self.steps.table, moment.start), moment, room)
        table.log = address_of(run.log) * is_new
        with self._running(run):
            if is_blank:
                self.steps.begin(self.rules, table, 0, (0, 0))
                run.moment = Moment(image_of(table))
            while table.end == End.LIVE:
                until_stopped(self.steps.step, (self.rules, table))
                if run.is_paused:
                    break
                run.moment = Moment(image_of(table))
                for question in range(len(moment.edits)):
                    run.trail.edits[question] = 0
                run.trail.count = run.trail.given = 0
        if run.log.count > room:
            return self._run(moment, is_new, is_blank, run.log.count)
        reached = run.moment if run.is_paused else replace(run.moment, table=run.moment.start)
        return reached, run.entries[: run.log.count].tolist()
