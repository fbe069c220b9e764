"""Which cards differ in nothing but their names, so that their figures can be pooled."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from balance.engine.digests import prepared_alike
from balance.errors import BadInput
from balance.importers.sheets.cards import Card
from balance.importers.sheets.cells import singulars
from balance.kit.game import Game
from balance.kit.settings import Setup

_NOT_TEXT = ("name", "copies", "source")
_LOOKED_UP = re.compile(r"""card_(?:is|named)\([^()"']*(["'])(.+?)\1""")


def _text_of(card: Card) -> tuple[str, ...]:
    return tuple(text for column, text in card.cells().items() if column not in _NOT_TEXT)


def _alike(cards: Sequence[Card], texts: dict[int, tuple[str, ...]]) -> list[list[Card]]:
    """A card with no text has only its name or its number to tell the rules what it is."""
    by_text: dict[object, list[Card]] = {}
    for card in cards:
        if any(text := texts[card.number]):
            by_text.setdefault((card.sheet, card.labels[1:], text), []).append(card)
    return [each for each in by_text.values() if len(each) > 1]


def names_looked_up(sources: Sequence[str]) -> frozenset[str]:
    return frozenset(match[2] for source in sources for match in _LOOKED_UP.finditer(source))


def _named_in(texts: frozenset[str], cards: Sequence[Card]) -> set[int]:
    everything = "\n".join(texts).casefold()

    def is_named(card: Card) -> bool:
        forms = [form for form in singulars(card.name) if form and form in everything]
        return any(re.search(rf"(?<!\w){re.escape(f)}(e?s)?(?!\w)", everything) for f in forms)

    return {card.number for card in cards if is_named(card)}


def find_twins(
    game: Game, setup: Setup[Any], rules: Any, in_code: frozenset[str]
) -> dict[int, int]:
    """Card number -> that of the first with its text."""
    texts, in_play = {c.number: _text_of(c) for c in setup.cards}, rules.copies
    alike = _alike([card for card in setup.cards if in_play[card.number]], texts)
    candidates = [card for each in alike for card in each]
    named = _named_in(in_code.union(*texts.values()), candidates)
    classes = _alike([card for card in candidates if card.number not in named], texts)

    def names_matter(cards: Sequence[Card]) -> bool:
        nameless = replace(setup, cards=setup.cards.renamed({card.number for card in cards}))
        try:
            return not prepared_alike(game.make_rules(nameless), rules)
        except BadInput:
            return True

    if classes and names_matter([card for each in classes for card in each]):
        classes = [each for each in classes if not names_matter(each)]
    return {card.number: first.number for first, *others in classes for card in others}
