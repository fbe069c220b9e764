"""A game in progress. It runs the game's own rules, as plain Python."""

import ctypes
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from balance.engine.asking import awaits_reveal, forget_commitments
from balance.engine.stepping import Moment
from balance.engine.telling import tell_events, tell_move
from balance.errors import BadInput, nearest, quoted
from balance.kit.core.primitives import address_of, name_key
from balance.kit.core.records import copy_of
from balance.kit.game import Game
from balance.kit.state import End
from balance.players.search.weighing import Weighing
from balance.players.strategies import Strategy
from balance.plurals import counted
from balance.runs.resolving import Resolver
from balance.runs.scenario import Scenario
from balance.studies.play.bots import Choice, Opinion
from balance.studies.play.context import Context, Named
from balance.studies.play.scene import Layout, Scene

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
        self._moment, self._events = context.stepper.deal(seed, deal)
        self.table: Any = context.stepper.table_at(self._moment)
        """Everything, hidden or not. A test may change it to set a scene."""
        self._choices: list[tuple[int, Choice]] = []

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
        return awaits_reveal(self.table)

    @property
    def result(self) -> Result | None:
        """None until the game is over."""
        if not self.is_over:
            return None
        table, seats = copy_of(self.table), range(self.players)
        match = self._context.stepper.outcome(table)
        scores = tuple(self._context.game.score(self.rules, table, seat) for seat in seats)
        wins = tuple(match.wins[seat] for seat in seats)
        return Result(scores, wins, self.turns, End(table.end).name.lower())

    def legal_moves(self) -> list[str]:
        """In words, in the order that the rules offer them. There are none once it is over."""
        return [] if self.is_over else self._words(self._now())

    def apply(self, move: str) -> None:
        """Make one of `legal_moves()`, and play on to the next. If that fails, nothing changes."""
        choice, words = self._open_choice()
        keys = [name_key(each) for each in words]
        if not isinstance(move, str) or name_key(move) not in keys:
            raise BadInput(
                f"{quoted(move)} is not a legal move for seat {self.seat + 1}. "
                f"{nearest(move, words)}"
            )
        seat, packed = self.seat, choice.moment.moves[keys.index(name_key(move))]

        self._moment, events = self._context.stepper.after(choice.moment, packed)
        ctypes.memmove(address_of(self.table), self._moment.table, len(self._moment.table))
        self._events += events
        # No strategy hears of a forced move.
        self._choices += [(seat, choice)] if len(words) > 1 else []

    def choice(self, strategy: Named = None) -> str:
        """The move that a strategy would make, had it sat in this seat all game."""
        words, opinion = self._opinion(self._context.strategy(strategy))
        return words[opinion.chosen]

    def ratings(self, strategy: Named = None) -> dict[str, float]:
        """What a strategy makes of each legal move: the higher the better, and NaN if nothing."""
        words, opinion = self._opinion(self._context.strategy(strategy))
        return dict(zip(words, opinion.ratings, strict=True))

    def outcomes(self, strategy: Named) -> list[float]:
        """By legal move, the mover's mean result in a few games that a strategy plays on."""
        rollout = self._context.strategy(strategy).habit
        return self._opinion(Weighing(label=rollout.label, name="hint", rollout=rollout))[1].ratings

    def view(self, seat: int | None = None) -> Any:
        """What a strategy in that seat would be given now. By default, the mover's."""
        forget_commitments(table := copy_of(self.table))
        return self._context.game.view(self.rules, table, self._seat_or_mover(seat))

    def show(self, seat: int | None = None) -> str:
        """The view, as text for a person."""
        return "\n".join(Layout(self._context, self.view(seat)).lines())

    def scene(self, seat: int) -> Scene:
        """What a person in that seat needs in order to play."""
        view, moves = self.view(seat), {}
        if not self.is_over and seat == self.seat:
            now, move = self._now(), self._context.game.move
            made = (move(self.rules, view._table, packed) for packed in now.moves)
            moves = dict(zip(self._words(now), made, strict=True))
        return Scene.of(self._context, view, moves)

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
        twin._moment = self._moment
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

    def _now(self) -> Moment:
        """With any changes that have been made to the table since."""
        self._moment = self._context.stepper.edited(self._moment, self.table)
        return self._moment

    def _words(self, moment: Moment) -> list[str]:
        """Moves that the game words alike are numbered, so that each can be asked for."""
        game, uses, words = self._context.game, Counter[int](), []
        for move in moment.moves:
            plain = tell_move(game, self._context.cards, game.move(self.rules, self.table, move))
            uses[key := name_key(plain)] += 1
            words.append(plain if uses[key] == 1 else f"{plain} ({uses[key]})")
        return words

    def _open_choice(self) -> tuple[Choice, list[str]]:
        if self.is_over:
            raise BadInput("The game is over, so there is no move to make.")
        return Choice(self._now()), self._words(self._moment)

    def _opinion(self, strategy: Strategy) -> tuple[list[str], Opinion]:
        now, words = self._open_choice()
        if len(words) == 1:
            return words, Opinion(0, [float("nan")], b"")
        earlier = [choice for seat, choice in self._choices if seat == self.seat]
        return words, self._context.bots.opinion(strategy, earlier, now)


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
