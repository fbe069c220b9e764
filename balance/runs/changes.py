"""What differs between the inputs of two runs, in words."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from balance.notation import write_value
from balance.runs.manifest import CellInfo, Manifest

Inputs = dict[str, str]


def inputs_of(manifest: Manifest, cell: CellInfo) -> Inputs:
    """Everything that shapes a cell's games, one line a thing."""
    versions = manifest.versions
    inputs = {
        "rules version": str(versions.rules),
        "rules source": versions.rules_hash,
        "random streams version": str(versions.streams),
    }
    inputs |= {f"setting {key}": write_value(value) for key, value in cell.settings.items()}
    for each in cell.lineup:
        inputs[f"strategy {each.label}"] = f"spec={each.spec} | source={each.hash}"
    for sheet, digest in cell.sheets.items():
        for row in csv.DictReader(io.StringIO(manifest.sheets[digest])):
            name = row.pop("name")
            if len(cell.sheets) > 1:
                name += f" ({sheet})"
            inputs[f"card {name}"] = " | ".join(f"{k}={v}" for k, v in row.items() if v)
    return inputs


def _parts(line: str) -> dict[str, str]:
    parts = (part.partition("=") for part in line.split(" | "))
    return {key: value for key, _, value in parts}


def _describe_changes(before: Mapping[str, Any], now: Mapping[str, Any]) -> Iterator[str]:
    for name in {**before, **now}:
        if name not in before or name not in now:
            yield f"{name} was {'removed' if name in before else 'added'}"
        elif before[name] == now[name]:
            continue
        elif name.startswith(("card ", "strategy ")):
            old, new = _parts(before[name]), _parts(now[name])
            for key in old | new:
                if old.get(key) != new.get(key):
                    yield f"{name}: {key} was {old.get(key, 'empty')}, now {new.get(key, 'empty')}"
        else:
            yield f"{name} was {before[name]}, now {now[name]}"


def changes_in(cells: Iterable[tuple[Inputs, Inputs]]) -> list[str]:
    """From each cell's inputs before and now. A change that cells share is told once."""
    return list(dict.fromkeys(change for pair in cells for change in _describe_changes(*pair)))


def reasons_not_to_resume(stored: Manifest, wanted: Manifest) -> list[str]:
    def outline(manifest: Manifest) -> dict[str, Any]:
        return {
            "the command": manifest.command,
            "the game": manifest.game.name,
            "the seed": manifest.seed,
            "the cells": " / ".join(cell.identity for cell in manifest.cells),
        }

    reasons = list(_describe_changes(outline(stored), outline(wanted)))
    if stored.game.name != wanted.game.name or len(stored.cells) != len(wanted.cells):
        return reasons
    for old, new in zip(stored.cells, wanted.cells, strict=True):
        reasons += _describe_changes(inputs_of(stored, old), inputs_of(wanted, new))
        if old.studied != new.studied:
            reasons.append("other cards are under study")
    return list(dict.fromkeys(reasons))
