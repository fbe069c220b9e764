"""A game in progress. It runs the game's own rules, as plain Python."""

import ctypes
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from balance.engine.loop import NO_LEGAL_MOVE, Match, require_mover
from balance.engine.simultaneous import forget_commitments, is_in_round
from balance.engine.telling import tell_events, tell_move
from balance.errors import BadInput, nearest, quoted
from balance.kit.chance import start_streams
from balance.kit.core.primitives import address_of, name_key
from balance.kit.core.records import content, copy_of
from balance.kit.game import Game
from balance.kit.state import LOG_WIDTH, End, Log, Moves
from balance.plurals import counted
from balance.runs.resolving import Resolver
from balance.runs.scenario import Scenario
from balance.studies.play.bots import Choice, Opinion
from balance.studies.play.context import Context, Named
from balance.studies.play.panel import plain_panel

_EVENTS_A_STEP = 1024
_MOST_DEALS = 2**62


@dataclass(frozen=True)
class Result:
    """How a game ended. `scores` and `wins` are by seat, and a tie shares the win."""

    scores: tuple[int, ...]
    wins: tuple[float, ...]
    turns: int
    end: str
    """`finished`, `stalled` or `capped`."""

    @property
    def winners(self) -> tuple[int, ...]:
        return tuple(seat for seat, share in enumerate(self.wins) if share)


class Position:
    """Made by `balance.start`. Seats count from 0 here, as in the rules, and from 1 in words."""

    def __init__(self, context: Context, seed: int, deal: int) -> None:
        self._context = context
        self.rules: Any = context.rules
        self.table: Any = context.game.table()
        """Everything, hidden or not. A test may change it to set a scene."""
        self._events: list[list[int]] = []
        self._choices: list[tuple[int, Choice]] = []
        start_streams(self.table, seed, deal)
        self._step(lambda: context.game.setup(self.rules, self.table))

    @property
    def players(self) -> int:
        return int(self.rules.players)

    @property
    def seat(self) -> int:
        """Who is to move."""
        return int(self.table.seat)

    @property
    def turns(self) -> int:
        return int(self.table.turns)

    @property
    def is_over(self) -> bool:
        return bool(self.table.end != End.LIVE)

    @property
    def awaits_reveal(self) -> bool:
        """Whether some have chosen a simultaneous move, and others have yet to."""
        return is_in_round(self.table)

    @property
    def result(self) -> Result | None:
        """None until the game is over."""
        if not self.is_over:
            return None
        match, table, seats = Match(), copy_of(self.table), range(self.players)
        self._context.steps.finish(match, self.rules, table)
        scores = tuple(self._context.game.score(self.rules, table, seat) for seat in seats)
        wins = tuple(match.wins[seat] for seat in seats)
        return Result(scores, wins, self.turns, End(table.end).name.lower())

    def legal_moves(self) -> list[str]:
        """In words, in the order that the rules offer them. There are none once it is over."""
        return [] if self.is_over else self._words(self._offer(copy_of(self.table)))

    def apply(self, move: str) -> None:
        """Make one of `legal_moves()`, and play on to the next. If that fails, nothing changes."""
        choice, words = self._open_choice()
        keys = [name_key(each) for each in words]
        if not isinstance(move, str) or name_key(move) not in keys:
            raise BadInput(
                f"{quoted(move)} is not a legal move for seat {self.seat + 1}. "
                f"{nearest(move, words)}"
            )
        seat, packed = self.seat, choice.moves[keys.index(name_key(move))]

        def make() -> None:
            self._offer(self.table)  # Rules may change the table as they offer.
            self._context.make_move(self.rules, self.table, packed)

        self._step(make)
        # No strategy hears of a forced move.
        self._choices += [(seat, choice)] if len(words) > 1 else []

    def choice(self, strategy: Named = None) -> str:
        """The move that a strategy would make, had it sat in this seat all game."""
        words, opinion = self._opinion(strategy)
        return words[opinion.chosen]

    def ratings(self, strategy: Named = None) -> dict[str, float]:
        """What a strategy makes of each legal move: the higher the better, and NaN if nothing."""
        words, opinion = self._opinion(strategy)
        return dict(zip(words, opinion.ratings, strict=True))

    def view(self, seat: int | None = None) -> Any:
        """What a strategy in that seat would be given now. By default, the mover's."""
        forget_commitments(table := copy_of(self.table))
        return self._context.game.view(self.rules, table, self._seat_or_mover(seat))

    def show(self, seat: int | None = None) -> str:
        """The view, as text for a person."""
        return "\n".join(
            (self._context.game.show or plain_panel)(self.view(seat), self._context.name)
        )

    def story(self, seat: int | None = None) -> list[str]:
        """What has happened so far: all of it, or what one seat has seen."""
        reader = None if seat is None else self._seat_or_mover(seat)
        return list(
            filter(None, tell_events(self._context.game, self._context.cards, self._events, reader))
        )

    def card(self, name: str) -> int:
        """The number by which the table knows a card."""
        return self._context.cards.number_of(str(name))

    def copy(self) -> Self:
        """One that goes its own way, with the same cards and dice still to come."""
        twin = object.__new__(type(self))
        twin._events, twin._choices = self._events.copy(), self._choices.copy()
        twin._context, twin.rules, twin.table = self._context, self.rules, copy_of(self.table)
        return twin

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        state = "over" if self.is_over else f"seat {self.seat + 1} to move"
        return f"<{self._context.game.title} after {counted(self.turns, 'turn')}, {state}>"

    def _seat_or_mover(self, seat: int | None) -> int:
        if seat is None:
            return self.seat
        if isinstance(seat, bool) or seat not in range(self.players):
            raise BadInput(f"Seats go from 0 to {self.players - 1}, not {quoted(seat)}.")
        return int(seat)

    def _offer(self, table: Any) -> Choice:
        require_mover(self.rules, table)
        moves = Moves()
        self._context.game.legal_moves(self.rules, table, moves)
        if moves.count == 0:
            raise ValueError(NO_LEGAL_MOVE)
        return Choice(content(table), tuple(moves.packed[at] for at in range(moves.count)))

    def _words(self, choice: Choice) -> list[str]:
        """Moves that the game words alike are numbered, so that each can be asked for."""
        game, uses, words = self._context.game, Counter[int](), []
        for move in choice.moves:
            plain = tell_move(game, self._context.cards, game.move(self.rules, self.table, move))
            uses[key := name_key(plain)] += 1
            words.append(plain if uses[key] == 1 else f"{plain} ({uses[key]})")
        return words

    def _open_choice(self) -> tuple[Choice, list[str]]:
        if self.is_over:
            raise BadInput("The game is over, so there is no move to make.")
        choice = self._offer(copy_of(self.table))
        return choice, self._words(choice)

    def _opinion(self, named: Named) -> tuple[list[str], Opinion]:
        strategy, (now, words) = self._context.strategy(named), self._open_choice()
        if len(words) == 1:
            return words, Opinion(0, [float("nan")], b"")
        earlier = [choice for seat, choice in self._choices if seat == self.seat]
        return words, self._context.bots.opinion(strategy, earlier, now)

    def _step(self, change: Callable[[], None], room: int = _EVENTS_A_STEP) -> None:
        """Make a change, and begin any turns that follow, with their events logged."""
        table, before = self.table, content(self.table)
        log, entries = Log(), np.empty((room, LOG_WIDTH), np.int64)
        log.capacity, log.entries, table.log = room, entries.ctypes.data, address_of(log)
        is_whole = False
        try:
            change()
            while not table.in_turn and not self.is_over:
                self._context.steps.next_turn(self.rules, table)
            is_whole = log.count <= room
        finally:
            table.log = 0
            if not is_whole:
                ctypes.memmove(address_of(table), before, len(before))
        if is_whole:
            self._events += entries[: log.count].tolist()
        else:
            self._step(change, log.count)


def start(
    game: str | Game,
    players: int | None = None,
    *,
    seed: int = 0,
    deal: int = 0,
    set: Mapping[str, object] | None = None,
    cards: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    lineup: Sequence[str] | None = None,
) -> Position:
    """Deal a game, as a sweep with this seed deals its deal number `deal`.

    `columns` says what the sheets' headings mean, as a scenario's `[columns]` does.
    `lineup` gives the label of each seat's strategy, for the few settings that go by label.
    """
    given = {"players": players, "seed": seed, "set": set, "cards": cards, "strategies": lineup}
    given["columns"] = columns
    given["game"] = game.name if isinstance(game, Game) else game
    asked = Scenario.checked({key: value for key, value in given.items() if value is not None})
    if type(deal) is not int or not 0 <= deal < _MOST_DEALS:
        raise BadInput(f"deal: {quoted(deal)} is not a whole number from 0 up.")
    resolver = Resolver(asked, game=game if isinstance(game, Game) else None)
    game = resolver.game
    count, *more = asked.players or [len(asked.strategies or ()) or game.usual_players]
    game.check_players(count)
    labels = asked.strategies or [resolver.catalogue.default] * count
    if more or len(labels) != count:
        raise BadInput("players is one number, and lineup has one label for each of them.")
    return Position(Context(resolver, labels), asked.seed, deal)
