"""How far a setup is from those in which a network learned."""

import json
from collections.abc import Iterator
from typing import Any

from balance.importers.sheets.cards import Cards
from balance.kit.settings import Setup
from balance.notation import write_value
from balance.players.learned.card_columns import card_key, values_of
from balance.players.learned.weights import Header
from balance.plurals import counted

_NEAR_SHARE, _NEAR_STEPS = 0.25, 3
_MANY_CARDS = 0.2
_SPREADS_BEYOND = 3


def plain_settings(setup: Setup[Any]) -> dict[str, Any]:
    """As a header holds them. The turn cap changes no move."""
    return {
        k: v for k, v in json.loads(json.dumps(dict(setup.settings))).items() if k != "max_turns"
    }


def _numbers(value: Any) -> list[float]:
    items = value if isinstance(value, list) else [value]
    return items if all(type(item) in (int, float) for item in items) else []


def _is_near(value: Any, known: list[Any]) -> bool:
    met = [number for each in known for number in _numbers(each)]
    if value in known or not met or not _numbers(value):
        return value in known
    slack = max(_NEAR_SHARE * max(map(abs, met)), _NEAR_STEPS * (0 in met))
    return all(min(met) - slack <= number <= max(met) + slack for number in _numbers(value))


def _of_cards(header: Header, cards: Cards) -> Iterator[str]:
    changed = [c for c in cards if c.copies and header.cards.get(card_key(c)) != values_of(c)]
    if len(changed) > max(_MANY_CARDS * len(cards), 2):
        yield f"{len(changed)} of the {len(cards)} cards are new or changed"
        return
    for card in changed:
        own = values_of(card)
        verbs = {name for name in own if ": " in name and "=" not in name}
        for verb in sorted(verbs - {column.name for column in header.columns})[:1]:
            yield f"{card.name} has {verb.partition(': ')[2]}, which no card had"
        for column in (each for each in header.columns if each.is_number and each.name in own):
            met = [each[column.name] for each in header.cards.values() if column.name in each]
            slack, value = _SPREADS_BEYOND * column.spread, own[column.name]
            if met and not min(met) - slack <= value <= max(met) + slack:
                heading = column.name.partition(".")[2]
                yield f"{card.name} has {heading} {value:g}, far from any card that it met"


def differences(header: Header, setup: Setup[Any]) -> Iterator[str]:
    """Each is a phrase for a change that is large enough to make its play doubtful."""
    if setup.players not in {each.players for each in header.setups}:
        yield f"it never played with {counted(setup.players, 'player')}"
    for name, value in plain_settings(setup).items():
        known = [each.settings[name] for each in header.setups if name in each.settings]
        if known and not _is_near(value, known):
            yield f"it never played with {name}={'none' if value is None else write_value(value)}"
    yield from _of_cards(header, setup.cards)
