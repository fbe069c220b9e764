"""The cards and settings, as data for the table that is being typed in."""

from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from balance.kit.tunable_columns import whole_columns
from balance.notation import write_value
from balance.studio.design import SheetCell
from balance.studio.open_game import NOW, OpenGame

_NOT_SHOWN = ("name", "source")


def _choices(annotation: Any) -> list[str]:
    values = get_args(annotation) if get_origin(annotation) is Literal else ()
    values = (True, False) if annotation is bool else values
    return ["" if value is None else write_value(value) for value in values]


def _marks(opened: OpenGame) -> Iterator[dict[str, Any]]:
    saved, edits = opened.saved.design, opened.draft.edits
    errors = {cell: cause for cell, cause in opened.faults if cell}
    if edits and opened.faults and not errors:
        errors[[*edits][-1]] = opened.faults[0][1]
    clashes, offers = opened.draft.clashes, opened.draft.offers
    for cell in dict.fromkeys([*edits, *errors, *offers]):
        yield {
            "cell": cell,
            "text": edits.get(cell),
            "edited": cell in edits,
            "saved": saved.cells.get(cell),
            "clash": cell in clashes,
            "error": errors.get(cell),
            "offers": [*offers.get(cell, {}).items()],
        }


def _priced(opened: OpenGame) -> Iterator[tuple[str, dict[str, Any]]]:
    """The latest last."""
    fingerprint = opened.design.fingerprint
    for study in opened.memory.studies:
        for title, found in study.worth.items():
            yield title, found | {"old": study.cards != fingerprint}


def sheets(opened: OpenGame) -> dict[str, Any]:
    shown, game = opened.shown, opened.game
    titles = {(card.sheet, card.name): opened.cards.title(card) for card in opened.cards}
    priceable = {(card.sheet, card.name) for card in opened.ranked_cards}
    tables = []
    for sheet in game.sheets:
        columns = [column for column in sheet.columns() if column not in _NOT_SHOWN]
        # Numbers are what is edited most, and must not be off the edge of a small screen.
        columns.sort(key=lambda column: column not in whole_columns(sheet))
        rows = [
            {
                "card": card,
                "name": row["name"],
                "title": titles.get((sheet.sheet, row["name"]), row["name"]),
                "priceable": (sheet.sheet, row["name"]) in priceable,
                "texts": [row.get(each, "") for each in columns],
            }
            for card, row in shown.rows(sheet.sheet).items()
        ]
        meanings = [sheet.model_fields[column].description or "" for column in columns]
        tables.append({"name": sheet.sheet, "columns": columns, "meanings": meanings, "rows": rows})
    settings = [
        [
            name,
            field.description,
            _choices(field.annotation),
            shown.cells.get(SheetCell("", "", name), ""),
        ]
        for name, field in game.settings.model_fields.items()
    ]
    is_locked = opened.after != NOW
    return {
        "sheets": tables,
        "settings": settings,
        "locked": is_locked,
        "proposed": opened.draft.latest_offers,
        "priced": dict(_priced(opened)),
        "marks": [] if is_locked else [*_marks(opened)],
        "notes": [*opened.saved.notes, *opened.versions.notes, *opened.catalogue.notes],
    }
