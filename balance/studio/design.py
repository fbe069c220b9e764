"""A game's cards and settings at one moment, as the text of each cell."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from balance.errors import BadInput
from balance.importers.sheets.cards import Card, Cards
from balance.importers.sheets.rows import to_csv
from balance.kit.game import Game
from balance.notation import read_value, write_value
from balance.runs.storage.changes import Inputs, changes_in, row_input


class SheetCell(NamedTuple):
    """A setting has no sheet and no card, and its name is the column.

    A card goes by its name in the file until a rename is saved. To empty its name removes it.
    """

    sheet: str
    card: str
    column: str

    @property
    def is_name(self) -> bool:
        return bool(self.sheet) and self.column == "name"

    def __str__(self) -> str:
        return f"{self.card}, {self.column}" if self.card else f"Setting {self.column}"


def _setting_text(value: object) -> str:
    return "" if value is None else write_value(value)


def _usual_settings(game: Game) -> dict[str, str]:
    fields = game.settings.model_fields.items()
    return {name: _setting_text(f.get_default(call_default_factory=True)) for name, f in fields}


@lru_cache(maxsize=4)
def _read(sheets: tuple[type[Card], ...], texts: tuple[tuple[str, str], ...]) -> Cards:
    return Cards.from_csv(sheets, dict(texts))


@dataclass(frozen=True)
class Design:
    """Text outlives an edit to the game's code, as cards that were read with it would not."""

    cells: Mapping[SheetCell, str]

    @classmethod
    def of(cls, game: Game, cards: Cards, changes: Mapping[str, Any]) -> "Design":
        """`changes` are keyed as `--set` takes them. The cards keep the order of their rows."""
        edits = {key: value for key, value in changes.items() if key.startswith("card.")}
        given = {key: value for key, value in changes.items() if key not in edits}
        game.settings.checked(given)
        settings = _usual_settings(game) | {k: _setting_text(v) for k, v in given.items()}
        cells, edited = dict[SheetCell, str](), cards.edited(edits) if edits else cards
        for card in sorted(cards, key=lambda card: card.sheet_row):
            texts = edited[card.number].cells()
            cells |= {
                SheetCell(card.sheet, texts["name"], key): text for key, text in texts.items()
            }
        return cls(cells | {SheetCell("", "", name): text for name, text in settings.items()})

    def edited(self, edits: Mapping[SheetCell, str]) -> "Design":
        return Design({**self.cells, **edits})

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr(sorted(self.cells.items())).encode()).hexdigest()[:10]

    def rows(self, sheet: str) -> dict[str, dict[str, str]]:
        rows: dict[str, dict[str, str]] = {}
        for cell, text in self.cells.items():
            if cell.sheet == sheet:
                rows.setdefault(cell.card, {})[cell.column] = text
        return rows

    def _kept_rows(self, sheet: str) -> dict[str, dict[str, str]]:
        return {card: row for card, row in self.rows(sheet).items() if row.get("name")}

    def settings(self, game: Game) -> dict[str, Any]:
        """Those that are not the game's usual ones."""
        texts, usual = self.rows("").get("", {}), _usual_settings(game)
        return {k: read_value(texts[k]) for k in usual if texts.get(k) not in (None, "", usual[k])}

    def _sheets(self, game: Game) -> dict[str, str]:
        return {
            s.sheet: to_csv(s.columns(), self._kept_rows(s.sheet).values()) for s in game.sheets
        }

    def cards(self, game: Game) -> Cards:
        return _read((*game.sheets,), (*self._sheets(game).items(),))

    def checked(self, game: Game) -> "Design":
        """With each value as the game spells it. Refuses one that it cannot read."""
        return Design.of(game, self.cards(game), self.settings(game))

    def sheet_files(self, game: Game, folder: Path) -> dict[Path, bytes]:
        sheets = self._sheets(game).items()
        return {folder / f"{sheet}.csv": text.encode("utf-8-sig") for sheet, text in sheets}

    def renamed_since(self, earlier: "Design") -> dict[tuple[str, str], str]:
        """By sheet and old name, where one card has gone and one just like it has come."""
        found = {}
        for sheet in {cell.sheet for cell in earlier.cells} - {""}:
            old, new = earlier.rows(sheet), self.rows(sheet)
            gone, come = (
                {k: row_input(a[k]) for k in a if k not in b} for a, b in [(old, new), (new, old)]
            )
            for name, row in gone.items():
                twins = [other for other in come if come[other] == row]
                if len(twins) == 1 == [*gone.values()].count(row):
                    found[sheet, name] = twins[0]
        return found

    def with_cards_as(self, others: Mapping[tuple[str, str], str]) -> "Design":
        """The same texts, with some cards going by other names."""
        cells = self.cells.items()
        return Design({c._replace(card=others.get(c[:2], c.card)): text for c, text in cells})

    def located(self, refusal: BadInput) -> Iterator[tuple[SheetCell | None, str]]:
        """Each line of a refusal, with the cell that it is about."""
        for sentence, place, cause in refusal.mistakes:
            if place and not place.sheet:
                yield SheetCell("", "", place.column), cause
            elif place and (names := [*self._kept_rows(place.sheet)][place.row - 2 :]):
                yield SheetCell(place.sheet, names[0], place.column or "name"), cause
            else:
                yield from ((None, line) for line in sentence.splitlines())

    def _inputs(self) -> Inputs:
        inputs = {f"setting {key}": text for key, text in self.rows("").get("", {}).items()}
        sheets = dict.fromkeys(cell.sheet for cell in self.cells if cell.sheet)
        for sheet in sheets:
            where = f" ({sheet})" * (len(sheets) > 1)
            inputs |= {f"card {k}{where}": row_input(row) for k, row in self.rows(sheet).items()}
        return inputs

    def changes_from(self, earlier: "Design") -> list[str]:
        renamed = self.renamed_since(earlier)
        told = [f"card {old} is now called {new}" for (_, old), new in sorted(renamed.items())]
        return told + changes_in([(earlier.with_cards_as(renamed)._inputs(), self._inputs())])
