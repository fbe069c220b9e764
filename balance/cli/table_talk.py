"""What `balance play` says to a person, and what it makes of their answers."""

import contextlib
import importlib
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from balance.cli.output import hanging, say, wrapped
from balance.errors import BadInput, nearest, quoted
from balance.notation import write_value
from balance.studies.play.faces import Face
from balance.studies.play.session import Session

_MOST_LISTED = 60
_HELP = {
    "3": "Make move number 3. Its words will also do.",
    "hint [NAME]": "Show each move's chance to win, if that strategy plays on.",
    "undo": "Take back your last choice.",
    "show": "Show the table again, with its cards and all of your moves.",
    "card NAME": "Show a card, and its row of the sheet.",
    "log [FILE]": "Add a finished game to a log of playtests.",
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
            "show": self._show_all,
            "help": self._help,
        }
        self._commands_on = {"hint": self._hint, "card": self._card, "log": self._log}
        self._described: set[Face] = set()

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
            key = (f"  {word}: {meaning}" for word, meaning in session.context.faces.key().items())
            _say_each(["", f"Goal: {session.scene.goal}", *key])
            self._play_on()
            while (answer := self._ask()) is not None:
                try:
                    self._obey(answer)
                except BadInput as problem:
                    say(wrapped(str(problem)))
        if not session.position.is_over:
            say(wrapped("You have left the game. Another --seed gives another deal."))

    def _ask(self) -> str | None:
        """None when the person has done. Piped answers that are left over are not made."""
        is_over, at_terminal = self._session.position.is_over, sys.stdin and sys.stdin.isatty()
        if not sys.stdin:
            return None
        try:
            answer = " ".join(input("log, undo, or Enter to leave> " if is_over else "> ").split())
        except EOFError:
            say("")
            return None
        except UnicodeDecodeError:
            return "\N{REPLACEMENT CHARACTER}"
        if not at_terminal:
            answer *= not is_over or answer.casefold().startswith("log")
            say(answer)
        leaves = answer.casefold() in ("quit", "q", "exit") or (is_over and not answer)
        return None if leaves else answer

    def _obey(self, answer: str) -> None:
        moves, folded = self._session.position.legal_moves(), answer.casefold()
        word, _, rest = answer.partition(" ")
        numbered = {str(number): move for number, move in enumerate(moves, 1)}
        names = (
            (name, o.words) for o in self._session.scene.options for name in (o.label, o.words)
        )
        worded = {" ".join(name.casefold().split()): move for name, move in names}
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

    def _show_all(self) -> None:
        self._described.clear()
        self._show(None)

    def _show(self, most: int | None) -> None:
        scene = self._session.scene
        _say_each(["", *scene.layout.lines()])
        if new := [
            face for face in scene.layout.faces if face.facts and face not in self._described
        ]:
            self._described.update(new)
            _say_each(["", "Cards", *(f"  {face.name}: {face.facts}" for face in new)])
        _say_each(["", *(self._session.ending or [scene.question])])
        for number, (_, label, does, _) in enumerate(scene.options[:most], 1):
            say(hanging(f"{number:>4}  ", f"{label}: {does}" if does else label))
        if most and len(scene.options) > most:
            say(f"      and {len(scene.options) - most:,} more, which `show` lists")

    def _undo(self) -> None:
        self._session.undo()
        say("Your last choice is taken back.")
        self._show(_MOST_LISTED)

    def _help(self) -> None:
        say(*(hanging(f"  {usage:<13}", meaning) for usage, meaning in _HELP.items()))

    def _hint(self, spec: str) -> None:
        hint, moves = self._session.hint(spec), self._session.scene.options
        listed = {each.words: (number, each.label) for number, each in enumerate(moves, 1)}
        say(wrapped(hint.advice))
        for move, figure in [*hint.figures.items()][:_MOST_LISTED]:
            say(hanging(f"{listed[move][0]:>4}  {figure:>6}  ", listed[move][1]))
        say(wrapped(hint.method))

    def _log(self, file: str) -> None:
        path = self._session.log(Path(file) if file else None)
        say(wrapped(f"It is added to {path}, which `balance compare` holds against a run."))

    def _card(self, name: str) -> None:
        if not name:
            raise BadInput("Type card and then a card's name.")
        session = self._session
        say(wrapped(session.context.faces[session.position.card(name)].facts))
        for column, value in session.card(name).items():
            say(hanging(f"  {column}: ", write_value(value)))
