"""The designer's seat at a game against the bots. It holds only what that seat may see."""

import math
import random

from balance.engine.function_pointers import silent
from balance.engine.telling import tell_rating, tell_result
from balance.errors import BadInput
from balance.runs.scenario import Scenario
from balance.studies.play.session import Hint, Session

_DEALS = 2**40


class Seat:
    def __init__(self, scenario: Scenario, seat: int) -> None:
        self.session = Session(scenario, seat, random.randrange(_DEALS), silent)
        self.story: list[str] = []
        self.marks: list[int] = []
        """The length of the story at each of the person's choices."""
        self.hint: Hint | None = None
        self._play_on()

    def _play_on(self) -> None:
        with self.session.blaming_the_rules():
            self.story += self.session.play_on()
            self._look()

    def _look(self) -> None:
        position, self.hint = self.session.position, None
        self.table, self.moves = position.show(self.session.seat), position.legal_moves()

    def make(self, move: str) -> None:
        if move not in self.moves:
            raise BadInput("That move is no longer open.")
        with self.session.blaming_the_rules():
            self.session.make(move)
        self.marks.append(len(self.story))
        self.moves = []  # If a bot fails now, its moves must not be offered in their place.
        self._play_on()

    def undo(self) -> None:
        self.session.undo()
        del self.story[self.marks.pop() :]
        self._look()

    def ask_for_hint(self) -> None:
        if self.moves:
            with self.session.blaming_the_rules():
                self.hint = self.session.hint()

    def rating_of(self, move: str) -> str:
        return tell_rating(self.hint.ratings.get(move, math.nan)) if self.hint else ""

    @property
    def ending(self) -> list[str]:
        session = self.session
        if not (result := session.position.result):
            return []
        return [
            tell_result(session.context.game, seat, label, result.scores[seat], result.wins[seat])
            for seat, label in enumerate(session.labels)
        ]
