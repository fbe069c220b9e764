"""The rules record, with a field for each setting, column and deck that the game has."""

import typing
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from typing import Any, Literal

from balance.errors import BadInput
from balance.importers.sheets.cards import Card
from balance.importers.sheets.effects import ON_PLAY, Effects
from balance.kit.core.records import field, listing, row
from balance.kit.core.words import OneOf
from balance.kit.declared.declaring import Contents
from balance.kit.declared.layout import Part
from balance.kit.effects import CardEffects, load_effects
from balance.kit.settings import BaseSettings, PerSeat, Setup
from balance.kit.state import CARD_ROWS, MAX_PILE, MAX_SEATS, BaseRules, by_card

Fill = Callable[[Any, Setup[Any]], None]
_MOST_LISTED, _LARGEST_LISTED = 64, 32_000
_ONE_A_SEAT = typing.get_args(PerSeat)[1]
_OF_EVERY_CARD = ("name", "copies", "source")


def _parts_of(annotation: Any) -> Iterator[Any]:
    yield annotation
    if typing.get_origin(annotation) not in (Literal, tuple, list):
        for each in typing.get_args(annotation):
            yield from _parts_of(each)


def _described(info: Any) -> list[Any]:
    return [*info.metadata, *_parts_of(info.annotation)]


def is_per_seat(settings: type[BaseSettings], name: str) -> bool:
    return any(each is _ONE_A_SEAT for each in _described(settings.model_fields[name]))


def _kind_of(info: Any) -> Any:
    """What a field must hold to keep a setting or a cell, or None if none can."""
    parts = _described(info)
    for each in parts:
        values = typing.get_args(each)
        if isinstance(each, OneOf | Effects):
            return each
        if typing.get_origin(each) is Literal:
            return OneOf(values) if isinstance(values[0], str) else type(values[0])
        if typing.get_origin(each) in (tuple, list):
            return list if int in _parts_of(values[0]) else None
    plain = next((kind for kind in (float, int, bool, str) if kind in parts), None)
    return OneOf() if plain is str else plain


def effects_in(sheets: Sequence[type[Card]]) -> Effects | None:
    kinds = (_kind_of(info) for sheet in sheets for info in sheet.model_fields.values())
    found = {id(kind): kind for kind in kinds if isinstance(kind, Effects)}
    if len(found) > 1:
        raise ValueError("a game has one kit.Effects. Give every sheet the same one.")
    return next(iter(found.values()), None)


def _columns(sheets: Sequence[type[Card]]) -> dict[str, Any]:
    """Sheets that share a column share its row, if they agree on what it holds."""
    kinds: dict[str, list[Any]] = {}
    for sheet in sheets:
        for name in (each for each in sheet.columns() if each not in _OF_EVERY_CARD):
            kinds.setdefault(name, []).append(_kind_of(sheet.model_fields[name]))
    found: dict[str, Any] = {}
    for name, each in kinds.items():
        if all(isinstance(kind, OneOf) for kind in each):
            words = dict.fromkeys(word for kind in each for word in kind.choices)
            found[name] = OneOf(tuple(words) if all(each) else ())
        elif {*each} <= {int, float, bool} or {*each} == {list}:
            found[name] = next(kind for kind in (list, float, int, bool) if kind in each)
    return found


def _fill_setting(name: str, rules: Any, setup: Setup[Any]) -> None:
    value = getattr(setup.settings, name)
    if value is None:
        return
    if is_per_seat(type(setup.settings), name):
        for seat, amount in enumerate(setup.by_seat(name)):
            getattr(rules, name)[seat] = amount
    elif isinstance(value, tuple | list):
        for number in value:
            getattr(rules, name).add(number)
    else:
        setattr(rules, name, value)


def _fill_column(name: str, kind: Any, rules: Any, setup: Setup[Any]) -> None:
    cells = {card.number: getattr(card, name) for card in setup.cards if name in card.columns()}
    cells, values = {card: cell for card, cell in cells.items() if cell}, getattr(rules, name)
    texts = sorted({cell.casefold() for cell in cells.values()}) if kind == OneOf() else []
    for card, cell in cells.items():
        if kind is list:
            if len(cell) > _MOST_LISTED or max(map(abs, cell)) > _LARGEST_LISTED:
                raise BadInput(
                    f"{setup.cards[card].place}, column {name}: the limit is {_MOST_LISTED} "
                    f"numbers, each up to {_LARGEST_LISTED:,}."
                )
            for number in cell:
                values[card].add(number)
        else:
            values[card] = 1 + texts.index(cell.casefold()) if texts else cell


def _cards_in(contents: Contents, setup: Setup[Any]) -> list[int]:
    if isinstance(contents.cards, tuple):
        return [*filter(contents.only or (lambda _: True), contents.cards)]
    rows = filter(contents.only, (each for each in setup.cards if isinstance(each, contents.cards)))
    return [card.number for card in rows for _ in range(getattr(card, contents.copies))]


def _fill_decks(decks: Sequence[Part], rules: Any, setup: Setup[Any]) -> None:
    backs: list[set[int]] = []
    total = 0
    for deck in decks:
        assert deck.traits.contents
        cards = _cards_in(deck.traits.contents, setup)
        if (total := total + len(cards) * len([*deck.places(setup.players)])) >= MAX_PILE:
            raise BadInput(f"A deck of {total:,} cards is over the limit of {MAX_PILE - 1:,}.")
        if not all(0 < card < CARD_ROWS for card in cards):
            raise BadInput(f"The numbers in {deck.name} must be from 1 to {CARD_ROWS - 1:,}.")
        for card in cards:
            getattr(rules, contents_field(deck)).add(card)
        shared = [back for back in backs if back & {*cards}]
        backs = [back for back in backs if back not in shared] + [{*cards}.union(*shared)]
    rules._backs = len(backs)
    for number, back in enumerate(backs, 1):
        for card in back:
            rules._back_of[card] = number


def contents_field(deck: Part) -> str:
    return f"_cards_at_{deck.offset}"


def _named_effects(effects: Effects) -> type[CardEffects]:
    glossary = {
        "verb": {verb.words: int(verb.code) for verb in effects.verbs},
        "trigger": {"": ON_PLAY} | {each.words: int(each.code) for each in effects.triggers},
    }
    return type("Effects", (CardEffects,), {"_glossary": glossary})


def rules_for(
    declared: type[BaseRules],
    settings: type[BaseSettings],
    sheets: Sequence[type[Card]],
    decks: Sequence[Part],
    named: Container[str],
) -> tuple[type[BaseRules], list[Fill]]:
    """What the game's own class declares is left to its own `prepare`.

    A column of lists is there only if it is `named` in the rules, since it limits their length.
    """
    parts: dict[str, Any] = {contents_field(deck): listing(MAX_PILE) for deck in decks}
    fills: list[Fill] = [partial(_fill_decks, decks)]
    columns = _columns(sheets)
    for name in (settings.model_fields.keys() - {"max_turns"}) | columns.keys():
        is_twice = name in columns and name in settings.model_fields
        if hasattr(BaseRules, name) or (is_twice and not hasattr(declared, name)):
            raise ValueError(f"rules.{name} would mean two things. Rename that setting or column.")
    for name, info in settings.model_fields.items():
        kind = int if is_per_seat(settings, name) else _kind_of(info)
        if not hasattr(declared, name) and kind not in (None, OneOf()):
            one = listing(_MOST_LISTED) if kind is list else field(kind)
            parts[name] = row(int, MAX_SEATS) if is_per_seat(settings, name) else one
            fills.append(partial(_fill_setting, name))
    for name, kind in columns.items():
        if not hasattr(declared, name) and (kind is not list or name in named):
            parts[name] = by_card(listing(_MOST_LISTED) if kind is list else kind)
            fills.append(partial(_fill_column, name, kind))
    if (effects := effects_in(sheets)) and not hasattr(declared, "effects"):
        parts["effects"] = field(_named_effects(effects))
        fills.append(lambda rules, setup: load_effects(rules.effects, setup.cards))
    return type("Rules", (declared,), parts), fills
