"""What each part of the page is sent: HTML, or data for the table that is being typed in."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from balance.games import game_names, shipped_games
from balance.kit.tunable_columns import whole_columns
from balance.notation import write_value
from balance.report.document import Document
from balance.report.page import context_of, templates
from balance.studies.replay.run import Replay
from balance.studio.design import SheetCell
from balance.studio.figures import Figures
from balance.studio.jobs import Job
from balance.studio.open_game import NOW, OpenGame
from balance.studio.seat import Seat
from balance.text import inert

_FOLDERS = Path(__file__).with_name("templates"), Path(__file__).with_name("scripts")
_SIZES = (10_000, 100_000, 1_000_000)
_NOT_SHOWN = ("name", "source")


def render(template: str, document: Document | None = None, **values: Any) -> str:
    context = context_of(document or Document("", "", [])) | values
    return inert(templates(*_FOLDERS).get_template(f"{template}.html").render(context))


def welcome(trouble: str) -> str:
    games = {name: source.load() for name, source in shipped_games().items()}
    return render("welcome", games=games, trouble=trouble)


def controls(opened: OpenGame) -> str:
    table = opened.table
    lineup = " v ".join(table["strategies"])
    return render(
        "controls",
        opened=opened,
        games=game_names(),
        table=table,
        lineup=lineup,
        strategies=dict.fromkeys([*sorted(each.name for each in opened.catalogue.files), lineup]),
        sizes=sorted({*_SIZES, table["n"]}),
    )


def alerts(opened: OpenGame) -> str:
    return render("alerts", opened=opened, is_locked=opened.after != NOW)


def versions(opened: OpenGame) -> str:
    steps = itertools.pairwise([None, *opened.versions.all])
    history = [
        (version, earlier, earlier and version.design.changes_from(earlier.design))
        for earlier, version in steps
        if version
    ]
    changes = opened.design.changes_from(opened.version(opened.before).design)
    return render("versions", opened=opened, history=history[::-1], changes=changes)


def fixes(opened: OpenGame) -> str:
    groups = dict.fromkeys(card.group for card in opened.cards)
    return render("fixes", opened=opened, groups=groups)


def job(found: Job | None) -> str:
    return render("job", found.document if found else None, job=found)


def figures(found: Figures, revision: int) -> dict[str, Any]:
    html = render("figures", found.document(), figures=found, revision=revision)
    return {"revision": revision, "html": html, "final": found.results.is_final} | found.worth()


def seat(found: Seat | None, step: int) -> str:
    return render("seat", seat=found, step=step)


def story(replay: Replay) -> str:
    turns: list[tuple[str, list[str]]] = [("Setting up", [])]
    for line in replay.lines:
        if line.startswith(" "):
            turns[-1][1].append(line.strip())
        else:
            turns.append((line, []))
    turns.append(("The end", [line.strip() for line in replay.ending]))
    return render("story", replay=replay, turns=turns if turns[0][1] else turns[1:])


def _choices(annotation: Any) -> list[str]:
    values = get_args(annotation) if get_origin(annotation) is Literal else ()
    values = (True, False) if annotation is bool else values
    return ["" if value is None else write_value(value) for value in values]


def _marks(opened: OpenGame) -> Iterator[dict[str, Any]]:
    saved, edits = opened.saved.design, opened.draft.edits
    errors = {cell: cause for cell, cause in opened.faults if cell}
    if edits and opened.faults and not errors:
        errors[[*edits][-1]] = opened.faults[0][1]
    clashes, offers = opened.draft.clashes(saved), opened.draft.offers
    for cell in dict.fromkeys([*edits, *errors, *offers]):
        yield {
            "cell": cell,
            "edited": cell in edits,
            "saved": saved.cells.get(cell),
            "clash": cell in clashes,
            "error": errors.get(cell),
            "offers": [*offers.get(cell, {}).items()],
        }


def sheets(opened: OpenGame) -> dict[str, Any]:
    shown, game = opened.shown, opened.game
    titles = {(card.sheet, card.name): opened.cards.title(card) for card in opened.cards}
    tables = []
    for sheet in game.sheets:
        columns = [column for column in sheet.columns() if column not in _NOT_SHOWN]
        # Numbers are what is edited most, and must not be off the edge of a small screen.
        columns.sort(key=lambda column: column not in whole_columns(sheet))
        rows = [
            [name, titles.get((sheet.sheet, name), name), [row.get(each, "") for each in columns]]
            for name, row in shown.rows(sheet.sheet).items()
        ]
        tables.append({"name": sheet.sheet, "columns": columns, "rows": rows})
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
        "players": opened.table["players"],
        "marks": [] if is_locked else [*_marks(opened)],
        "notes": [*opened.saved.notes, *opened.versions.notes, *opened.catalogue.notes],
    }
