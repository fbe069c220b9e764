"""What to hand a view's method, and which items of a row to read."""

import inspect
import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from balance.kit.game import Game
from balance.kit.state import CARD_ROWS, MAX_SEATS
from balance.players.learned.features import MAX_RANGE, offers_of
from balance.training.readings import Reader, Reading

MOST_CARDS_LISTED = 32
MOST_PLACES = 256
_SEAT = re.compile(r"(.*_)?(seat|player|opponent|other|rival|who)")
_ANY_PLACE = ("position", "place", "index", "slot", "target", "at", "i", "n")
_CARD = re.compile(r"(.*_)?card")


class Indexer:
    def __init__(self, game: Game, reader: Reader) -> None:
        self._game, self._reader = game, reader
        offers = offers_of(game).items()
        self._of_moves = [k for k, takes in offers if k.startswith("move.") and takes is None]
        self._targets = defaultdict(set)
        self._with_cards = {m.kind for each in reader.samples for m in each.sight.moves if m.card}
        for view, moves in (each.sight for each in reader.samples):
            for move in moves:
                self._targets[move.kind].add((move.target, view.seat, view.players))

    @cached_property
    def aimed_at_seats(self) -> frozenset[int]:
        """The kinds of move whose target is a seat."""
        words, phrases = self._game.move_words, self._game.phrases
        declared = {k for k, phrase in phrases.items() if any(b.is_seat for b in phrase.blanks)}
        return frozenset(declared) | frozenset(
            kind
            for kind, seen in self._targets.items()
            if "{target_seat}" in str(words.get(kind))
            or (
                kind not in phrases
                and len(seen) > 1
                and all(own != at < players for at, own, players in seen)
                and any(at == 0 for at, _, _ in seen)
            )
        )

    @cached_property
    def card_parts(self) -> dict[str, frozenset[int]]:
        """For each part of a move, the kinds of move in which it is a card."""
        game, found = self._game, {"card": {*self._with_cards}}
        for part in ("amount", "target"):
            found[part] = {
                k for k, text in game.move_words.items() if f"{{{part}_card}}" in str(text)
            }
            if self._reader.can_shift:
                reading = Reading(f"move.{part}")
                tried = self._reader.kinds_with_cards(reading, self._reader.values(reading))
                found[part] |= tried - game.phrases.keys()
        for kind, phrase in game.phrases.items():
            for part, blank in zip(phrase.slots, phrase.blanks, strict=True):
                found[part] |= {kind} if blank.sort == "card" else set()
        return {f"move.{part}": frozenset(kinds) for part, kinds in found.items() if kinds}

    @cached_property
    def _aimed_at_places(self) -> frozenset[int]:
        varies = {kind for kind, seen in self._targets.items() if len({at for at, *_ in seen}) > 1}
        return frozenset(varies - self.aimed_at_seats)

    @cached_property
    def _target_names(self) -> list[str]:
        """The move's own names for its target, counted from 0."""
        less_one = self._reader.values(Reading("move.target - 1"))
        return [name for name in self._of_moves if self._reader.values(Reading(name)) == less_one]

    @cached_property
    def _place_of_target(self) -> list[str]:
        """Games count their targets from 0 or from 1."""
        if self._target_names:
            return self._target_names[:1]
        lowest = [min(self._targets[kind])[0] for kind in self._aimed_at_places]
        return sorted({"move.target - 1" if each else "move.target" for each in lowest})

    def _named_like(self, name: str) -> list[str]:
        return [each for each in self._of_moves if re.fullmatch(rf"move\.(.*_)?{name}", each)]

    def with_seats(self, reading: Reading, own: bool = False) -> Iterator[Reading]:
        if reading.seats or not reading.uses("seat"):
            yield reading
            return
        yield replace(reading, seats="own" if own else "each")
        kinds = self.aimed_at_seats & (reading.kinds or self.aimed_at_seats)
        if kinds and self._game.max_players > 2 and not (reading.ranges or reading.uses("card")):
            yield replace(reading, seats="target", kinds=kinds, is_guess=True)

    def _counted(self, reading: Reading, most: int = MAX_RANGE) -> Reading | None:
        """With a range for its newest index."""
        if len(reading.ranges) < 2:
            trial = next(self.with_seats(reading))
            ranges = *reading.ranges, self._reader.extent(trial, most)
            if 0 < math.prod(ranges) <= MOST_PLACES:
                return replace(reading, ranges=ranges, is_guess=True)
        return None

    def _aimed(self, reading: Reading) -> Reading:
        kinds = self._aimed_at_places & (reading.kinds or self._aimed_at_places)
        return replace(reading, kinds=kinds, is_guess=True, must_work=True)

    def items(self, row: Reading, rows: Sequence[Any], is_pile: bool) -> Iterator[Reading]:
        """Readings of the items of a row, given some values of it."""
        length, players = max(map(len, rows)), self._reader.most_players
        if length == CARD_ROWS:
            for part, kinds in self.card_parts.items():
                yield row.then(f"[{part}]", is_guess=True, kinds=kinds & (row.kinds or kinds))
            if self._reader.cards <= MOST_CARDS_LISTED and not row.is_of_move:
                yield row.then("[card]", is_guess=True)
            return
        past_seats = {str(_plain(item)) for each in rows for item in list(each)[players:]}
        may_be_seats = length in (MAX_SEATS, self._game.max_players) and len(past_seats) <= 1
        if may_be_seats and not is_pile and not row.uses("seat"):
            yield from self.with_seats(row.then("[seat]"))
            return
        is_aimless = row.ranges or row.is_of_move or (is_pile and self._target_names)
        for place in () if is_aimless else self._place_of_target:
            aimed = self._aimed(row.then(f"[{place}]"))
            yield (
                replace(aimed, kinds=aimed.kinds and aimed.kinds - self._with_cards)
                if is_pile
                else aimed
            )
        index = "ij_"[len(row.ranges)]
        if not is_pile and (counted := self._counted(row.then(f"[{index}]"), length)):
            yield counted

    def _takes_a_card(self, name: str, given: list[str], place: int) -> bool:
        """Whether that argument must be one higher, once every card's number is."""
        if not self._reader.can_shift:
            return False
        arguments = [*given[:place], "card", *given[place + 1 :]]
        trial = Reading(f"{name}({', '.join(arguments)})", "own")
        few = self._reader.samples[:: max(len(self._reader.samples) // 4, 1)]
        before, after = (
            [str(_plain(each.value)) for each in self._reader.values(trial, shifted, few)]
            for shifted in (False, True)
        )
        return before == after and len(set(before) - {"None"}) > 1

    def calls(self, name: str, takes: Sequence[inspect.Parameter]) -> Iterator[Reading]:
        """A method for the move in hand, and for every place that it can be asked about."""
        roles = [
            "seat"
            if _SEAT.fullmatch(each.name)
            else "move.card"
            if _CARD.fullmatch(each.name)
            else "i"
            for each in takes
        ]
        if roles.count("seat") > 1 or roles.count("i") > 2:
            return
        for place in (place for place, role in enumerate(list(roles)) if role == "i"):
            roles[place] = "move.card" if self._takes_a_card(name, roles, place) else "i"
        open_places = [place for place, role in enumerate(roles) if role == "i"]
        ways = [[role] for role in roles]
        for place in open_places:
            named = self._named_like(takes[place].name) or self._named_like(name.partition(".")[2])
            may_be_target = not self._target_names or takes[place].name in _ANY_PLACE
            ways[place] = [*(named or self._place_of_target * may_be_target), "i"]
        for given in itertools.product(*ways):
            is_named = all(
                given[at] == "i" or self._named_like(takes[at].name) for at in open_places
            )
            yield from self._call(name, list(given), is_named)
        for part, kinds in self.card_parts.items():
            if part != "move.card" and roles.count("move.card") == 1 and not open_places:
                arguments = ", ".join(role.replace("move.card", part) for role in roles)
                yield from self.with_seats(
                    Reading(f"{name}({arguments})", kinds=kinds, is_guess=True)
                )
        lists_cards = 0 < self._reader.cards <= MOST_CARDS_LISTED
        if lists_cards and roles.count("move.card") == 1 and not open_places:
            listed = [role.removeprefix("move.") for role in roles]
            yield from itertools.islice(self._call(name, listed, True), 1)

    def _call(self, name: str, given: list[str], is_named: bool) -> Iterator[Reading]:
        from_move = [each for each in given if each.startswith("move.")]
        counted = [place for place, each in enumerate(given) if each == "i"]
        # A move's reading is made for every move on offer, so it must stay cheap.
        if len(set(from_move)) < len(from_move) or (counted and from_move):
            return
        reading: Reading | None = Reading("", is_guess=bool(from_move))
        for place in counted:
            given[place] = "0"
        for index, place in zip("ij", counted, strict=False):
            given[place] = index
            reading = reading and self._counted(
                replace(reading, text=f"{name}({', '.join(given)})")
            )
        if reading:
            reading = replace(reading, text=f"{name}({', '.join(given)})")
            is_own = bool(from_move) and given[0] == "seat" and "move.card" not in given
            yield from self.with_seats(reading if is_named else self._aimed(reading), is_own)


def _plain(value: Any) -> Any:
    """Something that compares by content."""
    if hasattr(value, "_fields") and not isinstance(value, tuple):
        return [_plain(getattr(value, name)) for name in value._fields]
    return (
        [_plain(each) for each in value]
        if hasattr(value, "__iter__") and not isinstance(value, str)
        else value
    )
