"""What differs between the inputs of two runs, in words."""

import csv
import difflib
import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from balance.errors import quoted
from balance.notation import write_value
from balance.runs.storage.manifest import CellInfo, Manifest

Inputs = dict[str, str]
SEATING, RULES = "seating", "rules source"


def card_input(cell: CellInfo, sheet: str, name: str) -> str:
    return f"card {name} ({sheet})" if len(cell.sheets) > 1 else f"card {name}"


def inputs_of(manifest: Manifest, cell: CellInfo) -> Inputs:
    """Everything that shapes a cell's games, one line a thing."""
    versions = manifest.versions
    inputs = {
        "rules version": str(versions.rules),
        RULES: versions.rules_hash,
        "random streams version": str(versions.streams),
    }
    inputs |= {SEATING: "every order"} if cell.reorders else {}
    inputs |= {f"setting {key}": write_value(value) for key, value in cell.settings.items()}
    for each in cell.lineup:
        inputs[f"strategy {each.label}"] = f"spec={each.spec} | source={each.hash}"
    for sheet, digest in cell.sheets.items():
        for row in csv.DictReader(io.StringIO(manifest.sheets[digest])):
            inputs[card_input(cell, sheet, row["name"])] = row_input(row)
    return inputs


def row_input(row: Mapping[str, str]) -> str:
    return " | ".join(f"{key}={text}" for key, text in row.items() if text and key != "name")


def _parts(line: str) -> dict[str, str]:
    parts = (part.partition("=") for part in line.split(" | "))
    return {key: value for key, _, value in parts}


def _describe_changes(before: Mapping[str, Any], now: Mapping[str, Any]) -> Iterator[str]:
    for name in {**before, **now}:
        if name not in before or name not in now:
            yield f"{name} was {'removed' if name in before else 'added'}"
        elif before[name] == now[name]:
            continue
        elif name == RULES:
            yield f"{name} was edited"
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


class LineChange(NamedTuple):
    file: str
    number: int
    """In the new file, or for a line that is gone, in the old."""
    is_new: bool
    text: str

    def __str__(self) -> str:
        verb = "added" if self.is_new else "removed"
        return f"{self.file}, line {self.number}: {verb} {quoted(self.text.strip())}"


def _changes_in(file: str, old: list[str], new: list[str]) -> Iterator[LineChange]:
    for tag, start, stop, first, last in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield from (LineChange(file, n + 1, False, old[n]) for n in range(start, stop))
            yield from (LineChange(file, n + 1, True, new[n]) for n in range(first, last))


def changed_lines(before: Manifest, now: Manifest) -> list[LineChange]:
    """Of a designer's own rules, where both runs hold them. Blank lines are left out."""
    if not (before.rules_files and now.rules_files):
        return []
    found: list[LineChange] = []
    for file in sorted(before.rules_files | now.rules_files):
        old, new = (run.rules_files.get(file, "").splitlines() for run in (before, now))
        found += (each for each in _changes_in(file, old, new) if each.text.strip())
    return found


def edits_to_code(stored: Manifest, wanted: Manifest) -> list[str]:
    """Where the text of the rules or of a strategy differs. That may change no game."""

    def sources(manifest: Manifest) -> Inputs:
        strategies = (each for cell in manifest.cells for each in cell.lineup)
        by_label = {f"strategy {each.label}": f"source={each.hash}" for each in strategies}
        return {RULES: manifest.versions.rules_hash} | by_label

    before, now = sources(stored), sources(wanted)
    return list(_describe_changes(_shared(before, now), _shared(now, before)))


def _shared(own: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in own.items() if key in other}


def _firm_inputs(manifest: Manifest, cell: CellInfo, other: CellInfo) -> Inputs:
    """Without what only play can judge: code, and a setting or parameter that one side lacks."""
    inputs = inputs_of(manifest, cell)
    loose = (RULES, SEATING, *(f"setting {key}" for key in cell.settings))
    firm = {name: line for name, line in inputs.items() if name not in loose}
    for key, value in cell.settings.items():
        if key in other.settings or key in cell.set:
            firm[f"setting {key}"] = write_value(value)
    theirs = {each.label: each.parameters for each in other.lineup}
    for each in cell.lineup:
        values = {"spec": each.spec} | _shared(each.parameters, theirs.get(each.label, {}))
        firm[f"strategy {each.label}"] = " | ".join(f"{k}={v}" for k, v in values.items())
    return firm


def reasons_not_to_resume(stored: Manifest, wanted: Manifest) -> list[str]:
    def outline(manifest: Manifest) -> dict[str, Any]:
        return {
            "the command": manifest.command,
            "the game": manifest.game.name,
            "the seed": manifest.seed,
            "the cells": " / ".join(manifest.identities),
        }

    reasons = [
        *filter(None, [stored.why_closed]),
        *_describe_changes(outline(stored), outline(wanted)),
    ]
    if stored.game.name != wanted.game.name or len(stored.cells) != len(wanted.cells):
        return reasons
    for old, new in zip(stored.cells, wanted.cells, strict=True):
        reasons += _describe_changes(_firm_inputs(stored, old, new), _firm_inputs(wanted, new, old))
        if (old.studied, old.pairs) != (new.studied, new.pairs):
            reasons.append("other cards are under study")
        reasons += [
            f"it has no {each} experiments" for each in old.skipped if each not in new.skipped
        ]
    return list(dict.fromkeys(reasons + (reasons and edits_to_code(stored, wanted))))
