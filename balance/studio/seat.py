"""The designer's seat at a game against the bots. It holds only what that seat may see."""

import random

from balance.engine.function_pointers import silent
from balance.errors import BadInput
from balance.runs.resolving import Resolver
from balance.studies.play.hints import Hint
from balance.studies.play.scene import Area, Option
from balance.studies.play.session import Session

_DEALS = 2**40


class Seat:
    def __init__(self, resolver: Resolver, seat: int) -> None:
        self.session = Session(resolver, seat, random.randrange(_DEALS), silent)
        self.story: list[str] = []
        self.marks: list[int] = []
        """The length of the story at each of the person's choices."""
        self.hint: Hint | None = None
        self._play_on()

    def _play_on(self) -> None:
        try:
            with self.session.blaming_the_rules():
                self.story += self.session.play_on()
        finally:  # If a bot has failed, the seat is offered nothing but to undo.
            self._look()

    def _look(self) -> None:
        with self.session.blaming_the_rules():
            self.scene, self.ending, self.hint = self.session.scene, self.session.ending, None

    @property
    def areas(self) -> list[Area]:
        """Yours, then the other seats, so that no score is pushed off the screen."""
        return sorted(self.scene.layout.areas, key=lambda a: (not a.is_yours, a.seat is None))

    @property
    def options(self) -> list[Option]:
        """Those of one kind together."""
        kinds = [each.kind for each in self.scene.options]
        return sorted(self.scene.options, key=lambda each: kinds.index(each.kind))

    def make(self, move: str) -> None:
        if move not in (option.words for option in self.scene.options):
            raise BadInput("That move is no longer open.")
        with self.session.blaming_the_rules():
            self.session.make(move)
        self.marks.append(len(self.story))
        self._play_on()

    def undo(self) -> None:
        self.session.undo()
        del self.story[self.marks.pop() :]
        self._look()

    def ask_for_hint(self) -> None:
        if self.scene.options:
            with self.session.blaming_the_rules():
                self.hint = self.session.hint()
