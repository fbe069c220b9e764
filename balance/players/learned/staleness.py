"""How a setup differs from those in which a network learned."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from balance.games import GameSource
from balance.importers.sheets.cards import Cards
from balance.kit.settings import Setup
from balance.notation import write_value
from balance.players.learned.card_columns import card_key, values_of
from balance.players.learned.weights import Header, Practised
from balance.plurals import counted
from balance.text import listed


def _sheets_key(cards: Cards) -> str:
    """A card's source, and columns that the game does not read, change nothing."""
    facts = sorted(
        [card.sheet, *(repr(getattr(card, name)) for name in card.columns() if name != "source")]
        for card in cards
    )
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def as_practised(source: GameSource, setup: Setup[Any]) -> Practised:
    """The turn cap changes no move."""
    settings = json.loads(json.dumps(dict(setup.settings)))
    return Practised(
        players=setup.players,
        settings={name: value for name, value in settings.items() if name != "max_turns"},
        rules=source.rules_key,
        sheets=_sheets_key(setup.cards),
    )


def _of_settings(known: tuple[Practised, ...], now: Practised) -> Iterator[str]:
    def agrees(each: Practised, name: str) -> bool:
        return bool(each.settings.get(name, now.settings[name]) == now.settings[name])

    new = [
        f"{name}={'none' if value is None else write_value(value)}"
        for name, value in now.settings.items()
        if not any(agrees(each, name) for each in known)
    ]
    alike = [each for each in known if each.players == now.players]
    if not alike:
        new.insert(0, counted(now.players, "player"))
    if not new and not any(all(agrees(each, name) for name in now.settings) for each in alike):
        new.append(f"these settings and {counted(now.players, 'player')} together")
    if new:
        yield f"it never played with {listed(new)}"


def differences(header: Header, source: GameSource, setup: Setup[Any]) -> Iterator[str]:
    """A phrase for each kind of change that it is known not to have met."""
    now, latest = as_practised(source, setup), header.setups[-1]
    if latest.rules not in ("", now.rules):
        yield "the rules have changed"
    if changed := [c.name for c in setup.cards if header.cards.get(card_key(c)) != values_of(c)]:
        yield f"{listed(changed)} {'are' if changed[1:] else 'is'} new or changed"
    elif latest.sheets not in ("", now.sheets):
        yield "the deck has changed"
    yield from _of_settings(header.setups, now)
