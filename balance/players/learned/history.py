"""The last few moves, as far as one seat was told of them."""

import string
from functools import cache
from typing import Any

from balance.kit.game import Game
from balance.kit.state import (
    FORGOTTEN,
    HISTORY,
    KIND_MASK,
    MAX_SEATS,
    PART_MASK,
    PART_SHIFTS,
    SECRET,
    SPEAKER_SHIFT,
)
from balance.kit.views import TableReader

SPEAKERS = 3
"""The seat itself, the next one, or another."""
_NONE = -1
_MEMBERS = ("card", "second_card", "player", "number")
_IN_A_STORY = {
    "card": ("card", "card"),
    "other_card": ("second_card", "target"),
    "other_seat": ("player", "target"),
    "amount": ("number", "amount"),
}
Layout = dict[str, tuple[str, bool]]
"""For each member of a history: where in a move it lies, and whether all are told it."""


def _layouts(game: Game) -> dict[int, Layout]:
    found: dict[int, Layout] = {}
    for event, sentence in game.public_events.items():
        told = (_IN_A_STORY.get(name or "") for _, name, _, _ in string.Formatter().parse(sentence))
        found[event] = {member: (slot, True) for member, slot in filter(None, told)}
    if not game.course or not game.remembers_choices:
        return found
    for kind, phrase in game.phrases.items():
        hidden = {at for at, origin in phrase.origins if origin not in game.course.in_the_open}
        own = found[kind] = {}
        for at, (slot, blank) in enumerate(zip(phrase.slots, phrase.blanks, strict=True)):
            of_cards = "card" if slot == "card" else "second_card"
            member = of_cards if blank.sort == "card" else "player" if blank.is_seat else "number"
            own.setdefault(member, (slot, at not in hidden))
    return {0: {}} | found


def members_told(game: Game) -> list[str]:
    """Those of a history that can be anything in this game."""
    layouts = _layouts(game).values()
    return [name for name in _MEMBERS if any(name in each for each in layouts)]


def kinds_told(game: Game) -> int:
    """With one for a choice made in secret."""
    return len(_layouts(game)) and len(_layouts(game)) + 1


@cache
def history_for(game: Game) -> type[TableReader[Any, Any]]:
    layouts, kinds = _layouts(game), range(KIND_MASK + 1)
    places = {kind: place for place, kind in enumerate(sorted(layouts), 1)}
    place_of = tuple(places.get(kind, 0) for kind in kinds)
    # Where all is in the open, only a turn's own variables hold anything that the table lacks.
    is_of_one_turn = game.nothing_hidden

    def shifts(name: str) -> tuple[int, ...]:
        """By kind. Below 0 where only its own seat knows it, and 0 where there is none."""
        parts = (layouts.get(kind, {}).get(name, ("", True)) for kind in kinds)
        return tuple(PART_SHIFTS.get(slot, 0) * (1 if is_told else -1) for slot, is_told in parts)

    cards, second_cards, players, numbers = map(shifts, _MEMBERS)

    class History(TableReader[Any, Any]):
        """Its `_word` is the seat. What has not happened lately is -1."""

        def _count(self) -> int:
            table = self._table
            lately = table.moves_this_turn if is_of_one_turn else HISTORY
            return int(min(table._remembered, lately, HISTORY))

        def _entry(self, ago: int) -> int:
            return int(self._table._history[self._table._remembered - 1 - ago & HISTORY - 1])

        def _is_own(self, entry: int) -> bool:
            return entry >> SPEAKER_SHIFT & MAX_SEATS - 1 == self._word and not entry & FORGOTTEN

        def _latest(self, seat: int, shift_of: Any) -> int:
            for ago in range(self._count()):
                entry = self._entry(ago)
                shift = shift_of[entry & KIND_MASK]
                is_known = self._is_own(entry) or (shift > 0 and not entry & SECRET)
                if shift and is_known and entry >> SPEAKER_SHIFT & MAX_SEATS - 1 == seat:
                    return int(entry >> abs(shift) & PART_MASK)
            return _NONE

        def move(self, ago: int) -> int:
            """A number for its kind and for who made it."""
            if ago >= self._count():
                return _NONE
            entry = self._entry(ago)
            later = ((entry >> SPEAKER_SHIFT & MAX_SEATS - 1) - self._word) % self._rules.players
            is_told = self._is_own(entry) or not entry & SECRET
            return int(SPEAKERS * place_of[entry & KIND_MASK] * is_told + min(later, SPEAKERS - 1))

        def card(self, seat: int) -> int:
            return self._latest(seat, cards)

        def second_card(self, seat: int) -> int:
            return self._latest(seat, second_cards)

        def player(self, seat: int) -> int:
            return self._latest(seat, players)

        def number(self, seat: int) -> int:
            return self._latest(seat, numbers)

    return History
