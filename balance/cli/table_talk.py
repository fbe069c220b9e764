"""What `balance play` says to a person, and what it makes of their answers."""

import contextlib
import importlib
import math
import sys
from collections.abc import Callable, Iterable

from balance.cli.output import hanging, say, wrapped
from balance.engine.telling import tell_rating, tell_result
from balance.errors import BadInput, nearest, quoted
from balance.notation import write_value
from balance.plurals import counted
from balance.studies.play.session import Session

_MOST_LISTED = 60
_HELP = {
    "3": "Make move number 3. Its words will also do.",
    "hint [NAME]": "Show how a strategy rates your moves.",
    "undo": "Take back your last choice.",
    "show": "Show the table again, and all of your moves.",
    "card NAME": "Show a card's row of the sheet.",
    "quit": "Stop playing.",
}


def _say_each(lines: Iterable[str]) -> None:
    for line in lines:
        text = line.lstrip()
        first, *rest = hanging(" " * (len(line) - len(text) + 4), text).splitlines() or [""]
        say(first[4:], *rest)


class TableTalk:
    def __init__(self, session: Session, seed: int) -> None:
        self._session, self._seed = session, seed
        self._commands: dict[str, Callable[[], None]] = {
            "undo": self._undo,
            "show": lambda: self._show(None),
            "help": self._help,
        }
        self._commands_on = {"hint": self._hint, "card": self._card}

    def run(self) -> None:
        session = self._session
        if sys.stdin and sys.stdin.isatty():
            with contextlib.suppress(ImportError):  # It gives `input` the arrow keys, if it exists.
                importlib.import_module("readline")
        seats = ", ".join(f"seat {k}: {label}" for k, label in enumerate(session.labels, 1))
        say(wrapped(f"{session.context.game.title}, seed {self._seed} ({seats})."))
        say(*(wrapped(f"Note: {note}") for note in session.notes), "")
        self._help()
        with session.blaming_the_rules():
            self._play_on()
            while (answer := self._ask()) is not None:
                try:
                    self._obey(answer)
                except BadInput as problem:
                    say(wrapped(str(problem)))
        if not session.position.is_over:
            say(wrapped("You have left the game. Another --seed gives another deal."))

    def _ask(self) -> str | None:
        """None when the person has done. At a terminal, the last move too can be taken back."""
        is_over, at_terminal = self._session.position.is_over, sys.stdin and sys.stdin.isatty()
        if not sys.stdin or (is_over and not at_terminal):
            return None
        try:
            answer = " ".join(input("undo, or Enter to leave> " if is_over else "> ").split())
        except EOFError:
            say("")
            return None
        except UnicodeDecodeError:
            return "\N{REPLACEMENT CHARACTER}"
        if not at_terminal:
            say(answer)
        leaves = answer.casefold() in ("quit", "q", "exit") or (is_over and not answer)
        return None if leaves else answer

    def _obey(self, answer: str) -> None:
        moves, folded = self._session.position.legal_moves(), answer.casefold()
        word, _, rest = answer.partition(" ")
        numbered = {str(number): move for number, move in enumerate(moves, 1)}
        worded = {" ".join(move.casefold().split()): move for move in moves}
        if command := self._commands.get("help" if answer == "?" else folded):
            command()
        elif move := numbered.get(answer) or worded.get(folded):
            self._session.make(move)
            self._play_on()
        elif word.casefold() in self._commands_on:
            self._commands_on[word.casefold()](rest)
        elif not moves:
            raise BadInput("The game is over.")
        else:
            guess = nearest(answer, [*moves, *self._commands, *self._commands_on])
            guess = f"{guess} " if guess.endswith("?") else ""
            fault = f"{quoted(answer)} is not one of your moves. " if answer else ""
            raise BadInput(f"{fault}{guess}Type a number from 1 to {len(moves)}, or help.")

    def _play_on(self) -> None:
        for number, line in enumerate(self._session.play_on()):
            _say_each([line] if number else ["", line])
        self._show(_MOST_LISTED)

    def _show(self, most: int | None) -> None:
        position = self._session.position
        say("")
        _say_each(position.show(self._session.seat).splitlines())
        say("")
        if result := position.result:
            say(f"The game is {result.end} after {counted(result.turns, 'turn')}.")
            for seat, label in enumerate(self._session.labels):
                told = tell_result(
                    self._session.context.game, seat, label, result.scores[seat], result.wins[seat]
                )
                say(f"  {told}")
            return
        moves = position.legal_moves()
        say(*(hanging(f"{k:>4}  ", move) for k, move in enumerate(moves[:most], 1)))
        if most and len(moves) > most:
            say(f"      and {len(moves) - most:,} more, which `show` lists")

    def _undo(self) -> None:
        self._session.undo()
        say("Your last choice is taken back.")
        self._show(_MOST_LISTED)

    def _help(self) -> None:
        say(*(hanging(f"  {usage:<13}", meaning) for usage, meaning in _HELP.items()))

    def _hint(self, spec: str) -> None:
        hint = self._session.hint(spec)
        say(wrapped(f"{hint.label} would {hint.chosen}. Here is {hint.rating_means}:"))
        numbered = [(k, move, rating) for k, (move, rating) in enumerate(hint.ratings.items(), 1)]
        numbered.sort(key=lambda e: (e[1] != hint.chosen, math.inf if math.isnan(e[2]) else -e[2]))
        for number, move, rating in numbered[:_MOST_LISTED]:
            say(hanging(f"{number:>4}  {tell_rating(rating):>10}  ", move))

    def _card(self, name: str) -> None:
        if not name:
            raise BadInput("Type card and then a card's name.")
        for column, value in self._session.card(name).items():
            say(hanging(f"  {column}: ", write_value(value)))
