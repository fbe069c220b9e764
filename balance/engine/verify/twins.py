"""Finds what a fresh deal leaves in place though no view shows it, by playing a game twice.

In the twin, two cards of one shuffle have changed places, or one die has fallen otherwise, and
everyone makes the same moves. For as long as a seat is shown and told the same in both, its fresh
deals must be the same too. If they are not, `search` can tell the games apart.
"""

import bisect
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from balance.engine.narration import card_name
from balance.engine.simulator import Played, Simulator, schedule_of
from balance.engine.stand_ins import python_player
from balance.engine.stepping import image_of, listed_in, record_from
from balance.engine.telling import tell_events
from balance.importers.sheets.cards import Cards
from balance.kit.chance import below, choice_bits
from balance.kit.core.primitives import record_at
from balance.kit.core.records import content
from balance.kit.declared.layout import Part, own_parts
from balance.kit.state import End, Log, Milestone, Moves
from balance.kit.visibility import OWNER

_MOST_TWINS, _CHOICES_A_GAME, _NEAR_THE_TOP = 24, 400, 12
_LOG_ROOM = 200_000
Spot = tuple[Part, tuple[int, ...]]
Redeal = Callable[[Any, int], Any]
"""Gives a fresh deal of a table for a seat, with the same luck each time."""


class _Choice(NamedTuple):
    when: tuple[int, int, int]
    """The seat, the turn and the move within it."""
    table: bytes
    moves: tuple[int, ...]
    made: int
    logged: int


@dataclass
class _Game:
    choices: list[_Choice] = field(default_factory=list)
    played: Played | None = None
    fresh: dict[int, bytes] = field(default_factory=dict)
    stories: dict[int, list[str]] = field(default_factory=dict)


class Twins:
    def __init__(
        self,
        simulator: Simulator,
        rules: Any,
        cards: Cards,
        redeal: Redeal,
        answers: Callable[[Any], dict[str, Any]],
    ) -> None:
        self._simulator, self._game, self._rules, self._cards = (
            simulator,
            simulator.game,
            rules,
            cards,
        )
        self._redeal, self._answers = redeal, answers
        parts = (p for p in own_parts(self._game.table) if not p.is_metric and "__" not in p.name)
        spots = [(part, place) for part in parts for place in part.places(rules.players)]
        self._spots = sorted(spots, key=lambda spot: spot[0].offset_of(spot[1]))
        self._starts = [part.offset_of(place) for part, place in self._spots]
        self._player = python_player(self._choose)
        self._now, self._following = _Game(), list[_Choice]()
        self.has_looked = False

    def _choose(self, _rules: int, table_at: int, moves_at: int) -> int:
        table, moves = record_at(self._game.table, table_at), listed_in(record_at(Moves, moves_at))
        when, made = (table.seat, table.turns, table.moves_this_turn), self._now.choices
        move = moves[below(choice_bits(table), len(moves))]
        if self._following:
            before = self._following[min(len(made), len(self._following) - 1)]
            if before.when != when:
                table.end = End.CAPPED
                return 0
            move = before.made
        made.append(_Choice(when, image_of(table), moves, move, record_at(Log, table.log).count))
        if move not in moves:
            table.end = End.CAPPED
        return moves.index(move) if move in moves else 0

    def _play(self, deal: int, following: list[_Choice], tamper: Any = (0, 0, 0)) -> _Game:
        self._now, self._following, players = _Game(), following, self._rules.players
        self._now.played = self._simulator.play(
            *([self._rules], [self._player] * players, 0, schedule_of([deal], 1, players)),
            log_size=_LOG_ROOM,
            with_chance=True,
            tamper=tamper,
        )
        return self._now

    def _tamperings(self, log: Any, chance: random.Random) -> Iterator[tuple[int, int, int]]:
        """Each source of chance has its turn, and the cards that are dealt first come first."""
        rows = np.flatnonzero(np.isin(log[:, 0], (Milestone.ROLL, Milestone.SHUFFLE))).tolist()
        by_source: dict[tuple[int, int], list[int]] = {}
        for number, row in enumerate(rows):
            if log[row, 0] == Milestone.SHUFFLE or not self._game.nothing_hidden:
                by_source.setdefault((log[row, 0], log[row, 1]), []).append(number)
        sources = chance.sample([*by_source.values()], len(by_source))
        for attempt in range(_MOST_TWINS * bool(sources)):
            lap, numbers = attempt // len(sources), sources[attempt % len(sources)]
            number = numbers[0] if lap % 2 == 0 else chance.choice(numbers)
            event, _, _, count, _ = log[rows[number]].tolist()
            if event == Milestone.ROLL:
                yield number + 1, 0, 0
            elif count > 1:
                cards = log[rows[number] + 1 :][:count, 2].tolist()
                depth = (
                    lap // 2 % min(count, _NEAR_THE_TOP)
                    if lap % 2 == 0
                    else chance.randrange(count)
                )
                moved = count - 1 - depth
                for other in [at for at, card in enumerate(cards) if card != cards[moved]][:1]:
                    yield number + 1, moved, other

    def leaks(self, deal: int) -> Iterator[str]:
        first, looked = self._play(deal, []), 0
        assert first.played
        for tamper in self._tamperings(first.played.log, random.Random(deal)):
            if not first.choices or looked > _CHOICES_A_GAME:
                return
            twin, knowing = self._play(deal, first.choices, tamper), set[int]()
            looked += len(twin.choices) // 4
            for number, (one, other) in enumerate(zip(first.choices, twin.choices, strict=False)):
                if (seat := one.when[0]) in knowing or one.table == other.table:
                    continue
                self.has_looked, looked = True, looked + 1
                if kept := self._kept(first, twin, number, is_roll=tamper[1:] == (0, 0)):
                    knowing.add(seat)
                    if not self._can_tell(first, twin, number):
                        yield self._in_words(kept, twin, one.when)

    def _fresh(self, game: _Game, number: int) -> bytes:
        if number not in game.fresh:
            choice = game.choices[number]
            table = record_from(self._game.table, choice.table)
            game.fresh[number] = content(self._redeal(table, choice.when[0]))
        return game.fresh[number]

    def _differences(self, one: bytes, other: bytes) -> Iterator[tuple[Spot, Any, Any]]:
        places = np.flatnonzero(np.frombuffer(one, np.uint8) != np.frombuffer(other, np.uint8))
        indexes = {bisect.bisect(self._starts, at) - 1 for at in places.tolist()}
        tables = [record_from(self._game.table, each) for each in (one, other)]
        for part, place in (self._spots[index] for index in sorted(indexes - {-1})):
            found = [part.of(table, place) for table in tables]
            if part.is_pile:
                found = [sorted(each) if part.seen_by is OWNER else [*each] for each in found]
            if found[0] != found[1]:
                yield (part, place), found[0], found[1]

    def _kept(self, first: _Game, twin: _Game, number: int, is_roll: bool) -> Spot | None:
        """Where the seat's two fresh deals still differ in just what was exchanged."""
        assert twin.played
        fresh, pair = [self._fresh(each, number) for each in (first, twin)], {*twin.played.swapped}
        pairs = [pair, *[{face - 1 for face in pair}] * is_roll]
        for spot, one, other in sorted(self._differences(*fresh), key=lambda each: not each[0][1]):
            if spot[0].is_pile:
                if any({*each} in pairs for each in zip(one, other, strict=False)):
                    return spot
                if spot[0].holds_cards and not is_roll and {*one} ^ {*other} == pair:
                    return spot
            elif {one, other} in pairs and (spot[0].holds_cards or self._score_alike(fresh)):
                return spot
        return None

    def _score_alike(self, images: list[bytes]) -> bool:
        """A plain number that shows in the scores is taken to be no secret."""
        tables, seats = (
            (record_from(self._game.table, e) for e in images),
            range(self._rules.players),
        )
        one, other = ([self._game.score(self._rules, t, seat) for seat in seats] for t in tables)
        return one == other

    def _story(self, game: _Game, seat: int, number: int) -> list[str]:
        assert game.played
        if seat not in game.stories:
            log = game.played.log[: game.choices[-1].logged]
            game.stories[seat] = [*tell_events(self._game, self._cards, log, seat)]
        return [*filter(None, game.stories[seat][: game.choices[number].logged])]

    def _sees_a_difference(self, seat: int, one: _Choice, other: _Choice) -> bool:
        def shown(choice: _Choice) -> list[Any]:
            table = record_from(self._game.table, choice.table)
            found = [self._answers(self._game.view(self._rules, table, seat))]
            moves = choice.moves if choice.when[0] == seat else ()
            return found + [self._answers(self._game.move(self._rules, table, m)) for m in moves]

        return one.table != other.table and shown(one) != shown(other)

    def _can_tell(self, first: _Game, twin: _Game, number: int) -> bool:
        now, then = first.choices[number], twin.choices[number]
        seat = now.when[0]
        if self._story(first, seat, number) != self._story(twin, seat, number):
            return True
        earlier = zip(first.choices[number::-1], twin.choices[number::-1], strict=True)
        if any(self._sees_a_difference(seat, *each) for each in earlier):
            return True
        # A seat may know its own cards even with no view, unless only its rivals see them.
        owners = {place[:1] for (_, place), _, _ in self._differences(now.table, then.table)}
        others = (each for each in range(self._rules.players) if (each,) not in owners)
        return (seat,) in owners and not any(self._sees_a_difference(o, now, then) for o in others)

    def _in_words(self, spot: Spot, twin: _Game, when: tuple[int, int, int]) -> str:
        assert twin.played
        (part, place), (seat, turn, _) = spot, when
        one, other = (
            card_name(self._cards, n) if part.holds_cards else n for n in twin.played.swapped
        )
        where = part.code("table", place)
        cure = "give the game a redeal" if self._game.nothing_hidden else "have redeal change it"
        return (
            f"in turn {turn}, seat {seat + 1} has not been shown whether {where} "
            f"holds {one} or {other}, yet its fresh deals never change that, so search would "
            f"peek. If it is a secret, {cure}; if not, show it in the View"
        )
