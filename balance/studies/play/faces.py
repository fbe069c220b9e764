"""What is printed on a card: its cost and its text."""

from typing import Any, NamedTuple

from balance.engine.narration import card_name
from balance.importers.sheets.cards import Card
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.kit.tunable_columns import Price

_NOT_PRINTED = ("name", "copies", "source")


class Face(NamedTuple):
    name: str
    cost: int | None
    text: str

    @property
    def facts(self) -> str:
        return " ".join(filter(None, [f"Costs {self.cost}." * bool(self.cost), self.text]))


class Faces:
    def __init__(self, game: Game, setup: Setup[Any]) -> None:
        self._game, self._setup = game, setup
        declared = [each for each in game.levers if each.direction < 0]
        self._prices = declared or [Price("cost"), Price("price")]

    def _price_of(self, card: Card) -> tuple[str, int | None]:
        for price in self._prices:
            is_for_it = card.group in (price.groups or [card.group])
            if is_for_it and type(cost := price.value_of(card)) is int:
                return price.column, cost
        return "", None

    def _columns(self, card: Card) -> dict[str, str]:
        left_out = (*_NOT_PRINTED, self._price_of(card)[0])
        return {
            k: text for k, text in card.cells().items() if getattr(card, k) and k not in left_out
        }

    def __getitem__(self, number: int) -> Face:
        if not 0 < number <= len(self._setup.cards):  # A game need have no sheet.
            return Face(card_name(self._setup.cards, number), None, "")
        card = self._setup.cards[number]
        if self._game.card_text:
            text = self._game.card_text(self._setup, card)
        else:
            text = ", ".join(f"{k.replace('_', ' ')} {v}" for k, v in self._columns(card).items())
        return Face(card.name, self._price_of(card)[1], text)

    def key(self) -> dict[str, str]:
        """What the words on the cards mean, where those are the sheet's own."""
        found = {}
        for card in () if self._game.card_text else self._setup.cards:
            for column in self._columns(card):
                found[column.replace("_", " ")] = type(card).model_fields[column].description or ""
                for effect in getattr(getattr(card, column), "each", ()):
                    found[effect.verb.form] = effect.verb.meaning
        return {word: meaning for word, meaning in found.items() if meaning}
