"""What a learner reads of a table that says who sees what. Nothing here goes by a name."""

import itertools
import math
from collections.abc import Iterator

from balance.kit.declared.layout import Index, Part, own_parts
from balance.kit.declared.views import View, members_of
from balance.kit.game import Game
from balance.kit.visibility import EVERYONE
from balance.players.learned.features import MAX_RANGE, offers_of
from balance.players.learned.history import SPEAKERS, kinds_told, members_told
from balance.training.indexing import MOST_CARDS_LISTED, MOST_PLACES, Indexer
from balance.training.readings import Reader, Reading, Sort

MOVES_RECALLED, _TOP_CARDS = 6, 3
Way = tuple[str, frozenset[int] | None, int]
"""An argument, the kinds of move that it is for, and how far it counts if it is an index."""


class Declared:
    def __init__(self, game: Game, reader: Reader, indexer: Indexer) -> None:
        self._game, self._reader, self._indexer = game, reader, indexer
        self._offers = offers_of(game)
        made = vars(game.view) if issubclass(game.view, View) else {}
        self.parts = {
            f"view.{name}": part
            for part in (own_parts(game.table) if made else ())
            for name, _ in members_of(part)
            if name in made
        }
        """By each member of the view that the kit wrote."""

    def _aimed_at(self, index: Index) -> Iterator[Way]:
        """Each part of a move that could be a place in that row."""
        by_argument: dict[str, set[int]] = {}
        for kind, phrase in self._game.phrases.items():
            for slot, blank in zip(phrase.slots, phrase.blanks, strict=True):
                met = self._reader.parts_met(kind, slot)
                if blank.words != index.labels or not (blank.words or blank.sort == "number"):
                    continue
                if blank.words or max(met, default=0) < index.length:
                    by_argument.setdefault(f"move.{slot}", set()).add(kind)
                if not blank.words and met and min(met) >= 1 and max(met) <= index.length:
                    by_argument.setdefault(f"move.{slot} - 1", set()).add(kind)
        return ((argument, frozenset(kinds), 0) for argument, kinds in by_argument.items())

    def _ways(self, takes: str, index: Index | None, is_known: bool) -> list[Way]:
        if takes == "seat":
            return [("seat", None, 0)]
        if takes == "card":
            of_moves = [(part, kinds, 0) for part, kinds in self._indexer.card_parts.items()]
            is_listed = is_known or self._reader.cards <= MOST_CARDS_LISTED
            return [*of_moves, *[("card", None, 0)] * (is_listed and self._reader.cards > 0)]
        if index is None:
            return [("", None, _TOP_CARDS)]
        return [("", None, min(index.length, MAX_RANGE)), *self._aimed_at(index)]

    def readings(self, name: str) -> Iterator[Reading]:
        part, takes = self.parts[name], [each.name for each in self._offers[name] or ()]
        is_known = part.seen_by is not EVERYONE and name == f"view.{part.name}_known"
        if name == f"view.my_{part.name}" or (is_known and not self._may_know()):
            return
        indexes = dict(zip(part.index_names, part.indexes, strict=True))
        for ways in itertools.product(*(self._ways(e, indexes.get(e), is_known) for e in takes)):
            ranges, counters = tuple(end for _, _, end in ways if end), iter("ij")
            given = [argument or next(counters, "") for argument, _, _ in ways]
            kinds = [each for _, each, _ in ways if each is not None]
            is_mixed = len({*given}) < len(given) or (ranges and (kinds or "card" in given))
            if is_mixed or "" in given or math.prod(ranges) > MOST_PLACES:
                continue
            reading = Reading(
                f"{name}({', '.join(given)})" if takes else name,
                ranges=ranges,
                kinds=frozenset.intersection(*kinds) if kinds else None,
                sort=_sort_of(part, name, "card" in takes),
                is_sure=is_known and not ranges,
            )
            yield from self._indexer.with_seats(reading)

    def _may_know(self) -> bool:
        assert self._game.course
        tables = (each.sight.view._table for each in self._reader.samples)
        return self._game.course.shows_cards or any(len(table._known) for table in tables)


def _sort_of(part: Part, name: str, takes_card: bool) -> Sort:
    if part.holds_cards:
        is_count = name == f"view.{part.name}_size" or (takes_card and not part.is_slot)
        return "count" if is_count else "card"
    return "count" if getattr(part.shape, "words", None) else "field"


def history_readings(game: Game) -> Iterator[Reading]:
    sorts: dict[str, Sort] = {"player": "seat", "number": "count"}
    if kinds_told(game):
        width = SPEAKERS * kinds_told(game)
        yield Reading("history.move(i)", ranges=(MOVES_RECALLED,), sort="label", width=width)
    for name in members_told(game):
        yield Reading(f"history.{name}(seat)", "each", is_guess=True, sort=sorts.get(name, "card"))
