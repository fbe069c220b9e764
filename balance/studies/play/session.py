"""A person in one seat, and bots in the rest. Nothing here reads a key or prints."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from balance.engine.faults import describe_error
from balance.engine.function_pointers import Notify
from balance.engine.telling import tell_result
from balance.errors import BadInput, BalanceError, RunFailed
from balance.importers.playlogs.appending import append_play
from balance.plurals import counted
from balance.runs.manifest_parts import caveats_of
from balance.runs.resolving import Resolver
from balance.studies.play.context import Context
from balance.studies.play.hints import Hint, hint_at
from balance.studies.play.position import Position
from balance.studies.play.scene import Scene

PERSON = "you"


class Session:
    def __init__(self, resolver: Resolver, seat: int, deal: int, notify: Notify) -> None:
        """`seat` counts from 0. The scenario's strategies take the other seats, in order."""
        scenario = resolver.scenario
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
        self._told, self._helps = 0, set[str]()
        self.logged_in: Path | None = None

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
                move = moves[0]
                yield from [f"  Your only move: {move}"] * (move != "pass")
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
        self._helps.add("undo")
        self._told = len(self.position.story(self.seat))

    @property
    def scene(self) -> Scene:
        return self.position.scene(self.seat)

    def hint(self, spec: str = "") -> Hint:
        hint = hint_at(self.position, self.context, spec or self._adviser)
        self._helps.add("hints")
        return hint

    @property
    def ending(self) -> list[str]:
        """Nothing, until the game is over."""
        if not (result := self.position.result):
            return []
        game, seats = self.context.game, zip(self.labels, result.scores, result.wins, strict=True)
        how = {"stalled": "has stalled", "capped": "is cut short"}.get(result.end, "is over")
        is_lost = not result.wins[self.seat] and game.outcome != "payoff"
        return [
            f"The game {how} after {counted(result.turns, 'turn')}.{' You lose.' * is_lost}",
            *(tell_result(game, seat, *each) for seat, each in enumerate(seats)),
        ]

    @property
    def usual_log(self) -> Path:
        return Path("playtests", f"{self.context.game.name}.csv")

    def log(self, path: Path | None = None) -> Path:
        """Adds the finished game to a log that `compare` reads."""
        game, result = self.context.game, self.position.result
        if not result:
            raise BadInput("Only a game that is over can be logged.")
        if self.logged_in:
            raise BadInput(f"This game is already in {self.logged_in}.")
        winners = " ".join(str(seat + 1) for seat in result.winners) or "nobody"
        if game.outcome == "together" or len(self.labels) == 1:
            winners = "won" if result.winners else "lost"
        scores = dict.fromkeys(range(game.max_players), "") | dict(enumerate(result.scores))
        helps = f", with {' and '.join(sorted(self._helps))}" * bool(self._helps)
        row = {
            "date": date.today().isoformat(),
            "game": game.title,
            "players": len(self.labels),
            "winner": winners,
            "turns": result.turns,
            **{f"score_{seat + 1}": score for seat, score in scores.items()},
            "incomplete": "yes" * (result.end != "finished"),
            "notes": " v ".join(self.labels) + helps,
        }
        append_play(path := path or self.usual_log, row)
        self.logged_in = path
        return path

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
