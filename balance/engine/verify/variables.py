"""Finds a secret that a turn keeps in a variable, where no fresh deal can reach it.

The step is played again from a fresh deal in which the seat sees just the same. Both are then given
one table, and if they go different ways, a variable has carried the difference.
"""

import contextlib
import random
from collections.abc import Callable, Container, Iterator
from typing import Any

from balance.engine.stepping import Events, Moment, Stepper, record_from
from balance.engine.telling import tell_events
from balance.engine.verify.questioning import snapshot
from balance.importers.sheets.cards import Cards
from balance.kit.declared.layout import piles_by_number
from balance.kit.declared.unseen import knows
from balance.kit.state import Milestone
from balance.kit.visibility import OWNER

_TRIES, _MOST_MOVES, _MOST_QUESTIONS = 4, 24, 20
_TAKEN = (Milestone.DEALT, Milestone.DRAWN, Milestone.MOVED, Milestone.SHOWN)
Redeal = Callable[[Any, int, int], Any]
"""Of a table, for a seat, with a key for its luck."""


class Variables:
    def __init__(self, stepper: Stepper, cards: Cards, redeal: Redeal) -> None:
        self._stepper, self._game, self._cards, self._redeal = stepper, stepper.game, cards, redeal

    def _replayed(
        self, start: Any, answers: tuple[int, ...], secrets: Container[Any] = (), key: int = 0
    ) -> tuple[Moment, Events]:
        """Another answer stands in if one is no longer legal, or with its seat is in `secrets`."""
        chance = random.Random(f"{start.turns} {key}")
        start._tells_itself = True
        moment, events = self._stepper.resume(start)
        for answer in answers:
            if not moment.listed:
                break
            is_secret = secrets and (self._stepper.table_at(moment).seat, answer) in secrets
            usual = answer if answer in moment.moves else moment.moves[0]
            given = chance.choice(moment.moves) if is_secret else usual
            moment, more = self._stepper.after(moment, given)
            events = events + more
        return moment, events

    def _with_seen_cards_kept(self, moment: Moment, events: Events, seat: int) -> Any:
        start = record_from(self._game.table, moment.start)
        for event, pile, card, _, seats in events:
            if event in _TAKEN and seats >> seat & 1:
                part, place = piles_by_number(self._game.table)[pile]
                cards = part.of(start, place)
                unknown = [
                    p for p, c in enumerate(cards) if c == card and not knows(cards, p, seat)
                ]
                for position in unknown[:1] if part.seen_by is OWNER else unknown[-1:]:
                    cards._show(position, position + 1, 1 << seat)
        return start

    def _told(self, events: Events, seat: int) -> list[str]:
        return [*filter(None, tell_events(self._game, self._cards, events, seat))]

    def leaks(self, moment: Moment) -> Iterator[str]:
        table = self._stepper.table_at(moment)
        seat = table.seat
        first, events = self._replayed(record_from(self._game.table, moment.start), moment.answers)
        secrets = {
            (chooser, move)
            for event, chooser, _, move, is_secret in events
            if event == Milestone.ANSWER and is_secret and chooser != seat
        }
        for key in range(_TRIES):
            start = self._with_seen_cards_kept(moment, events, seat)
            fresh = self._redeal(start, seat, key)
            if key % 2 == 0:  # The same dice, which the seat may have seen.
                fresh.chance_key = start.chance_key
                for source, drawn in enumerate(start.draws):
                    fresh.draws[source] = drawn
            twin, twin_events = self._replayed(fresh, moment.answers, secrets, key)
            is_alike = (twin.listed, len(twin.answers)) == (first.listed, len(first.answers))
            if is_alike and self._told(events, seat) == self._told(twin_events, seat):
                yield from self._compared(first, twin, self._redeal(table, seat, key))

    def _answers(self, moment: Moment) -> list[int]:
        return [player._answer for player in self._stepper.table_at(moment)._seats]

    def _variables(self, moment: Moment) -> dict[tuple[str, str], object]:
        """The players' answers are as far from a redeal's reach as any variable."""
        found = self._stepper.variables_at(moment)
        return found | {(place, "answer"): self._answers(moment) for place, _ in [*found][:1]}

    def _compared(self, first: Moment, twin: Moment, table: Any) -> Iterator[str]:
        ours, theirs = self._variables(first), self._variables(twin)
        differing = [key for key in ours if ours[key] != theirs.get(key)]
        for move in first.moves[:_MOST_MOVES] if differing else ():
            ends = [self._rest_of_step(each, table, move) for each in (first, twin)]
            if ends[0] != ends[1] or None in ends:
                place = differing[0][0]
                names = " or ".join(name for at, name in differing if at == place)
                yield (
                    f"{place}: while seat {table.seat + 1} is asked, the variable {names} holds "
                    "something that it has not seen, so search would peek. Keep that in a hidden "
                    "pile, slot or field, and read it from there after the question. If it is a "
                    "card that is said aloud, choose it with aloud=True"
                )
                return

    def _rest_of_step(self, moment: Moment, table: Any, move: int) -> Any:
        """None if it fails, as when it looks for a card where that used to be."""
        for player, answer in zip(table._seats, self._answers(moment), strict=True):
            player._answer = answer
        with contextlib.suppress(Exception):
            moment, chance = self._stepper.edited(moment, table), random.Random(move)
            for _ in range(_MOST_QUESTIONS):
                moment, _ = self._stepper.after(moment, move)
                if not moment.answers:
                    break
                move = chance.choice(moment.moves)
            return snapshot(self._stepper.table_at(moment))
        return None
