"""The edits that add a card, or that rename one wherever it is named."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from balance.errors import BadInput, quoted
from balance.importers.sheets.cards import Card, Cards
from balance.importers.sheets.cells import as_text, same_word
from balance.importers.sheets.effects import Effects, EffectText
from balance.importers.sheets.guesses import TOTAL
from balance.kit.game import Game
from balance.studio.design import Design, SheetCell

Texts = dict[SheetCell, str]
_OF_ITSELF = ("name", "source", "type", "tags")
"""These say what a card is, and name no other."""
_BETWEEN_NAMES = (r"(\s*[,;]\s*)", r"(?i)(\s*&\s*|(?:^| )(?:or|and) )")


def _require_free(design: Design, sheet: str, name: str, own: str | None = None) -> None:
    """A name stays taken until its rename or its removal is saved."""
    others = {key: row.get("name", "") for key, row in design.rows(sheet).items() if key != own}
    if not name or name.startswith("#"):
        raise BadInput("Give the card a name, with no # at its start.")
    if name.casefold() in map(str.casefold, others.values()):
        raise BadInput(f"There is already a card called {quoted(name)}.")
    if name.casefold() in map(str.casefold, others):
        raise BadInput(f"Your sheet still has a card called {quoted(name)}. Save first.")
    if TOTAL.fullmatch(name):
        raise BadInput(f"A last row called {name} is taken for totals. Use another name.")


def new_card(game: Game, design: Design, sheet: str, name: str, like: str | None) -> Texts:
    """A copy, or else a row with the usual values. Either is the designer's own, with no source."""
    kind = next((each for each in game.sheets if each.sheet == sheet), None)
    if not kind or like not in (None, *design.rows(sheet)):
        raise BadInput(f"There is no card {quoted(like)}." if kind else "There is no such sheet.")
    _require_free(design, sheet, name)
    fields = kind.model_fields.items()
    usual = {key: as_text(each.get_default()) for key, each in fields if not each.is_required()}
    row = design.rows(sheet)[like] if like else {c: usual.get(c, "") for c in kind.columns()}
    row |= {"name": name, "source": "", "copies": (row["copies"] != "0" and row["copies"]) or "1"}
    return {SheetCell(sheet, name, column): text for column, text in row.items()}


def _in_list(text: str, old: str, change: Callable[[str], str], depth: int = 0) -> str:
    """A name may itself hold a comma or an "and", so the longest match is tried first."""
    if same_word(text, old):
        return change(text)
    if depth == len(_BETWEEN_NAMES):
        return text
    parts = re.split(_BETWEEN_NAMES[depth], text)
    return "".join(
        p if at % 2 else _in_list(p, old, change, depth + 1) for at, p in enumerate(parts)
    )


def _in_cell(
    kind: type[Card], column: str, text: str, old: str, change: Callable[[str], str]
) -> str:
    field = kind.model_fields[column]
    for effects in (e for e in (field.annotation, *field.metadata) if isinstance(e, Effects)):
        with suppress(ValueError):  # It is marked as a mistake already.
            each = effects.read(text).each
            now = [e._replace(targets=_in_list(e.targets, old, change)) for e in each]
            return text if now == [*each] else str(EffectText(now))
    # In any other text, such as a suit, the same word may mean something else.
    names_cards = field.annotation == tuple[str, ...] or column in ("target", "targets")
    return _in_list(text, old, change) if names_cards else text


def _mentions(
    game: Game, design: Design, old: str, change: Callable[[str], str]
) -> Iterator[tuple[SheetCell, str]]:
    kinds = {each.sheet: each for each in game.sheets}
    for cell, text in design.cells.items():
        kind = kinds.get(cell.sheet)
        if text and kind and cell.column in kind.columns() and cell.column not in _OF_ITSELF:
            now = _in_cell(kind, cell.column, text, old, change)
            yield from [(cell, now)] * (now != text)


def renaming(game: Game, design: Design, cards: Cards, cell: SheetCell, name: str) -> Texts:
    """`cards` are the latest that could be read. Every list picks out the same cards as before."""
    _require_free(design, cell.sheet, name, cell.card)
    old = design.cells[cell] or cell.card
    sharers = [
        card
        for card in cards
        for label in card.labels[(card.sheet, card.name) == (cell.sheet, old) :]
        if same_word(label, old)
    ]
    if not sharers:
        return dict(_mentions(game, design, old, lambda _: name)) | {cell: name}
    # The word still picks out others, so it stays. The new name joins it, where the game allows.
    if not any((card.sheet, card.name) == (cell.sheet, old) for card in sharers):
        joined = dict(_mentions(game, design, old, lambda word: f"{word}, {name}")) | {cell: name}
        with suppress(BadInput):
            design.edited(joined).cards(game)
            return joined
    return {cell: name}
