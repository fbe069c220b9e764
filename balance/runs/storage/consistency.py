"""Whether a stored manifest agrees with itself, and with the games beside it."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from balance.runs.commands import study_names
from balance.runs.scenario import Question
from balance.runs.storage.blocks import (
    ALTERNATIVES,
    CHANCE,
    DRAWS,
    EXPERIMENTS,
    GAMES,
    PAIRS,
    PICKS,
    PRICE,
)
from balance.runs.storage.manifest import CellInfo, Manifest

_COLUMNS = {"cell", "game", "deal", "seat", "strategy", "score", "win", "turns", "end"}


class _Scenario(BaseModel):
    """The parts that are read back."""

    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)
    title: str = ""
    description: str = ""
    jobs: int | None = Field(None, strict=True)
    report: str | bool = True
    seconds_per_decision: float = Field(1, gt=0)
    answer: Question | None = None
    cards: str | None = None
    only: list[str] = []
    variants: dict[str, dict[str, Any]] = {}
    vary: dict[str, Any] = {}


def first_problem(error: ValidationError, within: str = "") -> str:
    problem = error.errors()[0]
    place = ".".join(filter(None, [within, *map(str, problem["loc"])]))
    return f"{place} is {'missing' if problem['type'] == 'missing' else 'impossible'}"


def _cell_facts(manifest: Manifest, cell: CellInfo, number: int) -> dict[str, bool]:
    sheets = [manifest.sheets.get(digest, "") for digest in cell.sheets.values()]
    rows = [row for text in sheets for row in csv.DictReader(io.StringIO(text))]
    numbers = {*range(1, len(cell.cards) + 1)}
    moving = len(cell.teams) if cell.as_partners else cell.players
    return {
        "cell": cell.cell == number,
        "reference_cell": cell.reference_cell is None
        or (
            cell.reference_cell < number
            and manifest.cells[cell.reference_cell].players == cell.players
        ),
        "rotations": cell.rotations == 1 or (cell.rotations == moving and cell.is_mixed),
        "teams": cell.sides.are_whole and not (cell.teams and cell.outcome != "ranked"),
        "reorders": not cell.reorders or cell.rotations > 2,
        "sheets": all(sheets) and all("name" in row for row in rows),
        "cards": len(rows) == len(cell.cards) == len({card.name for card in cell.cards})
        and {*cell.first_twins} <= numbers,
        "experiment_deals": cell.experiment_deals <= cell.deals,
        "handicap_steps": cell.handicap_steps in ([], [1], [-1], [1, -1]),
        "studied": cell.studied == sorted({*cell.studied} & numbers),
        "picked": cell.picked == sorted({*cell.picked} & numbers),
        "valued": cell.valued == sorted({*cell.valued} & numbers),
        "dearest": {*cell.dearest} <= numbers,
        "auctioned": {*cell.auctioned} <= {*cell.valued},
        "skipped": len({*cell.skipped}) == len(cell.skipped),
        "pairs": all({*pair} <= numbers for pair in cell.pairs),
    }


def contradictions(manifest: Manifest) -> Iterator[str]:
    """What no run could have written."""
    try:
        _Scenario.model_validate_json(json.dumps(manifest.scenario), strict=True)
    except ValidationError as error:
        yield first_problem(error, "scenario")
        return
    if manifest.command not in ("", *study_names()):
        yield "command is impossible"
    for name, gamble in manifest.game.luck.items():
        if not {gamble.luck, gamble.income, gamble.trips} <= {"score", *manifest.game.metrics}:
            yield f"game.luck.{name} names no metric"
    for number, cell in enumerate(manifest.cells):
        for name, holds in _cell_facts(manifest, cell, number).items():
            if not holds:
                yield f"cells.{number}.{name} is impossible"
    if any(story.cell >= len(manifest.cells) for story in manifest.stories):
        yield "stories is impossible"
    if manifest.checksum not in (None, manifest.figures_checksum()):
        yield "it has been altered since it was written"


def misfits(
    manifest: Manifest, cell: CellInfo, deals: int, tables: Mapping[str, pl.DataFrame]
) -> Iterator[str]:
    """In what the stored tables of a range of deals differ from the manifest's account of them."""
    rows, game = tables[GAMES], manifest.game
    dealt = [f"dealt_{number}" for number in range(1, min(manifest.dealt_width, rows.width) + 1)]
    named = [name for name, names in (("role", game.roles), ("ending", game.endings)) if names]
    if {*rows.columns} != {*_COLUMNS, *game.metrics, *dealt, *named}:
        yield "the columns"
    if game.roles and not rows["role"].is_in(game.roles).all():
        yield "the roles"
    if rows.height != deals * cell.rotations * cell.players:
        yield "the number of games"
    first = rows.filter(pl.col("game") == rows["game"][0]).sort("seat")["strategy"].to_list()
    if sorted(first) != sorted(cell.labels) or (first != cell.labels and not cell.reorders):
        yield "the line-up"
    if (counts := tables.get("counts")) is not None:
        wanted = {f"{name}_total" for name in game.card_counts}
        wanted |= {f"{name}_per" for name, each in game.card_counts.items() if not each.per_game}
        if {*counts.columns} != wanted | {"cell", "game", "card", "played_by", "played_wins"}:
            yield "the card counts"
    if DRAWS in tables and not tables[DRAWS]["card"].is_between(1, len(cell.cards)).all():
        yield "the cards drawn"
    games = (min(rows["deal"][0] + deals, cell.experiment_deals) - rows["deal"][0]) * cell.rotations
    for table, column, values in (
        (PRICE, "step", cell.handicap_steps),
        (EXPERIMENTS, "card", cell.studied),
        (PICKS, "card", cell.picked),
        (ALTERNATIVES, "card", cell.valued_from(rows["deal"][0])),
        (CHANCE, "source", [*range(len(cell.sources))]),
        (PAIRS, "other", [other for _, other in cell.pairs]),
    ):
        if (found := tables.get(table)) is not None and (
            found.height != games * len(values) or found[column][::games].to_list() != values
        ):
            yield f"the {table} table"
