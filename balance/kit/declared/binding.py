"""Gives a game's `Table` and `Player` all that depends on the game's other parts."""

import copy
import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from balance.importers.sheets.effects import Effects
from balance.kit.chance import roll
from balance.kit.core.primitives import address_of, constant_at, rarely, record_at, stop
from balance.kit.core.records import Field
from balance.kit.core.shapes import Many, Nested
from balance.kit.core.words import word_or_number
from balance.kit.declared.declaring import seats
from balance.kit.declared.generating import for_each, function, indented
from balance.kit.declared.layout import Part, numbered_piles, own_parts
from balance.kit.declared.phrases import Phrase
from balance.kit.declared.piles import NO_OWNER, CardPile, place_of
from balance.kit.declared.rules import contents_field, is_per_seat
from balance.kit.declared.table import Player, Table
from balance.kit.declared.unseen import redeal_unknown
from balance.kit.effects import MAX_EFFECTS_A_TURN
from balance.kit.settings import BaseSettings
from balance.kit.state import MAX_SEATS, MAX_SOURCES, End, Milestone, note
from balance.kit.visibility import EVERYONE, NOBODY, OWNER

MAX_DEPTH = 100
"""Of effects that set off others."""
_PILE_SOURCES = MAX_SOURCES - MAX_SEATS - 1
_SEATS = {EVERYONE: "table._everyone", OWNER: "1 << seat", NOBODY: "0"}


def players_field(table: type[Table]) -> Field | None:
    rows = (part for part in table._fields.values() if part.is_by_seat)
    found = [each for each in rows if issubclass(getattr(_item(each), "record", int), Player)]
    if len(found) > 1:
        raise ValueError(f"{table.__name__} has two rows of players. Put all in one kit.Player.")
    return found[0] if found else None


def _item(part: Field) -> Any:
    return cast(Many, part.shape).item


def player_of(table: type[Table]) -> type[Player]:
    return cast("type[Player]", _item(cast(Field, players_field(table))).record)


def with_players(table: type[Table]) -> type[Table]:
    if players_field(table):
        return table
    name = "_seated" if hasattr(table, "players") else "players"
    return type(table.__name__, (table,), {name: seats(Player), "__module__": table.__module__})


def bound(table: Any, rules: type, move: type, **members: Any) -> type[Table]:
    """A subclass of the same layout, whose players know that they sit at one of its kind."""
    row = copy.copy(cast(Field, players_field(table)))

    def table_of(player: Any) -> Any:
        return record_at(made, address_of(player) - player._offset)

    def rules_of(self: Any) -> Any:
        return constant_at(rules, self._rules_at)

    def as_move(self: Any, word: int) -> Any:
        return move(self._rules, self, word)

    declared = player_of(table)
    player = type(declared.__name__, (declared,), {"_table": property(table_of)})
    row.shape = replace(cast(Many, row.shape), item=Nested(player))
    members |= {"_rules": property(rules_of), "_as_move": as_move}
    members["_seats"] = property(function("seats(table)", [f"return table.{row.name}"], {}))
    made: Any = type(table.__name__, (table,), members | {"__module__": table.__module__})
    made._fields = made._fields | {row.name: row}
    setattr(made, row.name, row)
    return cast("type[Table]", made)


def sources_of(table: type[Table], most_players: int) -> tuple[dict[Part, int], int]:
    """The first stream of luck of each pile, and of the dice. Piles seldom shuffled share one."""
    piles = [each.part for each in numbered_piles(table)]
    own = [part for part in piles if part.seen_by is NOBODY and not part.is_slot]
    found, taken = {}, 0
    for part in own:
        found[part] = taken if part.traits.source is None else part.traits.source
        taken = max(taken, found[part] + (most_players if part.is_by_seat else 1))
    found |= {part: taken for part in piles if part not in own}
    return found, min(taken + (len(own) < len(piles)), _PILE_SOURCES)


def source_names(table: type[Table], most_players: int) -> dict[int, str]:
    names = {}
    for part, first in sources_of(table, most_players)[0].items():
        is_own = part.seen_by is NOBODY and not part.is_slot
        for seat in range((most_players if part.is_by_seat else 1) * is_own):
            whose = "each player's" if part.is_by_seat else "the"
            names[(first + seat) % _PILE_SOURCES] = f"{whose} {part.name.replace('_', ' ')}"
    return names


def _settle(cards: CardPile, table: Table, number: int, owner: int, seen_by: int) -> Any:
    place = place_of(cards)
    place.offset = address_of(cards) - address_of(table)
    place.number, place.owner, place.seen_by = number, owner, seen_by
    place.is_open, place.fed_by = seen_by == table._everyone, 0
    return place


def _settling(table: type[Table], most_players: int) -> Iterator[str]:
    sources, _ = sources_of(table, most_players)
    for each in numbered_piles(table):
        part = each.part
        owner = "seat" if part.is_by_seat else NO_OWNER
        own_stream = " + seat" * (part.is_by_seat and part.seen_by is NOBODY and not part.is_slot)
        given = f"{each.number(part.index_names)}, {owner}, {_SEATS[part.seen_by]}"
        lines = [
            f"place_ = settle({part.code('table')}, table, {given})",
            f"place_.source = ({sources[part]}{own_stream}) % {_PILE_SOURCES}",
            f"place_.is_hand = {part.seen_by is OWNER}",
            "table._pools.add(len(table._pools))",
        ]
        yield from for_each(part, lines)


def _starting(table: type[Table], settings: type[BaseSettings]) -> Iterator[str]:
    for part in own_parts(table):
        if isinstance(start := part.traits.start, str):
            is_setting = start in settings.model_fields
            by_seat = "[seat]" * (is_setting and is_per_seat(settings, start))
            value = f"rules.{start}{by_seat}" if is_setting else repr(start)
            yield from for_each(part, [f"{part.code('table')} = {value}"])
        elif start:
            yield from for_each(part, [f"{part.code('table')} = {start!r}"])
        elif part.traits.contents:
            given = f"rules.{contents_field(part)}, {part.seen_by is NOBODY}"
            yield from for_each(part, [f"{part.code('table')}._fill({given})"])


def _laying_out(
    table: type[Table], settings: type[BaseSettings], most_players: int, tells_itself: bool
) -> Any:
    lines = [
        "table._rules_at, table._players = address_of(rules), rules.players",
        f"table._everyone, table._tells_itself = (1 << rules.players) - 1, {tells_itself}",
        "for seat in range(rules.players):",
        "    table._sit(seat)",
        *_settling(table, most_players),
        *_starting(table, settings),
    ]
    return function("lay_out(table, rules)", lines, {"address_of": address_of, "settle": _settle})


def _visiting(table: type[Table]) -> Any:
    """Players' piles come first, seat by seat."""
    own, shared = list[str](), list[str]()
    for part in (each.part for each in numbered_piles(table)):
        visit = for_each(part, [f"visit({part.code('table')}, given)"], with_seats=False)
        (own if part.is_by_seat else shared).extend(visit)
    lines = ["for seat in range(table._players):", *indented(own or ["pass"]), *shared]
    return function("each_pile(table, visit, given)", lines, {})


def redealing(table: type[Table]) -> Any:
    lines = ["redeal_unknown(table, viewer)"] * bool(numbered_piles(table))
    scope: dict[str, Any] = {"redeal_unknown": redeal_unknown, "roll": roll}
    for part in own_parts(table):
        if part.seen_by is not EVERYONE and (values := part.traits.could_be):
            scope[name := f"values_{part.offset}"] = tuple(map(int, values))
            pick = f"{part.code('table')} = {name}[roll(table, 1, {len(values)}) - 1]"
            test = "seat != viewer" if part.seen_by is OWNER else "True"
            lines += for_each(part, [f"if {test}:", f"    {pick}"])
    return function("redeal(rules, table, viewer)", lines, scope)


def _count_effect(table: Table, seat: int, card: int) -> None:
    """A chain that will not end caps the game."""
    table._effects_done = table._effects_done * (table._effects_turn == table.turns) + 1
    table._effects_turn = table.turns
    if rarely(table._depth > MAX_DEPTH or table._effects_done > MAX_EFFECTS_A_TURN):
        table.end = End.CAPPED
        note(table, Milestone.ENDLESS, seat, card)
        stop()


def _resolving(effects: Effects | None) -> Any:
    given = {"n": "effect.amount", "targets": "effect", "card": "card"}
    scope: dict[str, Any] = {"count_effect": _count_effect}
    each = ["effect = rules.effects[index]", "count_effect(table, seat, card)"]
    for verb in (verb for verb in (effects.verbs if effects else ()) if verb.does):
        scope[name := f"verb_{int(verb.code)}"] = does = cast(Any, verb.does)
        more = "".join(f", {given[each]}" for each in [*inspect.signature(does).parameters][3:])
        call = f"{name}(rules, table, table._seats[seat]{more})"
        each += [f"if effect.verb == {int(verb.code)}:", f"    {call}"]
    lines = [
        "rules = table._rules",
        "table._depth += 1",
        "for index in rules.effects.of(card, trigger):",
        *indented(each),
        "table._depth -= 1",
    ]
    return function("resolve(table, seat, card, trigger)", lines, scope)


def members_for(
    table: type[Table],
    settings: type[BaseSettings],
    most_players: int,
    effects: Effects | None,
    tells_itself: bool,
) -> dict[str, Any]:
    first_die = sources_of(table, most_players)[1]
    return {
        "_lay_out": _laying_out(table, settings, most_players, tells_itself),
        "_each_pile": _visiting(table),
        "_resolve": _resolving(effects),
        "_first_die": property(function("first_die(table)", [f"return {first_die}"], {})),
    }


def wording(phrases: Mapping[int, Phrase]) -> Any:
    """Gives a move's amount as the word that it stands for, where it does."""
    blanks = {
        k: p.blanks[p.slots.index("amount")] for k, p in phrases.items() if "amount" in p.slots
    }
    lists = [*dict.fromkeys(each.words for each in blanks.values() if each.words)]
    which = [f"(kind == {k}) * {lists.index(b.words) + 1}" for k, b in blanks.items() if b.words]
    found = f"word_or_number(examples, {' + '.join(which)}, amount)" if lists else "amount"
    scope = {"word_or_number": word_or_number, "examples": tuple(each[0] for each in lists)}
    return function("as_word(table, kind, amount)", [f"return {found}"], scope)


def gift_pile(parts: Sequence[Part]) -> Part | None:
    """Where an extra card plainly belongs: in the one hand of a game with one deck."""
    own = [part for part in parts if part.is_card_pile and part.is_by_seat]
    hands = [part for part in own if part.seen_by is OWNER] or own
    decks = [part for part in parts if part.traits.contents]
    is_plain = len(decks) == len(hands) == 1 and len(hands[0].indexes) == 1
    return hands[0] if is_plain and not hands[0].is_slot else None
