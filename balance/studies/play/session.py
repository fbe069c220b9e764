"""A person in one seat, and bots in the rest. Nothing here reads a key or prints."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from balance.engine.faults import describe_error
from balance.engine.function_pointers import Notify
from balance.errors import BadInput, BalanceError, RunFailed
from balance.plurals import counted
from balance.runs.manifest_parts import caveats_of
from balance.runs.resolving import Resolver
from balance.runs.scenario import Scenario
from balance.studies.play.context import Context
from balance.studies.play.position import Position

PERSON = "you"


class Hint(NamedTuple):
    label: str
    rating_means: str
    chosen: str
    ratings: dict[str, float]


class Session:
    def __init__(self, scenario: Scenario, seat: int, deal: int, notify: Notify) -> None:
        """`seat` counts from 0. The scenario's strategies take the other seats, in order."""
        resolver = Resolver(scenario)
        game, specs = resolver.game, scenario.strategies or [resolver.catalogue.default]
        players = _player_count(scenario.players, specs, game.usual_players)
        game.check_players(players)
        if not 0 <= seat < players:
            raise BadInput(
                f"--seat {seat + 1}: with {counted(players, 'player')}, give 1 to {players}."
            )
        self.seat, self._adviser = seat, specs[0]
        self._specs = specs * (players - 1) if len(specs) == 1 else list(specs)
        self.labels = [resolver.strategy(spec).label for spec in self._specs]
        self._specs.insert(seat, self._adviser)
        self.labels.insert(seat, PERSON)
        self.context = Context(resolver, self.labels, notify)
        bots = [self.context.strategy(spec) for spec in self._specs]
        self.notes = [*resolver.notes, *caveats_of(resolver.source, self.context.setup, bots)]
        if game.story and not game.says_who_sees:
            self.notes.append(
                f"{game.title} does not say who sees its events, so you are told only your own. "
                "Mark them with kit.public, kit.private or kit.secret."
            )
        with self.blaming_the_rules():
            self.position = Position(self.context, scenario.seed, deal)
        self._earlier: list[tuple[Position, list[str]]] = []
        self._unrevealed: list[str] = []
        """The bots' moves, in a game with no story, that the person has yet to be told."""
        self._told = 0

    @contextmanager
    def blaming_the_rules(self) -> Iterator[None]:
        try:
            yield
        except (BalanceError, OSError):
            raise
        except Exception as error:
            title = self.context.game.title
            raise RunFailed(f"The rules of {title} failed: {describe_error(error)}") from None

    def play_on(self) -> Iterator[str]:
        """What the person sees, until they have a choice or the game is over."""
        position, game = self.position, self.context.game
        while True:
            if not position.awaits_reveal:
                yield from self._unrevealed
                self._unrevealed = []
            story = position.story(self.seat)
            yield from story[self._told :]
            self._told = len(story)
            if position.is_over:
                return
            if position.seat != self.seat:
                move = position.choice(self._specs[position.seat])
                if game.nothing_hidden and not game.has_story:
                    self._unrevealed.append(f"  Seat {position.seat + 1}: {move}")
            elif len(moves := position.legal_moves()) == 1:
                yield f"  Your only move: {(move := moves[0])}"
            else:
                return
            position.apply(move)

    def make(self, move: str) -> None:
        before = self.position.copy(), self._unrevealed.copy()
        self.position.apply(move)
        self._earlier.append(before)

    def undo(self) -> None:
        """Back to the person's last choice."""
        if not self._earlier:
            raise BadInput("You have made no move yet, so there is nothing to undo.")
        self.position, self._unrevealed = self._earlier.pop()
        self._told = len(self.position.story(self.seat))

    def hint(self, spec: str = "") -> Hint:
        spec = spec or self._adviser
        strategy, position = self.context.strategy(spec), self.position
        return Hint(
            strategy.label, strategy.rating_means, position.choice(spec), position.ratings(spec)
        )

    def card(self, name: str) -> Mapping[str, object]:
        """Its row of the sheet, without the empty cells."""
        card = self.context.cards[self.position.card(name)]
        return {key: value for key in card.columns() if (value := getattr(card, key))}


def _player_count(asked: Sequence[int] | None, specs: Sequence[str], usual: int) -> int:
    count, *more = asked or [usual if len(specs) == 1 else len(specs) + 1]
    if more:
        raise BadInput("--players: give one number.")
    if len(specs) not in (1, count - 1):
        raise BadInput(
            f"With {counted(count, 'player')}, give one --strategy for all the other seats, or "
            f"one for each. {len(specs)} were given."
        )
    return count
