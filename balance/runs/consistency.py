"""Whether a stored manifest agrees with itself, and with the games beside it."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from balance.runs.blocks import CHANCE, DRAWS, EXPERIMENTS, GAMES, PAIRS, PICKS, PRICE
from balance.runs.manifest import UNCHANGED, CellInfo, Manifest
from balance.runs.scenario import Question

_COLUMNS = {"cell", "game", "deal", "seat", "strategy", "score", "win", "turns", "end"}


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)


class _Scenario(_Part):
    title: str = ""
    description: str = ""
    jobs: int | None = Field(None, strict=True)
    report: str | bool = True
    seconds_per_decision: float = Field(1, gt=0)
    answer: Question | None = None
    cards: str | None = None
    only: list[str] = []
    variants: dict[str, dict[str, Any]] = {}


class _Tournament(_Part):
    field: list[str] = Field(min_length=1)
    ladder: list[str]


class _Tuning(_Part):
    strategy: str
    opponent: str
    parameters: dict[str, tuple[float, float]]
    file: str


_Figure = tuple[float, float | None, float | None, int, float | None]


class _Learning(_Part):
    strategy: str
    start: str
    opponent: str
    plays_itself: bool
    file: str
    games: int
    kept: int
    curve: list[tuple[int, _Figure, _Figure]] = Field(min_length=1)
    habits: list[tuple[str, bool, _Figure, _Figure, bool]]
    sees: list[str]


class _Suggestions(_Part):
    goals: list[tuple[int, str, float, float]] = Field(min_length=1)
    tried: int
    candidates: dict[str, dict[str, Any]] = Field(min_length=1)


class _FairValue(_Part):
    cards: list[str] = Field(min_length=1)
    column: str
    verb: str
    figure: str
    today: int
    value: int
    plausible: tuple[int, int]
    at_limit: bool
    remark: str
    gap: _Figure
    left: tuple[float | None, float | None, float | None, int, float | None]


class _CardStudy(_Part):
    fair: list[_FairValue] = []
    screened: int = 0
    saturation: float = 0


class _Edit(_Part):
    card: str
    column: str
    before: int
    after: int


class _Rebalance(_Part):
    edits: list[_Edit]
    figures: dict[str, list[str]]
    goals: list[tuple[int, str, float, float]]
    folder: str
    kept: bool


class _Review(_Part):
    levels: list[str] = Field(min_length=1)
    main: str
    others: list[str]
    searches: list[str]


_FINDINGS: dict[str, type[_Part]] = {
    "cards": _CardStudy,
    "review": _Review,
    "rebalance": _Rebalance,
    "tournament": _Tournament,
    "tune": _Tuning,
    "learn": _Learning,
    "suggest": _Suggestions,
}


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
        "pairs": all({*pair} <= numbers for pair in cell.pairs),
    }


def _findings_fit(manifest: Manifest) -> bool:
    found, cells = manifest.findings, manifest.cells
    if manifest.command == "tournament":
        named = {*found["field"], *found["ladder"]}
        return all(cell.players > 1 and {*cell.labels} <= named for cell in cells) and (
            len({*found["field"]}) == len(found["field"])
        )
    if manifest.command == "suggest":
        variants = [cell.variant for cell in cells]
        width = variants.count(variants[0])
        names = [name for name in (UNCHANGED, *found["candidates"]) for _ in range(width)]
        goals_fit = all(0 <= cell < width and low < high for cell, _, low, high in found["goals"])
        return variants == names and goals_fit
    if manifest.command == "rebalance":
        width = sum(cell.variant == cells[0].variant and not cell.vary for cell in cells)
        return all(0 <= cell < width and low < high for cell, _, low, high in found["goals"])
    if manifest.command == "review":
        return found["main"] in found["levels"] and cells[0].labels[0] == found["main"]
    if manifest.command == "learn":
        return len(cells) >= 2
    return manifest.command != "tune" or len(cells) == 2


def contradictions(manifest: Manifest) -> Iterator[str]:
    """What no run could have written."""
    for part, kind in (("scenario", _Scenario), ("findings", _FINDINGS.get(manifest.command))):
        try:
            (kind or _Part).model_validate_json(json.dumps(getattr(manifest, part)), strict=True)
        except ValidationError as error:
            yield first_problem(error, part)
            return
    if not _findings_fit(manifest):
        yield "findings do not fit the cells"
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
        (CHANCE, "source", [*range(len(cell.sources))]),
        (PAIRS, "other", [other for _, other in cell.pairs]),
    ):
        if (found := tables.get(table)) is not None and (
            found.height != games * len(values) or found[column][::games].to_list() != values
        ):
            yield f"the {table} table"
