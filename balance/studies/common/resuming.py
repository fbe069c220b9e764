"""Whether a plan may go on with a stored run. A change to code is judged by the games it plays."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from balance.engine.digests import DETERMINISM_ADVICE, first_difference
from balance.errors import BadInput
from balance.runs.plan import Plan
from balance.runs.storage.block_data import BlockData
from balance.runs.storage.blocks import GAMES, MORE_DEALT, Block
from balance.runs.storage.changes import edits_to_code, reasons_not_to_resume
from balance.runs.storage.manifest import CellInfo, Manifest
from balance.runs.storage.store import Store

MOST_COMPARED = 100_000
"""Games a cell that are played again after an edit to the code."""
_MOST_REASONS = 12


def refusal(folder: Path, reasons: list[str]) -> BadInput:
    if len(reasons) > _MOST_REASONS:
        reasons = [*reasons[:_MOST_REASONS], f"and {len(reasons) - _MOST_REASONS} more"]
    start = f"{folder} holds a different run, so this one cannot continue it. Use another --out."
    return BadInput("\n  ".join([start, *reasons]))


def rules_made_differently(stored: CellInfo, prepared: dict[str, str]) -> str:
    """For code that has not been edited: what its `prepare` has made differently this time."""
    name = first_difference(stored.prepared, prepared) if stored.prepared else ""
    return (
        name
        and f"prepare now fills in {name} differently, from the same code. {DETERMINISM_ADVICE}."
    )


def require_same_inputs(folder: Path, stored: Manifest, plan: Plan) -> None:
    if reasons := reasons_not_to_resume(stored, plan.manifest):
        raise refusal(folder, reasons)
    for old, new in zip(stored.cells, plan.manifest.cells, strict=True):
        same_rules = stored.versions.rules_hash == plan.manifest.versions.rules_hash
        if same_rules and (reason := rules_made_differently(old, new.prepared)):
            raise refusal(folder, [reason])


def blocks_to_compare(store: Store, stored: Manifest, plan: Plan) -> Iterator[Block]:
    """After an edit, many. Else only the first, and none where the manifest vouches for all."""
    edited = bool(edits_to_code(stored, plan.manifest))
    if not edited and plan.cell_specs[0].source.is_shipped:
        return
    for cell in stored.cells:
        games = 0
        for block in store.begun(cell):
            if games >= (MOST_COMPARED if edited else 1):
                break
            yield (block := replace(block, stop=store.stop_of(block)))
            games += block.most_games(cell.rotations)


def difference(store: Store, block: Block, data: BlockData) -> str:
    """How a block that was played again differs from the stored one, or ""."""
    tables = store.read(block)
    if MORE_DEALT in data.frames.keys() - tables.keys():
        return f"cell {block.cell} did not keep all the cards that were dealt"
    for table, before in tables.items():
        now = data.frames.get(table, pl.DataFrame())
        if before.equals(now):
            continue
        if table == GAMES and before.schema == now.schema:
            game = before.filter(before.hash_rows() != now.hash_rows())["game"].min()
            return f"game {game!s} of cell {block.cell} now ends differently"
        return f"the {table} table of cell {block.cell} now comes out differently"
    return ""
