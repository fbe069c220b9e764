"""What `balance compare` says of two runs."""

from typing import Any

from balance.plurals import counted
from balance.report import wording as say
from balance.report.card_words import card_labels
from balance.report.data import cell_json, figures_json, run_json
from balance.report.document import Document, Entry, Finding, Rows, Table
from balance.report.scorecard import MOST_COLUMNS, scorecard_of
from balance.report.sections.comparisons import (
    Difference,
    add_card_moves,
    difference_section,
    lead_figure,
)
from balance.report.sections.run import warnings_for
from balance.report.trust import trust_remarks
from balance.stats.verdicts.problems import Assessment
from balance.studies.compare.two_runs import Comparison

_MOST_LINES = 300


def comparison_document(comparison: Comparison) -> Document:
    before, now, many = comparison.before, comparison.now, len(comparison.cells) > 1
    differences = [
        Difference(
            now.folder.name + (f" ({now.title_of(each.now)})" if many else ""),
            before.folder.name,
            each.difference,
            each.now.info.rotations,
            (each.before, each.now),
        )
        for each in comparison.cells
    ]
    section = difference_section(
        differences,
        lead_figure([c for each in comparison.cells for c in (each.before, each.now)]),
    )
    add_card_moves(section, now.manifest.game, differences)
    changed = say.listed(comparison.changes, 8) or "no card, setting, strategy or rule"
    section.findings.append(Finding(f"What differs: {changed}.", 21.8))
    if lines := comparison.lines[:_MOST_LINES]:
        rows: Rows = [
            [
                e.file,
                Entry(str(e.number), e.number),
                "added" if e.is_new else "removed",
                e.text.strip(),
            ]
            for e in lines
        ]
        more = len(comparison.lines) - len(lines)
        note = f"{counted(more, 'more line')} changed too." * bool(more)
        section.figures.append(
            Table("What changed in the rules", ["File", "Line", "Change", "Text"], rows, note)
        )
    paired = all(each.paired for each in comparison.cells)
    section.notes.append(
        "The runs are compared on the deals that they share."
        if paired
        else (
            "The runs have different seeds, so they are compared unpaired. The same seed gives "
            "narrower intervals."
        )
    )
    warnings = list(dict.fromkeys(warnings_for(before) + warnings_for(now)))
    if comparison.unmatched:
        warnings.append(f"In one run only, and not compared: {say.listed(comparison.unmatched)}.")
    columns = [
        (
            run.folder.name + f" ({run.title_of(cell)})" * many,
            cell,
            Assessment(run, [cell]).column(cell),
        )
        for each in comparison.cells[:MOST_COLUMNS]
        for run, cell in ((before, each.before), (now, each.now))
    ]
    return Document(
        f"{now.manifest.game.title}: two runs compared",
        f"{now.folder} minus {before.folder}",
        [section],
        warnings,
        scorecard=scorecard_of(columns[:MOST_COLUMNS]),
        remarks=trust_remarks(before.manifest, now.manifest),
        card_labels=card_labels(before.manifest, now.manifest),
    )


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    cells = [
        cell_json(comparison.now, each.now)
        | {
            "reference_cell": each.before.info.cell,
            "difference": figures_json(each.difference),
            "ratio": None,
            "paired": each.paired,
        }
        for each in comparison.cells
    ]
    return run_json(comparison.now) | {
        "reference_run": str(comparison.before.folder),
        "changes": comparison.changes,
        "cells": cells,
    }
